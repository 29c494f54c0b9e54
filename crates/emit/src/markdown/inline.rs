//! A run of text and spans as one line of Markdown. A forge would show each line end as a break.

use super::Converter;
use bindery_base::html::squeeze;
use bindery_model::{Element, Html, Kind, Node, Notation};

impl Converter<'_> {
    pub fn line<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> String {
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

    /// A forge strips pictures and players, so the reader is sent to the page.
    pub fn elsewhere(&self, what: &str) -> String {
        format!("[See the {what} in the manual]({})", self.destination(""))
    }

    fn spans<'n>(&self, nodes: impl IntoIterator<Item = Node<'n>>) -> String {
        let (mut out, mut nodes) = (String::new(), nodes.into_iter().peekable());
        while let Some(node) = nodes.next() {
            match node {
                Node::Text(text) => push_text(&mut out, text),
                Node::Element(element) => self.span(&mut out, element, nodes.peek()),
            }
        }
        out
    }

    fn span(&self, out: &mut String, element: Element, next: Option<&Node>) {
        let inner = || self.spans(element.children());
        // Markdown has no marks for some spans, and forges let those through as HTML.
        let tagged = |name: &str| format!("<{name}>{}</{name}>", inner());
        let text = element.children().text();
        match element.kind() {
            Kind::Emphasis | Kind::Work => emphasize(out, "*", "em", &inner(), next),
            Kind::Strong | Kind::Control => emphasize(out, "**", "strong", &inner(), next),
            Kind::Deleted => emphasize(out, "~~", "del", &inner(), next),
            Kind::Code if element.children().elements().next().is_none() && !out.ends_with('`') => {
                *out += &code_span(text)
            }
            Kind::Code => *out += &tagged("code"),
            Kind::Inserted => *out += &tagged("ins"),
            Kind::Keyboard => *out += &tagged("kbd"),
            Kind::Marked => *out += &tagged("mark"),
            Kind::Subscript => *out += &tagged("sub"),
            Kind::Superscript => *out += &tagged("sup"),
            Kind::Link(link) => {
                if out.ends_with('!') {
                    out.insert(out.len() - 1, '\\');
                }
                *out += &format!("[{}]({})", inner(), self.destination(link.reference.target.written()));
            }
            Kind::Image(image) => {
                *out += "![";
                push_text(out, &image.description);
                *out += &format!("]({})", self.destination(image.source.target.written()));
            }
            Kind::FootnoteMark(mark) if mark.number.is_some() => *out += &format!("[^{text}]"),
            // GitHub and GitLab share this form for LaTeX. They have no AsciiMath, which is shown as code.
            Kind::Formula(formula) => {
                let dollar =
                    if formula.notation == Notation::Latex && formula.mathml.is_some() { "$" } else { "" };
                out.extend([dollar, &code_span(&squeeze(text)), dollar]);
            }
            Kind::Html(html) if matches!(&**html, Html::Start { name, .. } if name == "svg") => {
                *out += &self.elsewhere("diagram")
            }
            Kind::Html(_) | Kind::Player(_) => *out += &self.elsewhere("media"),
            Kind::Checkbox { is_checked } => *out += if *is_checked { "[x] " } else { "[ ] " },
            Kind::LineBreak => *out += "<br>",
            Kind::Listing(listing) => *out += &format!(" {} ", code_span(&listing.code)),
            kind if kind.is_block() => *out += &format!(" {} ", inner()),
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
