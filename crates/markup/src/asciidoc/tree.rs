//! The blocks of a document, as the parser finds them.

use std::ops::Range;

use super::attributes::Attributes;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;

/// A run of sections that is rendered apart from the rest of its document.
#[derive(Default)]
pub struct Chunk {
    /// The lines that are left once directives and comments are met. Each range in a block is one of this text.
    pub text: Expanded,
    pub blocks: Vec<Block>,
    pub comments: Vec<Span>,
    /// The attributes in force at its start.
    pub attributes: Attributes,
}

#[derive(Hash)]
pub struct Block {
    /// The lines above it that give its title, id and attributes.
    pub metadata: Range<usize>,
    /// Its own lines, with any delimiters.
    pub lines: Range<usize>,
    pub body: Body,
}

#[derive(Hash)]
pub enum Body {
    Paragraph,
    /// A paragraph with no style whose first line is indented.
    Indented,
    /// The paragraph `name - purpose` of a man page, which has no markup.
    ManName,
    /// The text that a list item starts with.
    ItemText,
    /// A block macro or a break.
    Line,
    /// The document's title. The block's lines are its text.
    Title,
    /// A heading, with `leveloffset` added to its level. The block's lines are its text.
    Heading(u8),
    /// The lines between delimiters that are taken as they stand.
    Verbatim(Range<usize>),
    /// The lines between a table's delimiters.
    Table(Range<usize>),
    /// The blocks between delimiters.
    Blocks(Vec<Block>),
    List(ListKind, Vec<Item>),
    /// An attribute entry, with its name and value. `None` unsets.
    Attribute(Box<(String, Option<String>)>),
    /// An index into [`Chunk::comments`].
    Comment(usize),
    /// Metadata that no block follows.
    Nothing,
}

#[derive(Clone, Copy, Hash, PartialEq)]
pub enum ListKind {
    Bullets,
    /// A numbered list, with the style that its marks imply, and the number that the author gave the first item.
    Numbers(&'static str, Option<u32>),
    Terms,
    Callouts,
}

#[derive(Hash)]
pub struct Item {
    pub metadata: Range<usize>,
    pub lines: Range<usize>,
    pub term: Option<Range<usize>>,
    pub blocks: Vec<Block>,
}

impl Block {
    /// A block that has no lines of its own.
    pub fn unseen(body: Body) -> Self {
        Block { metadata: 0..0, lines: 0..0, body }
    }

    /// Whether a reader sees anything of it.
    pub fn is_shown(&self) -> bool {
        !matches!(self.body, Body::Attribute(_) | Body::Comment(_))
    }
}
