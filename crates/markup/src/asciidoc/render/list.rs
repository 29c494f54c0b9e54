//! Lists.

use super::Renderer;
use super::frame::{Frame, as_label};
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::inline::Steps;
use crate::asciidoc::parse::line::is_id;
use crate::asciidoc::tree::{Block, Body, Chunk, Item, ListKind};
use bindery_model::{Anchor, Content, Kind, List, Marker, Node};

/// What the text of a bulleted item may start with.
enum Lead<'a> {
    Checkbox {
        is_checked: bool,
    },
    /// The `[[[id,label]]]` of a bibliography.
    Source {
        id: Excerpt<'a>,
        label: Excerpt<'a>,
    },
}

impl Renderer<'_> {
    pub(super) fn list(&mut self, chunk: &Chunk, kind: ListKind, items: &[Item], frame: Frame) {
        let style = frame.list.style.clone();
        let (marker, class, first) = match kind {
            ListKind::Terms => {
                return self.below_title(Kind::Terms, &style, frame, |this| this.terms(chunk, items));
            }
            ListKind::Callouts => (Marker::Callout, "", None),
            ListKind::Bullets => {
                let mut leads = items.iter().filter_map(|item| lead(own_text(chunk, &item.blocks)?));
                let class = match leads.next() {
                    Some((Lead::Checkbox { .. }, _)) => "checklist",
                    Some((Lead::Source { .. }, _)) => "bibliography",
                    None => &style,
                };
                (bullet(&style), class, None)
            }
            ListKind::Numbers(implied, first) => (
                numbering(if style.is_empty() { implied } else { &style }),
                &*style,
                first.filter(|&first| first > 1),
            ),
        };
        let start = frame
            .list
            .get("start")
            .and_then(|start| start.parse().ok())
            .or(first.and_then(|first| first.try_into().ok()));
        let is_reversed = frame.list.has_option("reversed");
        let list = List { marker, start: start.filter(|_| marker.is_numbered()), is_reversed };
        self.below_title(Kind::List(list), class, frame, |this| {
            for item in items {
                let frame = this.frame(chunk, &item.metadata, &item.lines, None);
                this.framed(Kind::Item, frame, None, |this| {
                    this.item(chunk, &item.blocks, kind == ListKind::Bullets)
                });
            }
        });
    }

    fn terms(&mut self, chunk: &Chunk, items: &[Item]) {
        for (index, item) in items.iter().enumerate() {
            let Some(term) = &item.term else { continue };
            let frame = self.frame(chunk, &item.metadata, term, None);
            let text = self.capture(|this| this.inline(chunk.at(term), Steps::NORMAL));
            self.framed(Kind::Term, frame, None, |this| this.out.append(with_labelled_anchor(text)));
            // In HTML, a list may not end with a term.
            if item.blocks.iter().any(Block::is_shown) || index + 1 == items.len() {
                self.out.open_at(Kind::Description, chunk.at(&item.lines).span());
                self.item(chunk, &item.blocks, false);
                self.out.close();
            } else {
                self.blocks(chunk, &item.blocks);
            }
        }
    }

    /// An item's own text is no paragraph unless more than a list follows it.
    fn item(&mut self, chunk: &Chunk, blocks: &[Block], is_bulleted: bool) {
        let (unseen, shown) = blocks.split_at(blocks.iter().take_while(|block| !block.is_shown()).count());
        let (Some(text), [first, rest @ ..]) = (own_text(chunk, blocks), shown) else {
            return self.blocks(chunk, blocks);
        };
        if !first.metadata.is_empty() {
            return self.blocks(chunk, blocks);
        }
        self.blocks(chunk, unseen);
        let is_tight = rest.iter().all(|block| !block.is_shown() || matches!(block.body, Body::List(..)));
        if !is_tight {
            self.out.open_at(Kind::Paragraph, text.span());
        }
        match lead(text).filter(|_| is_bulleted) {
            Some((lead, rest)) => {
                self.lead(lead);
                self.inline(rest, Steps::NORMAL);
            }
            None => self.inline(text, Steps::NORMAL),
        }
        if !is_tight {
            self.out.close();
        }
        self.blocks(chunk, rest);
    }

    fn lead(&mut self, lead: Lead) {
        match lead {
            Lead::Checkbox { is_checked } => self.out.leaf(Kind::Checkbox { is_checked }),
            Lead::Source { id, label } => {
                let shown = self.capture(|this| {
                    this.out.text("[");
                    this.inline(label, Steps::NORMAL);
                    this.out.text("]");
                });
                let mut anchor = Anchor::new(id.text, id.span());
                anchor.label.reftext = Some(as_label(shown.clone()));
                self.out.anchor(anchor);
                self.out.append(shown);
            }
        }
    }
}

fn own_text<'a>(chunk: &'a Chunk, blocks: &[Block]) -> Option<Excerpt<'a>> {
    let first = blocks.iter().find(|block| block.is_shown())?;
    matches!(first.body, Body::ItemText).then(|| chunk.at(&first.lines))
}

/// What an item's text starts with, and the rest of it.
fn lead(text: Excerpt) -> Option<(Lead, Excerpt)> {
    if let Some((anchor, rest)) = text.text.strip_prefix("[[[").and_then(|rest| rest.split_once("]]]")) {
        let (id, label) = anchor.split_once(',').unwrap_or((anchor, anchor));
        return is_id(id)
            .then(|| (Lead::Source { id: text.part(id), label: text.part(label).trim() }, text.part(rest)));
    }
    match text.text.split_at_checked(4)? {
        (mark @ ("[ ] " | "[x] " | "[*] "), rest) => {
            Some((Lead::Checkbox { is_checked: mark != "[ ] " }, text.part(rest)))
        }
        _ => None,
    }
}

/// A reference to an anchor that starts a term shows that term.
fn with_labelled_anchor(mut term: Content) -> Content {
    let first = term.nodes().next().and_then(Node::element);
    let Some(place) = first
        .filter(|first| first.anchor().is_some() && first.children().is_empty())
        .map(|first| first.place())
    else {
        return term;
    };
    let mut label = term.clone();
    label.replace(|element| (element.place() == place).then(Content::default));
    if let Some(anchor) = term.element_mut(place).anchor_mut() {
        anchor.label.reftext.get_or_insert(as_label(label));
    }
    term
}

fn bullet(style: &str) -> Marker {
    match style {
        "circle" => Marker::Circle,
        "disc" => Marker::Disc,
        "square" => Marker::Square,
        "none" | "no-bullet" | "unstyled" => Marker::None,
        _ => Marker::Bullet,
    }
}

fn numbering(style: &str) -> Marker {
    match style {
        "loweralpha" => Marker::LowerAlpha,
        "upperalpha" => Marker::UpperAlpha,
        "lowerroman" => Marker::LowerRoman,
        "upperroman" => Marker::UpperRoman,
        "lowergreek" => Marker::LowerGreek,
        "decimal" => Marker::PaddedDecimal,
        _ => Marker::Decimal,
    }
}
