//! Numbers for sections and captions.

use crate::compile::Document;

/// Fills in the numbers of headings and captions, and the signifiers of their labels.
pub fn assign(_document: &mut Document) {}
