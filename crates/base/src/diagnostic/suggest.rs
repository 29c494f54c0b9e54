//! The nearest right name.
//!
//! [`nearest`] weighs every candidate that it is given. Where the input decides both the number of slips and
//! the number of names, narrow the candidates first, with a [`Vocabulary`] or with [`neighbours`].

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound::{Excluded, Included, Unbounded};

/// Names longer than this are not typed by hand, and comparing them is quadratic.
const LONGEST: usize = 200;
/// How many names on each side of a slip are weighed.
const REACH: usize = 100;

/// The candidate that `wrong` is most likely a slip for. Ties go to the first in byte order.
pub fn nearest<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if wrong.len() > LONGEST {
        return None;
    }
    let folded = wrong.to_lowercase();
    let tolerance = (folded.len() / 3).min(4);
    let letters = letter_set(&folded);
    candidates
        .into_iter()
        .filter(|name| *name != wrong && name.len().abs_diff(wrong.len()) <= tolerance)
        .filter(|name| (letter_set(name) ^ letters).count_ones() as usize <= 2 * tolerance)
        .map(|name| (distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// What an editor may put in place of a wrong name.
#[derive(Clone, Debug, PartialEq)]
pub struct Suggestion {
    pub wrong: String,
    /// The likeliest is first.
    pub replacements: Vec<String>,
}

/// Advice on a diagnostic: words for a person, and perhaps a suggestion for an editor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Help {
    pub text: Option<String>,
    pub suggestion: Option<Suggestion>,
}

impl Help {
    /// Asks whether `right` was meant.
    pub fn replace(wrong: &str, right: &str) -> Help {
        let suggestion = Suggestion { wrong: wrong.to_owned(), replacements: vec![right.to_owned()] };
        Help { text: Some(format!("did you mean `{right}`?")), suggestion: Some(suggestion) }
    }
}

impl From<String> for Help {
    fn from(text: String) -> Help {
        Help { text: Some(text), suggestion: None }
    }
}

impl From<&str> for Help {
    fn from(text: &str) -> Help {
        text.to_owned().into()
    }
}

impl<T: Into<Help>> From<Option<T>> for Help {
    fn from(help: Option<T>) -> Help {
        help.map(T::into).unwrap_or_default()
    }
}

impl fmt::Display for Help {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.text.as_deref().unwrap_or(""))
    }
}

/// The help that suggests the [`nearest`] candidate.
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<Help> {
    nearest(wrong, candidates).map(|right| Help::replace(wrong, right))
}

/// The edits between two names. What they share at either end costs none, and is left out for speed.
fn distance(a: &str, b: &str) -> usize {
    let length = |(c, other): (char, char)| (c == other).then(|| c.len_utf8());
    let start: usize = a.chars().zip(b.chars()).map_while(length).sum();
    let (a, b) = (&a[start..], &b[start..]);
    let end: usize = a.chars().rev().zip(b.chars().rev()).map_while(length).sum();
    strsim::osa_distance(&a[..a.len() - end], &b[..b.len() - end])
}

/// The keys of a map that sort nearest to `wrong`, or all of a small one. It needs no preparation, so it
/// suits names that change as a document is read.
pub fn neighbours<'a, V>(
    names: &'a BTreeMap<String, V>,
    wrong: &str,
) -> impl Iterator<Item = &'a str> + use<'a, V> {
    let reach = if names.len() <= 2 * REACH { names.len() } else { REACH };
    let before = names.range::<str, _>((Unbounded, Excluded(wrong))).rev().take(reach);
    let after = names.range::<str, _>((Included(wrong), Unbounded)).take(reach);
    before.chain(after).map(|(name, _)| name.as_str())
}

/// Names in which near ones are found in constant time, for when there may be many slips among many names.
#[derive(Debug, Default)]
pub struct Vocabulary {
    forwards: Vec<String>,
    /// Indices into `forwards`, in order of the names read backwards.
    backwards: Vec<usize>,
}

impl Vocabulary {
    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let mut forwards: Vec<String> = names.into_iter().collect();
        forwards.sort_by(|a, b| folded(a).cmp(folded(b)).then_with(|| a.cmp(b)));
        let mut backwards: Vec<usize> = (0..forwards.len()).collect();
        backwards.sort_by(|&a, &b| folded(&forwards[a]).rev().cmp(folded(&forwards[b]).rev()));
        Vocabulary { forwards, backwards }
    }

    /// The names that start or end most like `wrong`. A slip leaves one of its ends intact.
    pub fn around<'a>(&'a self, wrong: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let window = |at: usize| at.saturating_sub(REACH)..(at + REACH).min(self.forwards.len());
        let by_start = self.forwards.partition_point(|name| folded(name).lt(folded(wrong)));
        let by_end =
            self.backwards.partition_point(|&at| folded(&self.forwards[at]).rev().lt(folded(wrong).rev()));
        window(by_start)
            .chain(self.backwards[window(by_end)].iter().copied())
            .map(|at| self.forwards[at].as_str())
    }
}

fn folded(name: &str) -> impl DoubleEndedIterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

/// One edit changes at most two bits, which rules out most candidates cheaply.
fn letter_set(name: &str) -> u128 {
    name.bytes().filter(u8::is_ascii).fold(0, |set, byte| set | 1 << byte.to_ascii_lowercase())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_a_slip_and_nothing_far_off() {
        assert_eq!(nearest("sectoins", ["segments", "sections"]), Some("sections"));
        assert_eq!(nearest("SETUP", ["setup"]), Some("setup"));
        assert_eq!(nearest("teardown", ["setup"]), None);
    }

    #[test]
    fn shared_ends_do_not_change_the_distance() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut word =
            || (0..random.usize(..6)).map(|_| ['a', 'b', 'é'][random.usize(..3)]).collect::<String>();
        for (a, b) in (0..2000).map(|_| (word(), word())) {
            assert_eq!(distance(&a, &b), strsim::osa_distance(&a, &b), "{a} {b}");
        }
    }

    #[test]
    fn neighbours_are_few_and_hold_the_right_name() {
        let filler = (0..5000).map(|number| format!("m{number}m"));
        let names: BTreeMap<_, _> =
            filler.chain(["m3-relocations".to_owned()]).map(|name| (name, ())).collect();
        assert_eq!(neighbours(&names, "m3-relocatoins").count(), 2 * REACH);
        assert_eq!(nearest("m3-relocatoins", neighbours(&names, "m3-relocatoins")), Some("m3-relocations"));
    }

    #[test]
    fn a_vocabulary_finds_a_slip_at_either_end() {
        let filler = (0..5000).map(|number| format!("m{number}m"));
        let names = Vocabulary::new(filler.chain(["relocations".to_owned()]));
        for wrong in ["Relocatiosn", "elocations"] {
            assert_eq!(nearest(wrong, names.around(wrong)), Some("relocations"));
        }
    }
}
