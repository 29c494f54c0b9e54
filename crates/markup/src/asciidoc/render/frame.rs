//! What all blocks have: a style, an id, roles, a title and other attributes.

use std::ops::Range;

use super::Renderer;
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::inline::Steps;
use crate::asciidoc::tree::Chunk;
use crate::components::Call;
use bindery_base::diagnostic::{Code, Span};
use bindery_model::{Anchor, Attributes, Caption, Content, Kind};

pub struct Frame {
    pub list: AttributeList,
    /// The block's id and roles.
    pub attributes: Attributes,
    pub title: Option<Content>,
    /// What a reference to the block shows.
    pub reftext: Option<Box<Content>>,
    /// All the block's own lines.
    pub span: Span,
}

impl Frame {
    pub fn bare(span: Span) -> Self {
        Frame {
            list: AttributeList::default(),
            attributes: Attributes::default(),
            title: None,
            reftext: None,
            span,
        }
    }

    /// Whether it adds nothing to a page.
    pub fn is_empty(&self) -> bool {
        self.attributes.is_empty() && self.title.is_none()
    }

    pub fn first_line(&self) -> Span {
        self.span.slice(0..self.span.text().lines().next().map_or(0, str::len))
    }

    /// The number that its title gets from a counter.
    pub fn caption(&self, counter: &'static str) -> Option<Caption> {
        Some(Caption { counter, text: self.list.get("caption").map(String::from) })
    }

    pub fn into_call(self, component: &str, body: Content) -> Call {
        Call { title: self.title, attributes: self.attributes, body, ..Call::new(component, self.span) }
    }
}

impl Renderer<'_> {
    /// The frame of the block at `lines`. `own_list` is that of its macro, if it is one.
    pub(super) fn frame(
        &mut self,
        chunk: &Chunk,
        metadata: &Range<usize>,
        lines: &Range<usize>,
        own_list: Option<Excerpt>,
    ) -> Frame {
        let mut frame = Frame::bare(chunk.at(lines).span());
        let (mut title, mut reftext) = (None, None);
        for line in chunk.at(metadata).lines() {
            if let Some(text) = line.text.strip_prefix('.') {
                title = Some(line.part(text));
            } else if let Some(anchor) = line.text.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"))
            {
                let (id, text) = anchor.split_once(',').map_or((anchor, None), |(id, text)| (id, Some(text)));
                frame.attributes.anchor = (!id.is_empty()).then(|| Anchor::new(id, line.part(id).span()));
                reftext = text.map(|text| line.part(text).trim()).or(reftext);
            } else {
                self.add_list(&mut frame, line.slice(1..line.text.len() - 1), true);
            }
        }
        own_list.into_iter().for_each(|list| self.add_list(&mut frame, list, false));
        frame.attributes.classes = std::mem::take(&mut frame.list.roles);
        let mut content = |name, written: Option<Excerpt>| match written {
            Some(text) => Some(self.capture(|this| this.inline(text, Steps::NORMAL))),
            None => frame
                .list
                .get(name)
                .map(|text| self.capture(|this| this.inline_value(text, &frame.first_line()))),
        };
        (frame.title, frame.reftext) = (content("title", title), content("reftext", reftext).map(as_label));
        if let Some(anchor) = &mut frame.attributes.anchor {
            anchor.label.reftext = frame.reftext.take();
        }
        frame
    }

    fn add_list(&mut self, frame: &mut Frame, list: Excerpt, is_of_block: bool) {
        let earlier = frame.list.named.len();
        frame.list.add(&self.substitute(list), is_of_block);
        if let Some(id) = frame.list.id.take().filter(|id| !id.is_empty()) {
            // An id that an attribute gives is at no one place in the list.
            let written = list.text.find(&id).map_or(list, |at| list.slice(at..at + id.len()));
            frame.attributes.anchor = Some(Anchor::new(id, written.span()));
        }
        if std::mem::take(&mut frame.list.lacks_comma) {
            self.report(Code::Syntax, list.span(), "missing comma after quoted attribute value");
        }
        let is_unclosed = |named: &mut (String, String)| named.0 == "cols" && named.1.starts_with('"');
        if frame.list.named.extract_if(earlier.., is_unclosed).count() > 0 {
            self.report(Code::Syntax, list.span(), "`cols` has no closing quote, and is ignored");
        }
    }

    /// The substitutions of a block that usually has `steps`.
    pub(super) fn steps(&mut self, frame: &Frame, steps: Steps) -> Steps {
        let Some(list) = frame.list.get("subs") else { return steps };
        steps.changed_by(list, |name| {
            self.report(
                Code::Syntax,
                frame.first_line(),
                format!("`{name}` in `subs` is not a substitution"),
            );
        })
    }

    /// Writes an element that holds the frame's title, then what `inside` writes.
    pub(super) fn framed(
        &mut self,
        kind: Kind,
        frame: Frame,
        caption: Option<Caption>,
        inside: impl FnOnce(&mut Self),
    ) {
        self.out.open_with(kind, frame.attributes, Some(frame.span));
        self.out.title(frame.title, caption);
        inside(self);
        self.out.close();
    }

    /// Writes what `inside` writes, in a group if the frame adds anything.
    pub(super) fn grouped(&mut self, frame: Frame, inside: impl FnOnce(&mut Self)) {
        if frame.is_empty() { inside(self) } else { self.framed(Kind::Group, frame, None, inside) }
    }

    /// Writes an element that cannot hold a title, with a `class` unless that is empty. If the frame has a
    /// title, both go in a group.
    pub(super) fn below_title(
        &mut self,
        kind: Kind,
        class: &str,
        mut frame: Frame,
        inside: impl FnOnce(&mut Self),
    ) {
        if frame.title.is_some() {
            let inner = Frame::bare(frame.span.clone());
            return self
                .framed(Kind::Group, frame, None, |this| this.below_title(kind, class, inner, inside));
        }
        if !class.is_empty() {
            frame.attributes.classes.insert(0, class.to_owned());
        }
        self.framed(kind, frame, None, inside);
    }
}

/// Content as the text of a link may hold it: with no ids or footnotes.
pub fn as_label(mut content: Content) -> Box<Content> {
    content.replace(|element| {
        matches!(element.kind(), Kind::Footnote(_) | Kind::FootnoteMark(_) | Kind::IndexTerm(_))
            .then(Content::default)
    });
    for element in content.elements_mut() {
        if element.anchor_mut().is_some() {
            element.attributes_mut().anchor = None;
        }
    }
    Box::new(content)
}
