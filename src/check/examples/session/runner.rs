//! Running a line of shell with no shell, in a scratch folder. Only the programs that were given ever start.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Session;
use crate::check::examples::tool::{plain_text, with_line_end};
use crate::check::examples::{MOST_RECORDED, Outcome};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::{self, Draft, Folder};
use bindery_base::program::{self, Ending, Limits, Streams};
use bindery_symbols::shell::{Command, Line, Word};

/// What a line may print for the page.
const MOST_PRINTED: usize = 1 << 20;
/// The status with which a shell says that it found a command but could not run it. With the next, it found none.
pub const CANNOT_RUN: i32 = 126;
/// The starts of the variables that would make another program run.
const CHOOSE_PROGRAMS: &[&str] = &["PATH=", "LD_", "DYLD_"];

/// Why a line cannot be run, to follow "since".
pub struct Refusal(pub String);

/// Runs the lines of one page, which share a folder.
pub struct Runner<'a> {
    sessions: &'a [Session],
    pub limit: Duration,
    /// The scratch folder, which is made when the first line is run.
    folder: Option<Folder>,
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
    /// Where standard output and standard error go.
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
    pub(super) fn run(&mut self, line: &Line) -> Result<Result<Outcome, Refusal>, Fatal> {
        let stages =
            match line.commands.iter().map(|command| self.stage(command)).collect::<Result<Vec<_>, _>>() {
                Ok(stages) => stages,
                Err(refusal) => return Ok(Err(refusal)),
            };
        let folder = self.take_folder()?;
        let (mut printed, mut ending, mut joiner) = (Vec::new(), Ending::Accepted, "");
        let mut pipeline = Vec::new();
        for stage in stages {
            let separator = stage.separator;
            pipeline.push(stage);
            if matches!(separator, "|" | "|&") {
                continue;
            }
            let pipeline = std::mem::take(&mut pipeline);
            if !matches!((joiner, ending), ("&&", Ending::Rejected(_)) | ("||", Ending::Accepted)) {
                ending = self.pipeline(pipeline, &folder, &mut printed)?;
            }
            joiner = separator;
            if !ending.is_normal() {
                break;
            }
        }
        if printed.len() > MOST_PRINTED {
            ending = Ending::Flooded(MOST_PRINTED);
            printed.clear();
        }
        let output = self.as_on_any_machine(&printed, &folder);
        self.folder = Some(folder);
        Ok(Ok(Outcome { ending, output }))
    }

    fn pipeline(&self, stages: Vec<Stage>, folder: &Folder, printed: &mut Vec<u8>) -> Result<Ending, Fatal> {
        let (mut piped, mut ending) = (Vec::new(), Ending::Accepted);
        let cannot = |action: &str, path: &Path, printed: &mut Vec<u8>| {
            printed.extend(format!("cannot {action} {}\n", path.display()).bytes());
            Ending::Rejected(CANNOT_RUN)
        };
        for Stage { mut command, is_negated, input, sinks, .. } in stages {
            let input = match (input, std::mem::take(&mut piped)) {
                (Input::File(path), _) => match folder.read(&path) {
                    Ok(bytes) => bytes,
                    Err(_) => return Ok(cannot("read", &path, printed)),
                },
                (Input::Text(text), _) => text.into_bytes(),
                (Input::Pipe, piped) => piped,
            };
            let streams = if sinks[0] == sinks[1] { Streams::Merged } else { Streams::Apart };
            let limits = Limits { time: self.limit, bytes: MOST_RECORDED };
            let recorded = program::record(command.current_dir(folder.path()), &input, streams, limits);
            let (own, written) = recorded.map_err(Fatal::io("run", command.get_program().as_ref()))?;
            match (own, is_negated) {
                (Ending::Rejected(_), false) => ending = own,
                (Ending::Accepted, true) => ending = Ending::Rejected(1),
                (Ending::Accepted | Ending::Rejected(_), _) => {}
                _ => return Ok(own),
            }
            let count = if streams == Streams::Merged { 1 } else { 2 };
            for (sink, bytes) in sinks.iter().zip(written).take(count) {
                match sink {
                    Sink::Page => printed.extend(bytes),
                    Sink::Pipe => piped.extend(bytes),
                    Sink::Nowhere => {}
                    Sink::File { path, appends } => {
                        let before = appends.then(|| folder.read(path).ok()).flatten().unwrap_or_default();
                        if folder.draft(path, &[before, bytes].concat()).and_then(Draft::commit).is_err() {
                            ending = cannot("write", path, printed);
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
    fn take_folder(&mut self) -> Result<Folder, Fatal> {
        let folder = self.folder.take().map_or_else(Folder::temporary, Ok)?;
        for (name, text, replaces) in self.inputs.drain(..) {
            if replaces || !folder.path().join(&name).exists() {
                // A title need not be a name that a file can have. The program says so if it misses the file.
                let _ = folder.write(name, &with_line_end(text));
            }
        }
        Ok(folder)
    }

    /// The output without colours, the scratch folder's path, or the folders of the programs.
    fn as_on_any_machine(&self, printed: &[u8], folder: &Folder) -> String {
        let text = plain_text(printed, folder).replace("\r\n", "\n").replace('\r', "\n");
        let text = text.replace(&folder.path().display().to_string(), ".");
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
    (!name.is_empty() && disk::is_plain(Path::new(name))).then(|| name.into())
}
