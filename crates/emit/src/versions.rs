//! Several versions of one manual, side by side.
//!
//! Each version describes itself when it is built. `bindery versions` lists them in the folder above,
//! where the switcher of every version looks, so an old one is never built again. All of these files
//! are read by later Binderys and earlier themes: their fields may grow, but never change.

use std::cmp::Reverse;
use std::ffi::OsStr;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Generator;
use bindery_base::diagnostic::{Fatal, did_you_mean};
use bindery_base::html::escape;
use bindery_base::paths::display_path;
use bindery_base::source::Reader;
use bindery_base::url;
use bindery_link::releases::Version;
use bindery_link::{Address, Destination, Site};

const DESCRIPTION: &str = "_bindery/version.json";
/// The list of a version's pages, which the theme's `versions.js` reads.
const PAGES: &str = "_bindery/pages.js";

/// The text at the start of each file that `bindery versions` writes.
pub const MARK: &str = "Written by `bindery versions`.";

/// One built version.
#[derive(Deserialize, Serialize)]
struct Built {
    name: String,
    title: String,
    /// The escaped URL of its front page, from its folder.
    home: String,
}

/// What a version says of itself.
pub fn files(site: &Site) -> Vec<(String, Generator)> {
    let is_version = site.config.site.version.is_some();
    let files: [(&str, bool, Generator); 2] = [
        (DESCRIPTION, is_version, |emitter| Ok(description(&emitter.site).into_bytes())),
        // The switcher between languages reads this list too.
        (PAGES, is_version || !site.config.site.languages.is_empty(), |emitter| {
            Ok(pages(&emitter.site).into_bytes())
        }),
    ];
    files.into_iter().filter(|file| file.1).map(|(name, _, generate)| (name.to_owned(), generate)).collect()
}

fn name(site: &Site) -> &str {
    site.config.site.version.as_ref().map_or("", |version| &version.name)
}

fn description(site: &Site) -> String {
    let home = url::encode_path(&site.page(site.home()).address.url).into_owned();
    serde_json::json!(Built { name: name(site).into(), title: site.title().into(), home }).to_string() + "\n"
}

/// Redirects count, so that switching follows a page that has moved.
fn pages(site: &Site) -> String {
    let moved = site.redirects.pages.values().map(|(address, _)| address);
    let addresses = site.listed_pages().map(|page| &site.page(page).address).chain(moved);
    let urls: Vec<_> = addresses.map(|address| url::encode_path(&address.url)).collect();
    format!(
        "(window.binderyPages ??= {{}})[{}] = {};\nwindow.binderyMoves = {};\n",
        serde_json::json!(name(site)),
        serde_json::json!(urls),
        serde_json::json!(moves(site))
    )
}

/// Each old URL of a page or an anchor, and where it is now. An older version has it at the old one.
fn moves(site: &Site) -> Vec<(String, String)> {
    let redirects = &site.redirects;
    let written = |address: &Address, id: Option<&str>| match id {
        Some(id) => format!("{}#{}", url::encode_path(&address.url), url::encode_fragment(id)),
        None => url::encode_path(&address.url).into_owned(),
    };
    let pages = redirects.pages.values().map(|(address, moved)| (written(address, None), moved));
    let anchors = redirects.anchors.iter().flat_map(|(file, anchors)| {
        let page = site.page_in_file(file).map(|page| &site.page(page).address);
        let address = page.or(redirects.pages.get(file).map(|(address, _)| address));
        anchors.iter().filter_map(move |(id, moved)| Some((written(address?, Some(id)), moved)))
    });
    let within_site = anchors.chain(pages).filter_map(|(from, moved)| match moved.destination() {
        Destination::Page { page, id, .. } if !site.unit(page).meta.is_unlisted => {
            Some((from, written(&site.page(page).address, id)))
        }
        _ => None,
    });
    within_site.collect()
}

/// The versions in one folder, newest first.
pub struct Shelf {
    /// Each version, with the name of its folder.
    versions: Vec<(String, Built)>,
    latest: usize,
}

impl Shelf {
    /// Looks in each folder of `folder`. Unless one is named, the latest is the highest that is no preview.
    pub fn find(folder: &Path, latest: Option<&str>, reader: &Reader) -> Result<Shelf, Fatal> {
        let mut versions = Vec::new();
        for inner in reader.folders_in(folder) {
            let path = inner.join(DESCRIPTION);
            let Some(name) = inner.file_name().and_then(OsStr::to_str).filter(|_| path.is_file()) else {
                continue;
            };
            let built =
                reader.read_configured(&path).ok().and_then(|file| serde_json::from_str(&file.text).ok());
            let damaged = || Fatal::Usage(format!("`{}` is unreadable or damaged", display_path(&path)));
            let built: Built = built.ok_or_else(damaged)?;
            versions.push((name.to_owned(), built));
        }
        // A name with no number, such as `main`, is ahead of every release. Of several folders with one
        // version, such as `2.0` and a link `latest`, the one named after it is kept.
        versions.sort_by_cached_key(|(folder, Built { name, .. })| {
            let version = Version::find(name);
            (version.is_some(), Reverse(version), name.clone(), !folder.contains(name), folder.clone())
        });
        versions.dedup_by(|a, b| a.1.name == b.1.name);
        if versions.is_empty() {
            let folder = display_path(folder);
            return Err(Fatal::Usage(format!("no folder in `{folder}` holds a site built with `[version]`")));
        }
        let mut names = versions.iter().map(|(_, built)| built.name.as_str());
        let latest = match latest {
            None => names.position(|name| Version::find(name).is_some_and(|v| !v.is_preview())).unwrap_or(0),
            Some(latest) => names.clone().position(|name| name == latest).ok_or_else(|| {
                let help = did_you_mean(latest, names).map(|help| format!("; {help}"));
                Fatal::Usage(format!("there is no version `{latest}`{}", help.unwrap_or_default()))
            })?,
        };
        Ok(Shelf { versions, latest })
    }

    /// The versions' names, newest first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.versions.iter().map(|(_, built)| built.name.as_str())
    }

    pub fn latest(&self) -> &str {
        &self.versions[self.latest].1.name
    }

    /// The list for the switcher, and the page for readers without it, by name.
    pub fn files(&self) -> [(&'static str, String); 2] {
        let mut entries = Vec::new();
        let mut items = String::new();
        for (index, (folder, Built { name, home, .. })) in self.versions.iter().enumerate() {
            let folder = format!("{}/", url::encode_path(folder));
            let mark = if index == self.latest { " (latest)" } else { "" };
            let href = format!("{folder}{home}");
            items += &format!("<li><a href=\"{}\">{}</a>{mark}</li>\n", escape(&href), escape(name));
            entries.push(serde_json::json!({
                "name": name, "folder": folder, "home": home, "old": index > self.latest,
            }));
        }
        let list = serde_json::json!({ "latest": self.latest(), "versions": entries });
        let title = escape(&self.versions[self.latest].1.title);
        let page = format!(
            "<!doctype html><!-- {MARK} -->\n<html lang=\"en\"><meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <meta name=\"color-scheme\" content=\"light dark\">\n<title>Versions of {title}</title>\n\
             <style>body {{ font: 1rem/1.6 system-ui, sans-serif; margin: 2rem auto; max-width: 40rem; \
             padding: 0 1rem }}</style>\n<main><h1>Versions of {title}</h1>\n<ul>\n{items}</ul></main></html>\n"
        );
        [("versions.js", format!("// {MARK}\nwindow.binderyVersions = {list:#};\n")), ("versions.html", page)]
    }
}
