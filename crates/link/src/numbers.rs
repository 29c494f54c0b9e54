//! Numbers that run through the site, in the order of its lists of pages: of sections under a numbered list, and
//! of figures, tables, listings and equations.

use rustc_hash::{FxHashMap, FxHashSet};

use super::page_tree::DEEPEST;
use super::{PageId, Site};
use bindery_model::{Element, ElementId, HeadingKind, Kind, Setting};

#[derive(Default)]
pub struct Numbers {
    /// For a heading or a caption: its bare number, and what precedes its text. For an equation's number: its text.
    elements: FxHashMap<(PageId, ElementId), (String, String)>,
    /// The first numbered heading of each page.
    titles: FxHashMap<PageId, ElementId>,
}

/// Where in a numbered list a page stands.
#[derive(Clone, Copy)]
struct Numbered {
    /// How many numbers precede those of its own headings.
    above: usize,
    deepest: usize,
}

struct Counter<'a> {
    site: &'a Site,
    numbers: Numbers,
    seen: FxHashSet<PageId>,
    /// The number of the current section.
    section: Vec<usize>,
    /// For each kind of caption and each chapter, how many there have been.
    captions: FxHashMap<(&'a str, Vec<usize>), usize>,
}

impl Site {
    fn numbers(&self) -> &Numbers {
        self.derived.numbers.get_or_init(|| {
            let is_numbered = |page| {
                own_numbers(self, page).is_some() || self.lists(page).any(|list| list.numbered_depth > 0)
            };
            let mut counter = Counter {
                site: self,
                numbers: Numbers::default(),
                seen: FxHashSet::default(),
                section: Vec::new(),
                captions: FxHashMap::default(),
            };
            if self.config.site.sphinx.numfig == Some(true) || self.pages().any(is_numbered) {
                self.root_document()
                    .into_iter()
                    .chain(self.pages())
                    .for_each(|page| counter.count(page, None, 0));
            }
            counter.numbers
        })
    }

    /// What precedes the text of a heading or a caption, such as "2.1. " or "Fig. 3 ".
    pub fn number(&self, page: PageId, element: Element) -> Option<&str> {
        self.numbers().elements.get(&(page, element.place())).map(|number| number.1.as_str())
    }

    pub(super) fn page_number(&self, page: PageId) -> Option<&str> {
        self.number(page, self.page(page).body.element(*self.numbers().titles.get(&page)?))
    }

    /// What `numref` shows for the element with this id. Its own `pattern`, if any, has `%s`, `{number}` or `{name}`.
    pub fn numbered_name(&self, page: PageId, id: &str, pattern: &str) -> Option<String> {
        let labelled = self.unit(page).element(id)?;
        // A label that found no room on its block stands just before it.
        let mut following =
            self.page(page).body.elements().skip_while(|element| element.place() < labelled.place());
        let block = following.find(|element| element.kind().is_block())?;
        if let Some(number) = equation_number(block) {
            let (bare, shown) = self.numbers().elements.get(&(page, number.place()))?;
            return Some(if pattern.is_empty() { shown.clone() } else { pattern.replace("%s", bare) });
        }
        let is_title = |child: &Element| matches!(child.kind(), Kind::Title(Some(_)));
        let title = block.heading().map(|_| block).or_else(|| block.children().elements().find(is_title))?;
        let (number, _) = self.numbers().elements.get(&(page, title.place()))?;
        let pattern = if pattern.is_empty() { self.number_pattern(title.kind()) } else { pattern };
        Some(
            pattern
                .replace("%s", number)
                .replace("{number}", number)
                .replace("{name}", &title.children().plain_text()),
        )
    }

    fn number_pattern(&self, kind: &Kind) -> &str {
        let (key, usual) = match kind {
            Kind::Title(Some(caption)) if caption.counter == "figure" => ("figure", "Fig. %s"),
            Kind::Title(Some(caption)) if caption.counter == "table" => ("table", "Table %s"),
            Kind::Title(_) => ("code-block", "Listing %s"),
            _ => ("section", "Section %s"),
        };
        self.config.site.sphinx.numfig_format.get(key).map_or(usual, String::as_str)
    }
}

/// The span that shows the number of an equation within its document.
fn equation_number(block: Element) -> Option<Element> {
    let last = matches!(block.kind(), Kind::Equation).then(|| block.children().elements().last())??;
    matches!(last.kind(), Kind::Span).then_some(last)
}

/// The numbers that a page asks for itself, with a setting at its start.
fn own_numbers(site: &Site, page: PageId) -> Option<Numbered> {
    let Kind::Setting(setting) = site.page(page).body.elements().next()?.kind() else { return None };
    let depth = setting.value.as_ref().filter(|_| setting.name == Setting::NUMBERS_FROM_TITLE)?;
    Some(Numbered { above: 0, deepest: depth.parse().ok()? })
}

impl<'a> Counter<'a> {
    /// The next number for this kind of caption, after as much of the section's as the site asks for.
    fn next_number(&mut self, kind: &'a str, is_in_chapter: bool) -> String {
        let depth = if is_in_chapter { self.site.config.site.sphinx.numfig_depth.unwrap_or(1) } else { 0 };
        let chapter = &self.section[..depth.min(self.section.len())];
        let count = self.captions.entry((kind, chapter.to_vec())).or_default();
        *count += 1;
        dotted(&[chapter, &[*count]].concat())
    }

    fn count(&mut self, page: PageId, numbered: Option<Numbered>, depth: usize) {
        if depth > DEEPEST || !self.seen.insert(page) {
            return;
        }
        let site = self.site;
        let numbered = numbered.or_else(|| own_numbers(site, page).inspect(|_| self.section.clear()));
        let (mut level, has_sections) = (0, !site.lacks_title(page));
        for element in site.page(page).body.elements() {
            match element.kind() {
                Kind::Heading(heading) if heading.kind != HeadingKind::Discrete && has_sections => {
                    level = heading.level.into();
                    let length = numbered
                        .map(|list| list.above + level)
                        .filter(|&length| numbered.is_some_and(|list| length <= list.deepest));
                    let Some(length) = length else { continue };
                    self.section.resize(length, 0);
                    self.section[length - 1] += 1;
                    let number = dotted(&self.section);
                    self.numbers.titles.entry(page).or_insert(element.place());
                    self.numbers
                        .elements
                        .insert((page, element.place()), (number.clone(), format!("{number}. ")));
                }
                Kind::Title(Some(caption))
                    if caption.text.is_none() && site.config.site.sphinx.numfig == Some(true) =>
                {
                    let number = self.next_number(caption.counter, numbered.is_some());
                    let shown = site.number_pattern(element.kind()).replace("%s", &number) + " ";
                    self.numbers.elements.insert((page, element.place()), (number, shown));
                }
                Kind::Setting(setting) if setting.name == Setting::WITHHELD_CAPTION => {
                    self.next_number(setting.value.as_deref().unwrap_or(""), numbered.is_some());
                }
                Kind::Equation
                    if site.config.site.sphinx.numfig == Some(true)
                        && let Some(span) = equation_number(element) =>
                {
                    let number = self.next_number("equation", numbered.is_some());
                    self.numbers
                        .elements
                        .insert((page, span.place()), (number.clone(), format!("({number})")));
                }
                Kind::Pages(list) => {
                    let starts = numbered.is_none() && list.numbered_depth > 0;
                    if starts {
                        self.section.clear();
                    }
                    let inner = numbered.map(|outer| Numbered { above: outer.above + level, ..outer });
                    let inner =
                        inner.or(starts.then_some(Numbered { above: 0, deepest: list.numbered_depth }));
                    let pages = site.listed(page, list).into_iter().filter_map(|listed| listed.place.ok());
                    pages.for_each(|page| self.count(page, inner, depth + 1));
                }
                _ => {}
            }
        }
    }
}

fn dotted(numbers: &[usize]) -> String {
    numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(".")
}
