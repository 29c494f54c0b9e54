//! The text of a node, edge or note: its lines, and their styles.

use super::pattern;
use crate::diagram::canvas::{Anchor, Canvas, Point, Text};
use crate::diagram::label::{Font, Label};

pub const SIZE: f64 = 14.0;
const LINE_HEIGHT: f64 = 18.0;
/// A longer line wraps, as it does in Mermaid.
const LINE_WIDTH: f64 = 220.0;
/// Room for a machine whose sans-serif font is wider than Arial.
const SLACK: f64 = 1.08;

#[derive(Clone, Default)]
pub struct Words {
    lines: Vec<Label>,
}

impl Words {
    /// Reads text with Mermaid's quotes, line breaks, entities, simple tags and Markdown strings.
    pub fn read(written: &str) -> Words {
        let written = written.trim();
        let text = written.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(written);
        let markdown =
            text.strip_prefix('`').and_then(|text| text.strip_suffix('`')).filter(|text| !text.contains('`'));
        let text = markdown.unwrap_or(text).trim();
        let marks = pattern!(
            r#"(?x) (?<break>[\ \t]*(?:\n|\\n|</?br\s*/?>)[\ \t]*) | [\#&](?<entity>\#?[[:word:]]+); | (?-u:\b)fa[bklrs]?:fa-[[:word:]-]+\ ?
            | <(?<end>/)?(?<tag>b|strong|i|em|code|tt|u|s|sub|sup|small|span|center|a|p|div)(?:\s[^<>]*)?> | (?<stars>\*\*?|\b_|_\b)"#
        );
        let (mut lines, mut font, mut done) = (vec![Label::default()], Font::default(), 0);
        let push = |lines: &mut Vec<Label>, text: &str, font: &Font| {
            lines.last_mut().into_iter().for_each(|line| line.push(text, font))
        };
        for found in marks.captures_iter(text) {
            let whole = found.get_match();
            push(&mut lines, &text[std::mem::replace(&mut done, whole.end())..whole.start()], &font);
            let part = |name| found.name(name).map(|part| part.as_str());
            let is_start = part("end").is_none();
            match (part("tag").or(part("stars").filter(|_| markdown.is_some())), part("entity")) {
                _ if part("break").is_some() => lines.push(Label::default()),
                (Some("**"), _) => font.bold ^= true,
                (Some("*" | "_"), _) => font.italic ^= true,
                (Some("b" | "strong"), _) => font.bold = is_start,
                (Some("i" | "em"), _) => font.italic = is_start,
                (Some("code" | "tt"), _) => font.mono = is_start,
                (Some("u"), _) => font.underline = is_start,
                (Some("s"), _) => font.strike = is_start,
                (Some(tag @ ("sub" | "sup")), _) if is_start => font = font.script(tag == "sub"),
                (Some("sub" | "sup"), _) => (font.scale, font.drop) = (1.0, 0.0),
                (_, Some(name)) => {
                    let entity = format!(
                        "&{}{name};",
                        if name.starts_with(|c: char| c.is_ascii_digit()) { "#" } else { "" }
                    );
                    let decoded = html_escape::decode_html_entities(&entity);
                    push(&mut lines, if decoded == entity { whole.as_str() } else { &decoded }, &font);
                }
                (None, None) => push(&mut lines, part("stars").unwrap_or(""), &font),
                _ => {}
            }
        }
        push(&mut lines, &text[done..], &font);
        if lines.iter().all(Label::is_blank) { Words::default() } else { Words { lines } }
    }

    /// Appends a line that is taken as it stands.
    pub fn push_line(&mut self, text: &str, font: &Font) {
        self.lines.push(Label::styled(text, font));
    }

    pub fn append(&mut self, other: Words) {
        self.lines.extend(other.lines);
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
                    lines.push(std::mem::take(&mut current));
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

    /// `y` is halfway down the lines.
    pub fn draw_from(&self, canvas: &mut Canvas, (x, y): Point, anchor: Anchor) {
        for (index, line) in self.lines.iter().enumerate() {
            let y = y - self.height() / 2.0 + (index as f64 + 0.5) * LINE_HEIGHT;
            canvas.text(Text { anchor, ..Text::new(line.clone(), (x, y), SIZE) });
        }
    }
}
