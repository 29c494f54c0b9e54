//! Which flags one word of a command line gives. Where the program's own parser might take a word, so does this.

use std::collections::BTreeMap;
use std::ops::Bound::{Included, Unbounded};
use std::ops::Range;
use std::sync::OnceLock;

use super::{Habits, Value};
use bindery_base::diagnostic::{Vocabulary, nearest};

/// No flag has a longer name.
const LONGEST: usize = 200;
/// A shorter word is too often one edit from a flag by chance.
const SHORTEST_TYPO: usize = 7;

#[derive(Clone, Copy)]
struct Known {
    /// `None` for a flag that the source does not list.
    entry: Option<u32>,
    value: Value,
}

/// The flags of one command.
pub struct Parser {
    pub habits: Habits,
    known: BTreeMap<String, Known>,
    vocabulary: OnceLock<Vocabulary>,
}

/// A word that the command takes.
#[derive(Default)]
pub struct Accepted {
    /// The entry of each flag in it, and which bytes spell that flag.
    pub flags: Vec<(Range<usize>, u32)>,
    /// How many further words are its values.
    pub values: usize,
}

impl Accepted {
    fn one(known: Known, length: usize, values: usize) -> Self {
        Accepted { flags: known.entry.map(|entry| (0..length, entry)).into_iter().collect(), values }
    }
}

impl Parser {
    pub fn new(habits: &Habits, abbreviations: Option<bool>) -> Self {
        let habits = Habits { abbreviates: abbreviations.unwrap_or(habits.abbreviates), ..habits.clone() };
        Parser { habits, known: BTreeMap::new(), vocabulary: OnceLock::new() }
    }

    /// A spelling that is listed twice, as `-flto` and `-flto=MODE`, takes a further word only if both do.
    pub fn add(&mut self, name: &str, value: Value, entry: u32) {
        let known = self.known.entry(name.to_owned()).or_insert(Known { entry: Some(entry), value });
        known.value.is_joined |= value.is_joined;
        known.value.words = known.value.words.min(value.words);
    }

    /// Adds the flags of the command above, and the unlisted ones, where none of its own has the name.
    pub fn finish(&mut self, above: Option<&Parser>) {
        let unlisted = std::mem::take(&mut self.habits.unlisted).into_iter();
        let unlisted = unlisted.map(|(name, value)| (name, Known { entry: None, value }));
        for (name, known) in above.into_iter().flat_map(|above| above.known.clone()).chain(unlisted) {
            let own = self.known.entry(name).or_insert(known);
            own.value.is_joined |= known.entry.is_none() && known.value.is_joined;
        }
    }

    /// The entry of exactly this spelling.
    pub fn entry(&self, name: &str) -> Option<u32> {
        self.known.get(name)?.entry
    }

    /// Reads a word that starts with a dash. `None` if the command has no such flag.
    pub fn read(&self, word: &str, may_be_abbreviated: bool) -> Option<Accepted> {
        let name = word.split('=').next().unwrap_or(word);
        let whole =
            |known: Known| Accepted::one(known, name.len(), if name == word { known.value.words } else { 0 });
        if let Some(known) = self.named(name).or_else(|| self.negated(name)) {
            return Some(whole(known));
        }
        let abbreviated = || Some(whole(self.abbreviated(name).filter(|_| may_be_abbreviated)?));
        let is_open = self.habits.open_families.iter().any(|family| name.starts_with(family));
        let loosely = self.joined(word).or_else(|| self.grouped(word)).or(is_open.then(Accepted::default));
        loosely.filter(|_| !self.is_typo(name)).or_else(abbreviated)
    }

    /// The flag that an unknown one most likely means.
    pub fn suggestion(&self, name: &str) -> Option<&str> {
        let with_other_dashes =
            self.known.get_key_value(&with_other_dashes(name)).map(|(name, _)| name.as_str());
        // One letter is as near to any other.
        with_other_dashes.or_else(|| nearest(name, self.around(name)).filter(|_| name.len() > 3))
    }

    fn around(&self, name: &str) -> impl Iterator<Item = &str> {
        self.vocabulary.get_or_init(|| Vocabulary::new(self.known.keys().cloned())).around(name)
    }

    fn named(&self, name: &str) -> Option<Known> {
        let other = || self.known.get(&with_other_dashes(name)).filter(|_| self.habits.ignores_dashes);
        self.known.get(name).or_else(other).copied()
    }

    fn negated(&self, name: &str) -> Option<Known> {
        self.habits.negatable.iter().find_map(|start| {
            let rest = name.strip_prefix(start)?;
            let other =
                rest.strip_prefix("no-").map_or(format!("{start}no-{rest}"), |rest| format!("{start}{rest}"));
            Some(Known { value: Value::default(), ..*self.known.get(&other)? })
        })
    }

    /// A start that several flags share is the program's to refuse; it links to none of them.
    fn abbreviated(&self, name: &str) -> Option<Known> {
        if !self.habits.abbreviates
            || name.len() < 3
            || !name.starts_with("--") && !self.habits.ignores_dashes
        {
            return None;
        }
        let starts = [name.to_owned(), with_other_dashes(name)];
        let mut fitting = starts[..if self.habits.ignores_dashes { 2 } else { 1 }].iter().flat_map(|start| {
            let from = self.known.range::<str, _>((Included(start.as_str()), Unbounded));
            from.take_while(move |(name, _)| name.starts_with(start)).map(|(_, known)| *known)
        });
        let first = fitting.next()?;
        Some(Known {
            entry: first.entry.filter(|_| fitting.all(|other| other.entry == first.entry)),
            ..first
        })
    }

    fn joined(&self, word: &str) -> Option<Accepted> {
        (2..word.len().min(LONGEST)).rev().find_map(|length| {
            let known = *self.known.get(word.get(..length)?).filter(|known| known.value.is_joined)?;
            let values = if known.value.always_takes_words { known.value.words } else { 0 };
            Some(Accepted::one(known, length, values))
        })
    }

    /// Letters, of which the first to take a value takes the rest of the word.
    fn grouped(&self, word: &str) -> Option<Accepted> {
        let mut accepted = Accepted::default();
        for (at, letter) in word.char_indices().skip(1) {
            let known = self.known.get(&format!("-{letter}")).filter(|_| self.habits.groups_letters)?;
            let end = at + letter.len_utf8();
            accepted.flags.extend(known.entry.map(|entry| (if at == 1 { 0 } else { at }..end, entry)));
            if known.value != Value::default() {
                accepted.values = if end == word.len() { known.value.words } else { 0 };
                break;
            }
        }
        Some(accepted)
    }

    /// Whether a word that could be letters or a joined value is rather a long flag with one edit. A change of
    /// digits or case is none: `-mavx2` and `-fpic` are flags of their own.
    fn is_typo(&self, name: &str) -> bool {
        let letters = |name: &str| {
            name.trim_start_matches('-').replace(|c: char| c.is_ascii_digit(), "").to_lowercase()
        };
        let bare = name.trim_start_matches('-');
        let is_near = |other: &str| {
            let other_bare = other.trim_start_matches('-');
            other_bare.len().abs_diff(bare.len()) <= 1
                && other_bare.chars().next() == bare.chars().next()
                && (other.starts_with("--") == name.starts_with("--") || self.habits.open_families.is_empty())
                && strsim::osa_distance(other_bare, bare) == 1
                && letters(other) != letters(name)
                // `-ooutput` is `-o` with a value.
                && bare.get(1..) != Some(other_bare)
                && !(name.starts_with(other) && self.known[other].value.is_joined)
        };
        let shortest = if name.starts_with("-W") { "-Wal".len() } else { SHORTEST_TYPO };
        (shortest..LONGEST).contains(&name.len())
            && self.around(name).chain(self.around(&with_other_dashes(name))).any(is_near)
    }
}

fn with_other_dashes(name: &str) -> String {
    name.strip_prefix("--").map_or(format!("-{name}"), |rest| format!("-{rest}"))
}
