//! Headings, their ids, and the list of contents.

use asciidoc_parser::blocks::{Block, IsBlock, SectionBlock, SectionType};

use super::Renderer;
use super::block::attribute;
use crate::diagnostic::Span;
use crate::markup::asciidoc::attributes::is_word;
use crate::markup::asciidoc::chunk::Event;
use crate::markup::asciidoc::index;
use crate::markup::asciidoc::legacy::{
    Definition, Heading, HeadingId, HeadingKind, Piece, Target, plain_text,
};

impl Renderer<'_> {
    pub(super) fn section(&mut self, block: &Block, section: &SectionBlock) {
        let title = self.view.range(section.section_title_source());
        let event = self.follow_events(title.start);
        let style = block.declared_style().unwrap_or("");
        let is_book = self.attributes.is_book();
        let level = match event {
            Some(Event::Heading(level)) => level,
            Some(_) => 0,
            None => section.level() as u8,
        };
        let (kind, level) = match style {
            _ if matches!(event, Some(Event::Title)) => (HeadingKind::Title, 0),
            _ if event.is_none()
                || self.mode.is_nested
                || section.section_type() == SectionType::Discrete =>
            {
                (HeadingKind::Discrete, level)
            }
            "abstract" if is_book => (HeadingKind::Section, 1),
            "appendix" => (HeadingKind::Appendix, level.max(1)),
            "" | "sect0" | "sect1" | "sect2" | "sect3" | "sect4" | "sect5" => (HeadingKind::Section, level),
            _ => (HeadingKind::Special, level.max(1)),
        };
        let span = self.view.original.span(title.clone());
        let edits = self.compat_edits(title.clone());
        let text = self.capture(|this| this.inline_range(title, &edits, "normal"));
        let id = match block.id().filter(|id| !id.is_empty()) {
            Some(id) => HeadingId::Explicit(self.plain(id).into_owned()),
            None if kind == HeadingKind::Title || !self.attributes.has("sectids") => HeadingId::None,
            None => self.generated_id(&text),
        };
        let symbol = attribute(block, "symbol").map(|kind| Definition {
            name: attribute(block, "symbol-name")
                .map_or_else(|| plain_text(&text), |name| self.plain(name).into()),
            kind: self.plain(kind).into_owned(),
        });
        let heading = Heading {
            kind,
            symbol,
            classes: block.roles().into_iter().map(|role| self.plain(role).into_owned()).collect(),
            label: self.block_label(block),
            ..Heading::new(level.min(5) + 1, id, text, span.clone())
        };
        self.out.push(Piece::Heading(Box::new(heading)));
        if kind == HeadingKind::Title {
            self.byline(&span);
        }
        self.children(block);
        if style == "index" && kind == HeadingKind::Special {
            self.out.push(index::place());
        }
    }

    /// The authors and the revision, below the document's title.
    fn byline(&mut self, span: &Span) {
        let get = |name: &str| self.attributes.get(name).filter(|value| !value.is_empty());
        let author = |number: usize| {
            let suffix = if number == 1 { String::new() } else { format!("_{number}") };
            let email = get(&format!("email{suffix}")).map(|email| format!(" ({email})"));
            Some(format!("{}{}", get(&format!("author{suffix}"))?, email.unwrap_or_default()))
        };
        let authors = (1..).map_while(author).collect::<Vec<_>>().join(", ");
        let version =
            get("revnumber").map(|number| format!("{} {number}", get("version-label").unwrap_or("")));
        let parts = [Some(&*authors), version.as_deref(), get("revdate"), get("revremark")];
        let parts: Vec<_> =
            parts.into_iter().flatten().map(str::trim).filter(|part| !part.is_empty()).collect();
        if !parts.is_empty() {
            let byline = parts.join(" · ");
            self.out.html("<p class=\"byline\">");
            self.inline_text(&byline, span);
            self.out.html("</p>\n");
        }
    }

    /// Asciidoctor's id for a title: its words in lower case, with the separator for spaces, dots and hyphens.
    fn generated_id(&self, title: &[Piece]) -> HeadingId {
        let prefix = self.attributes.get("idprefix").unwrap_or("_");
        let separator = self.attributes.get("idseparator").unwrap_or("_").chars().next();
        let mut html = String::new();
        push_html(title, &mut html);
        let mut stem = String::new();
        for c in prefix.chars().chain(id_characters(&html.to_lowercase())) {
            match separator {
                Some(separator) if c == separator || " .-".contains(c) => {
                    stem.extend((!stem.ends_with(separator)).then_some(separator));
                }
                None if c == ' ' => {}
                _ => stem.push(c),
            }
        }
        let separator = separator.map(String::from).unwrap_or_default();
        let mut stem = stem.strip_suffix(&separator).unwrap_or(&stem);
        if prefix.is_empty() {
            stem = stem.strip_prefix(&separator).unwrap_or(stem);
        }
        let stem = if stem.is_empty() { "_section" } else { stem }.to_owned();
        HeadingId::Generated { stem, separator, first_repeat: 2 }
    }

    pub(super) fn contents(&mut self, block: &Block) {
        let levels = attribute(block, "levels").or(self.attributes.get("toclevels"));
        let deepest = levels.and_then(|levels| levels.parse::<u8>().ok()).unwrap_or(2).min(5) + 1;
        let frame = self.frame(block);
        self.framed("div", "", frame, |this| this.out.push(Piece::Contents { deepest }));
    }
}

fn push_html(pieces: &[Piece], html: &mut String) {
    for piece in pieces {
        match piece {
            Piece::Html(more) => html.push_str(more),
            Piece::Link(link) => match &link.reference.target {
                Target::Id(name) | Target::Symbol { name, .. } if link.text.is_empty() => html.push_str(name),
                _ => push_html(&link.text, html),
            },
            _ => {}
        }
    }
}

/// The characters that count for an id. Those of tags and entities do not.
fn id_characters(html: &str) -> impl Iterator<Item = char> {
    let mut skipping_to = None;
    html.chars().filter(move |&c| {
        match (skipping_to, c) {
            (Some(end), _) => skipping_to = (c != end).then_some(end),
            (None, '<') => skipping_to = Some('>'),
            (None, '&') => skipping_to = Some(';'),
            (None, _) => return is_word(c) || " .-".contains(c) || ('\u{300}'..='\u{36F}').contains(&c),
        }
        false
    })
}
