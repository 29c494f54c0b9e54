//! Names and the references to them, which the linker binds.

use std::sync::Arc;

use super::Content;
use bindery_base::diagnostic::Span;

/// An id, on the element that has it.
#[derive(Clone, Debug)]
pub struct Anchor {
    /// The linker empties it when the document has that id already.
    pub id: String,
    /// The id was made from a heading's words, and the linker numbers it if it is taken.
    pub repeats: Option<Repeats>,
    /// A second id of a heading under a version, which a later release cannot take. The heading holds its anchor.
    pub lasting: Option<String>,
    pub label: Label,
    pub symbol: Option<Definition>,
    /// Made by Bindery for its own links, as for an index, and so not listed in `urls.txt`.
    pub internal: bool,
    pub span: Span,
}

impl Anchor {
    pub fn new(id: impl Into<String>, span: Span) -> Self {
        Anchor {
            id: id.into(),
            repeats: None,
            lasting: None,
            label: Label::default(),
            symbol: None,
            internal: false,
            span,
        }
    }

    /// The id `stem` if that is free, and else the first free one that `repeats` gives.
    pub fn generated(stem: impl Into<String>, repeats: Repeats, span: Span) -> Self {
        Anchor { repeats: Some(repeats), ..Anchor::new(stem, span) }
    }

    pub fn internal(id: impl Into<String>, span: Span) -> Self {
        Anchor { internal: true, ..Anchor::new(id, span) }
    }
}

/// How a generated id is numbered when it is taken: `-1`, `-2` on GitHub, and `_2`, `_3` in Asciidoctor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeats {
    pub separator: Option<char>,
    pub first: u32,
}

impl Repeats {
    pub const GITHUB: Repeats = Repeats { separator: Some('-'), first: 1 };
}

/// What a link with no text of its own shows for its target, besides that one's heading or title.
#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The name by which any document may link to it, in lower case.
    pub name: Option<String>,
    /// Wins over the rest.
    pub reftext: Option<Box<Content>>,
    /// Such as "Section 2.1" or "Table 3". Set by the numbering pass.
    pub signifier: Option<String>,
    /// The title is shown in italics rather than quotes, as a chapter's is. Set by the numbering pass.
    pub emphasized: bool,
}

/// A symbol that a page defines at a heading or anchor.
#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    /// Such as "relocation".
    pub kind: String,
}

/// A link. With no children, it shows its target's [`Label`] or the symbol's name.
#[derive(Clone, Debug)]
pub struct Link {
    pub reference: Reference,
    pub style: LabelStyle,
}

/// How much of a [`Label`] a link shows: AsciiDoc's `xrefstyle`, and `Title` when that is unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelStyle {
    Title,
    Basic,
    Short,
    Full,
    /// The link's own text, with `()` after it if the target is a function.
    Call,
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
    Document {
        path: String,
        id: Option<String>,
    },
    /// A file that is published for this link, wherever it lies. The URL starts from the document.
    Download(String),
    Name(super::Name),
    /// `NAME` or `SOURCE:NAME`.
    Symbol {
        name: String,
        scope: Option<Arc<str>>,
        form: SymbolForm,
    },
}

impl Target {
    /// The URL, id, path or name as its author wrote it.
    pub fn written(&self) -> &str {
        match self {
            Target::Url(text) | Target::DocumentUrl(text) | Target::Id(text) | Target::Download(text) => text,
            Target::Name(name) => &name.text,
            Target::Document { path: text, .. } | Target::Symbol { name: text, .. } => text,
        }
    }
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
