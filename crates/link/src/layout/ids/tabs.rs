//! The ids of tabs, by which a link opens one.

use rustc_hash::FxHashSet;

use super::Numberer;
use bindery_base::config::TabIds;
use bindery_model::slug::styled_anchor;
use bindery_model::{Anchor, Content, ElementId, Kind, Nodes};

/// Call this once the other ids are settled, since a tab's id may repeat its heading's and must yield to it.
pub fn add(body: &mut Content, rule: &TabIds) {
    let mut sets = Vec::new();
    find_sets(body.nodes(), None, &mut sets);
    if sets.is_empty() {
        return;
    }
    let taken: FxHashSet<String> =
        body.elements().filter_map(|element| element.id()).map(String::from).collect();
    let mut numberer = Numberer { taken, ..Numberer::default() };
    let mut anchors = Vec::new();
    for ((set, heading), set_number) in sets.into_iter().zip(1..) {
        let tabs = body.element(set).children().elements().filter(|tab| matches!(tab.kind(), Kind::Tab));
        for (tab, number) in tabs.zip(1..) {
            let Some(span) = tab.span().filter(|_| tab.id().is_none()).cloned() else { continue };
            let mut anchor = match &rule.from_label {
                // A number changes with each set that is added above, so no release is held to it.
                None => {
                    Anchor { internal: true, ..Anchor::new(format!("__tabbed_{set_number}_{number}"), span) }
                }
                Some(style) => {
                    let label = tab.title().map(|title| title.words()).unwrap_or_default();
                    // An icon is a character here, and no text to MkDocs.
                    let label = label.trim_matches(|c: char| !c.is_ascii() && !c.is_alphanumeric());
                    let mut anchor = styled_anchor(label, style, span);
                    if let Some(heading) = heading.filter(|_| rule.after_heading) {
                        anchor.id = format!("{heading}{}{}", style.separator, anchor.id);
                    }
                    anchor
                }
            };
            anchor.id = numberer.next(&anchor);
            anchors.push((tab.place(), anchor));
        }
    }
    for (tab, anchor) in anchors {
        body.element_mut(tab).attributes_mut().anchor = Some(anchor);
    }
}

/// Each set of tabs, with the id of the heading above it. A heading within a block counts only in that block.
fn find_sets<'a>(
    nodes: Nodes<'a>,
    mut heading: Option<&'a str>,
    sets: &mut Vec<(ElementId, Option<&'a str>)>,
) {
    for element in nodes.elements() {
        match element.kind() {
            Kind::Heading(_) => heading = element.id(),
            Kind::Tabs => sets.push((element.place(), heading)),
            _ => {}
        }
        find_sets(element.children(), heading, sets);
    }
}
