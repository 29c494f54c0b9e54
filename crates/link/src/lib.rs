//! The linker: one space of pages, ids and symbols, in which every reference is bound or reported.
//!
//! A [`Unit`] is one document laid out on its own, and is kept until its sources change. A [`Site`] is
//! made anew from all units for each build, and binds a reference only when asked to.

mod address;
mod by_name;
mod layout;
mod missing;
mod names;
mod navigation;
mod numbers;
mod own_files;
mod page_tree;
mod redirects;
pub mod releases;
mod repeats;
mod resolve;
mod siblings;
mod terms;
mod verify;

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

pub use address::{Address, page_path};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::{ContentTree, Sources};
use bindery_model::{Document, Meta, Summary};
use bindery_symbols::{PageSymbol, Symbols, Table};
pub use layout::{Page, Role, Section, Unit, linked_document};
pub use navigation::{Navigation, Node, NodeId};
pub use redirects::{Moved, Redirects};
pub use resolve::Destination;
pub use verify::Report;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId {
    unit: u32,
    page: u32,
}

impl PageId {
    /// The page at `index` of the same document.
    pub fn sibling(self, index: usize) -> PageId {
        PageId { page: index as u32, ..self }
    }

    pub fn shares_document_with(self, other: PageId) -> bool {
        self.unit == other.unit
    }
}

/// What a name in the site stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Published {
    Page(PageId),
    /// In `content.assets`.
    Asset(usize),
}

/// What the earlier stages hand to the linker.
pub struct Objects {
    pub config: Arc<Config>,
    pub sources: Arc<Sources>,
    pub content: ContentTree,
    pub units: Vec<Arc<Unit>>,
    pub summary: Option<Arc<Summary>>,
    pub table: Arc<Table>,
    /// Faults that belong to no unit.
    pub diagnostics: Vec<Diagnostic>,
}

pub struct Site {
    pub config: Arc<Config>,
    pub content: ContentTree,
    pub symbols: Symbols,
    pub navigation: Navigation,
    /// What the navigation was made from, if not from folders.
    pub summary: Option<Arc<Summary>>,
    pub redirects: Redirects,
    /// What to show in place of a page's body, in a site whose changes are marked.
    pub marked: FxHashMap<PageId, bindery_model::Content>,
    pub sources: Arc<Sources>,
    /// The page that shows every page of the navigation, if the site has one.
    pub print_page: Option<PageId>,
    /// The page that the front page repeats, if it does.
    shown_as_front: Option<PageId>,
    /// The generated front page, if an author's own `index.html` is written in its place.
    replaced_front: Option<PageId>,
    units: Vec<Arc<Unit>>,
    /// Every name by which a link may reach a page or file, from the site's root.
    names: FxHashMap<Arc<str>, Published>,
    /// Which page is stored in which output file.
    files: FxHashMap<Arc<str>, PageId>,
    diagnostics: Vec<Diagnostic>,
    suggestions: OnceLock<missing::Suggestions>,
    by_name: OnceLock<by_name::Index>,
    labels: names::Labels,
    numbers: OnceLock<numbers::Numbers>,
    matches: OnceLock<page_tree::Matches>,
    report: OnceLock<Report>,
}

impl Site {
    pub fn link(objects: Objects) -> Site {
        let Objects { config, sources, mut content, units, summary, table, mut diagnostics } = objects;
        diagnostics.append(&mut content.diagnostics);
        let symbols = Symbols::new(
            table,
            units.iter().filter(|unit| !unit.meta.is_unlisted).flat_map(|unit| page_symbols(unit)).collect(),
            &mut diagnostics,
        );
        let mut site = Site {
            names: FxHashMap::with_capacity_and_hasher(
                2 * units.len() + content.assets.len(),
                Default::default(),
            ),
            files: FxHashMap::with_capacity_and_hasher(units.len(), Default::default()),
            units: Vec::with_capacity(units.len()),
            navigation: Navigation::default(),
            summary: navigation::summary_of_settings(&config).map(Arc::new).or(summary.clone()),
            redirects: Redirects::default(),
            marked: FxHashMap::default(),
            suggestions: OnceLock::new(),
            by_name: OnceLock::new(),
            labels: names::Labels::default(),
            numbers: OnceLock::new(),
            matches: OnceLock::new(),
            report: OnceLock::new(),
            print_page: None,
            shown_as_front: None,
            replaced_front: None,
            config,
            content,
            sources,
            symbols,
            diagnostics,
        };
        units.into_iter().for_each(|unit| site.add(unit));
        site.add_repeating_pages(summary.as_deref());
        site.add_term_pages();
        site.add_generated_pages();
        site.add_assets();
        site.add_other_names();
        let (labels, faults) = names::Labels::collect(&site);
        site.labels = labels;
        site.diagnostics.extend(faults);
        site.redirects = Redirects::collect(&site);
        let summary = site.summary.clone().or_else(|| site.summary_from_lists().map(Arc::new));
        let (navigation, faults) = Navigation::build(&site, summary.as_deref());
        site.navigation = navigation;
        site.diagnostics.extend(faults);
        site
    }

    /// `title` from `site.toml`, or else that of the front page.
    pub fn title(&self) -> &str {
        self.config.title().unwrap_or_else(|| &self.page(self.home()).title)
    }

    /// The page at `index.html`, which every site has.
    pub fn home(&self) -> PageId {
        self.replaced_front
            .or_else(|| self.front_page())
            .expect("a front page is generated if none is written")
    }

    fn front_page(&self) -> Option<PageId> {
        self.page_in_file(&Address::folder("").with_page_suffix(&self.config.site.files).file)
    }

    /// Every page, a book's print page included.
    pub fn pages(&self) -> impl Iterator<Item = PageId> {
        let units = self.units.iter().zip(0..);
        units.flat_map(|(unit, index)| {
            (0..unit.pages.len() as u32).map(move |page| PageId { unit: index, page })
        })
    }

    /// The pages that a list, an index or a map of the site may name.
    pub fn listed_pages(&self) -> impl Iterator<Item = PageId> {
        self.pages().filter(|&page| !self.unit(page).meta.is_unlisted)
    }

    pub fn page(&self, id: PageId) -> &Page {
        &self.unit(id).pages[id.page as usize]
    }

    /// The document that a page is, or is part of.
    pub fn unit(&self, id: PageId) -> &Unit {
        &self.units[id.unit as usize]
    }

    /// The page with this source name, path or output file.
    pub fn page_named(&self, name: &str) -> Option<PageId> {
        match self.names.get(name)? {
            Published::Page(page) => Some(*page),
            Published::Asset(_) => None,
        }
    }

    /// The page that is stored in an output file.
    pub fn page_in_file(&self, file: &str) -> Option<PageId> {
        self.files.get(file).copied()
    }

    /// The file of the content that is copied to `name`.
    pub fn asset_named(&self, name: &str) -> Option<&std::path::Path> {
        match self.names.get(name)? {
            Published::Asset(index) => Some(&self.content.assets[*index].path),
            Published::Page(_) => None,
        }
    }

    /// Binds every reference of every page, the first time that it is called.
    pub fn report(&self) -> &Report {
        self.report.get_or_init(|| Report::of(self))
    }

    /// Adds a page that is made from the linked site. The navigation does not list it.
    pub fn add_page(&mut self, path: String, document: Document) -> PageId {
        let page = PageId { unit: self.units.len() as u32, page: 0 };
        self.add(Arc::new(Unit::generated(path, document, Span::new(&self.config.file, 0..0), &self.config)));
        page
    }

    fn add(&mut self, unit: Arc<Unit>) {
        if let Some((page, other)) =
            unit.pages.iter().find_map(|page| Some((page, self.page_in_file(&page.address.file)?)))
        {
            let fault = self.collision(&page.address.file, &unit.span, &self.unit(other).span);
            self.diagnostics.push(fault);
            self.diagnostics.extend(unit.diagnostics.iter().cloned());
            // Links to it are not at fault too.
            self.names.entry(unit.name.clone()).or_insert(Published::Page(other));
            return;
        }
        let first = PageId { unit: self.units.len() as u32, page: 0 };
        self.names.insert(unit.name.clone(), Published::Page(first));
        for (index, page) in unit.pages.iter().enumerate() {
            self.files.insert(page.address.file.clone(), first.sibling(index));
            self.names.insert(page.address.file.clone(), Published::Page(first.sibling(index)));
        }
        self.units.push(unit);
    }

    fn add_generated_pages(&mut self) {
        let span = Span::new(&self.config.file, 0..0);
        let mut pages = releases::pages(self);
        pages.extend(self.symbols.index_pages(&|path| self.files.contains_key(path), &span));
        pages.extend(self.index_page(&pages, &span));
        for page in pages {
            self.add(Arc::new(Unit::generated(page.path, page.document, page.span, &self.config)));
        }
        if self.front_page().is_none() {
            let title = Some(self.config.title().unwrap_or("Contents").to_owned());
            let document = Document { meta: Meta { title, ..Meta::default() }, ..Document::default() };
            self.add(Arc::new(Unit::generated("index.html".into(), document, span, &self.config)));
        }
    }

    fn add_assets(&mut self) {
        for (index, asset) in self.content.assets.iter().enumerate() {
            if self
                .page_in_file(&asset.name)
                .is_some_and(|page| page == self.home() && self.unit(page).source.is_none())
            {
                self.replaced_front = self.files.remove(&*asset.name);
                self.names.remove(&*asset.name);
            }
            let other = match self.names.get(&*asset.name) {
                Some(&Published::Page(page)) => self.unit(page).span.clone(),
                Some(&Published::Asset(other)) => Span::of_path(&self.content.assets[other].path),
                None => {
                    self.names.insert(asset.name.as_str().into(), Published::Asset(index));
                    continue;
                }
            };
            self.diagnostics.push(self.collision(&asset.name, &Span::of_path(&asset.path), &other));
        }
    }

    /// Names that yield to those of real files: `README.html`, a page's path when it is published at
    /// another URL, and the chapter files of a book.
    fn add_other_names(&mut self) {
        for (index, asset) in self.content.assets.iter().enumerate() {
            // An importer may have moved it, and pages still call it by its source's name.
            if let Some(name) = self.content.name_of(&asset.path).filter(|name| *name != asset.name) {
                self.names.entry(name.into()).or_insert(Published::Asset(index));
            }
        }
        for (unit, index) in self.units.iter().zip(0..) {
            let first = PageId { unit: index, page: 0 };
            let mut add = |name: Arc<str>, page| {
                self.names.entry(name).or_insert(Published::Page(first.sibling(page)));
            };
            for (index, page) in
                unit.pages.iter().enumerate().filter(|(_, page)| page.path != page.address.file)
            {
                add(page.path.clone(), index);
            }
            if let Some((stem, _)) =
                unit.name.rsplit_once('.').filter(|(stem, _)| !unit.pages[0].path.starts_with(stem))
            {
                add(format!("{stem}.html").into(), 0);
            }
            for (path, (page, _)) in unit.first_headings.iter().filter(|_| unit.meta.is_book) {
                self.content.name_of(path).into_iter().for_each(|name| add(name.into(), *page));
            }
        }
    }

    fn collision(&self, file: &str, source: &Span, other: &Span) -> Diagnostic {
        let name = |span: &Span| relative_path(&self.config.root, &span.file.path);
        let message = format!("`{}` and `{}` would both be published as `{file}`", name(other), name(source));
        Diagnostic::new(Code::DuplicatePage, source.slice(0..0), message).about(file)
    }
}

fn page_symbols(unit: &Unit) -> impl Iterator<Item = PageSymbol> {
    unit.symbols.iter().map(|symbol| PageSymbol {
        definition: symbol.definition.clone(),
        path: symbol.path.clone(),
        id: symbol.id.clone(),
        span: symbol.span.clone(),
    })
}
