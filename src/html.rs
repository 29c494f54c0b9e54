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
    let mut bytes = text.trim_ascii().as_bytes().to_vec();
    // The search index passes all text through here, so the loop has no branch to mispredict.
    let (mut kept, mut follows_space) = (0, false);
    for at in 0..bytes.len() {
        let is_space = IS_SPACE[usize::from(bytes[at])];
        bytes[kept] = if is_space { b' ' } else { bytes[at] };
        kept += usize::from(!(is_space & follows_space));
        follows_space = is_space;
    }
    bytes.truncate(kept);
    String::from_utf8(bytes).expect("only ASCII was changed")
}

static IS_SPACE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = (byte as u8).is_ascii_whitespace();
        byte += 1;
    }
    table
};
