//! The order in which people expect names.

use std::cmp::Ordering;

/// Runs of digits compare as numbers, so that 1.9 comes before 1.10; letters compare whatever their case.
pub fn natural(a: &str, b: &str) -> Ordering {
    keys(a).cmp(keys(b)).then_with(|| a.cmp(b))
}

/// A key for each run of digits and each other byte. A longer number is a larger one.
fn keys(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
    name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
        if !run[0].is_ascii_digit() {
            return (run[0].to_ascii_lowercase(), 0, &run[..0]);
        }
        let number = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
        (b'0', number.len(), number)
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_count() {
        let mut names = ["go1.10", "Zeta", "go1", "go1.9", "alpha", "go1.09b"];
        names.sort_by(|a, b| super::natural(a, b));
        assert_eq!(names, ["alpha", "go1", "go1.9", "go1.09b", "go1.10", "Zeta"]);
    }
}
