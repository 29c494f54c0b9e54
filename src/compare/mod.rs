//! Holding a site against the HTML that another generator made of the same sources.
//!
//! The [`old`] pages are read from their HTML and the [`new`] ones from the model, each into a [`reading`]. Their
//! [`passages`] are lined up as `diff` lines up blocks, links are compared by the [`places`] that they lead to, and
//! what is left over on a [`page`] is a difference.

mod announced;
mod folder;
mod new;
mod old;
mod page;
mod passages;
mod places;
mod reading;
pub mod side_by_side;
mod tags;

use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::diff::similarity::{Bag, best_pairs};
use announced::Announcements;
use bindery_base::diagnostic::{Code, Diagnostic, Severity, Span};
use bindery_base::html::squeeze;
use bindery_base::url;
use bindery_emit::{Emitter, Output};
use bindery_link::{Moved, PageId, Role, Site};
pub use folder::Folder;
use old::OldPage;
use page::Sites;
use passages::Matching;
use places::Places;
use reading::Reading;

/// The codes that only `compare` reports. The first ones each have a share, of the things that [`SHARES`] names.
#[rustfmt::skip]
pub const CODES: [Code; 10] = [
    Code::LostPage, Code::LostId, Code::LostText, Code::LostLink, Code::LostImage, Code::LostHighlighting,
    Code::ChangedOrder, Code::ShownMarkup, Code::ExtraText, Code::ExtraFile,
];
const SHARES: [&str; 7] =
    ["pages", "ids", "passages", "links", "images", "highlighted listings", "next pages"];
/// An old page and a new one at another URL are the same page if they share this much of their phrases.
const LEAST_LIKENESS: f32 = 0.6;
/// What most pages have lost, and at least this many, is the old theme's and is reported once.
const FEWEST_REPEATS: usize = 5;
/// A baseline knows a difference by at most this many bytes of its text.
const LONGEST_SUBJECT: usize = 200;

/// An old page and what Bindery has in its place.
pub struct Pair<'a> {
    /// The old page's file.
    name: &'a str,
    old: &'a OldPage,
    page: PageId,
    /// The pages whose content is read, which are all of a book's if the old page holds them all.
    pages: Vec<PageId>,
    /// The passage that each of `pages` starts at.
    starts: Vec<usize>,
    new: Reading,
    matching: Matching,
}

pub struct Difference {
    /// The file in the old site, or else in the new one.
    page: String,
    diagnostic: Diagnostic,
    /// What the old site and the new one have.
    sides: [String; 2],
    /// The code of the share that it lowers.
    share: Option<Code>,
    /// The diagnostic of Bindery's own that had announced it.
    announcement: Option<String>,
}

pub struct Comparison {
    pub differences: Vec<Difference>,
    /// How many of each of the [`SHARES`] the old site has.
    totals: [usize; 7],
    /// How many of each lie on pages that are lost whole.
    on_lost_pages: [usize; 7],
}

impl Comparison {
    /// Compares the sites. `said` is what `check` says of the new one.
    pub fn new(old: &Folder, emitter: &Emitter, said: &[Diagnostic]) -> Comparison {
        let site = &emitter.site;
        let is_written =
            |name: &str| site.page_in_file(name).is_some_and(|page| site.unit(page).source.is_some());
        let pages = old.pages.iter().filter(|(name, _)| !is_generators_own(name) || is_written(name));
        let pages: Vec<(&str, &OldPage)> = pages.map(|(name, page)| (&**name, page)).collect();
        let pair = |&(name, page): &(_, _)| Some(Pair::new(emitter, old, name, page, page_at(site, name)?));
        let mut pairs: Vec<Pair> =
            pages.par_iter().filter(|page| has_content(page)).filter_map(pair).collect();

        let lost: Vec<_> = pages.iter().copied().filter(|page| emitter.output(page.0).is_none()).collect();
        let renamed = renamed(emitter, &lost, &extra_pages(site, old, &pairs));
        pairs.extend(
            renamed.iter().map(|(&name, &page)| Pair::new(emitter, old, name, &old.pages[name], page)),
        );
        let outputs = emitter.outputs();
        let copied = outputs.iter().filter(|(name, _)| !old.root.join(&***name).is_file());
        let copied = copied
            .filter_map(|(name, it)| if let Output::Copy(path) = it { Some((&**name, *path)) } else { None });
        let copied: Vec<(&str, &Path)> = copied.collect();
        let copies = old.copies_of(&copied);

        let passages = old.pages.values().flat_map(|page| &page.reading.passages);
        let sites = Sites {
            site,
            places: Places::new(site, old, &pairs, &copies),
            announcements: Announcements::new(said),
            published: passages.map(|passage| &*passage.key).collect(),
        };
        let mut differences: Vec<_> =
            pairs.par_iter().flat_map_iter(|pair| page::differences(&sites, pair)).collect();
        fold_repeats(&mut differences, pairs.len());
        differences.extend(lost.iter().map(|&(name, _)| lost_page(site, old, name, renamed.get(name))));
        differences
            .extend(pages.iter().filter_map(|&(name, page)| changed_redirect(&sites, old, name, page)));
        let extra = extra_pages(site, old, &pairs).into_iter();
        let extra = extra.map(|page| (&*site.page(page).address.file, site.unit(page).span.clone()));
        // Asciidoctor copies no images, so a file that an old page shows was published with it.
        let images =
            old.pages.iter().flat_map(|(name, page)| page.reading.links.iter().map(move |link| (name, link)));
        let images = images.filter(|(_, link)| link.is_image);
        let shown: FxHashSet<_> =
            images.filter_map(|(name, link)| Some(sites.places.within(name, &link.url)?.0)).collect();
        let files = copied.iter().filter(|(name, _)| !copies.contains_key(*name) && !shown.contains(*name));
        for (name, span) in extra.chain(files.map(|&(name, path)| (name, Span::of_path(path)))) {
            let diagnostic =
                Diagnostic::new(Code::ExtraFile, span, format!("only this site publishes `{name}`"));
            let was = old.pages.get(name).and_then(|page| page.forwards_to.as_ref());
            let note = was.map(|url| format!("the old site forwards from there to `{url}`"));
            differences.push(Difference::new(name, diagnostic.with_note(note), ["", name]));
        }
        differences.sort_by(|a, b| a.page.cmp(&b.page));

        let totals = count(&sites.places, &pages);
        let gone: Vec<_> = lost.into_iter().filter(|page| !renamed.contains_key(page.0)).collect();
        let mut on_lost_pages = count(&sites.places, &gone);
        on_lost_pages[0] = 0;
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
        // Pages that share a source have one diagnostic for a difference in it.
        let distinct = self.differences.iter().map(|Difference { diagnostic, announcement, .. }| {
            (
                (&diagnostic.span.file.path, diagnostic.span.range().start, &diagnostic.message),
                announcement.is_some(),
            )
        });
        let distinct: FxHashMap<_, _> = distinct.collect();
        let announced = distinct.values().filter(|&&is_announced| is_announced).count();
        let silent = distinct.len() - announced;
        let mut lines = vec![format!("Differences: {silent} silent, {announced} announced")];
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

impl<'a> Pair<'a> {
    fn new(emitter: &Emitter, folder: &Folder, name: &'a str, old: &'a OldPage, page: PageId) -> Self {
        let site = &emitter.site;
        let mut pages = site.shown_on(page);
        if site.page(page).role == Role::Front {
            let chapters = (1..site.unit(page).pages.len()).map(|index| page.sibling(index));
            pages.extend(chapters.filter(|&it| !folder.pages.contains_key(&*site.page(it).address.file)));
        }
        let (new, starts) = new::read(emitter, &pages);
        let matching = Matching::of(&old.reading.passages, &new.passages);
        Pair { name, old, page, pages, starts, new, matching }
    }

    /// The new passage that an id of either page leads to.
    fn passage_with(&self, id: &str) -> Option<usize> {
        self.new.ids.get(id).copied().or_else(|| {
            let (was, passages) = (*self.old.reading.ids.get(id)?, &self.old.reading.passages);
            let is_top = passages[..was].iter().all(|passage| passage.setting.is_supplied);
            if is_top { Some(0) } else { self.matching.fates.get(was)?.counterpart() }
        })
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
        }
    }
}

/// Whether a file is one that a generator adds to every site, such as its search page.
fn is_generators_own(name: &str) -> bool {
    static OWN: LazyLock<Regex> = LazyLock::new(|| {
        let pages = "(404|print|toc|search|genindex[^/]*|py-modindex|page/[0-9]+)(/index)?[.]html$";
        let folders = "_(static|modules|sources|print)?/|(tags|categories)/index[.]html$";
        Regex::new(&format!("(^|/)({pages}|{folders})")).expect("it is valid")
    });
    OWN.is_match(name)
}

/// Whether a page has text of an author's, unlike a redirect or the list of a tag's pages.
fn has_content((name, page): &(&str, &OldPage)) -> bool {
    page.forwards_to.is_none() && !name.starts_with("tags/") && !name.starts_with("categories/")
}

/// The page that a reader gets who asks for a file.
fn page_at(site: &Site, file: &str) -> Option<PageId> {
    match site.redirects.page_target(file) {
        Some(Moved::Page { page, .. }) => Some(*page),
        _ => site.page_in_file(file),
    }
}

/// The authors' pages that stand for no old page.
fn extra_pages(site: &Site, old: &Folder, pairs: &[Pair]) -> Vec<PageId> {
    let paired: FxHashSet<PageId> = pairs.iter().flat_map(|pair| pair.pages.iter().copied()).collect();
    let is_extra = |&page: &PageId| {
        let was = old.pages.get(&*site.page(page).address.file);
        site.unit(page).source.is_some()
            && site.page(page).role != Role::Print
            && !paired.contains(&page)
            && was.is_none_or(|was| was.forwards_to.is_some())
    };
    site.pages().filter(is_extra).collect()
}

/// The lost pages whose text is that of an extra one.
fn renamed<'a>(
    emitter: &Emitter,
    lost: &[(&'a str, &OldPage)],
    extra: &[PageId],
) -> FxHashMap<&'a str, PageId> {
    let bag = |reading: &Reading| {
        let written = reading.passages.iter().filter(|passage| !passage.setting.is_supplied);
        Bag::of_phrases(&written.flat_map(|passage| [&passage.text, " "]).collect::<String>())
    };
    let whole = |page: PageId| match emitter.site.page(page).role {
        Role::Front => (0..emitter.site.unit(page).pages.len()).map(|index| page.sibling(index)).collect(),
        _ => vec![page],
    };
    let old: Vec<_> = lost.iter().map(|(_, page)| bag(&page.reading)).enumerate().collect();
    let new = extra.iter().filter(|_| !lost.is_empty()).map(|&page| bag(&new::read(emitter, &whole(page)).0));
    let pairs = best_pairs(&old, &new.enumerate().collect::<Vec<_>>(), LEAST_LIKENESS);
    pairs.into_iter().map(|(was, is)| (lost[was].0, extra[is])).collect()
}

fn lost_page(site: &Site, old: &Folder, name: &str, now: Option<&PageId>) -> Difference {
    let span = now.map_or_else(|| Span::of_path(&old.files[name]), |&page| site.unit(page).span.clone());
    let url = now.map(|&page| url::relative("", &site.page(page).address.url));
    let help = url
        .as_ref()
        .map(|url| format!("its text is now at another URL; add `\"{name}\" = \"{url}\"` to `[redirects]`"));
    let diagnostic =
        Diagnostic::new(Code::LostPage, span, format!("the page `{name}` is lost")).with_help(help);
    Difference::new(name, diagnostic, [name, url.as_deref().unwrap_or("")])
}

fn changed_redirect(sites: &Sites, old: &Folder, name: &str, page: &OldPage) -> Option<Difference> {
    let was = page.forwards_to.as_ref().filter(|url| !sites.places.was_dead(name, url))?;
    (sites.places.of("", &url::encode_path(name)) != sites.places.of(name, was)).then(|| {
        let message = format!("`{name}` no longer forwards to `{was}`");
        Difference::new(
            name,
            Diagnostic::new(Code::LostPage, Span::of_path(&old.files[name]), message),
            [was, ""],
        )
    })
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
fn count(places: &Places, pages: &[(&str, &OldPage)]) -> [usize; 7] {
    let of_page = |page @ &(name, OldPage { reading, next, .. }): &(&str, &OldPage)| {
        let passages = reading.passages.iter().filter(|passage| !passage.setting.is_supplied);
        let live = reading.links.iter().filter(|link| link.is_image || !places.was_dead(name, &link.url));
        let (images, links): (Vec<_>, Vec<_>) = live.partition(|link| link.is_image);
        let listings = passages.clone().filter(|passage| passage.is_highlighted).count();
        match has_content(page) {
            true => [
                1,
                reading.public_ids.len(),
                passages.count(),
                links.len(),
                images.len(),
                listings,
                next.iter().len(),
            ],
            false => [1, 0, 0, 0, 0, 0, 0],
        }
    };
    pages.par_iter().map(of_page).reduce(|| [0; 7], |a, b| std::array::from_fn(|at| a[at] + b[at]))
}
