//! The part of the [`Parser`] that opens and closes delimited blocks, and finds those that are never closed.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::{Metadata, Parser, Previous};
use super::line::{self, Holds};
use super::list::Level;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::styles;
use crate::asciidoc::tree::{Block, Body};
use bindery_base::diagnostic::{Code, Diagnostic, Span};

pub struct OpenBlock {
    holds: Holds,
    /// `None` if its lines are those of a file, and end with that.
    closer: Option<String>,
    metadata: Range<usize>,
    opener: Range<usize>,
    span: Span,
    /// What lies around it, if it holds blocks.
    outer: Option<Level>,
}

impl Parser<'_> {
    pub fn holds(&self) -> Holds {
        self.open.last().map_or(Holds::Blocks, |block| block.holds)
    }

    pub(super) fn open_block(&mut self, holds: Holds, closer: Option<&str>, line: Excerpt) {
        if holds != Holds::Comment {
            self.end_header();
        }
        let holds = match (self.metadata.style.as_str(), line.text) {
            ("comment", "--") => {
                self.metadata = Metadata::default();
                Holds::Comment
            }
            ("verse", delimiter) if delimiter.starts_with('_') => Holds::Verbatim,
            (style, "--") if styles::is_verbatim(style) => Holds::Verbatim,
            _ => holds,
        };
        let (metadata, opener) = match holds {
            Holds::Comment => (0..0, 0..0),
            _ => (self.write_metadata(), self.out.push(line)),
        };
        let outer = (holds == Holds::Blocks).then(|| {
            self.previous = Previous::Blank;
            self.level.enter()
        });
        let closer = closer.map(String::from);
        self.open.push(OpenBlock { holds, closer, metadata, opener, span: line.span(), outer });
        self.check_depth(line);
    }

    /// Adds a block whose lines are `code` as it stands, for the macro at `line`.
    pub fn file_block(&mut self, code: Excerpt, line: Excerpt) {
        self.end_paragraph();
        self.open_block(Holds::Verbatim, None, line);
        code.lines().for_each(|line| _ = self.out.push(line));
        self.close_innermost(None);
    }

    /// Takes a line from a file that is not AsciiDoc. In a listing it is code, even if it is a row of dashes.
    pub fn code_line(&mut self, line: Excerpt, file: &Span) {
        match self.open.last() {
            Some(block) if block.holds == Holds::Verbatim && !Arc::ptr_eq(&block.span.file, &file.file) => {
                self.out.push(line);
            }
            _ => self.line(line),
        }
    }

    /// Closes the block that this line closes, if there is one, and any that are still open within it.
    pub(super) fn take_closer(&mut self, line: Excerpt) -> bool {
        let Some(depth) = self.open.iter().position(|block| block.closer.as_deref() == Some(line.text))
        else {
            return false;
        };
        self.close_unclosed(depth + 1);
        let block = &self.open[depth];
        let inside = self.out.chunk.text.text()[block.opener.end..].strip_suffix('\n').unwrap_or("");
        let last_line = inside.rsplit('\n').next().unwrap_or("");
        let follows_metadata = match block.holds {
            Holds::Verbatim | Holds::Table => {
                line::style(last_line).is_some_and(styles::is_verbatim) || last_line.starts_with("[cols")
            }
            Holds::Blocks => !self.metadata.style.is_empty(),
            Holds::Comment => false,
        };
        let has_heading =
            || inside.split("\n\n=").skip(1).any(|rest| rest.trim_start_matches('=').starts_with(' '));
        if follows_metadata || block.holds == Holds::Verbatim && has_heading() {
            self.suspects.push((block.span.clone(), line.span()));
        }
        self.close_innermost(Some(line));
        true
    }

    /// How many delimited blocks are open.
    pub fn open_blocks(&self) -> usize {
        self.open.len()
    }

    /// Ends an included file, at whose start `depth` blocks were open. A block that a chapter leaves open ends
    /// with it, and does not turn the chapters after it inside out. Another file may open one for its includer.
    pub fn end_file(&mut self, file: &Span, depth: usize) {
        let is_chapter = self.heading_file.as_ref().is_some_and(|latest| Arc::ptr_eq(latest, &file.file));
        let is_begun_listing =
            |block: &OpenBlock| block.holds == Holds::Verbatim && block.opener.end + 1 < self.out.position();
        if is_chapter || self.open.last().is_some_and(is_begun_listing) {
            self.close_unclosed(depth);
        }
    }

    /// Reports and closes all but the outermost `kept` blocks.
    pub(super) fn close_unclosed(&mut self, kept: usize) {
        while let Some(OpenBlock { closer, span, .. }) = self.open.get(kept..).and_then(<[_]>::last) {
            // One missing delimiter makes each later one do the opposite of what it should.
            let is_alike = |(opener, _): &(Span, Span)| {
                Arc::ptr_eq(&opener.file, &span.file) && opener.text() == span.text()
            };
            let message = format!("this block is never closed by `{}`", closer.as_deref().unwrap_or(""));
            let diagnostic = match self.suspects.iter().find(|suspect| is_alike(suspect)) {
                Some((opener, closer)) => {
                    Diagnostic::new(Code::Syntax, opener.clone(), message).with_note(format!(
                        "it ends on line {}, at a delimiter that seems to open another block",
                        closer.line()
                    ))
                }
                None => Diagnostic::new(Code::Syntax, span.clone(), message),
            };
            self.out.diagnostics.push(diagnostic);
            self.suspects.clear();
            self.close_innermost(None);
        }
    }

    fn close_innermost(&mut self, closer: Option<Excerpt>) {
        let Some(OpenBlock { holds, metadata, opener, outer, .. }) = self.open.pop() else { return };
        let inside = opener.end + 1..self.out.position();
        let body = match (holds, outer) {
            (Holds::Comment, _) => return,
            (_, Some(outer)) => {
                self.end_content();
                Body::Blocks(std::mem::replace(&mut self.level, outer).blocks)
            }
            (Holds::Table, _) => Body::Table(inside),
            _ => Body::Verbatim(inside),
        };
        closer.into_iter().for_each(|closer| _ = self.out.push(closer));
        self.level.add(Block { metadata, lines: self.out.lines_from(opener.start), body });
        self.previous = Previous::Content;
    }
}
