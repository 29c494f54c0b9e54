//! Which changes of the file system matter to a build, and the folders in which they show.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use bindery_base::paths::{normalize, resolve_links};
use bindery_base::source::Markup;
use bindery_link::Site;

/// What changed, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Styles,
    /// Files that are only copied.
    Files,
    Pages,
}

#[derive(Default)]
pub struct Interests {
    /// The folders to watch, with their links resolved, since systems report a change by its real path.
    pub folders: FxHashSet<PathBuf>,
    /// Those of the folders that the build itself went through. The others were looked for after it.
    pub walked: FxHashSet<PathBuf>,
    pub project: PathBuf,
    /// What the build read or looked for, and the folders above.
    inputs: FxHashSet<OsString>,
    /// Folders in which any file matters.
    listed: FxHashSet<OsString>,
    out: PathBuf,
}

impl Interests {
    /// `inputs` are what the pipeline read or looked for.
    pub fn of<'a>(site: &Site, inputs: impl Iterator<Item = &'a Path>) -> Interests {
        let (config, content) = (&site.config, &site.content);
        let mut interests = Interests::within(&config.project);
        interests.out = config.out.clone();
        content.folders.iter().for_each(|folder| interests.list(folder));
        interests.walked = interests.folders.clone();
        let roots = content.roots.iter().map(|root| &root.path);
        roots.chain(&content.links).chain(&site.sources.watched()).for_each(|path| interests.add(path));
        for path in inputs {
            // Most inputs are pages, which their folder answers for.
            let is_listed = path.parent().is_some_and(|folder| interests.listed.contains(folder.as_os_str()));
            if is_listed && Markup::of(path).is_some() {
                interests.inputs.insert(path.into());
            } else {
                interests.add(path);
            }
        }
        interests
    }

    pub fn within(project: &Path) -> Interests {
        Interests { project: project.into(), ..Interests::default() }
    }

    /// Any file of the folder matters.
    pub fn list(&mut self, folder: &Path) {
        let real = resolve_links(folder);
        self.listed.extend([folder.into(), real.clone().into()]);
        self.folders.insert(real);
    }

    /// The path matters, and so does all that could change where it leads.
    fn add(&mut self, path: &Path) {
        if path.is_dir() {
            self.list(path);
        }
        let mut has_watcher = false;
        for step in path.ancestors() {
            if !self.inputs.insert(step.into()) {
                break;
            }
            let Some(folder) = step.parent().filter(|folder| folder.is_dir()).map(resolve_links) else {
                continue;
            };
            self.inputs.insert(folder.join(step.file_name().unwrap_or_default()).into());
            // A link that dangles comes to life when its target appears.
            if let Ok(target) = step.read_link() {
                self.add(&normalize(&folder.join(target)));
            }
            // The nearest folder sees the file change; those above it see that folder move.
            if !has_watcher || !self.project.starts_with(step) {
                self.folders.insert(folder);
            }
            has_watcher = true;
        }
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(path.as_os_str())
    }

    pub fn change_at(&self, path: &Path) -> Option<Change> {
        let name = path.file_name()?.to_string_lossy();
        let is_input = self.is_input(path);
        let is_editors = name.starts_with(['.', '#']) && name != ".gitignore"
            || name.ends_with('~')
            || name.ends_with(".tmp")
            || name == "4913";
        let is_output = !self.out.as_os_str().is_empty() && path.starts_with(&self.out);
        let is_listed = self.listed.contains(path.parent()?.as_os_str()) && !is_editors && !is_output;
        if !is_input && !is_listed {
            None
        } else if name.ends_with(".css") {
            Some(Change::Styles)
        } else if is_input || Markup::of(path).is_some() {
            Some(Change::Pages)
        } else {
            Some(Change::Files)
        }
    }
}
