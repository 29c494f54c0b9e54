//! Markdown, through pulldown-cmark.

mod attributes;
mod blocks;
mod directives;
mod inlines;
mod prose;
mod slug;
pub mod summary;
mod writer;

use std::collections::BTreeMap;

use pulldown_cmark::{Options, Parser};

pub use slug::heading_id;

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::Context;
use crate::model::Document;
use crate::source::Expanded;
use writer::Writer;

/// Heading attributes are read by us: the parser would drop the words of `## Sets {a, b}`.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

/// The parser takes about 100 bytes for each. Real pages hold one in 20 bytes, so 64 MiB of them fit.
const MAX_MARKS: usize = 5_000_000;

/// `[label]: url "title"`
#[derive(Clone, Debug)]
pub struct LinkDefinition {
    pub url: String,
    pub title: String,
    pub span: Span,
}

/// Definitions by their label, as [`fold_label`] gives it.
pub type LinkDefinitions = BTreeMap<String, LinkDefinition>;

/// Compiles Markdown that has no front matter.
pub fn compile(source: &Span, context: Context) -> Document {
    compile_with(source, context, &LinkDefinitions::default())
}

pub(super) fn compile_with(source: &Span, context: Context, shared: &LinkDefinitions) -> Document {
    let (text, mut document) = directives::expand(source, context);
    if let Some(at) = first_excess_mark(text.text()) {
        let message = "this passes the limit of 5,000,000 markup characters in a document";
        document.diagnostics.push(Diagnostic::new(Code::Limit, text.span(at..at + 1), message));
        return document;
    }
    let mut written = Writer::write(&text, context, shared);
    // The parser took `$GOROOT/*x*/$GOOS` for a formula, or a line `:smile:` for a definition.
    if !written.false_markers.is_empty() {
        written = Writer::write(&with_backslashes(&text, &written.false_markers), context, shared);
    }
    document.body = written.body;
    document.diagnostics.extend(written.diagnostics);
    document
}

/// The link definitions that a source makes itself.
pub fn link_definitions(source: &Span) -> LinkDefinitions {
    let parser = Parser::new_ext(source.text(), OPTIONS);
    let definitions = parser.reference_definitions().iter().map(|(label, definition)| {
        let title = definition.title.as_deref().unwrap_or("").to_owned();
        let span = source.slice(definition.span.clone());
        (fold_label(label), LinkDefinition { url: definition.dest.to_string(), title, span })
    });
    definitions.collect()
}

/// Labels match whatever their case and spacing.
pub fn fold_label(label: &str) -> String {
    crate::html::squeeze(label).to_lowercase()
}

fn first_excess_mark(text: &str) -> Option<usize> {
    let is_mark = |pair: &[u8]| match pair[0] {
        b'[' | b']' | b'*' | b'_' | b'`' | b'<' | b'>' | b'~' | b'$' | b'|' | b'&' | b'\\' => true,
        b'-' | b'+' | b'.' | b')' | b':' => matches!(pair[1], b' ' | b'\t'),
        _ => false,
    };
    let mut marks = text.as_bytes().windows(2).enumerate().filter(|(_, pair)| is_mark(pair));
    (text.len() > MAX_MARKS).then(|| marks.nth(MAX_MARKS))?.map(|(at, _)| at)
}

fn with_backslashes(text: &Expanded, offsets: &[usize]) -> Expanded {
    let mut escaped = Expanded::default();
    let mut copied = 0;
    for &offset in offsets {
        escaped.push_from(text, copied..offset);
        escaped.push_generated("\\", &text.span(offset..offset));
        copied = offset;
    }
    escaped.push_from(text, copied..text.text().len());
    escaped
}
