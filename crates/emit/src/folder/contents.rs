//! The bytes of one output. A copied file may be larger than the memory, so it is never read whole.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};

use crate::{Emitter, Output};
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;

pub enum Contents<'a> {
    Rendered(Cow<'a, [u8]>),
    Copied(File),
}

impl<'a> Contents<'a> {
    pub fn of(emitter: &'a Emitter, output: Output<'a>) -> Result<Self, Fatal> {
        Ok(match output {
            Output::Copy(path) => Contents::Copied(emitter.open(path)?),
            output => Contents::Rendered(emitter.render(output)?),
        })
    }

    /// Whether `name` is a regular file with these bytes.
    pub fn are_in(&self, folder: &Folder, name: &str) -> bool {
        let Ok(Some(found)) = folder.open(name) else { return false };
        let compare = || -> io::Result<bool> {
            let length = found.metadata()?.len();
            Ok(match self {
                Contents::Rendered(bytes) => {
                    length == bytes.len() as u64 && starts_alike(&mut &bytes[..], &found)?
                }
                Contents::Copied(file) => {
                    length == file.metadata()?.len()
                        && starts_alike(&mut BufReader::with_capacity(64 << 10, file), &found)?
                }
            })
        };
        compare().unwrap_or(false)
    }

    pub fn write_to(&self, folder: &Folder, name: &str) -> Result<(), Fatal> {
        let mut file: &File = match self {
            Contents::Rendered(bytes) => return folder.write(name, bytes),
            Contents::Copied(file) => file,
        };
        let mut copy = folder.create(name)?;
        let copied = file.rewind().and_then(|()| io::copy(&mut file, &mut copy));
        copied.map(drop).map_err(Fatal::io("write", &folder.path().join(name)))
    }
}

/// Whether `other` starts with all of `file`.
fn starts_alike(file: &mut dyn BufRead, mut other: &File) -> io::Result<bool> {
    let mut block = Vec::new();
    loop {
        let own = file.fill_buf()?;
        block.resize(own.len(), 0);
        other.read_exact(&mut block)?;
        if own.is_empty() || own != block {
            return Ok(own.is_empty());
        }
        file.consume(block.len());
    }
}
