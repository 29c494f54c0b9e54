//! Writing an export to a folder, without harm to what else is there.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::Export;
use bindery_base::config::enters_git;
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::{display_path, resolve_links};

/// Lists the files that earlier exports wrote, one a line. Only those are ever replaced.
const RECORD: &str = ".bindery-export";

/// `out` is absolute, with its links resolved.
pub fn write(export: &Export, out: &Path) -> Result<(), Fatal> {
    let record = out.join(RECORD);
    let listed = fs::read_to_string(&record).unwrap_or_default();
    let mut own: BTreeSet<&str> = listed.lines().collect();
    let refuse = |path: &Path, why: &str| {
        Err(Fatal::Usage(format!(
            "`{}` {why}; move it away, or choose another folder with --out",
            display_path(path)
        )))
    };
    for (name, bytes) in &export.files {
        let path = out.join(name);
        if !resolve_links(&path).strip_prefix(out).is_ok_and(|within| !enters_git(within)) {
            return refuse(&path, "leads out of the output folder");
        }
        if !own.contains(name.as_str()) && path.exists() && !fs::read(&path).is_ok_and(|old| old == *bytes) {
            return refuse(&path, "was not written by Bindery and would be overwritten");
        }
    }
    own.extend(export.files.keys().map(String::as_str));
    put(&record, own.into_iter().flat_map(|name| [name, "\n"]).collect::<String>().as_bytes())?;
    export.files.iter().try_for_each(|(name, bytes)| put(&out.join(name), bytes))
}

/// Writes a file whole, under another name first. A link in its place is replaced, not followed.
fn put(path: &Path, bytes: &[u8]) -> Result<(), Fatal> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Fatal::io("create", folder))?;
    let scratch = tempfile::Builder::new()
        .prefix(".bindery-")
        .tempdir_in(folder)
        .map_err(Fatal::io("write", folder))?;
    let draft = scratch.path().join("draft");
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path)).map_err(Fatal::io("write", path))
}
