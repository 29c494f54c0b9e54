//! The data of a `csv-table`. Unlike plain CSV it may have spaces before a quote, and its cells are markup, so
//! each must know where it was written.

use crate::components::Call;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;

pub struct Dialect {
    delimiter: char,
    quote: char,
    escape: Option<char>,
}

impl Dialect {
    pub fn of(call: &Call) -> Dialect {
        let character = |option| match call.option(option)? {
            "tab" => Some('\t'),
            "space" => Some(' '),
            text => text.chars().next(),
        };
        Dialect {
            delimiter: character("delim").unwrap_or(','),
            quote: character("quote").unwrap_or('"'),
            escape: character("escape"),
        }
    }

    /// About what the cells of a text cost, in bytes of prose.
    pub fn cost(&self, text: &Expanded) -> usize {
        const CELL: usize = 64;
        CELL * text.text().matches([self.delimiter, '\n']).count()
    }

    /// The rows, and the quotation mark that is never closed, if one is not.
    pub fn rows(&self, text: &Expanded) -> (Vec<Vec<Expanded>>, Option<Span>) {
        let (mut rows, mut row) = (Vec::new(), Vec::new());
        let mut cell = text.excerpt(0..0);
        let mut quoted_at = None;
        let mut characters = text.text().char_indices().chain([(text.text().len(), '\n')]).peekable();
        while let Some((at, c)) = characters.next() {
            let is_last = at == text.text().len();
            let is_doubled =
                c == self.quote && quoted_at.is_some() && characters.peek().is_some_and(|next| next.1 == c);
            if let Some((at, c)) = characters
                .next_if(|next| (is_doubled || Some(c) == self.escape) && next.0 < text.text().len())
            {
                cell.push_from(text, at..at + c.len_utf8());
            } else if c == self.quote && (quoted_at.is_some() || cell.text().is_empty()) {
                quoted_at = quoted_at.xor(Some(at));
            } else if is_last || quoted_at.is_none() && (c == self.delimiter || c == '\n') {
                if c != '\n' || !row.is_empty() || !cell.text().is_empty() {
                    row.push(std::mem::replace(&mut cell, text.excerpt(at..at)));
                }
                rows.extend((c == '\n' && !row.is_empty()).then(|| std::mem::take(&mut row)));
            } else if c != ' ' || !cell.text().is_empty() {
                cell.push_from(text, at..at + c.len_utf8());
            }
        }
        (rows, quoted_at.map(|at| text.span(at..at + 1)))
    }
}
