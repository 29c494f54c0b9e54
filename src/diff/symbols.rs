//! The symbols that were added, removed or changed.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pages::{Fate, PageChange};
use bindery_link::{PageId, Site};
use bindery_model::{Element, Kind};
use bindery_symbols::{Location, Symbol};

pub struct SymbolChange {
    pub source: String,
    pub name: String,
    pub kind: String,
    pub fate: Fate,
    pub facts: Vec<FactChange>,
}

/// The values that one fact has lost and gained. A fact is an instruction's mask, an op's operands or the like.
pub struct FactChange {
    pub label: String,
    pub old: Vec<String>,
    pub new: Vec<String>,
}

/// Values by their label. Each row of a table is a value.
type Facts = BTreeMap<String, Vec<String>>;

pub fn compare(old: &Site, new: &Site, pages: &[PageChange]) -> Vec<SymbolChange> {
    let changed_pages: FxHashSet<PageId> = pages.iter().filter_map(|change| change.page).collect();
    let change = |symbol: &Symbol, fate, facts| SymbolChange {
        source: symbol.source.into(),
        name: symbol.name.into(),
        kind: symbol.kind.into(),
        fate,
        facts,
    };
    // Several may share a name and kind, as static functions do.
    let mut former: FxHashMap<_, Vec<Symbol>> = FxHashMap::default();
    all(old)
        .for_each(|symbol| former.entry((symbol.source, symbol.name, symbol.kind)).or_default().push(symbol));
    former.values_mut().for_each(|namesakes| namesakes.reverse());
    let mut changes = Vec::new();
    for symbol in all(new) {
        let Some(was) = former.get_mut(&(symbol.source, symbol.name, symbol.kind)).and_then(Vec::pop) else {
            changes.push(change(&symbol, Fate::Added, Vec::new()));
            continue;
        };
        let mut facts = match generated_page(new, &symbol) {
            Some((page, _)) if changed_pages.contains(&page) => {
                differences(on_page(old, &was), on_page(new, &symbol))
            }
            _ => Vec::new(),
        };
        if facts.is_empty() && own(&was) != own(&symbol) {
            let [old, new] = [&was, &symbol].map(|symbol| {
                let given = own(symbol).into_iter().filter(|(_, value)| !value.is_empty());
                given.map(|(label, value)| (label.into(), vec![value.into()])).collect()
            });
            facts = differences(old, new);
        }
        changes.extend((!facts.is_empty()).then(|| change(&symbol, Fate::Changed, facts)));
    }
    changes.extend(former.values().flatten().map(|symbol| change(symbol, Fate::Removed, Vec::new())));
    changes.sort_by(|a, b| (&a.source, &a.name, &a.kind).cmp(&(&b.source, &b.name, &b.kind)));
    changes
}

fn all(site: &Site) -> impl Iterator<Item = Symbol<'_>> {
    site.symbols.all().map(|id| site.symbols.get(id))
}

/// What the table of symbols says of one.
fn own<'a>(symbol: &Symbol<'a>) -> [(&'static str, &'a str); 4] {
    [
        ("Summary", symbol.summary),
        ("Form", symbol.keywords),
        ("Since", symbol.since.unwrap_or("")),
        ("Status", if symbol.deprecated { "deprecated" } else { "" }),
    ]
}

fn generated_page<'a>(site: &Site, symbol: &Symbol<'a>) -> Option<(PageId, Option<&'a str>)> {
    let Location::Page { path, id } = symbol.location else { return None };
    site.page_named(path).filter(|&page| site.unit(page).source.is_none()).map(|page| (page, id))
}

/// What its generated page, or its section of one, lists.
fn on_page(site: &Site, symbol: &Symbol) -> Facts {
    let mut facts = Facts::new();
    let Some((page, id)) = generated_page(site, symbol) else { return facts };
    let mut elements = site.page(page).body.nodes().elements();
    let mut level = 0;
    if id.is_some() {
        let Some(heading) = elements.find(|element| element.id() == id).and_then(Element::heading) else {
            return facts;
        };
        level = heading.level;
    }
    let mut title = String::from("Syntax");
    for element in
        elements.take_while(|element| element.heading().is_none_or(|heading| heading.level > level))
    {
        let mut add = |label: &str, value: String| facts.entry(label.to_owned()).or_default().push(value);
        match element.kind() {
            Kind::Heading(heading) if heading.level > 1 => title = element.children().plain_text(),
            Kind::Listing(listing) => {
                listing.code.lines().for_each(|line| add(&title, line.trim().to_owned()))
            }
            Kind::Table(_) => {
                let rows = element.children().descendants().filter(|row| matches!(row.kind(), Kind::Row));
                rows.skip(1).for_each(|row| add(&title, row.children().plain_text()));
            }
            Kind::Terms => {
                let parts: Vec<_> =
                    element.children().elements().map(|part| part.children().plain_text()).collect();
                parts.chunks_exact(2).for_each(|pair| add(&pair[0], pair[1].clone()));
            }
            _ => {}
        }
    }
    facts
}

fn differences(mut old: Facts, mut new: Facts) -> Vec<FactChange> {
    let labels: BTreeSet<String> = old.keys().chain(new.keys()).cloned().collect();
    let change = |label: String| {
        let (old, new) = (old.remove(&label).unwrap_or_default(), new.remove(&label).unwrap_or_default());
        let only_in = |own: &[String], other: &[String]| -> Vec<String> {
            let other: FxHashSet<&String> = other.iter().collect();
            own.iter().filter(|value| !other.contains(value)).cloned().collect()
        };
        match (only_in(&old, &new), only_in(&new, &old)) {
            _ if old == new => None,
            // Operands that swap places are a change too.
            (lost, gained) if lost.is_empty() && gained.is_empty() => Some(FactChange { label, old, new }),
            (old, new) => Some(FactChange { label, old, new }),
        }
    };
    labels.into_iter().filter_map(change).collect()
}
