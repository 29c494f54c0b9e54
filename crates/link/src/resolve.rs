//! Binding one reference.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::missing::Missing;
use super::{PageId, Published, Role, Site};
use bindery_base::config::{Lookup, Refusal};
use bindery_base::diagnostic::{Code, Severity};
use bindery_base::paths::{normalize, relative_path, site_path};
use bindery_base::source::{Markup, ReadError};
use bindery_base::url;
use bindery_model::{Reference, SymbolForm, Target};
use bindery_symbols::{self as symbols, SymbolId};

/// Where images from outside the content folder are copied to.
const OUTSIDE_FILES: &str = "_files";

/// What a reference leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Destination<'a> {
    /// Somewhere that this site does not answer for.
    Outside(Cow<'a, str>),
    Page {
        page: PageId,
        id: Option<&'a str>,
        /// The query and fragment as written. The query and a text directive are kept from it.
        suffix: &'a str,
    },
    /// An escaped URL from this site's root that is no page and no copy. It is in a site that is published beside
    /// this one if it starts with `../`, and is otherwise a file that the build or another tool makes, such as the sitemap.
    Sibling(String),
    /// A file that is copied to `name`. `suffix` is the query and fragment as written.
    File {
        name: String,
        path: PathBuf,
        suffix: &'a str,
    },
    Symbol(SymbolId),
    /// Brackets that are no link after all.
    Text,
}

pub(super) type Bound<'a> = Result<Destination<'a>, Missing>;

/// A URL within the site, taken apart.
#[derive(Clone, Copy)]
struct Parts<'a> {
    /// The fragment without any text directive, which is for the browser to find in the text.
    id: &'a str,
    /// The query and fragment, as written.
    suffix: &'a str,
    /// Shown in the page, as an image is, rather than followed.
    embedded: bool,
}

impl Site {
    /// Binds a reference on the page `from`. An `embedded` one, such as an image's, needs a file.
    pub fn resolve<'a>(&'a self, from: PageId, reference: &'a Reference, embedded: bool) -> Bound<'a> {
        let bound = self.resolve_target(from, reference, embedded);
        if matches!(&bound, Ok(Destination::File { name, .. }) if !embedded && !self.may_copy(name, reference))
        {
            return Err(Missing::Unpublished);
        }
        bound.or_else(|missing| {
            let written = match &reference.target {
                Target::Url(written) | Target::Id(written) if !embedded => written.trim_start_matches('#'),
                _ => return Err(missing),
            };
            self.named_anywhere(from, &url::decode(written)).ok_or(missing)
        })
    }

    /// Where a link on the page `from` takes a reader. It keeps a missing id if the site does not count that as an
    /// error, since a script of the page may add the id. An untranslated page cannot know a translation's ids.
    pub fn destination<'a>(&'a self, from: PageId, reference: &'a Reference) -> Option<Destination<'a>> {
        match self.resolve(from, reference, false) {
            Err(Missing::Anchor { page, id })
                if self.config.severity(Code::UndefinedAnchor) != Some(Severity::Error)
                    || self.untranslated_from(from).is_some() =>
            {
                let path = url::encode_path(&self.page(page).address.url);
                Some(Destination::Sibling(format!("{path}#{}", url::encode_fragment(&id))))
            }
            bound => bound.ok(),
        }
    }

    /// Whether a link may lead to the file `name`, which may have to be copied for it.
    fn may_copy(&self, name: &str, link: &Reference) -> bool {
        self.config.site.files.follow_rst_links
            || matches!(link.target, Target::Download(_))
            || self.asset_named(name).is_some()
            || Markup::in_site(&link.span.file.path, &self.config) == Some(Markup::Markdown)
    }

    fn resolve_target<'a>(&'a self, from: PageId, reference: &'a Reference, embedded: bool) -> Bound<'a> {
        let written_in = &*reference.span.file.path;
        let document = self.unit(from).source.as_deref();
        match &reference.target {
            Target::Url(url) if document.is_none() || !self.config.site.links.from_includer => {
                // In a release fragment or a generated page, a link may well start from the page.
                let from_page = document.is_none().then_some(None);
                let bound =
                    self.resolve_url(from, url, embedded, [Some(written_in)].into_iter().chain(from_page));
                self.or_beyond(bound, from, url, Some(written_in))
            }
            Target::Url(url) | Target::DocumentUrl(url) => {
                let bound = self.resolve_url(from, url, embedded, [document, Some(written_in)].into_iter());
                self.or_beyond(bound, from, url, document)
            }
            Target::Download(url) => {
                self.resolve_url(from, url, true, [document, Some(written_in)].into_iter())
            }
            Target::Name(name) => self.resolve_name(from, name).ok_or(Missing::Symbol),
            Target::Id(id) => self
                .anchor(from, id, "")
                .or_else(|missing| self.anchor(from, self.unit(from).id_titled(id).ok_or(missing)?, "")),
            Target::Document { path, id } => {
                let bound = self.resolve_document(from, path, id.as_deref(), written_in);
                bound.or_else(|missing| self.external_document(from, path, id.as_deref()).ok_or(missing))
            }
            Target::Symbol { name, scope, form } => match self.symbols.lookup(name, scope.as_deref(), form) {
                symbols::Lookup::Found(symbol) => Ok(Destination::Symbol(symbol)),
                _ if let Some(id) = self.symbols.removed(name, scope.as_deref(), form) => {
                    self.to_removed(from, id)
                }
                _ if let Some(url) = self.symbols.unlisted_url(name) => Ok(Destination::Outside(url.into())),
                symbols::Lookup::Text if *form == SymbolForm::Label => {
                    let id = Some(name.trim_matches('`')).filter(|_| self.config.site.links.labels_name_ids);
                    let found = id.and_then(|id| Some((self.document_with_id(from, id)?, id)));
                    found.map_or(Err(Missing::Label), |(page, id)| self.anchor(page, id, ""))
                }
                symbols::Lookup::Text => Ok(Destination::Text),
                symbols::Lookup::Failed => Err(Missing::Symbol),
            },
        }
    }

    /// Binds a URL that starts from the site's root, as those of `[redirects]` and `urls.txt` do.
    pub fn resolve_from_root<'a>(&'a self, written: &'a str) -> Bound<'a> {
        self.resolve_url(self.home(), written, false, [Some(&*self.config.content.join("index"))].into_iter())
    }

    /// Tries the URL from each of the files `starts`, where `None` is the page itself.
    fn resolve_url<'a, 'p>(
        &'a self,
        from: PageId,
        written: &'a str,
        embedded: bool,
        starts: impl Iterator<Item = Option<&'p Path>>,
    ) -> Bound<'a> {
        if url::is_absolute(written) {
            return Ok(Destination::Outside(written.into()));
        }
        let (path, _, fragment) = url::split(written);
        let parts = Parts { id: url::split_directive(fragment).0, suffix: &written[path.len()..], embedded };
        if path.is_empty() {
            return self.fragment(from, parts);
        }
        if self.is_external(written) {
            return Ok(Destination::Outside(written.into()));
        }
        let path = url::decode(path);
        let mut starts = Some(starts);
        let mut miss = Missing::File { name: None };
        for &lookup in &self.config.site.links.lookup {
            let bound = match lookup {
                Lookup::Source => {
                    match self.follow_each(from, starts.take().into_iter().flatten(), &path, parts) {
                        Err(missing @ (Missing::File { .. } | Missing::Unpublished)) => {
                            miss = missing;
                            None
                        }
                        bound => Some(bound),
                    }
                }
                Lookup::Name | Lookup::Stem => self
                    .page_by_name(from, &path, lookup == Lookup::Name)
                    .map(|page| self.fragment(page, parts)),
                _ => self.name_by(lookup, from, &path).and_then(|name| self.named(&name, &path, parts)),
            };
            if let Some(bound) = bound {
                return bound;
            }
        }
        Err(miss)
    }

    /// Follows `path` from each of the files `starts`, until something is there.
    fn follow_each<'a, 'p>(
        &'a self,
        from: PageId,
        starts: impl Iterator<Item = Option<&'p Path>>,
        path: &str,
        parts: Parts<'a>,
    ) -> Bound<'a> {
        let mut first_miss = None;
        for start in starts {
            match self.follow(from, start, path, parts) {
                Err(missing @ Missing::File { .. }) => drop(first_miss.get_or_insert(missing)),
                bound => return bound,
            }
        }
        Err(first_miss.unwrap_or(Missing::File { name: None }))
    }

    /// The name in the site that `path` stands for, under a way of looking up that needs no file.
    fn name_by(&self, lookup: Lookup, from: PageId, path: &str) -> Option<String> {
        let folder = url::folder_of(&self.page(from).address.url);
        match lookup {
            Lookup::BasePath => {
                let rest = path.strip_prefix(self.config.base_path()?.trim_end_matches('/'))?;
                site_path("", rest)
                    .filter(|_| path.starts_with('/') && (rest.is_empty() || rest.starts_with('/')))
            }
            Lookup::TopOfHost if self.config.base_path() == Some("/") => {
                site_path("", url::climbing(folder, path)?.trim_start_matches("../"))
            }
            Lookup::OwnLanguage => {
                let (language, _) = self.config.site.files.split_language(&self.unit(from).name)?;
                site_path(language, path.strip_prefix('/')?)
            }
            Lookup::DefaultLanguage => {
                let name = site_path(url::folder_of(&self.unit(from).name), path)?;
                self.config.site.files.split_language(&name).map(|(_, shared)| shared.to_owned())
            }
            _ => starts_from_url(lookup, path).then(|| site_path(folder, path))?,
        }
    }

    /// Follows a decoded `path` from the file `start`.
    fn follow<'a>(&'a self, from: PageId, start: Option<&Path>, path: &str, parts: Parts<'a>) -> Bound<'a> {
        let unit = self.unit(from);
        let start_name = match start {
            Some(file) if Some(file) != unit.source.as_deref() && !path.starts_with('/') => {
                self.content.name_of(file).map(Cow::from)
            }
            _ => Some(Cow::from(&*unit.name)),
        };
        let name = start_name.and_then(|start| site_path(url::folder_of(&start), path));
        if let Some(bound) = name.as_ref().and_then(|name| self.named(name, path, parts)) {
            return bound;
        }
        let beside = start
            .and_then(Path::parent)
            .filter(|_| !path.starts_with('/'))
            .map(|folder| normalize(&folder.join(path)));
        let in_content = name.iter().flat_map(|name| self.content.paths_of(name));
        let on_disk = beside.into_iter().chain(in_content).find_map(|file| self.on_disk(file, path, parts));
        on_disk.unwrap_or(Err(Missing::File { name }))
    }

    /// The page, file or redirect that `name` stands for, with or without its extension.
    fn named<'a>(&'a self, name: &str, written: &str, parts: Parts<'a>) -> Option<Bound<'a>> {
        let lookup = |name: &str| match self.directory.names.get(name) {
            Some(&Published::Page(page)) => Some(self.fragment(page, parts)),
            Some(&Published::Asset(index)) => {
                let asset = &self.content.assets[index];
                Some(Ok(Destination::File {
                    name: asset.name.clone(),
                    path: asset.path.clone(),
                    suffix: parts.suffix,
                }))
            }
            None => match self.redirects.page_target(name) {
                Some(target) => Some(self.redirected(name, target, parts)),
                None => (self.writes_own_file(name))
                    .then(|| Ok(Destination::Sibling(format!("{}{}", url::encode_path(name), parts.suffix)))),
            },
        };
        let page = || lookup(&format!("{name}.html"));
        let folder = || lookup(&url::join(name, "index.html"));
        if matches!(url::name_of(written), "" | "." | "..") {
            // MkDocs accepts a slash after the name of a source.
            folder().or_else(page).or_else(|| Markup::of(name.as_ref()).and_then(|_| lookup(name)))
        } else {
            let stem = name.strip_suffix(".md").filter(|_| self.config.site.links.swap_extension);
            // Nobody names a folder's own page by `index` where a folder has that name.
            let below = || (url::name_of(name) == "index").then(folder).flatten();
            lookup(name)
                .or_else(below)
                .or_else(page)
                .or_else(folder)
                .or_else(|| lookup(&format!("{}.html", stem?)))
        }
    }

    /// A link to an old URL leads straight to the new one.
    fn redirected<'a>(
        &'a self,
        file: &str,
        target: &'a super::redirects::Moved,
        parts: Parts<'a>,
    ) -> Bound<'a> {
        let target = self.redirects.anchor_target(file, &url::decode(parts.id)).unwrap_or(target);
        match target.destination() {
            Destination::Page { page, id: None, .. } => self.fragment(page, parts),
            destination => Ok(destination),
        }
    }

    /// A file that the walk passed over, or that lies outside the content.
    fn on_disk<'a>(&'a self, file: PathBuf, written: &str, parts: Parts<'a>) -> Option<Bound<'a>> {
        let name = self.content.name_of(&file);
        if let Some(bound) = name.as_ref().and_then(|name| self.named(name, written, parts)) {
            return Some(bound);
        }
        let is_file = match self.sources.find(&file) {
            Ok(found) => found.is_file(),
            // A link that climbs out of the project is more often meant for a sibling site than for a file.
            Err(ReadError::Refused(refusal))
                if parts.embedded || name.is_some() || refusal == Refusal::Git =>
            {
                return Some(Err(Missing::Refused(refusal)));
            }
            Err(ReadError::Refused(Refusal::Outside)) if self.sources.reader().stat(&file).is_ok() => {
                return Some(Err(Missing::Refused(Refusal::Outside)));
            }
            Err(_) => return None,
        };
        let config = &self.config;
        let name = match name {
            _ if file.starts_with(&config.out) => return None,
            // A folder of content with no index page.
            Some(name)
                if !is_file
                    && config.site.repository.is_none()
                    && !self.content.is_hidden(&file)
                    && !config.is_private(&name) =>
            {
                return None;
            }
            _ if !config.site.files.follow_references => None,
            Some(name) if config.is_private(&name) => None,
            Some(name) if self.content.is_hidden(&file) && Markup::in_site(&file, config).is_none() => {
                Some(name)
            }
            _ if parts.embedded => {
                let name = relative_path(&config.project, &file).replace("../", "_up/");
                Some(url::join(OUTSIDE_FILES, &name)).filter(|name| !config.is_listed_as_private(name))
            }
            _ => None,
        };
        if let Some(name) = name.filter(|_| is_file) {
            return Some(Ok(Destination::File { name, path: file, suffix: parts.suffix }));
        }
        let browser =
            self.config.site.repository.as_ref().and_then(|base| self.config.browser_url(base, &file));
        Some(browser.map(|url| Destination::Outside((url + parts.suffix).into())).ok_or(Missing::Unpublished))
    }

    fn fragment<'a>(&'a self, page: PageId, parts: Parts<'a>) -> Bound<'a> {
        let fragment = parts.id;
        let whole_page = Ok(Destination::Page { page, id: None, suffix: parts.suffix });
        if fragment.is_empty() {
            return whole_page;
        }
        let bound = self.anchor(page, &url::decode(fragment), parts.suffix);
        bound.or_else(|missing| match self.anchor(page, fragment, parts.suffix) {
            Err(_) if fragment.eq_ignore_ascii_case("top") => whole_page,
            bound => bound.map_err(|_| missing),
        })
    }

    /// An id of the document that `page` belongs to, on whichever of its pages.
    fn anchor<'a>(&'a self, page: PageId, id: &str, suffix: &'a str) -> Bound<'a> {
        match self.unit(page).ids.get_key_value(id) {
            Some((id, _)) if self.page(page).role == Role::Print => {
                Ok(Destination::Page { page, id: Some(id), suffix })
            }
            Some((id, place)) => {
                Ok(Destination::Page { page: page.sibling(place.page), id: Some(id), suffix })
            }
            None => match self.redirects.anchor_target(&self.page(page).address.file, id) {
                Some(target) => Ok(target.destination()),
                None => self.label_in(page, id).ok_or_else(|| Missing::Anchor { page, id: id.to_owned() }),
            },
        }
    }

    fn resolve_document<'a>(
        &'a self,
        from: PageId,
        path: &str,
        id: Option<&'a str>,
        written_in: &Path,
    ) -> Bound<'a> {
        let unit = self.unit(from);
        let starts = [unit.source.as_deref(), Some(written_in)];
        let folders = starts.iter().flatten().filter_map(|file| file.parent());
        let files = folders.flat_map(|folder| {
            [path.to_owned(), format!("{path}.adoc")].map(|name| normalize(&folder.join(name)))
        });
        for file in files.filter(|file| unit.includes.binary_search(file).is_ok()) {
            let (page, first_id) =
                unit.first_headings.get(&file).map_or((0, None), |(page, id)| (*page, id.as_deref()));
            match id.filter(|id| !id.is_empty()) {
                None => return Ok(Destination::Page { page: from.sibling(page), id: first_id, suffix: "" }),
                Some(id) if unit.ids.contains_key(id) => return self.anchor(from, id, ""),
                // Only a part of the file may be included, and the rest be on its own page.
                Some(_) => {}
            }
        }
        let parts = Parts { id: id.unwrap_or(""), suffix: "", embedded: false };
        self.follow(from, starts[0], path, parts).or_else(|missing| match missing {
            Missing::File { .. } => self.follow(from, starts[1], path, parts).map_err(|_| missing),
            Missing::Unpublished if id.is_some() => self.anchor(from, parts.id, ""),
            missing => Err(missing),
        })
    }
}

/// Whether this way of looking up follows `path` from the page's URL.
pub(super) fn starts_from_url(lookup: Lookup, path: &str) -> bool {
    match lookup {
        Lookup::Url => true,
        Lookup::UrlWithoutExtension => Path::new(path).extension().is_none(),
        Lookup::UrlUnlessSource => Markup::of(path.as_ref()).is_none(),
        _ => false,
    }
}
