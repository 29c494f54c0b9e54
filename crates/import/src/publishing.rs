//! What a generator decides file by file, and so cannot be told from its settings alone.

use pulldown_cmark::Event;
use serde_json::Value;

use bindery_base::config::Config;
use bindery_base::diagnostic::Span;
use bindery_base::source::{ContentTree, Reader};
use bindery_base::text::escape_markdown;
use bindery_model::{Document, Meta};

pub trait Publishing: Send + Sync {
    /// Leaves out, renames or adds to the files that the walk found.
    fn choose(&self, content: &mut ContentTree, reader: &Reader, config: &Config);

    /// Sets the URL and aliases of the document `name`, and says whether it is published at all. Of one that is
    /// not, only the `undecided-publication` errors are reported, and only the terms that were set count.
    fn place(&self, name: &str, source: &Span, document: &mut Document, config: &Config) -> bool;
}

/// A value of front matter, whose keys may be written in any case.
pub(super) fn value<'a>(meta: &'a Meta, key: &str) -> Option<&'a Value> {
    meta.values.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value)
}

/// Such a value as text, if it is text or a number.
pub(super) fn text(meta: &Meta, key: &str) -> Option<String> {
    value(meta, key).and_then(scalar)
}

/// Such a value as a list of texts.
pub(super) fn texts(meta: &Meta, key: &str) -> Vec<String> {
    value(meta, key).and_then(Value::as_array).into_iter().flatten().filter_map(scalar).collect()
}

pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()).filter(|text| !text.is_empty()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Plain text as Markdown that shows just that text.
pub(super) fn as_markdown(text: &str) -> String {
    escape_markdown(text, "_{}&$~#!|:+=^")
}

/// Where a key is first written in a source, in any case.
pub fn span_of(key: &str, source: &Span) -> Span {
    let start = source.text().to_ascii_lowercase().find(&key.to_ascii_lowercase());
    source.slice(start.map_or(0..0, |start| start..start + key.len()))
}

/// The words of some Markdown.
pub fn plain_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let words = events.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text),
        Event::SoftBreak | Event::HardBreak => Some(" ".into()),
        _ => None,
    });
    words.fold(String::new(), |text, word| text + &word)
}
