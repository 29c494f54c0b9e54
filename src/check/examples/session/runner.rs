//! Running a line of shell with no shell, in a scratch folder. Only the programs that were given ever start.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use tempfile::TempDir;

use super::Session;
use crate::check::examples::process::{self, Ending, Outcome};
use bindery_base::diagnostic::Fatal;
use bindery_symbols::shell::{Command, Line, Word};

/// What a line may print for the page.
const MOST_PRINTED: usize = 1 << 20;
/// The starts of the variables that would make another program run.
const CHOOSE_PROGRAMS: &[&str] = &["PATH=", "LD_", "DYLD_"];

/// Why a line cannot be run, to follow "since".
pub struct Refusal(pub String);

/// Runs the lines of one page, which share a folder.
pub struct Runner<'a> {
    sessions: &'a [Session],
    pub limit: Duration,
    /// Made when the first line is run.
    folder: Option<TempDir>,
    /// The files that the next line finds there: each one's path and text, and whether it replaces another.
    inputs: Vec<(PathBuf, &'a str, bool)>,
}

/// Where a stream goes.
#[derive(Clone, PartialEq)]
enum Sink {
    Page,
    Pipe,
    Nowhere,
    File { path: PathBuf, appends: bool },
}

enum Input {
    Pipe,
    File(PathBuf),
    Text(String),
}

/// A command that can be run.
struct Stage<'a> {
    command: std::process::Command,
    /// `not`, as in LLVM's tests, or `!` stands before it.
    is_negated: bool,
    input: Input,
    /// For standard output and standard error.
    sinks: [Sink; 2],
    separator: &'a str,
}

impl<'a> Runner<'a> {
    pub fn new(sessions: &'a [Session], limit: Duration) -> Self {
        Runner { sessions, limit, folder: None, inputs: Vec::new() }
    }

    /// Makes a file for later lines, if `name` is a file's name.
    pub fn provide(&mut self, name: &str, text: &'a str) {
        self.inputs.extend(within_folder(name).map(|path| (path, text, true)));
    }

    /// Like [`Runner::provide`], but leaves a file that is there.
    pub fn provide_unless_made(&mut self, name: &str, text: &'a str) {
        self.inputs.extend(within_folder(name).map(|path| (path, text, false)));
    }

    /// The given programs that a line calls.
    pub fn programs_in(&self, line: &Line) -> Vec<&'a str> {
        let called = line.commands.iter().filter_map(|command| without_negation(&command.words).first());
        called.filter_map(|word| Some(&*self.session(word)?.program)).collect()
    }

    fn session(&self, called: &Word) -> Option<&'a Session> {
        self.sessions.iter().rfind(|session| session.program == called.program_name())
    }

    /// Why the line cannot be run, if it cannot.
    pub fn refusal(&self, line: &Line) -> Option<Refusal> {
        line.commands.iter().find_map(|command| self.stage(command).err())
    }

    /// Runs the whole line or none of it. A pipeline fails if any of its commands does.
    pub fn run(&mut self, line: &Line) -> Result<Result<Outcome, Refusal>, Fatal> {
        let stages =
            match line.commands.iter().map(|command| self.stage(command)).collect::<Result<Vec<_>, _>>() {
                Ok(stages) => stages,
                Err(refusal) => return Ok(Err(refusal)),
            };
        let folder = self.folder().map_err(Fatal::io("create a folder in", &std::env::temp_dir()))?;
        let (mut printed, mut ending, mut joiner) = (Vec::new(), Ending::Accepted, "");
        let mut pipeline = Vec::new();
        for stage in stages {
            let separator = stage.separator;
            pipeline.push(stage);
            if matches!(separator, "|" | "|&") {
                continue;
            }
            let pipeline = std::mem::take(&mut pipeline);
            if !matches!((joiner, ending), ("&&", Ending::Rejected) | ("||", Ending::Accepted)) {
                ending = self.pipeline(pipeline, &folder, &mut printed)?;
            }
            joiner = separator;
            if !matches!(ending, Ending::Accepted | Ending::Rejected) {
                break;
            }
        }
        if printed.len() > MOST_PRINTED {
            ending = Ending::Flooded(MOST_PRINTED);
            printed.clear();
        }
        Ok(Ok(Outcome { ending, output: self.as_on_any_machine(&printed, &folder) }))
    }

    fn pipeline(&self, stages: Vec<Stage>, folder: &Path, printed: &mut Vec<u8>) -> Result<Ending, Fatal> {
        let (mut piped, mut ending) = (Vec::new(), Ending::Accepted);
        for stage in stages {
            let input = match &stage.input {
                Input::File(path) => File::open(folder.join(path)),
                Input::Text(text) => file_of(text.as_bytes()),
                Input::Pipe => file_of(&piped),
            };
            piped.clear();
            let Ok(input) = input.map_err(|error| writeln!(printed, "cannot read the input: {error}")) else {
                return Ok(Ending::Rejected);
            };
            let program = PathBuf::from(stage.command.get_program());
            let mut command = stage.command;
            command.current_dir(folder).stdin(input);
            let merges = stage.sinks[0] == stage.sinks[1];
            let (own, streams) =
                process::record(command, merges, self.limit).map_err(Fatal::io("run", &program))?;
            if !matches!(own, Ending::Accepted | Ending::Rejected) {
                return Ok(own);
            }
            if (own == Ending::Accepted) == stage.is_negated {
                ending = Ending::Rejected;
            }
            for (sink, bytes) in stage.sinks.iter().zip(streams) {
                match sink {
                    Sink::Page => printed.extend(bytes),
                    Sink::Pipe => piped.extend(bytes),
                    Sink::Nowhere => {}
                    Sink::File { path, appends } => {
                        if let Err(error) = write(&folder.join(path), &bytes, *appends) {
                            printed.extend(format!("cannot write {}: {error}\n", path.display()).bytes());
                            ending = Ending::Rejected;
                        }
                    }
                }
            }
        }
        Ok(ending)
    }

    fn stage<'c>(&self, command: &'c Command) -> Result<Stage<'c>, Refusal> {
        let needs_shell = |text: &str| Refusal(format!("`{text}` needs a shell, or is a placeholder"));
        let words = without_negation(&command.words);
        let called = words.first().filter(|_| !matches!(command.separator, "&" | "(" | ")"));
        let called = called.ok_or_else(|| {
            needs_shell(command.assignments.first().map_or(command.separator, |word| &word.text))
        })?;
        let session =
            self.session(called).ok_or_else(|| Refusal(format!("no `--session` gives `{}`", called.text)))?;
        let targets = command.redirections.iter().map(|(_, target)| target);
        if let Some(word) =
            command.assignments.iter().chain(words).chain(targets).find(|word| word.is_variable)
        {
            return Err(needs_shell(&word.text));
        }
        if let Some(word) = command
            .assignments
            .iter()
            .find(|word| CHOOSE_PROGRAMS.iter().any(|name| word.text.starts_with(name)))
        {
            return Err(Refusal(format!("`{}` could start another program", word.text)));
        }
        let sinks = match command.separator {
            "|" => [Sink::Pipe, Sink::Page],
            "|&" => [Sink::Pipe, Sink::Pipe],
            _ => [Sink::Page, Sink::Page],
        };
        let is_negated = words.len() < command.words.len();
        let mut stage = Stage {
            command: session.command(),
            is_negated,
            input: Input::Pipe,
            sinks,
            separator: command.separator,
        };
        stage.command.args(words[1..].iter().map(|word| &word.text));
        stage.command.envs(command.assignments.iter().filter_map(|word| word.text.split_once('=')));
        for (operator, target) in &command.redirections {
            stage.redirect(operator, &target.text).ok_or_else(|| {
                Refusal(format!(
                    "`{operator}{}` leads out of the scratch folder, or needs a shell",
                    target.text
                ))
            })?;
        }
        Ok(stage)
    }

    /// The scratch folder, with the files that the page has shown so far.
    fn folder(&mut self) -> io::Result<PathBuf> {
        let folder = match self.folder.take() {
            Some(folder) => folder,
            None => tempfile::Builder::new().prefix("bindery-").tempdir()?,
        };
        let path = self.folder.insert(folder).path().canonicalize()?;
        for (name, text, replaces) in self.inputs.drain(..) {
            let (file, line_end) = (path.join(name), if text.ends_with('\n') { "" } else { "\n" });
            // A title need not be a name that a file can have. The program says so if it misses the file.
            if (replaces || !file.exists())
                && file.parent().is_some_and(|parent| fs::create_dir_all(parent).is_ok())
            {
                let _ = fs::write(file, format!("{text}{line_end}"));
            }
        }
        Ok(path)
    }

    /// The output without colours, the scratch folder's path, or the folders of the programs.
    fn as_on_any_machine(&self, printed: &[u8], folder: &Path) -> String {
        let (text, folder) = (String::from_utf8_lossy(printed), folder.display().to_string());
        let text = anstream::adapter::strip_str(&text).to_string().replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace(&format!("{folder}{}", std::path::MAIN_SEPARATOR), "").replace(&folder, ".");
        let paths = self.sessions.iter().filter_map(|session| Some((session.path()?, &session.program)));
        paths.fold(text, |text, (path, program)| text.replace(path, program))
    }
}

impl Stage<'_> {
    fn redirect(&mut self, operator: &str, target: &str) -> Option<()> {
        let file = |appends| match target {
            "/dev/null" => Some(Sink::Nowhere),
            _ => Some(Sink::File { path: within_folder(target)?, appends }),
        };
        match (operator.trim_start_matches('1'), target) {
            ("<", "/dev/null") => self.input = Input::Text(String::new()),
            ("<", _) => self.input = Input::File(within_folder(target)?),
            ("<<" | "<<-", _) => self.input = Input::Text(target.into()),
            ("<<<", _) => self.input = Input::Text(format!("{target}\n")),
            ("2>&", "1") => self.sinks[1] = self.sinks[0].clone(),
            (">&", "2") => self.sinks[0] = self.sinks[1].clone(),
            (">" | ">>", _) => self.sinks[0] = file(operator.ends_with(">>"))?,
            ("2>" | "2>>", _) => self.sinks[1] = file(operator.ends_with(">>"))?,
            ("&>" | "&>>", _) => self.sinks.fill(file(operator.ends_with(">>"))?),
            _ => return None,
        }
        Some(())
    }
}

fn without_negation(words: &[Word]) -> &[Word] {
    match words {
        [first, rest @ ..] if first.text == "not" || first.text == "!" => rest,
        _ => words,
    }
}

/// A path that stays within the folder that it starts from.
fn within_folder(name: &str) -> Option<PathBuf> {
    let is_plain = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
    (!name.is_empty() && Path::new(name).components().all(is_plain)).then(|| name.into())
}

fn file_of(bytes: &[u8]) -> io::Result<File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes)?;
    file.rewind()?;
    Ok(file)
}

fn write(path: &Path, bytes: &[u8], appends: bool) -> io::Result<()> {
    OpenOptions::new()
        .create(true)
        .write(true)
        .append(appends)
        .truncate(!appends)
        .open(path)?
        .write_all(bytes)
}
