//! The document header: its title, authors, revision and attribute entries.

use std::collections::BTreeMap;

use super::output::Output;
use crate::asciidoc::attributes::Attributes;
use crate::asciidoc::excerpt::Excerpt;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;

#[derive(Default)]
pub struct Header {
    /// The attributes in force at its end.
    pub attributes: Attributes,
    /// Where it sets each attribute that it sets.
    pub entries: BTreeMap<String, Span>,
}

/// A header being read.
#[derive(Default)]
pub struct OpenHeader {
    /// It becomes a block last, since it may refer to attributes set below it.
    pub title: Option<Expanded>,
    pub entries: BTreeMap<String, Span>,
    /// How many of the author line and the revision line have been read.
    lines_read: usize,
}

impl OpenHeader {
    /// Takes a line below the title for the authors or the revision. Returns whether it is one of them.
    pub fn take_line(&mut self, line: Excerpt, out: &mut Output) -> bool {
        self.lines_read += 1;
        let values = match self.lines_read {
            1 => authors(line.text),
            2 => revision(line.text),
            _ => return false,
        };
        for (name, value) in values.into_iter().filter(|(_, value)| !value.is_empty()) {
            if !out.attributes.is_fixed(&name) {
                let value = out.header_value(Excerpt::whole(&Expanded::generated(&value, &line.span())));
                out.attributes.set(&name, Some(&value));
                self.entries.insert(name, line.span());
            }
        }
        true
    }
}

/// Sets what follows from a whole header: the parts of an `:author:`, and those of a man page's title.
pub fn complete(out: &mut Output) {
    let get = |name| out.attributes.get(name);
    let mut values = get("author").or(get("authors")).map(authors).unwrap_or_default();
    let title = get("doctitle").filter(|_| get("doctype") == Some("manpage"));
    if let Some((name, volume)) = title.and_then(|title| title.strip_suffix(')')?.rsplit_once('(')) {
        values.push(("mantitle".to_owned(), name.trim_end().to_lowercase()));
        values.push(("manvolnum".to_owned(), volume.trim().to_owned()));
    }
    for (name, value) in values {
        if !value.is_empty() && !out.attributes.has(&name) {
            out.imply(&name, &value);
        }
    }
}

/// The attributes of `First Middle Last <email>; Second Author`.
fn authors(line: &str) -> Vec<(String, String)> {
    let mut values = Vec::new();
    let mut names = Vec::new();
    for (index, author) in line.split("; ").enumerate() {
        let (name, email) =
            author.strip_suffix('>').and_then(|rest| rest.split_once(" <")).unwrap_or((author, ""));
        let words: Vec<_> = name.split_whitespace().map(|word| word.replace('_', " ")).collect();
        let word = |at: usize, least: usize| words.get(at).filter(|_| words.len() >= least).cloned();
        let suffix = if index == 0 { String::new() } else { format!("_{}", index + 1) };
        let fields = [
            ("author", words.join(" ")),
            ("firstname", word(0, 1).unwrap_or_default()),
            ("middlename", word(1, 3).unwrap_or_default()),
            ("lastname", word(words.len().saturating_sub(1), 2).unwrap_or_default()),
            ("authorinitials", words.iter().filter_map(|word| word.chars().next()).collect()),
            ("email", email.to_owned()),
        ];
        values.extend(fields.map(|(name, value)| (format!("{name}{suffix}"), value)));
        names.push(words.join(" "));
    }
    values.push(("authors".to_owned(), names.join(", ")));
    values
}

/// The attributes of `v1.0, 2024-01-31: remark`, of which any part may be absent.
fn revision(line: &str) -> Vec<(String, String)> {
    let (rest, remark) = line.split_once(": ").unwrap_or((line, ""));
    let (number, date) = match rest.split_once(',') {
        Some((number, date)) => (number.trim_start_matches(|c: char| !c.is_ascii_digit() && c != '{'), date),
        None => rest.strip_prefix('v').map_or(("", rest), |number| (number, "")),
    };
    let fields = [("revnumber", number), ("revdate", date), ("revremark", remark)];
    fields.map(|(name, value)| (name.to_owned(), value.trim().to_owned())).into()
}
