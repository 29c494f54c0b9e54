//! Writing the site to a folder, without harm to what else is there.
//!
//! The manifest lists the files that are Bindery's. A file is listed before it is first written, and is
//! written under another name and then renamed, alone or with its folder. So a build that is killed leaves
//! every file whole and accounted for, and the next one mends the rest.

mod batches;
mod contents;
pub(crate) mod manifest;
mod obstacles;
pub(crate) mod refusals;
mod spool;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Emitter, Output, search};
use batches::{Named, batches};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;
use bindery_base::source::MANIFEST;
use bindery_base::url;
use contents::Contents;
use manifest::Manifest;
pub(super) use obstacles::obstacles;
use spool::Spool;

/// The folder that holds files while they are being written.
const SCRATCH: &str = ".bindery-scratch";
/// The folder in [`SCRATCH`] that holds the site's new folders.
const NEW: &str = "new";

/// Brings the output folder up to date. `inputs` are the files that the build read.
pub fn write<'a>(
    emitter: &Emitter,
    inputs: impl Iterator<Item = &'a Path>,
    progress: &ProgressBar,
) -> Result<(), Fatal> {
    emitter.prepare();
    let config = &emitter.site.config;
    let out = Folder::named(&config.bounds, &config.out)?.create_folder("")?;
    let _lock = out.lock();
    let spool = Spool::new(out.path()).map_err(Fatal::io("write to", out.path()))?;
    let keep = |file: &[u8]| spool.put(file);
    let draft = search::Draft::read(emitter, &keep);
    let (index, by_name) = rayon::join(|| draft.finish(), || writable_outputs(emitter));
    let outputs: Vec<Named> = by_name.iter().map(|(name, output)| (&**name, *output)).collect();
    let ending = index.ending.as_bytes();
    let tickets = index.files.into_iter().map(|(name, ticket)| Ok((name, ticket?)));
    let index = tickets.collect::<io::Result<Vec<_>>>().map_err(Fatal::io("write to", out.path()))?;
    let unspool = |ticket| spool.get(ticket, ending).map_err(Fatal::io("read from", out.path()));
    let all = || index.iter().map(|(name, _)| &**name).chain(outputs.iter().map(|(name, _)| *name));

    let old = Manifest::read(&out, MANIFEST)?;
    refusals::refuse_sources(emitter, inputs, &old)?;
    let folders = all().flat_map(|name| name.match_indices('/').map(move |(end, _)| &name[..end]));
    let folders: BTreeSet<&str> = folders.collect();
    let taken = taken(&out, &folders);
    refusals::refuse_blocked_folders(&out, &taken, &old)?;
    let may_be_users = |name: &str| !old.files.contains(name) && taken.contains(url::folder_of(name));
    let in_the_way = index
        .iter()
        .filter(|(name, _)| may_be_users(name) && out.path().join(name).symlink_metadata().is_ok());
    let in_the_way = in_the_way
        .map(|(name, ticket)| Ok((&**name, unspool(ticket)?)))
        .collect::<Result<Vec<_>, Fatal>>()?;
    let of_index = in_the_way.iter().map(|(name, bytes)| (*name, Output::Bytes(bytes)));
    let unlisted = of_index.chain(outputs.iter().copied().filter(|(name, _)| may_be_users(name))).collect();
    let users = refusals::users_own(emitter, &out, unlisted, &old)?;
    let names = all().filter(|name| !users.contains(name));
    let manifest = Manifest::new(names.map(String::from).collect());

    out.discard(SCRATCH);
    let writer = Writer { emitter, out: &out, scratch: out.create_folder(SCRATCH)?, old: &old };
    old.files.difference(&manifest.files).try_for_each(|name| out.remove(name))?;
    writer.replace(&out, MANIFEST, &Contents::Rendered(manifest.to_bytes().into()), true)?;
    // Renaming a new folder once costs far less than renaming each file in it.
    let new_folders: BTreeSet<&str> =
        folders.into_iter().filter(|name| !out.path().join(name).is_dir()).collect();
    progress.inc_length(manifest.files.len() as u64);
    let put = |place: &Place, name: &str, output: Output| {
        if !manifest.files.contains(name) {
            return Ok(());
        }
        progress.inc(1);
        writer.put(place, name, output)
    };
    let put_index = || {
        let place = writer.place(search::FOLDER.trim_end_matches('/'), &new_folders)?;
        index.iter().try_for_each(|(name, ticket)| put(&place, name, Output::Bytes(&unspool(ticket)?)))?;
        spool.clear().map_err(Fatal::io("write to", out.path()))
    };
    let put_batch = |batch: &[Named]| {
        let place = writer.place(url::folder_of(batch[0].0), &new_folders)?;
        batch.iter().try_for_each(|&(name, output)| put(&place, name, output))
    };
    let put_others = || batches(&emitter.site, &outputs).into_iter().par_bridge().try_for_each(put_batch);
    let (of_index, of_others) = rayon::join(put_index, put_others);
    of_index.and(of_others)?;
    writer.move_in(&new_folders)
}

fn writable_outputs(emitter: &Emitter) -> BTreeMap<Cow<'_, str>, Output<'_>> {
    let mut outputs = emitter.outputs();
    for (name, _) in emitter.obstacles.get_or_init(|| obstacles(&emitter.site, &outputs)) {
        outputs.remove(&**name);
    }
    outputs
}

/// Those of `folders` at whose path there is something already, and "" for the output folder itself.
fn taken<'f>(out: &Folder, folders: &BTreeSet<&'f str>) -> BTreeSet<&'f str> {
    let mut taken = BTreeSet::from([""]);
    for &name in folders {
        if taken.contains(url::folder_of(name)) && out.path().join(name).symlink_metadata().is_ok() {
            taken.insert(name);
        }
    }
    taken
}

/// Puts files into the output folder by way of the scratch folder, which it removes when it is dropped.
struct Writer<'a> {
    emitter: &'a Emitter,
    out: &'a Folder,
    scratch: Folder,
    old: &'a Manifest,
}

/// Where the files of one folder of the site are written.
enum Place {
    Existing(Folder),
    /// The folder is filled in the scratch folder, and moved in afterwards.
    New(Folder),
}

impl Writer<'_> {
    fn place(&self, folder: &str, new_folders: &BTreeSet<&str>) -> Result<Place, Fatal> {
        match new_folders.contains(folder) {
            true => self.scratch.create_folder(url::join(NEW, folder)).map(Place::New),
            false => self.out.create_folder(folder).map(Place::Existing),
        }
    }

    fn put(&self, place: &Place, name: &str, output: Output) -> Result<(), Fatal> {
        let (contents, own_name) = (Contents::of(self.emitter, output)?, url::name_of(name));
        match place {
            Place::Existing(folder) => {
                self.replace(folder, own_name, &contents, self.old.files.contains(name))
            }
            Place::New(folder) => contents.write_to(folder, own_name),
        }
    }

    /// Writes a file whole. One that `may_exist` is left untouched if it would not change.
    fn replace(
        &self,
        folder: &Folder,
        name: &str,
        contents: &Contents,
        may_exist: bool,
    ) -> Result<(), Fatal> {
        if may_exist && contents.are_in(folder, name) {
            return Ok(());
        }
        let draft = rayon::current_thread_index().map_or("main".into(), |index| index.to_string());
        contents.write_to(&self.scratch, &draft)?;
        self.scratch.rename(&draft, folder, name)
    }

    fn move_in(&self, new_folders: &BTreeSet<&str>) -> Result<(), Fatal> {
        for name in new_folders.iter().filter(|name| !new_folders.contains(url::folder_of(name))) {
            let filled = url::join(NEW, name);
            // Where case is ignored, two names can be one folder, which has then moved already.
            if self.scratch.path().join(&filled).is_dir() {
                self.scratch.rename(&filled, self.out, name)?;
            }
        }
        Ok(())
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.out.discard(SCRATCH);
    }
}
