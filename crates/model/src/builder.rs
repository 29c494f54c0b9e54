//! Writing a document.

use std::path::PathBuf;

use super::content::Record;
use super::{Anchor, Attributes, Caption, Content, Document, Kind, Meta, Nodes};
use bindery_base::diagnostic::{Diagnostic, Span};

/// Content being written, and what was met on the way.
#[derive(Default)]
pub struct BuilderWith<Scope> {
    pub(super) content: Content,
    /// The records of the open elements, outermost first.
    open: Vec<usize>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were included.
    pub includes: Vec<PathBuf>,
    /// What a front end keeps track of while it writes.
    pub scope: Scope,
}

pub type Builder = BuilderWith<()>;

impl<Scope: Default> BuilderWith<Scope> {
    /// Has room for what `bytes` of source usually yield.
    pub fn for_source(bytes: usize) -> Self {
        let content = Content { text: String::with_capacity(bytes), records: Vec::with_capacity(bytes / 48) };
        Self { content, ..Self::default() }
    }

    /// The content that `write` makes. It must have no diagnostics to report.
    pub fn build(write: impl FnOnce(&mut Self)) -> Content {
        let mut out = Self::default();
        write(&mut out);
        out.finish().0
    }

    pub fn text(&mut self, text: &str) {
        self.content.text.push_str(text);
    }

    /// Starts an element, which lasts until [`Builder::close`].
    pub fn open(&mut self, kind: Kind) {
        self.open_with(kind, Attributes::default(), None);
    }

    pub fn open_at(&mut self, kind: Kind, span: Span) {
        self.open_with(kind, Attributes::default(), Some(span));
    }

    pub fn open_with(&mut self, kind: Kind, attributes: Attributes, span: Option<Span>) {
        let at = self.content.text.len() as u32;
        let attributes = (!attributes.is_empty()).then(|| Box::new(attributes));
        self.open.push(self.content.records.len());
        self.content.records.push(Record { kind, span, attributes, text: at..at, descendants: 0 });
    }

    /// Ends the innermost open element.
    pub fn close(&mut self) {
        let Some(index) = self.open.pop() else { return };
        let descendants = self.content.records.len() - index - 1;
        let record = &mut self.content.records[index];
        record.descendants = descendants as u32;
        record.text.end = self.content.text.len() as u32;
    }

    /// Like [`Builder::close`], for an element whose attributes follow from its children.
    pub fn close_with(&mut self, attributes: Attributes) {
        if let Some(element) = self.innermost().filter(|_| !attributes.is_empty()) {
            *element.attributes_mut() = attributes;
        }
        self.close();
    }

    /// Appends an element with no children.
    pub fn leaf(&mut self, kind: Kind) {
        self.open(kind);
        self.close();
    }

    pub fn leaf_at(&mut self, kind: Kind, span: Span) {
        self.open_at(kind, span);
        self.close();
    }

    /// Appends an element that holds only text.
    pub fn text_in(&mut self, kind: Kind, text: &str) {
        self.wrap(kind, |out| out.text(text));
    }

    /// Appends an element that holds what `write` writes.
    pub fn wrap(&mut self, kind: Kind, write: impl FnOnce(&mut Self)) {
        self.open(kind);
        write(self);
        self.close();
    }

    /// Appends the title of the open block, if it has one. A caption gets its number from the numbering pass.
    pub fn title(&mut self, title: Option<Content>, caption: Option<Caption>) {
        if let Some(title) = title {
            self.wrap(Kind::Title(caption.map(Box::new)), |out| out.append(title));
        }
    }

    /// Appends an id that encloses nothing.
    pub fn anchor(&mut self, anchor: Anchor) {
        self.open_with(Kind::Span, Attributes::of_anchor(anchor), None);
        self.close();
    }

    pub fn append(&mut self, content: Content) {
        self.content.append(content);
    }

    /// Appends what another builder wrote and met.
    pub fn absorb(&mut self, mut other: Self) {
        self.includes.append(&mut other.includes);
        let (content, diagnostics) = other.finish();
        self.diagnostics.extend(diagnostics);
        self.append(content);
    }

    pub fn copy(&mut self, nodes: Nodes) {
        self.content.extend(nodes.text(), nodes.text.start, nodes.record_slice().iter().cloned());
    }

    /// The innermost open element, which may still change: a heading gets its id once its words are known.
    pub fn innermost(&mut self) -> Option<&mut Record> {
        self.content.records.get_mut(*self.open.last()?)
    }

    /// The element that ends where the content does, such as the span that `{.class}` follows.
    pub fn just_closed(&mut self) -> Option<&mut Record> {
        /// More elements than any span holds.
        const LONGEST_SEARCH: usize = 64;
        let (first, end) = (self.children().records.start as usize, self.content.text.len() as u32);
        let records = &mut self.content.records;
        let count = records.len();
        // The outermost of those that end here.
        let candidates = (first..count).rev().take(LONGEST_SEARCH);
        let index = candidates
            .filter(|&index| {
                records[index].text.end == end && index + 1 + records[index].descendants as usize == count
            })
            .min()?;
        records.get_mut(index)
    }

    /// What the innermost open element holds so far.
    pub fn children(&self) -> Nodes<'_> {
        let whole = self.content.nodes();
        let Some(&index) = self.open.last() else { return whole };
        let text = self.content.records[index].text.start..whole.text.end;
        Nodes { records: index as u32 + 1..whole.records.end, text, ..whole }
    }

    /// The kinds of the open elements, innermost first.
    pub fn open_kinds(&self) -> impl ExactSizeIterator<Item = &Kind> {
        self.open.iter().rev().map(|&index| &self.content.records[index].kind)
    }

    /// Closes the innermost open element, and takes its children out with it.
    pub fn take_children(&mut self) -> Content {
        let Some(index) = self.open.pop() else { return std::mem::take(&mut self.content) };
        let start = self.content.records[index].text.start;
        let mut taken = Content::default();
        taken.extend(
            &self.content.text[start as usize..],
            start,
            self.content.records.drain(index..).skip(1),
        );
        self.content.text.truncate(start as usize);
        taken
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Closes what is still open.
    pub fn finish(mut self) -> (Content, Vec<Diagnostic>) {
        while !self.open.is_empty() {
            self.close();
        }
        (self.content, self.diagnostics)
    }

    pub fn into_document(mut self, meta: Meta) -> Document {
        let mut includes = std::mem::take(&mut self.includes);
        includes.sort();
        includes.dedup();
        let (body, diagnostics) = self.finish();
        Document { meta, body, includes, diagnostics }
    }
}
