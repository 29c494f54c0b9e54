//! How a machine word is written as a line of assembly. It is data, so that a browser can follow it too.

use std::collections::BTreeMap;

use super::line::Order;
use super::{Decoder, Encoding, Pattern, bit_mask};
use crate::{SymbolId, Symbols};

/// A stretch of the line.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Operand(Operand),
    /// An operand that a program writes, and no table. The text stands for it in a line.
    Unknown(String, Extent),
}

/// What may be written for an operand that no table describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// Numbers and keywords, or nothing.
    Value,
    /// One operand that is more than a register.
    Address,
    Anything,
}

/// A number that is gathered from the bits of a word.
#[derive(Clone, Debug, Default)]
pub struct Operand {
    pub runs: Vec<Run>,
    /// The highest bit of the number is its sign.
    pub is_signed: bool,
    /// What is added to the number: 8 for a register of a compressed instruction.
    pub bias: u32,
    pub style: Style,
}

impl Operand {
    /// An operand that is written as one of `names`.
    pub fn named(runs: Vec<Run>, names: &'static Names) -> Operand {
        Operand { runs, style: Style::Named(names), ..Operand::default() }
    }

    /// The number of bits of its number.
    pub fn width(&self) -> u32 {
        self.runs.iter().map(|run| run.shift + run.width).max().unwrap_or(1).clamp(1, 63)
    }

    pub fn value(&self, word: u128) -> i64 {
        let (bits, unused) = (gather(&self.runs, word), 64 - self.width());
        let value = if self.is_signed { bits << unused >> unused } else { bits };
        value.wrapping_add(self.bias.into())
    }
}

/// The `width` bits of the word from `low` are the bits of the number from `shift`.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub low: u32,
    pub width: u32,
    pub shift: u32,
}

/// The bits of a word that some runs cover.
pub fn mask_of(runs: &[Run]) -> u128 {
    scatter(runs, -1)
}

/// The number that some runs of a word hold.
pub fn gather(runs: &[Run], word: u128) -> i64 {
    let bits = runs.iter().map(|run| (word >> run.low & bit_mask(run.width - 1, 0)).unbounded_shl(run.shift));
    bits.fold(0, |all, run| all | run) as i64
}

/// Whether some runs of a word have the bits of a number that they have room for.
pub fn holds(runs: &[Run], word: u128, number: u32) -> bool {
    scatter(runs, number.into()) == word & mask_of(runs)
}

/// The word whose runs hold a number.
pub fn scatter(runs: &[Run], number: i64) -> u128 {
    let bits = |run: &Run| (number.unbounded_shr(run.shift) as u128 & bit_mask(run.width - 1, 0)) << run.low;
    runs.iter().map(bits).fold(0, |all, run| all | run)
}

/// How an operand's number is written. One that has no name is written in decimal.
#[derive(Clone, Copy, Debug, Default)]
pub enum Style {
    #[default]
    Number,
    Named(&'static Names),
    /// The name comes from the instruction set's list of this number. Without runs, it is any name of that list.
    Listed(usize),
    /// A register of the list of this number, which is in one of the reading's fields. The tables do not say in which.
    Unplaced(usize),
    /// The distance to a label. A listing may as well give the label or its address.
    Distance,
}

/// Names that come from an instruction set's tables, such as the registers of a class.
#[derive(Default)]
pub struct List {
    /// What stands for any of them.
    pub label: String,
    /// The names of each number. Disassemblers print the first.
    pub names: BTreeMap<u32, Vec<String>>,
    /// Whether assemblers may know further names, as they do for registers.
    pub is_open: bool,
}

/// The names of the numbers below `count`, such as those of registers.
#[derive(Debug)]
pub struct Names {
    /// The name that tells the list from the others of its instruction set.
    pub list: &'static str,
    pub count: u32,
    pub of: fn(u32) -> Option<String>,
}

pub const fn names(list: &'static str, count: u32, of: fn(u32) -> Option<String>) -> Names {
    Names { list, count, of }
}

/// The name at `number` in a list with spaces between its names.
pub fn nth_name(names: &str, number: u32) -> Option<String> {
    names.split(' ').nth(number as usize).map(str::to_owned)
}

/// One way to read the words of a pattern.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    /// The instruction whose page describes it.
    pub name: String,
    pub extension: String,
    pub encoding: Encoding,
    /// The line in the style of `llvm-mc`, from the mnemonic on.
    pub assembly: Vec<Part>,
    pub standing: Standing,
    /// The line in the assembler's other syntaxes.
    pub variants: Vec<Vec<Part>>,
    /// The fields that belong to no operand for certain.
    pub unplaced: Vec<Vec<Run>>,
    /// Whether a program makes or alters the word, as it does for a macro, so that the pattern need not fit.
    pub is_computed: bool,
    /// The words of the instruction that an alias stands for. A record that no disassembler prints has its own.
    pub base: Option<Pattern>,
    /// Whether only some processors have it, so that others may use its words for something else.
    pub is_optional: bool,
}

/// How a reading stands to the others that fit the same word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Standing {
    /// What a disassembler prints when it uses no aliases.
    #[default]
    Printed,
    /// A shorter way to write a special case, such as `ret`.
    Alias,
    /// A reading that says nothing new, as `ble` is only `bge` the other way round.
    Synonym,
}

impl Reading {
    pub fn pattern(&self) -> Pattern {
        self.encoding.pattern
    }
}

/// What it takes to disassemble the words of one symbol source.
pub struct Disassembly<'a> {
    pub source: &'a str,
    /// All readings but the synonyms, each with the instruction that it leads to.
    pub readings: Vec<(&'a Reading, SymbolId)>,
    pub lists: &'a [List],
    /// Whether the bytes of a word may be in either order.
    pub is_either_endian: bool,
}

impl Decoder {
    /// The word as a line of assembly, by the instruction that fits it most closely.
    pub(super) fn disassemble(&self, word: u128, bits: u32, mnemonic: &str) -> Option<String> {
        let fitting = self.readings_of(word, bits).filter(|reading| reading.standing == Standing::Printed);
        let lines = fitting.map(|reading| (self.line(reading, word), reading.pattern().mask.count_ones()));
        let best = lines.max_by_key(|(line, fixed)| (line.split(' ').next() == Some(mnemonic), *fixed))?;
        Some(best.0.split(" # ").next().unwrap_or_default().trim().to_owned())
    }

    pub(super) fn readings_of(&self, word: u128, bits: u32) -> impl Iterator<Item = &Reading> {
        self.readings.iter().filter(move |reading| reading.pattern().fits(word, bits))
    }

    pub(super) fn name_of(&self, operand: &Operand, value: i64) -> String {
        let number = u32::try_from(value).ok();
        let name = match operand.style {
            Style::Number | Style::Distance => None,
            Style::Named(names) => number.filter(|&number| number < names.count).and_then(names.of),
            Style::Listed(list) | Style::Unplaced(list) if operand.runs.is_empty() => {
                Some(self.lists[list].label.clone())
            }
            Style::Listed(list) | Style::Unplaced(list) => {
                number.and_then(|number| self.lists[list].names.get(&number)?.first().cloned())
            }
        };
        name.unwrap_or_else(|| value.to_string())
    }

    pub(super) fn line(&self, reading: &Reading, word: u128) -> String {
        let text = |part: &Part| match part {
            Part::Text(text) | Part::Unknown(text, _) => text.clone(),
            Part::Operand(operand) => self.name_of(operand, operand.value(word)),
        };
        reading.assembly.iter().map(text).collect()
    }
}

impl Symbols {
    /// The disassembly of each instruction set whose words have fixed fields.
    pub fn disassemblies(&self) -> impl Iterator<Item = Disassembly<'_>> {
        self.sources().filter_map(|(number, source)| {
            let decoder = source.decoder.as_ref().filter(|decoder| !decoder.is_x86())?;
            let readings = decoder.readings.iter().filter(|reading| reading.standing != Standing::Synonym);
            let readings = readings.filter_map(|reading| {
                let entry = source.index.named(&reading.name, None)?;
                Some((reading, SymbolId { source: number, entry }))
            });
            let is_either_endian = decoder.orders().iter().any(|orders| orders.contains(&Order::Big));
            let (source, lists) = (&source.name, &decoder.lists);
            Some(Disassembly { source, readings: readings.collect(), lists, is_either_endian })
        })
    }
}
