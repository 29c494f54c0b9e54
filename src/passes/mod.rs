//! Passes over a compiled document, which serve every markup.

pub mod bibtex;
pub mod citations;
mod index;
pub mod numbering;

use crate::model::Document;

/// The passes that every document goes through, in order. A markup runs [`citations`] itself, since it knows
/// where the BibTeX file is.
const PASSES: &[fn(&mut Document)] = &[index::generate, numbering::assign];

pub fn run(document: &mut Document) {
    PASSES.iter().for_each(|pass| pass(document));
}
