//! `nav`: a list of paths, of titles with a path or URL, and of titles with a further list.

use bindery_base::config::NavigationEntry;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::{Node, Value};
use bindery_base::url;

pub fn entries(nav: &Node) -> Result<Vec<NavigationEntry>, Diagnostic> {
    let mut entries = Vec::new();
    add_list(nav, 0, &mut entries)?;
    Ok(entries)
}

fn add_list(list: &Node, depth: usize, entries: &mut Vec<NavigationEntry>) -> Result<(), Diagnostic> {
    for item in list.items() {
        match &item.value {
            Value::Table(titled) => {
                titled.iter().try_for_each(|entry| add(&entry.key, &entry.node, depth, entries))?;
            }
            Value::List(_) => add_list(item, depth, entries)?,
            _ => add("", item, depth, entries)?,
        }
    }
    Ok(())
}

fn add(title: &str, node: &Node, depth: usize, entries: &mut Vec<NavigationEntry>) -> Result<(), Diagnostic> {
    let link = node.text().ok().map(|target| (target.to_owned(), node.span.clone()));
    let (own, is_section) = (entries.len(), link.is_none());
    entries.push(NavigationEntry { title: title.to_owned(), link, is_part: false, depth });
    if is_section {
        add_list(node, depth + 1, entries)?;
        // A section that starts with an index page under no title of its own stands for that page.
        let is_index = |(target, _): &(String, _)| matches!(url::name_of(target), "index.md" | "README.md");
        let first = entries.get(own + 1);
        if first.is_some_and(|first| first.title.is_empty() && first.link.as_ref().is_some_and(is_index)) {
            entries[own].link = entries.remove(own + 1).link;
        }
    }
    Ok(())
}
