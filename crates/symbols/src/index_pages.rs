//! The site's symbol index: one page, or a page for each initial when there are many symbols.

use std::collections::BTreeMap;

use super::page::{Cell, Page, index_of};
use super::{GeneratedPage, SymbolId, Symbols};
use bindery_base::diagnostic::Span;

const TITLE: &str = "Symbol index";
const MOST_ON_ONE_PAGE: usize = 500;

impl Symbols {
    /// The pages of the symbol index; none when no symbol is documented in this site.
    /// `is_taken` says whether a path belongs to another page.
    pub fn index_pages(&self, is_taken: &dyn Fn(&str) -> bool, span: &Span) -> Vec<GeneratedPage> {
        let sort_key = |id: SymbolId| {
            self.entry(id).name.trim_start_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
        };
        let mut ids: Vec<(String, SymbolId)> = self.local().map(|id| (sort_key(id), id)).collect();
        ids.sort_unstable();
        let mut groups: BTreeMap<String, Vec<SymbolId>> = BTreeMap::new();
        for (key, id) in &ids {
            let initial = key.chars().next().filter(char::is_ascii_alphabetic);
            groups
                .entry(initial.map_or("Other".into(), |c| c.to_ascii_uppercase().into()))
                .or_default()
                .push(*id);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|(initial, _)| initial.len());
        if groups.is_empty() {
            return Vec::new();
        }
        let path_of = |stem: &str, initial: &str| format!("{stem}/{}.html", initial.to_lowercase());
        let is_free = |stem: &String| {
            let parts = groups.iter().map(|(initial, _)| path_of(stem, initial));
            !parts.chain([index_of(stem), format!("{stem}.html")]).any(|path| is_taken(&path))
        };
        let mut stems =
            (1..).map(|n| if n == 1 { "symbol-index".into() } else { format!("symbol-index-{n}") });
        let stem = stems.find(is_free).unwrap_or_default();
        let labels = &self.table.labels;
        let is_split = ids.len() > MOST_ON_ONE_PAGE;
        let mut front = Page::new(
            &if is_split { index_of(&stem) } else { format!("{stem}.html") },
            labels.get(TITLE),
            span,
            labels,
        );
        let (mut pages, mut rows) = (Vec::new(), Vec::new());
        for (order, (initial, ids)) in groups.iter().enumerate() {
            if is_split {
                let path = path_of(&stem, initial);
                rows.push([
                    front.link_to(&path, None, Cell::text(labels.get(initial))),
                    Cell::text(&ids.len().to_string()),
                ]);
                let mut page = Page::new(
                    &path,
                    &format!("{}: {}", labels.get("Symbols"), labels.get(initial)),
                    span,
                    labels,
                );
                page.meta.weight = Some(order as f64);
                self.list(&mut page, "", ids);
                pages.push(page.finish());
            } else {
                self.list(&mut front, initial, ids);
            }
        }
        front.table("", ["Initial", "Symbols"], rows);
        pages.push(front.finish());
        pages
    }

    fn list(&self, page: &mut Page, title: &str, ids: &[SymbolId]) {
        let row = |&id: &SymbolId| {
            let entry = self.entry(id);
            let link = page.link_to(
                entry.page,
                Some(entry.anchor).filter(|id| !id.is_empty()),
                Cell::breakable_code(entry.name),
            );
            let name = Cell::join(" ", [link, Cell::deprecated(entry.deprecated)]);
            [name, Cell::text(entry.kind), Cell::text(&self.source(id).name), Cell::text(entry.summary)]
        };
        let rows: Vec<_> = ids.iter().map(row).collect();
        page.table(title, ["Symbol", "Kind", "Source", "Summary"], rows);
    }
}
