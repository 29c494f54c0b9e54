//! Reading a repository through the `git` program. No command here changes it, uses the network, or runs a hook or
//! a filter.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, UNIX_EPOCH};

use rustc_hash::FxHashMap;

use bindery_base::config::enters_git;
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::is_plain;
use bindery_base::paths::display_path;
use bindery_base::program::git_command;

pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
    /// Where Git keeps a submodule that has no work tree at `top` any more.
    store: Option<PathBuf>,
}

/// One file of a commit.
pub struct StoredFile {
    pub kind: FileKind,
    pub object: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    File,
    SymbolicLink,
    Submodule,
}

impl Repository {
    pub fn at(top: &Path) -> Result<Repository, Fatal> {
        if !top.join(".git").exists() {
            let folder = display_path(top);
            return Err(Fatal::Usage(format!(
                "`{folder}` is not in a Git work tree, so it has no revisions"
            )));
        }
        Ok(Repository { top: top.to_owned(), store: None })
    }

    /// The submodule that `commit` had at `path`, if Git has kept it since it was moved or removed.
    pub fn former_submodule(&self, commit: &str, path: &Path) -> Option<Repository> {
        let settings =
            self.output(&["config", "-z", "--list", "--blob", &format!("{commit}:.gitmodules")]).ok()?;
        let name = settings.split('\0').find_map(|setting| {
            let (key, value) = setting.split_once('\n')?;
            key.strip_prefix("submodule.")?.strip_suffix(".path").filter(|_| self.top.join(value) == path)
        });
        let name = name.filter(|name| is_plain(name.as_ref()))?;
        let store = self.top.join(self.line(&["rev-parse", "--git-dir"]).ok()?).join("modules").join(name);
        store.is_dir().then(|| Repository { top: path.to_owned(), store: Some(store) })
    }

    /// The full name of the commit that `revision` stands for.
    pub fn commit(&self, revision: &str) -> Result<String, Fatal> {
        let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        let verified =
            |name: &str| self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", name]);
        // In two steps, since a revision such as `:/text` would swallow the suffix.
        let commit = verified(revision).and_then(|object| verified(&format!("{object}^{{commit}}")));
        commit.ok().filter(|name| !name.starts_with('^')).ok_or_else(|| {
            let top = display_path(&self.top);
            Fatal::Usage(if is_shallow {
                format!(
                    "the repository in `{top}` is a shallow clone, and lacks the revision `{revision}`; \
                     run `git fetch --unshallow`, or clone with a greater depth"
                )
            } else {
                format!(
                    "the repository in `{top}` has no revision `{revision}`; name a commit, branch or tag"
                )
            })
        })
    }

    /// Every file of a commit, by its path in the work tree.
    pub fn files(&self, commit: &str) -> Result<Vec<(PathBuf, StoredFile)>, Fatal> {
        let file = |record: &str| {
            let (fields, name) = record.split_once('\t')?;
            let kind = match fields.split(' ').next()? {
                "120000" => FileKind::SymbolicLink,
                "160000" => FileKind::Submodule,
                _ => FileKind::File,
            };
            let object = fields.rsplit(' ').next()?.to_owned();
            // Git would refuse to check out any other name.
            (is_plain(name.as_ref()) && !enters_git(name.as_ref()))
                .then(|| (self.top.join(name), StoredFile { kind, object }))
        };
        Ok(self
            .output(&["ls-tree", "-r", "-z", "--full-tree", commit])?
            .split('\0')
            .filter_map(file)
            .collect())
    }

    /// The files and whole folders of the work tree that Git ignores.
    pub fn ignored(&self) -> Result<Vec<PathBuf>, Fatal> {
        if self.store.is_some() {
            return Ok(Vec::new());
        }
        let names =
            self.output(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
        Ok(names.split_terminator('\0').map(|name| self.top.join(name)).collect())
    }

    /// Whether the file has been added to the index.
    pub fn tracks(&self, path: &Path) -> bool {
        let name = path.strip_prefix(&self.top).ok().and_then(Path::to_str);
        name.is_some_and(|name| {
            self.output(&["--literal-pathspecs", "ls-files", "--", name]).is_ok_and(|found| !found.is_empty())
        })
    }

    /// The object of each file that a filter of the user's has checked out, and that nobody has touched since.
    /// The stored form of such a file, which may be encrypted, says nothing of what a page showed.
    pub fn filtered(&self) -> Result<FxHashMap<PathBuf, String>, Fatal> {
        let filters =
            self.output(&["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
        if self.store.is_some() || filters.lines().all(|key| key.starts_with("filter.lfs.")) {
            return Ok(FxHashMap::default());
        }
        // Each record is `MODE OBJECT STAGE\tNAME\0`, and then five lines that say how Git last saw the file.
        let index = self.output(&["ls-files", "-z", "--stage", "--debug", ":(exclude,attr:!filter)"])?;
        let parts: Vec<&str> = index.split('\0').collect();
        let untouched = |pair: &[&str]| {
            let (fields, name) = pair[0].lines().last()?.split_once('\t')?;
            let (seconds, nanoseconds) = pair[1].split_once("mtime: ")?.1.lines().next()?.split_once(':')?;
            let seen = UNIX_EPOCH + Duration::new(seconds.parse().ok()?, nanoseconds.parse().ok()?);
            let path = self.top.join(name);
            let object = fields.split(' ').nth(1)?.to_owned();
            (path.symlink_metadata().ok()?.modified().ok()? == seen).then_some((path, object))
        };
        Ok(parts.windows(2).filter_map(untouched).collect())
    }

    /// Hands the content of each file of `commit` to `receive`, in order.
    pub fn read_files(
        &self,
        commit: &str,
        files: &[(PathBuf, StoredFile)],
        mut receive: impl FnMut(&Path, &StoredFile, &mut dyn Read) -> Result<(), Fatal>,
    ) -> Result<(), Fatal> {
        let failure = |error| Fatal::io("read a revision from", &self.top)(error);
        // From a file, so that neither side of a pipe can wait for the other.
        let mut names = tempfile::tempfile().map_err(failure)?;
        let list: String = files.iter().flat_map(|(_, file)| [&file.object, "\n"]).collect();
        names.write_all(list.as_bytes()).and_then(|()| names.rewind()).map_err(failure)?;
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut child =
            command.stdin(names).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map_err(cannot_run)?;
        let mut answers = BufReader::with_capacity(1 << 16, child.stdout.take().expect("it is piped"));
        let result = files.iter().try_for_each(|(path, file)| {
            let mut header = String::new();
            answers.read_line(&mut header).map_err(failure)?;
            let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let mut content = answers.by_ref().take(size.ok_or_else(|| self.lacks(commit, path))?);
            receive(path, file, &mut content)?;
            io::copy(&mut content, &mut io::sink()).map_err(failure)?;
            answers.skip_until(b'\n').map(drop).map_err(failure)
        });
        drop(answers);
        child.wait().map_err(failure)?;
        result
    }

    fn lacks(&self, commit: &str, path: &Path) -> Fatal {
        let (path, top) = (display_path(path), display_path(&self.top));
        Fatal::Usage(format!(
            "the repository lacks `{path}` as it was then, and Bindery fetches nothing; in a partial clone, run \
             `git diff --stat {commit}` in `{top}` first, or clone without `--filter`"
        ))
    }

    fn line(&self, arguments: &[&str]) -> Result<String, Fatal> {
        Ok(self.output(arguments)?.trim_end().to_owned())
    }

    fn output(&self, arguments: &[&str]) -> Result<String, Fatal> {
        let output = self.command(arguments).output().map_err(cannot_run)?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(Fatal::Usage(format!("`git {}` failed: {}", arguments[0], complaint.trim())));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = git_command(self.store.as_ref().unwrap_or(&self.top));
        if self.store.is_some() {
            command.args(["--git-dir=.", "--work-tree=."]);
        }
        command.args(arguments);
        command
    }
}

fn cannot_run(error: io::Error) -> Fatal {
    Fatal::io("run", "git".as_ref())(error)
}
