//! Finding and running the programs that Bindery works with. A [`Program`] comes from the environment,
//! never from a site.

use std::ffi::OsString;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use wait_timeout::ChildExt;

pub struct Program {
    pub name: &'static str,
    /// The environment variable that names another copy.
    pub variable: &'static str,
    pub time_limit: Duration,
}

/// What a program wrote before it ended.
pub struct Finished {
    pub succeeded: bool,
    pub output: String,
    pub errors: String,
}

impl Program {
    /// What the variable names, or else the newest, such as `NAME-22`, in the first folder of `PATH` that has any.
    pub fn find(&self) -> Option<OsString> {
        if let Some(program) = env::var_os(self.variable).filter(|program| !program.is_empty()) {
            // It runs in another folder.
            let is_path = Path::new(&program).components().count() > 1;
            return if is_path { std::path::absolute(program).ok().map(Into::into) } else { Some(program) };
        }
        let newest = |folder: PathBuf| {
            let versions = fs::read_dir(folder).ok()?.flatten().filter_map(|entry| {
                let name = entry.file_name().into_string().ok()?;
                let version = match name.strip_suffix(env::consts::EXE_SUFFIX)?.strip_prefix(self.name)? {
                    "" => 0,
                    suffix => suffix.strip_prefix('-')?.parse::<u32>().ok()?,
                };
                entry.path().is_file().then(|| (version, entry.path()))
            });
            Some(versions.max()?.1.into())
        };
        env::split_paths(&env::var_os("PATH")?).filter(|folder| folder.is_absolute()).find_map(newest)
    }

    /// Runs a command of this program on `input`, within its time limit.
    pub fn run(&self, command: &mut Command, input: &str) -> io::Result<Finished> {
        run(command, input, self.time_limit)
    }
}

/// Runs a command on `input`. Past the time limit it is killed, and the error is `TimedOut`.
pub fn run(command: &mut Command, input: &str, time_limit: Duration) -> io::Result<Finished> {
    // Files, unlike pipes, never make the program wait.
    let (mut source, output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
    source.write_all(input.as_bytes())?;
    source.rewind()?;
    let mut child = command.stdin(source).stdout(output.try_clone()?).stderr(errors.try_clone()?).spawn()?;
    let Some(status) = child.wait_timeout(time_limit)? else {
        child.kill()?;
        child.wait()?;
        let reason = format!("it exceeded the limit of {} seconds", time_limit.as_secs());
        return Err(io::Error::new(io::ErrorKind::TimedOut, reason));
    };
    Ok(Finished { succeeded: status.success(), output: text_of(output)?, errors: text_of(errors)? })
}

fn text_of(mut file: fs::File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
