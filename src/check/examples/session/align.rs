//! The least change that makes shown output match printed output, where `...` stands for any text.

const WILDCARD: &str = "...";
/// The shown lines times the printed ones, after those that are alike at the start and at the end.
const MOST_PAIRS: usize = 1 << 24;
/// The costs of a change. A line is rather replaced by one like it than dropped, even where a wildcard beside
/// it would take the new one.
const REPLACE_BY_LIKE: u32 = 2;
const ADD_OR_DROP: u32 = 3;
const REPLACE: u32 = 5;

/// What becomes of a shown piece, by its index, or what comes between two.
#[derive(Debug, PartialEq)]
pub enum Step {
    Keep(usize),
    Drop(usize),
    Replace(usize, String),
    Add(String),
}

impl Step {
    pub fn shown(&self) -> Option<usize> {
        match *self {
            Step::Keep(old) | Step::Drop(old) | Step::Replace(old, _) => Some(old),
            Step::Add(_) => None,
        }
    }

    pub fn printed(&self) -> Option<&str> {
        match self {
            Step::Replace(_, new) | Step::Add(new) => Some(new),
            Step::Keep(_) | Step::Drop(_) => None,
        }
    }
}

/// Only the first `required` shown lines need match. `None` if there are too many to compare.
pub fn lines(shown: &[&str], required: usize, printed: &[&str]) -> Option<Vec<Step>> {
    let mut steps = align(shown, required, printed, is_like)?;
    for step in &mut steps {
        if let Step::Replace(old, new) = step
            && shown[*old].contains(WILDCARD)
            && is_like(shown[*old], new)
            && let Some(mended) = with_wildcards_kept(shown[*old], new)
        {
            *new = mended;
        }
    }
    Some(steps)
}

fn fits(shown: &str, printed: &str) -> bool {
    let Some((start, rest)) = shown.split_once(WILDCARD).filter(|_| shown != printed) else {
        return shown == printed;
    };
    let (middle, end) = rest.rsplit_once(WILDCARD).unwrap_or(("", rest));
    let between = printed.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    between
        .and_then(|text| middle.split(WILDCARD).try_fold(text, |text, part| Some(text.split_once(part)?.1)))
        .is_some()
}

/// Whether a third of the shorter line is shared, at the start or at the end.
fn is_like(a: &str, b: &str) -> bool {
    let start = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let end = a.bytes().rev().zip(b.bytes().rev()).take_while(|(a, b)| a == b).count();
    3 * (start + end) > a.len().min(b.len())
}

/// The shown line with only its stale words changed.
fn with_wildcards_kept(shown: &str, printed: &str) -> Option<String> {
    let old = words(shown);
    let steps = align(&old, old.len(), &words(printed), |_, _| true)?;
    let pieces = steps
        .iter()
        .filter_map(|step| if let Step::Keep(at) = step { Some(old[*at]) } else { step.printed() });
    Some(pieces.collect::<String>()).filter(|mended| fits(mended, printed))
}

/// Wildcards, runs of letters and digits, and other characters.
fn words(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        let run = text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()).max(first.len_utf8());
        let (word, rest) = text.split_at(if text.starts_with(WILDCARD) { WILDCARD.len() } else { run });
        words.push(word);
        text = rest;
    }
    words
}

fn align(
    shown: &[&str],
    required: usize,
    printed: &[&str],
    is_like: fn(&str, &str) -> bool,
) -> Option<Vec<Step>> {
    let is_gap = |old: usize| shown[old].trim_start() == WILDCARD;
    let is_alike = |&(old, new): &(usize, usize)| !is_gap(old) && fits(shown[old], printed[new]);
    let start = (0..shown.len()).zip(0..printed.len()).take_while(is_alike).count();
    let end = (start..shown.len()).rev().zip((start..printed.len()).rev()).take_while(is_alike).count();
    let (old_end, new_end) = (shown.len() - end, printed.len() - end);
    let width = new_end - start + 1;
    let mut costs = vec![0; (old_end - start + 1).checked_mul(width).filter(|&pairs| pairs <= MOST_PAIRS)?];
    let cell = |old: usize, new: usize| (old - start) * width + new - start;
    // The cheapest move from a pair of places: the cost to the end, its own cost, and the places that it leads to.
    let best = |costs: &[u32], old: usize, new: usize| {
        let (has_old, has_new) = (old < old_end, new < new_end);
        let is_free = has_old && (is_gap(old) || old >= required);
        let both = (has_old && has_new && !is_gap(old)).then(|| match fits(shown[old], printed[new]) {
            true => Some(0),
            false if is_free => None,
            false => Some(if is_like(shown[old], printed[new]) { REPLACE_BY_LIKE } else { REPLACE }),
        });
        let add = has_new.then(|| (if has_old && is_gap(old) { 0 } else { ADD_OR_DROP }, old, new + 1));
        let drop = has_old.then_some((if is_free { 0 } else { ADD_OR_DROP }, old + 1, new));
        let [first, second] = if is_free { [add, drop] } else { [drop, add] };
        let moves =
            [both.flatten().map(|cost| (cost, old + 1, new + 1)), first, second].into_iter().flatten();
        moves
            .map(|(cost, old, new)| (cost + costs[cell(old, new)], cost, old, new))
            .min_by_key(|found| found.0)
    };
    for old in (start..=old_end).rev() {
        for new in (start..=new_end).rev() {
            costs[cell(old, new)] = best(&costs, old, new).map_or(0, |found| found.0);
        }
    }
    let (mut steps, mut old, mut new) = (Vec::from_iter((0..start).map(Step::Keep)), start, start);
    while let Some((_, cost, next_old, next_new)) = best(&costs, old, new) {
        steps.extend(match (next_old > old, next_new > new, cost) {
            (true, _, 0) => Some(Step::Keep(old)),
            (false, _, 0) => None,
            (true, true, _) => Some(Step::Replace(old, printed[new].into())),
            (true, false, _) => Some(Step::Drop(old)),
            (false, ..) => Some(Step::Add(printed[new].into())),
        });
        (old, new) = (next_old, next_new);
    }
    steps.extend((old_end..shown.len()).map(Step::Keep));
    Some(steps)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mended(shown: &[&str], printed: &[&str]) -> Vec<String> {
        let steps = lines(shown, shown.len(), printed).unwrap();
        let line = |step: &Step| {
            if let Step::Keep(old) = step { Some(shown[*old].into()) } else { step.printed().map(Into::into) }
        };
        steps.iter().filter_map(line).collect()
    }

    #[test]
    fn only_what_is_stale_changes() {
        for (shown, printed, expected) in [
            ("a|...|z", "a|z", "a|...|z"),
            ("...|total 4", "x|y|total 5", "...|total 5"),
            ("took ... ms for 3 files", "took 1.25 ms for 4 files", "took ... ms for 4 files"),
            ("a ... b ... c|gone", "new|a 1 b 2 c", "new|a ... b ... c"),
            ("took ... ms", "failed", "failed"),
        ] {
            let split = |text: &'static str| text.split('|').collect::<Vec<_>>();
            assert_eq!(mended(&split(shown), &split(printed)).join("|"), expected);
        }
    }

    #[test]
    fn mended_output_matches() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut some_of = |choices: &[&'static str]| -> Vec<&str> {
            (0..random.usize(..6)).map(|_| choices[random.usize(..choices.len())]).collect()
        };
        for _ in 0..2000 {
            let (shown, printed) =
                (some_of(&["a 1", "b", "...", "a ... é", "...b"]), some_of(&["a 1", "a 2 é", "b", "..."]));
            let once = mended(&shown, &printed);
            let once: Vec<&str> = once.iter().map(String::as_str).collect();
            let steps = lines(&once, once.len(), &printed).unwrap();
            assert!(steps.iter().all(|step| matches!(step, Step::Keep(_))), "{shown:?} {printed:?}");
        }
    }
}
