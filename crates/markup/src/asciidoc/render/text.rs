//! Running text. This is the one place where marks become elements.

use std::ops::Range;

use super::Renderer;
use crate::asciidoc::attribute_list::AttributeList;
use crate::asciidoc::attributes::decode;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::inline::{self, Mark, MarkKind, Marked, Rules, Step, Steps, Style};
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_draw::Draw;
use bindery_model::raw_html::Surroundings;
use bindery_model::{Anchor, Attributes, Kind, Notation, Target};

impl Renderer<'_> {
    pub(super) fn inline(&mut self, text: Excerpt, steps: Steps) {
        self.inline_lines(text, steps, false);
    }

    pub(super) fn inline_lines(&mut self, text: Excerpt, steps: Steps, keeps_line_ends: bool) {
        if text.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b" ,;/".contains(&byte)) {
            return self.out.text(text.text);
        }
        let marked = self.read(text, steps, keeps_line_ends, None);
        self.marked(&marked, 0..marked.text().text.len());
    }

    /// Writes inline AsciiDoc that `span` stands for, such as the value of an attribute.
    pub(super) fn inline_value(&mut self, text: &str, span: &Span) {
        self.inline(Excerpt::whole(&Expanded::generated(text, span)), Steps::NORMAL);
    }

    /// Finds the markup in a text.
    pub(super) fn read<'t>(
        &mut self,
        text: Excerpt<'t>,
        steps: Steps,
        keeps_line_ends: bool,
        line_comment: Option<&str>,
    ) -> Marked<'t> {
        let rules = Rules {
            steps,
            attributes: &self.attributes,
            macros: self.context.asciidoc.macros.names(!self.is_in_macro),
            is_compat_mode: !self.is_in_macro && self.attributes.has("compat-mode"),
            keeps_line_ends: keeps_line_ends || self.attributes.has("hardbreaks-option"),
            line_comment,
        };
        let mut marked = inline::read(text, rules);
        self.undefined.append(&mut marked.undefined);
        marked
    }

    /// Writes a range of some text. Returns how far it came, which is further if a macro runs on past the range.
    pub(super) fn marked(&mut self, marked: &Marked, range: Range<usize>) -> usize {
        let mut at = range.start;
        for mark in marked.within(range.clone()) {
            if mark.range.start >= at {
                self.unmarked(marked, at..mark.range.start);
                at = self.mark(marked, mark, range.end);
            }
        }
        self.unmarked(marked, at..range.end);
        at.max(range.end)
    }

    fn unmarked(&mut self, marked: &Marked, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        let text = marked.text().slice(range);
        if marked.steps.has(Step::SpecialCharacters) { self.out.text(text.text) } else { self.raw_html(text) }
    }

    pub(super) fn raw_html(&mut self, html: Excerpt) {
        let span = |range: Range<usize>| html.text.get(range).map_or(html, |part| html.part(part)).span();
        let around = Surroundings { target: Target::DocumentUrl, span: &span, is_placeholder: &|_| false };
        self.out.raw_html(html.text, &around);
    }

    /// Writes what a mark stands for, and returns where the text goes on. A span ends by `limit`, so that
    /// spans nest even where their marks cross.
    fn mark(&mut self, marked: &Marked, mark: &Mark, limit: usize) -> usize {
        let text = marked.text();
        let written = text.slice(mark.range.clone());
        match mark.kind {
            MarkKind::Span(style) => return self.span(marked, mark, style, limit),
            MarkKind::Dropped => {}
            MarkKind::Symbol(symbol) => self.out.text(symbol),
            MarkKind::Entity => self.out.text(&decode(written.text)),
            MarkKind::Html => self.raw_html(written),
            MarkKind::Passthrough { steps, is_code } => self.passthrough(text, mark, steps, is_code),
            MarkKind::Formula(name) => self.inline_formula(text, mark, name),
            MarkKind::Call => self.call(text, mark),
            MarkKind::Keys => self.keys(marked, mark.content.clone()),
            MarkKind::Button => self.control(marked, "button", [mark.content.clone()]),
            MarkKind::Menu => self.menu(marked, mark),
            MarkKind::Image | MarkKind::Icon => self.inline_image(marked, mark),
            MarkKind::IndexTerm { is_shown } => self.index_term(marked, mark, is_shown),
            MarkKind::Link { is_mail, opens_window } => self.link(marked, mark, is_mail, opens_window),
            MarkKind::Anchor => self.inline_anchor(marked, mark),
            MarkKind::CrossReference { is_macro } => self.cross_reference(marked, mark, is_macro),
            MarkKind::Footnote => self.footnote(marked, mark),
            MarkKind::Callout(number) => self.out.leaf(Kind::Callout(number)),
            MarkKind::LineBreak => {
                self.out.leaf(Kind::LineBreak);
                self.out.text(written.text.trim_start_matches([' ', '+']));
            }
        }
        mark.range.end
    }

    /// The id and roles of the span or passthrough that starts with `mark`.
    fn span_attributes(&mut self, text: Excerpt, mark: &Mark) -> Attributes {
        if mark.list.is_empty() {
            return Attributes::default();
        }
        let list = AttributeList::of_span(&self.substitute(text.slice(mark.list.clone())));
        let anchor = list.id.map(|id| Anchor::new(id, text.slice(mark.range.clone()).span()));
        Attributes { anchor, classes: list.roles, named: Vec::new() }
    }

    fn span(&mut self, marked: &Marked, mark: &Mark, style: Style, limit: usize) -> usize {
        let attributes = self.span_attributes(marked.text(), mark);
        let (kind, [before, after]) = match style {
            Style::Strong => (Kind::Strong, ["", ""]),
            Style::Emphasis => (Kind::Emphasis, ["", ""]),
            Style::Code => (Kind::Code, ["", ""]),
            Style::Marked if mark.list.is_empty() => (Kind::Marked, ["", ""]),
            Style::Marked => (Kind::Span, ["", ""]),
            Style::Superscript => (Kind::Superscript, ["", ""]),
            Style::Subscript => (Kind::Subscript, ["", ""]),
            Style::DoubleQuotes => (Kind::Span, ["“", "”"]),
            Style::SingleQuotes => (Kind::Span, ["‘", "’"]),
        };
        let is_element = !matches!(kind, Kind::Span) || !attributes.is_empty();
        if is_element {
            self.out.open_with(kind, attributes, None);
        }
        self.out.text(before);
        let end = self.marked(marked, mark.content.start..mark.content.end.min(limit));
        self.out.text(after);
        if is_element {
            self.out.close();
        }
        end
    }

    fn passthrough(&mut self, text: Excerpt, mark: &Mark, steps: Steps, is_code: bool) {
        let attributes = self.span_attributes(text, mark);
        let is_element = is_code || !attributes.is_empty();
        if is_element {
            self.out.open_with(if is_code { Kind::Code } else { Kind::Span }, attributes, None);
        }
        let content = text.slice(mark.content.clone());
        let unescaped = text.text[..mark.range.end].ends_with(']').then(|| content.unescaped("\\]"));
        let content = unescaped.as_ref().map_or(content, Excerpt::whole);
        match steps {
            Steps::TEXT => self.out.text(content.text),
            _ => self.reread(content, |this| this.inline(content, steps)),
        }
        if is_element {
            self.out.close();
        }
    }

    fn inline_formula(&mut self, text: Excerpt, mark: &Mark, name: &str) {
        let content = text.slice(mark.content.clone());
        let steps = Steps::of_passthrough(&text.text[mark.target.clone()]).unwrap_or_default();
        let source =
            if steps.has(Step::Attributes) { self.substitute(content) } else { content.text.to_owned() };
        let source = source.replace("\\]", "]");
        let notation = self.notation(name);
        // The old way to write LaTeX has its own dollars inside the brackets.
        let bare = source
            .strip_prefix('$')
            .and_then(|rest| rest.strip_suffix('$'))
            .filter(|_| notation == Notation::Latex);
        self.out.math(bare.unwrap_or(&source), notation, false, text.slice(mark.range.clone()).span());
    }

    /// The notation of a formula with this macro or style.
    pub(super) fn notation(&self, name: &str) -> Notation {
        let name = if name == "stem" { self.attributes.get("stem").unwrap_or("") } else { name };
        if matches!(name, "latexmath" | "latex" | "tex") { Notation::Latex } else { Notation::AsciiMath }
    }

    /// `Ctrl+C` or `Ctrl,C`. The last key may be the separator itself.
    fn keys(&mut self, marked: &Marked, range: Range<usize>) {
        let text = marked.text().text;
        let passthroughs = marked
            .within(range.clone())
            .iter()
            .filter(|mark| matches!(mark.kind, MarkKind::Passthrough { .. }));
        let (mut passthroughs, mut cuts) = (passthroughs.peekable(), Vec::new());
        for (at, sign) in
            text[range.clone()].match_indices([',', '+']).map(|(at, sign)| (range.start + at, sign))
        {
            while passthroughs.next_if(|mark| mark.range.end <= at).is_some() {}
            let is_free = at > range.start && passthroughs.peek().is_none_or(|mark| at < mark.range.start);
            let is_separator = cuts.first().is_none_or(|&first| text[first..].starts_with(sign));
            cuts.extend((is_free && is_separator && at + 1 < range.end).then_some(at));
        }
        let mut start = range.start;
        for end in cuts.into_iter().chain([range.end]) {
            self.out.text(if start > range.start { "+" } else { "" });
            self.wrap(Kind::Keyboard, |this| {
                _ = this.marked(marked, marked.range_of(text[start..end].trim()))
            });
            start = end + 1;
        }
    }

    fn menu(&mut self, marked: &Marked, mark: &Mark) {
        let items = &marked.text().text[mark.content.clone()];
        let items = items
            .split(if items.contains('>') { '>' } else { ',' })
            .map(str::trim)
            .filter(|item| !item.is_empty());
        let path = std::iter::once(mark.target.clone()).chain(items.map(|item| marked.range_of(item)));
        self.control(marked, "menu", path);
    }

    fn control(&mut self, marked: &Marked, class: &str, path: impl IntoIterator<Item = Range<usize>>) {
        self.out.open_with(Kind::Control, Attributes::of_class(class), None);
        for (index, name) in path.into_iter().enumerate() {
            self.out.text(if index > 0 { "\u{a0}› " } else { "" });
            self.marked(marked, name);
        }
        self.out.close();
    }
}
