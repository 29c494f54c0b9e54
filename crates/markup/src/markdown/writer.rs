//! The loop that turns the parser's events into the model's.

use std::ops::Range;

use pulldown_cmark::{Event, TagEnd};

use super::events::Events;
use super::html::EndTags;
use super::nested::Nested;
use super::prose::Prose;
use super::scan::Lifted;
use super::table::Table;
use crate::components::Output;
use crate::components::sphinx::Scope;
use bindery_base::config::{Dialect, Markdown};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{Expanded, MAX_NESTING};
use bindery_model::Kind;

pub struct Writer<'a> {
    /// The text that the parser reads, with placeholders.
    pub source: &'a Expanded,
    pub lifted: &'a Lifted<'a>,
    pub nested: &'a Nested<'a>,
    pub events: Events<'a>,
    pub out: Output,
    pub prose: Prose,
    pub table: Table,
    pub end_tags: EndTags,
    /// The next list explains the callouts of the last listing.
    pub awaits_callouts: bool,
    pub depth: usize,
}

impl<'a> Writer<'a> {
    /// What the text yields, and the offsets of the marks that the parser should have left as text.
    pub fn write(
        source: &'a Expanded,
        nested: &'a Nested<'a>,
        lifted: &'a Lifted,
        scope: Scope,
    ) -> (Output, Vec<usize>) {
        let text = source.text();
        let mut writer = Writer {
            source,
            lifted,
            nested,
            events: Events::new(text, nested),
            out: Output::for_source(text.len()),
            prose: Prose::new(text, nested.context.scope, nested.context.config),
            table: Table::default(),
            end_tags: EndTags::default(),
            awaits_callouts: false,
            depth: nested.depth,
        };
        writer.out.scope = scope;
        if nested.is_html_page(source) {
            writer.html_with_calls(text, &|at| at);
        } else {
            writer.children();
        }
        (writer.out, writer.prose.misread)
    }

    pub fn has(&self, dialect: Dialect) -> bool {
        self.nested.context.config.has_dialect(dialect)
    }

    pub fn settings(&self) -> &'a Markdown {
        &self.nested.context.config.site.markdown
    }

    /// A range of the text that the parser reads.
    pub fn written(&self, range: &Range<usize>) -> &'a str {
        &self.source.text()[range.clone()]
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.source.span(range)
    }

    /// Writes events up to the end of the open element, and takes that end.
    pub fn children(&mut self) {
        while let Some((event, range)) = self.events.next() {
            match event {
                Event::End(_) => return,
                Event::Start(_) if range.start >= self.prose.cut => drop(self.skip_children()),
                _ if range.start >= self.prose.cut => {}
                Event::Start(_) if self.depth >= MAX_NESTING => {
                    let message = "this exceeds the limit of 256 nested blocks or spans";
                    self.out.report(Diagnostic::new(Code::Limit, self.span(range), message));
                    let words = self.skip_children();
                    self.out.text(&words);
                }
                _ if self.has(Dialect::Myst) && self.myst(&event, &range).is_some() => {}
                Event::Start(tag) => {
                    self.depth += 1;
                    self.element(tag, range);
                    self.depth -= 1;
                }
                event => self.leaf(event, range),
            }
        }
    }

    /// Writes a span of `kind` around the children.
    pub fn wrap(&mut self, kind: Kind) {
        self.out.open(kind);
        self.children();
        self.out.close();
    }

    /// Writes a block of `kind` around the children.
    pub fn block(&mut self, kind: Kind, range: Range<usize>) {
        self.out.open_at(kind, self.span(range));
        self.children();
        self.out.close();
    }

    /// Takes the events up to the end of the open element, and returns their words.
    pub fn skip_children(&mut self) -> String {
        let mut words = String::new();
        let mut open = 1usize;
        while open > 0 {
            match self.events.next().map_or(Event::End(TagEnd::Paragraph), |(event, _)| event) {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
                    words += &self.lifted.restore(&text)
                }
                Event::SoftBreak | Event::HardBreak => words.push(' '),
                _ => {}
            }
        }
        words
    }
}
