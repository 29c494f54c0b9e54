//! A directive's body as lines that know where they were written.

use std::borrow::Cow;
use std::ops::Range;

use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_base::text::{indentation, margin};
use bindery_model::Listing;

/// A line without its end, and where it starts in its text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub at: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn range(self) -> Range<usize> {
        self.at..self.at + self.text.len()
    }

    pub fn indent(self) -> usize {
        indentation(self.text)
    }

    pub fn is_blank(self) -> bool {
        self.indent() == self.text.len()
    }

    /// The line without its first `bytes`, or empty if it has fewer.
    pub fn after(self, bytes: usize) -> Self {
        let bytes = self.text.ceil_char_boundary(bytes);
        Line { at: self.at + bytes, text: &self.text[bytes..] }
    }
}

pub fn lines(text: &Expanded) -> Vec<Line<'_>> {
    text.text()
        .split_terminator('\n')
        .map(|line| Line { at: text.range_of(line).start, text: line })
        .collect()
}

/// Takes `most` columns of indentation from each line, or else all that they share.
pub fn dedent(lines: &mut [Line], most: Option<usize>) {
    let columns = most.unwrap_or_else(|| margin(lines.iter().map(|line| line.text)));
    lines.iter_mut().for_each(|line| *line = line.after(columns.min(line.indent())));
}

/// Some lines of `text`, as a text of their own.
pub fn joined(text: &Expanded, lines: &[Line]) -> Expanded {
    let source = text.text();
    text.joined(lines.iter().map(|line| &source[line.at..source.len().min(line.range().end + 1)]))
}

/// A listing of the whole text.
pub fn listing_of(text: &Expanded, language: &str, span: Span) -> Listing {
    let mut listing = Listing::new(language, span);
    push_lines(&mut listing, text, &lines(text));
    listing
}

pub fn push_lines(listing: &mut Listing, text: &Expanded, lines: &[Line]) {
    let first = listing.code.matches('\n').count() + 1;
    for (line, number) in lines.iter().zip(first..) {
        listing.push_lines(line.text, text.span(line.at..line.at), number);
        listing.code.push('\n');
    }
}

/// The two parts of `title <target>`.
pub fn titled(text: &str) -> (Option<&str>, &str) {
    match text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')) {
        Some((title, target)) if !title.is_empty() => (Some(title.trim_end()), target),
        _ => (None, text),
    }
}

/// The text with a tab stop every `stop` columns, and a space for a form feed.
pub fn without_tabs(text: &Expanded, stop: usize) -> Cow<'_, Expanded> {
    let (source, mut passed, mut column) = (text.text(), 0, 0);
    text.spliced(memchr::memchr3_iter(b'\t', 0x0b, 0x0c, source.as_bytes()).map(|at| {
        let before = &source[passed..at];
        column = before
            .rfind('\n')
            .map_or(column + before.chars().count(), |end| before[end + 1..].chars().count());
        let width = if source.as_bytes()[at] == b'\t' { stop - column % stop } else { 1 };
        (passed, column) = (at + 1, column + width);
        (at..at + 1, " ".repeat(width))
    }))
}
