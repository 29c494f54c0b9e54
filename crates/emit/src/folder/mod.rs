//! Writing the site to a folder, without harm to what else is there.
//!
//! The manifest lists the files that are Bindery's. A file is listed before it is first written, and is
//! written under another name and then renamed, alone or with its folder. So a build that is killed leaves
//! every file whole and accounted for, and the next one mends the rest.

mod batches;
mod contents;
mod manifest;
mod obstacles;
mod refusals;
mod spool;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Emitter, Output, search};
use batches::{Named, batches};
use bindery_base::config::enters_git;
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::resolve_links;
use bindery_base::source::MANIFEST;
use bindery_base::url;
use contents::Contents;
use manifest::Manifest;
pub(super) use obstacles::obstacles;
use spool::Spool;

/// Holds files while they are being written.
const SCRATCH: &str = ".bindery-scratch";

/// Brings the output folder up to date. `inputs` are the files that the build read.
pub fn write<'a>(
    emitter: &Emitter,
    inputs: impl Iterator<Item = &'a Path>,
    progress: &ProgressBar,
) -> Result<(), Fatal> {
    emitter.prepare();
    let folder = Folder::lock(&emitter.site.config.out)?;
    let spool = Spool::new(folder.path).map_err(Fatal::io("write to", folder.path))?;
    let keep = |file: &[u8]| spool.put(file);
    let draft = search::Draft::read(emitter, &keep);
    let (index, by_name) = rayon::join(|| draft.finish(), || writable_outputs(emitter));
    let outputs: Vec<Named> = by_name.iter().map(|(name, output)| (&**name, *output)).collect();
    let ending = index.ending.as_bytes();
    let tickets = index.files.into_iter().map(|(name, ticket)| Ok((name, ticket?)));
    let index = tickets.collect::<io::Result<Vec<_>>>().map_err(Fatal::io("write to", folder.path))?;
    let unspool = |ticket| spool.get(ticket, ending).map_err(Fatal::io("read from", folder.path));
    let all = || index.iter().map(|(name, _)| &**name).chain(outputs.iter().map(|(name, _)| *name));

    let old = Manifest::read(folder.path)?;
    refusals::refuse_sources(emitter, inputs, &old)?;
    let folders = all().flat_map(|name| name.match_indices('/').map(move |(end, _)| &name[..end]));
    let folders: BTreeSet<&str> = folders.collect();
    let taken = folder.taken(&folders);
    refusals::refuse_blocked_folders(&folder, &taken, &old)?;
    let may_be_users = |name: &str| !old.files.contains(name) && taken.contains(url::folder_of(name));
    let in_the_way = index
        .iter()
        .filter(|(name, _)| may_be_users(name) && folder.path.join(name).symlink_metadata().is_ok());
    let in_the_way = in_the_way
        .map(|(name, ticket)| Ok((&**name, unspool(ticket)?)))
        .collect::<Result<Vec<_>, Fatal>>()?;
    let of_index = in_the_way.iter().map(|(name, bytes)| (*name, Output::Bytes(bytes)));
    let unlisted = of_index.chain(outputs.iter().copied().filter(|(name, _)| may_be_users(name))).collect();
    let users = refusals::users_own(emitter, unlisted, &old)?;
    let names = all().filter(|name| !users.contains(name));
    let manifest = Manifest::new(names.map(String::from).collect());

    folder.clear_scratch()?;
    old.files.difference(&manifest.files).try_for_each(|name| folder.remove(name))?;
    folder.put(emitter, MANIFEST, Output::Bytes(&manifest.to_bytes()), true)?;
    let staged = folder.stage(folders);
    let create = |name: &str| {
        let created = staged.get(name).map_or(Ok(()), fs::create_dir_all);
        created.map_err(Fatal::io("create", &folder.path.join(name)))
    };
    progress.inc_length(manifest.files.len() as u64);
    let put = |name: &str, output: Output| {
        if !manifest.files.contains(name) {
            return Ok(());
        }
        progress.inc(1);
        match staged.get(url::folder_of(name)) {
            Some(place) => (Contents::of(emitter, output)?.write_to(&place.join(url::name_of(name))))
                .map_err(Fatal::io("write", &folder.path.join(name))),
            None => folder.put(emitter, name, output, old.files.contains(name)),
        }
    };
    let put_index = || {
        create(search::FOLDER.trim_end_matches('/'))?;
        index.iter().try_for_each(|(name, ticket)| put(name, Output::Bytes(&unspool(ticket)?)))?;
        spool.clear().map_err(Fatal::io("write to", folder.path))
    };
    let put_batch = |batch: &[Named]| {
        create(url::folder_of(batch[0].0))?;
        batch.iter().try_for_each(|&(name, output)| put(name, output))
    };
    let put_others = || batches(&emitter.site, &outputs).into_iter().par_bridge().try_for_each(put_batch);
    let (of_index, of_others) = rayon::join(put_index, put_others);
    of_index.and(of_others)?;
    folder.move_in(&staged)
}

fn writable_outputs(emitter: &Emitter) -> BTreeMap<Cow<'_, str>, Output<'_>> {
    let mut outputs = emitter.outputs();
    for (name, _) in emitter.obstacles.get_or_init(|| obstacles(&emitter.site, &outputs)) {
        outputs.remove(&**name);
    }
    outputs
}

struct Folder<'a> {
    path: &'a Path,
    scratch: PathBuf,
    /// Held until the build is over.
    _lock: Option<File>,
}

impl<'a> Folder<'a> {
    /// Creates the folder. A second build into it waits here, where the system can lock a folder.
    fn lock(path: &'a Path) -> Result<Self, Fatal> {
        fs::create_dir_all(path).map_err(Fatal::io("create", path))?;
        let lock = File::open(path).ok().filter(|folder| folder.lock().is_ok());
        Ok(Folder { path, scratch: path.join(SCRATCH), _lock: lock })
    }

    fn clear_scratch(&self) -> Result<(), Fatal> {
        let _ = fs::remove_dir_all(&self.scratch);
        fs::create_dir(&self.scratch).map_err(Fatal::io("create", &self.scratch))
    }

    /// Those of `folders` at whose path there is something already, and "" for the output folder itself.
    fn taken<'f>(&self, folders: &BTreeSet<&'f str>) -> BTreeSet<&'f str> {
        let mut taken = BTreeSet::from([""]);
        for &name in folders {
            if taken.contains(url::folder_of(name)) && self.path.join(name).symlink_metadata().is_ok() {
                taken.insert(name);
            }
        }
        taken
    }

    /// A place in the scratch folder for each of `folders` that does not exist yet. Renaming a folder once costs
    /// far less than renaming each file in it.
    fn stage(&self, folders: BTreeSet<&str>) -> BTreeMap<String, PathBuf> {
        let mut staged: BTreeMap<String, PathBuf> = BTreeMap::new();
        for name in folders {
            let place = match staged.get(url::folder_of(name)) {
                Some(parent) => parent.join(url::name_of(name)),
                None if self.path.join(name).is_dir() => continue,
                None => self.scratch.join("new").join(name),
            };
            staged.insert(name.to_owned(), place);
        }
        staged
    }

    fn move_in(&self, staged: &BTreeMap<String, PathBuf>) -> Result<(), Fatal> {
        let outermost = staged.iter().filter(|(name, _)| !staged.contains_key(url::folder_of(name)));
        // Where case is ignored, two names can be one folder, which has then moved already.
        for (name, place) in outermost.filter(|(_, place)| place.is_dir()) {
            let path = self.path.join(name);
            fs::rename(place, &path).map_err(Fatal::io("create", &path))?;
        }
        Ok(())
    }

    /// Writes a file whole. One that `may_exist` is left untouched if it would not change.
    fn put(&self, emitter: &Emitter, name: &str, output: Output, may_exist: bool) -> Result<(), Fatal> {
        let (path, contents) = (self.path.join(name), Contents::of(emitter, output)?);
        if may_exist && contents.are_in(&path) {
            return Ok(());
        }
        let scratch =
            self.scratch.join(rayon::current_thread_index().map_or("main".into(), |index| index.to_string()));
        contents
            .write_to(&scratch)
            .and_then(|()| fs::rename(&scratch, &path))
            .map_err(Fatal::io("write", &path))
    }

    /// Removes a stale file, and the folders that this leaves empty.
    fn remove(&self, name: &str) -> Result<(), Fatal> {
        let path = self.path.join(name);
        if !path.parent().is_some_and(|folder| self.contains(folder)) {
            return Ok(());
        }
        if path.is_file() {
            fs::remove_file(&path).map_err(Fatal::io("remove", &path))?;
        }
        let _ =
            path.ancestors().skip(1).take_while(|folder| *folder != self.path).try_for_each(fs::remove_dir);
        Ok(())
    }

    /// Whether a path stays in the folder and out of any `.git` in it, once its links are followed.
    fn contains(&self, path: &Path) -> bool {
        resolve_links(path).strip_prefix(self.path).is_ok_and(|within| !enters_git(within))
    }
}

impl Drop for Folder<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.scratch);
    }
}
