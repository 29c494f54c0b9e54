//! How each markup spells references and definitions. Half-typed text has no model, so these are patterns.
//!
//! To serve one more markup, write a module with its [`Spelling`] and add it to [`SPELLINGS`].

mod asciidoc;
mod markdown;
mod rst;

use std::path::Path;
use std::sync::{LazyLock, Mutex, PoisonError};

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::names::whole_lines;
use bindery_base::diagnostic::Span;
use bindery_base::source::Markup;

static SPELLINGS: &[Spelling] = &[markdown::SPELLING, asciidoc::SPELLING, rst::SPELLING];

pub struct Spelling {
    markup: Markup,
    /// What may stand before a name that is being typed, the narrowest first. Each pattern ends with the group
    /// `name`, and may have a group `path` for the file in which the name is defined.
    slots: &'static [(Slot, &'static str)],
    /// The patterns for a name that only the lines before it give away.
    block_slots: &'static [(Slot, &'static str)],
    /// An include, with its path as the group `name`, and perhaps its region as `value`.
    pub includes: &'static [&'static str],
    /// The definitions of ids, link labels and attributes, each with the group `name`, and the last two with `value`.
    pub ids: &'static [&'static str],
    pub labels: &'static [&'static str],
    pub attributes: &'static [&'static str],
    /// The line of a heading's words, with the group `name`. The first that fits counts.
    titles: &'static [&'static str],
}

/// The kind of name that belongs in some place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slot {
    /// A page or file, by a path from the source.
    Link,
    Image,
    /// An id in the document at `path`, or in this one.
    Anchor,
    /// An id in this document, or a document.
    AnchorOrLink,
    /// A page, by its path without extension.
    Document,
    /// The label of a link definition or citation in this file.
    Label,
    /// A label that holds across the site.
    SiteLabel,
    Symbol,
    /// A symbol, as the role at `path` names it.
    Object,
    /// What brackets alone may hold.
    LabelOrSymbol,
    Include,
    /// A region of the file at `path`.
    Region,
    Attribute,
    Citation,
    Component,
    /// A component, or one of Sphinx's directives.
    Directive,
    Role,
    /// One of a few words.
    Word(&'static [&'static str]),
}

/// A name that is being typed.
#[derive(Debug, PartialEq)]
pub struct Typed<'a> {
    pub slot: Slot,
    pub path: &'a str,
    pub name: &'a str,
}

/// A name in a source, and the value that goes with it, if any.
pub struct Found {
    pub name: Span,
    pub value: String,
}

impl Spelling {
    pub fn of(path: &Path) -> Option<&'static Spelling> {
        SPELLINGS.iter().find(|spelling| Some(spelling.markup) == Markup::of(path))
    }

    /// What is being typed at the end of `text`.
    pub fn typed<'a>(&self, text: &'a str) -> Option<Typed<'a>> {
        let line = text.rsplit('\n').next()?;
        let mut slots = self
            .slots
            .iter()
            .map(|slot| (slot, line))
            .chain(self.block_slots.iter().map(|slot| (slot, text)));
        slots.find_map(|(&(slot, pattern), text)| {
            let found = compiled(pattern, r"\z").captures(text)?;
            let group = |name| found.name(name).map_or("", |group| group.as_str());
            Some(Typed { slot, path: group("path"), name: group("name") })
        })
    }

    /// The words of the heading at `span`, which may start with an id or an overline.
    pub fn title(&self, span: &Span) -> Option<Span> {
        found(self.titles, &whole_lines(span)).into_iter().map(|title| title.name).next()
    }
}

/// Each match of the patterns in `text`.
pub fn found(patterns: &[&'static str], text: &Span) -> Vec<Found> {
    let read = |groups: Captures| {
        let value = groups.name("value").map_or("", |value| value.as_str()).trim().to_owned();
        Some(Found { name: text.slice(groups.name("name")?.range()), value })
    };
    patterns
        .iter()
        .flat_map(|pattern| compiled(pattern, "").captures_iter(text.text()))
        .filter_map(read)
        .collect()
}

/// Each pattern is compiled when it is first needed. `^` and `$` stand for the ends of a line.
fn compiled(pattern: &'static str, end: &'static str) -> &'static Regex {
    static PATTERNS: LazyLock<Mutex<FxHashMap<&str, &Regex>>> = LazyLock::new(Mutex::default);
    let compile =
        || &*Box::leak(Box::new(Regex::new(&format!("(?m){pattern}{end}")).expect("a valid pattern")));
    PATTERNS.lock().unwrap_or_else(PoisonError::into_inner).entry(pattern).or_insert_with(compile)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_name_is_the_end_of_any_line() {
        let pieces = [
            "[",
            "]",
            "(",
            "#",
            "<<",
            "{{",
            "{",
            "`",
            ":",
            "include::",
            "#include ",
            "tag=",
            "寄",
            "a",
            " ",
            "@",
            ".. ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for spelling in SPELLINGS {
            let others =
                [spelling.includes, spelling.ids, spelling.labels, spelling.attributes, spelling.titles];
            assert!(others.concat().iter().all(|pattern| compiled(pattern, "").captures_len() > 1));
            let lines: Vec<String> =
                (0..500).map(|_| (0..5).map(|_| pieces[random.usize(..pieces.len())]).collect()).collect();
            let typed: Vec<_> = lines.iter().filter_map(|line| Some((line, spelling.typed(line)?))).collect();
            assert!(!typed.is_empty() && typed.iter().all(|(line, typed)| line.ends_with(typed.name)));
        }
    }
}
