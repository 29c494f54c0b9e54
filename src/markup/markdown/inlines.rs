//! Markdown's spans: links, images, code, formulas and inline HTML.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType};

use super::fold_label;
use super::writer::Writer;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::draw::math::Notation;
use crate::html::escape;
use crate::markup::Builder;
use crate::model::{FootnoteMark, Link, Piece, SymbolForm, Target};

/// Elements that have no end tag, or that people leave open.
const OPEN_ELEMENTS: &[&str] = &[
    "a", "area", "br", "col", "dd", "dt", "embed", "hr", "img", "li", "p", "td", "th", "tr", "track", "wbr",
];

/// A link's URL and title, and where the URL was written.
struct Destination {
    url: String,
    title: String,
    span: Span,
}

impl<'a> Writer<'a> {
    /// Writes an event that has no children.
    pub fn leaf(&mut self, event: Event<'a>, range: Range<usize>) {
        match event {
            Event::Text(text) => self.prose(text, range),
            Event::Code(code) => {
                self.out.html("<code>");
                self.out.text(&code);
                self.out.html("</code>");
            }
            Event::InlineMath(formula) => self.inline_math(&formula, range),
            Event::DisplayMath(formula) => self.out.math(&formula, Notation::Latex, true, self.span(range)),
            Event::Html(html) | Event::InlineHtml(html) => self.inline_html(&html, range),
            Event::FootnoteReference(label) => {
                let mark = FootnoteMark { name: Some(fold_label(&label)), span: self.span(range) };
                self.out.push(Piece::FootnoteMark(Box::new(mark)));
            }
            Event::SoftBreak => self.out.html("\n"),
            Event::HardBreak => self.out.html("<br>\n"),
            Event::Rule => self.out.html("<hr>\n"),
            Event::TaskListMarker(is_checked) => self.out.html(Builder::checkbox(is_checked)),
            Event::Start(_) | Event::End(_) => unreachable!("elements are written by `children`"),
        }
    }

    pub fn link(&mut self, kind: LinkType, url: &str, title: &str, label: &str, range: Range<usize>) {
        self.unlinkable += 1;
        let mut text = self.captured_children();
        self.unlinkable = self.unlinkable.saturating_sub(1);
        let Some(Destination { url, title, span }) = self.destination(kind, url, title, label, &range) else {
            let target = self.symbol(label, SymbolForm::Label);
            return self.out.link(Link::new(target, text, self.span(range)));
        };
        let target = match url.strip_prefix("sym:") {
            Some(name) => self.symbol(&crate::url::decode(name), SymbolForm::Explicit),
            None => Target::Url(url),
        };
        if kind == LinkType::Autolink && matches!(target, Target::Symbol { .. }) {
            text.clear();
        }
        let attributes = if title.is_empty() { title } else { format!(" title=\"{}\"", escape(&title)) };
        self.out.link(Link { attributes, ..Link::new(target, text, span) });
    }

    pub fn image(&mut self, kind: LinkType, url: &str, title: &str, label: &str, range: Range<usize>) {
        let description = self.skip_children();
        let Some(Destination { url, title, span }) = self.destination(kind, url, title, label, &range) else {
            let message = format!("the link label `{label}` is not defined");
            self.out.report(Diagnostic::new(Code::UndefinedLabel, self.span(range.clone()), message));
            return self.out.text(&self.source.text()[range]);
        };
        self.out.html("<img");
        self.out.url_attribute("src", Target::Url(url), span);
        self.out.attribute("alt", &description);
        if !title.is_empty() {
            self.out.attribute("title", &title);
        }
        self.out.html(">");
    }

    pub fn symbol(&self, name: &str, form: SymbolForm) -> Target {
        Target::Symbol { name: name.to_owned(), scope: self.scope.clone(), form }
    }

    /// `None` when nothing defines the label.
    fn destination(
        &mut self,
        kind: LinkType,
        url: &str,
        title: &str,
        label: &str,
        range: &Range<usize>,
    ) -> Option<Destination> {
        let written = match kind {
            LinkType::ReferenceUnknown | LinkType::CollapsedUnknown | LinkType::ShortcutUnknown => {
                let shared = self.shared.get(&fold_label(label))?.clone();
                return Some(Destination { url: shared.url, title: shared.title, span: shared.span });
            }
            LinkType::Reference | LinkType::Collapsed | LinkType::Shortcut => {
                self.spend_reference_bytes(url.len() + title.len(), range);
                self.parser
                    .reference_definitions()
                    .get(label)
                    .map_or(range.clone(), |definition| definition.span.clone())
            }
            _ => range.clone(),
        };
        let at = offset_within(&self.source.text()[written.clone()], url).map(|at| written.start + at);
        let span = self.span(at.map_or(written, |at| at..at + url.len()));
        let scheme = if kind == LinkType::Email { "mailto:" } else { "" };
        Some(Destination { url: format!("{scheme}{url}"), title: title.to_owned(), span })
    }

    /// The parser stops resolving labels, without a word, once their URLs outweigh the document.
    fn spend_reference_bytes(&mut self, bytes: usize, range: &Range<usize>) {
        if self.reference_bytes > 0 && bytes >= self.reference_bytes {
            let message =
                "the URLs of reference links pass the limit of the page's own size; later ones stay text";
            self.out.report(Diagnostic::new(Code::Limit, self.span(range.clone()), message));
        }
        self.reference_bytes = self.reference_bytes.saturating_sub(bytes);
    }

    /// As on GitHub, `$` next to a letter or digit is no delimiter: `$a0,$a1` and `US$5-$9` are text.
    fn inline_math(&mut self, formula: &str, range: Range<usize>) {
        let text = self.source.text();
        let is_word = |c: char| c.is_ascii_alphanumeric();
        if text[range.end..].starts_with(is_word) || text[..range.start].ends_with(is_word) {
            if formula.contains(['`', '*', '_', '[', ']', '<', '&', '\\', '~']) {
                self.false_markers.extend([range.start, range.end - 1]);
            }
            return self.out.text(&format!("${formula}$"));
        }
        let formula = formula.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')).unwrap_or(formula);
        self.out.math(formula, Notation::Latex, false, self.span(range));
    }

    fn inline_html(&mut self, html: &str, range: Range<usize>) {
        let is_end = html.starts_with("</");
        let name = element_name(&html[if is_end { 2 } else { 1 }..]);
        if self.is_placeholder(html, &name) {
            return self.out.text(html);
        }
        if matches!(name.as_str(), "a" | "code" | "kbd" | "tt") && !html.ends_with("/>") {
            self.unlinkable = if is_end { self.unlinkable.saturating_sub(1) } else { self.unlinkable + 1 };
        }
        let source = self.source;
        self.out.raw_html(html, Target::Url, &|within| {
            source.span(range.start + within.start..range.start + within.end)
        });
    }

    /// `Vec<T>` and `--out <file>` are words, which a browser would swallow as tags.
    fn is_placeholder(&self, html: &str, name: &str) -> bool {
        if name.is_empty() || html.contains('=') || html.ends_with("/>") || OPEN_ELEMENTS.contains(&name) {
            return false;
        }
        let end_tags = || self.source.text().split("</").skip(1).map(element_name).collect();
        !self.closed_elements.get_or_init(end_tags).contains(name)
    }
}

/// Where `url` stands in the source of a link or definition, unless it is written with escapes.
fn offset_within(source: &str, url: &str) -> Option<usize> {
    let after = |bracket: usize| source[bracket + 1..].strip_prefix(['(', ':']);
    let rest = memchr::memrchr_iter(b']', source.as_bytes()).find_map(after)?.trim_start();
    let rest = rest.strip_prefix('<').unwrap_or(rest);
    (!url.is_empty() && rest.starts_with(url)).then(|| source.len() - rest.len())
}

fn element_name(tag: &str) -> String {
    tag.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').next().unwrap_or("").to_ascii_lowercase()
}
