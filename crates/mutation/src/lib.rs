//! Damaged copies of good input, for the tests that no parser may panic.

/// `text` after a few random cuts, repeats and insertions.
pub fn mutate(random: &mut fastrand::Rng, text: &str) -> String {
    const INSERTS: &[&str] = &[
        "{",
        "}",
        "[",
        "]",
        "(",
        ")",
        "\"",
        "'",
        "\\",
        "$",
        "%",
        "&",
        "#",
        "@",
        "^",
        "_",
        ",",
        ":",
        ";",
        "=",
        "/",
        "|",
        "<",
        ">",
        "-",
        " ",
        "\n",
        "é",
        "𝔸",
        "\u{a0}",
        "\u{301}",
        "0",
        "-1",
        "0.5",
        "1e308",
        "99999999999",
    ];
    let mut chars: Vec<char> = text.chars().collect();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=chars.len());
        let end = (start + random.usize(..12)).min(chars.len());
        let (range, insert): (_, Vec<char>) = match random.u8(..3) {
            0 => (start..end, Vec::new()),
            1 => {
                let at = random.usize(..=chars.len());
                (at..at, chars[start..end].to_vec())
            }
            _ => (start..start, INSERTS[random.usize(..INSERTS.len())].chars().collect()),
        };
        chars.splice(range, insert);
    }
    chars.into_iter().collect()
}
