//! The block parser. It takes a line at a time and follows Asciidoctor's rules for where blocks start and end.

use std::ops::Range;
use std::sync::Arc;

use super::Parsed;
use super::delimited::OpenBlock;
use super::entry::AttributeEntry;
use super::header::{Header, OpenHeader};
use super::line::{self, Holds};
use super::list::{ItemLine, Level};
use super::output::Output;
use crate::asciidoc::attributes::Attributes;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::styles;
use crate::asciidoc::tree::{Block, Body, Chunk};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::source::{Expanded, MAX_NESTING};

/// A chunk ends at the first heading past this size, so that threads get even shares.
pub const CHUNK_BYTES: usize = 32 << 10;
/// Where headings are scarce, it ends at the first paragraph past this size.
const LONG_CHUNK_BYTES: usize = 2 * CHUNK_BYTES;

pub struct Parser<'a> {
    pub out: Output<'a>,
    pub(super) open_header: Option<OpenHeader>,
    pub(super) header: Header,
    /// Whether the lines are a whole document, which is cut into chunks.
    pub(super) is_document: bool,
    pub(super) metadata: Metadata,
    entry: Option<AttributeEntry>,
    /// The next line underlines a heading.
    pub(super) skips_underline: bool,
    /// The file of the latest heading.
    pub(super) heading_file: Option<Arc<SourceFile>>,
    /// The delimited blocks that are open, outermost first.
    pub(super) open: Vec<OpenBlock>,
    /// Blocks that were closed, but probably by the opening delimiter of another.
    pub(super) suspects: Vec<(Span, Span)>,
    /// What the innermost delimited block or the chunk holds so far.
    pub(super) level: Level,
    paragraph: Option<(Paragraph, Block)>,
    /// The latest item is a term whose text is yet to come.
    awaits_text: bool,
    pub(super) previous: Previous,
}

/// The lines above the block to come.
#[derive(Default)]
pub struct Metadata {
    lists: Vec<Expanded>,
    pub title: Option<Expanded>,
    pub style: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Paragraph {
    /// Any list item ends it, if a list is open.
    Text,
    /// It follows a `+`, and only the next item of an open list ends it.
    Attached,
    Indented,
    /// Its style makes it a listing or the like.
    Verbatim,
    Comment,
}

/// The line before, leaving aside comments, metadata and attribute entries.
#[derive(Clone, Copy, PartialEq)]
pub enum Previous {
    Blank,
    Continuation,
    /// A `+` reaches over one blank line.
    BlankAfterContinuation,
    Content,
}

impl Metadata {
    fn is_empty(&self) -> bool {
        self.lists.is_empty() && self.title.is_none()
    }
}

impl<'a> Parser<'a> {
    pub fn for_document(attributes: Attributes, config: &'a Config) -> Self {
        let nested = Parser::for_nested(attributes, config);
        Parser { open_header: Some(OpenHeader::default()), is_document: true, ..nested }
    }

    pub fn for_nested(attributes: Attributes, config: &'a Config) -> Self {
        Parser {
            out: Output::new(attributes, config),
            open_header: None,
            header: Header::default(),
            is_document: false,
            metadata: Metadata::default(),
            entry: None,
            skips_underline: false,
            heading_file: None,
            open: Vec::new(),
            suspects: Vec::new(),
            level: Level::default(),
            paragraph: None,
            awaits_text: false,
            previous: Previous::Blank,
        }
    }

    pub fn is_in_comment(&self) -> bool {
        self.holds() == Holds::Comment || matches!(self.paragraph, Some((Paragraph::Comment, _)))
    }

    pub fn is_between_blocks(&self) -> bool {
        self.holds() == Holds::Blocks && self.paragraph.is_none()
    }

    pub(super) fn is_among_sections(&self) -> bool {
        self.open.is_empty() && !self.level.is_in_list()
    }

    /// Ends a paragraph or header, as the blank lines do that Asciidoctor puts around a `leveloffset`.
    pub fn separate_blocks(&mut self, at: Excerpt) {
        if self.holds() == Holds::Blocks {
            self.line(at.slice(0..0));
        }
    }

    pub fn line(&mut self, line: Excerpt) {
        let line = line.trim_end();
        if self.out.is_exhausted
            || std::mem::take(&mut self.skips_underline) && !line.text.contains(char::is_alphanumeric)
        {
            return;
        }
        if let Some(mut entry) = self.entry.take() {
            entry.append(line);
            self.take_entry(entry);
            if !line.text.is_empty() {
                return;
            }
        }
        if self.take_closer(line) {
            return;
        }
        match self.holds() {
            Holds::Comment => {}
            Holds::Table if line::is_comment(line.text) => self.comment(line),
            Holds::Table => {
                let counted = self.out.run_counters(line);
                self.out.push_text(counted.as_ref().map_or(line, Excerpt::whole));
            }
            Holds::Verbatim => drop(self.out.push(line)),
            Holds::Blocks => self.among_blocks(line),
        }
    }

    pub fn finish(mut self) -> Parsed {
        if let Some(mut entry) = self.entry.take() {
            entry.runs_on = false;
            self.take_entry(entry);
        }
        self.end_header();
        if !self.out.is_exhausted {
            self.close_unclosed(0);
            self.end_content();
            self.cut();
        }
        let Output { attributes, diagnostics, undefined, finished, is_exhausted, .. } = self.out;
        let chunks = if is_exhausted { Vec::new() } else { finished };
        Parsed { header: self.header, chunks, attributes, diagnostics, undefined, includes: Vec::new() }
    }

    /// Ends the chunk. No block or list may be open.
    pub(super) fn cut(&mut self) {
        let next = Chunk { attributes: self.out.attributes.clone(), ..Chunk::default() };
        let chunk = std::mem::replace(&mut self.out.chunk, next);
        self.out.finished.push(Chunk { blocks: std::mem::take(&mut self.level).blocks, ..chunk });
    }

    fn among_blocks(&mut self, line: Excerpt) {
        let text = line.text;
        if text.is_empty() {
            self.end_titled_header();
            self.end_paragraph();
            self.previous = match self.previous {
                Previous::Continuation => Previous::BlankAfterContinuation,
                _ => Previous::Blank,
            };
            return;
        }
        if self.previous == Previous::BlankAfterContinuation {
            self.previous = Previous::Continuation;
        }
        if text == "+" && self.level.is_in_list() {
            self.end_paragraph();
            let kept = if self.previous == Previous::Blank { 1 } else { self.level.kept_by_continuation() };
            self.level.close_lists(kept, &self.out);
            self.awaits_text = false;
            self.previous = Previous::Continuation;
            return;
        }
        if self.continue_paragraph(line) {
            return;
        }
        self.end_paragraph();
        self.out.count_block(line);
        let is_attributes = line::is_block_attributes(text);
        self.close_lists_before(text, is_attributes);
        if let Some((holds, closer)) = line::delimiter(text) {
            self.open_block(holds, Some(closer), line);
        } else if line::is_comment(text) {
            self.comment(line);
        } else if is_attributes {
            self.hold_metadata(line);
        } else if let Some((name, value)) = line::attribute_entry(text) {
            self.take_entry(AttributeEntry::new(name, line.part(value), line));
        } else if !self.take_header_line(line) {
            self.start_block(line);
        }
    }

    fn comment(&mut self, line: Excerpt) {
        self.level.add(Block::unseen(Body::Comment(self.out.chunk.comments.len())));
        self.out.chunk.comments.push(line.span());
    }

    /// Carries out an attribute entry, or keeps it for its next line.
    pub(super) fn take_entry(&mut self, entry: AttributeEntry) {
        if entry.runs_on {
            self.entry = Some(entry);
        } else if let Some(header) = &mut self.open_header {
            self.out.assign(&entry);
            header.entries.insert(entry.name, entry.span);
        } else if self.out.assign(&entry) {
            let value = self.out.attributes.get(&entry.name).map(String::from);
            self.level.add(Block::unseen(Body::Attribute(Box::new((entry.name, value)))));
        }
    }

    /// Adds the line to the open paragraph, if there is one that it does not end.
    fn continue_paragraph(&mut self, line: Excerpt) -> bool {
        let Some((paragraph, _)) = self.paragraph else { return false };
        let is_prose = matches!(paragraph, Paragraph::Text | Paragraph::Attached);
        if is_prose && line::is_comment(line.text) {
            self.comment(line);
            return true;
        }
        let item = Some(line.text).filter(|_| self.level.is_in_list()).and_then(ItemLine::parse);
        let is_ended_by_item = item.is_some_and(|item| match paragraph {
            Paragraph::Text => true,
            Paragraph::Indented if self.level.outside_terms().is_none() => false,
            _ => self.level.continues_with(&item),
        });
        let starts_block = line::delimiter(line.text).is_some() || line::is_block_attributes(line.text);
        if is_ended_by_item || starts_block && (is_prose || paragraph == Paragraph::Indented) {
            return false;
        }
        let counted = is_prose.then(|| self.out.run_counters(line)).flatten();
        let line = counted.as_ref().map_or(line, Excerpt::whole);
        // A line may have held nothing but a counter.
        if paragraph != Paragraph::Comment && !line.text.is_empty() {
            self.out.push_text(line);
        }
        true
    }

    /// Closes the lists that a line at the start of a block lies outside of.
    pub(super) fn close_lists_before(&mut self, text: &str, is_attributes: bool) {
        if !self.level.is_in_list() || self.previous == Previous::Continuation {
            return;
        }
        let is_within = || {
            let item = ItemLine::parse(text).filter(|_| !line::is_comment(text));
            self.awaits_text && !is_attributes
                || item.map_or(text.starts_with([' ', '\t']), |item| self.level.reaches(&item))
        };
        let kept = match self.level.outside_terms() {
            _ if line::delimiter(text).is_some() || self.previous == Previous::Blank && !is_within() => 0,
            Some(kept) if is_attributes => kept,
            _ => return,
        };
        if kept == 0 && self.previous == Previous::Blank {
            self.leave_metadata_in_item();
        }
        self.level.close_lists(kept, &self.out);
        self.awaits_text = false;
    }

    /// Lines in brackets right below an item's text are part of that item, even if no block follows them there.
    fn leave_metadata_in_item(&mut self) {
        let Some(first) = self.metadata.lists.first() else { return };
        let message = "this is part of the list above, and so does not apply to the block below; \
                       put a blank line before it";
        self.out.report(Code::Syntax, Excerpt::whole(first).span(), message);
        self.add_idle_metadata();
    }

    fn hold_metadata(&mut self, line: Excerpt) {
        self.end_titled_header();
        let held = self.out.run_counters(line).unwrap_or_else(|| line.to_expanded());
        if !line.text.starts_with('.') {
            if self.out.charge(line)
                && let Some(style) = line::style(&self.out.attributes.substitute(held.text(), |_| {}))
            {
                self.metadata.style = style.to_owned();
            }
            self.metadata.lists.push(held);
        } else if let Some(earlier) = self.metadata.title.replace(held) {
            let span = Excerpt::whole(&earlier).span();
            self.out.report(Code::Syntax, span, "this title is not shown: its block has a later one");
        }
    }

    /// Writes the metadata that is held, for the block that starts next.
    pub(super) fn write_metadata(&mut self) -> Range<usize> {
        let Metadata { lists, title, .. } = std::mem::take(&mut self.metadata);
        let start = self.out.position();
        for line in lists.iter().chain(&title) {
            self.out.push_text(Excerpt::whole(line));
        }
        start..self.out.position()
    }

    fn start_block(&mut self, line: Excerpt) {
        if line::is_block_title(line.text) && !self.awaits_text {
            return self.hold_metadata(line);
        }
        self.end_header();
        let previous = std::mem::replace(&mut self.previous, Previous::Content);
        let awaited = std::mem::take(&mut self.awaits_text);
        if self.take_heading(line) {
            return;
        }
        let paragraph = match self.metadata.style.as_str() {
            "comment" => Paragraph::Comment,
            style if styles::is_verbatim(style) => Paragraph::Verbatim,
            "" if line.text.starts_with([' ', '\t']) => Paragraph::Indented,
            _ if previous == Previous::Continuation => Paragraph::Attached,
            _ => Paragraph::Text,
        };
        let has_own_rules = matches!(paragraph, Paragraph::Comment | Paragraph::Verbatim);
        let is_whole =
            !has_own_rules && (line::is_one_line_block(line.text) || self.is_site_macro(line.text));
        let is_item = !has_own_rules && !is_whole && ItemLine::parse(line.text).is_some();
        let is_item_text = awaited && !is_whole && line::admonition(line.text).is_none();
        let is_prose = is_item || is_item_text || matches!(paragraph, Paragraph::Text | Paragraph::Attached);
        if !is_item && self.is_document && self.is_among_sections() && self.out.position() > LONG_CHUNK_BYTES
        {
            self.cut();
        }
        let counted = is_prose.then(|| self.out.run_counters(line)).flatten();
        let line = counted.as_ref().map_or(line, Excerpt::whole);
        if let Some(item) = is_item.then(|| ItemLine::parse(line.text)).flatten() {
            self.start_item(&item, line);
        } else if is_item_text {
            self.start_paragraph(Paragraph::Text, Body::ItemText, line.trim());
        } else if is_whole {
            self.start_paragraph(paragraph, Body::Line, line);
            self.end_paragraph();
        } else if paragraph == Paragraph::Indented {
            self.start_paragraph(paragraph, Body::Indented, line);
        } else {
            if is_prose {
                self.out.diagnostics.extend(Diagnostic::false_heading(line.text, '=', || line.span()));
            }
            self.start_paragraph(paragraph, Body::Paragraph, line);
        }
    }

    fn is_site_macro(&self, line: &str) -> bool {
        let site = &self.out.config.site;
        // `csr::[mxl]` is an inline call whose target is `:`.
        line::block_macro(line).filter(|found| !found.2.contains(']')).is_some_and(|(name, target, _)| {
            if site.macros.contains_key(name) {
                !target.is_empty()
            } else {
                site.components.contains_key(name)
            }
        })
    }

    fn start_item(&mut self, item: &ItemLine, line: Excerpt) {
        self.level.end_item_before(item, &self.out);
        let metadata = self.write_metadata();
        let lines = self.out.push_text(line);
        let range = |part: &str| {
            let start = lines.start + line.offset_of(part);
            start..start + part.len()
        };
        self.level.start_item(item, metadata, lines.clone(), item.term.map(range));
        self.check_depth(line);
        self.awaits_text = item.text.is_empty();
        if !self.awaits_text {
            let text = Block { metadata: 0..0, lines: range(item.text), body: Body::ItemText };
            self.paragraph = Some((Paragraph::Text, text));
        }
    }

    pub(super) fn check_depth(&mut self, line: Excerpt) {
        if self.level.depth() > MAX_NESTING {
            self.out.exhaust(line.span(), "256 nested blocks or lists");
        }
    }

    fn start_paragraph(&mut self, paragraph: Paragraph, body: Body, line: Excerpt) {
        let metadata = self.write_metadata();
        self.paragraph = Some((paragraph, Block { metadata, lines: self.out.push_text(line), body }));
    }

    pub(super) fn end_paragraph(&mut self) {
        let Some((paragraph, mut block)) = self.paragraph.take() else { return };
        if paragraph != Paragraph::Comment {
            block.lines = self.out.lines_from(block.lines.start);
            if self.take_man_name(block.lines.clone()) && matches!(block.body, Body::Paragraph) {
                block.body = Body::ManName;
            }
            self.level.add(block);
        }
    }

    /// Ends what is open within a delimited block or the document.
    pub(super) fn end_content(&mut self) {
        self.end_paragraph();
        self.level.close_lists(0, &self.out);
        self.awaits_text = false;
        self.add_idle_metadata();
    }

    /// Writes the metadata that is held as a block of its own, so that its id and title are kept.
    fn add_idle_metadata(&mut self) {
        if !self.metadata.is_empty() {
            let metadata = self.write_metadata();
            self.level.add(Block {
                lines: self.out.lines_from(metadata.start),
                metadata,
                body: Body::Nothing,
            });
        }
    }
}
