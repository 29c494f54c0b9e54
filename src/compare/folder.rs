//! The folder that another generator wrote.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::old::{self, OldPage};
use super::side_by_side;
use bindery_base::config::{Bounds, named_file};
use bindery_base::diagnostic::{Fatal, Span};
use bindery_base::paths::{display_path, relative_path};
use bindery_base::source::{Overlay, Sources};
use bindery_emit::OWN_FOLDER;
use bindery_emit::{Emitter, Output};

pub struct Folder {
    pub root: PathBuf,
    /// The path of each file, by its name from the folder. Names that start with `.` are left out.
    pub files: BTreeMap<String, PathBuf>,
    pub pages: BTreeMap<String, OldPage>,
    /// Bindery itself wrote the folder.
    pub is_binderys: bool,
}

impl Folder {
    pub fn read(bounds: &Bounds, folder: &Path) -> Result<Folder, Fatal> {
        let root = named_file(bounds, folder)?;
        let sources = Sources::within(Bounds::default(), Overlay::default());
        let (lister, mut files) = (sources.reader(), BTreeMap::new());
        for path in lister.files_under(&root).into_iter().filter(|path| path.is_file()) {
            files.insert(relative_path(&root, &path), named_file(bounds, &path)?);
        }
        if let Some(unlisted) = lister.into_inputs().diagnostics.pop() {
            return Err(unlisted.into());
        }
        let read = |(name, path): (&String, &PathBuf)| match sources.reader().read_bytes(path) {
            Ok(html) if html.starts_with(side_by_side::START.as_bytes()) => None,
            Ok(html) => Some(Ok((name.clone(), old::read(&html)))),
            Err(error) => Some(Err(error.diagnostic(&display_path(path), &Span::of_path(path)).into())),
        };
        let pages = files.par_iter().filter(|(name, _)| name.ends_with(".html") || name.ends_with(".htm"));
        let pages: BTreeMap<_, _> = pages.filter_map(read).collect::<Result<_, Fatal>>()?;
        if pages.is_empty() {
            let folder = display_path(folder);
            return Err(Fatal::Usage(format!(
                "`{folder}` is no folder of HTML pages; name the old generator's output"
            )));
        }
        let is_binderys = root.join(OWN_FOLDER).is_dir();
        Ok(Folder { root, files, pages, is_binderys })
    }

    /// Finds the files here that have the same bytes as one of `others`, and gives each set of copies one name.
    pub fn copies_of(&self, others: &[(String, &Path)], emitter: &Emitter) -> FxHashMap<String, String> {
        // A file that `freeze` has stored is not where its path says.
        let bytes = |path| emitter.render(Output::Copy(path)).ok();
        let length = |path: &Path| path.metadata().ok().map(|metadata| metadata.len());
        let mut by_length: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for file in self.files.iter().filter(|_| !others.is_empty()) {
            by_length.entry(length(file.1)).or_default().push(file);
        }
        let mut copies = FxHashMap::default();
        let mut names: FxHashMap<u64, &String> = FxHashMap::default();
        let sources = Sources::within(Bounds::default(), Overlay::default());
        let digest = |path: &Path| sources.reader().read_bytes(path).ok().map(crate::diff::digest);
        for (other, path) in others {
            let length = length(path).or_else(|| Some(bytes(path)?.len() as u64));
            let Some(candidates) = by_length.get_mut(&length) else { continue };
            if matches!(candidates[..], [(only, _)] if only == other) {
                continue;
            }
            for (name, bytes) in candidates.drain(..).filter_map(|(name, path)| Some((name, digest(path)?))) {
                copies.insert(name.clone(), (*names.entry(bytes).or_insert(name)).clone());
            }
            let name = bytes(path).and_then(|bytes| names.get(&crate::diff::digest(bytes.into_owned())));
            copies.extend(name.map(|&name| (other.clone(), name.clone())));
        }
        copies
    }
}
