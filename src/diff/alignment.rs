//! Lining up an old list of blocks with a new one, for `diff` and `compare` alike.

use std::collections::BTreeMap;
use std::ops::Range;

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::similarity::{Bag, best_first};

/// A block's counterpart is sought this far to each side of where it would be in proportion.
const REACH: usize = 40;
/// Blocks that share less than this of their words are not the same block.
const LEAST_LIKENESS: f32 = 0.4;

/// A block that can be lined up with others.
pub trait Aligned {
    /// A number that equal blocks share.
    fn fingerprint(&self) -> Option<u64>;
    fn words(&self) -> Bag;
    /// Whether one could be an edited form of the other.
    fn is_comparable(&self, other: &Self) -> bool;
}

/// What became of a block, by its place in the old and new lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Kept(usize),
    Edited(usize, usize),
    Added(usize),
    Removed(usize),
}

/// The steps from `old` to `new`, in the order of both.
pub fn align<B: Aligned>(old: &[&B], new: &[&B]) -> Vec<Step> {
    let fingerprints = |blocks: &[&B]| blocks.iter().map(|block| block.fingerprint()).collect::<Vec<_>>();
    let mut steps = Vec::new();
    for operation in capture_diff_slices(Algorithm::Patience, &fingerprints(old), &fingerprints(new)) {
        let (tag, gone, come) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            steps.extend(come.map(Step::Kept));
            continue;
        }
        let (mut from_old, mut from_new) = (gone.start, come.start);
        let pairs = counterparts(&old[gone.clone()], &new[come.clone()]).into_iter();
        for (i, j) in pairs.map(|(i, j)| (gone.start + i, come.start + j)) {
            push_unpaired(&mut steps, (old, from_old..i), (new, from_new..j));
            steps.push(Step::Edited(i, j));
            (from_old, from_new) = (i + 1, j + 1);
        }
        push_unpaired(&mut steps, (old, from_old..gone.end), (new, from_new..come.end));
    }
    steps
}

fn push_unpaired<B: Aligned>(
    steps: &mut Vec<Step>,
    (old, gone): (&[&B], Range<usize>),
    (new, come): (&[&B], Range<usize>),
) {
    if gone.len() == 1 && come.len() == 1 && old[gone.start].is_comparable(new[come.start]) {
        steps.push(Step::Edited(gone.start, come.start));
    } else {
        steps.extend(gone.map(Step::Removed).chain(come.map(Step::Added)));
    }
}

/// The pairs of blocks that are most alike, of which no two cross.
fn counterparts<B: Aligned>(old: &[&B], new: &[&B]) -> BTreeMap<usize, usize> {
    let mut pairs = BTreeMap::new();
    if old.is_empty() || new.is_empty() {
        return pairs;
    }
    let bags: Vec<Bag> = new.iter().map(|block| block.words()).collect();
    let mut scored = Vec::new();
    for (i, block) in old.iter().enumerate() {
        let bag = block.words();
        let middle = i * new.len() / old.len();
        let near = middle.saturating_sub(REACH)..new.len().min(middle + REACH);
        let comparable = near.filter(|&j| block.is_comparable(new[j]));
        scored.extend(
            comparable.map(|j| (bag.likeness(&bags[j]), i, j)).filter(|pair| pair.0 >= LEAST_LIKENESS),
        );
    }
    for (i, j) in best_first(scored) {
        let follows = pairs.range(..=i).next_back().is_none_or(|(&before, &its)| before < i && its < j);
        if follows && pairs.range(i..).next().is_none_or(|(_, &its)| j < its) {
            pairs.insert(i, j);
        }
    }
    pairs
}
