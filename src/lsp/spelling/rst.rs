//! reStructuredText, with Sphinx's roles and directives.

use super::{Slot, Spelling};
use bindery_base::source::Markup;

pub const SPELLING: Spelling = Spelling {
    markup: Markup::Rst,
    slots: &[
        (Slot::SiteLabel, r":(?:ref|numref|any):`(?:[^`<]*<)?(?<name>[^`<>]*)"),
        (Slot::Document, r":doc:`(?:[^`<]*<)?(?<name>[^`<>]*)"),
        (Slot::Include, r"(?::download:`(?:[^`<]*<)?|\.\. (?:literal)?include::\s+)(?<name>[^\s`<>]*)"),
        (Slot::Citation, r":cite(?::[a-z]+)?:`(?:[^`]*,\s*)?(?<name>[^\s`,]*)"),
        (
            Slot::Object,
            r":(?<path>option|envvar|confval|term|token|func|class|meth|attr|mod|data|macro|struct|member|type|var|enum):`(?:[^`<]*<)?~?(?<name>[^`<>]*)",
        ),
        (Slot::Image, r"\.\. (?:\|[^|]+\| )?(?:image|figure)::\s+(?<name>\S*)"),
        (Slot::Directive, r"^\s*\.\. (?:\|[^|]+\| )?(?<name>[a-z][a-z:-]*)"),
        (Slot::Attribute, r"(?:^|[\s(])\|(?<name>[^\s|]*)"),
        (Slot::Label, r"(?:^|\s)\[(?<name>[^\s\]]*)"),
        (Slot::Role, r"(?:\S\s|\():(?<name>[a-z]*)"),
    ],
    block_slots: &[(
        Slot::Document,
        r"^ *\.\. toctree::.*\n(?:(?:[ \t]+.*)?\n)*[ \t]+(?:[^\n<:]*<)?(?<name>[^\s<>:]*)",
    )],
    includes: &[r"\.\. (?:literal)?include::[ \t]+(?<name>\S+)"],
    ids: &[r"^[ \t]*\.\. _`?(?<name>[^\n`]+?)`?:[ \t]*$", r"^[ \t]+:(?:name|label):[ \t]+(?<name>.*\S)"],
    labels: &[r"^[ \t]*\.\. \[(?<name>[^\]\s]+)\](?<value>.*)"],
    attributes: &[r"^[ \t]*\.\. \|(?<name>[^|\n]+)\|(?:[ \t]+replace::)?(?<value>.*)"],
    titles: &[r"^[ \t]*(?<name>.*[^[:punct:]\s].*?)[ \t]*$"],
};
