//! The inline markup of `compat-mode`, in which Git's and many other man pages are written. The parser does
//! not know it, so it is translated.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::attributes::is_word;

/// A range of the text, and what to write in its place.
pub type Edit = (Range<usize>, &'static str);

/// An old pair of marks, and today's. In the order in which Asciidoctor looks for them.
const PAIRS: [([&str; 2], [&str; 2]); 5] = [
    (["``", "''"], ["“", "”"]),
    (["'", "'"], ["__", "__"]),
    (["`", "'"], ["‘", "’"]),
    (["++", "++"], ["``", "``"]),
    (["+", "+"], ["``", "``"]),
];

/// The edits, in order, after which today's rules give `text` its old meaning.
pub fn edits(text: &str) -> Vec<Edit> {
    static PASSED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?s)\+\+\+.*?\+\+\+|\$\$.*?\$\$|(?:pass|stem|math):[a-z,]*\[(?:.*?[^\\])??\]")
            .expect("a valid pattern")
    });
    // What has been dealt with is struck out here, so that later rules pass over it.
    let mut rest =
        PASSED.replace_all(text, |found: &regex::Captures| "!".repeat(found[0].len())).into_owned();
    let strike =
        |rest: &mut String, range: Range<usize>| rest.replace_range(range.clone(), &"!".repeat(range.len()));
    let mut edits = Vec::new();
    for (open, close) in pairs(&rest, ["`", "`"]) {
        let code = &text[open.end..close.start];
        let marks = match (code.contains('$'), code.contains('+')) {
            _ if text[..open.start].ends_with('\\') => {
                edits.push((open.start - 1..open.start, ""));
                continue;
            }
            (false, _) => ["``$$", "$$``"],
            (true, false) => ["``++", "++``"],
            (true, true) => ["``pass:c[", "]``"],
        };
        strike(&mut rest, open.start..close.end);
        edits.extend([open, close].into_iter().zip(marks));
    }
    for (old, new) in PAIRS {
        for (open, close) in pairs(&rest, old) {
            if rest[..open.start].ends_with('\\') {
                strike(&mut rest, open.start - 1..open.start);
                edits.push((open.start - 1..open.start, ""));
                continue;
            }
            strike(&mut rest, open.clone());
            strike(&mut rest, close.clone());
            edits.extend([open, close].into_iter().zip(new));
        }
    }
    // Marks that are left over must not pair up by today's rules.
    edits.extend(rest.match_indices('`').map(|(at, _)| (at..at + 1, "{backtick}")));
    let is_line_break =
        |at: usize| rest[..at].ends_with(' ') && matches!(rest.as_bytes().get(at + 1), None | Some(b'\n'));
    edits.extend(
        rest.match_indices('+').filter(|(at, _)| !is_line_break(*at)).map(|(at, _)| (at..at + 1, "{plus}")),
    );
    // Nor may a quote and a new backtick make a curly quote.
    let seams = edits.iter().filter(|edit| edit.1.contains('`')).flat_map(|(range, _)| {
        let is_quote = |at: usize| matches!(rest.as_bytes().get(at), Some(b'"' | b'\''));
        [
            is_quote(range.start.wrapping_sub(1)).then_some(range.start),
            is_quote(range.end).then_some(range.end),
        ]
    });
    edits.extend(seams.flatten().map(|at| (at..at, "{empty}")).collect::<Vec<_>>());
    edits.sort_by_key(|edit| (edit.0.start, edit.0.end));
    edits.dedup();
    edits
}

/// Where each span opens and closes. But for `++`, its marks stand at the edges of words.
fn pairs(text: &str, [open, close]: [&str; 2]) -> Vec<(Range<usize>, Range<usize>)> {
    let (is_free, is_code) = (open == "++", close == "`");
    let bars = |c: char, marks: &str| is_word(c) || if is_code { c == '`' } else { marks.contains(c) };
    let opens = |at: usize| {
        let is_inner = |c: char| !(c.is_whitespace() || is_code && c == '`');
        is_free
            || !text[..at].ends_with(|c| bars(c, ";:}<>&")) && text[at + open.len()..].starts_with(is_inner)
    };
    let closes = |at: usize| {
        is_free
            || !text[..at].ends_with(char::is_whitespace)
                && !text[at + close.len()..].starts_with(|c| bars(c, ""))
    };
    let find = |mark: &str, from: usize, fits: &dyn Fn(usize) -> bool| {
        (from..text.len()).find(|&at| text.as_bytes()[at..].starts_with(mark.as_bytes()) && fits(at))
    };
    let mut from = 0;
    let next = || {
        let start = find(open, from, &opens)?;
        let end = find(close, start + open.len() + 1, &closes)?;
        from = end + close.len();
        Some((start..start + open.len(), end..from))
    };
    std::iter::from_fn(next).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mutation::mutate;

    #[test]
    fn edits_are_in_order_and_keep_every_word() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let text =
                mutate(&mut random, "`a*` 'é' ``c d'' `e' +f+ g++h++ \\'i' \\`j` $$'k'$$ it's +\n`$+`");
            let mut copied = 0;
            for (range, _) in edits(&text) {
                assert!(copied <= range.start, "{text}");
                assert!(!text[range.clone()].contains(char::is_alphanumeric), "{text}");
                copied = range.end;
            }
        }
    }
}
