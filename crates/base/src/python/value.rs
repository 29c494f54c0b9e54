//! Values of which some parts depend on running a program.
//!
//! Such a part has a tag. If it is null it is *unknown*. Otherwise it is *possible*: an item that its list may or
//! may not hold, or a value that may have been replaced.

use rustc_hash::FxHashSet;

use crate::diagnostic::Span;
use crate::tree::{Node, Pair, Value};

pub fn unknown(span: &Span) -> Node {
    possible(Value::Null, span)
}

fn possible(value: Value, span: &Span) -> Node {
    Node { tag: Some("computed".into()), ..Node::new(value, span.clone()) }
}

pub fn is_unknown(node: &Node) -> bool {
    node.tag.is_some() && matches!(node.value, Value::Null)
}

pub fn is_certain(node: &Node) -> bool {
    computed_part(node).is_none()
}

/// The first part of a value that is not certain.
pub fn computed_part(node: &Node) -> Option<&Span> {
    match &node.value {
        _ if node.tag.is_some() => Some(&node.span),
        Value::List(items) => items.iter().find_map(computed_part),
        Value::Table(pairs) => pairs.iter().find_map(|pair| computed_part(&pair.node)),
        _ => None,
    }
}

/// What `if` makes of a value, if that is certain.
pub fn truth(node: &Node) -> Option<bool> {
    is_certain(node).then(|| match &node.value {
        Value::Null => false,
        Value::Text(text) => !text.is_empty(),
        Value::Literal(text) => text != "false" && text.parse() != Ok(0.0),
        Value::List(items) => !items.is_empty(),
        Value::Table(pairs) => !pairs.is_empty(),
    })
}

/// A value that the statement at `at` may or may not add. Each item of a list or table is in doubt on its own.
pub fn possibly(node: Node, at: &Span) -> Node {
    match node.value {
        Value::List(items) => {
            let items = items.into_iter().map(|item| possible(item.value, at));
            Node::new(Value::List(items.collect()), node.span)
        }
        Value::Table(pairs) => {
            let pairs = pairs.into_iter().map(|pair| Pair { node: possible(pair.node.value, at), ..pair });
            Node { value: Value::Table(pairs.collect()), ..node }
        }
        value => possible(value, at),
    }
}

/// One of two values, chosen at `at`. Of two texts, the first is kept as possible.
pub fn either(first: Node, second: Node, at: &Span) -> Node {
    let certain = |node: &Node| -> FxHashSet<String> {
        let items = node.items().iter().filter(|item| is_certain(item));
        items.filter_map(|item| Some(item.text().ok()?.to_owned())).collect()
    };
    match (&first.value, &second.value) {
        _ if is_certain(&first) && is_certain(&second) && first.to_json() == second.to_json() => first,
        (Value::List(_), _) | (_, Value::List(_)) => {
            let shared = &certain(&first) & &certain(&second);
            let is_shared = |item: &Node| item.text().is_ok_and(|text| shared.contains(text));
            let marked =
                |item: &Node| if is_shared(item) { item.clone() } else { possible(item.value.clone(), at) };
            let others = second.items().iter().filter(|item| !is_shared(item));
            let rest = (is_unknown(&first) || is_unknown(&second)).then(|| unknown(at));
            let items = first.items().iter().chain(others).map(marked).chain(rest);
            Node::new(Value::List(items.collect()), first.span)
        }
        (Value::Null, Value::Table(_)) => possibly(second, at),
        (Value::Table(_), _) => sum(possibly(first, at), possibly(second, at)),
        _ => possibly(first, at),
    }
}

/// Lists and tables keep what is known of them. A text is known whole or not at all.
pub fn sum(left: Node, right: Node) -> Node {
    let is_known = left.tag.is_none() && right.tag.is_none();
    let span = if left.tag.is_none() && !is_known { right.span } else { left.span };
    let value = match (left.value, right.value) {
        (Value::Text(left), Value::Text(right)) if is_known => Value::Text(left + &right),
        (Value::List(mut left), Value::List(right)) => {
            left.extend(right);
            Value::List(left)
        }
        (Value::List(mut items), _) | (_, Value::List(mut items)) => {
            items.push(unknown(&span));
            Value::List(items)
        }
        (Value::Table(mut left), Value::Table(right)) if is_known => {
            left.extend(right);
            Value::Table(left)
        }
        (Value::Table(mut left), right) => {
            if let Value::Table(right) = right {
                left.extend(right);
            }
            return possible(Value::Table(left), &span);
        }
        _ => return unknown(&span),
    };
    Node::new(value, span)
}
