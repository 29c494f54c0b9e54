//! Links, cross-references, anchors, footnotes and index terms.

use asciidoc_parser::inlines::{self, Footnote, IndexTerm, Ref, RefVariant};

use super::Renderer;
use super::block::as_link_text;
use crate::diagnostic::Span;
use crate::html::escape;
use crate::markup::asciidoc::legacy::{
    Anchor, FootnoteMark, FootnoteText, LabelStyle, Link, Piece, Target, plain_text,
};
use crate::markup::asciidoc::{arguments, index};

impl Renderer<'_> {
    pub(super) fn reference(&mut self, reference: &Ref) {
        let written = self.plain(&reference.target).into_owned();
        let span = self.view.node_span(reference.location, &written);
        let text = self.capture(|this| this.nodes(&reference.children));
        let target = match reference.variant {
            RefVariant::Link => Target::DocumentUrl(written),
            RefVariant::Xref if reference.derived.is_none() => Target::Id(written),
            RefVariant::Xref => self.other_document(&written),
        };
        if let Some(id) = reference.attrs.id() {
            self.point(Anchor::new(self.plain(id), span.clone()));
        }
        let style = reference.xrefstyle.map(|style| format!("{style:?}").to_lowercase());
        let style = match style.as_deref().or(self.attributes.get("xrefstyle")) {
            None => LabelStyle::Title,
            Some("short") => LabelStyle::Short,
            Some("full") => LabelStyle::Full,
            Some(_) => LabelStyle::Basic,
        };
        let link = Link {
            style,
            attributes: self.link_attributes(reference),
            ..Link::new(target, Vec::new(), span)
        };
        self.link_around(link, text);
    }

    /// Writes a link with its text. Links cannot nest, so one within the text gives only its words.
    pub(super) fn link_around(&mut self, mut link: Link, text: Vec<Piece>) {
        for piece in text {
            match piece {
                Piece::Link(_) => link.text.extend(as_link_text(&[piece])),
                Piece::Html(html) if html.is_empty() => {}
                piece => link.text.push(piece),
            }
        }
        self.out.link(link);
    }

    fn other_document(&self, written: &str) -> Target {
        let (path, id) = written.split_once('#').unwrap_or((written, ""));
        let own_name = || {
            ["docname", "docfilesuffix"].map(|name| self.attributes.text(name).unwrap_or_default()).concat()
        };
        let path = if path.is_empty() { own_name() } else { path.to_owned() };
        Target::Document { path, id: Some(id.to_owned()).filter(|id| !id.is_empty()) }
    }

    fn link_attributes(&self, reference: &Ref) -> String {
        let list = &reference.attrs;
        let mut roles: Vec<&str> = reference.roles.iter().map(|role| &**role).chain(list.roles()).collect();
        roles.dedup();
        let named = |name| list.named_attribute(name).map(|found| found.value());
        let window = reference.window.as_deref().or(named("window"));
        let relations = [("noopener", window == Some("_blank")), ("nofollow", false)];
        let relations = relations.into_iter().filter(|(name, implied)| *implied || list.has_option(name));
        let attributes = [
            ("class", roles.join(" ")),
            ("title", named("title").unwrap_or("").to_owned()),
            ("target", window.unwrap_or("").to_owned()),
            ("rel", relations.map(|relation| relation.0).collect::<Vec<_>>().join(" ")),
        ];
        let given = attributes.iter().filter(|(_, value)| !value.is_empty());
        given.map(|(name, value)| format!(" {name}=\"{}\"", escape(&self.plain(value)))).collect()
    }

    pub(super) fn inline_anchor(&mut self, node: &inlines::Anchor) {
        let id = self.plain(&node.id).into_owned();
        let span = self.view.node_span(node.location, &id);
        let mut anchor = Anchor::new(id, span);
        anchor.label.reftext =
            node.reftext.as_ref().map(|text| as_link_text(&self.capture(|this| this.nodes(text))));
        self.point(anchor);
    }

    /// Writes an anchor that encloses nothing.
    fn point(&mut self, anchor: Anchor) {
        self.out.html("<span");
        self.out.anchor(anchor);
        self.out.html("></span>");
    }

    pub(super) fn footnote(&mut self, footnote: &Footnote) {
        let name = footnote.id.as_ref().map(|id| self.plain(id).into_owned());
        let span = self.view.node_span(footnote.location, "footnote");
        self.out.push(Piece::FootnoteMark(Box::new(FootnoteMark { name: name.clone(), span: span.clone() })));
        if !footnote.is_reference {
            let body = self.capture(|this| this.nodes(&footnote.children));
            self.out.push(Piece::FootnoteText(Box::new(FootnoteText { name, body, span })));
        }
    }

    pub(super) fn index_term(&mut self, term: &IndexTerm) {
        if !term.visible {
            let (levels, span) = self.concealed_term(term);
            let levels: Vec<_> = levels
                .iter()
                .map(|level| plain_text(&self.capture(|this| this.inline_text(level, &span))))
                .collect();
            return self.point(index::term(levels.into_iter().filter(|level| !level.is_empty()), span));
        }
        let shown = self.capture(|this| match term.terms.first().filter(|_| term.children.is_empty()) {
            Some(html) => this.out.html(&this.calls.restore(html)),
            None => this.nodes(&term.children),
        });
        self.point(index::term(std::iter::once(plain_text(&shown)), self.view.span(term.location)));
        self.out.extend(shown);
    }

    /// The levels of a concealed term. The parser does not keep them, so they are read from the source.
    fn concealed_term(&mut self, term: &IndexTerm) -> (Vec<String>, Span) {
        let is_macro = self.view.text(term.location).contains("indexterm:[");
        let (open, close) = if is_macro { ("indexterm:[", "]") } else { ("(((", ")))") };
        let range = self.view.node_range(term.location, open);
        let rest = self.view.content_from(range.start);
        let list =
            rest.split_once(open).and_then(|(_, rest)| rest.split_once(close)).map_or("", |found| found.0);
        let levels = arguments::split(&list.replace('\n', " ")).into_iter().take(3);
        let is_level = |level: &String| !level.starts_with("see=") && !level.starts_with("see-also=");
        (levels.filter(is_level).collect(), self.view.original.span(range))
    }
}
