//! Text that knows where it was written.

use std::ops::Range;

use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_base::text::range_in;

/// A stretch of an [`Expanded`]. Any part that is cut from its text keeps its exact position.
#[derive(Clone, Copy)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    source: &'a Expanded,
}

impl<'a> Excerpt<'a> {
    pub fn whole(source: &'a Expanded) -> Self {
        Excerpt { text: source.text(), source }
    }

    pub fn slice(self, range: Range<usize>) -> Self {
        Excerpt { text: &self.text[range], ..self }
    }

    /// The excerpt of `part`, which was cut from this one's text or is empty.
    pub fn part(self, part: &str) -> Self {
        self.slice(range_in(self.text, part))
    }

    /// Where `part` starts, which was cut from this one's text or is empty.
    pub fn offset_of(self, part: &str) -> usize {
        range_in(self.text, part).start
    }

    /// The excerpt from its start to the end of `last`, which has the same source and does not start before it.
    pub fn through(self, last: Self) -> Self {
        Excerpt::whole(self.source).slice(self.range().start..last.range().end)
    }

    pub fn trim(self) -> Self {
        self.part(self.text.trim_ascii())
    }

    pub fn trim_end(self) -> Self {
        self.part(self.text.trim_ascii_end())
    }

    /// Each line, without its end.
    pub fn lines(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.text.split_terminator('\n').map(move |line| self.part(line))
    }

    pub fn first_line(self) -> Self {
        self.lines().next().unwrap_or(self)
    }

    /// The line of the source that follows the one on which this ends.
    pub fn next_line(self) -> &'a str {
        self.source.text()[self.range().end..].split('\n').nth(1).unwrap_or("").trim_end()
    }

    /// Where it was written. If it runs on into another file, that is where its start was written.
    pub fn span(self) -> Span {
        let range = self.range();
        let mut start = self.source.span(range.clone());
        if start.range().len() < range.len() {
            let last = self.source.span(self.source.text().floor_char_boundary(range.end - 1)..range.end);
            let mut rest = Span::new(&last.file, start.range().end..last.range().end);
            rest.included_at = last.included_at;
            start.absorb(&rest);
        }
        start
    }

    pub fn push_to(self, out: &mut Expanded) {
        out.push_from(self.source, self.range());
    }

    /// Appends it and a line end. Returns where it now stands, without that end.
    pub fn push_line_to(self, out: &mut Expanded) -> Range<usize> {
        let (range, start) = (self.range(), out.text().len());
        if self.source.text().as_bytes().get(range.end) == Some(&b'\n') {
            out.push_from(self.source, range.start..range.end + 1);
        } else {
            self.push_to(out);
            out.push_generated("\n", &self.source.span(range.end..range.end));
        }
        start..start + range.len()
    }

    /// A copy in which each of some ranges, in order, gives way to other text.
    pub fn edited<T: AsRef<str>>(self, edits: impl IntoIterator<Item = (Range<usize>, T)>) -> Expanded {
        let mut out = Expanded::generated("", &self.slice(0..0).span());
        let mut copied = 0;
        for (range, replacement) in edits {
            self.slice(copied..range.start).push_to(&mut out);
            copied = range.end;
            if !replacement.as_ref().is_empty() {
                out.push_generated(replacement.as_ref(), &self.slice(range).span());
            }
        }
        self.slice(copied..self.text.len()).push_to(&mut out);
        out
    }

    /// A copy without the first byte of each `escape`, such as the backslash of `\|`.
    pub fn unescaped(self, escape: &str) -> Expanded {
        self.edited(self.text.match_indices(escape).map(|(at, _)| (at..at + 1, "")))
    }

    pub fn to_expanded(self) -> Expanded {
        self.edited::<&str>([])
    }

    fn range(self) -> Range<usize> {
        self.source.range_of(self.text)
    }
}
