//! MyST's marks at the start of a line, rewritten as what the parser knows: a colon fence as a fence of tildes,
//! and a comment, a label or a line of attributes as a processing instruction.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::markdown::OPTIONS;
use bindery_base::config::Sphinx;
use bindery_base::source::Expanded;

/// Longer than any fence that an author writes within it.
const FENCE: &str = "~~~~~~~~~~~~~~~~~~~~~~~~";
pub const COMMENT: &str = "<?myst-comment ";
pub const LABEL: &str = "<?myst-label ";
pub const ATTRIBUTES: &str = "<?myst-attributes ";

/// `None` if the text has no such mark.
pub fn rewritten(text: &Expanded, settings: &Sphinx) -> Option<Expanded> {
    let source = text.text();
    let mut marked = contents(source).filter(|(_, line)| is_marked(line)).peekable();
    marked.peek()?;
    let verbatim = verbatim_blocks(source);
    let (mut out, mut copied) = (Expanded::of(&text.span(0..0).slice(0..0)), 0);
    // How many colons the open fence has.
    let mut open = None;
    for (at, line) in marked {
        let block = verbatim
            .get(verbatim.partition_point(|block| block.0.end <= at))
            .filter(|block| block.0.start <= at);
        let colons = line.len() - line.trim_start_matches(':').len();
        let info = line[colons..].trim_start();
        // What replaces the start of the line, the part of it that stays, and what replaces its end.
        let (before, kept, after): (&str, Range<usize>, &str) = match open {
            Some(least) if colons >= least && info.is_empty() && block.is_none_or(|block| !block.1) => {
                open = None;
                (FENCE, 0..0, "")
            }
            _ if open.is_some() || block.is_some() => continue,
            _ if colons >= 3
                && !info.is_empty()
                && (info.starts_with('{') || settings.has_myst_extension("colon_fence")) =>
            {
                open = Some(colons);
                out.push_from(text, std::mem::replace(&mut copied, at)..at);
                out.push_generated(FENCE, &text.span(at..at + colons));
                (if info.starts_with('{') { "" } else { "{div} " }, line.len() - info.len()..line.len(), "")
            }
            _ if line.starts_with('%') => (COMMENT, 1..line.len(), "?>"),
            // The parser would take a field for a definition.
            _ if is_field(line) && settings.has_myst_extension("fieldlist") => ("\\", 0..line.len(), ""),
            _ if line == "+++" => ("", 0..0, ""),
            _ if line.starts_with('(') => (LABEL, 1..line.len() - 2, "?>"),
            _ if line.starts_with('{') && settings.has_myst_extension("attrs_block") => {
                (ATTRIBUTES, 0..line.len(), "?>")
            }
            _ => continue,
        };
        let origin = text.span(at..at + line.len());
        out.push_from(text, copied..at);
        out.push_generated(before, &origin);
        out.push_from(text, at + kept.start..at + kept.end);
        out.push_generated(after, &origin);
        copied = at + line.len();
    }
    out.push_from(text, copied..source.len());
    Some(out)
}

fn is_field(line: &str) -> bool {
    let rest = line.strip_prefix(':').filter(|rest| rest.starts_with(char::is_alphabetic));
    rest.is_some_and(|rest| rest.contains(": "))
}

fn is_marked(line: &str) -> bool {
    let inside = |open: &str, close: &str| {
        line.strip_prefix(open)?
            .strip_suffix(close)
            .filter(|inside| !inside.is_empty() && !inside.contains("?>"))
    };
    let is_attributes = |inside: &str| {
        (inside.starts_with(['#', '.']) || inside.contains('=')) && !inside.contains(['{', '}'])
    };
    is_field(line)
        || line.starts_with('%')
        || line.starts_with(":::")
        || line == "+++"
        || inside("(", ")=").is_some()
        || inside("{", "}").is_some_and(is_attributes)
}

/// Each line without the marks of the quotes and lists that it is in, and where that starts.
fn contents(source: &str) -> impl Iterator<Item = (usize, &str)> {
    source.split_inclusive('\n').scan(0, |end, line| {
        *end += line.len();
        let mut rest = line.trim_start_matches([' ', '\t', '>']);
        while let Some(after) = after_list_marker(rest) {
            rest = after.trim_start_matches([' ', '\t', '>']);
        }
        Some((*end - rest.len(), rest.trim_end()))
    })
}

fn after_list_marker(text: &str) -> Option<&str> {
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[char] = if after_number.len() < text.len() { &['.', ')'] } else { &['-', '*', '+'] };
    after_number.strip_prefix(markers).filter(|after| after.starts_with(' '))
}

/// Where code and HTML stand, and whether each block has a fence.
fn verbatim_blocks(source: &str) -> Vec<(Range<usize>, bool)> {
    let options = OPTIONS.difference(pulldown_cmark::Options::ENABLE_DEFINITION_LIST);
    let blocks =
        Parser::new_ext(source, options).into_offset_iter().filter_map(|(event, range)| match event {
            Event::Start(Tag::CodeBlock(kind)) => Some((range, matches!(kind, CodeBlockKind::Fenced(_)))),
            Event::Start(Tag::HtmlBlock) => Some((range, false)),
            _ => None,
        });
    blocks.collect()
}
