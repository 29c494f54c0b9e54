//! Telling whether a file that the tool read is still as it was, on any machine.

use std::borrow::Cow;
use std::path::Path;

use ring::digest::{SHA256, digest};

use bindery_base::paths::normalize;
use bindery_base::source::{FREEZE, MANIFEST, ReadError, Reader};

/// After the name of a page, this stands for its front matter alone.
pub const FRONT_MATTER: &str = "#front-matter";

/// The state of the file at the path `name` from `root`: a digest of its text, or a word for why it has none.
/// A name that ends in `/` stands for the names in that folder.
pub fn state_of(root: &Path, name: &str, reader: &Reader) -> String {
    let path = normalize(&root.join(name.trim_end_matches(FRONT_MATTER)));
    let bytes = match name {
        _ if name.ends_with('/') => reader.stat(&path).map(|_| names_in(&path)),
        _ if name.ends_with(FRONT_MATTER) => reader.read(&path).map(|page| front_matter(&page.text).into()),
        _ => reader.read_bytes(&path),
    };
    match bytes {
        Ok(bytes) => digest_of(&bytes),
        Err(ReadError::Missing) => "absent".into(),
        Err(_) => "unreadable".into(),
    }
}

/// A short digest that a byte-order mark and the kind of line end do not change, since checkouts differ in those.
pub(crate) fn digest_of(bytes: &[u8]) -> String {
    let mut bytes = Cow::from(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes));
    if memchr::memchr(b'\r', &bytes).is_some() {
        bytes.to_mut().retain(|&byte| byte != b'\r');
    }
    digest(&SHA256, &bytes).as_ref()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

/// The text up to the line that ends its front matter, in any of Hugo's formats. That is all of it if none does.
pub(crate) fn front_matter(text: &str) -> &str {
    let text = text.trim_start();
    let marks = [("---", "\n---"), ("+++", "\n+++"), ("{{", ""), ("{", "\n}")];
    let end = marks.iter().find(|(start, _)| text.starts_with(start)).map_or("", |(_, end)| end);
    text.split_once(end).map_or(text, |(front, _)| front)
}

/// The names that every checkout has in a folder: none that Git ignores, and none that a build leaves there.
fn names_in(folder: &Path) -> Vec<u8> {
    let walk =
        ignore::WalkBuilder::new(folder).max_depth(Some(1)).git_global(false).git_exclude(false).build();
    let listed = walk.flatten().filter(|found| found.depth() == 1 && !found.path().join(MANIFEST).exists());
    let mut names: Vec<String> =
        listed.map(|found| found.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| name != FREEZE && name != "__pycache__");
    names.sort();
    names.join("\n").into_bytes()
}
