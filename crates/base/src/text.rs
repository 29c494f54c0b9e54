//! Small changes to plain text.

/// The word with its first letter in upper case.
pub fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
