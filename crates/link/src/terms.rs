//! The pages that list others: one for each term, such as a tag, and one for the terms of each taxonomy.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::by_name::logical_path;
use super::{Address, PageId, Site, Unit};
use bindery_base::diagnostic::Span;
use bindery_base::url;
use bindery_model::{Builder, Document, Kind, ListPage, Marker, Meta, Target, Term};

/// The text and URL of a link.
type ListedLink<'a> = (&'a str, String);

impl Site {
    /// A page or file that an author has put at one of these URLs takes the place of the list. So does the
    /// `_index` page of a term, even if it is withheld or published elsewhere. The terms in `pageless` get their
    /// lists too, though no page is named there for them.
    pub(super) fn add_term_pages(&mut self, pageless: &[Term]) {
        let mut units: Vec<&Arc<Unit>> =
            self.directory.units.iter().filter(|unit| !unit.meta.terms.is_empty()).collect();
        if units.is_empty() && pageless.is_empty() {
            return;
        }
        units.sort_by_key(|unit| Reverse(unit.meta.text("date")));
        let sources = self.content.documents.iter().filter(|file| url::stem_of(&file.name) == "_index");
        let written: FxHashMap<String, &str> =
            sources.map(|file| (logical_path(&file.name), &*file.name)).collect();
        let source_of = |list: &ListPage| written.get(&logical_path(&list.path));
        let mut lists: BTreeMap<&str, (&ListPage, Vec<ListedLink>)> = BTreeMap::new();
        let mut taxonomies = BTreeMap::new();
        let linked = units.into_iter().map(|unit| {
            (&*unit.meta.terms, (!unit.meta.is_unlisted).then(|| (&*unit.pages[0].title, link_to(unit))))
        });
        for (terms, link) in linked.chain([(pageless, None)]) {
            for Term { page: list, taxonomy } in terms {
                lists.entry(&list.url).or_insert((list, Vec::new())).1.extend(link.clone());
                taxonomies.entry(&list.url).or_insert((list, taxonomy));
            }
        }
        for (term, taxonomy) in taxonomies.into_values() {
            let listed =
                |name: &&str| Some(self.unit(self.page_named(name)?)).filter(|unit| !unit.meta.is_unlisted);
            let url = source_of(term).map_or(Some(term.url.clone()), |name| listed(name).map(link_to));
            let Some((list, url)) = taxonomy.as_ref().zip(url) else { continue };
            lists.entry(&list.url).or_insert((list, Vec::new())).1.push((&term.title, url));
        }
        let missing = lists.into_values().filter(|(page, _)| source_of(page).is_none());
        let lists: Vec<Unit> = missing.map(|(page, links)| self.list(page, links)).collect();
        let copied: FxHashSet<String> = self.content.assets.iter().map(|asset| asset.name.clone()).collect();
        for unit in lists {
            let file = &*unit.pages[0].address.file;
            if !self.directory.files.contains_key(file) && !copied.contains(file) {
                self.add(Arc::new(unit));
            }
        }
    }

    /// The pages of the terms that a page has, where those are published.
    pub fn term_pages(&self, page: PageId) -> impl Iterator<Item = PageId> {
        let page_of = |term: &Term| {
            self.page_in_file(&Address::written(&term.page.url, self.config.site.url_style)?.file)
        };
        self.unit(page)
            .meta
            .terms
            .iter()
            .filter_map(page_of)
            .filter(|&page| !self.unit(page).meta.is_unlisted)
    }

    fn list(&self, page: &ListPage, mut links: Vec<ListedLink>) -> Unit {
        let span = Span::new(&self.config.file, 0..0);
        links.dedup();
        let body = Builder::build(|out| {
            out.open(Kind::list(Marker::Bullet));
            for (title, url) in links {
                out.wrap(Kind::Item, |out| out.text_in(Kind::link(Target::Url(url), span.clone()), title));
            }
        });
        let url = Some((page.url.clone(), span.clone()));
        let meta = Meta { title: Some(page.title.clone()), url, ..Meta::default() };
        Unit::generated(page.path.clone(), Document { meta, body, ..Document::default() }, span, &self.config)
    }
}

fn link_to(unit: &Unit) -> String {
    format!("/{}", url::encode_path(&unit.pages[0].address.file))
}
