//! Indentation, and text that runs over several lines.

use std::borrow::Cow;

use super::Lines;
use bindery_base::text::{margin, range_in};

pub fn split(text: &str) -> Lines<'_> {
    text.lines().map(str::trim_end).collect()
}

pub fn indent(line: &str) -> usize {
    line.bytes().take_while(|&byte| byte == b' ').count()
}

/// The lines without the blank ones at either end.
pub fn trimmed<'l, 'a>(lines: &'l [&'a str]) -> &'l [&'a str] {
    let start = lines.iter().take_while(|line| line.is_empty()).count();
    let end = lines.iter().rposition(|line| !line.is_empty()).map_or(start, |last| last + 1);
    &lines[start..end]
}

/// The lines without the indentation that they share.
pub fn dedented<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let shared = margin(lines.iter().copied());
    lines.iter().map(move |line| &line[shared.min(line.len())..])
}

/// Lines joined into one text, with the way back from a part of the result to its line.
pub struct Joined<'l, 'a> {
    text: Cow<'a, str>,
    lines: &'l [&'a str],
    /// Where each line after the first starts in the text.
    starts: Vec<usize>,
}

impl<'l, 'a> Joined<'l, 'a> {
    /// `gap` is one byte long.
    pub fn new(lines: &'l [&'a str], gap: &str) -> Self {
        let text = if let [line] = lines { Cow::Borrowed(*line) } else { Cow::Owned(lines.join(gap)) };
        let starts = lines[..lines.len().saturating_sub(1)].iter().scan(0, |at, line| {
            *at += line.len() + 1;
            Some(*at)
        });
        Joined { text, lines, starts: starts.collect() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// A part of the text as a slice of the source, as far as it lies on one line.
    pub fn origin(&self, part: &str) -> &'a str {
        let at = range_in(&self.text, part).start;
        let index = self.starts.partition_point(|&start| start <= at);
        let line = self.lines.get(index).copied().unwrap_or("");
        let rest = &line[at - index.checked_sub(1).map_or(0, |before| self.starts[before])..];
        &rest[..part.len().min(rest.len())]
    }
}
