//! Ids for a page that shows many documents, each of which has its own.

use rustc_hash::{FxHashMap, FxHashSet};

use bindery_link::{PageId, Site};

/// The ids on the print page, by page and id. With no id, it gives the first of the page.
pub struct PrintIds<'a>(FxHashMap<PageId, FxHashMap<Option<&'a str>, String>>);

impl<'a> PrintIds<'a> {
    /// An id that an earlier page has taken gets `-1`, `-2` and so on.
    pub fn of(site: &'a Site, pages: &[PageId]) -> Self {
        let mut taken = FxHashSet::default();
        let mut repeats: FxHashMap<&str, usize> = FxHashMap::default();
        let of_page = |&page: &PageId| {
            let mut ids = FxHashMap::default();
            for id in site.page(page).body.elements().filter_map(|element| element.id()) {
                let mut unique = id.to_owned();
                while !taken.insert(unique.clone()) {
                    unique =
                        format!("{id}-{}", repeats.entry(id).and_modify(|count| *count += 1).or_insert(1));
                }
                ids.entry(None).or_insert_with(|| unique.clone());
                ids.insert(Some(id), unique);
            }
            (page, ids)
        };
        PrintIds(pages.iter().map(of_page).collect())
    }

    pub fn get(&self, page: PageId, id: Option<&str>) -> Option<String> {
        let ids: &FxHashMap<Option<&str>, String> = self.0.get(&page)?;
        ids.get(&id).cloned()
    }
}
