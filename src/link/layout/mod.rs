//! Laying one document out: its numbers, ids, pages and footnotes.

mod cut;
mod footnotes;
mod ids;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::{Address, number};
use crate::config::{Config, UrlStyle, normalize};
use crate::diagnostic::{Code, Diagnostic, Span, Vocabulary};
use crate::html::escape;
use crate::model::{Document, HeadingKind, Label, Meta, Piece, Target, plain_text, walk, walk_mut};
use crate::source::{ContentFile, Markup};
use crate::symbols::PageSymbol;
use crate::url;

/// A document, laid out. It depends on no other.
pub struct Unit {
    /// Its source's name in the content, or the path of a generated page.
    pub name: Arc<str>,
    /// `None` for a generated page.
    pub source: Option<PathBuf>,
    /// The start of its source, or what it was generated from.
    pub span: Span,
    pub meta: Meta,
    /// One, or for a book its front page, its parts and chapters, and its print page.
    pub pages: Vec<Page>,
    pub ids: FxHashMap<String, Place>,
    pub includes: Vec<PathBuf>,
    /// Whether it has a top-level title of its own.
    pub is_titled: bool,
    /// For each included file, the page and id of the first heading that it holds.
    pub first_headings: BTreeMap<PathBuf, (usize, Option<String>)>,
    /// Markup files that it links to, and that the walk passes over for their names.
    pub hidden_documents: Vec<PathBuf>,
    pub symbols: Vec<PageSymbol>,
    pub diagnostics: Vec<Diagnostic>,
    ids_by_title: OnceLock<FxHashMap<String, String>>,
    vocabulary: OnceLock<Vocabulary>,
}

/// Where an id is defined.
pub struct Place {
    /// In [`Unit::pages`].
    pub page: usize,
    pub label: Label,
    pub internal: bool,
    /// Ids count up in the order of the document.
    pub order: usize,
}

pub struct Page {
    /// `a/b.html`, whatever the URL style.
    pub path: Arc<str>,
    pub address: Address,
    /// Plain text.
    pub title: String,
    pub role: Role,
    /// Empty for a print page, which shows the other pages of its unit.
    pub body: Vec<Piece>,
    /// The list of footnotes, or nothing.
    pub footnotes: Vec<Piece>,
    /// Its headings that have an id.
    pub outline: Vec<Section>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Article,
    /// A book's title and preamble.
    Front,
    /// A part, chapter or section of a book, which starts with a heading of this level.
    Chapter {
        level: u8,
    },
    Print,
}

pub struct Section {
    /// In the document, before a chapter's headings are raised.
    pub level: u8,
    pub id: String,
    /// Plain text, with its number.
    pub title: String,
    pub kind: HeadingKind,
}

impl Unit {
    /// Lays out a file of the content as the page at `path`.
    pub fn written(file: &ContentFile, path: String, document: Document, config: &Config) -> Unit {
        Unit::new(&file.name, Some(file.path.clone()), path, document, Span::of_path(&file.path), config)
    }

    pub fn generated(path: String, document: Document, span: Span, config: &Config) -> Unit {
        Unit::new(&path.clone(), None, path, document, span, config)
    }

    fn new(
        name: &str,
        source: Option<PathBuf>,
        path: String,
        mut document: Document,
        span: Span,
        config: &Config,
    ) -> Unit {
        number::assign(&mut document);
        let Document { meta, mut body, includes, mut diagnostics } = document;
        ids::settle(&mut body, &mut diagnostics);
        limit_contents(&mut body, &span, &mut diagnostics);
        let own_title = title_heading(&body);
        let title = meta.title.clone().or(own_title.clone()).unwrap_or_else(|| title_from_name(name, config));
        let first_level = body
            .iter()
            .find_map(|piece| if let Piece::Heading(heading) = piece { Some(heading.level) } else { None });
        let is_titled = meta.title.is_some() || first_level == Some(1);
        if own_title.is_none() {
            body.insert(0, Piece::Html(format!("<h1>{}</h1>\n", escape(&title))));
        }

        let style = config.site.url_style;
        let path: Arc<str> = path.into();
        let address =
            chosen_address(&meta, style, &mut diagnostics).unwrap_or_else(|| Address::styled(&path, style));
        let front = Page::new(path, address, title, Role::Article, body);
        let mut pages = if meta.is_book { cut::book(front, style) } else { vec![front] };
        footnotes::place(&mut pages, &mut diagnostics);

        let (ids, first_headings, hidden_documents, symbols, ids_by_title, vocabulary) = Default::default();
        let name = name.into();
        let mut unit = Unit {
            name,
            source,
            span,
            meta,
            pages: Vec::new(),
            ids,
            includes,
            is_titled,
            first_headings,
            hidden_documents,
            symbols,
            diagnostics,
            ids_by_title,
            vocabulary,
        };
        pages.into_iter().for_each(|page| unit.add(page));
        unit
    }

    /// The id of the first thing whose title or reftext is `title`.
    pub fn id_titled(&self, title: &str) -> Option<&str> {
        let index = self.ids_by_title.get_or_init(|| {
            let mut places: Vec<_> = self.ids.iter().collect();
            places.sort_by_key(|(_, place)| std::cmp::Reverse(place.order));
            let text = |label: &Label| plain_text(label.reftext.as_ref().unwrap_or(&label.title));
            places.into_iter().map(|(id, place)| (same_quotes(&text(&place.label)), id.clone())).collect()
        });
        index.get(&same_quotes(title)).filter(|_| !title.is_empty()).map(String::as_str)
    }

    /// The ids that an author may link to, for suggestions.
    pub fn vocabulary(&self) -> &Vocabulary {
        let public = self.ids.iter().filter(|(_, place)| !place.internal);
        self.vocabulary.get_or_init(|| Vocabulary::new(public.map(|(id, _)| id.clone())))
    }

    /// Adds a page, and records what it defines.
    fn add(&mut self, mut page: Page) {
        let index = self.pages.len();
        let mut outline = Vec::new();
        for pieces in [&mut page.body, &mut page.footnotes] {
            walk_mut(pieces, &mut |piece| self.record(piece, index, &page.path, &mut outline));
            pieces.shrink_to_fit();
        }
        self.pages.push(Page { outline, ..page });
    }

    fn record(&mut self, piece: &mut Piece, page: usize, path: &str, outline: &mut Vec<Section>) {
        self.hidden_documents
            .extend(piece.reference().and_then(|reference| hidden_document(reference, self.source.as_ref())));
        let (id, label, symbol, span, internal) = match piece {
            Piece::Html(html) => return html.shrink_to_fit(),
            Piece::Anchor(anchor) if !anchor.id.is_empty() => (
                Some(anchor.id.clone()),
                &mut anchor.label,
                anchor.symbol.take(),
                &anchor.span,
                anchor.internal,
            ),
            Piece::Heading(heading) => {
                let id = heading.id().map(String::from);
                let title = format!("{}{}", heading.number, plain_text(&heading.label.title));
                outline.extend(id.clone().map(|id| Section {
                    level: heading.level,
                    id,
                    title,
                    kind: heading.kind,
                }));
                if heading.span.included_at.is_some()
                    && !self.first_headings.contains_key(&heading.span.file.path)
                {
                    self.first_headings.insert(heading.span.file.path.clone(), (page, id.clone()));
                }
                (id, &mut heading.label, heading.symbol.take(), &heading.span, false)
            }
            _ => return,
        };
        let symbol = symbol.map(|definition| PageSymbol {
            definition,
            path: path.into(),
            id: id.clone(),
            span: span.clone(),
        });
        self.symbols.extend(symbol);
        if let Some(id) = id {
            self.ids
                .insert(id, Place { page, label: std::mem::take(label), internal, order: self.ids.len() });
        }
    }
}

impl Page {
    fn new(path: Arc<str>, address: Address, title: String, role: Role, body: Vec<Piece>) -> Page {
        Page { path, address, title, role, body, footnotes: Vec::new(), outline: Vec::new() }
    }

    /// Visits every piece of the body and the footnotes.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Piece)) {
        walk(&self.body, visit);
        walk(&self.footnotes, visit);
    }
}

/// The text of the level-1 heading that names the page: one that opens it, or its only one. A changelog
/// that opens with a contents list, and has one for each version, has none.
fn title_heading(body: &[Piece]) -> Option<String> {
    let mut headings = body.iter().enumerate().filter_map(|(index, piece)| match piece {
        Piece::Heading(heading) => Some((index, heading)),
        _ => None,
    });
    let (index, first) = headings.next().filter(|(_, heading)| heading.level == 1)?;
    let opens_page = plain_text(&body[..index]).is_empty();
    let is_title =
        first.kind == HeadingKind::Title || opens_page || headings.all(|(_, heading)| heading.level > 1);
    // A part is numbered; a title is not.
    (is_title && first.number.is_empty()).then(|| plain_text(&first.text)).filter(|text| !text.is_empty())
}

/// Each contents list repeats every heading, so a page of little else would grow quadratically.
fn limit_contents(body: &mut [Piece], span: &Span, diagnostics: &mut Vec<Diagnostic>) {
    const MOST: usize = 64;
    let mut lists = 0;
    walk_mut(body, &mut |piece| {
        lists += usize::from(matches!(piece, Piece::Contents { .. }));
        if lists > MOST && matches!(piece, Piece::Contents { .. }) {
            *piece = Piece::Html(String::new());
        }
    });
    if lists > MOST {
        diagnostics.push(Diagnostic::new(
            Code::Limit,
            span.clone(),
            "this document passes the limit of 64 contents lists",
        ));
    }
}

fn title_from_name(name: &str, config: &Config) -> String {
    let stem = url::name_of(name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    match (stem.to_lowercase().as_str(), url::name_of(url::folder_of(name))) {
        ("index" | "readme", "") => config.title().unwrap_or(stem),
        ("index" | "readme", folder) => folder,
        _ => stem,
    }
    .to_owned()
}

fn chosen_address(meta: &Meta, style: UrlStyle, diagnostics: &mut Vec<Diagnostic>) -> Option<Address> {
    let (written, span) = meta.url.as_ref()?;
    let address = Address::written(written, style);
    if address.is_none() {
        let message = format!("`{written}` is not a path within the site");
        diagnostics.push(Diagnostic::new(Code::FrontMatter, span.clone(), message));
    }
    address
}

/// The markup file that a reference names, if a name on its way starts with `.` or `_`.
pub fn hidden_document(reference: &crate::model::Reference, document: Option<&PathBuf>) -> Option<PathBuf> {
    let (written, from) = match &reference.target {
        Target::Url(written) => (written, &reference.span.file.path),
        Target::DocumentUrl(written) | Target::Document { path: written, .. } => (written, document?),
        _ => return None,
    };
    let (path, ..) = url::split(written);
    if url::is_absolute(written) || path.starts_with('/') || Markup::of(path.as_ref()).is_none() {
        return None;
    }
    let path = normalize(&from.parent()?.join(&*url::decode(path)));
    path.iter().any(|name| matches!(name.as_encoded_bytes().first(), Some(b'.' | b'_'))).then_some(path)
}

/// A title is set with curly quotes, and referred to with straight ones.
fn same_quotes(title: &str) -> String {
    title.replace('’', "'")
}
