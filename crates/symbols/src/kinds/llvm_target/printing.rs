//! How an operand is written: for people on its page, and as parts to check listings by.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::instruction::{Instruction, Slot};
use super::registers::{Registers, number_of, spellings_of};
use super::{aarch64, x86};
use crate::isa::InstructionSet;
use crate::isa::assembly::{Extent, List, Operand, Part, Run, Style};
use crate::kinds::tablegen::dump::Dump;

/// The conditions of ARM and AArch64 by their numbers, with second names after a slash.
pub const CONDITIONS: &str = "eq ne hs/cs lo/cc mi pl vs vc hi ls ge lt gt le al nv";
/// No assembler has more syntaxes that differ.
const MOST_VARIANTS: usize = 2;
/// The number of the list of system registers.
pub const SYSTEM_REGISTERS: usize = 0;

/// One operand, written out.
#[derive(Clone, Default)]
pub struct Printed {
    /// The name that stands for it.
    pub name: String,
    /// The name with what surrounds it, as in `#imm{, lsl #12}`.
    pub syntax: String,
    pub parts: Vec<Part>,
    /// The parts of a second way to write it, if it has one.
    pub other_parts: Vec<Part>,
    pub values: String,
}

impl Printed {
    /// An operand whose `syntax` has `@` for its name.
    pub fn new(name: &str, syntax: &str, parts: Vec<Part>) -> Printed {
        Printed { name: name.into(), syntax: syntax.replace('@', name), parts, ..Printed::default() }
    }

    /// An operand that the target's code prints.
    pub fn unknown(name: &str, syntax: &str, extent: Extent) -> Printed {
        Printed::new(name, syntax, vec![Part::Unknown(syntax.replace('@', &format!("<{name}>")), extent)])
    }
}

pub struct Printer<'a> {
    pub family: String,
    pub registers: Registers<'a>,
    pub lists: Vec<List>,
    list_numbers: FxHashMap<String, usize>,
    /// The summary and the letter of each class of registers.
    classes: FxHashMap<&'a str, (String, Option<char>)>,
    /// The number of the assembler's syntaxes.
    pub variants: usize,
    /// What the target's printer puts before each register.
    register_prefix: &'static str,
}

impl<'a> Printer<'a> {
    pub fn new(dump: &'a Dump, registers: Registers<'a>, set: &InstructionSet) -> Self {
        let family = set.decoder.family.clone();
        let syntaxes = dump.instances("AsmWriter").chain(dump.instances("AsmParserVariant"));
        let variants = syntaxes
            .map(|syntax| syntax.number("Variant").saturating_add(1))
            .max()
            .unwrap_or(1)
            .min(MOST_VARIANTS);
        let register_prefix = match &*family {
            "lanai" | "sparc" | "systemz" => "%",
            "loongarch" | "mips" => "$",
            _ => "",
        };
        let (lists, list_numbers, classes) =
            (vec![set.list_of_csrs()], FxHashMap::default(), FxHashMap::default());
        Printer { family, registers, lists, list_numbers, classes, variants, register_prefix }
    }

    /// The name, the members and the letter of a register operand's class.
    pub fn class(&mut self, slot: &Slot<'a>) -> Option<(&'a str, String, Option<char>)> {
        let (name, class) = self.registers.class_of(slot.record?)?;
        let (summary, letter) = self.classes.entry(name).or_insert_with(|| (class.summary(), class.letter()));
        Some((name, summary.clone(), *letter))
    }

    pub fn print(&mut self, slot: &Slot<'a>, instruction: &Instruction<'a>) -> Printed {
        let method = slot.method("PrintMethod");
        let own = match &*self.family {
            "aarch64" => aarch64::print(self, slot),
            "x86" => Some(x86::print(self, slot, instruction)),
            "arm" if method == "printPredicateOperand" => {
                let list = self.list_of("cond", &CONDITIONS.replace("al nv", "/al"));
                Some(Printed::new(
                    "cond",
                    "@",
                    vec![listed(slot.parts.first().map_or(&[], |first| &first.runs), list)],
                ))
            }
            _ => None,
        };
        let is_plain = matches!(method, "" | "printOperand");
        own.unwrap_or_else(|| {
            if self.class(slot).is_some() {
                let name = self.register_name(slot, None);
                // AMDGPU's sources are registers or constants.
                let takes_number =
                    ["IMM", "INLINE"].iter().any(|kind| slot.method("OperandType").contains(kind));
                return match self.register(slot, &name).filter(|_| is_plain && !takes_number) {
                    Some(part) => Printed::new(&name, "@", vec![part]),
                    None => Printed::unknown(&name, "@", Extent::Anything),
                };
            }
            let is_number = slot.parts.is_empty()
                && !slot.method("DecoderMethod").contains("Register")
                && slot.record.is_some_and(|record| !record.is("PointerLikeRegClass"));
            let is_label = slot.method("OperandType") == "OPERAND_PCREL"
                || slot
                    .record
                    .and_then(|record| record.record("Type"))
                    .is_some_and(|kind| kind.name == "OtherVT");
            let jumps = ["isBranch", "isCall"].iter().any(|field| instruction.record.is_set(field));
            match is_number {
                true if is_label || jumps && is_plain => Printed::unknown(slot.name, "@", Extent::Value),
                true if is_plain || linear(slot).is_some() => self.immediate(slot, 0),
                _ => Printed::unknown(slot.name, "@", Extent::Anything),
            }
        })
    }

    /// A number that is written shifted left by at least `shift`.
    pub fn immediate(&self, slot: &Slot, shift: u32) -> Printed {
        let syntax = if matches!(&*self.family, "aarch64" | "arm") { "#@" } else { "@" };
        let is_coded = ["EncoderMethod", "DecoderMethod"].iter().any(|field| !slot.method(field).is_empty());
        let known = linear(slot).or((!is_coded && slot.record.is_some()).then_some((None, 0)));
        let Some((is_signed, own_shift)) = known.filter(|_| !slot.runs.is_empty()) else {
            return Printed::unknown(slot.name, syntax, Extent::Value);
        };
        let shift = shift.max(own_shift);
        let operand = Operand {
            runs: shifted(&slot.runs, shift),
            is_signed: is_signed == Some(true),
            ..Operand::default()
        };
        let step = 1_i128 << operand.runs.iter().map(|run| run.shift).min().unwrap_or(0).min(63);
        let (count, is_sure) = (1_i128 << operand.width(), is_signed.is_some());
        let lowest = if operand.is_signed { -count / 2 } else { 0 };
        let second = if step > 1 { format!(", {}", lowest + step) } else { String::new() };
        let values =
            if is_sure { format!("{lowest}{second}…{}", lowest + count - step) } else { String::new() };
        let parts = vec![Part::Text(syntax.replace('@', "")), Part::Operand(operand)];
        Printed { values, ..Printed::new(slot.name, syntax, parts) }
    }

    /// `Rd` as `Xd`, in a class whose registers are `x0`, `x1` and so on. The only one of a class has its own name.
    pub fn register_name(&mut self, slot: &Slot<'a>, letter: Option<char>) -> String {
        let (_, members, own) = self.class(slot).unwrap_or_default();
        if !members.is_empty() && members.chars().all(char::is_alphanumeric) {
            return members;
        }
        let letter = letter.or(own);
        let role = [slot.name, slot.field].into_iter().find_map(|name| {
            match (name.trim_start_matches('_'), &*self.family) {
                ("dst", "aarch64") => Some("d"),
                ("src" | "src1", "aarch64") => Some("n"),
                ("src2", "aarch64") => Some("m"),
                (name, _) => name
                    .strip_prefix(|c: char| c.is_ascii_uppercase())
                    .filter(|rest| rest.len() <= 2 && rest.starts_with(|c: char| c.is_ascii_lowercase())),
            }
        });
        letter
            .zip(role)
            .map_or(slot.name.into(), |(letter, role)| format!("{}{role}", letter.to_ascii_uppercase()))
    }

    /// A register of the operand's class. `label` stands for it where the word does not tell which.
    pub fn register(&mut self, slot: &Slot<'a>, label: &str) -> Option<Part> {
        let (name, class) = self.registers.class_of(slot.record?).filter(|(_, class)| class.tuple == 0)?;
        let width = Operand { runs: slot.runs.clone(), ..Operand::default() }.width().min(16);
        let is_plain = !self.registers.is_unnumbered(slot) && slot.method("EncoderMethod").is_empty();
        let is_placed = is_plain && !slot.runs.is_empty();
        let key = if is_placed { format!("{name}/{width}") } else { format!("{name}/{label}") };
        if !self.list_numbers.contains_key(&key) {
            let mut list = List { label: label.into(), is_open: true, ..List::default() };
            for &member in &class.members {
                let mut names = spellings_of(member);
                // These machines' tools print the names of the ABI.
                if matches!(&*self.family, "riscv" | "loongarch")
                    && member.strings("AltNames").next().is_some()
                {
                    names.swap(0, usize::from(spellings_of(member).len() > 1));
                }
                names[0].insert_str(0, self.register_prefix);
                let number = number_of(member) & if is_placed { (1 << width) - 1 } else { u32::MAX };
                list.names.entry(number).or_default().extend(names);
            }
            self.add_list(&key, || list);
        }
        let list = self.list_numbers[&key];
        let style = if is_plain && slot.is_unplaced { Style::Unplaced(list) } else { Style::Listed(list) };
        let runs = if is_placed { slot.runs.clone() } else { Vec::new() };
        Some(Part::Operand(Operand { runs, style, ..Operand::default() }))
    }

    /// The number of the list that `key` names.
    pub fn add_list(&mut self, key: &str, make: impl FnOnce() -> List) -> usize {
        if !self.list_numbers.contains_key(key) {
            self.list_numbers.insert(key.into(), self.lists.len());
            self.lists.push(make());
        }
        self.list_numbers[key]
    }

    /// The number of a list whose names have spaces between them. A slash parts the names of one number, and `_` is a
    /// space within a name.
    pub fn list_of(&mut self, label: &str, names: &str) -> usize {
        self.add_list(names, || {
            let numbered = (0..).zip(names.split(' '));
            let names = numbered.map(|(number, names)| {
                (number, names.split('/').map(|name| name.replace('_', " ")).collect())
            });
            List { label: label.into(), names: names.collect(), is_open: false }
        })
    }
}

pub fn listed(runs: &[Run], list: usize) -> Part {
    Part::Operand(Operand { runs: runs.to_vec(), style: Style::Listed(list), ..Operand::default() })
}

pub fn shifted(runs: &[Run], shift: u32) -> Vec<Run> {
    runs.iter().map(|run| Run { shift: run.shift + shift, ..*run }).collect()
}

/// Whether a number is signed, and how far it is shifted, if the name of its type says so, as `simm7s8` does.
fn linear(slot: &Slot) -> Option<(Option<bool>, u32)> {
    static NAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"^(?:([su])imm[0-9]+(?:s(1|2|4|8|16)|_lsl([1-4]))?|([su])[0-9]+imm|(imm0_[0-9]+|movimm32_imm))$",
        )
        .expect("a valid pattern")
    });
    let found = NAME.captures(Some(slot.type_name()).filter(|name| name.contains("imm"))?)?;
    let number = |group: usize| found.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
    let is_signed = found.get(1).or(found.get(4)).or(found.get(5)).map(|sign| sign.as_str() == "s");
    Some((is_signed, number(2).map(u32::ilog2).or(number(3)).unwrap_or(0)))
}
