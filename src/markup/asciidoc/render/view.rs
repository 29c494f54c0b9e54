//! The way from a position in the parser's tree back to the source.

use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

use asciidoc_parser::Span as Location;

use crate::diagnostic::Span;
use crate::markup::asciidoc::chunk::Event;
use crate::markup::asciidoc::macros::Masked;
use crate::source::Expanded;

/// One text that was parsed. Ranges are those of the unmasked text.
#[derive(Default)]
pub struct View {
    pub original: Rc<Expanded>,
    masked: Masked,
    events: VecDeque<(usize, Event)>,
    /// The run of inline text being rendered.
    content: Range<usize>,
    /// How far a search within `content` has come.
    cursor: usize,
    /// Ranges that were parsed again on their own, in order.
    parsed_again: Vec<Range<usize>>,
}

impl View {
    pub fn new(original: Expanded, masked: Masked, events: Vec<(usize, Event)>) -> Self {
        View { original: Rc::new(original), masked, events: events.into(), ..View::default() }
    }

    pub fn next_event(&mut self, offset: usize) -> Option<Event> {
        self.events.pop_front_if(|event| event.0 <= offset).map(|event| event.1)
    }

    /// `None` for text that the parser copied before parsing it, as it does that of a Markdown-style quote.
    pub fn exact_range(&self, at: Location) -> Option<Range<usize>> {
        let (start, data) = (at.byte_offset(), at.data().as_bytes());
        let found = self.masked.text.get(start..start + data.len())?.as_bytes();
        let is_same = found.iter().take(32).eq(data.iter().take(32));
        is_same.then(|| self.masked.original(start)..self.masked.original(start + data.len()))
    }

    pub fn range(&self, at: Location) -> Range<usize> {
        self.exact_range(at).unwrap_or(self.content.clone())
    }

    pub fn text(&self, at: Location) -> &str {
        self.original.text().get(self.range(at)).unwrap_or("")
    }

    pub fn span(&self, at: Location) -> Span {
        self.original.span(self.range(at))
    }

    pub fn first_line(&self, at: Location) -> Span {
        let start = self.range(at).start;
        self.original.span(start..start + self.text(at).lines().next().map_or(0, str::len))
    }

    /// Where `needle` is written within `at`.
    pub fn find(&self, at: Location, needle: &str) -> Span {
        let start = self.range(at).start;
        let found = self.text(at).find(needle).map(|offset| start + offset..start + offset + needle.len());
        found.map_or_else(|| self.first_line(at), |range| self.original.span(range))
    }

    /// Starts on a run of inline text.
    pub fn enter(&mut self, content: Location) {
        if let Some(range) = self.exact_range(content) {
            (self.cursor, self.content) = (range.start, range);
        }
    }

    /// The range of an inline node that holds `needle`.
    ///
    /// Where the parser strips indentation or escapes, it gives each node the location of the whole
    /// paragraph. The node is then the next place where its needle is written.
    pub fn node_range(&mut self, at: Location, needle: &str) -> Range<usize> {
        let range = self.range(at);
        let text = self.original.text();
        let rest = text.get(self.cursor..range.end).filter(|_| range == self.content && !needle.is_empty());
        let Some(found) = rest.and_then(|rest| rest.find(needle)).map(|offset| self.cursor + offset) else {
            return range;
        };
        self.cursor = found + needle.len();
        let mut openers = ["<<#", "<<", "xref:#", "xref:", "link:", "image:", "stem:[", "math:["].into_iter();
        let opener = openers.find(|opener| text[range.start..found].ends_with(opener));
        found - opener.map_or(0, str::len)..self.cursor
    }

    /// Like [`View::node_range`], as a span.
    pub fn node_span(&mut self, at: Location, needle: &str) -> Span {
        let range = self.node_range(at, needle);
        self.original.span(range)
    }

    /// Where the current run of inline text starts.
    pub fn content_span(&self) -> Span {
        self.original.span(self.content.clone())
    }

    /// What is left of the current run of inline text, from an offset.
    pub fn content_from(&self, offset: usize) -> &str {
        self.original.text().get(offset..self.content.end).unwrap_or("")
    }

    /// Says that a range gets a parse of its own, whose warnings count in place of this one's.
    pub fn parse_again(&mut self, range: Range<usize>) {
        self.parsed_again.push(range);
    }

    pub fn was_parsed_again(&self, at: Location) -> bool {
        let start = self.range(at).start;
        let next = self.parsed_again.partition_point(|range| range.end <= start);
        self.parsed_again.get(next).is_some_and(|range| range.contains(&start))
    }
}
