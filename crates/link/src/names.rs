//! Names that hold across the site: labels, and the symbols that Sphinx's roles refer to.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Destination, PageId, Site};
use bindery_base::diagnostic::{Code, Diagnostic, Span, Vocabulary, did_you_mean};
use bindery_base::source::Markup;
use bindery_model::{Builder, Document, Domain, Kind, Meta, Name, NameKind, Target, label_name};
use bindery_symbols::{GeneratedPage, SymbolId};

const SYMBOL_INDEXES: &[&str] = &["symbol-index.html", "symbol-index/index.html"];

/// The labels of the pages that Sphinx generates, each with the pages that may stand for it.
const GENERATED_PAGES: &[(&str, &[&str])] = &[
    ("genindex", &["genindex.html", SYMBOL_INDEXES[0], SYMBOL_INDEXES[1]]),
    ("modindex", SYMBOL_INDEXES),
    ("py-modindex", SYMBOL_INDEXES),
    ("search", &["search.html"]),
];

#[derive(Default)]
pub struct Labels {
    /// For each name, the first id that has it in each document, in the order of the documents.
    places: FxHashMap<String, Vec<(PageId, String)>>,
    vocabulary: OnceLock<Vocabulary>,
    /// The first document that has each id.
    ids: OnceLock<FxHashMap<String, PageId>>,
}

impl Labels {
    pub(super) fn collect(site: &Site) -> (Labels, Vec<Diagnostic>) {
        let (mut labels, mut diagnostics) = (Labels::default(), Vec::new());
        let span = |page: PageId, id: &str| {
            site.unit(page).element(id).and_then(|element| Some(&element.anchor()?.span))
        };
        for document in site.pages().filter(|page| page.page == 0) {
            for (name, id) in &site.unit(document).labels {
                let places = labels.places.entry(name.to_owned()).or_default();
                let is_in_document = places.last().is_some_and(|last| last.0 == document);
                let first = places.first().filter(|_| is_in_document || site.config.site.links.unique_labels);
                // A file that several pages include defines its labels but once.
                if let Some((first, own)) =
                    first.and_then(|(page, id)| span(*page, id)).zip(span(document, id))
                    && (&first.file.path, first.range()) != (&own.file.path, own.range())
                {
                    let diagnostic = Diagnostic::new(
                        Code::DuplicateId,
                        own.clone(),
                        format!("the label `{name}` is defined twice"),
                    );
                    diagnostics.push(diagnostic.with_note(format!("it is first defined at {first}")));
                }
                places.extend((!is_in_document).then(|| (document, id.to_owned())));
            }
        }
        (labels, diagnostics)
    }
}

impl Site {
    /// The page that Sphinx makes of the index entries of all pages, if there are any. A site from Sphinx keeps
    /// it for its symbols too, to whose index among the `generated` pages it leads.
    pub(super) fn index_page(&self, generated: &[GeneratedPage], span: &Span) -> Option<GeneratedPage> {
        const PATH: &str = "genindex.html";
        if self.page_in_file(PATH).is_some() || self.config.site.sphinx.index == Some(false) {
            return None;
        }
        // The terms of an AsciiDoc document are for its own index.
        let markup = |page: PageId| Markup::of(self.unit(page).source.as_ref()?);
        let pages = self
            .listed_pages()
            .filter(|&page| self.unit(page).has_index_terms && markup(page) != Some(Markup::AsciiDoc));
        let pages = pages.map(|page| self.page(page)).map(|page| (&*page.path, &*page.title, &page.body));
        let symbols = generated.iter().find(|page| SYMBOL_INDEXES.contains(&&*page.path));
        let link = symbols.filter(|_| self.config.site.sphinx.root_doc.is_some()).map(|page| {
            let link = Kind::link(Target::Url(format!("/{}", page.path)), span.clone());
            Builder::build(|out| out.wrap(Kind::Paragraph, |out| out.text_in(link, "Symbols")))
        });
        let mut parts = link.into_iter().chain(bindery_passes::index::of_pages(pages));
        let mut body = parts.next()?;
        parts.for_each(|part| body.append(part));
        let meta = Meta { title: Some("Index".into()), ..Meta::default() };
        Some(GeneratedPage {
            path: PATH.into(),
            document: Document { meta, body, ..Document::default() },
            span: span.clone(),
        })
    }

    /// Each label's name, page, id and title, in order of name.
    pub fn labels(&self) -> Vec<(&str, PageId, &str, String)> {
        let labels =
            self.labels.places.iter().filter(|(_, places)| !self.unit(places[0].0).meta.is_unlisted).map(
                |(name, places)| {
                    let (page, id) = &places[0];
                    let element = self.unit(*page).element(id);
                    let reftext =
                        element.and_then(|element| Some(element.anchor()?.label.reftext.as_ref()?.nodes()));
                    let title = reftext.or_else(|| element?.title()).map(|title| title.plain_text());
                    (name.as_str(), *page, id.as_str(), title.unwrap_or_default())
                },
            );
        let mut labels: Vec<_> = labels.collect();
        labels.sort_unstable();
        labels
    }

    /// The label of this name: that of the document itself, or else the first in the site.
    fn label(&self, from: PageId, name: &str) -> Option<Destination<'_>> {
        let places = self.labels.places.get(name)?;
        let (page, id) = &places[places.binary_search_by_key(&from.unit, |place| place.0.unit).unwrap_or(0)];
        Some(Destination::Page {
            page: page.sibling(self.unit(*page).ids[id].page),
            id: Some(id),
            suffix: "",
        })
    }

    /// The document whose id an undefined link label names: its own, or else the first in the site.
    pub(super) fn document_with_id(&self, from: PageId, id: &str) -> Option<PageId> {
        let index = || {
            let mut ids = FxHashMap::default();
            for page in self.pages().filter(|page| page.page == 0) {
                self.unit(page).ids.keys().for_each(|id| _ = ids.entry(id.clone()).or_insert(page));
            }
            ids
        };
        if self.unit(from).ids.contains_key(id) {
            Some(from)
        } else {
            self.labels.ids.get_or_init(index).get(id).copied()
        }
    }

    /// The label that a link in any markup means, when no id or file is called as it was `written`. With
    /// `any-name` it may mean a document or a symbol too.
    pub(super) fn named_anywhere(&self, from: PageId, written: &str) -> Option<Destination<'_>> {
        let name = || Name { kind: NameKind::Any, text: written.to_owned(), scope: None };
        match self.config.site.links.any_name {
            true => self.resolve_name(from, &name()),
            false => self.label(from, &label_name(written)),
        }
    }

    /// The label that one document has, for a link that gives its name in place of its id.
    pub(super) fn label_in(&self, page: PageId, written: &str) -> Option<Destination<'_>> {
        let is_there = |found: &Destination| matches!(found, Destination::Page { page: own, .. } if own.shares_document_with(page));
        self.label(page, &label_name(written)).filter(is_there)
    }

    /// A name may start with that of an inventory. If the site lacks that one, which is reported, it is mere text.
    pub(super) fn resolve_name(&self, from: PageId, name: &Name) -> Option<Destination<'_>> {
        let whole = self.resolve_whole_name(from, name);
        let Some((inventory, rest)) = name.text.split_once(':') else { return whole };
        if !matches!(whole, None | Some(Destination::Text)) {
            return whole;
        }
        let is_wanted = |kind: &str| match name.kind {
            NameKind::Label | NameKind::Number => kind == "label",
            NameKind::SiteSymbol => Some(kind) == name.scope.as_deref(),
            NameKind::Symbol(_) | NameKind::PythonType => !matches!(kind, "label" | "doc"),
            NameKind::Any => true,
        };
        let is_any = inventory == Name::ANY_INVENTORY;
        let found = match is_any {
            true => self.symbols.exact(rest, &|_| false, &is_wanted),
            false => self.symbols.in_source(inventory, rest, &is_wanted),
        };
        let mut missing = self.config.site.sphinx.missing_inventories.iter();
        let as_text = missing.any(|missing| is_any || missing == inventory).then_some(Destination::Text);
        found.map(Destination::Symbol).or(as_text).or(whole)
    }

    fn resolve_whole_name(&self, from: PageId, name: &Name) -> Option<Destination<'_>> {
        let (text, scope) = (name.text.as_str(), name.scope.as_deref().unwrap_or(""));
        let of_kind = |kind: &str, text: &str| {
            self.symbols.exact(text, &|own| own == kind, &|own| own == kind).map(Destination::Symbol)
        };
        match name.kind {
            NameKind::Label | NameKind::Number => {
                self.label(from, text).or_else(|| self.generated_page(text)).or_else(|| {
                    self.symbols.exact(text, &|_| false, &|kind| kind == "label").map(Destination::Symbol)
                })
            }
            NameKind::SiteSymbol => {
                of_kind(scope, text).or_else(|| of_kind(scope, text.split([' ', '=', '[']).next()?))
            }
            // As in Sphinx, a name that is documented elsewhere or nowhere is shown as it is.
            NameKind::Symbol(domain) => {
                self.symbol(domain, text, scope).map(Destination::Symbol).or_else(|| {
                    (domain.is_language() || matches!(domain, Domain::Environment | Domain::Token))
                        .then_some(Destination::Text)
                })
            }
            NameKind::PythonType => {
                let is_type =
                    |kind: &str| ["class", "exception", "type", "data"].iter().any(|it| kind.ends_with(it));
                let found = self.symbol_among(&is_type, Domain::Python, &format!(".{text}"), scope);
                Some(found.map_or(Destination::Text, Destination::Symbol))
            }
            NameKind::Any => (self.label(from, &label_name(text)))
                .or_else(|| {
                    self.document(from, text).map(|page| Destination::Page { page, id: None, suffix: "" })
                })
                .or_else(|| {
                    let bare = text.trim_end_matches("()");
                    Domain::ALL
                        .into_iter()
                        .find_map(|domain| match domain {
                            Domain::Python => {
                                self.symbol(domain, &format!(".{}", bare.trim_start_matches('.')), scope)
                            }
                            _ => self.symbol(domain, bare, scope),
                        })
                        .map(Destination::Symbol)
                })
                .or_else(|| self.symbols.exact(text, &|_| true, &|_| true).map(Destination::Symbol)),
        }
    }

    /// The document at a path with no extension.
    fn document(&self, from: PageId, path: &str) -> Option<PageId> {
        let name = bindery_base::paths::site_path(bindery_base::url::folder_of(&self.unit(from).name), path)?;
        self.page_named(&format!("{name}.html"))
    }

    fn generated_page(&self, label: &str) -> Option<Destination<'_>> {
        let (_, paths) = GENERATED_PAGES.iter().find(|page| page.0 == label)?;
        let page = paths.iter().find_map(|path| self.page_named(path));
        Some(page.map_or(Destination::Text, |page| Destination::Page { page, id: None, suffix: "" }))
    }

    /// Tries the name within its scope, and within each scope around that.
    fn symbol(&self, domain: Domain, name: &str, scope: &str) -> Option<SymbolId> {
        self.symbol_among(&|_| true, domain, name, scope)
    }

    /// Like [`Site::symbol`], where the site's own symbols must be of some `kinds`.
    fn symbol_among(
        &self,
        kinds: &dyn Fn(&str) -> bool,
        domain: Domain,
        name: &str,
        scope: &str,
    ) -> Option<SymbolId> {
        let is_own = |kind: &str| kinds(kind) && Domain::of_kind(kind).is_some_and(|found| found.0 == domain);
        let is_foreign = |kind: &str| match domain {
            Domain::Term => kind == "term",
            Domain::Token => kind == "token",
            _ => !matches!(kind, "label" | "doc" | "term" | "token"),
        };
        let exact = |name: &str| self.symbols.exact(name, &is_own, &is_foreign);
        let (module, class) =
            scope.split_once(':').filter(|_| domain == Domain::Python).unwrap_or((scope, ""));
        let scope = &*if class.is_empty() { module.to_owned() } else { domain.qualified(module, class) };
        let scopes =
            std::iter::successors(Some(scope), |scope| Some(scope.rsplit_once(domain.separator())?.0));
        let within =
            |name: &str| scopes.clone().chain([""]).find_map(|scope| exact(&domain.qualified(scope, name)));
        match domain {
            Domain::Option => option_readings(name, scope).iter().find_map(|(program, option)| {
                exact(&domain.qualified(program, option))
                    .or_else(|| self.symbols.foreign_option(program, option))
            }),
            Domain::Term => exact(name).or_else(|| self.symbols.aliased(&name.to_lowercase(), &is_own)),
            Domain::Python | Domain::JavaScript => match name.strip_prefix('.') {
                Some(ending) => within(ending).or_else(|| self.symbols.aliased(name, &is_own)),
                // Unlike C++, Python's search goes from the outside in.
                None => (["", class, module].iter().find_map(|scope| exact(&domain.qualified(scope, name))))
                    .or_else(|| within(name)),
            },
            // Within a class, its name means the class and not a constructor.
            Domain::Cpp
                if let Some(class) = scopes.clone().find(|it| it.rsplit("::").next() == Some(name)) =>
            {
                exact(class).or_else(|| within(name))
            }
            _ => within(name.trim_start_matches("::")).or_else(|| {
                scopes
                    .clone()
                    .chain([""])
                    .find_map(|scope| self.symbols.aliased(&domain.qualified(scope, name), &is_own))
            }),
        }
    }

    /// The diagnostic of a name that [`Site::resolve_name`] could not bind.
    pub(super) fn undefined_name(&self, name: &Name, span: &Span) -> Diagnostic {
        let (text, scope) = (&name.text, name.scope.as_deref().unwrap_or(""));
        let diagnostic = |code, message: String| Diagnostic::new(code, span.clone(), message).about(text);
        let symbol = |kind: &str, full: &str| {
            diagnostic(Code::UndefinedSymbol, format!("undefined {kind} `{full}`"))
                .with_help(self.symbols.explain(full, None, span).into_help())
        };
        let labels =
            self.labels.vocabulary.get_or_init(|| Vocabulary::new(self.labels.places.keys().cloned()));
        match name.kind {
            NameKind::Symbol(Domain::Option) if text.starts_with('-') => {
                symbol("option", &Domain::Option.qualified(scope, text))
            }
            NameKind::Symbol(domain) => symbol(&domain.kind("name"), text),
            NameKind::PythonType => symbol("type", text),
            NameKind::SiteSymbol => symbol(scope, text),
            _ if text.starts_with('[') => {
                diagnostic(Code::UndefinedCitation, format!("no page defines the citation `{text}`"))
            }
            NameKind::Any => {
                diagnostic(Code::UndefinedSymbol, format!("no label, page or symbol is called `{text}`"))
            }
            NameKind::Label | NameKind::Number => {
                diagnostic(Code::UndefinedAnchor, format!("no page defines the label `{text}`"))
                    .with_help(did_you_mean(text, labels.around(text)))
            }
        }
    }
}

/// Each program and option that `-o=FILE` or `git commit -m` may mean, where `current` is the current program.
fn option_readings<'n>(name: &'n str, current: &str) -> Vec<(String, &'n str)> {
    /// No program has more words in its name.
    const MOST_WORDS: usize = 8;
    let bare = |option: &'n str| option.split(['=', ' ']).next().unwrap_or(option).trim_end_matches('[');
    let of_programs = name
        .match_indices(' ')
        .take(MOST_WORDS)
        .map(|(at, _)| (name[..at].replace(' ', "-"), bare(&name[at + 1..])));
    [(current.to_owned(), bare(name))]
        .into_iter()
        .chain(of_programs)
        .chain([(String::new(), bare(name))])
        .collect()
}
