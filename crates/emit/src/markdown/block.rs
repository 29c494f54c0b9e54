//! Blocks as Markdown. What it has no syntax for keeps its tags, with Markdown between them.

use super::Converter;
use super::inline::backticks_around;
use bindery_model::{Admonition, Cell, Element, Kind, List, Listing, Node, Nodes};

const ALERTS: &[&str] = &["note", "tip", "important", "warning", "caution"];

impl Converter<'_> {
    /// Each block without a line end after it.
    pub fn blocks(&self, nodes: Nodes) -> Vec<String> {
        let nodes: Vec<Node> = nodes.collect();
        let runs = nodes.chunk_by(|a, b| !a.is_block() && !b.is_block());
        let block = |run: &[Node]| match run[0] {
            Node::Element(element) if run[0].is_block() => self.block(element),
            _ => self.line(run.iter().copied()),
        };
        runs.map(block).filter(|block| !block.is_empty()).collect()
    }

    pub fn contents(&self, element: Element) -> String {
        self.blocks(element.children()).join("\n\n")
    }

    fn block(&self, element: Element) -> String {
        let tagged = |name: &str, attributes: &str| {
            format!("<{name}{attributes}>\n\n{}\n\n</{name}>", self.contents(element))
        };
        match element.kind() {
            Kind::Heading(heading) => {
                let mut text = self.line([Node::Text(&heading.number)].into_iter().chain(element.children()));
                if text.ends_with('#') && text != "\\#" {
                    text.insert(text.len() - 1, '\\');
                }
                format!("{} {text}", "#".repeat(heading.level.into()))
            }
            Kind::Title(_) => self.title(element),
            Kind::Rule => "***".into(),
            Kind::Listing(listing) => fenced(&with_callouts(listing), &listing.language.to_lowercase()),
            Kind::Preformatted { .. } => fenced(element.children().text(), ""),
            Kind::Diagram(_) => self.elsewhere("diagram"),
            Kind::List(list) => self.list(element, list),
            Kind::Quote => indented(&self.contents(element), "> ", "> "),
            Kind::Admonition(admonition) => self.admonition(element, admonition),
            Kind::Table(_) => {
                self.pipe_table(element).unwrap_or_else(|| self.with_title(element, "table", "caption"))
            }
            Kind::Folded { .. } => self.with_title(element, "details", "summary"),
            Kind::Terms => tagged("dl", ""),
            Kind::Term => tagged("dt", ""),
            Kind::Description => tagged("dd", ""),
            Kind::Row => tagged("tr", ""),
            Kind::Cell(cell) => {
                let spans = [("colspan", cell.columns.into()), ("rowspan", cell.rows)].into_iter();
                let spans = spans.filter(|span| span.1 > 1).map(|(name, span)| format!(" {name}=\"{span}\""));
                tagged(if cell.is_header { "th" } else { "td" }, &String::from_iter(spans))
            }
            Kind::Footnotes => String::new(),
            _ => self.contents(element),
        }
    }

    fn title(&self, title: Element) -> String {
        let number =
            if let Kind::Title(Some(caption)) = title.kind() { caption.text.as_deref() } else { None };
        self.line(number.map(Node::Text).into_iter().chain(title.children()))
    }

    /// Keeps the tag `name` of a block, and the tag `title_name` of its title.
    fn with_title(&self, element: Element, name: &str, title_name: &str) -> String {
        let mut blocks = self.blocks(element.children());
        if let Some(title) = blocks.first_mut().filter(|_| element.title().is_some()) {
            *title = format!("<{title_name}>\n\n{title}\n\n</{title_name}>");
        }
        format!("<{name}>\n\n{}\n\n</{name}>", blocks.join("\n\n"))
    }

    fn list(&self, element: Element, list: &List) -> String {
        let start = list.start.and_then(|start| u64::try_from(start).ok()).unwrap_or(1);
        let items = element.children().map(|item| match item {
            Node::Element(item) if matches!(item.kind(), Kind::Item) => self.blocks(item.children()),
            Node::Element(other) => self.blocks(other.alone()),
            text => vec![self.line([text])],
        });
        let items: Vec<Vec<String>> = items.filter(|blocks| !blocks.is_empty()).collect();
        // Only these lists may follow a paragraph with no blank line between.
        let is_list = |block: &String| block.starts_with("- ") || block.starts_with("1. ");
        let is_tight = |blocks: &Vec<String>| match &blocks[..] {
            [text, list] => is_list(list) && !text.contains('\n'),
            blocks => blocks.len() == 1,
        };
        let gap = if items.iter().all(is_tight) { "\n" } else { "\n\n" };
        let item = |(blocks, number): (&Vec<String>, u64)| {
            let marker = if list.marker.is_numbered() { format!("{number}. ") } else { "- ".into() };
            indented(&blocks.join(gap), &marker, &" ".repeat(marker.len()))
        };
        Vec::from_iter(items.iter().zip(start..).map(item)).join(gap)
    }

    fn admonition(&self, element: Element, Admonition { kind, label }: &Admonition) -> String {
        let mut blocks = self.blocks(element.children());
        let is_alert = ALERTS.contains(&kind.as_str());
        if !(label.is_empty() || is_alert && label.eq_ignore_ascii_case(kind)) {
            blocks.insert(0, self.line([Node::Text(label)]));
        }
        let marker = if is_alert { format!("[!{}]\n", kind.to_uppercase()) } else { String::new() };
        indented(&(marker + &blocks.join("\n\n")), "> ", "> ")
    }

    /// `None` unless the table has a header and is a plain grid of one-paragraph cells.
    fn pipe_table(&self, table: Element) -> Option<String> {
        let (parts, titles): (Vec<_>, Vec<_>) =
            table.children().elements().partition(|part| matches!(part.kind(), Kind::Rows(_)));
        let rows = parts.into_iter().flat_map(|part| part.children().elements());
        let rows: Vec<Vec<Element>> = rows.map(|row| row.children().elements().collect()).collect();
        let width = rows.first()?.len();
        let is_plain = |cell: &Element| {
            let mut blocks = cell.children().elements().filter(|child| child.kind().is_block());
            matches!(cell.kind(), Kind::Cell(Cell { columns: 1, rows: 1, .. }))
                && blocks.next().is_none_or(|block| matches!(block.kind(), Kind::Paragraph))
                && blocks.next().is_none()
        };
        let is_header = |cell: &Element| matches!(cell.kind(), Kind::Cell(Cell { is_header: true, .. }));
        let is_grid = rows.iter().all(|row| row.len() == width && row.iter().all(is_plain));
        if !is_grid || width == 0 || !rows[0].iter().all(is_header) {
            return None;
        }
        let line = |row: &Vec<Element>| {
            let cells =
                row.iter().map(|cell| format!(" {} |", self.line(cell.children()).replace('|', "\\|")));
            format!("|{}", String::from_iter(cells))
        };
        let mut lines: Vec<String> = rows.iter().map(line).collect();
        lines.insert(1, format!("|{}", " --- |".repeat(width)));
        let caption: String = titles.into_iter().map(|title| self.title(title) + "\n\n").collect();
        Some(caption + &lines.join("\n"))
    }
}

fn with_callouts(listing: &Listing) -> String {
    let mut callouts = listing.callouts.iter().peekable();
    let line = |(line, number): (&str, usize)| {
        let own = std::iter::from_fn(|| callouts.next_if(|callout| callout.0 <= number));
        own.fold(line.to_owned(), |line, callout| format!("{line} ({})", callout.1)) + "\n"
    };
    listing.code.lines().zip(1..).map(line).collect()
}

fn fenced(code: &str, language: &str) -> String {
    let fence = backticks_around(code, 3);
    format!("{fence}{}\n{}\n{fence}", language.replace(['`', '\n'], ""), code.trim_matches('\n'))
}

/// The text with `first` before its first line, and `rest` before the others.
pub fn indented(text: &str, first: &str, rest: &str) -> String {
    let line = |(index, line): (usize, &str)| {
        let prefix = if index == 0 { first } else { rest };
        format!("{}{line}", if line.is_empty() { prefix.trim_end() } else { prefix })
    };
    Vec::from_iter(text.split('\n').enumerate().map(line)).join("\n")
}
