//! The rows for what Python-Markdown accepts and CommonMark does not.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{INDENT, Leaf, Line, LineKind, interrupts};
use super::{Meaning, Scan};
use crate::markdown::fold_label;
use bindery_base::url;

/// No label or path is longer. It bounds the search for its end.
const LONGEST: usize = 400;

/// The start of an item. The group is the spaces after its mark.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^ *(?:[*+-]|[0-9]+\.)( +)").expect("a valid pattern"));

/// `#Heading`. Within a paragraph, a line such as `#include` is more likely prose that was wrapped.
pub fn heading<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let words = line.text.trim_start_matches('#');
    (line.margin.is_empty() && line.text.len() - words.len() <= 6 && words.starts_with(char::is_alphabetic))
        .then(|| {
            scan.respell(&words[..0], " ");
            scan.blocks.start(line, Leaf::None);
        })
}

/// `## Title ## {: #id }` has its closing marks before its attributes.
pub fn closed_heading<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let title = line.text.strip_suffix('}')?.rsplit_once(" {")?.0.trim_end();
    let words = title.trim_end_matches('#');
    (words.len() < title.len() && words.ends_with(' ')).then(|| scan.respell(&title[words.len() - 1..], ""))
}

/// A fence counts within HTML too, which the parser believes after a blank line.
pub fn fence_in_html<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let mark = line.text.as_bytes()[0];
    let info = line.text.trim_start_matches(char::from(mark));
    (scan.blocks.ends_at_blank_line() && line.indent < INDENT && !info.contains('`')).then(|| {
        scan.respell(&line.whole[..0], format!("{}\n", line.margin.trim_end()));
        scan.blocks.start(line, Leaf::Fence(mark, line.text.len() - info.len()));
    })
}

/// A comment may be the term of a definition. With a tag in front, it is a paragraph.
pub fn comment_as_term<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    (line.text.ends_with("-->") && scan.text[scan.next..].trim_start().starts_with(": ")).then(|| {
        scan.respell(&line.text[..0], "<span></span>");
        scan.blocks.start(line, Leaf::Paragraph);
    })
}

/// A definition needs no indentation where its term is the first line of an item.
pub fn definition_in_item<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let indent = line.margin.find(':')?;
    let above = scan.text[..scan.range(line.whole).start].lines().next_back()?;
    let lacking = ITEM.find(above)?.end().checked_sub(indent)?;
    (lacking > 0).then(|| scan.respell(&line.whole[..0], " ".repeat(lacking)))?;
    // Other rows may read its text.
    None
}

/// HTML is a block only if a block's tag opens it at the margin of the page. In any other HTML, Markdown counts.
pub fn inline_html<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    /// It bounds the search for Markdown.
    const MOST_LINES: usize = 64;
    static MARKDOWN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"`|\*\*|\]\(|:[a-z]+-[a-z0-9-]+:").expect("a valid pattern"));
    let is_inline = line.margin.len() >= INDENT || scan.nested.depth > 0 || !interrupts(line.whole);
    let is_plain =
        line.verbatim.is_empty() && !line.text.starts_with("<pre") && !line.text.contains("markdown");
    let has_markdown = || {
        let below =
            scan.ahead().take(MOST_LINES).map(|it| it.line).take_while(|it| it.kind == LineKind::Html);
        [line].into_iter().chain(below).any(|it| MARKDOWN.is_match(it.text))
    };
    (is_inline && is_plain && has_markdown()).then(|| {
        scan.blocks.start(line, Leaf::Paragraph);
        scan.lift(line, scan.range(&line.text[..0]), Meaning::Guard)
    })
}

/// An item starts a list within the one above it, however far it is indented.
pub fn deep_item<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let is_deep =
        line.indent >= INDENT && line.margin.len() > line.indent && line.margin.bytes().all(|it| it == b' ');
    let words = line.text.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] = if words.len() < line.text.len() { &[". "] } else { &["* ", "- ", "+ "] };
    (is_deep && marks.iter().any(|mark| words.starts_with(mark)))
        .then(|| scan.respell(&line.margin[..line.indent], ""))
}

/// What an item holds is indented by four columns whatever its mark is, so its code needs eight. Spaces after the mark
/// tell the parser so.
pub fn shallow_code<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    /// It bounds the search for the item's mark.
    const MOST_LINES: usize = 256;
    let column = line.margin.bytes().all(|it| it == b' ').then(|| line.margin.len() - line.indent)?;
    let lacking = column.next_multiple_of(INDENT) - column;
    let start = Some(scan.range(line.whole).start).filter(|_| line.indent < INDENT + lacking)?;
    let above = scan.text[..start].lines().rev().take(MOST_LINES);
    let mut items =
        above.filter_map(|it| Some((it.len() - it.trim_start().len(), ITEM.captures(it)?.get(1)?)));
    let (mark, spaces) = items.find(|(_, spaces)| spaces.end() == column)?;
    (spaces.len() + lacking <= INDENT && mark / INDENT == column / INDENT).then(|| {
        scan.respell(&spaces.as_str()[..0], " ".repeat(lacking));
        scan.blocks.widen_container(lacking);
        scan.next = start;
    })
}

/// A bar alone is an empty row, where it would end the parser's table.
pub fn empty_row<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let is_in_table = || scan.text[..scan.range(line.whole).start].trim_end().ends_with('|');
    (line.text == "|" && is_in_table()).then(|| scan.respell(line.text, "| |"))
}

/// A fence directly below a line of an item lies within that item, even at the margin. This looks ahead for one.
pub fn above_fence<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let is_above =
        !line.margin.is_empty() && ["```", "~~~"].iter().any(|it| scan.text[scan.next..].starts_with(it));
    let is_in_item = || !line.margin.contains('>') && !scan.blocks.inside("`").1;
    scan.mkdocs.above_fence =
        (is_above && is_in_item()).then(|| (scan.next, scan.blocks.clone(), line.prefix()));
    None
}

/// Indents the fence that [`above_fence`] has seen.
pub fn fence_in_item<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let start = scan.range(line.whole).start;
    let (_, blocks, prefix) = scan.mkdocs.above_fence.take().filter(|above| above.0 == start)?;
    let mut lines = vec![line];
    let below = scan.ahead().map(|it| it.line);
    let closing = below.inspect(|&it| lines.push(it)).find(|it| it.kind != LineKind::Fenced)?;
    lines.iter().for_each(|line| scan.respell(&line.whole[..0], &*prefix));
    scan.blocks = blocks;
    scan.blocks.end_leaf();
    scan.reached = scan.range(closing.whole).end;
    scan.skip_to(scan.reached);
    Some(())
}

/// A fence may have backticks in its quoted options. CommonMark allows them only as character references.
pub fn fence_with_backticks<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let info = line.text.trim_start_matches('`');
    (line.indent < INDENT
        && info.contains("=\"")
        && info.contains('`')
        && !info.split('"').step_by(2).any(|unquoted| unquoted.contains('`')))
    .then(|| {
        scan.respell(info, info.replace('`', "&#96;"));
        scan.blocks.start(line, Leaf::Fence(b'`', line.text.len() - info.len()));
    })
}

/// `*[ABI]: Application binary interface`
pub fn abbreviation<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let (word, meaning) = line.text[2..].split_once("]:")?;
    if word.trim().is_empty()
        || word.contains(']')
        || !line.margin.trim().is_empty()
        || !line.verbatim.is_empty()
    {
        return None;
    }
    scan.nested.abbreviations?.define(word.trim(), meaning.trim());
    scan.respell(line.whole, "");
    scan.blocks.start(line, Leaf::None);
    Some(())
}

/// `[label]: URL (title)` may stand within a paragraph, and its title may hold anything. With `#` or `<>` for its URL,
/// it is how authors write a comment.
pub fn link_definition<'a>(scan: &mut Scan<'a>, line: Line<'a>) -> Option<()> {
    let (label, rest) = line.text[1..].split_once("]:")?;
    let (url, title) = rest.trim_start().split_once(' ').unwrap_or((rest.trim_start(), ""));
    let title = title.trim_start();
    let is_title =
        |&(open, close): &(char, char)| title.strip_prefix(open).is_some_and(|rest| rest.ends_with(close));
    let has_title = [('(', ')'), ('"', '"'), ('\'', '\'')].iter().any(is_title);
    if label.starts_with('^')
        || label.contains(['[', ']'])
        || url.is_empty()
        || !has_title && !title.is_empty()
    {
        return None;
    }
    match (has_title && matches!(url, "#" | "<>"), line.kind == LineKind::Continuation) {
        (true, true) => scan.respell(line.whole, ""),
        (true, false) => scan.respell(title, ""),
        (false, true) => scan.respell(&line.whole[..0], format!("{}\n", line.margin.trim_end())),
        (false, false) => return None,
    }
    scan.reached = scan.next;
    Some(())
}

/// `[text](a file.md)` and `[text] [label]`.
pub fn spaced_link<'a>(scan: &mut Scan<'a>, _: Line<'a>, at: usize) -> Option<usize> {
    let after = &scan.text[at + 1..scan.text.floor_char_boundary(at + LONGEST)];
    if let Some(path) = spaced_path(after) {
        // A browser drops a line end from a URL.
        scan.respell(path, String::from_iter(path.lines().map(str::trim_start)).replace(' ', "%20"));
        return Some(at + 1);
    }
    let rest = after.strip_prefix(' ').or_else(|| Some(after.strip_prefix('\n')?.trim_start_matches(' ')))?;
    let (label, beyond) = rest.strip_prefix('[')?.split_once(']')?;
    let is_task = ["[ ", "[x", "[X"].iter().any(|task| scan.text[..at].ends_with(task));
    let is_defined = || {
        let defined = |line: &str| Some(fold_label(line.trim_start().strip_prefix('[')?.split_once("]:")?.0));
        let own = scan.link_labels.get_or_init(|| scan.text.lines().filter_map(defined).collect());
        own.contains(&fold_label(label)) || scan.nested.definition(label).is_some()
    };
    (!is_task && !label.starts_with('^') && !beyond.starts_with(['(', ':', '[']) && is_defined()).then(|| {
        scan.respell(&after[..after.len() - rest.len()], "");
        at + 1
    })
}

/// `**Note:**text` and `**one****two**`, where CommonMark wants a space beside the punctuation. Scripts that are
/// written without spaces are full of these.
pub fn tight_strong<'a>(scan: &mut Scan<'a>, _: Line<'a>, at: usize) -> Option<usize> {
    if scan.strong_end == Some(at + 2) {
        return scan.strong_end;
    }
    let (before, rest) = scan.text.split_at(at);
    let closing = |text: &'a str| Some(&text[text.find("**")?..]);
    let marks = closing(&scan.text[at + 2..scan.next]).or_else(|| scan.continuation().find_map(closing))?;
    let (inside, (close, after)) = (&scan.text[at + 2..scan.range(marks).start], marks.split_at(2));
    let (follows_strong, stars_after) =
        (scan.strong_end == Some(at), after.bytes().take(3).take_while(|&it| it == b'*').count());
    let count = |mark| inside.matches(mark).count();
    let is_pair = (follows_strong || !before.ends_with('*'))
        && matches!(stars_after, 0 | 2)
        && inside.starts_with(|c: char| !c.is_whitespace() && c != '*')
        && !inside.ends_with(['\\', ' ', '\t', '\n'])
        // Otherwise the closing marks lie in a code span or a URL.
        && count("`") % 2 == 0
        && count("](") <= count(")");
    scan.strong_end = Some(is_pair.then(|| scan.range(close).end)?);
    let is_word = char::is_alphanumeric;
    let is_refused = before.ends_with(is_word) && !inside.starts_with(is_word)
        || !inside.ends_with(is_word) && after.starts_with(is_word);
    if is_refused || follows_strong || stars_after > 0 {
        scan.respell(&rest[..2], "<strong>");
        scan.respell(close, "</strong>");
    }
    Some(at + 2)
}

/// The path of `(a file.md#id)`, or all of a URL that has a scheme.
fn spaced_path(text: &str) -> Option<&str> {
    const FILES: [&str; 8] = ["md", "png", "jpg", "jpeg", "gif", "svg", "webp", "pdf"];
    let whole = text.strip_prefix('(')?.split_once(')')?.0;
    let has_scheme = ["https://", "http://", "mailto:"].iter().any(|scheme| whole.starts_with(scheme));
    let path = if has_scheme { whole.trim_end() } else { url::split(whole).0 };
    let is_plain =
        !path.starts_with(' ') && !path.contains(['(', '<', '>', '"', '\'', '`']) && !path.contains("\n\n");
    ((has_scheme || FILES.contains(&path.rsplit_once('.')?.1)) && path.contains([' ', '\n']) && is_plain)
        .then_some(path)
}
