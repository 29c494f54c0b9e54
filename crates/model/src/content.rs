//! How a document is stored.

use std::ops::Range;

use super::{Anchor, Element, Kind, Nodes};
use bindery_base::diagnostic::Span;

/// Text, and the elements within it. A [`Builder`](super::Builder) writes it and [`Nodes`] reads it.
#[derive(Clone, Debug, Default)]
pub struct Content {
    pub(super) text: String,
    /// The elements, in the order in which they open. Text needs no record: it is what lies between them.
    pub(super) records: Vec<Record>,
}

/// One element.
#[derive(Clone, Debug)]
pub struct Record {
    pub kind: Kind,
    /// Where it was written. Blocks have one, unless Bindery made them; most spans have none.
    pub span: Option<Span>,
    pub(super) attributes: Option<Box<Attributes>>,
    /// The text that it encloses.
    pub(super) text: Range<u32>,
    /// How many of the records that follow lie within it.
    pub(super) descendants: u32,
}

/// What any element may have.
#[derive(Clone, Debug, Default)]
pub struct Attributes {
    pub anchor: Option<Anchor>,
    pub classes: Vec<String>,
    /// Others that an author gave, by their names in HTML, such as `title` or `width`. A flag's value is empty.
    pub named: Vec<(String, String)>,
}

/// An element's place in its content, for as long as none is added or removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(pub(super) u32);

impl Attributes {
    pub fn of_anchor(anchor: Anchor) -> Self {
        Attributes { anchor: Some(anchor), ..Attributes::default() }
    }

    pub fn of_class(class: impl Into<String>) -> Self {
        Attributes { classes: vec![class.into()], ..Attributes::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.classes.is_empty() && self.named.is_empty()
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.named.iter().find(|named| named.0 == name).map(|named| named.1.as_str())
    }

    pub fn set(&mut self, name: &str, value: impl Into<String>) {
        self.named.retain(|named| named.0 != name);
        self.named.push((name.to_owned(), value.into()));
    }
}

impl Record {
    pub fn attributes_mut(&mut self) -> &mut Attributes {
        self.attributes.get_or_insert_default()
    }

    pub fn anchor_mut(&mut self) -> Option<&mut Anchor> {
        self.attributes.as_mut()?.anchor.as_mut()
    }

    /// Visits every position that it holds.
    pub fn spans_mut(&mut self, visit: &mut impl FnMut(&mut Span)) {
        self.span.iter_mut().for_each(&mut *visit);
        self.anchor_mut().into_iter().for_each(|anchor| visit(&mut anchor.span));
        self.kind.references_mut(&mut |reference| visit(&mut reference.span));
        if let Kind::Listing(listing) = &mut self.kind {
            visit(&mut listing.span);
            listing.origins.iter_mut().for_each(|origin| visit(&mut origin.1));
        }
    }
}

impl Content {
    pub fn of_text(text: impl Into<String>) -> Self {
        Content { text: text.into(), records: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty() && self.records.is_empty()
    }

    /// What stands at the top level.
    pub fn nodes(&self) -> Nodes<'_> {
        Nodes { content: self, records: 0..self.records.len() as u32, text: 0..self.text.len() as u32 }
    }

    /// Every element at any depth, in the order in which they open.
    pub fn elements(&self) -> impl DoubleEndedIterator<Item = Element<'_>> + Clone {
        self.nodes().descendants()
    }

    /// Like [`Content::elements`], to change them.
    pub fn elements_mut(&mut self) -> impl Iterator<Item = &mut Record> {
        self.records.iter_mut()
    }

    pub fn element(&self, id: ElementId) -> Element<'_> {
        Element { content: self, index: id.0 }
    }

    pub fn element_mut(&mut self, id: ElementId) -> &mut Record {
        &mut self.records[id.0 as usize]
    }

    /// Its words, on one line.
    pub fn plain_text(&self) -> String {
        self.nodes().plain_text()
    }

    /// Moves it to memory of just its size. Shrinking in place would free nothing.
    pub fn shrink_to_fit(&mut self) {
        self.text = self.text.as_str().to_owned();
        let mut records = Vec::with_capacity(self.records.len());
        records.append(&mut self.records);
        self.records = records;
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Content::of_text(text)
    }
}
