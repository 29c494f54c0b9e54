//! A site's table of contents, as `SUMMARY.md` or another generator's settings give it.

use std::path::PathBuf;

use crate::{Reference, Target};
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::paths::normalize;
use bindery_base::url;

#[derive(Debug, Default)]
pub struct Summary {
    pub entries: Vec<SummaryEntry>,
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub struct SummaryEntry {
    /// Plain text.
    pub title: String,
    /// `None` for a part's heading, a draft, or an item that only groups others.
    pub link: Option<Reference>,
    pub is_part: bool,
    /// It follows a `---`, which ends the part before it.
    pub is_separated: bool,
    /// It is an item of a list, which mdBook numbers.
    pub is_item: bool,
    /// How many lists it is in, less one.
    pub depth: usize,
}

impl SummaryEntry {
    /// The file that its link names.
    pub fn file(&self) -> Option<PathBuf> {
        let Reference { target: Target::Url(written), span } = self.link.as_ref()? else { return None };
        Some(normalize(&span.file.path.parent()?.join(&*url::decode(url::split(written).0))))
    }
}
