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
        // The letters come before "Other".
        let mut groups: BTreeMap<(usize, String), Vec<SymbolId>> = BTreeMap::new();
        for (key, id) in &ids {
            let letter = key.chars().next().filter(char::is_ascii_alphabetic);
            let initial: String = letter.map_or("Other".into(), |c| c.to_ascii_uppercase().into());
            groups.entry((initial.len(), initial)).or_default().push(*id);
        }
        if groups.is_empty() {
            return Vec::new();
        }
        let path_of = |stem: &str, initial: &str| format!("{stem}/{}.html", initial.to_lowercase());
        let is_free = |stem: &String| {
            let parts = groups.keys().map(|(_, initial)| path_of(stem, initial));
            !parts.chain([index_of(stem), format!("{stem}.html")]).any(|path| is_taken(&path))
        };
        let mut stems =
            (1..).map(|n| if n == 1 { "symbol-index".into() } else { format!("symbol-index-{n}") });
        let stem = stems.find(is_free).unwrap_or_default();
        let labels = &self.table.labels;
        if ids.len() <= MOST_ON_ONE_PAGE {
            let mut page = Page::new(&format!("{stem}.html"), labels.get(TITLE), span, labels);
            groups.iter().for_each(|((_, initial), ids)| self.list(&mut page, initial, ids));
            return vec![page.finish()];
        }
        let mut front = Page::new(&index_of(&stem), labels.get(TITLE), span, labels);
        let (mut pages, mut rows) = (Vec::new(), Vec::new());
        for (order, ((_, initial), ids)) in groups.iter().enumerate() {
            let (path, initial) = (path_of(&stem, initial), labels.get(initial));
            rows.push([front.link_to(&path, None, Cell::text(initial)), Cell::text(&ids.len().to_string())]);
            let mut page = Page::new(&path, &format!("{}: {initial}", labels.get("Symbols")), span, labels);
            page.meta.weight = Some(order as f64);
            self.list(&mut page, "", ids);
            pages.push(page.finish());
        }
        front.table("", ["Initial", "Symbols"], rows);
        pages.push(front.finish());
        pages
    }

    fn list(&self, page: &mut Page, title: &str, ids: &[SymbolId]) {
        let row = |&id: &SymbolId| {
            let entry = self.entry(id);
            let link = page.link_to(entry.page, entry.id(), Cell::breakable_code(entry.name));
            let [kind, source, summary] = [entry.kind, &self.source(id).name, entry.summary].map(Cell::text);
            [link.deprecated_if(entry.deprecated), kind, source, summary]
        };
        let rows: Vec<_> = ids.iter().map(row).collect();
        page.table(title, ["Symbol", "Kind", "Source", "Summary"], rows);
    }
}
