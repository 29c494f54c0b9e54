//! Reading one of Bindery's own pages, from the model or from its HTML.

use super::old;
use super::passages::Matching;
use super::reading::{Reading, Recorder};
use super::tags::{OpenTags, Tag, refresh_url};
use bindery_base::diagnostic::Span;
use bindery_base::url;
use bindery_emit::{Emitter, Output, href, links};
use bindery_link::{Navigation, PageId, Site};
use bindery_model::{Content, Element, HeadingKind, Html, HtmlValue, Kind, Node, Nodes, Reference};

/// This starts the URL of an image whose file Bindery did not find. The file's name follows.
pub const MISSING: &str = "missing:";

struct Reader<'a> {
    emitter: &'a Emitter,
    site: &'a Site,
    /// The page that references start from.
    origin: PageId,
    out: Recorder,
    /// The author's own HTML elements that are open.
    open: OpenTags,
    /// The source of the innermost block that has one.
    span: Option<Span>,
    /// The current block lies in a construct that Bindery could not render, and counts as written at that.
    is_in_unknown: bool,
}

/// Reads some pages as one, and gives the passage that each starts at. URLs start from the site's root.
pub fn read(emitter: &Emitter, pages: &[PageId]) -> (Reading, Vec<usize>) {
    let (site, out, open) = (&emitter.site, Recorder::default(), OpenTags::default());
    let mut reader =
        Reader { emitter, site, origin: site.home(), out, open, span: None, is_in_unknown: false };
    let read_page = |&page: &PageId| {
        let start = reader.out.position();
        reader.origin = page;
        reader.nodes(site.page(page).body.nodes());
        reader.out.end_passage();
        start
    };
    let starts = pages.iter().map(read_page).collect();
    reader.span = None;
    // A theme may show the title of the front matter above a heading of the author's.
    reader.supply(&site.page(pages[0]).title);
    reader.list_children(pages[0]);
    (reader.out.reading, starts)
}

/// Reads a page from its HTML, as an old page is read. Each passage takes its source from the model's reading.
pub fn read_rendered(emitter: &Emitter, page: PageId, model: &Reading) -> Option<Reading> {
    let mut reading = old::read(&emitter.render(Output::Page(page)).ok()?).reading;
    let fates = Matching::of(&reading.passages, &model.passages).fates;
    for (passage, fate) in reading.passages.iter_mut().zip(fates) {
        if let Some(written) = fate.counterpart().map(|at| &model.passages[at]) {
            (passage.span, passage.shows_source) = (written.span.clone(), written.shows_source);
        }
    }
    Some(reading)
}

impl Reader<'_> {
    fn nodes(&mut self, nodes: Nodes) {
        for node in nodes {
            match node {
                Node::Text(text) => self.text(text),
                Node::Element(element) if let Kind::Html(html) = element.kind() => self.html(element, html),
                Node::Element(element) => self.element(element),
            }
        }
    }

    /// Supplies the list of the pages below this one, which the theme shows after the content. The old theme's may
    /// have gone deeper, unless the page has such a list of its own.
    fn list_children(&mut self, page: PageId) {
        let (site, nodes) = (self.site, &self.site.navigation.nodes);
        let is_front = page == site.home() && site.unit(page).source.is_none();
        let Some(node) = is_front.then_some(Navigation::ROOT).or(site.navigation.node_of(page)) else {
            return;
        };
        let has_list = site.page(page).body.elements().any(|it| matches!(it.kind(), Kind::Pages(_)));
        let mut pending = Vec::from_iter(nodes[node].children.iter().rev());
        while let Some(below) = pending.pop().map(|&node| &nodes[node]) {
            pending.extend(below.children.iter().rev().filter(|_| !has_list));
            if let Some(page) = below.page.map(|page| site.page(page)) {
                self.out.link(&url::relative("", &page.address.url), false);
                self.supply(&page.title);
                site.summary_of(below).iter().for_each(|summary| self.supply(summary));
            }
        }
    }

    fn text(&mut self, text: &str) {
        self.out.text(text);
        if self.out.current.span.is_none() && !self.out.current.text.is_empty() {
            self.out.current.span = self.span.clone();
            self.out.current.shows_source |= self.is_in_unknown;
        }
    }

    fn move_to(&mut self, span: Option<&Span>) {
        if span.is_some() && !self.is_in_unknown {
            self.span = span.cloned();
        }
    }

    fn element(&mut self, element: Element) {
        let is_block = element.kind().is_block() || matches!(element.kind(), Kind::Footnote(_));
        if is_block {
            self.out.end_passage();
            self.move_to(element.span());
        }
        element.id().into_iter().for_each(|id| self.out.id(id, false));
        let (setting, depth) = (self.out.setting, self.open.depth());
        self.content(element);
        if is_block {
            self.out.end_passage();
        }
        self.open.close_to(depth, &mut self.out);
        // An author's end tag within the element may have ended one that lay around it.
        if self.open.depth() == depth {
            self.out.setting = setting;
        }
    }

    fn content(&mut self, element: Element) {
        let number = || self.site.number(self.origin, element);
        match element.kind() {
            Kind::Heading(heading) => {
                self.out.setting.is_heading = true;
                self.out.setting.is_supplied |=
                    heading.kind == HeadingKind::Title && element.span().is_none();
                self.text(number().unwrap_or(&heading.number));
            }
            Kind::Title(caption) => {
                self.out.setting.floats = true;
                self.text(caption.as_ref().and_then(|it| it.text.as_deref().or(number())).unwrap_or(""));
            }
            Kind::Admonition(admonition) => {
                self.supply(self.emitter.theme.words.in_markup.get(&admonition.label))
            }
            Kind::Listing(listing) => {
                self.move_to(Some(&listing.span));
                self.out.setting.is_code = true;
                self.out.current.is_highlighted = self.emitter.site.grammars.colours(listing);
                self.out.current.has_callouts = !listing.callouts.is_empty();
                self.text(&listing.code);
            }
            Kind::Diagram(diagram) => {
                self.out.link("", true);
                // Other generators leave the description in the page for a script to draw.
                return diagram.source.iter().for_each(|source| self.supply(&source.code));
            }
            Kind::Link(link) => {
                let bound = links::bind(self.site, self.origin, element, link);
                let url = bound.destination.as_ref().and_then(|to| href::at_url(self.site, "", to));
                url.iter().for_each(|url| self.out.link(url, false));
                self.out.current.shows_source |= bound.destination.is_none() && element.children().is_empty();
                let origin = std::mem::replace(&mut self.origin, bound.origin);
                self.nodes(bound.text());
                return self.origin = origin;
            }
            Kind::Image(image) => self.out.link(&self.url(&image.source), true),
            Kind::Player(player) => self.out.link(&self.url(&player.source), true),
            Kind::Pages(list) => self.nodes(self.site.page_list(self.origin, element, list).nodes()),
            Kind::Group if !self.is_in_unknown && starts_with_source(element) => {
                self.is_in_unknown = true;
                self.nodes(element.children());
                return self.is_in_unknown = false;
            }
            Kind::Preformatted { .. } => {
                self.out.setting.is_code = true;
                let language = element.attributes().get("data-lang");
                self.out.current.is_highlighted = language.is_some_and(|it| self.site.grammars.knows(it));
            }
            // The old theme's script may make the labels.
            Kind::Tab => {
                let label = self.out.position();
                self.nodes(element.children());
                let label = self.out.reading.passages.get_mut(label).filter(|it| it.setting.floats);
                return label.into_iter().for_each(|label| label.setting.is_supplied = true);
            }
            Kind::Footnotes => self.out.setting.floats = true,
            Kind::FootnoteMark(_) | Kind::Callout(_) => self.out.setting.is_unseen = true,
            Kind::Span if element.has_class("icon") => self.out.setting.is_unseen = true,
            Kind::Group if element.has_class("byline") || element.has_class("lead") => {
                self.out.setting.is_supplied = true
            }
            Kind::Index => self.out.setting.is_supplied = true,
            Kind::Unrendered | Kind::Citation(_) => self.out.current.shows_source = true,
            Kind::LineBreak => self.text("\n"),
            _ => {}
        }
        self.nodes(element.children());
    }

    /// Records a passage that the old page may have, but need not.
    fn supply(&mut self, text: &str) {
        self.text(text);
        self.out.current.setting.is_supplied = true;
        self.out.end_passage();
    }

    /// The URL of a file that the page shows, or one that matches nothing if there is no such file.
    fn url(&self, reference: &Reference) -> String {
        let destination = self.site.resolve(self.origin, reference, true).ok();
        let url = destination.and_then(|destination| href::at_url(self.site, "", &destination));
        url.unwrap_or_else(|| format!("{MISSING}{}", url::name_of(reference.target.written())))
    }

    fn html(&mut self, element: Element, html: &Html) {
        match html {
            Html::Start { name, attributes, is_self_closing } => {
                let text = |value: &HtmlValue| match value {
                    HtmlValue::Text(text) => text.clone(),
                    HtmlValue::Urls(urls) => urls.first().map(|url| self.url(&url.0)).unwrap_or_default(),
                };
                let attributes = attributes.iter().map(|(name, value)| (name.clone(), text(value))).collect();
                let tag = Tag { name: name.clone(), attributes, is_self_closing: *is_self_closing };
                self.open.make_way(&tag, &mut self.out);
                if self.out.current.text.is_empty() {
                    self.move_to(element.span());
                }
                element.id().into_iter().for_each(|id| self.out.id(id, false));
                // The theme colours the HTML of Pygments.
                let is_coloured =
                    tag.get("style").is_some() || self.open.enclosing().any(|it| it.has_class("highlight"));
                self.out.current.is_highlighted |= self.out.setting.is_code && name == "span" && is_coloured;
                self.open.start(tag, false, &mut self.out);
            }
            Html::End { name } => self.open.end(name, &mut self.out),
            Html::Verbatim(_) => {}
        }
    }
}

/// Whether a group starts with source that could not be rendered, as that of an unknown directive does.
fn starts_with_source(group: Element) -> bool {
    let first = group.children().elements().next().and_then(|block| block.children().next()?.element());
    first.is_some_and(|first| matches!(first.kind(), Kind::Unrendered))
}

/// The URL that a `<meta>` tag in the content sends readers on to.
pub fn forwards_to(body: &Content) -> Option<&str> {
    body.elements().find_map(|element| {
        let Kind::Html(html) = element.kind() else { return None };
        let html: &Html = html;
        let Html::Start { name, attributes, .. } = html else { return None };
        attributes.iter().find_map(|(key, value)| match value {
            HtmlValue::Text(value) if name == "meta" && key == "content" => refresh_url(value),
            _ => None,
        })
    })
}
