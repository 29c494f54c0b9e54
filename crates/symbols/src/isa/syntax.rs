//! Comparing a statement with the readings of tables that give the assembler's syntax.

use rustc_hash::FxHashMap;

use super::assembly::{Extent, Operand, Part, Reading, Run, Standing, Style, holds};
use super::line::Line;
use super::matching::{Matching, names_in, plain};
use super::{Decoder, x86};

/// The part of a reading's line that ends the mnemonic.
pub const GAP: &str = " ";
/// The operands of a longer statement are not compared.
pub(super) const LONGEST: usize = 200;
/// The endings that give a width, and that the tables may lack, by family.
const WIDTHS: &[(&str, &[&str])] = &[("arm", &[".n", ".w"]), ("x86", &["w", "l", "s"])];
/// The bits that GNU's disassemblers ignore, by the family and the starts of the mnemonics.
const IGNORED: &[(&str, &[&str], u128)] = &[
    // The flag that a comparison always sets, and the bits that `msr` leaves clear.
    ("arm", &["cmn", "cmp", "teq", "tst"], 1 << 20),
    ("arm", &["msr"], 0xff0),
    // The hint of a branch.
    ("ppc", &["bdnz", "bdz"], 1 << 21),
    // Each opcode from `0F 18` to `0F 1F` does nothing where it has no other meaning.
    ("x86", &["nop"], 0b111 | 0b111 << x86::MODRM_REG.low),
];

#[derive(Default)]
pub struct Syntax {
    /// The numbers of the readings, by the text that their mnemonics start with.
    stems: FxHashMap<String, Vec<usize>>,
    /// The mnemonics that each further one stands for.
    pub synonyms: FxHashMap<String, Vec<String>>,
    /// The numbers that each name of a register has, in lower case.
    pub registers: FxHashMap<String, Vec<u32>>,
    pub comment_marks: Vec<String>,
    /// Whether the readings include the aliases that the target's code prints.
    pub is_complete: bool,
}

/// The mnemonic and the operands of a line.
pub(super) fn halves(parts: &[Part]) -> (&[Part], &[Part]) {
    let gap = parts.iter().position(|part| matches!(part, Part::Text(text) if text == GAP));
    parts.split_at(gap.unwrap_or(parts.len()))
}

impl Reading {
    fn spellings(&self) -> impl Iterator<Item = &[Part]> {
        [&self.assembly].into_iter().chain(&self.variants).map(Vec::as_slice)
    }

    /// Whether the line has no mnemonic, as `r1 += r2` has none.
    pub(super) fn is_expression(&self) -> bool {
        halves(&self.assembly).0.is_empty()
    }
}

/// A statement, ready to be compared.
pub(super) struct Statement<'a> {
    pub decoder: &'a Decoder,
    pub syntax: &'a Syntax,
    pub line: &'a Line<'a>,
    pub mnemonic: String,
    pub operands: String,
    pub whole: String,
}

impl Syntax {
    /// Files the readings under their mnemonics.
    pub fn index(&mut self, readings: &[Reading]) {
        for (number, reading) in readings.iter().enumerate() {
            for parts in reading.spellings() {
                let stem = if let [Part::Text(text), ..] = halves(parts).0 { text } else { "" };
                let numbers = self.stems.entry(stem.to_ascii_lowercase()).or_default();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
    }

    pub(super) fn is_register(&self, name: &str) -> bool {
        self.registers.contains_key(name)
    }
}

impl Decoder {
    /// The readings that a mnemonic in lower case may mean, those that spell the most of it first.
    pub(super) fn named(&self, mnemonic: &str) -> Vec<&Reading> {
        self.named_beside(mnemonic, None)
    }

    fn named_beside(&self, mnemonic: &str, word: Option<&Line>) -> Vec<&Reading> {
        let Some(syntax) = self.syntax.as_ref().filter(|_| mnemonic.len() < LONGEST) else {
            return Vec::new();
        };
        let mut named = Vec::new();
        let synonyms = syntax.synonyms.get(mnemonic).into_iter().flatten().map(String::as_str);
        let widths = WIDTHS.iter().filter(|row| row.0 == self.family).flat_map(|row| row.1);
        // The tables' own `movl` is no `mov` of any width.
        let is_own = self.is_x86() && syntax.stems.contains_key(mnemonic);
        let unqualified = widths.filter_map(|width| mnemonic.strip_suffix(width)).filter(|_| !is_own);
        for text in [mnemonic].into_iter().chain(synonyms).chain(unqualified) {
            let matching = Matching {
                syntax,
                lists: &self.lists,
                text,
                word: word.map(|line| (line.word, line.unknown)),
                is_lenient: false,
                takes_numbers: false,
                has_distances: false,
                address: None,
                is_mnemonic: true,
            };
            let stems = (1..=text.len()).rev().filter_map(|end| syntax.stems.get(text.get(..end)?));
            let is_named = |reading: &&Reading| {
                word.is_none_or(|line| line.may_be(reading.pattern()))
                    && reading.spellings().any(|parts| match halves(parts).0 {
                        [Part::Text(whole)] => whole.eq_ignore_ascii_case(text),
                        parts => matching.matches(parts, reading),
                    })
            };
            named.extend(stems.flatten().map(|&number| &self.readings[number]).filter(is_named));
        }
        named
    }

    /// The line, ready to be compared, if the tables give the syntax.
    pub(super) fn compared<'a>(&'a self, line: &'a Line) -> Option<Statement<'a>> {
        let [mnemonic, operands, whole] = [line.mnemonic, line.operands, line.statement].map(plain);
        Some(Statement { decoder: self, syntax: self.syntax.as_ref()?, line, mnemonic, operands, whole })
    }

    /// The readings that a statement may mean, the likeliest first.
    pub(super) fn meant(&self, line: &Line) -> Vec<&Reading> {
        let Some(statement) = self.compared(line) else { return Vec::new() };
        let mut named = self.named(&statement.mnemonic);
        if named.iter().any(|reading| reading.name != named[0].name) || line.bits > 0 {
            named.sort_by_cached_key(|reading| {
                (!statement.has_shape_of(reading), reading.standing == Standing::Synonym)
            });
        }
        named
    }

    /// Whether a statement is in the syntax of one of the readings, with no register that they lack.
    pub(super) fn is_well_formed(&self, line: &Line) -> bool {
        let Some(statement) = self.compared(line) else { return false };
        self.named(&statement.mnemonic).iter().any(|reading| statement.matches(reading, false, false))
    }
}

impl<'a> Statement<'a> {
    /// The readings that both the word and the mnemonic fit.
    pub fn own_readings(&self) -> Vec<&'a Reading> {
        let rows = IGNORED.iter().filter(|(family, starts, _)| {
            *family == self.decoder.family && starts.iter().any(|start| self.mnemonic.starts_with(start))
        });
        let unknown = rows.fold(self.line.unknown, |unknown, row| unknown | row.2);
        let mut own = self.decoder.named_beside(&self.mnemonic, Some(&Line { unknown, ..*self.line }));
        let expressions =
            self.syntax.stems.get("").into_iter().flatten().map(|&at| &self.decoder.readings[at]);
        own.extend(expressions.filter(|it| self.line.may_be(it.pattern()) && self.has_shape_of(it)));
        own
    }

    /// The readings that the word fits, whatever the mnemonic.
    pub fn actual_readings(&self) -> Vec<&'a Reading> {
        // A number that no condition has, as 15 on ARM, makes the word another instruction.
        let is_valid = |part: &Part| match part {
            Part::Operand(operand @ Operand { style: Style::Listed(list), .. }) => {
                let list = &self.decoder.lists[*list];
                list.is_open || list.names.contains_key(&(operand.value(self.line.word) as u32))
            }
            _ => true,
        };
        let fitting = self.decoder.readings.iter().filter(|reading| self.line.may_be(reading.pattern()));
        fitting.filter(|reading| self.line.unknown != 0 || reading.assembly.iter().all(is_valid)).collect()
    }

    pub fn agrees(&self, reading: &Reading) -> bool {
        self.matches(reading, true, true)
    }

    /// Whether the operands are of the reading's kinds, whatever their values.
    pub fn has_shape_of(&self, reading: &Reading) -> bool {
        self.matches(reading, false, true)
    }

    fn matching(&self, reading: &Reading, compares_values: bool, is_lenient: bool) -> Matching<'_> {
        let may_have_target = self.operands.contains("0x") || self.line.operands.ends_with('>');
        Matching {
            syntax: self.syntax,
            lists: &self.decoder.lists,
            text: if reading.is_expression() { &self.whole } else { &self.operands },
            word: compares_values.then_some((self.line.word, self.line.unknown)),
            is_lenient,
            takes_numbers: !self.syntax.is_complete
                && !names_in(&self.operands).any(|name| self.syntax.is_register(name)),
            has_distances: self.line.address.is_none() && self.line.operands.contains('#'),
            address: self.line.address.filter(|_| !self.syntax.is_complete && may_have_target),
            is_mnemonic: false,
        }
    }

    fn matches(&self, reading: &Reading, compares_values: bool, is_lenient: bool) -> bool {
        let matching = self.matching(reading, compares_values, is_lenient);
        // AT&T's syntax has the operands of Intel's the other way round, so only one of them may apply.
        let is_att = self.line.operands.contains(['%', '$']);
        let applies = |at: usize| !self.decoder.is_x86() || reading.variants.is_empty() || is_att == (at > 0);
        let mut spellings = reading.spellings().enumerate().filter(|(at, _)| applies(*at));
        matching.text.len() <= LONGEST
            && spellings.any(|(_, parts)| matching.matches(halves(parts).1, reading))
    }

    pub fn registers(&self) -> impl Iterator<Item = &str> {
        let text = if self.syntax.is_register(&self.mnemonic) { &self.whole } else { &self.operands };
        // MIPS writes a register as `$4`.
        let numbered = self.line.operands.split('$').skip(1);
        let numbered = numbered.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
        names_in(text).chain(numbered).filter(|name| self.syntax.is_register(name))
    }

    /// Whether the first operand is the register that the word has for the reading's first.
    pub fn starts_as(&self, reading: &Reading) -> bool {
        let first = self.operands.split(',').next().unwrap_or_default().trim();
        let parts = halves(&reading.assembly).1.get(..2).unwrap_or_default();
        (self.syntax.is_register(first) || first.starts_with(char::is_alphabetic))
            && matches!(parts, [_, Part::Operand(Operand { style: Style::Listed(_), .. })])
            && Matching { text: first, ..self.matching(reading, true, true) }.matches(parts, reading)
    }

    /// Whether the statement names each register of the word, but for those numbered 0, which may say nothing.
    pub fn names_registers_of(&self, reading: &Reading) -> bool {
        let matching = self.matching(reading, true, true);
        halves(&reading.assembly).1.chunks(1).all(|part| match part {
            [Part::Operand(operand @ Operand { style: Style::Listed(_), .. })] => {
                let mut words = self.operands.split(|c: char| !c.is_ascii_alphanumeric());
                operand.value(self.line.word) == 0
                    || words.any(|text| Matching { text, ..matching }.matches(part, reading))
            }
            _ => true,
        })
    }

    /// Whether the word may hold each register that the statement names.
    pub fn has_registers_of(&self, reading: &Reading) -> bool {
        let word = self.line.word;
        let has = |part: &Part, name: &str| {
            let numbers = &self.syntax.registers[name];
            let is_in = |runs: &Vec<Run>| numbers.iter().any(|&number| holds(runs, word, number));
            match part {
                Part::Text(text) => names_in(text).any(|own| own.eq_ignore_ascii_case(name)),
                Part::Unknown(_, extent) => *extent != Extent::Value,
                Part::Operand(operand) => match operand.style {
                    Style::Unplaced(_) => reading.unplaced.iter().any(is_in),
                    Style::Listed(list) => {
                        let value = operand.value(word);
                        let names = self.decoder.lists[list].names.get(&(value as u32));
                        operand.runs.is_empty()
                            || numbers.iter().any(|&number| value == i64::from(number))
                            || names.is_none_or(|names| plain(&names[0]) == name)
                    }
                    _ => false,
                },
            }
        };
        // Bits that the tables fix as zeros may be the field of a more general form.
        let is_zero =
            |name: &str| !self.syntax.is_complete && self.syntax.registers[name].iter().all(|&it| it == 0);
        self.line.unknown != 0
            || self.registers().all(|name| is_zero(name) || reading.assembly.iter().any(|it| has(it, name)))
    }
}
