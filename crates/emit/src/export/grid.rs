//! A table's cells in their rows and columns, for formats that need every place accounted for.

use bindery_model::{Cell, Element, Kind, Node, Nodes, TablePart};

/// HTML's own bound on a span.
const WIDEST_CELL: usize = 1000;

pub struct Grid<'a> {
    pub columns: usize,
    pub rows: Vec<Row<'a>>,
    /// What stands in the table but in no cell, such as its title.
    pub strays: Vec<Node<'a>>,
}

pub struct Row<'a> {
    pub element: Element<'a>,
    pub part: TablePart,
    /// One for each column.
    pub places: Vec<Place<'a>>,
}

#[derive(Clone, Copy)]
pub enum Place<'a> {
    /// A cell's first place. Its spans are cut to what is free.
    Cell(Element<'a>, Cell),
    /// Part of the cell to the left.
    Beside,
    /// Part of a cell above.
    Below,
    Empty,
}

impl<'a> Grid<'a> {
    pub fn of(table: Element<'a>) -> Self {
        let mut grid = Grid { columns: 0, rows: Vec::new(), strays: Vec::new() };
        for group in grid.select(table.children(), |kind| matches!(kind, Kind::Rows(_))) {
            let Kind::Rows(part) = *group.kind() else { continue };
            let rows = grid.select(group.children(), |kind| matches!(kind, Kind::Row));
            // For each column, the row before which a cell from above ends.
            let mut taken_until = Vec::new();
            for (y, &element) in rows.iter().enumerate() {
                let cells = grid.select(element.children(), |kind| matches!(kind, Kind::Cell(_)));
                let places = place_row(&cells, y, rows.len(), &mut taken_until);
                grid.columns = grid.columns.max(places.len());
                grid.rows.push(Row { element, part, places });
            }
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

fn place_row<'a>(
    cells: &[Element<'a>],
    y: usize,
    height: usize,
    taken_until: &mut Vec<usize>,
) -> Vec<Place<'a>> {
    let mut places: Vec<Place> =
        taken_until.iter().map(|&end| if end > y { Place::Below } else { Place::Empty }).collect();
    let mut x = 0;
    for &element in cells {
        let Kind::Cell(cell) = *element.kind() else { continue };
        let is_free = |x: &usize| matches!(places.get(*x), None | Some(Place::Empty));
        x = (x..).find(is_free).unwrap_or(x);
        let columns = (x..x + usize::from(cell.columns).clamp(1, WIDEST_CELL)).take_while(is_free).count();
        let rows = (cell.rows as usize).clamp(1, height - y);
        places.resize(places.len().max(x + columns), Place::Empty);
        taken_until.resize(places.len(), 0);
        places[x..x + columns].fill(Place::Beside);
        places[x] = Place::Cell(element, Cell { columns: columns as u16, rows: rows as u32, ..cell });
        taken_until[x..x + columns].fill(y + rows);
        x += columns;
    }
    places
}
