//! Cutting a page into entries: its sections, and within those the terms, rows and symbols that it defines.

use rustc_hash::FxHashMap;

use super::entry::{Entry, Form, STEP};
use super::names;
use crate::emit::href;
use crate::html::{TextExtractor, squeeze};
use crate::link::{Destination, PageId, Site, releases};
use crate::model::{Heading, HeadingKind, Label, Link, Piece, Target, extract_text, plain_text};
use crate::symbols::{Location, SymbolId};
use crate::url;

/// A longer text goes on in a further entry, so that no excerpt needs a large fetch.
const LONGEST_TEXT: usize = 8 << 10;

/// The element that holds a definition.
#[derive(Clone, Copy, PartialEq)]
enum Block {
    Paragraph,
    List,
    Row,
    Item,
}

/// A term or a row's first cell that is being read, and may prove to be a name.
#[derive(Default)]
struct Candidate<'a> {
    id: Option<&'a str>,
    is_code: bool,
}

struct Cutter<'a, 'v> {
    site: &'a Site,
    page: PageId,
    visit: &'v mut dyn FnMut(&Entry),
    page_url: String,
    /// The page's place in the navigation.
    page_place: String,
    /// Generated from a symbol source. Its own headings and terms are labels, the same on every such page.
    is_reference: bool,
    /// A generated list of what other pages define.
    is_index: bool,
    /// The symbols yet to be met, by their id; "" for the page itself.
    symbols: FxHashMap<&'a str, SymbolId>,
    extractor: TextExtractor,
    /// The level and title of each open section.
    outline: Vec<(u8, String)>,
    section: Entry<'a>,
    /// Takes the text in place of the section, until its block ends.
    definition: Option<(Entry<'a>, Block)>,
    candidate: Option<Candidate<'a>>,
    block: Block,
}

/// Visits the entries of a page, on which `symbols` are documented.
pub fn cut(site: &Site, page: PageId, symbols: &[SymbolId], visit: &mut dyn FnMut(&Entry)) {
    let mut cutter = Cutter::new(site, page, visit);
    cutter.is_index = cutter.is_reference && symbols.is_empty();
    let mut unplaced = Vec::new();
    for &symbol in symbols {
        if let Location::Page { id, .. } = site.symbols.get(symbol).location
            && *cutter.symbols.entry(id.unwrap_or("")).or_insert(symbol) != symbol
        {
            unplaced.push(symbol);
        }
    }
    if let Some(symbol) = cutter.symbols.remove("") {
        cutter.section.define(site, symbol);
    }
    let own = site.page(page);
    own.body.iter().chain(&own.footnotes).for_each(|piece| cutter.piece(piece));
    cutter.end_section();

    unplaced.extend(cutter.symbols.values());
    unplaced.sort_unstable();
    cutter.outline.truncate(1);
    for symbol in unplaced {
        let Entry { place, context_start, .. } = cutter.entry(Form::Symbol, String::new(), None);
        (cutter.visit)(&Entry { place, context_start, ..Entry::of_symbol(site, symbol) });
    }
}

impl<'a, 'v> Cutter<'a, 'v> {
    fn new(site: &'a Site, page: PageId, visit: &'v mut dyn FnMut(&Entry)) -> Self {
        let navigation = &site.navigation;
        let above = navigation.node_of(page).into_iter().flat_map(|node| navigation.ancestors(node));
        let mut steps: Vec<&str> = above.map(|node| navigation.nodes[node].title(site)).collect();
        // A book that is the whole site would open every place.
        steps.pop_if(|top| *top == site.title());
        steps.reverse();
        let mut cutter = Cutter {
            site,
            page,
            visit,
            page_url: href::between("", &site.page(page).address.url),
            page_place: steps.join(STEP),
            is_reference: !releases::is_written(site, page),
            is_index: false,
            symbols: FxHashMap::default(),
            extractor: TextExtractor::default(),
            outline: Vec::new(),
            section: Entry::default(),
            definition: None,
            candidate: None,
            block: Block::Paragraph,
        };
        let title = squeeze(&site.page(page).title);
        cutter.section = cutter.entry(Form::Page, title.clone(), None);
        cutter.outline.push((0, title));
        cutter
    }

    /// An entry under the open sections. Without an id, it leads to the innermost of them.
    fn entry(&self, form: Form, title: String, id: Option<&str>) -> Entry<'a> {
        let url = match id {
            Some(id) => format!("{}#{}", self.page_url, url::encode_fragment(id)),
            None if form == Form::Page => self.page_url.clone(),
            None => self.section.url.clone(),
        };
        let mut place = self.page_place.clone();
        let context_start = place.len();
        for (_, title) in &self.outline {
            place.extend([if place.is_empty() { "" } else { STEP }, title]);
        }
        Entry { form, url, title, place, context_start, ..Entry::default() }
    }

    fn piece(&mut self, piece: &'a Piece) {
        match piece {
            Piece::Html(html) => self.html(html),
            Piece::Heading(heading) => self.heading(heading),
            Piece::Anchor(anchor) if !anchor.id.is_empty() => self.anchor(&anchor.id),
            // A footnote's number would read as part of the word before it.
            Piece::Link(link) if matches!(&link.reference.target, Target::Id(id) if id.starts_with("fn:")) => {
            }
            Piece::Link(link) if !link.text.is_empty() => {
                link.text.iter().for_each(|piece| self.piece(piece))
            }
            Piece::Link(link) if !matches!(link.reference.target, Target::Symbol { .. }) => {
                self.cross_reference(link)
            }
            _ => extract_text(std::slice::from_ref(piece), &mut self.extractor),
        }
    }

    /// A link with no text of its own would leave a gap in an excerpt. Its target's shortest name fills that.
    fn cross_reference(&mut self, link: &Link) {
        let Ok(Destination::Page { page, id, .. }) = self.site.resolve(self.page, &link.reference, false)
        else {
            return;
        };
        match id.and_then(|id| self.site.unit(page).ids.get(id)).map(|place| &place.label) {
            Some(Label { reftext: Some(text), .. }) => extract_text(text, &mut self.extractor),
            Some(Label { signifier: Some(text), .. }) => self.extractor.text(text),
            Some(Label { title, .. }) => extract_text(title, &mut self.extractor),
            None => self.extractor.text(&self.site.page(page).title),
        }
    }

    fn heading(&mut self, heading: &'a Heading) {
        let title = plain_text(&heading.text);
        let symbol = heading.id().and_then(|id| self.symbols.remove(id));
        self.keep_text();
        let opens_page = self.outline.len() == 1 && self.section.text.trim().is_empty();
        if opens_page
            && self.outline[0].1.strip_prefix(&heading.number).unwrap_or(&self.outline[0].1) == title
        {
            if self.section.form == Form::Page {
                (self.section.number, self.section.title) = (&heading.number, title);
            }
        } else {
            let is_label =
                self.is_reference && heading.span.file.path == self.site.unit(self.page).span.file.path;
            if symbol.is_none() && (is_label || heading.id().is_none() || title.is_empty()) {
                return [" ", &title, " "].into_iter().for_each(|text| self.extractor.text(text));
            }
            self.end_section();
            // A heading within a block stands under every section, whatever its level.
            let own_level = if heading.kind == HeadingKind::Discrete { u8::MAX } else { heading.level };
            self.outline.retain(|&(level, _)| level < own_level);
            let step = format!("{}{title}", heading.number);
            self.section =
                Entry { number: &heading.number, ..self.entry(Form::Section, title, heading.id()) };
            self.outline.push((own_level, step));
        }
        symbol.into_iter().for_each(|symbol| self.section.define(self.site, symbol));
    }

    fn anchor(&mut self, id: &'a str) {
        if let Some(symbol) = self.symbols.remove(id) {
            self.candidate = None;
            self.end_definition();
            let mut entry = self.entry(Form::Symbol, String::new(), Some(id));
            entry.define(self.site, symbol);
            self.definition = Some((entry, self.block));
        } else if let Some(candidate) = &mut self.candidate {
            candidate.id.get_or_insert(id);
        }
    }

    /// Reads HTML, stopping at the tags that start and end definitions.
    fn html(&mut self, html: &str) {
        let mut read = 0;
        for at in memchr::memchr_iter(b'<', html.as_bytes()) {
            let rest = &html.as_bytes()[at + 1..];
            let tag =
                &rest[..rest.iter().take_while(|&&byte| byte.is_ascii_alphabetic() || byte == b'/').count()];
            let matters = match tag {
                b"dt" | b"tr" | b"/dl" | b"/tr" => true,
                b"li" => {
                    matches!(self.block, Block::Paragraph | Block::Item)
                        && names::opens_with_name(&html[at..])
                }
                b"code" | b"/dt" | b"/td" | b"/th" => self.candidate.is_some(),
                b"/code" => self.candidate.is_some() && self.block == Block::Item,
                b"/li" => self.block == Block::Item,
                b"/p" => matches!(self.definition, Some((_, Block::Paragraph))),
                _ => false,
            };
            if matters {
                self.extractor.html(&html[read..at]);
                read = at;
                self.tag(tag);
            }
        }
        self.extractor.html(&html[read..]);
    }

    fn tag(&mut self, tag: &[u8]) {
        match tag {
            b"dt" | b"tr" | b"li" => {
                self.keep_text();
                let block = match tag {
                    b"dt" => Block::List,
                    b"tr" => Block::Row,
                    _ => Block::Item,
                };
                if self.definition.as_ref().is_some_and(|(entry, _)| entry.form == Form::Symbol) {
                    self.end_block(block);
                }
                self.block = block;
                self.candidate = (!self.is_reference).then(Candidate::default);
            }
            b"code" => {
                let before = self.extractor.take();
                self.candidate.iter_mut().for_each(|candidate| candidate.is_code |= before.trim().is_empty());
                self.extractor.text(&before);
            }
            b"/dt" | b"/td" | b"/th" | b"/code" => self.end_candidate(tag),
            b"/li" => self.end_block(Block::Item),
            b"/dl" => self.end_block(Block::List),
            b"/tr" => self.end_block(Block::Row),
            _ => self.end_block(Block::Paragraph),
        }
    }

    fn end_candidate(&mut self, tag: &[u8]) {
        let Some(Candidate { id, is_code }) = self.candidate.take() else { return };
        let title = squeeze(&self.extractor.take());
        let (form, is_name) = match tag {
            b"/dt" => (Form::Term, (1..=200).contains(&title.len())),
            b"/code" => (Form::Item, names::is_name(&title, true)),
            b"/td" => (Form::Row, names::is_name(&title, is_code)),
            _ => (Form::Row, is_code && names::is_name(&title, is_code)),
        };
        match &mut self.definition {
            _ if !is_name => [" ", &title, " "].into_iter().for_each(|text| self.extractor.text(text)),
            // Terms that follow each other share one description.
            Some((last, Block::List)) if last.form == form && last.text.trim().is_empty() => {
                last.title.extend([", ", &title]);
            }
            _ => {
                self.end_definition();
                self.definition = Some((self.entry(form, title, id), self.block));
            }
        }
    }

    /// Gives the text read so far to the entry that it belongs to.
    fn keep_text(&mut self) {
        let text = self.extractor.take();
        let entry = self.definition.as_mut().map_or(&mut self.section, |(entry, _)| entry);
        if entry.text.is_empty() {
            entry.text = text;
        } else {
            entry.text += &text;
        }
    }

    fn end_block(&mut self, block: Block) {
        if self.is_index && block == Block::Row {
            self.extractor.take();
        }
        if self.definition.as_ref().is_some_and(|(_, own)| *own == block) {
            self.end_definition();
        }
        self.block = Block::Paragraph;
    }

    fn end_definition(&mut self) {
        self.keep_text();
        match self.definition.take() {
            // A row that says nothing of its name only lists it.
            Some((row, _)) if row.form == Form::Row && row.text.trim().is_empty() => {
                self.section.text.extend([" ", &row.title, " "])
            }
            Some((entry, _)) => self.finish(entry),
            None => {}
        }
    }

    fn end_section(&mut self) {
        self.end_definition();
        (self.candidate, self.block) = (None, Block::Paragraph);
        let section = std::mem::take(&mut self.section);
        self.finish(section);
    }

    fn finish(&mut self, mut entry: Entry) {
        let whole = squeeze(&entry.text);
        let mut rest = whole.as_str();
        // The title of an untitled page, and the name at a symbol's anchor, are part of the text.
        if matches!(entry.form, Form::Page | Form::Symbol) {
            rest = rest.strip_prefix(&entry.title).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(rest);
        }
        if entry.form == Form::Item {
            rest = rest.trim_start().trim_start_matches(names::DASHES).trim_start();
        }
        loop {
            let (text, after) = rest.split_at(first_break(rest));
            text.clone_into(&mut entry.text);
            (self.visit)(&entry);
            if after.is_empty() {
                return;
            }
            (rest, entry.is_continuation) = (after, true);
        }
    }
}

/// The length of the first entry's share of a text. It ends between words where there are any.
fn first_break(text: &str) -> usize {
    if text.len() <= LONGEST_TEXT {
        return text.len();
    }
    let most = text.floor_char_boundary(LONGEST_TEXT);
    text[..most].rfind([' ', '。']).filter(|&at| at > LONGEST_TEXT / 2).unwrap_or(most)
}
