//! Asking a manual's own tool for what only it can make.
//!
//! To ask one more tool, write a function that fills a [`Session`], and give it a row in [`ADAPTERS`].

mod hooks;
mod hugo;
mod mkdocs;
mod pages;
mod session;
mod sphinx;
mod tool;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use bindery_base::config::{ChosenBy, Options};
use bindery_base::diagnostic::{Diagnostic, Fatal};
use bindery_base::disk::Folder;
use bindery_base::source::{FREEZE, Overlay, Sources};
use bindery_freeze::INDEX;
use bindery_import as import;
pub use pages::{add_generated, colour_listings, rewritten};
use session::Session;

/// How long a tool may take to start, and to answer one call.
pub const TIME_LIMIT: Duration = Duration::from_secs(120);

const ADAPTERS: &[Adapter] = &[hugo::ADAPTER, mkdocs::ADAPTER, sphinx::ADAPTER];

struct Adapter {
    /// The name of the generator's preset.
    preset: &'static str,
    run: fn(&mut Session) -> Result<(), Fatal>,
}

/// A whole store, which is not yet on the disk.
pub struct Store {
    /// The text of each file, by its name in the store.
    pub files: BTreeMap<String, String>,
    /// The files of the former store that this one does not have.
    obsolete: Vec<String>,
    /// A call failed that the former store has an answer for.
    pub has_lost_answer: bool,
    /// The warnings of the adapter that belong to this run, and are not stored.
    pub warnings: Vec<Diagnostic>,
}

/// Runs the site's own tool on the files as `overlay` shows them. The result is `None` if no adapter fits the site.
pub fn ask(options: &Options, overlay: &Overlay, time_limit: Duration) -> Result<Option<Store>, Fatal> {
    let sources = Sources::within(options.bounds()?, overlay.clone());
    let Some(generator) = import::generator(options, &sources.reader())? else { return Ok(None) };
    let Some(adapter) = ADAPTERS.iter().find(|adapter| adapter.preset == generator.preset) else {
        return Ok(None);
    };
    options.trust.may_run(adapter.preset, ChosenBy::Site).map_err(Fatal::Usage)?;
    let mut session = Session::new(options, overlay, generator, time_limit)?;
    (adapter.run)(&mut session)?;
    session.finish().map(Some)
}

impl Store {
    /// Lets it stand for the store of the site in `root`.
    pub fn lay_on(&self, overlay: &mut Overlay, root: &Path) {
        self.files.iter().for_each(|(name, text)| overlay.set(&root.join(FREEZE).join(name), &**text));
    }

    /// Replaces the store of the site, and returns how many files that changed.
    pub fn write(&self, options: &Options) -> Result<usize, Fatal> {
        let folder = Folder::named(&options.bounds()?, &options.locate()?.0.join(FREEZE))?;
        let mut changed: Vec<_> = self.files.iter().collect();
        changed.retain(|(name, text)| !folder.read(name).is_ok_and(|old| old == text.as_bytes()));
        // The index names the other files, so it comes last.
        changed.sort_by_key(|(name, _)| *name == INDEX);
        let drafts = changed.iter().map(|(name, text)| folder.draft(name, text.as_bytes()));
        drafts.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(|draft| draft.commit())?;
        self.obsolete.iter().try_for_each(|name| folder.remove(name))?;
        Ok(changed.len() + self.obsolete.len())
    }
}
