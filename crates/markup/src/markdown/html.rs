//! HTML in Markdown, and the angle brackets that are no HTML.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::Event;
use regex::Regex;
use rustc_hash::FxHashMap;

use super::calls::answered;
use super::nested::Nested;
use super::writer::Writer;
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_model::Target;
use bindery_model::raw_html::Surroundings;

/// Elements that have no end tag, or that people leave open.
const OPEN_ELEMENTS: &[&str] = &[
    "area", "body", "br", "col", "colgroup", "dd", "dt", "embed", "hr", "img", "li", "ol", "p", "tbody",
    "td", "tfoot", "th", "thead", "tr", "track", "ul", "wbr",
];

/// A listing that names its language, and has no other markup.
static PLAIN_LISTING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*<pre>\s*<code class="language-[^"]+">[^<]*</code>\s*</pre>\s*$"#)
        .expect("a valid pattern")
});

/// Where the last end tag of each name stands in a text. The end of a comment has the name `-->`.
#[derive(Default)]
pub struct EndTags(OnceCell<FxHashMap<String, usize>>);

impl EndTags {
    pub fn last(&self, text: &str, name: &str) -> Option<usize> {
        let find = || {
            let tags = memchr::memmem::find_iter(text.as_bytes(), "</")
                .map(|at| (element_name(&text[at + 2..]), at));
            tags.chain(memchr::memmem::rfind(text.as_bytes(), b"-->").map(|at| ("-->".into(), at))).collect()
        };
        self.0.get_or_init(find).get(name).copied()
    }

    /// Whether `html` starts with a word that a browser would swallow as a tag, as in `Vec<T>` and `--out <file>`.
    pub fn is_word(&self, text: &str, html: &str) -> bool {
        let tag = html.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        tag.is_some_and(|(tag, _)| {
            !tag.contains('=') && !tag.ends_with('/') && self.is_never_closed(text, &element_name(tag))
        })
    }

    fn is_never_closed(&self, text: &str, name: &str) -> bool {
        !name.is_empty() && !OPEN_ELEMENTS.contains(&name) && self.last(text, name).is_none()
    }
}

impl Writer<'_> {
    /// The parser hands a block over line by line, but a tag may run over several.
    pub fn html_block(&mut self, range: Range<usize>) {
        let mut html = String::new();
        let mut starts: Vec<(usize, usize)> = Vec::new();
        while let Some((Event::Html(text) | Event::Text(text), at)) = self.events.next() {
            starts.push((html.len(), at.start));
            html += &text;
        }
        let offset = |at: usize| {
            let (in_html, in_source) = starts[starts.partition_point(|start| start.0 <= at) - 1];
            in_source + at - in_html
        };
        if self.lifted.only(html.trim()).is_none() && self.omits(&html) {
            return self.omit_html(&html, range);
        }
        let first = html.trim_start();
        if first.starts_with("<!--")
            && first.split_once("-->").is_some_and(|(comment, _)| comment.contains("\n<!--"))
        {
            let at = offset(html.len() - first.len());
            let message = "this comment is closed only by the end of a later one, and hides all between";
            self.out.report(Diagnostic::new(Code::Syntax, self.span(at..at + "<!--".len()), message));
        }
        // mdBook's script colours such a block too.
        if self.nested.context.config.has_dialect(Dialect::MdBook)
            && PLAIN_LISTING.is_match(&html)
            && let Some(listing) = answered::listing(&self.lifted.restore(&html), &self.span(range))
        {
            return self.out.append(listing);
        }
        self.html_with_calls(&html, &offset);
    }

    /// `offset` gives the place in the source of each place in `html`.
    pub fn html_with_calls(&mut self, html: &str, offset: &dyn Fn(usize) -> usize) {
        let (mut start, mut searched, mut is_in_comment) = (0, 0, false);
        for (at, found) in self.lifted.placeholders(html) {
            let before = &html[std::mem::replace(&mut searched, at.end)..at.start];
            is_in_comment = match (before.rfind("<!--"), before.rfind("-->")) {
                (None, None) => is_in_comment,
                (opening, closing) => opening > closing,
            };
            if is_in_comment {
                self.lifted.settle(found);
            } else {
                self.raw_html(&html[start..at.start], &|within| offset(start + within));
                self.write_lifted(found);
                start = at.end;
            }
        }
        self.raw_html(&html[start..], &|within| offset(start + within));
    }

    pub fn inline_html(&mut self, html: &str, range: Range<usize>) {
        if let Some(found) = self.lifted.only(html) {
            return self.write_lifted(found);
        }
        let is_end = html.starts_with("</");
        if self.omits(html) {
            return self.omit_html(if is_end { "" } else { html }, range);
        }
        let name = element_name(&html[if is_end { 2 } else { 1 }..]);
        if self.end_tags.is_word(self.source.text(), html) {
            self.prose.tags_as_text.push(html.to_owned());
            return self.out.text(html);
        }
        if matches!(name.as_str(), "a" | "code" | "kbd" | "tt") && !html.ends_with("/>") {
            self.prose.unlinkable =
                if is_end { self.prose.unlinkable.saturating_sub(1) } else { self.prose.unlinkable + 1 };
        }
        self.raw_html(html, &|within| range.start + within);
    }

    /// A template may render a body that it was handed as it is, so the comments in one are left out all the same.
    fn omits(&self, html: &str) -> bool {
        let Nested { keeps_html, context, depth, .. } = self.nested;
        !keeps_html || !context.config.site.markdown.raw_html && *depth > 0 && is_only_comments(html)
    }

    /// Reports HTML that is left out, unless no reader would have seen it.
    fn omit_html(&mut self, html: &str, range: Range<usize>) {
        if !is_only_comments(html) {
            let first_line = self.written(&range).lines().next().unwrap_or("");
            let span = self.span(range.start..range.start + first_line.len());
            let help = "write it as Markdown or as code, or set `raw-html = true` under `[markdown]`";
            self.out.report(
                Diagnostic::new(Code::OmittedHtml, span, "this HTML is left out of the page")
                    .with_help(help.to_owned()),
            );
        }
    }

    fn raw_html(&mut self, html: &str, offset: &dyn Fn(usize) -> usize) {
        if html.trim().is_empty() {
            return;
        }
        let span = &|within: Range<usize>| {
            self.source.span(offset(within.start)..offset(within.start) + within.len())
        };
        let is_placeholder = &|name: &str| self.end_tags.is_never_closed(self.source.text(), name);
        self.out.raw_html(
            &self.lifted.restore(html),
            &Surroundings { target: Target::Url, span, is_placeholder },
        );
    }
}

fn is_only_comments(html: &str) -> bool {
    let mut rest = html.trim();
    while rest.starts_with("<!--") {
        let Some((_, after)) = rest[2..].split_once("-->") else { break };
        rest = after.trim_start();
    }
    rest.is_empty()
}

pub fn element_name(tag: &str) -> String {
    let name = tag.split(|c: char| !c.is_ascii_alphanumeric() && !"-:".contains(c)).next().unwrap_or("");
    name.to_ascii_lowercase()
}
