//! The files that a build writes besides pages and copies. A page may link to them too.

use super::{Site, releases};
use bindery_base::url;

const IN_EVERY_SITE: &[&str] = &["404.html", "llms.txt", "objects.inv", "urls.txt", "_bindery/pages.html"];

impl Site {
    pub(super) fn writes_own_file(&self, name: &str) -> bool {
        let config = &self.config;
        let is_named = |setting| config.site_path(setting).is_ok_and(|own| own == name);
        let feed = config.site.releases.as_ref().and_then(|releases| releases.feed.as_ref());
        IN_EVERY_SITE.contains(&name)
            || name == "sitemap.xml" && config.base_url.as_deref().is_some_and(url::is_absolute)
            || releases::any(self) && feed.map_or(name == "releases.xml", is_named)
            || config.site.pdf.build && config.site.pdf.file.as_ref().is_some_and(is_named)
    }
}
