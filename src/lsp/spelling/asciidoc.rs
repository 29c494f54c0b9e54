//! AsciiDoc.

use super::{Slot, Spelling};
use bindery_base::source::Markup;

const STYLES: &[&str] = &[
    "NOTE",
    "TIP",
    "IMPORTANT",
    "WARNING",
    "CAUTION",
    "source",
    "listing",
    "literal",
    "quote",
    "verse",
    "sidebar",
    "example",
    "tabs",
    "%collapsible",
    "discrete",
    "appendix",
    "bibliography",
    "glossary",
    "index",
    "stem",
    "latexmath",
    "wavedrom",
    "bytefield",
];

pub const SPELLING: Spelling = Spelling {
    markup: Markup::AsciiDoc,
    slots: &[
        (Slot::Attribute, r"(?:\{|^ifn?def::(?:[^\[]*[,+])?)(?<name>[A-Za-z0-9_-]*)"),
        (Slot::Region, r#"^include::(?<path>[^\[]+)\[[^\]]*tags?="?(?:[^\],]*;)?!?(?<name>[^\s\];,"]*)"#),
        (Slot::Include, r"^include::(?<name>[^\[]*)"),
        (Slot::Symbol, r"(?:^|[^A-Za-z])sym:(?<name>[^\s\[]*)"),
        (Slot::Citation, r"(?:cite|citenp):[a-z]*\[(?:[^\]]*,\s*)?(?<name>[^\s\],(]*)"),
        (Slot::Anchor, r"(?:<<|xref:|link:)(?<path>[^\s#\[,<>]*)#(?<name>[^\s\[,>]*)"),
        (Slot::AnchorOrLink, r"(?:<<|xref:)(?<name>[^\s\[,<>]*)"),
        (Slot::Image, r"image::?(?<name>[^\s\[]*)"),
        (Slot::Link, r"link:(?<name>[^\s\[]*)"),
        (Slot::Word(STYLES), r"^\[(?<name>[A-Za-z%]*)"),
    ],
    block_slots: &[],
    includes: &[
        r#"^include::(?<name>[^\[\n]+)\[(?:[^\]\n]*tags?="?(?<value>[^\s\];,"]+))?"#,
        r"^:bibtex-file:[ \t]*(?<name>\S+)",
    ],
    ids: &[
        r"\[\[\[?(?<name>[^\s\[\],]+)[\],]",
        r"\[[a-z]*(?:\.[a-z-]+)*#(?<name>[^\s\].,%]+)[^\]\n]*\]",
        r#"\[(?:[^\]\n]*[ ,])?id=["']?(?<name>[^\s\],"']+)"#,
        r"anchor:(?<name>[^\s\[]+)\[",
    ],
    labels: &[],
    attributes: &[r"^:(?<name>[A-Za-z0-9_][A-Za-z0-9_-]*):(?<value>.*)"],
    titles: &[
        r"^(?:=+|#+)[ \t]+(?:\[\[[^\]\n]*\]\][ \t]*)?(?<name>.*?)(?:[ \t]+=+)?[ \t]*(?:\[\[[^\]\n]*\]\][ \t]*)?$",
        r"^(?<name>[^\s\[].*?)[ \t]*$",
    ],
};
