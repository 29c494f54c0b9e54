//! The files that flags name.

use std::path::Path;
use std::sync::Arc;

use bindery_base::config::{Bounds, named_file};
use bindery_base::diagnostic::{Fatal, SourceFile, Span};
use bindery_base::disk::Draft;
use bindery_base::paths::display_path;
use bindery_base::source::{Overlay, ReadError, Sources};

pub fn read(bounds: &Bounds, path: &Path) -> Result<Arc<SourceFile>, Fatal> {
    read_if_present(bounds, path)?
        .ok_or_else(|| Fatal::Usage(format!("there is no file `{}`", display_path(path))))
}

fn read_if_present(bounds: &Bounds, path: &Path) -> Result<Option<Arc<SourceFile>>, Fatal> {
    let path = named_file(bounds, path)?;
    match Sources::within(bounds.clone(), Overlay::default()).reader().read_argument(&path) {
        Ok(file) => Ok(Some(file)),
        Err(ReadError::Missing) => Ok(None),
        Err(error) => Err(error.diagnostic(&display_path(&path), &Span::of_path(&path)).into()),
    }
}

/// The text of a file that is about to be replaced, which is empty if there is none. A mistyped name must
/// not cost the user a file, so one that is not `what` by `is_ours` is refused.
pub fn read_own(
    bounds: &Bounds,
    path: &Path,
    what: &str,
    is_ours: impl Fn(&str) -> bool,
) -> Result<String, Fatal> {
    let text = read_if_present(bounds, path)?.map(|file| file.text.clone()).unwrap_or_default();
    if text.trim().is_empty() || is_ours(&text) {
        return Ok(text);
    }
    let path = display_path(path);
    Err(Fatal::Usage(format!("`{path}` is not {what}, and would be overwritten; move it away")))
}

/// Writes the file whole or not at all, and creates its folder.
pub fn replace(bounds: &Bounds, path: &Path, text: &str) -> Result<(), Fatal> {
    Draft::named(bounds, path, text.as_bytes())?.commit()
}
