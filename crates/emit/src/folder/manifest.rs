//! The list of the files in an output folder that are Bindery's.

use std::collections::BTreeSet;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};

use bindery_base::config::enters_git;
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::{display_path, site_path};
use bindery_base::source::MANIFEST;

const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub struct Manifest {
    version: u32,
    pub files: BTreeSet<String>,
}

impl Manifest {
    pub fn new(files: BTreeSet<String>) -> Manifest {
        Manifest { version: VERSION, files }
    }

    /// Empty for a folder that Bindery has not written to.
    pub fn read(out: &Path) -> Result<Manifest, Fatal> {
        let path = out.join(MANIFEST);
        let refuse = |why: &str| {
            Fatal::Usage(format!("`{}` {why}; empty the folder or choose another", display_path(&path)))
        };
        match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Manifest::default()),
            Ok(metadata) if !metadata.is_file() => return Err(refuse("is not a regular file")),
            _ => {}
        }
        let bytes = fs::read(&path).map_err(Fatal::io("read", &path))?;
        let mut manifest: Manifest = serde_json::from_slice(&bytes).map_err(|_| refuse("is damaged"))?;
        if manifest.version > VERSION {
            return Err(refuse("was written by a later Bindery"));
        }
        manifest.files.retain(|name| {
            !name.is_empty() && site_path("", name).as_ref() == Some(name) && !enters_git(name.as_ref())
        });
        Ok(manifest)
    }

    /// Whether the folder had a manifest.
    pub fn was_stored(&self) -> bool {
        self.version > 0
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).unwrap_or_default()
    }
}
