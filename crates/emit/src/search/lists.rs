//! The postings of each word and name, as the text that the index stores.
//!
//! A posting is the number of entries skipped since the last, in base 32 with the digits `]` to `|`
//! and none for 0, and then its weight. No character needs escaping in a string.

use std::ops::Range;

/// What an entry has of a word: the word's number above these many bits of weight.
pub const WEIGHT_BITS: u32 = 6;

/// The lists of a run of entries, which are numbered from 0.
pub struct Lists {
    entries: u32,
    /// Each key with its list, in order.
    keys: Vec<(Box<str>, List)>,
    text: Vec<u8>,
}

#[derive(Clone, Default)]
struct List {
    /// The first entry, and the one after the last.
    entries: Range<u32>,
    /// The list's place in [`Lists::text`]. It starts at the first weight, since the skip to that depends on the
    /// runs before.
    text: Range<u32>,
}

impl Lists {
    /// `found` is what each entry has of the words, and `keys` gives each word's number.
    pub fn new<'a>(
        found: impl ExactSizeIterator<Item = &'a [u32]> + Clone,
        keys: impl ExactSizeIterator<Item = (Box<str>, u32)>,
    ) -> Lists {
        let (entries, mut lists) = (found.len() as u32, vec![List::default(); keys.len()]);
        // The lists share one buffer, so they are measured first.
        place(found.clone(), &mut lists, |_, _, _| {});
        let mut filled = 0;
        for list in &mut lists {
            filled += std::mem::replace(&mut list.text, filled..filled).end;
        }
        let mut text = vec![0; filled as usize];
        place(found, &mut lists, |at, skipped, weight| {
            let posting = &mut text[at.start as usize..at.end as usize];
            write_skip(skipped, posting);
            posting[posting.len() - 1] = b'(' + weight;
        });
        let mut keys: Vec<_> = keys.map(|(key, word)| (key, lists[word as usize].clone())).collect();
        keys.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        Lists { entries, keys, text }
    }
}

/// Visits each posting: its place in the text, its skip and its weight.
fn place<'a>(
    found: impl Iterator<Item = &'a [u32]>,
    lists: &mut [List],
    mut visit: impl FnMut(Range<u32>, u32, u8),
) {
    for (found, entry) in found.zip(0..) {
        for found in found {
            let list = &mut lists[(found >> WEIGHT_BITS) as usize];
            if list.text.is_empty() {
                list.entries = entry..entry;
            }
            let (start, skipped) = (list.text.end, entry - list.entries.end);
            (list.text.end, list.entries.end) = (start + digits(skipped) + 1, entry + 1);
            visit(start..list.text.end, skipped, (found % (1 << WEIGHT_BITS)) as u8);
        }
    }
}

fn digits(skipped: u32) -> u32 {
    (u32::BITS - skipped.leading_zeros()).div_ceil(5)
}

/// Fills a posting up to its weight. A leading zero lands on the first byte, which is then written again, so the
/// loop has the same length for nearly all.
fn write_skip(skipped: u32, posting: &mut [u8]) {
    let digits = posting.len() - 1;
    for digit in (0..digits.max(3)).rev() {
        posting[digits.saturating_sub(digit + 1)] = b']' + (skipped >> (5 * digit) & 31) as u8;
    }
}

/// The lists of consecutive runs, joined.
pub struct Merged<'a> {
    /// The parts of the lists, in order of key.
    parts: Vec<Part<'a>>,
}

/// What one run has of a key.
struct Part<'a> {
    key: &'a str,
    list: &'a List,
    run: &'a Lists,
    /// The number of the run's first entry.
    first: u32,
}

impl<'a> Merged<'a> {
    pub fn of(runs: &'a [Lists]) -> Self {
        let (mut parts, mut first) = (Vec::with_capacity(runs.iter().map(|run| run.keys.len()).sum()), 0);
        for run in runs {
            parts.extend(run.keys.iter().map(|(key, list)| Part { key, list, run, first }));
            first += run.entries;
        }
        // Stable, and quick on runs that are in order already.
        parts.sort_by_key(|part| part.key);
        Merged { parts }
    }

    /// Each key in order, with its postings.
    pub fn rows(&self) -> impl Iterator<Item = (&'a str, impl Fn() -> String)> {
        self.parts.chunk_by(|a, b| a.key == b.key).map(|same| {
            let postings = move || {
                let (mut text, mut next) = (Vec::new(), 0);
                for Part { list, run, first, .. } in same {
                    let (start, skipped) = (text.len(), first + list.entries.start - next);
                    text.resize(start + digits(skipped) as usize + 1, 0);
                    write_skip(skipped, &mut text[start..]);
                    text.pop();
                    text.extend_from_slice(&run.text[list.text.start as usize..list.text.end as usize]);
                    next = first + list.entries.end;
                }
                String::from_utf8(text).expect("postings are ASCII")
            };
            (same[0].key, postings)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(entries: &[Vec<u32>]) -> Lists {
        let keys = [("b".into(), 0), ("a".into(), 1)];
        Lists::new(entries.iter().map(Vec::as_slice), keys.into_iter())
    }

    #[test]
    fn the_text_is_the_same_wherever_a_run_ends() {
        let mut entries = vec![Vec::new(); 80];
        for (entry, word, weight) in [(0, 0, 1), (1, 1, 2), (2, 0, 3), (36, 0, 4), (78, 0, 5), (79, 1, 51)] {
            entries[entry].push(word << WEIGHT_BITS | weight);
        }
        for end in 2..=78 {
            let runs = [run(&entries[..end]), run(&entries[end..])];
            let rows: Vec<_> = Merged::of(&runs).rows().map(|(key, postings)| (key, postings())).collect();
            assert_eq!(rows, [("a", "^*_j[".to_owned()), ("b", ")^+^^,^f-".to_owned())]);
        }
    }
}
