//! The view of a text that the inline rules search.

use std::ops::Range;

use super::{Mark, MarkKind, Marked, Rules};
use crate::asciidoc::excerpt::Excerpt;

// What stands in the view for bytes that a rule has taken, and for those beyond ASCII.
/// A passthrough, or an escaped character.
pub const HIDDEN: u8 = 1;
/// The start or end of a span or macro.
pub const TAG: u8 = 2;
/// A backslash that has done its work.
pub const DROPPED: u8 = 3;
/// A replacement or entity.
pub const SYMBOL: u8 = 4;
pub const LETTER: u8 = 0x80;
const OTHER: u8 = 5;

pub struct Scanner<'a, 'r> {
    pub marked: Marked<'a>,
    pub rules: Rules<'r>,
    /// A byte for each of the text.
    pub view: Vec<u8>,
    /// Which bytes the view has held, so that most rules need not search at all.
    present: [bool; 256],
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == LETTER
}

pub fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

/// Whether markup may not start after this byte, as it may not after the `;` that ends an entity.
pub fn ends_word(byte: u8) -> bool {
    is_word(byte) || matches!(byte, b';' | b':' | b'<' | b'>' | b'&' | SYMBOL)
}

/// Appends the view of some text.
pub fn push_view(text: &str, view: &mut Vec<u8>) {
    let start = view.len();
    view.extend(text.bytes().map(|byte| byte.max(OTHER)));
    if !text.is_ascii() {
        for (at, c) in text.char_indices().filter(|(_, c)| !c.is_ascii()) {
            let is_letter = c.is_alphanumeric() || ('\u{300}'..='\u{36F}').contains(&c);
            view[start + at..][..c.len_utf8()].fill(if is_letter { LETTER } else { OTHER });
        }
    }
}

/// A search that remembers its answer, so that many openers do not each scan ahead for one closer.
#[derive(Default)]
pub struct Lookahead(Option<(usize, Option<usize>)>);

impl Lookahead {
    /// The first place from `from` on at which `holds`, which must mean the same at each call.
    pub fn find(&mut self, view: &[u8], from: usize, holds: impl Fn(usize) -> bool) -> Option<usize> {
        match self.0 {
            Some((start, found)) if start <= from && found.is_none_or(|found| from <= found) => found,
            _ => self.0.insert((from, (from..view.len()).find(|&at| holds(at)))).1,
        }
    }

    pub fn find_bytes(&mut self, view: &[u8], from: usize, bytes: &[u8]) -> Option<usize> {
        self.find(view, from, |at| view[at] == bytes[0] && view[at..].starts_with(bytes))
    }

    /// The next `]` that no backslash escapes.
    pub fn find_bracket(&mut self, view: &[u8], from: usize) -> Option<usize> {
        self.find(view, from, |at| view[at] == b']' && view[at - 1] != b'\\')
    }
}

impl<'a, 'r> Scanner<'a, 'r> {
    pub fn new(written: Excerpt<'a>, rules: Rules<'r>) -> Self {
        let mut view = Vec::with_capacity(written.text.len());
        push_view(written.text, &mut view);
        let marked = Marked {
            written,
            substituted: None,
            marks: Vec::new(),
            steps: rules.steps,
            undefined: Vec::new(),
        };
        let mut scanner = Scanner { marked, rules, view: Vec::new(), present: [false; 256] };
        scanner.set_view(view);
        scanner
    }

    pub fn set_view(&mut self, view: Vec<u8>) {
        view.iter().for_each(|&byte| self.present[usize::from(byte)] = true);
        self.view = view;
    }

    /// Whether each of these bytes may be in the view.
    pub fn has(&self, bytes: &[u8]) -> bool {
        bytes.iter().all(|&byte| self.present[usize::from(byte)])
    }

    /// The byte at a place. Past the end there is a line end.
    pub fn at(&self, at: usize) -> u8 {
        self.view.get(at).copied().unwrap_or(b'\n')
    }

    /// The place of the byte before `at`, if there is one. It looks past the two backslashes of `\\**`.
    fn previous(&self, at: usize) -> Option<usize> {
        (at.saturating_sub(3)..at).rev().find(|&at| self.view[at] != DROPPED)
    }

    /// The byte before a place. Before the start there is a line end.
    pub fn before(&self, at: usize) -> u8 {
        self.previous(at).map_or(b'\n', |at| self.view[at])
    }

    pub fn starts_with(&self, at: usize, text: &str) -> bool {
        self.view[at.min(self.view.len())..].starts_with(text.as_bytes())
    }

    /// The end of the run of bytes from `from` for which `holds`.
    pub fn run(&self, from: usize, holds: impl Fn(u8) -> bool) -> usize {
        from + self.view[from..].iter().take_while(|&&byte| holds(byte)).count()
    }

    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = self.run(range.start, is_space).min(range.end);
        start..start + self.view[start..range.end].trim_ascii_end().len()
    }

    /// Tries `rule` at each place that holds one of up to three `bytes`. The rule is also told where its
    /// previous match ended, and returns where this one does.
    pub fn search(&mut self, bytes: &[u8], rule: impl FnMut(&mut Self, usize, usize) -> Option<usize>) {
        self.search_within(0..self.view.len(), bytes, rule);
    }

    pub fn search_within(
        &mut self,
        range: Range<usize>,
        bytes: &[u8],
        mut rule: impl FnMut(&mut Self, usize, usize) -> Option<usize>,
    ) {
        let [first, second, third] = [0, 1, 2].map(|at| bytes[at.min(bytes.len() - 1)]);
        let (mut from, mut matched_to) = (range.start, range.start);
        while let Some(found) =
            self.view.get(from..range.end).and_then(|rest| memchr::memchr3(first, second, third, rest))
        {
            let at = from + found;
            let end = rule(self, at, matched_to);
            matched_to = end.unwrap_or(matched_to);
            from = matched_to.max(at + 1);
        }
    }

    /// Drops the backslash before `at`. Returns whether there is one.
    pub fn take_escape(&mut self, at: usize) -> bool {
        let backslash = self.previous(at).filter(|&at| self.view[at] == b'\\');
        backslash.inspect(|&at| self.cover(Mark::new(MarkKind::Dropped, at..at + 1), DROPPED)).is_some()
    }

    /// Drops each backslash before `byte` within a range, and hides that byte.
    pub fn unescape(&mut self, range: Range<usize>, byte: u8) {
        for at in range.skip(1) {
            if self.view[at] == byte && self.take_escape(at) {
                self.view[at] = HIDDEN;
            }
        }
    }

    /// Records a mark, and covers all of it.
    pub fn cover(&mut self, mark: Mark, with: u8) {
        self.view[mark.range.clone()].fill(with);
        self.marked.marks.push(mark);
    }

    /// Records a macro, and leaves its content to later rules.
    pub fn enclose(&mut self, mark: Mark) {
        self.unescape(mark.content.clone(), b']');
        self.view[mark.range.start..mark.content.start].fill(TAG);
        self.view[mark.content.end..mark.range.end].fill(TAG);
        self.marked.marks.push(mark);
    }
}

/// The search for one pair of marks, such as `*` and `*`, and for any `[attributes]` before the first.
pub struct Pair {
    pub open: &'static str,
    pub close: &'static str,
    closer: Lookahead,
    bracket: Lookahead,
}

impl Pair {
    pub fn new(open: &'static str, close: &'static str) -> Self {
        Pair { open, close, closer: Lookahead::default(), bracket: Lookahead::default() }
    }

    /// The attribute list that starts at `at`, which may be empty, and where the opening mark should follow.
    pub fn list(&mut self, scanner: &Scanner, at: usize) -> Option<(Range<usize>, usize)> {
        if scanner.view[at] != b'[' {
            return Some((at..at, at));
        }
        let close = self.bracket.find_bytes(&scanner.view, at + 1, b"]").filter(|&close| close > at + 1)?;
        Some((at + 1..close, close + 1))
    }

    /// The content of the pair that opens at `at`, which has at least `least` bytes.
    pub fn anywhere(&mut self, scanner: &Scanner, at: usize, least: usize) -> Option<Range<usize>> {
        let start = scanner.starts_with(at, self.open).then_some(at + self.open.len())?;
        Some(start..self.closer.find_bytes(&scanner.view, start + least, self.close.as_bytes())?)
    }

    /// The content of the pair that opens at `at`, which has no white space at its ends. Neither a word nor
    /// one of `bars` follows the pair.
    pub fn at_word_edges(&mut self, scanner: &Scanner, at: usize, bars: &[u8]) -> Option<Range<usize>> {
        let start = at + self.open.len();
        if !scanner.starts_with(at, self.open) || is_space(scanner.at(start)) {
            return None;
        }
        let (view, close) = (&scanner.view, self.close);
        let closes = |at: usize| {
            view[at] == close.as_bytes()[0] && scanner.starts_with(at, close) && !is_space(view[at - 1]) && {
                let next = scanner.at(at + close.len());
                !is_word(next) && !bars.contains(&next)
            }
        };
        Some(start..self.closer.find(view, start + 1, closes)?)
    }

    /// The content of the pair that opens at `at`, which has no white space in it.
    pub fn within_word(&mut self, scanner: &Scanner, at: usize) -> Option<Range<usize>> {
        let start =
            (scanner.starts_with(at, self.open) && !is_space(scanner.at(at + 1))).then_some(at + 1)?;
        let (view, close) = (&scanner.view, self.close.as_bytes()[0]);
        let end = self.closer.find(view, start + 1, |at| view[at] == close || is_space(view[at]))?;
        (view[end] == close).then_some(start..end)
    }
}
