//! Markdown's tables.

use std::ops::Range;

use pulldown_cmark::Alignment as Written;

use super::attributes;
use super::writer::Writer;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_model::{Alignment, Anchor, Attributes, Cell, Definition, Kind, TablePart};

/// The table being written.
#[derive(Default)]
pub struct Table {
    alignments: Vec<Written>,
    /// For each column, the kind of symbol that its cells define.
    symbols: Vec<Option<String>>,
    in_head: bool,
    column: usize,
    /// Where the last cell ended.
    cell_end: usize,
}

impl Writer<'_> {
    pub fn table(&mut self, alignments: Vec<Written>, range: Range<usize>) {
        self.table = Table { symbols: vec![None; alignments.len()], alignments, ..Table::default() };
        self.out.open_at(Kind::Table(Box::default()), self.span(range));
        self.children();
        // The body that the head opened, and the table.
        self.out.close();
        self.out.close();
    }

    pub fn table_head(&mut self, range: Range<usize>) {
        self.table.in_head = true;
        self.out.open(Kind::Rows(TablePart::Head));
        self.row(range);
        self.out.close();
        self.table.in_head = false;
        self.out.open(Kind::Rows(TablePart::Body));
    }

    pub fn row(&mut self, range: Range<usize>) {
        self.table.column = 0;
        self.block(Kind::Row, range.clone());
        let rest = self.source.text().get(self.table.cell_end..range.end).unwrap_or("");
        let lost = rest.trim_start_matches(|c: char| c == '|' || c.is_whitespace());
        if !lost.is_empty() {
            let start = range.end - lost.len();
            let message =
                format!("this cell lies past the header's {} columns, and is not shown", self.table.column);
            let diagnostic =
                Diagnostic::new(Code::Syntax, self.span(start..start + lost.trim_end().len()), message);
            self.out
                .report(diagnostic.with_help("write `\\|` for a bar within a cell, in code too".to_owned()));
        }
    }

    pub fn cell(&mut self, range: Range<usize>) {
        let (column, is_header) = (self.table.column, self.table.in_head);
        (self.table.column, self.table.cell_end) = (column + 1, range.end);
        let across = match self.table.alignments.get(column) {
            Some(Written::Center) => Alignment::Center,
            Some(Written::Right) => Alignment::End,
            _ => Alignment::Start,
        };
        self.out.open(Kind::Cell(Cell { is_header, across, ..Cell::DATA }));
        let found = attributes::trailing(self.written(&range));
        let found = found.filter(|(_, attributes)| attributes.symbol.is_some() || attributes.id.is_some());
        let mut attributes = self.children_and_attributes(range.start, found);
        if let Some(kind) = self.table.symbols.get_mut(column) {
            if is_header {
                *kind = attributes.symbol.take();
            } else {
                attributes.symbol = attributes.symbol.or(kind.clone());
            }
        }
        let name = || attributes.name.unwrap_or_else(|| self.out.children().plain_text());
        let symbol = attributes.symbol.map(|kind| Definition { name: name(), kind });
        let symbol = symbol.filter(|symbol| !symbol.name.is_empty());
        let id = attributes.id.or_else(|| Some(symbol.as_ref()?.name.replace(' ', "-")));
        let anchor = id.map(|id| Anchor { symbol, ..Anchor::new(id, self.span(range)) });
        self.out.close_with(Attributes { anchor, ..Attributes::default() });
    }
}
