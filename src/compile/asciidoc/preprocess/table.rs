//! What a table's attributes must say for the parser to read its cells as Asciidoctor does.

use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use super::output::Output;
use crate::compile::asciidoc::arguments::{named, split};
use crate::diagnostic::Code;

/// Ends with a cell's specifier, such as `2+^.>a`. Its groups are the number of columns and `+` or `*`.
static SPECIFIER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:^|[ \t])(?:([0-9]*)(?:\.[0-9]+)?([*+]))?[<^>]?(?:\.[<^>])?[a-z]?$")
        .expect("a valid pattern")
});

/// A table that is held back until its end, since its first row may decide its attributes.
pub struct OpenTable {
    metadata: Vec<Line<'static>>,
    delimiter: Line<'static>,
    pub lines: Vec<Line<'static>>,
}

impl OpenTable {
    pub fn new(metadata: Vec<Line<'static>>, delimiter: &Line) -> Self {
        OpenTable { metadata, delimiter: delimiter.to_static(), lines: Vec::new() }
    }

    /// Writes all but the closing delimiter. `is_nested` within a table cell.
    pub fn write(self, is_nested: bool, out: &mut Output) {
        let mut attributes = Vec::new();
        for line in &self.metadata {
            let list = line.text.strip_prefix('[').and_then(|list| list.strip_suffix(']')).unwrap_or("");
            match list.split_once("cols=\"").filter(|(_, rest)| !rest.contains('"')) {
                Some((before, _)) => {
                    out.report(Code::Syntax, line.span(), "`cols` has no closing quote, and is ignored");
                    out.part(&format!("[{}]", before.trim_end_matches([',', ' '])), line);
                }
                None => {
                    attributes.extend(split(list));
                    out.part(&line.text, line);
                }
            }
        }
        let delimiter = self.delimiter.text.trim_ascii_end();
        if named(&attributes, "format").map_or(delimiter.starts_with(['|', '!']), |format| format == "psv") {
            let mut separator = named(&attributes, "separator").filter(|separator| !separator.is_empty());
            // A cell is parsed on its own, so the parser cannot tell that this table lies in one.
            if separator.is_none() && is_nested && delimiter.starts_with('!') {
                out.generated("[separator=!]\n", &self.delimiter.origin);
                separator = Some("!");
            }
            if named(&attributes, "cols").is_none()
                && let Some(columns) = wrapped_first_row(&self.lines, separator.unwrap_or("|"))
            {
                out.generated(&format!("[cols={columns}]\n"), &self.delimiter.origin);
            }
        }
        out.part(delimiter, &self.delimiter);
        self.lines.iter().for_each(|line| out.line(&line.text, line, false));
    }
}

/// The columns of a first row that runs over several lines; the parser counts those of one line. The row
/// ends at the next line that starts with a cell.
fn wrapped_first_row(lines: &[Line], separator: &str) -> Option<usize> {
    let mut lines = lines.iter().map(|line| &*line.text).skip_while(|line| line.is_empty());
    let first = columns(lines.next()?, separator);
    let starts_with_cell = |line: &str| {
        let before = line.split_once(separator).map(|(before, _)| before.trim_start());
        before.is_some_and(|before| SPECIFIER.find(before).is_some_and(|found| found.len() == before.len()))
    };
    let more = lines.take_while(|line| !starts_with_cell(line)).map(|line| columns(line, separator));
    let more = more.fold(0, usize::saturating_add);
    (more > 0).then(|| first.saturating_add(more))
}

/// How many columns the cells take that start on this line.
fn columns(line: &str, separator: &str) -> usize {
    let mut texts: Vec<_> = line.split(separator).collect();
    texts.pop();
    let width = |before: &str| SPECIFIER.captures(before)?.get(1)?.as_str().parse().ok();
    let cells = texts.into_iter().filter(|before| !before.ends_with('\\'));
    cells.map(|before| width(before).unwrap_or(1)).fold(0, usize::saturating_add)
}
