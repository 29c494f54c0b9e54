//! `urls.txt`: every page and anchor that a reader may have bookmarked.

use bindery_base::url;
use bindery_link::{Role, Site};

pub const FILE: &str = "urls.txt";

/// Escaped URLs from the site's root, sorted, one a line. The root itself is `./`.
pub fn render(site: &Site) -> String {
    let mut lines = Vec::new();
    let with_id = |page: &str, id: &str| format!("{}#{}", url::relative("", page), url::encode_fragment(id));
    for id in site.listed_pages() {
        let (unit, page) = (site.unit(id), site.page(id));
        lines.push(url::relative("", &page.address.url));
        if matches!(page.role, Role::Article | Role::Front) {
            let ids = unit.ids.iter().filter(|(_, place)| !place.internal);
            lines.extend(ids.map(|(id, place)| with_id(&unit.pages[place.page].address.url, id)));
        }
    }
    // Redirects are listed too, so that dropping one is noticed.
    let redirects = &site.redirects;
    lines.extend(redirects.pages.values().map(|(address, _)| url::relative("", &address.url)));
    for (file, anchors) in &redirects.anchors {
        let page = site.page_in_file(file).map(|page| &site.page(page).address);
        if let Some(address) = page.or(redirects.pages.get(file).map(|(address, _)| address)) {
            lines.extend(anchors.keys().map(|id| with_id(&address.url, id)));
        }
    }
    lines.sort_unstable();
    lines.join("\n") + "\n"
}
