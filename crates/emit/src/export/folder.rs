//! Writing an export to a folder, without harm to what else is there.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use ring::digest::{Context, SHA256};

use super::Export;
use crate::folder::manifest::Manifest;
use crate::folder::refusals::in_the_way;
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::{Draft, Folder};
use bindery_base::paths::display_path;

/// The manifest of an export. Only a file that is still as it says is ever replaced.
const RECORD: &str = ".bindery-export";
/// The folder that keeps a copy of each replaced file that the record lists with no hash, since it may hold edits.
const REPLACED: &str = ".bindery-replaced";

/// Writes all of the files or none. Returns the folder in which replaced files were kept, if any were.
pub fn write(export: &Export, out: &Folder) -> Result<Option<PathBuf>, Fatal> {
    let _lock = out.create_folder("")?.lock();
    let old = Manifest::read(out, RECORD)?;
    let mut record = Manifest::new(old.files.iter().chain(export.files.keys()).cloned().collect());
    record.sha256 = old.sha256;
    let (mut changed, mut kept) = (Vec::new(), Vec::new());
    for (name, bytes) in &export.files {
        let path = out.path().join(name);
        let hash = |file: &mut dyn Read| sha256(file).map_err(Fatal::io("read", &path));
        let new = hash(&mut &bytes[..])?;
        let recorded = record.sha256.insert(name.clone(), new.clone());
        match out.open(name)?.map(|mut file| hash(&mut file)).transpose()? {
            Some(found) if found == new => continue,
            Some(_) if !old.files.contains(name) => return Err(in_the_way(&path)),
            Some(found) if recorded.is_none() => {
                // The hash in the path keeps one copy from replacing another.
                kept.push((Path::new(REPLACED).join(&found[..8]).join(name), out.read(name)?));
            }
            found @ Some(_) if found != recorded => {
                return Err(Fatal::Usage(format!(
                    "`{}` has changed since Bindery wrote it, and would be overwritten; move it away, or choose \
                     another folder with --out",
                    display_path(&path)
                )));
            }
            _ => {}
        }
        changed.push((name, bytes));
    }
    let copies = kept.iter().map(|(name, bytes)| out.draft(name, bytes));
    let files = changed.into_iter().map(|(name, bytes)| out.draft(name, bytes));
    let drafts = copies.chain(files).chain([out.draft(RECORD, &record.to_bytes())]);
    drafts.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Draft::commit)?;
    Ok((!kept.is_empty()).then(|| out.path().join(REPLACED)))
}

/// The SHA-256 of a stream, in hexadecimal.
pub fn sha256(stream: &mut dyn Read) -> io::Result<String> {
    let (mut context, mut block) = (Context::new(&SHA256), Vec::new());
    while stream.take(64 << 10).read_to_end(&mut block)? > 0 {
        context.update(&block);
        block.clear();
    }
    Ok(context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")).collect())
}
