//! The chunks being written, and the attributes in force at their end.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::is_directive;
use super::line::Line;
use super::weight::{self, Weight};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};
use crate::markup::asciidoc::attributes::Attributes;
use crate::markup::asciidoc::chunk::{Chunk, Event, GUARD};
use crate::source::{Expanded, MAX_NESTING};

/// A chunk ends at the first heading past this size, so that threads get even shares.
const CHUNK_BYTES: usize = 32 << 10;
/// Where headings are scarce, it ends at the first paragraph past this size.
const LONG_CHUNK_BYTES: usize = 2 * CHUNK_BYTES;
/// The parser holds a whole chunk at once, at up to 5 kB for each.
const MAX_CHUNK_RUNS: usize = 200_000;
pub const MAX_DOCUMENT_BYTES: usize = 256 << 20;

pub struct Output<'a> {
    pub attributes: Attributes,
    pub config: &'a Config,
    /// Attributes that change within lines, as counters do. The parser never sees a reference to one.
    pub volatile: FxHashSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// A limit was passed, and the document is given up.
    pub is_exhausted: bool,
    chunks: Vec<Chunk>,
    /// Whether the last chunk takes more lines.
    is_open: bool,
    heading_file: Option<Arc<SourceFile>>,
    /// The size of the document once its attribute references are replaced.
    bytes: usize,
    /// How many blocks and lists are open.
    depth: usize,
    /// That of the run of text being written.
    weight: Weight,
    /// How many the last chunk has.
    runs: usize,
}

impl<'a> Output<'a> {
    pub fn new(attributes: Attributes, config: &'a Config) -> Self {
        let (volatile, diagnostics, is_exhausted, chunks, is_open, heading_file, bytes) = Default::default();
        Output {
            attributes,
            config,
            volatile,
            diagnostics,
            is_exhausted,
            chunks,
            is_open,
            heading_file,
            bytes,
            depth: 0,
            weight: Weight::default(),
            runs: 0,
        }
    }

    /// Appends `text`, which is `line` or a part of it, as a line.
    pub fn part(&mut self, text: &str, line: &Line) {
        if self.charge(text, line) {
            line.push_part(text, &mut self.chunk(&line.origin).text);
        }
    }

    /// Enters a block or list. Returns a delimiter for it that no enclosing one has, with or without one
    /// more asterisk.
    pub fn nest(&mut self, line: &Line) -> String {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.exhaust(line, "256 nested blocks or lists");
        }
        "**".repeat(1 + self.depth)
    }

    pub fn unnest(&mut self) {
        self.depth -= 1;
    }

    /// Appends a line of content, guarded if asked or if the parser would take it for a directive or for one
    /// of the delimiters from [`Output::nest`].
    pub fn line(&mut self, text: &str, line: &Line, guards: bool) {
        if guards || text.starts_with("****") || is_directive(text.trim_ascii_end().trim_start_matches('\\'))
        {
            self.generated(GUARD.encode_utf8(&mut [0; 4]), &line.origin);
        }
        self.part(text, line);
    }

    /// Appends text that nobody wrote.
    pub fn generated(&mut self, text: &str, origin: &Span) {
        self.chunk(origin).text.push_generated(text, origin);
    }

    pub fn event(&mut self, event: Event, origin: &Span) {
        let chunk = self.chunk(origin);
        chunk.events.push((chunk.text.text().len(), event));
    }

    /// Starts a new chunk for the heading at `origin`, if it is time for one. A file that starts a chunk of
    /// its own is not compiled again when another changes.
    pub fn cut_before_heading(&mut self, origin: &Span) {
        let previous = self.heading_file.replace(origin.file.clone());
        let is_large = self.chunks.last().is_some_and(|chunk| chunk.text.text().len() > CHUNK_BYTES);
        if is_large || previous.is_some_and(|file| !Arc::ptr_eq(&file, &origin.file)) {
            self.is_open = false;
        }
    }

    /// Starts a new chunk for a paragraph that is in no block, if no heading has come for long.
    pub fn cut_before_paragraph(&mut self) {
        self.is_open &= self.chunks.last().is_some_and(|chunk| chunk.text.text().len() <= LONG_CHUNK_BYTES);
    }

    /// Starts a run of text: a paragraph, cell or listing.
    pub fn start_run(&mut self, line: &Line) {
        self.weight = Weight::default();
        self.runs += 1;
        if self.runs > MAX_CHUNK_RUNS {
            self.exhaust(line, "200,000 blocks, items and cells with no heading among them");
        }
    }

    /// Adds a line to the run. `is_text` where inline markup counts.
    pub fn weigh(&mut self, text: &str, is_text: bool, line: &Line) {
        if !if is_text { self.weight.add_text(text) } else { self.weight.add_code(text) } {
            self.exhaust(line, weight::LIMIT);
        }
    }

    /// Counts text and what its references stand for. Returns whether the document is within the limit.
    pub fn charge(&mut self, text: &str, line: &Line) -> bool {
        self.bytes += text.len() + self.attributes.expansion_of(text);
        if self.bytes > MAX_DOCUMENT_BYTES {
            self.exhaust(line, "256 MiB for a document with its includes and attributes");
        }
        !self.is_exhausted
    }

    pub fn exhaust(&mut self, line: &Line, limit: &str) {
        if !std::mem::replace(&mut self.is_exhausted, true) {
            self.report(Code::Limit, line.span(), format!("this passes the limit of {limit}"));
        }
    }

    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(code, span, message));
    }

    pub fn finish(self) -> (Vec<Chunk>, Vec<Diagnostic>) {
        (if self.is_exhausted { Vec::new() } else { self.chunks }, self.diagnostics)
    }

    fn chunk(&mut self, origin: &Span) -> &mut Chunk {
        if !std::mem::replace(&mut self.is_open, true) {
            // An empty paragraph comes first, so that the parser looks for no document header.
            let mut text = Expanded::default();
            text.push_generated(&format!("{GUARD}\n\n"), origin);
            self.runs = 0;
            self.chunks.push(Chunk { text, attributes: self.attributes.clone(), events: Vec::new() });
        }
        self.chunks.last_mut().expect("a chunk was just ensured")
    }
}
