//! Where MLIR's `[include "…"]` finds its file.

use std::path::{Path, PathBuf};

use crate::Context;
use bindery_base::diagnostic::Span;
use bindery_base::paths::{normalize, relative_path};

/// The way from the including file to the first `target` in its folder or in one above it, with the mounts merged
/// into the content. If there is none, it is `target`.
pub fn upwards(target: &str, at: &Span, context: Context) -> String {
    let config = context.config;
    let mounts = config.site.mount.iter().map(|mount| {
        let place = mount.at.as_ref().map_or("", |at| at.get_ref().trim_matches('/'));
        (config.path(mount.path.get_ref()), Path::new(place))
    });
    // Each folder of content, and its place in the site.
    let roots: Vec<(PathBuf, &Path)> =
        [(config.content.clone(), Path::new(""))].into_iter().chain(mounts).collect();
    let folder = at.file.path.parent().unwrap_or(Path::new(""));
    let in_site =
        roots.iter().rev().find_map(|(path, place)| Some(place.join(folder.strip_prefix(path).ok()?)));
    let names = in_site.iter().flat_map(|folder| folder.ancestors()).map(|above| above.join(target));
    let above = names.flat_map(|name| {
        roots.iter().filter_map(move |(path, place)| Some(path.join(name.strip_prefix(place).ok()?)))
    });
    let mut paths = [folder.join(target)].into_iter().chain(above).map(|path| normalize(&path));
    let found = paths.find(|path| context.reader.stat(path).is_ok_and(|found| found.is_file()));
    found.map_or(target.to_owned(), |path| relative_path(folder, &path))
}
