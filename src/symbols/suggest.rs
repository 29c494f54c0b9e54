//! The nearest name in an index, at a cost that does not grow with the index.

use rustc_hash::FxHashMap;

use super::index::{Index, Key};
use super::name_hash;

/// Names longer than this are not typed by hand.
const LONGEST: usize = 200;
/// Two slips are looked for among at most this many names.
const MOST_COMPARED: usize = 10_000;

/// The keys of an index by the hash of their qualifier. Made when first needed.
pub struct Siblings(FxHashMap<u64, Vec<u32>>);

/// The hash of each key's last part, with the key, in order. Made when first needed.
pub struct Namesakes(Vec<(u32, u32)>);

/// A key that a name may be a slip for.
pub struct Suggestion<'a> {
    pub edits: usize,
    pub key: Key<'a>,
}

impl Index {
    /// The entry that has this name, if only as a short one, or else a name near it.
    pub fn nearest_entry(&self, name: &str) -> Option<u32> {
        let searches = [Self::one_slip_from, Self::with_other_qualifier, Self::two_slips_from];
        let slip = || searches.iter().find_map(|search| search(self, name)).map(|found| found.key);
        self.find(&[name]).min_by_key(|key| key.rank).or_else(slip).map(|key| key.entry)
    }

    /// The best key within one edit of `wrong`, case aside.
    pub fn one_slip_from(&self, wrong: &str) -> Option<Suggestion<'_>> {
        if wrong.len() > LONGEST {
            return None;
        }
        let mut keys = Vec::new();
        name_hash::one_edit_away(wrong, |hash| keys.extend(self.filed_under(hash)));
        nearest(wrong, keys.into_iter(), 1)
    }

    /// A key that ends as `wrong` does: the one whose qualifier extends that of `wrong`, as
    /// `big.Int.Text` does for `big.Text`, or else the only one there is.
    pub fn with_other_qualifier(&self, wrong: &str) -> Option<Suggestion<'_>> {
        let (qualifier, last) = Some(split_qualifier(wrong)).filter(|parts| !parts.0.is_empty())?;
        let hash = |name: &str| name_hash::of(&[split_qualifier(name).1]) as u32;
        let Namesakes(all) = self.namesakes.get_or_init(|| {
            let mut all: Vec<_> = (0..self.key_count()).map(|key| (hash(self.key(key).name), key)).collect();
            all.sort_unstable();
            Namesakes(all)
        });
        let wanted = hash(wrong);
        let from_first = all[all.partition_point(|found| found.0 < wanted)..].iter();
        let keys = from_first.take_while(|found| found.0 == wanted).take(MOST_COMPARED);
        let keys =
            keys.map(|found| self.key(found.1)).filter(|key| key.name.ends_with(last) && key.name != wrong);
        let is_within = |key: &Key| {
            key.name.strip_prefix(qualifier).is_some_and(|rest| rest.starts_with(['.', ':', '/']))
        };
        let key = match keys.clone().filter(is_within).min_by_key(|key| (key.name.len(), key.name)) {
            Some(key) => key,
            None => keys.clone().next().filter(|first| keys.clone().all(|key| key.entry == first.entry))?,
        };
        Some(Suggestion { edits: 0, key })
    }

    /// The best key within two edits: of all in a small index, else of those with the same qualifier.
    pub fn two_slips_from(&self, wrong: &str) -> Option<Suggestion<'_>> {
        if !(5..=LONGEST).contains(&wrong.len()) {
            return None;
        }
        if self.key_count() as usize <= MOST_COMPARED {
            return nearest(wrong, (0..self.key_count()).map(|key| self.key(key)), 2);
        }
        let Siblings(siblings) = self.siblings.get_or_init(|| {
            let mut siblings = FxHashMap::<u64, Vec<u32>>::default();
            for key in 0..self.key_count() {
                siblings.entry(qualifier_hash(self.key(key).name)).or_default().push(key);
            }
            Siblings(siblings)
        });
        let keys = siblings.get(&qualifier_hash(wrong)).filter(|keys| keys.len() <= MOST_COMPARED)?;
        nearest(wrong, keys.iter().map(|&key| self.key(key)), 2)
    }
}

fn qualifier_hash(name: &str) -> u64 {
    name_hash::of(&[split_qualifier(name).0])
}

/// Splits a name before its last `.` or `:`.
fn split_qualifier(name: &str) -> (&str, &str) {
    name.split_at(memchr::memrchr2(b'.', b':', name.as_bytes()).unwrap_or(0))
}

fn nearest<'a>(wrong: &str, keys: impl Iterator<Item = Key<'a>>, most: usize) -> Option<Suggestion<'a>> {
    let is_within = |key: &Key, edits| within(wrong.as_bytes(), key.name.as_bytes(), edits);
    keys.filter(|key| is_within(key, most) && key.name != wrong)
        .map(|key| Suggestion { edits: (0..most).find(|&edits| is_within(&key, edits)).unwrap_or(most), key })
        .min_by_key(|suggestion| (suggestion.edits, suggestion.key.rank, suggestion.key.name))
}

/// Whether so many insertions, deletions, changes or swaps turn `a` into `b`, case aside.
fn within(a: &[u8], b: &[u8], edits: usize) -> bool {
    if a.len().abs_diff(b.len()) > edits {
        return false;
    }
    let shared = a.iter().zip(b).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
    let (a, b) = (&a[shared..], &b[shared..]);
    if a.is_empty() || b.is_empty() {
        return true;
    }
    let Some(left) = edits.checked_sub(1) else { return false };
    let swapped = a.len() > 1 && b.len() > 1 && a[..2].eq_ignore_ascii_case(&[b[1], b[0]]);
    within(&a[1..], &b[1..], left)
        || within(&a[1..], b, left)
        || within(a, &b[1..], left)
        || swapped && within(&a[2..], &b[2..], left)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::symbols::index::Entry;

    #[test]
    fn agrees_with_comparing_every_name() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut word =
            || (0..random.usize(5..8)).map(|_| b"abC_."[random.usize(..5)] as char).collect::<String>();
        let names: Vec<String> = (0..300).map(|_| word()).collect();
        let mut index = Index::default();
        for name in &names {
            index.add(Entry { name, ..Entry::default() });
        }
        for wrong in (0..200).map(|_| word()) {
            let others = names.iter().filter(|name| **name != wrong);
            let best = others.map(|name| strsim::osa_distance(name, &wrong)).min();
            assert_eq!(
                index.one_slip_from(&wrong).map(|found| found.edits),
                best.filter(|&edits| edits <= 1)
            );
            assert_eq!(
                index.two_slips_from(&wrong).map(|found| found.edits),
                best.filter(|&edits| edits <= 2)
            );
        }
    }

    #[test]
    fn a_large_index_finds_two_slips_under_the_same_qualifier() {
        let mut index = Index::default();
        for number in 0..=MOST_COMPARED {
            index.add(Entry { name: &format!("p{number}.Buffer"), ..Entry::default() });
        }
        assert_eq!(index.two_slips_from("p77.Buff").map(|found| found.key.name), Some("p77.Buffer"));
    }
}
