//! The pages of a `go-api` source that has `pages`: one for each package, with its declarations.

use std::collections::BTreeMap;

use crate::GeneratedPage;
use crate::index::Indexed;
use crate::loader::Loader;
use crate::page::Cell;

pub fn write(loader: &Loader) -> Vec<GeneratedPage> {
    // A package is added before anything in it.
    let mut packages: BTreeMap<&str, Vec<Indexed>> = BTreeMap::new();
    loader.index.entries().for_each(|entry| packages.entry(entry.page).or_default().push(entry));
    let mut overview = loader.overview("Packages");
    let (mut pages, mut rows) = (Vec::new(), Vec::new());
    for (path, mut entries) in packages {
        let package = entries.remove(0);
        rows.push([overview.link_name(path, package.name), Cell::text(package.since)]);
        let mut page = loader.page(path, package.name);
        page.facts([("Since", Cell::text(package.since))]);
        page.mentions(loader.name(), package.name);
        entries.sort_by_key(|entry| entry.anchor);
        for entry in entries {
            page.symbol_heading(if entry.anchor.contains('.') { 3 } else { 2 }, entry.anchor, entry.anchor);
            let declaration = Cell::code(entry.summary).deprecated_if(entry.deprecated);
            page.facts([("Declaration", declaration), ("Since", Cell::text(entry.since))]);
            page.mentions(loader.name(), entry.name);
        }
        pages.push(page.finish());
    }
    overview.table("", ["Package", "Since"], rows);
    pages.push(overview.finish());
    pages
}
