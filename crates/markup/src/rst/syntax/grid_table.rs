//! Tables drawn with `+`, `-` and `|`.

use std::collections::BTreeSet;

use super::block::Parser;
use super::table::{Cell, Ruled, cell_body};
use super::{SyntaxError, Table};

/// Whether the line runs from `+` to `+` and is drawn with `fill`.
pub fn is_border(line: &str, fill: u8) -> bool {
    matches!(line.as_bytes(), [b'+', first, inner @ .., last, b'+']
        if *first == fill && *last == fill && !inner.is_empty() && inner.iter().all(|&byte| byte == fill || byte == b'+'))
}

pub fn read(parser: &mut Parser) {
    let lines = parser.take_while(|line| line.starts_with(['+', '|']));
    parser.end_table(lines, parse(lines));
}

/// The lines and columns of a cell's borders.
#[derive(Clone, Copy)]
struct Frame {
    top: usize,
    left: usize,
    bottom: usize,
    right: usize,
}

fn parse<'a>(lines: &[&'a str]) -> Result<Table<'a>, SyntaxError<'a>> {
    let last = lines.len() - 1;
    if last < 2 || !is_border(lines[last], b'-') {
        return Err(SyntaxError { at: lines[last], message: "this table has no bottom border" });
    }
    let grid: Vec<Ruled> = lines.iter().map(|line| Ruled::new(line)).collect();
    let width = lines[0].len();
    if let Some(line) =
        grid.iter().find(|line| line.columns.len() != width || !line.text.ends_with(['+', '|']))
    {
        return Err(SyntaxError {
            at: line.text,
            message: "the right border of the table is out of line here",
        });
    }
    let mut header_rules = (0..last).filter(|&at| is_border(lines[at], b'='));
    let header_rule = header_rules.next();
    if let Some(second) = header_rules.next() {
        return Err(SyntaxError { at: lines[second], message: "a table may have only one rule of `=`" });
    }
    let frames = frames(&grid, header_rule).map_err(|at| SyntaxError {
        at: lines[at],
        message: "a cell under this line of the table is not closed",
    })?;

    let edges = |sides: fn(&Frame) -> [usize; 2]| {
        Vec::from_iter(frames.iter().flat_map(sides).collect::<BTreeSet<_>>())
    };
    let (rows, columns) =
        (edges(|frame| [frame.top, frame.bottom]), edges(|frame| [frame.left, frame.right]));
    let index = |edges: &[usize], edge| edges.partition_point(|&each| each < edge);
    let mut table = Table {
        top: lines[0],
        rows: (1..rows.len()).map(|_| Vec::new()).collect(),
        header_rows: header_rule.map_or(0, |rule| index(&rows, rule)),
    };
    for Frame { top, left, bottom, right } in frames {
        table.rows[index(&rows, top)].push(Cell {
            body: cell_body(&grid[top + 1..bottom], left + 1..right),
            columns: index(&columns, right) - index(&columns, left),
            rows: index(&rows, bottom) - index(&rows, top),
        });
    }
    Ok(table)
}

/// The cells in reading order, or else the line below which they do not fill the table.
fn frames(grid: &[Ruled], header_rule: Option<usize>) -> Result<Vec<Frame>, usize> {
    let (last_line, last_column) = (grid.len() - 1, grid[0].columns.len() - 1);
    let mut tracer = Tracer { grid, header_rule, steps: 16 * grid.len() * grid[0].columns.len() };
    // For each column of characters, the line down to which cells cover it.
    let mut covered = vec![0; last_column];
    let mut corners = BTreeSet::from([(0, 0)]);
    let mut frames = Vec::new();
    while let Some((top, left)) = corners.pop_first() {
        if top == last_line || left == last_column || top < covered[left] {
            continue;
        }
        let Some(frame) = tracer.frame(top, left) else { continue };
        if covered[left..frame.right].iter().any(|&line| line != top) {
            return Err(top);
        }
        covered[left..frame.right].fill(frame.bottom);
        corners.extend([(top, frame.right), (frame.bottom, left)]);
        frames.push(frame);
    }
    covered.into_iter().min().filter(|&line| line < last_line).map_or(Ok(frames), Err)
}

/// Follows the borders of cells.
struct Tracer<'g> {
    grid: &'g [Ruled<'g>],
    header_rule: Option<usize>,
    /// How many more characters it may look at, so that a maze of `+` costs no more than a table.
    steps: usize,
}

impl Tracer<'_> {
    /// The smallest frame with this top left corner.
    fn frame(&mut self, top: usize, left: usize) -> Option<Frame> {
        for right in left + 1..self.grid[0].columns.len() {
            match self.at(top, right)? {
                b'-' => continue,
                b'+' => {}
                _ => return None,
            }
            for bottom in top + 1..self.grid.len() {
                let frame = Frame { top, left, bottom, right };
                match self.at(bottom, right)? {
                    b'+' if self.is_closed(frame) => return Some(frame),
                    b'+' | b'|' => {}
                    _ => break,
                }
            }
        }
        None
    }

    /// Whether the bottom and left sides are drawn.
    fn is_closed(&mut self, Frame { top, left, bottom, right }: Frame) -> bool {
        self.at(bottom, left) == Some(b'+')
            && (left + 1..right).all(|column| matches!(self.at(bottom, column), Some(b'+' | b'-')))
            && (top + 1..bottom).all(|line| matches!(self.at(line, left), Some(b'+' | b'|')))
    }

    fn at(&mut self, line: usize, column: usize) -> Option<u8> {
        self.steps = self.steps.checked_sub(1)?;
        let byte = self.grid[line].columns[column];
        Some(if byte == b'=' && self.header_rule == Some(line) { b'-' } else { byte })
    }
}
