//! The pages that list others: one for each term, such as a tag, and one for the terms of each taxonomy.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Site, Unit};
use bindery_base::diagnostic::Span;
use bindery_base::url;
use bindery_model::{Builder, Document, Kind, ListPage, Marker, Meta, Target, Term};

/// The text and URL of a link.
type ListedLink<'a> = (&'a str, String);

impl Site {
    /// A page or file that an author has put at one of these URLs takes the place of the list.
    pub(super) fn add_term_pages(&mut self) {
        let mut units: Vec<&Arc<Unit>> =
            self.units.iter().filter(|unit| !unit.meta.terms.is_empty() && !unit.meta.is_unlisted).collect();
        units.sort_by_key(|unit| Reverse(unit.meta.text("date")));
        let mut lists: BTreeMap<&str, (&ListPage, Vec<ListedLink>)> = BTreeMap::new();
        let mut taxonomies = BTreeMap::new();
        for unit in units {
            let page = &unit.pages[0];
            for Term { page: list, taxonomy } in &unit.meta.terms {
                let entry = (&*page.title, format!("/{}", url::encode_path(&page.address.file)));
                lists.entry(&list.url).or_insert((list, Vec::new())).1.push(entry);
                taxonomies.entry(&list.url).or_insert((list, taxonomy));
            }
        }
        for (term, taxonomy) in taxonomies.into_values() {
            let Some(list) = taxonomy else { continue };
            lists.entry(&list.url).or_insert((list, Vec::new())).1.push((&term.title, term.url.clone()));
        }
        let lists: Vec<Unit> = lists.into_values().map(|(page, entries)| self.list(page, entries)).collect();
        if lists.is_empty() {
            return;
        }
        let copied: FxHashSet<String> = self.content.assets.iter().map(|asset| asset.name.clone()).collect();
        for unit in lists {
            let file = &*unit.pages[0].address.file;
            if !self.files.contains_key(file) && !copied.contains(file) {
                self.add(Arc::new(unit));
            }
        }
    }

    fn list(&self, page: &ListPage, mut entries: Vec<ListedLink>) -> Unit {
        let span = Span::new(&self.config.file, 0..0);
        entries.dedup();
        let body = Builder::build(|out| {
            out.open(Kind::list(Marker::Bullet));
            for (title, url) in entries {
                out.wrap(Kind::Item, |out| out.text_in(Kind::link(Target::Url(url), span.clone()), title));
            }
        });
        let url = Some((page.url.clone(), span.clone()));
        let meta = Meta { title: Some(page.title.clone()), url, ..Meta::default() };
        Unit::generated(page.path.clone(), Document { meta, body, ..Document::default() }, span, &self.config)
    }
}
