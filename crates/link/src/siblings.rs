//! Links to what another tool publishes: beside this site, or under one of `external-paths`.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::missing::Missing;
use super::resolve::{Bound, starts_from_url};
use super::{Destination, PageId, Site};
use bindery_base::config::{Refusal, UrlStyle};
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
    /// A link that leads to nothing in this site is kept if `external-paths` covers its place, or
    /// if the site does not check such links.
    pub(super) fn or_beyond<'a>(
        &'a self,
        bound: Bound<'a>,
        from: PageId,
        written: &'a str,
        start: Option<&Path>,
    ) -> Bound<'a> {
        let is_unchecked = match &bound {
            Err(Missing::File { .. } | Missing::Unpublished) => {
                self.config.severity(Code::UndefinedLink).is_none()
            }
            Err(Missing::Refused(_)) => false,
            // It may be a file of the project, shown in the source browser.
            Ok(Destination::Outside(_)) if written.starts_with('.') => false,
            _ => return bound,
        };
        let is_kept = self.config.site.links.keep_outside
            && matches!(bound, Err(Missing::File { .. } | Missing::Refused(Refusal::Outside)));
        let is_beyond = |place: &str| place.starts_with("../") && (is_unchecked || is_kept);
        match self.place_from_root(from, written, start) {
            Some(place) if is_beyond(&place) || self.is_listed_as_external(&place) => {
                // An imported book names the pages of its siblings by their sources, as it does its own.
                let (path, ..) = url::split(&place);
                let is_html =
                    self.config.site.links.keep_outside && self.config.site.url_style == UrlStyle::Html;
                let page = path
                    .strip_suffix(".md")
                    .filter(|_| is_html)
                    .map(|stem| format!("{stem}.html{}", &place[path.len()..]));
                Ok(Destination::Sibling(page.unwrap_or(place)))
            }
            _ if is_unchecked => Ok(Destination::Outside(written.into())),
            _ => bound,
        }
    }

    /// The URL from the site's root, of the relative one that is `written` in the file `start`.
    pub(super) fn place_from_root(
        &self,
        from: PageId,
        written: &str,
        start: Option<&Path>,
    ) -> Option<String> {
        let first = self.config.site.links.lookup.first();
        let name = match start {
            _ if first.is_some_and(|&lookup| starts_from_url(lookup, url::split(written).0)) => {
                Some(self.page(from).address.url.to_string())
            }
            _ if self.config.site.files.flat => None,
            start => start.and_then(|file| self.content.name_of(file)),
        };
        url::from_root(
            &url::encode_path(url::folder_of(name.as_deref().unwrap_or(&self.unit(from).name))),
            written,
        )
    }

    /// The page of an AsciiDoc document that `external-paths` covers.
    pub(super) fn external_document(
        &self,
        from: PageId,
        path: &str,
        id: Option<&str>,
    ) -> Option<Destination<'_>> {
        let page = format!("{}.html", url::encode_path(path.strip_suffix(".adoc").unwrap_or(path)));
        let place =
            self.place_from_root(from, &page, None).filter(|place| self.is_listed_as_external(place))?;
        let fragment = id.filter(|id| !id.is_empty()).map(|id| format!("#{}", url::encode_fragment(id)));
        Some(Destination::Sibling(place + &fragment.unwrap_or_default()))
    }

    pub(super) fn is_external(&self, written: &str) -> bool {
        written.starts_with('/') && self.is_listed_as_external(written)
    }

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
    diagnostics
        .retain(|diagnostic| diagnostic.code != Code::OutsideLink || seen.insert(diagnostic.subject.clone()));
}
