//! The index, gathered from the terms of a whole document.

use std::collections::BTreeMap;

use bindery_base::diagnostic::Span;
use bindery_model::{Anchor, Builder, Content, Document, Kind, Marker, Target};

#[derive(Default)]
struct IndexedTerm {
    /// The first use in each section.
    uses: Vec<Use>,
    /// The terms below this one, by the term in lower case, then as written.
    within: BTreeMap<(String, String), IndexedTerm>,
}

struct Use {
    /// How many headings precede it, or in the index of a site how many pages.
    section: usize,
    title: String,
    target: Target,
    span: Span,
}

impl IndexedTerm {
    fn at(&mut self, levels: &[String]) -> &mut IndexedTerm {
        levels
            .iter()
            .fold(self, |entry, level| entry.within.entry((level.to_lowercase(), level.clone())).or_default())
    }
}

/// The index of several pages, each given with its path and title. `None` if they have no terms.
pub fn of_pages<'a>(pages: impl Iterator<Item = (&'a str, &'a str, &'a Content)>) -> Option<Content> {
    let mut index = IndexedTerm::default();
    for (section, (path, title, body)) in pages.enumerate() {
        for element in body.elements() {
            let (Kind::IndexTerm(term), Some(anchor)) = (element.kind(), element.anchor()) else { continue };
            let uses = &mut index.at(&term.levels).uses;
            if uses.last().is_none_or(|last| last.section != section) {
                let target = Target::Url(format!("/{}#{}", bindery_base::url::encode_path(path), anchor.id));
                uses.push(Use { section, title: title.to_owned(), target, span: anchor.span.clone() });
            }
        }
    }
    (!index.within.is_empty()).then(|| write(index))
}

/// Gives each term its id, and writes the index where the document has a place for one.
pub fn generate(document: &mut Document) {
    let body = &mut document.body;
    let mut index = IndexedTerm::default();
    let (mut section, mut heading, mut anchors, mut has_place) = (0, None, Vec::new(), false);
    for element in body.elements() {
        match (element.kind(), element.span()) {
            (Kind::Heading(_), _) => (section, heading) = (section + 1, Some(element)),
            (Kind::Index, _) => has_place |= element.children().is_empty(),
            (Kind::IndexTerm(term), Some(span)) => {
                let id = format!("_indexterm_{}", anchors.len() + 1);
                anchors.push((element.place(), Anchor::internal(&id, span.clone())));
                let entry = index.at(&term.levels);
                if entry.uses.last().is_none_or(|last| last.section != section) {
                    let title = heading.map(|heading| heading.children().plain_text());
                    let title = title.filter(|title| !title.is_empty()).unwrap_or_else(|| "Start".into());
                    entry.uses.push(Use { section, title, target: Target::Id(id), span: span.clone() });
                }
            }
            _ => {}
        }
    }
    for (term, anchor) in anchors {
        body.element_mut(term).attributes_mut().anchor = Some(anchor);
    }
    if has_place {
        let mut written = Some(write(index));
        body.replace(|element| {
            matches!(element.kind(), Kind::Index).then(|| written.take().unwrap_or_default())
        });
    }
}

fn write(index: IndexedTerm) -> Content {
    let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (term, entry) in index.within {
        let letter = term.0.chars().next().filter(|c| c.is_alphabetic());
        groups
            .entry(letter.map_or("#".into(), |c| c.to_uppercase().collect()))
            .or_default()
            .push((term, entry));
    }
    Builder::build(|out| {
        out.open(Kind::Index);
        for (letter, entries) in groups {
            out.text_in(Kind::Title(None), &letter);
            write_entries(entries, out);
        }
    })
}

fn write_entries(entries: impl IntoIterator<Item = ((String, String), IndexedTerm)>, out: &mut Builder) {
    out.open(Kind::list(Marker::Bullet));
    for ((_, term), entry) in entries {
        out.open(Kind::Item);
        out.text(&term);
        for (position, Use { title, target, span, .. }) in entry.uses.into_iter().enumerate() {
            out.text(if position == 0 { ": " } else { "; " });
            out.text_in(Kind::link(target, span), &title);
        }
        if !entry.within.is_empty() {
            write_entries(entry.within, out);
        }
        out.close();
    }
    out.close();
}
