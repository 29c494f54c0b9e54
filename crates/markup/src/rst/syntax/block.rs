//! Cutting lines into the blocks of one level.

use super::inline::escapes_next;
use super::lines::{dedented, indent, trimmed};
use super::marker::{self, Enumerator};
use super::{Block, Labelled, Lines, Sequence, SyntaxError, TitleStyle, grid_table, simple_table, width};

/// A shorter line of punctuation is text, unless it fits a title.
const SHORTEST_RULE: usize = 4;

pub fn parse<'a>(lines: &[&'a str]) -> (Vec<Block<'a>>, Vec<SyntaxError<'a>>) {
    let mut parser = Parser { lines, at: 0, blocks: Vec::new(), errors: Vec::new() };
    while let Some(line) = parser.next_text() {
        parser.block(line);
    }
    (parser.blocks, parser.errors)
}

pub(super) struct Parser<'l, 'a> {
    pub lines: &'l [&'a str],
    /// The line to read next.
    pub at: usize,
    pub blocks: Vec<Block<'a>>,
    errors: Vec<SyntaxError<'a>>,
}

/// What the first line of a block says about it.
enum Start<'a> {
    Indented,
    Bullet(char),
    Enumerator(Enumerator),
    Field,
    Options,
    Doctest,
    Verse,
    GridTable,
    SimpleTable,
    Explicit(&'a str),
    AnonymousTarget(&'a str),
    Adornment(u8),
    Text,
}

impl<'a> Start<'a> {
    fn of(line: &'a str) -> Self {
        let after = |start| marker::fixed(line, start).map(|width| &line[width..]);
        let start = match line.as_bytes()[0] {
            b' ' => Some(Start::Indented),
            b':' => marker::field(line).map(|_| Start::Field),
            b'>' => after(">>>").map(|_| Start::Doctest),
            b'|' => after("|").map(|_| Start::Verse),
            b'.' => after("..").map(Start::Explicit),
            b'_' => after("__").map(Start::AnonymousTarget),
            b'=' => simple_table::is_top(line).then_some(Start::SimpleTable),
            b'+' if grid_table::is_border(line, b'-') => Some(Start::GridTable),
            _ => (marker::bullet(line).map(|(bullet, _)| Start::Bullet(bullet)))
                .or_else(|| marker::enumerator(line, None).map(Start::Enumerator))
                .or_else(|| marker::options(line).map(|_| Start::Options)),
        };
        start.or_else(|| marker::adornment(line).map(Start::Adornment)).unwrap_or(Start::Text)
    }
}

impl<'l, 'a> Parser<'l, 'a> {
    pub fn report(&mut self, at: &'a str, message: &'static str) {
        self.errors.push(SyntaxError { at: at.trim_start(), message });
    }

    /// The line so far ahead; blank past the end.
    pub fn peek(&self, ahead: usize) -> &'a str {
        self.lines.get(self.at + ahead).copied().unwrap_or("")
    }

    /// Passes over blank lines.
    fn next_text(&mut self) -> Option<&'a str> {
        self.take_while(str::is_empty);
        self.lines.get(self.at).copied()
    }

    pub fn take_while(&mut self, test: impl Fn(&str) -> bool) -> &'l [&'a str] {
        let rest = &self.lines[self.at..];
        let count = rest.iter().take_while(|line| test(line)).count();
        self.at += count;
        &rest[..count]
    }

    fn take_indented(&mut self) -> Lines<'a> {
        dedented(trimmed(self.take_while(|line| line.is_empty() || line.starts_with(' ')))).collect()
    }

    /// `first`, which is the rest of the current line, and the indented lines that follow.
    pub fn take_hanging(&mut self, first: &'a str, until_blank: bool) -> Lines<'a> {
        self.at += 1;
        let rest = self.take_while(|line| line.starts_with(' ') || line.is_empty() && !until_blank);
        let end = rest.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1);
        std::iter::once(first).chain(dedented(&rest[..end])).collect()
    }

    /// The body of a list item, which lines up with the text after the marker.
    fn take_item(&mut self, width: usize) -> Lines<'a> {
        let (marker, first) = self.peek(0).split_at(width);
        if first.is_empty() {
            return self.take_hanging(first, false);
        }
        self.at += 1;
        let columns = marker.chars().count();
        let rest = self.take_while(|line| line.is_empty() || indent(line) >= columns);
        std::iter::once(first).chain(rest.iter().map(|line| &line[columns.min(line.len())..])).collect()
    }

    /// Reports text that follows a block with no blank line between.
    pub fn expect_blank(&mut self, message: &'static str) {
        if !self.peek(0).is_empty() && !self.lines[self.at - 1].is_empty() {
            self.report(self.peek(0), message);
        }
    }

    fn block(&mut self, line: &'a str) {
        match Start::of(line) {
            Start::Indented => self.quotes(),
            Start::Bullet(bullet) => {
                let items = self.list(|parser, line| {
                    let (_, width) = marker::bullet(line).filter(|found| found.0 == bullet)?;
                    Some(parser.take_item(width))
                });
                self.blocks.push(Block::Bullets(items));
            }
            Start::Enumerator(first) if self.is_item(first) => self.numbered(first),
            Start::Field => {
                let fields = self.list(|parser, line| Some(parser.labelled(line, marker::field(line)?)));
                self.blocks.push(Block::Fields(fields));
            }
            Start::Options if self.described_options(line).is_some() => {
                let options =
                    self.list(|parser, line| Some(parser.labelled(line, parser.described_options(line)?)));
                self.blocks.push(Block::Options(options));
            }
            Start::Doctest => {
                let lines = self.take_while(|line| !line.is_empty());
                self.blocks.push(Block::Doctest(lines.to_vec()));
            }
            Start::Verse => self.verse(),
            Start::GridTable => grid_table::read(self),
            Start::SimpleTable => simple_table::read(self),
            Start::Explicit(rest) => self.explicit(rest),
            Start::AnonymousTarget(rest) => self.anonymous_target(rest),
            Start::Adornment(character) => self.overlined(line, character),
            Start::Enumerator(_) | Start::Options | Start::Text => self.text(line),
        }
    }

    /// Reads items for as long as `item` finds one at the current line.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self, &'a str) -> Option<T>) -> Vec<T> {
        let items = std::iter::from_fn(|| self.next_text().and_then(|line| item(self, line))).collect();
        self.expect_blank("this line ends a list, with no blank line before it");
        items
    }

    fn labelled(&mut self, line: &'a str, (name, width): (&'a str, usize)) -> Labelled<'a> {
        Labelled { name, body: self.take_hanging(&line[width..], false) }
    }

    /// Options with no description are a paragraph.
    fn described_options(&self, line: &'a str) -> Option<(&'a str, usize)> {
        let mut following = self.lines[self.at + 1..].iter().filter(|line| !line.is_empty());
        marker::options(line).filter(|&(_, width)| {
            width < line.len() || following.next().is_some_and(|next| next.starts_with(' '))
        })
    }

    /// A paragraph may start with `A.` too. An item is followed by its own body, or by the next item.
    fn is_item(&self, enumerator: Enumerator) -> bool {
        let line = self.peek(1);
        let follows = |next: Enumerator| {
            let successor = enumerator.value.map(|(sequence, ordinal)| (sequence, ordinal + 1));
            next.format == enumerator.format && (next.value.is_none() || next.value == successor)
        };
        let sequence = enumerator.value.map(|value| value.0);
        line.is_empty() || line.starts_with(' ') || marker::enumerator(line, sequence).is_some_and(follows)
    }

    fn numbered(&mut self, first: Enumerator) {
        let (sequence, start) = first.value.unwrap_or((Sequence::Arabic, 1));
        let mut expected = first.value;
        let items = self.list(|parser, line| {
            let next = marker::enumerator(line, Some(sequence))?;
            if next.format != first.format
                || next.value.is_some() && next.value != expected
                || !parser.is_item(next)
            {
                return None;
            }
            expected = next.value.map(|(sequence, ordinal)| (sequence, ordinal + 1));
            Some(parser.take_item(next.width))
        });
        self.blocks.push(Block::Numbered { sequence, start, items });
    }

    fn verse(&mut self) {
        let mut lines: Vec<(usize, Lines)> = Vec::new();
        while let Some(width) = marker::fixed(self.peek(0), "|") {
            let depth = width.checked_sub(2).or(lines.last().map(|last| last.0)).unwrap_or(0);
            lines.push((depth, self.take_hanging(&self.peek(0)[width..], true)));
        }
        self.blocks.push(Block::Verse(lines));
        self.expect_blank("this line ends a line block, with no blank line before it");
    }

    /// An attribution ends one quote, and another may follow it.
    fn quotes(&mut self) {
        let lines = self.take_indented();
        let mut rest = &lines[..];
        while !rest.is_empty() {
            let found = (2..rest.len())
                .filter(|&at| rest[at - 1].is_empty())
                .find_map(|at| Some((at, attribution(&rest[at..])?)));
            let (end, attribution) = found.unwrap_or((rest.len(), Vec::new()));
            let body = rest[..end].to_vec();
            rest = trimmed(&rest[end + attribution.len()..]);
            self.blocks.push(Block::Quote { body, attribution });
        }
        self.expect_blank("this line ends a block quote, with no blank line before it");
    }

    /// A transition, or a title with a line above it.
    fn overlined(&mut self, line: &'a str, character: u8) {
        let (text, underline) = (self.peek(1), self.peek(2));
        let is_title = !text.is_empty() && underline == line && marker::adornment(text).is_none();
        if line.len() < SHORTEST_RULE && !(is_title && width::of(text) <= line.len()) {
            return self.text(line);
        }
        if text.is_empty() {
            self.at += 1;
            return self.blocks.push(Block::Transition(line));
        }
        if is_title {
            if width::of(text) > line.len() {
                self.report(line, "this overline is shorter than its title");
            }
        } else if marker::adornment(underline).is_some() {
            self.report(underline, "this underline does not match its overline");
        } else {
            self.report(line, "a transition needs a blank line after it, and an overline needs an underline");
            self.at += 1;
            return self.blocks.push(Block::Transition(line));
        }
        self.at += 3;
        self.blocks.push(Block::Title {
            text: text.trim_start(),
            style: TitleStyle { character, has_overline: true },
        });
    }

    /// A title, a definition list or a paragraph: the second line tells which.
    fn text(&mut self, line: &'a str) {
        let next = self.peek(1);
        if next.starts_with(' ') {
            let first = self.at;
            let entries = self.list(|parser, name| {
                let is_term = parser.at == first || matches!(Start::of(name), Start::Text);
                (is_term && parser.peek(1).starts_with(' ')).then(|| {
                    parser.at += 1;
                    Labelled { name, body: parser.take_indented() }
                })
            });
            return self.blocks.push(Block::Definitions(entries));
        }
        match marker::adornment(next).filter(|_| next.len() >= SHORTEST_RULE.min(width::of(line))) {
            Some(character) => {
                if width::of(line) > next.len() {
                    self.report(next, "this underline is shorter than its title");
                }
                self.at += 2;
                self.blocks
                    .push(Block::Title { text: line, style: TitleStyle { character, has_overline: false } });
            }
            None => self.paragraph(),
        }
    }

    fn paragraph(&mut self) {
        let mut lines = self.take_while(|line| !line.is_empty() && !line.starts_with(' ')).to_vec();
        self.expect_blank("this line is indented, with no blank line before it");
        let last = lines[lines.len() - 1];

        let Some(before) = last.strip_suffix("::").filter(|before| !escapes_next(before)) else {
            return self.blocks.push(Block::Paragraph(lines));
        };
        lines.pop();
        if !before.is_empty() {
            lines.push(if before.ends_with(' ') { before.trim_end() } else { &last[..last.len() - 1] });
        }
        if !lines.is_empty() {
            self.blocks.push(Block::Paragraph(lines));
        }
        self.literal(&last[before.len()..]);
    }

    /// The lines after `::`, which are indented or all start with one punctuation character.
    fn literal(&mut self, colons: &'a str) {
        let lines = match self.next_text().map(|line| line.as_bytes()[0]) {
            Some(b' ') => self.take_indented(),
            Some(quote) if quote.is_ascii_punctuation() => {
                self.take_while(|line| line.starts_with(char::from(quote))).to_vec()
            }
            _ => return self.report(colons, "no indented block follows this `::`"),
        };
        self.blocks.push(Block::Literal(lines));
        self.expect_blank("this line ends a literal block, with no blank line before it");
    }
}

/// The lines of the attribution that `lines` start with, without its dash.
fn attribution<'a>(lines: &[&'a str]) -> Option<Lines<'a>> {
    let first = ["---", "--", "—"].iter().find_map(|dash| lines[0].strip_prefix(dash))?;
    let rest = &lines[1..lines.iter().take_while(|line| !line.is_empty()).count()];
    let is_aligned = rest.iter().all(|line| indent(line) == indent(rest[0]));
    (is_aligned && !first.is_empty() && !first.starts_with('-'))
        .then(|| std::iter::once(first.trim_start()).chain(dedented(rest)).collect())
}
