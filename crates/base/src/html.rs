//! Text as HTML holds it.

use std::borrow::Cow;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::bytes;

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
    bytes::find(text.as_bytes(), |byte| matches!(byte, b'&' | b'<' | b'>' | b'"'))
}

/// The text with each run of white space as one space, and none at the ends.
pub fn squeeze(text: &str) -> String {
    // The search index passes all text through here, so each step works on many bytes at once.
    let space = |byte: &u8| if byte.is_ascii_whitespace() { b' ' } else { *byte };
    let spaced: Vec<u8> = text.trim_ascii().as_bytes().iter().map(space).collect();
    let (mut bytes, mut rest) = (Vec::with_capacity(spaced.len()), &spaced[..]);
    static GAP: LazyLock<Finder> = LazyLock::new(|| Finder::new("  "));
    while let Some(gap) = GAP.find(rest) {
        bytes.extend_from_slice(&rest[..=gap]);
        rest = rest[gap..].trim_ascii_start();
    }
    bytes.extend_from_slice(rest);
    String::from_utf8(bytes).expect("only ASCII was changed")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_is_squeezed() {
        assert_eq!(["", " \n", "\ta \n\n b\r\nc\u{a0} d  "].map(squeeze), ["", "", "a b c\u{a0} d"]);
    }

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
