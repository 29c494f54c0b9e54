//! Tables.

use asciidoc_parser::HasSpan;
use asciidoc_parser::blocks::{
    Block, ColumnStyle, DataFormat, HorizontalAlignment, TableBlock, TableCell, TableCellContent, TableRow,
    VerticalAlignment,
};
use asciidoc_parser::content::SubstitutionGroup;

use super::Renderer;
use super::block::{Frame, attribute};
use crate::markup::asciidoc::chunk::GUARD;
use crate::markup::asciidoc::legacy::{Anchor, Definition, Piece, plain_text};
use crate::markup::asciidoc::preprocess::Line;

/// What the rows of one part of a table share.
#[derive(Clone, Copy)]
struct Rows<'a> {
    is_head: bool,
    /// The kind of symbol that each row defines.
    symbol: Option<&'a str>,
    /// How a cell's text is written so as not to end the cell, and what that stands for.
    escape: (&'a str, &'a str),
}

impl Renderer<'_> {
    pub(super) fn table(&mut self, block: &Block, table: &TableBlock) {
        let mut frame = self.frame(block);
        let caption = self.caption(&frame, "table");
        self.start_tag("div", "table", &mut frame);
        self.out.html(" tabindex=\"0\">");
        let look = ["frame", "grid", "stripes"].into_iter().filter_map(|name| {
            let value = attribute(block, name).or(self.attributes.get(&format!("table-{name}")))?;
            Some(format!("{name}-{value}"))
        });
        let mut look = Frame { classes: look.collect(), ..Frame::default() };
        self.open("table", "", &mut look);
        self.title("<caption>", caption, frame.title, "</caption>\n");
        self.column_widths(table);

        let separator = attribute(block, "separator").unwrap_or(match table.data_format() {
            DataFormat::Dsv => ":",
            _ => "|",
        });
        let escaped = format!("\\{separator}");
        let is_quoted = matches!(table.data_format(), DataFormat::Csv | DataFormat::Tsv);
        let rows = Rows {
            is_head: false,
            symbol: None,
            escape: if is_quoted { ("\"\"", "\"") } else { (&escaped, separator) },
        };
        self.rows(
            "thead",
            table.header_row().map_or(&[], std::slice::from_ref),
            Rows { is_head: true, ..rows },
        );
        self.rows("tbody", table.body_rows(), Rows { symbol: attribute(block, "symbol"), ..rows });
        self.rows("tfoot", table.footer_row().map_or(&[], std::slice::from_ref), rows);
        self.out.html("</table></div>\n");
    }

    /// Equal widths are the default, and say nothing; the browser does better then.
    fn column_widths(&mut self, table: &TableBlock) {
        let columns = table.columns();
        let is_uneven = columns.iter().any(|column| column.width() != columns[0].width());
        if !is_uneven || table.is_autowidth() || columns.iter().any(|column| column.is_autowidth()) {
            return;
        }
        let total: f64 = columns.iter().map(|column| column.width() as f64).sum();
        self.out.html("<colgroup>");
        for column in columns {
            self.out.html(&format!("<col style=\"width:{:.1}%\">", 100.0 * column.width() as f64 / total));
        }
        self.out.html("</colgroup>\n");
    }

    fn rows(&mut self, element: &str, rows: &[TableRow], shared: Rows) {
        if rows.is_empty() {
            return;
        }
        self.out.html(&format!("<{element}>\n"));
        for row in rows {
            let Some((first, rest)) = row.cells().split_first() else { continue };
            let mut first_cell = self.capture(|this| this.cell(first, shared));
            self.out.html("<tr");
            if let Some(kind) = shared.symbol {
                self.define_row(kind, first, &mut first_cell);
            }
            self.out.html(">");
            self.out.extend(first_cell);
            rest.iter().for_each(|cell| self.cell(cell, shared));
            self.out.html("</tr>\n");
        }
        self.out.html(&format!("</{element}>\n"));
    }

    /// Defines the text of a row's first cell as a symbol: at the author's anchor in it, or else at the row.
    fn define_row(&mut self, kind: &str, cell: &TableCell, pieces: &mut [Piece]) {
        let name = plain_text(pieces);
        if name.is_empty() {
            return;
        }
        let symbol = Some(Definition { name: name.clone(), kind: self.plain(kind).into_owned() });
        let own = pieces.iter_mut().find_map(|piece| match piece {
            Piece::Anchor(anchor) if !anchor.internal => Some(anchor),
            _ => None,
        });
        match own {
            Some(anchor) => anchor.symbol = symbol,
            None => {
                self.out.anchor(Anchor { symbol, ..symbol_anchor(&name, self.view.first_line(cell.span())) })
            }
        }
    }

    fn cell(&mut self, cell: &TableCell, shared: Rows) {
        let element = if shared.is_head || cell.style() == ColumnStyle::Header { "th" } else { "td" };
        self.out.html(&format!("<{element}"));
        let across = match cell.h_align() {
            HorizontalAlignment::Left => "",
            HorizontalAlignment::Center => "align-center",
            HorizontalAlignment::Right => "align-right",
        };
        let down = match cell.v_align() {
            VerticalAlignment::Top => "",
            VerticalAlignment::Middle => "valign-middle",
            VerticalAlignment::Bottom => "valign-bottom",
        };
        if !across.is_empty() || !down.is_empty() {
            self.out.attribute("class", format!("{across} {down}").trim());
        }
        for (name, span) in [("colspan", cell.colspan()), ("rowspan", cell.rowspan())] {
            if span > 1 {
                self.out.attribute(name, &span.to_string());
            }
        }
        self.out.html(">");
        match (cell.content(), cell.style()) {
            (TableCellContent::AsciiDoc(_), _) => self.cell_blocks(cell, shared.escape),
            (TableCellContent::Simple(content), ColumnStyle::Literal) => {
                self.out.html("<pre>");
                self.content(content, &SubstitutionGroup::Verbatim);
                self.out.html("</pre>");
            }
            (TableCellContent::Simple(content), _) if content.is_empty() => {}
            (TableCellContent::Simple(content), style) => self.paragraphs(
                content,
                shared.escape.0,
                match style {
                    _ if shared.is_head => "",
                    ColumnStyle::Emphasis => "em",
                    ColumnStyle::Monospace => "code",
                    ColumnStyle::Strong => "strong",
                    _ => "",
                },
            ),
        }
        self.out.html(&format!("</{element}>"));
    }

    /// An AsciiDoc cell is a document of its own, so its lines are normalized and parsed anew.
    fn cell_blocks(&mut self, cell: &TableCell, (escaped, separator): (&str, &str)) {
        let (original, range) = (self.view.original.clone(), self.view.range(cell.span()));
        self.view.parse_again(range.clone());
        let text = original.text().get(range.clone()).unwrap_or("");
        // Text that starts on a line of its own keeps its indentation.
        let text = text.trim_start();
        let before = original.text()[..range.end - text.len()].trim_end_matches([' ', '\t']);
        let mut at = if before.ends_with('\n') { before.len() } else { range.end - text.len() };
        let lines = original.text()[at..range.end].trim_end().split_inclusive('\n').map(|line| {
            at += line.len();
            let origin = original.span(at - line.trim_start_matches(GUARD).len()..at);
            Line::new(line.trim_matches([GUARD, '\n']).replace(escaped, separator), &origin)
        });
        self.nested_blocks(lines.collect());
    }
}

/// The anchor of a symbol that its author gave no id.
pub fn symbol_anchor(name: &str, span: crate::diagnostic::Span) -> Anchor {
    let mut anchor = Anchor::new(name.replace(char::is_whitespace, "-"), span);
    anchor.label.title = vec![Piece::Html(format!("<code>{}</code>", crate::html::escape(name)))];
    anchor
}
