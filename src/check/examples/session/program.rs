//! A command from `--session`.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::str::FromStr;

use crate::check::examples::tool::name_and_command;

/// A value of `--session`, written `PROGRAM=COMMAND`.
#[derive(Clone, Debug)]
pub struct Session {
    /// The program's name as pages call it, without a folder.
    pub program: String,
    /// The command that stands for that name, which is never empty.
    words: Vec<OsString>,
}

impl FromStr for Session {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Session, Self::Err> {
        let (program, words) = name_and_command(text, "write PROGRAM=COMMAND, as in 'ld=build/bin/ld'")?;
        // The command runs in a scratch folder, but its paths were typed in this one.
        let anchored = |(at, word): (usize, String)| {
            let path = Path::new(&word);
            let has_folder = path.components().count() > 1;
            let is_path = if at == 0 { has_folder } else { path.is_file() || has_folder && path.exists() };
            std::path::absolute(path).ok().filter(|_| is_path).map_or(word.into(), OsString::from)
        };
        let program = program.rsplit('/').next().unwrap_or_default().to_owned();
        Ok(Session { program, words: words.into_iter().enumerate().map(anchored).collect() })
    }
}

impl Session {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// The path by which the program may name itself in its output.
    pub(super) fn path(&self) -> Option<&str> {
        self.words[0].to_str().filter(|path| Path::new(path).is_absolute())
    }
}
