//! The one scan of Markdown, which runs before the parser. It follows containers, code and HTML, and offers the rest
//! to the rows of two tables. A row lifts a dialect's call out of the text, or respells what the parser would misread.

pub mod blocks;
mod formulas;
mod goldmark;
mod html;
mod lifted;
pub mod mkdocs;
mod myst;
mod python_markdown;
#[cfg(test)]
mod tests;

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::calls::{paired, shortcodes};
use super::fold_label;
use super::html::EndTags;
use super::nested::Nested;
use crate::components::{Call, Output};
use bindery_base::bytes;
use bindery_base::config::{Config, Dialect, MathMark};
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::source::Expanded;
use blocks::{Blocks, Leaf, Line, LineKind};
pub use lifted::Lifted;

/// A piece of syntax. Of the rows that fit a place, the first whose `read` gives `Some` has it.
struct Row<Read> {
    /// What the syntax starts with.
    mark: &'static str,
    /// The lines in which it counts.
    kinds: &'static [LineKind],
    is_on: fn(&Config) -> bool,
    read: Read,
}

type ReadBlock = for<'a> fn(&mut Scan<'a>, Line<'a>) -> Option<()>;
/// It takes the offset of the mark, and gives the offset at which the scan goes on.
type ReadSpan = for<'a> fn(&mut Scan<'a>, Line<'a>, usize) -> Option<usize>;

const TEXT: &[LineKind] = &[LineKind::Text, LineKind::Continuation];
const HTML: &[LineKind] = &[LineKind::HtmlStart, LineKind::Html];
const NOT_CODE: &[LineKind] = &[LineKind::Text, LineKind::Continuation, LineKind::HtmlStart, LineKind::Html];

const ALWAYS: fn(&Config) -> bool = |_| true;
const MKDOCS: fn(&Config) -> bool = |config| config.has_dialect(Dialect::MkDocs);
const HUGO: fn(&Config) -> bool = |config| config.has_dialect(Dialect::Hugo);
const MYST: fn(&Config) -> bool = |config| config.has_dialect(Dialect::Myst);
const CALLOUTS: fn(&Config) -> bool = |config| config.site.markdown.callouts;
const COMPONENTS: fn(&Config) -> bool = |config| !config.site.components.is_empty();
const DOLLARS: fn(&Config) -> bool = |config| config.site.markdown.has_dollar_math();
const BRACKETS: fn(&Config) -> bool = |config| config.site.markdown.has_math(MathMark::Bracket);
const DOUBLED: fn(&Config) -> bool = |config| config.site.markdown.has_math(MathMark::EscapedBracket);

/// What may start the text of a line.
#[rustfmt::skip]
const BLOCKS: &[Row<ReadBlock>] = &[
    Row { mark: "", kinds: TEXT, is_on: MKDOCS, read: python_markdown::above_fence },
    Row { mark: "", kinds: &[LineKind::Fenced], is_on: MKDOCS, read: python_markdown::fence_in_item },
    Row { mark: "", kinds: &[LineKind::IndentedCode], is_on: MKDOCS, read: python_markdown::shallow_code },
    Row { mark: "", kinds: TEXT, is_on: MKDOCS, read: python_markdown::definition_in_item },
    Row { mark: "|", kinds: &[LineKind::Continuation], is_on: MKDOCS, read: python_markdown::empty_row },
    Row { mark: "!!!", kinds: NOT_CODE, is_on: MKDOCS, read: mkdocs::indented_block },
    Row { mark: "???", kinds: NOT_CODE, is_on: MKDOCS, read: mkdocs::indented_block },
    Row { mark: "===", kinds: NOT_CODE, is_on: MKDOCS, read: mkdocs::indented_block },
    Row { mark: "///", kinds: NOT_CODE, is_on: MKDOCS, read: mkdocs::slashed_block },
    Row { mark: "", kinds: &[LineKind::Continuation], is_on: MKDOCS, read: python_markdown::deep_item },
    Row { mark: ":::", kinds: TEXT, is_on: MKDOCS, read: mkdocs::docstring },
    Row { mark: "#", kinds: TEXT, is_on: MKDOCS, read: mkdocs::docstring },
    Row { mark: "*[", kinds: NOT_CODE, is_on: MKDOCS, read: python_markdown::abbreviation },
    Row { mark: "[", kinds: TEXT, is_on: MKDOCS, read: python_markdown::link_definition },
    Row { mark: "```", kinds: TEXT, is_on: MKDOCS, read: python_markdown::fence_with_backticks },
    Row { mark: "#", kinds: &[LineKind::Text], is_on: MKDOCS, read: python_markdown::heading },
    Row { mark: "#", kinds: &[LineKind::Text], is_on: MKDOCS, read: python_markdown::closed_heading },
    Row { mark: "```", kinds: &[LineKind::Html], is_on: MKDOCS, read: python_markdown::fence_in_html },
    Row { mark: "~~~", kinds: &[LineKind::Html], is_on: MKDOCS, read: python_markdown::fence_in_html },
    Row { mark: "<!--", kinds: &[LineKind::HtmlStart], is_on: MKDOCS, read: python_markdown::comment_as_term },
    Row { mark: "[!", kinds: &[LineKind::Text], is_on: HUGO, read: goldmark::alert },
    Row { mark: "|", kinds: TEXT, is_on: HUGO, read: goldmark::short_header },
    Row { mark: "<", kinds: &[LineKind::HtmlStart], is_on: HUGO, read: goldmark::tag_below_shortcode },
    Row { mark: "", kinds: TEXT, is_on: CALLOUTS, read: mkdocs::callout },
    Row { mark: ":::", kinds: TEXT, is_on: MYST, read: myst::colon_fence },
    Row { mark: ":", kinds: TEXT, is_on: MYST, read: myst::field },
    Row { mark: "%", kinds: TEXT, is_on: MYST, read: myst::comment },
    Row { mark: "(", kinds: TEXT, is_on: MYST, read: myst::label },
    Row { mark: "{", kinds: TEXT, is_on: MYST, read: myst::attributes },
    Row { mark: "+", kinds: TEXT, is_on: MYST, read: myst::block_break },
    Row { mark: "<", kinds: &[LineKind::HtmlStart], is_on: COMPONENTS, read: html::line_of_component },
    Row { mark: "<", kinds: &[LineKind::HtmlStart], is_on: ALWAYS, read: html::never_closed },
    Row { mark: "<", kinds: &[LineKind::HtmlStart], is_on: MKDOCS, read: python_markdown::inline_html },
    Row { mark: "", kinds: HTML, is_on: MKDOCS, read: html::markdown_attribute },
    Row { mark: "", kinds: HTML, is_on: MKDOCS, read: html::closed_block },
    Row { mark: ":", kinds: TEXT, is_on: ALWAYS, read: colon },
    Row { mark: "", kinds: &[LineKind::ClosingFence], is_on: ALWAYS, read: closing_fence },
];

/// What may stand within a line, outside code spans.
#[rustfmt::skip]
const SPANS: &[Row<ReadSpan>] = &[
    Row { mark: "<", kinds: html::TAG_LINES, is_on: COMPONENTS, read: html::tag_of_component },
    Row { mark: "$$", kinds: TEXT, is_on: DOLLARS, read: formulas::dollars },
    Row { mark: r"\\(", kinds: NOT_CODE, is_on: DOUBLED, read: formulas::brackets },
    Row { mark: r"\\[", kinds: NOT_CODE, is_on: DOUBLED, read: formulas::brackets },
    Row { mark: r"\(", kinds: NOT_CODE, is_on: BRACKETS, read: formulas::brackets },
    Row { mark: r"\[", kinds: NOT_CODE, is_on: BRACKETS, read: formulas::brackets },
    Row { mark: "\\\\\\\n", kinds: TEXT, is_on: HUGO, read: goldmark::three_backslashes },
    Row { mark: "]", kinds: TEXT, is_on: MKDOCS, read: python_markdown::spaced_link },
    Row { mark: "**", kinds: TEXT, is_on: MKDOCS, read: python_markdown::tight_strong },
];

/// A stretch of the text that the parser must not see as it is.
pub struct Found {
    pub range: Range<usize>,
    pub meaning: Meaning,
}

pub enum Meaning {
    /// Other text, which is parsed in its place.
    Text(String),
    Call(Box<Call>),
    /// A line that is a block by itself, and what writes it.
    Marker(fn(&str, Span, &mut Output)),
    /// A span that shows nothing. It keeps what follows from starting its line.
    Guard,
    /// The text stays, and is reported.
    Diagnostic(Diagnostic),
}

pub struct Scan<'a> {
    source: &'a Expanded,
    text: &'a str,
    nested: &'a Nested<'a>,
    blocks: Blocks,
    /// Where the next line starts.
    next: usize,
    /// No span starts before this offset.
    reached: usize,
    /// Where the last pair of `**` ends.
    strong_end: Option<usize>,
    found: Vec<Found>,
    /// The tags of the site's components, which are paired once all are known.
    tags: Vec<paired::Tag<'a>>,
    mkdocs: mkdocs::State,
    end_tags: EndTags,
    link_labels: OnceCell<FxHashSet<String>>,
}

/// One of the lines after the present one.
#[derive(Clone, Copy)]
struct Ahead<'a> {
    line: Line<'a>,
    /// The line without the marks of the containers that are open now.
    inside: &'a str,
    /// It has the marks of them all.
    is_inside: bool,
}

/// Scans a text, and reports what is wrong with its calls.
pub fn scan<'a>(source: &'a Expanded, nested: &'a Nested<'a>, out: &mut Output) -> Lifted<'a> {
    let (text, config) = (source.text(), nested.context.config);
    let mut scan = Scan {
        source,
        text,
        nested,
        blocks: Blocks::default(),
        next: 0,
        reached: 0,
        strong_end: None,
        found: Vec::new(),
        tags: Vec::new(),
        mkdocs: mkdocs::State::default(),
        end_tags: EndTags::default(),
        link_labels: OnceCell::new(),
    };
    let is_markdown = !nested.is_html_page(source);
    let block_rows: Vec<_> = BLOCKS.iter().filter(|row| is_markdown && (row.is_on)(config)).collect();
    let span_rows: Vec<_> =
        SPANS.iter().filter(|row| (row.is_on)(config) && bytes::contains(text, row.mark)).collect();
    // Hugo finds its shortcodes before it reads any Markdown, so they count in code too.
    let mut shortcodes =
        shortcodes::find(source, nested.context, &mut out.diagnostics).into_iter().peekable();
    let mut footnotes = Vec::new();
    while scan.next < text.len() {
        let start = scan.next;
        scan.skip_to(start + 1);
        let line = scan.blocks.read(&text[start..scan.next]);
        if line.margin.len() > "[^]:".len() {
            footnotes.extend(
                line.margin
                    .find('[')
                    .and_then(|at| blocks::footnote_label(&line.margin[at..]))
                    .map(fold_label),
            );
        }
        let fits = |row: &&&Row<_>| row.kinds.contains(&line.kind) && line.text.starts_with(row.mark);
        block_rows.iter().filter(fits).find_map(|row| (row.read)(&mut scan, line));
        while let Some(Found { range, meaning }) = shortcodes.next_if(|found| found.range.start < scan.next) {
            let is_commented = line.is_comment && range.start < scan.range(line.verbatim).end;
            if !is_commented || matches!(meaning, Meaning::Text(_)) {
                scan.lift(line, range, meaning);
            }
        }
        if span_rows.iter().any(|row| row.kinds.contains(&line.kind)) {
            scan.spans(line, &span_rows);
        }
    }
    scan.found.extend(html::calls_of_components(source, &scan.tags));
    Lifted::new(source, scan.found, footnotes, out)
}

impl<'a> Scan<'a> {
    fn spans(&mut self, line: Line<'a>, rows: &[&Row<ReadSpan>]) {
        let mut at = self.reached.max(self.range(line.verbatim).end);
        let may_be_mark = |byte| matches!(byte, b'`' | b'\\' | b'<' | b'$' | b']' | b'*');
        // The lengths of the runs of backticks that nothing closes, so that each is searched for once.
        let mut unclosed = FxHashSet::default();
        while let Some(offset) =
            self.text.as_bytes().get(at..self.next).and_then(|it| bytes::find(it, may_be_mark))
        {
            at += offset;
            let rest = &self.text[at..];
            let mut fitting =
                rows.iter().filter(|row| rest.starts_with(row.mark) && row.kinds.contains(&line.kind));
            at =
                fitting.find_map(|row| (row.read)(self, line, at)).unwrap_or_else(|| match rest.as_bytes() {
                    [b'`', ..] => self.code_span_end(at, &mut unclosed),
                    [b'\\', next, ..] if next.is_ascii_punctuation() => at + 2,
                    _ => at + 1,
                });
        }
        self.reached = at;
    }

    /// The end of the code span that opens at `at`, or of its backticks if nothing closes it.
    fn code_span_end(&self, at: usize, unclosed: &mut FxHashSet<usize>) -> usize {
        let run = |text: &str| text.bytes().take_while(|&byte| byte == b'`').count();
        let length = run(&self.text[at..]);
        let closing = |mut rest: &'a str| loop {
            rest = &rest[memchr::memchr(b'`', rest.as_bytes())?..];
            let (marks, after) = rest.split_at(run(rest));
            if marks.len() == length {
                return Some(self.range(marks).end);
            }
            rest = after;
        };
        let below = || self.continuation().find_map(closing);
        let search = || closing(&self.text[at + length..self.next]).or_else(below);
        let end = (!unclosed.contains(&length)).then(search).flatten();
        unclosed.extend(end.is_none().then_some(length));
        end.unwrap_or(at + length)
    }

    /// The further lines of the paragraph in which the end of a span is sought.
    fn continuation(&self) -> impl Iterator<Item = &'a str> {
        const MOST_LINES: usize = 32;
        let lines = self.ahead().map(|ahead| ahead.line).take(MOST_LINES);
        lines.take_while(|line| line.kind == LineKind::Continuation).map(|line| line.text)
    }

    /// The lines that follow, as they read if no row takes them.
    fn ahead(&self) -> impl Iterator<Item = Ahead<'a>> {
        self.text[self.next..].split_inclusive('\n').scan(self.blocks.clone(), |blocks, whole| {
            let (inside, is_inside) = self.blocks.inside(whole);
            Some(Ahead { line: blocks.read(whole), inside, is_inside })
        })
    }

    /// Where a slice of the text lies.
    fn range(&self, part: &str) -> Range<usize> {
        self.source.range_of(part)
    }

    /// Makes what comes before `end` a part of the present line.
    fn skip_to(&mut self, end: usize) {
        if end > self.next {
            let rest = &self.text.as_bytes()[end - 1..];
            self.next = memchr::memchr(b'\n', rest).map_or(self.text.len(), |length| end + length);
        }
    }

    /// Has the parser see `other` in the place of a slice of the text, which may be empty.
    fn respell(&mut self, part: &str, other: impl Into<String>) {
        self.found.push(Found { range: self.range(part), meaning: Meaning::Text(other.into()) });
    }

    /// Takes a range that starts in `line` out of the text.
    fn lift(&mut self, line: Line, range: Range<usize>, meaning: Meaning) {
        if meaning.is_block() {
            self.pass_block(line, range.end)
        } else {
            self.skip_to(range.end)
        }
        self.found.push(Found { range, meaning });
    }

    /// Goes on after a block that starts in `line`.
    fn pass_block(&mut self, line: Line, end: usize) {
        if TEXT.contains(&line.kind) {
            self.blocks.start(line, Leaf::None);
        }
        self.reached = end;
        self.skip_to(end);
    }
}

impl Meaning {
    fn is_block(&self) -> bool {
        matches!(self, Meaning::Marker(_)) || matches!(self, Meaning::Call(call) if call.form.is_block)
    }
}

impl From<Call> for Meaning {
    fn from(call: Call) -> Meaning {
        Meaning::Call(Box::new(call))
    }
}

/// The parser takes any colon for the mark of a definition. Where that syntax comes from, a space must follow.
fn colon<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let is_rule_of_table = line.text.contains('|') && line.text.chars().all(|c| ":-| \t".contains(c));
    (!is_rule_of_table && line.indent < blocks::INDENT)
        .then(|| scan.lift(line, scan.range(&line.text[..0]), Meaning::Guard))
}

/// CommonMark allows tabs after a closing fence, and the parser does not.
fn closing_fence<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let blanks = line.whole[line.margin.len() + line.text.len()..].trim_end_matches('\n');
    blanks.contains('\t').then(|| scan.respell(blanks, ""))
}
