//! The list of the files in an output folder that are Bindery's. A built site has one, and so has an export.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use bindery_base::config::enters_git;
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;
use bindery_base::paths::{display_path, site_path};
use bindery_base::source::MANIFEST;

const VERSION: u32 = 1;

#[derive(Default, Deserialize, Serialize)]
pub struct Manifest {
    version: u32,
    pub files: BTreeSet<String>,
    /// The SHA-256 of each file as it was written. Only an export has these, since people edit its files.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub sha256: BTreeMap<String, String>,
}

impl Manifest {
    pub fn new(files: BTreeSet<String>) -> Manifest {
        Manifest { version: VERSION, files, sha256: BTreeMap::new() }
    }

    /// Reads the manifest called `name`, which is empty for a folder that Bindery has not written to.
    pub fn read(out: &Folder, name: &str) -> Result<Manifest, Fatal> {
        let path = out.path().join(name);
        let refuse = |why: &str| {
            Fatal::Usage(format!("`{}` {why}; empty the folder or choose another", display_path(&path)))
        };
        let bytes = match path.symlink_metadata() {
            Err(_) => return Ok(Manifest::default()),
            Ok(metadata) if !metadata.is_file() => return Err(refuse("is not a regular file")),
            Ok(_) => out.read(name)?,
        };
        // The list of an export once had no version, and was one name a line.
        let mut manifest = if name != MANIFEST && !bytes.starts_with(b"{") {
            Manifest::new(String::from_utf8_lossy(&bytes).lines().map(String::from).collect())
        } else {
            serde_json::from_slice(&bytes).map_err(|_| refuse("is damaged"))?
        };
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
