//! GitHub's heading ids.

use std::sync::LazyLock;

use regex::Regex;

use crate::diagnostic::Span;
use crate::model::{Anchor, Repeats};

/// The id of a heading with this text. The linker numbers repeats.
pub fn heading_anchor(text: &str, span: Span) -> Anchor {
    let stem = Some(slug(text)).filter(|slug| !slug.is_empty()).unwrap_or_else(|| "section".into());
    Anchor::generated(stem, Repeats::GITHUB, span)
}

fn slug(text: &str) -> String {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{M}\p{Nd}\p{Pc}]").expect("a valid pattern"));
    let is_kept = |c: char| match c {
        ' ' | '-' | '_' | '0'..='9' => true,
        _ => c.is_alphabetic() || !c.is_ascii() && MARK.is_match(c.encode_utf8(&mut [0; 4])),
    };
    text.to_lowercase().chars().filter(|&c| is_kept(c)).map(|c| if c == ' ' { '-' } else { c }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_what_github_keeps() {
        assert_eq!(slug("-ObjC++ & R_X: v1.2"), "-objc--r_x-v12");
        assert_eq!(slug("Größe, 寄存器 🚀 x² हिन्दी"), "größe-寄存器--x-हिन्दी");
    }
}
