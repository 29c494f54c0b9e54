//! Blocks whose lines are taken as they stand: listings, diagrams, formulas and raw HTML.

use asciidoc_parser::HasSpan;
use asciidoc_parser::blocks::{Block, IsBlock, SimpleBlockStyle};
use asciidoc_parser::content::{Content, SubstitutionStep};
use asciidoc_parser::inlines::{CharRef, InlineNode, RawForm, RawOrigin};

use super::Renderer;
use super::block::{Frame, attribute};
use super::inline::replacement;
use crate::draw::math::Notation;
use crate::markup::asciidoc::attributes::decode;
use crate::markup::asciidoc::chunk::GUARD;
use crate::markup::asciidoc::legacy::{Listing, Target};
use crate::markup::asciidoc::macros::{Part, parts};
use crate::markup::asciidoc::preprocess::{margin, reindent};
use crate::markup::asciidoc::styles;

/// Attributes of a listing that are dealt with here, and are no options for later stages.
const OWN_ATTRIBUTES: [&str; 11] =
    ["caption", "id", "indent", "language", "options", "opts", "reftext", "role", "subs", "tabsize", "title"];

/// A listing's text, apart from its callouts.
#[derive(Default)]
struct Code {
    text: String,
    /// An offset in the text, and the number to show at the end of that line.
    callouts: Vec<(usize, usize)>,
}

impl Code {
    fn expand_tabs(&mut self, size: usize) {
        let mut expanded = String::with_capacity(self.text.len());
        let mut callouts = self.callouts.iter_mut().peekable();
        let mut column = 0;
        for (at, c) in self.text.char_indices() {
            while let Some(callout) = callouts.next_if(|callout| callout.0 <= at) {
                callout.0 = expanded.len();
            }
            let (shown, width) = if c == '\t' { (' ', size - column % size) } else { (c, 1) };
            expanded.extend(std::iter::repeat_n(shown, width));
            column = if c == '\n' { 0 } else { column + width };
        }
        callouts.for_each(|callout| callout.0 = expanded.len());
        self.text = expanded;
    }
}

impl Renderer<'_> {
    pub(super) fn verbatim(&mut self, block: &Block, content: &Content) {
        let style = block.declared_style().unwrap_or("");
        let mut frame = self.frame(block);
        self.view.enter(content.original());
        if styles::is_math(style) {
            return self.formula(style, content, frame);
        }
        if style == "pass" || &*block.raw_context() == "pass" && !styles::is_diagram(style) {
            if frame.is_empty() {
                return self.passthrough(block, content);
            }
            return self.framed("div", "", frame, |this| this.passthrough(block, content));
        }
        let class = if styles::is_diagram(style) { "" } else { "listing" };
        let caption = match (style, &*block.raw_context()) {
            _ if styles::is_diagram(style) && self.attributes.has("diagram-figures") => {
                self.caption(&frame, "figure")
            }
            ("literal", _) => None,
            ("source" | "listing", _) | (_, "listing") => self.caption(&frame, "listing"),
            _ => None,
        };
        let (open, close) = match frame.title {
            Some(_) => (Some(("figure", class)), "</figure>\n"),
            None if frame.is_empty() => (None, ""),
            None => (Some(("div", "")), "</div>\n"),
        };
        open.into_iter().for_each(|(element, class)| self.open(element, class, &mut frame));
        // A listing's title stands above it, and a picture's below.
        let inside = self.capture(|this| this.listing(block, content));
        let title = self.capture(|this| this.title("<figcaption>", caption, frame.title, "</figcaption>\n"));
        let (first, second) = if class.is_empty() { (inside, title) } else { (title, inside) };
        self.out.extend(first.into_iter().chain(second));
        self.out.html(close);
    }

    /// The language of a block that is a listing, or nothing.
    pub(super) fn language(&self, block: &Block) -> String {
        let is_listing = match block {
            Block::Simple(simple) => simple.style() == SimpleBlockStyle::Source,
            _ => &*block.raw_context() == "listing",
        };
        match block.declared_style().unwrap_or("") {
            style if styles::is_diagram(style) => style.to_owned(),
            style if style == "source" || style.is_empty() && is_listing => {
                let own = block.attrlist().and_then(|list| list.named_or_positional_attribute("language", 2));
                let language =
                    own.map(|language| language.value()).or(self.attributes.get("source-language"));
                self.plain(language.unwrap_or("")).into_owned()
            }
            _ => String::new(),
        }
    }

    fn listing(&mut self, block: &Block, content: &Content) {
        let group = block.substitution_group();
        let is_diagram = block.declared_style().is_some_and(styles::is_diagram);
        let mut code = Code::default();
        if is_diagram && attribute(block, "subs").is_none() {
            code.text = self.calls.restore(content.original().data()).into_owned();
        } else if !self.flatten(
            content.inlines(),
            group.steps().contains(&SubstitutionStep::Macros),
            &mut code,
        ) {
            // Highlighting would lose the author's own markup.
            self.out.html("<pre class=\"listing\" tabindex=\"0\"><code>");
            self.content(content, &group);
            return self.out.html("</code></pre>\n");
        }
        let mut listing = Listing::new(self.language(block), self.view.first_line(block.span()));
        let is_source = !listing.language.is_empty() || block.declared_style() == Some("source");
        let indent =
            attribute(block, "indent").or(self.attributes.get("source-indent").filter(|_| is_source));
        let tab_size = attribute(block, "tabsize").or(self.attributes.get("tabsize"));
        if let Some(size @ 1..) = tab_size.and_then(|size| size.parse::<u8>().ok()) {
            code.expand_tabs(size.into());
        }
        self.fill(&mut listing, &code, indent.and_then(|indent| indent.parse().ok()), content);
        self.set_options(&mut listing, block);
        self.out.listing(listing);
    }

    /// Gives the listing its lines, but for blank ones at its ends, each with its origin and callouts.
    fn fill(&self, listing: &mut Listing, code: &Code, indent: Option<usize>, content: &Content) {
        let margin = indent.map(|_| margin(code.text.lines()));
        let range = self.view.range(content.original());
        let mut written = self.view.text(content.original()).split_inclusive('\n');
        let mut callouts = code.callouts.iter().peekable();
        let end = code.text.trim_end().len().max(code.callouts.last().map_or(0, |callout| callout.0));
        let (mut at, mut written_at, mut number) = (0, range.start, 0);
        for line in code.text.split('\n') {
            let written_line = written.next().unwrap_or("");
            let guard = written_line.len() - written_line.trim_start_matches(GUARD).len();
            let origin = self.view.original.span(written_at + guard..written_at + written_line.len());
            let start = at;
            (at, written_at) = (at + line.len() + 1, written_at + written_line.len());
            let has_callout = callouts.peek().is_some_and(|callout| callout.0 < at);
            if !has_callout && (start >= end || number == 0 && line.trim().is_empty()) {
                continue;
            }
            number += 1;
            while let Some(callout) = callouts.next_if(|callout| callout.0 < at) {
                listing.callouts.push((number, callout.1));
            }
            let line = if has_callout { line.trim_end() } else { line };
            let line =
                indent.zip(margin).map_or(line.to_owned(), |(indent, margin)| reindent(line, margin, indent));
            listing.push_lines(&(line + "\n"), origin, number);
        }
    }

    fn set_options(&self, listing: &mut Listing, block: &Block) {
        let Some(list) = block.attrlist() else { return };
        let flags = (3..=list.attributes().count()).filter_map(|position| list.nth_attribute(position));
        let is_source = matches!(block.declared_style(), Some("source") | None);
        let everywhere = self.attributes.has("source-linenums-option").then_some("linenums");
        let flags =
            flags.map(|flag| flag.value()).chain(everywhere).filter(|_| is_source).chain(list.options());
        flags.filter(|flag| !flag.is_empty()).for_each(|flag| listing.set_option(flag, ""));
        for (name, value) in list.attributes().filter_map(|found| Some((found.name()?, found.value()))) {
            if !OWN_ATTRIBUTES.contains(&name) && (name != "start" || listing.first_line.is_some()) {
                listing.set_option(name, &self.plain(value));
            }
        }
        // Asciidoctor marks lines by the numbers that are shown.
        let skipped = listing.first_line.unwrap_or(1).saturating_sub(1);
        for lines in &mut listing.marked {
            *lines = lines.start().saturating_sub(skipped)..=lines.end().saturating_sub(skipped);
        }
    }

    /// Gathers the text of some nodes. Returns false if they hold more than text and callouts.
    fn flatten(&self, nodes: &[InlineNode], runs_macros: bool, code: &mut Code) -> bool {
        // An entity in an attribute's value arrives as a raw `&` and the rest as text.
        let mut entity_at = None;
        for (index, node) in nodes.iter().enumerate() {
            match node {
                InlineNode::Text { value, .. } => {
                    if runs_macros && parts(value).any(|part| matches!(part, Part::Call(_))) {
                        return false;
                    }
                    code.text.push_str(&self.calls.restore(value));
                    if let Some(at) = entity_at.take()
                        && let Some(length) = code.text[at..].find(';')
                    {
                        let decoded = decode(&code.text[at..=at + length]);
                        code.text.replace_range(at..=at + length, &decoded);
                    }
                }
                InlineNode::Raw { value, form: RawForm::AsIs, origin: RawOrigin::Passthrough(_), .. }
                    if value.contains('<') =>
                {
                    return false;
                }
                InlineNode::Raw { value, form, .. } => {
                    entity_at = (&**value == "&" && *form == RawForm::AsIs).then_some(code.text.len());
                    code.text +=
                        &if *form == RawForm::AsIs { self.plain(value) } else { self.calls.restore(value) };
                }
                InlineNode::CharRef { value: CharRef::Special(c), .. } => code.text.push(*c),
                InlineNode::CharRef { value: CharRef::Replacement(text), .. } => {
                    code.text.push_str(replacement(text, nodes.get(index + 1)))
                }
                InlineNode::CharRef { value: CharRef::Entity(entity), .. } => {
                    code.text.push_str(&decode(entity))
                }
                InlineNode::Callout(callout) => {
                    code.callouts.push((code.text.len(), callout.number.parse().unwrap_or(0)))
                }
                _ => return false,
            }
        }
        true
    }

    fn formula(&mut self, style: &str, content: &Content, frame: Frame) {
        let text = self.calls.restore(content.original().data()).into_owned();
        let text = text.trim();
        let bare = [("\\[", "\\]"), ("\\$", "\\$"), ("$$", "$$")]
            .into_iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let is_latex = matches!(self.attributes.get("stem"), Some("latexmath" | "latex" | "tex"));
        let notation = match style {
            "latexmath" => Notation::Latex,
            "stem" if is_latex => Notation::Latex,
            _ => Notation::AsciiMath,
        };
        let span = self.view.first_line(content.original());
        self.below_title(frame, |this, frame| {
            this.open("div", "math", frame);
            this.out.math(bare.unwrap_or(text), notation, true, span);
            this.out.html("</div>\n");
        });
    }

    fn passthrough(&mut self, block: &Block, content: &Content) {
        let (original, range) = (self.view.original.clone(), self.view.range(content.original()));
        let html = self.calls.restore(content.rendered_html()).into_owned();
        let group = block.substitution_group();
        if group.steps().contains(&SubstitutionStep::Macros) {
            self.content(content, &group);
        } else if html.len() == range.len() {
            let span = |within: std::ops::Range<usize>| {
                original.span(range.start + within.start..range.start + within.end)
            };
            self.out.raw_html(&html, Target::DocumentUrl, &span);
        } else {
            self.raw_html(&html, &original.span(range));
        }
        self.out.html("\n");
    }
}
