//! Which of the files that the walk found Hugo sees, and whether each is static, a document or a file of a page.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::Pages;
use super::table::{Filter, Rules};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{ContentFile, ContentTree, Found, Reader};
use bindery_base::url;

/// A folder or file at which the walk started.
struct Root<'a> {
    top: &'a ContentFile,
    is_static: bool,
    filters: Vec<&'a Filter>,
}

impl Root<'_> {
    /// The rest of a name that lies under this root's.
    fn within<'n>(&self, name: &'n str) -> Option<&'n str> {
        Path::new(name).strip_prefix(&self.top.name).ok()?.to_str()
    }

    /// Whether the file came from here, and passes the filters and the links that lie between.
    fn gives(&self, file: &ContentFile, links: &FxHashSet<&Path>) -> bool {
        let Some(within) = self.within(&file.name) else { return false };
        // A file that is mounted alone has an empty name within its root.
        let passes = |filter: &&Filter| within.is_empty() || filter.files.takes(within);
        file.path.strip_prefix(&self.top.path).is_ok_and(|rest| rest == Path::new(within))
            && (self.filters.is_empty() || self.filters.iter().any(passes))
            && (links.is_empty() || !self.down_to(file).any(|path| links.contains(path)))
    }

    /// The file, and each folder between it and this root.
    fn down_to<'f>(&self, file: &'f ContentFile) -> impl Iterator<Item = &'f Path> {
        let length = self.top.path.as_os_str().len();
        file.path.ancestors().take_while(move |path| path.as_os_str().len() > length)
    }
}

impl Pages {
    /// Leaves the documents and the files of pages in the content, and returns the static files.
    pub(super) fn sort_files(
        &self,
        content: &mut ContentTree,
        reader: &Reader,
        config: &Config,
    ) -> Vec<ContentFile> {
        let shared = &self.languages[0];
        let root = |(place, top): (usize, _)| {
            let mut root = Root { top, is_static: place > config.site.mount.len(), filters: Vec::new() };
            root.filters = Vec::from_iter(shared.filters.iter().filter(|filter| {
                (config.path(&filter.path), filter.at.trim_matches('/'), filter.is_static)
                    == (top.path.clone(), &top.name, root.is_static)
            }));
            root
        };
        let roots: Vec<Root> = content.roots.iter().enumerate().map(root).collect();
        let links: FxHashSet<&Path> = content.links.iter().map(|link| &**link).collect();
        for link in content.links.iter().filter(|link| roots.iter().all(|root| root.top.path != **link)) {
            let message = "Hugo follows no symbolic link, so this one is left out";
            let warning = Diagnostic::new(Code::Unsupported, Span::of_path(link), message);
            content.diagnostics.push(warning.with_help("mount what it leads to".to_owned()));
        }
        let is_ignored = |path: &Path| {
            let path = path.to_string_lossy().replace('\\', "/");
            url::name_of(&path).starts_with(['.', '#'])
                || path.ends_with('~')
                || shared.ignore.iter().any(|pattern| pattern.0.is_match(&path))
        };

        let (mut copies, mut documents, mut assets) = (Vec::new(), Vec::new(), Vec::new());
        let count = content.documents.len();
        for (place, mut file) in content.documents.drain(..).chain(content.assets.drain(..)).enumerate() {
            // The walk keeps one file of each name, which may hide a static one and then be left out or moved.
            let copy = |root: &Root| {
                let path = root.top.path.join(root.within(&file.name)?).components().collect();
                let copy = ContentFile { path, name: file.name.clone() };
                let is_there = || copy.path == file.path || reader.stat(&copy.path).is_ok_and(Found::is_file);
                (root.gives(&copy, &links) && is_there()).then_some(copy)
            };
            if place >= count {
                copies.extend(roots.iter().filter(|root| root.is_static).find_map(copy));
            }
            let Some(root) = roots.iter().find(|root| !root.is_static && root.gives(&file, &links)) else {
                continue;
            };
            let extension = file.name.rsplit_once('.').map_or("", |(_, extension)| extension);
            if root.down_to(&file).any(is_ignored) {
                continue;
            } else if extension == "gotmpl" && url::name_of(&file.name).starts_with("_content.") {
                let message = "this content adapter is not run, so the pages that it adds are missing";
                content.diagnostics.push(Diagnostic::new(
                    Code::Unsupported,
                    Span::of_path(&file.path),
                    message,
                ));
            } else if shared.extensions.iter().any(|own| own.eq_ignore_ascii_case(extension)) {
                let named = self.named_language(&file.name).map(|(rules, name)| self.name_in(rules, &name));
                let is_named = named.is_some();
                file.name = named.unwrap_or(file.name);
                documents.push((file, is_named));
            } else {
                assets.push(file);
            }
        }
        // Of the files in one place, one that names its language hides the others, and else that of the first mount.
        documents
            .sort_by(|(a, a_is_named), (b, b_is_named)| (&a.name, b_is_named).cmp(&(&b.name, a_is_named)));
        documents.dedup_by(|(later, _), (first, _)| later.name == first.name);
        let is_published = |file: &ContentFile| !self.split(&file.name).0.kinds.is_empty();
        content.documents = documents.into_iter().map(|(file, _)| file).filter(is_published).collect();
        content.assets = assets;
        copies
    }

    /// The language that a name such as `a.fr.md` or `a._language_fr_.md` gives, and the name without it.
    pub(super) fn named_language(&self, name: &str) -> Option<(&Rules, String)> {
        let (rest, extension) = name.rsplit_once('.')?;
        let (bare, code) = rest.rsplit_once('.').filter(|(_, code)| !code.contains('/'))?;
        let code = code.strip_prefix("_language_").and_then(|code| code.strip_suffix('_')).unwrap_or(code);
        let rules = self.languages.iter().find(|rules| rules.language.eq_ignore_ascii_case(code))?;
        Some((rules, format!("{}.{extension}", self.split(bare).2)))
    }

    /// The name in the site of a language's file.
    pub(super) fn name_in(&self, rules: &Rules, name: &str) -> String {
        url::join(if rules.language == self.languages[0].language { "" } else { &rules.language }, name)
    }
}
