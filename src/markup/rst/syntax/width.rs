//! How many columns text takes, as docutils counts them for titles and tables.

use unicode_normalization::char::is_combining_mark;

/// An accent takes none, and an East Asian character or an emoji two.
pub fn of_character(c: char) -> usize {
    match c as u32 {
        0..0x300 => 1,
        _ if is_combining_mark(c) => 0,
        0x1100..=0x115f
        | 0x2705
        | 0x274c
        | 0x2e80..=0xa4cf
        | 0xac00..=0xd7a3
        | 0xf900..=0xfaff
        | 0xfe30..=0xfe6f => 2,
        0xff01..=0xff60 | 0xffe0..=0xffe6 | 0x1f300..=0x1faff | 0x20000..=0x3fffd => 2,
        _ => 1,
    }
}

pub fn of(text: &str) -> usize {
    text.chars().map(of_character).sum()
}
