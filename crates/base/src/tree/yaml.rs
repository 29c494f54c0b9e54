//! YAML as a tree. It is built from the parser's events, which keep positions and tags, and let aliases be bounded.

use granit_parser::{Event, Marker, Options, Parser, ScalarStyle, StrInput};
use rustc_hash::FxHashMap;

use super::{Node, Pair, Value};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::source::MAX_NESTING;

/// The size that aliases may expand to, with each value counted as 32 bytes and its text.
const MAX_BYTES: usize = 16 << 20;

struct Loader<'a> {
    source: &'a Span,
    line_starts: Vec<usize>,
    /// The line, column and offset that were last asked for, so that one long line is walked once.
    cursor: (usize, usize, usize),
    parser: Parser<'a, StrInput<'a>>,
    /// Each anchored value, its size, and the number of its levels.
    anchors: FxHashMap<usize, (Node, usize, usize)>,
    bytes: usize,
    deepest: usize,
}

/// The first document.
pub fn parse(source: &Span) -> Result<Node, Diagnostic> {
    let text = source.text();
    let mut options = Options::default();
    // Our own limit, which counts aliases too, is reached first.
    (options.flow_nesting_limit, options.block_nesting_limit) = (usize::MAX, usize::MAX);
    let mut loader = Loader {
        source,
        line_starts: std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect(),
        cursor: (0, 0, 0),
        parser: Parser::new_from_str_with_options(text, options),
        anchors: FxHashMap::default(),
        bytes: 0,
        deepest: 0,
    };
    loop {
        match loader.next()? {
            (Event::StreamStart { .. } | Event::DocumentStart { .. }, _) => {}
            (Event::StreamEnd { .. }, span) => return Ok(Node::new(Value::Null, span)),
            (event, span) => return loader.node(event, span, 0),
        }
    }
}

impl<'a> Loader<'a> {
    /// An event, and the rest of the line on which it starts.
    fn next(&mut self) -> Result<(Event<'a>, Span), Diagnostic> {
        match self.parser.next_event() {
            Some(Ok((event, at))) => Ok((event, self.rest_of_line(&at.start))),
            None => Err(Diagnostic::new(Code::Config, self.source.clone(), "this YAML ends too early")),
            Some(Err(error)) => {
                let message = format!("this is not valid YAML: {}", error.info());
                let help = "put quotes around a value that holds `: ` or starts with punctuation".to_owned();
                let diagnostic = Diagnostic::new(Code::Config, self.rest_of_line(error.marker()), message);
                Err(diagnostic.with_help(help).noting_spaces())
            }
        }
    }

    fn node(&mut self, event: Event, mut span: Span, depth: usize) -> Result<Node, Diagnostic> {
        let (before, outer_deepest) = (self.bytes, std::mem::replace(&mut self.deepest, depth));
        self.bytes += 32;
        self.check_limits(&span)?;
        let (value, anchor, tag) = match event {
            Event::Scalar { value: text, style, anchor_id, tag, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                self.bytes += text.len();
                span = span.slice(0..text.len() + if is_plain { 0 } else { 2 });
                (scalar(text.into_owned(), is_plain && tag.is_none()), anchor_id, tag)
            }
            Event::Alias { anchor_id, .. } => {
                let Some((node, size, levels)) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(Diagnostic::new(Code::Config, span, "this alias lies within its own anchor"));
                };
                self.bytes += size;
                self.deepest = outer_deepest.max(depth + levels);
                return self.check_limits(&span).map(|()| node);
            }
            Event::MappingStart { anchor_id, tag, .. } => {
                (Value::Table(self.entries(depth + 1)?), anchor_id, tag)
            }
            Event::SequenceStart { anchor_id, tag, .. } => {
                let mut items = Vec::new();
                loop {
                    match self.next()? {
                        (Event::SequenceEnd { .. }, _) => break (Value::List(items), anchor_id, tag),
                        (event, span) => items.push(self.node(event, span, depth + 1)?),
                    }
                }
            }
            _ => return Err(Diagnostic::new(Code::Config, span, "this YAML ends too early")),
        };
        let node = Node { value, span, tag: tag.map(|tag| tag.original()) };
        if anchor != 0 {
            self.anchors.insert(anchor, (node.clone(), self.bytes - before, self.deepest - depth));
        }
        self.deepest = self.deepest.max(outer_deepest);
        Ok(node)
    }

    fn entries(&mut self, depth: usize) -> Result<Vec<Pair>, Diagnostic> {
        let (mut merged, mut own) = (Vec::new(), Vec::new());
        loop {
            let (key, key_span) = match self.next()? {
                (Event::MappingEnd { .. }, _) => break,
                (event, span) => {
                    let key = self.node(event, span, depth)?;
                    let text = if let Value::Null = key.value { Ok(key.span.text()) } else { key.text() };
                    (text.map_err(|_| key.diagnostic("a key must be text"))?.to_owned(), key.span)
                }
            };
            let (event, span) = self.next()?;
            let node = self.node(event, span, depth)?;
            if key == "<<" {
                for table in node.items().iter().rev() {
                    merged.extend_from_slice(table.entries()?);
                }
            } else {
                own.push(Pair { key, key_span, node });
            }
        }
        merged.append(&mut own);
        Ok(merged)
    }

    fn check_limits(&self, span: &Span) -> Result<(), Diagnostic> {
        if self.deepest > MAX_NESTING || self.bytes > MAX_BYTES {
            let message = "this YAML exceeds the limit of 16 MiB or 256 levels";
            return Err(Diagnostic::new(Code::Limit, span.clone(), message));
        }
        Ok(())
    }

    fn rest_of_line(&mut self, at: &Marker) -> Span {
        let text = self.source.text();
        // The parser puts the end of the text on a line of its own.
        let lines = self.line_starts.len() - usize::from(text.ends_with('\n'));
        let line = at.line().clamp(1, lines) - 1;
        let end = self.line_starts.get(line + 1).map_or(text.len(), |next| next - 1);
        let (column, offset) = match self.cursor {
            (last, column, offset) if last == line && column <= at.col() => (column, offset),
            _ => (0, self.line_starts[line]),
        };
        let start =
            text[offset..end].char_indices().nth(at.col() - column).map_or(end, |(at, _)| offset + at);
        self.cursor = (line, at.col(), start);
        self.source.slice(start..end)
    }
}

fn scalar(text: String, is_plain: bool) -> Value {
    match &*text {
        "" | "~" | "null" | "Null" | "NULL" if is_plain => Value::Null,
        _ if is_plain && literal(&text).is_some() => Value::Literal(text),
        _ => Value::Text(text),
    }
}

/// The number or truth value that a plain scalar spells in YAML's core schema. JSON has no infinity, so that is null.
pub fn literal(text: &str) -> Option<serde_json::Value> {
    let in_base = |prefix, base| i64::from_str_radix(text.strip_prefix(prefix)?, base).ok();
    let integer = || text.parse().ok().or_else(|| in_base("0x", 16)).or_else(|| in_base("0o", 8));
    // Rust would take `inf` and `nan` too.
    let real = || text.parse::<f64>().ok().filter(|_| text.contains(|c: char| c.is_ascii_digit()));
    match text {
        "true" | "True" | "TRUE" => Some(true.into()),
        "false" | "False" | "FALSE" => Some(false.into()),
        _ if matches!(
            text.trim_start_matches(['+', '-']),
            ".inf" | ".Inf" | ".INF" | ".nan" | ".NaN" | ".NAN"
        ) =>
        {
            Some(serde_json::Value::Null)
        }
        _ => integer().map(Into::into).or_else(|| real().map(Into::into)),
    }
}
