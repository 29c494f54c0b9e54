//! The `include::` directive and its options.

use std::borrow::Cow;
use std::path::Path;

use super::Preprocessor;
use super::line::{Line, block_macro};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::asciidoc::arguments::{named, split};
use crate::markup::asciidoc::attributes::decode;
use crate::markup::asciidoc::styles;
use crate::source::{LineRange, Selection};

/// No listing is indented further than this.
const MAX_INDENT: usize = 256;

/// Where an include stands, which decides how its lines are read.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    OwnLine,
    /// After the `|` of a table cell, so that a `|` in the file starts no cell.
    Cell,
    Diagram,
}

impl Preprocessor<'_> {
    /// Reads in the file that a line names, if it names one.
    pub(super) fn meet_include(&mut self, text: &str, line: &Line) -> bool {
        if let Some((name, target, options)) = block_macro(text).filter(|found| !found.1.is_empty()) {
            if name == "include" {
                self.include(target, options, line, Place::OwnLine);
                return true;
            }
            if styles::is_diagram(name) && self.normalizer.is_between_blocks() {
                self.normalizer.line(&Line::new(format!("[{name},{options}]"), &line.origin));
                self.normalizer.line(&Line::new("....", &line.origin));
                self.include(target, "", line, Place::Diagram);
                self.normalizer.line(&Line::new("....", &line.origin));
                return true;
            }
        }
        if self.normalizer.is_in_table()
            && let Some(at) = text.rfind("include::")
            && text[..at].trim_end().ends_with('|')
            && let Some((_, target, options)) = block_macro(&text[at..])
        {
            self.normalizer.line(&Line::new(&text[..at], &line.origin));
            self.include(target, options, &Line::new("", &line.origin.slice(at..usize::MAX)), Place::Cell);
            return true;
        }
        false
    }

    fn include(&mut self, target: &str, options: &str, directive: &Line, place: Place) {
        let at = directive.span();
        let out = &mut self.normalizer.out;
        let mut missing = None;
        let target = decode(&out.attributes.substitute(target, |name| missing = Some(name.to_owned())));
        let options = split(&out.substitute(options, directive));
        let is_optional = ["opts", "options"]
            .into_iter()
            .filter_map(|name| named(&options, name))
            .any(|list| list.split(',').any(|option| option.trim() == "optional"));
        match self.read(&target, &options, &at) {
            Ok(spans) => self.expand(&spans, &target, &options, directive, place),
            Err(fault) if is_optional && fault.code == Code::MissingInclude => {}
            Err(fault) => {
                let note = missing.map(|name| format!("the attribute `{name}` has no value"));
                let note = note.or(fault.note.clone());
                self.normalizer.out.diagnostics.push(fault.with_note(note));
                // The page shows where its content is missing, and an enclosing block keeps its shape.
                self.normalizer.line(&Line::new(at.text(), &directive.origin));
            }
        }
    }

    fn read(&mut self, target: &str, options: &[String], at: &Span) -> Result<Vec<Span>, Diagnostic> {
        let malformed = |message| Diagnostic::new(Code::BadInclude, at.clone(), message);
        if target.contains("://") {
            return Err(malformed(format!("cannot include `{target}`: a build reads no URLs")));
        }
        let items = |list: &str| -> Vec<String> {
            list.split([',', ';']).map(str::trim).filter(|item| !item.is_empty()).map(String::from).collect()
        };
        let lines = named(options, "lines").map(items).unwrap_or_default();
        let tags = named(options, "tag").or(named(options, "tags")).map(items).unwrap_or_default();
        let selection = if !lines.is_empty() {
            let range = |text: &String| {
                line_range(text)
                    .ok_or_else(|| malformed(format!("`{text}` is not a line or a range of lines")))
            };
            Selection::Lines(lines.iter().map(range).collect::<Result<_, _>>()?)
        } else if !tags.is_empty() {
            Selection::Regions(tags)
        } else {
            Selection::Whole
        };
        self.includer.include(target, &selection, at)
    }

    fn expand(&mut self, spans: &[Span], target: &str, options: &[String], directive: &Line, place: Place) {
        let extension = Path::new(target).extension().and_then(|extension| extension.to_str());
        let is_code =
            place == Place::Diagram || !matches!(extension, Some("adoc" | "asciidoc" | "asc" | "ad" | "txt"));
        let indent = named(options, "indent").and_then(|indent| indent.parse::<usize>().ok());
        let margin = indent.map(|_| margin(spans.iter().flat_map(|span| span.text().lines())));
        let outer_offset = self.normalizer.out.level_offset();
        let offset = named(options, "leveloffset");
        if let Some(offset) = offset {
            self.normalizer.separate_blocks(directive);
            self.normalizer.out.set_level_offset(offset);
        }
        for origin in spans.iter().flat_map(Span::lines) {
            if self.is_done() {
                return;
            }
            let mut text = Cow::from(origin.text().trim_end_matches('\n'));
            if let Some((indent, margin)) = indent.zip(margin) {
                text = reindent(&text, margin, indent).into();
            }
            if place == Place::Cell && text.contains('|') {
                text = text.replace('|', "\\|").into();
            }
            self.line(&Line { text, origin: origin.clone(), is_code });
        }
        if offset.is_some() {
            self.normalizer.separate_blocks(directive);
            self.normalizer.out.set_level_offset("0");
            self.normalizer.out.set_level_offset(&format!("{outer_offset:+}"));
        }
    }
}

/// The indentation that all lines with text share.
pub fn margin<'a>(lines: impl Iterator<Item = &'a str>) -> usize {
    let indents =
        lines.filter(|line| !line.trim().is_empty()).map(|line| line.len() - line.trim_ascii_start().len());
    indents.min().unwrap_or(0)
}

/// The line with `indent` spaces in place of its [`margin`].
pub fn reindent(line: &str, margin: usize, indent: usize) -> String {
    if line.trim().is_empty() { String::new() } else { " ".repeat(indent.min(MAX_INDENT)) + &line[margin..] }
}

/// Reads `7`, `2..5`, `4..` and `4..-1`.
fn line_range(text: &str) -> Option<LineRange> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let last = if matches!(last.trim(), "" | "-1") { None } else { Some(last.trim().parse().ok()?) };
    Some(LineRange { first: first.trim().parse().ok()?, last })
}
