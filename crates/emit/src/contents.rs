//! The list of a document's sections.

use bindery_link::Unit;
use bindery_model::{Builder, Content, HeadingKind, Kind, Marker, Target};

/// Nested lists of links to the headings, down to the level `deepest`.
pub fn list(unit: &Unit, deepest: u8) -> Content {
    let mut out = Builder::default();
    // The level of the open item in each open list.
    let mut open: Vec<u8> = Vec::new();
    for (position, section) in unit.pages.iter().flat_map(|page| &page.outline).enumerate() {
        let is_title =
            section.kind == HeadingKind::Title || position == 0 && section.title == unit.pages[0].title;
        if is_title || section.level > deepest || section.kind == HeadingKind::Discrete {
            continue;
        }
        while open.len() > 1 && open[open.len() - 2] >= section.level {
            open.pop();
            out.close();
            out.close();
        }
        match open.last_mut() {
            Some(level) if *level >= section.level => {
                *level = section.level;
                out.close();
            }
            _ => {
                open.push(section.level);
                out.open(Kind::list(Marker::Bullet));
            }
        }
        out.open(Kind::Item);
        out.text_in(Kind::link(Target::Id(section.id.clone()), unit.span.clone()), &section.title);
    }
    out.finish().0
}
