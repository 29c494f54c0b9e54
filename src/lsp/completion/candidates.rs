//! The names of each kind that a source may use.

use std::borrow::Cow;
use std::path::Path;

use gen_lsp_types::CompletionItemKind as Kind;

use super::citations;
use crate::lsp::spelling::{Slot, Spelling, Typed, found};
use crate::lsp::{includes, names};
use bindery_base::diagnostic::Span;
use bindery_base::paths::relative_path;
use bindery_base::source::{Markup, regions};
use bindery_base::url;
use bindery_link::{Destination, PageId, Site};
use bindery_markup::components::Component;
use bindery_markup::components::sphinx::Role;
use bindery_model::{Domain, Element, Reference, SymbolForm, Target};
use bindery_symbols::{Lookup, SymbolId};

/// The file in which a name is being typed.
pub struct Place<'a> {
    site: &'a Site,
    spelling: &'static Spelling,
    text: Span,
    document: Option<PageId>,
}

/// What a name stands for. Only the few that are shown are described.
pub enum Candidate {
    Page(PageId),
    Asset,
    Id(PageId),
    Symbol(SymbolId),
    /// Any other name, with its kind and a detail.
    Plain(Kind, String),
}

type Candidates<'a> = Vec<(Cow<'a, str>, Candidate)>;

fn plain<'a>(kind: Kind, names: impl IntoIterator<Item = (String, String)>) -> Candidates<'a> {
    names.into_iter().map(|(name, detail)| (name.into(), Candidate::Plain(kind, detail))).collect()
}

fn words<'a, 'w>(kind: Kind, words: impl Iterator<Item = &'w str>) -> Candidates<'a> {
    plain(kind, words.map(|word| (word.to_owned(), String::new())))
}

impl<'a> Place<'a> {
    pub fn new(site: &'a Site, spelling: &'static Spelling, text: Span) -> Self {
        Place { site, spelling, document: names::document_of(site, &text.file.path), text }
    }

    pub fn candidates(&self, typed: &Typed) -> Candidates<'a> {
        let both = |first: Candidates<'a>, second: Candidates<'a>| first.into_iter().chain(second).collect();
        let own_components = self.site.config.site.components.keys().map(String::as_str);
        match typed.slot {
            Slot::Link if url::is_absolute(typed.name) => Vec::new(),
            Slot::Link => both(self.pages(typed.name), self.assets(typed.name, |_| true)),
            Slot::Image => self.assets(typed.name, |name| {
                mime_guess::from_path(name).first().is_some_and(|kind| kind.type_() == "image")
            }),
            Slot::Anchor => self.ids(typed.path),
            Slot::AnchorOrLink => both(self.ids(""), self.pages(typed.name)),
            Slot::Label => self.labels(),
            Slot::Symbol => self.symbols(typed.name),
            Slot::LabelOrSymbol => both(self.labels(), self.symbols(typed.name)),
            Slot::Include => self.files(typed.name),
            Slot::Region => {
                let mut paths = includes::candidates(self.site, self.path(), typed.path);
                let file = paths.find_map(|path| self.site.sources.reader().read(&path).ok());
                file.map_or(Vec::new(), |file| {
                    words(Kind::Reference, regions(&file.text).map(|region| region.0))
                })
            }
            Slot::Attribute => {
                plain(Kind::Variable, self.attributes().into_iter().map(|(name, value, _)| (name, value)))
            }
            Slot::Citation => plain(Kind::Reference, citations::works(self.site, self.path())),
            Slot::Document => {
                let stem = |(path, page): (Cow<str>, Candidate)| {
                    (path.rsplit_once('.').map_or(&*path, |(stem, _)| stem).to_owned().into(), page)
                };
                self.pages(typed.name).into_iter().map(stem).collect()
            }
            Slot::SiteLabel => plain(
                Kind::Reference,
                self.site.labels().into_iter().map(|(name, .., title)| (name.to_owned(), title)),
            ),
            Slot::Object => self.objects(typed.path),
            Slot::Component => words(Kind::Keyword, Component::names().chain(own_components)),
            Slot::Directive => words(Kind::Keyword, Component::directive_names().chain(own_components)),
            Slot::Role => words(Kind::Keyword, Role::names().chain(own_components)),
            Slot::Word(list) => words(Kind::Keyword, list.iter().copied()),
        }
    }

    /// The text to insert, the protocol's kind, and a detail.
    pub fn describe(&self, name: &str, candidate: &Candidate) -> (String, Kind, String) {
        let site = self.site;
        match candidate {
            Candidate::Page(page) => (name.replace(' ', "%20"), Kind::File, site.page(*page).title.clone()),
            Candidate::Asset => (name.replace(' ', "%20"), Kind::File, String::new()),
            Candidate::Id(document) => {
                let title = site.unit(*document).element(name).and_then(Element::title);
                (name.into(), Kind::Reference, title.map(|title| title.plain_text()).unwrap_or_default())
            }
            Candidate::Symbol(id) => {
                let symbol = site.symbols.get(*id);
                let (source, kind, full) = (symbol.source, symbol.kind, symbol.name);
                let means_it = |name: &String| {
                    site.symbols.lookup(name, self.scope(), &SymbolForm::Explicit) == Lookup::Found(*id)
                };
                let spellings = [name.into(), format!("{source}:{full}"), format!("{source}:{kind}:{full}")];
                let detail = if symbol.summary.is_empty() {
                    kind.into()
                } else {
                    format!("{kind}: {}", symbol.summary)
                };
                (spellings.into_iter().find(means_it).unwrap_or(name.into()), Kind::Constant, detail)
            }
            Candidate::Plain(kind, detail) => (name.into(), *kind, detail.clone()),
        }
    }

    fn path(&self) -> &Path {
        &self.text.file.path
    }

    fn scope(&self) -> Option<&'a str> {
        self.site.unit(self.document?).meta.scope.as_deref()
    }

    /// Spells names of the site in the way that `typed` starts: from the root, or from this file.
    fn spelt(&self, typed: &str, names: impl Iterator<Item = (&'a str, Candidate)>) -> Candidates<'a> {
        let own = self.site.content.name_of(self.path()).unwrap_or_default();
        let spell = |name: &str| match url::decode(&url::relative(&own, name)) {
            _ if typed.starts_with('/') => format!("/{name}"),
            path if typed.starts_with("./") && !path.starts_with("../") => format!("./{path}"),
            path => path.into_owned(),
        };
        let mut found: Candidates = names.map(|(name, candidate)| (spell(name).into(), candidate)).collect();
        found.sort_by_cached_key(|(path, _)| path.matches('/').count());
        found
    }

    fn pages(&self, typed: &str) -> Candidates<'a> {
        let site = self.site;
        self.spelt(typed, names::documents(site).map(|page| (&*site.unit(page).name, Candidate::Page(page))))
    }

    fn assets(&self, typed: &str, is_wanted: fn(&str) -> bool) -> Candidates<'a> {
        let wanted = self.site.content.assets.iter().filter(|file| is_wanted(&file.name));
        self.spelt(typed, wanted.map(|file| (&*file.name, Candidate::Asset)))
    }

    fn ids(&self, path: &str) -> Candidates<'a> {
        let site = self.site;
        let targets = [Target::Url(path.into()), Target::Document { path: path.into(), id: None }];
        let named = targets.into_iter().find_map(|target| {
            let reference = Reference { target, span: self.text.clone() };
            match site.resolve(self.document.unwrap_or(site.home()), &reference, false) {
                Ok(Destination::Page { page, .. }) => Some(page),
                _ => None,
            }
        });
        let Some(document) = (if path.is_empty() { self.document } else { named }) else { return Vec::new() };
        let mut ids: Vec<_> = site.unit(document).ids.iter().filter(|(_, place)| !place.internal).collect();
        ids.sort_by_key(|(_, place)| place.order);
        ids.into_iter().map(|(id, _)| (id.into(), Candidate::Id(document))).collect()
    }

    fn labels(&self) -> Candidates<'a> {
        let labels = found(self.spelling.labels, &self.text).into_iter();
        plain(Kind::Reference, labels.map(|label| (label.name.text().into(), label.value)))
    }

    /// The site's symbols. Those in the page's scope are named without it.
    fn symbols(&self, typed: &str) -> Candidates<'a> {
        let symbols = &self.site.symbols;
        let scope = self.scope().filter(|scope| !typed.starts_with(scope));
        let named = |id: SymbolId| {
            let symbol = symbols.get(id);
            let short = scope
                .and_then(|scope| symbol.name.strip_prefix(scope))
                .filter(|rest| rest.starts_with(['.', ':']));
            let name: Cow<str> = match typed.strip_prefix(symbol.source) {
                Some(rest) if rest.starts_with(':') && !rest.starts_with("::") => {
                    format!("{}:{}", symbol.source, symbol.name).into()
                }
                _ => short.map_or(symbol.name, |rest| rest.trim_start_matches(['.', ':'])).into(),
            };
            (name, Candidate::Symbol(id))
        };
        symbols.all().map(named).collect()
    }

    /// The symbols that one of Sphinx's roles may name.
    fn objects(&self, role: &str) -> Candidates<'a> {
        let own = match role {
            "option" => Some(Domain::Option),
            "envvar" => Some(Domain::Environment),
            "confval" => Some(Domain::Setting),
            "term" => Some(Domain::Term),
            "token" => Some(Domain::Token),
            _ => None,
        };
        let domain = |kind| Domain::of_kind(kind).map(|found| found.0).filter(|domain| !domain.is_language());
        let symbols = self.site.symbols.all().map(|id| self.site.symbols.get(id));
        let fitting = symbols.filter(|symbol| domain(symbol.kind) == own);
        fitting
            .map(|symbol| (symbol.name.into(), Candidate::Plain(Kind::Constant, symbol.kind.into())))
            .collect()
    }

    /// What lies in the folder that is typed so far.
    fn files(&self, typed: &str) -> Candidates<'a> {
        let lead = &typed[..typed.rfind('/').map_or(0, |slash| slash + 1)];
        let mut folders = includes::candidates(self.site, self.path(), lead);
        let paths = folders.find_map(|folder| self.site.sources.list(&folder)).into_iter().flatten();
        let mut found: Candidates = Vec::new();
        for path in paths.filter(|path| path != self.path()) {
            let name = relative_path(path.parent().unwrap_or(&path), &path);
            let (end, kind) = if path.is_dir() { ("/", Kind::Folder) } else { ("", Kind::File) };
            if !name.starts_with('.') {
                found.push((format!("{lead}{name}{end}").into(), Candidate::Plain(kind, String::new())));
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }

    /// The name and value of each attribute, and where it is set: in the settings, which win, or in the document.
    pub fn attributes(&self) -> Vec<(String, String, Option<Span>)> {
        let config = &self.site.config;
        let configured = config.attributes.iter().filter_map(|(name, value)| {
            let written = config.site.attributes.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
            Some((name.clone(), value.clone()?, written.map(|(_, value)| config.span(value))))
        });
        let unit = self.document.map(|page| self.site.unit(page));
        let others = unit.into_iter().flat_map(|unit| unit.source.iter().chain(&unit.includes));
        let others = others.filter(|path| {
            *path != self.path() && Spelling::of(path).is_some_and(|own| std::ptr::eq(own, self.spelling))
        });
        let texts = others.filter_map(|path| names::read(self.site, path)).map(|file| Span::whole(&file));
        let entries = std::iter::once(self.text.clone())
            .chain(texts)
            .flat_map(|text| found(self.spelling.attributes, &text));
        let mut all: Vec<_> = configured
            .chain(entries.map(|entry| (entry.name.text().to_owned(), entry.value, Some(entry.name))))
            .collect();
        if config.has_dialect(bindery_base::config::Dialect::Myst)
            || Markup::of(self.path()) == Some(Markup::Rst)
        {
            let predefined =
                ["release", "version"].map(|name| Some((name, config.predefined_substitution(name)?)));
            all.extend(
                predefined.into_iter().flatten().map(|(name, value)| (name.into(), value.into(), None)),
            );
            let own = config.site.sphinx.myst_substitutions.iter();
            all.extend(
                own.map(|(name, value)| (name.clone(), value.get_ref().clone(), Some(config.span(value)))),
            );
        }
        all.sort_by(|a, b| a.0.cmp(&b.0));
        all.dedup_by(|a, b| a.0 == b.0);
        all
    }
}
