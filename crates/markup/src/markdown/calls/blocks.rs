//! MkDocs' blocks, whose bodies are indented: `!!! note`, `??? note` and `=== "Tab"`.

use super::{Found, Line, Meaning, Written, lines};
use crate::markdown::directives::container_prefix;
use bindery_base::bytes;
use bindery_base::config::{Config, Dialect};
use bindery_base::source::Expanded;
use bindery_base::text::capitalize;

const INDENT: usize = 4;
const MARKS: [&str; 3] = ["!!!", "???", "==="];

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    if !config.has_dialect(Dialect::MkDocs) || !MARKS.iter().any(|mark| bytes::contains(text.text(), mark)) {
        return Vec::new();
    }
    let lines: Vec<Line> = lines(text.text()).collect();
    let mut found: Vec<Found> = Vec::new();
    // Where the last set of tabs ended, and the margin that it had.
    let mut set: Option<(usize, String)> = None;
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        next += 1;
        if line.is_fenced || memchr::memchr3(b'!', b'?', b'=', line.text.as_bytes()).is_none() {
            continue;
        }
        let margin = container_prefix(line.text);
        let start = line.start + margin.len();
        let Some((mut call, starts_set)) = opening(text, start, line.text[margin.len()..].trim_end()) else {
            continue;
        };
        let body = body_lines(&lines[next..], &margin);
        next += body.len();
        let end = lines[next - 1].start + lines[next - 1].text.trim_end().len();
        let mut inside = text.excerpt(start..start);
        body.into_iter().for_each(|range| inside.push_from(text, range));
        call.body = Some(inside);
        if call.name != "tab" {
            found.push(Found { range: start..end, meaning: Meaning::Call(Box::new(call)) });
            continue;
        }
        let follows =
            |(before, own): &(usize, String)| *own == margin && is_blank(&text.text()[*before..start]);
        if let Some(Found { range, meaning: Meaning::Call(tabs) }) =
            found.last_mut().filter(|_| !starts_set && set.as_ref().is_some_and(follows))
        {
            range.end = end;
            tabs.parts.push(call);
        } else {
            let tabs = Written::new("tabs", true, call.span.clone());
            found.push(Found {
                range: start..end,
                meaning: Meaning::Call(Box::new(Written { parts: vec![call], ..tabs })),
            });
        }
        set = Some((end, margin));
    }
    found
}

/// The call that a line opens, and whether it is a tab that starts a new set.
fn opening(text: &Expanded, start: usize, line: &str) -> Option<(Written, bool)> {
    let mark = MARKS.into_iter().find(|mark| line.starts_with(mark))?;
    let rest = line[mark.len()..].trim_start_matches(if mark == "!!!" { &[][..] } else { &['+', '!'] });
    let flags = &line[mark.len()..line.len() - rest.len()];
    let (words, title) = match rest.split_once('"') {
        Some((words, title)) => (words, Some(title.strip_suffix('"')?)),
        None => (rest, None),
    };
    let mut classes: Vec<String> = words.split_whitespace().map(str::to_lowercase).collect();
    let is_word = |word: &String| word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    let is_complete = if mark == "===" {
        classes.is_empty() && title.is_some()
    } else {
        !classes.is_empty() || mark == "???" && title.is_some()
    };
    if !is_complete || !classes.iter().all(is_word) {
        return None;
    }
    let name = match mark {
        "!!!" => "admonition",
        "???" => "details",
        _ => "tab",
    };
    let mut call = Written::new(name, true, text.span(start..start + line.len()));
    let end = start + line.len() - 1;
    call.title = title.filter(|title| !title.is_empty()).map(|title| text.excerpt(end - title.len()..end));
    let mut set = |name: &str, value: String| call.options.push((name.to_owned(), value));
    match mark {
        "!!!" if title == Some("") => {
            set("kind", classes.remove(0));
            set("label", String::new());
        }
        "!!!" => set("kind", classes.remove(0)),
        "???" => {
            set("open", flags.contains('+').to_string());
            set("summary", classes.first().map_or_else(String::new, |kind| capitalize(kind)));
        }
        _ => {}
    }
    call.classes = classes;
    Some((call, flags.contains('!')))
}

/// The lines that are indented beyond `margin`, each without that indentation. Blank ones at the end are left out.
fn body_lines(lines: &[Line], margin: &str) -> Vec<std::ops::Range<usize>> {
    let columns = |text: &str| {
        text.chars()
            .fold(0, |column, c| if c == '\t' { column + INDENT - column % INDENT } else { column + 1 })
    };
    let (wanted, quotes) = (columns(margin) + INDENT, margin.matches('>').count());
    let (mut body, mut kept) = (Vec::new(), 0);
    for line in lines {
        let end = line.start + line.text.len();
        let mut left = quotes;
        let is_margin = |c: char| {
            c == ' ' || c == '\t' || c == '>' && left.checked_sub(1).map(|fewer| left = fewer).is_some()
        };
        let content = line.text.trim_start_matches(is_margin);
        let indentation = &line.text[..line.text.len() - content.len()];
        if content.trim().is_empty() && left == 0 {
            body.push(end - content.len()..end);
        } else if let Some(cut) =
            (1..=indentation.len()).find(|&cut| columns(&indentation[..cut]) >= wanted).filter(|_| left == 0)
        {
            body.push(line.start + cut..end);
            kept = body.len();
        } else {
            break;
        }
    }
    body.truncate(kept);
    body
}

fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || c == '>')
}
