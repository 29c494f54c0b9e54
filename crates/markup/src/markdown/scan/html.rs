//! The rows for angle brackets: a site's components as tags, and HTML that would swallow the Markdown after it.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{INDENT, Leaf, Line, LineKind};
use super::{Found, Meaning, Scan};
use crate::markdown::calls::paired::{self, Form, Tag};
use crate::markdown::html::element_name;
use crate::site_components;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::source::Expanded;
use bindery_model::raw_html;

/// The body of a component may be indented, and so may the tags in it.
pub const TAG_LINES: &[LineKind] =
    &[LineKind::Text, LineKind::Continuation, LineKind::HtmlStart, LineKind::Html, LineKind::IndentedCode];

/// The tag of a component starts no block of HTML.
pub fn line_of_component<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    tag(scan, scan.range(line.text).start).map(|_| scan.blocks.start(line, Leaf::None))
}

/// `<Listing caption="…">` or `</Listing>`.
pub fn tag_of_component<'a>(scan: &mut Scan<'a>, line: Line<'a>, at: usize) -> Option<usize> {
    let may_be_in_body = || scan.tags.last().is_some_and(|last| last.form != Form::Alone);
    let tag = tag(scan, at).filter(|_| line.kind != LineKind::IndentedCode || may_be_in_body())?;
    let end = tag.range.end;
    scan.skip_to(end);
    scan.tags.push(tag);
    Some(end)
}

pub fn calls_of_components(source: &Expanded, tags: &[Tag]) -> impl Iterator<Item = Found> {
    paired::calls(source, tags).filter(|(tag, ..)| tag.form != Form::End).map(|(_, range, mut call)| {
        for (_, value) in &mut call.options {
            *value = html_escape::decode_html_entities(value).into_owned();
        }
        Found { range, meaning: call.into() }
    })
}

fn tag<'a>(scan: &Scan<'a>, start: usize) -> Option<Tag<'a>> {
    let window = &scan.text[start + 1..scan.text.floor_char_boundary(start + paired::LONGEST_TAG)];
    let named = window.strip_prefix('/').unwrap_or(window);
    let (name, rest) = named.split_at(named.find(|c: char| !c.is_alphanumeric() && !"-_".contains(c))?);
    if !site_components::defines(scan.nested.context.config, name)
        || !rest.starts_with([' ', '\t', '\n', '/', '>'])
    {
        return None;
    }
    let mut quote = None;
    let (arguments, _) = rest.split_once(|c: char| {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') => quote = Some(c),
            _ => {}
        }
        quote.is_none() && c == '>'
    })?;
    let form = match () {
        _ if named.len() < window.len() => Form::End,
        _ if arguments.ends_with('/') => Form::Alone,
        _ => Form::Start,
    };
    Some(Tag {
        range: start..scan.range(arguments).end + 1,
        name,
        arguments: arguments.trim_end_matches('/'),
        form,
    })
}

/// A line is text if it starts with a word such as `<file>`, or with a comment or script that never ends.
pub fn never_closed<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let (at, name) = (scan.range(line.text).start, element_name(&line.text[1..]));
    let is_open = |name| scan.end_tags.last(scan.text, name).is_none_or(|end| end < at);
    let unclosed = match &*name {
        _ if !scan.nested.keeps_html => return None,
        _ if scan.end_tags.is_word(scan.text, line.text) => {
            let after = line.text.split_once('>')?.1.trim_start();
            let is_element = raw_html::swallows(&name) && (after.is_empty() || after.starts_with('<'));
            is_element.then(|| format!("`<{name}>`"))
        }
        "script" | "style" | "textarea" | "pre" if is_open(&name) => Some(format!("`<{name}>`")),
        _ if line.is_comment && is_open("-->") => Some("comment".into()),
        _ => return None,
    };
    scan.respell(&line.text[..0], "\\");
    scan.blocks.start(line, Leaf::Paragraph);
    if let Some(what) = unclosed {
        let (range, message) =
            (at..at + name.len().max(3) + 1, format!("this {what} is never closed, and is shown as text"));
        let diagnostic = Diagnostic::new(Code::Syntax, scan.source.span(range.clone()), message);
        scan.found.push(Found { range, meaning: Meaning::Diagnostic(diagnostic) });
    }
    Some(())
}

/// What follows `<div markdown>` is Markdown, which the parser believes after a blank line.
pub fn markdown_attribute<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    static END_OF_TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?:^| )markdown(?:="?(?:1|block|span)"?)?(?: [^<>]*)?>"#).expect("a valid pattern")
    });
    let text = Some(&line.text[line.verbatim.len()..]).filter(|text| text.contains("markdown"))?;
    for tag in END_OF_TAG.find_iter(text) {
        let rest = &text[tag.end()..];
        let is_followed = || scan.ahead().next().is_some_and(|it| it.is_inside && !it.line.text.is_empty());
        if !rest.is_empty() {
            scan.respell(&rest[..0], format!("\n{0}\n{0}", line.prefix()));
        } else if is_followed() {
            scan.respell(rest, format!("\n{}", line.prefix()));
        }
        scan.blocks.start(line, if rest.is_empty() { Leaf::None } else { Leaf::Paragraph });
    }
    END_OF_TAG.is_match(text).then_some(())
}

/// A block of HTML ends where its elements are closed. The parser believes so after a blank line.
pub fn closed_block<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"<(/?)([A-Za-z][A-Za-z0-9-]*)(?:[^<>]*/>)?").expect("a valid pattern"));
    let depth = |tag: regex::Captures| match &tag[1] {
        _ if tag[0].ends_with("/>") || raw_html::is_void(&tag[2].to_ascii_lowercase()) => 0,
        "" => 1,
        _ => -1,
    };
    let above = if line.kind == LineKind::HtmlStart { 0 } else { scan.mkdocs.open_elements };
    scan.mkdocs.open_elements = above + TAG.captures_iter(line.text).map(depth).sum::<isize>();
    let is_closed =
        scan.mkdocs.open_elements <= 0 && line.text.ends_with('>') && scan.blocks.ends_at_blank_line();
    let is_markdown =
        |below: Line| below.indent < INDENT && !below.text.is_empty() && !below.text.starts_with('<');
    (is_closed && scan.ahead().next().is_some_and(|it| it.is_inside && is_markdown(it.line))).then(|| {
        scan.respell(&line.text[line.text.len()..], format!("\n{}", line.prefix()));
        scan.blocks.end_leaf();
    })
}
