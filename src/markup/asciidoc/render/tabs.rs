//! Tabs, which are written as a list of terms or as a run of samples.

use asciidoc_parser::blocks::{Block, FindBlocks};

use super::Renderer;
use super::block::{Frame, attribute};
use crate::markup::asciidoc::legacy::{Piece, plain_text};
use crate::markup::asciidoc::preprocess::LIST;

impl Renderer<'_> {
    /// `[tabs]`: each term of the list, or of the lists in the block, labels a tab.
    pub(super) fn term_tabs(&mut self, block: &Block, frame: &mut Frame) {
        let is_list = |block: &&Block| attribute(block, LIST) == Some("terms");
        let (lists, others): (Vec<_>, Vec<_>) =
            if is_list(&block) { (vec![block], Vec::new()) } else { block.child_blocks().partition(is_list) };
        self.open("div", "tabs", frame);
        for item in lists.into_iter().flat_map(|list| list.child_blocks()) {
            let blocks: Vec<_> = item.child_blocks().collect();
            let Some((term, content)) = blocks.split_first() else { continue };
            let label = self.item_text(term);
            self.tab(label, |this| this.blocks(content));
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

fn capitalize(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
