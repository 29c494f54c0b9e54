//! Where a page is published.
//!
//! A page's *path* is `a/b.html` whatever the site's URL style, and identifies it. Its *address* is the
//! URL that links use, and the file that answers at that URL.

use std::sync::Arc;

use bindery_base::config::{Files, UrlStyle};
use bindery_base::paths::site_path;
use bindery_base::url;

#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// The page's URL from the site's root, not escaped. It may be empty or end in `/`.
    pub url: Arc<str>,
    /// The page's file, from the output folder.
    pub file: Arc<str>,
}

impl Address {
    /// The address that the site's style gives a path.
    pub fn styled(path: &Arc<str>, style: UrlStyle) -> Address {
        let stem = path.strip_suffix(".html").unwrap_or(path);
        match style {
            // Servers look for this very file.
            _ if &**path == "404.html" => Address { url: path.clone(), file: path.clone() },
            UrlStyle::Html => Address { url: path.clone(), file: path.clone() },
            _ if url::name_of(stem) == "index" => {
                Address { url: stem[..stem.len() - 5].into(), file: path.clone() }
            }
            UrlStyle::Folder => Address::folder(stem),
            UrlStyle::Extensionless => Address { url: stem.into(), file: path.clone() },
        }
    }

    /// The address with the site's `page-suffix` in place of `.html`.
    pub fn with_page_suffix(self, files: &Files) -> Address {
        let Some(suffix) = &files.page_suffix else { return self };
        let renamed = |name: Arc<str>| {
            name.strip_suffix(".html").map_or(name.clone(), |stem| [stem, &suffix.0].concat().into())
        };
        Address { url: renamed(self.url), file: renamed(self.file) }
    }

    /// `folder/`, stored as `folder/index.html`.
    pub fn folder(folder: &str) -> Address {
        Address { url: url::join(folder, "").into(), file: url::join(folder, "index.html").into() }
    }

    /// The address of a URL that an author wrote, from the site's root. `None` if it is not in the site.
    pub fn written(written: &str, style: UrlStyle) -> Option<Address> {
        let decoded = url::decode(written);
        if url::is_absolute(written) || written.contains(['#', '?']) || decoded.contains(char::is_control) {
            return None;
        }
        let name = site_path("", &decoded)?;
        Some(match style {
            _ if name.split('/').any(|part| part.starts_with('.')) => return None,
            _ if name.is_empty() || written.ends_with('/') => Address::folder(&name),
            _ if name.ends_with(".html") || name.ends_with(".htm") => {
                Address { url: (*name).into(), file: name.into() }
            }
            UrlStyle::Folder => Address::folder(&name),
            UrlStyle::Html | UrlStyle::Extensionless => {
                Address { file: format!("{name}.html").into(), url: name.into() }
            }
        })
    }
}

/// The path of the page that a source becomes. A README or its like is its folder's page unless there is an index.
pub fn page_path(name: &str, files: &Files, folder_has_index: impl FnOnce() -> bool) -> String {
    match files.is_folder_page(name) && !folder_has_index() {
        true => url::join(url::folder_of(name), "index.html"),
        false => format!("{}.html", files.without_suffix(name)),
    }
}
