//! Text put together from several files, with the source map that leads back to them.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{SourceFile, Span};
use crate::text::{indentation, margin, range_in};

#[derive(Clone, Debug, Default)]
pub struct Expanded {
    text: String,
    segments: Vec<Segment>,
}

#[derive(Clone, Debug)]
struct Segment {
    /// Where it starts in the text. It runs to the next segment.
    at: usize,
    origin: Span,
    /// The text is `origin` byte for byte, rather than something that `origin` stood for.
    verbatim: bool,
}

impl Expanded {
    pub fn of(span: &Span) -> Self {
        let mut expanded = Expanded::default();
        expanded.push_source(span);
        expanded
    }

    /// Text that `origin` stands for, such as the value of an option.
    pub fn generated(text: &str, origin: &Span) -> Self {
        let mut expanded = Expanded::default();
        expanded.push_generated(text, origin);
        expanded
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Appends source text as it stands.
    pub fn push_source(&mut self, span: &Span) {
        let joined = self.segments.last_mut().is_some_and(|last| last.verbatim && last.origin.absorb(span));
        if !joined {
            self.segments.push(Segment { at: self.text.len(), origin: span.clone(), verbatim: true });
        }
        self.text.push_str(span.text());
    }

    /// Appends text that `origin` stands for, such as a macro's output.
    pub fn push_generated(&mut self, text: &str, origin: &Span) {
        self.segments.push(Segment { at: self.text.len(), origin: origin.clone(), verbatim: false });
        self.text.push_str(text);
    }

    /// Appends a part of another text, with its map.
    pub fn push_from(&mut self, other: &Expanded, range: Range<usize>) {
        let mut at = range.start;
        let mut index = other.segment_at(at);
        while at < range.end {
            let segment = &other.segments[index];
            index += 1;
            let end = other.segments.get(index).map_or(other.text.len(), |next| next.at).min(range.end);
            if segment.verbatim {
                self.push_source(&segment.origin.slice(at - segment.at..end - segment.at));
            } else {
                self.push_generated(&other.text[at..end], &segment.origin);
            }
            at = end;
        }
    }

    /// A part of the text, with its map.
    pub fn excerpt(&self, range: Range<usize>) -> Expanded {
        let mut excerpt = Expanded::of(&self.span(range.start..range.start).slice(0..0));
        excerpt.push_from(self, range);
        excerpt
    }

    /// Some slices of the text, one after another, with their map.
    pub fn joined<'a>(&self, parts: impl IntoIterator<Item = &'a str>) -> Expanded {
        let mut ranges = parts.into_iter().map(|part| self.range_of(part));
        let mut joined = self.excerpt(ranges.next().unwrap_or(0..0));
        ranges.for_each(|range| joined.push_from(self, range));
        joined
    }

    /// Some lines of the text, without the indentation that they share.
    pub fn dedented(&self, lines: &[&str]) -> Expanded {
        let margin = margin(lines.iter().copied());
        self.joined(lines.iter().map(|line| &line[indentation(line).min(margin)..]))
    }

    /// The text with other text in the place of some ranges, which are in order and apart.
    pub fn spliced(&self, changes: impl IntoIterator<Item = (Range<usize>, String)>) -> Cow<'_, Expanded> {
        let mut changes = changes.into_iter().peekable();
        if changes.peek().is_none() {
            return Cow::Borrowed(self);
        }
        let (mut spliced, mut copied) = (self.excerpt(0..0), 0);
        for (range, other) in changes {
            spliced.push_from(self, copied..range.start);
            copied = range.end;
            spliced.push_generated(&other, &self.span(range));
        }
        spliced.push_from(self, copied..self.text.len());
        Cow::Owned(spliced)
    }

    /// Where a slice of the text lies in it.
    pub fn range_of(&self, part: &str) -> Range<usize> {
        range_in(&self.text, part)
    }

    /// Where a slice of the text was written.
    pub fn span_of(&self, part: &str) -> Span {
        self.span(self.range_of(part))
    }

    /// Where a range of the text was written. Something must have been pushed, if only an empty span.
    pub fn span(&self, range: Range<usize>) -> Span {
        let segment = &self.segments[self.segment_at(range.start)];
        if segment.verbatim {
            segment.origin.slice(range.start - segment.at..range.end.max(range.start) - segment.at)
        } else {
            segment.origin.clone()
        }
    }

    /// The text as if the file at `path` held it. Diagnostics in it are still reported where they were written.
    pub fn into_file(self, path: &Path) -> Arc<SourceFile> {
        SourceFile::rewritten(path.to_owned(), self.text.clone(), move |range| self.span(range))
    }

    /// The spans that the text came from, in order.
    pub fn origins(&self) -> impl Iterator<Item = &Span> {
        self.segments.iter().map(|segment| &segment.origin)
    }

    /// The memory that the text and its map take.
    pub fn size(&self) -> usize {
        self.text.len() + self.segments.len() * size_of::<Segment>()
    }

    fn segment_at(&self, offset: usize) -> usize {
        self.segments.partition_point(|segment| segment.at <= offset).saturating_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::SourceFile;

    #[test]
    fn every_copied_byte_maps_back_to_itself() {
        let mut random = fastrand::Rng::with_seed(1);
        let whole = Span::whole(&SourceFile::new("/a", "abcdefghijklmnopqrstuvwxyz"));
        for _ in 0..300 {
            let mut first = Expanded::of(&whole.slice(0..1));
            for _ in 0..6 {
                let start = random.usize(..26);
                first.push_source(&whole.slice(start..start + random.usize(..5)));
                first.push_generated(&"#".repeat(random.usize(..3)), &whole);
            }
            let start = random.usize(..first.text().len());
            let mut second = Expanded::default();
            second.push_from(&first, start..first.text().len());
            assert_eq!(second.text(), &first.text()[start..]);
            for (at, letter) in second.text().char_indices().filter(|&(_, c)| c != '#') {
                assert_eq!(second.span(at..at + 1).text(), letter.to_string());
            }
        }
    }
}
