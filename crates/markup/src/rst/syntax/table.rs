//! What grid tables and simple tables share: their result, and lines measured in columns.

use std::borrow::Cow;
use std::ops::Range;

use super::block::Parser;
use super::lines::{dedented, trimmed};
use super::{Block, Lines, SyntaxError, width};

#[derive(Debug, Default, PartialEq)]
pub struct Table<'a> {
    /// Its first line.
    pub top: &'a str,
    /// The cells that start in each row.
    pub rows: Vec<Vec<Cell<'a>>>,
    pub header_rows: usize,
}

#[derive(Debug, PartialEq)]
pub struct Cell<'a> {
    pub body: Lines<'a>,
    pub columns: usize,
    pub rows: usize,
}

/// A line as it looks in an editor, where a wide character takes two columns and an accent none.
pub(super) struct Ruled<'a> {
    pub text: &'a str,
    /// One byte for each column: the character if it is ASCII.
    pub columns: Cow<'a, [u8]>,
    /// Where each column starts in the text; empty if the text is ASCII.
    offsets: Vec<usize>,
}

impl<'a> Ruled<'a> {
    pub fn new(text: &'a str) -> Self {
        if text.is_ascii() {
            return Ruled { text, columns: text.as_bytes().into(), offsets: Vec::new() };
        }
        let (mut columns, mut offsets) = (Vec::new(), Vec::new());
        for (at, c) in text.char_indices() {
            for _ in 0..width::of_character(c) {
                columns.push(if c.is_ascii() { c as u8 } else { b'?' });
                offsets.push(at);
            }
        }
        Ruled { text, columns: columns.into(), offsets }
    }

    /// The text in some columns, without trailing spaces.
    pub fn slice(&self, columns: Range<usize>) -> &'a str {
        let offset = |column: usize| match self.offsets.get(column) {
            _ if column == 0 => 0,
            Some(&offset) => offset,
            None if self.offsets.is_empty() => column.min(self.text.len()),
            None => self.text.len(),
        };
        self.text[offset(columns.start)..offset(columns.end)].trim_end()
    }
}

/// The text of a rectangle, as the body of a cell.
pub(super) fn cell_body<'a>(lines: &[Ruled<'a>], columns: Range<usize>) -> Lines<'a> {
    let lines: Lines = lines.iter().map(|line| line.slice(columns.clone())).collect();
    dedented(trimmed(&lines)).collect()
}

impl<'a> Parser<'_, 'a> {
    /// Adds the table that `lines` were read as, or else the lines themselves.
    pub(super) fn end_table(&mut self, lines: &[&'a str], table: Result<Table<'a>, SyntaxError<'a>>) {
        match table {
            Ok(table) => {
                self.blocks.push(Block::Table(table));
                self.expect_blank("this line follows a table, with no blank line before it");
            }
            Err(error) => {
                self.report(error.at, error.message);
                self.blocks.push(Block::Malformed(lines.to_vec()));
            }
        }
    }
}
