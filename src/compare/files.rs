//! Which page or file of the new site each of the old one is, and which only one site has.

use std::path::Path;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::folder::Folder;
use super::old::OldPage;
use super::passages::Matching;
use super::places::Places;
use super::reading::Reading;
use super::{Difference, new};
use crate::diff::similarity::{Bag, best_pairs};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::url;
use bindery_emit::{Emitter, Output};
use bindery_link::{Moved, PageId, Role, Site};

/// An old page and a new one at another URL are the same page if they share this much of their phrases.
const LEAST_LIKENESS: f32 = 0.6;

pub struct Files<'a> {
    site: &'a Site,
    old: &'a Folder,
    /// The old pages and redirects, without the generator's own.
    pub pages: Vec<(&'a str, &'a OldPage)>,
    pub pairs: Vec<Pair<'a>>,
    /// The old pages at whose URL nothing answers, each with the page that has its text, if one has.
    lost: Vec<(&'a str, Option<PageId>)>,
    /// The files that Bindery copies to a name which the old site does not have.
    copied: Vec<(String, &'a Path)>,
    /// For each file that one site has a copy of under another name, one name for all the copies.
    pub copies: FxHashMap<String, String>,
}

/// An old page and what Bindery has in its place.
pub struct Pair<'a> {
    /// The old page's file.
    pub name: &'a str,
    pub old: &'a OldPage,
    pub page: PageId,
    /// The pages whose content is read, which are all of a book's if the old page holds them all.
    pub pages: Vec<PageId>,
    /// The passage that each of `pages` starts at.
    pub starts: Vec<usize>,
    pub new: Reading,
    /// The file that the URLs in `new` start from, or nothing for the site's root.
    pub base: &'a str,
    pub matching: Matching,
}

impl<'a> Files<'a> {
    pub fn pair(old: &'a Folder, emitter: &'a Emitter) -> Self {
        emitter.prepare();
        let site = &emitter.site;
        let is_written = |name| site.page_in_file(name).is_some_and(|page| site.unit(page).source.is_some());
        let pages = old.pages.iter().map(|(name, page)| (&**name, page));
        let pages: Vec<_> = pages.filter(|(name, _)| !is_generators_own(name) || is_written(name)).collect();
        let pair = |&(name, was): &(&'a str, &'a OldPage)| {
            let page = match site.redirects.page_target(name) {
                Some(Moved::Page { page, .. }) => *page,
                _ => site.page_in_file(name)?,
            };
            // A theme words the list of a tag's pages.
            let is_list = (name.starts_with("tags/") || name.starts_with("categories/")) && !is_written(name);
            (was.forwards_to.is_none() && !is_list).then(|| Pair::new(emitter, old, name, was, page))
        };
        let pairs = pages.par_iter().filter_map(pair).collect();
        let lost =
            pages.iter().filter(|page| emitter.output(page.0).is_none()).map(|page| (page.0, None)).collect();
        let copied = emitter.outputs().into_iter().filter_map(|(name, output)| match output {
            Output::Copy(path) if !old.root.join(&*name).is_file() => Some((name.into_owned(), path)),
            _ => None,
        });
        let copied: Vec<_> = copied.collect();
        // Sphinx shows a second copy of a picture that lies among its static files.
        let shown = site.report().files.iter().map(|(name, path)| (name.clone(), &**path));
        let copies = old.copies_of(&Vec::from_iter(copied.iter().cloned().chain(shown)), emitter);
        let mut files = Files { site, old, pages, pairs, lost, copies, copied };
        files.pair_renamed(emitter);
        files
    }

    /// Pairs the lost pages whose text is that of an extra one.
    fn pair_renamed(&mut self, emitter: &'a Emitter) {
        let bag = |reading: &Reading| {
            let written = reading.passages.iter().filter(|passage| !passage.setting.is_supplied);
            Bag::of_phrases(&written.flat_map(|passage| [&passage.text, " "]).collect::<String>())
        };
        let old: Vec<_> =
            self.lost.iter().map(|(name, _)| bag(&self.old.pages[*name].reading)).enumerate().collect();
        let extra = if old.is_empty() { Vec::new() } else { self.extra_pages() };
        let new = extra.iter().map(|&page| bag(&new::read(emitter, &parts(self.site, self.old, page)).0));
        for (was, is) in best_pairs(&old, &new.enumerate().collect::<Vec<_>>(), LEAST_LIKENESS) {
            let (name, now) = &mut self.lost[was];
            *now = Some(extra[is]);
            self.pairs.push(Pair::new(emitter, self.old, name, &self.old.pages[*name], extra[is]));
        }
    }

    /// The authors' pages that stand for no old page.
    fn extra_pages(&self) -> Vec<PageId> {
        let paired: FxHashSet<&PageId> = self.pairs.iter().flat_map(|pair| &pair.pages).collect();
        let is_written = |&page: &PageId| {
            self.site.unit(page).source.is_some() && self.site.page(page).role != Role::Print
        };
        let is_extra =
            |page: &PageId| is_written(page) && !paired.contains(page) && !self.still_forwards(*page);
        self.site.pages().filter(is_extra).collect()
    }

    /// Whether a page sends its readers on to the same URL as the old page in its place did.
    fn still_forwards(&self, page: PageId) -> bool {
        let page = self.site.page(page);
        let was = self.old.pages.get(&*page.address.file).and_then(|old| old.forwards_to.as_deref());
        was.is_some() && was == new::forwards_to(&page.body)
    }

    /// The old pages whose text is nowhere in the new site.
    pub fn gone(&self) -> impl Iterator<Item = (&'a str, &'a OldPage)> {
        let gone =
            self.lost.iter().filter(|(_, now)| now.is_none()).map(|&(name, _)| (name, &self.old.pages[name]));
        gone.filter(|(_, page)| page.forwards_to.is_none())
    }

    pub fn differences(&self, places: &Places) -> Vec<Difference> {
        let (site, mut found) = (self.site, Vec::new());
        // A position in the old folder would tie a baseline to where that lies.
        let settings = Span::new(&site.config.file, 0..0);
        let led_nowhere =
            |name| self.old.pages[name].forwards_to.as_ref().is_some_and(|url| places.was_dead(name, url));
        let has_moved_whole = self.pairs.iter().all(|pair| site.page_in_file(pair.name).is_none());
        for &(name, now) in self.lost.iter().filter(|(name, _)| !led_nowhere(*name)) {
            let span = now.map_or(&settings, |page| &site.unit(page).span).clone();
            let url = now.map(|page| url::relative("", &site.page(page).address.url));
            let folder = now.and_then(|page| name.strip_suffix(&*site.page(page).address.file));
            let help =
                url.as_ref().map(|url| match folder.filter(|it| has_moved_whole && it.ends_with('/')) {
                    Some(folder) => {
                        format!("if this site is to be published as `{folder}`, compare that folder")
                    }
                    None => format!("its text is here; add `\"{name}\" = \"{url}\"` to `[redirects]`"),
                });
            let diagnostic = Diagnostic::new(Code::LostPage, span, format!("the page `{name}` is lost"));
            found.push(Difference::new(
                name,
                diagnostic.with_help(help),
                [name, url.as_deref().unwrap_or("")],
            ));
        }
        for &(name, page) in &self.pages {
            if let Some(was) = page.forwards_to.as_ref().filter(|url| !places.was_dead(name, url))
                && places.of("", &url::encode_path(name)) != places.of(name, was)
            {
                let message = format!("`{name}` no longer forwards to `{was}`");
                found.push(Difference::new(
                    name,
                    Diagnostic::new(Code::LostPage, settings.clone(), message),
                    [name, ""],
                ));
            }
        }

        // Asciidoctor copies no images, so a file that an old page shows was published with it.
        let links = self
            .pages
            .iter()
            .flat_map(|&(name, page)| page.reading.links.iter().map(move |link| (name, link)));
        let images =
            links.filter(|(_, link)| link.is_image).filter_map(|(name, link)| places.within(name, &link.url));
        let shown: FxHashSet<String> = images.map(|(file, _)| file).collect();
        let files =
            self.copied.iter().filter(|(name, _)| !self.copies.contains_key(name) && !shown.contains(name));
        let pages = self
            .extra_pages()
            .into_iter()
            .map(|page| (&*site.page(page).address.file, site.unit(page).span.clone()));
        for (name, span) in pages.chain(files.map(|(name, path)| (&**name, Span::of_path(path)))) {
            let was = self.old.pages.get(name).and_then(|page| page.forwards_to.as_ref());
            let diagnostic =
                Diagnostic::new(Code::ExtraFile, span, format!("only this site publishes `{name}`"))
                    .with_note(was.map(|url| format!("the old site forwards from there to `{url}`")));
            found.push(Difference::new(name, diagnostic, ["", name]));
        }
        found
    }
}

impl<'a> Pair<'a> {
    fn new(emitter: &'a Emitter, folder: &Folder, name: &'a str, old: &'a OldPage, page: PageId) -> Self {
        let site = &emitter.site;
        let (mut pages, mut base) = (parts(site, folder, page), "");
        let (mut new, mut starts) = new::read(emitter, &pages);
        // Bindery's HTML has more than the model, such as links in listings, so it is held against its like.
        if folder.is_binderys
            && pages == site.shown_on(page)
            && let Some(rendered) = new::read_rendered(emitter, page, &new)
        {
            (new, pages, starts, base) = (rendered, vec![page], vec![0], &site.page(page).address.file);
        }
        let matching = Matching::of(&old.reading.passages, &new.passages);
        Pair { name, old, page, pages, starts, new, base, matching }
    }

    /// The new passage that an id of either page leads to.
    pub fn passage_with(&self, id: &str) -> Option<usize> {
        self.new.ids.get(id).copied().or_else(|| {
            let (was, passages) = (*self.old.reading.ids.get(id)?, &self.old.reading.passages);
            let is_top = || passages[..was].iter().all(|passage| passage.setting.is_supplied);
            self.matching.fates.get(was)?.counterpart().or_else(|| is_top().then_some(0))
        })
    }
}

/// The pages whose content stands for an old page. A book's front page stands for the chapters that had no page.
fn parts(site: &Site, old: &Folder, page: PageId) -> Vec<PageId> {
    let mut parts = site.shown_on(page);
    if site.page(page).role == Role::Front {
        let chapters = (1..site.unit(page).pages.len()).map(|index| page.sibling(index));
        parts.extend(chapters.filter(|&chapter| !old.pages.contains_key(&*site.page(chapter).address.file)));
    }
    parts
}

/// Whether a page is one that a generator adds to every site, such as its search page.
pub fn is_generators_own(name: &str) -> bool {
    static OWN: LazyLock<Regex> = LazyLock::new(|| {
        let at_top = "^(print|print_page|toc|search|genindex[^/]*|py-modindex|([a-z]{2}/)?(tags|categories))";
        let pages = format!("({at_top}|(^|/)(404|page/[0-9]+))(/index)?[.]html$");
        Regex::new(&format!("{pages}|(^|/)_(static|modules|print)?/.*[.]html$")).expect("it is valid")
    });
    OWN.is_match(name)
}
