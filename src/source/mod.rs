//! The first stage: finding files, reading them, and including one in another.

mod expanded;
mod include;
mod reader;
mod region;
mod walk;

pub use expanded::Expanded;
pub use include::{Includer, LineRange, Selection};
pub use reader::{Inputs, ReadError, Reader, Sources};
pub use region::is_marker;
pub use walk::{Content, ContentFile, MANIFEST, Markup};

use crate::config::{Config, Options};
use crate::diagnostic::{Fatal, SourceFile, Span};

/// Blocks or inline spans may nest this deep.
pub const MAX_NESTING: usize = 256;

/// Reads `site.toml`, if there is one.
pub fn load_config(options: &Options, reader: &Reader) -> Result<Config, Fatal> {
    let (root, path) = options.locate()?;
    let file = match reader.read_configured(&path) {
        Ok(file) => file,
        Err(ReadError::Missing) => SourceFile::new(path, ""),
        Err(error) => return Err(error.diagnostic("site.toml", &Span::of_path(&path)).into()),
    };
    Config::new(options, root, file)
}
