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
    let mut rest = text;
    while let Some(at) = first_special(rest) {
        out.push_str(&rest[..at]);
        html_escape::encode_double_quoted_attribute_to_string(&rest[at..=at], out);
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

/// Where to start escaping. Most text needs none, which this finds many times faster than the escaper.
fn first_special(text: &str) -> Option<usize> {
    let is_special = |byte: u8| matches!(byte, b'&' | b'<' | b'>' | b'"');
    // With no early exit, the compiler tests a whole block at once.
    let is_in = |block: &[u8; 16]| block.iter().fold(false, |any, &byte| any | is_special(byte));
    let (bytes, (blocks, _)) = (text.as_bytes(), text.as_bytes().as_chunks());
    let start = match (blocks.iter().position(is_in), bytes.last_chunk()) {
        (None, Some(last)) if !is_in(last) => return None,
        (block, _) => 16 * block.unwrap_or(blocks.len()),
    };
    Some(start + bytes[start..].iter().position(|&byte| is_special(byte))?)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escaping_agrees_with_the_library_at_any_length() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let character = |_| random.choice(['&', '<', '>', '"', 'é']).filter(|_| random.u8(..16) == 0);
            let text: String = (0..70).map(character).map(|special| special.unwrap_or('a')).collect();
            let text = &text[text.floor_char_boundary(random.usize(..=70))..];
            assert_eq!(escape(text), html_escape::encode_double_quoted_attribute(text));
        }
    }
}
