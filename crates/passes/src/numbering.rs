//! Numbers for sections and captions, as Asciidoctor gives them out.

use rustc_hash::FxHashMap;

use bindery_model::{Caption, Content, Document, ElementId, Event, HeadingKind, Kind};

/// Fills in the numbers of headings and captions, and the signifiers of their labels.
pub fn assign(document: &mut Document) {
    let body = &mut document.body;
    let mut numbering = Numbering { is_book: document.meta.is_book, ..Numbering::default() };
    let matters = |kind: &Kind| match kind {
        Kind::Heading(heading) => heading.kind == HeadingKind::Appendix,
        kind => matches!(kind, Kind::Setting(_) | Kind::Title(Some(_))),
    };
    if !numbering.is_book && !body.elements().any(|element| matters(element.kind())) {
        return;
    }
    let (mut open, mut captions) = (Vec::new(), Vec::new());
    for event in body.nodes().events() {
        let Event::Open(element) = event else {
            open.pop_if(|_| matches!(event, Event::Close(_)));
            continue;
        };
        match element.kind() {
            Kind::Setting(setting) => numbering.set(&setting.name, setting.value.clone()),
            Kind::Heading(heading) => {
                numbering.open(element.place(), heading.level.saturating_sub(1), heading.kind)
            }
            Kind::Title(Some(caption)) => {
                captions.push((element.place(), open.last().copied(), numbering.caption(caption)))
            }
            _ => {}
        }
        open.push(element.place());
    }
    numbering.close_from(0);
    numbering.write(body);
    for (title, block, text) in captions {
        if let Some(anchor) = block.and_then(|block| body.element_mut(block).anchor_mut()) {
            let text = text.as_deref().filter(|text| !text.is_empty());
            anchor.label.signifier =
                text.map(|text| text.strip_suffix(". ").unwrap_or(text).trim().to_owned());
        }
        if let Kind::Title(Some(caption)) = &mut body.element_mut(title).kind {
            caption.text = text;
        }
    }
}

/// The value of a counter after `value`: 10 after 9, B after A, AA after Z.
pub fn successor(value: &str) -> String {
    if let Ok(number) = value.parse::<i64>() {
        return number.saturating_add(1).to_string();
    }
    let Some(last) = value.chars().next_back() else { return "1".to_owned() };
    let stem = &value[..value.len() - last.len_utf8()];
    match last {
        'Z' | 'z' => {
            let first = if last == 'Z' { "A" } else { "a" };
            let kept = value.trim_end_matches(last);
            let carried = if kept.is_empty() { first.to_owned() } else { successor(kept) };
            carried + &first.repeat(value.len() - kept.len())
        }
        _ => format!("{stem}{}", char::from_u32(last as u32 + 1).unwrap_or(last)),
    }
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
    heading: ElementId,
    /// The heading's level, as AsciiDoc counts: a part is 0.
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

    /// What stands before a block's title.
    fn caption(&mut self, caption: &Caption) -> Option<String> {
        caption.text.clone().or_else(|| self.get("caption").map(String::from)).or_else(|| {
            let word = self.get(&format!("{}-caption", caption.counter))?.to_owned();
            Some(format!("{word} {}. ", self.count(&format!("{}-number", caption.counter), "1")))
        })
    }

    fn open(&mut self, heading: ElementId, level: u8, kind: HeadingKind) {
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
            heading,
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

    fn write(&self, body: &mut Content) {
        let mut numbers: Vec<String> = Vec::with_capacity(self.sections.len());
        for section in &self.sections {
            let number = match section.parent.filter(|_| section.level > 1) {
                Some(parent) => format!("{}.{}", numbers[parent], section.numeral),
                None => section.numeral.clone(),
            };
            let after = |word: &str, number: &str| format!("{word} {number}").trim_start().to_owned();
            let element = body.element_mut(section.heading);
            if let Kind::Heading(heading) = &mut element.kind {
                heading.number = match (section.heading_word.as_deref(), section.role) {
                    (None, _) => String::new(),
                    (Some(""), Role::Appendix) => format!("{}. ", section.numeral),
                    (Some(word), Role::Appendix | Role::Part) => {
                        format!("{}: ", after(word, &section.numeral))
                    }
                    (Some(word), _) => format!("{}. ", after(word, &number)),
                };
            }
            if let Some(anchor) = element.anchor_mut() {
                let word = section.reference_word.as_deref().unwrap_or("");
                anchor.label.signifier = section.is_numbered.then(|| after(word, &number));
                anchor.label.emphasized = section.is_emphasized;
            }
            numbers.push(number);
        }
    }
}

pub fn roman(mut number: usize) -> String {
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

    #[test]
    fn counters_count_numbers_and_letters() {
        let next = ["9", "-1", "@", "A", "Z", "az", "ZZ"].map(successor);
        assert_eq!(next, ["10", "0", "A", "B", "AA", "ba", "AAA"]);
    }
}
