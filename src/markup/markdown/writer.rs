//! The loop that turns the parser's events into pieces.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, OffsetIter, Parser, TagEnd};
use rustc_hash::FxHashSet;

use super::blocks::Table;
use super::prose::is_boundary;
use super::{LinkDefinitions, OPTIONS, fold_label};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::{Builder, Context};
use crate::model::Piece;
use crate::source::{Expanded, MAX_NESTING};

pub type Located<'a> = (Event<'a>, Range<usize>);
type Callback<'a> = Box<dyn FnMut(BrokenLink<'a>) -> Option<(CowStr<'a>, CowStr<'a>)> + 'a>;

pub struct Written {
    pub body: Vec<Piece>,
    pub diagnostics: Vec<Diagnostic>,
    /// The offsets, in order, of each `$` and `:` that is text although the parser took it for markup.
    pub false_markers: Vec<usize>,
}

pub struct Writer<'a> {
    pub source: &'a Expanded,
    pub parser: OffsetIter<'a, Callback<'a>>,
    /// Events that were looked at and not yet written.
    pub ahead: VecDeque<Located<'a>>,
    pub out: Builder,
    pub scope: Option<Arc<str>>,
    pub shared: &'a LinkDefinitions,
    pub table: Table,
    /// Text from here to the end of its heading or cell is attributes, not words.
    pub cut: usize,
    /// How many links and `<code>` elements are open. Within them, text makes no link.
    pub unlinkable: usize,
    /// The elements that have an end tag somewhere in the document.
    pub closed_elements: OnceCell<FxHashSet<String>>,
    pub has_footnotes: OnceCell<bool>,
    pub false_markers: Vec<usize>,
    /// What is left of the parser's allowance for the URLs of reference links.
    pub reference_bytes: usize,
    depth: usize,
}

impl<'a> Writer<'a> {
    pub fn write(source: &'a Expanded, context: Context, shared: &'a LinkDefinitions) -> Written {
        let text = source.text();
        let callback: Callback =
            Box::new(move |link| is_link(&link, text, shared).then(|| ("".into(), "".into())));
        let mut writer = Writer {
            source,
            parser: Parser::new_with_broken_link_callback(text, OPTIONS, Some(callback)).into_offset_iter(),
            ahead: VecDeque::new(),
            out: Builder::default(),
            scope: context.scope.map(Arc::from),
            shared,
            table: Table::default(),
            cut: usize::MAX,
            unlinkable: 0,
            closed_elements: OnceCell::new(),
            has_footnotes: OnceCell::new(),
            false_markers: Vec::new(),
            reference_bytes: text.len().max(100_000),
            depth: 0,
        };
        writer.children();
        let (body, diagnostics) = writer.out.finish();
        Written { body, diagnostics, false_markers: writer.false_markers }
    }

    pub fn next(&mut self) -> Option<Located<'a>> {
        self.ahead.pop_front().or_else(|| self.parser.next())
    }

    /// The event after `skip` others, without taking it.
    pub fn peek(&mut self, skip: usize) -> Option<&Located<'a>> {
        while self.ahead.len() <= skip {
            self.ahead.push_back(self.parser.next()?);
        }
        self.ahead.get(skip)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        self.source.span(range)
    }

    /// Writes events up to the end of the open element, and takes that end.
    pub fn children(&mut self) {
        while let Some((event, range)) = self.next() {
            match event {
                Event::End(_) => return,
                Event::Start(_) if range.start >= self.cut => drop(self.skip_children()),
                _ if range.start >= self.cut => {}
                Event::Start(_) if self.depth >= MAX_NESTING => {
                    let message = "this passes the limit of 256 nested blocks or spans";
                    self.out.report(Diagnostic::new(Code::Limit, self.span(range), message));
                    let words = self.skip_children();
                    self.out.text(&words);
                }
                Event::Start(tag) => {
                    self.depth += 1;
                    self.element(tag, range);
                    self.depth -= 1;
                }
                event => self.leaf(event, range),
            }
        }
    }

    /// Like [`Writer::children`], but returns the pieces.
    pub fn captured_children(&mut self) -> Vec<Piece> {
        let outer = self.out.suspend();
        self.children();
        self.out.resume(outer)
    }

    pub fn wrap(&mut self, start_tag: &str, end_tag: &str) {
        self.out.html(start_tag);
        self.children();
        self.out.html(end_tag);
    }

    /// Takes the events up to the end of the open element, and returns their words.
    pub fn skip_children(&mut self) -> String {
        let mut words = String::new();
        let mut open = 1usize;
        while open > 0 {
            match self.next().map_or(Event::End(TagEnd::Paragraph), |(event, _)| event) {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => words += &text,
                Event::SoftBreak | Event::HardBreak => words.push(' '),
                _ => {}
            }
        }
        words
    }
}

/// Whether brackets whose label the document does not define are a link all the same. `[name]` is left
/// to `prose`: as a link it would undo the link around it in `[see [1]](url)`.
fn is_link(link: &BrokenLink, text: &str, shared: &LinkDefinitions) -> bool {
    if !shared.is_empty() && shared.contains_key(&fold_label(&link.reference)) {
        return true;
    }
    let (before, after) = (&text[..link.span.start], &text[link.span.end..]);
    // Not `a[i][j]`, `[0-9][0-9]` or `[4][4]int`.
    let is_word =
        |label: &str| label.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_alphabetic));
    let is_number = |label: &str| label.parse::<u16>().is_ok() && text[link.span.clone()].contains(' ');
    matches!(link.link_type, LinkType::Reference)
        && (is_word(&link.reference) || is_number(&link.reference))
        && is_boundary(before.chars().next_back())
        && is_boundary(after.chars().next())
        && !before.ends_with([']', ')', '!'])
        && !after.starts_with(['[', '(', ']'])
}
