//! Whether some text is what the parts of a reading spell.

use super::assembly::{Extent, List, Operand, Part, Reading, Style, gather, holds, mask_of};
use super::operands::number;
use super::syntax::Syntax;

/// The marks that one assembler puts before a register or a number, and another leaves out.
const SIGILS: [char; 3] = ['#', '%', '$'];

/// One comparison of a text with the parts of readings.
#[derive(Clone, Copy)]
pub struct Matching<'a> {
    pub syntax: &'a Syntax,
    pub lists: &'a [List],
    /// The text, as [`plain`] makes it.
    pub text: &'a str,
    /// The word and its unknown bits. Without them, only the kinds of the operands count.
    pub word: Option<(u128, u128)>,
    /// Whether a word that the tables lack may name a register.
    pub is_lenient: bool,
    /// Whether a number may name a register, as it does on PowerPC.
    pub takes_numbers: bool,
    /// Whether a number in place of a label is its distance, and not its address.
    pub has_distances: bool,
    /// The address of the word, where a disassembler may have added it to an offset.
    pub address: Option<u64>,
    /// Whether the text is a mnemonic, whose parts follow each other within one word.
    pub is_mnemonic: bool,
}

/// A text in lower case, without sigils, and without the `<symbol>` that a disassembler puts after an address.
pub fn plain(text: &str) -> String {
    let text = text.split_once(" <").filter(|_| text.ends_with('>')).map_or(text, |(text, _)| text);
    text.trim().to_ascii_lowercase().replace(SIGILS, "").replace('\t', " ")
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The names in a text. The `d` of `v0.d` and the `a` of `%hi(.a)` are none.
pub fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c| !is_in_word(c) && c != '.').filter_map(|word| word.split('.').next());
    words.filter(|word| word.starts_with(|c: char| c.is_ascii_alphabetic()))
}

impl Matching<'_> {
    pub fn matches(&self, parts: &[Part], reading: &Reading) -> bool {
        // Where in the text the parts so far may end.
        let (mut ends, mut next) = (vec![0], Vec::new());
        for (at, part) in parts.iter().enumerate() {
            // A printer may leave out the zeros that end a line, and what it wrote then passes for one operand.
            if at > 0
                && matches!(parts[at - 1], Part::Unknown(..))
                && ends.contains(&self.text.len())
                && self.are_zeros(&parts[at..])
            {
                return true;
            }
            for start in ends.drain(..) {
                let start = self.text.len() - self.text[start..].trim_start().len();
                match part {
                    Part::Text(text) => next.extend(self.after(start, text)),
                    Part::Operand(operand) => self.operand(operand, reading, start, &mut next),
                    Part::Unknown(_, extent) => next.extend(self.unknown(*extent, start)),
                }
            }
            next.sort_unstable();
            next.dedup();
            std::mem::swap(&mut ends, &mut next);
        }
        ends.contains(&self.text.len())
    }

    fn are_zeros(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| match (part, self.word) {
            (Part::Text(text), _) => text.trim() == ",",
            (Part::Operand(operand), Some((word, _))) => {
                matches!(operand.style, Style::Number) && operand.value(word) == 0
            }
            _ => false,
        })
    }

    /// Where `expected` ends, if it stands at `start`. Spaces do not count.
    fn after(&self, start: usize, expected: &str) -> Option<usize> {
        let mut expected = expected.chars().filter(|c| !c.is_whitespace() && !SIGILS.contains(c));
        let rest = expected.try_fold(&self.text[start..], |rest, c| {
            rest.trim_start().strip_prefix(c.to_ascii_lowercase())
        })?;
        Some(self.text.len() - rest.len())
    }

    fn is_boundary(&self, at: usize) -> bool {
        self.text.is_char_boundary(at)
            && (self.is_mnemonic
                || !self.text[..at].ends_with(is_in_word)
                || !self.text[at..].starts_with(is_in_word))
    }

    /// Where an operand that no table describes may end.
    fn unknown(&self, extent: Extent, start: usize) -> impl Iterator<Item = usize> {
        let ends = (start..=self.text.len()).filter(|&end| self.is_boundary(end));
        ends.filter(move |&end| {
            let text = self.text[start..end].trim_end();
            match extent {
                _ if self.is_mnemonic => true,
                Extent::Anything => true,
                Extent::Value => {
                    !text.contains(['[', ']']) && !names_in(text).any(|name| self.syntax.is_register(name))
                }
                Extent::Address => is_one_operand(text) && !self.syntax.is_register(text),
            }
        })
    }

    fn operand(&self, operand: &Operand, reading: &Reading, start: usize, ends: &mut Vec<usize>) {
        let word = self.word.filter(|(_, unknown)| mask_of(&operand.runs) & unknown == 0).map(|word| word.0);
        let list = match operand.style {
            Style::Listed(list) | Style::Unplaced(list) => &self.lists[list],
            style => {
                let word = word.filter(|_| matches!(style, Style::Number) || self.has_distances);
                let placed = gather(&operand.runs, u128::MAX);
                // The bits below those that the word holds are zeros, and those above it repeat the sign.
                let compared = placed | (placed & placed.wrapping_neg()).wrapping_sub(1);
                return ends.extend(self.unknown(Extent::Value, start).filter(|&end| {
                    let text = self.text[start..end].trim_end();
                    let is_held = |word: u128, number: i64| (number ^ operand.value(word)) & compared == 0;
                    // The address may first be rounded down to a multiple of the size of the data.
                    let bases = self.address.into_iter().flat_map(|address| [address, address & !7]);
                    let target = u64::from_str_radix(text.trim_start_matches("0x"), 16).ok();
                    let mut offsets = bases.filter_map(|base| Some(target?.wrapping_sub(base).cast_signed()));
                    let agrees =
                        |(word, written)| is_held(word, written) || offsets.any(|it| is_held(word, it));
                    is_one_operand(text) && word.zip(number(text)).is_none_or(agrees)
                }));
            }
        };
        let held: Option<Vec<i64>> = word.and_then(|word| match operand.style {
            Style::Unplaced(_) => Some(reading.unplaced.iter().map(|runs| gather(runs, word)).collect()),
            _ => (!operand.runs.is_empty()).then(|| vec![operand.value(word)]),
        });
        // A field that is wider than its registers need may number a pair by its first half.
        let highest = list.names.keys().next_back().map_or(0, |&number| i64::from(number));
        let is_pair = list.is_open && highest < 1 << (operand.width() - 1);
        let is_held = |number: u32| {
            let is_it = |&held: &i64| held == i64::from(number) || is_pair && held == 2 * i64::from(number);
            // A narrow field may leave out the bits that all its registers share.
            let is_cut = |word| reading.unplaced.iter().any(|runs| holds(runs, word, number));
            held.as_ref().is_none_or(|held| held.iter().any(is_it))
                || matches!(operand.style, Style::Unplaced(_)) && word.is_some_and(is_cut)
        };
        let rest = &self.text[start..];
        let written = &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())];
        let as_number = written.parse::<u32>().ok().filter(|_| list.is_open && self.takes_numbers);
        let is_numbered = |number: u32| {
            let has_digits =
                |name: &String| name.trim_start_matches(|c: char| !c.is_ascii_digit()) == written;
            is_held(number)
                || list.names.iter().any(|(&own, names)| is_held(own) && names.iter().any(has_digits))
        };
        for (_, names) in list.names.iter().filter(|(number, _)| is_held(**number)) {
            ends.extend(
                names.iter().filter_map(|name| self.after(start, name)).filter(|&end| self.is_boundary(end)),
            );
        }
        let is_unlisted = list.is_open
            && self.is_lenient
            && written.starts_with(|c: char| c.is_ascii_alphabetic())
            && !self.syntax.is_register(written);
        // A disassembler also prints a register that the instruction should not have, and a name may have another
        // number on each processor.
        let is_outside = |number: u32| !list.names.contains_key(&number);
        let has_number = |numbers: &Vec<u32>| {
            let varies = numbers.iter().any(|&number| number != numbers[0]) && !self.syntax.is_complete;
            numbers.iter().any(|&number| is_held(number) && (varies || is_outside(number)))
        };
        // The target's code may number further registers.
        let is_nameless = !self.syntax.is_complete
            && matches!(held.as_deref(), Some(&[number]) if is_outside(number as u32));
        let is_forbidden = list.is_open
            && held.is_some()
            && self.syntax.registers.get(written).is_some_and(|numbers| is_nameless || has_number(numbers));
        ends.extend(
            (is_unlisted || is_forbidden || as_number.is_some_and(is_numbered))
                .then_some(start + written.len()),
        );
    }
}

/// Whether a text is not empty, closes its brackets, and has commas only within them.
fn is_one_operand(text: &str) -> bool {
    let depth = text.chars().try_fold(0_usize, |depth, c| match c {
        '(' | '[' | '{' => Some(depth + 1),
        ')' | ']' | '}' => depth.checked_sub(1),
        ',' => Some(depth).filter(|&depth| depth > 0),
        _ => Some(depth),
    });
    depth == Some(0) && !text.is_empty()
}
