//! What changes attributes: entries, counters and `{set:…}`.

use std::borrow::Cow;

use super::line::Line;
use super::output::{MAX_DOCUMENT_BYTES, Output};
use crate::markup::asciidoc::attributes::{braces, encode, is_name, is_word};
use crate::markup::asciidoc::chunk::Event;
use crate::markup::asciidoc::parser;
use crate::markup::asciidoc::successor;

const MAX_VALUE_BYTES: usize = 1 << 20;

/// An attribute entry, whose value may run on over several lines.
pub struct Entry {
    /// In lower case.
    pub name: String,
    /// As written; `None` unsets.
    value: Option<String>,
    pub line: Line<'static>,
}

impl Entry {
    pub fn new(name: &str, value: &str, line: &Line) -> Self {
        let unsets = name.starts_with('!') || name.ends_with('!');
        let name = name.to_lowercase().replace(|c| !is_word(c) && c != '-', "");
        let name = match name.as_str() {
            "numbered" => "sectnums".to_owned(),
            "hardbreaks" => "hardbreaks-option".to_owned(),
            _ => name,
        };
        Entry { name, value: (!unsets).then(|| value.to_owned()), line: line.to_static() }
    }

    pub fn runs_on(&self) -> bool {
        self.value.as_ref().is_some_and(|value| value.ends_with(" \\") || value.ends_with(" +"))
    }

    /// Takes the next line of a value that [`Entry::runs_on`]. A blank line ends it.
    pub fn append(&mut self, text: &str) {
        let Some(value) = &mut self.value else { return };
        value.truncate(value[..value.len() - 1].trim_end().len());
        if !text.is_empty() {
            value.push(if value.ends_with(" +") { '\n' } else { ' ' });
            value.push_str(text.trim_start());
        }
    }
}

impl Output<'_> {
    /// Carries out an entry. Returns whether the site lets the document change that attribute.
    pub fn assign(&mut self, entry: &Entry) -> bool {
        // A site that numbers its sections still lets a document leave some unnumbered.
        if self
            .config
            .attributes
            .get(&entry.name)
            .is_some_and(|value| value.is_none() || entry.name != "sectnums")
        {
            return false;
        }
        match entry.value.as_deref().map(|written| self.value(written, &entry.line)) {
            Some(value) if value.len() > MAX_VALUE_BYTES => {
                self.exhaust(&entry.line, "1 MiB for an attribute")
            }
            Some(value) if entry.name == "leveloffset" => self.set_level_offset(&value),
            value => self.attributes.set(&entry.name, value.as_deref()),
        }
        true
    }

    /// Sets an attribute that follows from the text, unless the site has a say in it.
    pub fn imply(&mut self, name: &str, value: &str) {
        if !self.config.attributes.contains_key(name) {
            self.attributes.set(name, Some(value));
        }
    }

    /// Carries out an entry in the body, and passes it on to the parser and the renderer.
    pub fn assign_in_body(&mut self, entry: &Entry) {
        if self.assign(entry) {
            let value = self.attributes.get(&entry.name).map(String::from);
            self.generated(&parser::entry(&entry.name, value.as_deref()), &entry.line.origin);
            self.event(Event::Attribute(entry.name.clone(), value), &entry.line.origin);
        }
    }

    pub fn level_offset(&self) -> i32 {
        self.attributes.get("leveloffset").and_then(|offset| offset.parse().ok()).unwrap_or(0)
    }

    /// Takes `2`, `+1` or `-1`.
    pub fn set_level_offset(&mut self, written: &str) {
        let base = if written.starts_with(['+', '-']) { self.level_offset() } else { 0 };
        let offset = base.saturating_add(written.parse().unwrap_or(0));
        self.attributes.set("leveloffset", Some(&offset.to_string()));
    }

    /// The text with its attribute references replaced, and the missing ones reported.
    pub fn substitute(&mut self, text: &str, line: &Line) -> String {
        if !self.charge(text, line) {
            return String::new();
        }
        let text = self.run_counters(text);
        self.attributes.substitute(&text, |name| {
            self.diagnostics.push(parser::undefined_attribute(name, &line.span(), &self.attributes));
        })
    }

    /// The text with its counters and `{set:…}` carried out. They run through a whole document, which the
    /// parser never sees.
    pub fn run_counters<'t>(&mut self, text: &'t str) -> Cow<'t, str> {
        let mut result = String::new();
        let mut copied = 0;
        for (range, inner) in braces(text) {
            // Such a line is refused when it is written.
            if result.len() > MAX_DOCUMENT_BYTES {
                break;
            }
            let before = &text[..range.start];
            let is_literal =
                before.ends_with('\\') || before.ends_with('+') && text[range.end..].starts_with('+');
            if !is_literal && let Some(shown) = self.run_counter(inner) {
                result.extend([&text[copied..range.start], &shown]);
                copied = range.end;
            }
        }
        if copied == 0 { text.into() } else { (result + &text[copied..]).into() }
    }

    fn run_counter(&mut self, reference: &str) -> Option<String> {
        let mut parts = reference.splitn(3, ':');
        let (verb, Some(written)) = (parts.next()?, parts.next()) else {
            return self.attributes.get(self.volatile.get(reference)?).map(String::from);
        };
        let name = written.trim_end_matches('!').to_lowercase();
        let value = match (verb, self.attributes.get(&name)) {
            _ if !is_name(&name) => return None,
            ("set", _) => (!written.ends_with('!')).then(|| parts.next().unwrap_or("").to_owned()),
            ("counter" | "counter2", None | Some("")) => Some(parts.next().unwrap_or("1").to_owned()),
            ("counter" | "counter2", Some(last)) => Some(successor(last)),
            _ => return None,
        };
        self.attributes.set(&name, value.as_deref());
        self.volatile.insert(name);
        Some(value.filter(|_| verb == "counter").unwrap_or_default())
    }

    fn value(&mut self, written: &str, line: &Line) -> String {
        let passed = written.strip_prefix("pass:").and_then(|rest| rest.strip_suffix(']')?.split_once('['));
        match passed.filter(|(steps, _)| steps.chars().all(|c| c.is_ascii_lowercase() || ",_".contains(c))) {
            Some(("", text)) => text.to_owned(),
            Some((steps, text)) if self.charge(text, line) => {
                parser::substitute(text, steps, &self.attributes)
            }
            _ => self.substitute(&encode(written), line),
        }
    }
}
