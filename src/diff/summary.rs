//! The comparison as Markdown for a pull request's comment.

use super::Comparison;
use super::report::{Item, Part, Report, at_most};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for a link to the marked site.
const MOST_BYTES: usize = 60_000;

/// With `base_url`, titles link to the marked site that is published there.
pub fn render(comparison: &Comparison, base_url: Option<&str>) -> String {
    // Excerpts are the first to go, and then the ends of lists.
    let cuts = [(true, usize::MAX - 1), (false, usize::MAX - 1)].into_iter();
    let cuts = cuts.chain([400, 200, 100, 50, 20, 10, 4, 1].map(|most| (false, most)));
    let mut out = String::new();
    for (with_excerpts, most) in cuts {
        let Report { overview, lists } = Report::of(comparison, with_excerpts);
        out = format!("## Changes to the manual since `{}`\n\n{overview}\n", comparison.since);
        for (heading, items) in lists {
            out += &format!("\n### {heading}\n\n");
            list(items, 0, most, base_url, &mut out);
        }
        if out.len() <= MOST_BYTES {
            break;
        }
    }
    out
}

fn list(items: Vec<Item>, depth: usize, most: usize, base_url: Option<&str>, out: &mut String) {
    for Item { parts, children } in at_most(most, items) {
        let line: String = parts.iter().map(|own| part(own, base_url)).collect();
        out.extend([&"  ".repeat(depth), "- ", &opening_no_block(line.trim()), "\n"]);
        list(children, depth + 1, most, base_url, out);
    }
}

fn part(part: &Part, base_url: Option<&str>) -> String {
    match part {
        Part::Text(text) => escaped(text),
        Part::Code(code) => code_span(code),
        Part::Removed(text) => format!("<del>{}</del>", escaped(text)),
        Part::Added(text) => format!("<ins>{}</ins>", escaped(text)),
        Part::Title(title, address) => match base_url.zip(address.as_ref()) {
            Some((base, address)) => format!("[{}](<{base}{address}>)", escaped(title)),
            None => format!("**{}**", escaped(title.trim())),
        },
    }
}

/// An author's text as text: no markup, no link, and no mention of a person or an issue.
fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text.chars().peekable();
    while let Some(c) = rest.next() {
        let is_joined = rest.peek().is_some_and(|next| next.is_alphanumeric() || *next == '/');
        match c {
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '|' | '$' => out.extend(['\\', c]),
            '<' => out += "&lt;",
            '&' => out += "&amp;",
            // A forge looks for these after it has undone escapes. The word joiner is invisible.
            '@' | '#' | '!' | ':' if is_joined => out.extend([c, '\u{2060}']),
            '.' if is_joined && out.ends_with("www") => out.extend([c, '\u{2060}']),
            _ if c.is_control() || c == ' ' => out.extend((!out.ends_with(' ')).then_some(' ')),
            _ => out.push(c),
        }
    }
    out
}

/// Escapes what would start a list, a heading or a quote.
fn opening_no_block(line: &str) -> String {
    let (digits, rest) = line.split_at(line.bytes().take_while(u8::is_ascii_digit).count());
    let marks: &[char] = if digits.is_empty() { &['-', '+', '#', '>'] } else { &['.', ')'] };
    if rest.starts_with(marks) { format!("{digits}\\{rest}") } else { line.to_owned() }
}

fn code_span(code: &str) -> String {
    let code = code.replace(char::is_control, " ");
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, space) = ("`".repeat(longest + 1), if longest > 0 || code.is_empty() { " " } else { "" });
    format!("{fence}{space}{code}{space}{fence}")
}

#[cfg(test)]
mod tests {
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;

    #[test]
    fn any_text_stays_text() {
        let pieces = [
            "a", "1", " ", "\n", ".", ")", "-", "+", "#", ">", "<b>", "&lt;", "*", "_", "`", "[", "](x)",
            "\\", "$",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let text: String = (0..6).map(|_| pieces[random.usize(..pieces.len())]).chain(["z"]).collect();
            let markdown =
                format!("- {} {}\n", opening_no_block(escaped(&text).trim()), code_span(text.trim()));
            let (mut shown, mut code, mut elements) = (String::new(), String::new(), 0);
            for event in Parser::new_ext(&markdown, Options::all() - Options::ENABLE_SMART_PUNCTUATION) {
                match event {
                    Event::Text(text) => shown += &text,
                    Event::Code(text) => code += &text,
                    Event::Start(Tag::List(_) | Tag::Item) => elements += 1,
                    Event::End(_) => {}
                    other => panic!("{other:?} in {markdown}"),
                }
            }
            assert_eq!(elements, 2, "{markdown}");
            assert!(
                shown.replace('\u{2060}', "").split_whitespace().eq(text.split_whitespace()),
                "{markdown}"
            );
            assert_eq!(code, text.trim().replace('\n', " "));
        }
    }
}
