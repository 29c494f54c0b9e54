//! Running an adapter that is written in Python. Each request and each reply is one line of JSON.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_base::disk::Folder;
use bindery_base::program::{Conversation, Program};

const PYTHON: Program =
    Program { name: "python3", variable: "BINDERY_PYTHON", time_limit: super::TIME_LIMIT };

/// Lists files of `adapters/bindery_adapter`, each with its text.
macro_rules! modules {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/adapters/bindery_adapter/", $name)))),*]
    };
}
pub(super) use modules;

/// The modules that every adapter has.
const SHARED: &[(&str, &str)] = modules!["__init__.py", "channel.py", "files.py", "hooks.py"];

pub struct Tool {
    name: &'static str,
    conversation: Conversation,
    time_limit: Duration,
    /// Where a failure is reported that belongs to no call.
    settings: Span,
    /// The folder that holds the adapter. The tool may write in it.
    pub scratch: Folder,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Line<T> {
    /// The tool has turned to the call with this number. Its time starts anew.
    Working(Option<usize>),
    Failure(String),
    Reply(T),
}

impl Tool {
    /// Starts the first of the `modules` in the site's folder. `name` is what messages call the tool.
    pub fn start(
        name: &'static str,
        modules: &[(&str, &str)],
        session: &super::Session,
    ) -> Result<Tool, Fatal> {
        let (scratch, settings) = (Folder::temporary()?, Span::of_path(&session.settings_file));
        for (file, text) in SHARED.iter().chain(modules) {
            scratch.write(Path::new("bindery_adapter").join(file), text.as_bytes())?;
        }
        let main = modules[0].0.trim_end_matches(".py").replace('/', ".");
        scratch.write("main.py", format!("from bindery_adapter.{main} import main\nmain()\n").as_bytes())?;
        let failure = |message| Diagnostic::new(Code::BadExtension, settings.clone(), message);
        let python = PYTHON.find().ok_or_else(|| {
            failure(format!("{name} needs `python3`, which is not on PATH")).with_help(format!(
                "activate the environment that builds the manual, or set {}",
                PYTHON.variable
            ))
        })?;
        let mut command = Command::new(python);
        // The seed keeps the order of a set the same from run to run.
        command
            .arg("-B")
            .arg(scratch.path().join("main.py"))
            .current_dir(&session.root)
            .env("PYTHONHASHSEED", "0");
        let conversation = Conversation::start(&mut command)
            .map_err(|error| failure(format!("cannot run `python3`: {error}")))?;
        Ok(Tool { name, conversation, time_limit: session.time_limit, settings, scratch })
    }

    /// Sends a request, and waits for its reply. `calls` are the places of the calls that the request numbers.
    pub fn ask<T: DeserializeOwned>(&mut self, request: &Value, calls: &[Span]) -> Result<T, Diagnostic> {
        self.conversation.send(request.to_string());
        let mut at = &self.settings;
        let (reason, note) = loop {
            let line = self.conversation.receive(self.time_limit);
            match line.and_then(|line| Ok(serde_json::from_str(&line)?)) {
                Ok(Line::Reply(reply)) => return Ok(reply),
                Ok(Line::Working(call)) => {
                    at = call.and_then(|call| calls.get(call)).unwrap_or(&self.settings)
                }
                Ok(Line::Failure(words)) => {
                    let (first, rest) = words.split_once('\n').unwrap_or((&words, ""));
                    break (first.to_owned(), rest.trim().to_owned());
                }
                Err(error) => break (error.to_string(), self.conversation.last_errors()),
            }
        };
        let failure =
            Diagnostic::new(Code::BadExtension, at.clone(), format!("{} failed: {reason}", self.name));
        Err(failure.with_note(Some(note).filter(|note| !note.is_empty())))
    }
}
