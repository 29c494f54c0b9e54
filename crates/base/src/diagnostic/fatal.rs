//! Failures that end a run with status 2.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::Diagnostic;
use crate::paths::display_path;

#[derive(Debug)]
pub enum Fatal {
    /// An error in `site.toml` or a template.
    Diagnostic(Box<Diagnostic>),
    Io {
        action: &'static str,
        path: PathBuf,
        error: io::Error,
    },
    Usage(String),
}

impl Fatal {
    /// Makes the error for `map_err`: "cannot `action` `path`".
    pub fn io(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Fatal {
        move |error| Fatal::Io { action, path: path.into(), error }
    }
}

impl From<Diagnostic> for Fatal {
    fn from(diagnostic: Diagnostic) -> Self {
        Fatal::Diagnostic(Box::new(diagnostic))
    }
}

impl fmt::Display for Fatal {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Fatal::Diagnostic(diagnostic) => f.write_str(&diagnostic.render(false)),
            Fatal::Io { action, path, error } => {
                write!(f, "error: cannot {action} `{}`: {error}", display_path(path))
            }
            Fatal::Usage(message) => write!(f, "error: {message}"),
        }
    }
}

impl std::error::Error for Fatal {}
