//! The differences between an old page and the new one.

mod additions;
mod links;

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::Difference;
use super::announced::{Announcements, announcement, between};
use super::files::Pair;
use super::passages::{Fate, without_icons};
use super::places::Places;
use super::programs::Programs;
use super::reading::{Passage, key};
pub use additions::openings;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::html::squeeze;
use bindery_emit::Emitter;
use bindery_link::Site;

/// A message quotes this many characters of a passage.
const QUOTED: usize = 80;
/// Pieces of the markups that seldom stand in text.
#[rustfmt::skip]
const MARKUP: &[&str] = &[
    "{{", "{%", "!!!", "???", ":::", "--8<--", "`", "=== ", ":: ", "::[", "](", "][", "[!", "[^", "**", "|-", "<",
    "xref:", "link:", "include::", "image::", "{#", "{:", "{.", "</", "[[",
];

/// What the comparison of any page needs to know of the two sites.
pub struct Sites<'a> {
    pub site: &'a Site,
    pub emitter: &'a Emitter,
    pub places: Places<'a>,
    pub announcements: Announcements<'a>,
    pub programs: Programs<'a>,
    /// The key of every passage of the old site.
    pub published: FxHashSet<&'a str>,
    /// How the text of each new page may open, by [`openings`].
    pub openings: FxHashSet<String>,
}

struct Comparer<'a> {
    sites: &'a Sites<'a>,
    pair: &'a Pair<'a>,
    old: &'a [Passage],
    new: &'a [Passage],
    /// For each old passage and for the end, the new passages around where it would be.
    gaps: Vec<(Option<usize>, Option<usize>)>,
    /// The old passages that lie between what a theme or layout has set above and below them.
    written: Range<usize>,
    /// The warning about the page's layout.
    layout: Option<&'a Diagnostic>,
    found: Vec<Difference>,
}

pub fn differences(sites: &Sites, pair: &Pair) -> Vec<Difference> {
    let (old, new) = (&pair.old.reading.passages, &pair.new.passages);
    // Only a passage that is in its place and has a source tells where its neighbours were written.
    let in_place = |was: usize| match pair.matching.fates.get(was)? {
        Fate::Edited(is) if shows_markup(&new[*is], &old[was].text) => None,
        Fate::Kept(is) | Fate::Recut(is) | Fate::Mended(is) | Fate::Edited(is)
            if !old[was].setting.floats && !new[*is].setting.is_supplied =>
        {
            (new[*is].span.is_some() && !new[*is].shows_source).then_some(*is)
        }
        _ => None,
    };
    let mut gaps = vec![(None, None); old.len() + 1];
    (0..old.len()).for_each(|was| gaps[was + 1].0 = in_place(was).or(gaps[was].0));
    (0..old.len()).rev().for_each(|was| gaps[was].1 = in_place(was).or(gaps[was + 1].1));

    let layout = sites.programs.layout_of(sites.site.unit(pair.pages[0]));
    let mut comparer = Comparer { sites, pair, old, new, gaps, written: 0..0, layout, found: Vec::new() };
    comparer.written = comparer.written_passages();
    comparer.passages();
    comparer.ids();
    comparer.links();
    comparer.next_page();
    comparer.found
}

impl Comparer<'_> {
    fn passages(&mut self) {
        let fates = &self.pair.matching.fates;
        for (was, old) in self.old.iter().enumerate().filter(|(_, old)| !old.setting.is_supplied) {
            let new = fates[was].counterpart().map(|is| &self.new[is]);
            let sides = [&*old.text, new.map_or("", |new| &new.text)];
            let text = || quote(&old.text, 0);
            match (fates[was], new) {
                // Bindery numbers the further pages of a list in their titles.
                (Fate::Edited(0), Some(new))
                    if self.pair.old.lists_posts && new.key.starts_with(&old.key) => {}
                (Fate::Edited(_), Some(new)) => {
                    let [from, to] = first_difference(&old.text, &new.text);
                    let code = if shows_markup(new, &old.text) { Code::ShownMarkup } else { Code::LostText };
                    self.report(code, was, format!("the text {from} is now {to}"), sides).share =
                        Some(Code::LostText);
                }
                (Fate::Mended(_), _) if was == 0 || fates[was - 1] != fates[was] => {
                    let message = format!("the old generator misread markup in {}", text());
                    self.report(Code::MendedMarkup, was, message, sides).share = None;
                }
                (Fate::Moved(is), _) if was == 0 || is == 0 || fates[was - 1] != Fate::Moved(is - 1) => {
                    self.report(Code::ChangedOrder, was, format!("the text {} has moved", text()), sides)
                        .share = None;
                }
                (Fate::Kept(_), Some(new)) if old.is_highlighted && !new.is_highlighted => {
                    let message = format!("the listing {} is no longer highlighted", text());
                    self.report(Code::LostHighlighting, was, message, sides);
                }
                (Fate::Lost, _) if self.is_addition(was) => {}
                (Fate::Lost, _) => {
                    // Of two like passages in a row, either may be the lost one.
                    let own =
                        was + usize::from(self.old.get(was + 1).is_some_and(|next| next.key == old.key));
                    let led_to = self
                        .first_link(own)
                        .and_then(|link| self.sites.places.within(self.pair.name, &link.url));
                    self.report(Code::LostText, was, format!("the text {} is lost", text()), sides).led_to =
                        led_to;
                }
                _ => {}
            }
        }
        for (is, new) in self.new.iter().enumerate().filter(|(is, _)| !self.pair.matching.is_taken[*is]) {
            let (code, what) = match shows_markup(new, "") {
                true => (Code::ShownMarkup, "markup"),
                false
                    if new.setting.is_supplied
                        || self.pair.old.lists_posts
                        || self.sites.published.contains(&*new.key) =>
                {
                    continue;
                }
                false if !new.key.is_ascii() && without_icons(new).is_empty() => continue,
                false => (Code::ExtraText, "text"),
            };
            let message = format!("only this site shows the {what} {}", quote(&new.text, 0));
            self.push(code, self.source_of(is), None, message, ["", &new.text]);
        }
    }

    /// Announces the last difference, if it is the loss of what the layout has set at the old passage `was`.
    fn blame_layout(&mut self, was: usize) -> &mut Difference {
        let cause = self.layout.filter(|_| !self.written.contains(&was));
        let difference = self.found.last_mut().expect("one was just reported");
        difference.announcement = difference.announcement.take().or(cause.map(announcement));
        difference
    }

    fn ids(&mut self) {
        let Pair { name, old, new, matching, .. } = self.pair;
        for id in &old.reading.public_ids {
            let was = old.reading.ids[id];
            let heading = |at: Option<usize>| self.new.get(at?).filter(|passage| passage.setting.is_heading);
            let counterpart = matching.fates.get(was).and_then(|fate| fate.counterpart());
            let message = match new.ids.get(id) {
                _ if self.sites.site.redirects.anchor_target(name, id).is_some() => continue,
                None if matches!(matching.fates.get(was), Some(Fate::Mended(_))) => continue,
                // A browser stays at the top when it finds no id.
                None if self.pair.passage_with(id) == Some(0) => continue,
                None => format!("the id `{id}` is lost"),
                Some(&is) => match (heading(counterpart), heading(Some(is))) {
                    // A title and a heading of the same words just below it are one place.
                    (Some(then), Some(now))
                        if then.key != now.key || counterpart.is_some_and(|it| it.abs_diff(is) > 1) =>
                    {
                        format!("the id `{id}` now names another heading, {}", quote(&now.text, 0))
                    }
                    _ => continue,
                },
            };
            // The id may be that of something without text above the passage, or be counted from the top, as `id3` is.
            let (mut above, is_counted) =
                (self.source_around(was), id.trim_end_matches(char::is_numeric) == "id");
            if is_counted {
                above = Span::new(&above.file, 0..above.range().end);
            }
            // Sphinx gives a section the id of the module that it describes.
            let below = || id.starts_with("module-").then(|| self.source_around(self.old.len().min(was + 1)));
            let within = |stretch: Span| self.sites.announcements.within(&stretch, Code::LostId);
            let above = within(above).or_else(|| within(below()?));
            let difference = self.report(Code::LostId, was, message, [&format!("#{id}"), ""]);
            difference.announcement = difference.announcement.take().or(above.map(announcement));
        }
    }

    /// The source of a new passage. Where a block's span is only its opening, that runs on to a blank line.
    fn source_of(&self, is: usize) -> Option<Span> {
        let span = self.new.get(is)?.span.clone()?.into_written();
        let next = self.new.get(is + 1).and_then(|next| next.span.clone()).map(Span::into_written);
        let stretch = between(&span, next.as_ref());
        let own = if self.new[is].setting.is_code { None } else { stretch.text().find("\n\n") };
        let length = own.unwrap_or(stretch.range().len());
        let is_longer = stretch.file.path == span.file.path && length > span.range().len();
        Some(if is_longer { stretch.slice(0..length) } else { span })
    }

    /// The source between the kept neighbours of an old passage.
    fn source_around(&self, was: usize) -> Span {
        let span = |is: Option<usize>| Some(self.new[is?].span.clone()?.into_written());
        let (before, after) = (span(self.gaps[was].0), span(self.gaps[was].1));
        let Some(before) = before else {
            let first = after.clone().or(span(self.new.iter().position(|passage| passage.span.is_some())));
            let first = first.unwrap_or_else(|| self.sites.site.unit(self.pair.pages[0]).span.clone());
            return between(&Span::new(&first.file, 0..0), after.as_ref());
        };
        let stretch = between(&before, after.as_ref());
        let is_own = stretch.file.path == before.file.path && before.range().len() < stretch.range().len();
        stretch.slice(if is_own { before.range().len() } else { 0 }..usize::MAX)
    }

    /// Reports a difference at the source of an old passage.
    fn report(&mut self, code: Code, was: usize, message: String, sides: [&str; 2]) -> &mut Difference {
        let own = self.pair.matching.fates.get(was).and_then(|fate| self.source_of(fate.counterpart()?));
        let sought = self.old.get(was).filter(|_| own.is_none()).map(|old| &*old.text);
        self.push(code, own.or_else(|| Some(self.source_around(was))), sought, message, sides);
        self.blame_layout(was)
    }

    /// Reports a difference in a stretch of source, at the first words of `sought` if they stand there.
    fn push(
        &mut self,
        code: Code,
        stretch: Option<Span>,
        sought: Option<&str>,
        message: String,
        sides: [&str; 2],
    ) -> &mut Difference {
        let cause = stretch.as_ref().and_then(|stretch| self.sites.announcements.within(stretch, code));
        let written = stretch.as_ref().map_or("", Span::text);
        let cause_elsewhere = || self.sites.programs.cause_of(self.pair.name, code, sides, written);
        let announcement = cause.or_else(cause_elsewhere).map(announcement);
        let span = stretch.map(|stretch| {
            let text = &stretch.text()[..stretch.text().floor_char_boundary(1 << 14)];
            let words = sought.and_then(|sought| sought.trim().lines().next());
            let found = words.and_then(|words| text.find(&words[..words.floor_char_boundary(16)]));
            let cause = cause.filter(|cause| cause.span.file.path == stretch.file.path);
            if let (Some(_), None, Some(cause)) = (sought, found, cause) {
                return cause.span.clone();
            }
            let start = found.unwrap_or(text.len() - text.trim_start().len());
            stretch.slice(start..start + text[start..].lines().next().map_or(0, str::len))
        });
        let span = span.unwrap_or_else(|| self.sites.site.unit(self.pair.pages[0]).span.clone());
        let difference = Difference::new(self.pair.name, Diagnostic::new(code, span, message), sides);
        self.found.push_mut(Difference { announcement, ..difference })
    }
}

fn shows_markup(new: &Passage, old: &str) -> bool {
    let is_new = |mark: &&str| new.text.matches(mark).count() > old.matches(mark).count();
    let marks = if new.setting.is_code { &["{{#", "{{<", "{{%", "--8<--", "include::"] } else { MARKUP };
    !new.setting.is_supplied && (new.shows_source || marks.iter().any(is_new))
}

/// Some of a text from the word at `start` on, on one line and in backticks.
pub fn quote(text: &str, start: usize) -> String {
    let text = squeeze(text).replace('`', "ˋ");
    let rest = text.splitn(start + 1, ' ').last().unwrap_or("");
    let end = rest.char_indices().nth(QUOTED).map_or(rest.len(), |(at, _)| at);
    format!(
        "`{}{}{}`",
        if start > 0 { "…" } else { "" },
        &rest[..end],
        if end < rest.len() { "…" } else { "" }
    )
}

/// Quotes two texts from a little before where they part.
fn first_difference(old: &str, new: &str) -> [String; 2] {
    let is_same = |(old, new): &(&str, &str)| key(old) == key(new);
    let shared = old.split_ascii_whitespace().zip(new.split_ascii_whitespace()).take_while(is_same).count();
    [old, new].map(|text| quote(text, if text.len() > QUOTED { shared.saturating_sub(3) } else { 0 }))
}
