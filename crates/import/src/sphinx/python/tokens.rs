//! Python's tokens, as far as they are needed to find statements and literals.

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::MAX_NESTING;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// With its escapes read. The fields of a formatted one are still to be filled.
    String {
        value: String,
        is_formatted: bool,
    },
    Punctuation,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// A logical line, or one of several that `;` parts.
pub struct Statement {
    pub is_indented: bool,
    pub tokens: Vec<Token>,
}

pub fn statements(source: &Span) -> Result<Vec<Statement>, Diagnostic> {
    let text = source.text();
    let fault = |at: usize, message: &str| Diagnostic::new(Code::Config, source.slice(at..at + 1), message);
    let mut statements = Vec::new();
    let mut tokens = Vec::new();
    let mut brackets = Vec::new();
    let mut is_indented = false;
    let mut at = 0;
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        let is_prefix = word <= 2 && rest[..word].chars().all(|c| "rRbBuUfF".contains(c));
        let (kind, length) = match c {
            '\n' | ';' if brackets.is_empty() => {
                statements.push(Statement { is_indented, tokens: std::mem::take(&mut tokens) });
                is_indented = if c == ';' { is_indented } else { rest[1..].starts_with([' ', '\t']) };
                (None, 1)
            }
            '#' => (None, rest.find('\n').unwrap_or(rest.len())),
            '\\' if rest.starts_with("\\\n") => (None, 2),
            _ if c.is_whitespace() => (None, c.len_utf8()),
            _ if is_prefix && rest[word..].starts_with(['"', '\'']) => {
                let (kind, length) = string(&rest[..word], &rest[word..])
                    .ok_or_else(|| fault(at, "this string is never closed"))?;
                (Some(kind), word + length)
            }
            _ if word > 0 => (Some(Kind::Word), word),
            '(' | '[' | '{' if brackets.len() == MAX_NESTING => {
                return Err(Diagnostic {
                    code: Code::Limit,
                    ..fault(at, "this exceeds the limit of 256 nested brackets")
                });
            }
            '(' | '[' | '{' => {
                brackets.push(at);
                (Some(Kind::Punctuation), 1)
            }
            ')' | ']' | '}' => {
                let closes = |open: &usize| {
                    matches!((text.as_bytes()[*open], c), (b'(', ')') | (b'[', ']') | (b'{', '}'))
                };
                brackets
                    .pop()
                    .filter(closes)
                    .ok_or_else(|| fault(at, "this bracket matches no opening one"))?;
                (Some(Kind::Punctuation), 1)
            }
            '+' | '-' | '*' | '/' | '%' | '|' | '=' | '!' | '<' | '>' if rest[1..].starts_with('=') => {
                (Some(Kind::Punctuation), 2)
            }
            _ => (Some(Kind::Punctuation), c.len_utf8()),
        };
        tokens.extend(kind.map(|kind| Token { kind, span: source.slice(at..at + length) }));
        at += length;
    }
    if let Some(open) = brackets.pop() {
        return Err(fault(open, "this bracket is never closed"));
    }
    statements.push(Statement { is_indented, tokens });
    statements.retain(|statement| !statement.tokens.is_empty());
    Ok(statements)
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
