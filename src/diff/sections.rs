//! A site as one list of sections, which are what two revisions are compared by.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::appearance::Appearance;
use super::blocks::{self, Block, Setting};
use bindery_link::{PageId, Role, Site, Unit};
use bindery_model::{Element, HeadingKind, Kind, Nodes};

/// One revision of a site.
pub struct Edition<'a> {
    pub site: &'a Site,
    /// The sections of all documents, each document's in the order of reading.
    pub sections: Vec<Section<'a>>,
    /// The sections of each document. The first holds its title, and is the parent of the rest.
    pub documents: Vec<Range<usize>>,
}

/// A heading, and what follows up to the next heading of any level.
pub struct Section<'a> {
    pub page: PageId,
    pub starts_page: bool,
    pub document: usize,
    pub parent: Option<usize>,
    pub heading: Option<Element<'a>>,
    /// The title without its number.
    pub title: String,
    pub nodes: Nodes<'a>,
    pub blocks: Vec<Block<'a>>,
    /// The footnotes that it is the first to refer to.
    pub notes: Vec<Block<'a>>,
    /// The fingerprint of all but the heading.
    pub body: u64,
}

impl<'a> Edition<'a> {
    pub fn of(site: &'a Site) -> Edition<'a> {
        let pages: Vec<PageId> = site.pages().filter(|&page| site.page(page).role != Role::Print).collect();
        let sections = pages.into_par_iter().flat_map_iter(|page| cut(site, page)).collect();
        let mut edition = Edition { site, sections, documents: Vec::new() };
        // The sections that enclose the current one, with their levels.
        let mut open: Vec<(u8, usize)> = Vec::new();
        for (index, section) in edition.sections.iter_mut().enumerate() {
            let is_first = section.starts_page && section.page == section.page.sibling(0);
            if is_first {
                edition.documents.push(index..index);
            }
            section.document = edition.documents.len() - 1;
            edition.documents[section.document].end = index + 1;
            let level =
                section.heading.and_then(Element::heading).filter(|_| !is_first).map_or(0, |own| own.level);
            open.retain(|outer| outer.0 < level);
            section.parent = open.last().map(|outer| outer.1);
            open.push((level, index));
        }
        edition
    }

    pub fn unit(&self, document: usize) -> &'a Unit {
        self.site.unit(self.sections[self.documents[document].start].page)
    }

    pub fn appearance(&self, section: &Section) -> Appearance<'a> {
        Appearance { site: self.site, page: section.page }
    }
}

impl<'a> Section<'a> {
    pub fn id(&self) -> Option<&'a str> {
        self.heading?.id()
    }

    /// An id that its author gave, which outlasts a change of title.
    pub fn explicit_id(&self) -> Option<&'a str> {
        self.id()
            .filter(|_| self.heading.and_then(Element::anchor).is_some_and(|anchor| anchor.repeats.is_none()))
    }

    pub fn numbered_title(&self) -> String {
        let number = self.heading.and_then(Element::heading).map_or("", |heading| &heading.number);
        format!("{number}{}", self.title)
    }

    pub fn looks_like(&self, other: &Section) -> bool {
        let heading = |section: &Section| section.blocks.iter().find(|block| block.is_heading())?.fingerprint;
        self.body == other.body && heading(self) == heading(other)
    }
}

fn cut<'a>(site: &'a Site, page: PageId) -> Vec<Section<'a>> {
    let appearance = Appearance { site, page };
    let mut rest = site.page(page).body.nodes();
    let lists = rest.clone().elements().filter(|element| matches!(element.kind(), Kind::Footnotes));
    let notes: Vec<Element> = lists.flat_map(|list| list.children().elements()).collect();
    let mut unclaimed: FxHashMap<usize, Element> =
        notes.iter().filter_map(|&note| Some((footnote_number(note)?, note))).collect();
    let mut headings = rest
        .clone()
        .elements()
        .filter(|element| element.heading().is_some_and(|heading| heading.kind != HeadingKind::Discrete));
    let mut heading = headings.next();
    let mut sections = Vec::new();
    for next in headings.map(Some).chain([None]) {
        let nodes = next.map_or(rest.clone(), |next| rest.before(next));
        let marks =
            nodes.clone().descendants().filter(|element| matches!(element.kind(), Kind::FootnoteMark(_)));
        let mut own: Vec<Element> =
            marks.filter_map(|mark| unclaimed.remove(&footnote_number(mark)?)).collect();
        if next.is_none() {
            let is_left =
                |&note: &Element| footnote_number(note).is_none_or(|number| unclaimed.contains_key(&number));
            own.extend(notes.iter().copied().filter(is_left));
        }
        let notes: Vec<Block> = own.into_iter().map(|note| Block::element(note, &appearance)).collect();
        let blocks = blocks::of(nodes.clone(), &appearance, Setting::default());
        let title_at = blocks.iter().position(Block::is_heading);
        let body = blocks.iter().enumerate().filter(|(at, _)| Some(*at) != title_at).map(|(_, block)| block);
        sections.push(Section {
            page,
            starts_page: sections.is_empty(),
            document: 0,
            parent: None,
            heading,
            title: heading
                .map_or_else(|| site.page(page).title.clone(), |heading| heading.children().plain_text()),
            body: blocks::fingerprint(body.chain(&notes)),
            nodes,
            blocks,
            notes,
        });
        rest = next.map_or(rest.clone(), |next| rest.starting_at(next));
        heading = next;
    }
    sections
}

fn footnote_number(element: Element) -> Option<usize> {
    match element.kind() {
        Kind::Footnote(note) | Kind::FootnoteMark(note) => note.number,
        _ => None,
    }
}
