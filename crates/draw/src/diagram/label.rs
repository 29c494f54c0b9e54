//! The words in a diagram: their styles, and the room that they take.

use std::rc::Rc;

/// How a run of text looks.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Font {
    /// Its size, as a multiple of the size at which the label is placed.
    pub scale: f64,
    /// How far it stands below the label's baseline, in the same unit.
    pub drop: f64,
    pub bold: bool,
    pub italic: bool,
    pub mono: bool,
    pub underline: bool,
    pub overline: bool,
    pub strike: bool,
    pub colour: Option<Rc<str>>,
}

impl Default for Font {
    fn default() -> Self {
        let (bold, italic, mono, underline, overline, strike) = Default::default();
        Self { scale: 1.0, drop: 0.0, bold, italic, mono, underline, overline, strike, colour: None }
    }
}

impl Font {
    /// The same font as a subscript, or else a superscript.
    pub fn script(&self, is_below: bool) -> Self {
        let drop = self.drop + self.scale * if is_below { 0.2 } else { -0.35 };
        Self { scale: self.scale * 0.7, drop, ..self.clone() }
    }

    /// Pages cannot bring fonts along, so a family only chooses between the theme's two.
    pub fn set_family(&mut self, family: &str) {
        let family = family.to_ascii_lowercase();
        self.mono = ["mono", "courier", "consolas"].iter().any(|name| family.contains(name));
    }

    pub fn set_weight(&mut self, weight: &str) {
        self.bold = weight.starts_with("bold") || weight.parse::<f64>().is_ok_and(|weight| weight >= 600.0);
    }

    pub fn set_decoration(&mut self, lines: &str) {
        [self.underline, self.overline, self.strike] =
            ["underline", "overline", "line-through"].map(|line| lines.contains(line));
    }

    /// The classes of `diagram.css`.
    pub fn classes(&self) -> String {
        let styles = [("b", self.bold), ("i", self.italic), ("m", self.mono)];
        let lines = [("u", self.underline), ("o", self.overline), ("s", self.strike)];
        let names = styles.into_iter().chain(lines).chain([("k", self.colour.is_some())]);
        names.filter_map(|(name, is_set)| is_set.then_some(name)).collect::<Vec<_>>().join(" ")
    }
}

/// One line of text.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Label {
    pub runs: Vec<(String, Font)>,
}

impl Label {
    pub fn plain(text: &str) -> Self {
        Self::styled(text, &Font::default())
    }

    pub fn styled(text: &str, font: &Font) -> Self {
        let mut label = Self::default();
        label.push(text, font);
        label
    }

    pub fn push(&mut self, text: &str, font: &Font) {
        let text = text.replace(char::is_control, " ");
        match self.runs.last_mut() {
            Some((last, same)) if same == font => *last += &text,
            _ if text.is_empty() => {}
            _ => self.runs.push((text, font.clone())),
        }
    }

    pub fn text(&self) -> String {
        self.runs.iter().map(|(text, _)| text.as_str()).collect()
    }

    pub fn is_blank(&self) -> bool {
        self.runs.iter().all(|(text, _)| text.trim().is_empty())
    }

    /// The scale of the largest run.
    pub fn height(&self) -> f64 {
        self.runs.iter().map(|(_, font)| font.scale).fold(0.0, f64::max)
    }

    /// An estimate of its width at size 1, which errs on the wide side.
    pub fn width(&self) -> f64 {
        let run = |(text, font): &(String, Font)| {
            let width: f64 =
                text.chars().map(|c| if font.mono && c.is_ascii() { 0.61 } else { advance(c) }).sum();
            width * font.scale * if font.bold && !font.mono { 1.08 } else { 1.0 }
        };
        self.runs.iter().map(run).sum()
    }
}

/// The width of a character in ems, for Arial and the fonts that share its measures, which `diagram.css` asks for.
fn advance(c: char) -> f64 {
    match c {
        'i' | 'j' | 'l' | '\'' | '|' => 0.25,
        ' ' | '!' | ',' | '.' | '/' | ':' | ';' | 'I' | '[' | '\\' | ']' | 'f' | 't' => 0.28,
        '(' | ')' | '-' | '`' | 'r' | '{' | '}' | '"' | '*' => 0.35,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 0.5,
        'm' | 'M' | '%' => 0.85,
        'W' | '@' | '…' | '—' | '←'..='⇿' | '\u{2e80}'.. => 1.0,
        'F' | 'T' | 'Z' | '+' | '<' | '=' | '>' | '~' => 0.61,
        'A' | 'B' | 'E' | 'K' | 'P' | 'S' | 'V' | 'X' | 'Y' | '&' => 0.67,
        'G' | 'O' | 'Q' => 0.78,
        'C' | 'D' | 'H' | 'N' | 'R' | 'U' | 'w' => 0.73,
        _ if c.is_ascii() => 0.56,
        _ => 0.75,
    }
}
