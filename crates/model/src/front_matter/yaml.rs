//! YAML and JSON front matter, read as settings are.

use super::Entry;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::tree;

/// The keys of a mapping; none for an empty document.
pub fn entries(block: &Span) -> Result<Vec<Entry>, Diagnostic> {
    let as_front_matter = |fault: Diagnostic| Diagnostic {
        code: if fault.code == Code::Limit { Code::Limit } else { Code::FrontMatter },
        message: fault
            .message
            .replace("this YAML", "this front matter")
            .replace("this is", "this front matter is"),
        ..fault
    };
    let root = tree::parse_yaml(block).map_err(as_front_matter)?;
    let entries = root
        .entries()
        .map_err(|_| as_front_matter(root.fault("front matter must be lines of `key: value`")))?;
    let entry = |entry: &tree::Pair| {
        let rest = block.slice(entry.key_span.range().start - block.range().start..usize::MAX);
        // A mapping in braces may hold any number of keys on one line.
        let span =
            rest.slice(0..rest.text().bytes().take(1024).position(|byte| byte == b'\n').unwrap_or(1024));
        Entry {
            key: entry.key.clone(),
            value: entry.node.to_json(),
            typed: entry.node.text().ok().map(String::from),
            span,
        }
    };
    Ok(entries.iter().map(entry).collect())
}
