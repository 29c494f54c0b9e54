//! The loop that turns the parser's events into the model's.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, OffsetIter, Parser, TagEnd};
use rustc_hash::FxHashSet;

use super::autolink::Starts;
use super::calls::Lifted;
use super::foreign::Suspects;
use super::nested::{Mend, Nested};
use super::options;
use super::prose::is_boundary;
use super::table::Table;
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{Expanded, MAX_NESTING};
use bindery_model::{Builder, Kind};

pub type Located<'a> = (Event<'a>, Range<usize>);
type Callback<'a> = Box<dyn FnMut(BrokenLink<'a>) -> Option<(CowStr<'a>, CowStr<'a>)> + 'a>;

pub struct Writer<'a> {
    pub source: &'a Expanded,
    pub parser: OffsetIter<'a, Callback<'a>>,
    /// Events that were looked at and not yet written.
    pub ahead: VecDeque<Located<'a>>,
    pub out: Builder,
    pub scope: Option<Arc<str>>,
    pub nested: &'a Nested<'a>,
    pub lifted: &'a Lifted,
    pub is_mkdocs: bool,
    is_myst: bool,
    pub urls: Starts,
    pub suspects: Suspects,
    /// The next list explains the callouts of the last listing.
    pub awaits_callouts: bool,
    pub table: Table,
    /// Text from here to the end of its heading or cell is attributes, not words.
    pub cut: usize,
    /// How many links and `<code>` elements are open. Within them, text makes no link.
    pub unlinkable: usize,
    /// The elements that have an end tag somewhere in the document.
    pub closed_elements: OnceCell<FxHashSet<String>>,
    /// The words in angle brackets that were kept as text, since the last heading began.
    pub tags_as_text: Vec<String>,
    pub footnote_labels: OnceCell<Vec<String>>,
    /// Where the parser read the text otherwise than its author meant it.
    pub mends: Vec<Mend>,
    /// What is left of the parser's allowance for the URLs of reference links.
    pub reference_bytes: usize,
    pub depth: usize,
}

impl<'a> Writer<'a> {
    pub fn write(
        source: &'a Expanded,
        nested: &'a Nested<'a>,
        lifted: &'a Lifted,
        scope: bindery_model::Scope,
    ) -> (Builder, Vec<Mend>) {
        let text = source.text();
        let callback: Callback =
            Box::new(move |link| is_link(&link, text, nested).then(|| ("".into(), "".into())));
        let mut writer = Writer {
            source,
            parser: Parser::new_with_broken_link_callback(
                text,
                options(&nested.context.config.site.markdown),
                Some(callback),
            )
            .into_offset_iter(),
            ahead: VecDeque::new(),
            out: Builder::for_source(text.len()),
            scope: nested.context.scope.map(Arc::from),
            nested,
            lifted,
            is_mkdocs: nested.context.config.has_dialect(Dialect::MkDocs),
            is_myst: nested.context.config.has_dialect(bindery_base::config::Dialect::Myst),
            urls: Starts::find(text),
            suspects: Suspects::find(text),
            awaits_callouts: false,
            table: Table::default(),
            cut: usize::MAX,
            unlinkable: 0,
            closed_elements: OnceCell::new(),
            tags_as_text: Vec::new(),
            footnote_labels: OnceCell::new(),
            mends: Vec::new(),
            reference_bytes: text.len().max(100_000),
            depth: nested.depth,
        };
        writer.out.scope = scope;
        if nested.depth == 0 && is_html_page(source) {
            writer.html_with_calls(text, &|at| at);
        } else {
            writer.children();
        }
        (writer.out, writer.mends)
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
                    let message = "this exceeds the limit of 256 nested blocks or spans";
                    self.out.report(Diagnostic::new(Code::Limit, self.span(range), message));
                    let words = self.skip_children();
                    self.out.text(&words);
                }
                _ if self.is_myst && self.myst(&event, &range).is_some() => {}
                Event::Start(tag) => {
                    self.depth += 1;
                    self.element(tag, range);
                    self.depth -= 1;
                }
                Event::Code(code) => {
                    // `#!c` names the language of a span.
                    let named = code
                        .strip_prefix("#!")
                        .filter(|_| self.is_mkdocs)
                        .and_then(|rest| rest.split_once(' '));
                    let bare = named.filter(|(name, _)| !name.contains('/')).map_or(&*code, |(_, bare)| bare);
                    self.out.text_in(Kind::Code, &self.lifted.restore(bare))
                }
                Event::InlineMath(formula) => self.leaf(Event::InlineMath(self.restored(formula)), range),
                Event::DisplayMath(formula) => self.leaf(Event::DisplayMath(self.restored(formula)), range),
                event => self.leaf(event, range),
            }
        }
    }

    /// Text that is no markup, with each call in it as it was written.
    pub fn restored(&self, text: CowStr<'a>) -> CowStr<'a> {
        // The parser takes the angle brackets off a link's destination.
        let bracketed = text.starts_with("call:").then(|| format!("<{text}>"));
        match self.lifted.restore(bracketed.as_deref().unwrap_or(&text)) {
            Cow::Owned(restored) => restored.into(),
            Cow::Borrowed(_) => text,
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
            match self.next().map_or(Event::End(TagEnd::Paragraph), |(event, _)| event) {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                Event::Text(text) | Event::Code(text) | Event::InlineMath(text) => {
                    words += &self.restored(text)
                }
                Event::SoftBreak | Event::HardBreak => words.push(' '),
                _ => {}
            }
        }
        words
    }
}

/// Hugo has pages that are HTML but for their calls.
fn is_html_page(source: &Expanded) -> bool {
    let start = source.span(0..0);
    start.included_at.is_none() && start.file.path.extension().is_some_and(|own| own == "html")
}

/// Whether brackets whose label the document does not define are a link all the same. `[name]` is left
/// to `prose`: as a link it would undo the link around it in `[see [1]](url)`.
fn is_link(link: &BrokenLink, text: &str, nested: &Nested) -> bool {
    if nested.definition(&link.reference).is_some() {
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
