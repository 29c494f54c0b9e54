//! What MkDocs and Material add to running text: attribute lists, keys, marks, emoji and abbreviations.

pub mod abbreviations;
pub mod annotations;
mod icons;

use std::ops::Range;

use super::attributes;
use super::writer::Writer;
use crate::Context;
use bindery_base::bytes;
use bindery_base::config::Dialect;
use bindery_base::text::capitalize;
use bindery_model::{Anchor, Kind};

/// No construct is longer. It bounds the search for its end.
const LONGEST: usize = 512;

/// The keys that are not shown by their names.
#[rustfmt::skip]
const KEYS: &[(&str, &str)] = &[
    ("backslash", "\\"), ("bar", "|"), ("brace-left", "{"), ("brace-right", "}"), ("bracket-left", "["),
    ("bracket-right", "]"), ("colon", ":"), ("comma", ","), ("double-quote", "\""), ("equal", "="), ("exclam", "!"),
    ("grave", "`"), ("greater", ">"), ("less", "<"), ("minus", "-"), ("period", "."), ("plus", "+"), ("question", "?"),
    ("semicolon", ";"), ("single-quote", "'"), ("slash", "/"), ("tilde", "~"), ("alt-graph", "AltGr"),
    ("command", "Cmd"), ("control", "Ctrl"), ("delete", "Del"), ("escape", "Esc"), ("insert", "Ins"), ("windows", "Win"),
];

enum Construct<'a> {
    /// `{ .class key=value }`
    Attributes(attributes::Attributes),
    /// `++ctrl+c++`
    Keys(&'a str),
    /// `==marked==`, `^^inserted^^`, `x^2^` and `H~2~O`, and the length of a mark.
    Span(Kind, usize),
    /// An emoji, or what stands for an icon.
    Symbol(&'static str),
    /// The name and URL of a site's own icon.
    Icon(&'a str, String),
}

impl Writer<'_> {
    /// Writes a text event up to the end of the first construct in it, and leaves the rest for later. Returns
    /// false if it has none.
    pub fn material_text(&mut self, text: &str, range: Range<usize>) -> bool {
        let source = self.source.text();
        let may_be_mark = |byte| matches!(byte, b'{' | b'+' | b'=' | b'^' | b'~' | b':');
        let first = bytes::find(text.as_bytes(), may_be_mark);
        let Some(first) = first.filter(|_| source.get(range.clone()) == Some(text)) else { return false };
        // Of these, a Hugo site may have the attributes of blocks, and emoji.
        let settings = self.settings();
        let marks: &[u8] = match (settings.block_attributes, settings.emoji) {
            _ if self.has(Dialect::MkDocs) => b"{+=^~:",
            (true, true) => b"{:",
            (true, false) => b"{",
            (false, _) => b":",
        };
        let is_mark = |&(_, byte): &(usize, u8)| {
            may_be_mark(byte) && marks.contains(&byte) && !settings.plain_marks.contains(&char::from(byte))
        };
        for (offset, _) in text.bytes().enumerate().skip(first).filter(is_mark) {
            let start = range.start + offset;
            let rest = &source[start..source.floor_char_boundary(self.prose.cut.min(start + LONGEST))];
            let Some((construct, length)) = construct(&source[..start], rest, self.nested.context) else {
                continue;
            };
            let follows_span =
                self.has(Dialect::MkDocs) && offset == 0 && !source[..start].ends_with(char::is_whitespace);
            let ends_block = source[..start].trim_end_matches([' ', '\t', '>']).ends_with('\n')
                && source[start + length..].trim_start_matches(' ').chars().next().is_none_or(|c| c == '\n');
            if matches!(construct, Construct::Attributes(_))
                && !ends_block
                && !(follows_span && self.out.just_closed().is_some())
            {
                continue;
            }
            let Some(taken) = self.events.take_text(start..start + length, range.end) else { continue };
            self.text_with_urls(&text[..offset], range.start..start);
            match construct {
                Construct::Attributes(attributes) => {
                    self.apply(attributes, ends_block, start..start + length)
                }
                Construct::Keys(keys) => {
                    for (index, key) in keys.split('+').enumerate() {
                        self.out.text(if index > 0 { "+" } else { "" });
                        self.out.text_in(Kind::Keyboard, &key_name(key));
                    }
                }
                Construct::Span(kind, marks) => {
                    self.out.text_in(kind, taken.get(marks..taken.len() - marks).unwrap_or(""))
                }
                Construct::Symbol(symbol) => self.out.text(symbol),
                Construct::Icon(name, url) => icons::write(
                    name,
                    url,
                    self.span(start..start + length),
                    self.nested.context,
                    &mut self.out,
                ),
            }
            self.events.put_back(start + length..range.end);
            return true;
        }
        false
    }

    /// Gives attributes to the block that they end, or to the span that they follow.
    fn apply(&mut self, written: attributes::Attributes, ends_block: bool, range: Range<usize>) {
        let anchor = written.id.map(|id| Anchor::new(id, self.span(range)));
        let Some(element) = (if ends_block { self.out.innermost() } else { self.out.just_closed() }) else {
            return;
        };
        let attributes = element.attributes_mut();
        attributes.anchor = anchor.or(attributes.anchor.take());
        attributes.classes.extend(written.classes);
        written.named.into_iter().for_each(|(name, value)| attributes.set(&name, value));
    }
}

/// The construct that `text` starts with, and its length.
fn construct<'t>(before: &str, text: &'t str, context: Context) -> Option<(Construct<'t>, usize)> {
    let is_set_apart = !before.ends_with(|c: char| c.is_alphanumeric() || c == '\\');
    let between = |mark: &str| {
        let (inside, _) = text.strip_prefix(mark)?.split_once(mark)?;
        let is_solid = !inside.is_empty()
            && inside.trim() == inside
            && !inside.starts_with(&mark[..1])
            && !inside.contains("\n\n");
        (is_set_apart && is_solid).then_some(inside)
    };
    match text.as_bytes().first()? {
        b'{' if !before.ends_with('\\') => {
            attribute_list(text).map(|(list, length)| (Construct::Attributes(list), length))
        }
        b'+' => {
            let is_key = |key: &str| {
                !key.is_empty()
                    && (key.starts_with('"') || key.chars().all(|c| c.is_alphanumeric() || c == '-'))
            };
            let keys = between("++").filter(|keys| keys.split('+').all(is_key))?;
            Some((Construct::Keys(keys), keys.len() + 4))
        }
        b'=' => Some((Construct::Span(Kind::Marked, 2), between("==")?.len() + 4)),
        b'^' if text.starts_with("^^") => {
            Some((Construct::Span(Kind::Inserted, 2), between("^^")?.len() + 4))
        }
        // In `a^b^c` the carets are more likely operators.
        b'^' if !before.ends_with(['^', '\\', '[']) => {
            let (high, rest) = text[1..].split_once('^')?;
            (high.chars().all(char::is_alphanumeric) && !rest.starts_with(char::is_alphanumeric))
                .then_some((Construct::Span(Kind::Superscript, 1), high.len() + 2))
        }
        b'~' if !before.ends_with(['~', '\\', '/']) => {
            let (low, _) = text[1..].split_once('~')?;
            low.chars()
                .all(char::is_alphanumeric)
                .then_some((Construct::Span(Kind::Subscript, 1), low.len() + 2))
                .filter(|_| !low.is_empty())
        }
        b':' => {
            let (name, rest) = text[1..].split_once(':')?;
            let own = || icons::own(name, context).map(|url| Construct::Icon(name, url));
            let is_name = is_set_apart || name.contains('-');
            let symbol = is_name.then(|| icons::symbol(name).map(Construct::Symbol).or_else(own))??;
            // An icon's attributes size and colour it.
            Some((symbol, name.len() + 2 + attribute_list(rest).map_or(0, |(_, length)| length)))
        }
        _ => None,
    }
}

fn attribute_list(text: &str) -> Option<(attributes::Attributes, usize)> {
    let (inside, _) = text.strip_prefix('{')?.split_once('}').filter(|(inside, _)| !inside.contains('\n'))?;
    Some((
        attributes::list(inside).filter(|list| *list != attributes::Attributes::default())?,
        inside.len() + 2,
    ))
}

fn key_name(key: &str) -> String {
    match key.strip_prefix('"') {
        Some(literal) => literal.trim_end_matches('"').to_owned(),
        None if let Some((_, shown)) = KEYS.iter().find(|(name, _)| *name == key) => shown.to_string(),
        None => Vec::from_iter(key.trim_start_matches("arrow-").split('-').map(capitalize)).join(" "),
    }
}
