//! Which section of the old site each of the new one is, and which of them have moved.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::sections::{Edition, Section};
use super::similarity::{Bag, best_pairs};

/// Texts that share less than this of their phrases are not known to be the same by that alone.
const LEAST_LIKENESS: f32 = 0.5;
/// A section with fewer words than this is not followed to another document, since any might have the like.
const FEWEST_WORDS: usize = 6;

pub struct Matching {
    /// For each old section, what it has become.
    pub new_of: Vec<Option<usize>>,
    /// For each new section, what it was.
    pub old_of: Vec<Option<usize>>,
    /// For each new section, whether it has another parent or another place among its siblings.
    pub is_moved: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Old,
    New,
}

struct Matcher<'a> {
    old: &'a Edition<'a>,
    new: &'a Edition<'a>,
    found: Matching,
}

impl Matching {
    /// Tries the surest signs first.
    pub fn of(old: &Edition, new: &Edition) -> Matching {
        let found = Matching {
            new_of: vec![None; old.sections.len()],
            old_of: vec![None; new.sections.len()],
            is_moved: vec![false; new.sections.len()],
        };
        let mut matcher = Matcher { old, new, found };
        matcher.pair_documents();
        matcher.pair_by(|this, side, section| Some((this.document(side, section)?, section.explicit_id()?)));
        matcher.pair_under_parents(|section| (section.title.as_str(), section.body));
        matcher.pair_by(|this, side, section| {
            let has_text = section.blocks.len() > 1;
            Some((this.document(side, section).filter(|_| has_text)?, section.title.as_str(), section.body))
        });
        matcher.pair_alike_under_parents();
        matcher.pair_under_parents(|section| section.title.as_str());
        matcher.pair_by(|this, side, section| {
            this.may_travel(side, section).then_some((section.title.as_str(), section.body))
        });
        matcher.pair_alike();
        matcher.pair_by_children();
        matcher.pair_retitled();
        matcher.pair_under_parents(|section| section.title.as_str());
        matcher.find_moves();
        matcher.found
    }
}

impl<'a> Matcher<'a> {
    fn edition(&self, side: Side) -> &'a Edition<'a> {
        if side == Side::Old { self.old } else { self.new }
    }

    fn pair(&mut self, old: usize, new: usize) {
        (self.found.new_of[old], self.found.old_of[new]) = (Some(new), Some(old));
    }

    fn unpaired(&self, side: Side) -> impl Iterator<Item = (usize, &'a Section<'a>)> {
        let partners = if side == Side::Old { &self.found.new_of } else { &self.found.old_of };
        self.edition(side).sections.iter().enumerate().filter(move |(index, _)| partners[*index].is_none())
    }

    /// A paired section's number in the new site, which so names it on both sides.
    fn common(&self, side: Side, index: usize) -> Option<usize> {
        if side == Side::Old { self.found.new_of[index] } else { self.found.old_of[index].map(|_| index) }
    }

    fn document(&self, side: Side, section: &Section) -> Option<usize> {
        self.common(side, self.edition(side).documents[section.document].start)
    }

    /// Generated pages repeat each other's sections, and no author moves those.
    fn may_travel(&self, side: Side, section: &Section) -> bool {
        section.parent.is_some()
            && self.edition(side).unit(section.document).source.is_some()
            && section.nodes.words().split_whitespace().nth(FEWEST_WORDS - 1).is_some()
    }

    /// Pairs, in order, the unpaired sections that have the same key. Returns whether there were any.
    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&Self, Side, &'a Section<'a>) -> Option<K>) -> bool {
        let mut waiting: FxHashMap<K, VecDeque<usize>> = FxHashMap::default();
        for (index, section) in self.unpaired(Side::Old) {
            key(self, Side::Old, section)
                .into_iter()
                .for_each(|key| waiting.entry(key).or_default().push_back(index));
        }
        let partner =
            |(new, section)| Some((waiting.get_mut(&key(self, Side::New, section)?)?.pop_front()?, new));
        let pairs: Vec<_> = self.unpaired(Side::New).filter_map(partner).collect();
        pairs.iter().for_each(|&(old, new)| self.pair(old, new));
        !pairs.is_empty()
    }

    /// Pairs the children of paired sections, one level after another.
    fn pair_under_parents<K: Hash + Eq>(&mut self, key: impl Fn(&'a Section<'a>) -> K) {
        while self.pair_by(|this, side, section| Some((this.common(side, section.parent?)?, key(section)))) {}
    }

    /// Among siblings of one title, such as "Example", the text tells which is which.
    fn pair_alike_under_parents(&mut self) {
        let mut namesakes: FxHashMap<(usize, &str), [Vec<usize>; 2]> = FxHashMap::default();
        for side in [Side::Old, Side::New] {
            for (index, section) in self.unpaired(side) {
                let Some(parent) = section.parent.and_then(|parent| self.common(side, parent)) else {
                    continue;
                };
                namesakes.entry((parent, &section.title)).or_default()[side as usize].push(index);
            }
        }
        for [old, new] in namesakes.into_values().filter(|[old, new]| old.len() * new.len() > 1) {
            self.pair_texts(old, new, LEAST_LIKENESS / 2.0);
        }
    }

    fn pair_alike(&mut self) {
        let [old, new] = [Side::Old, Side::New].map(|side| {
            self.unpaired(side)
                .filter(|(_, section)| self.may_travel(side, section))
                .map(|found| found.0)
                .collect()
        });
        self.pair_texts(old, new, LEAST_LIKENESS);
    }

    fn pair_texts(&mut self, old: Vec<usize>, new: Vec<usize>, least: f32) {
        let bags = |edition: &Edition, numbers: Vec<usize>| -> Vec<_> {
            numbers
                .into_iter()
                .map(|index| (index, Bag::of_phrases(&edition.sections[index].nodes.words())))
                .collect()
        };
        best_pairs(&bags(self.old, old), &bags(self.new, new), least)
            .into_iter()
            .for_each(|(old, new)| self.pair(old, new));
    }

    /// Pairs documents by page, by source, and then by text, which finds a renamed file.
    fn pair_documents(&mut self) {
        let unit = |this: &Self, side, section: &Section| {
            section.parent.is_none().then(|| this.edition(side).unit(section.document))
        };
        self.pair_by(|this, side, section| Some(&unit(this, side, section)?.pages[0].address.file));
        self.pair_by(|this, side, section| Some(&unit(this, side, section)?.name));
        let is_written =
            |this: &Self, side, section| unit(this, side, section).is_some_and(|unit| unit.source.is_some());
        let [old, new] = [Side::Old, Side::New].map(|side| {
            let edition = self.edition(side);
            let bag = |section: &Section| {
                let sections = &edition.sections[edition.documents[section.document].clone()];
                Bag::of_phrases(&sections.iter().map(|section| section.nodes.words()).collect::<String>())
            };
            let firsts = self.unpaired(side).filter(|(_, section)| is_written(self, side, section));
            firsts.map(|(index, section)| (index, bag(section))).collect::<Vec<_>>()
        });
        best_pairs(&old, &new, LEAST_LIKENESS).into_iter().for_each(|(old, new)| self.pair(old, new));
        self.pair_by(|this, side, section| {
            is_written(this, side, section).then_some((&section.title, section.body))
        });
    }

    /// A section with little text of its own is known by its children.
    fn pair_by_children(&mut self) {
        for new in (0..self.new.sections.len()).rev() {
            let old_parent = self.found.old_of[new].and_then(|old| self.old.sections[old].parent);
            let (Some(old), Some(new)) = (old_parent, self.new.sections[new].parent) else { continue };
            let is_inner = self.old.sections[old].parent.is_some() && self.new.sections[new].parent.is_some();
            if is_inner && self.found.new_of[old].is_none() && self.found.old_of[new].is_none() {
                self.pair(old, new);
            }
        }
    }

    /// Pairs a short section with the one in the same place, if its title or text is still much the same.
    fn pair_retitled(&mut self) {
        for new in 1..self.new.sections.len() {
            let old = self.found.old_of[new - 1].map(|before| before + 1);
            let Some(old) = old.filter(|&old| self.found.new_of.get(old) == Some(&None)) else { continue };
            let (was, is) = (&self.old.sections[old], &self.new.sections[new]);
            let words = |section: &Section| Bag::of_words(&section.nodes.words());
            if self.found.old_of[new].is_none()
                && was
                    .parent
                    .is_some_and(|parent| is.parent.is_some() && self.found.new_of[parent] == is.parent)
                && (was.body == is.body && is.blocks.len() > 1
                    || words(was).likeness(&words(is)) > LEAST_LIKENESS)
            {
                self.pair(old, new);
            }
        }
    }

    fn find_moves(&mut self) {
        // For each parent, the children that it has kept: their old and new numbers, in the new order.
        let mut families: FxHashMap<usize, Vec<(usize, usize)>> = FxHashMap::default();
        for (new, section) in self.new.sections.iter().enumerate() {
            let (Some(old), Some(parent)) = (self.found.old_of[new], section.parent) else { continue };
            self.found.is_moved[new] = true;
            if self.old.sections[old].parent == self.found.old_of[parent] {
                families.entry(parent).or_default().push((old, new));
            }
        }
        for family in families.values() {
            let old_numbers: Vec<usize> = family.iter().map(|child| child.0).collect();
            longest_rising(&old_numbers).for_each(|place| self.found.is_moved[family[place].1] = false);
        }
    }
}

/// The places of a longest rising subsequence, from its end.
fn longest_rising(numbers: &[usize]) -> impl Iterator<Item = usize> {
    // For each length, the place of the lowest number that ends a subsequence of that length.
    let mut ends: Vec<usize> = Vec::new();
    let mut before = Vec::with_capacity(numbers.len());
    for (place, number) in numbers.iter().enumerate() {
        let length = ends.partition_point(|&end| numbers[end] < *number);
        before.push(ends[..length].last().copied());
        if length == ends.len() { ends.push(place) } else { ends[length] = place }
    }
    std::iter::successors(ends.last().copied(), move |&place| before[place])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_number_out_of_place_leaves_all_others_in_order() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100 {
            let mut numbers: Vec<usize> = (0..30).collect();
            let moved = numbers.remove(random.usize(..10));
            numbers.insert(random.usize(15..29), moved);
            let kept: Vec<usize> = longest_rising(&numbers).map(|place| numbers[place]).collect();
            assert_eq!(kept, (0..30).rev().filter(|&number| number != moved).collect::<Vec<_>>());
        }
    }
}
