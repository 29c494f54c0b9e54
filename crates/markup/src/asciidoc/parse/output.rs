//! The chunks being written, the attributes in force at their end, and the limits on a document.

use std::ops::Range;

use rustc_hash::FxHashSet;

use crate::asciidoc::attributes::{Attributes, Undefined};
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::tree::Chunk;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};

pub const MAX_DOCUMENT_BYTES: usize = 256 << 20;
/// These two bound the memory that a document takes.
const MAX_BLOCKS: usize = 2_000_000;
const MAX_MARKUP_CHARACTERS: usize = 5_000_000;

pub struct Output<'a> {
    pub attributes: Attributes,
    pub config: &'a Config,
    /// Attributes that change within lines, as counters do. References to them are replaced as lines are read.
    pub volatile: FxHashSet<String>,
    pub diagnostics: Vec<Diagnostic>,
    pub undefined: Vec<Undefined>,
    /// A limit was passed, and the document is given up.
    pub is_exhausted: bool,
    /// The chunk that takes the next line. It gets its blocks when it ends.
    pub chunk: Chunk,
    pub finished: Vec<Chunk>,
    /// The size of the document once its attribute references are replaced.
    bytes: usize,
    blocks: usize,
    markup_characters: usize,
}

impl<'a> Output<'a> {
    pub fn new(attributes: Attributes, config: &'a Config) -> Self {
        Output {
            chunk: Chunk { attributes: attributes.clone(), ..Chunk::default() },
            attributes,
            config,
            volatile: FxHashSet::default(),
            diagnostics: Vec::new(),
            undefined: Vec::new(),
            is_exhausted: false,
            finished: Vec::new(),
            bytes: 0,
            blocks: 0,
            markup_characters: 0,
        }
    }

    /// Where the next line will start.
    pub fn position(&self) -> usize {
        self.chunk.text.text().len()
    }

    /// The lines from `start` on, without the last line end.
    pub fn lines_from(&self, start: usize) -> Range<usize> {
        start..self.position().saturating_sub(1).max(start)
    }

    /// Appends a line that is taken as it stands. Returns its range in the chunk.
    pub fn push(&mut self, line: Excerpt) -> Range<usize> {
        self.charge(line);
        line.push_line_to(&mut self.chunk.text)
    }

    /// Appends a line in which inline markup counts.
    pub fn push_text(&mut self, line: Excerpt) -> Range<usize> {
        // Without branches, the compiler tests many bytes at once.
        let count = |byte: u8| b"*_`#^~+[<|".iter().fold(0, |count, &mark| count | u32::from(byte == mark));
        self.markup_characters += line.text.bytes().map(count).sum::<u32>() as usize;
        if self.markup_characters > MAX_MARKUP_CHARACTERS {
            self.exhaust(line.span(), "5,000,000 markup characters in a document");
        }
        self.push(line)
    }

    /// Counts the block or list item that starts at this line.
    pub fn count_block(&mut self, line: Excerpt) {
        self.blocks += 1;
        if self.blocks > MAX_BLOCKS {
            self.exhaust(line.span(), "2,000,000 blocks and list items in a document");
        }
    }

    /// Counts text and what its references stand for. Returns whether the document is within the limit.
    pub fn charge(&mut self, text: Excerpt) -> bool {
        self.bytes += text.text.len() + 1 + self.attributes.expansion_of(text.text);
        if self.bytes > MAX_DOCUMENT_BYTES {
            self.exhaust(text.span(), "256 MiB for a document with its includes and attributes");
        }
        !self.is_exhausted
    }

    pub fn exhaust(&mut self, span: Span, limit: &str) {
        if !std::mem::replace(&mut self.is_exhausted, true) {
            self.report(Code::Limit, span, format!("this exceeds the limit of {limit}"));
        }
    }

    pub fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(code, span, message));
    }
}
