//! Tables whose columns are given by runs of `=`.

use std::ops::Range;

use super::block::Parser;
use super::table::{Cell, Ruled, cell_body};
use super::{SyntaxError, Table};
use bindery_base::text::range_in;

pub fn is_top(line: &str) -> bool {
    is_rule(line, '=') && line.contains(' ')
}

fn is_rule(line: &str, fill: char) -> bool {
    line.starts_with(fill) && line.chars().all(|c| c == fill || c == ' ')
}

pub fn read(parser: &mut Parser) {
    let rest = &parser.lines[parser.at..];
    let mut borders = (1..rest.len()).filter(|&at| is_rule(rest[at], '='));
    // The first border is the last if a blank line follows it. Otherwise it ends the header.
    let bottom =
        borders.next().and_then(|at| if parser.peek(at + 1).is_empty() { Some(at) } else { borders.next() });
    let Some(bottom) = bottom else {
        let lines = parser.take_while(|line| !line.is_empty());
        let message = "this table needs a bottom border, with a blank line after it";
        return parser.end_table(lines, Err(SyntaxError { at: lines[0], message }));
    };
    parser.at += bottom + 1;
    parser.end_table(&rest[..=bottom], parse(&rest[..=bottom]));
}

fn parse<'a>(lines: &[&'a str]) -> Result<Table<'a>, SyntaxError<'a>> {
    let ruled: Vec<Ruled> = lines.iter().map(|line| Ruled::new(line)).collect();
    let columns = runs(lines[0]);
    let single: Vec<Range<usize>> = (0..columns.len()).map(|column| column..column + 1).collect();
    let mut table = Table { top: lines[0], ..Table::default() };
    // Each row has a cell in every column, however short its line.
    let most_cells = 10_000 + 4 * lines.iter().map(|line| line.len()).sum::<usize>();
    if columns.len() * lines.len() > most_cells {
        return Err(SyntaxError { at: lines[0], message: "this table has far more cells than text" });
    }
    let mut start = 1;
    for (at, line) in ruled.iter().enumerate().skip(1) {
        let is_border = is_rule(line.text, '=');
        if is_border || is_rule(line.text, '-') {
            let message = "this rule does not line up with the columns of the table";
            let spans = spans(line.text, &columns).ok_or(SyntaxError { at: line.text, message })?;
            table.rows.push(row(&ruled[start..at], &columns, &spans)?);
            start = at + 1;
            if is_border && start < lines.len() {
                table.header_rows = table.rows.len();
            }
        } else if !line.slice(columns[0].clone()).is_empty() {
            if start < at {
                table.rows.push(row(&ruled[start..at], &columns, &single)?);
            }
            start = at;
        } else if start == at && line.text.is_empty() {
            start += 1;
        }
    }
    Ok(table)
}

/// Where the runs of a rule lie.
fn runs(rule: &str) -> Vec<Range<usize>> {
    rule.split_ascii_whitespace().map(|run| range_in(rule, run)).collect()
}

/// The columns that each run of a rule joins.
fn spans(rule: &str, columns: &[Range<usize>]) -> Option<Vec<Range<usize>>> {
    let mut next = 0;
    let spans = runs(rule).into_iter().map(|run| {
        let first =
            Some(next).filter(|&first| columns.get(first).is_some_and(|column| column.start == run.start))?;
        next += 1 + columns[first..].iter().position(|column| column.end == run.end)?;
        Some(first..next)
    });
    spans.collect::<Option<_>>().filter(|_| next == columns.len())
}

fn row<'a>(
    lines: &[Ruled<'a>],
    columns: &[Range<usize>],
    spans: &[Range<usize>],
) -> Result<Vec<Cell<'a>>, SyntaxError<'a>> {
    let cell = |span: &Range<usize>| {
        // The last column has no right edge.
        let margin = columns
            .get(span.end)
            .map_or(usize::MAX..usize::MAX, |next| columns[span.end - 1].end..next.start);
        if let Some(at) = lines.iter().map(|line| line.slice(margin.clone())).find(|text| !text.is_empty()) {
            return Err(SyntaxError { at, message: "this text lies between two columns of the table" });
        }
        Ok(Cell {
            body: cell_body(lines, columns[span.start].start..margin.start),
            columns: span.len(),
            rows: 1,
        })
    };
    spans.iter().map(cell).collect()
}
