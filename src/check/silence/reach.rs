//! Which text a comment covers: its own line, or the next block if it has the line to itself.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use bindery_base::diagnostic::{SourceFile, Span};
use bindery_model::{Element, Kind};

/// Answers for a document's comments from the last to the first, so that those in a row share one answer.
#[derive(Default)]
pub struct Reach {
    /// The comment after the current one, if it has its line to itself, and what it covers.
    later: Option<(Span, Range<usize>)>,
    /// Where each blank line of a file starts.
    blank_lines: FxHashMap<*const SourceFile, Vec<usize>>,
}

impl Reach {
    /// The text that a comment covers. `rest` are the elements from the first block that opens after it.
    pub fn of(&mut self, comment: &Span, rest: &[Element]) -> Range<usize> {
        let (text, own) = (&comment.file.text, comment.range());
        let line = comment.line_start()..line_end(text, own.end);
        // In reStructuredText, the dots that open a comment are not part of its span.
        if !is_blank(&text[line.start..own.start].replace("..", "")) || !is_blank(&text[own.end..line.end]) {
            self.later = None;
            return line;
        }
        let start = text[line.end..].find(|c| !is_space(c)).map_or(text.len(), |at| line.end + at);
        let covers = match self.later.take() {
            Some((later, covers)) if later.file.path == comment.file.path && later.range().start == start => {
                covers
            }
            _ => {
                let lines = line.end..self.next_blank_line(&comment.file, start);
                let end = self.block_end(rest, &comment.file, &lines);
                lines.start..end.unwrap_or(lines.end)
            }
        };
        self.later = Some((comment.clone(), covers.clone()));
        covers
    }

    /// Where the first of `rest` ends, if it starts within the `lines` that follow the comment. Otherwise those lines
    /// are covered as they stand: they may be an include, a link's definition, or the rest of a paragraph or table.
    fn block_end(&mut self, rest: &[Element], file: &Arc<SourceFile>, lines: &Range<usize>) -> Option<usize> {
        let (block, after) = rest.split_at(rest.first()?.alone().descendants().count());
        let first = block.iter().find_map(|element| element.span())?;
        if first.file.path != file.path || !lines.contains(&first.range().start) {
            return None;
        }
        // A span may stop at an include or hold a block's opening alone, so the block runs on to a blank line.
        let spans = block.iter().flat_map(|element| {
            let origins =
                if let Kind::Listing(listing) = element.kind() { &listing.origins[..] } else { &[] };
            element.span().into_iter().chain(origins.iter().map(|(_, span)| span))
        });
        let last = spans.filter_map(|span| place_in(file, span)).map(|place| place.end).max()?;
        let next = after.iter().find_map(|element| place_in(file, element.span()?)).map(|place| place.start);
        let next = next.filter(|&next| next >= last).unwrap_or(file.text.len());
        // An include that failed has left nothing in its listing, and may follow a blank line.
        let is_listing = block.iter().any(|element| matches!(element.kind(), Kind::Listing(_)));
        let fence = Span::new(file, last..next).lines().find(|line| is_listing && is_fence(line.text()));
        Some(fence.map_or_else(|| self.next_blank_line(file, last).min(next), |fence| fence.range().end))
    }

    fn next_blank_line(&mut self, file: &Arc<SourceFile>, from: usize) -> usize {
        let starts = self.blank_lines.entry(Arc::as_ptr(file)).or_insert_with(|| {
            Span::whole(file)
                .lines()
                .filter(|line| is_blank(line.text()))
                .map(|line| line.range().start)
                .collect()
        });
        starts.get(starts.partition_point(|&start| start < from)).copied().unwrap_or(file.text.len())
    }
}

/// Where in `file` the text of a span stands, or else the include that brought it in.
fn place_in(file: &SourceFile, span: &Span) -> Option<Range<usize>> {
    std::iter::once(span)
        .chain(span.include_chain())
        .find(|span| span.file.path == file.path)
        .map(Span::range)
}

/// The end of the line that holds the byte before `offset`.
fn line_end(text: &str, offset: usize) -> usize {
    let last = offset.saturating_sub(1);
    memchr::memchr(b'\n', &text.as_bytes()[last..]).map_or(text.len(), |at| last + at + 1)
}

fn is_fence(line: &str) -> bool {
    let line = line.trim_matches(is_space);
    line.len() >= 3 && "`~-.".chars().any(|mark| line.chars().all(|c| c == mark))
}

/// A quote's marks count as indentation.
fn is_space(c: char) -> bool {
    c.is_whitespace() || c == '>'
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_space)
}
