//! The tag for each kind of element.

use bindery_model::{Alignment, Cell, Element, Kind, Marker, TablePart};

pub struct Tag {
    pub name: &'static str,
    pub class: &'static str,
    /// Each with a space before it.
    pub attributes: &'static str,
    /// What follows the start tag.
    pub start: &'static str,
    /// The end tag, if any, with what stands around it.
    pub end: &'static str,
}

macro_rules! inline {
    ($name:literal) => {
        inline!($name, "")
    };
    ($name:literal, $class:literal) => {
        Tag { name: $name, class: $class, attributes: "", start: "", end: concat!("</", $name, ">") }
    };
}

macro_rules! block {
    ($name:literal) => {
        block!($name, "")
    };
    ($name:literal, $class:literal) => {
        Tag { end: concat!("</", $name, ">\n"), ..inline!($name, $class) }
    };
}

/// `None` for an element that shows nothing, or that the writer has a method for.
pub fn of(element: Element, parent: Option<&Kind>) -> Option<Tag> {
    Some(match element.kind() {
        Kind::Paragraph => block!("p"),
        Kind::Verse => Tag { attributes: " style=\"white-space:pre-wrap\"", ..block!("p", "verse") },
        Kind::Title(_) => match parent {
            Some(Kind::Table(_)) => block!("caption"),
            Some(Kind::Figure) => block!("figcaption"),
            Some(Kind::Folded { .. }) => block!("summary"),
            Some(Kind::Tab) => block!("p", "tab-label"),
            _ => block!("p", "title"),
        },
        Kind::Group => block!("div"),
        Kind::Quote => Tag { start: "\n", ..block!("blockquote") },
        Kind::Attribution => block!("footer"),
        Kind::Admonition(_) => Tag { attributes: " role=\"note\"", ..block!("div", "admonition") },
        Kind::Sidebar => block!("aside", "sidebar"),
        Kind::Example => block!("div", "example"),
        Kind::Figure => block!("figure"),
        Kind::Folded { is_open } => {
            Tag { attributes: if *is_open { " open" } else { "" }, ..block!("details") }
        }
        Kind::Tabs => block!("div", "tabs"),
        Kind::Tab => block!("section", "tab"),
        Kind::List(list) => Tag { start: "\n", ..list_tag(list.marker) },
        Kind::Item | Kind::Footnote(_) => block!("li"),
        Kind::Terms => Tag { start: "\n", ..block!("dl") },
        Kind::Term => block!("dt"),
        Kind::Description => block!("dd"),
        Kind::Rows(TablePart::Head) => block!("thead"),
        Kind::Rows(TablePart::Body) => block!("tbody"),
        Kind::Rows(TablePart::Foot) => block!("tfoot"),
        Kind::Row => block!("tr"),
        Kind::Cell(Cell { is_header: true, .. }) => inline!("th"),
        Kind::Cell(_) => inline!("td"),
        Kind::Preformatted { is_listing: false } => inline!("pre"),
        Kind::Preformatted { is_listing: true } => Tag {
            attributes: " tabindex=\"0\"",
            start: "<code>",
            end: "</code></pre>\n",
            ..block!("pre", "listing")
        },
        Kind::Equation => block!("div", "math"),
        Kind::Diagram(_) => Tag { attributes: " tabindex=\"0\"", ..block!("div", "diagram") },
        Kind::Rule => Tag { end: "\n", ..block!("hr") },
        Kind::PageBreak => block!("div", "page-break"),
        Kind::Footnotes => {
            Tag { start: "<ol>\n", end: "</ol></section>\n", ..block!("section", "footnotes") }
        }
        Kind::Index => block!("div", "index"),

        Kind::Emphasis => inline!("em"),
        Kind::Strong => inline!("strong"),
        Kind::Code => inline!("code"),
        Kind::Deleted => inline!("del"),
        Kind::Inserted => inline!("ins"),
        Kind::Marked => inline!("mark"),
        Kind::Superscript => inline!("sup"),
        Kind::Subscript => inline!("sub"),
        Kind::Keyboard => inline!("kbd"),
        Kind::Control => inline!("b"),
        Kind::Work => inline!("cite"),
        Kind::Abbreviation => inline!("abbr"),
        Kind::Date => inline!("time"),
        Kind::Span | Kind::IndexTerm(_) => inline!("span"),
        Kind::Unrendered | Kind::Citation(_) => inline!("span", "fault"),
        Kind::LineBreak => Tag { end: "", ..inline!("br") },
        Kind::WordBreak => Tag { end: "", ..inline!("wbr") },
        Kind::Checkbox { is_checked: true } => Tag {
            attributes: " type=\"checkbox\" aria-label=\"Done\" disabled checked",
            end: " ",
            ..inline!("input")
        },
        Kind::Checkbox { is_checked: false } => Tag {
            attributes: " type=\"checkbox\" aria-label=\"To do\" disabled",
            end: " ",
            ..inline!("input")
        },
        Kind::Callout(_) => inline!("span", "callout"),
        Kind::FootnoteMark(_) => inline!("sup", "footnote-mark"),

        Kind::Heading(_) | Kind::Table(_) | Kind::Listing(_) | Kind::Contents { .. } | Kind::Mentions(_) => {
            return None;
        }
        Kind::Link(_) | Kind::Image(_) | Kind::Player(_) | Kind::Formula(_) | Kind::Html(_) => return None,
        Kind::Pages(_) | Kind::Bibliography | Kind::Setting(_) | Kind::Comment(_) => return None,
    })
}

fn list_tag(marker: Marker) -> Tag {
    let attributes = match marker {
        Marker::Callout => return block!("ol", "callouts"),
        Marker::Bullet | Marker::Decimal => "",
        Marker::Disc => " style=\"list-style-type:disc\"",
        Marker::Circle => " style=\"list-style-type:circle\"",
        Marker::Square => " style=\"list-style-type:square\"",
        Marker::None => " style=\"list-style-type:none\"",
        Marker::PaddedDecimal => " style=\"list-style-type:decimal-leading-zero\"",
        Marker::LowerGreek => " style=\"list-style-type:lower-greek\"",
        Marker::LowerAlpha => " type=\"a\"",
        Marker::UpperAlpha => " type=\"A\"",
        Marker::LowerRoman => " type=\"i\"",
        Marker::UpperRoman => " type=\"I\"",
    };
    Tag { attributes, ..if marker.is_numbered() { block!("ol") } else { block!("ul") } }
}

/// The classes that align a cell.
pub fn alignment(cell: Cell) -> [&'static str; 2] {
    let class = |alignment, center, end| match alignment {
        Alignment::Start => "",
        Alignment::Center => center,
        Alignment::End => end,
    };
    [class(cell.across, "align-center", "align-right"), class(cell.down, "valign-middle", "valign-bottom")]
}

/// Visits the attributes whose values come from the element.
pub fn computed_attributes(element: Element, visit: &mut impl FnMut(&str, &str)) {
    match element.kind() {
        Kind::List(list) => {
            list.start.into_iter().for_each(|start| visit("start", &start.to_string()));
            if list.is_reversed {
                visit("reversed", "");
            }
        }
        Kind::Cell(cell) => {
            for (name, span) in [("colspan", cell.columns.into()), ("rowspan", cell.rows)] {
                if span > 1 {
                    visit(name, &span.to_string());
                }
            }
        }
        Kind::Tab => visit("data-tab", &element.title().map(|title| title.plain_text()).unwrap_or_default()),
        Kind::Footnote(footnote) => {
            footnote.number.into_iter().for_each(|number| visit("value", &number.to_string()))
        }
        Kind::Date => visit("datetime", element.children().text()),
        Kind::Callout(number) => {
            visit("data-n", &number.to_string());
            visit("role", "img");
            visit("aria-label", &format!("Callout {number}"));
        }
        _ => {}
    }
}
