//! Links that stand in plain text: `[symbol]` and bare URLs.

use std::ops::Range;

use pulldown_cmark::{CowStr, Event};

use super::writer::Writer;
use crate::diagnostic::{Code, Diagnostic};
use crate::html::escape;
use crate::model::{Link, Piece, SymbolForm, Target};

const LONGEST_SYMBOL: usize = 256;

/// Whether this may stand beside a symbol's brackets: a space, punctuation or nothing.
pub fn is_boundary(neighbour: Option<char>) -> bool {
    // Scripts that are written without spaces.
    neighbour.is_none_or(|c| !c.is_alphanumeric() || c >= '\u{2e80}')
}

impl<'a> Writer<'a> {
    pub fn prose(&mut self, text: CowStr<'a>, range: Range<usize>) {
        if let Some(fault) = Diagnostic::false_heading(&text, '#', || self.span(range.clone()))
            && fault.span.column() == 1
        {
            self.out.report(fault);
        }
        if range.end > self.cut {
            self.out.text(text.get(..self.cut - range.start).unwrap_or(&text));
        } else if self.unlinkable > 0 {
            self.out.text(&text);
        } else if &*text == "[" {
            if self.brackets(range.start).is_none() {
                self.out.html("[");
            }
        } else if has_url(&text) {
            self.text_with_urls(text.into_string(), range.start);
        } else {
            self.out.text(&text);
        }
    }

    /// Writes the brackets that open at `open` as a symbol link, if they have the form of one.
    fn brackets(&mut self, open: usize) -> Option<()> {
        let text = self.source.text();
        let (before, rest) = (&text[..open], text[open..].strip_prefix('[')?);
        let length = rest
            .bytes()
            .take(LONGEST_SYMBOL)
            .position(|b| matches!(b, b'[' | b']' | b' ' | b'\n' | b'\\'))?;
        let (inside, after) = (&rest[..length], rest[length..].strip_prefix(']')?);
        let end = open + length + 2;
        if before.ends_with('\\') {
            return None;
        }
        if let Some(label) = inside.strip_prefix('^') {
            self.undefined_footnote(label, open..end);
            return None;
        }
        let is_set_apart = is_boundary(before.chars().next_back()) && is_boundary(after.chars().next());
        if !is_set_apart
            || before.ends_with([']', ')'])
            || after.starts_with(['[', '('])
            || !inside.contains(char::is_alphabetic)
        {
            return None;
        }

        let mut name = String::new();
        let mut code_spans = 0;
        let mut events = 0;
        loop {
            let (event, range) = self.peek(events)?;
            events += 1;
            match event {
                Event::Text(_) if *range == (end - 1..end) => break,
                Event::Text(text) if range.end < end => name += text,
                Event::Code(code) if range.end < end => {
                    name += code;
                    code_spans += 1;
                }
                _ => return None,
            }
        }
        let shown = match (code_spans, events) {
            (0, _) => escape(&name).into_owned(),
            (1, 2) => format!("<code>{}</code>", escape(&name)),
            _ => return None,
        };
        self.ahead.drain(..events);
        let target =
            self.symbol(&name, if code_spans == 1 { SymbolForm::Code } else { SymbolForm::Brackets });
        self.out.link(Link::new(target, vec![Piece::Html(shown)], self.span(open..end)));
        Some(())
    }

    /// `[^abc]` may be a pattern, unless the page has footnotes.
    fn undefined_footnote(&mut self, label: &str, range: Range<usize>) {
        let is_definition = |line: &str| line.starts_with("[^") && line.contains("]:");
        let has_footnotes = *self.has_footnotes.get_or_init(|| self.source.text().lines().any(is_definition));
        let is_word = label.len() > 3 && label.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        if label.parse::<u16>().is_ok() || has_footnotes && is_word {
            let message = format!("the footnote `{label}` has no text");
            self.out.report(Diagnostic::new(Code::UndefinedFootnote, self.span(range), message));
        }
    }

    fn text_with_urls(&mut self, mut text: String, start: usize) {
        // The parser cuts text at each `_`, `*` or `&` of a URL.
        let cut = self.cut;
        while let Some((Event::Text(more), range)) = self.peek(0)
            && &**more != "["
            && range.end <= cut
        {
            text += more;
            self.next();
        }
        let mut copied = 0;
        for (at, _) in text.match_indices("http") {
            if at >= copied
                && let Some(url) = bare_url(&text[..at], &text[at..])
            {
                self.out.text(&text[copied..at]);
                copied = at + url.len();
                let shown = vec![Piece::Html(escape(url).into_owned())];
                self.out.link(Link::new(
                    Target::Url(url.to_owned()),
                    shown,
                    self.span(start + at..start + copied),
                ));
            }
        }
        self.out.text(&text[copied..]);
    }
}

fn has_url(text: &str) -> bool {
    memchr::memchr_iter(b':', text.as_bytes()).any(|colon| text[colon..].starts_with("://"))
}

/// The URL that `text` starts with, by GitHub's rules: without the punctuation of the sentence around it.
fn bare_url<'a>(before: &str, text: &'a str) -> Option<&'a str> {
    let host = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    if !is_boundary(before.chars().next_back()) || !host.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let mut url = text.split(|c: char| c.is_whitespace() || "<>\"]".contains(c) || c >= '\u{2e80}').next()?;
    let mut unmatched = url.matches(')').count().saturating_sub(url.matches('(').count());
    loop {
        url = url.trim_end_matches(['?', '!', '.', ',', ':', ';', '*', '_', '~', '\'']);
        match url.strip_suffix(')') {
            Some(shorter) if unmatched > 0 => (url, unmatched) = (shorter, unmatched - 1),
            _ => return Some(url),
        }
    }
}
