//! Reading a repository through the `git` program. No command here changes it, or runs a hook or a filter.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};

use bindery_base::diagnostic::Fatal;
use bindery_base::paths::display_path;

pub struct Repository {
    /// The top of the work tree.
    pub top: PathBuf,
}

/// One file of a commit.
pub struct Entry {
    pub kind: EntryKind,
    pub object: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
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
        Ok(Repository { top: top.to_owned() })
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
    pub fn entries(&self, commit: &str) -> Result<Vec<(PathBuf, Entry)>, Fatal> {
        let entry = |record: &str| {
            let (fields, name) = record.split_once('\t')?;
            let kind = match fields.split(' ').next()? {
                "120000" => EntryKind::SymbolicLink,
                "160000" => EntryKind::Submodule,
                _ => EntryKind::File,
            };
            let object = fields.rsplit(' ').next()?.to_owned();
            // Git would refuse to check out any other name.
            let is_plain =
                |part| matches!(part, Component::Normal(part) if !part.eq_ignore_ascii_case(".git"));
            Path::new(name).components().all(is_plain).then(|| (self.top.join(name), Entry { kind, object }))
        };
        Ok(self
            .output(&["ls-tree", "-r", "-z", "--full-tree", commit])?
            .split('\0')
            .filter_map(entry)
            .collect())
    }

    /// The files and whole folders of the work tree that Git ignores.
    pub fn ignored(&self) -> Result<Vec<PathBuf>, Fatal> {
        let names =
            self.output(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"])?;
        Ok(names.split_terminator('\0').map(|name| self.top.join(name)).collect())
    }

    /// Whether the file has been added to the index.
    pub fn tracks(&self, path: &Path) -> bool {
        let name = path.strip_prefix(&self.top).ok().and_then(Path::to_str);
        name.is_some_and(|name| self.output(&["ls-files", "--", name]).is_ok_and(|found| !found.is_empty()))
    }

    /// Hands the content of each object to `receive`, in order.
    pub fn read_objects<'a>(
        &self,
        objects: impl Iterator<Item = &'a str>,
        mut receive: impl FnMut(&mut dyn Read) -> Result<(), Fatal>,
    ) -> Result<(), Fatal> {
        let failure = |error| Fatal::io("read a revision from", &self.top)(error);
        // From a file, so that neither side of a pipe can wait for the other.
        let mut names = tempfile::tempfile().map_err(failure)?;
        let list: String = objects.flat_map(|object| [object, "\n"]).collect();
        names.write_all(list.as_bytes()).and_then(|()| names.rewind()).map_err(failure)?;
        let mut command = self.command(&["cat-file", "--batch", "--buffer"]);
        let mut child = command.stdin(names).stdout(Stdio::piped()).spawn().map_err(cannot_run)?;
        let mut answers = BufReader::with_capacity(1 << 16, child.stdout.take().expect("it is piped"));
        let result = list.lines().try_for_each(|object| {
            let mut header = String::new();
            answers.read_line(&mut header).map_err(failure)?;
            let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
            let size =
                size.ok_or_else(|| failure(io::Error::other(format!("the object {object} is missing"))))?;
            receive(&mut answers.by_ref().take(size))?;
            answers.skip_until(b'\n').map(drop).map_err(failure)
        });
        drop(answers);
        child.wait().map_err(failure)?;
        result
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
        let mut command = Command::new("git");
        command
            .args(["--literal-pathspecs", "-c", "core.fsmonitor=false"])
            .arg("-C")
            .arg(&self.top)
            .args(arguments);
        // Within a hook these name the outer repository, which is wrong for a submodule.
        command.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env_remove("GIT_INDEX_FILE");
        command
    }
}

fn cannot_run(error: io::Error) -> Fatal {
    Fatal::io("run", "git".as_ref())(error)
}
