//! `nav`, and the plugins that make the navigation from files of the content. Each yields `navigation.items`.

mod awesome_nav;
mod awesome_pages;
mod folders;
mod literate;

use super::Part;
use super::source::shown_title;
use crate::Import;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::tree::{Node, Pair, Value};
use bindery_base::url;
use folders::Folders;

#[derive(Clone)]
struct Item {
    /// Where it is empty, the page's own title is shown.
    title: String,
    /// A document's name, or a URL.
    link: Option<String>,
    items: Vec<Item>,
    span: Span,
}

pub fn read(import: &mut Import, settings: &Node, plugins: &[Part]) -> Result<(), Diagnostic> {
    let nav = settings.get("nav").or(settings.get("pages"));
    let (written, folders) = (nav.map(of_list), Folders::new(import, settings)?);
    let options = |name| plugins.iter().find(|plugin| plugin.name == name).map(|plugin| plugin.options);
    let items = if let Some(options) = options("awesome-nav") {
        Some(awesome_nav::items(&folders, options)?)
    } else if let Some(options) = options("literate-nav") {
        Some(literate::items(&folders, options, written)?)
    } else if let Some(options) = options("awesome-pages") {
        Some(awesome_pages::items(&folders, options, written)?)
    } else {
        written.or_else(|| settings.get("not_in_nav").map(|_| folders.items("")))
    };
    if let Some(items) = items {
        import.set_node("navigation.items", as_setting(items, &nav.unwrap_or(settings).span));
    }
    Ok(())
}

impl Item {
    fn page(link: &str, span: &Span) -> Item {
        Item { title: String::new(), link: Some(link.to_owned()), items: Vec::new(), span: span.clone() }
    }

    fn section(title: &str, items: Vec<Item>, span: &Span) -> Item {
        Item { title: title.to_owned(), link: None, items, span: span.clone() }
    }

    fn titled(self, title: &str) -> Item {
        if title.is_empty() { self } else { Item { title: title.to_owned(), ..self } }
    }
}

/// A list of paths, of titles with a path or URL, and of titles with a further list.
fn of_list(list: &Node) -> Vec<Item> {
    let item = |title: &str, node: &Node| match node.text() {
        Ok(link) => Item::page(link, &node.span).titled(title),
        Err(_) => Item::section(title, of_list(node), &node.span),
    };
    let of_item = |node: &Node| match &node.value {
        Value::Table(titled) => titled.iter().map(|pair| item(&pair.key, &pair.node)).collect(),
        Value::List(_) => of_list(node),
        _ => vec![item("", node)],
    };
    list.items().iter().flat_map(of_item).collect()
}

/// The links of some items and of all below them, in order.
fn links(items: &[Item]) -> Vec<String> {
    items.iter().flat_map(|item| item.link.clone().into_iter().chain(links(&item.items))).collect()
}

fn is_index(name: &str) -> bool {
    !url::is_absolute(name) && matches!(url::stem_of(name), "index" | "README")
}

/// The list as `items` under `[navigation]` spells it.
fn as_setting(items: Vec<Item>, at: &Span) -> Node {
    let table = |Item { title, mut link, mut items, mut span }| {
        // A section that starts with an index page under no title of its own stands for that page.
        let stands_for = |first: &Item| first.title.is_empty() && first.link.as_deref().is_some_and(is_index);
        if link.is_none() && items.first().is_some_and(stands_for) {
            Item { link, span, .. } = items.remove(0);
        }
        let text = |text| Node::new(Value::Text(text), span.clone());
        let parts = [
            ("title", (!title.is_empty()).then(|| text(shown_title(&title)))),
            ("link", link.map(text)),
            ("items", (!items.is_empty()).then(|| as_setting(items, &span))),
        ];
        let pair = |(key, part): (&str, Option<Node>)| {
            Some(Pair { key: key.into(), key_span: span.clone(), node: part? })
        };
        Node::new(Value::Table(parts.into_iter().filter_map(pair).collect()), span.clone())
    };
    Node::new(Value::List(items.into_iter().map(table).collect()), at.clone())
}
