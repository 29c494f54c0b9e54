//! The one door to the file system. It keeps reads inside the project, and records them.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use globset::GlobBuilder;
use walkdir::WalkDir;

use crate::config::{Config, normalize, resolve_links};
use crate::diagnostic::{Code, Diagnostic, SourceFile, Span};

const MAX_FILE_BYTES: u64 = 64 << 20;

/// The folders that content may read from.
#[derive(Default)]
pub struct Sources {
    roots: Vec<PathBuf>,
    watched: Mutex<BTreeSet<PathBuf>>,
}

impl Sources {
    pub fn new(config: &Config) -> Self {
        Sources { roots: config.readable_roots(), watched: Mutex::default() }
    }

    /// A reader for one unit of work, which is redone when anything it read changes.
    pub fn reader(&self) -> Reader<'_> {
        Reader { sources: self, inputs: Mutex::default() }
    }

    /// Records a path that the linker looked for. Linking is redone for every build, so no state is kept.
    pub fn watch(&self, path: &Path) {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner).insert(path.to_owned());
    }

    pub fn watched(&self) -> BTreeSet<PathBuf> {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Whether content may reach `path`, once its symbolic links are followed.
    pub fn allows(&self, path: &Path) -> bool {
        let real = resolve_links(path);
        let outside_git = |rest: &Path| !rest.iter().any(|name| name.eq_ignore_ascii_case(".git"));
        self.roots.iter().any(|root| real.strip_prefix(root).is_ok_and(outside_git))
    }
}

#[derive(Debug)]
pub enum ReadError {
    Missing,
    Outside,
    TooLarge,
    /// At the first bad byte.
    NotUtf8(Span),
    Io(io::Error),
}

impl ReadError {
    /// The fault of reading the file that was called `name` at `at`.
    pub fn diagnostic(self, name: &str, at: &Span) -> Diagnostic {
        let fault = |code, message| Diagnostic::new(code, at.clone(), message);
        match self {
            ReadError::Missing => fault(Code::Unreadable, format!("there is no file `{name}`")),
            ReadError::Outside => fault(Code::OutsideProject, format!("`{name}` lies outside the project"))
                .with_help(
                    "to publish from another folder, add it to `include-roots` in site.toml".to_owned(),
                ),
            ReadError::TooLarge => {
                fault(Code::Limit, format!("`{name}` passes the limit of 64 MiB for a source file"))
            }
            ReadError::NotUtf8(span) => {
                Diagnostic::new(Code::NotUtf8, span, format!("`{name}` is not UTF-8 text"))
                    .with_help("save the file as UTF-8".to_owned())
            }
            ReadError::Io(error) => fault(Code::Unreadable, format!("cannot read `{name}`: {error}")),
        }
    }
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
            _ => ReadError::Io(error),
        }
    }
}

/// Reads files, and remembers each that it read or looked for.
pub struct Reader<'a> {
    sources: &'a Sources,
    inputs: Mutex<Inputs>,
}

impl Reader<'_> {
    /// Reads a text file that content names, which must lie within the project.
    pub fn read(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        if !self.sources.allows(path) {
            self.depend_on(path);
            return Err(ReadError::Outside);
        }
        self.read_configured(path)
    }

    /// Reads a text file that `site.toml` or the command line names, wherever it lies.
    pub fn read_configured(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        let mut text = String::from_utf8(self.read_bytes(path)?).map_err(|error| {
            let at = error.utf8_error().valid_up_to();
            let file = SourceFile::new(path, String::from_utf8_lossy(error.as_bytes()));
            ReadError::NotUtf8(Span::new(&file, at..at + char::REPLACEMENT_CHARACTER.len_utf8()))
        })?;
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        if text.contains('\r') {
            text = text.replace("\r\n", "\n").replace('\r', "\n");
        }
        Ok(SourceFile::new(path, text))
    }

    /// Like [`Reader::read_configured`], for a binary file.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        let metadata = self.stat(path)?;
        if !metadata.is_file() {
            return Err(ReadError::Io(io::Error::other("it is not a regular file")));
        }
        if metadata.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        fs::File::open(path)?.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The files that a path or glob from `folder` names, in byte order. A path names itself if it exists.
    pub fn glob(&self, folder: &Path, pattern: &str) -> Result<Vec<PathBuf>, globset::Error> {
        let Some(wild) = pattern.find(['*', '?', '[', '{']) else {
            let path = normalize(&folder.join(pattern));
            return Ok(self.stat(&path).map(|_| path).into_iter().collect());
        };
        let (fixed, rest) = pattern.split_at(pattern[..wild].rfind('/').map_or(0, |slash| slash + 1));
        let matcher = GlobBuilder::new(rest).literal_separator(true).build()?.compile_matcher();
        let start = normalize(&folder.join(fixed));
        let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
        let mut files = self.walk(&start, depth);
        files.retain(|path| path.strip_prefix(&start).is_ok_and(|within| matcher.is_match(within)));
        Ok(files)
    }

    /// Every file under `folder`, in byte order, but for names that start with `.`.
    pub fn files_under(&self, folder: &Path) -> Vec<PathBuf> {
        self.walk(folder, usize::MAX)
    }

    fn walk(&self, folder: &Path, depth: usize) -> Vec<PathBuf> {
        self.depend_on(folder);
        let entries = WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
        let mut files = Vec::new();
        for entry in
            entries.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b".")).flatten()
        {
            if entry.file_type().is_dir() {
                self.depend_on(entry.path());
            } else {
                files.push(entry.into_path());
            }
        }
        files.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        files
    }

    /// Records a file or folder whose state matters although it is not read here.
    pub fn depend_on(&self, path: &Path) {
        let _ = self.stat(path);
    }

    /// Looks a path up, and records what was found.
    pub fn stat(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path);
        let stamp = Stamp::of(metadata.as_ref().ok()).settled();
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).0.push((path.to_owned(), stamp));
        metadata
    }

    pub fn into_inputs(self) -> Inputs {
        self.inputs.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a unit of work read or looked for, and the state it was in.
#[derive(Default)]
pub struct Inputs(Vec<(PathBuf, Stamp)>);

impl Inputs {
    /// Whether doing the work again would read the same.
    pub fn are_fresh(&self) -> bool {
        self.0.iter().all(|(path, stamp)| Stamp::of(fs::metadata(path).ok().as_ref()) == *stamp)
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().map(|(path, _)| path.as_path())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stamp {
    Missing,
    Present {
        modified: Option<SystemTime>,
        length: u64,
        identity: (u64, i64, i64),
    },
    /// Changed so lately that a further change might get the same time. Equal to no later look.
    Unsettled,
}

impl Stamp {
    fn of(metadata: Option<&Metadata>) -> Stamp {
        let Some(metadata) = metadata else { return Stamp::Missing };
        #[cfg(unix)]
        let identity = {
            use std::os::unix::fs::MetadataExt;
            (metadata.ino(), metadata.ctime(), metadata.ctime_nsec())
        };
        #[cfg(not(unix))]
        let identity = Default::default();
        Stamp::Present { modified: metadata.modified().ok(), length: metadata.len(), identity }
    }

    fn settled(self) -> Stamp {
        /// File times advance in ticks of the kernel's clock, which are at most this long.
        const TICK: Duration = Duration::from_millis(16);
        match self {
            Stamp::Present { modified: Some(time), .. } if time.elapsed().is_ok_and(|age| age < TICK) => {
                Stamp::Unsettled
            }
            stamp => stamp,
        }
    }
}
