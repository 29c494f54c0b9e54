//! Blocks as Markdown. What it has no syntax for keeps its tags, with Markdown between them.

use super::Converter;
use super::inline::backticks_around;
use super::tree::{Element, Node};
use crate::html::escape;

const ALERTS: &[&str] = &["note", "tip", "important", "warning", "caution"];
const KEPT: &[&str] = &["dl", "dt", "dd", "details", "summary", "table", "caption", "tr", "th", "td"];

impl Converter<'_> {
    /// Each block without a line end after it.
    pub fn blocks(&self, nodes: &[Node]) -> Vec<String> {
        let mut blocks = Vec::new();
        for run in nodes.chunk_by(|a, b| a.block().is_none() && b.block().is_none()) {
            blocks.push(run[0].block().map_or_else(|| self.line(run), |element| self.block(element)));
        }
        blocks.retain(|block| !block.is_empty());
        blocks
    }

    pub fn contents(&self, element: &Element) -> String {
        self.blocks(&element.children).join("\n\n")
    }

    fn block(&self, element: &Element) -> String {
        if let Some(level) = element.heading_level() {
            let mut text = self.line(&element.children);
            if text.ends_with('#') && text != "\\#" {
                text.insert(text.len() - 1, '\\');
            }
            return format!("{} {text}", "#".repeat(level));
        }
        match &*element.name {
            "hr" => "***".into(),
            "pre" => listing(element),
            "ul" | "ol" => self.list(element),
            "blockquote" => indented(&self.contents(element), "> ", "> "),
            "div" if element.has_class("admonition") => self.admonition(element),
            "table" if let Some(table) = self.pipe_table(element) => table,
            name if KEPT.contains(&name) => {
                let span = |name| Some(format!(" {name}=\"{}\"", escape(element.attribute(name)?)));
                let spans: String = ["colspan", "rowspan"].into_iter().filter_map(span).collect();
                format!("<{name}{spans}>\n\n{}\n\n</{name}>", self.contents(element))
            }
            _ => self.contents(element),
        }
    }

    fn list(&self, list: &Element) -> String {
        let start = list.attribute("start").and_then(|start| start.parse::<u32>().ok()).unwrap_or(1);
        let items = list.children.iter().map(|item| match item.element() {
            Some(item) if item.name == "li" => self.blocks(&item.children),
            _ => self.blocks(std::slice::from_ref(item)),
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
            let marker = if list.name == "ol" { format!("{number}. ") } else { "- ".into() };
            indented(&blocks.join(gap), &marker, &" ".repeat(marker.len()))
        };
        Vec::from_iter(items.iter().zip(start.into()..).map(item)).join(gap)
    }

    fn admonition(&self, element: &Element) -> String {
        let mut blocks = self.blocks(&element.children);
        let alert = ALERTS.iter().find(|kind| element.has_class(kind));
        if alert.zip(blocks.first()).is_some_and(|(kind, label)| label.eq_ignore_ascii_case(kind)) {
            blocks.remove(0);
        }
        let marker = alert.map(|kind| format!("[!{}]\n", kind.to_uppercase())).unwrap_or_default();
        indented(&(marker + &blocks.join("\n\n")), "> ", "> ")
    }

    /// `None` unless the table has a header and is a plain grid of one-paragraph cells.
    fn pipe_table(&self, table: &Element) -> Option<String> {
        let rows = table.elements().flat_map(|child| std::iter::once(child).chain(child.elements()));
        let rows: Vec<&Element> = rows.filter(|row| row.name == "tr").collect();
        let width = rows.first()?.elements().count();
        let is_plain = |cell: &Element| {
            let mut blocks = cell.elements().filter(|child| child.is_block());
            cell.attribute("colspan").or(cell.attribute("rowspan")).is_none()
                && blocks.next().is_none_or(|block| block.name == "p")
                && blocks.next().is_none()
        };
        let is_grid = rows.iter().all(|row| row.elements().count() == width && row.elements().all(is_plain));
        if !is_grid || width == 0 || rows[0].elements().any(|cell| cell.name != "th") {
            return None;
        }
        let line = |row: &&Element| {
            let cells =
                row.elements().map(|cell| format!(" {} |", self.line(&cell.children).replace('|', "\\|")));
            format!("|{}", String::from_iter(cells))
        };
        let mut lines: Vec<String> = rows.iter().map(line).collect();
        lines.insert(1, format!("|{}", " --- |".repeat(width)));
        let caption = table.find("caption").map(|caption| self.line(&caption.children) + "\n\n");
        Some(caption.unwrap_or_default() + &lines.join("\n"))
    }
}

fn listing(pre: &Element) -> String {
    let code = pre.text();
    let fence = backticks_around(&code, 3);
    let language = pre.attribute("data-lang").unwrap_or("").replace(['`', '\n'], "");
    format!("{fence}{language}\n{}\n{fence}", code.trim_matches('\n'))
}

/// The text with `first` before its first line, and `rest` before the others.
pub fn indented(text: &str, first: &str, rest: &str) -> String {
    let line = |(index, line): (usize, &str)| {
        let prefix = if index == 0 { first } else { rest };
        format!("{}{line}", if line.is_empty() { prefix.trim_end() } else { prefix })
    };
    Vec::from_iter(text.split('\n').enumerate().map(line)).join("\n")
}
