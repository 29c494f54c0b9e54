//! Lists: the lines that start items, and which list each belongs to.

use std::ops::Range;

use super::output::Output;
use crate::asciidoc::tree::{Block, Body, Item, ListKind};

const DOT_STYLES: [&str; 5] = ["arabic", "loweralpha", "lowerroman", "upperalpha", "upperroman"];

/// The line that starts an item.
pub struct ItemLine<'a> {
    kind: ListKind,
    /// What the items of one list have in common.
    mark: &'a str,
    pub term: Option<&'a str>,
    pub text: &'a str,
}

impl<'a> ItemLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let unindented = line.trim_ascii_start();
        let marked = unindented.split_once([' ', '\t']).and_then(|(written, text)| {
            let (kind, mark) =
                kind_of(written).filter(|found| found.0 != ListKind::Callouts || line.starts_with('<'))?;
            Some(ItemLine { kind, mark, term: None, text: text.trim_ascii_start() })
        });
        marked.or_else(|| ItemLine::parse_term(unindented))
    }

    fn parse_term(line: &'a str) -> Option<Self> {
        memchr::memchr2_iter(b':', b';', line.as_bytes()).filter(|&at| at > 0).find_map(|at| {
            let mark = ["::::", ":::", "::", ";;"].into_iter().find(|mark| line[at..].starts_with(mark))?;
            let text = &line[at + mark.len()..];
            (text.is_empty() || text.starts_with([' ', '\t'])).then(|| ItemLine {
                kind: ListKind::Terms,
                mark,
                term: Some(&line[..at]),
                text: text.trim_ascii_start(),
            })
        })
    }
}

/// The kind of list that a word such as `**` or `3.` starts, and the mark that its siblings share.
fn kind_of(word: &str) -> Option<(ListKind, &str)> {
    let is_all = |text: &[u8], of: &[u8]| !text.is_empty() && text.iter().all(|byte| of.contains(byte));
    let numbers = |style, mark, first| (ListKind::Numbers(style, first), mark);
    Some(match word.as_bytes() {
        stars if is_all(stars, b"*") || word == "-" || word == "•" => (ListKind::Bullets, word),
        dots if is_all(dots, b".") => {
            numbers(DOT_STYLES.get(word.len() - 1).unwrap_or(&"arabic"), word, None)
        }
        [b'<', number @ .., b'>'] if number == b"." || is_all(number, b"0123456789") => {
            (ListKind::Callouts, "<>")
        }
        [digits @ .., b'.'] if is_all(digits, b"0123456789") => {
            numbers("arabic", "1.", word[..digits.len()].parse().ok())
        }
        [letter @ b'a'..=b'z', b'.'] => numbers("loweralpha", "a.", Some(u32::from(letter - b'a') + 1)),
        [letter @ b'A'..=b'Z', b'.'] => numbers("upperalpha", "A.", Some(u32::from(letter - b'A') + 1)),
        [numeral @ .., b')'] if is_all(numeral, b"ivx") => numbers("lowerroman", "i)", None),
        [numeral @ .., b')'] if is_all(numeral, b"IVX") => numbers("upperroman", "I)", None),
        _ => return None,
    })
}

/// The content of one delimited block or chunk: its blocks so far, and the lists that are open after them.
#[derive(Default)]
pub struct Level {
    pub blocks: Vec<Block>,
    /// Outermost first. Each lies in the latest item of the one before.
    lists: Vec<OpenList>,
    /// How many blocks and lists lie around it.
    outer_depth: usize,
}

struct OpenList {
    kind: ListKind,
    mark: String,
    metadata: Range<usize>,
    items: Vec<Item>,
}

impl Level {
    pub fn is_in_list(&self) -> bool {
        !self.lists.is_empty()
    }

    pub fn depth(&self) -> usize {
        self.outer_depth + self.lists.len()
    }

    /// Becomes the level within a block that opens here. Returns the one around that.
    pub fn enter(&mut self) -> Level {
        std::mem::replace(self, Level { outer_depth: self.depth() + 1, ..Level::default() })
    }

    /// Appends a block to the innermost open item, or else to the level itself.
    pub fn add(&mut self, block: Block) {
        match self.lists.last_mut().and_then(|list| list.items.last_mut()) {
            Some(item) => item.blocks.push(block),
            None => self.blocks.push(block),
        }
    }

    /// Whether the item is the next of an open list.
    pub fn continues_with(&self, item: &ItemLine) -> bool {
        self.lists.iter().any(|list| list.mark == item.mark)
    }

    /// Whether the item belongs to the open lists although a blank line comes before it.
    pub fn reaches(&self, item: &ItemLine) -> bool {
        item.kind != ListKind::Callouts || self.lists.first().is_some_and(|list| list.mark == item.mark)
    }

    /// How many lists a `+` leaves open. It ends a list of callouts that lies within another list.
    pub fn kept_by_continuation(&self) -> usize {
        let callouts = self.lists.iter().skip(1).position(|list| list.kind == ListKind::Callouts);
        callouts.map_or(self.lists.len(), |at| at + 1)
    }

    /// How many lists enclose the outermost list of terms.
    pub fn outside_terms(&self) -> Option<usize> {
        self.lists.iter().position(|list| list.kind == ListKind::Terms)
    }

    /// Ends the item that `next` is a sibling of, if there is one.
    pub fn end_item_before(&mut self, next: &ItemLine, out: &Output) {
        if let Some(own) = self.lists.iter().position(|list| list.mark == next.mark) {
            self.close_lists(own + 1, out);
            self.lists[own].end_item(out);
        }
    }

    /// Starts an item in the innermost list, if it continues that, and else in a new one.
    pub fn start_item(
        &mut self,
        line: &ItemLine,
        mut metadata: Range<usize>,
        lines: Range<usize>,
        term: Option<Range<usize>>,
    ) {
        let mut list = self.lists.pop_if(|list| list.mark == line.mark).unwrap_or_else(|| OpenList {
            kind: line.kind,
            mark: line.mark.to_owned(),
            metadata: std::mem::take(&mut metadata),
            items: Vec::new(),
        });
        list.items.push(Item { metadata, lines, term, blocks: Vec::with_capacity(1) });
        self.lists.push(list);
    }

    /// Closes all but the outermost `kept` lists.
    pub fn close_lists(&mut self, kept: usize, out: &Output) {
        while self.lists.len() > kept
            && let Some(mut list) = self.lists.pop()
        {
            list.end_item(out);
            let lines = out.lines_from(list.items[0].lines.start);
            self.add(Block { metadata: list.metadata, lines, body: Body::List(list.kind, list.items) });
        }
    }
}

impl OpenList {
    fn end_item(&mut self, out: &Output) {
        if let Some(item) = self.items.last_mut() {
            item.lines = out.lines_from(item.lines.start);
        }
    }
}
