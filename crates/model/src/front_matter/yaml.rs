//! YAML and JSON front matter, read as settings are.

use serde_json::Value;

use super::Entry;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::tree::{self, Node};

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
    let entry = |entry: &tree::Entry| {
        let rest = block.slice(entry.key_span.range().start - block.range().start..usize::MAX);
        // A mapping in braces may hold any number of keys on one line.
        let span =
            rest.slice(0..rest.text().bytes().take(1024).position(|byte| byte == b'\n').unwrap_or(1024));
        Entry {
            key: entry.key.clone(),
            value: json(&entry.node),
            typed: entry.node.text().ok().map(String::from),
            span,
        }
    };
    Ok(entries.iter().map(entry).collect())
}

fn json(node: &Node) -> Value {
    match &node.value {
        tree::Value::Null => Value::Null,
        tree::Value::Text(text) => text.as_str().into(),
        tree::Value::Literal(text) => tree::yaml_literal(text).unwrap_or_default(),
        tree::Value::List(items) => items.iter().map(json).collect(),
        tree::Value::Table(entries) => {
            entries.iter().map(|entry| (entry.key.clone(), json(&entry.node))).collect()
        }
    }
}
