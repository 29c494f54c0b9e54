//! Mermaid descriptions. What is not understood is refused, so that no picture is drawn wrongly.
//!
//! `flowchart`, `state`, `class` and `entity` each read a description into a `graph`, which `layout` arranges.
//! A `sequence` lays itself out.

mod class;
mod edges;
mod entity;
mod flowchart;
mod graph;
mod layout;
mod sequence;
mod sequence_picture;
mod shape;
mod state;
#[cfg(test)]
mod tests;
mod words;

use std::sync::LazyLock;

use regex::Regex;

use super::Drawing;
use super::canvas::{Canvas, spoken_name};
use crate::diagram::diagnostic::{DiagramDiagnostic, Result, diagnostic, too_large};
use bindery_base::diagnostic::Code;
use words::Words;

/// As in Mermaid.
const MAX_LENGTH: usize = 50_000;

/// Draws what follows a description's first word, which starts at an offset. Returns the names of its parts.
type Draw = fn(&str, usize, &mut Canvas) -> Result<Vec<String>>;

/// The words that start a description, what a screen reader calls the picture, and what draws it.
const KINDS: &[(&[&str], &str, Draw)] = &[
    (&["flowchart", "graph", "flowchart-elk"], "Flowchart", |text, at, canvas| {
        flowchart::read(text, at)?.draw(canvas)
    }),
    (&["stateDiagram", "stateDiagram-v2"], "State diagram", |text, at, canvas| {
        state::read(text, at)?.draw(canvas)
    }),
    (&["classDiagram", "classDiagram-v2"], "Class diagram", |text, at, canvas| {
        class::read(text, at)?.draw(canvas)
    }),
    (&["erDiagram"], "Entity diagram", |text, at, canvas| entity::read(text, at)?.draw(canvas)),
    (&["sequenceDiagram"], "Sequence diagram", |text, at, canvas| Ok(sequence::read(text, at)?.draw(canvas))),
];

/// A pattern that is compiled once. Unicode's `\w` is slow to compile, so it stands only for names that authors choose.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
use pattern;

pub(super) fn draw(source: &str) -> Result<Drawing> {
    if source.len() > MAX_LENGTH {
        return Err(refusal(0, "it exceeds the limit of 50,000 bytes"));
    }
    let (text, header) = take_header(source);
    let start = text.len() - text.trim_start().len();
    let keyword = text[start..].split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or("");
    let Some((_, kind, draw)) = KINDS.iter().find(|kind| kind.0.contains(&keyword)) else {
        let known = "Bindery draws flowcharts, and sequence, state, class and entity diagrams";
        return Err(refusal(start, &format!("it starts with `{keyword}`, and {known}")));
    };
    let mut canvas = Canvas::default();
    let parts = draw(&text, start + keyword.len(), &mut canvas)?;
    if parts.is_empty() {
        return Err(refusal(start, "it is empty"));
    }
    if let Some(title) = header.title {
        let ((left, top), (right, _)) = canvas.bounds();
        let title = Words::read(title).bold();
        title.draw(&mut canvas, ((left + right) / 2.0, top - 12.0 - title.height() / 2.0));
    }
    let name = match &header.spoken[..] {
        [] => spoken_name(kind, parts.into_iter()),
        spoken => spoken.iter().map(|text| bindery_base::html::squeeze(text)).collect::<Vec<_>>().join(": "),
    };
    Ok(Drawing { svg: Some(canvas.finish(&name).ok_or_else(|| too_large(0))?), diagnostics: Vec::new() })
}

/// What any kind of description may say beside its picture.
#[derive(Default)]
struct Header<'a> {
    title: Option<&'a str>,
    /// `accTitle` and `accDescr`.
    spoken: Vec<&'a str>,
}

/// The description with spaces in place of its front matter, settings, comments and accessible texts.
fn take_header(source: &str) -> (String, Header<'_>) {
    static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
        let front_matter = r"\A\s*---[ \t]*\n(?<front>(?s:.*?))^[ \t]*---";
        let spoken = r"^[ \t]*acc(?:Title|Descr)[ \t]*(?::(?<line>.*)|\{(?<block>[^}]*)\})";
        Regex::new(&format!(r"(?m){front_matter}|%%\{{(?s:.*?)\}}%%|(?:^|[ \t;])%%.*|{spoken}"))
            .expect("the pattern is valid")
    });
    let mut header = Header::default();
    let text = ASIDE.replace_all(source, |found: &regex::Captures| {
        let part = |name| found.name(name).map(|part| &source[part.range()]);
        let title =
            part("front").and_then(|front| front.lines().find_map(|line| line.strip_prefix("title:")));
        header.title = title.map(|title| title.trim().trim_matches('\'')).or(header.title);
        header.spoken.extend(part("line").or(part("block")));
        " ".repeat(found[0].len())
    });
    (text.into_owned(), header)
}

/// The lines from an offset on that are not blank, without the white space around them, and where each starts.
fn lines(text: &str, start: usize) -> impl Iterator<Item = (usize, &str)> {
    let trimmed = text[start..].lines().map(str::trim).filter(|line| !line.is_empty());
    trimmed.map(|line| (line.as_ptr().addr() - text.as_ptr().addr(), line))
}

/// The first word of a statement, and the rest.
fn keyword(statement: &str) -> (&str, &str) {
    statement.split_once(char::is_whitespace).map_or((statement, ""), |(word, rest)| (word, rest.trim()))
}

/// Only a warning: Mermaid itself may well draw it.
fn refusal(offset: usize, reason: &str) -> DiagramDiagnostic {
    diagnostic(Code::Unsupported, offset, format!("cannot draw this Mermaid diagram: {reason}"))
}

fn not_understood(offset: usize) -> DiagramDiagnostic {
    refusal(offset, "this is not understood")
}
