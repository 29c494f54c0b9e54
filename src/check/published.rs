//! Whether every URL of an earlier `urls.txt` still leads somewhere.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span, nearest};
use bindery_base::url;
use bindery_emit::Emitter;
use bindery_link::{Moved, Role, Site};

/// A suggestion is sought among this many ids of a page.
const CANDIDATES: usize = 2000;

/// One diagnostic for each page that is gone, and for each anchor that is gone from a page that is not.
pub fn lost_urls(emitter: &Emitter, list: &Arc<SourceFile>) -> Vec<Diagnostic> {
    let site = &emitter.site;
    let mut diagnostics = Vec::new();
    let mut lost_pages = FxHashSet::default();
    for line in Span::whole(list).lines() {
        let written = line.text().trim();
        if written.is_empty() || written.starts_with('#') {
            continue;
        }
        let lost = |url: &str, message| Diagnostic::new(Code::LostUrl, line.clone(), message).about(url);
        let Some(within) = within_site(site, written) else {
            let help = "list URLs from the site's root, or set `base-url` to what they start with";
            diagnostics.push(lost(written, format!("`{written}` is not a URL of this site")).with_help(help));
            continue;
        };
        let (page, _, fragment) = url::split(within);
        if lost_pages.contains(page) {
            continue;
        }
        let id = url::decode(fragment);
        match answering_file(emitter, &url::decode(page)) {
            None => {
                lost_pages.insert(page.to_owned());
                let diagnostic = lost(page, format!("the published page `{page}` is gone"));
                diagnostics.push(diagnostic.with_help(redirect_help(page, None)));
            }
            Some(file) if id.is_empty() || reaches(site, &file, &id) => {}
            Some(file) => {
                let diagnostic = lost(within, format!("the published anchor `{within}` is gone"));
                diagnostics.push(diagnostic.with_help(redirect_help(within, likely_place(site, &file, &id))));
            }
        }
    }
    diagnostics
}

/// The URL from the site's root. A list made by a crawler has whole URLs, or paths from the host's root.
fn within_site<'a>(site: &Site, written: &'a str) -> Option<&'a str> {
    let base = site.config.base_url.as_deref().unwrap_or("/");
    let base_path = site.config.base_path().unwrap_or("/");
    if written == base.trim_end_matches('/') {
        return Some("");
    }
    if url::is_absolute(written) {
        return written.strip_prefix(base).filter(|_| url::is_absolute(base));
    }
    Some([base_path, "/", "./"].iter().find_map(|start| written.strip_prefix(start)).unwrap_or(written))
}

/// The file that a static server gives for a path.
fn answering_file(emitter: &Emitter, path: &str) -> Option<String> {
    let files = if path.is_empty() || path.ends_with('/') {
        vec![format!("{path}index.html")]
    } else {
        vec![path.to_owned(), format!("{path}.html"), format!("{path}/index.html")]
    };
    files.into_iter().find(|file| emitter.output(file).is_some())
}

/// Whether a reader who asks for the id in this file gets to it, or to what an author put in its place.
fn reaches(site: &Site, file: &str, id: &str) -> bool {
    if site.redirects.anchor_target(file, id).is_some() {
        return true;
    }
    match (site.page_in_file(file), site.redirects.page_target(file)) {
        (Some(page), _) => site.unit(page).ids.get(id).is_some_and(|place| {
            // A book's front page forwards to its chapters, and its print page holds them all.
            page.sibling(place.page) == page || matches!(site.page(page).role, Role::Front | Role::Print)
        }),
        (None, Some(Moved::Page { page, id: None })) => reaches(site, &site.page(*page).address.file, id),
        // What a fragment means to a copied file or another site is not known here.
        (None, _) => true,
    }
}

/// The URL of the same id in another chapter, or of a like one.
fn likely_place(site: &Site, file: &str, id: &str) -> Option<String> {
    let page = match site.redirects.page_target(file) {
        Some(Moved::Page { page, .. }) => *page,
        _ => site.page_in_file(file)?,
    };
    let ids = &site.unit(page).ids;
    let near = || nearest(id, ids.keys().take(CANDIDATES).map(String::as_str));
    let id = if ids.contains_key(id) { id } else { near()? };
    let address = &site.page(page.sibling(ids[id].page)).address;
    Some(format!("{}#{}", url::relative("", &address.url), url::encode_fragment(id)))
}

fn redirect_help(old: &str, new: Option<String>) -> String {
    format!("restore it, or add `\"{old}\" = \"{}\"` to `[redirects]`", new.as_deref().unwrap_or("NEW URL"))
}
