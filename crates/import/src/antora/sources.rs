//! A playbook's `content.sources`: the components among them that lie on disk.

use std::path::PathBuf;

use globset::Glob;

use super::DESCRIPTOR;
use crate::Import;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::paths::normalize;
use bindery_base::tree::{self, Node};

/// The `antora.yml` of each, of which there is at least one. That of the site's start page comes first.
pub fn descriptors(import: &mut Import, playbook: &Node) -> Result<Vec<Node>, Diagnostic> {
    let mut descriptors = Vec::new();
    for source in playbook.items_at("content.sources") {
        let url = source.get("url").ok_or_else(|| source.fault("a content source needs a `url`"))?;
        let written = url.text()?;
        // A colon after a single letter ends the name of a drive.
        if written.find(':').is_some_and(|colon| colon > 1) {
            import.warn(&url.span, format!("`{written}` is not fetched, so its pages are missing"));
            continue;
        }
        let top = normalize(&import.folder.join(written.trim_start_matches("~+/")));
        let starts = source.get("start_paths").or(source.get("start_path"));
        for folder in start_folders(import, top, starts)? {
            let file = import.read(&folder.join(DESCRIPTOR), &starts.unwrap_or(url).span)?;
            descriptors.push(tree::parse(&file)?);
        }
    }
    if descriptors.is_empty() {
        let help = "check one out, and run Bindery in the folder of its `antora.yml`".to_owned();
        let sources = playbook.at("content.sources").unwrap_or(playbook);
        return Err(sources.fault("none of these content sources is on disk").with_help(help));
    }
    let start = playbook.text_at("site.start_page")?.and_then(|id| id.rsplit('@').next()?.split(':').next());
    descriptors.sort_by_key(|descriptor| super::name(descriptor).ok() != start);
    Ok(descriptors)
}

/// The folders under `top` that `starts` names. It may hold globs, and `!` in front of one takes folders away.
fn start_folders(import: &Import, top: PathBuf, starts: Option<&Node>) -> Result<Vec<PathBuf>, Diagnostic> {
    let Some(starts) = starts else { return Ok(vec![top]) };
    let mut chosen = Vec::new();
    for item in starts.items() {
        for pattern in item.text()?.split(", ").map(str::trim) {
            let mut folders = vec![top.clone()];
            for part in pattern.trim_start_matches('!').split('/') {
                if !part.contains(['*', '?', '{']) {
                    folders = folders.iter().map(|folder| normalize(&folder.join(part))).collect();
                    continue;
                }
                let glob = Glob::new(part).map_err(|error| item.fault(error.to_string()))?.compile_matcher();
                folders = folders.iter().flat_map(|folder| import.reader.folders_in(folder)).collect();
                folders.retain(|folder| folder.file_name().is_some_and(|name| glob.is_match(name)));
            }
            // A glob passes over folders that hold no component.
            folders.retain(|folder| {
                !pattern.contains('*') || import.reader.stat(&folder.join(DESCRIPTOR)).is_ok()
            });
            chosen.retain(|folder| !folders.contains(folder));
            chosen.extend(folders.into_iter().filter(|_| !pattern.starts_with('!')));
        }
    }
    Ok(chosen)
}
