//! A command from `--run`, and how a listing gets to it.

use std::process::Command;
use std::str::FromStr;
use std::time::Duration;

use super::{MOST_RECORDED, Outcome};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;
use bindery_base::program::{self, Limits, Streams};
use bindery_highlight::canonical_language;

/// The scratch file's name, without its extension. It is an identifier, as `rustc` wants.
pub const STEM: &str = "listing";
const PLACEHOLDER: &str = "{}";
/// How much of a tool's output a diagnostic shows.
const SHOWN_BYTES: usize = 8 << 10;

/// The languages whose files do not end in their name. Compiler drivers go by the extension.
const EXTENSIONS: &[(&str, &[&str])] = &[
    ("s", &["asm", "riscv", "loongarch", "aarch64", "arm", "x86", "gas"]),
    ("ll", &["llvm"]),
    ("td", &["tablegen"]),
    ("cpp", &["c++"]),
    ("cs", &["c#"]),
    ("cu", &["cuda"]),
    ("f90", &["fortran"]),
    ("hs", &["haskell"]),
    ("js", &["javascript"]),
    ("kt", &["kotlin"]),
    ("ml", &["ocaml"]),
    ("pl", &["perl"]),
    ("py", &["python"]),
    ("rb", &["ruby"]),
    ("rs", &["rust"]),
    ("sh", &["shell"]),
    ("ts", &["typescript"]),
    ("txt", &["text"]),
];

/// A value of `--run`, written `LANGUAGE=COMMAND`.
#[derive(Clone, Debug)]
pub struct Tool {
    /// The language, as it was written.
    pub language: String,
    /// The program and its arguments; never empty.
    words: Vec<String>,
}

impl FromStr for Tool {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Tool, Self::Err> {
        let (language, words) = name_and_command(text, "write LANGUAGE=COMMAND, as in 'mlir=mlir-opt {}'")?;
        Ok(Tool { language, words })
    }
}

/// Splits `NAME=COMMAND` into the name and the command's words. `form` says how to write it.
pub fn name_and_command(text: &str, form: &'static str) -> Result<(String, Vec<String>), &'static str> {
    let (name, command) = text.split_once('=').ok_or(form)?;
    let words = split_words(command, cfg!(windows)).ok_or("the command has a quote that is not closed")?;
    let name = name.trim().to_owned();
    if name.is_empty() || name.contains(' ') || words.is_empty() { Err(form) } else { Ok((name, words)) }
}

/// Splits as a POSIX shell does, except where a backslash is part of a path and so escapes nothing.
fn split_words(command: &str, has_backslash_paths: bool) -> Option<Vec<String>> {
    if !has_backslash_paths {
        return shlex::split(command);
    }
    // No argument can hold a NUL, so that stands in for the backslash.
    let words = shlex::split(&command.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

impl Tool {
    /// The program's name, without its folder, which differs between machines.
    pub fn program(&self) -> &str {
        self.words[0].rsplit(['/', '\\']).next().unwrap_or_default()
    }

    /// Gives the code to the command: as a file in place of each `{}`, or else on standard input.
    /// The outcome has its standard error, or its standard output if that was empty.
    pub(super) fn run(&self, code: &str, time: Duration) -> Result<Outcome, Fatal> {
        // The tool may write beside the file.
        let (folder, name) = (Folder::temporary()?, file_name(&self.language));
        let (code, path) = (with_line_end(code), folder.path().join(&name));
        folder.write(name, &code)?;

        let (program, arguments) = (&self.words[0], &self.words[1..]);
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|word| word.replace(PLACEHOLDER, &path.to_string_lossy())));
        let input = if arguments.iter().any(|word| word.contains(PLACEHOLDER)) { &[] } else { &code[..] };
        let recorded =
            program::record(&mut command, input, Streams::Apart, Limits { time, bytes: MOST_RECORDED });
        let (ending, [output, errors]) = recorded.map_err(Fatal::io("run", program.as_ref()))?;
        let said = if errors.trim_ascii().is_empty() { output } else { errors };
        let mut output = plain_text(&said[..said.len().min(SHOWN_BYTES)], &folder);
        if said.len() > SHOWN_BYTES {
            output += "\n[the rest of the output is left out]";
        }
        Ok(Outcome { ending, output })
    }
}

/// The bytes of a file that holds a listing.
pub fn with_line_end(code: &str) -> Vec<u8> {
    [code, if code.ends_with('\n') { "" } else { "\n" }].concat().into_bytes()
}

/// What a program printed, without colours, and with the files in `folder` named from there.
pub fn plain_text(printed: &[u8], folder: &Folder) -> String {
    let text = anstream::adapter::strip_str(&String::from_utf8_lossy(printed)).to_string();
    text.replace(&format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR), "")
}

/// The name of the scratch file for a listing of this language.
pub fn file_name(language: &str) -> String {
    let (written, canonical) = (language.to_lowercase(), canonical_language(language));
    let known = |name: &str| EXTENSIONS.iter().find(|(_, names)| names.contains(&name));
    match known(&written).or_else(|| known(&canonical)) {
        Some((extension, _)) => format!("{STEM}.{extension}"),
        None if written.is_empty() => format!("{STEM}.txt"),
        None => format!("{STEM}.{}", written.replace(|c: char| !c.is_ascii_alphanumeric(), "_")),
    }
}

#[cfg(test)]
mod tests {
    use super::split_words;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = split_words(r#"C:\llvm\opt.exe -I "\\host\my files\" {}"#, true).unwrap();
        assert_eq!(words, [r"C:\llvm\opt.exe", "-I", r"\\host\my files\", "{}"]);
        assert_eq!(split_words(r"my\ tool {}", false).unwrap(), ["my tool", "{}"]);
    }
}
