//! Reading a document: as a tree of nodes, or as a stream of events.

use std::ops::Range;

use super::content::Record;
use super::{Anchor, Attributes, Content, ElementId, Heading, Html, Kind, Target};
use bindery_base::diagnostic::Span;
use bindery_base::html::squeeze;

/// A run of siblings.
#[derive(Clone)]
pub struct Nodes<'a> {
    pub(super) content: &'a Content,
    pub(super) records: Range<u32>,
    pub(super) text: Range<u32>,
}

#[derive(Clone, Copy)]
pub enum Node<'a> {
    Text(&'a str),
    Element(Element<'a>),
}

#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub(super) content: &'a Content,
    pub(super) index: u32,
}

#[derive(Clone, Copy)]
pub enum Event<'a> {
    Open(Element<'a>),
    Text(&'a str),
    Close(Element<'a>),
}

/// Every event of some nodes, with no recursion.
pub struct Events<'a> {
    rest: Nodes<'a>,
    /// Each open element, and the siblings after it.
    open: Vec<(Element<'a>, Nodes<'a>)>,
}

impl<'a> Iterator for Nodes<'a> {
    type Item = Node<'a>;

    fn next(&mut self) -> Option<Node<'a>> {
        let next = (!self.records.is_empty()).then(|| &self.content.records[self.records.start as usize]);
        let text_end = next.map_or(self.text.end, |record| record.text.start);
        if self.text.start < text_end {
            let start = std::mem::replace(&mut self.text.start, text_end);
            return Some(Node::Text(&self.content.text[start as usize..text_end as usize]));
        }
        let (record, index) = (next?, self.records.start);
        self.records.start += 1 + record.descendants;
        self.text.start = record.text.end;
        Some(Node::Element(Element { content: self.content, index }))
    }
}

impl<'a> Nodes<'a> {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.text.is_empty()
    }

    /// Those of the siblings that are elements.
    pub fn elements(self) -> impl Iterator<Item = Element<'a>> + Clone {
        self.filter_map(Node::element)
    }

    /// Every element at any depth, in the order in which they open.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
        let content = self.content;
        self.records.map(move |index| Element { content, index })
    }

    pub fn events(self) -> Events<'a> {
        Events { rest: self, open: Vec::new() }
    }

    /// The siblings before `element`, which is one of them.
    pub fn before(&self, element: Element) -> Nodes<'a> {
        let text = self.text.start..element.record().text.start;
        Nodes { content: self.content, records: self.records.start..element.index, text }
    }

    /// The siblings from `element` on, which is one of them.
    pub fn starting_at(&self, element: Element) -> Nodes<'a> {
        let text = element.record().text.start..self.text.end;
        Nodes { content: self.content, records: element.index..self.records.end, text }
    }

    /// All their text as it is stored: without listings, and with nothing between blocks.
    pub fn text(&self) -> &'a str {
        &self.content.text[self.text.start as usize..self.text.end as usize]
    }

    /// Their words, on one line.
    pub fn plain_text(&self) -> String {
        squeeze(&self.words())
    }

    /// Their words as far as those are known before linking, with white space as it stands.
    pub fn words(&self) -> String {
        self.words_with(false)
    }

    /// Their [words](Self::words), among which the `descriptions` of pictures may count.
    pub fn words_with(&self, descriptions: bool) -> String {
        if self.records.is_empty() {
            return self.text().to_owned();
        }
        let mut words = String::with_capacity(self.text.len() + 8);
        let mut events = self.clone().events();
        while let Some(event) = events.next() {
            match event {
                Event::Text(text) => words += text,
                Event::Open(element)
                    if matches!(element.kind(), Kind::Footnote(_) | Kind::FootnoteMark(_)) =>
                {
                    events.skip_element()
                }
                Event::Open(element) if descriptions && let Kind::Image(image) = element.kind() => {
                    words += &image.description
                }
                Event::Open(element) => element.push_own_words(&mut words),
                Event::Close(element) if element.kind().is_block() => words.push(' '),
                Event::Close(_) => {}
            }
        }
        words
    }

    /// A copy.
    pub fn to_content(&self) -> Content {
        let mut content = Content::default();
        content.extend(self.text(), self.text.start, self.record_slice().iter().cloned());
        content
    }

    pub(super) fn record_slice(&self) -> &'a [Record] {
        &self.content.records[self.records.start as usize..self.records.end as usize]
    }
}

impl<'a> Node<'a> {
    pub fn element(self) -> Option<Element<'a>> {
        match self {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        }
    }

    pub fn is_block(self) -> bool {
        self.element().is_some_and(|element| element.kind().is_block())
    }
}

impl<'a> Element<'a> {
    pub(super) fn record(self) -> &'a Record {
        &self.content.records[self.index as usize]
    }

    pub fn place(self) -> ElementId {
        ElementId(self.index)
    }

    pub fn kind(self) -> &'a Kind {
        &self.record().kind
    }

    pub fn span(self) -> Option<&'a Span> {
        self.record().span.as_ref()
    }

    pub fn attributes(self) -> &'a Attributes {
        static NONE: Attributes = Attributes { anchor: None, classes: Vec::new(), named: Vec::new() };
        self.record().attributes.as_deref().unwrap_or(&NONE)
    }

    pub fn has_class(self, name: &str) -> bool {
        self.attributes().classes.iter().any(|class| class == name)
    }

    pub fn anchor(self) -> Option<&'a Anchor> {
        self.record().attributes.as_ref()?.anchor.as_ref()
    }

    pub fn id(self) -> Option<&'a str> {
        self.anchor().map(|anchor| anchor.id.as_str()).filter(|id| !id.is_empty())
    }

    /// The id to give out in links that readers may keep.
    pub fn lasting_id(self) -> Option<&'a str> {
        self.anchor()?.lasting.as_deref().or(self.id())
    }

    pub fn heading(self) -> Option<&'a Heading> {
        if let Kind::Heading(heading) = self.kind() { Some(heading) } else { None }
    }

    pub fn children(self) -> Nodes<'a> {
        let (record, first) = (self.record(), self.index + 1);
        Nodes { content: self.content, records: first..first + record.descendants, text: record.text.clone() }
    }

    /// The element alone, as a run.
    pub fn alone(self) -> Nodes<'a> {
        let children = self.children();
        Nodes { records: self.index..children.records.end, ..children }
    }

    /// A heading's text, or that of a block's `Title`.
    pub fn title(self) -> Option<Nodes<'a>> {
        let is_title = |child: &Element| matches!(child.kind(), Kind::Title(_));
        match self.kind() {
            Kind::Heading(_) => Some(self.children()),
            _ => self.children().elements().find(is_title).map(Element::children),
        }
    }

    /// Appends the words that it adds before its children, which are not stored as text.
    pub fn push_own_words(self, words: &mut String) {
        let gap = match self.kind() {
            Kind::Html(html) => match &**html {
                Html::Start { name, .. } | Html::End { name } => parts_words(name),
                Html::Verbatim(_) => false,
            },
            kind => kind.is_block() || matches!(kind, Kind::LineBreak),
        };
        if gap {
            words.push(' ');
        }
        match self.kind() {
            Kind::Heading(heading) => *words += &heading.number,
            Kind::Title(Some(caption)) => *words += caption.text.as_deref().unwrap_or(""),
            Kind::Admonition(admonition) => words.extend([&admonition.label, " "]),
            Kind::Listing(listing) => *words += &listing.code,
            Kind::Link(link) if self.children().is_empty() => {
                if let Target::Symbol { name, .. } = &link.reference.target {
                    *words += name;
                }
            }
            _ => {}
        }
    }
}

/// Whether an HTML element of this name ends a word.
fn parts_words(name: &str) -> bool {
    matches!(name, "p" | "div" | "li" | "dt" | "dd" | "td" | "th" | "br" | "pre" | "text" | "summary")
        || matches!(name, "figcaption" | "caption" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6")
}

impl<'a> Iterator for Events<'a> {
    type Item = Event<'a>;

    fn next(&mut self) -> Option<Event<'a>> {
        match self.rest.next() {
            Some(Node::Text(text)) => Some(Event::Text(text)),
            Some(Node::Element(element)) => {
                self.open.push((element, std::mem::replace(&mut self.rest, element.children())));
                Some(Event::Open(element))
            }
            None => {
                let (element, rest) = self.open.pop()?;
                self.rest = rest;
                Some(Event::Close(element))
            }
        }
    }
}

impl Events<'_> {
    /// Passes over the rest of the innermost open element, and its `Close`.
    pub fn skip_element(&mut self) {
        if let Some((_, rest)) = self.open.pop() {
            self.rest = rest;
        }
    }
}
