//! A run of text and spans as one line of Markdown. A forge would show each line end as a break.

use super::Converter;
use super::tree::{Element, Node};
use crate::html::squeeze;

/// Spans that Markdown has no marks for, and that forges let through as HTML.
const KEPT: &[&str] = &["ins", "kbd", "mark", "q", "samp", "sub", "sup", "var"];

impl Converter<'_> {
    pub fn line(&self, nodes: &[Node]) -> String {
        let mut line = self.spans(nodes).trim_matches(' ').to_owned();
        // These would open a block.
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let marks: &[char] = if digits == 0 { &['#', '>', '-', '+', '=', ':'] } else { &['.', ')'] };
        if line[digits..].starts_with(marks)
            && (digits == 0 || matches!(line.as_bytes().get(digits + 1), None | Some(b' ')))
        {
            line.insert(digits, '\\');
        }
        line
    }

    fn spans(&self, nodes: &[Node]) -> String {
        let mut out = String::new();
        for (index, node) in nodes.iter().enumerate() {
            match node {
                Node::Text(text) => push_text(&mut out, text),
                Node::Element(element) => self.span(&mut out, element, nodes.get(index + 1)),
            }
        }
        out
    }

    fn span(&self, out: &mut String, element: &Element, next: Option<&Node>) {
        let inner = || self.spans(&element.children);
        match &*element.name {
            "em" | "i" | "cite" => emphasize(out, "*", "em", &inner(), next),
            "strong" | "b" => emphasize(out, "**", "strong", &inner(), next),
            "del" | "s" => emphasize(out, "~~", "del", &inner(), next),
            "code" | "tt" if element.elements().next().is_none() && !out.ends_with('`') => {
                *out += &code_span(&element.text())
            }
            "code" | "tt" => *out += &format!("<code>{}</code>", inner()),
            "a" if element.has_class("permalink") || element.has_class("footnote-back") => {}
            "a" => match element.attribute("href") {
                Some(href) => {
                    if out.ends_with('!') {
                        out.insert(out.len() - 1, '\\');
                    }
                    *out += &format!("[{}]({})", inner(), self.destination(href));
                }
                None => *out += &inner(),
            },
            "img" => {
                *out += "![";
                push_text(out, element.attribute("alt").unwrap_or(""));
                *out += &format!("]({})", self.destination(element.attribute("src").unwrap_or("")));
            }
            "sup" if element.has_class("footnote-mark") && element.find("a").is_some() => {
                *out += &format!("[^{}]", element.text())
            }
            "math" => *out += &formula(element),
            // A forge strips these, so the reader is sent to the page.
            "svg" | "video" | "audio" | "iframe" | "object" | "embed" => {
                let kind = if element.name == "svg" { "diagram" } else { "media" };
                *out += &format!("[See the {kind} in the manual]({})", self.destination(""));
            }
            "input" if element.attribute("type") == Some("checkbox") => {
                *out += if element.attribute("checked").is_some() { "[x]" } else { "[ ]" }
            }
            "br" => *out += "<br>",
            "script" | "style" => {}
            name if KEPT.contains(&name) => *out += &format!("<{name}>{}</{name}>", inner()),
            _ if element.is_block() => *out += &format!(" {} ", inner()),
            _ => *out += &inner(),
        }
    }
}

/// Uses `mark` where CommonMark's rules of flanking are sure to take it, and else the element.
fn emphasize(out: &mut String, mark: &str, element: &str, inner: &str, next: Option<&Node>) {
    let is_open = |c: char| c == ' ' || "(),.:;!?\"'".contains(c);
    let is_solid = |c: char| !c.is_whitespace() && c != '*' && c != '~';
    let opens = out.chars().next_back().is_none_or(is_open) && inner.starts_with(is_solid);
    let closes = next.is_none_or(
        |next| matches!(next, Node::Text(text) if text.starts_with(is_open) || text.starts_with('\n')),
    );
    if opens && closes && inner.ends_with(is_solid) && !inner.contains(&mark[..1]) {
        out.extend([mark, inner, mark]);
    } else {
        *out += &format!("<{element}>{inner}</{element}>");
    }
}

/// Appends text, with each run of white space as one space.
fn push_text(out: &mut String, text: &str) {
    for (at, c) in text.char_indices() {
        let after = &text[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' | '$' => true,
            '_' => !(text[..at].ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '&' => may_be_entity(after),
            // After a footnote's mark or a task's box, these would make a link or a definition.
            '(' | ':' => out.ends_with(']') && !out.ends_with("\\]"),
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        if !c.is_ascii_whitespace() {
            out.push(c);
        } else if !out.ends_with(' ') {
            out.push(' ');
        }
    }
}

/// Whether `&` before this text could start a character reference.
pub fn may_be_entity(after: &str) -> bool {
    matches!(
        after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').bytes().next(),
        None | Some(b';')
    )
}

/// More backticks than any run in the text has.
pub fn backticks_around(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).max().unwrap_or(1).max(least))
}

fn code_span(code: &str) -> String {
    let code = code.replace(['\n', '\r'], " ");
    let ticks = backticks_around(&code, 1);
    let is_padded = code.contains('`') || code.starts_with(' ') && !code.trim().is_empty();
    let pad = if is_padded { " " } else { "" };
    if code.is_empty() { code } else { format!("{ticks}{pad}{code}{pad}{ticks}") }
}

/// LaTeX in the form that GitHub and GitLab share. They have no AsciiMath, which is shown as code.
fn formula(math: &Element) -> String {
    let source = math.find("annotation");
    let code = code_span(&squeeze(&source.unwrap_or(math).text()));
    let is_latex = source.is_some_and(|source| source.attribute("encoding") == Some("application/x-tex"));
    if is_latex { format!("${code}$") } else { code }
}
