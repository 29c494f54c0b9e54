//! Renaming files and folders. Each path that leads to or from them is rewritten in the style that it has.

use std::path::{Path, PathBuf};

use super::Plan;
use crate::lsp::includes::{self, plain_end};
use crate::lsp::names::{self, Name, Use, locate};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::source::Markup;
use bindery_base::url;
use bindery_link::{Address, PageId, Site, page_path};
use bindery_model::Target;

/// A path before the rename, and after it.
type Move = (PathBuf, PathBuf);

struct Mover<'a> {
    site: &'a Site,
    moves: &'a [Move],
}

pub fn rename(site: &Site, moves: &[Move]) -> Plan {
    let mover = Mover { site, moves };
    let mut plan = Plan::default();
    for used in names::uses(site) {
        let (written, span) = (url::split(used.reference.target.written()).0, &used.reference.span);
        let Some(new) = mover.link(&used, written).filter(|new| *new != url::decode(written)) else {
            continue;
        };
        let is_url = !matches!(used.reference.target, Target::Document { .. } | Target::Download(_));
        let new =
            if is_url && (written.contains('%') || !written.contains(' ')) { escaped(&new) } else { new };
        match locate(span, written) {
            Some(span) => plan.edits.push((span, new)),
            // A generated page follows by itself.
            None if site.unit(used.page).source.is_none() && Markup::of(&span.file.path).is_none() => {}
            None => plan.unmended.push(span.clone()),
        }
    }
    for include in includes::around(site, |path| mover.is_moved(path)) {
        let file = &include.written.file.path;
        let mut folders = mover.folders([Some(file), site.unit(include.document).source.as_ref()]);
        folders.extend(site.config.snippet_folders().map(|folder| mover.follow(&folder)));
        match mover.respell(include.written.text(), &folders, &[mover.follow(&include.path)]) {
            Some(new) => plan.edits.push((include.written, new)),
            None if mover.is_moved(&include.path) => plan.unmended.push(include.written),
            None => {}
        }
    }
    plan.redirects = names::documents(site).flat_map(|document| mover.redirects(document)).collect();
    plan
}

impl Mover<'_> {
    fn follow(&self, path: &Path) -> Move {
        let moved =
            self.moves.iter().find_map(|(old, new)| Some(normalize(&new.join(path.strip_prefix(old).ok()?))));
        (path.to_owned(), moved.unwrap_or_else(|| path.to_owned()))
    }

    fn is_moved(&self, path: &Path) -> bool {
        self.moves.iter().any(|(old, _)| path.starts_with(old))
    }

    /// Where a file would lie if each mounted folder were within the content, as links see it.
    fn mounted(&self, (old, new): &Move) -> Move {
        let place = |path: &PathBuf| {
            self.site.content.name_of(path).map_or(path.clone(), |name| self.site.config.content.join(name))
        };
        (place(old), place(new))
    }

    /// The folders of these files, from which a path may start.
    fn folders(&self, files: [Option<&PathBuf>; 2]) -> Vec<Move> {
        let files = files.into_iter().flatten().map(|file| self.follow(file));
        let both = files.flat_map(|file| [self.mounted(&file), file]);
        both.map(|(old, new)| (folder_of(&old), folder_of(&new))).collect()
    }

    /// The new path of a link whose path is `written`, if it needs one.
    fn link(&self, used: &Use, written: &str) -> Option<String> {
        let site = self.site;
        let (file, document) = (Some(&used.reference.span.file.path), site.unit(used.page).source.as_ref());
        let starts = match used.reference.target {
            Target::Url(_) => [file, document],
            // The navigation and redirects start from the top of the content.
            Target::DocumentUrl(_) if file.is_some_and(|file| Markup::of(file).is_none()) => [None, None],
            Target::DocumentUrl(_) | Target::Download(_) | Target::Document { .. } => [document, file],
            _ => return None,
        };
        let written = Some(url::decode(written)).filter(|path| !path.is_empty())?;
        let targets = match used.name(site)? {
            Name::File(path) => vec![path],
            Name::Page(page) | Name::Id(page, _) => {
                let unit = site.unit(page);
                unit.source.iter().chain(&unit.includes).filter(|path| self.is_moved(path)).cloned().collect()
            }
            Name::Symbol(_) => return None,
        };
        if !targets.iter().chain(starts.into_iter().flatten()).any(|path| self.is_moved(path)) {
            return None;
        }
        let mut folders = self.folders(starts);
        // Where pages are folders, a link may start from the page's own URL.
        if site.page(used.page).address.url.ends_with('/') {
            let own = document.map(|file| self.mounted(&self.follow(file)));
            folders.extend(own.map(|(old, new)| (old.with_extension(""), new.with_extension(""))));
        }
        folders.push((site.config.content.clone(), site.config.content.clone()));
        let forms: Vec<Move> = targets.iter().flat_map(|target| self.forms(target)).collect();
        self.respell(&written, &folders, &forms).or_else(|| {
            // Only the link has moved. It still leads where it did, by whatever name.
            let target = |(old, _): &Move| normalize(&old.join(&*written));
            let exists = |folder: &&Move| {
                self.site
                    .content
                    .name_of(&target(folder))
                    .is_some_and(|name| site.resolve_from_root(&escaped(&name)).is_ok())
            };
            let folder = folders.iter().find(exists).filter(|_| !written.starts_with('/'))?;
            self.respell(&written, std::slice::from_ref(folder), &[(target(folder), target(folder))])
        })
    }

    /// Each way to name a file: as it is, without its extension, as a page, and by its folder.
    fn forms(&self, target: &Path) -> Vec<Move> {
        let real = self.follow(target);
        let (old, new) = self.mounted(&real);
        let mut forms = vec![real, (old.clone(), new.clone())];
        if Markup::of(target).is_some() {
            let is_index = |path: &Path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                url::name_of(&page_path(&name, &self.site.config.site.files, || false)) == "index.html"
            };
            let page = |path: &Path| {
                if is_index(path) { path.with_file_name("index.html") } else { path.with_extension("html") }
            };
            forms.push((old.with_extension(""), new.with_extension("")));
            forms.push((old.with_extension("html"), page(&new)));
            if is_index(&old) {
                forms.push((page(&old), page(&new)));
                forms.push((folder_of(&old), if is_index(&new) { folder_of(&new) } else { new }));
            }
        }
        forms
    }

    /// Finds the folder and form that `written` was made from, and makes it anew from what those have become.
    fn respell(&self, written: &str, folders: &[Move], forms: &[Move]) -> Option<String> {
        let root = [(self.site.config.content.clone(), self.site.config.content.clone())];
        let (lead, folders) = if written.starts_with('/') { ("/", &root[..]) } else { ("", folders) };
        let from_folder = folders.iter().find_map(|(from, to)| {
            let named = normalize(&from.join(written.trim_start_matches('/')));
            let (old, new) = forms.iter().find(|(old, _)| *old == named)?;
            if from == to && old == new || normalize(&to.join(written.trim_start_matches('/'))) == *new {
                return Some(written.to_owned());
            }
            let path = relative_path(to, new);
            let lead = if written.starts_with("./") && !path.starts_with('.') { "./" } else { lead };
            let end = if written.ends_with('/') && Markup::of(new).is_none() { "/" } else { "" };
            Some(format!("{lead}{path}{end}"))
        });
        // Some generators find a page by the end of its path, and an attribute may stand for the start.
        let by_end = || {
            let end = plain_end(written).unwrap_or(written);
            let (old, new) = forms.iter().find(|(old, _)| old.ends_with(end))?;
            let start = old.ancestors().nth(Path::new(end).components().count())?;
            let start = if new.starts_with(start) || end != written { start } else { &root[0].0 };
            new.starts_with(start)
                .then(|| format!("{}{}", &written[..written.len() - end.len()], relative_path(start, new)))
        };
        from_folder.or_else(by_end)
    }

    /// The old and new URL of each page of a document that moves within the site.
    fn redirects(&self, document: PageId) -> Vec<(String, String)> {
        let (site, unit) = (self.site, self.site.unit(document));
        // An importer gives every page a URL, which may well follow from its path as ours do.
        let by_path = Address::styled(&unit.pages[0].path, site.config.site.url_style);
        let follows_path = !["url", "slug"].iter().any(|key| unit.meta.values.contains_key(*key))
            && unit.pages[0].address.url.eq_ignore_ascii_case(&by_path.url);
        let source = unit.source.as_ref().filter(|source| follows_path && self.is_moved(source));
        let new = source.map(|source| self.follow(source).1).filter(|new| Markup::of(new).is_some());
        let Some(name) = new.and_then(|new| site.content.name_of(&new)) else { return Vec::new() };
        let index = site.page_named(&url::join(url::folder_of(&name), "index.html"));
        let front = page_path(&name, &self.site.config.site.files, || {
            index.is_some_and(|index| index != document && site.unit(index).source.is_some())
        });
        let stem = |path: &str| path.trim_end_matches(".html").to_owned();
        let redirect = |page: &bindery_link::Page| {
            let path = page.path.replacen(&stem(&unit.pages[0].path), &stem(&front), 1);
            let address = Address::styled(&path.into(), site.config.site.url_style);
            // The site's root always has a page.
            let is_freed = address != page.address && &*page.address.file != "index.html";
            // The importer has the last word on the new URL, so the redirect names the source.
            let target = if unit.meta.url.is_some() { &*name } else { &*address.url };
            is_freed.then(|| (url::relative("", &page.address.url), url::relative("", target)))
        };
        unit.pages.iter().filter_map(redirect).collect()
    }
}

fn folder_of(file: &Path) -> PathBuf {
    normalize(&file.with_file_name(""))
}

/// Escapes only what would end a URL or change its meaning, so that other scripts stay readable.
fn escaped(path: &str) -> String {
    path.chars()
        .map(|c| if " %#?()[]<>\"".contains(c) { format!("%{:02X}", c as u32) } else { c.into() })
        .collect()
}
