//! The works that a document may cite.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::lsp::{includes, names};
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_link::Site;
use bindery_passes::bibtex::Bibliography;

/// The key of each, and its authors and year.
pub fn works(site: &Site, path: &Path) -> Vec<(String, String)> {
    let entries = |file: Arc<SourceFile>| -> Vec<_> {
        let (bibliography, _) = Bibliography::parse(&file.text);
        bibliography.entries().iter().map(|work| (work.key.clone(), work.label())).collect()
    };
    files(site, path).flat_map(entries).collect()
}

/// The key of a work in its BibTeX file.
pub fn cited_work(site: &Site, path: &Path, key: &str) -> Option<Span> {
    files(site, path).find_map(|file| {
        let opens_entry = |&(at, _): &(usize, &str)| {
            file.text[..at].trim_end().ends_with(['{', '('])
                && file.text[at + key.len()..].trim_start().starts_with(',')
        };
        let (at, _) = file.text.match_indices(key).find(opens_entry)?;
        Some(Span::new(&file, at..at + key.len()))
    })
}

/// The file that the settings or the document name, or else those of the content.
fn files(site: &Site, path: &Path) -> impl Iterator<Item = Arc<SourceFile>> {
    let configured = site.config.attributes.get("bibtex-file").cloned().flatten();
    let configured = configured.map(|name| site.config.path(&name));
    let own = || includes::bibtex_file(site.unit(names::document_of(site, path)?));
    let in_content =
        site.content.assets.iter().filter(|file| file.name.ends_with(".bib")).map(|file| file.path.clone());
    let paths: Vec<PathBuf> = configured.or_else(own).map_or_else(|| in_content.collect(), |path| vec![path]);
    paths.into_iter().filter_map(|path| names::read(site, &path))
}
