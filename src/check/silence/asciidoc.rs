//! `// bindery-allow …`: it covers the next block, or within a block the lines up to a blank one.

use super::{Comment, is_directive, lines};
use crate::markup::asciidoc::{Holds, delimiter};

pub fn comments(text: &str) -> Vec<Comment> {
    let mut comments: Vec<Comment> = Vec::new();
    // What each open block holds, and the line that closes it.
    let mut open: Vec<(Holds, &str)> = Vec::new();
    // Comments whose block has yet to start, and those whose block has, with the depth at which it did.
    let mut waiting = Vec::new();
    let mut running: Vec<(usize, usize)> = Vec::new();
    for (start, whole) in lines(text) {
        let line = whole.trim_end();
        let closes = open.last().is_some_and(|&(_, closer)| closer == line);
        if !closes && matches!(open.last(), Some((Holds::Verbatim | Holds::Comment, _))) {
            continue;
        }
        let delimiter = delimiter(line);
        if let Some(words) = line.strip_prefix("//").filter(|_| delimiter.is_none()).map(str::trim_start) {
            if is_directive(words) {
                let end = start + line.len();
                waiting.push(comments.len());
                comments.push(Comment { words: end - words.len()..end, covers: end..text.len() });
            }
            continue;
        }
        // An attribute list or a title belongs to what follows it.
        let is_preface =
            line.starts_with('[') && line.ends_with(']') || line.starts_with('.') && delimiter.is_none();
        if !line.is_empty() && !is_preface {
            running.extend(waiting.drain(..).map(|comment| (comment, open.len())));
        }
        match delimiter {
            _ if closes => drop(open.pop()),
            Some(delimiter) => open.push(delimiter),
            None => {}
        }
        if closes || line.is_empty() || line.starts_with("include::") {
            while let Some((comment, _)) = running.pop_if(|(_, depth)| *depth >= open.len()) {
                comments[comment].covers.end = start + whole.len();
            }
        }
    }
    comments
}
