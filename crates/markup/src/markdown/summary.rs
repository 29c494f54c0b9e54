//! `SUMMARY.md`, as mdBook reads it: links in nested lists, in parts under headings.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::scan::scan;
use super::{Nested, attributes, directives};
use crate::Context;
use crate::components::Output;
use bindery_base::config::Dialect;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::html::squeeze;
use bindery_base::source::MAX_NESTING;
use bindery_model::{Reference, Summary, SummaryEntry, Target, front_matter};

pub fn compile(source: &Span, context: Context) -> Summary {
    let (text, mut document) = directives::expand(&front_matter::split(source).rest, context);
    let nested = Nested::within(context, 0);
    let is_mkdocs = context.config.has_dialect(Dialect::MkDocs);
    let text = if is_mkdocs {
        scan(&text, &nested, &mut Output::default()).respelled()
    } else {
        Cow::Borrowed(&text)
    };
    let mut entries: Vec<SummaryEntry> = Vec::new();
    // The number of the entry that comes after the last `---`.
    let mut separated = None;
    let mut comments = Vec::new();
    let mut lists = 0usize;
    // Text goes to the last entry's title.
    let mut in_title = false;
    let mut is_first_block = true;
    for (event, range) in Parser::new_ext(text.text(), Options::empty()).into_offset_iter() {
        let is_separated = separated == Some(entries.len());
        let entry = |is_part| SummaryEntry {
            title: String::new(),
            link: None,
            is_part,
            is_separated,
            is_item: lists > 0,
            depth: lists.clamp(1, MAX_NESTING) - 1,
        };
        match event {
            // The file's own title.
            Event::Start(Tag::Heading { .. }) if std::mem::take(&mut is_first_block) => {}
            Event::Start(tag @ (Tag::Heading { .. } | Tag::Item)) => {
                entries.push(entry(tag != Tag::Item));
                in_title = true;
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                if !in_title {
                    entries.push(entry(false));
                }
                let target =
                    Some(dest_url).filter(|url| !url.is_empty()).map(|url| Target::Url(url.into_string()));
                let link = target.map(|target| Reference { target, span: text.span(range) });
                if let Some(entry) = entries.last_mut() {
                    entry.link = link;
                }
                (in_title, is_first_block) = (true, false);
            }
            Event::Start(Tag::List(_)) => (lists, in_title, is_first_block) = (lists + 1, false, false),
            Event::End(TagEnd::List(_)) => lists -= 1,
            Event::End(TagEnd::Heading(_) | TagEnd::Link | TagEnd::Item) => in_title = false,
            Event::Text(words) if &*words == "]" && text.text()[range.end..].starts_with('(') => {
                let message = "this is no link, so the navigation leaves its page out";
                let diagnostic = Diagnostic::new(Code::Syntax, text.span(range), message);
                document.diagnostics.push(
                    diagnostic.with_help("put a path that holds a space between `<` and `>`".to_owned()),
                );
                entries.last_mut().into_iter().filter(|_| in_title).for_each(|entry| entry.title.push(']'));
            }
            Event::Html(html) | Event::InlineHtml(html) if html.trim_start().starts_with("<!--") => {
                let length =
                    text.text()[range.start..].find("-->").map_or(range.len(), |end| end + "-->".len());
                comments.push(text.span(range.start..range.start + length));
            }
            Event::Text(words) | Event::Code(words) | Event::InlineHtml(words) if in_title => {
                entries.last_mut().into_iter().for_each(|entry| entry.title += &words);
            }
            Event::Rule if lists == 0 => separated = Some(entries.len()),
            Event::SoftBreak if in_title => {
                entries.last_mut().into_iter().for_each(|entry| entry.title.push(' '))
            }
            _ => {}
        }
    }
    for entry in &mut entries {
        let attributes = attributes::trailing(&entry.title).filter(|_| entry.is_part);
        entry.title = squeeze(&entry.title[..attributes.map_or(entry.title.len(), |(length, _)| length)]);
    }
    Summary { entries, comments, diagnostics: document.diagnostics }
}
