//! Compiled chunks, kept so that a save compiles only those that it changes.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::chunk::Chunk;
use super::render::Rendered;
use crate::diagnostic::SourceFile;

/// The chunks of a document's latest compilation, by [`key`].
pub type Compiled = FxHashMap<u64, Arc<Rendered>>;

/// Holds one compilation of each document, so it does not grow with the number of edits.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<PathBuf, Compiled>>);

impl Cache {
    pub fn take(&self, document: &Path) -> Compiled {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(document).unwrap_or_default()
    }

    pub fn keep(&self, document: &Path, compiled: Compiled) {
        let mut documents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if documents.insert(document.to_owned(), compiled).is_none() {
            documents.retain(|path, _| path.exists());
        }
    }
}

/// Stands for all that compiling a chunk depends on. That includes the whole of each file that it comes
/// from, since its pieces point into those files and faults are shown from there.
pub fn key(chunk: &Chunk, scope: Option<&str>) -> u64 {
    let mut hasher = DefaultHasher::new();
    (chunk.text.text(), &chunk.attributes, &chunk.events, scope).hash(&mut hasher);
    let mut files: FxHashMap<*const SourceFile, usize> = FxHashMap::default();
    let mut latest_chain = None;
    for origin in chunk.text.origins() {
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
