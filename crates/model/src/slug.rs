//! The ids of headings: GitHub's, and those of the generators that a site may come from.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::{Anchor, Repeats};
use bindery_base::config::{IdStyle, Slug};
use bindery_base::diagnostic::Span;

/// The id of a heading with this text. The linker numbers repeats.
pub fn heading_anchor(text: &str, span: Span) -> Anchor {
    styled_anchor(text, &IdStyle::default(), span)
}

pub fn styled_anchor(text: &str, ids: &IdStyle, span: Span) -> Anchor {
    let stem = Some(slug(text, ids.style, &ids.separator)).filter(|slug| !slug.is_empty());
    let (when_empty, repeats) = match ids.style {
        // mdBook's first is empty, and the next are `-1`, `-2` and so on.
        Slug::Mdbook if stem.is_none() => ("-", Repeats { separator: None, ..Repeats::GITHUB }),
        Slug::Github | Slug::Mdbook => ("section", Repeats::GITHUB),
        Slug::Hugo | Slug::HugoAscii | Slug::Blackfriday => ("heading", Repeats::GITHUB),
        Slug::Python | Slug::PythonUnicode | Slug::Pymdownx | Slug::PymdownxCased => {
            ("_1", Repeats { separator: Some('_'), first: 1 })
        }
    };
    Anchor::generated(stem.unwrap_or_else(|| when_empty.into()), repeats, span)
}

fn slug(text: &str, style: Slug, separator: &str) -> String {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{M}\p{Nd}\p{Pc}]").expect("a valid pattern"));
    static LETTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{L}\p{Nd}]").expect("a valid pattern"));
    let is_in = |class: &Regex, c: char| class.is_match(c.encode_utf8(&mut [0; 4]));
    let lower = text.to_lowercase();
    match style {
        Slug::Github => keep(&lower, |c| c.is_alphabetic() || is_in(&MARK, c)).replace(' ', "-"),
        Slug::Mdbook => keep(lower.trim(), char::is_alphanumeric).replace(' ', "-"),
        Slug::Hugo => keep(lower.trim(), |c| is_in(&LETTER, c)).replace(' ', "-"),
        Slug::HugoAscii => keep(&lower.trim().nfd().collect::<String>(), |_| false).replace(' ', "-"),
        Slug::Blackfriday => {
            let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join("-")
        }
        Slug::Python if text.is_ascii() => join_gaps(&keep(&lower, |_| false), separator),
        Slug::Python => join_gaps(&keep(&lower.nfkd().collect::<String>(), |_| false), separator),
        Slug::PythonUnicode => join_gaps(&keep(lower.trim(), char::is_alphanumeric), separator),
        Slug::Pymdownx => keep(lower.trim(), char::is_alphanumeric).replace(' ', separator),
        Slug::PymdownxCased => keep(text.trim(), char::is_alphanumeric).replace(' ', separator),
    }
}

/// Keeps ASCII's letters, digits, spaces, hyphens and underscores, and those other characters that `is_kept`.
fn keep(text: &str, is_kept: impl Fn(char) -> bool) -> String {
    let mut kept = text.to_owned();
    kept.retain(|c| {
        if c.is_ascii() { c.is_ascii_alphanumeric() || matches!(c, ' ' | '-' | '_') } else { is_kept(c) }
    });
    kept
}

/// Makes one separator of each run of spaces and separators.
fn join_gaps(text: &str, separator: &str) -> String {
    let (mut joined, mut is_in_gap) = (String::with_capacity(text.len()), false);
    for c in text.trim().chars() {
        let was_in_gap = std::mem::replace(&mut is_in_gap, c == ' ' || separator.chars().any(|gap| gap == c));
        if !is_in_gap {
            joined.push(c);
        } else if !was_in_gap {
            joined += separator;
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_github_keeps() {
        assert_eq!(slug("-ObjC++ & R_X: v1.2", Slug::Github, "-"), "-objc--r_x-v12");
        assert_eq!(slug("Größe, 寄存器 🚀 x² हिन्दी", Slug::Github, "-"), "größe-寄存器--x-हिन्दी");
    }

    #[test]
    fn keeps_what_each_generator_keeps() {
        for (style, separator, id) in [
            (Slug::Mdbook, "-", "--café--x²-寄"),
            (Slug::Hugo, "-", "--café--x-寄"),
            (Slug::HugoAscii, "-", "--cafe--x-"),
            (Slug::Blackfriday, "-", "café-x²-寄"),
            (Slug::Python, "-", "-cafe-x2"),
            (Slug::Python, "_", "--cafe_x2"),
            (Slug::PythonUnicode, "-", "-café-x²-寄"),
            (Slug::PymdownxCased, "-", "--Café--x²-寄"),
        ] {
            assert_eq!(slug("--Café & x² 寄", style, separator), id, "{style:?}");
        }
    }
}
