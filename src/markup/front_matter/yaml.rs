//! YAML from the parser's events, which keep positions and scalars as typed, and let aliases be bounded.

use rustc_hash::FxHashMap;
use serde_json::Value;
use yaml_rust2::Yaml;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};

use super::Entry;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::source::MAX_NESTING;

/// The size that aliases may expand to, with each value counted as 32 bytes and its text.
const MAX_BYTES: usize = 16 << 20;

struct Loader<'a> {
    block: &'a Span,
    line_starts: Vec<usize>,
    parser: Parser<std::str::Chars<'a>>,
    /// Each anchored value, and its size.
    anchors: FxHashMap<usize, (Value, usize)>,
    bytes: usize,
}

/// The keys of a mapping; none for an empty document.
pub fn entries(block: &Span) -> Result<Vec<Entry>, Diagnostic> {
    let text = block.text();
    let line_starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
    let mut loader = Loader {
        block,
        line_starts,
        parser: Parser::new_from_str(text),
        anchors: FxHashMap::default(),
        bytes: 0,
    };
    loop {
        match loader.next()? {
            (Event::StreamStart | Event::DocumentStart, _) => {}
            (Event::StreamEnd, _) => return Ok(Vec::new()),
            (Event::MappingStart(..), _) => return loader.mapping(0),
            (_, at) => {
                return Err(loader.fault(
                    Code::FrontMatter,
                    &at,
                    "front matter must be lines of `key: value`",
                ));
            }
        }
    }
}

impl Loader<'_> {
    fn next(&mut self) -> Result<(Event, Marker), Diagnostic> {
        self.parser.next_token().map_err(|error| {
            let message = format!("this front matter is not valid YAML: {}", error.info());
            self.fault(Code::FrontMatter, error.marker(), &message)
                .with_help("put quotes around a value that holds `: ` or starts with punctuation".to_owned())
        })
    }

    fn mapping(&mut self, depth: usize) -> Result<Vec<Entry>, Diagnostic> {
        let mut entries = Vec::new();
        loop {
            let (key, at) = match self.next()? {
                (Event::MappingEnd, _) => return Ok(entries),
                (Event::Scalar(key, ..), at) => (key, at),
                (_, at) => {
                    return Err(self.fault(Code::FrontMatter, &at, "a key of front matter must be text"));
                }
            };
            self.bytes += key.len();
            let (event, _) = self.next()?;
            let typed = if let Event::Scalar(text, ..) = &event { Some(text.clone()) } else { None };
            let value = self.value(event, &at, depth + 1)?;
            let typed = typed.or_else(|| value.as_str().map(String::from));
            entries.push(Entry { key, value, typed, span: self.line(&at) });
        }
    }

    fn value(&mut self, event: Event, at: &Marker, depth: usize) -> Result<Value, Diagnostic> {
        if depth > MAX_NESTING || self.bytes > MAX_BYTES {
            return Err(self.fault(
                Code::Limit,
                at,
                "this front matter passes the limit of 16 MiB or 256 levels",
            ));
        }
        let before = self.bytes;
        self.bytes += 32;
        let (value, anchor) = match event {
            Event::Scalar(text, style, anchor, _) => {
                self.bytes += text.len();
                (scalar(text, style), anchor)
            }
            Event::Alias(anchor) => {
                let (value, size) = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.bytes += size;
                (value, 0)
            }
            Event::MappingStart(anchor, _) => {
                (self.mapping(depth)?.into_iter().map(|entry| (entry.key, entry.value)).collect(), anchor)
            }
            Event::SequenceStart(anchor, _) => {
                let mut items = Vec::new();
                loop {
                    match self.next()? {
                        (Event::SequenceEnd, _) => break (items.into(), anchor),
                        (event, at) => items.push(self.value(event, &at, depth + 1)?),
                    }
                }
            }
            _ => return Err(self.fault(Code::FrontMatter, at, "this front matter ends too early")),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), self.bytes - before));
        }
        Ok(value)
    }

    fn line(&self, at: &Marker) -> Span {
        let index = at.line().clamp(1, self.line_starts.len().max(2) - 1) - 1;
        let end = self.line_starts.get(index + 1).map_or(usize::MAX, |next| next - 1);
        self.block.slice(self.line_starts[index]..end)
    }

    fn fault(&self, code: Code, at: &Marker, message: &str) -> Diagnostic {
        let line = self.line(at);
        let column = line.text().char_indices().nth(at.col()).map_or(0, |(offset, _)| offset);
        Diagnostic::new(code, line.slice(column..usize::MAX), message)
    }
}

fn scalar(text: String, style: TScalarStyle) -> Value {
    if style != TScalarStyle::Plain {
        return text.into();
    }
    match Yaml::from_str(&text) {
        Yaml::Integer(number) => number.into(),
        Yaml::Boolean(flag) => flag.into(),
        Yaml::Null => Value::Null,
        real @ Yaml::Real(_) => real.as_f64().into(),
        _ => text.into(),
    }
}
