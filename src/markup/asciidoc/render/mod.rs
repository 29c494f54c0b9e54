//! From the parser's tree of one chunk to pieces.

mod block;
mod call;
mod inline;
mod list;
mod listing;
mod media;
mod reference;
mod section;
mod table;
mod tabs;
mod view;

use std::borrow::Cow;
use std::ops::Range;

use asciidoc_parser::blocks::{Block, FindBlocks, IsBlock};
use asciidoc_parser::warnings::WarningType;
use rustc_hash::FxHashMap;

use self::view::View;
use super::attributes::{Attributes, decode};
use super::chunk::{Chunk, Event};
use super::compat::{self, Edit};
use super::counter;
use super::macros::Calls;
use super::parser;
use super::preprocess::{self, Line};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::Context;
use crate::markup::asciidoc::legacy::Builder;
use crate::markup::asciidoc::legacy::Piece;
use crate::source::{Expanded, MAX_NESTING};

/// Encloses inline text, so that the parser takes none of it for a block.
const INLINE_FENCE: &str = "+++++++++++++++++++++++++++++++";

#[derive(Clone)]
pub struct Rendered {
    pub pieces: Vec<Piece>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn chunk(chunk: Chunk, context: Context) -> Rendered {
    let mut renderer = Renderer {
        context,
        out: Builder::default(),
        attributes: chunk.attributes,
        calls: Calls::default(),
        view: View::default(),
        expansions: FxHashMap::default(),
        mode: Mode { runs_macros: true, has_site_macros: true, is_nested: false, is_translated: false },
        depth: 0,
        is_too_deep: false,
    };
    renderer.parse(chunk.text, chunk.events, Renderer::blocks);
    let (pieces, diagnostics) = renderer.out.finish();
    Rendered { pieces, diagnostics }
}

pub fn setting(name: &str, value: Option<String>) -> Piece {
    Piece::Setting(Box::new((name.to_owned(), value)))
}

struct Renderer<'a> {
    context: Context<'a>,
    out: Builder,
    /// Those in force at the block being rendered.
    attributes: Attributes,
    calls: Calls,
    /// The text whose tree is being rendered.
    view: View,
    /// The HTML of calls that give the same wherever they stand, by the call as written.
    expansions: FxHashMap<String, String>,
    mode: Mode,
    /// How many parses are under way.
    depth: usize,
    is_too_deep: bool,
}

#[derive(Clone, Copy)]
struct Mode {
    /// Whether a token is a call here, rather than the text that it hides.
    runs_macros: bool,
    /// False within a macro's output.
    has_site_macros: bool,
    /// Within a table cell or a macro's output, where a heading starts no section of the document.
    is_nested: bool,
    /// Within text that was in `compat-mode`, and is now in today's markup.
    is_translated: bool,
}

impl Renderer<'_> {
    /// Parses `text`, and has `render` write its blocks.
    fn parse(
        &mut self,
        text: Expanded,
        events: Vec<(usize, Event)>,
        render: impl FnOnce(&mut Self, &[&Block]),
    ) {
        if self.depth == MAX_NESTING && !std::mem::replace(&mut self.is_too_deep, true) {
            self.report(Code::Limit, text.span(0..0), "this passes the limit of 256 nested macros or tables");
        }
        if self.is_too_deep {
            return;
        }
        let (macros, with_site_macros) = (&self.context.asciidoc.macros, self.mode.has_site_macros);
        let masked = self.calls.mask(text.text(), macros, with_site_macros, |range| Some(text.span(range)));
        let mask_value = |value: &str| self.calls.mask(value, macros, with_site_macros, |_| None).text;
        let document =
            parser::for_text(&masked.text, &self.attributes, mask_value).parse_deferred(&masked.text);

        let outer = std::mem::replace(&mut self.view, View::new(text, masked, events));
        self.depth += 1;
        render(self, &document.child_blocks().collect::<Vec<_>>());
        self.follow_events(usize::MAX);
        document.warnings().for_each(|warning| self.warning(&warning.warning, warning.source));
        self.depth -= 1;
        self.view = outer;
    }

    fn warning(&mut self, warning: &WarningType, at: asciidoc_parser::Span) {
        if self.view.was_parsed_again(at) {
            return;
        }
        if let WarningType::SkippingReferenceToMissingAttribute(name) = warning {
            let span = self.view.find(at, &format!("{{{name}}}"));
            self.out.report(parser::undefined_attribute(name, &span, &self.attributes));
        } else if let Some((code, message)) = parser::fault(warning) {
            self.report(code, self.view.first_line(at), self.calls.restore(&message).into_owned());
        }
    }

    /// Carries out the attribute entries before an offset of the unmasked text. Returns what else the
    /// preprocessor said last.
    fn follow_events(&mut self, offset: usize) -> Option<Event> {
        let mut other = None;
        while let Some(event) = self.view.next_event(offset) {
            let Event::Attribute(name, value) = &event else {
                other = Some(event);
                continue;
            };
            self.attributes.set(name, value.as_deref());
            if !self.mode.is_nested && counter::SETTINGS.contains(&name.as_str()) {
                self.out.push(setting(name, self.attributes.text(name)));
            }
        }
        other
    }

    /// Writes inline AsciiDoc that `span` stands for.
    fn inline_text(&mut self, text: &str, span: &Span) {
        self.inline_with(text, "normal", |source| source.push_generated(text, span), span);
    }

    /// What `compat-mode` changes in a range of the unmasked text. It leaves a macro's output alone.
    fn compat_edits(&self, range: Range<usize>) -> Vec<Edit> {
        let applies =
            self.mode.has_site_macros && !self.mode.is_translated && self.attributes.has("compat-mode");
        if applies { compat::edits(&self.view.original.text()[range]) } else { Vec::new() }
    }

    /// Parses a range of the unmasked text again, with some edits to it, and writes it as inline AsciiDoc.
    fn inline_range(&mut self, range: Range<usize>, edits: &[Edit], steps: &str) {
        self.view.parse_again(range.clone());
        let original = self.view.original.clone();
        let push = |source: &mut Expanded| {
            let mut copied = range.start;
            for (within, replacement) in edits {
                source.push_from(&original, copied..range.start + within.start);
                copied = range.start + within.end;
                source.push_generated(replacement, &original.span(range.start + within.start..copied));
            }
            source.push_from(&original, copied..range.end);
        };
        let outer = std::mem::replace(&mut self.mode.is_translated, true);
        self.inline_with(&original.text()[range.clone()], steps, push, &original.span(range.clone()));
        self.mode.is_translated = outer;
    }

    /// Writes `text`, which `push` appends with its source map, with the given substitutions.
    fn inline_with(&mut self, text: &str, steps: &str, push: impl FnOnce(&mut Expanded), span: &Span) {
        if text.chars().all(|c| c.is_alphanumeric() || " ,/".contains(c)) {
            return self.out.text(text);
        }
        let mut source = Expanded::default();
        source.push_generated(&format!("[subs=\"{steps}\"]\n{INLINE_FENCE}\n"), span);
        push(&mut source);
        source.push_generated(&format!("\n{INLINE_FENCE}\n"), span);
        self.parse(source, Vec::new(), |this, blocks| {
            for block in blocks {
                match block {
                    Block::RawDelimited(raw) => this.content(raw.content(), &raw.substitution_group()),
                    other => this.block(other),
                }
            }
        });
    }

    /// Writes lines as blocks of a document of their own, whose attribute entries end with it.
    fn nested_blocks(&mut self, lines: Vec<Line>) {
        let nested = preprocess::nested(&lines, self.attributes.clone(), self.context);
        self.out.diagnostics.extend(nested.diagnostics);
        let outer = (self.attributes.clone(), self.mode);
        self.mode.is_nested = true;
        for chunk in nested.chunks {
            self.attributes = chunk.attributes;
            self.parse(chunk.text, chunk.events, Renderer::blocks);
        }
        (self.attributes, self.mode) = outer;
    }

    /// The pieces that `write` makes, which are kept out of the page.
    fn capture(&mut self, write: impl FnOnce(&mut Self)) -> Vec<Piece> {
        let outer = self.out.suspend();
        write(self);
        self.out.resume(outer)
    }

    /// The plain text of a value that the parser gives, such as a target or an attribute.
    fn plain<'t>(&self, value: &'t str) -> Cow<'t, str> {
        let text = self.calls.restore(value);
        let text = if text.contains('&') { decode(&text).into() } else { text };
        if text.contains(inline::DASH) { text.replace(inline::DASH, "--").into() } else { text }
    }

    fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.out.report(Diagnostic::new(code, span, message));
    }
}
