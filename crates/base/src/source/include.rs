//! What an include yields, in either markup. Each markup finds its own directives and calls this.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::included::Included;
use super::{Expanded, ReadError, Reader};
use crate::diagnostic::{Code, Diagnostic, Help, Span};
use crate::paths::normalize;

const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 100_000;
const MAX_DOCUMENT_BYTES: usize = 256 << 20;

/// The part of a file that an include asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selection {
    Whole,
    Lines(Vec<LineRange>),
    /// Names, with Asciidoctor's `!`, `*` and `**`.
    Regions(Vec<String>),
}

/// Lines count from 1 and `last` is part of the range; `None` runs to the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LineRange {
    pub first: usize,
    pub last: Option<usize>,
}

impl LineRange {
    /// Reads `5`, `5-10`, `5-` and `-10`, with `separator` in place of the hyphen.
    pub fn parse(text: &str, separator: char) -> Option<LineRange> {
        let (first, last) = text.split_once(separator).unwrap_or((text, text));
        let number = |text: &str| if text.is_empty() { Some(None) } else { text.parse().ok().map(Some) };
        Some(LineRange { first: number(first.trim())?.unwrap_or(1), last: number(last.trim())? })
    }
}

/// Meets the includes of one document, within the limits.
pub struct Includer<'a> {
    reader: &'a Reader<'a>,
    files: FxHashMap<PathBuf, Arc<Included>>,
    selections: FxHashMap<(PathBuf, Selection), Vec<Range<usize>>>,
    pub spent: Includes,
}

/// What the includes of a document have used of the limits.
#[derive(Clone, Copy, Default)]
pub struct Includes {
    count: usize,
    bytes: usize,
    pub is_exhausted: bool,
}

impl<'a> Includer<'a> {
    pub fn new(reader: &'a Reader<'a>) -> Self {
        let (files, selections) = Default::default();
        Includer { reader, files, selections, spent: Includes::default() }
    }

    /// The runs of whole lines that the directive at `at` stands for, each with `at` in its include chain.
    /// `target` starts from the file that holds the directive. The caller expands nested includes.
    pub fn include(
        &mut self,
        target: &str,
        selection: &Selection,
        at: &Span,
    ) -> Result<Vec<Span>, Diagnostic> {
        self.spent.count += 1;
        if self.spent.count > MAX_INCLUDES {
            return Err(self.exhaust(at, "100,000 includes in a document"));
        }
        if at.include_chain().count() >= MAX_DEPTH {
            return Err(self.exhaust(at, "64 nested includes"));
        }
        let path = Includer::path(target, at);
        let included = self.file(&path, target, at)?;
        let file = &included.file;
        let key = (path, selection.clone());
        if !self.selections.contains_key(&key) {
            self.selections.insert(key.clone(), included.select(selection, target, at)?);
        }
        let ranges = &self.selections[&key];

        let is_included_again = |directive: &Span| {
            directive.file.path == file.path
                && ranges.iter().any(|range| range.contains(&directive.range().start))
        };
        if std::iter::once(at).chain(at.include_chain()).any(is_included_again) {
            return Err(Diagnostic::new(
                Code::IncludeCycle,
                at.clone(),
                format!("`{target}` includes itself"),
            ));
        }
        let mut whole = Span::whole(file);
        whole.included_at = Some(Arc::new(at.clone()));
        let spans: Vec<Span> = ranges.iter().map(|range| whole.slice(range.clone())).collect();
        self.spent.bytes += spans.iter().map(|span| span.range().len() + size_of::<Span>()).sum::<usize>();
        if self.spent.bytes > MAX_DOCUMENT_BYTES {
            return Err(self.too_large(at));
        }
        Ok(spans)
    }

    /// Refuses a document that has grown past the limit by other means than includes alone.
    pub fn check_size(&mut self, document: &Expanded, at: &Span) -> Result<(), Diagnostic> {
        if document.size() > MAX_DOCUMENT_BYTES { Err(self.too_large(at)) } else { Ok(()) }
    }

    /// Whether a limit was passed. The caller then gives the document up.
    pub fn is_exhausted(&self) -> bool {
        self.spent.is_exhausted
    }

    /// Every file that was included, in order of path.
    pub fn included_files(&self) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.files.keys().cloned().collect();
        paths.sort();
        paths
    }

    /// The file that `target` names in the directive at `at`.
    pub fn path(target: &str, at: &Span) -> PathBuf {
        normalize(&at.file.path.parent().unwrap_or(Path::new("")).join(target.replace('\\', "/")))
    }

    fn file(&mut self, path: &Path, target: &str, at: &Span) -> Result<Arc<Included>, Diagnostic> {
        if let Some(file) = self.files.get(path) {
            return Ok(file.clone());
        }
        let file = self.reader.read_included(path).map_err(|error| match error {
            ReadError::Missing => {
                let message = format!("cannot include `{target}`: there is no such file");
                Diagnostic::new(Code::MissingInclude, at.clone(), message)
                    .about(target)
                    .with_help(self.similar_file(path, target))
            }
            error => error.diagnostic(target, at),
        })?;
        self.files.insert(path.to_owned(), file.clone());
        Ok(file)
    }

    fn similar_file(&self, path: &Path, target: &str) -> Option<Help> {
        let siblings = self.reader.glob(path.parent()?, "*").ok()?;
        let names = siblings.iter().filter_map(|sibling| sibling.file_name()?.to_str());
        let name = crate::diagnostic::nearest(path.file_name()?.to_str()?, names)?;
        Some(Help::replace(target, &crate::url::join(crate::url::folder_of(target), name)))
    }

    fn too_large(&mut self, at: &Span) -> Diagnostic {
        self.exhaust(at, "256 MiB for a document with its includes")
    }

    fn exhaust(&mut self, at: &Span, limit: &str) -> Diagnostic {
        self.spent.is_exhausted = true;
        Diagnostic::new(Code::Limit, at.clone(), format!("this exceeds the limit of {limit}"))
    }
}
