//! Lists, which the preprocessor has turned into a block that holds a block for each item.

use asciidoc_parser::blocks::{Block, FindBlocks, IsBlock};
use asciidoc_parser::content::SubstitutionGroup;

use super::Renderer;
use super::block::{Frame, as_link_text, attribute};
use crate::markup::asciidoc::chunk::GUARD;
use crate::markup::asciidoc::legacy::Builder;
use crate::markup::asciidoc::legacy::Piece;
use crate::markup::asciidoc::preprocess::{ITEM, LIST};

impl Renderer<'_> {
    /// `kind` is the value of [`LIST`].
    pub(super) fn list(&mut self, list: &Block, kind: &str) {
        let style = list.declared_style().unwrap_or("");
        let frame = self.frame(list);
        self.below_title(frame, |this, frame| match kind {
            "terms" if style == "tabs" => this.term_tabs(list, frame),
            "terms" => this.terms(list, style, frame),
            "callouts" => {
                this.start_tag("ol", "callouts", frame);
                this.items(list, "</ol>\n");
            }
            "bullets" => {
                let class = list.child_blocks().find_map(|item| match attribute(item, ITEM)? {
                    "checked" | "unchecked" => Some("checklist"),
                    "source" => Some("bibliography"),
                    _ => None,
                });
                this.start_tag("ul", class.unwrap_or(style), frame);
                match style {
                    "circle" | "disc" | "square" => {
                        this.out.attribute("style", &format!("list-style-type:{style}"))
                    }
                    "none" | "no-bullet" | "unstyled" => this.out.attribute("style", "list-style-type:none"),
                    _ => {}
                }
                this.items(list, "</ul>\n");
            }
            _ => {
                this.start_tag("ol", style, frame);
                this.out.html(match if style.is_empty() { kind } else { style } {
                    "loweralpha" => " type=\"a\"",
                    "upperalpha" => " type=\"A\"",
                    "lowerroman" => " type=\"i\"",
                    "upperroman" => " type=\"I\"",
                    "lowergreek" => " style=\"list-style-type:lower-greek\"",
                    "decimal" => " style=\"list-style-type:decimal-leading-zero\"",
                    _ => "",
                });
                attribute(list, "start").into_iter().for_each(|start| this.out.attribute("start", start));
                this.out.html(if list.has_option("reversed") { " reversed" } else { "" });
                this.items(list, "</ol>\n");
            }
        });
    }

    /// Ends the list's start tag, and writes the rest of it.
    fn items(&mut self, list: &Block, close: &str) {
        self.out.html(">\n");
        for item in list.child_blocks() {
            let checkbox = match attribute(item, ITEM) {
                Some(state @ ("checked" | "unchecked")) => Builder::checkbox(state == "checked"),
                _ => "",
            };
            let frame = self.frame(item);
            self.framed("li", "", frame, |this| {
                this.item_content(checkbox, &item.child_blocks().collect::<Vec<_>>())
            });
        }
        self.out.html(close);
    }

    fn terms(&mut self, list: &Block, style: &str, frame: &mut Frame) {
        self.open("dl", style, frame);
        let mut items = list.child_blocks().peekable();
        while let Some(item) = items.next() {
            let blocks: Vec<_> = item.child_blocks().collect();
            let Some((term, description)) = blocks.split_first() else { continue };
            let mut term = self.item_text(term);
            // A reference to an anchor that starts a term shows that term.
            let label = as_link_text(&term);
            if let [Piece::Html(start), Piece::Anchor(anchor), ..] = &mut term[..]
                && start == "<span"
            {
                anchor.label.reftext.get_or_insert(label);
            }
            let frame = self.frame(item);
            self.framed("dt", "", frame, |this| this.out.extend(term));
            // In HTML, a list may not end with a term.
            if !description.is_empty() || items.peek().is_none() {
                self.framed("dd", "", Frame::default(), |this| this.item_content("", description));
            }
        }
        self.out.html("</dl>\n");
    }

    /// An item's own text needs no `<p>` unless more than a list follows it.
    fn item_content(&mut self, checkbox: &str, blocks: &[&Block]) {
        let Some((text, rest)) = blocks.split_first().filter(|(first, _)| is_item_text(first)) else {
            return self.blocks(blocks);
        };
        let is_tight = rest.iter().all(|block| attribute(block, LIST).is_some());
        let (open, close) = if is_tight { ("", "") } else { ("<p>", "</p>\n") };
        let text = self.item_text(text);
        self.title(&format!("{open}{checkbox}"), None, Some(text), close);
        self.blocks(rest);
    }

    /// An item's own text or term, without the line of the guard that it starts with.
    pub(super) fn item_text(&mut self, block: &Block) -> Vec<Piece> {
        let Block::Simple(text) = block else { return self.capture(|this| this.block(block)) };
        let mut pieces = self.capture(|this| this.content(text.content(), &SubstitutionGroup::Normal));
        if let Some(Piece::Html(html)) = pieces.first_mut() {
            *html = html.strip_prefix("<br>").unwrap_or(html).trim_start_matches('\n').to_owned();
        }
        pieces
    }
}

fn is_item_text(block: &Block) -> bool {
    let Block::Simple(text) = block else { return false };
    text.content().original().data().strip_prefix(GUARD).is_some_and(|rest| rest.starts_with('\n'))
}
