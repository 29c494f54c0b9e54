//! Markdown's blocks.

use std::ops::Range;

use pulldown_cmark::{Alignment, BlockQuoteKind, CodeBlockKind, Event, Tag};

use super::attributes::{self, Attributes};
use super::writer::Writer;
use super::{fold_label, heading_id};
use crate::draw::math::Notation;
use crate::model::{
    Anchor, Definition, FootnoteText, Heading, HeadingId, HeadingKind, Piece, Target, plain_text, raw_text,
};

/// The table being written.
#[derive(Default)]
pub struct Table {
    alignments: Vec<Alignment>,
    /// For each column, the kind of symbol that its cells define.
    symbols: Vec<Option<String>>,
    in_head: bool,
    column: usize,
}

impl<'a> Writer<'a> {
    /// Writes an element whose start was just taken.
    pub fn element(&mut self, tag: Tag<'a>, range: Range<usize>) {
        match tag {
            Tag::Paragraph => self.paragraph(range),
            Tag::Heading { level, .. } => self.heading(level as u8, range),
            Tag::BlockQuote(None) => self.wrap("<blockquote>\n", "</blockquote>\n"),
            Tag::BlockQuote(Some(kind)) => self.alert(kind),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => self.code_block(&info, range),
            Tag::CodeBlock(CodeBlockKind::Indented) => self.code_block("", range),
            Tag::HtmlBlock => self.html_block(),
            Tag::List(None) => self.wrap("<ul>\n", "</ul>\n"),
            Tag::List(Some(1)) => self.wrap("<ol>\n", "</ol>\n"),
            Tag::List(Some(start)) => self.wrap(&format!("<ol start=\"{start}\">\n"), "</ol>\n"),
            Tag::Item => self.wrap("<li>", "</li>\n"),
            Tag::FootnoteDefinition(label) => {
                let (name, span) = (Some(fold_label(&label)), self.span(range));
                let body = self.captured_children();
                self.out.push(Piece::FootnoteText(Box::new(FootnoteText { name, body, span })));
            }
            Tag::DefinitionList => self.wrap("<dl>\n", "</dl>\n"),
            Tag::DefinitionListTitle => self.wrap("<dt>", "</dt>\n"),
            Tag::DefinitionListDefinition => self.definition(range),
            Tag::Table(alignments) => {
                self.table = Table { symbols: vec![None; alignments.len()], alignments, ..Table::default() };
                self.wrap("<div class=\"table\" tabindex=\"0\"><table>", "</tbody></table></div>\n");
            }
            Tag::TableHead => self.row(true, "<thead><tr>", "</tr></thead><tbody>\n"),
            Tag::TableRow => self.row(false, "<tr>", "</tr>\n"),
            Tag::TableCell => self.cell(range),
            Tag::Emphasis => self.wrap("<em>", "</em>"),
            Tag::Strong => self.wrap("<strong>", "</strong>"),
            Tag::Strikethrough => self.wrap("<del>", "</del>"),
            Tag::Link { link_type, dest_url, title, id } => {
                self.link(link_type, &dest_url, &title, &id, range)
            }
            Tag::Image { link_type, dest_url, title, id } => {
                self.image(link_type, &dest_url, &title, &id, range)
            }
            Tag::Superscript | Tag::Subscript | Tag::MetadataBlock(_) => self.children(),
        }
    }

    fn paragraph(&mut self, range: Range<usize>) {
        if matches!(self.source.text()[range].trim(), "[TOC]" | "[[_TOC_]]") {
            self.skip_children();
            self.out.push(Piece::Contents { deepest: 4 });
        } else {
            self.wrap("<p>", "</p>\n");
        }
        // An `<a>` that was never closed ends with its paragraph.
        self.unlinkable = 0;
    }

    /// The parser takes any colon for the mark. Where the syntax comes from, a space must follow.
    fn definition(&mut self, range: Range<usize>) {
        let written = self.source.text()[range.clone()].trim_start();
        let is_text =
            written.strip_prefix(':').is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace()));
        self.false_markers.extend(is_text.then(|| range.end - written.len()));
        self.wrap(if is_text { "<dd>:" } else { "<dd>" }, "</dd>\n");
    }

    fn heading(&mut self, level: u8, range: Range<usize>) {
        let written = self.source.text()[range.clone()].trim_end();
        // Without the underline, or the closing `#`s.
        let words =
            written.rsplit_once('\n').map_or_else(|| written.trim_end_matches('#'), |(words, _)| words);
        let (text, attributes) = self.children_and_attributes(range.start, attributes::trailing(words));
        let id = attributes.id.map_or_else(|| heading_id(&raw_text(&text)), HeadingId::Explicit);
        let name = attributes.name;
        let symbol = attributes
            .symbol
            .map(|kind| Definition { name: name.unwrap_or_else(|| plain_text(&text)), kind });
        let is_nested = !self.source.text()[..range.start].trim_end_matches(' ').ends_with('\n')
            && self.source.text()[..range.start].trim_end().ends_with('>');
        let kind = if is_nested { HeadingKind::Discrete } else { HeadingKind::Section };
        let heading = Heading::new(level, id, text, self.span(range));
        self.out.push(Piece::Heading(Box::new(Heading {
            kind,
            symbol,
            classes: attributes.classes,
            ..heading
        })));
    }

    fn children_and_attributes(
        &mut self,
        start: usize,
        found: Option<(usize, Attributes)>,
    ) -> (Vec<Piece>, Attributes) {
        self.cut = found.as_ref().map_or(usize::MAX, |(length, _)| start + length);
        let pieces = self.captured_children();
        self.cut = usize::MAX;
        (pieces, found.map(|(_, attributes)| attributes).unwrap_or_default())
    }

    fn alert(&mut self, kind: BlockQuoteKind) {
        let caption = match kind {
            BlockQuoteKind::Note => "Note",
            BlockQuoteKind::Tip => "Tip",
            BlockQuoteKind::Important => "Important",
            BlockQuoteKind::Warning => "Warning",
            BlockQuoteKind::Caution => "Caution",
        };
        self.out.open_admonition(&caption.to_lowercase(), caption, None);
        self.wrap("", "</div>\n");
    }

    fn code_block(&mut self, info: &str, range: Range<usize>) {
        let mut listing = attributes::listing(info, self.span(range));
        let is_one_file = self.source.origins().nth(1).is_none();
        let mut line = 1;
        while let Some((Event::Text(text), at)) = self.next() {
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
        if listing.language.eq_ignore_ascii_case("math") {
            self.out.html("<div class=\"math\">");
            self.out.math(&listing.code, Notation::Latex, true, listing.line_span(1));
            self.out.html("</div>\n");
        } else if let Some(title) = listing.option("title") {
            self.out.html("<figure><figcaption>");
            self.out.text(title);
            self.out.html("</figcaption>");
            self.out.listing(listing);
            self.out.html("</figure>\n");
        } else {
            self.out.listing(listing);
        }
    }

    /// The parser hands a block over line by line, but a tag may run over several.
    fn html_block(&mut self) {
        let mut html = String::new();
        let mut starts: Vec<(usize, usize)> = Vec::new();
        while let Some((Event::Html(text) | Event::Text(text), at)) = self.next() {
            starts.push((html.len(), at.start));
            html += &text;
        }
        let source = self.source;
        self.out.raw_html(&html, Target::Url, &|range| {
            let (in_html, in_source) = starts[starts.partition_point(|start| start.0 <= range.start) - 1];
            let start = in_source + range.start - in_html;
            source.span(start..start + range.len())
        });
    }

    fn row(&mut self, in_head: bool, start_tag: &str, end_tag: &str) {
        (self.table.in_head, self.table.column) = (in_head, 0);
        self.wrap(start_tag, end_tag);
    }

    fn cell(&mut self, range: Range<usize>) {
        let column = self.table.column;
        self.table.column += 1;
        let found = attributes::trailing(&self.source.text()[range.clone()]);
        let found = found.filter(|(_, attributes)| attributes.symbol.is_some() || attributes.id.is_some());
        let (content, mut attributes) = self.children_and_attributes(range.start, found);
        if let Some(kind) = self.table.symbols.get_mut(column) {
            if self.table.in_head {
                *kind = attributes.symbol.take();
            } else {
                attributes.symbol = attributes.symbol.or(kind.clone());
            }
        }
        self.out.html(if self.table.in_head { "<th" } else { "<td" });
        self.out.html(match self.table.alignments.get(column) {
            Some(Alignment::Center) => " class=\"align-center\"",
            Some(Alignment::Right) => " class=\"align-right\"",
            _ => "",
        });
        let name = attributes.name;
        let symbol = attributes
            .symbol
            .map(|kind| Definition { name: name.unwrap_or_else(|| plain_text(&content)), kind });
        let symbol = symbol.filter(|symbol| !symbol.name.is_empty());
        if let Some(id) = attributes.id.or_else(|| Some(symbol.as_ref()?.name.replace(' ', "-"))) {
            self.out.anchor(Anchor { symbol, ..Anchor::new(id, self.span(range)) });
        }
        self.out.html(">");
        self.out.extend(content);
        self.out.html(if self.table.in_head { "</th>" } else { "</td>" });
    }
}
