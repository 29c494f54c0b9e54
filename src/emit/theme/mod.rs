//! Templates and assets: the built-in theme, and a site's overrides of it.

use super::{Emitter, Generator, forwarding};
use crate::config::Config;
use crate::diagnostic::Fatal;
use crate::html::escape;
use crate::link::{PageId, Site};
use crate::source::Reader;

pub struct Theme;

impl Theme {
    pub fn load(_config: &Config, _reader: &Reader) -> Result<Theme, Fatal> {
        Ok(Theme)
    }

    /// Whether the site has templates of its own, which may fail in rendering.
    pub fn is_customised(&self) -> bool {
        false
    }

    /// Each file that the theme adds, by its name in the site.
    pub fn assets(&self) -> impl Iterator<Item = (&str, &[u8])> {
        std::iter::empty()
    }

    /// The whole page around `content`.
    pub fn render_page(&self, emitter: &Emitter, page: PageId, content: String) -> Result<String, Fatal> {
        let title = escape(&emitter.site.page(page).title);
        let script = forwarding::anchor_script(&emitter.site, page);
        Ok(format!(
            "<!doctype html><meta charset=\"utf-8\"><title>{title}</title>{script}<main>{content}</main>"
        ))
    }
}

/// The 404 page, the sitemap and the like.
pub fn site_files(_site: &Site) -> Vec<(String, Generator)> {
    Vec::new()
}
