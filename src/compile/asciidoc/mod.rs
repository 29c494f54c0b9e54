//! AsciiDoc, through asciidoc-parser. No other module knows that crate.

use super::{Context, Document};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Fatal, Span};

/// What every AsciiDoc document of a site shares, for as long as `site.toml` stays the same.
pub struct Shared;

impl Shared {
    /// With `incremental`, compiled chapters are kept for the next compilation of their book.
    pub fn new(_config: &Config, _incremental: bool) -> Result<Self, Fatal> {
        Ok(Shared)
    }
}

/// The files that `source` includes, if it is a book. They are no pages, so they need not be compiled.
pub fn book_includes(_source: &Span, _context: Context) -> Option<Vec<std::path::PathBuf>> {
    None
}

pub fn compile(source: &Span, _context: Context) -> Document {
    let fault = Diagnostic::new(Code::Unsupported, source.clone(), "AsciiDoc is not rendered yet");
    Document { diagnostics: vec![fault], ..Document::default() }
}
