//! The styles that a block may have.

use bindery_draw::diagram::DiagramKind;

/// Kinds of diagram that stay listings, for a site's own script to draw.
#[rustfmt::skip]
const UNDRAWN: &[&str] = &[
    "a2s", "actdiag", "blockdiag", "bpmn", "d2", "dbml", "ditaa", "dot", "erd", "gnuplot", "graphviz", "mermaid",
    "mscgen", "nomnoml", "nwdiag", "packetdiag", "pikchr", "plantuml", "rackdiag", "seqdiag", "structurizr",
    "svgbob", "symbolator", "tikz", "vega", "vegalite",
];

#[rustfmt::skip]
const OF_LISTS: &[&str] = &[
    "arabic", "bibliography", "checklist", "circle", "decimal", "disc", "glossary", "horizontal", "inline",
    "loweralpha", "lowergreek", "lowerroman", "no-bullet", "none", "ordered", "qanda", "square", "tabs",
    "unnumbered", "unordered", "unstyled", "upperalpha", "upperroman",
];

#[rustfmt::skip]
const OF_BLOCKS: &[&str] = &[
    "abstract", "comment", "discrete", "example", "float", "normal", "open", "partintro", "quote", "sidebar", "table",
];

pub const ADMONITIONS: [&str; 5] = ["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"];

pub fn is_diagram(style: &str) -> bool {
    DiagramKind::named(style).is_some() || UNDRAWN.contains(&style)
}

pub fn is_math(style: &str) -> bool {
    matches!(style, "stem" | "latexmath" | "asciimath")
}

/// Whether a paragraph or open block of this style holds lines that are taken as they stand.
pub fn is_verbatim(style: &str) -> bool {
    matches!(style, "source" | "listing" | "literal" | "pass" | "verse")
        || is_math(style)
        || is_diagram(style)
}

pub fn is_known(style: &str) -> bool {
    is_verbatim(style) || [OF_LISTS, OF_BLOCKS, &ADMONITIONS].iter().any(|styles| styles.contains(&style))
}
