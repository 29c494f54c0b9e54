//! Navigation files, whose lists give the tree of pages.

use crate::Context;
use bindery_base::config::resources::Collection;
use bindery_model::{Element, Kind, Nodes, Summary, SummaryEntry};

/// The navigation of each collection in turn. Where there are several, each stands under its title.
pub fn summary(collections: &[Collection], context: Context) -> Summary {
    let mut summary = Summary::default();
    for collection in collections {
        if collections.len() > 1 {
            summary.entries.push(SummaryEntry {
                is_part: true,
                is_item: false,
                ..entry(collection.title().to_owned(), 0)
            });
        }
        for (path, named_at) in collection.navigation() {
            let document = crate::file(&path, &context.config.span(named_at), context);
            add_lists(document.body.nodes(), 0, &mut summary.entries);
            summary.diagnostics.extend(document.diagnostics);
        }
    }
    summary
}

fn entry(title: String, depth: usize) -> SummaryEntry {
    SummaryEntry { title, link: None, is_part: false, is_separated: false, is_item: true, depth }
}

fn add_lists(blocks: Nodes, depth: usize, entries: &mut Vec<SummaryEntry>) {
    for block in blocks.elements() {
        match (block.kind(), block.title()) {
            // The title of a list stands over its items.
            (Kind::Group, Some(title)) => {
                add_entry(title, depth, entries);
                add_lists(block.children(), depth + 1, entries);
            }
            (Kind::Group | Kind::List(_), _) => add_lists(block.children(), depth, entries),
            (Kind::Item, _) => {
                add_entry(own_text(block), depth, entries);
                add_lists(block.children(), depth + 1, entries);
            }
            _ => {}
        }
    }
}

fn own_text(item: Element) -> Nodes {
    match item.children().elements().find(|child| child.kind().is_block()) {
        Some(first) if matches!(first.kind(), Kind::Paragraph) => first.children(),
        Some(first) => item.children().before(first),
        None => item.children(),
    }
}

fn add_entry(text: Nodes, depth: usize, entries: &mut Vec<SummaryEntry>) {
    let linked = text.clone().descendants().find_map(|element| match element.kind() {
        Kind::Link(link) => Some(SummaryEntry {
            link: Some(link.reference.clone()),
            ..entry(element.children().plain_text(), depth)
        }),
        _ => None,
    });
    entries.push(linked.unwrap_or_else(|| entry(text.plain_text(), depth)));
}
