//! What a source compiles to: HTML with holes. Nothing in it tells which markup it came from.

mod listing;

use std::path::PathBuf;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Span};
use crate::html::{TextExtractor, squeeze};

/// A compiled source file with all that it includes. It depends on no other document.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub meta: Meta,
    pub body: Vec<Piece>,
    /// The files that it includes, in order of path.
    pub includes: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// A document that could not be compiled at all.
    pub fn failed(fault: Diagnostic) -> Self {
        Document { diagnostics: vec![fault], ..Document::default() }
    }
}

/// What front matter or a document header says.
#[derive(Clone, Debug, Default)]
pub struct Meta {
    /// Plain text. Without it, the title is the level-1 heading.
    pub title: Option<String>,
    pub description: Option<String>,
    /// Orders the navigation; lower comes first.
    pub weight: Option<f64>,
    /// The default scope of symbol links.
    pub scope: Option<Arc<str>>,
    /// Where to publish the page, from the site's root.
    pub url: Option<(String, Span)>,
    /// Former URLs of the page.
    pub aliases: Vec<(String, Span)>,
    /// Is cut into a page for each chapter.
    pub is_book: bool,
    /// `<meta>` tags, as name and content.
    pub tags: Vec<(String, String)>,
    /// Every key of the front matter or header, for templates. `date`, `version` and `kind` are text.
    pub values: serde_json::Map<String, serde_json::Value>,
}

impl Meta {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key)?.as_str()
    }

    /// Takes over what front matter says, which wins over a document's header.
    pub fn overlay(&mut self, front: Meta) {
        self.title = front.title.or(self.title.take());
        self.description = front.description.or(self.description.take());
        self.weight = front.weight.or(self.weight);
        self.scope = front.scope.or(self.scope.take());
        self.url = front.url.or(self.url.take());
        self.aliases.extend(front.aliases);
        self.values.extend(front.values);
    }
}

/// Finished HTML, or a hole that a later stage fills.
#[derive(Clone, Debug)]
pub enum Piece {
    Html(String),
    Heading(Box<Heading>),
    /// Stands inside a start tag, and becomes ` id="…"`.
    Anchor(Box<Anchor>),
    /// A whole `<a>` element.
    Link(Box<Link>),
    /// Stands inside a double-quoted attribute, such as `src`, and becomes its value.
    Url(Box<Reference>),
    Listing(Box<Listing>),
    /// The number before a block's title, such as "Table 3. ".
    Caption(Box<Caption>),
    /// The mark of a footnote. One with no name belongs to the next `FootnoteText` with none.
    FootnoteMark(Box<FootnoteMark>),
    /// Is moved to the foot of its page.
    FootnoteText(Box<FootnoteText>),
    /// A list of the document's sections, down to a heading level.
    Contents {
        deepest: u8,
    },
    /// Steers numbering from here on, as an AsciiDoc attribute entry does. `None` unsets.
    Setting(Box<(String, Option<String>)>),
    /// The pages that mention the symbol of this name, as `SOURCE:NAME`.
    Mentions(String),
}

#[derive(Clone, Debug)]
pub struct Heading {
    /// 1 to 6, as in HTML.
    pub level: u8,
    pub id: HeadingId,
    pub text: Vec<Piece>,
    pub kind: HeadingKind,
    pub classes: Vec<String>,
    /// What precedes the text, such as "2.1. ". Set by the linker.
    pub number: String,
    /// Its `title` is left empty; the linker takes that from `text`.
    pub label: Label,
    pub symbol: Option<Definition>,
    pub span: Span,
}

impl Heading {
    pub fn new(level: u8, id: HeadingId, text: Vec<Piece>, span: Span) -> Self {
        let (classes, number, label, symbol) = Default::default();
        Heading { level, id, text, kind: HeadingKind::Section, classes, number, label, symbol, span }
    }

    /// The id, once the linker has settled it.
    pub fn id(&self) -> Option<&str> {
        match &self.id {
            HeadingId::Explicit(id) => Some(id),
            HeadingId::None | HeadingId::Generated { .. } => None,
        }
    }

    /// The number and text, without markup.
    pub fn plain_text(&self) -> String {
        format!("{}{}", self.number, plain_text(&self.text))
    }
}

#[derive(Clone, Debug)]
pub enum HeadingId {
    None,
    Explicit(String),
    /// `stem` if that is free, else `stem`, `separator` and the first free number from `first_repeat`.
    Generated {
        stem: String,
        separator: String,
        first_repeat: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingKind {
    /// The title of an AsciiDoc document.
    Title,
    Section,
    Appendix,
    /// A preface, glossary, bibliography, index or the like, which has no number.
    Special,
    /// Stands within a block or outside the tree of sections: it has no number, and no page starts at it.
    Discrete,
}

/// What a link with no text of its own shows for its target.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// Wins over the rest.
    pub reftext: Option<Vec<Piece>>,
    pub title: Vec<Piece>,
    /// Such as "Section 2.1" or "Table 3". Set by the linker.
    pub signifier: Option<String>,
    /// The title is shown in italics rather than quotes, as a chapter's is. Set by the linker.
    pub emphasized: bool,
}

/// A symbol that a page defines at a heading or anchor.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Such as "relocation".
    pub kind: String,
}

#[derive(Clone, Debug)]
pub struct Anchor {
    /// The linker empties it when the document has that id already.
    pub id: String,
    pub label: Label,
    pub symbol: Option<Definition>,
    /// Made by Bindery for its own links, as for an index, and so not listed in `urls.txt`.
    pub internal: bool,
    pub span: Span,
}

impl Anchor {
    pub fn new(id: impl Into<String>, span: Span) -> Self {
        Anchor { id: id.into(), label: Label::default(), symbol: None, internal: false, span }
    }
}

#[derive(Clone, Debug)]
pub struct Link {
    pub reference: Reference,
    /// When empty, the link shows its target's [`Label`] or the symbol's name.
    pub text: Vec<Piece>,
    pub style: LabelStyle,
    /// Further attributes as HTML, each with a space before it.
    pub attributes: String,
}

impl Link {
    pub fn new(target: Target, text: Vec<Piece>, span: Span) -> Self {
        Link {
            reference: Reference { target, span },
            text,
            style: LabelStyle::Title,
            attributes: String::new(),
        }
    }
}

/// How much of a [`Label`] a link shows: AsciiDoc's `xrefstyle`, and `Title` when that is unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelStyle {
    Title,
    Basic,
    Short,
    Full,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub target: Target,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A URL as written. A relative one starts from the file of the reference's span.
    Url(String),
    /// A URL as written. A relative one starts from the document, wherever it was written.
    DocumentUrl(String),
    /// An id of this document, or else the title or reftext of something in it.
    Id(String),
    /// Another document, by a path from this one with or without extension. When this document
    /// includes that one, the reference stays within this one.
    Document { path: String, id: Option<String> },
    /// `NAME` or `SOURCE:NAME`.
    Symbol { name: String, scope: Option<Arc<str>>, form: SymbolForm },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SymbolForm {
    /// `sym:`, which must resolve.
    Explicit,
    /// `[name]`, which is shown as code if it resolves, and stays text unless it plainly means a symbol.
    Brackets,
    /// Brackets around a code span, which is no everyday word or letter.
    Code,
    /// `[text][name]`, where no link definition has that label.
    Label,
}

#[derive(Clone, Debug)]
pub struct Listing {
    pub code: String,
    /// As written; empty for none.
    pub language: String,
    /// The number of the first line, when lines are numbered.
    pub first_line: Option<usize>,
    /// Lines to mark, counted from 1 within the listing.
    pub marked: Vec<std::ops::RangeInclusive<usize>>,
    /// A line, from 1, and a callout's number to show at its end. In order of line.
    pub callouts: Vec<(usize, usize)>,
    /// The other options, such as `isa=la`, `ignore` or `should_fail`. A flag's value is empty.
    pub options: Vec<(String, String)>,
    /// The opening of the block.
    pub span: Span,
    /// Where the code was written: a line, from 1, and a span that starts there and runs on line for
    /// line until the next entry. In order of line.
    pub origins: Vec<(usize, Span)>,
}

#[derive(Clone, Debug)]
pub struct Caption {
    /// The counter: "table", "figure", "example" or "listing".
    pub kind: &'static str,
    /// The id of the block, whose anchor comes before.
    pub block: Option<String>,
    /// Plain text. Set by the linker, unless the author gave a caption.
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct FootnoteMark {
    pub name: Option<String>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct FootnoteText {
    pub name: Option<String>,
    pub body: Vec<Piece>,
    pub span: Span,
}

impl Piece {
    fn children(&self) -> &[Piece] {
        match self {
            Piece::Heading(heading) => &heading.text,
            Piece::Link(link) => &link.text,
            Piece::FootnoteText(footnote) => &footnote.body,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Piece>> {
        match self {
            Piece::Heading(heading) => Some(&mut heading.text),
            Piece::Link(link) => Some(&mut link.text),
            Piece::FootnoteText(footnote) => Some(&mut footnote.body),
            _ => None,
        }
    }

    pub fn reference(&self) -> Option<&Reference> {
        match self {
            Piece::Link(link) => Some(&link.reference),
            Piece::Url(reference) => Some(reference),
            _ => None,
        }
    }
}

/// Visits each piece, then those within it. Labels are not visited.
pub fn walk<'a>(pieces: &'a [Piece], visit: &mut impl FnMut(&'a Piece)) {
    for piece in pieces {
        visit(piece);
        walk(piece.children(), visit);
    }
}

/// Like [`walk`], to change them.
pub fn walk_mut(pieces: &mut [Piece], visit: &mut impl FnMut(&mut Piece)) {
    for piece in pieces {
        visit(piece);
        if let Some(children) = piece.children_mut() {
            walk_mut(children, visit);
        }
    }
}

/// The words of some pieces, on one line.
pub fn plain_text(pieces: &[Piece]) -> String {
    squeeze(&raw_text(pieces))
}

/// The words of some pieces, with their white space as it stands.
pub fn raw_text(pieces: &[Piece]) -> String {
    let mut extractor = TextExtractor::default();
    extract_text(pieces, &mut extractor);
    extractor.take()
}

/// Feeds the words of some pieces to `extractor`, as far as they are known before linking.
pub fn extract_text(pieces: &[Piece], extractor: &mut TextExtractor) {
    for piece in pieces {
        match piece {
            Piece::Html(html) => extractor.html(html),
            Piece::Listing(listing) => {
                [" ", &listing.code, " "].into_iter().for_each(|text| extractor.text(text))
            }
            Piece::Caption(caption) => extractor.text(caption.text.as_deref().unwrap_or("")),
            Piece::Heading(heading) => extractor.text(&format!(" {} ", heading.plain_text())),
            Piece::Link(link) => match &link.reference.target {
                Target::Symbol { name, .. } if link.text.is_empty() => extractor.text(name),
                _ => extract_text(&link.text, extractor),
            },
            _ => {}
        }
    }
}
