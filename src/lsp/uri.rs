//! `file:` URIs.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use bindery_base::paths::{normalize, resolve_links};
use bindery_base::url;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

/// The path is `None` for a buffer that is no file, such as `untitled:1`.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let rest = url::decode(uri.0.strip_prefix("file:")?);
    let path = match rest.strip_prefix("//localhost/").or(rest.strip_prefix("///")) {
        Some(local) if cfg!(windows) => PathBuf::from(local),
        Some(local) => Path::new("/").join(local),
        // `file:/path`, or a share on another host.
        None => PathBuf::from(&*rest),
    };
    path.is_absolute().then(|| normalize(&path))
}

/// The file that a URI names, with its links resolved.
pub fn real_path(uri: &Uri) -> Option<PathBuf> {
    to_path(uri).map(|path| resolve_links(&path))
}

pub fn of_path(path: &Path) -> Uri {
    let mut path = path.to_string_lossy().into_owned();
    if cfg!(windows) {
        path = path.replacen(r"\\?\UNC\", r"\\", 1).replacen(r"\\?\", "", 1).replace('\\', "/");
    }
    let slashes = match path.bytes().take_while(|&byte| byte == b'/').count() {
        0 => "///",
        1 => "//",
        _ => "",
    };
    format!("file:{slashes}{}", utf8_percent_encode(&path, ESCAPED)).into()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_survives_the_round_trip() {
        let path = Path::new("/a b/寄存器#1%.md");
        assert_eq!(of_path(path).0, "file:///a%20b/%E5%AF%84%E5%AD%98%E5%99%A8%231%25.md");
        assert_eq!(to_path(&of_path(path)).as_deref(), Some(path));
        assert_eq!(to_path(&"file://localhost/a/../b.md".into()), to_path(&"file:/b.md".into()));
        assert_eq!(to_path(&"untitled:Untitled-1".into()), None);
    }
}
