//! Markdown, with the dialects of mdBook, Hugo, MkDocs and MyST.

use super::{Slot, Spelling};
use bindery_base::source::Markup;

pub const SPELLING: Spelling = Spelling {
    markup: Markup::Markdown,
    slots: &[
        (Slot::Region, r"\{\{\s*#(?:\w+_)?include\s+(?<path>[^\s:}]+):(?<name>[^\s:}]*)"),
        (Slot::Region, r#"--8<--\s+"(?<path>[^":]+):(?<name>[^":]*)"#),
        (
            Slot::Include,
            r#"(?:\{\{\s*#(?:(?:\w+_)?include|playground)\s+|\[include "|--8<--\s+")(?<name>[^\s"}]*)"#,
        ),
        (Slot::Attribute, r"\{\{\s*#attr\s+(?<name>[^\s}]*)"),
        (Slot::Word(&["include", "attr"]), r"\{\{\s*#(?<name>[a-z]*)"),
        (Slot::Anchor, r##"\{\{[<%]\s*(?:rel)?ref\s+"(?<path>[^"#]*)#(?<name>[^"]*)"##),
        (Slot::Link, r#"\{\{[<%]\s*(?:rel)?ref\s+"(?<name>[^"]*)"#),
        (Slot::Component, r"(?:\{\{[<%]\s*/?|^[\s>]*(?:!!!|\?\?\?\+?)\s+)(?<name>[a-z-]*)"),
        (Slot::Directive, r"^[\s>]*(?:```+|:::+)\{(?<name>[a-z:-]*)"),
        (
            Slot::Include,
            r"(?:(?:```|:::)\{(?:literal)?include\}\s+|\{download\}`(?:[^`<]*<)?)(?<name>[^\s`<>]*)",
        ),
        (Slot::Image, r"(?:```|:::)\{(?:image|figure)\}\s+(?<name>\S*)"),
        (Slot::SiteLabel, r"\{(?:ref|numref|any)\}`(?:[^`<]*<)?(?<name>[^`<>]*)"),
        (Slot::Document, r"\{doc\}`(?:[^`<]*<)?(?<name>[^`<>]*)"),
        (Slot::Citation, r"\{cite(?::[a-z]+)?\}`(?:[^`]*,\s*)?(?<name>[^\s`,]*)"),
        (
            Slot::Object,
            r"[{:](?<path>option|envvar|confval|term|token|func|class|meth|attr|mod|data|macro|struct|member|type|var|enum)\}`(?:[^`<]*<)?~?(?<name>[^`<>]*)",
        ),
        (Slot::Attribute, r"\{\{ (?<name>[A-Za-z_]*)"),
        (
            Slot::Word(&["NOTE", "TIP", "IMPORTANT", "WARNING", "CAUTION"]),
            r"^\s*>[\s>]*\[!(?<name>[A-Za-z]*)",
        ),
        (Slot::Symbol, r"[(<]sym:(?<name>[^\s)>]*)"),
        (Slot::Anchor, r##"(?:\]\(<?|^\s*\[[^\]^]+\]:\s+<?|href=")(?<path>[^\s#)"]*)#(?<name>[^\s)">]*)"##),
        (Slot::Image, r#"(?:!\[[^\]]*\]\(<?|src=")(?<name>[^\s)"]*)"#),
        (Slot::Link, r#"(?:\]\(<?|^\s*\[[^\]^]+\]:\s+<?|href=")(?<name>[^\s)"]*)"#),
        (Slot::Label, r"\]\[(?<name>[^\]\[]*)"),
        (Slot::Citation, r"\[(?:[^\]]*;\s*)?@(?<name>[^\s\];,]*)"),
        (Slot::Symbol, r"\[`(?<name>[^\s\]`]*)"),
        (Slot::LabelOrSymbol, r"(?:^|[^\\A-Za-z0-9])\[(?<name>[^\s\]\[]+)"),
    ],
    block_slots: &[(
        Slot::Document,
        r"(?:```|:::)\{toctree\}.*\n(?:(?:[^`:\n].*|:[a-z].*)?\n)*(?:[^\n<:`]*<)?(?<name>[^\s<>:`]*)",
    )],
    includes: &[
        r"(?:```|:::)\{(?:literal)?include\}[ \t]+(?<name>\S+)",
        r"(?:^|[^\\])\{\{\s*#(?:(?:\w+_)?include|playground)\s+(?<name>[^\s:}]+)(?::(?<value>[^\s:}]+))?",
        r#"\[include "(?<name>[^"\n]+)"\]"#,
        r#"--8<--\s+"(?<name>[^":\n]+)(?::(?<value>[^":\n]+))?"#,
    ],
    ids: &[
        r"^[ \t]*\((?<name>[^()\n]+)\)=[ \t]*$",
        r"^[ \t]*:(?:name|label):[ \t]+(?<name>.*\S)",
        r"\{:?(?:[^{}\n]*\s)?#(?<name>[^\s}]+)[^{}\n]*\}",
        r#"<[^<>]*\s(?:id|name)=["']?(?<name>[^\s"'>]+)"#,
    ],
    labels: &[r"^ {0,3}\[(?<name>[^\]\n]+)\]:(?<value>.*)"],
    attributes: &[],
    titles: &[
        r"^[ \t>*+-]*#{1,6}[ \t]+(?<name>.*?)(?:[ \t]+#+)?[ \t]*(?:\{[ :]*(?:[#.]|[a-z]+=)[^{}\n]*\}[ \t]*)?$",
        r"^[ \t>]*(?<name>\S.*?)[ \t]*(?:\{[ :]*[#.][^{}\n]*\}[ \t]*)?\n[ \t>]*[=-]+[ \t]*$",
        r"<h[1-6][^>]*>\s*(?<name>.*?)\s*</h",
    ],
};
