//! `_freeze/`: what a manual's own tool has answered, stored so that a build need not run that tool.
//!
//! Nothing here knows a tool. A front end puts a [`Question`] to the [`Answers`] of its page. What an answer's text
//! means is between that front end and the adapter that fetched it.

mod answers;
mod dependency;
mod format;
mod outline;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

pub use answers::{Answers, Asked, Question};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::normalize;
use bindery_base::source::{FREEZE, ReadError, Reader};
pub use dependency::{FRONT_MATTER, state_of};
pub use format::{Answer, GENERATED, INDEX, Index, PageFile};
pub use outline::{MARKS, Marks, OUTLINE, Outline};

/// The store of one site. By default it is that of a site that was never frozen.
#[derive(Default)]
pub struct Frozen {
    root: PathBuf,
    pub index: Index,
    /// An error for each answer of the index that is out of date, by its kind.
    pub stale: Vec<(String, Diagnostic)>,
    /// Each file that the tool generated: its path from the content folder, and its text.
    pub generated: Vec<(String, String)>,
    /// What the hooks look for, if that is known.
    marks: Option<Marks>,
    /// While the tool is being asked, the questions of each page that was compiled.
    asked: OnceLock<Mutex<BTreeMap<String, Vec<Asked>>>>,
    has_met_stale: AtomicBool,
}

impl Frozen {
    /// Reads the answers that hold for the whole site. Those of a page are read when it asks.
    pub fn load(root: &Path, reader: &Reader) -> Result<Frozen, Diagnostic> {
        let mut frozen = Frozen { root: root.to_owned(), ..Frozen::default() };
        frozen.index = match reader.read(&frozen.path(INDEX)) {
            Err(ReadError::Missing) => return Ok(frozen),
            Err(error) => return Err(frozen.unreadable(INDEX, error)),
            Ok(file) => format::parse(&file)?,
        };
        frozen.marks = frozen.index.asks.get(MARKS).and_then(Marks::new);
        for answer in &frozen.index.answers {
            let changed = frozen.changed_dependency(answer, reader);
            let at = |name: &str| Span::of_path(&normalize(&root.join(name)));
            let stale = changed.map(|name| (answer.kind.clone(), frozen.outdated_by(name, at(name))));
            frozen.stale.extend(stale);
        }
        for name in &frozen.index.files {
            let Some(within) =
                name.strip_prefix(GENERATED[0]).and_then(|rest| rest.strip_suffix(GENERATED[1]))
            else {
                continue;
            };
            let file = reader.read(&frozen.path(name)).map_err(|error| frozen.unreadable(name, error))?;
            frozen.generated.push((within.to_owned(), file.text.clone()));
        }
        Ok(frozen)
    }

    /// Whether a site that was compiled with this store need not be compiled again with the other.
    pub fn is_same_as(&self, other: &Frozen) -> bool {
        let is_fresh = self.stale.is_empty() && other.stale.is_empty();
        is_fresh && self.index == other.index && self.generated == other.generated
    }

    /// The path of a file of the store.
    pub fn path(&self, name: &str) -> PathBuf {
        self.root.join(FREEZE).join(name)
    }

    /// The answer of this kind that holds for the whole site, even if it is [stale](Frozen::is_stale).
    pub fn site_answer(&self, kind: &str) -> Option<&Answer> {
        self.index.answers.iter().find(|answer| answer.kind == kind)
    }

    pub fn is_stale(&self, kind: &str) -> bool {
        self.stale.iter().any(|(own, _)| own == kind)
    }

    /// The answers for the document that is called `name` in the site.
    pub fn page<'a>(&'a self, name: &'a str, reader: &'a Reader<'a>) -> Answers<'a> {
        Answers::new(self, name, reader)
    }

    /// An error for each page that is gone, if the tool may have gathered from it.
    pub fn removed_pages(&self, has_page: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
        let files = self.index.files.iter().filter(|_| self.index.gathers);
        let pages = files.filter_map(|file| file.strip_prefix("pages/")?.strip_suffix(".toml"));
        let error = |page| {
            let message = format!("`{page}` has been removed since `bindery freeze` ran");
            self.stale_at(Span::of_path(&self.path(INDEX)), message).about(page)
        };
        pages.filter(|page| !has_page(page)).map(error).collect()
    }

    /// The answers in a [`PageFile`] of the store, in order.
    pub fn stored(&self, name: &str, reader: &Reader) -> Result<Vec<Answer>, Diagnostic> {
        if !self.index.files.contains(name) {
            return Ok(Vec::new());
        }
        let file = reader.read(&self.path(name)).map_err(|error| self.unreadable(name, error))?;
        Ok(format::parse::<PageFile>(&file)?.answers)
    }

    /// Starts to keep each page's questions for [`Frozen::take_questions`].
    pub fn record_questions(&self) {
        self.asked.get_or_init(Mutex::default);
    }

    /// The questions of each page, by its name.
    pub fn take_questions(&self) -> BTreeMap<String, Vec<Asked>> {
        let taken =
            |asked: &Mutex<_>| std::mem::take(&mut *asked.lock().unwrap_or_else(PoisonError::into_inner));
        self.asked.get().map(taken).unwrap_or_default()
    }

    /// Whether an answer has been found missing or out of date since this was last called.
    pub fn take_staleness(&self) -> bool {
        self.has_met_stale.swap(false, Ordering::Relaxed)
    }

    fn changed_dependency<'a>(&self, answer: &'a Answer, reader: &Reader) -> Option<&'a str> {
        // A state is empty for as long as the tool is still running.
        let has_changed = |(name, state): &(&String, &String)| {
            !state.is_empty() && state_of(&self.root, name, reader) != **state
        };
        answer.depends.iter().find(has_changed).map(|(name, _)| name.as_str())
    }

    fn outdated_by(&self, dependency: &str, at: Span) -> Diagnostic {
        self.stale_at(at, format!("`{dependency}` has changed since `bindery freeze` ran")).about(dependency)
    }

    /// The error for something that calls for a new freeze.
    pub fn stale_at(&self, at: Span, message: String) -> Diagnostic {
        self.has_met_stale.store(true, Ordering::Relaxed);
        let help = format!("run `bindery freeze` again, and commit `{FREEZE}`");
        Diagnostic::new(Code::StaleFreeze, at, message).with_help(help)
    }

    fn unreadable(&self, name: &str, error: ReadError) -> Diagnostic {
        let error = error.diagnostic(&format!("{FREEZE}/{name}"), &Span::of_path(&self.path(INDEX)));
        self.stale_at(error.span, error.message)
    }
}
