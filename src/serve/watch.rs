//! Waiting for a change to anything that the build read or looked for.
//!
//! Folders are watched rather than files, so a save by rename, and a file that is yet to appear, are
//! seen too. Events only wake the pipeline, which finds out for itself what has changed.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::event::ModifyKind;
use notify::{EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rustc_hash::FxHashSet;

use crate::diagnostic::Fatal;
use crate::link::Site;
use crate::source::Markup;

/// A save is several events; they are gathered until they pause for this long.
const QUIET: Duration = Duration::from_millis(2);
/// An editor that empties a file or moves it away has written the new one within this time.
const QUIET_AFTER_REMOVAL: Duration = Duration::from_millis(25);
const LONGEST_GATHERING: Duration = Duration::from_millis(500);

/// What changed, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Styles,
    /// Files that are only copied.
    Files,
    Pages,
}

pub struct Watcher {
    inner: RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    watched: FxHashSet<PathBuf>,
    /// What the build read or looked for, and the folders above.
    inputs: FxHashSet<OsString>,
    /// Folders in which any file matters.
    listed: FxHashSet<OsString>,
    project: PathBuf,
    out: PathBuf,
    /// A folder is newly watched, and may have changed before it was.
    is_behind: bool,
}

impl Watcher {
    pub fn new() -> Result<Self, Fatal> {
        let (sender, events) = channel();
        // Without this mask, the build's own reading would wake it.
        let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
        let inner = RecommendedWatcher::new(sender, config).map_err(|error| failure(&error))?;
        let (watched, inputs, listed, project, out) = Default::default();
        Ok(Watcher { inner, events, watched, inputs, listed, project, out, is_behind: false })
    }

    /// Watches what the latest build depends on, and nothing else.
    pub fn follow<'a>(&mut self, site: &Site, inputs: impl Iterator<Item = &'a Path>) -> Result<(), Fatal> {
        (self.project, self.out) = (site.config.project.clone(), site.config.out.clone());
        self.inputs.clear();
        self.listed = site.content.folders.iter().map(|folder| folder.as_os_str().to_owned()).collect();
        let mut folders: FxHashSet<PathBuf> = site.content.folders.iter().cloned().collect();
        let looked_for = site.sources.watched().into_iter().chain(site.content.links.iter().cloned());
        let roots = site.content.roots.iter().map(|root| root.path.clone());
        for path in inputs.map(PathBuf::from).chain(looked_for).chain(roots) {
            self.add_input(&path, &mut folders);
        }
        for gone in self.watched.extract_if(|folder| !folders.contains(folder)) {
            let _ = self.inner.unwatch(&gone);
        }
        for folder in folders {
            if !self.watched.contains(&folder) {
                match self.inner.watch(&folder, RecursiveMode::NonRecursive) {
                    Ok(()) => drop(self.watched.insert(folder)),
                    Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => {
                        return Err(failure(&error));
                    }
                    // It is gone again, or is not ours to read.
                    Err(_) if folder.exists() => continue,
                    Err(_) => {}
                }
                self.is_behind = true;
            }
        }
        Ok(())
    }

    fn add_input(&mut self, path: &Path, folders: &mut FxHashSet<PathBuf>) {
        let is_walked = path.parent().is_some_and(|folder| self.listed.contains(folder.as_os_str()));
        if !self.inputs.insert(path.as_os_str().to_owned()) || is_walked && Markup::of(path).is_some() {
            return;
        }
        if path.is_dir() {
            self.listed.insert(path.as_os_str().to_owned());
            folders.insert(path.to_owned());
        }
        let above = path.ancestors().skip(1);
        self.inputs.extend(above.clone().map(|folder| folder.as_os_str().to_owned()));
        // The nearest folder sees the file change; those above it see that folder move.
        let existing = above.filter(|folder| folder.is_dir()).enumerate();
        let wanted = existing.take_while(|(up, folder)| *up == 0 || folder.starts_with(&self.project));
        folders.extend(wanted.map(|(_, folder)| folder.to_owned()));
        if path.is_symlink()
            && let Ok(target) = path.canonicalize()
        {
            self.add_input(&target, folders);
        }
    }

    /// Blocks until something that matters has changed, and the events have paused.
    pub fn wait(&mut self) -> Change {
        let mut change = std::mem::take(&mut self.is_behind).then_some(Change::Files);
        let mut quiet = QUIET;
        while change.is_none() {
            let event = self.events.recv().ok().and_then(Result::ok);
            change = self.take(event, &mut quiet);
        }
        let deadline = Instant::now() + LONGEST_GATHERING;
        while Instant::now() < deadline
            && let Ok(event) = self.events.recv_timeout(quiet)
        {
            change = change.max(self.take(event.ok(), &mut quiet));
        }
        change.unwrap_or(Change::Pages)
    }

    /// Weighs an event, and sets how long to wait for the next.
    fn take(&mut self, event: Option<notify::Event>, quiet: &mut Duration) -> Option<Change> {
        let paths = event.iter().flat_map(|event| &event.paths);
        if let Some(input) = paths.into_iter().rfind(|path| self.inputs.contains(path.as_os_str())) {
            let is_written = input.metadata().is_ok_and(|file| file.len() > 0);
            *quiet = if is_written { QUIET } else { QUIET_AFTER_REMOVAL };
        }
        self.weigh(event)
    }

    /// What an event means. `None` stands for events that were lost.
    fn weigh(&mut self, event: Option<notify::Event>) -> Option<Change> {
        let Some(event) = event.filter(|event| !event.need_rescan()) else {
            self.forget(Path::new(""));
            return Some(Change::Pages);
        };
        if matches!(
            event.kind,
            EventKind::Remove(_) | EventKind::Create(_) | EventKind::Modify(ModifyKind::Name(_))
        ) {
            for path in &event.paths {
                if self.watched.contains(path) || self.inputs.contains(path.as_os_str()) {
                    self.forget(path);
                }
            }
        }
        event.paths.iter().filter_map(|path| self.change_at(path)).max()
    }

    /// A watch follows its folder when that is moved or removed, so it has to be made anew.
    fn forget(&mut self, folder: &Path) {
        for stale in self.watched.extract_if(|watched| watched.starts_with(folder)) {
            let _ = self.inner.unwatch(&stale);
        }
    }

    fn change_at(&self, path: &Path) -> Option<Change> {
        let name = path.file_name()?.to_string_lossy();
        let is_input = self.inputs.contains(path.as_os_str());
        let is_editors =
            name.starts_with(['.', '#']) || name.ends_with('~') || name.ends_with(".tmp") || name == "4913";
        let is_listed =
            self.listed.contains(path.parent()?.as_os_str()) && !is_editors && !path.starts_with(&self.out);
        match () {
            () if !is_input && !is_listed => None,
            () if name.ends_with(".css") => Some(Change::Styles),
            () if is_input || Markup::of(path).is_some() => Some(Change::Pages),
            () => Some(Change::Files),
        }
    }
}

fn failure(error: &notify::Error) -> Fatal {
    Fatal::Usage(format!("cannot watch for changes: {error}"))
}
