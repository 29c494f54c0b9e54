//! A site in a scratch folder, the real command, and what a reader would see.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use html5gum::{DefaultEmitter, Token, Tokenizer};

pub struct Site {
    scratch: tempfile::TempDir,
}

impl Site {
    /// Each file starts with a line `-- PATH --`.
    pub fn new(files: &str) -> Site {
        let site = Site { scratch: tempfile::tempdir().unwrap() };
        fs::create_dir(site.root()).unwrap();
        let mut texts: BTreeMap<&str, String> = BTreeMap::new();
        let mut current = None;
        for line in files.lines() {
            match line.strip_prefix("-- ").and_then(|rest| rest.strip_suffix(" --")) {
                Some(name) => current = Some(texts.entry(name).or_default()),
                None => current.iter_mut().for_each(|text| **text += &format!("{line}\n")),
            }
        }
        texts.into_iter().for_each(|(name, text)| site.write(name, text));
        site
    }

    pub fn root(&self) -> PathBuf {
        self.scratch.path().join("site")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.root().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Makes `name` a symbolic link to `target`.
    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, path).unwrap();
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    /// The command, to be run in the site's folder.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bindery"));
        command.args(arguments).current_dir(self.root());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Builds into `public/`, and expects status 0.
    #[track_caller]
    pub fn build(&self) -> &Site {
        self.run(&["build"]).expect_status(0);
        self
    }

    /// The diagnostics that `check` reports.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.run(&["check", "--format", "json"]).diagnostics()
    }

    /// Each diagnostic as `file:line code`.
    pub fn diagnostic_places(&self) -> Vec<String> {
        self.diagnostics().iter().map(Diagnostic::place).collect()
    }

    /// A built page, by its name in `public/`.
    #[track_caller]
    pub fn page(&self, name: &str) -> Page {
        Page::parse(self.read(&format!("public/{name}")))
    }
}

/// An optional program, in version `oldest` or later. Mark its test `#[ignore = "needs NAME"]`.
#[track_caller]
pub fn tool(name: &str, oldest: &str) -> PathBuf {
    let numbers =
        |version: &str| -> Vec<u32> { version.split('.').map_while(|part| part.parse().ok()).collect() };
    let is_new_enough = |program: &PathBuf| {
        let flag = match name {
            "dot" => "-V",
            "hugo" => "version",
            _ => "--version",
        };
        let run = Run::of(Command::new(program).arg(flag));
        let said = run.stdout + &run.stderr;
        let words = said.split(|c: char| !c.is_ascii_digit() && c != '.');
        words.map(numbers).find(|version| version.len() > 1).is_some_and(|version| version >= numbers(oldest))
    };
    // As Bindery does, it takes the highest `NAME-22` or `NAME` of the first folder that has any.
    let newest_in = |folder: PathBuf| {
        let names = (10..40).rev().map(|version| format!("{name}-{version}")).chain([name.into()]);
        names.map(|name| folder.join(name + std::env::consts::EXE_SUFFIX)).find(|path| path.is_file())
    };
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).find_map(newest_in).filter(is_new_enough);
    let Some(program) = found else { panic!("this test needs {name} {oldest} or later") };
    program
}

/// Every file under a folder, by its path from there.
pub fn files_under(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let files =
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().replace('\\', "/");
    files.map(|entry| (name(entry.path()), fs::read(entry.path()).unwrap())).collect()
}

#[derive(Debug)]
pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run { status: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn expect_status(self, status: i32) -> Run {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    /// What `--format json` printed.
    #[track_caller]
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        assert!(matches!(self.status, Some(0 | 1)), "{}", self.stderr);
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[derive(Debug, serde::Deserialize)]
pub struct Diagnostic {
    pub severity: String,
    pub code: String,
    pub message: String,
    pub file: String,
    pub line: usize,
    pub column: usize,
    pub help: Option<String>,
}

impl Diagnostic {
    pub fn place(&self) -> String {
        format!("{}:{} {}", self.file, self.line, self.code)
    }
}

/// A page as read back from its HTML. All but `html` and `ids` are of `<main>` alone.
#[derive(Debug, Default)]
pub struct Page {
    pub html: String,
    pub ids: Vec<String>,
    /// With each run of white space as one space.
    pub text: String,
    /// The text and `href` of each link but permalinks.
    pub links: Vec<(String, String)>,
    pub listings: Vec<String>,
    pub tags: Vec<String>,
}

impl Page {
    pub fn parse(html: String) -> Page {
        const BLOCKS: &str = "p div li dt dd td th br pre h1 h2 h3 h4 h5 h6 caption figcaption summary text";
        let squeeze = |text: &str| text.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
        let mut page = Page::default();
        let (mut in_main, mut hidden, mut link, mut listing) = (false, false, None, None);
        let mut emitter = DefaultEmitter::default();
        emitter.naively_switch_states(true);
        for token in Tokenizer::new_with_emitter(&html, emitter).flatten() {
            match token {
                Token::StartTag(tag) => {
                    let name = String::from_utf8_lossy(&tag.name).into_owned();
                    let attribute = |name: &str| {
                        tag.attributes
                            .get(name.as_bytes())
                            .map(|value| String::from_utf8_lossy(value).into_owned())
                    };
                    page.ids.extend(attribute("id"));
                    in_main |= name == "main";
                    hidden = matches!(&*name, "script" | "style" | "annotation");
                    if !in_main {
                        continue;
                    }
                    if listing.is_none() && BLOCKS.split(' ').any(|block| block == name) {
                        page.text.push(' ');
                    }
                    match &*name {
                        "a" if attribute("class").as_deref() != Some("permalink") => {
                            link = attribute("href").zip(Some(page.text.len()))
                        }
                        "pre" => listing = Some(page.text.len()),
                        _ => {}
                    }
                    page.tags.push(name);
                }
                Token::EndTag(tag) => match &tag.name[..] {
                    b"a" => page
                        .links
                        .extend(link.take().map(|(href, start)| (squeeze(&page.text[start..]), href))),
                    b"pre" => page
                        .listings
                        .extend(listing.take().map(|start| page.text[start..].trim_matches('\n').to_owned())),
                    b"main" => in_main = false,
                    _ => hidden = false,
                },
                Token::String(text) if in_main && !hidden => page.text += &String::from_utf8_lossy(&text),
                _ => {}
            }
        }
        Page { text: squeeze(&page.text), html, ..page }
    }

    #[track_caller]
    pub fn shows(&self, text: &str) -> &Page {
        assert!(self.text.contains(text), "no `{text}` in: {}", self.text);
        self
    }

    #[track_caller]
    pub fn lacks(&self, text: &str) -> &Page {
        assert!(!self.text.contains(text), "`{text}` is in: {}", self.text);
        self
    }

    #[track_caller]
    pub fn links_to(&self, text: &str, href: &str) -> &Page {
        assert!(
            self.links.iter().any(|link| link.0 == text && link.1 == href),
            "no link `{text}` to {href} in {:?}",
            self.links
        );
        self
    }

    #[track_caller]
    pub fn has_id(&self, id: &str) -> &Page {
        assert_eq!(self.ids.iter().filter(|own| *own == id).count(), 1, "`{id}` in {:?}", self.ids);
        self
    }

    pub fn count(&self, tag: &str) -> usize {
        self.tags.iter().filter(|name| *name == tag).count()
    }
}
