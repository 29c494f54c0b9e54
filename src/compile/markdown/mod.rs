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

use super::{Context, Document};
use crate::diagnostic::Span;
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
