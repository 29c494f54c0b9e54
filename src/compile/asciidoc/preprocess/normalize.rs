//! Follows the block structure line by line, as Asciidoctor does, and writes it out in the plain form that
//! the parser reads rightly: no comments, metadata right above its block, every heading at one level, and
//! a clear end to each paragraph and list. `tests/suite/asciidoc_parser_faults.rs` names the faults that
//! this keeps clear of.

use super::Preprocessed;
use super::entry::Entry;
use super::header::{Header, OpenHeader};
use super::line::{self, Holds, Item, Line};
use super::output::Output;
use super::table::OpenTable;
use crate::compile::asciidoc::attributes::{Attributes, encode};
use crate::compile::asciidoc::chunk::{Event, GUARD};
use crate::compile::asciidoc::styles;
use crate::config::Config;
use crate::diagnostic::{Code, Span};
use crate::source::MAX_NESTING;

/// Stands in for `--` around verbatim lines.
const LITERAL_DELIMITER: &str = "...............................";

pub struct Normalizer<'a> {
    pub out: Output<'a>,
    open_header: Option<OpenHeader>,
    header: Header,
    /// Whether the lines are a whole document, which has sections and is cut into chunks.
    is_document: bool,
    /// Outermost first.
    blocks: Vec<OpenBlock>,
    /// The title, anchor and attribute lines of the block to come.
    metadata: Vec<Line<'static>>,
    entry: Option<Entry>,
    table: Option<OpenTable>,
    paragraph: Option<Holds>,
    /// The latest item of the list that is open.
    list: Option<Item>,
    previous: Previous,
    /// The next line underlines a heading.
    skips_underline: bool,
}

struct OpenBlock {
    holds: Holds,
    closer: String,
    /// What the parser is given for `closer`.
    written_closer: String,
    list: Option<Item>,
    span: Span,
}

/// The last line that was written out.
#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Blank,
    Continuation,
    Text,
    BlockEnd,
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
            blocks: Vec::new(),
            metadata: Vec::new(),
            entry: None,
            table: None,
            paragraph: None,
            list: None,
            previous: Previous::Blank,
            skips_underline: false,
        }
    }

    pub fn is_past_header(&self) -> bool {
        self.open_header.is_none()
    }

    pub fn is_in_comment(&self) -> bool {
        self.holds() == Holds::Comment || self.paragraph == Some(Holds::Comment)
    }

    pub fn is_in_table(&self) -> bool {
        self.holds() == Holds::Table
    }

    pub fn is_between_blocks(&self) -> bool {
        self.holds() == Holds::Blocks && self.paragraph.is_none()
    }

    /// Ends a paragraph or header, as the blank lines do that Asciidoctor puts around a `leveloffset`.
    pub fn separate_blocks(&mut self, line: &Line) {
        if self.holds() == Holds::Blocks && self.previous != Previous::Continuation {
            self.line(&Line::new("", &line.origin));
        }
    }

    pub fn line(&mut self, line: &Line) {
        let text = line.text.trim_ascii_end();
        if std::mem::take(&mut self.skips_underline) && !text.contains(char::is_alphanumeric) {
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
                self.out.guarded(&line.text, line);
            }
            (Some(depth), _) => self.close(depth, &line.origin),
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
                self.out.line(if line.is_code { &line.text } else { text }, line, text == LITERAL_DELIMITER);
            }
            (None, Holds::Blocks) => self.among_blocks(text, line),
        }
    }

    pub fn finish(mut self) -> Preprocessed {
        if let Some(mut entry) = self.entry.take() {
            entry.append("");
            self.take_entry(entry);
        }
        self.end_header();
        while let Some(block) = self.blocks.last() {
            let span = block.span.clone();
            self.report_unclosed(self.blocks.len() - 1);
            self.close(self.blocks.len() - 1, &span);
        }
        self.keep_stray_metadata();
        let (chunks, diagnostics) = self.out.finish();
        Preprocessed { header: self.header, chunks, diagnostics, includes: Vec::new() }
    }

    fn holds(&self) -> Holds {
        self.blocks.last().map_or(Holds::Blocks, |block| block.holds)
    }

    fn was_opened_in_file_of(&self, line: &Line) -> bool {
        self.blocks.last().is_some_and(|block| block.span.file.path == line.origin.file.path)
    }

    fn style(&self) -> Option<&str> {
        self.metadata.iter().rev().find_map(|line| line::style(&line.text))
    }

    fn among_blocks(&mut self, text: &str, line: &Line) {
        if text.is_empty() {
            return self.blank(line);
        }
        if text == "+" && self.list.is_some() {
            self.out.part(text, line);
            (self.paragraph, self.list, self.previous) = (None, Some(Item::Marked), Previous::Continuation);
            return;
        }
        match self.paragraph {
            Some(Holds::Comment) => return,
            Some(Holds::Verbatim) => return self.out.line(text, line, looks_like_markup(text)),
            _ => {}
        }
        let delimiter = line::delimiter(text);
        let is_comment = line::is_comment(text) || delimiter.is_some_and(|found| found.0 == Holds::Comment);
        if self.previous == Previous::Blank && self.list.is_some() {
            let awaits_text = self.list == Some(Item::BareTerm) && !line::is_block_attributes(text);
            if !awaits_text
                && !text.starts_with([' ', '\t'])
                && (is_comment || line::list_item(text).is_none())
            {
                self.end_list(&line.origin);
            }
        }
        if let Some((holds, closer)) = delimiter {
            self.open(holds, closer, text, line);
        } else if is_comment {
        } else if line::is_block_attributes(text) {
            self.end_titled_header();
            self.end_paragraph(&line.origin);
            self.metadata.push(Line::new(self.out.run_counters(text).into_owned(), &line.origin));
        } else if self.paragraph.is_some() {
            self.list = self.list.map(|latest| match line::list_item(text) {
                Some(item) => item,
                None if latest == Item::BareTerm => Item::Term,
                None => latest,
            });
            self.text(text, line, looks_like_markup(text));
        } else if let Some((name, value)) = line::attribute_entry(text) {
            self.take_entry(Entry::new(name, value, line));
        } else if !self.take_header_line(text, line) {
            self.start_block(text, line);
        }
    }

    fn blank(&mut self, line: &Line) {
        self.end_titled_header();
        self.paragraph = None;
        if self.is_past_header() && (self.previous != Previous::Continuation || self.list.is_none()) {
            self.out.part("", line);
            self.previous = Previous::Blank;
        }
    }

    fn take_entry(&mut self, entry: Entry) {
        if entry.runs_on() {
            self.entry = Some(entry);
        } else if let Some(header) = &mut self.open_header {
            self.out.assign(&entry);
            header.entries.insert(entry.name, entry.line.span());
        } else {
            self.out.assign_in_body(&entry);
        }
    }

    /// Takes the title, the authors or the revision. Returns whether the line is one of them.
    fn take_header_line(&mut self, text: &str, line: &Line) -> bool {
        let Some(mut header) = self.open_header.take() else { return false };
        let is_taken = if header.title.is_some() {
            line::heading(text).is_none() && header.take_line(text, line, &mut self.out)
        } else if let Some((0, title)) = self.heading(text, line).filter(|_| !self.is_discrete()) {
            let doctitle = self.out.attributes.substitute(&encode(title), |_| {});
            self.out.attributes.set("doctitle", Some(&doctitle));
            header.title = Some((title.to_owned(), line.to_static()));
            true
        } else {
            false
        };
        self.open_header = Some(header);
        is_taken
    }

    fn end_titled_header(&mut self) {
        if self.open_header.as_ref().is_some_and(|header| header.title.is_some()) {
            self.end_header();
        }
    }

    fn end_header(&mut self) {
        let Some(header) = self.open_header.take() else { return };
        self.header = Header { attributes: self.out.attributes.clone(), entries: header.entries };
        if let Some((title, line)) = header.title {
            self.write_heading(Event::Title, &title, &line);
        }
    }

    fn is_discrete(&self) -> bool {
        matches!(self.style(), Some("discrete" | "float"))
    }

    /// The true level and the title of the heading that starts at this line.
    fn heading<'t>(&mut self, text: &'t str, line: &Line) -> Option<(u8, &'t str)> {
        if !self.is_discrete() && (!self.blocks.is_empty() || self.list.is_some()) {
            return None;
        }
        let (level, title) = line::heading(text).or_else(|| {
            let level = line::underlined(text, line.next_in_file()).filter(|_| self.is_document)?;
            self.skips_underline = true;
            Some((level, text))
        })?;
        Some((self.out.level_offset().saturating_add(level as i32).clamp(0, 255) as u8, title))
    }

    fn write_heading(&mut self, event: Event, title: &str, line: &Line) {
        self.write_metadata();
        self.out.event(event, &line.origin);
        self.out.generated("== ", &line.origin);
        self.text(title, line, false);
        self.out.generated("\n", &line.origin);
        self.previous = Previous::Blank;
    }

    fn start_block(&mut self, text: &str, line: &Line) {
        if line::is_block_title(text) {
            self.end_titled_header();
            self.metadata.retain(|line| !line.text.starts_with('.'));
            return self.metadata.push(Line::new(self.out.run_counters(text).into_owned(), &line.origin));
        }
        self.end_header();
        if let Some((level, title)) = self.heading(text, line) {
            if self.is_document && !self.is_discrete() {
                self.out.cut_before_heading(&line.origin);
            }
            return self.write_heading(Event::Heading(level), title, line);
        }
        let holds = match self.style() {
            Some("comment") => Holds::Comment,
            Some(style) if styles::is_verbatim(style) => Holds::Verbatim,
            _ => Holds::Blocks,
        };
        let is_whole = holds == Holds::Blocks && line::is_one_line_block(text);
        let item = line::list_item(text).filter(|_| holds == Holds::Blocks && !is_whole);
        if item.is_none() && self.list.is_some() {
            self.attach_to_list(line);
        }
        if holds == Holds::Comment {
            self.metadata.clear();
            self.paragraph = Some(holds);
            return;
        }
        let is_literal = item.is_none() && text.starts_with([' ', '\t']) && self.style().is_none();
        let is_literal = is_literal && self.list != Some(Item::BareTerm);
        self.write_metadata();
        self.list =
            item.or(self.list.map(|latest| if latest == Item::BareTerm { Item::Term } else { latest }));
        if holds == Holds::Verbatim || is_literal {
            self.out.line(text, line, !text.starts_with([' ', '\t']));
            self.paragraph = Some(Holds::Verbatim);
        } else {
            self.text(text, line, text.starts_with('[') && text.ends_with(']') && item.is_none());
            self.paragraph = (!is_whole).then_some(Holds::Blocks);
        }
        self.previous = if is_whole { Previous::BlockEnd } else { Previous::Text };
    }

    /// A block that follows an item with no blank line belongs to it, but for one with attributes after a term.
    fn attach_to_list(&mut self, line: &Line) {
        match self.previous {
            Previous::Text if self.list != Some(Item::Marked) => self.end_list(&line.origin),
            Previous::Text | Previous::BlockEnd => self.out.generated("+\n", &line.origin),
            Previous::Blank | Previous::Continuation => {}
        }
    }

    fn open(&mut self, mut holds: Holds, closer: &str, text: &str, line: &Line) {
        let mut written = text;
        if holds != Holds::Comment {
            self.end_header();
            match (self.style(), text.as_bytes()[0]) {
                (Some("comment"), _) if text == "--" => {
                    self.metadata.clear();
                    holds = Holds::Comment;
                }
                (Some("verse"), b'_') | (Some("verse" | "pass"), b'-') if holds == Holds::Blocks => {
                    holds = Holds::Verbatim
                }
                (Some(style), _) if text == "--" && styles::is_verbatim(style) => {
                    (holds, written) = (Holds::Verbatim, LITERAL_DELIMITER);
                }
                _ => {}
            }
        }
        self.end_paragraph(&line.origin);
        if holds != Holds::Comment {
            if self.list.is_some() && self.previous != Previous::Continuation {
                self.end_list(&line.origin);
            }
            if holds == Holds::Table {
                self.table = Some(OpenTable::new(std::mem::take(&mut self.metadata), line));
            } else {
                self.write_metadata();
                self.out.part(written, line);
            }
        }
        if self.blocks.len() == MAX_NESTING {
            self.out.exhaust(line, "256 nested blocks");
        }
        let written_closer = if written == text { closer } else { written }.to_owned();
        let list = self.list.take();
        self.blocks.push(OpenBlock {
            holds,
            closer: closer.to_owned(),
            written_closer,
            list,
            span: line.span(),
        });
        if holds != Holds::Comment {
            self.previous = Previous::Blank;
        }
    }

    /// Closes the block at `depth`, and any that are still open within it.
    fn close(&mut self, depth: usize, origin: &Span) {
        (depth + 1..self.blocks.len()).for_each(|inner| self.report_unclosed(inner));
        if let Some(table) = self.table.take() {
            table.write(!self.is_document, &mut self.out);
        }
        for block in self.blocks.split_off(depth).into_iter().rev() {
            if block.holds != Holds::Comment {
                self.keep_stray_metadata();
                self.out.generated(&format!("{}\n", block.written_closer), origin);
                self.previous = Previous::BlockEnd;
            }
            (self.list, self.paragraph) = (block.list, None);
        }
    }

    fn report_unclosed(&mut self, depth: usize) {
        let OpenBlock { closer, span, .. } = &self.blocks[depth];
        self.out.report(Code::Syntax, span.clone(), format!("this block is never closed by `{closer}`"));
    }

    fn end_paragraph(&mut self, origin: &Span) {
        if self.paragraph.take().is_some() && self.list.is_none() {
            self.out.generated("\n", origin);
        }
    }

    fn end_list(&mut self, origin: &Span) {
        self.out.generated(&format!("\n{GUARD}\n\n"), origin);
        (self.list, self.previous) = (None, Previous::Blank);
    }

    fn write_metadata(&mut self) {
        for line in std::mem::take(&mut self.metadata) {
            self.out.part(&line.text, &line);
        }
    }

    /// Gives a title or anchor that no block follows an empty paragraph, so that it is not lost.
    fn keep_stray_metadata(&mut self) {
        if let Some(line) = self.metadata.last().cloned() {
            self.end_list(&line.origin);
            self.write_metadata();
            self.out.guarded("", &line);
        }
    }

    /// Writes a line in which attribute references count.
    fn text(&mut self, text: &str, line: &Line, guards: bool) {
        let text = self.out.run_counters(text);
        self.out.line(&text, line, guards);
    }
}

/// Whether the parser would end a paragraph at this line.
fn looks_like_markup(text: &str) -> bool {
    text.starts_with('[') && text.ends_with(']')
        || text == "+"
        || text.starts_with("//")
        || line::delimiter(text).is_some()
}
