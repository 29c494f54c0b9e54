//! The search index.

use std::collections::BTreeMap;

use super::Emitter;

/// Every file of the index is in this folder.
pub const FOLDER: &str = "_bindery/search/";

/// The files of the index, by their name in the site.
pub fn index(_emitter: &Emitter) -> BTreeMap<String, Vec<u8>> {
    BTreeMap::new()
}
