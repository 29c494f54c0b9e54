//! Lists of patterns that choose files by their names in the site.

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use regex::Regex;
use toml::Spanned;

use super::Config;
use crate::diagnostic::Diagnostic;

/// Starts a pattern that is a regular expression, which may match anywhere in a name.
const REGEX: &str = "regex:";

/// Lines in the syntax of `.gitignore`, and regular expressions. What covers a folder covers all that it holds.
///
/// Unlike in Git, a `!` line can take a file back in from a covered folder. Nothing takes back what a regular
/// expression covers.
pub struct Patterns {
    lines: Gitignore,
    expressions: Vec<Regex>,
}

impl Default for Patterns {
    fn default() -> Self {
        Patterns { lines: Gitignore::empty(), expressions: Vec::new() }
    }
}

impl Patterns {
    pub fn new(written: &[Spanned<String>], config: &Config) -> Result<Patterns, Diagnostic> {
        let (mut lines, mut expressions) = (GitignoreBuilder::new("."), Vec::new());
        for pattern in written {
            let added = match pattern.get_ref().strip_prefix(REGEX) {
                Some(expression) => Regex::new(expression)
                    .map(|expression| expressions.push(expression))
                    .map_err(|error| error.to_string()),
                None => lines.add_line(None, pattern.get_ref()).map(drop).map_err(|error| error.to_string()),
            };
            added.map_err(|reason| config.fault(pattern, "this pattern is malformed").with_note(reason))?;
        }
        let lines = lines.build().map_err(|error| config.fault(&written[0], error.to_string()))?;
        Ok(Patterns { lines, expressions })
    }

    /// Whether the file `name` is covered.
    pub fn covers(&self, name: &str) -> bool {
        self.matches(name, false)
    }

    /// Whether every file that the folder `name` may hold is covered.
    pub fn covers_folder(&self, name: &str) -> bool {
        self.lines.num_whitelists() == 0 && self.matches(name, true)
    }

    fn matches(&self, name: &str, is_folder: bool) -> bool {
        let folders = || name.match_indices('/').map(|(slash, _)| &name[..slash]);
        self.lines.matched_path_or_any_parents(name, is_folder).is_ignore()
            || self.expressions.iter().any(|regex| folders().chain([name]).any(|part| regex.is_match(part)))
    }
}
