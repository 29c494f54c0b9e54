//! The one way from sources to a linked site, for `build`, `check` and `serve` alike.
//!
//! Each piece of work remembers the files that it read. A second run redoes only what they outdate.

mod documents;
mod editions;
mod memo;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::freeze;
use bindery_base::config::{Backend, Bounds, Config, Options, Release, Trust};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_base::guard::guarded;
use bindery_base::source::{ContentTree, Overlay, Reader, Sources};
use bindery_emit::{Emitter, Theme};
use bindery_freeze::{Asked, Frozen};
use bindery_highlight::Grammars;
use bindery_import as import;
use bindery_import::{Loaded, Publishing};
use bindery_link::{Objects, Site, Unit};
use bindery_markup::{Context, asciidoc};
use bindery_model::Document;
use bindery_passes::site_citations::Library;
use bindery_symbols as symbols;
use bindery_symbols::Table;
use documents::{Compiled, Documents};
use editions::Editions;
use memo::Memo;

pub struct Pipeline {
    /// What stands for files on the next run, in place of the disk.
    pub overlay: Overlay,
    /// The output that the next run compiles for.
    pub backend: Backend,
    options: Options,
    /// Under `--run-extensions`, the store that the site's own tool has filled.
    store: Option<Overlay>,
    /// It will run again, so chapters of books are worth keeping too.
    incremental: bool,
    settings: Memo<Arc<Settings>>,
    /// What was compiled under the current settings.
    cache: Cache,
    /// `None` in the pipeline of an edition that is linked for another.
    editions: Option<Editions>,
}

struct Settings {
    config: Arc<Config>,
    publishing: Vec<Box<dyn Publishing>>,
    asciidoc: asciidoc::Shared,
    frozen: Frozen,
    /// The files that the site's own tool has generated, where they stand in the content.
    generated: Overlay,
}

#[derive(Default)]
struct Cache {
    settings: Option<Arc<Settings>>,
    theme: Memo<Arc<Theme>>,
    grammars: Memo<Arc<Grammars>>,
    library: Memo<Arc<Library>>,
    references: Memo<References>,
    releases: Vec<Memo<Arc<Unit>>>,
    documents: Documents,
}

/// What the symbol sources yield, laid out.
#[derive(Clone, Default)]
struct References {
    table: Arc<Table>,
    units: Vec<Arc<Unit>>,
    diagnostics: Vec<Diagnostic>,
}

/// What each piece of work of one run is given.
#[derive(Clone, Copy)]
struct Run<'a> {
    settings: &'a Settings,
    sources: &'a Sources,
    progress: &'a ProgressBar,
}

impl<'a> Run<'a> {
    fn context(&self, reader: &'a Reader) -> Context<'a> {
        Context {
            config: &self.settings.config,
            reader,
            asciidoc: &self.settings.asciidoc,
            scope: None,
            link_definitions: None,
            answers: None,
        }
    }
}

impl Pipeline {
    pub fn new(options: Options, incremental: bool) -> Self {
        Pipeline {
            overlay: Overlay::default(),
            backend: Backend::Html,
            options,
            store: None,
            incremental,
            settings: Memo::default(),
            cache: Cache::default(),
            editions: Some(Editions::default()),
        }
    }

    /// A pipeline that runs once, for an export.
    pub fn for_backend(options: Options, backend: Backend) -> Self {
        Pipeline { backend, ..Pipeline::new(options, false) }
    }

    /// Compiles what has changed, and links. Under `--run-extensions`, the site's own tool is asked first, and then
    /// again whenever an answer is out of date.
    pub fn run(&mut self, progress: &ProgressBar) -> Result<Emitter, Fatal> {
        if self.options.trust != Trust::Programs {
            return self.compile(progress, Vec::new());
        }
        if self.store.is_some() {
            let result = self.compile(progress, Vec::new());
            let has_met_stale =
                self.cache.settings.as_ref().is_some_and(|settings| settings.frozen.take_staleness());
            if !has_met_stale
                && !matches!(&result, Err(Fatal::Diagnostic(error)) if error.code == Code::StaleFreeze)
            {
                return result;
            }
        }
        self.store = None;
        match freeze::ask(&self.options, &self.overlay, freeze::TIME_LIMIT) {
            Ok(store) => {
                let (laid, root) = (self.store.insert(Overlay::default()), self.options.locate()?.0);
                store.iter().for_each(|store| store.lay_on(laid, &root));
                self.compile(progress, store.map(|store| store.warnings).unwrap_or_default())
            }
            Err(Fatal::Diagnostic(failure)) if failure.code == Code::BadExtension => {
                self.compile(progress, vec![(*failure).clone()]).map_err(|_| Fatal::Diagnostic(failure))
            }
            Err(failure) => Err(failure),
        }
    }

    /// Compiles the documents and links nothing. Returns the questions of each page for the site's own tool.
    pub fn questions(&mut self) -> Result<(BTreeMap<String, Vec<Asked>>, Sources), Fatal> {
        let settings = self.settings()?;
        settings.frozen.record_questions();
        let sources = self.sources(&settings, settings.config.bounds.clone());
        let run = Run { settings: &settings, sources: &sources, progress: &ProgressBar::hidden() };
        compile_content(&mut self.cache.documents, run)?;
        Ok((settings.frozen.take_questions(), sources))
    }

    fn sources(&self, settings: &Settings, bounds: Bounds) -> Sources {
        Sources::within(bounds, settings.generated.under(&self.buffers())).for_backend(self.backend)
    }

    /// What stands for files, but for those that the site's own tool has generated.
    fn buffers(&self) -> Overlay {
        self.store.as_ref().map_or_else(|| self.overlay.clone(), |store| self.overlay.under(store))
    }

    /// `of_tool` are the diagnostics from running the site's own tool.
    fn compile(&mut self, progress: &ProgressBar, of_tool: Vec<Diagnostic>) -> Result<Emitter, Fatal> {
        let settings = self.settings()?;
        let config = &settings.config;
        let editions = match &mut self.editions {
            Some(editions) => editions.link(config, &self.options, &self.overlay, self.backend, progress)?,
            None => Vec::new(),
        };
        let original = editions.iter().find(|edition| edition.is_original);
        let mut bounds = config.bounds.clone();
        let used = original.iter().flat_map(|original| original.site.report().files.values());
        used.filter(|file| !file.starts_with(&config.project)).for_each(|file| bounds.open(file));
        let sources = Arc::new(self.sources(&settings, bounds));
        let run = Run { settings: &settings, sources: &sources, progress };
        let Cache { theme, grammars, library, references, releases, documents, .. } = &mut self.cache;
        bindery_link::releases::check_settings(config)?;
        releases.resize_with(config.site.release.len(), Memo::default);

        let generated = || -> Result<_, Fatal> {
            let loaded_theme = theme.get(&sources, |reader| Theme::load(config, reader).map(Arc::new))?;
            let grammars = grammars.get(&sources, |reader| Grammars::load(config, reader).map(Arc::new))?;
            let mut loaded = references.get(&sources, |reader| load_references(run.context(reader)))?;
            for (memo, release) in releases.iter_mut().zip(&config.site.release) {
                loaded.units.push(memo.get(&sources, |reader| merge_release(release, run.context(reader)))?);
                loaded.diagnostics.extend_from_slice(memo.diagnostics());
            }
            loaded.diagnostics.extend(theme.diagnostics().iter().chain(references.diagnostics()).cloned());
            Ok((loaded_theme, grammars, loaded))
        };
        let (written, generated) = rayon::join(|| compile_content(documents, run), generated);
        let ((content, compiled), (theme, grammars, references)) = (written?, generated?);

        let References { table, units: generated, mut diagnostics } = references;
        diagnostics.extend(compiled.doubts.into_iter().chain(of_tool));
        let units = compiled.units.into_iter().chain(generated).collect();
        let library = library.get_or(&sources, |reader| Arc::new(Library::load(config, reader)));
        let mut objects = Objects {
            config: config.clone(),
            sources,
            content,
            units,
            summary: compiled.summary,
            terms: compiled.terms,
            table,
            grammars,
            library,
            editions: Default::default(),
            diagnostics,
        };
        editions.iter().for_each(|edition| objects.add_edition(&edition.language, &edition.site));
        original.into_iter().for_each(|original| objects.fall_back_to(&original.language, &original.site));
        let mut emitter = Emitter::new(Site::link(objects), theme);
        // What an earlier run compiled has not asked for the backend in this one.
        if config.site.pdf.build && (self.incremental || emitter.site.sources.differ_for(Backend::Pdf)) {
            let options = self.options.clone();
            let compile =
                move || Pipeline::for_backend(options.clone(), Backend::Pdf).run(&ProgressBar::hidden());
            emitter.site_for_pdf = Some(Box::new(move || Ok(compile()?.site)));
        }
        Ok(emitter)
    }

    /// Compiles just the documents that have read a `changed` file, for [`Site::revise`]. `None` if more depends on one.
    ///
    /// It trusts that nothing else has changed, and does not ask an importer what is published. So a run must follow.
    pub fn revise(&mut self, changed: &[PathBuf]) -> Option<Vec<Arc<Unit>>> {
        /// Every document is searched for each file, which only pays for a few.
        const MOST_FILES: usize = 8;
        let is_shared =
            || self.shared_inputs().any(|input| changed.iter().any(|path| path.as_os_str() == input));
        let is_small = changed.len() <= MOST_FILES && self.options.trust != Trust::Programs && !is_shared();
        let settings = self.cache.settings.clone().filter(|_| is_small)?;
        let sources =
            Sources::within(settings.config.bounds.clone(), settings.generated.under(&self.buffers()));
        self.cache
            .documents
            .revise(changed, Run { settings: &settings, sources: &sources, progress: &ProgressBar::hidden() })
    }

    /// Every file and folder that the work so far read or looked for, even where it then failed.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.shared_inputs().chain(self.cache.documents.inputs())
    }

    /// The inputs that are no one document's.
    fn shared_inputs(&self) -> impl Iterator<Item = &Path> {
        let Cache { theme, grammars, library, references, releases, .. } = &self.cache;
        let of_releases = releases.iter().flat_map(Memo::inputs);
        self.settings
            .inputs()
            .chain(theme.inputs())
            .chain(grammars.inputs())
            .chain(library.inputs())
            .chain(references.inputs())
            .chain(of_releases)
            .chain(self.editions.iter().flat_map(Editions::inputs))
    }

    /// The current settings. When they have changed, all else is forgotten.
    fn settings(&mut self) -> Result<Arc<Settings>, Fatal> {
        let current = self.cache.settings.clone();
        let sources = Sources::within(self.options.bounds()?, self.buffers());
        let settings = self.settings.get(&sources, |reader| -> Result<_, Fatal> {
            let Loaded { mut config, publishing, frozen, .. } = import::load_config(&self.options, reader)?;
            // A man page keeps punctuation as it was typed. That is no reason for `check` to compile anything again.
            if self.backend == Backend::Man {
                (config.site.sphinx.smart_quotes, config.site.markdown.smart_punctuation) =
                    (Some(false), false);
            }
            if config.site.content.is_none() {
                reader.depend_on(&config.root.join("content"));
            }
            let is_same = |old: &Arc<Settings>| {
                // An importer also looks for files that it does not read, such as a logo.
                config.settings_files.iter().count() == 1
                    && old.config.settings_files.iter().count() == 1
                    && old.config.file.text == config.file.text
                    && old.config.content == config.content
                    && old.frozen.is_same_as(&frozen)
            };
            if let Some(current) = current.filter(is_same) {
                return Ok(current);
            }
            bindery_markup::site_components::check(&config)?;
            let asciidoc = asciidoc::Shared::new(&config, self.incremental)?;
            let mut generated = Overlay::default();
            frozen
                .generated
                .iter()
                .for_each(|(name, text)| generated.set(&config.content.join(name), &**text));
            Ok(Arc::new(Settings { config: Arc::new(config), frozen, generated, publishing, asciidoc }))
        })?;
        if !self.cache.settings.as_ref().is_some_and(|current| Arc::ptr_eq(current, &settings)) {
            self.cache = Cache { settings: Some(settings.clone()), ..Cache::default() };
        }
        Ok(settings)
    }
}

/// Finds the files of the content, and compiles those that are documents.
fn compile_content(documents: &mut Documents, run: Run) -> Result<(ContentTree, Compiled), Fatal> {
    let Settings { config, frozen, publishing, .. } = run.settings;
    let mut content = ContentTree::walk(config, run.sources)?;
    freeze::add_generated(&mut content, frozen, config);
    for rules in publishing {
        rules.choose(&mut content, &run.sources.reader(), config);
        content.sort();
    }
    let compiled = documents.compile(&mut content, run);
    Ok((content, compiled))
}

fn load_references(context: Context) -> Result<References, Fatal> {
    let for_symbols = symbols::Context {
        config: context.config,
        reader: context.reader,
        compile_file: &|path, at| bindery_markup::file(path, at, context),
        compile_markdown: &|source| bindery_markup::markdown::compile(source, context),
    };
    let loaded = match guarded(&Span::new(&context.config.file, 0..0), || symbols::load(for_symbols)) {
        Ok(loaded) => loaded?,
        Err(diagnostic) => return Ok(References { diagnostics: vec![diagnostic], ..References::default() }),
    };
    let lay_out = |page: symbols::GeneratedPage| {
        Arc::new(Unit::generated(page.path, page.document, page.span, context.config))
    };
    let units = loaded.pages.into_par_iter().map(lay_out).collect();
    Ok(References { table: loaded.table, units, diagnostics: loaded.diagnostics })
}

fn merge_release(release: &Release, context: Context) -> Result<Arc<Unit>, Fatal> {
    let config = context.config;
    let span = config.span(&release.page);
    let document = guarded(&span, || crate::release::merge(release, context))
        .unwrap_or_else(|diagnostic| Ok(Document::failed(diagnostic)))?;
    Ok(Arc::new(Unit::generated(config.page_path(&release.page)?, document, span, config)))
}
