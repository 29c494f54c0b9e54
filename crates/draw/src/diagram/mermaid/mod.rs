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
mod scanner;
mod sequence;
mod sequence_picture;
mod shape;
mod state;
mod style;
#[cfg(test)]
mod tests;
mod words;

use super::Drawing;
use super::canvas::{Canvas, spoken_name};
use super::diagnostic::{DiagramDiagnostic, Result, diagnostic, too_large};
use bindery_base::diagnostic::{Code, SourceFile, Span};
use bindery_base::tree;
use scanner::{Scanner, pattern};
use words::Words;

/// The most bytes in a description, as in Mermaid.
const MAX_LENGTH: usize = 50_000;

/// What a label may hold in Mermaid but not here: a formula, or HTML that is more than styled lines.
const BEYOND_WORDS: &str = r"\$\$.+?\$\$|<(?i-u:img\s|hr\s*/?>|/(?:ul|ol|li|dl|table|h[1-6]|pre|svg|blockquote|kbd|mark|del|ins|strike)>)";

/// Draws what follows a description's first word. Returns the names of its parts.
type Draw = fn(Scanner, &mut Header, &mut Canvas) -> Result<Vec<String>>;

/// The words that start a description, what a screen reader calls the picture, and what draws it.
const KINDS: &[(&str, &str, Draw)] = &[
    ("flowchart graph flowchart-elk", "Flowchart", |text, _, canvas| flowchart::read(text)?.draw(canvas)),
    ("stateDiagram stateDiagram-v2", "State diagram", |text, _, canvas| state::read(text)?.draw(canvas)),
    ("classDiagram classDiagram-v2", "Class diagram", |text, _, canvas| class::read(text)?.draw(canvas)),
    ("erDiagram", "Entity diagram", |text, _, canvas| entity::read(text)?.draw(canvas)),
    ("sequenceDiagram", "Sequence diagram", |text, header, canvas| {
        Ok(sequence::read(text, header)?.draw(canvas))
    }),
];

pub(super) fn draw(source: &str) -> Result<Drawing> {
    if source.len() > MAX_LENGTH {
        return Err(refusal(0, "it exceeds the limit of 50,000 bytes"));
    }
    let (text, mut header) = take_header(source)?;
    let start = text.len() - text.trim_start().len();
    let keyword = text[start..].split(|c: char| c.is_whitespace() || c == ';').next().unwrap_or("");
    let Some((_, kind, draw)) = KINDS.iter().find(|kind| kind.0.split(' ').any(|word| word == keyword))
    else {
        let known = "Bindery draws flowcharts, and sequence, state, class and entity diagrams";
        return Err(refusal(start, &format!("it starts with `{keyword}`, and {known}")));
    };
    // A sequence shows its tags as text.
    let is_shown = |found: &regex::Match| keyword != "sequenceDiagram" || found.as_str().starts_with('$');
    if let Some(found) = pattern!(BEYOND_WORDS).find_iter(&text).find(is_shown) {
        return Err(refusal(found.start(), "a label can hold no formula, and no HTML but simple styles"));
    }
    let mut canvas = Canvas::default();
    let parts = draw(Scanner { text: &text, at: start + keyword.len() }, &mut header, &mut canvas)?;
    let ((left, top), (right, _)) = canvas.bounds();
    if left == right {
        return Err(refusal(start, "it is empty"));
    }
    let title = Words::plain(&header.title.unwrap_or_default()).bold();
    title.draw(&mut canvas, ((left + right) / 2.0, top - 12.0 - title.height() / 2.0));
    let name = match &header.spoken[..] {
        [] => spoken_name(kind, parts.into_iter()),
        spoken => spoken.join(": "),
    };
    Ok(Drawing { svg: Some(canvas.finish(&name).ok_or_else(|| too_large(0))?), diagnostics: Vec::new() })
}

/// What any kind of description may say beside its picture.
#[derive(Default)]
struct Header {
    title: Option<String>,
    /// The texts of `accTitle` and `accDescr`.
    spoken: Vec<String>,
    /// Whether the setting `showSequenceNumbers` is on.
    shows_numbers: bool,
}

/// The description with spaces in place of its front matter, settings, lines of comment and accessible texts.
fn take_header(source: &str) -> Result<(String, Header)> {
    const FRONT_MATTER: &str = r"\A\s*---[ \t\r]*\n(?<front>(?s:.*?))^[ \t]*---";
    const SPOKEN: &str = r"^[ \t]*acc(?:Title|Descr)[ \t]*(?::(?<line>.*)|\{(?<block>[^}]*)\})";
    let aside = pattern!("(?m)", FRONT_MATTER, r"|[ \t]*%%\{(?s:.*?)\}%%|^[ \t]*%%.*|", SPOKEN);
    let (mut text, mut header) = (source.replace('\r', " "), Header::default());
    for found in aside.captures_iter(source) {
        let (whole, part) = (found.get_match(), |name| found.name(name).map(|part| part.as_str()));
        if let Some(front) = part("front") {
            header.title = yaml(front, 0)?.get("title").and_then(|title| title.text().ok()).map(String::from);
        }
        if let Some((_, value)) = whole.as_str().split_once("showSequenceNumbers") {
            header.shows_numbers = value.trim_start_matches(['"', '\'', ':', ' ']).starts_with("true");
        }
        header.spoken.extend(part("line").or(part("block")).map(bindery_base::html::squeeze));
        text.replace_range(whole.range(), &" ".repeat(whole.len()));
    }
    Ok((text, header))
}

fn yaml(text: &str, offset: usize) -> Result<tree::Node> {
    let file = SourceFile::new("", text);
    tree::parse_yaml(&Span::whole(&file)).map_err(|error| refusal(offset, &error.message))
}

/// A refusal is only a warning, since Mermaid itself may well draw the description.
fn refusal(offset: usize, reason: &str) -> DiagramDiagnostic {
    diagnostic(Code::Unsupported, offset, format!("cannot draw this Mermaid diagram: {reason}"))
}

fn not_understood(offset: usize) -> DiagramDiagnostic {
    refusal(offset, "this is not understood")
}
