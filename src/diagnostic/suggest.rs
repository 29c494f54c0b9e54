//! The nearest right name.

/// Names longer than this are not typed by hand, and comparing them is quadratic.
const LONGEST: usize = 200;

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
        .map(|name| (strsim::osa_distance(&folded, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}

/// The help line for [`nearest`].
pub fn did_you_mean<'a>(wrong: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(wrong, candidates).map(|name| format!("did you mean `{name}`?"))
}

/// Names in which near ones are found in constant time, for when there may be many slips among many names.
#[derive(Default)]
pub struct Vocabulary {
    forwards: Vec<String>,
    /// Indices into `forwards`, in order of the names read backwards.
    backwards: Vec<usize>,
}

impl Vocabulary {
    /// How many names on each side of a slip are weighed.
    const REACH: usize = 100;

    pub fn new(names: impl IntoIterator<Item = String>) -> Self {
        let mut forwards: Vec<String> = names.into_iter().collect();
        forwards.sort_by(|a, b| folded(a).cmp(folded(b)).then_with(|| a.cmp(b)));
        let mut backwards: Vec<usize> = (0..forwards.len()).collect();
        backwards.sort_by(|&a, &b| folded(&forwards[a]).rev().cmp(folded(&forwards[b]).rev()));
        Vocabulary { forwards, backwards }
    }

    /// The names that start or end most like `wrong`. A slip leaves one of its ends intact.
    pub fn around<'a>(&'a self, wrong: &str) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        let window = |at: usize| at.saturating_sub(Self::REACH)..(at + Self::REACH).min(self.forwards.len());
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
    fn a_vocabulary_finds_a_slip_at_either_end() {
        let filler = (0..5000).map(|number| format!("m{number}m"));
        let names = Vocabulary::new(filler.chain(["relocations".to_owned()]));
        for wrong in ["Relocatiosn", "elocations"] {
            assert_eq!(nearest(wrong, names.around(wrong)), Some("relocations"));
        }
    }
}
