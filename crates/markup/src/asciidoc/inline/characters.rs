//! Typographic replacements, entities, line breaks and callouts.

use std::ops::Range;

use super::scanner::{LETTER, SYMBOL, Scanner, TAG, is_word};
use super::{Mark, MarkKind};

const SYMBOLS: [(&str, &str); 9] = [
    ("(C)", "©"),
    ("(R)", "®"),
    ("(TM)", "™"),
    ("...", "…\u{200b}"),
    ("`'", "’"),
    ("->", "→"),
    ("=>", "⇒"),
    ("<-", "←"),
    ("<=", "⇐"),
];
const COMMENTS: [&str; 4] = ["//", "#", "--", ";;"];

/// The length of the entity that `text` starts with, such as `&amp;` or `&#x20;`.
pub fn entity_length(text: &[u8]) -> Option<usize> {
    let name = &text.strip_prefix(b"&")?[..text.iter().skip(1).take(34).position(|&byte| byte == b';')?];
    let is_entity = match name {
        [b'#', b'x', digits @ ..] => {
            (2..=5).contains(&digits.len()) && digits.iter().all(u8::is_ascii_hexdigit)
        }
        [b'#', digits @ ..] => (2..=6).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit),
        _ => {
            name.len() > 1
                && name[..2].iter().all(u8::is_ascii_alphabetic)
                && name.iter().all(u8::is_ascii_alphanumeric)
        }
    };
    is_entity.then_some(name.len() + 2)
}

impl Scanner<'_, '_> {
    pub(super) fn replacements(&mut self) {
        if self.has(b"-") {
            self.search(b"-", Scanner::dash);
        }
        for (written, symbol) in SYMBOLS {
            if self.has(written.as_bytes()) {
                self.search(&written.as_bytes()[..1], |this, at, _| {
                    let range = this.starts_with(at, written).then_some(at..at + written.len())?;
                    if !this.take_escape(at) {
                        // Dots may be part of a URL.
                        let cover = if written == "..." { b'.' } else { SYMBOL };
                        this.cover(Mark::new(MarkKind::Symbol(symbol), range.clone()), cover);
                    }
                    Some(range.end)
                });
            }
        }
        if self.has(b"'") {
            self.search(b"'", |this, at, matched_to| {
                let is_letter = |byte: u8| byte.is_ascii_alphabetic() || byte == LETTER;
                let before = this
                    .before_escape(at, matched_to)
                    .filter(|&byte| is_letter(byte) || byte.is_ascii_digit());
                (before.is_some() && is_letter(this.at(at + 1)))
                    .then(|| this.replace(MarkKind::Symbol("’"), at..at + 1))
            });
        }
        if self.has(b"&;") {
            self.search(b"&", |this, at, _| {
                Some(this.replace(MarkKind::Entity, at..at + entity_length(&this.view[at..])?))
            });
        }
    }

    fn dash(&mut self, at: usize, matched_to: usize) -> Option<usize> {
        let next = self.starts_with(at, "--").then(|| self.at(at + 2))?;
        if is_word(next) && self.before_escape(at, matched_to).is_some_and(is_word) {
            return Some(self.replace(MarkKind::Symbol("—\u{200b}"), at..at + 2));
        }
        if !b" \n".contains(&next) || !b" \n\\".contains(&self.before(at)) {
            return None;
        }
        let start = if self.before(at) == b'\\' { at } else { at.saturating_sub(1).max(matched_to) };
        Some(self.replace(MarkKind::Symbol("\u{2009}—\u{2009}"), start..(at + 3).min(self.view.len())))
    }

    /// The byte before `at` and any backslash there, unless an earlier match has taken it.
    fn before_escape(&self, at: usize, matched_to: usize) -> Option<u8> {
        let before = &self.view[matched_to..at];
        before.strip_suffix(b"\\").unwrap_or(before).last().copied()
    }

    /// Records a replacement unless it is escaped. It stays in view, since it may be part of a target.
    fn replace(&mut self, kind: MarkKind, range: Range<usize>) -> usize {
        if self.view[range.start].is_ascii_whitespace() || !self.take_escape(range.start) {
            self.marked.marks.push(Mark::new(kind, range.clone()));
        }
        range.end
    }

    pub(super) fn line_breaks(&mut self) {
        let keeps_line_ends = self.rules.keeps_line_ends;
        if !keeps_line_ends && !self.has(b"+") {
            return;
        }
        let ends: Vec<_> = memchr::memchr_iter(b'\n', &self.view).chain([self.view.len()]).collect();
        for end in ends {
            let is_asked = self.view[..end].ends_with(b" +");
            let is_last = end == self.view.len();
            if if keeps_line_ends { !is_last } else { is_asked } {
                // It takes the line end too, so that it is never empty.
                let range = end - if is_asked { 2 } else { 0 }..end + usize::from(!is_last);
                self.cover(Mark::new(MarkKind::LineBreak, range), TAG);
            }
        }
    }

    pub(super) fn callouts(&mut self) {
        if !self.has(b"<>") {
            return;
        }
        let ends: Vec<_> = memchr::memchr_iter(b'\n', &self.view).chain([self.view.len()]).collect();
        let mut count = 0;
        for end in ends {
            let mut found = Vec::new();
            let mut end =
                self.view[..end].iter().rposition(|byte| !b" \t".contains(byte)).map_or(0, |at| at + 1);
            while let Some((start, number)) = self.callout_before(end) {
                found.push((start..end, number));
                end = start - usize::from(self.before(start) == b'\\');
                end -= usize::from(self.before(end) == b' ');
            }
            for (range, number) in found.into_iter().rev() {
                if !self.take_escape(range.start) {
                    count += u32::from(number.is_none());
                    let range = self.comment_before(range.start)..range.end;
                    self.cover(Mark::new(MarkKind::Callout(number.unwrap_or(count)), range), TAG);
                }
            }
        }
    }

    /// The start and number of the `<1>` or `<!--1-->` that ends at `end`. `<.>` has no number.
    fn callout_before(&self, end: usize) -> Option<(usize, Option<u32>)> {
        let inside = self.view[..end].strip_suffix(b">")?;
        let start = inside.len() - 1 - inside.iter().rev().take(16).position(|&byte| byte == b'<')?;
        let inside = str::from_utf8(&inside[start + 1..]).ok()?;
        let inside = inside.strip_prefix('!').unwrap_or(inside);
        match inside.strip_prefix("--").map_or(Some(inside), |rest| rest.strip_suffix("--"))? {
            "." => Some((start, None)),
            digits => Some((start, Some(digits.parse().ok().filter(|_| !digits.starts_with('+'))?))),
        }
    }

    /// The start of the comment's mark that stands before a callout, or else `at` itself.
    fn comment_before(&self, at: usize) -> usize {
        let before = self.view[..at].strip_suffix(b" ").unwrap_or(&self.view[..at]);
        let comments = self.rules.line_comment.as_ref().map_or(&COMMENTS[..], std::slice::from_ref);
        let found = comments.iter().find(|mark| !mark.is_empty() && before.ends_with(mark.as_bytes()));
        found.map_or(at, |mark| before.len() - mark.len())
    }
}
