//! The nearest name in an index, at a cost that does not grow with the index.

use std::array::from_fn;

use super::index::{Index, Key};
use super::name_hash;

/// Names longer than this are not typed by hand.
const LONGEST: usize = 200;
/// Of the keys that share a name, or its last part, this many are weighed.
const MOST_COMPARED: usize = 500;

/// The best key of each name, in order of the names, case aside. It is made when first needed.
pub struct Alphabetical(Vec<Sorted>);

struct Sorted {
    key: u32,
    /// How many bytes its name shares with the one before.
    shared: u32,
    /// The place of the next name that shares fewer.
    next_branch: u32,
}

/// The hash of each key's last part, with the key, in order. It is made when first needed.
pub struct Namesakes(Vec<(u32, u32)>);

/// A key that a name may be a slip for.
pub struct Near<'a> {
    pub edits: usize,
    pub key: Key<'a>,
}

pub type Search = for<'a> fn(&'a Index, &str) -> Option<Near<'a>>;

/// The ways to find what a wrong name means, the likeliest first.
pub const SEARCHES: [Search; 3] = [Index::one_slip_from, Index::with_other_qualifier, Index::two_slips_from];

impl Index {
    /// The entry that has this name, if only as a short one, or else a name near it.
    pub fn nearest_entry(&self, name: &str) -> Option<u32> {
        let slip = || SEARCHES.iter().find_map(|search| search(self, name)).map(|found| found.key);
        self.best(&[name]).or_else(slip).map(|key| key.entry)
    }

    /// The best key within one edit of `wrong`, case aside.
    fn one_slip_from(&self, wrong: &str) -> Option<Near<'_>> {
        if wrong.len() > LONGEST {
            return None;
        }
        let mut keys = Vec::new();
        name_hash::one_edit_away(wrong, |hash| keys.extend(self.filed_under(hash).take(MOST_COMPARED)));
        nearest(wrong, keys.into_iter(), 1)
    }

    /// A key that ends as `wrong` does: the one whose qualifier extends that of `wrong`, as
    /// `big.Int.Text` does for `big.Text`, or else the only one there is.
    fn with_other_qualifier(&self, wrong: &str) -> Option<Near<'_>> {
        let (qualifier, last) = Some(split_qualifier(wrong)).filter(|parts| !parts.0.is_empty())?;
        let hash = |name: &str| name_hash::of(&[split_qualifier(name).1]) as u32;
        let Namesakes(all) = self.namesakes.get_or_init(|| {
            let mut all: Vec<_> = (0..self.key_count()).map(|key| (hash(self.key(key).name), key)).collect();
            let name = |found: &(u32, u32)| self.key(found.1).name;
            all.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| (name(a), a.1).cmp(&(name(b), b.1))));
            Namesakes(all)
        });
        let wanted = hash(wrong);
        let namesakes = &all[all.partition_point(|found| found.0 < wanted)..];
        let namesakes = &namesakes[..namesakes.partition_point(|found| found.0 == wanted)];
        let start = namesakes.partition_point(|found| self.key(found.1).name < qualifier);
        let start =
            if namesakes.len() <= MOST_COMPARED { 0 } else { start.min(namesakes.len() - MOST_COMPARED) };
        let keys = namesakes[start..].iter().take(MOST_COMPARED);
        let keys =
            keys.map(|found| self.key(found.1)).filter(|key| key.name.ends_with(last) && key.name != wrong);
        let is_within = |key: &Key| {
            key.name.strip_prefix(qualifier).is_some_and(|rest| rest.starts_with(['.', ':', '/']))
        };
        let key = match keys.clone().filter(is_within).min_by_key(|key| (key.name.len(), key.name)) {
            Some(key) => key,
            None => keys
                .clone()
                .min_by_key(|key| key.rank)
                .filter(|first| keys.clone().all(|key| key.entry == first.entry))?,
        };
        Some(Near { edits: 0, key })
    }

    /// The best key within two edits. The sorted names are walked as a trie would be: names that start alike
    /// share their rows of the table of distances, and a start that is already too far off is passed over whole.
    fn two_slips_from(&self, wrong: &str) -> Option<Near<'_>> {
        if !(5..=LONGEST).contains(&wrong.len()) {
            return None;
        }
        let Alphabetical(sorted) = self.alphabetical.get_or_init(|| self.sort());
        let mut distances = Distances::from(wrong);
        let (mut at, mut near) = (0, Vec::new());
        while let Some(key) = sorted.get(at).map(|name| self.key(name.key)) {
            at += 1;
            let Some(start) = distances.hopeless_start(key.name.as_bytes(), 2) else {
                near.push(key);
                continue;
            };
            while let Some(alike) = sorted.get(at).filter(|name| name.shared as usize >= start.len()) {
                at = alike.next_branch as usize;
            }
        }
        nearest(wrong, near.into_iter(), 2)
    }

    fn sort(&self) -> Alphabetical {
        // Most names differ in their first bytes, which are compared as numbers.
        let start = |number| {
            let mut bytes = self.key(number).name.bytes().map(|byte| byte.to_ascii_lowercase());
            from_fn::<_, 4, _>(|_| u32::from_be_bytes(from_fn(|_| bytes.next().unwrap_or(0))))
        };
        let mut keys: Vec<_> = (0..self.key_count()).map(|number| (start(number), number)).collect();
        keys.sort_unstable();
        for alike in keys.chunk_by_mut(|a, b| a.0 == b.0) {
            alike.sort_by_cached_key(|&(_, number)| {
                let key = self.key(number);
                (key.name.to_ascii_lowercase(), key.name, key.rank)
            });
        }
        keys.dedup_by(|a, b| a.0 == b.0 && self.key(a.1).name == self.key(b.1).name);
        let (mut sorted, mut last) = (Vec::<Sorted>::with_capacity(keys.len()), "");
        // The places whose next branch has not come yet.
        let mut open: Vec<usize> = Vec::new();
        for (at, &(_, key)) in keys.iter().enumerate() {
            let name = self.key(key).name;
            let shared =
                name.bytes().zip(last.bytes()).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count() as u32;
            while let Some(before) = open.pop_if(|before| sorted[*before].shared > shared) {
                sorted[before].next_branch = at as u32;
            }
            open.push(at);
            sorted.push(Sorted { key, shared, next_branch: u32::MAX });
            last = name;
        }
        Alphabetical(sorted)
    }
}

/// The edit distances from each start of a wrong name to each start of the last name that it was compared with.
struct Distances {
    wrong: Vec<u8>,
    name: Vec<u8>,
    /// A row for the empty start, and one for each byte of `name`.
    rows: Vec<u16>,
}

impl Distances {
    fn from(wrong: &str) -> Self {
        let rows = (0..=wrong.len() as u16).collect();
        Distances { wrong: wrong.to_ascii_lowercase().into_bytes(), name: Vec::new(), rows }
    }

    /// The shortest start of `name` that no ending brings within so many edits.
    fn hopeless_start<'a>(&mut self, name: &'a [u8], edits: u16) -> Option<&'a [u8]> {
        let width = self.wrong.len() + 1;
        let shared = self.name.iter().zip(name).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count();
        self.name.truncate(shared);
        self.rows.truncate((shared + 1) * width);
        for byte in name[shared..].iter().map(u8::to_ascii_lowercase) {
            let row = self.rows.len();
            let above = row - width;
            // Two starts whose lengths differ by more than the edits are too far apart, by whatever amount.
            self.rows.resize(row + width, edits + 1);
            self.rows[row] = self.rows[above] + 1;
            let mut least = self.rows[row];
            let band = self.wrong.iter().enumerate().take(self.name.len() + usize::from(edits) + 1);
            for (at, &other) in band.skip(self.name.len().saturating_sub(edits.into())) {
                let changed = self.rows[above + at] + u16::from(other != byte);
                let mut best = changed.min(self.rows[above + at + 1] + 1).min(self.rows[row + at] + 1);
                if at > 0 && self.wrong[at - 1] == byte && self.name.last() == Some(&other) {
                    best = best.min(self.rows[above - width + at - 1] + 1);
                }
                self.rows[row + at + 1] = best;
                least = least.min(best);
            }
            self.name.push(byte);
            if least > edits {
                return Some(&name[..self.name.len()]);
            }
        }
        None
    }
}

/// Splits a name before its last `.` or `:`.
fn split_qualifier(name: &str) -> (&str, &str) {
    name.split_at(memchr::memrchr2(b'.', b':', name.as_bytes()).unwrap_or(0))
}

fn nearest<'a>(wrong: &str, keys: impl Iterator<Item = Key<'a>>, most: usize) -> Option<Near<'a>> {
    let is_within = |key: &Key, edits| within(wrong.as_bytes(), key.name.as_bytes(), edits);
    keys.filter(|key| is_within(key, most) && key.name != wrong)
        .map(|key| Near { edits: (0..most).find(|&edits| is_within(&key, edits)).unwrap_or(most), key })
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
    use crate::index::Indexed;

    #[test]
    fn agrees_with_comparing_every_name() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut word = || {
            let end: String = (0..random.usize(5..8)).map(|_| b"abC_."[random.usize(..5)] as char).collect();
            ["", "a_long.shared.start."][random.usize(..2)].to_owned() + &end
        };
        let names: Vec<String> = (0..300).map(|_| word()).collect();
        let mut index = Index::default();
        for name in &names {
            index.add(Indexed { name, ..Indexed::default() });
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
    fn a_large_index_finds_two_slips_and_the_right_qualifier() {
        let mut index = Index::default();
        for number in 0..20_000 {
            index.add(Indexed { name: &format!("p{number}.Buffer"), ..Indexed::default() });
        }
        assert_eq!(index.two_slips_from("p77.Buff").map(|found| found.key.name), Some("p77.Buffer"));
        assert_eq!(index.two_slips_from("q77.Bufer").map(|found| found.key.name), Some("p77.Buffer"));
        index.add(Indexed { name: "p9.inner.Buffer", ..Indexed::default() });
        let found = index.with_other_qualifier("p9.Buffer");
        assert_eq!(found.map(|found| found.key.name), Some("p9.inner.Buffer"));
    }
}
