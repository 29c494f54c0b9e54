//! The one door for changing the file system, as [`Reader`](crate::source::Reader) is for reading a site.
//!
//! A [`Folder`] is either allowed by the [`Bounds`] or temporary, and no name leads out of it.
#![allow(clippy::disallowed_methods)]

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use tempfile::{TempDir, TempPath};

use crate::config::{Bounds, enters_git, named_file};
use crate::diagnostic::Fatal;
use crate::paths::resolve_links;

/// A folder that Bindery may write in. Its methods take relative names. They follow a symbolic link on the way to
/// a name only within the folder, and never follow one at the name itself.
pub struct Folder {
    /// The folder's absolute path, with its links resolved.
    path: PathBuf,
    /// This removes a temporary folder when it is dropped.
    temporary: Option<TempDir>,
}

impl Folder {
    /// The folder at a path that the user chose. It need not exist yet.
    pub fn named(bounds: &Bounds, path: &Path) -> Result<Folder, Fatal> {
        Ok(Folder { path: named_file(bounds, path)?, temporary: None })
    }

    /// A new, empty folder, which is removed when it is dropped.
    pub fn temporary() -> Result<Folder, Fatal> {
        let folder = TempDir::with_prefix("bindery-");
        let folder = folder.map_err(Fatal::io("create a folder in", &std::env::temp_dir()))?;
        Ok(Folder { path: resolve_links(folder.path()), temporary: Some(folder) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a path stays in the folder, once its links are followed. A user's `.git` does not count as inside.
    pub fn contains(&self, path: &Path) -> bool {
        resolve_links(path).strip_prefix(&self.path).is_ok_and(|within| self.allows(within))
    }

    fn allows(&self, name: &Path) -> bool {
        is_plain(name) && (self.temporary.is_some() || !enters_git(name))
    }

    /// The path of a name that stays in the folder. Every operation starts here.
    fn place(&self, name: &Path) -> Result<PathBuf, Fatal> {
        let path = self.path.join(name);
        let parent = name.parent().filter(|parent| !parent.as_os_str().is_empty());
        if self.allows(name) && parent.is_none_or(|parent| self.contains(&self.path.join(parent))) {
            return Ok(path);
        }
        Err(Fatal::io("use", &path)(io::Error::other("it leads out of the output folder")))
    }

    /// Creates a folder within this one, or this one for an empty name, unless it exists.
    pub fn create_folder(&self, name: impl AsRef<Path>) -> Result<Folder, Fatal> {
        let mut path = self.place(&name.as_ref().join("any"))?;
        path.pop();
        fs::create_dir_all(&path).map_err(Fatal::io("create", &path))?;
        Ok(Folder { path: resolve_links(&path), temporary: None })
    }

    /// Waits until no other process holds the folder, where the system can lock one. The result holds it.
    pub fn lock(&self) -> Option<File> {
        File::open(&self.path).ok().filter(|folder| folder.lock().is_ok())
    }

    /// Opens a regular file for reading. The result is `None` if nothing has that name.
    pub fn open(&self, name: impl AsRef<Path>) -> Result<Option<File>, Fatal> {
        let path = self.place(name.as_ref())?;
        let opened = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Ok(found) if !found.is_file() => Err(io::Error::other("it is not a regular file")),
            _ => File::open(&path),
        };
        opened.map(Some).map_err(Fatal::io("read", &path))
    }

    /// The bytes of a regular file.
    pub fn read(&self, name: impl AsRef<Path>) -> Result<Vec<u8>, Fatal> {
        let (file, mut bytes) = (self.open(&name)?.ok_or(ErrorKind::NotFound.into()), Vec::new());
        let read = file.and_then(|mut file| file.read_to_end(&mut bytes));
        read.map(|_| bytes).map_err(Fatal::io("read", &self.path.join(name)))
    }

    /// Creates an empty file, and its folder, in place of any that has the name. Use a [`Draft`] for a file that
    /// someone may be reading.
    pub fn create(&self, name: impl AsRef<Path>) -> Result<File, Fatal> {
        let path = self.place(name.as_ref())?;
        let created = File::create_new(&path).or_else(|error| {
            match error.kind() {
                ErrorKind::AlreadyExists => fs::remove_file(&path)?,
                _ => fs::create_dir_all(path.parent().unwrap_or(&self.path))?,
            }
            File::create_new(&path)
        });
        created.map_err(Fatal::io("write", &path))
    }

    /// Like [`Folder::create`], for a file with these bytes.
    pub fn write(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<(), Fatal> {
        self.create(&name)?.write_all(bytes).map_err(Fatal::io("write", &self.path.join(name)))
    }

    /// Creates a symbolic link. Where the system has none, the target becomes a file's text, as Git does it.
    pub fn link(&self, name: &Path, target: &str) -> Result<(), Fatal> {
        #[cfg(not(unix))]
        return self.write(name, target.as_bytes());
        #[cfg(unix)]
        std::os::unix::fs::symlink(target, self.place(name)?).map_err(Fatal::io("write", name))
    }

    /// Prepares to give a file these bytes in one step. It keeps its permissions, and must not be read-only.
    pub fn draft(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Draft, Fatal> {
        let path = self.place(name.as_ref())?;
        let folder = path.parent().unwrap_or(&self.path);
        let old = path.symlink_metadata().ok().filter(fs::Metadata::is_file).map(|old| old.permissions());
        let write = || {
            if old.as_ref().is_some_and(fs::Permissions::readonly) {
                return Err(io::Error::other("it is read-only"));
            }
            fs::create_dir_all(folder)?;
            // A new file gets the usual permissions, since a web server may have to read it.
            let mut file = tempfile::Builder::new()
                .prefix(".bindery-")
                .make_in(folder, |path| File::create_new(path))?;
            file.write_all(bytes)?;
            old.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
            Ok(file.into_temp_path())
        };
        Ok(Draft { written: write().map_err(Fatal::io("write", &path))?, path })
    }

    /// Moves a file or folder to a name in `other`.
    pub fn rename(&self, name: &str, other: &Folder, new_name: &str) -> Result<(), Fatal> {
        let path = other.place(new_name.as_ref())?;
        fs::rename(self.place(name.as_ref())?, &path).map_err(Fatal::io("write", &path))
    }

    /// Removes a file, if there is one within the folder, and the folders that this leaves empty.
    pub fn remove(&self, name: &str) -> Result<(), Fatal> {
        let Ok(path) = self.place(name.as_ref()) else { return Ok(()) };
        if path.is_file() {
            fs::remove_file(&path).map_err(Fatal::io("remove", &path))?;
        }
        let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != self.path);
        let _ = folders.try_for_each(fs::remove_dir);
        Ok(())
    }

    /// Removes as much as it can of a folder and all that it holds.
    pub fn discard(&self, name: &str) {
        let _ = self.place(name.as_ref()).map(fs::remove_dir_all);
    }
}

/// Whether a relative path stays within the folder that it starts from, unless a link leads it out.
pub fn is_plain(name: &Path) -> bool {
    name.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

/// The new bytes of a file, which wait beside it. Dropping a draft leaves the file as it was.
pub struct Draft {
    written: TempPath,
    path: PathBuf,
}

impl Draft {
    /// Like [`Folder::draft`], for the file that a path of the user's leads to. The bytes are on the disk before
    /// they replace the old ones, which may be the only copy.
    pub fn named(bounds: &Bounds, path: &Path, bytes: &[u8]) -> Result<Draft, Fatal> {
        let path = named_file(bounds, path)?;
        let folder = Folder { path: path.parent().unwrap_or(&path).to_owned(), temporary: None };
        let draft = folder.draft(path.file_name().unwrap_or_default(), bytes)?;
        let synced = File::options().write(true).open(&draft.written).and_then(|file| file.sync_all());
        synced.map(|()| draft).map_err(Fatal::io("write", &path))
    }

    /// Puts the new bytes in the file's place.
    pub fn commit(self) -> Result<(), Fatal> {
        self.written.persist(&self.path).map_err(|failure| Fatal::io("write", &self.path)(failure.error))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_a_folder() {
        let outer = Folder::temporary().unwrap();
        outer.write("private/key", b"secret").unwrap();
        let inner = outer.create_folder("out").unwrap();
        inner.link("folder".as_ref(), "../private").unwrap();
        inner.link("file".as_ref(), "../private/key").unwrap();
        let absolute = outer.path().join("private/key").display().to_string();
        for name in ["folder/key", "../private/key", "new/../../private/key", &absolute, ".git/config"] {
            assert!(inner.read(name).is_err() && inner.write(name, b"").is_err(), "{name}");
            assert!(inner.draft(name, b"").is_err() && inner.create_folder(name).is_err(), "{name}");
            inner.remove(name).unwrap();
        }
        assert!(inner.read("file").is_err() && inner.create_folder("folder").is_err());
        inner.write("file", b"new").unwrap();
        assert_eq!(inner.read("file").unwrap(), b"new");
        assert_eq!(outer.read("private/key").unwrap(), b"secret");
    }
}
