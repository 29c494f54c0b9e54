//! From a file's bytes to the text that every later stage sees.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use super::ReadError;
use crate::diagnostic::{SourceFile, Span, printable};

/// UTF-8 with no byte-order mark, `\n` at line ends, and a visible sign for each control character.
pub fn decode(path: &Path, bytes: Vec<u8>) -> Result<Arc<SourceFile>, ReadError> {
    let mut text = String::from_utf8(bytes).map_err(|error| {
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
    if let Cow::Owned(shown) = printable(&text) {
        text = shown;
    }
    Ok(SourceFile::new(path, text))
}
