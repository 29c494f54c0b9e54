//! Writing what programs printed into the files that show it.
//!
//! Any markup may act on a line of output. So the edits are first laid over the files, and the site is compiled and
//! tested again. Only those are written that pass, and that leave the rest of every page as it was.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::mem::discriminant;
use std::path::Path;
use std::time::Duration;

use indicatif::ProgressBar;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blessing::{Blessing, Edits, edited};
use super::{Session, Spot, Stale, test_pages};
use crate::pipeline::Pipeline;
use bindery_base::diagnostic::{Diagnostic, Fatal, SourceFile};
use bindery_base::disk::Draft;
use bindery_link::{PageId, Site};
use bindery_model::{Event, Kind, Listing};
use bindery_symbols::shell;

const MISREAD: &str = "the new output would not be read back as it was printed, or would change more than this \
    output; write `...` for the lines that are markup";
const EMPTIED: &str = "that would leave an included file empty";
const UNSTEADY: &str =
    "the new output would fail the next test too; write `...` for what differs between runs";

/// One set of edits, with every command that asks for it. Several pages may include one session.
type Group<'a> = Vec<(&'a Stale, &'a Blessing)>;

pub struct Blesser<'a> {
    /// The pipeline that made `site`.
    pub pipeline: &'a mut Pipeline,
    pub site: &'a Site,
    pub sessions: &'a [Session],
    pub limit: Duration,
}

pub struct Blessed {
    /// How many files were rewritten.
    pub files: usize,
    /// The diagnostic of each command that stays stale, with the reason.
    pub refused: Vec<Diagnostic>,
}

impl Blesser<'_> {
    /// Rewrites the files, each in one step and only once all are ready.
    pub fn bless(&mut self, stale: &[Stale]) -> Result<Blessed, Fatal> {
        let (mut by_edits, mut refused) = (BTreeMap::<&Edits, Group>::new(), Vec::new());
        for command in stale {
            match &command.blessing {
                Ok(blessing) => by_edits.entry(&blessing.edits).or_default().push((command, blessing)),
                Err(reason) => refused.push(refusal(command, reason)),
            }
        }
        let mut groups: Vec<&Group> = by_edits.values().collect();
        loop {
            let mut accepted = Vec::new();
            self.sift(&groups, &mut accepted, &mut refused)?;
            let failing = self.still_stale(&accepted)?;
            let fails = |group: &&Group| group.iter().any(|(command, _)| failing.contains(&command.spot));
            let unsteady: Vec<&Group>;
            (unsteady, groups) = accepted.into_iter().partition(fails);
            if unsteady.is_empty() {
                break;
            }
            refused.extend(unsteady.into_iter().flatten().map(|(command, _)| refusal(command, UNSTEADY)));
        }
        let texts = self.texts(&groups)?;
        let drafts =
            texts.iter().map(|(path, text)| Draft::named(&self.site.config.bounds, path, text.as_bytes()));
        drafts.collect::<Result<Vec<_>, _>>()?.into_iter().try_for_each(Draft::commit)?;
        Ok(Blessed { files: texts.len(), refused })
    }

    /// Adds to `accepted` the groups that do no harm. It tries all at once, and halves them to find those that do.
    fn sift<'g>(
        &mut self,
        groups: &[&'g Group<'g>],
        accepted: &mut Vec<&'g Group<'g>>,
        refused: &mut Vec<Diagnostic>,
    ) -> Result<(), Fatal> {
        match (self.harm(&[accepted, groups].concat())?, groups) {
            (None, _) => accepted.extend(groups),
            (Some(_), []) => {}
            (Some(reason), [group]) => {
                refused.extend(group.iter().map(|(command, _)| refusal(command, reason)))
            }
            (Some(_), _) => {
                for half in groups.chunks(groups.len().div_ceil(2)) {
                    self.sift(half, accepted, refused)?;
                }
            }
        }
        Ok(())
    }

    /// Why the edits must not be made, if they would do more than replace their output.
    fn harm(&mut self, groups: &[&Group]) -> Result<Option<&'static str>, Fatal> {
        if self.texts(groups)?.iter().any(|(_, text)| text.trim_start_matches('\u{feff}').trim().is_empty()) {
            return Ok(Some(EMPTIED));
        }
        let (old, new) = (self.site, self.compile(groups)?);
        let blessings = groups.iter().copied().flatten().map(|&(command, blessing)| (command.spot, blessing));
        let (blessings, none) = (blessings.collect(), FxHashMap::default());
        let is_as_meant = |page| {
            let (before, after) = (old.unit(page), new.unit(page));
            after.diagnostics.len() <= before.diagnostics.len()
                && outline(old, page, &blessings) == outline(&new, page, &none)
        };
        let blessed: FxHashSet<PageId> =
            groups.iter().copied().flatten().map(|(command, _)| command.spot.page).collect();
        let mut touched = old
            .pages()
            .filter(|&page| blessed.contains(&page) || !std::ptr::eq(old.unit(page), new.unit(page)));
        Ok((!old.pages().eq(new.pages()) || !touched.all(is_as_meant)).then_some(MISREAD))
    }

    /// Tests the edited pages again.
    fn still_stale(&mut self, groups: &[&Group]) -> Result<FxHashSet<Spot>, Fatal> {
        let pages: FxHashSet<_> =
            groups.iter().copied().flatten().map(|(command, _)| command.spot.page).collect();
        let (site, pages) = (self.compile(groups)?, pages.into_iter().collect());
        let (tested, _) = test_pages(&site, pages, self.sessions, self.limit, &ProgressBar::hidden())?;
        Ok(tested.stale.iter().map(|command| command.spot).collect())
    }

    /// The site as it would be after the edits.
    fn compile(&mut self, groups: &[&Group]) -> Result<Site, Fatal> {
        let texts = self.texts(groups)?;
        texts.iter().for_each(|(path, text)| self.pipeline.overlay.set(path, &**text));
        let emitter = self.pipeline.run(&ProgressBar::hidden());
        texts.iter().for_each(|(path, _)| self.pipeline.overlay.remove(path));
        Ok(emitter?.site)
    }

    /// The new text of each file that the groups edit.
    fn texts<'g>(&self, groups: &[&Group<'g>]) -> Result<Vec<(&'g Path, String)>, Fatal> {
        let blessings = || groups.iter().map(|group| group[0].1);
        let edits: Edits = blessings().flat_map(|blessing| blessing.edits.clone()).collect();
        let files: BTreeMap<&Path, &SourceFile> =
            blessings().flat_map(|blessing| &blessing.files).map(|file| (&*file.path, &**file)).collect();
        let text = |(path, tested)| {
            let stored = self.site.sources.reader().read_bytes(path).unwrap_or_default();
            let text = str::from_utf8(&stored).ok().and_then(|stored| edited(stored, tested, &edits));
            let changed = || Fatal::io("bless", path)(io::Error::other("it has changed since it was read"));
            Ok((path, text.ok_or_else(changed)?))
        };
        files.into_iter().map(text).collect()
    }
}

fn refusal(command: &Stale, reason: &str) -> Diagnostic {
    command.diagnostic.clone().with_help(format!("`--bless` cannot fix this, since {reason}"))
}

/// A hash of a page's elements, text and listings, as they are meant to be after the blessings.
fn outline(site: &Site, page: PageId, blessings: &FxHashMap<Spot, &Blessing>) -> u64 {
    let (mut hasher, mut listings) = (DefaultHasher::new(), 0);
    for event in site.page(page).body.nodes().events() {
        match event {
            Event::Text(text) => text.hash(&mut hasher),
            Event::Close(_) => hasher.write_u8(0),
            Event::Open(element) => {
                discriminant(element.kind()).hash(&mut hasher);
                if let Kind::Listing(listing) = element.kind() {
                    let blessing =
                        |command| blessings.get(&Spot { page, listing: listings, command }).copied();
                    hash_listing(listing, &blessing, &mut hasher);
                    listings += 1;
                }
            }
        }
    }
    hasher.finish()
}

/// Blank lines and indentation are left to the next test, which knows where they matter.
fn hash_listing<'a>(
    listing: &Listing,
    blessing: &dyn Fn(usize) -> Option<&'a Blessing>,
    hasher: &mut DefaultHasher,
) {
    let (mut lines, mut at) = (Vec::new(), 0);
    for (number, exchange) in shell::exchanges(listing).iter().enumerate() {
        // A line of output must not become a command, which the next test would run.
        exchange.prompt.map(|prompt| listing.code[prompt..exchange.output.start].trim()).hash(hasher);
        if let Some(blessing) = blessing(number) {
            lines.extend(listing.code[at..exchange.output.start].lines());
            lines.extend(blessing.lines.iter().map(String::as_str));
            at = exchange.output.end;
        }
    }
    lines.extend(listing.code[at..].lines());
    lines.into_iter().map(str::trim).filter(|line| !line.is_empty()).for_each(|line| line.hash(hasher));
    (listing.callouts.len(), listing.hidden.len()).hash(hasher);
}
