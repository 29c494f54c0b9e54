//! Finding a page by its source's name, in any case and from any folder, for the lookups `name` and `stem`.

use rustc_hash::FxHashMap;

use super::{PageId, Site};
use bindery_base::paths::site_path;
use bindery_base::source::Markup;
use bindery_base::url;

#[derive(Default)]
pub struct Index {
    by_path: FxHashMap<String, PageId>,
    /// The pages, by the last part of that path. `None` where several pages share it.
    by_last_part: FxHashMap<String, Option<PageId>>,
}

impl Index {
    fn of(site: &Site) -> Index {
        let mut index = Index::default();
        for page in site.pages().filter(|page| page.page == 0) {
            let path = logical_path(&site.unit(page).name);
            index
                .by_last_part
                .entry(url::name_of(&path).to_owned())
                .and_modify(|only| *only = None)
                .or_insert(Some(page));
            index.by_path.insert(path, page);
            // With the language that its file's name has, as `a.fr.md` does.
            if let Some(name) = site.unit(page).source.as_ref().and_then(|file| site.content.name_of(file)) {
                index.by_path.entry(logical_path(&name)).or_insert(page);
            }
        }
        index
    }
}

impl Site {
    /// The page that the source's name `written` stands for: from the folder of the page `from`, from that page
    /// taken as a folder, from the top of its language or of the content, or as the only one of that name.
    pub(super) fn page_by_name(&self, from: PageId, written: &str, has_extension: bool) -> Option<PageId> {
        let name = match Markup::of(written.as_ref()) {
            Some(_) if has_extension => written.to_owned(),
            None if !has_extension => format!("{}.md", written.trim_end_matches('/')),
            _ => return None,
        };
        let written = name.as_str();
        let index = self.derived.by_name.get_or_init(|| Index::of(self));
        let own = &*self.unit(from).name;
        let (own_path, rooted) = (logical_path(own), written.trim_start_matches('/'));
        let language = self.config.site.files.split_language(own).map(|(language, _)| language);
        let tries =
            [(url::folder_of(own), written), (url::folder_of(&own_path), written), (&own_path, written)];
        let tries = tries
            .into_iter()
            .filter(|_| rooted == written)
            .chain(language.into_iter().chain([""]).map(|top| (top, rooted)));
        let mut paths = tries.filter_map(|(folder, path)| site_path(folder, path));
        let alone = || *index.by_last_part.get(&logical_path(written))?;
        paths.find_map(|path| index.by_path.get(&logical_path(&path)).copied()).or_else(alone)
    }
}

/// `Docs/GNU As/_index.md` gives `docs/gnu-as`.
pub(super) fn logical_path(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let path = if matches!(url::name_of(stem), "index" | "_index") { url::folder_of(stem) } else { stem };
    path.to_lowercase().replace(' ', "-")
}
