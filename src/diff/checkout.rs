//! A commit's files in a scratch folder. Only those that are asked for are written, since a manual is often a
//! small part of a large repository.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashSet;
use tempfile::TempDir;

use super::git::{Entry, EntryKind, Repository};
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::{normalize, resolve_links};

/// Paths that it takes are those of the work tree.
pub struct Checkout {
    /// Stands for the root of the file system, so that a relative path out of the work tree stays within it.
    base: PathBuf,
    /// The repository, then the submodules that were needed.
    trees: Vec<Tree>,
    folders: FxHashSet<PathBuf>,
    _scratch: TempDir,
}

struct Tree {
    repository: Repository,
    unwritten: BTreeMap<PathBuf, Entry>,
}

impl Checkout {
    pub fn new(repository: Repository, commit: &str) -> Result<Checkout, Fatal> {
        let scratch =
            TempDir::with_prefix("bindery-").map_err(Fatal::io("write in", &std::env::temp_dir()))?;
        let marker = repository.top.join(".git");
        let mut checkout = Checkout {
            base: resolve_links(scratch.path()),
            trees: vec![Tree { unwritten: repository.entries(commit)?.into_iter().collect(), repository }],
            folders: FxHashSet::default(),
            _scratch: scratch,
        };
        // It tells the build how far the project reaches.
        checkout.create_folder(&marker)?;
        Ok(checkout)
    }

    /// Where a path of the work tree lies in the scratch folder.
    pub fn place(&self, path: &Path) -> PathBuf {
        let mut place = self.base.clone();
        place.extend(path.components().filter(|part| matches!(part, Component::Normal(_))));
        place
    }

    /// The reverse of [`Checkout::place`].
    pub fn original(&self, place: &Path) -> Option<PathBuf> {
        Some(self.trees[0].repository.top.ancestors().last()?.join(place.strip_prefix(&self.base).ok()?))
    }

    /// Writes the commit's files at and under these paths. Returns whether any was not there yet.
    pub fn fill(&mut self, mut wanted: Vec<PathBuf>) -> Result<bool, Fatal> {
        let mut wrote = false;
        let mut searched = 0;
        // Symbolic links and submodules lead on to further files.
        while searched < wanted.len() {
            let known = wanted.len();
            let mut tree = 0;
            while tree < self.trees.len() {
                let entries = self.trees[tree].take(&wanted);
                wrote |= !entries.is_empty();
                self.write(tree, entries, &mut wanted)?;
                tree += 1;
            }
            searched = known;
        }
        Ok(wrote)
    }

    /// Like [`Checkout::fill`], but leaves a folder empty.
    pub fn fill_shallow(&mut self, wanted: Vec<PathBuf>) -> Result<bool, Fatal> {
        let holds_files =
            |path: &PathBuf| self.trees.iter().any(|tree| tree.under(path).any(|file| file != path));
        let (mut folders, files): (Vec<_>, Vec<_>) = wanted.into_iter().partition(holds_files);
        folders.retain(|folder| !self.place(folder).exists());
        folders.iter().try_for_each(|folder| self.create_folder(folder))?;
        Ok(self.fill(files)? || !folders.is_empty())
    }

    /// Adds a file that the commit lacks.
    pub fn add(&mut self, path: &Path, content: &mut dyn Read) -> Result<(), Fatal> {
        self.create_folder(path.parent().unwrap_or(path))?;
        write_file(&self.place(path), content)
    }

    pub fn create_folder(&mut self, path: &Path) -> Result<(), Fatal> {
        if self.folders.insert(path.to_owned()) {
            let place = self.place(path);
            if !resolve_links(&place).starts_with(&self.base) {
                let error = io::Error::other("a symbolic link of the revision stands in its way");
                return Err(Fatal::io("make a scratch copy of", path)(error));
            }
            fs::create_dir_all(&place).map_err(Fatal::io("create", &place))?;
        }
        Ok(())
    }

    /// Adds to `wanted` where the symbolic links among `entries` lead.
    fn write(
        &mut self,
        tree: usize,
        mut entries: Vec<(PathBuf, Entry)>,
        wanted: &mut Vec<PathBuf>,
    ) -> Result<(), Fatal> {
        for (path, entry) in entries.extract_if(.., |(_, entry)| entry.kind == EntryKind::Submodule) {
            self.create_folder(&path)?;
            // One that is not checked out is empty for both builds.
            if let Ok(repository) = Repository::at(&path) {
                let unwritten = repository.entries(&repository.commit(&entry.object)?)?.into_iter().collect();
                self.trees.push(Tree { repository, unwritten });
            }
        }
        if entries.is_empty() {
            return Ok(());
        }
        entries
            .iter()
            .filter_map(|(path, _)| path.parent())
            .try_for_each(|folder| self.create_folder(folder))?;
        let mut next = entries.iter();
        self.trees[tree].repository.read_objects(entries.iter().map(|(_, entry)| &*entry.object), |content| {
            let (path, entry) = next.next().expect("one answer for each object");
            let place = self.place(path);
            if entry.kind == EntryKind::File {
                return write_stored(&place, path, content);
            }
            let target = io::read_to_string(content).map_err(Fatal::io("read the link", path))?;
            wanted.push(normalize(&path.with_file_name("").join(&target)));
            write_link(&place, &target)
        })
    }
}

impl Tree {
    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from = self.unwritten.range(folder.to_owned()..);
        from.map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }

    /// Removes the entries under these paths, and the links and submodules on the way to them.
    fn take(&mut self, wanted: &[PathBuf]) -> Vec<(PathBuf, Entry)> {
        let mut taken = Vec::new();
        for path in wanted {
            let found: Vec<PathBuf> = self.under(path).cloned().collect();
            let paths = found.iter().map(PathBuf::as_path).chain(path.ancestors());
            taken.extend(paths.filter_map(|path| self.unwritten.remove_entry(path)));
        }
        taken
    }
}

/// Git LFS stores only a pointer. Its size tells whether the file at `current` is still the one meant.
fn write_stored(place: &Path, current: &Path, content: &mut dyn Read) -> Result<(), Fatal> {
    const LONGEST_POINTER: u64 = 1024;
    let mut start = Vec::new();
    content.take(LONGEST_POINTER).read_to_end(&mut start).map_err(Fatal::io("read", current))?;
    let pointer = str::from_utf8(&start).ok().filter(|text| text.starts_with("version https://git-lfs."));
    let size = pointer
        .and_then(|text| text.lines().find_map(|line| line.strip_prefix("size ")?.parse::<u64>().ok()));
    let is_meant =
        |size: u64| fs::symlink_metadata(current).is_ok_and(|file| file.is_file() && file.len() == size);
    if size.is_some_and(is_meant) {
        return write_file(place, &mut fs::File::open(current).map_err(Fatal::io("read", current))?);
    }
    write_file(place, &mut start.chain(content))
}

/// Never replaces a file, nor follows a link at its name. Names that differ only in case may share one.
fn write_file(place: &Path, content: &mut dyn Read) -> Result<(), Fatal> {
    let written = match fs::File::create_new(place) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => io::copy(content, &mut io::sink()),
        created => created.and_then(|mut file| io::copy(content, &mut file)),
    };
    written.map(drop).map_err(Fatal::io("write", place))
}

#[cfg(unix)]
fn write_link(place: &Path, target: &str) -> Result<(), Fatal> {
    std::os::unix::fs::symlink(target, place).map_err(Fatal::io("write", place))
}

/// As Git does by default where there are no symbolic links.
#[cfg(not(unix))]
fn write_link(place: &Path, target: &str) -> Result<(), Fatal> {
    write_file(place, &mut target.as_bytes())
}
