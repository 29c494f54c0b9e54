//! Compiled chunks, kept so that a save compiles only those that it changes.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::render::Rendered;
use super::tree::Chunk;
use bindery_base::diagnostic::SourceFile;

/// The chunks of a document's latest compilation, by [`key`].
pub type Compiled = FxHashMap<u64, Arc<Rendered>>;

/// The least lately compiled document makes room after this many, so that deleted ones do not pile up.
const MAX_DOCUMENTS: usize = 256;

/// Holds one compilation of each document, so it does not grow with the number of edits.
#[derive(Default)]
pub struct Cache(Mutex<VecDeque<(PathBuf, Compiled)>>);

impl Cache {
    pub fn take(&self, document: &Path) -> Compiled {
        let mut documents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let place = documents.iter().position(|kept| kept.0 == document);
        place.and_then(|place| documents.remove(place)).map(|kept| kept.1).unwrap_or_default()
    }

    pub fn keep(&self, document: &Path, compiled: Compiled) {
        let mut documents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        documents.push_front((document.to_owned(), compiled));
        documents.truncate(MAX_DOCUMENTS);
    }
}

/// Stands for all that compiling a chunk depends on. That includes the whole of each file that it comes
/// from, since its elements point into those files and diagnostics are shown from there.
pub fn key(chunk: &Chunk, scope: Option<&str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (chunk.text.text(), chunk.attributes.fingerprint, &chunk.blocks, scope).hash(&mut hasher);
    let mut files: FxHashMap<*const SourceFile, usize> = FxHashMap::default();
    let mut latest_chain = None;
    for origin in chunk.text.origins().chain(&chunk.comments) {
        origin.range().hash(&mut hasher);
        let chain = origin.included_at.as_ref().map(Arc::as_ptr);
        if latest_chain.replace(chain) == Some(chain) {
            continue;
        }
        for span in std::iter::once(origin).chain(origin.include_chain()) {
            let next = files.len();
            let number = *files.entry(Arc::as_ptr(&span.file)).or_insert_with(|| {
                (&span.file.path, &span.file.text).hash(&mut hasher);
                next
            });
            (number, span.range()).hash(&mut hasher);
        }
    }
    hasher.finish()
}
