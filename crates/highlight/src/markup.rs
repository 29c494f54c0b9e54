//! Styled pieces as HTML, with line numbers, marked lines and callouts, none of which adds text.

use std::fmt::Write;

use super::token::Token;
use bindery_base::html::{escape, push_escaped};
use bindery_model::Listing;

/// Appends the listing's `<pre>`. `url` gives the page that a token links to.
pub fn write(listing: &Listing, tokens: &[Token], url: impl Fn(Token) -> Option<String>, out: &mut String) {
    match escape(&listing.language.to_lowercase()) {
        name if name.is_empty() => out.push_str(r#"<pre class="listing" tabindex="0"><code>"#),
        name => {
            _ = write!(
                out,
                r#"<pre class="listing" data-lang="{name}" tabindex="0"><code class="language-{name}"#
            );
            listing.classes.iter().for_each(|class| out.extend([" ", &escape(class)]));
            out.push_str("\">");
        }
    }
    let lines = || tokens.split_inclusive(|token| token.text.ends_with('\n'));
    let wrappers = LineWrappers::new(listing, lines().count());
    let mut callouts = listing.callouts.iter().peekable();
    let mut hidden = listing.hidden.iter().peekable();
    let mut spans = Spans { out, open: "" };
    for (index, line) in lines().enumerate() {
        hidden.next_if(|(after, _)| *after == index).into_iter().for_each(|(_, text)| spans.hidden(text));
        if let Some(wrappers) = &wrappers {
            wrappers.open(index, spans.closed());
        }
        let has_callout = callouts.peek().is_some_and(|callout| callout.0 <= index + 1);
        let mut line_break = None;
        for &(mut token) in line {
            if has_callout && let Some(text) = token.text.strip_suffix('\n') {
                token.text = text;
                line_break = Some(token.style.class());
            }
            match url(token) {
                Some(url) => spans.link(token, &url),
                None => spans.text(token.style.class(), token.text),
            }
        }
        while let Some((_, number)) = callouts.next_if(|callout| callout.0 <= index + 1) {
            _ = write!(
                spans.closed(),
                r#"<span class="callout" data-n="{number}" role="img" aria-label="Callout {number}"></span>"#
            );
        }
        if let Some(class) = line_break {
            spans.text(class, "\n");
        }
        if wrappers.is_some() {
            spans.closed().push_str("</span>");
        }
    }
    hidden.for_each(|(_, text)| spans.hidden(text));
    spans.closed().push_str("</code></pre>");
}

/// Writes text in spans, keeping one open for as long as the class stays the same.
struct Spans<'a> {
    out: &'a mut String,
    open: &'static str,
}

impl Spans<'_> {
    fn text(&mut self, class: &'static str, text: &str) {
        if class != self.open && !text.is_empty() {
            self.closed();
            if !class.is_empty() {
                self.out.extend(["<span class=\"", class, "\">"]);
            }
            self.open = class;
        }
        push_escaped(self.out, text);
    }

    fn link(&mut self, token: Token, url: &str) {
        let (class, url, text) = (token.style.class(), escape(url), escape(token.text));
        _ = write!(self.closed(), r#"<a href="{url}" class="{class}">{text}</a>"#);
    }

    /// The theme's script puts these lines in the element when the reader asks for them.
    fn hidden(&mut self, lines: &str) {
        _ = write!(self.closed(), r#"<span class="hidden-lines" data-text="{}"></span>"#, escape(lines));
    }

    /// The output, with no span open.
    fn closed(&mut self) -> &mut String {
        if !std::mem::take(&mut self.open).is_empty() {
            self.out.push_str("</span>");
        }
        self.out
    }
}

/// The element around each line of a listing that has numbers or marks.
struct LineWrappers {
    first: Option<usize>,
    /// Digits in the last number. Numbers are padded to it, which aligns them with no inline style.
    width: usize,
    marked: Vec<bool>,
}

impl LineWrappers {
    fn new(listing: &Listing, lines: usize) -> Option<Self> {
        if listing.first_line.is_none() && listing.marked.is_empty() {
            return None;
        }
        let mut ranges: Vec<_> = listing.marked.iter().collect();
        ranges.sort_by_key(|range| range.start());
        let mut ranges = ranges.into_iter().peekable();
        let is_marked = |line: usize| {
            while ranges.next_if(|range| *range.end() < line).is_some() {}
            ranges.peek().is_some_and(|range| range.contains(&line))
        };
        let last = listing.first_line.unwrap_or(1).saturating_add(lines.saturating_sub(1));
        let marked = (1..=lines).map(is_marked).collect();
        Some(LineWrappers { first: listing.first_line, width: last.to_string().len(), marked })
    }

    fn open(&self, index: usize, out: &mut String) {
        out.push_str(if self.marked[index] {
            r#"<span class="line marked""#
        } else {
            r#"<span class="line""#
        });
        if let Some(first) = self.first {
            _ = write!(out, r#" data-n="{:1$}""#, first.saturating_add(index), self.width);
        }
        out.push('>');
    }
}
