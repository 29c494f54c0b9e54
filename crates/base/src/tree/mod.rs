//! Settings in YAML, JSON or TOML as one kind of tree, in which each value knows where it was written.

mod toml;
mod yaml;

use std::sync::Arc;

pub use self::toml::parse as parse_toml;
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
pub use yaml::parse as parse_yaml;

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
    /// A YAML tag as written, such as `!ENV` or `!!python/name:a.b`.
    pub tag: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Text(String),
    /// A number, a date, `true` or `false`, as it was typed: version 1.20 is not 1.2.
    Literal(String),
    List(Vec<Node>),
    /// Keys with their values, in the order written.
    Table(Vec<Pair>),
}

/// A key of a table, with its value.
#[derive(Clone, Debug)]
pub struct Pair {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

/// Reads a file of settings by its extension. It must be a table, or be empty.
pub fn parse(file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    let is_toml = file.path.extension().is_some_and(|extension| extension == "toml");
    let span = Span::whole(file);
    let root = if is_toml { toml::parse(&span) } else { yaml::parse(&span) }?;
    root.entries()?;
    Ok(root)
}

impl Node {
    pub fn new(value: Value, span: Span) -> Node {
        Node { value, span, tag: None }
    }

    /// The value of a key, unless that is null. Of two entries with one key, the later counts.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let entry = self.entries().ok()?.iter().rev().find(|entry| entry.key == key)?;
        Some(&entry.node).filter(|node| !matches!(node.value, Value::Null))
    }

    /// Follows keys with dots between them.
    pub fn at(&self, keys: &str) -> Option<&Node> {
        keys.split('.').try_fold(self, Node::get)
    }

    pub fn at_mut(&mut self, keys: &str) -> Option<&mut Node> {
        keys.split('.').try_fold(self, |node, key| match &mut node.value {
            Value::Table(pairs) => {
                pairs.iter_mut().rev().find(|pair| pair.key == key).map(|pair| &mut pair.node)
            }
            _ => None,
        })
    }

    /// Takes a key out of a table, and returns its value.
    pub fn remove(&mut self, key: &str) -> Option<Node> {
        let Value::Table(pairs) = &mut self.value else { return None };
        pairs.extract_if(.., |pair| pair.key == key).last().map(|pair| pair.node)
    }

    /// Data that has no text of its own, and whose every part is reported at `span`.
    pub fn from_json(data: serde_json::Value, span: &Span) -> Node {
        use serde_json::Value as Json;
        let pair = |(key, data)| Pair { key, key_span: span.clone(), node: Node::from_json(data, span) };
        let value = match data {
            Json::Null => Value::Null,
            Json::String(text) => Value::Text(text),
            Json::Bool(_) | Json::Number(_) => Value::Literal(data.to_string()),
            Json::Array(items) => {
                Value::List(items.into_iter().map(|item| Node::from_json(item, span)).collect())
            }
            Json::Object(pairs) => Value::Table(pairs.into_iter().map(pair).collect()),
        };
        Node::new(value, span.clone())
    }

    /// The data alone. A literal that is no number or truth value, such as a date, becomes text.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Literal(text) if let Some(data) = yaml::literal(text) => data,
            Value::Text(text) | Value::Literal(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Table(pairs) => pairs.iter().map(|pair| (pair.key.clone(), pair.node.to_json())).collect(),
        }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        match &self.value {
            Value::Text(text) | Value::Literal(text) => Ok(text),
            _ => Err(self.diagnostic("expected text")),
        }
    }

    /// The text at [`Node::at`], if there is a value.
    pub fn text_at(&self, keys: &str) -> Result<Option<&str>, Diagnostic> {
        self.at(keys).map(Node::text).transpose()
    }

    /// The truth value at [`Node::at`], in any spelling of YAML 1.1, which Python's and Go's readers follow.
    pub fn flag_at(&self, keys: &str) -> Result<Option<bool>, Diagnostic> {
        let flag = |node: &Node| match node.text().unwrap_or("").to_ascii_lowercase().as_str() {
            "true" | "yes" | "on" => Ok(true),
            "false" | "no" | "off" => Ok(false),
            _ => Err(node.diagnostic("expected `true` or `false`")),
        };
        self.at(keys).map(flag).transpose()
    }

    /// The items of a list. Any other value counts as a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The items at [`Node::at`], if there are any.
    pub fn items_at(&self, keys: &str) -> &[Node] {
        self.at(keys).map_or(&[], Node::items)
    }

    pub fn entries(&self) -> Result<&[Pair], Diagnostic> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.diagnostic("expected keys with values")),
        }
    }

    /// The entries at [`Node::at`], if there are any.
    pub fn entries_at(&self, keys: &str) -> Result<&[Pair], Diagnostic> {
        self.at(keys).map_or(Ok(&[]), Node::entries)
    }

    /// Lays `over` on this value. Tables are merged key by key, and any other value is replaced.
    pub fn merge(&mut self, over: Node) {
        match (&mut self.value, over.value) {
            (Value::Table(entries), Value::Table(others)) => {
                let places: rustc_hash::FxHashMap<String, usize> =
                    entries.iter().enumerate().map(|(place, entry)| (entry.key.clone(), place)).collect();
                for other in others {
                    match places.get(&other.key) {
                        Some(&place) => entries[place].node.merge(other.node),
                        None => entries.push(other),
                    }
                }
            }
            (_, value) => *self = Node { value, ..over },
        }
    }

    pub fn diagnostic(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::Config, self.span.clone(), message)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(name: &str, text: &str) -> Result<Node, Diagnostic> {
        parse(&SourceFile::new(name, text))
    }

    #[test]
    fn each_format_gives_values_as_typed_with_their_place() {
        for (name, text) in [
            ("/a.yml", "é: é\na:\n  b: [1.20, x]\n"),
            ("/a.toml", "'é' = 'é'\n[a]\nb = [1.20, 'x']\n"),
            ("/a.json", "{\"é\": \"é\",\n\"a\":\n{\"b\": [1.20, \"x\"]}}"),
        ] {
            let root = of(name, text).unwrap();
            let first = &root.items_at("a.b")[0];
            assert_eq!((first.text().unwrap(), first.span.text(), first.span.line()), ("1.20", "1.20", 3));
        }
    }

    #[test]
    fn yaml_keeps_tags_and_merges_keys() {
        let root =
            of("/a.yml", "base: &b {x: 1, y: 2}\nc:\n  y: 3\n  <<: *b\nf: !!python/name:a.b\n").unwrap();
        assert_eq!((root.text_at("c.x").unwrap(), root.text_at("c.y").unwrap()), (Some("1"), Some("3")));
        assert_eq!(root.get("f").unwrap().tag.as_deref(), Some("!!python/name:a.b"));
    }

    #[test]
    fn yaml_may_be_indented_as_loosely_as_other_generators_allow() {
        for text in ["a: [\n  'b c',\n]\n", "a: [\nb c\n]\n", "a: \"b\nc\"\n", "a:\tb c\n"] {
            assert_eq!(of("/a.yml", text).unwrap().items_at("a")[0].text().unwrap(), "b c", "{text}");
        }
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1));
        assert_eq!(
            of("/a.yml", &format!("a0: &a0 x\n{}", levels.collect::<String>())).unwrap_err().code,
            Code::Limit
        );
    }

    #[test]
    fn any_text_is_a_tree_or_an_error() {
        let mut random = fastrand::Rng::with_seed(5);
        let words = [
            "a", ": ", " = ", "\n", "[", "]", "&a ", "*a", "'", "é", "- ", "? ", "  ", "{", "}", "!x ", "<<",
        ];
        for _ in 0..3000 {
            let text: String = (0..random.usize(..14)).map(|_| words[random.usize(..words.len())]).collect();
            for name in ["/a.yml", "/a.toml"] {
                match of(name, &text) {
                    Ok(root) => assert!(root.entries().is_ok(), "{text}"),
                    Err(diagnostic) => assert!(diagnostic.span.line() <= text.lines().count() + 1, "{text}"),
                }
            }
        }
    }
}
