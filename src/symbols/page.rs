//! Writing a generated page: the headings, facts and tables that all of them are made of.

use std::ops::{Deref, DerefMut};

use rustc_hash::FxHashMap;

use super::GeneratedPage;
use super::prose::Passage;
use crate::diagnostic::Span;
use crate::html::escape;
use crate::markup::Builder;
use crate::model::{
    Anchor, Document, Heading, HeadingId, HeadingKind, Link, Listing, Meta, Piece, Target, walk, walk_mut,
};
use crate::url;

/// A page being written.
pub struct Page {
    out: Builder,
    path: String,
    span: Span,
    pub meta: Meta,
    includes: Vec<std::path::PathBuf>,
    /// Merged prose may have taken the id of a heading that follows.
    taken_ids: Vec<String>,
}

impl Deref for Page {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        &self.out
    }
}

impl DerefMut for Page {
    fn deref_mut(&mut self) -> &mut Builder {
        &mut self.out
    }
}

impl Page {
    pub fn new(path: &str, title: &str, span: &Span) -> Page {
        let meta = Meta { title: Some(title.into()), ..Meta::default() };
        let (out, includes, taken_ids) = Default::default();
        let mut page = Page { out, path: path.into(), span: span.clone(), meta, includes, taken_ids };
        page.push_heading(1, HeadingId::None, title);
        page
    }

    /// A level-2 heading whose id follows from its words.
    pub fn section(&mut self, title: &str) {
        let stem = title.to_lowercase().replace(' ', "-");
        self.push_heading(2, HeadingId::Generated { stem, separator: "-".into(), first_repeat: 1 }, title);
    }

    /// The heading of a symbol, which links know by its `id`.
    pub fn symbol_heading(&mut self, level: u8, id: &str, name: &str) {
        let id = if self.taken_ids.iter().any(|taken| taken == id) {
            HeadingId::None
        } else {
            HeadingId::Explicit(id.into())
        };
        self.push_heading(level, id, name);
    }

    fn push_heading(&mut self, level: u8, id: HeadingId, text: &str) {
        let heading = Heading::new(level, id, vec![Piece::Html(escape(text).into())], self.span.clone());
        self.push(Piece::Heading(Box::new(heading)));
    }

    /// A paragraph of plain text, unless that is empty.
    pub fn paragraph(&mut self, text: &str) {
        if !text.is_empty() {
            self.html(&format!("<p>{}</p>\n", escape(text)));
        }
    }

    /// Opens the page with a line that also describes it to search engines.
    pub fn summarise(&mut self, summary: &str) {
        self.paragraph(summary);
        self.meta.description = Some(summary.to_owned()).filter(|summary| !summary.is_empty());
    }

    /// Opens the page with what an author says of it.
    pub fn introduce(&mut self, passage: Passage) {
        self.summarise(&passage.summary);
        self.meta.weight = passage.document.meta.weight.or(self.meta.weight);
        self.merge(passage.document);
    }

    /// A listing that is no example, so that `bindery test` passes it by.
    pub fn code_block(&mut self, language: &str, code: &str) {
        let mut listing = Listing::new(language, self.span.clone());
        listing.code = format!("{code}\n");
        listing.set_option("ignore", "");
        self.listing(listing);
    }

    /// A list of labelled values. Those that are empty are left out.
    pub fn facts<'a>(&mut self, facts: impl IntoIterator<Item = (&'a str, Cell)>) {
        let facts: Vec<_> = facts.into_iter().filter(|(_, value)| !value.0.is_empty()).collect();
        if facts.is_empty() {
            return;
        }
        self.html("<dl class=\"facts\">\n");
        for (label, value) in facts {
            self.html(&format!("<dt>{}</dt><dd>", escape(label)));
            self.extend(value.0);
            self.html("</dd>\n");
        }
        self.html("</dl>\n");
    }

    /// A table under a heading, if `title` is not empty. Nothing without rows, and no empty column.
    pub fn table<const N: usize>(
        &mut self,
        title: &str,
        columns: [&str; N],
        rows: impl IntoIterator<Item = [Cell; N]>,
    ) {
        let rows: Vec<_> = rows.into_iter().collect();
        if rows.is_empty() {
            return;
        }
        if !title.is_empty() {
            self.section(title);
        }
        let is_used: [bool; N] =
            std::array::from_fn(|column| rows.iter().any(|row| !row[column].0.is_empty()));
        self.html("<div class=\"table\" tabindex=\"0\"><table>\n<thead><tr>");
        for (column, _) in columns.iter().zip(is_used).filter(|(_, is_used)| *is_used) {
            self.html(&format!("<th>{}</th>", escape(column)));
        }
        self.html("</tr></thead>\n<tbody>\n");
        for row in rows {
            self.html("<tr>");
            for (cell, _) in row.into_iter().zip(is_used).filter(|(_, is_used)| *is_used) {
                self.html("<td>");
                self.extend(cell.0);
                self.html("</td>");
            }
            self.html("</tr>\n");
        }
        self.html("</tbody></table></div>\n");
    }

    /// Appends an author's document, with its headings moved to start at level 2.
    pub fn merge(&mut self, document: Document) {
        self.merge_under(2, document);
    }

    /// Like [`Page::merge`], with headings that start at `level`.
    pub fn merge_under(&mut self, level: u8, mut document: Document) {
        let mut highest = u8::MAX;
        walk(&document.body, &mut |piece| match piece {
            Piece::Heading(heading) => {
                highest = highest.min(heading.level);
                self.taken_ids.extend(heading.id().map(str::to_owned));
            }
            Piece::Anchor(anchor) => self.taken_ids.push(anchor.id.clone()),
            _ => {}
        });
        walk_mut(&mut document.body, &mut |piece| {
            if let Piece::Heading(heading) = piece {
                heading.level = (heading.level - highest + level).min(6);
                if heading.kind == HeadingKind::Title {
                    heading.kind = HeadingKind::Section;
                }
            }
        });
        self.extend(document.body);
        self.diagnostics.extend(document.diagnostics);
        self.includes.extend(document.includes);
        self.meta.aliases.extend(document.meta.aliases);
    }

    /// Leaves a hole for the list of pages that mention a symbol.
    pub fn mentions(&mut self, source: &str, name: &str) {
        self.extend(Cell::mentions(source, name).0);
    }

    /// Links `text` to another generated page, or to an id in it.
    pub fn link_to(&self, path: &str, id: Option<&str>, text: Cell) -> Cell {
        let id = id.map(|id| format!("#{}", url::encode_fragment(id))).unwrap_or_default();
        let target = Target::DocumentUrl(url::relative(&self.path, path) + &id);
        Cell(vec![Piece::Link(Box::new(Link::new(target, text.0, self.span.clone())))])
    }

    /// Gives a cell an id.
    pub fn anchored(&self, id: &str, cell: Cell) -> Cell {
        let anchor = Piece::Anchor(Box::new(Anchor::new(id, self.span.clone())));
        let open = vec![Piece::Html("<span".into()), anchor, Piece::Html(">".into())];
        Cell([open, cell.0, vec![Piece::Html("</span>".into())]].concat())
    }

    pub fn finish(self) -> GeneratedPage {
        let Page { out, path, span, meta, mut includes, .. } = self;
        let (body, diagnostics) = out.finish();
        includes.sort();
        GeneratedPage { path, document: Document { meta, body, includes, diagnostics }, span }
    }
}

/// The content of a table cell or of a fact. Empty text makes an empty cell.
#[derive(Default)]
pub struct Cell(pub Vec<Piece>);

impl Cell {
    pub fn text(text: &str) -> Cell {
        Cell::between("", text, "")
    }

    pub fn code(text: &str) -> Cell {
        Cell::between("<code>", text, "</code>")
    }

    /// A name that, if it is long, may wrap between its parts instead of widening its column.
    pub fn breakable_code(name: &str) -> Cell {
        const LONGEST_UNBROKEN: usize = 30;
        if name.len() <= LONGEST_UNBROKEN {
            return Cell::code(name);
        }
        let words = name.split_inclusive(['.', '_', ':']).map(escape).collect::<Vec<_>>();
        Cell(vec![Piece::Html(format!("<code>{}</code>", words.join("<wbr>")))])
    }

    pub fn badge(text: &str) -> Cell {
        Cell::between("<span class=\"badge\">", text, "</span>")
    }

    /// A hole for the list of pages that mention a symbol.
    pub fn mentions(source: &str, name: &str) -> Cell {
        Cell(vec![Piece::Mentions(format!("{source}:{name}"))])
    }

    pub fn deprecated(is_deprecated: bool) -> Cell {
        Cell::badge(if is_deprecated { "deprecated" } else { "" })
    }

    fn between(open: &str, text: &str, close: &str) -> Cell {
        Cell(
            (!text.is_empty())
                .then(|| Piece::Html([open, &escape(text), close].concat()))
                .into_iter()
                .collect(),
        )
    }

    /// The cells that are not empty, with `separator` between.
    pub fn join(separator: &str, cells: impl IntoIterator<Item = Cell>) -> Cell {
        let mut pieces = Vec::new();
        for cell in cells.into_iter().filter(|cell| !cell.0.is_empty()) {
            pieces.extend((!pieces.is_empty()).then(|| Piece::Html(separator.into())));
            pieces.extend(cell.0);
        }
        Cell(pieces)
    }
}

/// Gives out paths that differ on every file system, whatever the names they are made from.
#[derive(Default)]
pub struct Paths {
    /// How often each path, in lower case, has been asked for.
    uses: FxHashMap<String, usize>,
}

impl Paths {
    /// A new folder within `folder`.
    pub fn folder(&mut self, folder: &str, name: &str) -> String {
        const LONGEST: usize = 100;
        let safe = |c: char| if c.is_ascii_alphanumeric() || "._-".contains(c) { c } else { '-' };
        let name: String = name.chars().take(LONGEST).map(safe).collect();
        let name = name.trim_matches(['.', '_', '-']);
        let is_reserved =
            |stem: &str| ["", "aux", "con", "nul", "prn"].iter().any(|name| stem.eq_ignore_ascii_case(name));
        let is_odd = name.eq_ignore_ascii_case("index") || name.split('.').next().is_some_and(is_reserved);
        let wanted = url::join(folder, &format!("{}{name}", if is_odd { "the-" } else { "" }));
        let mut path = wanted.clone();
        while self.uses.contains_key(&path.to_lowercase()) {
            let uses = self.uses.entry(wanted.to_lowercase()).or_default();
            *uses += 1;
            path = format!("{wanted}-{uses}");
        }
        self.uses.insert(path.to_lowercase(), 1);
        path
    }

    /// A new page within `folder`.
    pub fn page(&mut self, folder: &str, name: &str) -> String {
        self.folder(folder, name) + ".html"
    }
}

/// The page of a folder.
pub fn index_of(folder: &str) -> String {
    url::join(folder, "index.html")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_safe_and_differ_in_more_than_case() {
        let mut paths = Paths::default();
        let made = ["add", "ADD", "add-2", "index", "../x", "..", "a<b>"].map(|name| paths.page("d", name));
        let expected = ["add", "ADD-2", "add-2-2", "the-index", "x", "the-", "a-b"];
        assert_eq!(made, expected.map(|name| format!("d/{name}.html")));
    }
}
