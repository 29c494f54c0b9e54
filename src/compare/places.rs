//! Where a URL leads, in terms that are the same for both sites.

use rustc_hash::FxHashMap;

use super::files::{Pair, is_generators_own};
use super::folder::Folder;
use bindery_base::paths::site_path;
use bindery_base::url;
use bindery_emit::href;
use bindery_link::{PageId, Site};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Place {
    /// A passage of a page, which several ids may lead to.
    Passage(PageId, usize),
    /// A file that the sites have under different names, by its name in the old one.
    File(String),
    Url(String),
}

pub struct Places<'a> {
    site: &'a Site,
    old: &'a Folder,
    /// For each file of either site that is compared, its pair and the passage that it starts at.
    files: FxHashMap<&'a str, (&'a Pair<'a>, usize)>,
    /// For each file that one site has a copy of under another name, one name for all the copies.
    copies: &'a FxHashMap<String, String>,
}

impl<'a> Places<'a> {
    pub fn new(
        site: &'a Site,
        old: &'a Folder,
        pairs: &'a [Pair],
        copies: &'a FxHashMap<String, String>,
    ) -> Self {
        let mut files = FxHashMap::default();
        for pair in pairs {
            for (&page, &start) in pair.pages.iter().zip(&pair.starts) {
                files.entry(&*site.page(page).address.file).or_insert((pair, start));
            }
            files.insert(pair.name, (pair, 0));
        }
        Places { site, old, files, copies }
    }

    /// Where a URL in the file `from` leads, after the new site's redirects, or else the old one's.
    pub fn of(&self, from: &str, url: &str) -> Place {
        let Some((mut file, mut id)) = self.within(from, url) else { return self.outside(from, url) };
        let redirects = &self.site.redirects;
        let moved = redirects.anchor_target(&file, &id).or(redirects.page_target(&file));
        let onward = match moved.and_then(|moved| href::at_url(self.site, "", &moved.destination())) {
            Some(url) => Some(("", url)),
            None => self.old.pages.get(&file).and_then(|page| Some((&*file, page.forwards_to.clone()?))),
        };
        if let Some((from, url)) = onward {
            let Some((next, next_id)) = self.within(from, &url) else { return self.outside(from, &url) };
            (file, id) = (next, if next_id.is_empty() { id } else { next_id });
        }
        let Some(&(pair, start)) = self.files.get(&*file) else {
            return match self.copies.get(&file) {
                Some(name) => Place::File(name.clone()),
                None => Place::Url(format!("/{file}#{id}")),
            };
        };
        match if id.is_empty() { Some(start) } else { pair.passage_with(&id) } {
            Some(passage) => Place::Passage(pair.pages[0], passage),
            None => Place::Url(format!("/{}#{id}", pair.name)),
        }
    }

    /// Whether a URL of the old site led nowhere, or only to one of the generator's own pages.
    pub fn was_dead(&self, from: &str, url: &str) -> bool {
        let lacks_id = |file: &String, id: &String| {
            let page = self.old.pages.get(file).filter(|page| page.forwards_to.is_none());
            !id.is_empty() && page.is_some_and(|page| !page.reading.ids.contains_key(id))
        };
        self.within(from, url).is_some_and(|(file, id)| {
            let is_own = is_generators_own(&file) && !self.files.contains_key(&*file);
            !self.old.files.contains_key(&file) || is_own || lacks_id(&file, &id)
        })
    }

    /// The file and id of a URL within the site.
    pub fn within(&self, from: &str, url: &str) -> Option<(String, String)> {
        let base = self.site.config.base_url.as_deref().unwrap_or("/");
        let base_path =
            base.split_once("//").and_then(|(_, rest)| Some(&rest[rest.find('/')?..])).unwrap_or(base);
        let (path, _, fragment) = url::split(url);
        let under = |base: &str| {
            path.strip_prefix(base.trim_end_matches('/'))
                .filter(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let path = match path {
            "" => from.to_owned(),
            _ if url::is_absolute(path) => {
                site_path("", &url::decode(under(base).filter(|_| base != base_path)?))?
            }
            _ if path.starts_with('/') => site_path("", &url::decode(under(base_path)?))?,
            // A browser stops climbing at the top of the host.
            _ if base_path == "/"
                && let Some(above) = url::climbing(url::folder_of(from), path) =>
            {
                site_path("", &url::decode(above.trim_start_matches("../")))?
            }
            _ => site_path(url::folder_of(from), &url::decode(path))?,
        };
        let is_known = |file: &String| {
            self.old.files.contains_key(file)
                || self.site.page_in_file(file).is_some()
                || self.site.redirects.page_target(file).is_some()
        };
        let files = [path.clone(), url::join(&path, "index.html"), format!("{path}.html")];
        let file = files.into_iter().find(is_known).unwrap_or(path);
        Some((file, url::decode(url::split_directive(fragment).0).into()))
    }

    fn outside(&self, from: &str, url: &str) -> Place {
        // A player's options and its privacy mode do not change the video.
        if let Some((_, video)) = url.split_once(".com/embed/").filter(|(host, _)| host.contains("youtube")) {
            return Place::Url(format!("youtube:{}", url::split(video).0));
        }
        let climbing = url::climbing(url::folder_of(from), url).filter(|_| !url::is_absolute(url));
        let base_path = self.site.config.base_path().map(|path| path.trim_matches('/'));
        let on_host = |above: &String| Some(format!("/{}", site_path(base_path?, above)?));
        let climbing = climbing.as_ref().and_then(on_host).or(climbing);
        Place::Url(url::decode(climbing.as_deref().unwrap_or(url).trim_end_matches(['#', '/'])).into())
    }
}
