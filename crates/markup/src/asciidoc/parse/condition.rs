//! `ifdef`, `ifndef`, `ifeval` and `endif`.

use std::cmp::Ordering;

use super::line::block_macro;
use crate::asciidoc::attributes::Attributes;
use crate::asciidoc::excerpt::Excerpt;
use bindery_base::diagnostic::{Code, Diagnostic, Span};

/// The conditions that are open, outermost first.
#[derive(Default)]
pub struct Conditions(Vec<Open>);

struct Open {
    target: String,
    skips: bool,
    span: Span,
}

/// The keyword, target and bracketed text of a conditional directive.
pub fn directive(line: &str) -> Option<(&str, &str, &str)> {
    let found = line.starts_with(['i', 'e']).then(|| block_macro(line))??;
    (matches!(found.0, "ifdef" | "ifndef" | "ifeval" | "endif") && !found.1.contains(' ')).then_some(found)
}

impl Conditions {
    pub fn are_skipping(&self) -> bool {
        self.0.last().is_some_and(|open| open.skips)
    }

    /// Follows a [`directive`]. Returns the text of a one-line condition that holds.
    pub fn follow<'a>(
        &mut self,
        (keyword, target, text): (&str, &str, &'a str),
        line: Excerpt,
        attributes: &Attributes,
    ) -> Result<Option<&'a str>, Diagnostic> {
        let diagnostic = |message: String| Diagnostic::new(Code::Syntax, line.span(), message);
        let target = target.to_lowercase();
        if keyword == "endif" {
            let open = self.0.last().ok_or_else(|| diagnostic("this `endif` closes nothing".into()))?;
            if !target.is_empty() && target != open.target {
                return Err(diagnostic(format!(
                    "this `endif` is for `{target}`, but `{}` is open",
                    open.span.text()
                )));
            }
            self.0.pop();
            return Ok(None);
        }
        let holds = match keyword {
            _ if self.are_skipping() => Some(false),
            "ifeval" => evaluate(text, attributes).filter(|_| target.is_empty()),
            _ if target.is_empty() => None,
            _ if target.contains(',') => {
                Some(target.split(',').any(|name| attributes.has(name)) == (keyword == "ifdef"))
            }
            _ => Some(target.split('+').all(|name| attributes.has(name)) == (keyword == "ifdef")),
        };
        let is_one_line = keyword != "ifeval" && !text.is_empty();
        if !is_one_line {
            self.0.push(Open { target, skips: holds == Some(false), span: line.span() });
        }
        let holds =
            holds.ok_or_else(|| diagnostic(format!("this `{keyword}` is malformed, and is ignored")))?;
        Ok((is_one_line && holds).then_some(text.trim_end()))
    }

    /// A diagnostic for each condition that is still open.
    pub fn finish(self) -> impl Iterator<Item = Diagnostic> {
        self.0
            .into_iter()
            .map(|open| Diagnostic::new(Code::Syntax, open.span, "this condition has no `endif`"))
    }
}

#[derive(PartialEq)]
enum Value {
    Nothing,
    Truth(bool),
    Number(f64),
    Text(String),
}

fn evaluate(expression: &str, attributes: &Attributes) -> Option<bool> {
    let (at, operator) = expression.char_indices().skip(1).find_map(|(at, _)| {
        let mut operators = ["==", "!=", "<=", ">=", "<", ">"].into_iter();
        Some((at, operators.find(|operator| expression[at..].starts_with(operator))?))
    })?;
    let left = value(&expression[..at], attributes);
    let right = value(&expression[at + operator.len()..], attributes);
    let order = match (&left, &right) {
        (Value::Number(left), Value::Number(right)) => left.partial_cmp(right),
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        _ => None,
    };
    Some(match operator {
        "==" => left == right,
        "!=" => left != right,
        "<" => order.is_some_and(Ordering::is_lt),
        "<=" => order.is_some_and(Ordering::is_le),
        ">" => order.is_some_and(Ordering::is_gt),
        _ => order.is_some_and(Ordering::is_ge),
    })
}

fn value(written: &str, attributes: &Attributes) -> Value {
    let written = written.trim();
    let quoted = ['"', '\''].into_iter().find_map(|quote| written.strip_prefix(quote)?.strip_suffix(quote));
    let mut missing = Vec::new();
    let bare = quoted.unwrap_or(written);
    let text = attributes.substitute(bare, |reference| missing.push(&bare[reference]));
    let text = missing.iter().fold(text, |text, reference| text.replace(reference, ""));
    match text.as_str() {
        _ if quoted.is_some() => Value::Text(text),
        "" => Value::Nothing,
        "true" | "false" => Value::Truth(text == "true"),
        // As in Ruby, the number is as much of the text as reads as one: `1.2.3` is 1.2.
        _ => {
            let is_numeric = |&(at, c): &(usize, char)| c.is_ascii_digit() || c == '.' || at == 0 && c == '-';
            let ends: Vec<_> =
                text.char_indices().take(32).take_while(is_numeric).map(|(at, _)| at + 1).collect();
            Value::Number(ends.iter().rev().find_map(|&end| text[..end].parse().ok()).unwrap_or(0.0))
        }
    }
}
