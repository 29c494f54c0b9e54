//! The `[preprocessor.NAME]` tables: their order, and running the program that each names.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::num::NonZeroU32;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::program::{self, Finished};
use bindery_base::source::Reader;

/// The name by which `before` and `after` refer to the expansion of includes.
const INCLUDES: &str = "links";
/// A command such as `cargo run` first compiles its program.
const DEFAULT_SECONDS: u32 = 300;
/// How many lines are shown of what a failed program wrote to its standard error.
const SHOWN_LINES: usize = 20;

pub enum Step {
    Includes,
    Program(Box<Program>),
}

pub struct Program {
    pub name: String,
    pub span: Span,
    keys: Keys,
}

/// Any further key is for the program itself.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Keys {
    command: Option<String>,
    before: Vec<String>,
    after: Vec<String>,
    renderers: Option<Vec<String>>,
    optional: bool,
    time_limit: Option<NonZeroU32>,
}

impl Step {
    pub fn program(&self) -> Option<&Program> {
        if let Step::Program(program) = self { Some(program) } else { None }
    }
}

/// The steps, as mdBook orders them: in rounds of those that wait for no other, and by name within a round.
pub fn in_order(config: &Config) -> Result<Vec<Step>, Diagnostic> {
    let mut waiting = BTreeMap::from([(INCLUDES, Step::Includes)]);
    // The first of each pair runs before the second.
    let mut pairs: Vec<(String, String)> = Vec::new();
    for (name, table) in &config.site.preprocessor {
        let diagnostic = |error: toml::de::Error| {
            Diagnostic::new(
                Code::BadExtension,
                config.span(table),
                format!("in `[preprocessor.{name}]`: {}", error.message().trim()),
            )
        };
        let keys: Keys = table.get_ref().clone().try_into().map_err(diagnostic)?;
        pairs.extend(keys.before.iter().map(|later| (name.clone(), later.clone())));
        pairs.extend(keys.after.iter().map(|earlier| (earlier.clone(), name.clone())));
        let is_for_html =
            keys.renderers.as_ref().is_none_or(|renderers| renderers.iter().any(|name| name == "html"));
        if name != INCLUDES && is_for_html {
            waiting.insert(
                name,
                Step::Program(Box::new(Program { name: name.clone(), span: config.span(table), keys })),
            );
        }
    }
    let mut steps = Vec::new();
    loop {
        let held: BTreeSet<&str> = pairs
            .iter()
            .filter(|(earlier, _)| waiting.contains_key(&**earlier))
            .map(|(_, later)| &**later)
            .collect();
        let before = steps.len();
        steps.extend(waiting.extract_if(.., |name, _| !held.contains(name)).map(|(_, step)| step));
        if steps.len() == before {
            break;
        }
    }
    if let Some(program) = waiting.values().find_map(Step::program) {
        return Err(program.diagnostic("cannot be ordered, since `before` and `after` form a loop"));
    }
    // Includes that no program follows are expanded when the page is compiled.
    steps.pop_if(|step| step.program().is_none());
    Ok(steps)
}

impl Program {
    /// Asks the program, unless `renderers` has answered for it.
    pub fn supports_html(&self, root: &Path, reader: &Reader) -> Result<bool, Diagnostic> {
        let mut command = self.command(root)?;
        // A script that is edited runs again.
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        words.for_each(|word| reader.depend_on(&root.join(word)));
        if self.keys.renderers.is_some() {
            return Ok(true);
        }
        match self.finish(command.args(["supports", "html"]), "") {
            Ok(finished) if finished.succeeded => Ok(true),
            // A refusal is silent. A command such as `cargo run` that could not start the program says why.
            Ok(finished) if finished.errors.to_lowercase().contains("error") => Err(self.failure(&finished)),
            Ok(_) => Ok(false),
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.keys.optional => Ok(false),
            Err(error) => Err(self.cannot_run(&command, error)),
        }
    }

    pub fn run(&self, root: &Path, input: &str) -> Result<Value, Diagnostic> {
        let mut command = self.command(root)?;
        let finished = self.finish(&mut command, input).map_err(|error| self.cannot_run(&command, error))?;
        if !finished.succeeded {
            return Err(self.failure(&finished));
        }
        serde_json::from_str(&finished.output)
            .map_err(|error| self.diagnostic(&format!("printed no JSON: {error}")))
    }

    pub fn diagnostic(&self, what: &str) -> Diagnostic {
        Diagnostic::new(
            Code::BadExtension,
            self.span.clone(),
            format!("the preprocessor `{}` {what}", self.name),
        )
    }

    fn failure(&self, finished: &Finished) -> Diagnostic {
        let errors = anstream::adapter::strip_str(&finished.errors).to_string();
        let lines: Vec<&str> = errors.lines().collect();
        let last = lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n");
        self.diagnostic("failed").with_note(Some(last).filter(|text| !text.is_empty()))
    }

    fn command(&self, root: &Path) -> Result<Command, Diagnostic> {
        let line = self.keys.command.clone().unwrap_or_else(|| format!("mdbook-{}", self.name));
        let words = shlex::split(&line).unwrap_or_default();
        let (program, arguments) =
            words.split_first().ok_or_else(|| self.diagnostic("has no `command` that can be read"))?;
        let is_path = Path::new(program).components().count() > 1;
        let mut command = Command::new(if is_path { root.join(program) } else { program.into() });
        command.args(arguments).current_dir(root);
        Ok(command)
    }

    fn cannot_run(&self, command: &Command, error: io::Error) -> Diagnostic {
        let note = format!("its program is `{}`", command.get_program().display());
        self.diagnostic(&format!("could not run: {error}")).with_note(note)
    }

    fn finish(&self, command: &mut Command, input: &str) -> io::Result<Finished> {
        let seconds = self.keys.time_limit.map_or(DEFAULT_SECONDS, NonZeroU32::get);
        program::run(command, input, Duration::from_secs(seconds.into()))
    }
}
