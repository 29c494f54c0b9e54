//! The value of an expression: literals, names, sums, comparisons, logic and a few built-in calls.

use std::cmp::Ordering;

use super::tokens::{Kind, Token, lines, split};
use super::value::{either, is_certain, is_unknown, sum, truth, unknown};
use crate::diagnostic::{SourceFile, Span};
use crate::tree::{Node, Pair, Value};

/// Gives the value of a name, if that is known.
pub type Names<'a> = &'a dyn Fn(&str) -> Option<Node>;

/// Whether the expression `text` is true. `None` if it is malformed, or if that depends on what is not known.
pub fn condition(text: &str, names: Names) -> Option<bool> {
    let source = Span::whole(&SourceFile::new("", text.replace('\n', " ")));
    truth(&evaluate(&lines(&source).ok()?.first()?.tokens, &source, names))
}

/// The value of some tokens, which stand at `at`.
pub fn evaluate(tokens: &[Token], at: &Span, names: Names) -> Node {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return unknown(at) };
    let span = Span::new(&first.span.file, first.span.range().start..last.span.range().end);
    let is_opaque = tokens.iter().any(|token| matches!(token.text(), "for" | "lambda"));
    let expression = Expression { span, names };
    if is_opaque { unknown(&expression.span) } else { expression.choice(tokens) }
}

struct Expression<'a> {
    span: Span,
    names: Names<'a>,
}

impl Expression<'_> {
    fn inner(&self, tokens: &[Token]) -> Node {
        evaluate(tokens, &self.span, self.names)
    }

    fn flag(&self, flag: Option<bool>) -> Node {
        let known = |flag: bool| Node::from_json(flag.into(), &self.span);
        flag.map_or_else(|| unknown(&self.span), known)
    }

    /// `a if b else c`. A longer chain is unknown.
    fn choice(&self, tokens: &[Token]) -> Node {
        let [chosen, other] = split(tokens, "else")[..] else { return self.logic(tokens, "or") };
        let [chosen, test] = split(chosen, "if")[..] else { return unknown(&self.span) };
        match truth(&self.inner(test)) {
            Some(holds) => self.inner(if holds { chosen } else { other }),
            None => match either(self.inner(chosen), self.inner(other), &self.span) {
                list @ Node { value: Value::List(_), .. } => list,
                _ => unknown(&self.span),
            },
        }
    }

    /// Operands with `or` or `and` between them.
    fn logic(&self, tokens: &[Token], operator: &str) -> Node {
        let is_or = operator == "or";
        let operand = |tokens| if is_or { self.logic(tokens, "and") } else { self.negation(tokens) };
        let values = split(tokens, operator).into_iter().map(operand);
        let combine = |left: Node, right: Node| match (truth(&left), &right.value) {
            (Some(holds), _) if holds == is_or => left,
            (Some(_), _) => right,
            // `unknown and False` is false whatever the unknown is.
            (None, Value::Literal(_)) if truth(&right) == Some(is_or) => right,
            (None, _) => unknown(&self.span),
        };
        values.reduce(combine).unwrap_or_else(|| unknown(&self.span))
    }

    fn negation(&self, tokens: &[Token]) -> Node {
        let count = tokens.iter().take_while(|token| token.text() == "not").count();
        let value = self.comparison(&tokens[count..]);
        if count == 0 { value } else { self.flag(truth(&value).map(|holds| holds == (count % 2 == 0))) }
    }

    fn comparison(&self, tokens: &[Token]) -> Node {
        let is_operator = |token: &Token| {
            matches!(token.text(), "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "is" | "not")
        };
        let Some(start) = tokens.iter().position(is_operator) else { return self.sum(tokens) };
        let end = start + tokens[start..].iter().take_while(|token| is_operator(token)).count();
        let (left, right) = (self.sum(&tokens[..start]), self.sum(&tokens[end..]));
        let ordered = |holds: fn(Ordering) -> bool| order(&left, &right).map(holds);
        self.flag(match Vec::from_iter(tokens[start..end].iter().map(Token::text))[..] {
            ["=="] | ["is"] => equals(&left, &right),
            ["!="] | ["is", "not"] => equals(&left, &right).map(|holds| !holds),
            ["in"] => contains(&right, &left),
            ["not", "in"] => contains(&right, &left).map(|holds| !holds),
            ["<"] => ordered(Ordering::is_lt),
            ["<="] => ordered(Ordering::is_le),
            [">"] => ordered(Ordering::is_gt),
            [">="] => ordered(Ordering::is_ge),
            _ => None,
        })
    }

    fn sum(&self, tokens: &[Token]) -> Node {
        let term = |tokens| self.term(tokens).unwrap_or_else(|| unknown(&self.span));
        split(tokens, "+").into_iter().map(term).reduce(sum).unwrap_or_else(|| unknown(&self.span))
    }

    fn term(&self, tokens: &[Token]) -> Option<Node> {
        let written: String = tokens.iter().take(4).map(Token::text).collect();
        let is_number = tokens.iter().all(|token| !token.text().is_empty()) && tokens.len() <= 4;
        let value = match tokens {
            [] => return None,
            [group @ Token { kind: Kind::Group(inner), .. }] => return self.group(group, inner),
            _ if is_number && written.parse::<f64>().is_ok_and(f64::is_finite) => Value::Literal(written),
            [Token { kind: Kind::Word, .. }] => match written.as_str() {
                "None" => Value::Null,
                "True" | "False" => Value::Literal(written.to_lowercase()),
                name => return self.name(name),
            },
            [function, arguments] if let Some(arguments) = arguments.inside('(') => {
                return self.call(function.text(), arguments);
            }
            // As in `list[str]()`.
            [function, types, arguments] if types.inside('[').is_some() => {
                return self.call(function.text(), arguments.inside('(')?);
            }
            [object, dot, method, arguments] if dot.text() == "." => {
                return self.method(self.term(std::slice::from_ref(object))?, method, arguments.inside('(')?);
            }
            _ => Value::Text(tokens.iter().map(|token| self.string(token)).collect::<Option<_>>()?),
        };
        Some(Node::new(value, self.span.clone()))
    }

    /// A text that may have been replaced is unknown to what uses it.
    fn name(&self, name: &str) -> Option<Node> {
        (self.names)(name).filter(|node| node.tag.is_none() || matches!(node.value, Value::Table(_)))
    }

    fn group(&self, group: &Token, inner: &[Token]) -> Option<Node> {
        let mut items = split(inner, ",");
        if group.inside('(').is_some() && items.len() == 1 && !inner.is_empty() {
            return Some(self.inner(inner));
        }
        items.retain(|item| !item.is_empty());
        if group.inside('{').is_some() && items.first().is_none_or(|item| split(item, ":").len() > 1) {
            return self.table(&items, ":");
        }
        let list = |items| Node::new(Value::List(items), self.span.clone());
        let part = |item: &[Token]| match item {
            [star, rest @ ..] if star.text() == "*" => self.inner(rest),
            _ => list(vec![self.inner(item)]),
        };
        Some(items.into_iter().map(part).fold(list(Vec::new()), sum))
    }

    /// The items of `{"key": value}` or of `dict(key=value)`.
    fn table(&self, items: &[&[Token]], separator: &str) -> Option<Node> {
        let pair = |item: &&[Token]| {
            let [key @ [first, ..], value] = split(item, separator)[..] else { return None };
            let key =
                if separator == "=" { first.text().into() } else { self.inner(key).text().ok()?.into() };
            Some(Pair { key, key_span: first.span.clone(), node: self.inner(value) })
        };
        Some(Node::new(Value::Table(items.iter().map(pair).collect::<Option<_>>()?), self.span.clone()))
    }

    fn call(&self, function: &str, arguments: &[Token]) -> Option<Node> {
        match function {
            "list" | "tuple" | "set" if arguments.is_empty() => {
                Some(Node::new(Value::List(Vec::new()), self.span.clone()))
            }
            "list" | "tuple" | "set" | "sorted" => {
                Some(self.inner(arguments)).filter(|node| matches!(node.value, Value::List(_)))
            }
            "dict" => {
                let items = split(arguments, ",").into_iter().filter(|item| !item.is_empty());
                self.table(&Vec::from_iter(items), "=")
            }
            _ => None,
        }
    }

    fn method(&self, object: Node, method: &Token, arguments: &[Token]) -> Option<Node> {
        let argument = self.inner(arguments);
        match (&object.value, method.text(), &argument.value) {
            (Value::List(_), "has", _) => Some(self.flag(contains(&object, &argument))),
            (Value::List(_), "copy", _) => Some(object),
            (Value::Text(text), "startswith", Value::Text(part)) => {
                Some(self.flag(Some(text.starts_with(part))))
            }
            (Value::Text(text), "endswith", Value::Text(part)) => Some(self.flag(Some(text.ends_with(part)))),
            (Value::Text(text), "lower", _) => Some(Node::from_json(text.to_lowercase().into(), &self.span)),
            (Value::Text(text), "split", _) if arguments.is_empty() => {
                Some(Node::from_json(text.split_whitespace().collect(), &self.span))
            }
            _ => None,
        }
    }

    /// A formatted string is known if each of its fields is the name of a known text.
    fn string(&self, token: &Token) -> Option<String> {
        let Kind::String { value, is_formatted } = &token.kind else { return None };
        let (mut filled, mut rest) = (String::new(), value.as_str());
        while let Some(at) = rest.find(['{', '}']).filter(|_| *is_formatted) {
            let (brace, after) = rest[at..].split_at(1);
            filled += &rest[..at];
            rest = if let Some(after) = after.strip_prefix(brace) {
                filled += brace;
                after
            } else {
                let (name, after) = after.split_once('}')?;
                filled += self.name(name)?.text().ok()?;
                after
            };
        }
        Some(filled + rest)
    }
}

fn order(left: &Node, right: &Node) -> Option<Ordering> {
    let number = |text: &str| match text {
        "true" | "false" => Some(f64::from(text == "true")),
        _ => text.parse().ok(),
    };
    match (&left.value, &right.value) {
        (Value::Text(left), Value::Text(right)) => Some(left.cmp(right)),
        (Value::Literal(left), Value::Literal(right)) => number(left)?.partial_cmp(&number(right)?),
        _ => None,
    }
}

fn equals(left: &Node, right: &Node) -> Option<bool> {
    let is_equal = || order(left, right).map_or_else(|| left.to_json() == right.to_json(), Ordering::is_eq);
    (is_certain(left) && is_certain(right)).then(is_equal)
}

fn contains(whole: &Node, part: &Node) -> Option<bool> {
    let wanted = part.text().ok()?;
    match &whole.value {
        Value::Text(text) => Some(text.contains(wanted)),
        Value::Table(pairs) if whole.tag.is_none() => Some(pairs.iter().any(|pair| pair.key == wanted)),
        Value::List(items) => {
            let is_like = |item: &&Node| is_unknown(item) || order(item, part) == Some(Ordering::Equal);
            let like: Vec<&Node> = items.iter().filter(is_like).collect();
            (like.is_empty() || like.iter().any(|item| is_certain(item))).then_some(!like.is_empty())
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn conditions_bind_as_in_python_and_are_unknown_only_where_that_matters() {
        let names = |name: &str| {
            let value = serde_json::json!({"y": true, "n": false, "v": "1.4rc1", "l": ["a", 2]});
            Some(Node::from_json(value.get(name)?.clone(), &Span::of_path("".as_ref())))
        };
        let truths = [
            "y or y and n",
            "not n and not not y",
            "u or y",
            "not (u and n)",
            "'rc' in v and v not in ('1', '2')",
            "2.0 in l and '2' not in l",
            "v >= '1.3' if y else u",
            "v.startswith('1.') and n is not None",
        ];
        assert_eq!(truths.map(|text| condition(text, &names)), [Some(true); 8]);
        assert_eq!(["not (n or y)", "v == 1.4", "''"].map(|text| condition(text, &names)), [Some(false); 3]);
        let unknowns = ["y y", "(y", "y)", "y and", "u and y", "v < 2", "1 < 2 < 3", "[y for y in l]", ""];
        assert_eq!(unknowns.map(|text| condition(text, &names)), [None; 9]);
    }
}
