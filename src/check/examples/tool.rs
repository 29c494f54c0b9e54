//! A command from `--run`, and how a listing gets to it.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

use super::process::{self, Outcome};
use bindery_base::diagnostic::Fatal;
use bindery_highlight::canonical_language;

/// The scratch file's name, without its extension. It is an identifier, as `rustc` wants.
pub const STEM: &str = "listing";
const PLACEHOLDER: &str = "{}";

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

/// `LANGUAGE=COMMAND`
#[derive(Clone, Debug)]
pub struct Tool {
    /// As written.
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
    pub fn run(&self, code: &str, limit: Duration) -> Result<Outcome, Fatal> {
        // A folder of its own, for whatever the tool writes beside the file.
        let folder = tempfile::Builder::new().prefix("bindery-").tempdir();
        let folder = folder.map_err(Fatal::io("create a folder in", &std::env::temp_dir()))?;
        let path = folder.path().join(file_name(&self.language));
        let line_end = if code.ends_with('\n') { "" } else { "\n" };
        fs::write(&path, format!("{code}{line_end}")).map_err(Fatal::io("write", &path))?;

        let (program, arguments) = (&self.words[0], &self.words[1..]);
        let mut command = Command::new(program);
        command.args(arguments.iter().map(|word| word.replace(PLACEHOLDER, &path.to_string_lossy())));
        if arguments.iter().any(|word| word.contains(PLACEHOLDER)) {
            command.stdin(Stdio::null());
        } else {
            command.stdin(File::open(&path).map_err(Fatal::io("read", &path))?);
        }
        let outcome = process::run(command, limit).map_err(Fatal::io("run", program.as_ref()))?;
        let scratch = format!("{}{}", folder.path().display(), std::path::MAIN_SEPARATOR);
        Ok(Outcome { output: outcome.output.replace(&scratch, ""), ..outcome })
    }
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
