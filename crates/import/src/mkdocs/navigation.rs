//! `nav`: a list of paths, of titles with a path or URL, and of titles with a further list.

use bindery_base::tree::{Node, Pair, Value};
use bindery_base::url;

/// The list as `items` under `[navigation]` spells it.
pub fn items(nav: &Node) -> Node {
    Node::new(Value::List(of_list(nav)), nav.span.clone())
}

fn of_list(list: &Node) -> Vec<Node> {
    let of_item = |node: &Node| match &node.value {
        Value::Table(titled) => titled.iter().map(|pair| item(&pair.key, &pair.node)).collect(),
        Value::List(_) => of_list(node),
        _ => vec![item("", node)],
    };
    list.items().iter().flat_map(of_item).collect()
}

fn item(title: &str, node: &Node) -> Node {
    let here = |value| Node::new(value, node.span.clone());
    let mut link = node.text().ok().map(|target| here(Value::Text(target.into())));
    let mut items = if link.is_some() { Vec::new() } else { of_list(node) };
    // A section that starts with an index page under no title of its own stands for that page.
    let is_index = |first: &Node| {
        let target = first.text_at("link").ok().flatten().map(url::name_of);
        first.get("title").is_none() && matches!(target, Some("index.md" | "README.md"))
    };
    if items.first().is_some_and(is_index) {
        link = items.remove(0).remove("link");
    }
    let parts = [
        ("title", (!title.is_empty()).then(|| here(Value::Text(title.into())))),
        ("link", link),
        ("items", (!items.is_empty()).then(|| here(Value::List(items)))),
    ];
    let pair = |(key, part): (&str, Option<Node>)| {
        Some(Pair { key: key.into(), key_span: node.span.clone(), node: part? })
    };
    here(Value::Table(parts.into_iter().filter_map(pair).collect()))
}
