//! Inline macros, `name:target[content]`, and the short forms of some.

use std::ops::Range;

use super::scanner::{HIDDEN, LETTER, Lookahead, Scanner, TAG, is_space, is_word};
use super::{Mark, MarkKind};
use crate::asciidoc::attribute_list;

/// What the target of a macro is like.
#[derive(Clone, Copy)]
pub struct Shape {
    /// Whether it may start with this byte, which is `[` if it is empty.
    pub starts: fn(u8) -> bool,
    /// Whether it may hold this byte.
    pub holds: fn(u8) -> bool,
}

const NO_TARGET: Shape = Shape { starts: |byte| byte == b'[', holds: |_| false };
const PHRASE: Shape =
    Shape { starts: |byte| !is_space(byte) && !b":[".contains(&byte), holds: |byte| byte != b'\n' };
const ID: Shape = Shape { starts: starts_id, holds: is_in_id };
const NAME: Shape = Shape { starts: |_| true, holds: |byte| is_word(byte) || byte == b'-' };

fn starts_id(byte: u8) -> bool {
    is_word(byte) && !byte.is_ascii_digit() || byte == b':'
}

fn is_in_id(byte: u8) -> bool {
    is_word(byte) || b"-:.".contains(&byte)
}

impl Scanner<'_, '_> {
    /// Asciidoctor looks for macros in this order, so that a footnote may hold a link and a link an image.
    pub(super) fn macros(&mut self) {
        if self.marked.substituted.is_some() {
            self.calls();
        }
        if self.has(b":[") && self.rules.attributes.has("experimental") {
            self.each_macro("kbd", NO_TARGET, MarkKind::Keys, Scanner::enclose_unless_empty);
            self.each_macro("btn", NO_TARGET, MarkKind::Button, Scanner::enclose_unless_empty);
            self.each_macro("menu", PHRASE, MarkKind::Menu, Scanner::enclose);
        }
        for (name, kind) in [("image", MarkKind::Image), ("icon", MarkKind::Icon)] {
            self.each_macro(name, PHRASE, kind, |this, mark| {
                if !is_space(this.view[mark.target.end - 1]) {
                    this.unescape(mark.content.clone(), b']');
                    this.cover(mark, TAG);
                }
            });
        }
        self.index_terms();
        self.links();
        self.anchors();
        self.cross_references();
        self.footnotes();
    }

    /// Gives `take` each `name:target[content]` that is not escaped, as a mark of `kind`.
    pub(super) fn each_macro(
        &mut self,
        name: &str,
        shape: Shape,
        kind: MarkKind,
        mut take: impl FnMut(&mut Self, Mark),
    ) {
        if !self.has(b":[]") {
            return;
        }
        let (mut target_end, mut bracket) = (Lookahead::default(), Lookahead::default());
        self.search(b":", |this, colon, matched_to| {
            if !this.view[matched_to..colon].ends_with(name.as_bytes()) || !(shape.starts)(this.at(colon + 1))
            {
                return None;
            }
            let view = &this.view;
            let open = target_end.find(view, colon + 1, |at| view[at] == b'[' || !(shape.holds)(view[at]))?;
            let close = (view[open] == b'[').then(|| bracket.find_bracket(view, open + 1))??;
            let range = colon - name.len()..close + 1;
            if !this.take_escape(range.start) {
                take(
                    this,
                    Mark { target: colon + 1..open, content: open + 1..close, ..Mark::new(kind, range) },
                );
            }
            Some(close + 1)
        });
    }

    fn enclose_unless_empty(&mut self, mark: Mark) {
        if !mark.content.is_empty() {
            self.enclose(Mark { content: self.trimmed(mark.content.clone()), ..mark });
        }
    }

    /// The calls of Bindery's macros and the site's.
    pub(super) fn calls(&mut self) {
        if !self.has(b":[]") {
            return;
        }
        let (mut target_end, mut bracket) = (Lookahead::default(), Lookahead::default());
        self.search(b":", |this, colon, matched_to| {
            let view = &this.view;
            let names =
                this.rules.macros.iter().filter(|name| view[matched_to..colon].ends_with(name.as_bytes()));
            let start = colon - names.map(String::len).max()?;
            let open =
                target_end.find(view, colon + 1, |at| is_space(view[at]) || b"[]".contains(&view[at]))?;
            // As in `<<insn:add>>,[`, a cross-reference may end within what seems a target.
            let is_in_reference = || view[colon..open - 1].windows(2).take(256).any(|pair| pair == b">>");
            if view[open] != b'[' || !can_precede_call(&view[matched_to..start]) || is_in_reference() {
                return None;
            }
            let close = bracket.find_bracket(view, open + 1)?;
            if this.take_escape(start) {
                this.view[start + 1..=close].fill(HIDDEN);
            } else {
                let call = Mark::new(MarkKind::Call, start..close + 1);
                this.cover(Mark { target: colon + 1..open, content: open + 1..close, ..call }, HIDDEN);
                // To the markup before it, it starts a word.
                this.view[start] = LETTER;
            }
            Some(close + 1)
        });
    }

    fn index_terms(&mut self) {
        for (name, is_shown) in [("indexterm", false), ("indexterm2", true)] {
            self.each_macro(name, NO_TARGET, MarkKind::IndexTerm { is_shown }, |this, mark| {
                let mark = if is_shown { this.with_label(mark, b'=') } else { mark };
                this.enclose_unless_empty(mark);
            });
        }
        if !self.has(b"()") {
            return;
        }
        let mut closer = Lookahead::default();
        self.search(b"(", |this, at, _| {
            let closes = |at: usize| this.starts_with(at, "))") && this.at(at + 2) != b')';
            let end = this.starts_with(at, "((").then(|| closer.find(&this.view, at + 3, closes))?? + 2;
            let (more_before, more_after) = (this.view[at + 2] == b'(', this.view[end - 3] == b')');
            let is_escaped = this.take_escape(at);
            let is_shown = is_escaped || !(more_before && more_after);
            if !is_escaped || more_before && more_after {
                let inner = at + usize::from(more_before)..end - usize::from(more_after);
                let mut content = this.trimmed(inner.start + 2..inner.end - 2);
                // What a term refers the reader to is not shown.
                let see =
                    this.view[content.clone()].windows(4).position(|four| four == b" >> " || four == b" &> ");
                content.end = see.map_or(content.end, |at| content.start + at);
                // In `((((term))))`, the extra brackets are no part of the term.
                if !is_shown && matches!(this.view[content.clone()], [b'(', .., b')']) {
                    content = content.start + 1..content.end - 1;
                }
                this.enclose(Mark {
                    content,
                    ..Mark::new(MarkKind::IndexTerm { is_shown }, if is_shown { inner } else { at..end })
                });
            }
            Some(end)
        });
    }

    fn anchors(&mut self) {
        self.each_macro("anchor", ID, MarkKind::Anchor, Scanner::enclose);
        if !self.has(b"[]") {
            return;
        }
        let mut closer = Lookahead::default();
        self.search(b"[", |this, at, _| {
            if !this.starts_with(at, "[[") || !starts_id(this.at(at + 2)) {
                return None;
            }
            let target = at + 2..this.run(at + 2, is_in_id);
            let ends = |at: usize| this.view[at] == b'\n' || this.starts_with(at, "]]");
            let content = match this.at(target.end) {
                b',' => this.trimmed(target.end + 1..closer.find(&this.view, target.end + 2, ends)?),
                _ => target.end..target.end,
            };
            let close = this.run(content.end, |byte| byte == b' ' && !content.is_empty());
            let end = this.starts_with(close, "]]").then_some(close + 2)?;
            if !this.take_escape(at) {
                this.enclose(Mark { target, content, ..Mark::new(MarkKind::Anchor, at..end) });
            }
            Some(end)
        });
    }

    fn footnotes(&mut self) {
        self.each_macro("footnote", NAME, MarkKind::Footnote, |this, mark| {
            if !mark.target.is_empty() || !mark.content.is_empty() {
                this.enclose(Mark { content: this.trimmed(mark.content.clone()), ..mark });
            }
        });
        self.each_macro("footnoteref", NO_TARGET, MarkKind::Footnote, |this, mark| {
            let (target, content) = this.split_at_comma(mark.content.clone());
            if !target.is_empty() {
                this.enclose(Mark { target, content, ..mark });
            }
        });
    }

    /// What stands before the first comma of a range, and the text after that.
    pub(super) fn split_at_comma(&self, range: Range<usize>) -> (Range<usize>, Range<usize>) {
        match memchr::memchr(b',', &self.view[range.clone()]).map(|at| range.start + at) {
            Some(comma) => (range.start..comma, self.trimmed(comma + 1..range.end)),
            None => (range.clone(), range.end..range.end),
        }
    }

    /// If a macro's content holds `sign`, it is an attribute list, of which the first item is the text to show.
    pub(super) fn with_label(&mut self, mark: Mark, sign: u8) -> Mark {
        let list = mark.content.clone();
        if self.rules.is_compat_mode || !self.view[list.clone()].contains(&sign) {
            return mark;
        }
        let first = attribute_list::items(&self.view[list.clone()]).next().filter(|item| item.name.is_none());
        let Some(first) = first else { return Mark { content: list.end..list.end, list, ..mark } };
        let content = list.start + first.value.start..list.start + first.value.end;
        first.quote.into_iter().for_each(|quote| self.unescape(content.clone(), quote));
        Mark { list: content.end + usize::from(first.quote.is_some())..list.end, content, ..mark }
    }
}

/// A name is no call in the midst of a word, nor in another macro's target, as in `xref:insn:add[]`.
fn can_precede_call(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(256)..];
    let word = near.rsplit(|&byte| is_space(byte) || b"[]".contains(&byte)).next().unwrap_or(near);
    let holds = |opener: &&str| word.windows(opener.len()).any(|part| part == opener.as_bytes());
    word.last().is_none_or(|&last| last == b'_' || !is_word(last))
        && !["xref:", "link:", "anchor:", "image:", "://"].iter().any(holds)
}
