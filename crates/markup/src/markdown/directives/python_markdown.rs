//! What Python-Markdown accepts and CommonMark does not: `#Heading`, `[text] [label]`, `[text](a file.md)`, and a
//! comment as the term of a definition.

use std::cell::LazyCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::markdown::calls::lines;
use crate::markdown::fold_label;
use bindery_base::source::Expanded;
use bindery_base::url;

/// No label or path is longer. It bounds the search for its end.
const LONGEST: usize = 400;

/// The text with each of these spelled as CommonMark needs it.
pub fn respelled(text: Expanded) -> Expanded {
    let changes = changes(text.text());
    if changes.is_empty() {
        return text;
    }
    let (mut respelled, mut copied) = (text.excerpt(0..0), 0);
    for (range, other) in changes {
        if range.start >= copied {
            respelled.push_from(&text, copied..range.start);
            copied = range.end;
            respelled.push_generated(&other, &text.span(range));
        }
    }
    respelled.push_from(&text, copied..text.text().len());
    respelled
}

fn changes(source: &str) -> Vec<(Range<usize>, String)> {
    let labels = LazyCell::new(|| defined_labels(source));
    let (mut changes, mut follows_blank) = (Vec::new(), true);
    for line in lines(source).filter(|line| !line.is_fenced) {
        let words = line.text.trim_start_matches('#');
        let marks = line.text.len() - words.len();
        // Within a paragraph, a line such as `#include` is more likely prose that was wrapped.
        if (1..=6).contains(&marks) && words.starts_with(char::is_alphabetic) && follows_blank {
            changes.push((line.start + marks..line.start + marks, " ".to_owned()));
        }
        let content = line.text.trim();
        let is_defined = || source[line.start + line.text.len()..].trim_start().starts_with(": ");
        if follows_blank && content.starts_with("<!--") && content.ends_with("-->") && is_defined() {
            // With a tag in front, the comment is a paragraph.
            let start = line.start + line.text.len() - line.text.trim_start().len();
            changes.push((start..start, "<span></span>".to_owned()));
        }
        follows_blank = words.trim().is_empty();
        let mut is_in_code = false;
        for offset in memchr::memchr2_iter(b']', b'`', line.text.as_bytes()) {
            let (before, start) = (&line.text[..offset], line.start + offset + 1);
            let after = &source[start..source.floor_char_boundary(start + LONGEST)];
            if line.text[offset..].starts_with('`') {
                is_in_code ^= !before.ends_with('`');
            } else if let Some(path) = spaced_path(after).filter(|_| !is_in_code) {
                changes.push((start + 1..start + 1 + path.len(), path.replace(' ', "%20")));
            } else if let Some((gap, label)) = spaced_label(after).filter(|_| !is_in_code) {
                let is_task = ["[ ", "[x", "[X"].iter().any(|task| before.ends_with(task));
                changes.extend(
                    (!is_task && labels.contains(&fold_label(label)))
                        .then(|| (start..start + gap, String::new())),
                );
            }
        }
    }
    changes
}

/// The path of `(a file.md#id)`.
fn spaced_path(text: &str) -> Option<&str> {
    let path = url::split(text.strip_prefix('(')?.split_once(')')?.0).0;
    let is_file =
        ["md", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"].contains(&path.rsplit_once('.')?.1);
    (is_file
        && path.contains(' ')
        && !path.starts_with(' ')
        && !path.contains(['\n', '(', '<', '"', '\'', '`']))
    .then_some(path)
}

/// The length of the gap before `[label]`, and that label.
fn spaced_label(text: &str) -> Option<(usize, &str)> {
    let rest = text.strip_prefix(' ').or_else(|| Some(text.strip_prefix('\n')?.trim_start_matches(' ')))?;
    let (label, after) = rest.strip_prefix('[')?.split_once(']')?;
    (!after.starts_with(['(', ':', '['])).then_some((text.len() - rest.len(), label))
}

fn defined_labels(text: &str) -> FxHashSet<String> {
    let label = |line: &str| Some(fold_label(line.trim_start().strip_prefix('[')?.split_once("]:")?.0));
    text.lines().filter_map(label).filter(|label| !label.starts_with('^')).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::{SourceFile, Span};

    #[test]
    fn only_spaces_change() {
        let mut random = fastrand::Rng::with_seed(12);
        let words = ["[a]", "[a]: u", " ", "\n", "#", "é", "(b c.md)", "`", "]"];
        let solid = |text: &str| text.replace("%20", "").replace([' ', '\n'], "");
        let mut changed = 0;
        for _ in 0..3000 {
            let text: String = (0..10).map(|_| words[random.usize(..words.len())]).collect();
            let other = respelled(Expanded::of(&Span::whole(&SourceFile::new("/a.md", &*text))));
            assert_eq!(solid(other.text()), solid(&text));
            changed += usize::from(other.text() != text);
        }
        assert!(changed > 100);
    }
}
