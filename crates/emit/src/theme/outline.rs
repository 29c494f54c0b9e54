//! The list of a page's headings.

use bindery_base::html::push_escaped;
use bindery_base::url;
use bindery_link::{PageId, Role, Section, Site, Unit};
use bindery_model::{Element, HeadingKind};

const DEEPEST: usize = 4;

/// Nested lists of links; empty when the page has no headings below its title.
pub fn render(site: &Site, id: PageId) -> String {
    let page = site.page(site.shown_on(id).first().copied().filter(|_| id == site.home()).unwrap_or(id));
    if page.role == Role::Print {
        let chapters = site.unit(id).pages.iter().filter(|page| matches!(page.role, Role::Chapter { .. }));
        return nested(site.unit(id), chapters.filter_map(|chapter| chapter.outline.first()));
    }
    let Some((first, rest)) = page.outline.split_first() else { return String::new() };
    let first_is_title = matches!(page.role, Role::Chapter { .. })
        || first.kind == HeadingKind::Title
        || first.level == 1 && (first.title == page.title || rest.iter().all(|section| section.level > 1));
    let sections = if first_is_title { rest } else { &page.outline };
    nested(
        site.unit(id),
        sections.iter().filter(|section| section.kind != HeadingKind::Discrete && !section.title.is_empty()),
    )
}

/// A heading goes under the nearest one before it of a higher level, however many levels are skipped.
fn nested<'a>(unit: &Unit, sections: impl Iterator<Item = &'a Section>) -> String {
    let mut out = String::new();
    let mut open: Vec<u8> = Vec::new();
    for section in sections {
        let depth = open.iter().take_while(|&&level| level < section.level).count();
        if depth == DEEPEST {
            continue;
        }
        if depth == open.len() {
            out += "<ul>";
        } else {
            open.drain(depth + 1..).for_each(|_| out += "</li></ul>");
            open.pop();
            out += "</li>";
        }
        open.push(section.level);
        out += "<li><a href=\"#";
        let id = unit.element(&section.id).and_then(Element::lasting_id).unwrap_or(&section.id);
        push_escaped(&mut out, &url::encode_fragment(id));
        out += "\">";
        push_escaped(&mut out, &section.title);
        out += "</a>";
    }
    out + &"</li></ul>".repeat(open.len())
}
