//! How a machine word is written as a line of assembly. It is data, so that a browser can follow it too.

use super::{Encoding, Pattern};
use crate::{SymbolId, Symbols};

/// A stretch of the line.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    Operand(Operand),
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
}

/// The `width` bits of the word from `low` are the bits of the number from `shift`.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub low: u32,
    pub width: u32,
    pub shift: u32,
}

/// How an operand's number is written. One that has no name is written in decimal.
#[derive(Clone, Copy, Debug, Default)]
pub enum Style {
    #[default]
    Number,
    Named(&'static Names),
    /// The name comes from the instruction set's table of control and status registers.
    Csr,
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
#[derive(Clone, Debug)]
pub struct Reading {
    /// The instruction whose page describes it.
    pub name: String,
    pub extension: String,
    pub encoding: Encoding,
    /// The line in the style of `llvm-mc`, from the mnemonic on.
    pub assembly: Vec<Part>,
    pub standing: Standing,
}

/// How a reading stands to the others that fit the same word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// What a disassembler prints when it uses no aliases.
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
    pub csrs: &'a [(u32, String)],
}

impl Symbols {
    /// The disassembly of each instruction set.
    pub fn disassemblies(&self) -> impl Iterator<Item = Disassembly<'_>> {
        self.sources().filter_map(|(number, source)| {
            let decoder = source.decoder.as_ref()?;
            let readings = decoder.readings.iter().filter(|reading| reading.standing != Standing::Synonym);
            let readings = readings.filter_map(|reading| {
                let entry = source.index.named(&reading.name, None)?;
                Some((reading, SymbolId { source: number, entry }))
            });
            Some(Disassembly { source: &source.name, readings: readings.collect(), csrs: &decoder.csrs })
        })
    }
}
