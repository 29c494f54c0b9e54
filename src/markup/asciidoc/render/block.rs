//! Paragraphs and the blocks that hold other blocks, and what all blocks have: an id, roles and a title.

use asciidoc_parser::HasSpan;
use asciidoc_parser::blocks::{
    AdmonitionBlock, Block, BreakType, CompoundDelimitedContext, FindBlocks, IsBlock, QuoteBlock, QuoteType,
    SimpleBlock, SimpleBlockStyle,
};
use asciidoc_parser::content::SubstitutionGroup;

use super::Renderer;
use crate::diagnostic::{Code, Diagnostic, did_you_mean};
use crate::markup::asciidoc::chunk::GUARD;
use crate::markup::asciidoc::legacy::Builder;
use crate::markup::asciidoc::legacy::{Anchor, Caption, Label, Piece};
use crate::markup::asciidoc::preprocess::{LIST, block_macro};
use crate::markup::asciidoc::{citations, styles};

const BLOCK_MACROS: [&str; 6] = ["audio", "bibliography", "image", "include", "toc", "video"];

/// What a block has besides its content.
#[derive(Default)]
pub struct Frame {
    pub anchor: Option<Anchor>,
    pub classes: Vec<String>,
    pub title: Option<Vec<Piece>>,
    /// What the author put in place of "Table 1. ".
    pub caption: Option<String>,
}

impl Frame {
    pub fn is_empty(&self) -> bool {
        self.anchor.is_none() && self.classes.is_empty() && self.title.is_none()
    }
}

/// The value of a named attribute of a block, as the parser gives it.
pub fn attribute<'a>(block: &'a Block<'a>, name: &str) -> Option<&'a str> {
    let of_macro = match block {
        Block::Media(media) => Some(media.macro_attrlist()),
        Block::Toc(toc) => Some(toc.macro_attrlist()),
        _ => None,
    };
    of_macro.into_iter().chain(block.attrlist()).find_map(|list| Some(list.named_attribute(name)?.value()))
}

/// The pieces as the text of a link may hold them: with no links, ids or footnotes.
pub fn as_link_text(pieces: &[Piece]) -> Vec<Piece> {
    let mut out = Builder::default();
    for piece in pieces {
        match piece {
            Piece::Html(_) | Piece::Url(_) => out.push(piece.clone()),
            Piece::Link(link) if link.text.is_empty() => {
                out.text(&crate::markup::asciidoc::legacy::raw_text(std::slice::from_ref(piece)))
            }
            Piece::Link(link) => out.extend(as_link_text(&link.text)),
            _ => {}
        }
    }
    out.finish().0
}

impl Renderer<'_> {
    pub(super) fn blocks(&mut self, mut blocks: &[&Block]) {
        while let Some(first) = blocks.first() {
            let samples =
                blocks.iter().take_while(|block| block.roles().contains(&"multi-language-sample")).count();
            if samples > 1 {
                self.sample_tabs(&blocks[..samples]);
            } else {
                self.block(first);
            }
            blocks = &blocks[samples.max(1)..];
        }
    }

    pub(super) fn children(&mut self, block: &Block) {
        self.blocks(&block.child_blocks().collect::<Vec<_>>());
    }

    pub(super) fn block(&mut self, block: &Block) {
        if let Block::Section(section) = block {
            return self.section(block, section);
        }
        if let Some(range) = self.view.exact_range(block.span()) {
            self.follow_events(range.start);
        }
        self.view.enter(block.span());
        match block {
            Block::Simple(simple) => self.paragraph(block, simple),
            Block::RawDelimited(raw) if &*raw.raw_context() == "comment" => {}
            Block::RawDelimited(raw) => self.verbatim(block, raw.content()),
            Block::CompoundDelimited(compound) => match attribute(block, LIST) {
                Some(kind) => self.list(block, kind),
                None => self.container(block, compound.context_kind(), |this| this.children(block)),
            },
            Block::Admonition(admonition) => self.admonition(block, admonition),
            Block::Quote(quote) => self.quote(block, quote),
            Block::Table(table) => self.table(block, table),
            Block::Media(media) => self.media(block, media),
            Block::Toc(_) => self.contents(block),
            Block::Break(line) => {
                let frame = self.frame(block);
                match line.type_() {
                    BreakType::Thematic => self.below_title(frame, |this, frame| this.open("hr", "", frame)),
                    BreakType::Page => self.framed("div", "page-break", frame, |_| {}),
                }
            }
            _ => self.children(block),
        }
    }

    pub(super) fn frame(&mut self, block: &Block) -> Frame {
        let title = match (block.title_source(), block.title_content(), attribute(block, "title")) {
            (None, _, Some(title)) => {
                let (title, span) =
                    (self.calls.restore(title).into_owned(), self.view.first_line(block.span()));
                Some(self.capture(|this| this.inline_text(&title, &span)))
            }
            (_, content, _) => {
                content.map(|title| self.capture(|this| this.content(title, &SubstitutionGroup::Normal)))
            }
        };
        let mut anchor = self.block_anchor(block);
        if let Some((anchor, title)) = anchor.as_mut().zip(title.as_ref()) {
            anchor.label.title = as_link_text(title);
        }
        Frame {
            anchor,
            classes: block.roles().into_iter().map(|role| self.plain(role).into_owned()).collect(),
            title,
            caption: attribute(block, "caption").map(|caption| self.plain(caption).into_owned()),
        }
    }

    /// The block's id and reftext.
    pub(super) fn block_anchor(&mut self, block: &Block) -> Option<Anchor> {
        let id = self.plain(block.id().filter(|id| !id.is_empty())?);
        let span = self.view.find(block.anchor().unwrap_or(block.span()), &id);
        Some(Anchor { label: self.block_label(block), ..Anchor::new(id, span) })
    }

    pub(super) fn block_label(&mut self, block: &Block) -> Label {
        let reftext =
            attribute(block, "reftext").or(block.anchor_reftext().map(|text| text.data())).map(|text| {
                let (text, span) =
                    (self.calls.restore(text).into_owned(), self.view.first_line(block.span()));
                as_link_text(&self.capture(|this| this.inline_text(&text, &span)))
            });
        Label { reftext, ..Label::default() }
    }

    /// Writes a start tag but for its `>`. It takes the frame's id and roles.
    pub(super) fn start_tag(&mut self, element: &str, class: &str, frame: &mut Frame) {
        self.out.html("<");
        self.out.html(element);
        let roles = std::mem::take(&mut frame.classes);
        let classes: Vec<_> = std::iter::once(class).chain(roles.iter().map(String::as_str)).collect();
        let classes = classes.join(" ");
        if !classes.trim().is_empty() {
            self.out.attribute("class", classes.trim());
        }
        frame.anchor.take().into_iter().for_each(|anchor| self.out.anchor(anchor));
    }

    pub(super) fn open(&mut self, element: &str, class: &str, frame: &mut Frame) {
        self.start_tag(element, class, frame);
        self.out.html(">");
    }

    /// Writes an element that holds the frame's title, then what `inside` writes.
    pub(super) fn framed(
        &mut self,
        element: &str,
        class: &str,
        mut frame: Frame,
        inside: impl FnOnce(&mut Self),
    ) {
        self.open(element, class, &mut frame);
        self.title("<p class=\"title\">", None, frame.title, "</p>\n");
        inside(self);
        self.out.html(&format!("</{element}>\n"));
    }

    /// Has `element` write an element that cannot hold a title. When there is one, both go in a `<div>`.
    pub(super) fn below_title(&mut self, mut frame: Frame, element: impl FnOnce(&mut Self, &mut Frame)) {
        if frame.title.is_some() {
            self.framed("div", "", frame, |this| element(this, &mut Frame::default()));
        } else {
            element(self, &mut frame);
        }
    }

    /// The number that the frame's title gets from the counter `kind`. To be taken before the frame is opened.
    pub(super) fn caption(&self, frame: &Frame, kind: &'static str) -> Option<Caption> {
        Some(Caption {
            kind,
            block: frame.anchor.as_ref().map(|anchor| anchor.id.clone()),
            text: frame.caption.clone(),
        })
    }

    pub(super) fn title(
        &mut self,
        open: &str,
        caption: Option<Caption>,
        title: Option<Vec<Piece>>,
        close: &str,
    ) {
        let Some(title) = title else { return };
        self.out.html(open);
        self.out.extend(caption.map(|caption| Piece::Caption(Box::new(caption))).into_iter().chain(title));
        self.out.html(close);
    }

    fn paragraph(&mut self, block: &Block, simple: &SimpleBlock) {
        let style = block.declared_style().unwrap_or("");
        let content = simple.content();
        if simple.style() != SimpleBlockStyle::Paragraph || styles::is_verbatim(style) {
            return self.verbatim(block, content);
        }
        let group = block.substitution_group();
        let text = |this: &mut Self, frame: &mut Frame| {
            this.open("p", "", frame);
            this.content(content, &group);
            this.out.html("</p>\n");
        };
        let kind = match style {
            "comment" => return,
            "example" => CompoundDelimitedContext::Example,
            "sidebar" => CompoundDelimitedContext::Sidebar,
            "abstract" | "partintro" => CompoundDelimitedContext::Open,
            _ if self.is_block_macro(block, content.original()) => return,
            _ => {
                let frame = self.frame(block);
                if !frame.is_empty() || !content.original().data().trim_matches([GUARD, '\n']).is_empty() {
                    self.below_title(frame, text);
                }
                return;
            }
        };
        self.container(block, kind, |this| text(this, &mut Frame::default()));
    }

    /// Writes a paragraph that is a block macro of ours. One that nobody knows is reported, and stays text.
    fn is_block_macro(&mut self, block: &Block, at: asciidoc_parser::Span) -> bool {
        let written = self.calls.restore(at.data()).into_owned();
        let Some((name, target, arguments)) = block_macro(&written).filter(|_| !written.contains('\n'))
        else {
            return false;
        };
        let macros = &self.context.asciidoc.macros;
        let span = self.view.first_line(at);
        if name == "bibliography" && !self.mode.is_nested {
            self.out.push(citations::place(Some(target.to_owned()).filter(|file| !file.is_empty())));
        } else if macros.defines(name) {
            // `csr::[mxl]` is an inline call whose target is `:`.
            if target.is_empty() || arguments.contains(']') || !self.mode.has_site_macros {
                return false;
            }
            let frame = self.frame(block);
            self.framed("div", "", frame, |this| this.block_call(name, target, arguments, &span));
        } else {
            if !BLOCK_MACROS.contains(&name) && !at.data().starts_with(GUARD) {
                let fault =
                    Diagnostic::new(Code::UnknownMacro, span, format!("`{name}` is not a block macro"));
                self.out.report(fault.with_help(did_you_mean(name, macros.names().chain(BLOCK_MACROS))));
            }
            return false;
        }
        true
    }

    fn container(&mut self, block: &Block, kind: CompoundDelimitedContext, inside: impl FnOnce(&mut Self)) {
        let style = block.declared_style().unwrap_or("");
        let mut frame = self.frame(block);
        match (style, kind) {
            ("comment", _) => {}
            ("tabs", _) => self.below_title(frame, |this, frame| this.term_tabs(block, frame)),
            _ if block.has_option("collapsible") => {
                self.start_tag("details", "", &mut frame);
                self.out.html(if block.has_option("open") { " open>" } else { ">" });
                let title = frame.title.unwrap_or_else(|| vec![Piece::Html("Details".to_owned())]);
                self.title("<summary>", None, Some(title), "</summary>\n");
                inside(self);
                self.out.html("</details>\n");
            }
            ("sidebar", _) | (_, CompoundDelimitedContext::Sidebar) => {
                self.framed("aside", "sidebar", frame, inside)
            }
            ("example", _) | (_, CompoundDelimitedContext::Example) => {
                let caption = self.caption(&frame, "example");
                self.open("div", "example", &mut frame);
                self.title("<p class=\"title\">", caption, frame.title, "</p>\n");
                inside(self);
                self.out.html("</div>\n");
            }
            ("abstract", _) => self.framed("blockquote", "abstract", frame, inside),
            _ if frame.is_empty() => inside(self),
            _ => self.framed("div", "", frame, inside),
        }
    }

    fn admonition(&mut self, block: &Block, admonition: &AdmonitionBlock) {
        let frame = self.frame(block);
        let kind = admonition.name();
        let caption = frame.caption.or_else(|| self.attributes.text(&format!("{kind}-caption")));
        let classes = frame.classes.iter().fold(kind.to_owned(), |classes, role| format!("{classes} {role}"));
        self.out.open_admonition(&classes, &caption.unwrap_or_default(), frame.anchor);
        self.title("<p class=\"title\">", None, frame.title, "</p>\n");
        self.text_or_children(block, admonition.content(), "<p>");
        self.out.html("</div>\n");
    }

    fn quote(&mut self, block: &Block, quote: &QuoteBlock) {
        let frame = self.frame(block);
        let span = self.view.first_line(block.span());
        self.framed("blockquote", "", frame, |this| {
            let is_verse = quote.type_() == QuoteType::Verse;
            let open = if is_verse { "<p class=\"verse\" style=\"white-space:pre-wrap\">" } else { "<p>" };
            this.text_or_children(block, quote.content(), open);
            if quote.attribution().or(quote.citetitle()).is_none() {
                return;
            }
            this.out.html("<footer>");
            let between = if quote.citetitle().is_some() { "<br>\n" } else { "" };
            for (text, open, close) in
                [(quote.attribution(), "— ", between), (quote.citetitle(), "<cite>", "</cite>")]
            {
                let Some(text) = text else { continue };
                this.out.html(open);
                // The parser gives a value that it has substituted as HTML.
                let text = this.calls.restore(text).into_owned();
                if text.contains("</") {
                    this.raw_html(&text, &span)
                } else {
                    this.inline_text(&text, &span)
                }
                this.out.html(close);
            }
            this.out.html("</footer>\n");
        });
    }

    fn text_or_children(
        &mut self,
        block: &Block,
        text: Option<&asciidoc_parser::content::Content>,
        open: &str,
    ) {
        let Some(text) = text else { return self.children(block) };
        self.out.html(open);
        self.content(text, &SubstitutionGroup::Normal);
        self.out.html("</p>\n");
    }
}
