//! The part of the [`Parser`] that deals with headings, and with the header that the first may start.

use std::ops::Range;
use std::sync::Arc;

use super::blocks::{CHUNK_BYTES, Parser};
use super::entry::AttributeEntry;
use super::header::{self, Header};
use super::line;
use crate::asciidoc::attributes::encode;
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::tree::{Block, Body};
use bindery_base::source::Expanded;

impl Parser<'_> {
    pub fn is_past_header(&self) -> bool {
        self.open_header.is_none()
    }

    /// Takes the title, the authors or the revision. Returns whether the line is one of them.
    pub(super) fn take_header_line(&mut self, line: Excerpt) -> bool {
        let Some(mut header) = self.open_header.take() else { return false };
        let is_taken = if header.title.is_some() {
            line::heading(line.text).is_none() && header.take_line(line, &mut self.out)
        } else if let Some((0, title)) = self.heading(line).filter(|_| !self.is_discrete()) {
            let doctitle = self.out.attributes.substitute(&encode(title.text), |_| {});
            self.out.attributes.set("doctitle", Some(&doctitle));
            if self.skips_underline {
                self.out.imply("compat-mode", "");
            }
            header.title = Some(title.to_expanded());
            true
        } else {
            false
        };
        self.open_header = Some(header);
        is_taken
    }

    /// Ends the header if it has a title. One without runs on to the first block.
    pub(super) fn end_titled_header(&mut self) {
        if self.open_header.as_ref().is_some_and(|header| header.title.is_some()) {
            self.end_header();
        }
    }

    pub(super) fn end_header(&mut self) {
        let Some(header) = self.open_header.take() else { return };
        header::complete(&mut self.out);
        self.out.chunk.attributes = self.out.attributes.clone();
        self.header = Header { attributes: self.out.attributes.clone(), entries: header.entries };
        if let Some(title) = header.title {
            self.add_heading(Body::Title, Excerpt::whole(&title));
        }
    }

    /// Takes a man page's names and purpose from its first paragraph, `name, name - purpose`. They count as
    /// part of the header. Returns whether it is that paragraph.
    pub(super) fn take_man_name(&mut self, paragraph: Range<usize>) -> bool {
        let attributes = &self.out.attributes;
        if attributes.get("doctype") != Some("manpage") || attributes.has("manpurpose") || !self.is_document {
            return false;
        }
        let paragraph = Excerpt::whole(&self.out.chunk.text).slice(paragraph);
        let (text, span) =
            (paragraph.text.split_whitespace().collect::<Vec<_>>().join(" "), paragraph.span());
        let Some((names, purpose)) = text.split_once(" - ") else { return false };
        let names: Vec<_> = names.split(',').map(str::trim).collect();
        for (name, value) in [("manname", names[0]), ("mannames", &names.join(", ")), ("manpurpose", purpose)]
        {
            // The paragraph itself reports its missing attributes.
            let reported = self.out.undefined.len();
            let value = Expanded::generated(value, &span);
            self.take_entry(AttributeEntry::new(name, Excerpt::whole(&value), Excerpt::whole(&value)));
            self.out.undefined.truncate(reported);
            self.header.attributes.set(name, self.out.attributes.get(name));
        }
        true
    }

    /// Adds the heading that starts at this line, if one does.
    pub(super) fn take_heading(&mut self, line: Excerpt) -> bool {
        let Some((level, title)) = self.heading(line) else { return false };
        if self.is_document && !self.is_discrete() {
            // A file that starts a chunk of its own is not rendered again when another changes.
            let file = line.span().file;
            let previous = self.heading_file.replace(file.clone());
            if self.out.position() > CHUNK_BYTES
                || previous.is_some_and(|previous| !Arc::ptr_eq(&previous, &file))
            {
                self.cut();
            }
        }
        self.add_heading(Body::Heading(level), title);
        true
    }

    fn is_discrete(&self) -> bool {
        matches!(self.metadata.style.as_str(), "discrete" | "float")
    }

    /// The true level and the title of the heading that starts at this line.
    fn heading<'t>(&mut self, line: Excerpt<'t>) -> Option<(u8, Excerpt<'t>)> {
        if !self.is_discrete() && !self.is_among_sections() {
            return None;
        }
        let (level, title) = line::heading(line.text).or_else(|| {
            let level = line::underlined(line.text, line.next_line()).filter(|_| self.is_document)?;
            self.skips_underline = true;
            Some((level, line.text))
        })?;
        Some((self.out.level_offset().saturating_add(level as i32).clamp(0, 255) as u8, line.part(title)))
    }

    fn add_heading(&mut self, body: Body, title: Excerpt) {
        // A block title above a heading goes to the block below it.
        let block_title = self.metadata.title.take();
        let metadata = self.write_metadata();
        self.metadata.title = block_title;
        let counted = self.out.run_counters(title);
        let lines = self.out.push_text(counted.as_ref().map_or(title, Excerpt::whole));
        self.level.add(Block { metadata, lines, body });
    }
}
