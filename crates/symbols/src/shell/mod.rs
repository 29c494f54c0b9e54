//! The commands in a console or shell listing, read as a shell would read them.

mod line;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use bindery_model::Listing;
pub use line::{Command, Line, Word};

/// The names of the `console` and `shell` grammars.
const SESSIONS: &[&str] =
    &["console", "shell-session", "shellsession", "sh-session", "bash-session", "terminal", "session"];
const SCRIPTS: &[&str] = &["shell", "sh", "bash", "zsh", "ksh", "dash", "shellscript"];

/// A line of a listing and, in a session, what it printed. Ranges are of the listing's code.
pub struct Exchange {
    /// Where the prompt starts, after any indentation; `None` in a script.
    pub prompt: Option<usize>,
    pub line: Line,
    /// The whole lines of output, up to the next prompt.
    pub output: Range<usize>,
}

/// The lines of a console or shell listing; none for another language. Authors label scripts and sessions
/// alike as `sh`, so the prompts decide which it is.
pub fn exchanges(listing: &Listing) -> Vec<Exchange> {
    let is_in = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(&listing.language));
    if !is_in(SESSIONS) && !is_in(SCRIPTS) {
        return Vec::new();
    }
    let session = session(&listing.code);
    if session.is_empty() && is_in(SCRIPTS) { script(&listing.code) } else { session }
}

/// The lines of a script.
pub fn script(code: &str) -> Vec<Exchange> {
    let (mut exchanges, mut at) = (Vec::new(), 0);
    while at < code.len() {
        let line = Line::read(code, at, false);
        at = line.end;
        exchanges.push(Exchange { prompt: None, line, output: at..at });
    }
    exchanges
}

fn session(code: &str) -> Vec<Exchange> {
    let (mut exchanges, mut at) = (Vec::<Exchange>::new(), 0);
    // Output may look like a prompt, as curl's `% Total` does. A real one is indented no further than the
    // first, and `%` is one only where `$` is not.
    let mut margin = usize::MAX;
    let has_dollar = code.lines().filter_map(prompt).any(|found| found.ends_with('$'));
    while let Some(text) = code[at..].split_inclusive('\n').next() {
        let indent = text.len() - text.trim_start_matches(' ').len();
        match prompt(text).filter(|found| indent <= margin && !(has_dollar && *found == "%")) {
            Some(found) => {
                margin = margin.min(indent);
                let line = Line::read(code, at + indent + found.len(), true);
                exchanges.push(Exchange { prompt: Some(at + indent), output: line.end..line.end, line });
                at = exchanges[exchanges.len() - 1].line.end;
            }
            None => {
                at += text.len();
                exchanges.last_mut().into_iter().for_each(|last| last.output.end = at);
            }
        }
    }
    exchanges
}

/// The shell prompt that a line starts with. A bare `#` starts a comment.
pub fn prompt(line: &str) -> Option<&str> {
    static PROMPT: LazyLock<Regex> = LazyLock::new(|| {
        let place = r"(?:[A-Za-z0-9_.-]+@[A-Za-z0-9_.-]+(?:[: ][^ $#%]*)?|\[[^\]]*@[^\]]*\]|[~/][^ $#%]*) ?";
        Regex::new(&format!(r"^ *((?:\([A-Za-z0-9_.-]+\) )?(?:{place}[$#%]|[$%❯]))(?:[ \t\n]|$)"))
            .expect("a valid pattern")
    });
    Some(PROMPT.captures(line)?.get(1)?.as_str())
}
