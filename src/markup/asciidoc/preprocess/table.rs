//! What a table's attributes must say for the parser to read its cells as Asciidoctor does.

use std::sync::LazyLock;

use regex::Regex;

use super::line::Line;
use super::output::Output;
use crate::diagnostic::Code;
use crate::markup::asciidoc::arguments::{named, split};

/// The parser makes each column before it reads a cell, and counts lines from the top for each cell.
const MAX_COLUMNS: usize = 1024;
const MAX_CELLS: usize = 65_536;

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
    pub fn write(mut self, is_nested: bool, out: &mut Output) {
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
        let (is_psv, usual) = match (named(&attributes, "format"), &delimiter[..1]) {
            (Some("csv"), _) | (None, ",") => (false, ","),
            (Some("dsv"), _) | (None, ":") => (false, ":"),
            (Some("tsv"), _) => (false, "\t"),
            (_, "!") if is_nested => (true, "!"),
            _ => (true, "|"),
        };
        let own = named(&attributes, "separator").filter(|separator| !separator.is_empty());
        let separator = own.map_or(usual, |own| if own == "\\t" { "\t" } else { own });
        // A cell is parsed on its own, so the parser cannot tell that this table lies in one.
        if own.is_none() && usual == "!" {
            out.generated("[separator=!]\n", &self.delimiter.origin);
        }
        // The parser finds no columns then, and shows nothing.
        if let Some(first) = self.lines.iter_mut().find(|line| !line.text.is_empty())
            && is_psv
            && !first.text.contains(separator)
        {
            out.report(
                Code::Syntax,
                first.span(),
                format!("a table's first cell needs a `{separator}` before it"),
            );
            first.text = format!("{separator}{}", first.text).into();
        }
        let declared =
            named(&attributes, "cols").map(|list| declared_columns(&out.attributes.substitute(list, |_| {})));
        let wrapped =
            (is_psv && declared.is_none()).then(|| wrapped_first_row(&self.lines, separator)).flatten();
        if let Some(columns) = wrapped {
            out.generated(&format!("[cols={columns}]\n"), &self.delimiter.origin);
        }
        if declared.or(wrapped) > Some(MAX_COLUMNS) {
            out.exhaust(&self.delimiter, "1,024 columns in a table");
        }
        out.generated("\n", &self.delimiter.origin);
        out.part(delimiter, &self.delimiter);
        let mut cells = 0usize;
        for line in &self.lines {
            let started =
                if is_psv { columns(&line.text, separator) } else { line.text.split(separator).count() };
            cells = cells.saturating_add(started);
            if cells > MAX_CELLS {
                return out.exhaust(line, "65,536 cells in a table");
            }
            for (index, text) in line.text.split(separator).enumerate() {
                if index > 0 || !is_psv {
                    out.start_run(line);
                }
                out.weigh(text, true, line);
            }
            out.line(&line.text, line, false);
        }
    }
}

/// How many columns a `cols` attribute asks for: `3`, `1,2a` or `3*,1`.
fn declared_columns(list: &str) -> usize {
    let list = list.replace(char::is_whitespace, "");
    let count = |column: &str| column.split_once('*').and_then(|(count, _)| count.parse().ok()).unwrap_or(1);
    list.parse().unwrap_or_else(|_| list.split([',', ';']).map(count).fold(0, usize::saturating_add))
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
    let width = |before: &str| {
        let has_count = before.bytes().rev().take(8).any(|byte| byte == b'+' || byte == b'*');
        has_count.then(|| SPECIFIER.captures(before))??.get(1)?.as_str().parse().ok()
    };
    let cells = texts.into_iter().filter(|before| !before.ends_with('\\'));
    cells.map(|before| width(before).unwrap_or(1)).fold(0, usize::saturating_add)
}
