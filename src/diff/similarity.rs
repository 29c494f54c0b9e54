//! How alike two texts are, and which of many are each other's counterparts.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::words;

/// A phrase that more texts than this share says nothing about any of them.
const MOST_SHARERS: usize = 32;

/// The hashes of a text's words or phrases, sorted.
pub struct Bag(Vec<u64>);

impl Bag {
    pub fn of_words(text: &str) -> Bag {
        Bag::sorted(hashes(text))
    }

    /// Each pair of neighbouring words, once. Long texts on one subject share most words, but few pairs.
    pub fn of_phrases(text: &str) -> Bag {
        let Bag(mut pairs) =
            Bag::sorted(hashes(text).windows(2).map(|pair| FxBuildHasher.hash_one(pair)).collect());
        pairs.dedup();
        Bag(pairs)
    }

    fn sorted(mut hashes: Vec<u64>) -> Bag {
        hashes.sort_unstable();
        Bag(hashes)
    }

    /// The share that they have in common, from 0 to 1.
    pub fn likeness(&self, other: &Bag) -> f32 {
        let mut rest = other.0.iter().peekable();
        let is_shared = |hash: &&u64| {
            while rest.next_if(|next| next < hash).is_some() {}
            rest.next_if_eq(hash).is_some()
        };
        self.share(other, self.0.iter().filter(is_shared).count())
    }

    fn share(&self, other: &Bag, shared: usize) -> f32 {
        2.0 * shared as f32 / (self.0.len() + other.0.len()).max(1) as f32
    }
}

fn hashes(text: &str) -> Vec<u64> {
    words::split(text).filter(|word| words::is_word(word)).map(|word| FxBuildHasher.hash_one(word)).collect()
}

/// Pairs each number of `old` with at most one of `new`, the most alike first, down to a likeness of `least`.
pub fn best_pairs(old: &[(usize, Bag)], new: &[(usize, Bag)], least: f32) -> Vec<(usize, usize)> {
    let mut sharers: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for (index, (_, bag)) in new.iter().enumerate() {
        bag.0.iter().for_each(|&hash| sharers.entry(hash).or_default().push(index));
    }
    let mut candidates = Vec::new();
    for (number, bag) in old {
        let mut shared: FxHashMap<usize, usize> = FxHashMap::default();
        let lists =
            bag.0.iter().filter_map(|hash| sharers.get(hash)).filter(|list| list.len() <= MOST_SHARERS);
        lists.flatten().for_each(|&index| *shared.entry(index).or_default() += 1);
        let scored =
            shared.into_iter().map(|(index, count)| (bag.share(&new[index].1, count), *number, new[index].0));
        candidates.extend(scored.filter(|candidate| candidate.0 >= least));
    }
    let (mut old_taken, mut new_taken) = (FxHashSet::default(), FxHashSet::default());
    let is_free = |(old, new): &(usize, usize)| {
        !old_taken.contains(old) && new_taken.insert(*new) && old_taken.insert(*old)
    };
    best_first(candidates).filter(is_free).collect()
}

/// Orders scored pairs. Ties go to the earlier.
pub fn best_first(mut scored: Vec<(f32, usize, usize)>) -> impl Iterator<Item = (usize, usize)> {
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then((a.1, a.2).cmp(&(b.1, b.2))));
    scored.into_iter().map(|(_, old, new)| (old, new))
}
