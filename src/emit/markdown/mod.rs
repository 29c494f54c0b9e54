//! A page as the Markdown that forges read. It is made from the page's HTML, so that it serves both
//! markups and shows what the site does.

mod block;
mod inline;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::Cell;

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::Emitter;
use crate::config::site_path;
use crate::link::PageId;
use crate::url;
use tree::{Element, Node};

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
    convert(&emitter.content(page), base, &site.page(page).address.url, section)
}

fn convert(html: &str, base: &str, page: &str, section: Option<&str>) -> Option<Markdown> {
    let converter = Converter { base, page: &url::encode_path(page), has_relative_links: Cell::new(false) };
    let mut nodes = tree::parse(html).children;
    let footnotes =
        nodes.iter().rposition(|node| node.element().is_some_and(|last| last.has_class("footnotes")));
    let footnotes = footnotes.map(|at| nodes.remove(at));
    let mut blocks = converter.blocks(section.map_or(Some(&nodes[..]), |id| section_of(&nodes, id))?);

    let body = blocks.concat();
    let list = footnotes.as_ref().and_then(Node::element).and_then(|footnotes| footnotes.find("ol"));
    for item in list.into_iter().flat_map(Element::elements) {
        let label = item.attribute("value").map(|number| format!("[^{number}]"));
        if section.is_none() || label.as_ref().is_some_and(|label| body.contains(label)) {
            let text = converter.contents(item);
            blocks.push(label.map_or(text.clone(), |label| block::indented(&text, &(label + ": "), "    ")));
        }
    }
    Some(Markdown {
        text: blocks.join("\n\n") + "\n",
        has_relative_links: converter.has_relative_links.get(),
    })
}

/// The heading with this id, and what follows it up to the next of its level or higher.
fn section_of<'a>(nodes: &'a [Node], id: &str) -> Option<&'a [Node]> {
    let level = |node: &Node| node.element()?.heading_level();
    let start =
        nodes.iter().position(|node| node.element().is_some_and(|own| own.attribute("id") == Some(id)))?;
    let own = level(&nodes[start])?;
    let rest = nodes[start + 1..].iter().take_while(|node| level(node).is_none_or(|level| level > own));
    Some(&nodes[start..=start + rest.count()])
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
            let origin: Vec<&str> = self.base.splitn(4, '/').take(3).collect();
            if url::is_absolute(self.base) { origin.join("/") + href } else { href.to_owned() }
        } else if path.is_empty() {
            format!("{}{}{suffix}", self.base, self.page)
        } else {
            let name = site_path(url::folder_of(self.page), path).unwrap_or_else(|| path.to_owned());
            let slash = if path.ends_with('/') && !name.is_empty() { "/" } else { "" };
            format!("{}{name}{slash}{suffix}", self.base)
        }
    }
}
