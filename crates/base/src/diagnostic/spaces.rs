//! No-break spaces, which come with text copied from a web page and look like any other.

use super::{Code, Diagnostic, Span};

const NO_BREAK_SPACE: char = '\u{a0}';

impl Diagnostic {
    /// Names a no-break space on the line that a parser refused, since its message cannot.
    pub fn noting_spaces(self) -> Self {
        let line = self.span.file.text[self.span.line_start()..].lines().next().unwrap_or("");
        if !line.contains(NO_BREAK_SPACE) {
            return self;
        }
        self.with_note("this line has a no-break space (U+00A0), which does not count as a space".to_owned())
    }

    /// The warning for a line that would be a heading if a plain space followed its `mark`s.
    pub fn false_heading(line: &str, mark: char, span: impl FnOnce() -> Span) -> Option<Self> {
        let is_false = line.strip_prefix(mark)?.trim_start_matches(mark).starts_with(NO_BREAK_SPACE);
        let message = || format!("this is no heading: a no-break space (U+00A0) follows the `{mark}`");
        is_false.then(|| Diagnostic::new(Code::Syntax, span(), message()))
    }
}
