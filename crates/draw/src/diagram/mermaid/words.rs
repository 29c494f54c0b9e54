//! The text of a node, edge or note: its lines, and their styles.

use std::mem::{replace, take};
use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::scanner::{ENTITY, pattern};
use crate::diagram::canvas::{Anchor, Canvas, Point, Text};
use crate::diagram::label::{Font, Label};

pub const SIZE: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;
/// The width past which a line wraps, as it does in Mermaid.
const LINE_WIDTH: f64 = 220.0;
/// Room for a machine whose sans-serif font is wider than Arial.
const SLACK: f64 = 1.08;

#[derive(Clone, Default)]
pub struct Words {
    lines: Vec<Label>,
}

impl Words {
    /// Reads a flowchart's label, which may be in quotes, and is Markdown if it is also in backticks.
    pub fn read(written: &str) -> Words {
        let written = written.trim();
        let text = written.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(written);
        match text.strip_prefix('`').and_then(|text| text.strip_suffix('`')) {
            Some(markdown) if !markdown.contains('`') => Words::markdown(markdown),
            _ => Words::parse(text, true),
        }
    }

    /// Reads text with tags and with Markdown's emphasis.
    pub fn markdown(text: &str) -> Words {
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Words::parse(&emphasis_as_tags(&lines.join("\n")), true)
    }

    /// Reads text in which only entities and `<br>` have a meaning.
    pub fn plain(text: &str) -> Words {
        Words::parse(text, false)
    }

    /// One line, taken as it stands.
    pub fn literal(text: &str) -> Words {
        Words { lines: vec![Label::plain(text)] }
    }

    fn parse(text: &str, has_markup: bool) -> Words {
        const BREAK: &str = r"(?<break>[ \t]*(?:\n|</?(?i-u:br)(?:/|\s[^<>]*)?>|(?<escape>\\n))[ \t]*)";
        const ICON: &str = r"(?-u:\b)fa[bklrs]?:fa-[[:word:]-]+ ?";
        const TAG: &str = r"<(?<end>/)?(?<tag>(?i-u:b|strong|i|em|code|tt|u|s|sub|sup|small|big|font|span|center|a|p|div))(?:\s[^<>]*)?>";
        let text = text.trim();
        let lower_case = text.to_ascii_lowercase();
        let (mut lines, mut line, mut font, mut done) = (Vec::new(), Label::default(), Font::default(), 0);
        for found in pattern!(BREAK, "|(?<entity>", ENTITY, r"|&(?:nbsp|amp|lt|gt)(?-u:\b))|", ICON, "|", TAG)
            .captures_iter(text)
        {
            let (whole, has) = (found.get_match(), |group| found.name(group).is_some());
            let tag = found.name("tag").map_or("", |tag| &lower_case[tag.range()]);
            // A name in capitals that nothing closes is a type parameter, as in `Vec<S>`.
            let is_parameter = !whole.as_str().contains(tag) && !lower_case.contains(&format!("</{tag}>"));
            let is_markup = has("escape") || !has("break") && !has("entity");
            if is_markup && (!has_markup || is_parameter) {
                continue;
            }
            line.push(&text[replace(&mut done, whole.end())..whole.start()], &font);
            let is_start = !has("end");
            match tag {
                _ if has("entity") => line.push(&character(whole.as_str()), &font),
                _ if has("break") => lines.push(take(&mut line)),
                "p" | "div" if !line.is_blank() && done < text.len() => lines.push(take(&mut line)),
                "b" | "strong" => font.bold = is_start,
                "i" | "em" => font.italic = is_start,
                "code" | "tt" => font.mono = is_start,
                "u" => font.underline = is_start,
                "s" => font.strike = is_start,
                "sub" | "sup" if is_start => font = font.script(tag == "sub"),
                "sub" | "sup" => (font.scale, font.drop) = (1.0, 0.0),
                _ => {}
            }
        }
        line.push(&text[done..], &font);
        lines.push(line);
        if lines.iter().all(Label::is_blank) { Words::default() } else { Words { lines } }
    }

    pub fn append(&mut self, other: Words) {
        self.lines.extend(other.lines);
    }

    /// Puts text before the first line.
    pub fn prefix(&mut self, text: &str) {
        self.lines.resize_with(self.lines.len().max(1), Label::default);
        let line = replace(&mut self.lines[0], Label::plain(text));
        line.runs.iter().for_each(|(text, font)| self.lines[0].push(text, font));
    }

    /// The same words with their long lines broken at spaces.
    pub fn wrapped(self) -> Words {
        let mut lines = Vec::new();
        for line in self.lines {
            // Lines of about equal length look better than a full one and a stub.
            let width = line.width() * SIZE;
            let room = width / (width / LINE_WIDTH).ceil().max(1.0) + 2.0 * SIZE;
            let mut current = Label::default();
            for (word, font) in line
                .runs
                .iter()
                .flat_map(|(text, font)| text.split_inclusive(' ').map(move |word| (word, font)))
            {
                let follows_space = current.runs.last().is_some_and(|run| run.0.ends_with(' '));
                if follows_space && (current.width() + Label::styled(word, font).width()) * SIZE > room {
                    lines.push(take(&mut current));
                }
                current.push(word, font);
            }
            lines.push(current);
        }
        Words { lines }
    }

    pub fn styled(mut self, change: impl Fn(&mut Font)) -> Words {
        self.lines.iter_mut().flat_map(|line| &mut line.runs).for_each(|(_, font)| change(font));
        self
    }

    pub fn bold(self) -> Words {
        self.styled(|font| font.bold = true)
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn width(&self) -> f64 {
        self.lines.iter().map(|line| line.width() * SIZE * SLACK).fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * LINE_HEIGHT
    }

    pub fn text(&self) -> String {
        bindery_base::html::squeeze(&self.lines.iter().map(Label::text).collect::<Vec<_>>().join(" "))
    }

    pub fn draw(&self, canvas: &mut Canvas, centre: Point) {
        self.draw_from(canvas, centre, Anchor::Middle);
    }

    /// Draws the lines, with `y` halfway down them.
    pub fn draw_from(&self, canvas: &mut Canvas, (x, y): Point, anchor: Anchor) {
        for (index, line) in self.lines.iter().enumerate() {
            let y = y - self.height() / 2.0 + (index as f64 + 0.5) * LINE_HEIGHT;
            canvas.text(Text { anchor, ..Text::new(line.clone(), (x, y), SIZE) });
        }
    }
}

/// What an entity such as `#quot;`, `#35;` or `&lt;` stands for. An unknown one stands for itself.
fn character(entity: &str) -> String {
    let is_number = entity[1..].starts_with(|c: char| c.is_ascii_digit());
    // A browser also takes the commonest ones without their semicolon.
    let html = format!("&{}{};", if is_number { "#" } else { "" }, entity[1..].trim_end_matches(';'));
    let decoded = html_escape::decode_html_entities(&html);
    if decoded == html { entity.into() } else { decoded.into() }
}

/// Markdown with tags in place of its emphasis, and without its escapes. As in Mermaid, the rest stays as written.
fn emphasis_as_tags(markdown: &str) -> String {
    let (mut html, mut done, mut text_end) = (String::new(), 0, 0);
    for (event, Range { start, end }) in Parser::new(markdown).into_offset_iter() {
        let (marks, tag) = match event {
            Event::Start(Tag::Emphasis) => (start..start + 1, "<i>"),
            Event::Start(Tag::Strong) => (start..start + 2, "<b>"),
            Event::End(TagEnd::Emphasis) => (end - 1..end, "</i>"),
            Event::End(TagEnd::Strong) => (end - 2..end, "</b>"),
            Event::Text(_) if replace(&mut text_end, end) < start && markdown[..start].ends_with('\\') => {
                (start - 1..start, "")
            }
            _ => continue,
        };
        html.extend([&markdown[done..marks.start], tag]);
        done = marks.end;
    }
    html + &markdown[done..]
}

/// Spells `List~int~` as `List&lt;int&gt;`. Any other tilde stays.
pub fn with_angle_brackets(text: &str) -> String {
    let mut parts = text.split('~').peekable();
    let (mut shown, mut depth) = (parts.next().unwrap_or("").to_owned(), 0);
    while let Some(part) = parts.next() {
        let opens = shown.ends_with(char::is_alphanumeric)
            && part.starts_with(|c: char| c.is_alphanumeric() || "_&[(*?'".contains(c))
            && parts.peek().is_some();
        let (mark, change) = match (opens, depth) {
            (true, _) => ("&lt;", 1),
            (false, 0) => ("~", 0),
            (false, _) => ("&gt;", -1),
        };
        shown.extend([mark, part]);
        depth += change;
    }
    shown
}
