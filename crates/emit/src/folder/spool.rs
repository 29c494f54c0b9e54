//! Bytes that wait on disk for their turn to be written.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

/// A file with no name, which is gone when it is dropped.
pub struct Spool(Mutex<File>);

/// Where some bytes are in the spool.
pub struct Ticket {
    start: u64,
    length: usize,
}

impl Spool {
    pub fn new(folder: &Path) -> io::Result<Self> {
        tempfile::tempfile_in(folder).map(|file| Spool(Mutex::new(file)))
    }

    pub fn put(&self, bytes: &[u8]) -> io::Result<Ticket> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let start = file.seek(SeekFrom::End(0))?;
        file.write_all(bytes)?;
        Ok(Ticket { start, length: bytes.len() })
    }

    /// Frees its space, for which the end of the build would otherwise wait.
    pub fn clear(&self) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).set_len(0)
    }

    /// The bytes, followed by `ending`.
    pub fn get(&self, &Ticket { start, length }: &Ticket, ending: &[u8]) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length + ending.len()];
        bytes[length..].copy_from_slice(ending);
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut bytes[..length])?;
        Ok(bytes)
    }
}
