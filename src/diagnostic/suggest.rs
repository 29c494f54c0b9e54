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
}
