//! What Python-Markdown accepts and CommonMark does not: `#Heading`, `[text] [label]` and `[text](a file.md)`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::{Found, Meaning, lines};
use crate::config::{Config, Dialect};
use crate::markup::markdown::fold_label;
use crate::source::Expanded;

static SPACED_LABEL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\]( |\n *)\[([^\[\]\n]{1,200})\]([^(:\[]|$)"));
static SPACED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^\]\(([^\s()<>"'`][^\n()<>"'`]{0,300} [^\n()<>"'`]{0,300}\.(?:md|png|jpe?g|gif|svg|webp|pdf))(?:#[^\s()]{1,200})?\)"#,
    )
});

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    if !config.has_dialect(Dialect::MkDocs) {
        return Vec::new();
    }
    let source = text.text();
    // Definitions hold throughout the page, of which this text may be a part.
    let labels = std::cell::LazyCell::new(|| defined_labels(&text.span(0..0).file.text));
    let mut found = Vec::new();
    for line in lines(source).filter(|line| !line.is_fenced) {
        let words = line.text.trim_start_matches('#');
        let marks = line.text.len() - words.len();
        if (1..=6).contains(&marks)
            && words.starts_with(char::is_alphabetic)
            && follows_blank_line(source, line.start)
        {
            found.push(Found {
                range: line.start + marks..line.start + marks,
                meaning: Meaning::Text(" ".into()),
            });
        }
        let mut is_in_code = false;
        for (offset, mark) in line.text.match_indices([']', '`']) {
            is_in_code ^= mark == "`" && !line.text[..offset].ends_with('`');
            let (start, rest) = (line.start + offset, &source[line.start + offset..]);
            let replacement = match rest.as_bytes() {
                _ if is_in_code => None,
                [b']', b'(', after @ ..] if !after.starts_with(b"http") => SPACED_PATH
                    .captures(rest)
                    .and_then(|link| link.get(1))
                    .map(|path| (path.range(), path.as_str().replace(' ', "%20"))),
                // The box of a task is no text of a link.
                [b']', b' ' | b'\n', b'[' | b' ', ..]
                    if !["[ ", "[x", "[X"].iter().any(|task| line.text[..offset].ends_with(task)) =>
                {
                    let link =
                        SPACED_LABEL.captures(rest).filter(|link| labels.contains(&fold_label(&link[2])));
                    link.and_then(|link| link.get(1)).map(|gap| (gap.range(), String::new()))
                }
                _ => None,
            };
            found.extend(replacement.map(|(range, text)| Found {
                range: start + range.start..start + range.end,
                meaning: Meaning::Text(text),
            }));
        }
    }
    found
}

/// Elsewhere, a line such as `#include` is more likely code or prose that was wrapped.
fn follows_blank_line(text: &str, start: usize) -> bool {
    text[..start].lines().next_back().is_none_or(|line| line.trim().is_empty())
}

fn defined_labels(text: &str) -> FxHashSet<String> {
    let label = |line: &str| Some(fold_label(line.trim_start().strip_prefix('[')?.split_once("]:")?.0));
    text.lines().filter_map(label).filter(|label| !label.starts_with('^')).collect()
}
