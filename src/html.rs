//! Text as HTML holds it.

use std::borrow::Cow;

/// Text made safe both between tags and in a double-quoted attribute.
pub fn escape(text: &str) -> Cow<'_, str> {
    if first_special(text).is_none() {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len() + 16);
    push_escaped(&mut escaped, text);
    escaped.into()
}

/// Appends [`escape`]d text.
pub fn push_escaped(out: &mut String, text: &str) {
    let (plain, rest) = text.split_at(first_special(text).unwrap_or(text.len()));
    out.push_str(plain);
    if !rest.is_empty() {
        html_escape::encode_double_quoted_attribute_to_string(rest, out);
    }
}

/// Where to start escaping. Most text needs none, which this finds many times faster than the escaper.
fn first_special(text: &str) -> Option<usize> {
    // With no early exit, the compiler tests many bytes at once.
    let is_special = |byte: u8| matches!(byte, b'&' | b'<' | b'>' | b'"');
    text.bytes().fold(false, |any, byte| any | is_special(byte)).then(|| text.bytes().position(is_special))?
}

/// The text with each run of white space as one space, and none at the ends.
pub fn squeeze(text: &str) -> String {
    let mut squeezed = String::with_capacity(text.len());
    for word in text.split_ascii_whitespace() {
        if !squeezed.is_empty() {
            squeezed.push(' ');
        }
        squeezed.push_str(word);
    }
    squeezed
}
