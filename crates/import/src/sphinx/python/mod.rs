//! What a Python file assigns, as far as that can be told without running it.

mod tokens;

use std::collections::BTreeMap;

use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::tree::{Node, Pair, Value};
use tokens::{Kind, Token};

/// The tag of a value that only running the file would give, or would change.
const COMPUTED: &str = "computed";
/// How much may be copied from earlier variables, since `a = a + a` doubles a value with each line.
const MOST_COPIED: usize = 4 << 20;

#[derive(Default)]
pub struct Module {
    variables: BTreeMap<String, Node>,
    /// Every call of a method, such as `tags.add("x")`, wherever it stands.
    calls: Vec<MethodCall>,
    copied: usize,
}

pub struct MethodCall {
    /// Such as `tags.add`.
    name: String,
    pub is_indented: bool,
    /// Without the names of keyword arguments.
    pub arguments: Vec<Node>,
}

/// The first part of a value that is computed.
pub fn computed_part(node: &Node) -> Option<&Span> {
    match &node.value {
        _ if node.tag.is_some() => Some(&node.span),
        Value::List(items) => items.iter().find_map(computed_part),
        Value::Table(entries) => entries.iter().find_map(|entry| computed_part(&entry.node)),
        _ => None,
    }
}

fn computed(value: Value, span: &Span) -> Node {
    Node { tag: Some(COMPUTED.into()), ..Node::new(value, span.clone()) }
}

impl Module {
    pub fn read(source: &Span) -> Result<Module, Diagnostic> {
        let mut module = Module::default();
        let mut in_function = false;
        for statement in tokens::statements(source)? {
            if !statement.is_indented {
                in_function = matches!(statement.tokens[0].span.text(), "def" | "class" | "async");
            }
            let changes = module.method_call(&statement.tokens, statement.is_indented);
            let changes = changes.unwrap_or_else(|| module.assignments(&statement.tokens));
            for (name, value) in changes.into_iter().filter(|_| !in_function) {
                module.set(name, value, statement.is_indented);
            }
        }
        Ok(module)
    }

    /// What is changed under a condition or in a loop is marked as computed. A text is then the one from before, and
    /// a list has all that may be added to it.
    pub fn get(&self, name: &str) -> Option<&Node> {
        self.variables.get(name)
    }

    /// The calls whose name ends in `ending`.
    pub fn calls(&self, ending: &str) -> impl Iterator<Item = &MethodCall> {
        self.calls.iter().filter(move |call| call.name.ends_with(ending))
    }

    fn set(&mut self, name: &Span, value: Node, is_conditional: bool) {
        let value = match self.variables.remove(name.text()) {
            _ if is_conditional && matches!(value.value, Value::List(_) | Value::Table(_)) => {
                computed(value.value, name)
            }
            old if is_conditional => computed(old.map_or(Value::Null, |old| old.value), name),
            _ => value,
        };
        self.variables.insert(name.text().to_owned(), value);
    }

    /// Records `object.method(…)`, and returns what it makes of the object.
    fn method_call<'t>(&mut self, tokens: &'t [Token], is_indented: bool) -> Option<Vec<(&'t Span, Node)>> {
        let [object, dot, method, rest @ ..] = tokens else { return None };
        let inner = enclosed(rest, "(").filter(|_| dot.span.text() == ".")?;
        let arguments = split(inner, ",").into_iter().filter_map(|argument| split(argument, "=").pop());
        let arguments: Vec<Node> =
            arguments.filter(|tokens| !tokens.is_empty()).map(|tokens| self.value(tokens)).collect();
        let added = match (method.span.text(), &arguments[..]) {
            ("append" | "add", [item]) | ("insert", [_, item]) => {
                Node::new(Value::List(vec![item.clone()]), item.span.clone())
            }
            ("extend" | "update", [items]) => items.clone(),
            _ => computed(Value::Null, &object.span),
        };
        let name = format!("{}.{}", object.span.text(), method.span.text());
        self.calls.push(MethodCall { name, is_indented, arguments });
        Some(vec![(&object.span, sum(self.variable(&object.span), added))])
    }

    /// What `a = b = value`, `a: type = value`, `a += value` or `a[key] = value` makes of each name.
    fn assignments<'t>(&mut self, tokens: &'t [Token]) -> Vec<(&'t Span, Node)> {
        if let [name, operator, value @ ..] = tokens
            && matches!(operator.span.text(), "+=" | "|=")
            && !value.is_empty()
        {
            return vec![(&name.span, sum(self.variable(&name.span), self.value(value)))];
        }
        let mut targets = split(tokens, "=");
        let Some(written) = targets.pop().filter(|value| !value.is_empty()) else { return Vec::new() };
        let mut changes = Vec::new();
        for target in targets {
            let Some((name, rest)) = target.split_first() else { continue };
            if let Some(key) = enclosed(rest, "[").filter(|key| !key.is_empty()) {
                let entry = self
                    .entry(key, written)
                    .map(|entry| Node::new(Value::Table(vec![entry]), name.span.clone()));
                changes.push((
                    &name.span,
                    sum(self.variable(&name.span), entry.unwrap_or(computed(Value::Null, &name.span))),
                ));
            } else if rest.is_empty()
                || rest[0].span.text() == ":" && !matches!(name.span.text(), "else" | "try")
            {
                changes.push((&name.span, self.value(written)));
            } else {
                // `a, b = pair`, or `if condition: a = value`.
                let names = split(split(target, ":").pop().unwrap_or(target), ",")
                    .into_iter()
                    .filter_map(<[Token]>::first);
                changes.extend(names.map(|name| (&name.span, computed(Value::Null, &name.span))));
            }
        }
        changes
    }

    fn variable(&mut self, name: &Span) -> Node {
        let known = self.variables.get(name.text()).filter(|_| self.copied < MOST_COPIED);
        self.copied += known.map_or(0, weight);
        known.cloned().unwrap_or_else(|| computed(Value::Null, name))
    }

    /// `tokens` is not empty.
    fn value(&mut self, tokens: &[Token]) -> Node {
        let (first, last) = (&tokens[0].span, &tokens[tokens.len() - 1].span);
        let span = Span::new(&first.file, first.range().start..last.range().end);
        let terms = split(tokens, "+")
            .into_iter()
            .map(|term| self.term(term, &span).unwrap_or(computed(Value::Null, &span)));
        terms.reduce(sum).unwrap_or(computed(Value::Null, &span))
    }

    fn term(&mut self, tokens: &[Token], span: &Span) -> Option<Node> {
        let first = tokens.first()?;
        let value = match (first.span.text(), enclosed(tokens, first.span.text())) {
            (open, Some(inner)) => {
                let mut items = split(inner, ",");
                if open == "(" && items.len() == 1 && !inner.is_empty() {
                    return Some(self.value(inner));
                }
                items.retain(|item| !item.is_empty());
                if open == "{" && items.first().is_none_or(|item| split(item, ":").len() > 1) {
                    let entry = |item| match split(item, ":")[..] {
                        [key @ [_, ..], value @ [_, ..]] => self.entry(key, value),
                        _ => None,
                    };
                    Value::Table(items.into_iter().map(entry).collect::<Option<_>>()?)
                } else {
                    Value::List(items.into_iter().map(|item| self.value(item)).collect())
                }
            }
            ("None", _) if tokens.len() == 1 => Value::Null,
            (word @ ("True" | "False"), _) if tokens.len() == 1 => Value::Literal(word.to_lowercase()),
            _ if span.text().parse::<f64>().is_ok_and(f64::is_finite) => {
                Value::Literal(span.text().to_owned())
            }
            _ if first.kind == Kind::Word && tokens.len() == 1 => return Some(self.variable(&first.span)),
            _ => Value::Text(tokens.iter().map(|token| self.string(token)).collect::<Option<_>>()?),
        };
        Some(Node::new(value, span.clone()))
    }

    fn entry(&mut self, key: &[Token], value: &[Token]) -> Option<Pair> {
        let key = self.value(key);
        Some(Pair { key: key.text().ok()?.to_owned(), key_span: key.span, node: self.value(value) })
    }

    /// A formatted string is known if each of its fields is the name of a known text.
    fn string(&mut self, token: &Token) -> Option<String> {
        let Kind::String { value, is_formatted } = &token.kind else { return None };
        let (mut filled, mut rest) = (String::new(), value.as_str());
        while let Some(at) = rest.find(['{', '}']).filter(|_| *is_formatted) {
            let (brace, after) = rest[at..].split_at(1);
            filled += &rest[..at];
            let (text, after) = match after.strip_prefix(brace) {
                Some(after) => (brace, after),
                None => {
                    let (name, after) = after.split_once('}')?;
                    (self.variables.get(name).filter(|node| node.tag.is_none())?.text().ok()?, after)
                }
            };
            self.copied = Some(self.copied + text.len()).filter(|&copied| copied < MOST_COPIED)?;
            filled += text;
            rest = after;
        }
        Some(filled + rest)
    }
}

/// Lists and tables keep what is known of them. A text is known whole or not at all.
fn sum(left: Node, right: Node) -> Node {
    let is_known = left.tag.is_none() && right.tag.is_none();
    let span = if left.tag.is_none() && !is_known { right.span } else { left.span };
    let value = match (left.value, right.value) {
        (Value::Text(left), Value::Text(right)) if is_known => Value::Text(left + &right),
        (Value::List(mut left), Value::List(right)) => {
            left.extend(right);
            Value::List(left)
        }
        (Value::Table(mut left), Value::Table(right)) => {
            left.extend(right);
            Value::Table(left)
        }
        (known @ (Value::List(_) | Value::Table(_)), _) | (_, known @ Value::List(_)) => {
            return computed(known, &span);
        }
        _ => return computed(Value::Null, &span),
    };
    if is_known { Node::new(value, span) } else { computed(value, &span) }
}

/// About how many bytes a value takes. Depth counts twice, so that `a = [a]` cannot nest without end.
fn weight(node: &Node) -> usize {
    size_of::<Node>()
        + match &node.value {
            Value::Null => 0,
            Value::Text(text) | Value::Literal(text) => text.len(),
            Value::List(items) => 2 * items.iter().map(weight).sum::<usize>().min(MOST_COPIED),
            Value::Table(entries) => {
                2 * entries.iter().map(|entry| weight(&entry.node)).sum::<usize>().min(MOST_COPIED)
            }
        }
}

/// How many brackets are open after each token.
fn depths(tokens: &[Token]) -> impl Iterator<Item = usize> {
    tokens.iter().scan(0usize, |depth, token| {
        match token.span.text() {
            "(" | "[" | "{" => *depth += 1,
            ")" | "]" | "}" => *depth = depth.saturating_sub(1),
            _ => {}
        }
        Some(*depth)
    })
}

/// Cuts at each `separator` that stands in no brackets.
fn split<'t>(tokens: &'t [Token], separator: &str) -> Vec<&'t [Token]> {
    let mut depths = depths(tokens);
    tokens.split(|token| depths.next() == Some(0) && token.span.text() == separator).collect()
}

/// What lies within the brackets, if the tokens are one pair of brackets that starts with `open`.
fn enclosed<'t>(tokens: &'t [Token], open: &str) -> Option<&'t [Token]> {
    let close = depths(tokens).position(|depth| depth == 0)?;
    (close > 0 && close + 1 == tokens.len() && tokens[0].span.text() == open).then(|| &tokens[1..close])
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::SourceFile;
    use bindery_mutation::mutate;

    const SAMPLE: &str = "import os  # it's\nv = '1.' \"4\"; a = b = f'{{v}} {v}'\nl: list = ['x',\n  r'\\y']\n\
        l += ('z',)\nl.append(v + '\\xe9')\nt = {'k': (1.20, None), 'c': os.sep}\nif a:\n    b = 'other'\n\
        def setup(app):\n    v = '''local\n'''\n    app.add_object_type('flag', rolename='f')\n";

    fn read(text: &str) -> Result<Module, Diagnostic> {
        Module::read(&Span::whole(&SourceFile::new("/conf.py", text)))
    }

    #[test]
    fn literals_are_read_and_the_rest_is_marked() {
        let module = read(SAMPLE).unwrap();
        let get = |name| module.get(name).unwrap();
        let texts =
            |nodes: &[Node]| nodes.iter().map(|node| node.text().unwrap().to_owned()).collect::<Vec<_>>();
        assert_eq!((get("v").text().unwrap(), get("a").text().unwrap()), ("1.4", "{v} 1.4"));
        assert_eq!(texts(get("l").items()), ["x", "\\y", "z", "1.4é"]);
        assert_eq!(get("t").items_at("k")[0].text().unwrap(), "1.20");
        let computed = |name| computed_part(get(name)).map(Span::line);
        assert_eq!([computed("l"), computed("t"), computed("b")], [None, Some(7), Some(9)]);
        assert_eq!(texts(&module.calls(".add_object_type").next().unwrap().arguments), ["flag", "f"]);
    }

    #[test]
    fn a_value_cannot_grow_without_end() {
        for step in ["a = a + a\n", "a = [a]\n", "a = f'{a}{a}'\n"] {
            let module = read(&format!("a = 'x'\n{}", step.repeat(5000))).unwrap();
            assert!(computed_part(module.get("a").unwrap()).is_some(), "{step}");
        }
    }

    #[test]
    fn any_text_is_a_module_or_a_fault() {
        let mut random = fastrand::Rng::with_seed(13);
        for _ in 0..3000 {
            let text = mutate(&mut random, SAMPLE);
            assert!(read(&text).err().is_none_or(|fault| !fault.span.text().is_empty()), "{text}");
        }
    }
}
