//! Lines and columns as the protocol counts them.

use gen_lsp_types::Position;
use serde::{Deserialize, Serialize};

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
    #[serde(rename = "utf-32")]
    Utf32,
}

impl Encoding {
    pub fn width(self, text: &str) -> u32 {
        let units = match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16 => text.chars().map(char::len_utf16).sum(),
            Encoding::Utf32 => text.chars().count(),
        };
        units as u32
    }

    /// The offset of a position. One past the end of its line, or within a character, is moved back.
    pub fn offset(self, text: &str, position: Position) -> usize {
        let breaks = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let starts = breaks.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        let start = std::iter::once(0).chain(starts).nth(position.line as usize).unwrap_or(text.len());
        let mut width = 0;
        let is_reached = |c: char| {
            width += self.width(c.encode_utf8(&mut [0; 4]));
            width > position.character || c == '\n' || c == '\r'
        };
        text[start..].find(is_reached).map_or(text.len(), |within| start + within)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_counts_its_own_units() {
        let widths =
            [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].map(|encoding| encoding.width("a寄🚀"));
        assert_eq!(widths, [8, 4, 3]);
        let at = |line, character| Encoding::Utf16.offset("a\r\n🚀b\rc", Position { line, character });
        assert_eq!([at(0, 9), at(1, 1), at(1, 2), at(2, 0), at(5, 0)], [1, 3, 7, 9, 10]);
    }

    #[test]
    fn a_position_leads_back_to_its_offset() {
        let mut random = fastrand::Rng::with_seed(1);
        for encoding in [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32] {
            let (mut text, mut position, mut marks) = (String::new(), Position::default(), Vec::new());
            for _ in 0..400 {
                marks.push((position, text.len()));
                let piece = ["a", "é", "寄", "🚀", "\t", "\n", "\r\n"][random.usize(..7)];
                text += piece;
                position = match piece.ends_with('\n') {
                    true => Position { line: position.line + 1, character: 0 },
                    false => Position { character: position.character + encoding.width(piece), ..position },
                };
            }
            marks
                .into_iter()
                .for_each(|(position, offset)| assert_eq!(encoding.offset(&text, position), offset));
        }
    }
}
