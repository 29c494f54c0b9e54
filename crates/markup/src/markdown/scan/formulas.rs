//! The rows for formulas: MathJax's brackets, and lines between `$$` that look like Markdown's blocks.

use super::blocks::{Line, interrupts};
use super::{Ahead, Scan};
use crate::components::Call;
use crate::markdown::calls::paired;
use crate::markdown::math::without_escapes;

/// No formula is longer. They bound the search for its end.
const LONGEST: usize = 8192;
const MOST_LINES: usize = 200;

/// `\( … \)` and `\[ … \]`, or the same with each backslash doubled, as mdBook needs them.
pub fn brackets<'a>(scan: &mut Scan<'a>, line: Line<'a>, at: usize) -> Option<usize> {
    let window = &scan.text[at..scan.text.floor_char_boundary(at + LONGEST)];
    let (slashes, rest) = window.split_at(window.find(['(', '['])?);
    let (is_doubled, is_display) = (slashes.len() == 2, rest.starts_with('['));
    let (formula, _) = rest[1..].split_once(&[slashes, if is_display { "]" } else { ")" }].concat())?;
    let range = at..scan.range(formula).end + slashes.len() + 1;
    // Within a line, `\[a\]` is how brackets are kept from being a link.
    let is_escape = is_display && !is_doubled && !paired::stands_alone(scan.text, &range);
    if is_escape
        || formula.is_empty()
        || scan.text[..at].ends_with('\\')
        || formula.contains('`')
        || formula.contains("\n\n")
    {
        return None;
    }
    let margin: &[char] = if line.margin.contains('>') { &[' ', '>'] } else { &[] };
    let formula = Vec::from_iter(formula.lines().map(|line| line.trim_start_matches(margin))).join("\n");
    let mut call = Call::new("formula", scan.source.span(range.clone()));
    call.arguments.push(if is_doubled { without_escapes(&formula) } else { formula });
    call.options.extend(is_display.then(|| ("display".to_owned(), String::new())));
    scan.lift(line, range.clone(), call.into());
    Some(range.end)
}

/// A line between `$$` may look like an item or an underline. Indented, it only continues its paragraph.
pub fn dollars<'a>(scan: &mut Scan<'a>, line: Line<'a>, at: usize) -> Option<usize> {
    /// It is deep enough for a line that lacks the indentation of its lists.
    const INDENT: &str = "            ";
    if let Some(length) = scan.text[at + 2..scan.next].find("$$") {
        return Some(at + length + 4);
    }
    let mut suspects = Vec::new();
    let lines = scan.ahead().take(MOST_LINES).take_while(|it| !it.inside.trim().is_empty());
    let looks_like_block = |c: char| "=+-*#>:|_".contains(c) || c.is_ascii_digit();
    let end = lines
        .inspect(|&it| suspects.extend(it.inside.trim_start().starts_with(looks_like_block).then_some(it)))
        .find_map(|it| Some(scan.range(it.inside).start + it.inside.find("$$")? + 2))?;
    if suspects.iter().any(|it| !it.is_inside || interrupts(it.inside)) {
        if at > scan.range(line.text).start {
            return None;
        }
        for Ahead { inside, .. } in suspects {
            scan.respell(&inside[..0], INDENT);
        }
        scan.skip_to(end);
    }
    Some(end)
}
