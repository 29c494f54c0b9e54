//! Writing the site to a folder, without harm to what else is there.
//!
//! The manifest lists the files that are Bindery's. A file is listed before it is first written, and is
//! written under another name and then renamed. So a build that is killed leaves every file whole and
//! accounted for, and the next one mends the rest.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{Emitter, Output, search};
use crate::config::{resolve_links, site_path};
use crate::diagnostic::{Fatal, display_path};
use crate::source::{MANIFEST, Markup};
use crate::url;

const MANIFEST_VERSION: u32 = 1;
/// Holds files while they are being written.
const SCRATCH: &str = ".bindery-scratch";

#[derive(Default, Deserialize, Serialize)]
struct Manifest {
    version: u32,
    files: BTreeSet<String>,
}

/// Brings the output folder up to date. `inputs` are the files that the build read.
pub fn write<'a>(
    emitter: &Emitter,
    inputs: impl Iterator<Item = &'a Path>,
    progress: &ProgressBar,
) -> Result<(), Fatal> {
    let out = &emitter.site.config.out;
    let old = Manifest::read(out)?;
    refuse_sources(emitter, inputs, &old)?;
    let outputs = emitter.outputs();
    let mut outputs: Vec<(&str, Output)> = outputs.iter().map(|(name, output)| (&**name, *output)).collect();
    // These take longest, so they must not be left for one thread to finish alone.
    outputs.sort_by_key(|(_, output)| !matches!(output, Output::Generated(_)));
    let index = search::index(emitter);
    let all =
        || index.iter().map(|(name, bytes)| (&**name, Output::Bytes(bytes))).chain(outputs.iter().copied());
    if out.exists() {
        let new: Vec<_> = all().filter(|(name, _)| !old.files.contains(*name)).collect();
        let refusals = new.into_par_iter().map(|(name, output)| refuse_foreign(emitter, name, output));
        refusals.find_first(Result::is_err).unwrap_or(Ok(()))?;
    }

    fs::create_dir_all(out).map_err(Fatal::io("create", out))?;
    let _lock = lock(out);
    let folder = Folder::open(out)?;
    let manifest =
        Manifest { version: MANIFEST_VERSION, files: all().map(|(name, _)| name.to_string()).collect() };
    old.files.difference(&manifest.files).try_for_each(|name| folder.remove(name))?;
    folder.put(MANIFEST, &serde_json::to_vec_pretty(&manifest).unwrap_or_default(), true)?;
    let folders: BTreeSet<&str> = manifest.files.iter().map(|name| url::folder_of(name)).collect();
    folders.into_iter().try_for_each(|name| folder.create_folder(name))?;
    progress.inc_length(manifest.files.len() as u64);
    let put = |name: &str, bytes: &[u8]| {
        progress.inc(1);
        folder.put(name, bytes, old.files.contains(name))
    };
    // The index is as large as the site's text, so it is written and freed first.
    index.into_par_iter().try_for_each(|(name, bytes)| put(&name, &bytes))?;
    outputs.par_iter().with_max_len(8).try_for_each(|&(name, output)| put(name, &emitter.render(output)?))
}

impl Manifest {
    fn read(out: &Path) -> Result<Manifest, Fatal> {
        let path = out.join(MANIFEST);
        let bytes = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Manifest::default()),
            read => read.map_err(Fatal::io("read", &path))?,
        };
        let refuse = |why: &str| {
            Fatal::Usage(format!("`{}` {why}; empty the folder or choose another", display_path(&path)))
        };
        let mut manifest: Manifest = serde_json::from_slice(&bytes).map_err(|_| refuse("is damaged"))?;
        if manifest.version > MANIFEST_VERSION {
            return Err(refuse("was written by a later Bindery"));
        }
        manifest.files.retain(|name| !name.is_empty() && site_path("", name).as_ref() == Some(name));
        Ok(manifest)
    }
}

/// Refuses an output folder that is, holds or hides sources.
fn refuse_sources<'a>(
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
        && old.version == 0
        && roots.iter().any(|root| out.starts_with(resolve_links(&root.path)))
    {
        let files = walkdir::WalkDir::new(out).into_iter().flatten();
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

/// Refuses to replace a file that Bindery did not write, unless nothing would change.
fn refuse_foreign(emitter: &Emitter, name: &str, output: Output) -> Result<(), Fatal> {
    let path = emitter.site.config.out.join(name);
    if !path.is_file() || holds(&path, &emitter.render(output)?) {
        return Ok(());
    }
    Err(Fatal::Usage(format!(
        "`{}` was not written by Bindery and would be overwritten; move it away, or choose another folder with --out",
        display_path(&path)
    )))
}

/// Makes a second build into the same folder wait, where the system can lock a folder.
fn lock(out: &Path) -> Option<fs::File> {
    fs::File::open(out).ok().filter(|folder| folder.lock().is_ok())
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::metadata(path).is_ok_and(|file| file.len() == bytes.len() as u64)
        && fs::read(path).is_ok_and(|old| old == bytes)
}

struct Folder<'a> {
    path: &'a Path,
    scratch: PathBuf,
}

impl<'a> Folder<'a> {
    fn open(path: &'a Path) -> Result<Self, Fatal> {
        let scratch = path.join(SCRATCH);
        let _ = fs::remove_dir_all(&scratch);
        fs::create_dir(&scratch).map_err(Fatal::io("create", &scratch))?;
        Ok(Folder { path, scratch })
    }

    fn create_folder(&self, name: &str) -> Result<(), Fatal> {
        let path = self.path.join(name);
        if !self.contains(&path) {
            return Err(Fatal::Usage(format!(
                "`{}` is a link that leads out of the output folder",
                display_path(&path)
            )));
        }
        fs::create_dir_all(&path).map_err(Fatal::io("create", &path))
    }

    /// Writes a file whole. One that `may_exist` is left untouched if it would not change.
    fn put(&self, name: &str, bytes: &[u8], may_exist: bool) -> Result<(), Fatal> {
        let path = self.path.join(name);
        if may_exist && holds(&path, bytes) {
            return Ok(());
        }
        let scratch =
            self.scratch.join(rayon::current_thread_index().map_or("main".into(), |index| index.to_string()));
        fs::write(&scratch, bytes)
            .and_then(|()| fs::rename(&scratch, &path))
            .map_err(Fatal::io("write", &path))
    }

    /// Removes a stale file, and the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<(), Fatal> {
        let path = self.path.join(name);
        if path.is_file() && path.parent().is_some_and(|folder| self.contains(folder)) {
            fs::remove_file(&path).map_err(Fatal::io("remove", &path))?;
        }
        let _ =
            path.ancestors().skip(1).take_while(|folder| *folder != self.path).try_for_each(fs::remove_dir);
        Ok(())
    }

    fn contains(&self, path: &Path) -> bool {
        resolve_links(path).starts_with(self.path)
    }
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
