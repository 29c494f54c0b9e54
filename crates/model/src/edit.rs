//! Changing the shape of a document. Each change takes one pass, and moves elements rather than copying them.

use super::content::Record;
use super::{Builder, Content, Element, ElementId};

impl Content {
    pub fn append(&mut self, other: Content) {
        if self.is_empty() && self.records.capacity() == 0 {
            *self = other;
        } else {
            self.extend(&other.text, 0, other.records.into_iter());
        }
    }

    /// Appends `text`, which started at `offset` in the content that `records` come from.
    pub(super) fn extend(&mut self, text: &str, offset: u32, records: impl Iterator<Item = Record>) {
        let base = self.text.len() as u32;
        self.text.push_str(text);
        self.records.extend(records.map(|record| Record {
            text: record.text.start - offset + base..record.text.end - offset + base,
            ..record
        }));
    }

    /// Puts what `replacement` gives for an element in its place. It is not asked about what lies within
    /// an element that it replaces.
    pub fn replace(&mut self, mut replacement: impl FnMut(Element) -> Option<Content>) {
        let mut replacements = Vec::new();
        let mut index = 0;
        while index < self.records.len() {
            if let Some(content) = replacement(self.element(ElementId(index as u32))) {
                replacements.push((index, content));
                index += self.records[index].descendants as usize;
            }
            index += 1;
        }
        if !replacements.is_empty() {
            *self = std::mem::take(self).with_replacements(replacements);
        }
    }

    fn with_replacements(self, replacements: Vec<(usize, Content)>) -> Content {
        let Content { text, records } = self;
        let mut out = Builder::default();
        out.content.text.reserve(text.len());
        out.content.records.reserve(records.len());
        let mut replacements = replacements.into_iter().peekable();
        let mut records = records.into_iter().enumerate();
        // For each open element, the index of its last descendant and the end of its text.
        let mut open: Vec<(usize, usize)> = Vec::new();
        let mut copied = 0;
        loop {
            let next = records.next();
            let is_past =
                |&mut (last, _): &mut (usize, usize)| next.as_ref().is_none_or(|next| next.0 > last);
            while let Some((_, end)) = open.pop_if(is_past) {
                out.text(&text[std::mem::replace(&mut copied, end)..end]);
                out.close();
            }
            let Some((index, record)) = next else { break };
            let (start, end) = (record.text.start as usize, record.text.end as usize);
            out.text(&text[std::mem::replace(&mut copied, start)..start]);
            if let Some((_, content)) = replacements.next_if(|next| next.0 == index) {
                out.append(content);
                records.by_ref().take(record.descendants as usize).for_each(drop);
                copied = end;
            } else {
                open.push((index + record.descendants as usize, end));
                out.open(record.kind);
                if let Some(opened) = out.innermost() {
                    (opened.span, opened.attributes) = (record.span, record.attributes);
                }
            }
        }
        out.text(&text[copied..]);
        out.finish().0
    }

    /// Cuts before each of some top-level elements, which are in order. There is one more part than cuts.
    pub fn split(self, cuts: &[ElementId]) -> Vec<Content> {
        let starts =
            cuts.iter().map(|cut| (cut.0 as usize, self.records[cut.0 as usize].text.start as usize));
        let bounds: Vec<_> =
            [(0, 0)].into_iter().chain(starts).chain([(self.records.len(), self.text.len())]).collect();
        let mut records = self.records.into_iter();
        let part = |pair: &[(usize, usize)]| {
            let ((first, start), (next, end)) = (pair[0], pair[1]);
            let mut part = Content::default();
            part.extend(&self.text[start..end], start as u32, records.by_ref().take(next - first));
            part
        };
        bounds.windows(2).map(part).collect()
    }
}
