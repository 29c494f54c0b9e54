//! What an old theme puts around the content, where no `<main>` or `<article>` parts the two.
//!
//! A theme has one element that holds the content of each page. It is found by where the text that both sites have lies.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Difference;
use super::files::Pair;
use super::folder::Folder;
use super::old::Container;
use super::page::quote;
use super::passages::Fate;
use super::reading::{Passage, key};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_link::Site;

/// On fewer pages than this, an element could hold all the text by chance.
const FEWEST_PAGES: usize = 3;
/// A theme's own words are short, such as a date or a title. A longer passage is the theme's only if it is repeated.
const MOST_WORDS: usize = 8;
/// Where more passages than this are lost at one edge of a page, they are content, such as a generated table.
const MOST_FITTINGS: usize = 6;
/// The titles of the previous and the next page take fewer bytes than this.
const LONGEST_PAGER: usize = 400;

/// The old pages that have more than their content, each with the element that holds that.
pub fn find(pairs: &[Pair]) -> Vec<(String, Container)> {
    let sole = Vec::from_iter(pairs.iter().map(|pair| sole_of_their_kind(&pair.old.containers)));
    let kept = Vec::from_iter(pairs.iter().map(kept_passages));
    let holds =
        |it: &Container, kept: &Range<usize>| it.passages.start <= kept.start && kept.end <= it.passages.end;
    // For each kind of element, on how many pages it holds all that is kept, and on how many it does not.
    let mut votes: FxHashMap<u64, [usize; 2]> = FxHashMap::default();
    for (containers, kept) in sole.iter().zip(&kept).filter_map(|(all, kept)| Some((all, kept.as_ref()?))) {
        containers
            .iter()
            .for_each(|it| votes.entry(it.kind).or_default()[usize::from(!holds(it, kept))] += 1);
    }
    let fewest = FEWEST_PAGES.max(kept.iter().flatten().count() / 2);
    votes.retain(|_, &mut [held, missed]| held >= fewest && 20 * missed <= held);

    let found = pairs.iter().zip(sole).zip(kept).filter_map(|((pair, containers), kept)| {
        let is_content = |it: &&Container| {
            votes.contains_key(&it.kind) && kept.as_ref().is_none_or(|kept| holds(it, kept))
        };
        let content = containers.into_iter().rfind(is_content)?;
        let reading = &pair.old.reading;
        let mut passages = reading.passages.iter().enumerate();
        let has_more = content.links.len() < reading.links.len()
            || passages.any(|(at, it)| !content.passages.contains(&at) && !it.setting.is_supplied);
        has_more.then(|| (pair.name.to_owned(), content.clone()))
    });
    found.collect()
}

/// Takes what lies outside the content of some pages as the theme's, but for a picture or a longer text of one page.
pub fn set_aside(old: &mut Folder, contents: Vec<(String, Container)>) {
    let mut uses: FxHashMap<String, usize> = FxHashMap::default();
    for reading in old.pages.values().map(|page| &page.reading) {
        let images = reading.links.iter().filter(|link| link.is_image).map(|link| &link.url);
        let own = FxHashSet::from_iter(reading.passages.iter().map(|passage| &passage.key).chain(images));
        own.into_iter().for_each(|text| *uses.entry(text.clone()).or_default() += 1);
    }
    for (name, content) in contents {
        let Some(reading) = old.pages.get_mut(&name).map(|page| &mut page.reading) else { continue };
        for (at, passage) in reading.passages.iter_mut().enumerate() {
            let is_own = is_long(passage) && uses[&passage.key] == 1;
            passage.setting.is_supplied |= !content.passages.contains(&at) && !is_own;
        }
        let mut numbers = 0..;
        reading.links.retain(|link| {
            numbers.next().is_some_and(|at| content.links.contains(&at))
                || link.is_image && uses[&link.url] == 1
        });
        reading.public_ids = reading.public_ids.drain(content.ids).collect();
    }
}

/// A few words that a theme puts above or below the content, such as "3 minute read".
pub struct Fitting {
    /// The old pages that have it, each with the number of the passage.
    places: Vec<(String, usize)>,
    report: Difference,
}

/// The passages that no source holds, and that several pages have lost above or below all that they have kept. A
/// long one must be lost on most pages. Those that only name one or two other pages all count as the same.
pub fn find_fittings(pairs: &[Pair], site: &Site) -> Vec<Fitting> {
    let mut found: BTreeMap<String, Vec<(&Pair, usize)>> = BTreeMap::new();
    let titles = FxHashSet::from_iter(site.pages().map(|page| key(&site.page(page).title)));
    let is_pager = |key: &str| {
        let is_title = |key: &str| key.is_empty() || titles.contains(key);
        key.len() < LONGEST_PAGER
            && key.char_indices().any(|(at, _)| is_title(&key[..at]) && is_title(&key[at..]))
    };
    for pair in pairs {
        let (kept, passages) = (kept_passages(pair).unwrap_or(0..0), &pair.old.reading.passages);
        let written = pair.new.passages.iter().filter_map(|it| Some(&it.span.as_ref()?.file));
        let mut sources = Vec::from_iter(written.chain([&site.config.file]));
        sources.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let is_lost =
            |&at: &usize| pair.matching.fates[at] == Fate::Lost && !passages[at].setting.is_supplied;
        let edges =
            [0..kept.start, kept.end..passages.len()].map(|edge| Vec::from_iter(edge.filter(is_lost)));
        for at in edges.into_iter().filter(|lost| lost.len() <= MOST_FITTINGS).flatten() {
            let Passage { text, key, .. } = &passages[at];
            if !sources.iter().any(|file| file.text.contains(text.trim())) {
                let kind = if is_pager(key) { String::new() } else { key.replace(char::is_numeric, "") };
                found.entry(kind).or_default().push((pair, at));
            }
        }
    }
    let fitting = |places: Vec<(&Pair, usize)>| {
        let (pair, text) = (places[0].0, &places[0].0.old.reading.passages[places[0].1].text);
        let message = format!("the text {} is taken for the old theme's, and is not shown", quote(text, 0));
        let diagnostic = Diagnostic::new(Code::ThemeText, site.unit(pair.pages[0]).span.clone(), message)
            .with_note(format!("it stands above or below the content in {} places", places.len()));
        let report = Difference { share: None, ..Difference::new(pair.name, diagnostic, [text, ""]) };
        Fitting { places: places.iter().map(|(pair, at)| (pair.name.to_owned(), *at)).collect(), report }
    };
    let is_common = |(kind, places): &(String, Vec<(&Pair, usize)>)| {
        let (pair, at) = places[0];
        let needs_most = !kind.is_empty() && is_long(&pair.old.reading.passages[at]);
        places.len() >= FEWEST_PAGES.max(if needs_most { pairs.len() / 2 + 1 } else { 0 })
    };
    found.into_iter().filter(is_common).map(|(_, places)| fitting(places)).collect()
}

impl Fitting {
    /// Takes its passages as the theme's, with their links. One warning stands for them, unless all lie outside the
    /// element of the content.
    pub fn set_aside(self, old: &mut Folder) -> Option<Difference> {
        let mut is_within = false;
        for (name, at) in self.places {
            let Some(reading) = old.pages.get_mut(&name).map(|page| &mut page.reading) else { continue };
            is_within |= !std::mem::replace(&mut reading.passages[at].setting.is_supplied, true);
            reading.links.retain(|link| link.passage != at || link.stands_alone);
        }
        is_within.then_some(self.report)
    }
}

fn is_long(passage: &Passage) -> bool {
    passage.text.split_whitespace().nth(MOST_WORDS).is_some()
}

/// The elements of which a page has no other of the same kind, the outermost first.
fn sole_of_their_kind(containers: &[Container]) -> Vec<&Container> {
    let mut counts: FxHashMap<u64, usize> = FxHashMap::default();
    containers.iter().for_each(|it| *counts.entry(it.kind).or_default() += 1);
    containers.iter().filter(|it| counts[&it.kind] == 1).collect()
}

/// From the first to the last old passage that an author wrote and that is kept. A title may stand apart from those.
pub fn kept_passages(pair: &Pair) -> Option<Range<usize>> {
    let (old, new) = (&pair.old.reading.passages, &pair.new.passages);
    let is_kept = |&was: &usize| {
        let is = pair.matching.fates[was].counterpart();
        !old[was].setting.is_supplied && is.is_some_and(|is| is > 0 && !new[is].setting.is_supplied)
    };
    Some((0..old.len()).find(is_kept)?..(0..old.len()).rfind(is_kept)? + 1)
}
