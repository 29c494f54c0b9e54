//! The index, gathered from the terms of a whole document.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::html::escape;
use crate::markup::asciidoc::legacy::Builder;
use crate::markup::asciidoc::legacy::{Anchor, Link, Piece, Target, plain_text, walk_mut};

const PLACE: &str = "index-place";

/// Marks where the index goes.
pub fn place() -> Piece {
    Piece::Setting(Box::new((PLACE.to_owned(), None)))
}

/// The anchor of an index term, which gets its id here. `levels` are plain text, from the primary one down.
pub fn term(levels: impl Iterator<Item = String>, span: Span) -> Anchor {
    let mut anchor = Anchor { internal: true, ..Anchor::new("", span) };
    anchor.label.title = levels.map(Piece::Html).collect();
    anchor
}

#[derive(Default)]
struct Entry {
    /// Links to the first use in each section, with that section's place in the document.
    uses: Vec<(usize, Link)>,
    /// By the term in lower case, then as written.
    within: BTreeMap<(String, String), Entry>,
}

/// Gives each term its id, and writes the index where the document has a place for one.
pub fn generate(body: &mut Vec<Piece>) {
    let mut index = Entry::default();
    let (mut section, mut title, mut count) = (0, String::new(), 0);
    walk_mut(body, &mut |piece| match piece {
        Piece::Heading(heading) => (section, title) = (section + 1, plain_text(&heading.text)),
        Piece::Anchor(anchor) if anchor.internal && anchor.id.is_empty() => {
            count += 1;
            anchor.id = format!("_indexterm_{count}");
            let mut entry = &mut index;
            for level in std::mem::take(&mut anchor.label.title) {
                if let Piece::Html(term) = level {
                    entry = entry.within.entry((term.to_lowercase(), term)).or_default();
                }
            }
            if entry.uses.last().is_none_or(|last| last.0 != section) {
                let text = Piece::Html(escape(if title.is_empty() { "Start" } else { &title }).into_owned());
                entry.uses.push((
                    section,
                    Link::new(Target::Id(anchor.id.clone()), vec![text], anchor.span.clone()),
                ));
            }
        }
        _ => {}
    });
    if let Some(at) =
        body.iter().position(|piece| matches!(piece, Piece::Setting(setting) if setting.0 == PLACE))
    {
        body.splice(at..=at, write(index));
    }
}

fn write(index: Entry) -> Vec<Piece> {
    let mut groups: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (term, entry) in index.within {
        let letter = term.0.chars().next().filter(|c| c.is_alphabetic());
        groups
            .entry(letter.map_or("#".into(), |c| c.to_uppercase().collect()))
            .or_default()
            .push((term, entry));
    }
    let mut out = Builder::default();
    out.html("<div class=\"index\">\n");
    for (letter, entries) in groups {
        out.html(&format!("<p class=\"title\">{letter}</p>\n"));
        write_entries(entries, &mut out);
    }
    out.html("</div>\n");
    out.finish().0
}

fn write_entries(entries: impl IntoIterator<Item = ((String, String), Entry)>, out: &mut Builder) {
    out.html("<ul>\n");
    for ((_, term), entry) in entries {
        out.html("<li>");
        out.text(&term);
        for (position, (_, link)) in entry.uses.into_iter().enumerate() {
            out.html(if position == 0 { ": " } else { "; " });
            out.link(link);
        }
        if !entry.within.is_empty() {
            write_entries(entry.within, out);
        }
        out.html("</li>\n");
    }
    out.html("</ul>\n");
}
