//! Arithmetic on file paths, and on paths within the site.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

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

/// The true place of a path that exists. On Windows it is in the plain form, since `\\?\` paths take neither
/// `/` nor `..`, and other programs may not open them.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = path.canonicalize()?;
    Ok(real.to_str().and_then(without_verbatim_prefix).map_or(real, PathBuf::from))
}

fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    match rest.strip_prefix(r"UNC\") {
        Some(share) => Some(format!(r"\\{share}")),
        None => (rest.as_bytes().get(1) == Some(&b':')).then(|| rest.to_owned()),
    }
}

/// The true place of an absolute path, of which only the start need exist.
pub fn resolve_links(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        let real = real_path(start).ok()?;
        Some(real.join(path.strip_prefix(start).ok()?))
    });
    let resolved = resolved.as_deref().unwrap_or(path);
    let normal = normalize(resolved);
    // `missing/../link` comes back among names that exist.
    if resolved.components().any(|name| name == Component::ParentDir) {
        resolve_links(&normal)
    } else {
        normal
    }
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

/// A path as the user would type it from the working directory.
pub fn display_path(path: &Path) -> String {
    static WORKING: LazyLock<PathBuf> =
        LazyLock::new(|| std::env::current_dir().and_then(|dir| real_path(&dir)).unwrap_or_default());
    if path.is_relative() { path.display().to_string() } else { relative_path(&WORKING, path) }
}

/// The way from the folder `from` to `path`, with `/` between names.
pub fn relative_path(from: &Path, path: &Path) -> String {
    let shared = from.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 && path.is_absolute() {
        return path.display().to_string();
    }
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let names: Vec<_> =
        up.chain(path.components().skip(shared)).map(|c| c.as_os_str().to_string_lossy()).collect();
    if names.is_empty() { ".".into() } else { names.join("/") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_lose_their_verbatim_prefix_where_they_have_a_plain_form() {
        let plain = [r"\\?\C:\a b\c.td", r"\\?\UNC\host\share\c", r"\\?\Volume{1}\c", "/a"]
            .map(without_verbatim_prefix);
        assert_eq!(plain, [Some(r"C:\a b\c.td".into()), Some(r"\\host\share\c".into()), None, None]);
    }
}
