//! What the scanners must know of Markdown before it is parsed: which lines are code, and which are comments.

use std::ops::Range;

use super::{Found, Meaning};
use bindery_base::config::{Config, Dialect};
use bindery_base::source::Expanded;

/// One line of a text.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub start: usize,
    /// With its line end.
    pub text: &'a str,
    /// It is a fence, or lies between two.
    pub is_fenced: bool,
    /// What follows the marks, if it is an opening fence.
    info: Option<&'a str>,
    closes_fence: bool,
}

pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    // The marks of the fence that is open, and how far they are indented.
    let (mut start, mut fence) = (0, None::<(&str, usize)>);
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    ends.chain((!text.ends_with('\n') && !text.is_empty()).then_some(text.len())).map(move |end| {
        let (start, was_fenced) = (std::mem::replace(&mut start, end), fence.is_some());
        let mut line =
            Line { start, text: &text[start..end], is_fenced: was_fenced, info: None, closes_fence: false };
        let indent = line.text.bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'>')).count();
        let Some(mark @ (b'`' | b'~')) = line.text.as_bytes().get(indent) else { return line };
        let content = line.text[indent..].trim_end();
        let (marks, info) = content.split_at(content.bytes().take_while(|byte| byte == mark).count());
        match fence {
            Some((open, margin)) if info.is_empty() && marks.starts_with(open) && indent < margin + 4 => {
                (fence, line.closes_fence) = (None, true)
            }
            None if marks.len() >= 3 && is_info(info) => {
                (fence, line.is_fenced, line.info) = (Some((marks, indent)), true, Some(info))
            }
            _ => {}
        }
        line
    })
}

/// A backtick after the marks makes a code span of the line, unless it lies in a quoted option.
fn is_info(text: &str) -> bool {
    !text.contains('`')
        || text.contains("=\"") && !text.split('"').step_by(2).any(|unquoted| unquoted.contains('`'))
}

/// The backticks in the options of MkDocs' fences. CommonMark allows them only as character references.
pub fn backticks_in_fences(text: &Expanded, config: &Config) -> Vec<Found> {
    if !config.has_dialect(Dialect::MkDocs) || !text.text().contains("=\"") {
        return Vec::new();
    }
    let backticks = |line: Line<'_>| {
        let info = line.info.unwrap_or("");
        let start = line.start + line.text.trim_end().len() - info.len();
        info.match_indices('`').map(|(at, _)| start + at).collect::<Vec<_>>()
    };
    let found = |at| Found { range: at..at + 1, meaning: Meaning::Text("&#96;".into()) };
    lines(text.text()).filter(|line| line.info.is_some()).flat_map(backticks).map(found).collect()
}

/// The tabs after a closing fence. CommonMark allows them, and the parser does not.
pub fn tabs_after_fences(text: &Expanded, _: &Config) -> Vec<Found> {
    let text = text.text();
    if !memchr::memchr_iter(b'\t', text.as_bytes())
        .any(|at| text[..at].trim_end_matches(' ').ends_with(['`', '~']))
    {
        return Vec::new();
    }
    let blanks = |line: Line| {
        line.start + line.text.trim_end().len()..line.start + line.text.trim_end_matches('\n').len()
    };
    let ranges = lines(text).filter(|line| line.closes_fence).map(blanks).filter(|range| !range.is_empty());
    ranges.map(|range| Found { range, meaning: Meaning::Text(String::new()) }).collect()
}

/// The comments that start a line and are closed, in order.
pub fn comments(text: &str) -> Vec<Range<usize>> {
    let mut comments: Vec<Range<usize>> = Vec::new();
    if !text.contains("<!--") {
        return comments;
    }
    for line in lines(text).filter(|line| !line.is_fenced && line.text.trim_start().starts_with("<!--")) {
        if comments.last().is_none_or(|last| last.end <= line.start) {
            let Some(length) = text[line.start..].find("-->") else { break };
            comments.push(line.start..line.start + length);
        }
    }
    comments
}
