//! Links that point above the site's root, to a site that is published beside it.

use rustc_hash::FxHashSet;

use super::Site;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::url;

/// The start of a climbing URL that names the sibling site: `../std/` of `../std/vec.html#push`.
pub fn site_of(place: &str) -> &str {
    let path = url::split(place).0;
    let below = path.trim_start_matches("../");
    &path[..path.len() - below.len() + below.split_inclusive('/').next().map_or(0, str::len)]
}

impl Site {
    /// Whether `external-paths` or the `url` of a symbol source covers a URL from the host's or the site's root.
    pub(super) fn is_listed_as_external(&self, place: &str) -> bool {
        let site = &self.config.site;
        let of_symbols = site.symbols.iter().filter_map(|source| source.url.as_ref());
        site.external_paths.iter().chain(of_symbols).any(|prefix| url::is_under(place, prefix))
    }

    /// The warning for a link to `place` that an imported site keeps, unless `external-paths` covers it.
    pub(super) fn unlisted_sibling(&self, place: &str, span: &Span) -> Option<Diagnostic> {
        let config = &self.config;
        if !config.site.links.keep_outside || self.is_listed_as_external(place) {
            return None;
        }
        let site = site_of(place);
        let mut help =
            format!("if a site is published there, add `external-paths = [{site:?}]` to site.toml");
        if let Some(imported) = config.settings_files.iter().nth(1).filter(|_| config.site.import.is_none()) {
            help += &format!(", with `import = {:?}`", relative_path(&config.folder, &imported.path));
        }
        let message =
            format!("links to `{site}` point above the site's root, so they are kept and not checked");
        Some(Diagnostic::new(Code::OutsideLink, span.clone(), message).about(site).with_help(help))
    }
}

/// Keeps the first warning for each sibling site.
pub fn warn_once(diagnostics: &mut Vec<Diagnostic>) {
    let mut seen = FxHashSet::default();
    diagnostics.retain(|fault| fault.code != Code::OutsideLink || seen.insert(fault.subject.clone()));
}
