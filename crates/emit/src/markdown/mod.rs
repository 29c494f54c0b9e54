//! The Markdown writer: a page as the Markdown that forges read.

mod block;
mod inline;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Emitter, contents, href, links};
use bindery_base::paths::site_path;
use bindery_base::url;
use bindery_link::{Destination, PageId, Site};
use bindery_model::{Builder, Content, Element, Event, Kind, Nodes, Target, raw_html};

/// What would end a link's destination, or a table's cell.
const DESTINATION: &AsciiSet =
    &CONTROLS.add(b' ').add(b'<').add(b'>').add(b'(').add(b')').add(b'\\').add(b'`');

pub struct Markdown {
    pub text: String,
    /// Some link lacks a host, since the site's own is not known.
    pub has_relative_links: bool,
}

/// The page, or its section with this id. `None` if no heading at the top level has that id.
pub fn render(emitter: &Emitter, page: PageId, section: Option<&str>) -> Option<Markdown> {
    let site = &emitter.site;
    let base = site.config.base_url.as_deref().unwrap_or("");
    let mut bound = Builder::default();
    bind(site, page, raw_html::interpret(&site.page(page).body).nodes(), &mut bound);
    convert(&bound.finish().0, base, &site.page(page).address.url, section)
}

/// Copies nodes, with the URL of its destination for each reference and with text in each link.
fn bind(site: &Site, page: PageId, nodes: Nodes, out: &mut Builder) {
    let href = |destination: &Destination| href::on_page(site, page, destination);
    let mut events = nodes.events();
    while let Some(event) = events.next() {
        match event {
            Event::Text(text) => out.text(text),
            Event::Close(_) => out.close(),
            Event::Open(element) => match element.kind() {
                Kind::Link(link) => {
                    let bound = links::bind(site, page, element, link);
                    let url = bound.destination.as_ref().and_then(href).map(Target::Url);
                    let kind = url.map_or(Kind::Span, |url| Kind::link(url, link.reference.span.clone()));
                    out.wrap(kind, |out| bind(site, page, bound.text(), out));
                    events.skip_element();
                }
                Kind::Pages(list) => {
                    out.open(Kind::Group);
                    bind(site, page, site.page_list(page, element, list).nodes(), out);
                }
                Kind::Contents { deepest } => {
                    out.open(Kind::Group);
                    bind(site, page, contents::list(site.unit(page), *deepest).nodes(), out);
                }
                kind => {
                    let mut kind = kind.clone();
                    kind.references_mut(&mut |reference| {
                        if let Some(url) = site.resolve(page, reference, true).ok().as_ref().and_then(href) {
                            reference.target = Target::Url(url);
                        }
                    });
                    out.open_with(kind, element.attributes().clone(), None);
                }
            },
        }
    }
}

fn convert(content: &Content, base: &str, page: &str, section: Option<&str>) -> Option<Markdown> {
    let converter = Converter { base, page: &url::encode_path(page), has_relative_links: Cell::new(false) };
    let mut blocks =
        converter.blocks(section.map_or(Some(content.nodes()), |id| section_of(content.nodes(), id))?);
    let body = blocks.concat();
    for element in content.elements() {
        let Kind::Footnote(footnote) = element.kind() else { continue };
        let label = footnote.number.map(|number| format!("[^{number}]"));
        if section.is_none() || label.as_ref().is_some_and(|label| body.contains(label)) {
            let text = converter.contents(element);
            blocks.push(label.map_or(text.clone(), |label| block::indented(&text, &(label + ": "), "    ")));
        }
    }
    Some(Markdown {
        text: blocks.join("\n\n") + "\n",
        has_relative_links: converter.has_relative_links.get(),
    })
}

/// The heading with this id, and what follows it up to the next of its level or higher.
fn section_of<'a>(nodes: Nodes<'a>, id: &str) -> Option<Nodes<'a>> {
    let start = nodes.clone().elements().find(|element| element.id() == Some(id))?;
    let (own, rest) = (start.heading()?.level, nodes.starting_at(start));
    let ends = |element: &Element| element.heading().is_some_and(|heading| heading.level <= own);
    Some(rest.clone().elements().skip(1).find(ends).map_or(rest.clone(), |end| rest.before(end)))
}

struct Converter<'a> {
    /// The URL of the site's root, or nothing.
    base: &'a str,
    /// The page's escaped URL from there.
    page: &'a str,
    has_relative_links: Cell<bool>,
}

impl Converter<'_> {
    /// An `href` of the page as the destination of a link on another site.
    fn destination(&self, href: &str) -> String {
        let whole = self.whole_url(href);
        self.has_relative_links.update(|any| any || !url::is_absolute(&whole));
        let escaped = utf8_percent_encode(&whole, DESTINATION).to_string();
        let mut parts = escaped.split('&');
        let first = parts.next().unwrap_or("").to_owned();
        parts.fold(first, |out, part| {
            out + if inline::may_be_entity(part) && part.contains(';') { "\\&" } else { "&" } + part
        })
    }

    fn whole_url(&self, href: &str) -> String {
        let (path, ..) = url::split(href);
        let suffix = &href[path.len()..];
        if url::is_absolute(href) {
            href.to_owned()
        } else if path.starts_with('/') {
            format!("{}{href}", url::split_origin(self.base).0)
        } else if path.is_empty() {
            format!("{}{}{suffix}", self.base, self.page)
        } else {
            let name = site_path(url::folder_of(self.page), path).unwrap_or_else(|| path.to_owned());
            let slash = if path.ends_with('/') && !name.is_empty() { "/" } else { "" };
            format!("{}{name}{slash}{suffix}", self.base)
        }
    }
}
