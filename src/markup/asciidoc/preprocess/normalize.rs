//! Follows the block structure line by line, as Asciidoctor does, and writes it out in the plain form that
//! the parser reads rightly: no comments, no blank line among metadata, every heading at one level, a
//! blank line after each paragraph, and lists as delimited blocks. The tests in
//! `tests/suite/asciidoc/parser_faults.rs` name the faults that this keeps clear of.

use super::Preprocessed;
use super::entry::Entry;
use super::header::{Header, OpenHeader};
use super::line::{self, Holds, Line};
use super::list::{self, Item, Lists};
use super::output::Output;
use super::table::OpenTable;
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::asciidoc::attributes::Attributes;
use crate::markup::asciidoc::styles;

/// Stands in for `--` around verbatim lines.
const LITERAL_DELIMITER: &str = "...............................";

pub struct Normalizer<'a> {
    pub out: Output<'a>,
    pub(super) open_header: Option<OpenHeader>,
    pub(super) header: Header,
    /// Whether the lines are a whole document, which is cut into chunks.
    pub(super) is_document: bool,
    /// The title, anchor and attribute lines of the block to come.
    pub(super) metadata: Vec<Line<'static>>,
    pub(super) entry: Option<Entry>,
    /// The next line underlines a heading.
    pub(super) skips_underline: bool,
    /// Outermost first.
    blocks: Vec<OpenBlock>,
    table: Option<OpenTable>,
    paragraph: Option<Paragraph>,
    /// Those within the innermost block.
    lists: Lists,
    /// The latest item is a term whose text is yet to come.
    awaits_text: bool,
    /// The verbatim block or paragraph that is open has inline markup all the same.
    has_markup: bool,
    previous: Previous,
}

struct OpenBlock {
    holds: Holds,
    closer: String,
    /// What the parser is given for `closer`.
    written_closer: String,
    outer_lists: Lists,
    span: Span,
}

#[derive(Clone, Copy, PartialEq)]
enum Paragraph {
    /// Any list item ends it, if a list is open.
    Text,
    /// It follows a `+`, and only the next item of an open list ends it.
    Attached,
    /// It is indented.
    Literal,
    /// Its style makes it a listing or the like.
    Verbatim,
    Comment,
}

/// The line before, leaving aside comments, metadata and attribute entries.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Blank,
    Continuation,
    /// A `+` reaches over one blank line.
    BlankAfterContinuation,
    Content,
}

impl<'a> Normalizer<'a> {
    pub fn for_document(attributes: Attributes, config: &'a Config) -> Self {
        let nested = Normalizer::for_nested(attributes, config);
        Normalizer { open_header: Some(OpenHeader::default()), is_document: true, ..nested }
    }

    pub fn for_nested(attributes: Attributes, config: &'a Config) -> Self {
        Normalizer {
            out: Output::new(attributes, config),
            open_header: None,
            header: Header::default(),
            is_document: false,
            metadata: Vec::new(),
            entry: None,
            skips_underline: false,
            blocks: Vec::new(),
            table: None,
            paragraph: None,
            lists: Lists::default(),
            awaits_text: false,
            has_markup: false,
            previous: Previous::Blank,
        }
    }

    pub fn is_in_comment(&self) -> bool {
        self.holds() == Holds::Comment || self.paragraph == Some(Paragraph::Comment)
    }

    pub fn is_in_table(&self) -> bool {
        self.holds() == Holds::Table
    }

    pub fn is_between_blocks(&self) -> bool {
        self.holds() == Holds::Blocks && self.paragraph.is_none()
    }

    pub(super) fn is_among_sections(&self) -> bool {
        self.blocks.is_empty() && self.lists.is_empty()
    }

    /// Ends a paragraph or header, as the blank lines do that Asciidoctor puts around a `leveloffset`.
    pub fn separate_blocks(&mut self, line: &Line) {
        if self.holds() == Holds::Blocks {
            self.line(&Line::new("", &line.origin));
        }
    }

    pub fn line(&mut self, line: &Line) {
        let text = line.text.trim_ascii_end();
        if self.out.is_exhausted
            || std::mem::take(&mut self.skips_underline) && !text.contains(char::is_alphanumeric)
        {
            return;
        }
        if let Some(mut entry) = self.entry.take() {
            entry.append(text);
            self.take_entry(entry);
            if !text.is_empty() {
                return;
            }
        }
        let closed = self.blocks.iter().position(|block| block.closer == text);
        match (closed, self.holds()) {
            // An included program may well hold a line of dashes.
            (Some(_), Holds::Verbatim) if line.is_code && !self.was_opened_in_file_of(line) => {
                self.out.line(&line.text, line, true);
            }
            (Some(depth), _) => self.close(depth, line),
            (None, Holds::Comment) => {}
            (None, Holds::Table) if line::is_comment(text) => {}
            (None, Holds::Table) => {
                let text = self.out.run_counters(text).into_owned();
                if self.out.charge(&text, line)
                    && let Some(table) = &mut self.table
                {
                    table.lines.push(Line::new(text, &line.origin));
                }
            }
            (None, Holds::Verbatim) => {
                self.out.weigh(text, self.has_markup, line);
                self.out.line(if line.is_code { &line.text } else { text }, line, text == LITERAL_DELIMITER);
            }
            (None, Holds::Blocks) => self.among_blocks(text, line),
        }
    }

    pub fn finish(mut self, end: &Span) -> Preprocessed {
        let end = Line::new("", end);
        if let Some(mut entry) = self.entry.take() {
            entry.append("");
            self.take_entry(entry);
        }
        self.end_header();
        if !self.blocks.is_empty() && !self.out.is_exhausted {
            self.report_unclosed(0);
            self.close(0, &end);
        }
        self.end_content(&end);
        let (chunks, diagnostics) = self.out.finish();
        Preprocessed { header: self.header, chunks, diagnostics, includes: Vec::new() }
    }

    fn holds(&self) -> Holds {
        self.blocks.last().map_or(Holds::Blocks, |block| block.holds)
    }

    fn was_opened_in_file_of(&self, line: &Line) -> bool {
        self.blocks.last().is_some_and(|block| block.span.file.path == line.origin.file.path)
    }

    pub(super) fn style(&self) -> Option<&str> {
        self.metadata.iter().rev().find_map(|line| line::style(&line.text))
    }

    fn among_blocks(&mut self, text: &str, line: &Line) {
        if text.is_empty() {
            self.end_titled_header();
            self.end_paragraph(line);
            self.previous = match self.previous {
                Previous::Continuation => Previous::BlankAfterContinuation,
                _ => Previous::Blank,
            };
            return;
        }
        if self.previous == Previous::BlankAfterContinuation {
            self.previous = Previous::Continuation;
        }
        if text == "+" && !self.lists.is_empty() {
            self.end_paragraph(line);
            let kept = if self.previous == Previous::Blank { 1 } else { self.lists.kept_by_continuation() };
            self.lists.close_to(kept, line, &mut self.out);
            (self.awaits_text, self.previous) = (false, Previous::Continuation);
            return;
        }
        if self.continue_paragraph(text, line) {
            return;
        }
        self.end_paragraph(line);
        if self.metadata.is_empty() {
            self.out.start_run(line);
        }
        let is_attributes = line::is_block_attributes(text);
        self.close_lists_before(text, is_attributes, line);
        if let Some((holds, closer)) = line::delimiter(text) {
            self.open(holds, closer, text, line);
        } else if line::is_comment(text) {
        } else if is_attributes {
            self.hold_metadata(text, line);
        } else if let Some((name, value)) = line::attribute_entry(text) {
            self.take_entry(Entry::new(name, value, line));
        } else if !self.take_header_line(text, line) {
            self.start_block(text, line);
        }
    }

    /// Adds the line to the open paragraph, if there is one that it does not end.
    fn continue_paragraph(&mut self, text: &str, line: &Line) -> bool {
        let Some(paragraph) = self.paragraph else { return false };
        let is_prose = matches!(paragraph, Paragraph::Text | Paragraph::Attached);
        if is_prose && line::is_comment(text) {
            return true;
        }
        let item = Some(text).filter(|_| !self.lists.is_empty()).and_then(Item::parse);
        let is_ended_by_item = item.is_some_and(|item| match paragraph {
            Paragraph::Text => true,
            Paragraph::Literal if self.lists.outside_terms().is_none() => false,
            _ => self.lists.continue_with(&item),
        });
        let starts_block = line::delimiter(text).is_some() || line::is_block_attributes(text);
        if is_ended_by_item || starts_block && (is_prose || paragraph == Paragraph::Literal) {
            return false;
        }
        let text = if is_prose { self.out.run_counters(text) } else { text.into() };
        // A line may have held nothing but a counter.
        if paragraph != Paragraph::Comment && !text.is_empty() {
            self.out.weigh(&text, is_prose || self.has_markup, line);
            self.out.line(&text, line, line::could_end_paragraph(&text));
        }
        true
    }

    /// Closes the lists that a line at the start of a block lies outside of.
    fn close_lists_before(&mut self, text: &str, is_attributes: bool, line: &Line) {
        if self.lists.is_empty() || self.previous == Previous::Continuation {
            return;
        }
        let is_within = || {
            let item = Item::parse(text).filter(|_| !line::is_comment(text));
            self.awaits_text && !is_attributes
                || item.map_or(text.starts_with([' ', '\t']), |item| self.lists.reach(&item))
        };
        let kept = match self.lists.outside_terms() {
            _ if line::delimiter(text).is_some() || self.previous == Previous::Blank && !is_within() => 0,
            Some(kept) if is_attributes => kept,
            _ => return,
        };
        self.lists.close_to(kept, line, &mut self.out);
        self.awaits_text = false;
    }

    fn hold_metadata(&mut self, text: &str, line: &Line) {
        self.end_titled_header();
        self.out.weigh(text, true, line);
        if text.starts_with('.') {
            for title in self.metadata.extract_if(.., |line| line.text.starts_with('.')) {
                self.out.report(
                    Code::Syntax,
                    title.span(),
                    "this title is not shown: its block has a later one",
                );
            }
        }
        self.metadata.push(Line::new(self.out.run_counters(text).into_owned(), &line.origin));
    }

    fn start_block(&mut self, text: &str, line: &Line) {
        if line::is_block_title(text) && !self.awaits_text {
            return self.hold_metadata(text, line);
        }
        self.end_header();
        let previous = std::mem::replace(&mut self.previous, Previous::Content);
        let awaited = std::mem::take(&mut self.awaits_text);
        self.has_markup = self.metadata.iter().any(|line| line::asks_for_markup(&line.text));
        self.out.weigh(text, self.has_markup || !self.style().is_some_and(styles::is_verbatim), line);
        if self.take_heading(text, line) {
            return;
        }
        let paragraph = match self.style() {
            Some("comment") => Paragraph::Comment,
            Some(style) if styles::is_verbatim(style) => Paragraph::Verbatim,
            None if text.starts_with([' ', '\t']) => Paragraph::Literal,
            _ if previous == Previous::Continuation => Paragraph::Attached,
            _ => Paragraph::Text,
        };
        let has_own_rules = matches!(paragraph, Paragraph::Comment | Paragraph::Verbatim);
        let is_whole = !has_own_rules && line::is_one_line_block(text);
        if let Some(item) = Item::parse(text).filter(|_| !has_own_rules && !is_whole) {
            self.lists.add(&item, std::mem::take(&mut self.metadata), line, &mut self.out);
            self.awaits_text = !item.has_text();
            self.paragraph = item.has_text().then_some(Paragraph::Text);
        } else if awaited && !is_whole && !line::is_admonition(text) {
            list::start_text("", text.trim_start(), line, &mut self.out);
            self.paragraph = Some(Paragraph::Text);
        } else if paragraph == Paragraph::Comment {
            self.metadata.clear();
            self.paragraph = Some(paragraph);
        } else {
            self.start_paragraph(paragraph, text, line);
            if is_whole {
                self.end_paragraph(line);
            }
        }
    }

    fn start_paragraph(&mut self, paragraph: Paragraph, text: &str, line: &Line) {
        if self.is_document && self.is_among_sections() && self.metadata.is_empty() {
            self.out.cut_before_paragraph();
            self.take_man_name(text, line);
        }
        // Left to itself, the parser takes the first line's indentation off every line.
        if paragraph == Paragraph::Literal {
            self.out.generated("[literal,indent=0]\n", &line.origin);
        }
        self.write_metadata();
        let is_verbatim = matches!(paragraph, Paragraph::Verbatim | Paragraph::Literal);
        if !is_verbatim {
            self.out.diagnostics.extend(Diagnostic::false_heading(text, '=', || line.span()));
        }
        let text = if is_verbatim { list::without_terms(text) } else { self.out.run_counters(text) };
        self.out.line(&text, line, is_verbatim || line::could_end_paragraph(&text));
        self.paragraph = Some(paragraph);
    }

    fn open(&mut self, mut holds: Holds, closer: &str, text: &str, line: &Line) {
        if holds != Holds::Comment {
            self.end_header();
        }
        self.has_markup = self.metadata.iter().any(|line| line::asks_for_markup(&line.text));
        let fence = self.out.nest(line);
        let mut written = None;
        match (self.style().unwrap_or(""), text) {
            ("comment", "--") => {
                self.metadata.clear();
                holds = Holds::Comment;
            }
            ("verse" | "pass", "--") => holds = Holds::Verbatim,
            ("verse", _) if text.starts_with('_') => holds = Holds::Verbatim,
            (style, "--") if styles::is_verbatim(style) => {
                (holds, written) = (Holds::Verbatim, Some(LITERAL_DELIMITER))
            }
            _ if text.starts_with('*') => written = Some(&fence),
            _ => {}
        }
        match holds {
            Holds::Comment => {}
            Holds::Table => self.table = Some(OpenTable::new(std::mem::take(&mut self.metadata), line)),
            Holds::Blocks | Holds::Verbatim => {
                self.write_metadata();
                self.out.part(written.unwrap_or(text), line);
                self.previous = Previous::Blank;
            }
        }
        self.blocks.push(OpenBlock {
            holds,
            closer: closer.to_owned(),
            written_closer: written.unwrap_or(closer).to_owned(),
            outer_lists: std::mem::take(&mut self.lists),
            span: line.span(),
        });
    }

    /// Closes the block at `depth`, and any that are still open within it.
    fn close(&mut self, depth: usize, line: &Line) {
        (depth + 1..self.blocks.len()).for_each(|inner| self.report_unclosed(inner));
        if let Some(table) = self.table.take() {
            table.write(!self.is_document, &mut self.out);
        }
        for block in self.blocks.split_off(depth).into_iter().rev() {
            if block.holds != Holds::Comment {
                self.end_content(line);
                self.out.generated(&format!("{}\n\n", block.written_closer), &line.origin);
                self.previous = Previous::Content;
            }
            self.out.unnest();
            self.lists = block.outer_lists;
        }
    }

    fn report_unclosed(&mut self, depth: usize) {
        let OpenBlock { closer, span, .. } = &self.blocks[depth];
        self.out.report(Code::Syntax, span.clone(), format!("this block is never closed by `{closer}`"));
    }

    fn end_paragraph(&mut self, line: &Line) {
        if self.paragraph.take().is_some() {
            self.out.generated("\n", &line.origin);
        }
    }

    /// Ends what is open within a block or document.
    fn end_content(&mut self, line: &Line) {
        self.end_paragraph(line);
        self.lists.close_to(0, line, &mut self.out);
        self.awaits_text = false;
        // A title or anchor that no block follows gets an empty paragraph, so that it is not lost.
        if !self.metadata.is_empty() {
            self.write_metadata();
            self.out.line("", line, true);
        }
    }

    /// A blank line follows. Without one the parser compares the rest of the chunk with itself, for each
    /// block, which takes quadratic time.
    pub(super) fn write_metadata(&mut self) {
        let metadata = std::mem::take(&mut self.metadata);
        metadata.iter().for_each(|line| self.out.part(&line.text, line));
        if let Some(last) = metadata.last() {
            self.out.generated("\n", &last.origin);
        }
    }
}
