//! The files of the index.
//!
//! A page on `file://` may run scripts but not fetch data, so each file is a script:
//! `binderySearch([ROW, …], STAMP)`. The stamp is a checksum of the whole index, by which the theme's
//! script tells a file of another build that a cache has kept.

use std::collections::BTreeMap;

use flate2::Crc;
use serde::Serialize;

use super::FOLDER;
use super::entry::{Entry, Form};
use super::words;

/// A query fetches about one shard for each word and one for each result shown. Smaller shards would
/// make that less, and the build slower by their number.
const SHARD_BYTES: usize = 24 << 10;
const OPENING: &[u8] = b"binderySearch([";
/// The lengths of the words in which a typo is mended.
const MENDED: std::ops::RangeInclusive<usize> = 3..=64;

/// The files of the index, each as `Kept`, which stands for its bytes up to `ending`.
pub struct Index<Kept> {
    /// By their names in the site.
    pub files: BTreeMap<String, Kept>,
    /// What every file ends with. It holds the stamp, which is known only once all are made.
    pub ending: String,
}

/// Takes a finished file.
pub type Keep<'a, Kept> = &'a (dyn Fn(Vec<u8>) -> Kept + Sync);

/// Rows of JSON, cut into shards.
#[derive(Default)]
struct Table {
    shards: Vec<Vec<u8>>,
    open: Vec<u8>,
}

impl Table {
    /// A file of one row.
    fn of_one(row: &impl Serialize) -> Vec<u8> {
        let mut table = Table::default();
        table.add(row, 0);
        table.open
    }

    /// Adds a row of about `size` bytes, and returns whether it starts a shard.
    fn add(&mut self, row: &impl Serialize, size: usize) -> bool {
        if self.open.len() + size > SHARD_BYTES {
            self.end_shard();
        }
        let is_first = self.open.is_empty();
        self.open.extend(if is_first { OPENING } else { b",\n" });
        serde_json::to_writer(&mut self.open, row).expect("strings and numbers are valid JSON");
        is_first
    }

    fn end_shard(&mut self) {
        const ROOM_FOR_STAMP: usize = 16;
        if !self.open.is_empty() {
            let mut shard = Vec::with_capacity(self.open.len() + ROOM_FOR_STAMP);
            shard.append(&mut self.open);
            self.shards.push(shard);
        }
    }
}

/// A run of entries, in the order of their numbers.
pub struct EntryTable<Kept> {
    table: Table,
    kept: Vec<Kept>,
    /// Of the shards that are kept.
    checksum: Crc,
    /// The number of entries in each shard.
    counts: Vec<u32>,
    /// For each entry, whether it holds more of the text of the one before.
    are_continuations: Vec<bool>,
}

impl<Kept> EntryTable<Kept> {
    pub fn new() -> Self {
        EntryTable {
            table: Table::default(),
            kept: Vec::new(),
            checksum: Crc::new(),
            counts: Vec::new(),
            are_continuations: Vec::new(),
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let is_symbol = matches!(entry.form, Form::Symbol | Form::Elsewhere);
        let flags = u8::from(is_symbol) | u8::from(entry.deprecated) << 1;
        let summary = if entry.summary == entry.text { "" } else { entry.summary };
        let row =
            (&entry.url, entry.kind(), flags, entry.number, &entry.title, &entry.place, &entry.text, summary);
        if self.table.add(&row, entry.text.len()) {
            self.counts.push(0);
        }
        self.counts.last_mut().into_iter().for_each(|count| *count += 1);
        self.are_continuations.push(entry.is_continuation);
    }

    /// Ends the open shard, and hands all over.
    pub fn end_batch(&mut self, keep: Keep<Kept>) {
        self.table.end_shard();
        for shard in self.table.shards.drain(..) {
            self.checksum.update(&shard);
            self.kept.push(keep(shard));
        }
    }
}

/// A table whose rows are in the order of their keys.
#[derive(Default)]
struct SortedTable<'a> {
    table: Table,
    /// For each shard, the shortest text that sorts after every key before it, and not after its own.
    starts: Vec<&'a str>,
    last: &'a str,
}

impl<'a> SortedTable<'a> {
    fn of(rows: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut sorted = SortedTable::default();
        for (key, value) in rows {
            if sorted.table.add(&(key, value), key.len() + value.len()) {
                let shared = key.bytes().zip(sorted.last.bytes()).take_while(|(a, b)| a == b).count();
                sorted.starts.push(&key[..key.ceil_char_boundary(shared + 1)]);
            }
            sorted.last = key;
        }
        sorted.table.end_shard();
        sorted
    }
}

/// Every file, by its name in the site. `index.js` says what each shard holds.
pub fn files<Kept>(
    entries: Vec<EntryTable<Kept>>,
    postings: Vec<(Box<str>, String)>,
    instruction_sets: Vec<impl Serialize>,
    keep: Keep<Kept>,
) -> Index<Kept> {
    let mut backwards = Vec::new();
    let (forward, backward) = rayon::join(
        || SortedTable::of(postings.iter().map(|(key, list)| (&**key, &**list))),
        || {
            backwards = spelt_backwards(postings.iter().map(|(key, _)| &**key));
            SortedTable::of(backwards.iter().map(|word| (&**word, "")))
        },
    );
    let counts: Vec<u32> = entries.iter().flat_map(|run| &run.counts).copied().collect();
    let continuations: Vec<u32> = {
        let all = entries.iter().flat_map(|run| &run.are_continuations);
        (0..).zip(all).filter(|entry| *entry.1).map(|entry| entry.0).collect()
    };
    let has_instructions = !instruction_sets.is_empty();
    let contents = (counts, forward.starts, backward.starts, continuations, has_instructions);
    let mut files = BTreeMap::from([(format!("{FOLDER}index.js"), Table::of_one(&contents))]);
    if has_instructions {
        files.insert(format!("{FOLDER}instructions.js"), Table::of_one(&instruction_sets));
    }
    for (letter, shards) in [('w', forward.table.shards), ('r', backward.table.shards)] {
        files.extend((0..).map(|number| format!("{FOLDER}{letter}{number}.js")).zip(shards));
    }
    let mut checksum = Crc::new();
    entries.iter().for_each(|run| checksum.combine(&run.checksum));
    files.values().for_each(|file| checksum.update(file));
    let entries =
        (0..).map(|number| format!("{FOLDER}e{number}.js")).zip(entries.into_iter().flat_map(|run| run.kept));
    let files = files.into_iter().map(|(name, file)| (name, keep(file))).chain(entries).collect();
    Index { files, ending: format!("],\"{:08x}\")\n", checksum.sum()) }
}

fn spelt_backwards<'a>(keys: impl Iterator<Item = &'a str>) -> Vec<String> {
    // A word with a digit is never corrected, and a key with a tab is a name.
    let is_plain = |key: &str| !key.bytes().any(|byte| byte == b'\t' || byte.is_ascii_digit());
    let is_mended = |key: &&str| MENDED.contains(&key.len()) && is_plain(key) && !words::is_unspaced(key);
    let mut words: Vec<String> = keys.filter(is_mended).map(|word| word.chars().rev().collect()).collect();
    words.sort_unstable();
    words
}
