//! HTML in Markdown, and the angle brackets that are no HTML.

use std::ops::Range;
use std::sync::LazyLock;

use pulldown_cmark::Event;
use regex::Regex;

use super::nested::{Mend, Nested};
use super::writer::Writer;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::Target;
use bindery_model::raw_html::Surroundings;

/// Elements that have no end tag, or that people leave open.
const OPEN_ELEMENTS: &[&str] = &[
    "area", "body", "br", "col", "colgroup", "dd", "dt", "embed", "hr", "img", "li", "p", "tbody", "td",
    "tfoot", "th", "thead", "tr", "track", "wbr",
];

impl Writer<'_> {
    /// The parser hands a block over line by line, but a tag may run over several.
    pub fn html_block(&mut self, range: Range<usize>) {
        let mut html = String::new();
        let mut starts: Vec<(usize, usize)> = Vec::new();
        while let Some((Event::Html(text) | Event::Text(text), at)) = self.next() {
            starts.push((html.len(), at.start));
            html += &text;
        }
        let offset = |at: usize| {
            let (in_html, in_source) = starts[starts.partition_point(|start| start.0 <= at) - 1];
            in_source + at - in_html
        };
        let is_call = self.lifted.find(&html).is_some_and(|(at, _)| at.len() == html.trim().len());
        if !is_call && self.omits(&html) {
            return self.omit_html(&html, range);
        }
        let before_calls = &html[..self.first_call(&html).map_or(html.len(), |(at, _)| at.start)];
        if !before_calls.trim().is_empty() {
            self.mend_block(before_calls, &offset, range);
        }
        self.html_with_calls(&html, &offset);
    }

    /// The first placeholder that lies in no comment, and the number of its call.
    fn first_call(&self, html: &str) -> Option<(Range<usize>, usize)> {
        let mut start = 0;
        loop {
            let (at, number) = self.lifted.find(&html[start..])?;
            let at = start + at.start..start + at.end;
            if !is_in_comment(&html[start..at.start]) {
                return Some((at, number));
            }
            start = at.end + html[at.end..].find("-->")?;
        }
    }

    /// `offset` gives the place in the source of each place in `html`.
    pub fn html_with_calls(&mut self, html: &str, offset: &dyn Fn(usize) -> usize) {
        let source = self.source;
        let mut start = 0;
        loop {
            let call = self.first_call(&html[start..]);
            let part = &html[start..call.as_ref().map_or(html.len(), |(at, _)| start + at.start)];
            if self.is_mkdocs {
                self.mend_markdown_attribute(part, &|at| offset(start + at));
            }
            if !part.trim().is_empty() {
                let span = |within: Range<usize>| {
                    source.span(offset(start + within.start)..offset(start + within.start) + within.len())
                };
                self.raw_html(&self.lifted.restore(part), &span);
            }
            let Some((at, number)) = call else { break };
            self.lifted_call(number);
            start += at.end;
        }
    }

    pub fn inline_html(&mut self, html: &str, range: Range<usize>) {
        if self.placeholder(html) {
            return;
        }
        let is_end = html.starts_with("</");
        if self.omits(html) {
            return self.omit_html(if is_end { "" } else { html }, range);
        }
        let name = element_name(&html[if is_end { 2 } else { 1 }..]);
        if self.is_placeholder(html) {
            self.tags_as_text.push(html.to_owned());
            return self.out.text(html);
        }
        if matches!(name.as_str(), "a" | "code" | "kbd" | "tt") && !html.ends_with("/>") {
            self.unlinkable = if is_end { self.unlinkable.saturating_sub(1) } else { self.unlinkable + 1 };
        }
        let source = self.source;
        self.raw_html(html, &|within| source.span(range.start + within.start..range.start + within.end));
    }

    /// A template may render a body that it was handed as it is, so the comments in one are left out all the same.
    fn omits(&self, html: &str) -> bool {
        let Nested { keeps_html, context, depth, .. } = self.nested;
        !keeps_html || !context.config.site.markdown.raw_html && *depth > 0 && is_only_comments(html)
    }

    /// Reports HTML that is left out, unless no reader would have seen it.
    fn omit_html(&mut self, html: &str, range: Range<usize>) {
        if !is_only_comments(html) {
            let first_line = self.source.text()[range.clone()].lines().next().unwrap_or("");
            let span = self.span(range.start..range.start + first_line.len());
            let help = "write it as Markdown or as code, or set `raw-html = true` under `[markdown]`";
            self.out.report(
                Diagnostic::new(Code::Unsupported, span, "this HTML is left out of the page")
                    .with_help(help.to_owned()),
            );
        }
    }

    fn raw_html(&mut self, html: &str, span: &dyn Fn(Range<usize>) -> Span) {
        let mut out = std::mem::take(&mut self.out);
        out.raw_html(
            html,
            &Surroundings { target: Target::Url, span, is_placeholder: &|name| self.is_never_closed(name) },
        );
        self.out = out;
    }

    /// Has a block read again as Markdown if it starts with a placeholder, or with something that is never closed.
    fn mend_block(&mut self, html: &str, offset: &dyn Fn(usize) -> usize, range: Range<usize>) {
        let first = html.trim_start();
        let at = offset(html.len() - first.len());
        let name = element_name(first.get(1..).unwrap_or(""));
        let warning = |message: String| {
            Diagnostic::new(Code::Syntax, self.span(at..range.end.min(at + name.len().max(3) + 1)), message)
        };
        if self.is_placeholder(first) {
            let mut start = 0;
            for line in html.split_inclusive('\n').take_while(|line| !line.trim().is_empty()) {
                let text = line.trim_start();
                self.mends.extend(
                    self.is_placeholder(text).then(|| Mend::escape(offset(start + line.len() - text.len()))),
                );
                start += line.len();
            }
        } else if let Some(inside) = first.strip_prefix("<!--").filter(|inside| !inside.starts_with('>')) {
            match inside.split_once("-->") {
                None => {
                    let fault = Some(warning("this comment is never closed, and is shown as text".into()));
                    self.mends.push(Mend { fault, ..Mend::escape(at) });
                }
                Some((comment, _)) if comment.contains("\n<!--") => {
                    let fault = warning(
                        "this comment is closed only by the end of a later one, and hides all between".into(),
                    );
                    self.out.report(fault);
                }
                Some(_) => {}
            }
        } else if matches!(&*name, "script" | "style" | "textarea" | "pre")
            && !html.to_ascii_lowercase().contains(&format!("</{name}"))
        {
            let fault = Some(warning(format!("this `<{name}>` is never closed, and is shown as text")));
            self.mends.push(Mend { fault, ..Mend::escape(at) });
        }
    }

    /// What follows `<div markdown>` is Markdown, which the parser believes after a blank line.
    fn mend_markdown_attribute(&mut self, html: &str, offset: &dyn Fn(usize) -> usize) {
        static TAG: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"<[a-z][^<>]* markdown(?:="?(?:1|block|span)"?)?(?: [^<>]*)?>"#)
                .expect("a valid pattern")
        });
        for tag in TAG.find_iter(html).filter(|tag| !html[tag.end()..].trim().is_empty()) {
            let rest = &html[tag.end()..];
            let at = if rest.trim_start_matches(' ').starts_with('\n') {
                tag.end() + rest.find('\n').unwrap_or(0)
            } else {
                tag.end()
            };
            self.mends.push(Mend { at: offset(at), text: "\n\n", fault: None });
        }
    }

    /// Whether `html` starts with a word that a browser would swallow as a tag, as in `Vec<T>` and `--out <file>`.
    fn is_placeholder(&self, html: &str) -> bool {
        let Some((tag, _)) = html.strip_prefix('<').and_then(|rest| rest.split_once('>')) else {
            return false;
        };
        !tag.contains('=') && !tag.ends_with('/') && self.is_never_closed(&element_name(tag))
    }

    fn is_never_closed(&self, name: &str) -> bool {
        let end_tags = || self.source.text().split("</").skip(1).map(element_name).collect();
        !name.is_empty()
            && !OPEN_ELEMENTS.contains(&name)
            && !self.closed_elements.get_or_init(end_tags).contains(name)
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

fn is_in_comment(before: &str) -> bool {
    before.rfind("<!--").is_some_and(|start| !before[start..].contains("-->"))
}

fn element_name(tag: &str) -> String {
    let name = tag.split(|c: char| !c.is_ascii_alphanumeric() && !"-:".contains(c)).next().unwrap_or("");
    name.to_ascii_lowercase()
}
