//! Small changes to plain text.

use std::ops::Range;

/// The word with its first letter in upper case.
pub fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Plain text as one line of Markdown that shows just that text. `more` has the further marks of a dialect.
pub fn escape_markdown(text: &str, more: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        escaped.extend(("\\[]<>`*".contains(c) || more.contains(c)).then_some('\\'));
        escaped.push(if c == '\n' { ' ' } else { c });
    }
    escaped
}

/// Where `part` lies in `whole`, of which it is a slice unless it is empty.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr()).min(whole.len());
    start..start + part.len()
}

/// How many spaces and tabs a line starts with.
pub fn indentation(line: &str) -> usize {
    line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()
}

/// The indentation that all lines but blank ones share.
pub fn margin<'a>(lines: impl IntoIterator<Item = &'a str>) -> usize {
    lines.into_iter().filter(|line| !line.trim().is_empty()).map(indentation).min().unwrap_or(0)
}
