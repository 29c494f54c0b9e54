//! Finding the files of the content folder and of the folders mounted in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use walkdir::{DirEntry, WalkDir};

use super::{Expanded, Sources};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Fatal, SourceFile, Span};
use crate::paths::relative_path;
use crate::url;

/// An output folder holds this file, which tells it from a folder of content.
pub const MANIFEST: &str = ".bindery-manifest";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    AsciiDoc,
    Rst,
}

impl Markup {
    /// The markup of a file, from its extension in any case.
    pub fn of(path: &Path) -> Option<Markup> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Markup::Markdown),
            "adoc" | "asciidoc" => Some(Markup::AsciiDoc),
            "rst" => Some(Markup::Rst),
            _ => None,
        }
    }

    /// Like [`Markup::of`], for a file of a site, which reads reStructuredText only if it has `[sphinx]` settings.
    pub fn in_site(path: &Path, config: &Config) -> Option<Markup> {
        let Some(sphinx) = &config.site.sphinx else {
            return Markup::of(path).filter(|&markup| markup != Markup::Rst);
        };
        let has_suffix = |suffix: &String| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes());
        Markup::of(path).or_else(|| sphinx.suffixes.iter().any(has_suffix).then_some(Markup::Rst))
    }
}

/// Whether a name on this path starts with `.` or `_`. Such a file is published only if a page refers to it.
pub fn is_hidden(path: impl AsRef<Path>) -> bool {
    path.as_ref().iter().any(|name| matches!(name.as_encoded_bytes().first(), Some(b'.' | b'_')))
}

/// Whether this is `_index.md` or its like, which is its folder's page where there is no other.
pub fn is_section_index(name: &str) -> bool {
    let name = Path::new(url::name_of(name));
    name.file_stem().is_some_and(|stem| stem == "_index") && Markup::of(name).is_some()
}

#[derive(Clone, Debug)]
pub struct ContentFile {
    pub path: PathBuf,
    /// Its path from the content folder, with `/` between names.
    pub name: String,
}

impl ContentFile {
    pub fn is_summary(&self) -> bool {
        self.name == "SUMMARY.md"
    }
}

/// The files that a site builds or copies.
#[derive(Default)]
pub struct Content {
    /// The files of markup, by name.
    pub documents: Vec<ContentFile>,
    /// All others, by name.
    pub assets: Vec<ContentFile>,
    /// By a document's path, the text that a plugin or preprocessor has put in its place.
    pub rewritten: FxHashMap<PathBuf, Arc<SourceFile>>,
    /// Each folder of content, and its name in the site: the content folder, then the mounts.
    pub roots: Vec<ContentFile>,
    /// Every folder walked.
    pub folders: Vec<PathBuf>,
    /// The symbolic links that the walk met, dangling ones too.
    pub links: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Content {
    /// The file that gives the navigation, if the site has one.
    pub fn summary(&self) -> Option<&ContentFile> {
        self.documents.iter().find(|file| file.is_summary())
    }

    pub fn walk(config: &Config, sources: &Sources) -> Result<Content, Fatal> {
        let mut roots = vec![ContentFile { path: config.content.clone(), name: String::new() }];
        for mount in &config.site.mount {
            let name = mount.at.as_ref().map(|at| config.site_path(at)).transpose()?.unwrap_or_default();
            roots.push(ContentFile { path: config.existing_folder(&mount.path)?, name });
        }
        let mut content = Content::default();
        for root in &roots {
            content.walk_root(root, config, sources);
        }
        if !config.conventions.publishes_underscored {
            content.hide_needless_section_indexes();
        }
        for (path, name) in &config.conventions.copied_folders {
            roots.push(ContentFile { path: path.clone(), name: name.clone() });
            content.copy_root(&roots[roots.len() - 1], config, sources);
        }
        content.sort();
        Ok(Content { roots, ..content })
    }

    /// Restores the order of names, after files were added or renamed.
    pub fn sort(&mut self) {
        self.documents.sort_by(|a, b| a.name.cmp(&b.name));
        self.assets.sort_by(|a, b| a.name.cmp(&b.name));
    }

    /// Has `text` compiled in place of the document at `path`.
    pub fn rewrite(&mut self, path: &Path, text: Expanded) {
        self.rewritten.insert(path.to_owned(), text.into_file(path));
    }

    /// Adds a document that has no file, unless an author has written one of that name.
    pub fn add_generated(&mut self, name: &str, text: &str) {
        if !self.documents.iter().any(|file| file.name == name) {
            let path = self.roots[0].path.join(name);
            self.rewritten.insert(path.clone(), SourceFile::new(&path, text));
            self.documents.push(ContentFile { path, name: name.to_owned() });
        }
    }

    /// The name that a path has, or would have, in the site.
    pub fn name_of(&self, path: &Path) -> Option<String> {
        let root = self.roots.iter().rev().find(|root| path.starts_with(&root.path))?;
        Some(name_under(root, path))
    }

    /// The paths that a name in the site may stand for.
    pub fn paths_of(&self, name: &str) -> impl Iterator<Item = PathBuf> {
        self.roots
            .iter()
            .filter_map(move |root| Some(root.path.join(Path::new(name).strip_prefix(&root.name).ok()?)))
    }

    /// Whether `exclude` covers the name, or a folder above it.
    pub fn is_excluded(&self, config: &Config, name: &str) -> bool {
        Path::new(name).ancestors().any(|path| config.exclude.is_match(path))
    }

    /// Whether the walk found a document of this name.
    pub fn has_document(&self, name: &str) -> bool {
        self.documents.binary_search_by(|file| file.name.as_str().cmp(name)).is_ok()
    }

    fn hide_needless_section_indexes(&mut self) {
        let is_front = |file: &&ContentFile| {
            let stem = Path::new(&file.name).file_stem().unwrap_or_default();
            stem == "index" || stem.eq_ignore_ascii_case("readme")
        };
        let copied = self.assets.iter().filter(|file| url::name_of(&file.name) == "index.html");
        let fronts = self.documents.iter().filter(is_front).chain(copied);
        let taken: FxHashSet<String> = fronts.map(|file| url::folder_of(&file.name).into()).collect();
        self.documents
            .retain(|file| !is_section_index(&file.name) || !taken.contains(url::folder_of(&file.name)));
    }

    fn add_file(&mut self, path: PathBuf, name: String, config: &Config) {
        if Markup::in_site(&path, config).is_some() {
            self.documents.push(ContentFile { path, name });
        } else if !config.conventions.publishes_only_used_files {
            self.assets.push(ContentFile { path, name });
        }
    }

    /// Adds every file of a folder as an asset, unless its name is taken.
    fn copy_root(&mut self, root: &ContentFile, config: &Config, sources: &Sources) {
        let mut found = Content::default();
        found.walk_root(root, config, sources);
        let taken: FxHashSet<String> = self.assets.iter().map(|file| file.name.clone()).collect();
        self.assets.extend(
            found.documents.into_iter().chain(found.assets).filter(|file| !taken.contains(&file.name)),
        );
        self.folders.append(&mut found.folders);
        self.links.append(&mut found.links);
        self.diagnostics.append(&mut found.diagnostics);
    }

    fn walk_root(&mut self, root: &ContentFile, config: &Config, sources: &Sources) {
        let site = &config.site;
        // These are inputs of other kinds, or output.
        let reserved: Vec<PathBuf> =
            [config.out.clone(), config.file.path.clone(), config.root.join("site.toml"), config.themes()]
                .into_iter()
                .chain(site.release.iter().map(|release| config.path(release.fragments.get_ref())))
                .chain(
                    site.symbols
                        .iter()
                        .filter_map(|source| Some(config.path(source.prose.as_ref()?.get_ref()))),
                )
                .chain(site.mount.iter().map(|mount| config.path(mount.path.get_ref())))
                .collect();
        let is_skipped = |path: &Path, name: &str| {
            let is_wanted = is_section_index(name)
                || config.conventions.publishes_underscored && url::name_of(name).starts_with('_');
            is_hidden(url::name_of(name)) && !is_wanted
                || reserved.iter().any(|other| other.as_os_str() == path.as_os_str())
                || config.exclude.is_match(name)
        };
        let mut entries = WalkDir::new(&root.path).follow_links(true).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let path = error.path().unwrap_or(&root.path);
                    let name = name_under(root, path);
                    if !is_skipped(path, &name) {
                        self.links.extend(path.is_symlink().then(|| path.to_owned()));
                        let cause =
                            error.io_error().map_or("symbolic links form a loop".into(), ToString::to_string);
                        let message = format!("cannot read `{name}`: {cause}");
                        self.diagnostics.push(Diagnostic::new(
                            Code::Unreadable,
                            Span::of_path(path),
                            message,
                        ));
                    }
                    continue;
                }
            };
            let name = name_under(root, entry.path());
            let is_folder = entry.file_type().is_dir();
            let skipped = entry.depth() > 0
                && (is_skipped(entry.path(), &name) || is_folder && entry.path().join(MANIFEST).exists());
            if !skipped && entry.path_is_symlink() {
                self.links.push(entry.path().to_owned());
            }
            if skipped || !self.admits(&entry, &name, sources) {
                if is_folder {
                    entries.skip_current_dir();
                }
            } else if is_folder {
                for path in sources.overlay.new_files_in(entry.path()) {
                    let name = name_under(root, &path);
                    if Markup::in_site(&path, config).is_some() && !is_skipped(&path, &name) {
                        self.add_file(path, name, config);
                    }
                }
                self.folders.push(entry.into_path());
            } else if entry.file_type().is_file() {
                self.add_file(entry.into_path(), name, config);
            }
        }
    }

    fn admits(&mut self, entry: &DirEntry, name: &str, sources: &Sources) -> bool {
        let span = || Span::of_path(entry.path());
        let fault = if entry.path_is_symlink()
            && let Err(error) = sources.admit(entry.path())
        {
            error.diagnostic(if name.is_empty() { "content" } else { name }, &span())
        } else if entry.file_name().to_str().is_none() {
            Diagnostic::new(Code::NotUtf8, span(), format!("the file name `{name}` is not UTF-8"))
        } else {
            return true;
        };
        self.diagnostics.push(fault);
        false
    }
}

fn name_under(root: &ContentFile, path: &Path) -> String {
    // The walk meets every file, and most are a plain suffix of their root.
    let suffix = path
        .to_str()
        .zip(root.path.to_str())
        .and_then(|(path, root)| path.strip_prefix(root)?.strip_prefix('/'));
    match suffix {
        Some(suffix) => url::join(&root.name, suffix),
        None if path == root.path => root.name.clone(),
        None => url::join(&root.name, &relative_path(&root.path, path)),
    }
}
