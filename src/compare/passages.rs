//! Which passage of the new page each of the old one is.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::mended;
use super::reading::{Passage, key};
use crate::diff::alignment::{Aligned, Step, align};
use crate::diff::similarity::Bag;
use bindery_base::source::is_marker;

/// The same text, cut into other passages, is sought among this many that have no counterpart.
const REACH: usize = 200;
/// A passage with fewer words than this is not said to have moved, since the page may have the like.
const FEWEST_WORDS: usize = 4;

/// What became of an old passage. The number is that of the new one.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept(usize),
    /// It and its neighbours have the same text as the new passages from this one on.
    Recut(usize),
    /// As [`Fate::Recut`], but for markup that the old generator misread.
    Mended(usize),
    Moved(usize),
    Edited(usize),
    Lost,
}

impl Fate {
    pub fn counterpart(self) -> Option<usize> {
        match self {
            Fate::Kept(new) | Fate::Recut(new) | Fate::Mended(new) | Fate::Moved(new) | Fate::Edited(new) => {
                Some(new)
            }
            Fate::Lost => None,
        }
    }
}

impl Aligned for Passage {
    fn fingerprint(&self) -> Option<u64> {
        Some(FxBuildHasher.hash_one(&self.key))
    }

    fn words(&self) -> Bag {
        Bag::of_words(&self.text)
    }

    fn is_comparable(&self, other: &Passage) -> bool {
        self.setting.is_heading == other.setting.is_heading
    }
}

pub struct Matching {
    /// The fate of each old passage.
    pub fates: Vec<Fate>,
    /// For each new passage, whether the old page has it in some form.
    pub is_taken: Vec<bool>,
}

impl Matching {
    /// Tries the surest signs first.
    pub fn of(old: &[Passage], new: &[Passage]) -> Matching {
        let mut matching = Matching { fates: vec![Fate::Lost; old.len()], is_taken: vec![false; new.len()] };
        // Floats are lined up apart, since a theme may put all the labels of some tabs before their contents.
        let [(kept, mut edited), (kept_floats, edited_floats)] =
            [false, true].map(|floats| line_up(old, new, floats));
        edited.extend(edited_floats);
        kept.into_iter().chain(kept_floats).for_each(|(was, is)| matching.pair(was, Fate::Kept(is)));
        matching.pair_recut(old, new);
        matching.pair_out_of_order(old, new);
        matching.pair_mended(old, new);
        for (was, is) in edited {
            if matching.fates[was] == Fate::Lost && !matching.is_taken[is] {
                let is_respelled = old[was].has_drawn_formula && !new[is].has_drawn_formula;
                let is_kept = is_respelled || differs_only_in_icons(&old[was], &new[is]);
                let fate = match () {
                    _ if is_kept => Fate::Kept(is),
                    _ if mended::names_its_targets(&old[was], &new[is]) => Fate::Mended(is),
                    _ if mended::shows_swallowed_words(&old[was], &new[is]) => Fate::Mended(is),
                    _ => Fate::Edited(is),
                };
                matching.pair(was, fate);
            }
        }
        for (was, fate) in old.iter().zip(&mut matching.fates).filter(|(was, _)| was.setting.is_code) {
            if let Fate::Kept(is) | Fate::Edited(is) = *fate
                && new[is].setting.is_code
            {
                *fate = if is_same_code(was, &new[is]) { Fate::Kept(is) } else { Fate::Edited(is) };
            }
        }
        matching
    }

    fn pair(&mut self, old: usize, fate: Fate) {
        self.fates[old] = fate;
        fate.counterpart().into_iter().for_each(|new| self.is_taken[new] = true);
    }

    fn pair_out_of_order(&mut self, old: &[Passage], new: &[Passage]) {
        // An author's passages go first, so that none is left over because a theme's took its counterpart.
        let mut waiting: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for is in authors_first(new).filter(|&is| !self.is_taken[is]) {
            waiting.entry(new[is].key.to_lowercase()).or_default().push_back(is);
        }
        for was in authors_first(old) {
            let namesakes =
                waiting.get_mut(&old[was].key.to_lowercase()).filter(|_| self.fates[was] == Fate::Lost);
            let Some(is) = namesakes.and_then(VecDeque::pop_front) else { continue };
            let settings = [old[was].setting, new[is].setting];
            let is_short = old[was].text.split_whitespace().nth(FEWEST_WORDS - 1).is_none();
            let fate = match () {
                _ if settings.iter().any(|setting| setting.is_supplied) => Fate::Kept(is),
                _ if old[was].key != new[is].key => Fate::Edited(is),
                _ if settings.iter().any(|setting| setting.floats) => Fate::Kept(is),
                _ if is_short && !settings[0].is_heading => Fate::Kept(is),
                _ => Fate::Moved(is),
            };
            self.pair(was, fate);
        }
    }

    /// Pairs runs of passages whose text is the same, as when one side has a term and its meaning in one block.
    fn pair_recut(&mut self, old: &[Passage], new: &[Passage]) {
        let [old_keys, new_keys] = [old, new].map(|side| Vec::from_iter(side.iter().map(|it| &*it.key)));
        self.pair_runs(old, [&old_keys, &new_keys], Fate::Recut, &|was, is| was.len() + is.len() > 2);
    }

    /// Pairs runs of passages that have the same letters, if the old ones show markup.
    fn pair_mended(&mut self, old: &[Passage], new: &[Passage]) {
        let mut lost =
            (0..old.len()).filter(|&was| self.fates[was] == Fate::Lost && !old[was].setting.is_supplied);
        if !lost.any(|was| mended::count_marks(&old[was..=was]) > 0) {
            return;
        }
        let letters = [old, new].map(|side| Vec::from_iter(side.iter().map(mended::letters)));
        let [old_keys, new_keys] =
            letters.each_ref().map(|side| Vec::from_iter(side.iter().map(String::as_str)));
        self.pair_runs(old, [&old_keys, &new_keys], Fate::Mended, &|was, is| {
            // In a listing that both sides have, a mark is code.
            let is_code = old[was.start].setting.is_code && new[is.start].setting.is_code;
            (!is_code || old[was.start].text.contains("```"))
                && mended::count_marks(&old[was]) > mended::count_marks(&new[is])
        });
    }

    /// Gives a `fate` to each run of unpaired old passages whose `keys` spell those of a new run that `fits` it.
    fn pair_runs(
        &mut self,
        old: &[Passage],
        keys: [&[&str]; 2],
        fate: fn(usize) -> Fate,
        fits: &dyn Fn(Run, Run) -> bool,
    ) {
        let mut from = 0;
        for (was, passage) in old.iter().enumerate() {
            if self.fates[was] == Fate::Lost && !passage.setting.is_supplied {
                let mut runs = (from..keys[1].len()).take(REACH).filter_map(|is| self.runs(keys, was, is));
                let Some((old_run, new_run)) = runs.find(|(was, is)| fits(was.clone(), is.clone())) else {
                    continue;
                };
                self.fates[old_run].fill(fate(new_run.start));
                self.is_taken[new_run].fill(true);
            }
            from = self.fates[was].counterpart().unwrap_or(from);
        }
    }

    /// The shortest runs of unpaired passages from `was` and `is` on whose keys spell the same.
    fn runs(&self, [old, new]: [&[&str]; 2], was: usize, is: usize) -> Option<(Run, Run)> {
        let (mut old_end, mut new_end, mut old_rest, mut new_rest) = (was, is, &b""[..], &b""[..]);
        loop {
            if old_rest.is_empty() {
                old_rest = old.get(old_end).filter(|_| self.fates[old_end] == Fate::Lost)?.as_bytes();
                old_end += 1;
            }
            if new_rest.is_empty() {
                new_rest = new.get(new_end).filter(|_| !self.is_taken[new_end])?.as_bytes();
                new_end += 1;
            }
            let shared = old_rest.len().min(new_rest.len());
            (old_rest, new_rest) = (old_rest.strip_prefix(&new_rest[..shared])?, &new_rest[shared..]);
            if old_rest.is_empty() && new_rest.is_empty() {
                // A passage may be all marks.
                let is_bare = |&at: &usize| old[at].is_empty() && self.fates[at] == Fate::Lost;
                old_end += (old_end..old.len()).take_while(is_bare).count();
                return Some((was..old_end, is..new_end));
            }
        }
    }
}

/// The numbers of some passages in a row.
type Run = std::ops::Range<usize>;
type Pairs = Vec<(usize, usize)>;

/// The equal pairs and the like pairs of the authors' passages, of which no two cross.
fn line_up(old: &[Passage], new: &[Passage], floats: bool) -> (Pairs, Pairs) {
    let takes_part = |(_, it): &(usize, &Passage)| !it.setting.is_supplied && it.setting.floats == floats;
    let [(old_numbers, old), (new_numbers, new)]: [(Vec<_>, Vec<_>); 2] =
        [old, new].map(|passages| passages.iter().enumerate().filter(takes_part).unzip());
    let (mut kept, mut edited, mut was) = (Vec::new(), Vec::new(), 0);
    for step in align(&old, &new) {
        match step {
            Step::Kept(is) => kept.push((old_numbers[was], new_numbers[is])),
            Step::Edited(_, is) => edited.push((old_numbers[was], new_numbers[is])),
            Step::Removed(_) => {}
            Step::Added(_) => continue,
        }
        was += 1;
    }
    (kept, edited)
}

fn differs_only_in_icons(old: &Passage, new: &Passage) -> bool {
    old.has_icon && without_icons(old) == without_icons(new)
}

/// Bindery shows a character, such as a tick, for an icon that says something, and the URL of a link that is only one.
pub fn without_icons(passage: &Passage) -> String {
    static STAND_IN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[←-➿]|https?://[^ \n]+").expect("it is valid"));
    key(&STAND_IN.replace_all(&passage.text, ""))
}

fn authors_first(passages: &[Passage]) -> impl Iterator<Item = usize> {
    let those =
        move |supplied| (0..passages.len()).filter(move |&at| passages[at].setting.is_supplied == supplied);
    those(false).chain(those(true))
}

/// In code every character and line end counts. Spaces do not, since generators expand tabs differently,
/// and nor do the markers of regions, which mdBook shows in a file that is included whole.
fn is_same_code(old: &Passage, new: &Passage) -> bool {
    static CALLOUT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(//|#|--|;+|%|/\*|<!--)?(\(\d+\)!?)*(\*/|-->)?$").expect("it is valid")
    });
    let [old_lines, new_lines] = [old, new].map(|passage| {
        (passage.text.lines().filter(|line| !is_marker(line)))
            .map(|line| line.split_whitespace().collect::<String>())
            .filter(|line| !(line.is_empty() || new.has_callouts && CALLOUT.is_match(line)))
            .collect::<Vec<_>>()
    });
    let is_same = |(was, is): (&String, &String)| {
        was.strip_prefix(is).is_some_and(|rest| rest.is_empty() || new.has_callouts && CALLOUT.is_match(rest))
    };
    old_lines.len() == new_lines.len() && old_lines.iter().zip(&new_lines).all(is_same)
}
