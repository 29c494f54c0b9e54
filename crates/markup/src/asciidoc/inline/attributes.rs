//! References to attributes. This is the one step that changes the text, and so moves the marks.

use std::ops::Range;

use super::characters::entity_length;
use super::scanner::{HIDDEN, SYMBOL, Scanner, TAG, is_word, push_view};
use super::{MARKUP_IN_VALUE, Mark, MarkKind, Step};
use crate::asciidoc::attributes::{Undefined, decode};

/// A range of the text, and what takes its place.
struct Edit {
    range: Range<usize>,
    value: Value,
}

/// The HTML of an attribute's value, as text with marks.
#[derive(Default)]
struct Value {
    text: String,
    /// Each with what covers it in the view. Those of no kind are only hidden.
    marks: Vec<(Option<MarkKind>, Range<usize>, u8)>,
}

impl Value {
    fn of(mut html: &str) -> Self {
        let mut value = Value::default();
        // The markup that a value holds is read when its passthrough is.
        while let Some(start) = html.find(MARKUP_IN_VALUE) {
            let closes = |at: &usize| *at > start && !html[..*at].ends_with('\\');
            let end = html.match_indices(']').map(|(at, _)| at).find(closes).map_or(html.len(), |at| at + 1);
            value.push_html(&html[..start]);
            value.text += &html[start..end];
            html = &html[end..];
        }
        value.push_html(html);
        value
    }

    fn push_html(&mut self, mut html: &str) {
        let mut has_tags = true;
        while let Some(at) = html.find(['&', '<', '>']) {
            self.text += &html[..at];
            html = &html[at..];
            let starts_tag = has_tags
                && html.starts_with('<')
                && html[1..].starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c));
            let tag = starts_tag.then(|| html.find('>').map(|end| end + 1));
            has_tags &= tag != Some(None);
            let (length, kind, cover) = match (tag.flatten(), entity_length(html.as_bytes())) {
                (Some(length), _) => (length, Some(MarkKind::Html), TAG),
                (_, Some(length)) => (length, Some(MarkKind::Entity), SYMBOL),
                _ => (1, None, HIDDEN),
            };
            let (written, rest) = html.split_at(length);
            html = rest;
            if matches!(written, "&lt;" | "&gt;" | "&amp;" | "&") {
                self.text += &decode(written);
            } else {
                self.marks.push((kind, self.text.len()..self.text.len() + length, cover));
                self.text += written;
            }
        }
        self.text += html;
    }
}

impl Scanner<'_, '_> {
    pub(super) fn attributes(&mut self) {
        if !self.has(b"{}") {
            return;
        }
        let mut edits = Vec::new();
        self.search(b"{", |this, at, _| this.reference(at, &mut edits));
        if !edits.is_empty() {
            self.apply(&edits);
        }
    }

    fn reference(&mut self, open: usize, edits: &mut Vec<Edit>) -> Option<usize> {
        let name = open + 1..self.run(open + 1, |byte| is_word(byte) || byte == b'-');
        let close = name.end + usize::from(self.at(name.end) == b'\\');
        if !is_word(self.at(name.start)) || self.at(close) != b'}' {
            return None;
        }
        let range = open..close + 1;
        if self.take_escape(open) | self.take_escape(close) {
            return Some(range.end);
        }
        let (text, attributes) = (self.marked.text(), self.rules.attributes);
        let edit = match (attributes.lookup(&text.text[name]), attributes.get("attribute-missing")) {
            (Some(html), _) if self.rules.steps.runs_before(Step::Attributes, Step::SpecialCharacters) => {
                Edit { range, value: Value { text: decode(html), marks: Vec::new() } }
            }
            (Some(html), _) => Edit { range, value: Value::of(html) },
            (None, Some("drop")) => Edit { range, value: Value::default() },
            (None, Some("drop-line")) => {
                let start = memchr::memrchr(b'\n', &self.view[..open]).map_or(0, |at| at + 1);
                while edits.pop_if(|edit| edit.range.start >= start).is_some() {}
                let end = (self.run(open, |byte| byte != b'\n') + 1).min(self.view.len());
                Edit { range: start..end, value: Value::default() }
            }
            (None, _) => {
                let undefined = Undefined::new(text.slice(range.clone()));
                self.marked.undefined.push(undefined);
                return Some(range.end);
            }
        };
        let end = edit.range.end;
        edits.push(edit);
        Some(end)
    }

    fn apply(&mut self, edits: &[Edit]) {
        let mut view = Vec::with_capacity(self.view.len());
        // Where each value stands in the new text.
        let mut places = Vec::with_capacity(edits.len());
        let mut copied = 0;
        for Edit { range, value } in edits {
            view.extend(&self.view[copied..range.start]);
            places.push(view.len()..view.len() + value.text.len());
            push_view(&value.text, &mut view);
            copied = range.end;
        }
        view.extend(&self.view[copied..]);
        self.set_view(view);
        let values = edits.iter().map(|edit| (edit.range.clone(), &edit.value.text));
        self.marked.substituted = Some(self.marked.text().edited(values));

        let moved = |at: usize| match edits.partition_point(|edit| edit.range.start < at).checked_sub(1) {
            Some(last) => places[last].end + at.saturating_sub(edits[last].range.end),
            None => at,
        };
        self.marked.marks.retain_mut(|mark| {
            for range in [&mut mark.range, &mut mark.target, &mut mark.content, &mut mark.list] {
                *range = moved(range.start)..moved(range.end);
            }
            !mark.range.is_empty()
        });
        for (edit, place) in edits.iter().zip(places) {
            for (kind, within, cover) in &edit.value.marks {
                let range = place.start + within.start..place.start + within.end;
                self.view[range.clone()].fill(*cover);
                self.marked.marks.extend(kind.map(|kind| Mark::new(kind, range)));
            }
            if edit.value.text.contains(MARKUP_IN_VALUE) {
                self.passthroughs(place);
            }
        }
    }
}
