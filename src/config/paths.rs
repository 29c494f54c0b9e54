//! Arithmetic on file paths, and on paths within the site.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` without asking the file system.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::with_capacity(path.as_os_str().len());
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// The true place of an absolute path, of which only the start need exist.
pub fn resolve_links(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let real = start.canonicalize().ok()?;
        Some(real.join(path.strip_prefix(start).ok()?))
    });
    normalize(resolved.as_deref().unwrap_or(path))
}

/// Follows `relative` from the site's folder `from`. `None` when it climbs out of the site.
pub fn site_path(from: &str, relative: &str) -> Option<String> {
    let from = if relative.starts_with('/') { "" } else { from };
    let mut names = Vec::new();
    for name in from.split('/').chain(relative.split(['/', '\\'])) {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    Some(names.join("/"))
}
