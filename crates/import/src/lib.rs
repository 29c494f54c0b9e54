//! Reading a site's settings: `site.toml`, and those of another generator, which are turned into ours.
//!
//! To import from one more generator, write a module with an [`Importer`] and add it to [`IMPORTERS`].

mod antora;
mod gradle;
mod hugo;
mod mdbook;
mod mkdocs;
mod publishing;
mod sphinx;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;

use bindery_base::config::{Config, Imported, Mount, Options, SiteFile, Trust};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, SourceFile, Span};
use bindery_base::paths::{normalize, relative_path, resolve_links};
use bindery_base::source::{Overlay, ReadError, Reader, Sources};
use bindery_base::tree::Node;
pub use publishing::Publishing;

/// Where several generators have a file in one folder, the first is taken.
const IMPORTERS: &[Importer] = &[
    mdbook::IMPORTER,
    mkdocs::IMPORTER,
    hugo::IMPORTER,
    antora::IMPORTER,
    sphinx::IMPORTER,
    gradle::IMPORTER,
];

struct Importer {
    /// Paths from the site's folder at which the generator keeps its settings, in the order that it tries them.
    files: &'static [&'static str],
    /// Whether a file that is found there is the generator's: other programs have a `config.toml` too.
    recognizes: fn(&SourceFile) -> bool,
    /// An error stops the run. Lesser faults go to [`Import::warn`].
    read: fn(&mut Import, &Arc<SourceFile>) -> Result<(), Diagnostic>,
}

/// What an importer reads with, and writes to.
struct Import<'a> {
    reader: &'a Reader<'a>,
    /// Where the generator's paths start. At first it is the folder of the imported file.
    folder: PathBuf,
    /// Where the paths of `site.toml` start.
    own_folder: PathBuf,
    /// The mounts of `site.toml`. An importer takes out those that it reads in its own way.
    own_mounts: Vec<Mount>,
    trust: Trust,
    out: Imported,
    publishing: Option<Box<dyn Publishing>>,
}

pub struct Loaded {
    pub config: Config,
    /// `None` where Bindery's own rules hold.
    pub publishing: Option<Box<dyn Publishing>>,
}

/// Reads `site.toml` and what it imports. With no `site.toml`, another generator's settings are looked for.
pub fn load_config(options: &Options, reader: &Reader) -> Result<Loaded, Fatal> {
    let (root, path) = options.locate()?;
    let (file, found) = match reader.read_argument(&path) {
        Ok(file) => (file, None),
        Err(ReadError::Missing) => (SourceFile::new(path, ""), find(&root, reader)?),
        Err(error) => return Err(error.diagnostic("site.toml", &Span::of_path(&path)).into()),
    };
    let mut site = SiteFile::parse(&file)?;
    // A site that has settings, and no `[sphinx]` among them, copies its `.rst` files.
    if found.is_none() && reader.stat(&file.path).is_err() {
        site.sphinx = Some(Default::default());
    }
    let own_folder = file.path.parent().unwrap_or(&root).to_owned();
    let named = site.import.as_ref().map(|name| named(&file, name, &own_folder, reader)).transpose()?;
    let (mut imported, mut publishing) = (None, None);
    if let Some((importer, settings)) = named.or(found) {
        let folder = settings.path.parent().unwrap_or(&root).to_owned();
        let mut import = Import {
            reader,
            folder,
            own_folder,
            own_mounts: std::mem::take(&mut site.mount),
            trust: options.trust,
            out: Imported::default(),
            publishing: None,
        };
        import.out.files.add(&file);
        import.out.files.add(&settings);
        (importer.read)(&mut import, &settings)?;
        site.mount = import.own_mounts;
        (imported, publishing) = (Some(import.out), import.publishing);
    }
    Ok(Loaded { config: Config::new(options, root, file, site, imported)?, publishing })
}

/// The folder itself if it has settings, or else the usual place for a manual within it that has.
pub fn site_around(folder: &Path) -> Option<PathBuf> {
    ["", "docs", "doc"].iter().map(|name| resolve_links(&folder.join(name))).find(|root| has_settings(root))
}

/// Whether the folder has a `site.toml`, or settings that would be imported without one.
pub fn has_settings(folder: &Path) -> bool {
    let options = Options { root: folder.to_owned(), trust: Trust::Untrusted, ..Options::default() };
    let Ok(bounds) = options.bounds() else { return false };
    let sources = Sources::within(bounds, Overlay::default());
    folder.join("site.toml").is_file() || find(folder, &sources.reader()).is_ok_and(|found| found.is_some())
}

type Found = (&'static Importer, Arc<SourceFile>);

fn find(root: &Path, reader: &Reader) -> Result<Option<Found>, Diagnostic> {
    for importer in IMPORTERS {
        for name in importer.files {
            let path = root.join(name);
            match reader.read_configured(&path) {
                Ok(file) if (importer.recognizes)(&file) => return Ok(Some((importer, file))),
                Ok(_) | Err(ReadError::Missing) => {}
                Err(error) => return Err(error.diagnostic(name, &Span::of_path(&path))),
            }
        }
    }
    Ok(None)
}

/// The file that `import` names. It may be a variant of the usual name, such as `mkdocs.release.yml`.
fn named(
    site: &Arc<SourceFile>,
    written: &Spanned<String>,
    folder: &Path,
    reader: &Reader,
) -> Result<Found, Diagnostic> {
    let (span, name) = (Span::new(site, written.span()), bindery_base::url::name_of(written.get_ref()));
    let is_like = |usual: &&str| {
        let (stem, extension) = bindery_base::url::name_of(usual).rsplit_once('.').unwrap_or((usual, ""));
        name.starts_with(stem) && name.ends_with(extension)
    };
    let Some(importer) = IMPORTERS.iter().find(|importer| importer.files.iter().any(is_like)) else {
        let known: Vec<String> =
            IMPORTERS.iter().map(|importer| format!("`{}`", importer.files[0])).collect();
        return Err(Diagnostic::new(
            Code::Config,
            span,
            format!("`{written}` is no file that Bindery imports"),
        )
        .with_help(format!("it imports {}", known.join(", "))));
    };
    let file = reader.read_configured(&normalize(&folder.join(written.get_ref())));
    Ok((importer, file.map_err(|error| unreadable(error, written.get_ref(), &span))?))
}

fn unreadable(error: ReadError, name: &str, at: &Span) -> Diagnostic {
    Diagnostic { code: Code::Config, ..error.diagnostic(name, at) }
}

impl Import<'_> {
    /// A value for [`SiteFile`], whose faults are reported at `span`.
    fn spanned<T>(&mut self, span: &Span, value: T) -> Spanned<T> {
        self.out.files.spanned(span, value)
    }

    /// A path of the generator's, as `site.toml` would give it.
    fn path(&mut self, span: &Span, written: impl AsRef<Path>) -> Spanned<String> {
        let path = relative_path(&self.own_folder, &normalize(&self.folder.join(written)));
        self.spanned(span, path)
    }

    /// Like [`Import::path`], if a file is there.
    fn existing_file(&mut self, span: &Span, written: &str) -> Option<Spanned<String>> {
        let found = self.reader.stat(&normalize(&self.folder.join(written)));
        found.is_ok_and(|found| found.is_file()).then(|| self.path(span, written))
    }

    /// A setting that is a URL. Other generators take placeholders too, such as `""` or `"."`, which say nothing.
    fn url(&mut self, node: Option<&Node>) -> Result<Option<Spanned<String>>, Diagnostic> {
        let Some(node) = node else { return Ok(None) };
        let url = node.text()?.trim();
        let is_url = url != "/" && ["/", "http://", "https://"].iter().any(|start| url.starts_with(start));
        Ok(is_url.then(|| self.spanned(&node.span, url.to_owned())))
    }

    /// The content folder, once the importer has set it.
    fn content(&self) -> PathBuf {
        let written = self.out.site.content.as_ref();
        written.map_or(self.folder.clone(), |written| normalize(&self.own_folder.join(written.get_ref())))
    }

    /// The name that a path of the generator's has within the content, if it lies there.
    fn within_content(&self, written: &str) -> Option<String> {
        let (content, path) = (self.content(), normalize(&self.folder.join(written)));
        (path.starts_with(&content) && path != content).then(|| relative_path(&content, &path))
    }

    /// Adds a style sheet of the site's own, which is a URL or a path from `folder`.
    fn add_style_sheet(&mut self, sheet: &Node, folder: &str) -> Result<(), Diagnostic> {
        let found = self.linked_file(sheet, folder, "style sheet")?;
        self.out.site.theme.css.extend(found);
        Ok(())
    }

    /// A file for every page to load. One that is absent gets a warning, which calls it a `kind`.
    fn linked_file(
        &mut self,
        file: &Node,
        folder: &str,
        kind: &str,
    ) -> Result<Option<Spanned<String>>, Diagnostic> {
        let name = file.text()?;
        let found = if bindery_base::url::is_absolute(name) {
            Some(self.spanned(&file.span, name.to_owned())).filter(|_| name.starts_with("http"))
        } else {
            self.existing_file(
                &file.span,
                &bindery_base::url::join(folder, bindery_base::url::split(name).0.trim_start_matches('/')),
            )
        };
        if found.is_none() {
            self.warn(&file.span, format!("there is no {kind} `{name}`, so it is left out"));
        }
        Ok(found)
    }

    /// Reads a further file of settings, which is named at `at`.
    fn read(&mut self, path: &Path, at: &Span) -> Result<Arc<SourceFile>, Diagnostic> {
        let name = relative_path(&self.folder, path);
        let file = self.reader.read_configured(path).map_err(|error| unreadable(error, &name, at))?;
        self.out.files.add(&file);
        Ok(file)
    }

    /// Reports a plugin or setting that would change the content, and that Bindery does not have.
    fn warn(&mut self, span: &Span, message: impl Into<String>) {
        self.out.diagnostics.push(Diagnostic::new(Code::Unsupported, span.clone(), message));
    }
}
