//! The part of the [`Normalizer`] that deals with headings, and with the header that the first may start.

use super::entry::Entry;
use super::header::{self, Header};
use super::line::{self, Line};
use super::normalize::Normalizer;
use crate::markup::asciidoc::attributes::encode;
use crate::markup::asciidoc::chunk::Event;

impl Normalizer<'_> {
    pub fn is_past_header(&self) -> bool {
        self.open_header.is_none()
    }

    /// Carries out an attribute entry, or keeps it for its next line.
    pub(super) fn take_entry(&mut self, entry: Entry) {
        if entry.runs_on() {
            self.entry = Some(entry);
        } else if let Some(header) = &mut self.open_header {
            self.out.assign(&entry);
            header.entries.insert(entry.name, entry.line.span());
        } else {
            self.out.assign_in_body(&entry);
        }
    }

    /// Takes the title, the authors or the revision. Returns whether the line is one of them.
    pub(super) fn take_header_line(&mut self, text: &str, line: &Line) -> bool {
        let Some(mut header) = self.open_header.take() else { return false };
        let is_taken = if header.title.is_some() {
            line::heading(text).is_none() && header.take_line(text, line, &mut self.out)
        } else if let Some((0, title)) = self.heading(text, line).filter(|_| !self.is_discrete()) {
            let doctitle = self.out.attributes.substitute(&encode(title), |_| {});
            self.out.attributes.set("doctitle", Some(&doctitle));
            if self.skips_underline {
                self.out.imply("compat-mode", "");
            }
            header.title = Some((title.to_owned(), line.to_static()));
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
        self.header = Header { attributes: self.out.attributes.clone(), entries: header.entries };
        if let Some((title, line)) = header.title {
            self.write_heading(Event::Title, &title, &line);
        }
    }

    /// Takes a man page's name and purpose from its first paragraph, `name - purpose`.
    pub(super) fn take_man_name(&mut self, text: &str, line: &Line) {
        let attributes = &self.out.attributes;
        if attributes.get("doctype") == Some("manpage")
            && !attributes.has("manpurpose")
            && let Some((names, purpose)) = text.split_once(" - ")
        {
            let name = names.split(',').next().unwrap_or(names);
            self.out.assign_in_body(&Entry::new("manname", name.trim(), line));
            self.out.assign_in_body(&Entry::new("manpurpose", purpose.trim(), line));
        }
    }

    /// Writes the heading that starts at this line, if one does.
    pub(super) fn take_heading(&mut self, text: &str, line: &Line) -> bool {
        let Some((level, title)) = self.heading(text, line) else { return false };
        if self.is_document && !self.is_discrete() {
            self.out.cut_before_heading(&line.origin);
        }
        self.write_heading(Event::Heading(level), title, line);
        true
    }

    fn is_discrete(&self) -> bool {
        matches!(self.style(), Some("discrete" | "float"))
    }

    /// The true level and the title of the heading that starts at this line.
    fn heading<'t>(&mut self, text: &'t str, line: &Line) -> Option<(u8, &'t str)> {
        if !self.is_discrete() && !self.is_among_sections() {
            return None;
        }
        let (level, title) = line::heading(text).or_else(|| {
            let level = line::underlined(text, line.next_in_file()).filter(|_| self.is_document)?;
            self.skips_underline = true;
            Some((level, text))
        })?;
        Some((self.out.level_offset().saturating_add(level as i32).clamp(0, 255) as u8, title))
    }

    fn write_heading(&mut self, event: Event, title: &str, line: &Line) {
        // A block title above a heading goes to the block below it.
        let block_title = self.metadata.extract_if(.., |line| line.text.starts_with('.')).collect();
        self.write_metadata();
        self.metadata = block_title;
        self.out.event(event, &line.origin);
        self.out.generated("== ", &line.origin);
        let title = self.out.run_counters(title);
        self.out.part(&title, line);
        self.out.generated("\n", &line.origin);
    }
}
