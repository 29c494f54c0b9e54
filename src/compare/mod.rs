//! Holding a site against the HTML that another generator made of the same sources.
//!
//! The two sites' [`files`] are paired. The [`old`] pages are read from their HTML and the [`new`] ones from the
//! model, each into a [`reading`], less what the old [`theme`] added. Their [`passages`] are lined up as `diff` lines up blocks, links are compared by
//! the [`places`] that they lead to, and what is left over on a [`page`] is a difference. If Bindery itself wrote
//! the old pages, the new ones are read from their HTML too.

mod announced;
mod files;
mod folder;
mod mended;
mod new;
mod old;
mod page;
mod passages;
mod places;
mod programs;
mod reading;
pub mod side_by_side;
mod tags;
mod theme;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use announced::Announcements;
use bindery_base::diagnostic::{Code, Diagnostic, Severity};
use bindery_base::html::squeeze;
use bindery_emit::Emitter;
use bindery_link::Site;
use files::Files;
pub use folder::Folder;
use old::OldPage;
use page::Sites;
use places::Places;
use programs::Programs;

/// The codes that only `compare` reports. The first ones each have a share, of the things that [`SHARES`] names.
#[rustfmt::skip]
pub const CODES: [Code; 12] = [
    Code::LostPage, Code::LostId, Code::LostText, Code::LostLink, Code::LostImage, Code::LostHighlighting,
    Code::ChangedOrder, Code::ShownMarkup, Code::ExtraText, Code::ExtraFile, Code::MendedMarkup, Code::ThemeText,
];
/// The differences that are neither silent nor announced, since no content is lost, and what the summary calls them.
const HARMLESS: [(Code, &str); 2] = [(Code::MendedMarkup, "mended"), (Code::ThemeText, "of the theme")];
const SHARES: [&str; 7] =
    ["pages", "ids", "passages", "links", "images", "highlighted listings", "next pages"];
/// What most pages have lost, and at least this many, is the old theme's and is reported once.
const FEWEST_REPEATS: usize = 5;
/// A baseline knows a difference by at most this many bytes of its text.
const LONGEST_SUBJECT: usize = 200;

struct Difference {
    /// The file in the old site, or else in the new one.
    page: String,
    diagnostic: Diagnostic,
    /// What the old site and the new one have.
    sides: [String; 2],
    /// The code of the share that it lowers.
    share: Option<Code>,
    /// The diagnostic of Bindery's own that had announced it.
    announcement: Option<String>,
    /// The file and id that the old link, or the first link of the old passage, led to.
    led_to: Option<(String, String)>,
}

pub struct Comparison {
    differences: Vec<Difference>,
    /// How many of each of the [`SHARES`] the old site has.
    totals: [usize; 7],
    /// How many of each lie on pages that are lost whole.
    on_lost_pages: [usize; 7],
}

impl Comparison {
    /// Compares the sites. `said` is what `check` says of the new one.
    pub fn new(old: &mut Folder, emitter: &Emitter, said: &[Diagnostic]) -> Comparison {
        let site = &emitter.site;
        let mut files = Files::pair(old, emitter);
        let contents = if old.is_binderys { Vec::new() } else { theme::find(&files.pairs) };
        let fittings = if old.is_binderys { Vec::new() } else { theme::find_fittings(&files.pairs, site) };
        let mut of_theme = Vec::new();
        if !contents.is_empty() || !fittings.is_empty() {
            drop(files);
            theme::set_aside(old, contents);
            of_theme.extend(fittings.into_iter().filter_map(|fitting| fitting.set_aside(old)));
            files = Files::pair(old, emitter);
        }
        let passages = old.pages.values().flat_map(|page| &page.reading.passages);
        let sites = Sites {
            site,
            emitter,
            places: Places::new(site, old, &files.pairs, &files.copies),
            announcements: Announcements::new(said),
            programs: Programs::new(&site.config, said),
            published: passages.map(|passage| &*passage.key).collect(),
            openings: files.pairs.iter().flat_map(page::openings).collect(),
        };
        let mut differences: Vec<_> =
            files.pairs.par_iter().flat_map_iter(|pair| page::differences(&sites, pair)).collect();
        announced::pass_on(&mut differences);
        fold_repeats(&mut differences, files.pairs.len());
        let mut of_files = files.differences(&sites.places);
        announced::of_files(&mut of_files, said);
        differences.extend(of_theme.into_iter().chain(of_files));
        differences.sort_by(|a, b| a.page.cmp(&b.page));

        let mut totals =
            count(&sites.places, files.pairs.iter().map(|pair| (pair.name, pair.old)).chain(files.gone()));
        let mut on_lost_pages = count(&sites.places, files.gone());
        // Each lost page has a difference of its own.
        (totals[0], on_lost_pages[0]) = (files.pages.len(), 0);
        Comparison { differences, totals, on_lost_pages }
    }

    /// The diagnostics at the site's levels. A difference that Bindery had announced is only a warning.
    pub fn diagnostics(&self, site: &Site) -> Vec<Diagnostic> {
        let diagnostic = |Difference { diagnostic, announcement, .. }: &Difference| {
            let severity = site.config.severity(diagnostic.code)?;
            let severity = if announcement.is_some() { Severity::Warning } else { severity };
            let note = announcement.as_ref().map(|cause| format!("announced by {cause}"));
            Some(Diagnostic { severity, note: note.or(diagnostic.note.clone()), ..diagnostic.clone() })
        };
        let mut diagnostics: Vec<_> = self.differences.iter().filter_map(diagnostic).collect();
        bindery_base::diagnostic::sort(&mut diagnostics);
        diagnostics
    }

    /// How many differences are silent and announced, and the share of each thing that is kept, as lines.
    pub fn shares(&self) -> Vec<String> {
        let (harmless, others): (Vec<_>, Vec<_>) = self
            .differences
            .iter()
            .partition(|it| HARMLESS.iter().any(|(code, _)| *code == it.diagnostic.code));
        // Pages that share a source have one diagnostic for a difference in it.
        let distinct = others.into_iter().map(|Difference { diagnostic, announcement, .. }| {
            (
                (&diagnostic.span.file.path, diagnostic.span.range().start, &diagnostic.message),
                announcement.is_some(),
            )
        });
        let distinct: FxHashMap<_, _> = distinct.collect();
        let announced = distinct.values().filter(|&&is_announced| is_announced).count();
        let silent = distinct.len() - announced;
        let harmless = String::from_iter(HARMLESS.iter().filter_map(|(code, name)| {
            let count = harmless.iter().filter(|it| it.diagnostic.code == *code).count();
            (count > 0).then(|| format!(", {count} {name}"))
        }));
        let mut lines = vec![format!("Differences: {silent} silent, {announced} announced{harmless}")];
        for (at, things) in SHARES.iter().enumerate().filter(|(at, _)| self.totals[*at] > 0) {
            let lost = self.differences.iter().filter(|difference| difference.share == Some(CODES[at]));
            let announced = lost.clone().filter(|difference| difference.announcement.is_some()).count();
            let (silent, total) = (lost.count() - announced + self.on_lost_pages[at], self.totals[at]);
            // It is rounded down, so that 100% means all.
            let share = (total.saturating_sub(silent + announced) * 1000 / total) as f64 / 10.0;
            let lost = format!(" ({silent} silent, {announced} announced)");
            lines.push(format!(
                "{share:5.1}% of {total} {things}{}",
                if silent + announced > 0 { &lost } else { "" }
            ));
        }
        lines
    }
}

impl Difference {
    fn new(page: &str, diagnostic: Diagnostic, sides: [&str; 2]) -> Self {
        let share = Some(diagnostic.code);
        let subject = squeeze(if sides[0].is_empty() { sides[1] } else { sides[0] });
        let diagnostic = diagnostic.about(&subject[..subject.floor_char_boundary(LONGEST_SUBJECT)]);
        Difference {
            page: page.to_owned(),
            diagnostic,
            sides: sides.map(String::from),
            share,
            announcement: None,
            led_to: None,
        }
    }
}

/// Keeps one of each loss that most pages have.
fn fold_repeats(differences: &mut Vec<Difference>, pages: usize) {
    let mut places: FxHashMap<String, FxHashSet<String>> = FxHashMap::default();
    for Difference { diagnostic, page, .. } in differences.iter() {
        places.entry(diagnostic.message.clone()).or_default().insert(page.clone());
    }
    let mut seen = FxHashSet::default();
    differences.retain_mut(|Difference { diagnostic, .. }| {
        let repeats = places[&diagnostic.message].len();
        if repeats < FEWEST_REPEATS.max(pages / 2 + 1) {
            return true;
        }
        diagnostic.note = Some(format!("this is so on {repeats} pages, so the old theme may be the cause"));
        seen.insert(diagnostic.message.clone())
    });
}

/// How many of each of the [`SHARES`] some old pages have.
fn count<'a>(places: &Places, pages: impl Iterator<Item = (&'a str, &'a OldPage)> + Send) -> [usize; 7] {
    let of_page = |(name, OldPage { reading, next, .. }): (&str, &OldPage)| {
        let passages = reading.passages.iter().filter(|passage| !passage.setting.is_supplied);
        let images = reading.links.iter().filter(|link| link.is_image).count();
        let links = reading.links.iter().filter(|link| !link.is_image && !places.was_dead(name, &link.url));
        let listings = passages.clone().filter(|passage| passage.is_highlighted).count();
        [1, reading.public_ids.len(), passages.count(), links.count(), images, listings, next.iter().len()]
    };
    pages.par_bridge().map(of_page).reduce(|| [0; 7], |a, b| std::array::from_fn(|at| a[at] + b[at]))
}
