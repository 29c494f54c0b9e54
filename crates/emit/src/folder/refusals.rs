//! What in an output folder stops a build, found before anything is written.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::contents::Contents;
use super::manifest::Manifest;
use crate::{Emitter, Output};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;
use bindery_base::paths::{display_path, relative_path, resolve_links};
use bindery_base::source::Markup;

/// Refuses an output folder that is, holds or hides sources.
pub fn refuse_sources<'a>(
    emitter: &Emitter,
    inputs: impl Iterator<Item = &'a Path>,
    old: &Manifest,
) -> Result<(), Fatal> {
    let (config, roots) = (&emitter.site.config, &emitter.site.content.roots);
    let out = &config.out;
    let is_inside = |path: &Path| path.starts_with(out) && path.exists();
    let folders =
        roots.iter().map(|root| resolve_links(&root.path)).chain([config.root.clone(), config.themes()]);
    let mut source = folders
        .chain(inputs.filter(|path| is_inside(path) && path.is_file()).map(PathBuf::from))
        .find(|path| is_inside(path));
    // The walk passes over the output folder, so it has not seen pages that are in it.
    if source.is_none()
        && !old.was_stored()
        && roots.iter().any(|root| out.starts_with(resolve_links(&root.path)))
    {
        let files = WalkDir::new(out).into_iter().flatten();
        source = files.map(walkdir::DirEntry::into_path).find(|path| Markup::of(path).is_some());
    }
    match source {
        Some(source) => Err(Fatal::Usage(format!(
            "the output folder `{}` would overwrite the source `{}`; choose another with --out",
            display_path(out),
            display_path(&source)
        ))),
        None => Ok(()),
    }
}

/// Refuses to put a folder where the user has a file, or a link that leads elsewhere.
pub fn refuse_blocked_folders(folder: &Folder, names: &BTreeSet<&str>, old: &Manifest) -> Result<(), Fatal> {
    for name in names {
        let path = folder.path().join(name);
        // A stale file of this name is about to be removed.
        let is_free = |found: Metadata| found.is_file() && old.files.contains(*name);
        if path.symlink_metadata().map_or(true, is_free) {
            continue;
        }
        if !folder.contains(&path) {
            let path = display_path(&path);
            return Err(Fatal::Usage(format!("`{path}` is a link that leads out of the output folder")));
        }
        if !path.is_dir() {
            return Err(in_the_way(&path));
        }
    }
    Ok(())
}

/// Of the outputs that the manifest does not list, those that the user already has, byte for byte. They stay
/// the user's. Anything else of the user's that stands in the place of an output is refused.
pub fn users_own<'a>(
    emitter: &Emitter,
    folder: &Folder,
    outputs: Vec<(&'a str, Output)>,
    old: &Manifest,
) -> Result<BTreeSet<&'a str>, Fatal> {
    let out = folder.path();
    let old_names: FxHashMap<String, &String> =
        old.files.iter().map(|name| (name.to_lowercase(), name)).collect();
    // Where the file system ignores case, a renamed page finds its own old file under the new name.
    let is_renamed = |name: &str, path: &Path| {
        let old_name = old_names.get(&name.to_lowercase());
        old_name.is_some_and(|old_name| same_file::is_same_file(out.join(old_name), path).unwrap_or(false))
    };
    let is_users = |(name, output): (&'a str, Output)| {
        let path = out.join(name);
        match path.symlink_metadata() {
            Err(_) => Ok(None),
            Ok(found) if found.is_dir() && holds_only_old_files(out, &path, old) => Ok(None),
            Ok(found) if found.is_file() && is_renamed(name, &path) => Ok(None),
            Ok(found) if found.is_file() && Contents::of(emitter, output)?.are_in(folder, name) => {
                Ok(Some(name))
            }
            Ok(_) => Err(in_the_way(&path)),
        }
    };
    // In order, so that the same file is named every time.
    let verdicts: Vec<_> = outputs.into_par_iter().map(is_users).collect();
    verdicts.into_iter().filter_map(Result::transpose).collect()
}

/// Whether removing the stale files will remove the folder.
fn holds_only_old_files(out: &Path, folder: &Path, old: &Manifest) -> bool {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let mut files = entries.filter(|entry| !entry.file_type().is_dir()).peekable();
    files.peek().is_some() && files.all(|file| old.files.contains(&relative_path(out, file.path())))
}

pub fn in_the_way(path: &Path) -> Fatal {
    Fatal::Usage(format!(
        "`{}` was not written by Bindery and would be overwritten; move it away, or choose another folder with --out",
        display_path(path)
    ))
}
