//! What changes attributes: entries, counters and `{set:…}`.

use super::output::{MAX_DOCUMENT_BYTES, Output};
use crate::asciidoc::attributes::{braces, encode, is_name, is_word};
use crate::asciidoc::excerpt::Excerpt;
use crate::asciidoc::inline::{MARKUP_IN_VALUE, Step, Steps};
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_passes::numbering::successor;

const MAX_VALUE_BYTES: usize = 1 << 20;

/// An attribute entry, whose value may run on over several lines.
pub struct AttributeEntry {
    /// The attribute's name, in lower case.
    pub name: String,
    pub span: Span,
    /// The next line belongs to the value.
    pub runs_on: bool,
    unsets: bool,
    value: Expanded,
}

impl AttributeEntry {
    pub fn new(name: &str, value: Excerpt, line: Excerpt) -> Self {
        let unsets = name.starts_with('!') || name.ends_with('!');
        let name = name.to_lowercase().replace(|c| !is_word(c) && c != '-', "");
        let name = match name.as_str() {
            "numbered" => "sectnums".to_owned(),
            "hardbreaks" => "hardbreaks-option".to_owned(),
            _ => name,
        };
        let start = Expanded::generated("", &line.span());
        let mut entry = AttributeEntry { name, span: line.span(), runs_on: false, unsets, value: start };
        entry.append(value);
        entry
    }

    /// Takes the next line of the value. A blank one ends it.
    pub fn append(&mut self, line: Excerpt) {
        let continued = line.text.strip_suffix(" \\").or(line.text.strip_suffix(" +"));
        if self.runs_on && !line.text.is_empty() {
            let seam = if self.value.text().ends_with(" +") { "\n" } else { " " };
            self.value.push_generated(seam, &self.span);
        }
        self.runs_on = continued.is_some();
        line.part(continued.unwrap_or(line.text)).trim().push_to(&mut self.value);
    }
}

impl Output<'_> {
    /// Carries out an entry. Returns whether the site lets the document change that attribute.
    pub fn assign(&mut self, entry: &AttributeEntry) -> bool {
        if self.attributes.is_fixed(&entry.name) {
            return false;
        }
        match (!entry.unsets).then(|| self.value(Excerpt::whole(&entry.value))) {
            Some(value) if value.len() > MAX_VALUE_BYTES => {
                self.exhaust(entry.span.clone(), "1 MiB for an attribute")
            }
            Some(value) if entry.name == "leveloffset" => self.set_level_offset(&value),
            value => self.attributes.set(&entry.name, value.as_deref()),
        }
        true
    }

    /// Sets an attribute that follows from the text, unless the site has a say in it.
    pub fn imply(&mut self, name: &str, value: &str) {
        if !self.attributes.is_fixed(name) {
            self.attributes.set(name, Some(value));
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

    /// Plain text with its attribute references replaced, and the missing ones reported.
    pub fn substitute_text(&mut self, text: Excerpt) -> String {
        if !self.charge(text) {
            return String::new();
        }
        self.undefined.extend(self.attributes.undefined_in(text));
        self.attributes.substitute_text(text.text, |_| {})
    }

    /// The value of an attribute that is written as `text`.
    pub fn header_value(&mut self, text: Excerpt) -> String {
        self.substitute(text, encode)
    }

    /// The HTML that `convert` makes of some text, with its references replaced.
    fn substitute(&mut self, text: Excerpt, convert: fn(&str) -> String) -> String {
        if !self.charge(text) {
            return String::new();
        }
        let counted = self.run_counters(text);
        let text = counted.as_ref().map_or(text, Excerpt::whole);
        self.undefined.extend(self.attributes.undefined_in(text));
        self.attributes.substitute(&convert(text.text), |_| {})
    }

    /// The text with its counters and `{set:…}` carried out, if it has any. They run through a whole document,
    /// so they cannot wait until its chunks are rendered side by side.
    pub fn run_counters(&mut self, line: Excerpt) -> Option<Expanded> {
        let mut edits = Vec::new();
        let mut bytes = 0;
        for (range, inner) in braces(line.text) {
            let before = &line.text[..range.start];
            let is_literal =
                before.ends_with('\\') || before.ends_with('+') && line.text[range.end..].starts_with('+');
            // A line that grows past the limit is refused when it is written.
            if !is_literal
                && bytes <= MAX_DOCUMENT_BYTES
                && let Some(shown) = self.run_counter(inner)
            {
                bytes += shown.len();
                edits.push((range, shown));
            }
        }
        (!edits.is_empty()).then(|| line.edited(edits))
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

    fn value(&mut self, written: Excerpt) -> String {
        let passed =
            written.text.strip_prefix("pass:").and_then(|rest| rest.strip_suffix(']')?.split_once('['));
        let Some((steps, text)) =
            passed.and_then(|(names, text)| Some((Steps::of_passthrough(names)?, text)))
        else {
            return self.header_value(written);
        };
        let convert = if steps.has(Step::SpecialCharacters) { encode } else { str::to_owned };
        let html = match steps.has(Step::Attributes) {
            true => self.substitute(written.part(text), convert),
            false => convert(text),
        };
        // Spans and links are made where the value is used, so that their references are checked there.
        if steps.has(Step::Quotes) { format!("{MARKUP_IN_VALUE}{}]", html.replace(']', "\\]")) } else { html }
    }
}
