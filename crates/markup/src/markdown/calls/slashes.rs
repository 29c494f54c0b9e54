//! The blocks of PyMdown Extensions that lie between two lines of slashes: `/// note | Title` … `///`.

use super::{Found, Line, Meaning, Written, body_between, lines};
use bindery_base::bytes;
use bindery_base::config::{Config, Dialect};
use bindery_base::source::Expanded;

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    if !config.has_dialect(Dialect::MkDocs) || !bytes::contains(text.text(), "///") {
        return Vec::new();
    }
    let mut found: Vec<Found> = Vec::new();
    // The outermost block that is open: its call, its slashes, and where it and its body start.
    let mut open: Option<(Written, usize, usize, usize)> = None;
    for line in lines(text.text()).filter(|line| !line.is_fenced) {
        let (content, end) = (line.text.trim(), line.start + line.text.trim_end().len());
        let slashes = content.len() - content.trim_start_matches('/').len();
        match &mut open {
            None if slashes >= 3 => {
                open = opening(text, line, slashes).map(|call| (call, slashes, end - content.len(), end))
            }
            Some((_, own, ..)) if *own == slashes && slashes == content.len() => {
                let Some((mut call, _, start, body)) = open.take() else { continue };
                call.body = Some(body_between(text, body..line.start));
                add(&mut found, start..end, call, text.text());
            }
            // Options stand directly below the first line, and are indented.
            Some((call, _, start, body))
                if *body + 1 == line.start && is_option(line, *start, text.text()) =>
            {
                let (name, value) = content.split_once(':').unwrap_or((content, ""));
                let name = if name == "type" { "kind" } else { name };
                call.options
                    .insert(0, (name.to_owned(), value.trim().trim_matches(['"', '\'']).to_lowercase()));
                *body = end;
            }
            _ => {}
        }
    }
    found
}

fn opening(text: &Expanded, line: Line, slashes: usize) -> Option<Written> {
    let (content, end) = (line.text.trim(), line.start + line.text.trim_end().len());
    let (name, title) = content[slashes..].split_once('|').unwrap_or((&content[slashes..], ""));
    let (name, title) = (name.trim(), title.trim());
    if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
        return None;
    }
    let component = match name {
        "tab" | "details" | "admonition" => name,
        "html" | "define" | "caption" | "figure-caption" | "table-caption" => "group",
        _ => "admonition",
    };
    let mut call = Written::new(component, true, text.span(end - content.len()..end));
    call.options.extend((component != name).then(|| ("kind".to_owned(), name.to_owned())));
    call.title = (!title.is_empty() && component != "group").then(|| text.excerpt(end - title.len()..end));
    Some(call)
}

fn is_option(line: Line, block_start: usize, text: &str) -> bool {
    let margin = text[..block_start].rsplit('\n').next().map_or(0, str::len);
    line.text.len() - line.text.trim_start_matches(' ').len() >= margin + 4 && line.text.contains(':')
}

/// A tab joins the set that ends just before it, unless it says `new: true`.
fn add(found: &mut Vec<Found>, range: std::ops::Range<usize>, call: Written, text: &str) {
    if call.name != "tab" {
        return found.push(Found { range, meaning: call.into() });
    }
    let is_new = call.options.iter().any(|(name, value)| name == "new" && value == "true");
    match found.last_mut() {
        Some(Found { range: before, meaning: Meaning::Call(set) })
            if set.name == "tabs" && !is_new && text[before.end..range.start].trim().is_empty() =>
        {
            before.end = range.end;
            set.parts.push(call);
        }
        _ => {
            let set = Written::new("tabs", true, call.span.clone());
            found.push(Found { range, meaning: Written { parts: vec![call], ..set }.into() });
        }
    }
}
