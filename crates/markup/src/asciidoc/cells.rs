//! Cutting a table's lines into cells, and arranging those in rows.

use std::collections::VecDeque;

use super::excerpt::Excerpt;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_model::Alignment;

const MAX_COLUMNS: usize = 1024;
const MAX_CELLS: usize = 1_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// Each cell starts with its specifier and the separator.
    Prefixed,
    /// Separators stand between cells, and count for nothing within double quotes.
    Quoted,
    /// Separators stand between cells.
    Delimited,
}

/// How a column or a cell is set.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub across: Option<Alignment>,
    pub down: Option<Alignment>,
    /// The letter of its style, such as `a` for AsciiDoc or `m` for monospace.
    pub style: Option<char>,
}

#[derive(Clone, Copy)]
pub struct Column {
    pub look: Look,
    /// `None` leaves it to the content.
    pub width: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Cell<'a> {
    /// The text as written, with its white space and escapes.
    pub text: Excerpt<'a>,
    pub look: Look,
    pub columns: usize,
    pub rows: usize,
    /// How often it stands in the table.
    pub copies: usize,
    /// It is the first to start on its line.
    starts_line: bool,
}

impl<'a> Cell<'a> {
    fn plain(text: Excerpt<'a>, starts_line: bool) -> Self {
        Cell { text, look: Look::default(), columns: 1, rows: 1, copies: 1, starts_line }
    }

    /// The cell that a specifier such as `2.3+^.>a` describes. Its text is yet to come.
    fn specified(specifier: Excerpt<'a>, starts_line: bool) -> Option<Self> {
        let mut cell = Cell::plain(specifier, starts_line);
        let mut rest = specifier.text;
        if let Some(at) = rest.find(['+', '*']) {
            let (columns, rows) = rest[..at].split_once('.').unwrap_or((&rest[..at], ""));
            let count = |digits: &str| {
                let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
                is_number
                    .then(|| if digits.is_empty() { 1 } else { digits.parse().unwrap_or(usize::MAX).max(1) })
            };
            match (&rest[at..=at], count(columns)?, count(rows)?) {
                _ if columns.is_empty() && rows.is_empty() => return None,
                ("+", columns, rows) => (cell.columns, cell.rows) = (columns, rows),
                (_, copies, _) => cell.copies = copies,
            }
            rest = &rest[at + 1..];
        }
        let (look, width) = look(rest)?;
        width.is_empty().then_some(Cell { look, ..cell })
    }
}

/// Reads `^.>3a`, of which any part may be absent. Returns what stands between the alignment and the style too.
fn look(specifier: &str) -> Option<(Look, &str)> {
    let alignment = |text: &str| match text.as_bytes().first()? {
        b'<' => Some(Alignment::Start),
        b'^' => Some(Alignment::Center),
        b'>' => Some(Alignment::End),
        _ => None,
    };
    let across = alignment(specifier);
    let mut rest = &specifier[usize::from(across.is_some())..];
    let mut down = None;
    if let Some(after) = rest.strip_prefix('.') {
        down = alignment(after);
        across.or(down)?;
        rest = &after[usize::from(down.is_some())..];
    }
    let letter = rest.chars().next_back().filter(char::is_ascii_lowercase);
    let style = letter.filter(|letter| "adehlms".contains(*letter));
    Some((Look { across, down, style }, &rest[..rest.len() - usize::from(letter.is_some())]))
}

/// The columns that a `cols` attribute asks for: `3`, `1,2a` or `3*,^`.
pub fn columns(list: &str, table: Excerpt) -> Result<Vec<Column>, Diagnostic> {
    let list = list.replace(' ', "");
    let list = if list.parse::<usize>().is_ok() { format!("{list}*") } else { list };
    let mut columns = Vec::new();
    for written in list.split(if list.contains(',') { ',' } else { ';' }).filter(|_| !list.is_empty()) {
        let (count, rest) = written.split_once('*').unwrap_or(("1", written));
        let (Ok(count), Some((look, width))) = (count.parse::<usize>(), look(rest)) else { continue };
        let width = match width.trim_end_matches('%').parse() {
            Ok(width) => Some(width),
            Err(_) if width == "~" => None,
            Err(_) if width.is_empty() => Some(1),
            Err(_) => continue,
        };
        if count > MAX_COLUMNS - columns.len() {
            return Err(past_limit(table, "1,024 columns in a table"));
        }
        columns.extend(std::iter::repeat_n(Column { look, width }, count));
    }
    Ok(columns)
}

fn past_limit(at: Excerpt, limit: &str) -> Diagnostic {
    Diagnostic::new(Code::Limit, at.first_line().span(), format!("this exceeds the limit of {limit}"))
}

/// The cells of a table's lines. One more than the limit is as many as it gives.
pub fn split<'a>(
    text: Excerpt<'a>,
    format: Format,
    separator: &str,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Cell<'a>> {
    if format == Format::Prefixed {
        prefixed(text, separator, diagnostics)
    } else {
        separated(text, format, separator)
    }
}

fn prefixed<'a>(table: Excerpt<'a>, separator: &str, diagnostics: &mut Vec<Diagnostic>) -> Vec<Cell<'a>> {
    let text = table.text;
    let mut cells = Vec::new();
    // The cell whose text starts at `start`. There is none before the first separator.
    let mut open: Option<Cell> = None;
    let mut start = 0;
    let separators =
        text.match_indices(separator).map(|found| found.0).filter(|&at| !text[..at].ends_with('\\'));
    for at in separators.take(MAX_CELLS + 1).map(Some).chain([None]) {
        let mut content = &text[start..at.unwrap_or(text.len())];
        let next = at.map(|at| {
            let word = content.rsplit([' ', '\t', '\n']).next().unwrap_or(content);
            let before = &content[..content.len() - word.len()];
            let margin = before.trim_end_matches([' ', '\t']);
            let starts_line = margin.ends_with('\n') || start == 0 && margin.is_empty();
            let specified =
                Cell::specified(table.part(word), starts_line).filter(|_| starts_line || !before.is_empty());
            if specified.is_some() {
                content = before;
            }
            start = at + separator.len();
            specified.unwrap_or(Cell::plain(table, false))
        });
        let content = table.part(content);
        match std::mem::replace(&mut open, next) {
            Some(cell) => cells.push(Cell { text: content, ..cell }),
            None if content.trim().text.is_empty() => {}
            None => {
                let message = format!("a table's first cell needs a `{separator}` before it");
                diagnostics.push(Diagnostic::new(Code::Syntax, content.trim().first_line().span(), message));
                cells.push(Cell::plain(content, true));
            }
        }
    }
    cells
}

fn separated<'a>(table: Excerpt<'a>, format: Format, separator: &str) -> Vec<Cell<'a>> {
    let text = table.text;
    let mut cells = Vec::new();
    let (mut start, mut starts_line) = (0, true);
    let (mut is_quoted, mut is_in_quotes, mut is_blank) = (false, false, true);
    for (at, c) in text.char_indices() {
        if at < start || cells.len() > MAX_CELLS {
            continue;
        }
        let is_escaped = format == Format::Delimited && text[..at].ends_with('\\');
        let ends_line = c == '\n' && (!is_in_quotes || at + 1 == text.len());
        if ends_line || !is_in_quotes && !is_escaped && text[at..].starts_with(separator) {
            if !(ends_line && starts_line && is_blank) {
                cells.push(Cell::plain(table.slice(start..at), starts_line));
            }
            start = at + if ends_line { 1 } else { separator.len() };
            starts_line = ends_line;
            (is_quoted, is_blank) = (false, true);
        } else if !c.is_ascii_whitespace() {
            is_quoted |= format == Format::Quoted && is_blank && c == '"';
            is_in_quotes ^= is_quoted && c == '"';
            is_blank = false;
        }
    }
    cells
}

/// Whether the first row is the header by its looks: it fills the first line, and a blank line follows.
pub fn has_implicit_header(table: Excerpt, cells: &[Cell]) -> bool {
    let first_line = table.first_line().text;
    let rest = &table.text[first_line.len()..];
    let next_text = table.text.len() - rest.trim_ascii_start().len();
    let runs_on = |cell: &Cell| {
        let start = table.offset_of(cell.text.text);
        start <= first_line.len() && start + cell.text.trim_end().text.len() > next_text
    };
    !first_line.is_empty() && rest.starts_with("\n\n") && !cells.iter().any(runs_on)
}

/// Arranges cells in rows of `declared` columns, or else of as many as the first row has.
pub fn rows<'a>(
    cells: &[Cell<'a>],
    declared: usize,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<Vec<Cell<'a>>>, Diagnostic> {
    let mut total = 0usize;
    for cell in cells {
        total = total.saturating_add(cell.copies.saturating_mul(cell.columns).saturating_mul(cell.rows));
        if total > MAX_CELLS {
            return Err(past_limit(cell.text, "1,000,000 cells in a table"));
        }
    }
    let first_row = cells.iter().enumerate().take_while(|(at, cell)| *at == 0 || !cell.starts_line);
    let width =
        if declared > 0 { declared } else { first_row.map(|(_, cell)| cell.copies * cell.columns).sum() };
    if width > MAX_COLUMNS {
        return Err(past_limit(cells[0].text, "1,024 columns in a table"));
    }
    let mut rows = Vec::new();
    let mut row = Vec::new();
    // How many columns of this row and of those below it are taken.
    let mut taken = VecDeque::from([0]);
    for cell in cells.iter().flat_map(|cell| std::iter::repeat_n(cell, cell.copies)) {
        taken.resize(taken.len().max(cell.rows), 0);
        taken.iter_mut().take(cell.rows).for_each(|columns| *columns += cell.columns);
        row.push(*cell);
        if taken[0] > width {
            let message = format!("this cell reaches past the last of the table's {width} columns");
            diagnostics.push(Diagnostic::new(Code::Syntax, cell.text.trim().first_line().span(), message));
        }
        if taken[0] >= width {
            rows.push(std::mem::take(&mut row));
            taken.pop_front();
        }
    }
    if let Some(first) = row.first() {
        let message = format!("the table's last row fills only {} of its {width} columns", taken[0]);
        diagnostics.push(Diagnostic::new(Code::Syntax, first.text.trim().first_line().span(), message));
        rows.push(row);
    }
    Ok(rows)
}
