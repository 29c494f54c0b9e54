//! CommonMark's block structure, a line at a time: the lists and quotes that a line is in, and whether it is text,
//! code or HTML.

use pulldown_cmark::{Event, Parser, Tag};

use crate::markdown::OPTIONS;
use crate::markdown::html::element_name;
use bindery_base::source::MAX_NESTING;

/// So many columns of indentation make code of a line.
pub const INDENT: usize = 4;

/// The blocks that are open between two lines.
#[derive(Clone, Default)]
pub struct Blocks {
    /// The outermost is first.
    containers: Vec<Container>,
    leaf: Leaf,
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Quote,
    /// An item, a definition, a footnote or a dialect's body, whose lines are indented by so many columns.
    Indented(usize),
}

/// The open block that holds no others.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Leaf {
    #[default]
    None,
    /// An item that holds nothing yet, and so ends at a blank line.
    EmptyItem,
    Paragraph,
    /// The character that a fence is made of, and its length.
    Fence(u8, usize),
    /// HTML and the text that ends it. If that is empty, a blank line does.
    Html(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    Blank,
    /// A heading, a rule, or the first line of a paragraph.
    Text,
    /// A later line of a paragraph.
    Continuation,
    IndentedCode,
    /// An opening fence, or a line of its code.
    Fenced,
    ClosingFence,
    HtmlStart,
    Html,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub kind: LineKind,
    /// All of the line, with its end.
    pub whole: &'a str,
    /// The marks of its containers, and its indentation.
    pub margin: &'a str,
    /// What follows the margin, without white space at its end.
    pub text: &'a str,
    /// The start of `text` that lies in a comment, a script or a style.
    pub verbatim: &'a str,
    pub is_comment: bool,
    /// How many columns it is indented within its containers.
    pub indent: usize,
    /// How many containers it has the marks of. A later line of a paragraph may lack some.
    depth: usize,
}

impl Line<'_> {
    /// What keeps further lines in this one's containers: `> 1. ` gives `>    `.
    pub fn prefix(&self) -> String {
        let (marks, footnote) = self.margin.split_once("[^").map_or((self.margin, 0), |it| (it.0, INDENT));
        marks.replace(|c| c != '>' && c != '\t', " ") + &" ".repeat(footnote)
    }
}

impl Blocks {
    /// Each line of a text that has no dialect.
    pub fn of(text: &str) -> impl Iterator<Item = Line<'_>> {
        text.split_inclusive('\n').scan(Blocks::default(), |blocks, line| Some(blocks.read(line)))
    }

    /// Takes in the next line.
    pub fn read<'a>(&mut self, whole: &'a str) -> Line<'a> {
        let (mut at, mut depth) = self.enter(whole);
        let is_inside = depth == self.containers.len();
        let kind = match self.leaf {
            Leaf::Fence(mark, length) if is_inside => {
                let text = at.rest.trim_ascii_end();
                if at.indent() < INDENT && text.len() >= length && text.bytes().all(|byte| byte == mark) {
                    self.leaf = Leaf::None;
                    LineKind::ClosingFence
                } else {
                    LineKind::Fenced
                }
            }
            Leaf::Html(end) if is_inside && !(end.is_empty() && at.is_blank()) => LineKind::Html,
            Leaf::Paragraph if is_inside && at.is_underline() => {
                self.leaf = Leaf::None;
                LineKind::Text
            }
            Leaf::EmptyItem if is_inside && at.is_blank() => {
                self.containers.pop();
                self.leaf = Leaf::None;
                LineKind::Blank
            }
            _ => {
                let mut is_item = false;
                while depth < MAX_NESTING
                    && let Some(container) = at.open(self.leaf == Leaf::Paragraph && is_inside)
                {
                    self.containers.truncate(depth);
                    self.containers.push(container);
                    is_item = container != Container::Quote && !whole.trim_ascii_end().ends_with("]:");
                    self.leaf = Leaf::None;
                    depth += 1;
                }
                let (kind, leaf) = at.leaf(self.leaf == Leaf::Paragraph);
                self.leaf = if is_item && kind == LineKind::Blank { Leaf::EmptyItem } else { leaf };
                if kind != LineKind::Continuation {
                    self.containers.truncate(depth);
                }
                kind
            }
        };
        let (margin, text) = (&whole[..whole.len() - at.rest.len()], at.rest.trim_ascii_end());
        let (mut verbatim, is_comment) = (&text[..0], self.leaf == Leaf::Html("-->"));
        if let Leaf::Html(end) = self.leaf
            && !end.is_empty()
        {
            let found = text.find(end);
            self.leaf = if found.is_some() { Leaf::None } else { self.leaf };
            verbatim = if end == "</pre>" { verbatim } else { &text[..found.unwrap_or(text.len())] };
        }
        Line { kind, whole, margin, text, verbatim, is_comment, indent: at.indent(), depth }
    }

    /// Takes the last line for the start of another block than CommonMark does.
    pub fn start(&mut self, line: Line, leaf: Leaf) {
        self.containers.truncate(line.depth);
        self.leaf = leaf;
    }

    /// Takes the last line for the start of a block whose body is indented below it.
    pub fn start_body(&mut self, line: Line) {
        self.start(line, Leaf::None);
        self.containers.push(Container::Indented(line.indent + INDENT));
    }

    /// Whether the open block is HTML that is no comment, script or the like.
    pub fn ends_at_blank_line(&self) -> bool {
        self.leaf == Leaf::Html("")
    }

    pub fn end_leaf(&mut self) {
        self.leaf = Leaf::None;
    }

    pub fn close_container(&mut self) {
        self.containers.pop();
    }

    /// Has the lines of the innermost container be indented by more columns.
    pub fn widen_container(&mut self, more: usize) {
        if let Some(Container::Indented(columns)) = self.containers.last_mut() {
            *columns += more;
        }
    }

    pub fn is_in_quote(&self, line: Line) -> bool {
        line.depth == self.containers.len() && self.containers.last() == Some(&Container::Quote)
    }

    /// A line without the marks that it has of the open containers, and whether it has them all.
    pub fn inside<'a>(&self, line: &'a str) -> (&'a str, bool) {
        let (at, depth) = self.enter(line);
        let mut cut = Cursor { rest: line, column: 0, margin: 0 };
        while cut.rest.len() > at.rest.len() && (cut.column < at.margin || at.is_blank()) {
            cut.step();
        }
        (cut.rest, depth == self.containers.len())
    }

    /// Passes the marks of the open containers, and counts those that the line has.
    fn enter<'a>(&self, line: &'a str) -> (Cursor<'a>, usize) {
        let mut at = Cursor { rest: line, column: 0, margin: 0 };
        at.pass(0);
        let has_mark = |container: &&Container| match **container {
            Container::Quote => at.quote(),
            Container::Indented(columns) => {
                let is_indented = at.indent() >= columns || at.is_blank();
                at.margin += if is_indented { columns } else { 0 };
                is_indented
            }
        };
        let depth = self.containers.iter().take_while(has_mark).count();
        (at, depth)
    }
}

/// A place in a line, after any white space.
struct Cursor<'a> {
    rest: &'a str,
    column: usize,
    /// The column at which the inside of the innermost container starts.
    margin: usize,
}

impl Cursor<'_> {
    fn step(&mut self) {
        self.column += if self.rest.starts_with('\t') { INDENT - self.column % INDENT } else { 1 };
        self.rest = &self.rest[1..];
    }

    /// Passes a mark of so many bytes, and the white space after it.
    fn pass(&mut self, bytes: usize) {
        (self.rest, self.column) = (&self.rest[bytes..], self.column + bytes);
        while matches!(self.rest.as_bytes().first(), Some(b' ' | b'\t')) {
            self.step();
        }
    }

    fn indent(&self) -> usize {
        self.column.saturating_sub(self.margin)
    }

    fn is_blank(&self) -> bool {
        matches!(self.rest, "" | "\n")
    }

    fn is_underline(&self) -> bool {
        let is_made_of =
            |mark| self.rest.starts_with(mark) && self.rest.trim_start_matches(mark).trim_ascii().is_empty();
        self.indent() < INDENT && (is_made_of('=') || is_made_of('-'))
    }

    fn quote(&mut self) -> bool {
        let is_quote = self.indent() < INDENT && self.rest.starts_with('>');
        if is_quote {
            let end = self.column + 1;
            self.pass(1);
            self.margin = self.column.min(end + 1);
        }
        is_quote
    }

    /// Passes the mark of a container that starts here.
    fn open(&mut self, is_in_paragraph: bool) -> Option<Container> {
        if self.quote() {
            return Some(Container::Quote);
        }
        let digits = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let length = match self.rest.as_bytes().get(digits).filter(|_| self.indent() < INDENT)? {
            b'.' | b')' if (1..10).contains(&digits) => digits + 1,
            b'-' | b'+' | b'*' | b':' if digits == 0 && !is_rule(self.rest) => 1,
            b'[' => {
                self.pass(footnote_label(self.rest)?.len() + "[^]:".len());
                self.margin = self.column;
                return Some(Container::Indented(INDENT));
            }
            _ => return None,
        };
        let (mark, after) = self.rest.split_at(length);
        let is_empty = after.trim_ascii_start().is_empty();
        let may_interrupt = || mark == ":" || !is_empty && (digits == 0 || mark[..digits].parse() == Ok(1));
        if !is_empty && !after.starts_with([' ', '\t']) || is_in_paragraph && !may_interrupt() {
            return None;
        }
        let (outer, end) = (self.margin, self.column + length);
        self.pass(length);
        self.margin = if is_empty || self.column > end + INDENT { end + 1 } else { self.column };
        Some(Container::Indented(self.margin - outer))
    }

    /// What the rest of the line is, and the block that is open after it.
    fn leaf(&self, is_in_paragraph: bool) -> (LineKind, Leaf) {
        let paragraph =
            (if is_in_paragraph { LineKind::Continuation } else { LineKind::Text }, Leaf::Paragraph);
        let Some(&first) = self.rest.as_bytes().first().filter(|_| !self.is_blank()) else {
            return (LineKind::Blank, Leaf::None);
        };
        let run = self.rest.bytes().take_while(|&byte| byte == first).count();
        match first {
            _ if self.indent() >= INDENT && is_in_paragraph => paragraph,
            _ if self.indent() >= INDENT => (LineKind::IndentedCode, Leaf::None),
            b'`' if self.rest[run..].contains('`') => paragraph,
            b'`' | b'~' if run >= 3 => (LineKind::Fenced, Leaf::Fence(first, run)),
            b'#' if run <= 6 && self.rest[run..].bytes().next().is_none_or(|it| it.is_ascii_whitespace()) => {
                (LineKind::Text, Leaf::None)
            }
            b'<' if starts_html(self.rest, is_in_paragraph) => {
                (LineKind::HtmlStart, Leaf::Html(html_end(self.rest)))
            }
            _ if is_rule(self.rest) => (LineKind::Text, Leaf::None),
            _ => paragraph,
        }
    }
}

/// The label of the footnote whose definition a text starts with.
pub fn footnote_label(text: &str) -> Option<&str> {
    let (label, rest) = text.strip_prefix("[^")?.split_once(']')?;
    (rest.starts_with(':') && !label.is_empty()).then_some(label)
}

fn is_rule(text: &str) -> bool {
    let is_made_of = |mark: char| {
        text.chars().all(|c| c == mark || c.is_ascii_whitespace()) && text.matches(mark).count() >= 3
    };
    text.chars().next().is_some_and(|first| matches!(first, '-' | '*' | '_') && is_made_of(first))
}

/// Whether a line would end the paragraph above it, or make that something else. The parser is asked.
pub fn interrupts(line: &str) -> bool {
    let text = format!("a\n{line}");
    let first = Parser::new_ext(&text, OPTIONS).into_offset_iter().next();
    !matches!(first, Some((Event::Start(Tag::Paragraph), range)) if range.end > 2)
}

/// The parser is asked, since it has the list of elements and the syntax of tags.
fn starts_html(line: &str, is_in_paragraph: bool) -> bool {
    if is_in_paragraph {
        interrupts(line)
    } else {
        Parser::new(line).next() == Some(Event::Start(Tag::HtmlBlock))
    }
}

fn html_end(start: &str) -> &'static str {
    const MARKS: [(&str, &str); 4] = [("<!--", "-->"), ("<?", "?>"), ("<![", "]]>"), ("<!", ">")];
    const TAGS: [&str; 4] = ["</script>", "</style>", "</textarea>", "</pre>"];
    let name = element_name(&start[1..]);
    let of_mark = MARKS.into_iter().find(|(mark, _)| start.starts_with(mark)).map(|(_, end)| end);
    of_mark.or(TAGS.into_iter().find(|end| end[2..end.len() - 1] == name)).unwrap_or("")
}
