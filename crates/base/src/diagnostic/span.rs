//! Positions in source files.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::paths::display_path;

/// A text file as Bindery reads it: no byte-order mark, and `\n` at line ends.
pub struct SourceFile {
    /// Absolute, with no `.` or `..`.
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters precede each block, so that a column far along one huge line is cheap to find.
    characters: OnceLock<Vec<usize>>,
    /// For text that a program or plugin has made of the file: where a range of it was written.
    origin: Option<Box<dyn Fn(Range<usize>) -> Span + Send + Sync>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        let (line_starts, characters) = Default::default();
        Arc::new(SourceFile { path: path.into(), text: text.into(), line_starts, characters, origin: None })
    }

    /// Text that stands for the file at `path`. Its diagnostics are reported where `origin` says.
    pub fn rewritten(
        path: PathBuf,
        text: String,
        origin: impl Fn(Range<usize>) -> Span + Send + Sync + 'static,
    ) -> Arc<Self> {
        let (line_starts, characters) = Default::default();
        Arc::new(SourceFile { path, text, line_starts, characters, origin: Some(Box::new(origin)) })
    }

    fn characters_before(&self, offset: usize) -> usize {
        const BLOCK: usize = 1024;
        let count = |bytes: &[u8]| bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count();
        let before_blocks = self.characters.get_or_init(|| {
            let blocks = self.text.as_bytes().chunks(BLOCK).map(count);
            std::iter::once(0)
                .chain(blocks)
                .scan(0, |sum, block| {
                    *sum += block;
                    Some(*sum)
                })
                .collect()
        });
        before_blocks[offset / BLOCK] + count(&self.text.as_bytes()[offset / BLOCK * BLOCK..offset])
    }

    /// The line that holds `offset`, from 1, and where that line starts.
    fn line_at(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, starts[line - 1])
    }
}

/// A stretch of a source file, and the chain of includes that led to it.
#[derive(Clone)]
pub struct Span {
    pub file: Arc<SourceFile>,
    start: u32,
    end: u32,
    pub included_at: Option<Arc<Span>>,
}

impl Span {
    /// `range` is cut back to the file, and to whole characters.
    pub fn new(file: &Arc<SourceFile>, range: Range<usize>) -> Self {
        let start = file.text.floor_char_boundary(range.start);
        let end = file.text.floor_char_boundary(range.end).max(start);
        Span { file: file.clone(), start: start as u32, end: end as u32, included_at: None }
    }

    pub fn whole(file: &Arc<SourceFile>) -> Self {
        Span::new(file, 0..file.text.len())
    }

    /// Stands for a file that has no text to show.
    pub fn of_path(path: &Path) -> Self {
        Span::whole(&SourceFile::new(path, ""))
    }

    /// A part of this span; `range` counts from its start, and is cut back to its end.
    pub fn slice(&self, range: Range<usize>) -> Self {
        let at = |offset: usize| self.start as usize + offset.min(self.range().len());
        Span {
            included_at: self.included_at.clone(),
            ..Span::new(&self.file, at(range.start)..at(range.end))
        }
    }

    /// The place that its author sees, where the span lies in rewritten text.
    pub fn into_written(self) -> Span {
        let included_at = self.included_at.clone();
        let written = match &self.file.origin {
            Some(origin) => origin(self.range()).into_written(),
            None => self,
        };
        let included_at = included_at.map(|at| Arc::new(Span::clone(&at).into_written()));
        Span { included_at: included_at.or(written.included_at.clone()), ..written }
    }

    /// Each line of the span, with its line end.
    pub fn lines(&self) -> impl Iterator<Item = Span> {
        self.text().split_inclusive('\n').scan(0, |at, line| {
            *at += line.len();
            Some(self.slice(*at - line.len()..*at))
        })
    }

    /// Grows over `next` if that follows directly, in the same inclusion of the same file.
    pub fn absorb(&mut self, next: &Span) -> bool {
        let chain = |span: &Span| span.included_at.as_ref().map(Arc::as_ptr);
        let follows =
            self.end == next.start && Arc::ptr_eq(&self.file, &next.file) && chain(self) == chain(next);
        if follows {
            self.end = next.end;
        }
        follows
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.file.text[self.range()]
    }

    /// The line's number, from 1.
    pub fn line(&self) -> usize {
        self.file.line_at(self.start as usize).0
    }

    /// The column's number, from 1, in characters.
    pub fn column(&self) -> usize {
        self.file.characters_before(self.start as usize) - self.file.characters_before(self.line_start()) + 1
    }

    /// The offset of the line on which the span starts.
    pub fn line_start(&self) -> usize {
        self.file.line_at(self.start as usize).1
    }

    /// The includes that led here, innermost first.
    pub fn include_chain(&self) -> impl Iterator<Item = &Span> {
        std::iter::successors(self.included_at.as_deref(), |span| span.included_at.as_deref())
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", display_path(&self.file.path), self.line(), self.column())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
