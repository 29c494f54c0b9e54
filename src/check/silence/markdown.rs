//! `<!-- bindery-allow … -->`: it covers its line, or the next block if it has the line to itself.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Comment, is_directive, lines};

pub fn comments(text: &str) -> Vec<Comment> {
    let (html, blocks) = html_and_blocks(text);
    let lines = lines(text);
    let line_of = |offset: usize| lines.partition_point(|line| line.0 <= offset) - 1;
    let end_of = |line: usize| lines.get(line + 1).map_or(text.len(), |next| next.0);
    let is_blank = |text: &str| text.chars().all(|c| c.is_whitespace() || c == '>');
    // For each line: the next, or itself, that is blank; and the next that is neither blank nor a comment.
    let mut ahead = vec![(lines.len(), lines.len()); lines.len() + 1];
    for (index, (_, line)) in lines.iter().enumerate().rev() {
        let inner = line.trim_start_matches([' ', '\t', '>']).trim_end();
        let is_comment = inner.starts_with("<!--") && inner.ends_with("-->");
        let (blank, filled) = ahead[index + 1];
        ahead[index] =
            if is_blank(line) { (index, filled) } else { (blank, if is_comment { filled } else { index }) };
    }

    let mut comments = Vec::new();
    for range in html {
        let mut at = range.start;
        while let Some(open) = text[at..range.end].find("<!--").map(|found| at + found)
            && let Some(close) = text[open + 4..range.end].find("-->").map(|found| open + 4 + found)
        {
            at = close + 3;
            let words = text[open + 4..close].trim_start();
            if !is_directive(words) {
                continue;
            }
            let (first, last) = (line_of(open), line_of(close));
            let is_alone = is_blank(&text[at..end_of(last)]) && is_blank(&text[lines[first].0..open]);
            let next = ahead[last + 1].1;
            let covers = match lines.get(next).filter(|_| is_alone) {
                Some(&(start, _)) => {
                    let block = blocks.get(blocks.partition_point(|block| block.start < start));
                    // A link definition, or the text of a tight list, is no block to the parser.
                    let block = block.filter(|block| block.start < end_of(next));
                    start..block.map_or(end_of(ahead[next].0 - 1), |block| block.end)
                }
                None => lines[first].0..end_of(last),
            };
            comments.push(Comment { words: close - words.len()..close, covers });
        }
    }
    comments
}

/// Where raw HTML stands, which a listing or code span does not count as, and where blocks do.
fn html_and_blocks(text: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    let (mut html, mut blocks) = (Vec::new(), Vec::new());
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::InlineHtml(_) => html.push(range),
            Event::Start(Tag::HtmlBlock) => {
                html.push(range.clone());
                blocks.push(range);
            }
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {}
            Event::Start(_) => blocks.push(range),
            _ => {}
        }
    }
    blocks.sort_by_key(|block| block.start);
    (html, blocks)
}
