//! The bytes of one output. A copied file may be larger than the memory, so it is never read whole.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;

use crate::{Emitter, Output};
use bindery_base::diagnostic::Fatal;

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

    /// Whether `path` is a regular file with these bytes.
    pub fn are_in(&self, path: &Path) -> bool {
        let compare = || -> io::Result<bool> {
            let found = path.symlink_metadata()?;
            let has_length = |length: u64| found.is_file() && found.len() == length;
            Ok(match self {
                Contents::Rendered(bytes) => has_length(bytes.len() as u64) && fs::read(path)? == **bytes,
                Contents::Copied(file) => {
                    has_length(file.metadata()?.len()) && starts_alike(file, File::open(path)?)?
                }
            })
        };
        compare().unwrap_or(false)
    }

    pub fn write_to(&self, path: &Path) -> io::Result<()> {
        match self {
            Contents::Rendered(bytes) => fs::write(path, bytes),
            Contents::Copied(file) => {
                let mut file: &File = file;
                file.rewind()?;
                io::copy(&mut file, &mut File::create(path)?).map(drop)
            }
        }
    }
}

/// Whether `other` starts with all of `file`.
fn starts_alike(file: &File, mut other: File) -> io::Result<bool> {
    const BLOCK: usize = 64 << 10;
    let (mut file, mut block) = (BufReader::with_capacity(BLOCK, file), Vec::new());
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
