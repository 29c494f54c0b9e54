//! Release notes, merged from fragments.

use super::{Context, Document};
use crate::config::Release;
use crate::diagnostic::Fatal;

/// Merges the fragments of one `[[release]]` into a document.
pub fn merge(_release: &Release, _context: Context) -> Result<Document, Fatal> {
    Ok(Document::default())
}
