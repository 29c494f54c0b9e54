//! A playbook's `content.sources`: the components among them that lie on disk.

use std::path::{Path, PathBuf};

use globset::Glob;
use regex::Regex;

use super::DESCRIPTOR;
use super::checkout::Checkout;
use crate::Import;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::paths::normalize;
use bindery_base::tree::{self, Node, Pair};

/// The `antora.yml` of each, of which there is at least one. That of the site's start page comes first.
pub fn descriptors(import: &mut Import, playbook: &Node) -> Result<Vec<Node>, Diagnostic> {
    let mut descriptors = Vec::new();
    for source in playbook.items_at("content.sources") {
        let url = source.get("url").ok_or_else(|| source.diagnostic("a content source needs a `url`"))?;
        let written = url.text()?;
        // A colon after a single letter ends the name of a drive.
        if written.find(':').is_some_and(|colon| colon > 1) {
            import.warn(&url.span, format!("`{written}` is not fetched, so its pages are missing"));
            continue;
        }
        let top = normalize(&import.folder.join(written.trim_start_matches("~+/")));
        if let Some(setting) = setting_against(import, &top, source, playbook)? {
            let message = "this leaves out the files that are checked out, and Bindery builds no others";
            import.require("files.private", &setting.key_span, message)?;
        }
        let starts = source.get("start_paths").or(source.get("start_path"));
        for folder in start_folders(import, top, starts)? {
            let file = import.read(&folder.join(DESCRIPTOR), &starts.unwrap_or(url).span)?;
            descriptors.push(tree::parse(&file)?);
        }
    }
    if descriptors.is_empty() {
        let help = "check one out, and run Bindery in the folder of its `antora.yml`".to_owned();
        let sources = playbook.at("content.sources").unwrap_or(playbook);
        return Err(sources.diagnostic("none of these content sources is on disk").with_help(help));
    }
    let start = playbook.text_at("site.start_page")?.and_then(|id| id.rsplit('@').next()?.split(':').next());
    descriptors.sort_by_key(|descriptor| super::name(descriptor).ok() != start);
    Ok(descriptors)
}

/// The setting, if there is one, by which Antora would not read a source from its work tree at `top`.
fn setting_against<'a>(
    import: &Import,
    top: &Path,
    source: &'a Node,
    playbook: &'a Node,
) -> Result<Option<&'a Pair>, Diagnostic> {
    let pairs = [source.entries()?, playbook.entries_at("content")?];
    let setting = |key: &str| pairs.into_iter().flatten().find(|pair| pair.key == key);
    let patterns = |pair: &'a Pair| {
        let texts = pair.node.items().iter().filter_map(|item| item.text().ok());
        // A comma within braces has no space after it.
        texts.flat_map(|text| text.split(if text.contains('{') { ", " } else { "," })).map(str::trim)
    };
    let uses_work_tree =
        |pair: &'a Pair| patterns(pair).any(|pattern| pattern == "." || pattern.eq_ignore_ascii_case("true"));
    if let Some(pair) = setting("worktrees").filter(|pair| !uses_work_tree(pair)) {
        return Ok(Some(pair));
    }
    let Some(branches) = setting("branches") else { return Ok(None) };
    let checkout = Checkout::around(top, import.trust);
    let mut is_chosen = false;
    for pattern in patterns(branches) {
        let bare = pattern.trim_start_matches('!');
        // Where no branch is known, any pattern may choose these files.
        let matches = checkout.as_ref().map_or(bare == pattern, |checkout| {
            matches!(bare, "HEAD" | ".") || matches_branch(bare, &checkout.branch)
        });
        is_chosen = if matches { bare == pattern } else { is_chosen };
    }
    Ok(Some(branches).filter(|_| !is_chosen))
}

/// A range such as `{0..9}` is taken for any number.
fn matches_branch(pattern: &str, branch: &str) -> bool {
    let range = Regex::new(r"[*+]\(\{\d+\.\.\d+\}\)|\{\d+\.\.\d+\}").expect("a valid pattern");
    let pattern = range.replace_all(pattern, "{[0-9],[0-9][0-9],[0-9][0-9][0-9]}");
    Glob::new(&pattern).is_ok_and(|glob| glob.compile_matcher().is_match(branch))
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
                let glob =
                    Glob::new(part).map_err(|error| item.diagnostic(error.to_string()))?.compile_matcher();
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
