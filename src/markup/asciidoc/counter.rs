//! Counters, and the attributes that steer the numbers which the linker gives out.

/// The attributes that are passed on to the linker as settings.
#[rustfmt::skip]
pub const SETTINGS: &[&str] = &[
    "sectnums", "sectnumlevels", "partnums", "part-signifier", "chapter-signifier", "caption",
    "part-refsig", "chapter-refsig", "section-refsig", "appendix-refsig",
    "appendix-caption", "table-caption", "figure-caption", "example-caption", "listing-caption",
    "chapter-number", "appendix-number", "table-number", "figure-number", "example-number", "listing-number",
];

/// The value of a counter after `value`: 10 after 9, B after A, AA after Z.
pub fn successor(value: &str) -> String {
    if let Ok(number) = value.parse::<i64>() {
        return number.saturating_add(1).to_string();
    }
    let Some(last) = value.chars().next_back() else { return "1".to_owned() };
    let stem = &value[..value.len() - last.len_utf8()];
    match last {
        'Z' | 'z' => {
            let first = if last == 'Z' { "A" } else { "a" };
            let kept = value.trim_end_matches(last);
            let carried = if kept.is_empty() { first.to_owned() } else { successor(kept) };
            carried + &first.repeat(value.len() - kept.len())
        }
        _ => format!("{stem}{}", char::from_u32(last as u32 + 1).unwrap_or(last)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counters_count_numbers_and_letters() {
        let next = ["9", "-1", "@", "A", "Z", "az", "ZZ"].map(successor);
        assert_eq!(next, ["10", "0", "A", "B", "AA", "ba", "AAA"]);
    }
}
