//! A site's own components, written as tags: `<Listing caption="…">…</Listing>`.

use std::ops::Range;

use super::{Found, Meaning, Written, body_between, lines, pair, read_arguments, stands_alone};
use crate::site_components;
use bindery_base::config::Config;
use bindery_base::source::Expanded;

/// No tag is longer. It bounds the search for its end.
const LONGEST: usize = 8192;

struct Tag<'a> {
    range: Range<usize>,
    name: &'a str,
    arguments: &'a str,
    is_end: bool,
}

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    if config.site.components.is_empty() {
        return Vec::new();
    }
    let source = text.text();
    let mut tags: Vec<Tag> = Vec::new();
    for line in lines(source).filter(|line| !line.is_fenced) {
        let mut is_in_code = false;
        for (at, mark) in line.text.match_indices(['<', '`']) {
            let is_after_last = tags.last().is_none_or(|last| last.range.end <= line.start + at);
            is_in_code ^= mark == "`" && is_after_last && !line.text[..at].ends_with('`');
            if mark == "<" && is_after_last && !is_in_code {
                tags.extend(tag(source, line.start + at, config));
            }
        }
    }
    let ends =
        pair(tags.iter().map(|tag| (if tag.arguments.ends_with('/') { "" } else { tag.name }, tag.is_end)));
    let (mut found, mut next) = (Vec::new(), 0);
    while let Some(tag) = tags.get(next) {
        let end = ends.get(&next).copied();
        next = end.unwrap_or(next) + 1;
        let range = tag.range.start..tags[next - 1].range.end;
        let mut call = Written::new(tag.name, stands_alone(source, &range), text.span(tag.range.clone()));
        read_arguments(tag.arguments.trim_end_matches('/'), &mut call);
        for (_, value) in &mut call.options {
            *value = html_escape::decode_html_entities(value).into_owned();
        }
        call.body = end.map(|end| body_between(text, tag.range.end..tags[end].range.start));
        found.extend((!tag.is_end).then(|| Found { range, meaning: Meaning::Call(Box::new(call)) }));
    }
    found
}

fn tag<'a>(text: &'a str, start: usize, config: &Config) -> Option<Tag<'a>> {
    let window = &text[start + 1..text.floor_char_boundary(start + LONGEST)];
    let named = window.strip_prefix('/').unwrap_or(window);
    let (name, rest) = named.split_at(named.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c))?);
    if !site_components::defines(config, name) || !rest.starts_with([' ', '\t', '\n', '/', '>']) {
        return None;
    }
    let mut quote = None;
    let length = rest.find(|c: char| {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c == '>'
    })?;
    let end = start + 1 + window.len() - rest.len() + length + 1;
    Some(Tag { range: start..end, name, arguments: &rest[..length], is_end: named.len() < window.len() })
}
