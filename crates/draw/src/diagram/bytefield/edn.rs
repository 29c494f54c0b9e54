//! Clojure's notation, read into forms that know their offsets.

use super::value::Value;
use crate::diagram::diagnostic::{MAX_NESTING, Result, malformed, past_limit, too_deep};

pub(super) struct Form<'a> {
    pub offset: usize,
    pub shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Constant(Value),
    Symbol(&'a str),
    /// `(…)`
    Call(Vec<Form<'a>>),
    /// `[…]`, and also `'(…)`
    Vector(Vec<Form<'a>>),
    /// `{…}`, as keys and values in turn
    Map(Vec<Form<'a>>),
    /// `#{…}`
    Set(Vec<Form<'a>>),
    /// `#(…)`, around its call
    Shorthand(Box<Form<'a>>),
    /// A form that is valid but not supported, such as `@atom`.
    Foreign(&'a str),
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
    depth: usize,
}

pub(super) fn read(source: &str) -> Result<Vec<Form<'_>>> {
    Reader { source, at: 0, depth: 0 }.forms(None)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || c == ',' || c == '\u{feff}'
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    fn skip_space(&mut self) {
        loop {
            self.at = self.source.len() - self.rest().trim_start_matches(is_space).len();
            if !self.rest().starts_with(';') {
                return;
            }
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
        }
    }

    /// The forms up to the closing bracket of the one that was just read, or else to the end.
    fn forms(&mut self, close: Option<char>) -> Result<Vec<Form<'a>>> {
        let (open, mut forms) = (self.at.saturating_sub(1), Vec::new());
        loop {
            self.skip_space();
            match (self.rest().chars().next(), close) {
                (next, _) if next == close => {
                    self.at += usize::from(next.is_some());
                    return Ok(forms);
                }
                (None, Some(close)) => {
                    return Err(malformed(open, format!("this bracket has no closing `{close}`")));
                }
                (Some(found @ (')' | ']' | '}')), Some(close)) => {
                    return Err(malformed(self.at, format!("expected `{close}`, found `{found}`")));
                }
                _ if self.rest().starts_with("#_") => {
                    self.at += 2;
                    self.form()?;
                }
                _ => forms.push(self.form()?),
            }
        }
    }

    fn form(&mut self) -> Result<Form<'a>> {
        self.skip_space();
        let offset = self.at;
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(too_deep(offset));
        }
        let shape = self.shape()?;
        self.depth -= 1;
        Ok(Form { offset, shape })
    }

    fn shape(&mut self) -> Result<Shape<'a>> {
        const OPENINGS: &[&str] =
            &["(", "[", "{", "\"", "#{", "#\"", "#(", "'(", "'", "`", "~", "@", "^", "#"];
        let start = self.at;
        let Some(&opening) = OPENINGS.iter().find(|opening| self.rest().starts_with(**opening)) else {
            return self.word();
        };
        self.at += opening.len();
        Ok(match opening {
            "(" => Shape::Call(self.forms(Some(')'))?),
            "[" => Shape::Vector(self.forms(Some(']'))?),
            "'(" => Shape::Vector(self.forms(Some(')'))?),
            "#{" => Shape::Set(self.forms(Some('}'))?),
            "#(" => {
                Shape::Shorthand(Box::new(Form { offset: start, shape: Shape::Call(self.forms(Some(')'))?) }))
            }
            "{" => match self.forms(Some('}'))? {
                forms if forms.len() % 2 == 0 => Shape::Map(forms),
                _ => return Err(malformed(start, "a key of this map has no value")),
            },
            "\"" | "#\"" => Shape::Constant(Value::text(&self.string(opening == "\"")?)),
            _ => self.form().map(|_| Shape::Foreign(opening))?,
        })
    }

    /// A pattern keeps its backslashes.
    fn string(&mut self, has_escapes: bool) -> Result<String> {
        let (mut text, mut chars) = (String::new(), self.rest().char_indices());
        while let Some((at, c)) = chars.next() {
            match c {
                '"' => {
                    self.at += at + 1;
                    return Ok(text);
                }
                '\\' if !has_escapes => text.extend([c].into_iter().chain(chars.next().map(|(_, c)| c))),
                '\\' => {
                    let escaped = match chars.next().map(|(_, c)| c) {
                        Some('n' | 't' | 'r' | 'f' | 'b') => Some(' '),
                        Some('u') => {
                            let digits: String = chars.by_ref().take(4).map(|(_, c)| c).collect();
                            u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
                        }
                        other => other.filter(|c| "\\\"".contains(*c)),
                    };
                    let message = "unknown escape; for a backslash write `\\\\`";
                    text.push(escaped.ok_or_else(|| malformed(self.at + at, message))?);
                }
                _ => text.push(c),
            }
        }
        Err(malformed(self.at - 1, "this string has no closing quote"))
    }

    fn word(&mut self) -> Result<Shape<'a>> {
        let (start, rest) = (self.at, self.rest());
        let quoted = if rest.starts_with('\\') { rest.ceil_char_boundary(2) } else { 0 };
        let length = rest[quoted..].find(|c| is_space(c) || "()[]{}\";".contains(c));
        let word = &rest[..length.map_or(rest.len(), |length| quoted + length)];
        self.at += word.len();
        let is_number =
            word.strip_prefix(['-', '+']).unwrap_or(word).starts_with(|c: char| c.is_ascii_digit());
        Ok(Shape::Constant(match word {
            "" if rest.is_empty() => return Err(malformed(start, "expected a value")),
            "" => return Err(malformed(start, format!("unexpected `{}`", &rest[..1]))),
            "nil" => Value::Nil,
            "true" | "false" => Value::Bool(word == "true"),
            "\\space" => Value::text(" "),
            _ if quoted > 0 => Value::text(&word[1..]),
            _ if let Some(name) = word.strip_prefix(':') => Value::Keyword(name.into()),
            _ if is_number => Value::Number(
                number(word).ok_or_else(|| malformed(start, format!("`{word}` is not a number")))?,
            ),
            // Looking a name up counts as one step, however long the name is.
            _ if word.len() > 256 => return Err(past_limit(start, "256 bytes in a name")),
            _ => return Ok(Shape::Symbol(word)),
        }))
    }
}

/// Reads a number such as `31`, `0x1f`, `017`, `2r101` or `1/2`.
fn number(word: &str) -> Option<f64> {
    let (sign, digits) =
        word.strip_prefix('-').map_or((1.0, word.trim_start_matches('+')), |rest| (-1.0, rest));
    let in_radix = |digits, radix| u64::from_str_radix(digits, radix).ok().map(|number| number as f64);
    let value = if let Some(hex) = digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        in_radix(hex, 16)?
    } else if let Some((radix, digits)) = digits.split_once('r') {
        in_radix(digits, radix.parse().ok().filter(|radix| (2..=36).contains(radix))?)?
    } else if let Some((above, below)) = digits.split_once('/') {
        in_radix(above, 10)? / in_radix(below, 10)?
    } else {
        in_radix(digits, 8).filter(|_| digits.starts_with('0')).or_else(|| digits.parse().ok())?
    };
    value.is_finite().then_some(sign * value)
}
