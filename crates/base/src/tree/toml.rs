//! TOML as a tree.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Node, Pair, Value};
use crate::diagnostic::{Code, Diagnostic, Span};

pub fn parse(source: &Span) -> Result<Node, Diagnostic> {
    let root = DeTable::parse(source.text()).map_err(|error| {
        let message = format!("this is not valid TOML: {}", error.message().trim());
        Diagnostic::new(Code::Config, source.slice(error.span().unwrap_or(0..0)), message).noting_spaces()
    })?;
    Ok(Node::new(table(root.get_ref(), source), source.slice(0..0)))
}

fn table(table: &DeTable, source: &Span) -> Value {
    let entries = table.iter().map(|(key, value)| Pair {
        key: key.get_ref().to_string(),
        key_span: source.slice(key.span()),
        node: node(value, source),
    });
    let mut entries: Vec<Pair> = entries.collect();
    entries.sort_by_key(|entry| entry.key_span.range().start);
    Value::Table(entries)
}

fn node(value: &Spanned<DeValue>, source: &Span) -> Node {
    let span = source.slice(value.span());
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Array(items) => Value::List(items.iter().map(|item| node(item, source)).collect()),
        DeValue::Table(entries) => table(entries, source),
        _ => Value::Literal(span.text().to_owned()),
    };
    Node::new(value, span)
}
