//! The index of release notes.

use super::Site;
use crate::symbols::GeneratedPage;

/// The pages to add, given all that are written or merged.
pub fn pages(_site: &Site) -> Vec<GeneratedPage> {
    Vec::new()
}

/// Whether the site has any release notes.
pub fn any(site: &Site) -> bool {
    !site.config.site.release.is_empty()
}

pub fn is_release_note(_site: &Site, _page: super::PageId) -> bool {
    false
}
