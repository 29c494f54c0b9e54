//! The headings of a file, and a search of all headings, ids and symbols.

use std::path::Path;

use gen_lsp_types::SymbolKind;
use serde_json::{Value, json};

use super::completion::best_fits;
use super::editor::Editor;
use super::names::{self, Name};
use bindery_base::diagnostic::Span;
use bindery_link::Site;

/// Other servers give headings this kind too.
const HEADING: SymbolKind = SymbolKind::String;

pub fn of_file(site: &Site, path: &Path, editor: &Editor) -> Value {
    let mut headings: Vec<(Span, u8, String)> = names::elements(site)
        .filter(|(_, element)| {
            element.heading().is_some() && element.span().is_some_and(|span| span.file.path == path)
        })
        .filter_map(|(_, element)| {
            Some((names::title(element)?, element.heading()?.level, element.alone().plain_text()))
        })
        .filter(|(.., title)| !title.is_empty())
        .collect();
    names::sort_distinct(&mut headings, |heading| &heading.0);
    if editor.capability("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") != true {
        let flat = |(span, _, title): &_| json!({ "name": title, "kind": HEADING, "location": editor.location(span) });
        return headings.iter().map(flat).collect();
    }
    tree(&headings, usize::MAX, editor)
}

/// The sections of `headings`, the last of which runs to the offset `end`.
fn tree(mut headings: &[(Span, u8, String)], end: usize, editor: &Editor) -> Value {
    let mut sections = Vec::new();
    while let [(span, level, title), rest @ ..] = headings {
        let children;
        (children, headings) = rest.split_at(rest.iter().take_while(|inner| inner.1 > *level).count());
        let end =
            headings.first().map_or(end, |next| next.0.line_start().saturating_sub(1)).max(span.range().end);
        sections.push(json!({
            "name": title,
            "kind": HEADING,
            "range": editor.range(&Span::new(&span.file, span.line_start()..end)),
            "selectionRange": editor.range(span),
            "children": tree(children, end, editor),
        }));
    }
    sections.into()
}

pub fn search<'a>(sites: impl Iterator<Item = &'a Site>, query: &str, editor: &Editor) -> Value {
    let mut candidates = Vec::new();
    for site in sites {
        for (page, element) in names::elements(site).filter(|&(page, _)| site.unit(page).source.is_some()) {
            let anchor = element.anchor().filter(|anchor| !anchor.internal && !anchor.id.is_empty());
            let name =
                || anchor.map_or(Name::Page(page), |anchor| Name::Id(page.sibling(0), anchor.id.clone()));
            let within = &*site.page(page).title;
            // A symbol's heading is found as the symbol.
            if element.heading().is_some() && anchor.is_none_or(|anchor| anchor.symbol.is_none()) {
                candidates.push((element.children().plain_text(), (site, name(), HEADING, within)));
            }
            let given =
                names::given_name(element).filter(|_| anchor.is_some_and(|anchor| anchor.symbol.is_none()));
            candidates.extend(given.map(|given| (given.to_owned(), (site, name(), SymbolKind::Key, within))));
        }
        for id in site.symbols.local() {
            let symbol = site.symbols.get(id);
            candidates
                .push((symbol.name.to_owned(), (site, Name::Symbol(id), SymbolKind::Constant, symbol.kind)));
        }
    }
    let found = best_fits(query, candidates.into_iter().filter(|(label, _)| !label.is_empty())).0.into_iter();
    let described = found.filter_map(|(label, (site, name, kind, within))| {
        let location = editor.location(&names::definition(site, &name)?);
        Some(json!({ "name": label, "kind": kind, "containerName": within, "location": location }))
    });
    described.collect()
}
