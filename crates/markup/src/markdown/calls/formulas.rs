//! MathJax's delimiters: `\( … \)` and `\[ … \]`, or the same with each backslash doubled, as mdBook needs them.

use super::{Found, Meaning, Written, lines, stands_alone};
use crate::markdown::math::without_escapes;
use bindery_base::config::{Config, MathMark};
use bindery_base::source::Expanded;

/// No formula is longer. It bounds the search for its end.
const LONGEST: usize = 8192;

pub fn find(text: &Expanded, config: &Config) -> Vec<Found> {
    let (is_doubled, source) = (config.site.markdown.has_math(MathMark::EscapedBracket), text.text());
    if !is_doubled && !config.site.markdown.has_math(MathMark::Bracket) {
        return Vec::new();
    }
    let slash = if is_doubled { "\\\\" } else { "\\" };
    let mut found: Vec<Found> = Vec::new();
    for line in lines(source).filter(|line| !line.is_fenced) {
        for start in line.text.match_indices(slash).map(|(at, _)| line.start + at) {
            let is_free =
                found.last().is_none_or(|last| last.range.end <= start) && !source[..start].ends_with('\\');
            let window = &source[start + slash.len()..source.floor_char_boundary(start + LONGEST)];
            let close = match window.chars().next() {
                Some('(') if is_free => format!("{slash})"),
                Some('[') if is_free => format!("{slash}]"),
                _ => continue,
            };
            let Some((formula, _)) = window[1..].split_once(&close) else { continue };
            let (range, is_display) =
                (start..start + formula.len() + 2 * close.len(), window.starts_with('['));
            // Within a line, `\[a\]` is how brackets are kept from being a link.
            let is_escape = is_display && !is_doubled && !stands_alone(source, &range);
            if is_escape || formula.contains('`') || formula.contains("\n\n") {
                continue;
            }
            let mut call = Written::new("formula", false, text.span(range.clone()));
            let quotes = line.text.trim_start().starts_with('>');
            let formula =
                formula.lines().map(|line| if quotes { line.trim_start_matches([' ', '>']) } else { line });
            let formula = formula.collect::<Vec<_>>().join("\n");
            call.arguments.push(if is_doubled { without_escapes(&formula) } else { formula });
            call.options.extend(is_display.then(|| ("display".to_owned(), String::new())));
            found.push(Found { range, meaning: Meaning::Call(Box::new(call)) });
        }
    }
    found
}
