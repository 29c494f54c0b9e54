//! The syntax of reStructuredText, by docutils' specification. Nothing here knows the document model.
//!
//! A line is a slice of the source without its indentation so far and without trailing spaces. So every
//! piece that the parser returns is a slice too, and its address gives its position.

mod block;
mod explicit;
mod grid_table;
pub mod inline;
pub mod lines;
mod marker;
mod simple_table;
mod table;
mod uri;
mod width;

pub use block::parse;
pub use explicit::{DirectiveBlock, Link, Parts};
pub use marker::Sequence;
pub use table::Table;

/// Lines that are parsed together: a document, a list item, a cell. A blank line is empty.
pub type Lines<'a> = Vec<&'a str>;

/// One block. Those that hold others keep them as lines, which the caller parses in turn.
#[derive(Debug, PartialEq)]
pub enum Block<'a> {
    Paragraph(Lines<'a>),
    Title {
        text: &'a str,
        style: TitleStyle,
    },
    Transition(&'a str),
    Literal(Lines<'a>),
    Doctest(Lines<'a>),
    Quote {
        body: Lines<'a>,
        attribution: Lines<'a>,
    },
    Bullets(Vec<Lines<'a>>),
    Numbered {
        sequence: Sequence,
        start: usize,
        items: Vec<Lines<'a>>,
    },
    Definitions(Vec<Labelled<'a>>),
    Fields(Vec<Labelled<'a>>),
    Options(Vec<Labelled<'a>>),
    /// Lines that start with `|`, each with its indentation.
    Verse(Vec<(usize, Lines<'a>)>),
    Table(Table<'a>),
    /// A footnote or a citation, by the label between its brackets.
    Note(Labelled<'a>),
    /// An anonymous target has no name.
    Target {
        name: Option<String>,
        link: Link,
        line: &'a str,
    },
    Substitution {
        name: &'a str,
        directive: DirectiveBlock<'a>,
    },
    Directive(DirectiveBlock<'a>),
    Comment(Lines<'a>),
    /// What could not be read, and is shown as it was written. Its error is reported.
    Malformed(Lines<'a>),
}

/// A term, field name, option or label, with its body.
#[derive(Debug, PartialEq)]
pub struct Labelled<'a> {
    pub name: &'a str,
    pub body: Lines<'a>,
}

/// The adornment of a title. The order in which styles first appear gives their levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TitleStyle {
    character: u8,
    has_overline: bool,
}

impl TitleStyle {
    /// That of no title.
    pub const NONE: TitleStyle = TitleStyle { character: 0, has_overline: false };
}

#[derive(Debug, PartialEq)]
pub struct SyntaxError<'a> {
    pub at: &'a str,
    pub message: &'static str,
}
