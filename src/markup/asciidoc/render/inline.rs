//! Running text.

use std::ops::Range;

use asciidoc_parser::content::{Content, SubstitutionGroup, SubstitutionStep};
use asciidoc_parser::inlines::{
    CharRef, InlineNode, RawForm, RawOrigin, Stem, StemNotation, StyleVariant, Styled, UiKind,
};

use super::Renderer;
use super::block::Frame;
use crate::diagnostic::Span;
use crate::draw::math::Notation;
use crate::markup::asciidoc::attributes::is_word;
use crate::markup::asciidoc::legacy::{Anchor, Target};
use crate::markup::asciidoc::macros::{Part, has_marks, parts};
use crate::markup::asciidoc::parser;

/// What the parser makes of `--` after a word.
pub const DASH: &str = "\u{2014}\u{200b}";

/// The text of a replacement that stands before `next`. The parser also makes a dash of the `--` in `i--` or `a---b`,
/// where no word follows.
pub fn replacement<'a>(text: &'a str, next: Option<&InlineNode>) -> &'a str {
    let is_before_word = matches!(next, Some(InlineNode::Text { value, .. }) if value.starts_with(is_word));
    if text == DASH && !is_before_word { "--" } else { text }
}

impl Renderer<'_> {
    /// Writes text to which the parser has applied `group`.
    pub(super) fn content(&mut self, content: &Content, group: &SubstitutionGroup) {
        self.view.enter(content.original());
        let outer =
            std::mem::replace(&mut self.mode.runs_macros, group.steps().contains(&SubstitutionStep::Macros));
        let range = self
            .view
            .exact_range(content.original())
            .filter(|_| group.steps().contains(&SubstitutionStep::Quotes));
        match range.map(|range| (self.compat_edits(range.clone()), range)) {
            Some((edits, range)) if !edits.is_empty() => {
                self.inline_range(range, &edits, &parser::step_names(group))
            }
            _ => self.nodes(content.inlines()),
        }
        self.mode.runs_macros = outer;
    }

    /// Writes a table cell's text, in which blank lines part paragraphs. `element`, if any, encloses each.
    /// `escape` is how a separator or quote is written within a cell: with one more character before it.
    pub(super) fn paragraphs(&mut self, content: &Content, escape: &str, element: &str) {
        self.view.enter(content.original());
        let (mut open, mut close) = match element {
            "" => Default::default(),
            _ => (format!("<{element}>"), format!("</{element}>")),
        };
        if content.original().data().contains("\n\n") {
            (open, close) = (format!("<p>{open}"), format!("{close}</p>\n"));
        }
        self.out.html(&open);
        let between = format!("{close}{open}");
        // The parser finds no passthrough in a cell that holds an escape.
        let needs_edits = |range: &Range<usize>| {
            content.original().data().contains(escape) || !self.compat_edits(range.clone()).is_empty()
        };
        match self.view.exact_range(content.original()).filter(needs_edits) {
            Some(range) => self.edited_paragraphs(range, escape, &between),
            None => self.parted_nodes(content.inlines(), &between),
        }
        self.out.html(&close);
    }

    /// Writes nodes, with the HTML `between` for each blank line.
    fn parted_nodes(&mut self, nodes: &[InlineNode], between: &str) {
        for (at, node) in nodes.iter().enumerate() {
            let InlineNode::Text { value, .. } = node else {
                self.node(node, nodes.get(at + 1));
                continue;
            };
            for (index, text) in value.split("\n\n").enumerate() {
                self.out.html(if index > 0 { between } else { "" });
                self.text(text);
            }
        }
    }

    fn edited_paragraphs(&mut self, cell: Range<usize>, escape: &str, between: &str) {
        let original = self.view.original.clone();
        let mut start = cell.start;
        for text in original.text()[cell.clone()].split("\n\n") {
            self.out.html(if start > cell.start { between } else { "" });
            let mut edits = self.compat_edits(start..start + text.len());
            edits.extend(text.match_indices(escape).map(|(at, _)| (at..at + 1, "")));
            edits.sort_by_key(|edit| (edit.0.start, edit.0.end));
            edits.dedup();
            self.inline_range(start..start + text.len(), &edits, "normal");
            start += text.len() + 2;
        }
    }

    pub(super) fn nodes(&mut self, nodes: &[InlineNode]) {
        nodes.iter().enumerate().for_each(|(at, node)| self.node(node, nodes.get(at + 1)));
    }

    fn node(&mut self, node: &InlineNode, next: Option<&InlineNode>) {
        match node {
            InlineNode::Text { value, .. } => self.text(value),
            InlineNode::CharRef { value: CharRef::Special(c), .. } => {
                self.out.text(c.encode_utf8(&mut [0; 4]))
            }
            InlineNode::CharRef { value: CharRef::Replacement(text), .. } => {
                self.out.text(replacement(text, next))
            }
            InlineNode::CharRef { value: CharRef::Entity(entity), .. } => self.out.html(entity),
            InlineNode::Raw { value, form: RawForm::Escaped, .. } => {
                self.out.text(&self.calls.restore(value))
            }
            InlineNode::Raw { value, origin: RawOrigin::Substitution, .. } => {
                self.out.html(&self.calls.restore(value))
            }
            InlineNode::Raw { value, origin: RawOrigin::Passthrough(origin), location, .. } => {
                let written = self.calls.restore(origin.source_text.as_deref().unwrap_or(value)).into_owned();
                let span = self.view.node_span(*location, &written);
                if origin.subs.steps().contains(&SubstitutionStep::Macros) {
                    // The parser has made HTML of this, with its references unchecked.
                    let steps = parser::step_names(&origin.subs);
                    self.inline_with(
                        &written,
                        &steps,
                        |source| source.push_generated(&written, &span),
                        &span,
                    );
                } else {
                    self.raw_html(&self.calls.restore(value), &span);
                }
            }
            InlineNode::Styled(styled) => self.styled(styled),
            InlineNode::Ref(reference) => self.reference(reference),
            InlineNode::Image(image) => self.inline_image(image),
            InlineNode::Footnote(footnote) => self.footnote(footnote),
            InlineNode::Anchor(anchor) => self.inline_anchor(anchor),
            InlineNode::IndexTerm(term) => self.index_term(term),
            InlineNode::Ui(control) => self.control(&control.kind),
            InlineNode::Stem(stem) => self.inline_formula(stem),
            InlineNode::Callout(callout) => {
                self.out.html("<span class=\"callout\"");
                self.out.attribute("data-n", &callout.number);
                self.out.attribute("role", "img");
                self.out.attribute("aria-label", &format!("Callout {}", &*callout.number));
                self.out.html("></span>");
            }
            InlineNode::LineBreak { .. } => self.out.html("<br>"),
        }
    }

    fn text(&mut self, masked: &str) {
        if !has_marks(masked) {
            return self.out.text(masked);
        }
        for part in parts(masked) {
            match part {
                Part::Text(text) => self.out.text(text),
                Part::Call(number) => self.call(number),
            }
        }
    }

    pub(super) fn raw_html(&mut self, html: &str, span: &Span) {
        self.out.raw_html(html, Target::DocumentUrl, &|_| span.clone());
    }

    fn styled(&mut self, styled: &Styled) {
        let anchor = styled.id.as_ref().map(|id| {
            let id = self.plain(id).into_owned();
            let span = self.view.node_span(styled.location, &id);
            Anchor::new(id, span)
        });
        let classes = styled.roles.iter().map(|role| self.plain(role).into_owned()).collect();
        let mut frame = Frame { anchor, classes, ..Frame::default() };
        let (element, before, after) = match styled.variant {
            StyleVariant::Strong => ("strong", "", ""),
            StyleVariant::Emphasis => ("em", "", ""),
            StyleVariant::Code => ("code", "", ""),
            StyleVariant::Mark if frame.is_empty() => ("mark", "", ""),
            StyleVariant::Superscript => ("sup", "", ""),
            StyleVariant::Subscript => ("sub", "", ""),
            StyleVariant::DoubleQuote => ("span", "“", "”"),
            StyleVariant::SingleQuote => ("span", "‘", "’"),
            StyleVariant::Mark | StyleVariant::Unquoted => ("span", "", ""),
        };
        let has_tags = element != "span" || !frame.is_empty();
        if has_tags {
            self.open(element, "", &mut frame);
        }
        self.out.html(before);
        self.nodes(&styled.children);
        self.out.html(after);
        if has_tags {
            self.out.html(&format!("</{element}>"));
        }
    }

    /// Keys, a button or a menu.
    fn control(&mut self, control: &UiKind) {
        let (names, open, between, close): (Vec<_>, _, _, _) = match control {
            UiKind::Keyboard(keys) => (keys.iter().collect(), "<kbd>", "</kbd>+<kbd>", "</kbd>"),
            UiKind::Button(label) => (vec![label], "<b class=\"button\">", "", "</b>"),
            UiKind::Menu { menu, submenus, item } => {
                let path = std::iter::once(menu).chain(submenus).chain(item);
                (path.collect(), "<b class=\"menu\">", "&#160;› ", "</b>")
            }
        };
        let names: Vec<_> = names.into_iter().map(|name| self.calls.restore(name)).collect();
        self.out.html(&format!("{open}{}{close}", names.join(between)));
    }

    fn inline_formula(&mut self, stem: &Stem) {
        let source = match &stem.source_text {
            Some(written) if stem.subs == SubstitutionGroup::Stem => self.calls.restore(written),
            _ => self.plain(&stem.value),
        };
        let span = self.view.node_span(stem.location, &source);
        match stem.notation {
            StemNotation::AsciiMath => self.out.math(&source, Notation::AsciiMath, false, span),
            StemNotation::LatexMath => {
                // The old way to write it has TeX's own dollars inside the brackets.
                let bare = source.strip_prefix('$').and_then(|rest| rest.strip_suffix('$'));
                self.out.math(bare.unwrap_or(&source), Notation::Latex, false, span);
            }
        }
    }
}
