//! The ids of headings: GitHub's, and those of the generators that a site may come from.

use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::{Anchor, Repeats};
use bindery_base::config::HeadingIds;
use bindery_base::diagnostic::Span;

/// The id of a heading with this text. The linker numbers repeats.
pub fn heading_anchor(text: &str, span: Span) -> Anchor {
    styled_anchor(text, &HeadingIds::GitHub, span)
}

pub fn styled_anchor(text: &str, style: &HeadingIds, span: Span) -> Anchor {
    const PYTHON: Repeats = Repeats { separator: Some('_'), first: 1 };
    let (when_empty, repeats) = match style {
        HeadingIds::GitHub | HeadingIds::Alphanumeric => ("section", Repeats::GITHUB),
        HeadingIds::LettersAndDigits | HeadingIds::AsciiLettersAndDigits | HeadingIds::Words => {
            ("heading", Repeats::GITHUB)
        }
        HeadingIds::Ascii { .. } | HeadingIds::Unicode { .. } => ("_1", PYTHON),
    };
    let stem = Some(slug(text, style)).filter(|slug| !slug.is_empty());
    Anchor::generated(stem.unwrap_or_else(|| when_empty.into()), repeats, span)
}

fn slug(text: &str, style: &HeadingIds) -> String {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{M}\p{Nd}\p{Pc}]").expect("a valid pattern"));
    static LETTER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"[\p{L}\p{Nd}]").expect("a valid pattern"));
    let is_in = |class: &Regex, c: char| class.is_match(c.encode_utf8(&mut [0; 4]));
    let lower = || text.to_lowercase();
    match style {
        HeadingIds::GitHub => keep(&lower(), |c| c.is_alphabetic() || is_in(&MARK, c)).replace(' ', "-"),
        HeadingIds::Alphanumeric => keep(lower().trim(), char::is_alphanumeric).replace(' ', "-"),
        HeadingIds::LettersAndDigits => keep(lower().trim(), |c| is_in(&LETTER, c)).replace(' ', "-"),
        HeadingIds::AsciiLettersAndDigits => {
            keep(&lower().trim().nfd().collect::<String>(), |_| false).replace(' ', "-")
        }
        HeadingIds::Words => lower()
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-"),
        HeadingIds::Ascii { separator } if text.is_ascii() => {
            join_gaps(&keep(&lower(), |_| false), separator)
        }
        HeadingIds::Ascii { separator } => {
            join_gaps(&keep(&lower().nfkd().collect::<String>(), |_| false), separator)
        }
        HeadingIds::Unicode { separator, keeps_case, joins_gaps } => {
            let kept =
                keep(if *keeps_case { text.to_owned() } else { lower() }.trim(), char::is_alphanumeric);
            if *joins_gaps { join_gaps(&kept, separator) } else { kept.replace(' ', separator) }
        }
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
        assert_eq!(slug("-ObjC++ & R_X: v1.2", &HeadingIds::GitHub), "-objc--r_x-v12");
        assert_eq!(slug("Größe, 寄存器 🚀 x² हिन्दी", &HeadingIds::GitHub), "größe-寄存器--x-हिन्दी");
    }

    #[test]
    fn keeps_what_each_generator_keeps() {
        let unicode =
            |keeps_case, joins_gaps| HeadingIds::Unicode { separator: "-".into(), keeps_case, joins_gaps };
        for (style, id) in [
            (HeadingIds::Alphanumeric, "--café--x²-寄"),
            (HeadingIds::LettersAndDigits, "--café--x-寄"),
            (HeadingIds::AsciiLettersAndDigits, "--cafe--x-"),
            (HeadingIds::Words, "café-x²-寄"),
            (HeadingIds::Ascii { separator: "-".into() }, "-cafe-x2"),
            (HeadingIds::Ascii { separator: "_".into() }, "--cafe_x2"),
            (unicode(false, true), "-café-x²-寄"),
            (unicode(true, false), "--Café--x²-寄"),
        ] {
            assert_eq!(slug("--Café & x² 寄", &style), id, "{style:?}");
        }
    }
}
