//! How many columns text takes, as docutils counts them for titles and tables.

use unicode_normalization::char::canonical_combining_class;
use unicode_width::UnicodeWidthChar;

/// An accent takes none, and an East Asian character or an emoji two.
pub fn of_character(c: char) -> usize {
    let columns = if c.width() == Some(2) { 2 } else { 1 };
    columns - usize::from(!c.is_ascii() && canonical_combining_class(c) != 0)
}

pub fn of(text: &str) -> usize {
    text.chars().map(of_character).sum()
}

#[cfg(test)]
mod tests {
    #[test]
    fn widths_are_those_of_docutils() {
        assert_eq!(
            ["a\t", "e\u{301}", "链", "⚡", "⭐", "🗺", "ｱ", "कि"].map(super::of),
            [2, 1, 2, 2, 2, 1, 1, 2]
        );
    }
}
