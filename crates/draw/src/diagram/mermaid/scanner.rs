//! Reading a description piece by piece, with patterns.

use regex::Regex;

/// An entity such as `#quot;` or `&lt;`, whose semicolon ends no statement.
pub const ENTITY: &str = r"[#&]#?[[:word:]]+;";
/// What ends a statement.
pub const END: &str = r"[ \t]*(?:;|%%.*|\n|\z)";
/// A colon and the rest of its line, if they are there. A `%%` within it is text.
pub const LABEL: &str = r"[ \t]*(?::((?:[#&]#?[[:word:]]+;|.)*?)[ \t;]*(?m:$))?";
/// The `:::name` that may follow a node's name, and gives it a class.
pub const CLASS: &str = r"(?::::[[:word:][:^ascii:]]+(?:[-,][[:word:]]+)*)?";

/// Joins its parts into a pattern that is compiled once. Unicode's `\w` is slow to compile, so none uses it.
macro_rules! pattern {
    ($($part:expr),+ $(,)?) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::diagram::mermaid::scanner::compile(&[$($part),+]));
        &*PATTERN
    }};
}

/// A pattern that matches only where a scanner stands.
macro_rules! here {
    ($($part:expr),+ $(,)?) => { $crate::diagram::mermaid::scanner::pattern!(r"\A(?:", $($part),+, ")") };
}
pub(super) use {here, pattern};

pub fn compile(parts: &[&str]) -> Regex {
    Regex::new(&parts.concat()).expect("the pattern is valid")
}

pub struct Scanner<'a> {
    pub text: &'a str,
    /// The position of what is still to read, in bytes.
    pub at: usize,
}

impl<'a> Scanner<'a> {
    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes over a match of a [`here`] pattern, and returns its groups. A group that is absent is empty.
    pub fn take<const N: usize>(&mut self, pattern: &Regex) -> Option<[&'a str; N]> {
        let found = pattern.captures(self.rest())?;
        self.at += found.get_match().end();
        Some(std::array::from_fn(|index| found.get(index + 1).map_or("", |group| group.as_str())))
    }

    /// Passes over a match of a [`here`] pattern, if there is one.
    pub fn skip(&mut self, pattern: &Regex) -> bool {
        pattern.find(self.rest()).inspect(|found| self.at += found.end()).is_some()
    }

    /// Passes over the given text, if it comes next.
    pub fn skip_text(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    /// Moves to the next statement, if there is one, and returns its position.
    pub fn next_statement(&mut self) -> Option<usize> {
        self.skip(here!(r"(?:[\s;]|%%.*|#[ \t].*)+"));
        (self.at < self.text.len()).then_some(self.at)
    }
}
