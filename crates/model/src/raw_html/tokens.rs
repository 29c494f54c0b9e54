//! HTML's tokens, through html5gum.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span as TokenSpan, Tokenizer};

pub enum Token {
    /// Text, with its character references decoded.
    Text(String),
    Start(Tag),
    End(String),
    Comment(String),
    /// A script, a style sheet or a declaration.
    Verbatim,
    /// The start of a tag or comment that would swallow what follows, and which of those it is.
    Unclosed(&'static str),
}

#[derive(Default)]
pub struct Tag {
    pub name: String,
    /// Name, value and position.
    pub attributes: Vec<(String, String, Range<usize>)>,
    pub is_self_closing: bool,
}

type Located = (Token, Range<usize>);

pub fn read(html: &str, is_placeholder: &dyn Fn(&str) -> bool) -> Vec<Located> {
    let mut tokens = Vec::new();
    let mut start = 0;
    // The tokenizer starts again after each element whose content holds no tags.
    while start < html.len() {
        start = read_from(html, start, is_placeholder, &mut tokens);
    }
    tokens
}

/// Returns where to go on.
fn read_from(
    html: &str,
    start: usize,
    is_placeholder: &dyn Fn(&str) -> bool,
    tokens: &mut Vec<Located>,
) -> usize {
    let mut read = start;
    for (token, range) in tokenize(html, start) {
        let written = html.get(range.clone()).unwrap_or("");
        read = read.max(range.end);
        match token {
            Token::Comment(_) if !written.starts_with("<!--") && written.ends_with('>') => {
                tokens.push((Token::Verbatim, range))
            }
            Token::Comment(_) if !written.ends_with("-->") && !written.ends_with("--!>") => {
                return unclosed("comment", html, range.start, tokens);
            }
            Token::Start(tag)
                if !written.contains('=') && !tag.is_self_closing && is_placeholder(&tag.name) =>
            {
                tokens.push((Token::Text(written.to_owned()), range));
            }
            Token::Start(tag) if matches!(&*tag.name, "script" | "style" | "textarea") => {
                let (end_tag, is_text) = (format!("/{}", tag.name), tag.name == "textarea");
                let names_it = |at: &usize| {
                    html.get(at + 1..at + 1 + end_tag.len())
                        .is_some_and(|name| name.eq_ignore_ascii_case(&end_tag))
                };
                let end = html[read..].match_indices('<').map(|(at, _)| read + at).find(names_it);
                tokens.push((Token::Start(tag), range));
                let inside = read..end.unwrap_or(html.len());
                let text =
                    || Token::Text(html_escape::decode_html_entities(&html[inside.clone()]).into_owned());
                tokens.push((if is_text { text() } else { Token::Verbatim }, inside.clone()));
                return inside.end;
            }
            token => tokens.push((token, range)),
        }
    }
    match html[read..].find('<') {
        Some(at) if !html[read..].ends_with('>') || html[read..].contains('=') => {
            unclosed("tag", html, read + at, tokens)
        }
        _ => html.len(),
    }
}

/// Shows all from `at` on as text.
fn unclosed(what: &'static str, html: &str, at: usize, tokens: &mut Vec<Located>) -> usize {
    tokens.push((Token::Unclosed(what), at..html.len()));
    html.len()
}

fn tokenize(html: &str, start: usize) -> impl Iterator<Item = Located> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut open: Option<(Tag, usize)> = None;
    let emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, at: TokenSpan<usize>| {
        let range = start + at.start..start + at.end;
        match event {
            CallbackEvent::OpenStartTag { name } => {
                open = Some((Tag { name: text(name), ..Tag::default() }, range.start))
            }
            CallbackEvent::AttributeName { name } => {
                open.as_mut()?.0.attributes.push((text(name), String::new(), range))
            }
            CallbackEvent::AttributeValue { value } => {
                let attribute = open.as_mut()?.0.attributes.last_mut()?;
                (attribute.1, attribute.2) = (text(value), range);
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let (tag, first) = open.take()?;
                return Some((Token::Start(Tag { is_self_closing: self_closing, ..tag }), first..range.end));
            }
            CallbackEvent::EndTag { name } => return Some((Token::End(text(name)), range)),
            CallbackEvent::String { value } => return Some((Token::Text(text(value)), range)),
            CallbackEvent::Comment { value } => return Some((Token::Comment(text(value)), range)),
            CallbackEvent::Doctype { .. } | CallbackEvent::ProcessingInstruction { .. } => {
                return Some((Token::Verbatim, range));
            }
            CallbackEvent::Error(_) => {}
        }
        None
    });
    Tokenizer::new_with_emitter(&html[start..], emitter).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    #[test]
    fn tokens_are_in_order_and_no_word_is_lost() {
        let mut random = fastrand::Rng::with_seed(21);
        let sample =
            "<p id=\"a\">é &amp; b</p><!-- c --><script>1<2</script><file> <img src='x' alt=y/><?x?>";
        for _ in 0..3000 {
            let html = mutate(&mut random, sample) + " last";
            let tokens = read(&html, &|name| name == "file");
            assert!(tokens.is_sorted_by_key(|token| token.1.start), "{html}");
            assert!(tokens.iter().all(|token| html.get(token.1.clone()).is_some()), "{html}");
            assert!(tokens.last().is_some_and(|token| html[token.1.clone()].ends_with("last")), "{html}");
        }
    }
}
