//! Inline markup.
//!
//! AsciiDoc defines it as a series of substitutions, each of which sees what the earlier ones made. Here the
//! text stays as it is, so that positions stay exact. Each rule records a [`Mark`] for what it finds, and
//! covers those bytes in the [`Scanner`]'s view, which is all that later rules look at. Each rule takes
//! linear time.

mod attributes;
mod characters;
mod links;
mod macros;
mod passthroughs;
mod quotes;
mod scanner;
mod steps;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::attributes::{Attributes, Undefined};
use super::excerpt::Excerpt;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
pub use characters::entity_length;
use scanner::Scanner;
pub use steps::{Step, Steps};

/// Starts the passthrough that keeps the spans of an entry such as `:a: pass:q[*b*]` for where it is used.
pub const MARKUP_IN_VALUE: &str = "pass:q,r,m[";

/// What decides how a text is read.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub steps: Steps,
    pub attributes: &'a Attributes,
    /// The names of the macros that are Bindery's or the site's.
    pub macros: &'a [String],
    pub is_compat_mode: bool,
    /// Each line end is a line break.
    pub keeps_line_ends: bool,
    /// What a comment before a callout starts with, if that is none of the usual ones.
    pub line_comment: Option<&'a str>,
}

/// A text and the markup in it.
pub struct Marked<'a> {
    written: Excerpt<'a>,
    /// The text with the values of its attributes, if it refers to any.
    substituted: Option<Expanded>,
    /// The marks, in order of their starts. Those within the content of a macro follow the macro's own.
    pub marks: Vec<Mark>,
    pub steps: Steps,
    pub undefined: Vec<Undefined>,
}

#[derive(Clone, Debug)]
pub struct Mark {
    pub kind: MarkKind,
    pub range: Range<usize>,
    /// What stands between a macro's colon and its bracket.
    pub target: Range<usize>,
    /// The text that it shows or encloses.
    pub content: Range<usize>,
    /// Its attribute list.
    pub list: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MarkKind {
    /// Shows nothing, as a backslash that escapes or the end of a span.
    Dropped,
    /// Shows other characters, as `(C)` does.
    Symbol(&'static str),
    Entity,
    /// A tag in the value of an attribute.
    Html,
    /// The start of a span, whose content lies beyond the mark's range.
    Span(Style),
    Passthrough {
        steps: Steps,
        is_code: bool,
    },
    /// A formula, with the name of its macro.
    Formula(&'static str),
    /// A call of one of [`Rules::macros`].
    Call,
    Keys,
    Button,
    Menu,
    Image,
    Icon,
    IndexTerm {
        is_shown: bool,
    },
    Link {
        is_mail: bool,
        opens_window: bool,
    },
    Anchor,
    CrossReference {
        is_macro: bool,
    },
    Footnote,
    LineBreak,
    Callout(u32),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Strong,
    Emphasis,
    Code,
    Marked,
    Superscript,
    Subscript,
    DoubleQuotes,
    SingleQuotes,
}

pub fn read<'a>(text: Excerpt<'a>, rules: Rules) -> Marked<'a> {
    let mut scanner = Scanner::new(text, rules);
    if rules.steps.has(Step::Macros) {
        scanner.passthroughs(0..text.text.len());
        scanner.single_passthroughs();
        // Their arguments are left as they were written.
        scanner.calls();
    }
    for step in rules.steps.iter() {
        match step {
            Step::SpecialCharacters => {}
            Step::Quotes => scanner.quotes(),
            Step::Attributes => scanner.attributes(),
            Step::Replacements => scanner.replacements(),
            Step::Macros => scanner.macros(),
            Step::LineBreaks => scanner.line_breaks(),
            Step::Callouts => scanner.callouts(),
        }
    }
    let mut marked = scanner.marked;
    marked.marks.sort_by_key(|mark| (mark.range.start, std::cmp::Reverse(mark.range.end)));
    marked
}

impl Mark {
    fn new(kind: MarkKind, range: Range<usize>) -> Self {
        let empty = range.end..range.end;
        Mark { kind, range, target: empty.clone(), content: empty.clone(), list: empty }
    }
}

impl Marked<'_> {
    /// The text that the ranges of the marks are ranges of.
    pub fn text(&self) -> Excerpt<'_> {
        self.substituted.as_ref().map_or(self.written, Excerpt::whole)
    }

    /// Where `part` stands, which was cut from the text.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        let start = self.text().offset_of(part);
        start..start + part.len()
    }

    /// Where a mark was written.
    pub fn span(&self, mark: &Mark) -> Span {
        self.text().slice(mark.range.clone()).span()
    }

    /// The marks that start within a range.
    pub fn within(&self, range: Range<usize>) -> &[Mark] {
        let first = |at: usize| self.marks.partition_point(|mark| mark.range.start < at);
        &self.marks[first(range.start)..first(range.end.max(range.start))]
    }

    /// A target or attribute list as plain text. Underscores and dashes in it stay what they are.
    pub fn plain(&self, range: Range<usize>) -> String {
        let text = self.text().text;
        let mut plain = String::with_capacity(range.len());
        let mut copied = range.start;
        for mark in self.within(range.clone()) {
            let shown = match mark.kind {
                _ if mark.range.start < copied || mark.range.end > range.end => continue,
                MarkKind::Dropped if &text[mark.range.clone()] == "\\" => "".into(),
                MarkKind::Entity => html_escape::decode_html_entities(&text[mark.range.clone()]),
                MarkKind::Passthrough { .. } => text[mark.content.clone()].into(),
                _ => continue,
            };
            plain.extend([&text[copied..mark.range.start], &shown]);
            copied = mark.range.end;
        }
        plain + &text[copied..range.end]
    }
}
