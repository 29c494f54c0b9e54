//! Small changes to plain text.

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
