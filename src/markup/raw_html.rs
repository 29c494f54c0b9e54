//! An author's own HTML, whose links and ids count like any others.

use std::convert::Infallible;
use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span as TokenSpan, Tokenizer};

use crate::diagnostic::Span;
use crate::markup::Builder;
use crate::model::{Anchor, Piece, Reference, Target};

#[derive(Default)]
struct Tag {
    name: String,
    range: Range<usize>,
    /// Name, value and position.
    attributes: Vec<(String, String, Range<usize>)>,
    self_closing: bool,
}

impl Tag {
    fn holds_url(&self, attribute: &str) -> bool {
        match attribute {
            "href" => matches!(&*self.name, "a" | "area" | "link"),
            "src" | "poster" => true,
            "srcset" => matches!(&*self.name, "img" | "source"),
            "data" => self.name == "object",
            _ => false,
        }
    }

    fn holds_id(&self, attribute: &str) -> bool {
        attribute == "id" || attribute == "name" && self.name == "a"
    }
}

impl Builder {
    /// Appends raw HTML, with holes for its URLs and ids. `url` makes a [`Target`] of a URL, and
    /// `span` says where a range of `html` was written.
    pub fn raw_html(&mut self, html: &str, url: fn(String) -> Target, span: &dyn Fn(Range<usize>) -> Span) {
        let mut copied = 0;
        for tag in tags_with_holes(html) {
            self.html(&html[copied..tag.range.start]);
            copied = tag.range.end;
            let mut ids: Vec<_> =
                tag.attributes.iter().filter(|(name, id, _)| tag.holds_id(name) && !id.is_empty()).collect();
            ids.dedup_by(|a, b| a.1 == b.1);
            let mut anchors = ids.into_iter().map(|(_, id, at)| Anchor::new(id, span(at.clone())));
            let own = anchors.next();
            // An element has room for one id; `<a id="x" name="y">` gives two.
            for anchor in anchors {
                self.html("<a");
                self.anchor(anchor);
                self.html("></a>");
            }
            self.html(&format!("<{}", tag.name));
            own.into_iter().for_each(|anchor| self.anchor(anchor));
            for (name, value, at) in tag.attributes.iter().filter(|(name, ..)| !tag.holds_id(name)) {
                if !tag.holds_url(name) || value.is_empty() {
                    self.attribute(name, value);
                } else if name == "srcset" && !value.contains("data:") {
                    self.source_set(value, url, &span(at.clone()));
                } else {
                    self.url_attribute(name, url(value.trim().to_owned()), span(at.clone()));
                }
            }
            self.html(if tag.self_closing { "/>" } else { ">" });
        }
        self.html(&html[copied..]);
    }

    fn source_set(&mut self, candidates: &str, url: fn(String) -> Target, span: &Span) {
        self.html(" srcset=\"");
        for (index, candidate) in candidates.split(',').map(str::trim).enumerate() {
            let (address, size) = candidate.split_at(candidate.find(' ').unwrap_or(candidate.len()));
            self.html(if index > 0 { ", " } else { "" });
            self.push(Piece::Url(Box::new(Reference {
                target: url(address.to_owned()),
                span: span.clone(),
            })));
            self.text(size);
        }
        self.html("\"");
    }
}

fn tags_with_holes(html: &str) -> Vec<Tag> {
    if !html.contains('=') {
        return Vec::new();
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut tags = Vec::new();
    let mut open: Option<Tag> = None;
    let mut emitter =
        CallbackEmitter::new(|event: CallbackEvent<'_>, at: TokenSpan<usize>| -> Option<Infallible> {
            match event {
                CallbackEvent::OpenStartTag { name } => {
                    open = Some(Tag { name: text(name), range: at.start..at.end, ..Tag::default() });
                }
                CallbackEvent::AttributeName { name } => {
                    open.as_mut()?.attributes.push((text(name), String::new(), at.start..at.end));
                }
                CallbackEvent::AttributeValue { value } => {
                    let attribute = open.as_mut()?.attributes.last_mut()?;
                    attribute.1 = text(value);
                    attribute.2 = at.start..at.end;
                }
                CallbackEvent::CloseStartTag { self_closing } => {
                    let mut tag = open.take()?;
                    (tag.range.end, tag.self_closing) = (at.end, self_closing);
                    if tag.attributes.iter().any(|(name, ..)| tag.holds_id(name) || tag.holds_url(name)) {
                        tags.push(tag);
                    }
                }
                _ => {}
            }
            None
        });
    // The text of `<script>` and `<style>` holds no tags.
    emitter.naively_switch_states(true);
    let Ok(()) = Tokenizer::new_with_emitter(html, emitter).finish();
    tags
}
