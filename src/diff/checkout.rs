//! A commit's files in a scratch folder. Only those that are asked for are written, since a manual is often a
//! small part of a large repository.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{NoExpand, Regex};
use rustc_hash::FxHashMap;

use super::git::{FileKind, Repository, StoredFile};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;
use bindery_base::paths::{normalize, resolve_links};
use bindery_base::source::Sources;
use bindery_emit::export::sha256;

/// Its methods take the paths that files have in the work tree.
pub struct Checkout {
    /// This stands for the root of the file system, so that a relative path out of the work tree stays within it.
    scratch: Folder,
    /// The files as they are now.
    current: Sources,
    /// The repository, then the submodules that were needed.
    trees: Vec<Tree>,
    /// The submodules of which there is no repository.
    unknown: Vec<PathBuf>,
}

struct Tree {
    repository: Repository,
    commit: String,
    unwritten: BTreeMap<PathBuf, StoredFile>,
    /// What [`Repository::filtered`] found.
    filtered: FxHashMap<PathBuf, String>,
}

impl Checkout {
    pub fn new(repository: Repository, commit: &str, current: Sources) -> Result<Checkout, Fatal> {
        let marker = repository.top.join(".git");
        let trees = vec![Tree::new(repository, commit)?];
        let checkout = Checkout { scratch: Folder::temporary()?, current, trees, unknown: Vec::new() };
        // The marker tells the build how far the project reaches.
        checkout.create_folder(&marker)?;
        Ok(checkout)
    }

    pub fn repository(&self) -> &Repository {
        &self.trees[0].repository
    }

    /// The files and whole folders of which Git knows nothing, in the repository and in the submodules so far.
    pub fn untracked(&self) -> Result<Vec<PathBuf>, Fatal> {
        let ignored: Result<Vec<_>, _> = self.trees.iter().map(|tree| tree.repository.ignored()).collect();
        Ok([ignored?.concat(), self.unknown.clone()].concat())
    }

    /// Where a path of the work tree lies in the scratch folder.
    pub fn place(&self, path: &Path) -> PathBuf {
        self.scratch.path().join(scratch_name(path))
    }

    /// The reverse of [`Checkout::place`].
    pub fn original(&self, place: &Path) -> Option<PathBuf> {
        Some(self.repository().top.ancestors().last()?.join(place.strip_prefix(self.scratch.path()).ok()?))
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
                let mut files = self.trees[tree].take(&wanted);
                wrote |= !files.is_empty();
                for (path, file) in files.extract_if(.., |(_, file)| file.kind == FileKind::Submodule) {
                    self.add_submodule(tree, path, &file.object)?;
                }
                self.write(&self.trees[tree], &files, &mut wanted)?;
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

    /// Writes a file, which the commit may lack.
    pub fn add(&self, path: &Path, content: &mut dyn Read) -> Result<(), Fatal> {
        let mut file = self.scratch.create(scratch_name(path))?;
        io::copy(content, &mut file).map(drop).map_err(Fatal::io("make a scratch copy of", path))
    }

    pub fn create_folder(&self, path: &Path) -> Result<(), Fatal> {
        self.scratch.create_folder(scratch_name(path)).map(drop)
    }

    fn add_submodule(&mut self, parent: usize, path: PathBuf, commit: &str) -> Result<(), Fatal> {
        self.create_folder(&path)?;
        // A link that has taken the submodule's place may lead to any repository.
        let is_in_place = resolve_links(&path) == path && path.is_dir();
        // One that is not checked out is empty for both builds.
        if is_in_place && self.current.list(&path).is_some_and(|names| names.is_empty()) {
            return Ok(());
        }
        let parent = &self.trees[parent];
        let checked_out = Repository::at(&path).ok().filter(|_| is_in_place);
        match checked_out.or_else(|| parent.repository.former_submodule(&parent.commit, &path)) {
            Some(repository) => {
                let commit = repository.commit(commit)?;
                self.trees.push(Tree::new(repository, &commit)?);
            }
            None => self.unknown.push(path),
        }
        Ok(())
    }

    /// Adds to `wanted` where the symbolic links among `files` lead.
    fn write(
        &self,
        tree: &Tree,
        files: &[(PathBuf, StoredFile)],
        wanted: &mut Vec<PathBuf>,
    ) -> Result<(), Fatal> {
        if files.is_empty() {
            return Ok(());
        }
        tree.repository.read_files(&tree.commit, files, |path, file, content| {
            if file.kind == FileKind::SymbolicLink {
                let target = io::read_to_string(content).map_err(Fatal::io("read the link", path))?;
                let folder = path.parent().unwrap_or(path);
                wanted.push(normalize(&folder.join(&target)));
                self.create_folder(folder)?;
                return self.scratch.link(&scratch_name(path), &target);
            }
            let mut start = Vec::new();
            content.take(Sources::MAX_FILE_BYTES).read_to_end(&mut start).map_err(Fatal::io("read", path))?;
            let is_unchanged = tree.filtered.get(path) == Some(&file.object);
            let current = if is_unchanged { self.open(path) } else { self.large_file(path, &start) };
            match current {
                Some(mut current) => self.add(path, &mut current),
                None => self.add(path, &mut self.with_current_ident(path, start).chain(content)),
            }
        })
    }

    fn open(&self, path: &Path) -> Option<File> {
        self.current.find(path).ok().filter(|found| found.is_file())?;
        self.current.open(path).ok()
    }

    /// Git LFS stores only a pointer. Returns the file that is now at `path`, if it has the pointer's hash.
    fn large_file(&self, path: &Path, stored: &[u8]) -> Option<File> {
        let pointer = str::from_utf8(stored.strip_prefix(b"version https://git-lfs.")?).ok()?;
        let hash = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
        let mut file = self.open(path)?;
        (sha256(&mut file).ok()? == hash && file.rewind().is_ok()).then_some(file)
    }

    /// Git's `ident` attribute fills in `$Id$` on checkout. Both sites get the same value, so that it is no change.
    fn with_current_ident(&self, path: &Path, stored: Vec<u8>) -> io::Cursor<Vec<u8>> {
        static IDENTS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [r"\$Id\$", r"\$Id: [0-9a-f]{40,64} \$"].map(|ident| Regex::new(ident).expect("a valid pattern"))
        });
        let [empty, filled] = &*IDENTS;
        let current = empty.is_match(&stored).then(|| self.current.reader().read_bytes(path).ok()).flatten();
        io::Cursor::new(match current.as_ref().and_then(|current| filled.find(current)) {
            Some(ident) if !filled.is_match(&stored) => {
                empty.replace_all(&stored, NoExpand(ident.as_bytes())).into_owned()
            }
            _ => stored,
        })
    }
}

/// The name in the scratch folder of an absolute path.
fn scratch_name(path: &Path) -> PathBuf {
    path.components().filter(|part| matches!(part, Component::Normal(_))).collect()
}

impl Tree {
    fn new(repository: Repository, commit: &str) -> Result<Tree, Fatal> {
        let (unwritten, filtered) = (repository.files(commit)?.into_iter().collect(), repository.filtered()?);
        Ok(Tree { repository, commit: commit.into(), unwritten, filtered })
    }

    fn under<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let from = self.unwritten.range(folder.to_owned()..);
        from.map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }

    /// Removes the files under these paths, and the links and submodules on the way to them.
    fn take(&mut self, wanted: &[PathBuf]) -> Vec<(PathBuf, StoredFile)> {
        let mut taken = Vec::new();
        for path in wanted {
            let found: Vec<PathBuf> = self.under(path).cloned().collect();
            let paths = found.iter().map(PathBuf::as_path).chain(path.ancestors());
            taken.extend(paths.filter_map(|path| self.unwritten.remove_entry(path)));
        }
        taken
    }
}
