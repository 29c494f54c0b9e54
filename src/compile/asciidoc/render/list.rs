//! Lists, and the tabs that are written as lists or as runs of samples.

use asciidoc_parser::blocks::{
    Block, FindBlocks, IsBlock, ListBlock, ListItem, ListItemMarker, ListType, SimpleBlockStyle,
};
use asciidoc_parser::content::{Content, SubstitutionGroup};

use super::Renderer;
use super::block::{Frame, as_link_text};
use crate::compile::asciidoc::chunk::GUARD;
use crate::compile::{Piece, plain_text};

fn items<'a>(list: &'a ListBlock<'a>) -> impl Iterator<Item = &'a ListItem<'a>> {
    list.child_blocks().filter_map(|block| if let Block::ListItem(item) = block { Some(item) } else { None })
}

impl Renderer<'_> {
    pub(super) fn list(&mut self, block: &Block, list: &ListBlock) {
        let style = block.declared_style().unwrap_or("");
        let frame = self.frame(block);
        self.below_title(frame, |this, frame| match list.type_() {
            ListType::Description if style == "tabs" => this.term_tabs(block, frame),
            ListType::Description => this.terms(list, style, frame),
            ListType::Unordered => {
                let class = match style {
                    _ if list.is_checklist() => "checklist",
                    _ if list.is_bibliography() => "bibliography",
                    style => style,
                };
                this.start_tag("ul", class, frame);
                match style {
                    "circle" | "disc" | "square" => {
                        this.out.html(&format!(" style=\"list-style-type:{style}\""))
                    }
                    "none" | "no-bullet" | "unstyled" => this.out.html(" style=\"list-style-type:none\""),
                    _ => {}
                }
                this.items(list, "</ul>\n");
            }
            ListType::Callout => {
                this.start_tag("ol", "callouts", frame);
                this.items(list, "</ol>\n");
            }
            ListType::Ordered => {
                this.start_tag("ol", style, frame);
                this.out.html(
                    match if style.is_empty() { list.marker_style().unwrap_or("") } else { style } {
                        "loweralpha" => " type=\"a\"",
                        "upperalpha" => " type=\"A\"",
                        "lowerroman" => " type=\"i\"",
                        "upperroman" => " type=\"I\"",
                        "lowergreek" => " style=\"list-style-type:lower-greek\"",
                        "decimal" => " style=\"list-style-type:decimal-leading-zero\"",
                        _ => "",
                    },
                );
                list.start().into_iter().for_each(|start| this.out.attribute("start", &start.to_string()));
                this.out.html(if block.has_option("reversed") { " reversed" } else { "" });
                this.items(list, "</ol>\n");
            }
        });
    }

    /// Ends the list's start tag, and writes the rest of it.
    fn items(&mut self, list: &ListBlock, close: &str) {
        self.out.html(">\n");
        for item in items(list) {
            self.out.html("<li>");
            self.item_content(item);
            self.out.html("</li>\n");
        }
        self.out.html(close);
    }

    /// An item's own text needs no `<p>` unless more than a list follows it.
    fn item_content(&mut self, item: &ListItem) {
        let blocks: Vec<_> = item.child_blocks().collect();
        let Some((text, rest)) =
            blocks.split_first().and_then(|(first, rest)| Some((bare_text(first)?, rest)))
        else {
            return self.blocks(&blocks);
        };
        let is_tight = rest.iter().all(|block| matches!(block, Block::List(_)));
        self.out.html(if is_tight { "" } else { "<p>" });
        if let Some(is_checked) = item.checkbox() {
            let checked = if is_checked { " checked" } else { "" };
            self.out.html(&format!("<input type=\"checkbox\" disabled{checked}> "));
        }
        self.content(text, &SubstitutionGroup::Normal);
        self.out.html(if is_tight { "" } else { "</p>\n" });
        self.blocks(rest);
    }

    fn terms(&mut self, list: &ListBlock, style: &str, frame: &mut Frame) {
        self.open("dl", style, frame);
        for item in items(list) {
            let term = self.term(item);
            self.title("\n<dt>", None, Some(term), "</dt>");
            if item.child_blocks().any(|block| bare_text(block).is_none_or(|text| !is_empty(text))) {
                self.out.html("\n<dd>");
                self.item_content(item);
                self.out.html("</dd>");
            }
        }
        self.out.html("\n</dl>\n");
    }

    fn term(&mut self, item: &ListItem) -> Vec<Piece> {
        let ListItemMarker::DefinedTerm { term, .. } = item.list_item_marker() else { return Vec::new() };
        let mut pieces = self.capture(|this| this.content(&term, &SubstitutionGroup::Normal));
        // A reference to an anchor that starts a term shows that term.
        if term.original().data().starts_with("[[") {
            let text = as_link_text(&pieces);
            if let Some(Piece::Anchor(anchor)) = pieces.get_mut(1) {
                anchor.label.reftext.get_or_insert(text);
            }
        }
        pieces
    }

    /// `[tabs]`: each term of the list, or of the lists in the block, labels a tab.
    pub(super) fn term_tabs(&mut self, block: &Block, frame: &mut Frame) {
        let blocks: Vec<_> =
            if matches!(block, Block::List(_)) { vec![block] } else { block.child_blocks().collect() };
        let mut others = Vec::new();
        self.open("div", "tabs", frame);
        for block in blocks {
            match block {
                Block::List(list) if list.type_() == ListType::Description => {
                    for item in items(list) {
                        let label = self.term(item);
                        self.tab(label, |this| this.blocks(&item.child_blocks().collect::<Vec<_>>()));
                    }
                }
                other => others.push(other),
            }
        }
        self.out.html("</div>\n");
        self.blocks(&others);
    }

    /// Gradle's samples, each labelled by the language of its first listing. A language that comes again
    /// starts the next set of tabs.
    pub(super) fn sample_tabs(&mut self, samples: &[&Block]) {
        let mut labels: Vec<String> = Vec::new();
        self.out.html("<div class=\"tabs\">");
        for sample in samples {
            let mut listings = std::iter::once(*sample).chain(sample.descendant_blocks());
            let language =
                listings.find_map(|block| Some(self.language(block)).filter(|name| !name.is_empty()));
            let label =
                language.map_or_else(|| format!("Sample {}", labels.len() + 1), |name| capitalize(&name));
            if labels.first() == Some(&label) {
                labels.clear();
                self.out.html("</div>\n<div class=\"tabs\">");
            }
            let text = self.capture(|this| this.out.text(&label));
            self.tab(text, |this| this.block(sample));
            labels.push(label);
        }
        self.out.html("</div>\n");
    }

    fn tab(&mut self, label: Vec<Piece>, inside: impl FnOnce(&mut Self)) {
        self.out.html("<section class=\"tab\"");
        self.out.attribute("data-tab", &plain_text(&label));
        self.title("><p class=\"tab-label\">", None, Some(label), "</p>\n");
        inside(self);
        self.out.html("</section>\n");
    }
}

/// The text of a paragraph that has nothing else.
fn bare_text<'a>(block: &'a Block<'a>) -> Option<&'a Content<'a>> {
    let Block::Simple(simple) = block else { return None };
    let has_metadata = block.attrlist().is_some() || block.anchor().is_some() || block.title().is_some();
    (simple.style() == SimpleBlockStyle::Paragraph && !has_metadata).then(|| simple.content())
}

fn is_empty(text: &Content) -> bool {
    text.original().data().chars().all(|c| c == GUARD)
}

fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
