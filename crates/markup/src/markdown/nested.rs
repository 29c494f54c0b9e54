//! Compiling a stretch of Markdown: a whole page, or the body of a call within one.

use pulldown_cmark::RefDefs;

use super::writer::Writer;
use super::{LinkDefinition, calls, fold_label};
use crate::Context;
use crate::components::Host;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::source::{Expanded, MAX_NESTING, Reader};
use bindery_model::{Builder, Kind};

/// The parser takes about 100 bytes for each. Real pages hold one in 15 bytes, so 64 MiB of them fit.
const MAX_MARKS: usize = 5_000_000;
/// Mending one misreading can bring the next to light, as when an unclosed comment hid it.
const MOST_READINGS: usize = 6;

/// Where a stretch of Markdown stands.
#[derive(Clone, Copy)]
pub struct Nested<'a> {
    pub context: Context<'a>,
    outer: Option<Outer<'a>>,
    /// How many blocks and spans enclose it.
    pub depth: usize,
    /// Without it, HTML is left out of the page.
    pub keeps_html: bool,
}

/// The text around a call, whose link definitions and footnotes hold in its body too.
#[derive(Clone, Copy)]
struct Outer<'a> {
    text: &'a Expanded,
    definitions: &'a RefDefs<'a>,
    footnotes: &'a [String],
    nested: &'a Nested<'a>,
}

/// Text to insert so that the parser reads what the author meant.
pub struct Mend {
    pub at: usize,
    pub text: &'static str,
    pub fault: Option<Diagnostic>,
}

impl Mend {
    /// Makes text of the mark at this offset.
    pub fn escape(at: usize) -> Mend {
        Mend { at, text: "\\", fault: None }
    }
}

impl<'a> Nested<'a> {
    /// What a template of the site yields. Its HTML is not an author's, and is always kept.
    pub fn outermost(context: Context<'a>) -> Self {
        Nested { keeps_html: true, ..Nested::within(context, 0) }
    }

    /// An author's Markdown, `depth` blocks deep in its page.
    pub fn within(context: Context<'a>, depth: usize) -> Self {
        Nested { context, outer: None, depth, keeps_html: context.config.site.markdown.raw_html }
    }

    pub fn with_html(self, keeps_html: bool) -> Self {
        Nested { keeps_html, ..self }
    }

    /// Compiles blocks.
    pub fn write(&self, text: &Expanded, out: &mut Builder) {
        if let Some(fault) = self.passed_limit(text) {
            return out.report(fault);
        }
        let config = self.context.config;
        let myst = config
            .has_dialect(bindery_base::config::Dialect::Myst)
            .then(|| super::myst::rewritten(text, &config.site.sphinx))
            .flatten();
        let text = myst.as_ref().unwrap_or(text);
        let (mut mended, lifted) = calls::lift(text, self.context.config, out).unzip();
        let lifted = lifted.unwrap_or_default();
        // Each reading compiles the bodies in the text again, so the cost would multiply with their depth.
        let is_deep = self.outer.is_some_and(|outer| outer.nested.outer.is_some());
        let most_readings = if is_deep && !lifted.is_empty() { 1 } else { MOST_READINGS };
        for reading in 1.. {
            let text = mended.as_ref().unwrap_or(text);
            let (mut written, mut mends) = Writer::write(text, self, &lifted, out.scope.clone());
            out.diagnostics.extend(mends.iter_mut().filter_map(|mend| mend.fault.take()));
            if mends.is_empty() || reading == most_readings {
                out.scope = std::mem::take(&mut written.scope);
                return out.absorb(written);
            }
            mended = Some(with_mends(text, mends));
        }
    }

    /// The definition of a link's label from beyond this stretch.
    pub fn definition(&self, label: &str) -> Option<LinkDefinition> {
        let Some(outer) = self.outer else {
            return self.context.link_definitions?.get(&fold_label(label)).cloned();
        };
        let Some(found) = outer.definitions.get(label) else { return outer.nested.definition(label) };
        let title = found.title.as_deref().unwrap_or("").to_owned();
        Some(LinkDefinition { url: found.dest.to_string(), title, span: outer.text.span(found.span.clone()) })
    }

    /// Whether the text around this stretch defines a footnote.
    pub fn has_footnote(&self, label: &str) -> bool {
        self.outer.is_some_and(|outer| {
            outer.footnotes.binary_search(&fold_label(label)).is_ok() || outer.nested.has_footnote(label)
        })
    }

    fn passed_limit(&self, text: &Expanded) -> Option<Diagnostic> {
        let (at, limit) = match first_excess_mark(text.text()) {
            Some(at) => (at, "5,000,000 lines and markup characters in a document"),
            None if self.depth >= MAX_NESTING => (0, "256 nested blocks or spans"),
            None => return None,
        };
        Some(Diagnostic::new(
            Code::Limit,
            text.span(at..at + 1),
            format!("this exceeds the limit of {limit}"),
        ))
    }
}

impl Host for Nested<'_> {
    fn config(&self) -> &Config {
        self.context.config
    }

    fn reader(&self) -> &Reader<'_> {
        self.context.reader
    }

    fn blocks(&mut self, text: &Expanded, out: &mut Builder) {
        self.write(text, out);
    }

    fn blocks_in(&mut self, markup: bindery_base::source::Markup, text: &Expanded, out: &mut Builder) {
        match markup {
            bindery_base::source::Markup::Rst => crate::rst::embedded(text, self.depth, self.context, out),
            _ => self.write(text, out),
        }
    }

    fn spans(&mut self, text: &Expanded, out: &mut Builder) {
        out.open(Kind::Span);
        self.write(text, out);
        let blocks = out.take_children();
        let mut elements = blocks.nodes().elements();
        match (elements.next(), elements.next()) {
            (Some(only), None) if matches!(only.kind(), Kind::Paragraph) => out.copy(only.children()),
            (Some(only), None) if matches!(only.kind(), Kind::Html(_)) => out.append(blocks.clone()),
            // A title such as `1. Install` is no list.
            _ => out.text(text.text().trim()),
        }
    }
}

impl Writer<'_> {
    /// Runs `work` with the host for the body of a call that stands here.
    pub fn with_host<T>(&mut self, work: impl FnOnce(&mut Nested, &mut Builder) -> T) -> T {
        /// A call takes several times the stack that a quote does.
        const DEPTH_OF_CALL: usize = 8;
        let footnotes = self.footnote_labels.get_or_init(|| footnote_labels(self.source.text()));
        let definitions = self.parser.reference_definitions();
        let outer = Outer { text: self.source, definitions, footnotes, nested: self.nested };
        let mut host = Nested { outer: Some(outer), depth: self.depth + DEPTH_OF_CALL, ..*self.nested };
        work(&mut host, &mut self.out)
    }
}

/// The labels of the footnotes that a text defines, in order.
pub fn footnote_labels(text: &str) -> Vec<String> {
    let label = |line: &str| Some(fold_label(line.trim_start().strip_prefix("[^")?.split_once("]:")?.0));
    let mut labels: Vec<_> = text.lines().filter_map(label).collect();
    labels.sort();
    labels
}

fn first_excess_mark(text: &str) -> Option<usize> {
    let is_mark = |pair: &[u8]| match pair[0] {
        b'[' | b']' | b'*' | b'_' | b'`' | b'<' | b'>' | b'~' | b'$' | b'|' | b'&' | b'\\' | b'\n' => true,
        b'-' | b'+' | b'.' | b')' | b':' => matches!(pair[1], b' ' | b'\t'),
        _ => false,
    };
    let mut marks = text.as_bytes().windows(2).enumerate().filter(|(_, pair)| is_mark(pair));
    (text.len() > MAX_MARKS).then(|| marks.nth(MAX_MARKS))?.map(|(at, _)| at)
}

fn with_mends(text: &Expanded, mut mends: Vec<Mend>) -> Expanded {
    mends.sort_by_key(|mend| mend.at);
    mends.dedup_by_key(|mend| mend.at);
    let mut mended = Expanded::default();
    let mut copied = 0;
    for mend in mends {
        mended.push_from(text, copied..mend.at);
        mended.push_generated(mend.text, &text.span(mend.at..mend.at));
        copied = mend.at;
    }
    mended.push_from(text, copied..text.text().len());
    mended
}
