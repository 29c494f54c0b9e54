//! What an element is.

use super::{LabelStyle, Link, Listing, Reference, Target};
use bindery_base::diagnostic::Span;

/// The kind of an element. Large details are boxed, which keeps the list of elements small.
#[derive(Clone, Debug)]
pub enum Kind {
    Paragraph,
    /// A paragraph that keeps its line ends and indentation.
    Verse,
    /// Sections are not elements: a heading's section runs to the next heading of its level or higher.
    Heading(Box<Heading>),
    /// The title of the block that it is a child of: a table's or figure's caption, a tab's label, or the
    /// summary of a folded block.
    Title(Option<Box<Caption>>),
    /// Blocks that share an id, classes or a title.
    Group,
    Quote,
    /// Who said a quote, as its last child.
    Attribution,
    Admonition(Box<Admonition>),
    Sidebar,
    Example,
    /// A picture, listing or diagram with its `Title`, which stands before or after it.
    Figure,
    Folded {
        is_open: bool,
    },
    /// Holds `Tab`s, each of which starts with its `Title`.
    Tabs,
    Tab,
    /// Holds `Item`s. Those of a tight list hold their text with no `Paragraph` around it.
    List(List),
    Item,
    /// Holds `Term`s and `Description`s.
    Terms,
    Term,
    Description,
    /// Holds a `Title` if it has one, and `Rows`, which hold `Row`s, which hold `Cell`s.
    Table(Box<Table>),
    Rows(TablePart),
    Row,
    Cell(Cell),
    /// Code to highlight. It has no children.
    Listing(Box<Listing>),
    /// Lines that keep their spacing and hold spans, as a parsed literal does.
    Preformatted {
        is_listing: bool,
    },
    /// Holds a display `Formula` that is a block of its own.
    Equation,
    /// Its text is the words in the picture.
    Diagram(Box<Diagram>),
    Rule,
    PageBreak,
    /// The text of a footnote. Layout moves it into the `Footnotes` at the foot of its page.
    Footnote(Box<Footnote>),
    Footnotes,

    /// A list of the document's sections, down to a heading level.
    Contents {
        deepest: u8,
    },
    /// The pages under this one. It has no children: the linker makes what it shows.
    Pages(Box<super::PageList>),
    /// The pages that mention a symbol.
    Mentions(Box<Mentions>),
    /// A markup leaves it empty, and the index pass fills it.
    Index,
    /// Where the citation pass lists the works cited.
    Bibliography,
    Setting(Box<Setting>),
    Comment(Box<Comment>),

    Emphasis,
    Strong,
    Code,
    Deleted,
    Inserted,
    Marked,
    Superscript,
    Subscript,
    Keyboard,
    /// A button or menu of a program.
    Control,
    /// The title of a work.
    Work,
    /// A word that its `title` attribute spells out.
    Abbreviation,
    /// Its text is a date in ISO form.
    Date,
    /// Text with an id or classes. With no children, it is a mere anchor.
    Span,
    /// Source that could not be rendered. It has been reported.
    Unrendered,
    LineBreak,
    /// Where a long word may wrap.
    WordBreak,
    /// Starts an item of a checklist.
    Checkbox {
        is_checked: bool,
    },
    /// A callout's number within `Preformatted` text.
    Callout(u32),
    Link(Box<Link>),
    Image(Box<Image>),
    Player(Box<Player>),
    /// Its text is its source.
    Formula(Box<Formula>),
    /// One with no name belongs to the next `Footnote` with none. Layout puts the link to that within it.
    FootnoteMark(Box<Footnote>),
    /// The citation pass makes a link of it.
    Citation(Box<Citation>),
    /// A place that the index lists. It has no children, and the index pass gives it an id.
    IndexTerm(Box<IndexTerm>),
    /// One token of an author's own HTML. It has no children; the text between tags is ordinary text.
    Html(Box<Html>),
}

impl Kind {
    pub fn heading(level: u8, kind: HeadingKind) -> Kind {
        Kind::Heading(Box::new(Heading { level, kind, number: String::new() }))
    }

    pub fn link(target: Target, span: Span) -> Kind {
        Kind::Link(Box::new(Link { reference: Reference { target, span }, style: LabelStyle::Title }))
    }

    pub fn list(marker: Marker) -> Kind {
        Kind::List(List { marker, start: None, is_reversed: false })
    }

    /// Whether it stands apart from the text around it.
    #[rustfmt::skip]
    pub fn is_block(&self) -> bool {
        use Kind::*;
        matches!(
            self,
            Paragraph | Verse | Heading(_) | Title(_) | Group | Quote | Attribution | Admonition(_)
            | Sidebar | Example | Figure | Folded { .. } | Tabs | Tab | List(_) | Item
            | Terms | Term | Description | Table(_) | Rows(_) | Row | Cell(_) | Listing(_)
            | Preformatted { .. } | Equation | Diagram(_) | Rule | PageBreak | Footnotes | Contents { .. } | Pages(_)
            | Mentions(_) | Index | Bibliography
        )
    }

    /// Visits what it refers to, and says whether the page shows that rather than leading to it.
    pub fn references<'a>(&'a self, visit: &mut impl FnMut(&'a Reference, bool)) {
        match self {
            Kind::Link(link) => visit(&link.reference, false),
            Kind::Image(image) => visit(&image.source, true),
            Kind::Pages(list) => list
                .entries
                .iter()
                .filter(|entry| !entry.is_pattern)
                .for_each(|entry| visit(&entry.reference, false)),
            Kind::Player(player) => {
                player.poster.iter().chain([&player.source]).for_each(|url| visit(url, true))
            }
            Kind::Html(html) => {
                let Html::Start { attributes, .. } = &**html else { return };
                for (_, value) in attributes {
                    let HtmlValue::Urls(urls) = value else { continue };
                    urls.iter().for_each(|(url, _)| visit(url, true));
                }
            }
            _ => {}
        }
    }

    /// Like [`Kind::references`], to change them.
    pub fn references_mut(&mut self, visit: &mut impl FnMut(&mut Reference)) {
        match self {
            Kind::Link(link) => visit(&mut link.reference),
            Kind::Image(image) => visit(&mut image.source),
            Kind::Pages(list) => list.entries.iter_mut().for_each(|entry| visit(&mut entry.reference)),
            Kind::Player(player) => player.poster.iter_mut().chain([&mut player.source]).for_each(visit),
            Kind::Html(html) => {
                let Html::Start { attributes, .. } = &mut **html else { return };
                for (_, value) in attributes {
                    let HtmlValue::Urls(urls) = value else { continue };
                    urls.iter_mut().for_each(|(url, _)| visit(url));
                }
            }
            _ => {}
        }
    }
}

#[derive(Clone, Debug)]
pub struct Heading {
    /// 1 to 6.
    pub level: u8,
    pub kind: HeadingKind,
    /// What precedes the text, such as "2.1. ". Set by the numbering pass.
    pub number: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HeadingKind {
    /// The title of a document that says so, as an AsciiDoc header does.
    Title,
    Section,
    Appendix,
    /// A preface, glossary, bibliography, index or the like, which has no number.
    Special,
    /// Stands within a block or outside the tree of sections: it has no number, and no page starts at it.
    Discrete,
}

/// The number before a title, such as "Table 3. ".
#[derive(Clone, Debug)]
pub struct Caption {
    /// The counter: "table", "figure", "example" or "listing".
    pub counter: &'static str,
    /// Set by the numbering pass, unless the author gave it.
    pub text: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Admonition {
    /// The admonition's kind, in lower case, such as "note".
    pub kind: String,
    /// Such as "Note".
    pub label: String,
}

#[derive(Clone, Copy, Debug)]
pub struct List {
    pub marker: Marker,
    /// The number of the first item, if the author gave one.
    pub start: Option<i32>,
    pub is_reversed: bool,
}

/// What stands before each item of a list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Marker {
    /// The usual bullet for the list's depth.
    Bullet,
    Disc,
    Circle,
    Square,
    None,
    Decimal,
    /// 01, 02
    PaddedDecimal,
    LowerAlpha,
    UpperAlpha,
    LowerRoman,
    UpperRoman,
    LowerGreek,
    /// The numbers of a listing's callouts.
    Callout,
}

impl Marker {
    pub fn is_numbered(self) -> bool {
        !matches!(self, Marker::Bullet | Marker::Disc | Marker::Circle | Marker::Square | Marker::None)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// Each column's share of the width, in per cent. Empty if the author gave none.
    pub widths: Vec<f64>,
    /// Its rules and stripes, such as "frame-none" or "grid-rows".
    pub look: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TablePart {
    Head,
    Body,
    Foot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell {
    pub is_header: bool,
    pub across: Alignment,
    pub down: Alignment,
    /// How many columns and rows it spans.
    pub columns: u16,
    pub rows: u32,
}

impl Cell {
    pub const DATA: Cell =
        Cell { is_header: false, across: Alignment::Start, down: Alignment::Start, columns: 1, rows: 1 };
    pub const HEADER: Cell = Cell { is_header: true, ..Cell::DATA };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Left, or top.
    Start,
    Center,
    End,
}

#[derive(Clone, Debug)]
pub struct Diagram {
    pub svg: String,
    /// The description that it was drawn from. A generated encoding has none.
    pub source: Option<Listing>,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub notation: Notation,
    /// It is set on a line of its own.
    pub is_display: bool,
    /// `None` if it is wrong, so that its source is shown.
    pub mathml: Option<String>,
}

/// The language that a formula is written in.
/// The language that a formula is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Latex,
    AsciiMath,
}

#[derive(Clone, Debug, Default)]
pub struct Footnote {
    pub name: Option<String>,
    /// Set by layout, unless nothing refers to the text or the mark has none.
    pub number: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Mentions {
    /// The symbol, as `SOURCE:NAME`.
    pub symbol: String,
}

/// Steers the numbering pass from here on, as an AsciiDoc attribute entry does.
#[derive(Clone, Debug)]
pub struct Setting {
    pub name: String,
    /// `None` unsets.
    pub value: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Comment {
    pub text: String,
    /// It was written as HTML, and so stays in the page's source.
    pub is_html: bool,
}

/// Its `width`, `height` and `title` are among the element's attributes.
#[derive(Clone, Debug)]
pub struct Image {
    pub source: Reference,
    pub description: String,
}

/// Its `width` and `height` are among the element's attributes, as are flags such as `controls`.
#[derive(Clone, Debug)]
pub struct Player {
    pub medium: Medium,
    pub source: Reference,
    pub poster: Option<Reference>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Audio,
    Video,
    /// Another site's page that plays a video.
    Hosted,
}

#[derive(Clone, Debug)]
pub struct Citation {
    pub key: String,
    /// It names its authors as part of the sentence.
    pub is_narrative: bool,
}

#[derive(Clone, Debug)]
pub struct IndexTerm {
    /// The terms, from the primary term down.
    pub levels: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Html {
    /// Its `id` is the element's anchor.
    Start {
        name: String,
        attributes: Vec<(String, HtmlValue)>,
        is_self_closing: bool,
    },
    End {
        name: String,
    },
    /// What is no text for readers: the inside of a script or style sheet, or a declaration.
    Verbatim(String),
}

#[derive(Clone, Debug)]
pub enum HtmlValue {
    Text(String),
    /// One URL, or the candidates of a `srcset`, each with the size that follows it.
    Urls(Vec<(Reference, String)>),
}
