//! What a reader gets from a page, in a form that no markup leaves a trace in.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use bindery_base::diagnostic::Span;
use bindery_base::url;

#[derive(Default)]
pub struct Reading {
    pub passages: Vec<Passage>,
    /// Each id, with the number of the passage that it leads to.
    pub ids: FxHashMap<String, usize>,
    /// The ids that another site may link to, in order.
    pub public_ids: Vec<String>,
    pub links: Vec<Link>,
}

/// The text between two edges of blocks, such as a paragraph, heading, cell or listing.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: String,
    /// The [`key`] of the text.
    pub key: String,
    pub setting: Setting,
    /// The source of its block, on Bindery's side.
    pub span: Option<Span>,
    pub is_highlighted: bool,
    /// Bindery has taken the marks of callouts out of the code.
    pub has_callouts: bool,
    /// It holds a formula that may be spelled in another way than in the source.
    pub has_drawn_formula: bool,
    /// The old theme drew an icon in it.
    pub has_icon: bool,
    /// Bindery shows source in it that it could not render.
    pub shows_source: bool,
}

/// What the elements around some text make of it.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    pub is_heading: bool,
    pub is_code: bool,
    /// Generators put it in different places, as they do a caption or a footnote.
    pub floats: bool,
    /// A theme or generator supplies it, so the other side need not have it.
    pub is_supplied: bool,
    /// It is no part of the text, as a line number or a footnote's mark is not.
    pub is_unseen: bool,
}

/// A link or an image.
pub struct Link {
    /// The URL as the page has it. An image that Bindery draws has an empty one.
    pub url: String,
    pub is_image: bool,
    /// The number of the passage that it stands in, or else before.
    pub passage: usize,
    /// Its block has no text, as that of a figure's image has none.
    pub stands_alone: bool,
}

/// Cuts text into passages.
#[derive(Default)]
pub struct Recorder {
    pub reading: Reading,
    /// The passage that the next text belongs to.
    pub current: Passage,
    pub setting: Setting,
}

impl Recorder {
    /// The number of the current passage.
    pub fn position(&self) -> usize {
        self.reading.passages.len()
    }

    pub fn text(&mut self, text: &str) {
        if !self.setting.is_unseen && (!self.current.text.is_empty() || !text.trim_ascii().is_empty()) {
            if self.current.text.is_empty() {
                self.current.setting = self.setting;
            }
            self.current.text += text;
        }
    }

    pub fn id(&mut self, id: &str, is_public: bool) {
        if !self.reading.ids.contains_key(id) {
            self.reading.ids.insert(id.to_owned(), self.position());
            self.reading.public_ids.extend(is_public.then(|| id.to_owned()));
        }
    }

    pub fn link(&mut self, url: &str, is_image: bool) {
        // A link to `#` names no place.
        if !self.setting.is_unseen && url != "#" {
            // A browser drops these from a URL.
            let (url, passage) = (url.trim().replace(['\n', '\t'], ""), self.position());
            // Sphinx links a scaled picture to itself, and Hugo links a URL that is the text of a link.
            let is_same =
                |last: &Link| last.passage == passage && url::decode(&last.url) == url::decode(&url);
            self.reading.links.pop_if(|last| !last.is_image && is_same(last));
            self.reading.links.push(Link { url, is_image, passage, stands_alone: false });
        }
    }

    pub fn end_passage(&mut self) {
        let mut passage = std::mem::take(&mut self.current);
        passage.key = key(&passage.text);
        if passage.key.is_empty() {
            let (position, links) = (self.position(), self.reading.links.iter_mut().rev());
            links
                .take_while(|link| link.passage == position && !link.stands_alone)
                .for_each(|link| link.stands_alone = true);
        } else {
            self.reading.passages.push(passage);
        }
    }
}

/// The text without what generators set differently: white space, quotation marks, the kind of a dash, the
/// punctuation that ends a word, symbols such as © that are typed as several signs, and the marks around a formula.
pub fn key(text: &str) -> String {
    const SYMBOLS: [(char, &str); 9] = [
        ('©', "(c)"),
        ('®', "(r)"),
        ('™', "(tm)"),
        ('±', "+/-"),
        ('≠', "=/="),
        ('←', "<--"),
        ('½', "1/2"),
        ('¼', "1/4"),
        ('¾', "3/4"),
    ];
    let mut text = Cow::from(text);
    for (symbol, typed) in SYMBOLS.into_iter().take(if text.is_ascii() { 0 } else { usize::MAX }) {
        if text.contains(symbol) {
            text = text.replace(symbol, typed).into();
        }
    }
    let mut key = String::with_capacity(text.len());
    let is_invisible =
        |c| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe00}'..='\u{fe0f}');
    let (mut characters, mut last) = (text.chars().filter(|&c| !is_invisible(c)).peekable(), ' ');
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        match character {
            'a'..='z' => key.push(character),
            '\\' if "()[]$".contains(next) => drop(characters.next()),
            ':' if last == ':' || next == ':' => key.push(':'),
            '.' | ',' | ':' | ';' if !next.is_alphanumeric() || last == '.' => {}
            '—' if key.is_empty() => {}
            '→' => key.push('>'),
            // These may stand before the number of a pull request or a discussion.
            '!' | '?' if next.is_ascii_digit() => key.push('#'),
            '-' | '\u{2010}'..='\u{2015}' if next.is_alphanumeric() => key.push('-'),
            '-' | '\u{2000}'..='\u{2026}' | '"' | '\'' | '«' | '»' | '›' | '$' | '¶' | '🔗' | '↩' => {
            }
            // Icon fonts use these.
            '\u{e000}'..='\u{f8ff}' => {}
            _ if character.is_whitespace() => {}
            _ => key.push(character),
        }
        last = character;
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_drops_typography_and_keeps_meaning() {
        assert_eq!(key("Table 3. “It’s so” – wait… \\(x\\)"), key("Table 3 \"It's\nso\" -- wait... $x$"));
        for (one, other) in
            [("1.5", "15"), ("-1", "1"), ("a < b", "a > b"), ("✓", "✗"), ("*a*", "a"), (":::", "")]
        {
            assert_ne!(key(one), key(other));
        }
    }
}
