//! Inline markup. It does not nest, so a text is a flat run of tokens.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::marker::{is_name_joiner, is_note_label, simple_name};
use super::{Link, uri};

/// The texts in it keep their backslashes.
#[derive(Debug, PartialEq)]
pub enum Inline<'t> {
    Text,
    Emphasis(&'t str),
    Strong(&'t str),
    Literal(&'t str),
    /// With no name, it has the default role.
    Role {
        name: Option<&'t str>,
        text: &'t str,
    },
    /// `link` is what it has between `<` and `>`.
    Reference {
        text: &'t str,
        link: Option<Link>,
        is_anonymous: bool,
    },
    Target(&'t str),
    /// One underscore after it makes it a reference too, and two an anonymous one.
    Substitution {
        name: &'t str,
        underscores: usize,
    },
    /// The label of a footnote or citation.
    Note(&'t str),
    Url,
    Address,
    /// Is shown as it was written.
    Malformed(&'static str),
}

/// The tokens of a text, each with all that was written for it.
pub fn parse(text: &str) -> Vec<(Inline<'_>, &str)> {
    let mut scanner = Scanner { text, done: 0, tokens: Vec::new(), unclosed: Vec::new() };
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(ahead) =
        bytes[at..].iter().position(|byte| matches!(byte, b'\\' | b'*' | b'`' | b'_' | b'|'))
    {
        at += ahead;
        at = match scanner.markup(at) {
            Some((inline, start, end)) => scanner.push(inline, start, end),
            None if bytes[at] == b'\\' || bytes[at..].starts_with(b"**") => (at + 2).min(text.len()),
            None => at + 1,
        };
    }
    scanner.push_text(text.len());
    scanner.tokens
}

/// Takes out the backslashes, and the white space that one escapes.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        plain.extend(if c == '\\' {
            characters.next().filter(|c| !matches!(c, ' ' | '\n'))
        } else {
            Some(c)
        });
    }
    plain.into()
}

/// A token, and where it starts and ends.
type Found<'t> = (Inline<'t>, usize, usize);

struct Scanner<'t> {
    text: &'t str,
    /// The tokens cover the text up to here.
    done: usize,
    tokens: Vec<(Inline<'t>, &'t str)>,
    /// The start-strings for which the rest of the text is known to have no end-string.
    unclosed: Vec<&'static str>,
}

impl<'t> Scanner<'t> {
    fn push(&mut self, inline: Inline<'t>, start: usize, end: usize) -> usize {
        self.push_text(start);
        self.tokens.push((inline, &self.text[start..end]));
        self.done = end;
        end
    }

    fn push_text(&mut self, end: usize) {
        let text = &self.text[self.done..end];
        let mut at = 0;
        while at < text.len() {
            let (range, is_address) = uri::find(text, at).unwrap_or((text.len()..text.len(), false));
            let kind = if is_address { Inline::Address } else { Inline::Url };
            let tokens = [(Inline::Text, &text[at..range.start]), (kind, &text[range.clone()])];
            self.tokens.extend(tokens.into_iter().filter(|token| !token.1.is_empty()));
            at = range.end;
        }
    }

    /// The markup that the character at `at` starts or, if it is an underscore, ends.
    fn markup(&mut self, at: usize) -> Option<Found<'t>> {
        match &self.text.as_bytes()[at..] {
            [b'*', b'*', ..] => self.enclosed(at, "**", "**", Inline::Strong),
            [b'*', ..] => self.enclosed(at, "*", "*", Inline::Emphasis),
            [b'`', b'`', ..] => self.enclosed(at, "``", "``", Inline::Literal),
            [b'`', ..] => self.backquoted(at),
            [b'_', b'`', ..] => self.enclosed(at, "_`", "`", Inline::Target),
            [b'_', ..] => self.reference(at),
            [b'|', b'|', ..] => None,
            [b'|', ..] if self.opens(at, 1) => Some(match self.close(at, "|", "|", underscores) {
                Some((name, suffix, end)) => {
                    (Inline::Substitution { name, underscores: suffix.len() }, at, end)
                }
                None => unclosed(at, "|"),
            }),
            _ => None,
        }
    }

    fn may_start(&self, at: usize) -> bool {
        at == self.done || may_start(self.text, at)
    }

    /// Whether a start-string of this length counts: text follows it, and it is not quoted as in `"*"`.
    fn opens(&self, at: usize, length: usize) -> bool {
        let Some(next) = self.text[at + length..].chars().next() else { return false };
        let previous = self.text[self.done..at].chars().next_back();
        self.may_start(at)
            && !next.is_whitespace()
            && !previous.is_some_and(|previous| is_pair(previous, next))
    }

    fn enclosed(
        &mut self,
        at: usize,
        open: &'static str,
        close: &str,
        make: fn(&'t str) -> Inline<'t>,
    ) -> Option<Found<'t>> {
        self.opens(at, open.len()).then(|| match self.close(at, open, close, |_| 0) {
            Some((text, _, end)) => (make(text), at, end),
            None => unclosed(at, open),
        })
    }

    /// The text up to the end-string, the suffix after that, and where the suffix ends.
    fn close(
        &mut self,
        at: usize,
        open: &'static str,
        close: &str,
        suffix: fn(&str) -> usize,
    ) -> Option<(&'t str, &'t str, usize)> {
        if self.unclosed.contains(&open) {
            return None;
        }
        let rest = &self.text[at + open.len()..];
        let mut candidates = memchr::memchr_iter(close.as_bytes()[0], rest.as_bytes());
        let found = candidates.find_map(|length| {
            let (text, after) = (&rest[..length], rest[length..].strip_prefix(close)?);
            // A role's text may end with an escaped space, and a literal with a backslash.
            let follows_space = text.chars().next_back()?.is_whitespace()
                && !(open == "`" && text.strip_suffix(' ').is_some_and(escapes_next));
            if follows_space || open != "``" && escapes_next(text) {
                return None;
            }
            let suffix = [suffix(after), 0].into_iter().find(|&suffix| may_end(after, suffix))?;
            Some((text, &after[..suffix], self.text.len() - after.len() + suffix))
        });
        if found.is_none() {
            self.unclosed.push(open);
        }
        found
    }

    /// A role or a phrase reference.
    fn backquoted(&mut self, at: usize) -> Option<Found<'t>> {
        let before = self.text[self.done..at].strip_suffix(':');
        let prefix = before.and_then(|before| {
            let earliest = self.done + name_start(before);
            let mut colons = (earliest.saturating_sub(1).max(self.done)..at - 2.min(at))
                .filter(|&colon| self.text.as_bytes()[colon] == b':');
            colons.find(|&colon| self.may_start(colon) && colon + 1 >= earliest)
        });
        let has_text = self.text[at + 1..].starts_with(|c: char| !c.is_whitespace());
        if !(prefix.is_some() && has_text || self.opens(at, 1)) {
            return None;
        }
        let role_and_underscores = |after: &str| {
            let name = after.strip_prefix(':').map_or(0, simple_name);
            let role = if name > 0 && after[1 + name..].starts_with(':') { name + 2 } else { 0 };
            role + underscores(&after[role..])
        };
        let Some((text, suffix, end)) = self.close(at, "`", "`", role_and_underscores) else {
            return Some(unclosed(at, "`"));
        };
        let inline = match (prefix, suffix) {
            (_, "") => Inline::Role { name: prefix.map(|colon| &self.text[colon + 1..at - 1]), text },
            (None, "_" | "__") => phrase_reference(text, suffix == "__"),
            (None, _) if suffix.ends_with(':') => Inline::Role { name: Some(suffix.trim_matches(':')), text },
            _ => Inline::Malformed("text in backquotes may have one role, or be a reference, but not both"),
        };
        Some((inline, prefix.unwrap_or(at), end))
    }

    /// `name_`, `name__` or `[label]_`, by its first underscore.
    fn reference(&self, at: usize) -> Option<Found<'t>> {
        let end = at + underscores(&self.text[at..]);
        if !may_end(self.text, end) {
            return None;
        }
        let before = &self.text[self.done..at];
        if let Some(inner) = before.strip_suffix(']') {
            let open = inner[..name_start(inner)].trim_end_matches(['#', '*']).strip_suffix('[')?.len();
            let (label, start) = (&inner[open + 1..], self.done + open);
            return (end == at + 1 && is_note_label(label) && self.may_start(start)).then_some((
                Inline::Note(label),
                start,
                end,
            ));
        }
        let earliest = self.done + name_start(before);
        let mut starts = self.text[earliest..at].char_indices().filter(|(_, c)| c.is_alphanumeric());
        let start =
            starts.find_map(|(offset, _)| self.may_start(earliest + offset).then_some(earliest + offset))?;
        Some((
            Inline::Reference { text: &self.text[start..at], link: None, is_anonymous: end == at + 2 },
            start,
            end,
        ))
    }
}

fn unclosed<'t>(at: usize, open: &str) -> Found<'t> {
    (Inline::Malformed("this markup is never closed"), at, at + open.len())
}

fn underscores(text: &str) -> usize {
    text.bytes().take(2).take_while(|&byte| byte == b'_').count()
}

/// Whether the text ends with a backslash that is not itself escaped.
pub fn escapes_next(text: &str) -> bool {
    text.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// Where the longest simple name at the end of the text starts.
fn name_start(text: &str) -> usize {
    let mut start = text.len();
    for (at, c) in text.char_indices().rev() {
        if c.is_alphanumeric() {
            start = at;
        } else if start == text.len() || at + 1 != start || !is_name_joiner(c) {
            break;
        }
    }
    start
}

fn phrase_reference(text: &str, is_anonymous: bool) -> Inline<'_> {
    let embedded = text.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(|(before, inner)| {
        let is_trimmed = !inner.is_empty() && inner.trim() == *inner && !escapes_next(inner);
        is_trimmed && !inner.contains('>') && (before.is_empty() || before.ends_with([' ', '\n']))
    });
    let Some((before, inner)) = embedded else { return Inline::Reference { text, link: None, is_anonymous } };
    let is_url = uri::find(inner, 0).is_some_and(|(range, _)| range.start == 0);
    let (shown, link) = match inner.strip_suffix('_').filter(|name| !is_url && !escapes_next(name)) {
        Some(name) => (name, Link::Alias(unescape(name).into_owned())),
        None => (inner, Link::Url(uri::written(inner))),
    };
    let text = Some(before.trim_end()).filter(|text| !text.is_empty()).unwrap_or(shown);
    Inline::Reference { text, link: Some(link), is_anonymous }
}

/// Whether markup may start at `at`: after white space, or punctuation that opens or separates.
pub(super) fn may_start(text: &str, at: usize) -> bool {
    static OPENS: LazyLock<Regex> = LazyLock::new(|| class(r"[\p{Ps}\p{Pi}\p{Pf}\p{Pd}\p{Po}]"));
    text[..at].chars().next_back().is_none_or(|c| is_boundary(c, "\"'(<[{-/:", &OPENS))
}

/// Whether markup may end at `at`: before white space, or punctuation that closes or separates.
pub(super) fn may_end(text: &str, at: usize) -> bool {
    static CLOSES: LazyLock<Regex> = LazyLock::new(|| class(r"[\p{Pe}\p{Pi}\p{Pf}\p{Pd}\p{Po}]"));
    text[at..].chars().next().is_none_or(|c| is_boundary(c, "\"')>]}-/:\\.,;!?", &CLOSES))
}

fn class(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the class is valid")
}

fn is_boundary(c: char, ascii: &str, other: &LazyLock<Regex>) -> bool {
    c.is_whitespace()
        || if c.is_ascii() { ascii.contains(c) } else { other.is_match(c.encode_utf8(&mut [0; 4])) }
}

/// Whether the two are an opening and a closing bracket or quotation mark.
fn is_pair(open: char, close: char) -> bool {
    const QUOTES: [&str; 4] = ["‘’‚", "“”„", "«»", "‹›"];
    match open {
        '"' | '\'' => close == open,
        '(' => close == ')',
        // These brackets lie two apart in Unicode, and the other wide ones side by side.
        '<' | '[' | '{' | '［' | '｛' => close as u32 == open as u32 + 2,
        '（' | '〈' | '《' | '「' | '『' | '【' | '〔' | '⟨' => close as u32 == open as u32 + 1,
        _ => !open.is_ascii() && QUOTES.iter().any(|quotes| quotes.contains(open) && quotes.contains(close)),
    }
}
