//! Markup that the old generator misread, and that Bindery renders as its author meant.
//!
//! Python-Markdown wants a blank line above a list, and has fewer escapes than CommonMark. Antora shows the target of
//! a reference to a section that has no text of its own.

use std::sync::LazyLock;

use regex::Regex;

use super::reading::{Passage, key};
use bindery_base::url;

/// The marks of items, quotes, headings, rows, fences, footnotes, alerts, links and spans, a backslash that escapes,
/// and the quotation marks that Hugo makes of `<<` and `>>`.
static MARKS: LazyLock<Regex> = LazyLock::new(|| {
    let blocks = r"(?m)^[ \t>]*([*+>|-]|[0-9]{1,9}[.)]|#{1,6})[ \t]|^[ \t]*(```|~~~).*";
    let spans = r"\[[\^!][^\]]+\]|\]\[[^\]]*\]|\]\([^ )]*\)|`|\*\*|~~|[«»]|\\([[:punct:]]|$)";
    Regex::new(&format!("{blocks}|{spans}")).expect("it is valid")
});

pub fn count_marks(passages: &[Passage]) -> usize {
    passages.iter().map(|passage| MARKS.find_iter(&passage.text).count()).sum()
}

/// The letters and digits of a passage that lie outside its marks.
pub fn letters(passage: &Passage) -> String {
    MARKS.replace_all(&passage.text, "").chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Whether the new passage differs only where the old one shows a target such as `linking.adoc#relax`.
pub fn names_its_targets(old: &Passage, new: &Passage) -> bool {
    static TARGET: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[^ \n(]+\.adoc#[\w-]+").expect("it is valid"));
    let pieces: Vec<String> = TARGET.split(&old.text).map(key).collect();
    let [first, between @ .., last] = &pieces[..] else { return false };
    let Some(inner) = new.key.strip_prefix(first).and_then(|rest| rest.strip_suffix(last)) else {
        return false;
    };
    !inner.is_empty()
        && between.iter().try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1)).is_some()
}

/// Whether the new passage differs only by words such as `<int>`, which a browser took for tags in the old one.
pub fn shows_swallowed_words(old: &Passage, new: &Passage) -> bool {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"<[A-Za-z][^<>=/]*>").expect("it is valid"));
    !new.setting.is_code && !new.shows_source && key(&WORD.replace_all(&new.text, "")) == old.key
}

/// Whether the old URL differs only where Asciidoctor has set its `--` or `...` as it would in text, by the
/// punctuation that follows a bare URL, or by starting from the top of the host where the site's root was meant.
pub fn has_misread_url(old: &str, new: &str) -> bool {
    let is_punctuation = |rest: &str| url::decode(rest).chars().all(|c| "\"')].,;:>”’".contains(c));
    old != new
        && (old.replace("—\u{200b}", "--").replace("…\u{200b}", "...") == new
            || !new.is_empty() && old.starts_with('/') && old.trim_matches('/') == new.trim_end_matches('/')
            || url::is_absolute(new) && old.strip_prefix(new).is_some_and(is_punctuation))
}
