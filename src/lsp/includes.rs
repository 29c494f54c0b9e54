//! Includes as they stand in the source. The model keeps only what they yield.

use std::path::{Path, PathBuf};

use super::names::{self, covers};
use super::spelling::{Found, Spelling, found};
use bindery_base::diagnostic::Span;
use bindery_base::paths::normalize;
use bindery_link::{PageId, Site, Unit};

pub struct Include {
    /// The path as written.
    pub written: Span,
    /// The region that it names, or empty.
    pub region: String,
    pub path: PathBuf,
    pub document: PageId,
}

/// The include on the cursor's line.
pub fn at(site: &Site, point: &Span) -> Option<Include> {
    let on_line = within(site, names::document_of(site, &point.file.path)?, &names::whole_lines(point));
    on_line.into_iter().min_by_key(|include| !covers(&include.written, point))
}

/// Every include in the documents that have a file for which `is_wanted` holds.
pub fn around(site: &Site, is_wanted: impl Fn(&Path) -> bool) -> Vec<Include> {
    let mut found = Vec::new();
    for document in names::documents(site) {
        let (unit, included) = (site.unit(document), included_by(site.unit(document)));
        let files = unit.source.iter().filter(|_| !included.is_empty()).chain(&included);
        if files.clone().any(|path| is_wanted(path)) {
            let sources =
                files.filter(|path| Spelling::of(path).is_some()).filter_map(|path| names::read(site, path));
            found.extend(sources.flat_map(|file| within(site, document, &Span::whole(&file))));
        }
    }
    names::sort_distinct(&mut found, |include| &include.written);
    found
}

/// A BibTeX file is named and followed as an include is.
fn included_by(unit: &Unit) -> Vec<PathBuf> {
    unit.includes.iter().cloned().chain(bibtex_file(unit)).collect()
}

pub fn bibtex_file(unit: &Unit) -> Option<PathBuf> {
    Some(normalize(&unit.source.as_ref()?.parent()?.join(unit.meta.text("bibtex-file")?)))
}

/// The includes in `text` that the document did follow, which leaves out examples of the syntax.
fn within(site: &Site, document: PageId, text: &Span) -> Vec<Include> {
    let Some(spelling) = Spelling::of(&text.file.path) else { return Vec::new() };
    let included = included_by(site.unit(document));
    let include = |Found { name: written, value: region }| {
        let mut paths = candidates(site, &text.file.path, written.text());
        let by_end =
            || included.iter().find(|path| plain_end(written.text()).is_some_and(|end| path.ends_with(end)));
        let path = paths.find(|path| included.contains(path)).or_else(|| by_end().cloned())?;
        Some(Include { written: written.clone(), region, path, document })
    };
    found(spelling.includes, text).into_iter().filter_map(include).collect()
}

/// The folders from which an include's path may start, the likeliest first.
pub fn folders(site: &Site, file: &Path) -> Vec<PathBuf> {
    let document = names::document_of(site, file).and_then(|page| site.unit(page).source.as_deref());
    let beside = [Some(file), document].into_iter().flatten().filter_map(Path::parent).map(PathBuf::from);
    beside.chain(site.config.snippet_folders()).chain([site.config.content.clone()]).collect()
}

/// The files that a path may name. One that starts with `/` starts from the content.
pub fn candidates(site: &Site, file: &Path, written: &str) -> impl Iterator<Item = PathBuf> {
    let folders =
        if written.starts_with('/') { vec![site.config.content.clone()] } else { folders(site, file) };
    folders.into_iter().map(move |folder| normalize(&folder.join(written.trim_start_matches('/'))))
}

/// What follows an attribute or Antora's `module:family$`, if the path has one.
pub fn plain_end(written: &str) -> Option<&str> {
    let (_, end) = written.rsplit_once(['}', ':', '$'])?;
    Some(end.trim_start_matches('/')).filter(|end| !end.is_empty())
}
