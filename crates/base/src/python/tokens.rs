//! Python's tokens, as far as they are needed to find statements and literals.

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::source::MAX_NESTING;

#[derive(Clone, Debug)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string with its escapes read. The fields of a formatted one are still to be filled.
    String {
        value: String,
        is_formatted: bool,
    },
    Punctuation,
    /// A pair of brackets, with what lies between them.
    Group(Vec<Token>),
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

impl Token {
    /// The text of a word or of punctuation. That of any other token is empty.
    pub fn text(&self) -> &str {
        if matches!(self.kind, Kind::Word | Kind::Punctuation) { self.span.text() } else { "" }
    }

    /// What lies between the brackets, if this is a pair of them that starts with `open`.
    pub fn inside(&self, open: char) -> Option<&[Token]> {
        match &self.kind {
            Kind::Group(inner) if self.span.text().starts_with(open) => Some(inner),
            _ => None,
        }
    }
}

/// Cuts at each `separator` that stands in no brackets.
pub fn split<'t>(tokens: &'t [Token], separator: &str) -> Vec<&'t [Token]> {
    tokens.split(|token| token.text() == separator).collect()
}

/// A logical line, which has at least one token.
pub struct Line {
    pub indent: usize,
    pub tokens: Vec<Token>,
}

pub fn lines(source: &Span) -> Result<Vec<Line>, Diagnostic> {
    let text = source.text();
    let error = |at: usize, message: &str| Diagnostic::new(Code::Config, source.slice(at..at + 1), message);
    let (mut lines, mut tokens) = (Vec::new(), Vec::new());
    // Where each open bracket is, and the tokens before it.
    let mut brackets: Vec<(usize, Vec<Token>)> = Vec::new();
    let (mut indent, mut at) = (0, 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let is_prefix = word <= 2 && rest[..word].chars().all(|c| "rRbBuUfF".contains(c));
        let (kind, length) = match c {
            '\n' if brackets.is_empty() => {
                lines.push(Line { indent, tokens: std::mem::take(&mut tokens) });
                indent = rest[1..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
                (None, 1)
            }
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '\\' if rest.starts_with("\\\n") => (None, 2),
            _ if c.is_whitespace() => (None, c.len_utf8()),
            _ if is_prefix && rest[word..].starts_with(['"', '\'']) => {
                let (kind, length) = string(&rest[..word], &rest[word..])
                    .ok_or_else(|| error(at, "this string is never closed"))?;
                (Some(kind), word + length)
            }
            _ if word > 0 => (Some(Kind::Word), word),
            '(' | '[' | '{' if brackets.len() == MAX_NESTING => {
                return Err(Diagnostic {
                    code: Code::Limit,
                    ..error(at, "this exceeds the limit of 256 nested brackets")
                });
            }
            '(' | '[' | '{' => {
                brackets.push((at, std::mem::take(&mut tokens)));
                (None, 1)
            }
            ')' | ']' | '}' => {
                let (open, outer) = brackets
                    .pop_if(|(open, _)| {
                        matches!((text.as_bytes()[*open], c), (b'(', ')') | (b'[', ']') | (b'{', '}'))
                    })
                    .ok_or_else(|| error(at, "this bracket matches no opening one"))?;
                let kind = Kind::Group(std::mem::replace(&mut tokens, outer));
                tokens.push(Token { kind, span: source.slice(open..at + 1) });
                (None, 1)
            }
            _ if "+-*/%|&=!<>:".contains(c) && rest[1..].starts_with('=') => (Some(Kind::Punctuation), 2),
            _ => (Some(Kind::Punctuation), c.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token { kind, span: source.slice(at..at + length) }));
        at += length;
    }
    if let Some((open, _)) = brackets.pop() {
        return Err(error(open, "this bracket is never closed"));
    }
    lines.push(Line { indent, tokens });
    lines.retain(|line| !line.tokens.is_empty());
    Ok(lines)
}

/// The string that `text` starts with, and its length with the quotes.
fn string(prefix: &str, text: &str) -> Option<(Kind, usize)> {
    let quote = if text.starts_with("\"\"\"") || text.starts_with("'''") { &text[..3] } else { &text[..1] };
    let mut rest = &text[quote.len()..];
    let mut value = String::new();
    while !rest.starts_with(quote) {
        let c = rest.chars().next().filter(|&c| c != '\n' || quote.len() == 3)?;
        rest = &rest[c.len_utf8()..];
        if c != '\\' {
            value.push(c);
            continue;
        }
        let next = rest.chars().next()?;
        let (meaning, length) = escape(next, rest)
            .filter(|_| !prefix.contains(['r', 'R']))
            .unwrap_or((format!("\\{next}"), next.len_utf8()));
        value += &meaning;
        rest = &rest[length..];
    }
    Some((
        Kind::String { value, is_formatted: prefix.contains(['f', 'F']) },
        text.len() - rest.len() + quote.len(),
    ))
}

/// What the text after a backslash stands for, and how much of it does.
fn escape(first: char, text: &str) -> Option<(String, usize)> {
    let coded = |digits: usize| {
        let code = u32::from_str_radix(text.get(1..=digits)?, 16).ok()?;
        Some((char::from_u32(code)?.into(), 1 + digits))
    };
    match first {
        '\n' => Some((String::new(), 1)),
        '\\' | '\'' | '"' => Some((first.into(), 1)),
        'n' => Some(("\n".into(), 1)),
        't' => Some(("\t".into(), 1)),
        'x' => coded(2),
        'u' => coded(4),
        'U' => coded(8),
        _ => None,
    }
}
