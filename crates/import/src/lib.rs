//! Reading a site's settings: `site.toml`, and those of another generator, which are turned into ours.
//!
//! To import from one more generator, write a folder with an [`Importer`] and add it to [`IMPORTERS`].

mod antora;
mod gradle;
mod hugo;
mod import;
mod keys;
mod mdbook;
mod migration;
pub mod mkdocs;
mod publishing;
pub mod sphinx;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bindery_base::config::{Config, Options, SettingsFiles, SiteFile, Trust, stack};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, SourceFile, Span, did_you_mean};
use bindery_base::paths::{normalize, resolve_links};
use bindery_base::source::{Overlay, ReadError, Reader, Sources};
use bindery_base::tree::{self, Node, Value};
use bindery_base::url;
use bindery_freeze::Frozen;
pub use hugo::layouts::page_of_layout;
use import::Import;
pub use migration::site_toml;
pub use publishing::Publishing;

/// This starts the subject of a warning about a plugin that is not run. The plugin's name follows.
pub const PLUGIN: &str = "plugin ";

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
    /// The name of its preset.
    name: &'static str,
    /// The generator's defaults, as `site.toml` would give them.
    preset: &'static str,
    /// Paths from the site's folder at which the generator keeps its settings, in the order that it tries them.
    files: &'static [&'static str],
    /// Whether a file that is found there is the generator's: other programs have a `config.toml` too.
    recognizes: fn(&SourceFile) -> bool,
    /// An error stops the run. Lesser diagnostics go to [`Import::warn`].
    read: fn(&mut Import, &Arc<SourceFile>) -> Result<(), Diagnostic>,
    /// The top-level tables of `site.toml` that decide file by file, each with the function that reads it.
    tables: &'static [(&'static str, ReadTable)],
}

type ReadTable = fn(&Node, &Config) -> Result<Box<dyn Publishing>, Diagnostic>;

pub struct Loaded {
    pub config: Config,
    /// What decides file by file, in order.
    pub publishing: Vec<Box<dyn Publishing>>,
    /// What an importer yielded, with `site.toml` laid over it. It lacks the values of the preset.
    pub written: Node,
    pub frozen: Frozen,
}

/// The generator that a site comes from.
pub struct Generator {
    pub preset: &'static str,
    /// Its settings.
    pub file: PathBuf,
    /// What `site.toml` says.
    pub own_settings: Node,
}

/// The generator whose settings the site imports, or whose preset it names while those settings are still there.
pub fn generator(options: &Options, reader: &Reader) -> Result<Option<Generator>, Fatal> {
    let Start { root, written, imported, .. } = Start::read(options, reader)?;
    let preset = written.text_at("preset")?;
    let left_behind =
        || Ok::<_, Diagnostic>(find(&root, reader)?.filter(|found| Some(found.0.name) == preset));
    let found = if imported.is_some() { imported } else { left_behind()? };
    Ok(found.map(|(importer, file)| Generator {
        preset: importer.name,
        file: file.path.clone(),
        own_settings: written,
    }))
}

/// `site.toml`, and the file that it imports. With no `site.toml`, another generator's settings are looked for.
struct Start {
    root: PathBuf,
    file: Arc<SourceFile>,
    folder: PathBuf,
    written: Node,
    imported: Option<Found>,
}

impl Start {
    fn read(options: &Options, reader: &Reader) -> Result<Start, Fatal> {
        let (root, path) = options.locate()?;
        let (file, found) = match reader.read_argument(&path) {
            Ok(file) => (file, None),
            Err(ReadError::Missing) => (SourceFile::new(path, ""), find(&root, reader)?),
            Err(error) => return Err(error.diagnostic("site.toml", &Span::of_path(&path)).into()),
        };
        let folder = file.path.parent().unwrap_or(&root).to_owned();
        let written = tree::parse_toml(&Span::whole(&file))?;
        let named = written.get("import").map(|name| named(name, &folder, reader)).transpose()?;
        Ok(Start { root, file, folder, written, imported: named.or(found) })
    }
}

/// Reads `site.toml` and what it imports.
pub fn load_config(options: &Options, reader: &Reader) -> Result<Loaded, Fatal> {
    let Start { root, file, folder, mut written, imported } = Start::read(options, reader)?;
    let frozen = Frozen::load(&root, reader)?;
    let (mut files, mut diagnostics) = (SettingsFiles::new(&file), Vec::new());
    if let Some((importer, theirs)) = imported {
        files.add(&theirs);
        let mut import = Import::new(&theirs, written, &folder, &mut files, reader, options.trust, &frozen);
        import.set("preset", &Span::new(&theirs, 0..0), importer.name);
        // Settings that cannot be read without the tool's answer fail because that is out of date.
        let cause = frozen.stale.first().map(|(_, stale)| stale.clone());
        (importer.read)(&mut import, &theirs)
            .map_err(|error| cause.filter(|_| error.code == Code::UndecidedPublication).unwrap_or(error))?;
        (written, diagnostics) = (stack(import.settings, import.own), import.diagnostics);
    }
    let mut settings = match written.get("preset") {
        Some(name) => stack(preset(name)?, written.clone()),
        None => written.clone(),
    };
    let tables = IMPORTERS.iter().flat_map(|importer| importer.tables);
    let tables: Vec<_> = tables.filter_map(|(key, read)| Some((settings.remove(key)?, read))).collect();
    let mut site: SiteFile = files.deserialize(&settings)?;
    site.collection.iter_mut().for_each(|collection| collection.locate(&folder, reader));
    let mut config = Config::new(options, root, file, site, files)?;
    config.diagnostics = diagnostics;
    config.diagnostics.extend(frozen.stale.iter().map(|(_, stale)| stale.clone()));
    let publishing = tables.iter().map(|(table, read)| read(table, &config)).collect::<Result<_, _>>()?;
    Ok(Loaded { config, publishing, written, frozen })
}

/// The settings of the preset `name`, each of which is reported where that is named.
fn preset(name: &Node) -> Result<Node, Diagnostic> {
    let wanted = name.text()?;
    let Some(importer) = IMPORTERS.iter().find(|importer| importer.name == wanted) else {
        let help = did_you_mean(wanted, IMPORTERS.iter().map(|importer| importer.name));
        return Err(name.diagnostic(format!("there is no preset `{wanted}`")).with_help(help));
    };
    let settings = tree::parse_toml(&Span::whole(&SourceFile::new("preset.toml", importer.preset)))?;
    Ok(Node::from_json(settings.to_json(), &name.span))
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
fn named(setting: &Node, folder: &Path, reader: &Reader) -> Result<Found, Diagnostic> {
    let Value::Text(written) = &setting.value else { return Err(setting.diagnostic("expected a path")) };
    let is_like = |usual: &&str| {
        let (stem, extension) = url::name_of(usual).rsplit_once('.').unwrap_or((usual, ""));
        url::name_of(written).starts_with(stem) && written.ends_with(extension)
    };
    let Some(importer) = IMPORTERS.iter().find(|importer| importer.files.iter().any(is_like)) else {
        let known: Vec<String> =
            IMPORTERS.iter().map(|importer| format!("`{}`", importer.files[0])).collect();
        let help = format!("it imports {}", known.join(", "));
        return Err(setting
            .diagnostic(format!("`{written}` is no file that Bindery imports"))
            .with_help(help));
    };
    let file = reader.read_configured(&normalize(&folder.join(written)));
    Ok((importer, file.map_err(|error| unreadable(error, written, &setting.span))?))
}

fn unreadable(error: ReadError, name: &str, at: &Span) -> Diagnostic {
    Diagnostic { code: Code::Config, ..error.diagnostic(name, at) }
}
