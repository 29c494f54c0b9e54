//! A table's cells in their rows and columns, for formats that need every place accounted for.

use std::ops::Range;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::{Cell, Element, Kind, Node, Nodes, TablePart};

/// HTML's own bound on a span.
const WIDEST_CELL: usize = 1000;
/// A table may have so many places, and so many more for each of its cells.
const FREE_PLACES: usize = 10_000;
const PLACES_PER_CELL: usize = 100;

pub struct Grid<'a> {
    pub columns: usize,
    pub rows: Vec<Row<'a>>,
    /// What stands in the table but in no cell, such as its title.
    pub strays: Vec<Node<'a>>,
}

pub struct Row<'a> {
    pub element: Element<'a>,
    pub part: TablePart,
    /// The row has one place for each column.
    pub places: Vec<Place<'a>>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// A cell's first place. Its spans are cut to what is free.
    Cell(Element<'a>, Cell),
    /// The place is part of the cell to the left.
    Beside,
    /// The place is part of a cell above.
    Below,
    Empty,
}

impl<'a> Grid<'a> {
    /// A table whose spans or uneven rows would take too many places is reported at its own span, or else at `near`.
    /// Its grid has no columns, and all that its cells hold is strays.
    pub fn of(table: Element<'a>, near: &Span, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut grid = Grid { columns: 0, rows: Vec::new(), strays: Vec::new() };
        // Each row with its part, how many rows of its group follow, and its cells.
        let mut rows = Vec::new();
        for group in grid.select(table.children(), |kind| matches!(kind, Kind::Rows(_))) {
            let Kind::Rows(part) = *group.kind() else { continue };
            let own = grid.select(group.children(), |kind| matches!(kind, Kind::Row));
            for (&row, below) in own.iter().zip((0..own.len()).rev()) {
                rows.push((
                    row,
                    part,
                    below,
                    grid.select(row.children(), |kind| matches!(kind, Kind::Cell(_))),
                ));
            }
        }
        let cells = || rows.iter().flat_map(|(.., cells)| cells);
        let most_columns = (FREE_PLACES + PLACES_PER_CELL * cells().count()) / rows.len().max(1);
        // For each column, the row before which a cell from above ends.
        let mut taken_until = Vec::new();
        for (y, &(element, part, below, ref own)) in rows.iter().enumerate() {
            let Some(places) = place_row(own, y..y + below + 1, most_columns, &mut taken_until) else {
                let message = "this table exceeds the limit of 100 columns × rows for each cell, so its cells are shown in a line";
                diagnostics.push(Diagnostic::new(Code::Limit, table.span().unwrap_or(near).clone(), message));
                let contents = cells().flat_map(|cell| cell.children().chain([Node::Text(" ")]));
                grid.strays.extend(contents);
                return Grid { columns: 0, rows: Vec::new(), ..grid };
            };
            grid.columns = grid.columns.max(places.len());
            grid.rows.push(Row { element, part, places });
        }
        grid.rows.iter_mut().for_each(|row| row.places.resize(grid.columns, Place::Empty));
        grid
    }

    /// The nodes of the wanted kind. The others are strays.
    fn select(&mut self, nodes: Nodes<'a>, is_wanted: fn(&Kind) -> bool) -> Vec<Element<'a>> {
        let mut wanted = Vec::new();
        for node in nodes {
            match node {
                Node::Element(element) if is_wanted(element.kind()) => wanted.push(element),
                _ => self.strays.push(node),
            }
        }
        wanted
    }
}

/// Places the cells of the first of the rows that they may span, unless that takes too many columns.
fn place_row<'a>(
    cells: &[Element<'a>],
    Range { start: y, end: height }: Range<usize>,
    most_columns: usize,
    taken_until: &mut Vec<usize>,
) -> Option<Vec<Place<'a>>> {
    let mut places: Vec<Place> =
        taken_until.iter().map(|&end| if end > y { Place::Below } else { Place::Empty }).collect();
    let mut x = 0;
    for &element in cells {
        let Kind::Cell(cell) = *element.kind() else { continue };
        let is_free = |x: &usize| matches!(places.get(*x), None | Some(Place::Empty));
        x = (x..).find(is_free).unwrap_or(x);
        let columns = (x..x + usize::from(cell.columns).clamp(1, WIDEST_CELL)).take_while(is_free).count();
        if x + columns > most_columns {
            return None;
        }
        let rows = (cell.rows as usize).clamp(1, height - y);
        places.resize(places.len().max(x + columns), Place::Empty);
        taken_until.resize(places.len(), 0);
        places[x..x + columns].fill(Place::Beside);
        places[x] = Place::Cell(element, Cell { columns: columns as u16, rows: rows as u32, ..cell });
        taken_until[x..x + columns].fill(y + rows);
        x += columns;
    }
    Some(places)
}
