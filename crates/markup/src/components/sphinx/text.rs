//! A directive's body as lines that know where they were written.

use std::ops::Range;

use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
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
        self.text.len() - self.text.trim_start_matches([' ', '\t']).len()
    }

    pub fn is_blank(self) -> bool {
        self.indent() == self.text.len()
    }

    /// Without its first `bytes`, or empty if it has fewer.
    pub fn after(self, bytes: usize) -> Self {
        let bytes = self.text.ceil_char_boundary(bytes);
        Line { at: self.at + bytes, text: &self.text[bytes..] }
    }
}

pub fn lines(text: &Expanded) -> Vec<Line<'_>> {
    let starts = text
        .text()
        .split_terminator('\n')
        .scan(0, |at, text| Some(Line { at: std::mem::replace(at, *at + text.len() + 1), text }));
    starts.collect()
}

/// Takes `most` columns of indentation from each line, or else all that they share.
pub fn dedent(lines: &mut [Line], most: Option<usize>) {
    let shared = || lines.iter().filter(|line| !line.is_blank()).map(|line| line.indent()).min();
    let columns = most.or_else(shared).unwrap_or(0);
    lines.iter_mut().for_each(|line| *line = line.after(columns.min(line.indent())));
}

/// Some lines of `text`, as a text of their own.
pub fn joined(text: &Expanded, lines: &[Line]) -> Expanded {
    let mut joined = Expanded::of(&text.span(0..0).slice(0..0));
    for line in lines {
        joined.push_from(text, line.at..text.text().len().min(line.range().end + 1));
    }
    joined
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

/// The text with a tab stop every `stop` columns, and a space for a form feed. `None` if it needs no change.
pub fn without_tabs(text: &Expanded, stop: usize) -> Option<Expanded> {
    let source = text.text();
    let mut tabs = memchr::memchr3_iter(b'\t', 0x0b, 0x0c, source.as_bytes()).peekable();
    tabs.peek()?;
    let mut spaced = Expanded::default();
    let (mut copied, mut column) = (0, 0);
    for at in tabs {
        let before = &source[copied..at];
        column = before
            .rfind('\n')
            .map_or(column + before.chars().count(), |end| before[end + 1..].chars().count());
        let width = if source.as_bytes()[at] == b'\t' { stop - column % stop } else { 1 };
        spaced.push_from(text, copied..at);
        spaced.push_generated(&" ".repeat(width), &text.span(at..at + 1));
        (copied, column) = (at + 1, column + width);
    }
    spaced.push_from(text, copied..source.len());
    Some(spaced)
}
