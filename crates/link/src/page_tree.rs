//! The tree that the lists of pages form: what each list shows, and the navigation.

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Destination, PageId, Site};
use bindery_base::config::sphinx_pattern;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::site_path;
use bindery_base::url;
use bindery_model::{
    Builder, Content, Element, HeadingKind, Kind, Marker, PageEntry, PageList, Reference, Summary,
    SummaryEntry, Target,
};

/// Pages further down are left out.
pub(super) const DEEPEST: usize = 64;

/// How many entries the lists of a site may have together.
const MOST_ENTRIES: usize = 1_000_000;

/// What the patterns in the site's lists stand for.
pub(super) struct Matches {
    /// The documents that fit each pattern, in order of name. The patterns start from the top of the site.
    pages: FxHashMap<String, Vec<PageId>>,
    /// How many entries all lists have, with each pattern counted as its pages.
    entries: usize,
    /// Pages are in so many lists that to show lists within lists would take too long.
    is_crowded: bool,
}

impl Matches {
    fn of(site: &Site) -> Matches {
        let written = site.pages().filter(|page| page.page == 0 && site.unit(*page).source.is_some());
        let mut documents: Vec<(&str, PageId)> = written
            .map(|page| (site.config.site.files.without_suffix(&site.unit(page).name), page))
            .collect();
        documents.sort_unstable();
        let fitting = |pattern: &String| -> Vec<PageId> {
            let Ok(expression) = Regex::new(&sphinx_pattern(pattern)) else { return Vec::new() };
            let start = pattern.split(['*', '?', '[']).next().unwrap_or("");
            let near = documents[documents.partition_point(|(name, _)| *name < start)..].iter();
            let near = near.take_while(|(name, _)| name.starts_with(start));
            near.filter(|(name, _)| expression.is_match(name)).map(|(_, page)| *page).collect()
        };
        let (mut pages, mut entries) = (FxHashMap::default(), 0);
        for page in site.pages() {
            for entry in site.lists(page).flat_map(|list| &list.entries) {
                entries += match entry.is_pattern && entries <= MOST_ENTRIES {
                    true => pages.entry(site.pattern(page, entry)).or_insert_with_key(fitting).len(),
                    false => 1,
                };
            }
        }
        pages.retain(|_, _| entries <= MOST_ENTRIES);
        Matches { pages, entries, is_crowded: entries > 10_000 + 16 * documents.len() }
    }
}

/// An entry of a list, bound.
pub struct Listed<'a> {
    pub title: Option<&'a str>,
    span: &'a Span,
    /// A page, or else a URL.
    pub place: Result<PageId, String>,
}

/// One line of what a list shows.
struct Line {
    depth: usize,
    title: String,
    url: String,
}

impl Site {
    /// The document at the top of the tree.
    pub fn root_document(&self) -> Option<PageId> {
        match &self.config.site.sphinx.root_doc {
            Some(name) => self.page_named(&format!("{}.html", name.get_ref())),
            None => Some(self.home()),
        }
    }

    /// Whether a page of a site from Sphinx has no heading but the one that Bindery has made of its name.
    pub(super) fn lacks_title(&self, page: PageId) -> bool {
        let (unit, body) = (self.unit(page), &self.page(page).body);
        let sections =
            body.elements().filter_map(Element::heading).filter(|it| it.kind != HeadingKind::Discrete);
        self.config.site.sphinx.root_doc.is_some()
            && unit.source.is_some()
            && !unit.is_titled
            && sections.count() == 1
    }

    /// What a list on the page `from` names. An entry that leads nowhere is left out.
    pub fn listed<'a>(&'a self, from: PageId, list: &'a PageList) -> Vec<Listed<'a>> {
        let (mut listed, mut seen) = (Vec::new(), FxHashSet::from_iter([from]));
        for entry in &list.entries {
            let (title, span) = (entry.title.as_deref(), &entry.reference.span);
            if entry.is_pattern {
                let pages = self.matching(from, entry).iter().copied().filter(|page| seen.insert(*page));
                listed.extend(pages.map(|page| Listed { title, span, place: Ok(page) }));
                continue;
            }
            let place = match self.resolve(from, &entry.reference, false) {
                Ok(Destination::Page { page, .. }) => Ok(page),
                Ok(Destination::Outside(url)) => Err(url.into_owned()),
                _ => continue,
            };
            seen.extend(place.as_ref().ok());
            listed.push(Listed { title, span, place });
        }
        if list.is_reversed {
            listed.reverse();
        }
        listed
    }

    fn matches(&self) -> &Matches {
        self.derived.matches.get_or_init(|| Matches::of(self))
    }

    fn pattern(&self, from: PageId, entry: &PageEntry) -> String {
        site_path(url::folder_of(&self.unit(from).name), entry.reference.target.written()).unwrap_or_default()
    }

    /// The documents whose names, without their suffix, fit a pattern.
    fn matching(&self, from: PageId, entry: &PageEntry) -> &[PageId] {
        self.matches().pages.get(&self.pattern(from, entry)).map_or(&[], Vec::as_slice)
    }

    /// Reports each pattern that fits nothing, and returns the pages that the list names.
    pub(super) fn check_list(
        &self,
        from: PageId,
        list: &PageList,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Vec<PageId> {
        if let Some(first) = list.entries.first().filter(|_| self.matches().is_crowded) {
            let limit = match self.matches().entries > MOST_ENTRIES {
                true => Some("1,000,000 entries in all lists of pages"),
                false => (list.shown_depth > 1)
                    .then_some("10,000 entries, and 16 for each page, in lists that nest"),
            };
            let error = |limit| {
                Diagnostic::new(
                    Code::Limit,
                    first.reference.span.clone(),
                    format!("the site exceeds the limit of {limit}"),
                )
            };
            diagnostics.extend(limit.map(error));
        }
        for entry in
            list.entries.iter().filter(|entry| entry.is_pattern && self.matching(from, entry).is_empty())
        {
            let message = format!("no page fits the pattern `{}`", entry.reference.target.written());
            diagnostics.push(Diagnostic::new(Code::Syntax, entry.reference.span.clone(), message));
        }
        self.listed(from, list)
            .into_iter()
            .filter_map(|listed| listed.place.ok())
            .filter(|page| *page != from)
            .collect()
    }

    pub fn lists(&self, page: PageId) -> impl Iterator<Item = &PageList> {
        let bodies = self.unit(page).has_page_lists.then(|| self.page(page).body.elements());
        let elements = bodies.into_iter().flatten();
        elements
            .filter_map(|element| if let Kind::Pages(list) = element.kind() { Some(&**list) } else { None })
    }

    /// The navigation, if the root document has a list of pages.
    pub(super) fn summary_from_lists(&self) -> Option<Summary> {
        let root =
            self.root_document().filter(|&root| self.lists(root).any(|list| !list.entries.is_empty()))?;
        let first = Listed { title: None, span: &self.unit(root).span, place: Ok(root) };
        let mut entries = vec![self.summary_entry(&first, 0)];
        self.add_to_summary(root, 0, &mut FxHashSet::from_iter([root]), &mut entries);
        Some(Summary { entries, ..Summary::default() })
    }

    fn add_to_summary(
        &self,
        page: PageId,
        depth: usize,
        seen: &mut FxHashSet<PageId>,
        entries: &mut Vec<SummaryEntry>,
    ) {
        for list in self.lists(page) {
            let caption = list.caption.clone().filter(|_| depth == 0);
            entries.extend(caption.map(|title| SummaryEntry {
                title,
                link: None,
                is_part: true,
                is_separated: false,
                is_item: false,
                depth,
            }));
            for listed in self.listed(page, list) {
                if listed.place.as_ref().is_ok_and(|page| !seen.insert(*page)) {
                    continue;
                }
                entries.push(self.summary_entry(&listed, depth));
                if let Some(page) = listed.place.ok().filter(|_| depth < DEEPEST) {
                    self.add_to_summary(page, depth + 1, seen, entries);
                }
            }
        }
    }

    fn summary_entry(&self, listed: &Listed, depth: usize) -> SummaryEntry {
        let Line { title, url, .. } = self.line(listed, depth);
        let link = Some(Reference { target: Target::Url(url), span: listed.span.clone() });
        SummaryEntry { title, link, is_part: false, is_separated: false, is_item: false, depth }
    }

    fn line(&self, listed: &Listed, depth: usize) -> Line {
        let (number, title, url) = match &listed.place {
            Ok(page) => (self.page_number(*page), &self.page(*page).title, self.url_from_root(*page)),
            Err(url) => (None, url, url.clone()),
        };
        Line { depth, title: [number.unwrap_or(""), listed.title.unwrap_or(title)].concat(), url }
    }

    fn url_from_root(&self, page: PageId) -> String {
        format!("/{}", url::encode_path(&self.page(page).path))
    }

    /// What the list `element` on the page `from` shows: its caption, and nested lists of links.
    pub fn page_list(&self, from: PageId, element: Element, list: &PageList) -> Content {
        let mut lines = Vec::new();
        let mut tree =
            Tree { site: self, outermost: list, seen: FxHashSet::from_iter([from]), lines: &mut lines };
        match list.sections_below {
            Some(level) => tree.add_sections(from, Some((element, level)), 0),
            None => tree.add_list(from, list, 0),
        }
        let mut out = Builder::default();
        list.caption
            .iter()
            .filter(|_| !lines.is_empty())
            .for_each(|caption| out.text_in(Kind::Title(None), caption));
        let mut open = 0;
        for Line { depth, title, url } in lines {
            // Each open level is a list and its item.
            if depth < open {
                (0..2 * (open - depth) - 1).for_each(|_| out.close());
            } else {
                out.open(Kind::list(Marker::Bullet));
            }
            open = open.min(depth) + 1;
            out.open(Kind::Item);
            out.text_in(Kind::link(Target::Url(url), self.unit(from).span.clone()), &title);
        }
        out.finish().0
    }
}

/// Gathers the lines of one list. Each page is opened once.
struct Tree<'a> {
    site: &'a Site,
    outermost: &'a PageList,
    seen: FxHashSet<PageId>,
    lines: &'a mut Vec<Line>,
}

impl Tree<'_> {
    fn shows(&self, depth: usize) -> bool {
        depth < self.outermost.shown_depth.min(DEEPEST)
    }

    fn add_list(&mut self, from: PageId, list: &PageList, depth: usize) {
        if !self.shows(depth) {
            return;
        }
        for listed in self.site.listed(from, list) {
            // Sphinx has no line for a page with no title, and shows the lists on that page in its place.
            let has_line = !listed.place.as_ref().is_ok_and(|page| self.site.lacks_title(*page));
            self.lines.extend(has_line.then(|| self.site.line(&listed, depth)));
            let below = depth + usize::from(has_line);
            if let Some(page) = listed.place.ok().filter(|page| {
                !self.site.matches().is_crowded && (!self.shows(below) || self.seen.insert(*page))
            }) {
                self.add_sections(page, None, below);
            }
        }
    }

    fn add_place(&mut self, page: PageId, id: &str, title: String, depth: usize) {
        let url = format!("{}#{}", self.site.url_from_root(page), url::encode_fragment(id));
        self.lines.push(Line { depth, title, url });
    }

    /// Adds what lies under a page's title, or else under the heading of some level that precedes `start`.
    fn add_sections(&mut self, page: PageId, start: Option<(Element, u8)>, depth: usize) {
        let top = start.map_or(1, |(_, level)| level);
        let elements = self.site.page(page).body.elements();
        let (mut below, mut is_title) = (depth, start.is_none());
        // The last element of each listed object that holds the current one.
        let mut holders = Vec::new();
        for element in
            elements.skip_while(|element| start.is_some_and(|(start, _)| element.place() < start.place()))
        {
            match element.kind() {
                Kind::Heading(heading)
                    if heading.kind != HeadingKind::Discrete
                        && (self.outermost.shows_sections || heading.level == 1) =>
                {
                    if start.is_some() && heading.level <= top {
                        return;
                    }
                    if std::mem::take(&mut is_title) && heading.level == 1 {
                        continue;
                    }
                    // A second title stands beside the page's first.
                    let own = (depth + usize::from(heading.level)).saturating_sub(usize::from(top) + 1);
                    below = own + 1;
                    if let Some(id) = element.id().filter(|_| self.shows(own)) {
                        let title =
                            [self.site.number(page, element).unwrap_or(""), &element.alone().plain_text()]
                                .concat();
                        self.add_place(page, id, title, own);
                    }
                }
                Kind::Terms
                    if start.is_none() && self.outermost.shows_sections && element.has_class("object") =>
                {
                    holders.retain(|last| *last > element.place());
                    let (own, mut is_listed) = (below + holders.len(), false);
                    for anchor in element.children().elements().filter_map(|term| term.anchor()) {
                        let Some(name) = &anchor.label.reftext else { continue };
                        is_listed = true;
                        if self.shows(own) {
                            self.add_place(page, &anchor.id, name.plain_text(), own);
                        }
                    }
                    holders.extend(
                        element
                            .children()
                            .descendants()
                            .next_back()
                            .filter(|_| is_listed)
                            .map(Element::place),
                    );
                }
                Kind::Pages(list)
                    if start.is_none() && (list.shown_depth > 0 || self.outermost.shows_hidden) =>
                {
                    self.add_list(page, list, below)
                }
                _ => {}
            }
        }
    }
}
