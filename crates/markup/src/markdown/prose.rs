//! Plain text, and the `[symbol]` links that stand in it.

use std::ops::Range;
use std::sync::Arc;

use pulldown_cmark::{CowStr, Event};

use super::autolink::Starts;
use super::fold_label;
use super::foreign::Suspects;
use super::writer::Writer;
use bindery_base::config::{Config, Dialect};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_model::{Footnote, Kind, SymbolForm};

const LONGEST_SYMBOL: usize = 256;

/// What the writer keeps track of in running text.
pub struct Prose {
    pub urls: Starts,
    pub suspects: Suspects,
    /// The default scope of symbol links.
    pub scope: Option<Arc<str>>,
    /// Text from here to the end of its heading or cell is attributes, not words.
    pub cut: usize,
    /// How many links and `<code>` elements are open. Within them, text makes no link.
    pub unlinkable: usize,
    /// The words in angle brackets that were kept as text, since the last heading began.
    pub tags_as_text: Vec<String>,
    /// The offsets of dollars, and of marks in URLs, that the parser took for markup.
    pub misread: Vec<usize>,
}

impl Prose {
    pub fn new(text: &str, scope: Option<&str>, config: &Config) -> Self {
        Prose {
            urls: Starts::find(text, config.site.markdown.short_links.is_some()),
            suspects: Suspects::find(text, config),
            scope: scope.map(Arc::from),
            cut: usize::MAX,
            unlinkable: 0,
            tags_as_text: Vec::new(),
            misread: Vec::new(),
        }
    }
}

/// Whether this may stand beside a symbol's brackets: a space, punctuation or nothing.
pub fn is_boundary(neighbour: Option<char>) -> bool {
    // Scripts that are written without spaces.
    neighbour.is_none_or(|c| !c.is_alphanumeric() || c >= '\u{2e80}')
}

impl<'a> Writer<'a> {
    pub fn prose(&mut self, text: CowStr<'a>, range: Range<usize>) {
        if let Some(diagnostic) = Diagnostic::false_heading(&text, '#', || self.span(range.clone()))
            && diagnostic.span.column() == 1
        {
            self.out.report(diagnostic);
        }
        self.report_foreign(&range);
        if &*text == "]" {
            self.report_false_link(range.start);
        }
        if let Some(marks) = self.own_punctuation(&text, &range) {
            return self.out.text(&marks);
        }
        let end = self.prose.cut.min(range.end);
        let shown = if end < range.end { text.get(..end - range.start).unwrap_or(&text) } else { &text };
        let settings = self.settings();
        if (self.has(Dialect::MkDocs) || settings.block_attributes || settings.emoji)
            && self.material_text(shown, range.start..end)
        {
            return;
        }
        if self.prose.unlinkable > 0 {
            self.out.text(shown);
        } else if shown == "[" {
            if self.brackets(range.start).is_none() {
                self.out.text("[");
            }
        } else {
            self.text_with_urls(shown, range.start..end);
        }
    }

    /// Reports the bracket at `close` if a URL in parentheses follows it, though the parser has made no link.
    fn report_false_link(&mut self, close: usize) {
        let (before, after) = self.source.text().split_at(close);
        let is_url = ["](https://", "](http://"].iter().any(|start| after.starts_with(start));
        let line =
            before[before.floor_char_boundary(close.saturating_sub(LONGEST_SYMBOL))..].rsplit('\n').next();
        if is_url && !before.ends_with('\\') && line.is_some_and(|line| !line.contains("\\[")) {
            let help = "a link's text cannot hold another link or a footnote, and its URL no space or lone parenthesis";
            let message = "this looks like a link, and is shown as text";
            self.out
                .report(Diagnostic::new(Code::Syntax, self.span(close..close + 2), message).with_help(help));
        }
    }

    /// The site's own marks for `text`, if that is what the parser has made of plain quotes, hyphens or dots.
    fn own_punctuation(&self, text: &str, range: &Range<usize>) -> Option<String> {
        let marks = &self.settings().punctuation;
        marks.first_key_value()?;
        let is_plain = self.written(range).bytes().all(|byte| b"\"'-.".contains(&byte));
        let own = |c: char| marks.get(&c).cloned().unwrap_or_else(|| c.to_string());
        (is_plain && !text.is_ascii()).then(|| text.chars().map(own).collect())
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
            return self.footnote_of_no_text(label, open..end);
        }
        let is_set_apart = is_boundary(before.chars().next_back()) && is_boundary(after.chars().next());
        let is_emoji = inside.starts_with(':') && inside.ends_with(':') && !inside.starts_with("::");
        if !is_set_apart
            || is_emoji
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
            let (event, range) = self.events.peek(events)?;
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
        if code_spans > 0 && events > 2 {
            return None;
        }
        self.events.skip_to(end);
        let target =
            self.symbol(&name, if code_spans == 1 { SymbolForm::Code } else { SymbolForm::Brackets });
        self.out.open(Kind::link(target, self.span(open..end)));
        if code_spans == 1 {
            self.out.text_in(Kind::Code, &name)
        } else {
            self.out.text(&name)
        }
        self.out.close();
        Some(())
    }

    /// Meets `[^label]` where the parser knows no text for it. A pattern such as `[^a-z]` stays text.
    fn footnote_of_no_text(&mut self, label: &str, range: Range<usize>) -> Option<()> {
        let span = self.span(range.clone());
        if self.nested.has_footnote(label) {
            self.events.skip_to(range.end);
            let mark = Footnote { name: Some(fold_label(label)), number: None };
            self.out.leaf_at(Kind::FootnoteMark(Box::new(mark)), span);
            return Some(());
        }
        let text = self.source.text();
        let has_footnotes = !self.lifted.footnotes.is_empty();
        let is_word = label.len() > 3 && label.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let is_ranges =
            label.trim_matches('_').as_bytes().chunks(3).all(|chunk| matches!(chunk, [_, b'-', _]));
        let is_repeated = text[range.end..].starts_with(['*', '+', '?', '{']);
        let follows_word =
            text[..range.start].ends_with(|c: char| c.is_alphanumeric() || ".,;:!?)`*\"”".contains(c));
        if label.parse::<u16>().is_ok()
            || is_word && !is_ranges && (has_footnotes || follows_word && !is_repeated)
        {
            let message = format!("the footnote `{label}` has no text");
            self.out.report(Diagnostic::new(Code::UndefinedFootnote, span, message).about(label));
        }
        None
    }
}
