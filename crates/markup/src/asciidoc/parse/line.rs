//! What kind of line a line is, by Asciidoctor's rules.

use crate::asciidoc::attributes::{is_name, is_word};
use crate::asciidoc::styles::ADMONITIONS;

/// What a delimited block holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Blocks,
    Verbatim,
    Table,
    Comment,
}

/// What the block that this line opens holds, and the line that closes it.
pub fn delimiter(line: &str) -> Option<(Holds, &str)> {
    let first = *line.as_bytes().first()?;
    let is_run = |text: &str, of: u8, least: usize| text.len() >= least && text.bytes().all(|b| b == of);
    let holds = match first {
        b'-' if line == "--" => Holds::Blocks,
        b'`' if line.starts_with("```") && !line.starts_with("````") => {
            return Some((Holds::Verbatim, "```"));
        }
        b'|' | b',' | b':' | b'!' if is_run(&line[1..], b'=', 3) => Holds::Table,
        b'-' | b'.' | b'+' if is_run(line, first, 4) => Holds::Verbatim,
        b'=' | b'*' | b'_' if is_run(line, first, 4) => Holds::Blocks,
        b'/' if is_run(line, first, 4) => Holds::Comment,
        _ => return None,
    };
    Some((holds, line))
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with("//") && !line.starts_with("///")
}

/// `[attributes]` or `[[anchor]]`.
pub fn is_block_attributes(line: &str) -> bool {
    let Some(inner) = within(line, "[", "]") else { return false };
    match within(inner, "[", "]") {
        Some(anchor) => anchor.is_empty() || is_id(anchor.split(',').next().unwrap_or("")),
        None => inner.is_empty() || inner.starts_with(|c| is_word(c) || ".#%{,\"'".contains(c)),
    }
}

/// Whether `[[id]]` is an anchor.
pub fn is_id(id: &str) -> bool {
    id.starts_with(|c: char| c.is_alphabetic() || "_:".contains(c))
        && id.chars().all(|c| is_word(c) || "-:.".contains(c))
}

/// The style that a line of block attributes gives.
pub fn style(line: &str) -> Option<&str> {
    let first = within(line, "[", "]")?.split([',', '#', '.', '%']).next()?.trim().trim_matches('"');
    is_name(first).then_some(first)
}

pub fn is_block_title(line: &str) -> bool {
    let title = line.strip_prefix("..").or(line.strip_prefix('.'));
    title.is_some_and(|title| title.starts_with(|c| !matches!(c, ' ' | '\t' | '.')))
}

/// The name, with any `!`, and the value of `:name: value`.
pub fn attribute_entry(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix(':')?.split_once(':')?;
    let is_entry = name.trim_start_matches('!').starts_with(is_word)
        && (value.is_empty() || value.starts_with([' ', '\t']));
    is_entry.then(|| (name, value.trim_start()))
}

/// The level and the title of `== Title` or `## Title`.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let mark = line.chars().next().filter(|c| matches!(c, '=' | '#'))?;
    let rest = line.trim_start_matches(mark);
    let marks = &line[..line.len() - rest.len()];
    if marks.len() > 6 || !rest.starts_with([' ', '\t']) {
        return None;
    }
    let title = rest.trim_start();
    let unclosed = title.strip_suffix(marks).filter(|title| title.ends_with([' ', '\t']));
    Some((marks.len() - 1, unclosed.map_or(title, str::trim_end)))
}

/// The level of a title that `next` underlines.
pub fn underlined(title: &str, next: &str) -> Option<usize> {
    let mark = next.chars().next()?;
    let level = "=-~^+".find(mark)?;
    let fits = next.chars().all(|c| c == mark) && title.chars().count().abs_diff(next.len()) < 2;
    (fits && !title.starts_with('.') && title.contains(char::is_alphanumeric)).then_some(level)
}

/// The name, target and attributes of `name::target[attributes]`.
pub fn block_macro(line: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = line.strip_suffix(']')?.split_once("::")?;
    let (target, attributes) = rest.split_once('[')?;
    (is_name(name) && target.trim() == target).then_some((name, target, attributes))
}

/// A block that is whole in one line.
pub fn is_one_line_block(line: &str) -> bool {
    let is_run = |mark| line.len() >= 3 && line.bytes().all(|b| b == mark);
    is_run(b'\'')
        || is_run(b'<')
        || matches!(line.trim_start_matches(' '), "---" | "***" | "___" | "- - -" | "* * *" | "_ _ _")
        || block_macro(line).is_some_and(|(name, target, _)| match name {
            "image" | "video" | "audio" => !target.is_empty(),
            _ => matches!(name, "toc" | "bibliography"),
        })
}

/// The kind and the text of `NOTE: text`.
pub fn admonition(paragraph: &str) -> Option<(&str, &str)> {
    let kind = ADMONITIONS.into_iter().find(|kind| paragraph.starts_with(kind))?;
    let text = paragraph[kind.len()..].strip_prefix(':').filter(|text| text.starts_with([' ', '\t']))?;
    Some((kind, text.trim_start()))
}

fn within<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    text.strip_prefix(open)?.strip_suffix(close)
}
