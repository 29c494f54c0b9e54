//! Numbers for sections and captions, as Asciidoctor gives them out.

use rustc_hash::FxHashMap;

use crate::markup::asciidoc::successor;
use crate::model::{Caption, Document, HeadingKind, Piece};

/// Fills in the numbers of headings and captions, and the signifiers of their labels.
pub fn assign(document: &mut Document) {
    let body = &mut document.body;
    let mut numbering = Numbering { is_book: document.meta.is_book, ..Numbering::default() };
    let mut latest_anchor = None;
    for at in 0..body.len() {
        match &mut body[at] {
            Piece::Setting(setting) => numbering.set(&setting.0, setting.1.clone()),
            Piece::Heading(heading) => numbering.open(at, heading.level.saturating_sub(1), heading.kind),
            Piece::Anchor(_) => latest_anchor = Some(at),
            Piece::Caption(caption) => {
                let (signifier, block) = (numbering.caption(caption), caption.block.clone());
                if let Some(Piece::Anchor(anchor)) = latest_anchor.map(|at| &mut body[at])
                    && block.as_ref() == Some(&anchor.id)
                {
                    anchor.label.signifier = signifier;
                }
            }
            _ => {}
        }
    }
    numbering.close_from(0);
    numbering.write(body);
}

#[derive(Default)]
struct Numbering {
    is_book: bool,
    settings: FxHashMap<String, String>,
    sections: Vec<Section>,
    /// The sections that are open, as indices, outermost first.
    open: Vec<usize>,
    /// How many numbered sections the document itself holds.
    ordinal: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Part,
    Chapter,
    Appendix,
    Section,
}

struct Section {
    /// Where its heading is in the body.
    piece: usize,
    /// As AsciiDoc counts: a part is 0.
    level: u8,
    parent: Option<usize>,
    role: Role,
    /// It is, or lies within, an appendix, a preface or the like.
    is_special: bool,
    is_numbered: bool,
    /// Its own share of the number: the 3 of 2.3.
    numeral: String,
    /// How many numbered sections it holds.
    ordinal: usize,
    /// The word before the number in the heading; `None` if the heading shows no number.
    heading_word: Option<String>,
    /// The word before the number in a reference.
    reference_word: Option<String>,
    is_emphasized: bool,
}

impl Numbering {
    fn get(&self, name: &str) -> Option<&str> {
        self.settings.get(name).map(String::as_str)
    }

    fn set(&mut self, name: &str, value: Option<String>) {
        match value {
            Some(value) => self.settings.insert(name.to_owned(), value),
            None => self.settings.remove(name),
        };
    }

    fn count(&mut self, name: &str, first: &str) -> String {
        let next = self.get(name).filter(|last| !last.is_empty()).map_or(first.to_owned(), successor);
        self.set(name, Some(next.clone()));
        next
    }

    /// Words the caption, and returns what a reference calls its block.
    fn caption(&mut self, caption: &mut Caption) -> Option<String> {
        if caption.text.is_none() {
            caption.text = self.get("caption").map(String::from).or_else(|| {
                let word = self.get(&format!("{}-caption", caption.kind))?.to_owned();
                Some(format!("{word} {}. ", self.count(&format!("{}-number", caption.kind), "1")))
            });
        }
        let text = caption.text.as_deref().filter(|text| !text.is_empty())?;
        Some(text.strip_suffix(". ").unwrap_or(text).trim().to_owned())
    }

    fn open(&mut self, piece: usize, level: u8, kind: HeadingKind) {
        if matches!(kind, HeadingKind::Title | HeadingKind::Discrete) {
            return;
        }
        self.close_from(level);
        let parent = self.open.last().copied();
        let outer = parent.map(|parent| &self.sections[parent]);
        let role = match (kind, level) {
            (HeadingKind::Appendix, _) => Role::Appendix,
            (_, 0) if self.is_book => Role::Part,
            (_, 1) if self.is_book => Role::Chapter,
            _ => Role::Section,
        };
        let is_numbered = match kind {
            HeadingKind::Appendix => true,
            HeadingKind::Special => self.get("sectnums") == Some("all"),
            _ if level == 0 => role == Role::Part && self.get("partnums").is_some(),
            _ => {
                self.get("sectnums").is_some()
                    && outer.is_none_or(|outer| !outer.is_special || outer.is_numbered)
            }
        };
        let deepest = self.get("sectnumlevels").and_then(|levels| levels.parse().ok()).unwrap_or(3);
        let (heading_word, reference_word) = match role {
            Role::Part => ("part-signifier", "part-refsig"),
            Role::Chapter => ("chapter-signifier", "chapter-refsig"),
            Role::Appendix => ("appendix-caption", "appendix-refsig"),
            Role::Section => ("", "section-refsig"),
        };
        let shows_number = is_numbered && (level <= deepest || role == Role::Appendix);
        let section = Section {
            piece,
            level,
            parent,
            role,
            is_special: kind != HeadingKind::Section || outer.is_some_and(|outer| outer.is_special),
            is_numbered,
            numeral: String::new(),
            ordinal: 0,
            heading_word: shows_number.then(|| self.get(heading_word).unwrap_or("").to_owned()),
            reference_word: self.get(reference_word).map(String::from),
            is_emphasized: kind != HeadingKind::Special && matches!(role, Role::Chapter | Role::Appendix),
        };
        self.open.push(self.sections.len());
        self.sections.push(section);
    }

    /// Closes the open sections of this level or deeper. A section takes its numeral as it closes, so a
    /// counter that is set within a chapter counts for that chapter, as it does in Asciidoctor.
    fn close_from(&mut self, level: u8) {
        while let Some(index) = self.open.pop_if(|index| self.sections[*index].level >= level) {
            let Section { role, parent, is_numbered: true, .. } = self.sections[index] else { continue };
            self.sections[index].numeral = match role {
                Role::Appendix => self.count("appendix-number", "A"),
                Role::Chapter => self.count("chapter-number", "1"),
                Role::Part | Role::Section => {
                    let ordinal =
                        parent.map_or(&mut self.ordinal, |parent| &mut self.sections[parent].ordinal);
                    *ordinal += 1;
                    if role == Role::Part { roman(*ordinal) } else { ordinal.to_string() }
                }
            };
        }
    }

    fn write(&self, body: &mut [Piece]) {
        let mut numbers: Vec<String> = Vec::with_capacity(self.sections.len());
        for section in &self.sections {
            let number = match section.parent.filter(|_| section.level > 1) {
                Some(parent) => format!("{}.{}", numbers[parent], section.numeral),
                None => section.numeral.clone(),
            };
            let after = |word: &str, number: &str| format!("{word} {number}").trim_start().to_owned();
            if let Piece::Heading(heading) = &mut body[section.piece] {
                heading.number = match (section.heading_word.as_deref(), section.role) {
                    (None, _) => String::new(),
                    (Some(""), Role::Appendix) => format!("{}. ", section.numeral),
                    (Some(word), Role::Appendix | Role::Part) => {
                        format!("{}: ", after(word, &section.numeral))
                    }
                    (Some(word), _) => format!("{}. ", after(word, &number)),
                };
                let word = section.reference_word.as_deref().unwrap_or("");
                heading.label.signifier = section.is_numbered.then(|| after(word, &number));
                heading.label.emphasized = section.is_emphasized;
            }
            numbers.push(number);
        }
    }
}

fn roman(mut number: usize) -> String {
    #[rustfmt::skip]
    const LETTERS: [(usize, &str); 13] = [
        (1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL"),
        (10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I"),
    ];
    let mut numeral = String::new();
    for (value, letters) in LETTERS {
        numeral += &letters.repeat(number / value);
        number %= value;
    }
    numeral
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_have_roman_numerals() {
        assert_eq!([1, 4, 14, 1990].map(roman), ["I", "IV", "XIV", "MCMXC"]);
    }
}
