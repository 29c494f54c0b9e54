//! The passages that the old generator added to a page, and that no author wrote there.

use std::ops::Range;

use super::Comparer;
use crate::compare::files::Pair;
use crate::compare::places::Place;
use crate::compare::reading::{Link, Passage};
use crate::compare::theme::kept_passages;
use bindery_model::front_matter;

/// A teaser is known by this many of its first characters.
const OPENING: usize = 40;

impl Comparer<'_> {
    /// Whether an old passage that has no counterpart is no loss.
    pub(super) fn is_addition(&self, was: usize) -> bool {
        // Bindery takes this for a request for the page's outline.
        self.old[was].key == "[TOC]"
            || self.is_teaser(&self.old[was])
            || self.is_entry(was)
            || self.is_generated_title(was)
            || self.is_translated_label(was)
    }

    /// The old passages that come from the source: those that are kept, and beside them those whose words it holds.
    pub(super) fn written_passages(&self) -> Range<usize> {
        let is_written = |was: &usize| {
            let source = self.source_around(*was);
            let source = if source.range().start == 0 { front_matter::split(&source).rest } else { source };
            self.old[*was].text.split(|c: char| !c.is_alphanumeric()).all(|word| source.text().contains(word))
        };
        let Some(Range { start, end }) = kept_passages(self.pair) else { return 0..0 };
        let above = (0..start).rev().take_while(is_written).count();
        start - above..end + (end..self.old.len()).take_while(is_written).count()
    }

    /// Whether an old passage below the page's own text leads to a page that Bindery lists there, in whatever words.
    pub(super) fn is_entry(&self, was: usize) -> bool {
        let navigation = &self.sites.site.navigation;
        let is_below = |link: &Link| match self.sites.places.of(self.pair.name, &link.url) {
            Place::Passage(page, 0) => (navigation.node_of(page).into_iter())
                .flat_map(|node| navigation.ancestors(node))
                .any(|above| navigation.nodes[above].page == Some(self.pair.page)),
            _ => false,
        };
        was >= self.written.end && self.first_link(was).is_some_and(is_below)
    }

    /// Whether an old passage is a title that no author gave to the listing below, such as the name of its language.
    fn is_generated_title(&self, was: usize) -> bool {
        let [title, listing, ..] = &self.old[was..] else { return false };
        let source = self.pair.matching.fates[was + 1].counterpart().and_then(|is| self.source_of(is));
        title.setting.floats
            && listing.setting.is_code
            && title.text.split_whitespace().count() <= 3
            && source.is_some_and(|it| !it.file.text.contains(&format!("\"{}\"", title.text.trim())))
            && !self.source_around(was).text().contains(title.text.trim())
    }

    /// Whether an old passage of a page that lists others is the start of one's text.
    fn is_teaser(&self, old: &Passage) -> bool {
        let navigation = &self.sites.site.navigation;
        navigation.node_of(self.pair.page).is_some_and(|node| !navigation.nodes[node].children.is_empty())
            && self.sites.openings.contains(&String::from_iter(old.key.chars().take(OPENING)))
            && !self.source_around(0).file.text.contains(old.text.trim())
    }

    /// Whether an old passage is a label such as "Note", in whose place Bindery has its own word for that.
    fn is_translated_label(&self, was: usize) -> bool {
        let (label, (before, after)) = (self.old[was].text.trim(), self.gaps[was]);
        let between = self.new.get(before.map_or(0, |is| is + 1)..after.unwrap_or(self.new.len()));
        let own = self.sites.emitter.theme.words.in_markup.get(label);
        between.into_iter().flatten().any(|new| new.setting.is_supplied && new.text.trim() == own)
    }
}

/// The first characters of a new page's text, from each of the passages at its top.
pub fn openings(pair: &Pair) -> impl Iterator<Item = String> {
    let from = |start| {
        String::from_iter(pair.new.passages.iter().skip(start).flat_map(|it| it.key.chars()).take(OPENING))
    };
    (0..6).map(from).filter(|opening| opening.chars().count() == OPENING)
}
