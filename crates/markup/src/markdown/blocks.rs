//! Markdown's blocks.

use std::borrow::Cow;
use std::ops::Range;

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, Tag};

use super::attributes::{self, Attributes};
use super::material::annotations;
use super::writer::Writer;
use super::{fold_label, hidden_lines};
use crate::components::Figure;
use crate::components::Output;
use bindery_base::config::{Dialect, Slug};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::text::capitalize;
use bindery_draw::Draw;
use bindery_model as model;
use bindery_model::{
    Admonition, Anchor, Content, Definition, Footnote, HeadingKind, Kind, List, Listing, Marker, Notation,
    Target, slug,
};

impl<'a> Writer<'a> {
    /// Writes an element whose start was just taken.
    pub fn element(&mut self, tag: Tag<'a>, range: Range<usize>) {
        match tag {
            Tag::Paragraph => self.paragraph(range),
            Tag::Heading { level, .. } => self.heading(level as u8, range),
            Tag::BlockQuote(None) => self.block(Kind::Quote, range),
            Tag::BlockQuote(Some(kind)) => self.block(alert(kind), range),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.check_fence(&range);
                self.report_foreign_fence(&info, &range);
                self.code_block(&self.lifted.restore(&info), range)
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => self.code_block("", range),
            Tag::HtmlBlock => self.html_block(range),
            Tag::List(None) => self.block(Kind::list(Marker::Bullet), range),
            Tag::List(Some(start)) => {
                let start = i32::try_from(start).ok().filter(|&start| start != 1);
                let marker =
                    if std::mem::take(&mut self.awaits_callouts) { Marker::Callout } else { Marker::Decimal };
                self.block(Kind::List(List { marker, start, is_reversed: false }), range)
            }
            Tag::Item => self.block(Kind::Item, range),
            Tag::FootnoteDefinition(label) => {
                let footnote = Footnote { name: Some(fold_label(&label)), number: None };
                self.block(Kind::Footnote(Box::new(footnote)), range)
            }
            Tag::DefinitionList => self.block(Kind::Terms, range),
            Tag::DefinitionListTitle => self.term(range),
            Tag::DefinitionListDefinition => self.block(Kind::Description, range),
            Tag::Table(alignments) => self.table(alignments, range),
            Tag::TableHead => self.table_head(range),
            Tag::TableRow => self.row(range),
            Tag::TableCell => self.cell(range),
            Tag::Emphasis => self.wrap(Kind::Emphasis),
            Tag::Strong => self.wrap(Kind::Strong),
            Tag::Strikethrough if self.has(Dialect::MkDocs) && !self.written(&range).starts_with("~~") => {
                // A subscript holds no space, so two paths that start with `~` make none.
                let has_space = self.written(&range).replace("\\ ", "").contains(char::is_whitespace);
                if has_space || self.settings().plain_marks.contains(&'~') {
                    self.out.text("~");
                    self.children();
                    self.out.text("~")
                } else {
                    self.wrap(Kind::Subscript)
                }
            }
            Tag::Strikethrough => self.wrap(Kind::Deleted),
            Tag::Link { .. } if let Some(found) = self.lifted.only(self.written(&range)) => {
                self.skip_children();
                self.write_lifted(found)
            }
            Tag::Link { link_type, dest_url, title, id } => self.link(
                link_type,
                &self.lifted.restore(&dest_url),
                &self.lifted.restore(&title),
                &id,
                range,
            ),
            Tag::Image { link_type, dest_url, title, id } => self.image(
                link_type,
                &self.lifted.restore(&dest_url),
                &self.lifted.restore(&title),
                &id,
                range,
            ),
            Tag::Superscript | Tag::Subscript | Tag::MetadataBlock(_) => self.children(),
        }
    }

    fn paragraph(&mut self, range: Range<usize>) {
        if matches!(self.written(&range).trim(), "[TOC]" | "[[_TOC_]]") {
            self.skip_children();
            self.out.leaf_at(Kind::Contents { deepest: 4 }, self.span(range));
        } else {
            self.block(Kind::Paragraph, range);
        }
        // An `<a>` that was never closed ends with its paragraph.
        self.prose.unlinkable = 0;
    }

    fn term(&mut self, range: Range<usize>) {
        if !self.has(Dialect::MdBook) && !self.settings().term_ids {
            return self.block(Kind::Term, range);
        }
        let span = self.span(range);
        self.out.open_at(Kind::Term, span.clone());
        self.children();
        let anchor = slug::styled_anchor(&self.out.children().words(), &self.settings().heading_ids, span);
        self.out.close_with(model::Attributes::of_anchor(anchor));
    }

    fn heading(&mut self, level: u8, range: Range<usize>) {
        /// Each costs a pass over the heading.
        const MOST_TAGS: usize = 32;
        let written = self.written(&range).trim_end();
        // Without the underline, or the closing `#`s.
        let words =
            written.rsplit_once('\n').map_or_else(|| written.trim_end_matches('#'), |(words, _)| words);
        let before = &self.source.text()[..range.start];
        let is_nested = !before.trim_end_matches(' ').ends_with('\n') && before.trim_end().ends_with('>');
        let kind = if is_nested { HeadingKind::Discrete } else { HeadingKind::Section };
        let span = self.span(range.clone());
        self.out.open_at(Kind::heading(level, kind), span.clone());
        self.prose.tags_as_text.clear();
        let Attributes { id, classes, symbol, name, named } =
            self.children_and_attributes(range.start, attributes::trailing(words));
        let text = self.out.children();
        let mut anchor = match id {
            Some(id) => Anchor::new(id, span),
            None => {
                let style = &self.settings().heading_ids;
                // Other generators take `<file>` for a tag, so it is no part of their ids.
                let tags =
                    self.prose.tags_as_text.iter().filter(|_| style.style != Slug::Github).take(MOST_TAGS);
                let words =
                    text.words_with(matches!(style.style, Slug::Hugo | Slug::HugoAscii | Slug::Blackfriday));
                slug::styled_anchor(&tags.fold(words, |words, tag| words.replacen(tag, "", 1)), style, span)
            }
        };
        anchor.symbol =
            symbol.map(|kind| Definition { name: name.unwrap_or_else(|| text.plain_text()), kind });
        self.out.close_with(model::Attributes { anchor: Some(anchor), classes, named });
    }

    /// Writes the children but for the attributes that were `found` at their end, and returns those.
    pub fn children_and_attributes(
        &mut self,
        start: usize,
        found: Option<(usize, Attributes)>,
    ) -> Attributes {
        self.prose.cut = found.as_ref().map_or(usize::MAX, |(length, _)| start + length);
        self.children();
        self.prose.cut = usize::MAX;
        found.map(|(_, attributes)| attributes).unwrap_or_default()
    }

    /// Reports a fence that takes in the rest of the page, or more than the file that it opens in.
    pub fn check_fence(&mut self, range: &Range<usize>) {
        let text = self.source.text();
        let written = text[range.clone()].trim();
        let mark = if written.starts_with('~') { '~' } else { '`' };
        let fence = &written[..written.len() - written.trim_start_matches(mark).len()];
        let last =
            written.rsplit_once('\n').map_or("", |(_, last)| last.trim_start_matches([' ', '\t', '>']));
        let is_closed = last.starts_with(fence) && last.chars().all(|c| c == mark);
        let opening = self.span(range.start..range.start + fence.len());
        let end = range.start + text[range.clone()].trim_end().len();
        let message = if !is_closed && text[range.end..].trim_start().is_empty() {
            "this fence is never closed, so the rest of the page is shown as code"
        } else if is_closed
            && opening.included_at.is_some()
            && self.span(end - 1..end).file.path != opening.file.path
        {
            "this fence is not closed in its own file, so what follows the include is shown as code"
        } else {
            return;
        };
        self.out.report(Diagnostic::new(Code::Syntax, opening, message));
    }

    fn code_block(&mut self, info: &str, range: Range<usize>) {
        let mut listing = attributes::listing(info, self.span(range));
        let is_one_file = self.source.origins().nth(1).is_none();
        let mut line = 1;
        while let Some((Event::Text(text), at)) = self.events.next() {
            if is_one_file && line > 1 {
                listing.code += &text;
                continue;
            }
            let mut offset = at.start;
            for part in text.split_inclusive('\n') {
                if is_one_file && line > 1 {
                    listing.code += part;
                } else {
                    // The end of a line is the one place that no prefix or directive stands for.
                    let last = (offset + part.trim_end().len()).saturating_sub(1).max(offset);
                    listing.push_lines(part, self.span(last..last), line);
                }
                offset += part.len();
                line += usize::from(part.ends_with('\n'));
            }
        }
        // Code that was typed beside the opening fence, with none below it, is no list of options.
        if listing.code.is_empty() && info.contains(' ') && !info.contains(['=', '{']) {
            listing = Listing::new("", listing.span.clone());
            listing.push_lines(&format!("{info}\n"), listing.span.clone(), 1);
        }
        if let Cow::Owned(code) = self.lifted.restore(&listing.code) {
            listing.code = code;
        }
        if self.has(Dialect::Hugo) && listing.language == "goat" {
            let message =
                "a `goat` diagram is not drawn, so it is shown as text; write `text` to accept that";
            self.out.report(Diagnostic::new(Code::Unsupported, listing.span.clone(), message).about("goat"));
        }
        if self.has(Dialect::MdBook) {
            hidden_lines::apply(&mut listing, self.settings());
        }
        if self.has(Dialect::MkDocs)
            && matches!(self.events.peek(0), Some((Event::Start(Tag::List(Some(_))), _)))
        {
            self.awaits_callouts = annotations::to_callouts(&mut listing);
        }
        let anchor = attributes::fence_id(info).map(|id| Anchor::new(id, listing.span.clone()));
        let attributes =
            model::Attributes { anchor, classes: attributes::fence_classes(info), named: Vec::new() };
        if listing.language.eq_ignore_ascii_case("math") {
            self.out.open_with(Kind::Equation, attributes, Some(listing.span.clone()));
            self.out.math(&listing.code, Notation::Latex, true, listing.line_span(1));
            self.out.close();
        } else {
            // In Hextra, the name of a file may be a link to it.
            let url =
                |name| Some(bindery_base::url::join(listing.option("base_url")?.trim_end_matches('/'), name));
            let title = listing.option("title").or(listing.option("filename")).map(|name| match url(name) {
                Some(url) => {
                    Output::build(|out| out.text_in(Kind::link(Target::Url(url), listing.span.clone()), name))
                }
                None => Content::from(name),
            });
            Figure { attributes, span: listing.span.clone(), title, caption: None }
                .write_listing(listing, &mut self.out);
        }
    }
}

fn alert(kind: BlockQuoteKind) -> Kind {
    let kind = match kind {
        BlockQuoteKind::Note => "note",
        BlockQuoteKind::Tip => "tip",
        BlockQuoteKind::Important => "important",
        BlockQuoteKind::Warning => "warning",
        BlockQuoteKind::Caution => "caution",
    };
    Kind::Admonition(Box::new(Admonition { kind: kind.into(), label: capitalize(kind) }))
}
