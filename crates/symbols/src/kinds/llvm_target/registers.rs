//! A target's registers, and its classes of them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instruction::Slot;
use crate::isa::{Csr, Register, RegisterClass};
use crate::kinds::tablegen::dump::{Dump, MOST_WRAPPERS, Record};
use crate::kinds::tablegen::json::Value;
use crate::kinds::tablegen::places::Places;
use bindery_base::order::natural;

/// No class has more registers.
const MOST_MEMBERS: usize = 1 << 12;

pub struct Registers<'a> {
    dump: &'a Dump,
    classes: FxHashMap<&'a str, Class<'a>>,
}

#[derive(Clone, Default)]
pub struct Class<'a> {
    /// The registers. A tuple of registers is there as its first.
    pub members: Vec<Record<'a>>,
    /// The number of registers in each tuple, or 0.
    pub tuple: usize,
}

/// A register as assemblers write it.
pub fn name_of(register: Record) -> String {
    Some(register.raw("AsmName")).filter(|name| !name.is_empty()).unwrap_or(register.name).to_lowercase()
}

/// The usual name of a register, then its other ones.
fn names_of(register: Record) -> Vec<String> {
    let others = register.strings("AltNames").filter(|name| !name.is_empty()).map(str::to_lowercase);
    [name_of(register)].into_iter().chain(others).collect()
}

/// The number of a register in instructions. The bits above it are flags on some targets.
pub fn number_of(register: Record) -> u32 {
    // Lanai's and XCore's records keep it in a field of their own.
    ["HWEncoding", "Num"]
        .iter()
        .map(|field| register.number(field) as u32)
        .find(|&number| number != 0)
        .unwrap_or(0)
}

/// The names by which a listing may call a register, which include that of its record, such as `lr`.
pub fn spellings_of(register: Record) -> Vec<String> {
    let mut names = names_of(register);
    names.extend(Some(register.name.to_lowercase()).filter(|own| !names.contains(own)));
    names
}

impl<'a> Registers<'a> {
    pub fn new(dump: &'a Dump) -> Self {
        let mut registers = Registers { dump, classes: FxHashMap::default() };
        dump.instances("RegisterClass").for_each(|class| drop(registers.expand(class, 0)));
        registers
    }

    /// The class that an operand's type takes its register from.
    pub fn class_of(&self, operand: Record<'a>) -> Option<(&'a str, &Class<'a>)> {
        let class = operand.record("RegClass").unwrap_or(operand);
        // A class may depend on the processor's mode, and the last is that of the widest registers.
        let class = class.records("Objects").last().unwrap_or(class);
        self.classes
            .get_key_value(class.name)
            .filter(|_| class.is("RegisterClass"))
            .map(|(name, class)| (*name, class))
    }

    /// Whether the operand is a register of a class whose members only the target's code numbers.
    pub fn is_unnumbered(&self, slot: &Slot<'a>) -> bool {
        let class = slot.record.and_then(|record| self.class_of(record));
        class.is_some_and(|(_, class)| {
            class.members.len() > 1 && class.members.iter().all(|it| number_of(*it) == 0)
        })
    }

    fn expand(&mut self, record: Record<'a>, depth: usize) -> Class<'a> {
        if record.is("Register") {
            return Class { members: vec![record], tuple: 0 };
        }
        if let Some(known) = self.classes.get(record.name) {
            return known.clone();
        }
        // A class that names itself finds this empty one.
        self.classes.insert(record.name, Class::default());
        let class = match record.value("SubRegs").items() {
            parts @ [first, ..] => Class { tuple: parts.len(), ..self.evaluate(first, depth + 1) },
            [] => self.evaluate(record.value("MemberList"), depth + 1),
        };
        self.classes.insert(record.name, class.clone());
        class
    }

    /// Evaluates the operators of LLVM's `SetTheory`.
    fn evaluate(&mut self, value: &'a Value, depth: usize) -> Class<'a> {
        let arguments: Vec<&Value> = match value {
            _ if depth > MOST_WRAPPERS => return Class::default(),
            Value::Def(_) => {
                return self.dump.record(value).map(|record| self.expand(record, depth)).unwrap_or_default();
            }
            Value::List(items) => items.iter().collect(),
            _ => value.arguments().iter().map(|argument| &argument.0).collect(),
        };
        let number = |at: usize| arguments.get(at).and_then(|value| usize::try_from(value.number()?).ok());
        let sets: Vec<Class> = arguments.iter().map(|value| self.evaluate(value, depth + 1)).collect();
        let Class { mut members, tuple } = sets.first().cloned().unwrap_or_default();
        let (count, length) = (number(1).unwrap_or(0), members.len().max(1));
        let others = || {
            sets.iter()
                .skip(1)
                .flat_map(|set| &set.members)
                .map(|member| member.name)
                .collect::<FxHashSet<_>>()
        };
        match value.def().unwrap_or("add") {
            "sequence" => {
                let (last, step) = (number(2).unwrap_or(0), number(3).unwrap_or(1).max(1));
                let numbers = (0..=count.abs_diff(last)).step_by(step).take(MOST_MEMBERS);
                let format = arguments.first().and_then(|format| format.text()).unwrap_or("");
                let name = |at: usize| {
                    format.replace("%u", &(if last < count { count - at } else { count + at }).to_string())
                };
                members = numbers
                    .filter_map(|at| self.dump.named(&name(at).replace("%d", &(count + at).to_string())))
                    .collect();
            }
            operator @ ("sub" | "and") => {
                let others = others();
                members.retain(|member| others.contains(member.name) == (operator == "and"));
            }
            "shl" => drop(members.drain(..count.min(members.len()))),
            "trunc" => members.truncate(count),
            "rotl" => members.rotate_left(count % length),
            "rotr" => members.rotate_right(count % length),
            "decimate" => members = members.into_iter().step_by(count.max(1)).collect(),
            _ => members = sets.iter().flat_map(|set| set.members.iter().copied()).collect(),
        }
        let mut seen = FxHashSet::default();
        members.retain(|member| seen.insert(member.name));
        Class { members, tuple }
    }

    fn all(&self) -> impl Iterator<Item = Record<'a>> {
        self.dump.instances("Register").filter(|register| !register.is_set("isArtificial"))
    }

    /// The numbers that each name has. A record's name is not among them, since it may be that of one ABI only.
    pub fn numbers(&self) -> FxHashMap<String, Vec<u32>> {
        let mut numbers = FxHashMap::<_, Vec<_>>::default();
        for register in self.all() {
            let names = names_of(register).into_iter().map(|name| name.replace(['$', '%'], ""));
            names.for_each(|name| numbers.entry(name).or_default().push(number_of(register)));
        }
        numbers
    }

    /// The registers and classes, as their page lists them.
    pub fn described(&self, places: &Places) -> (Vec<Register>, Vec<RegisterClass>) {
        let register = |record: Record| {
            let numbered = record.record("DwarfAlias").unwrap_or(record);
            let parts = record
                .records("SubRegs")
                .filter(|part| !part.raw("AsmName").is_empty() && !part.is_set("isArtificial"));
            Register {
                names: names_of(record),
                number: number_of(record),
                parts: parts.map(name_of).collect(),
                dwarf: numbered
                    .value("DwarfNumbers")
                    .items()
                    .first()
                    .and_then(Value::number)
                    .filter(|&number| number >= 0),
                span: places.of(record),
            }
        };
        let mut registers: Vec<Register> =
            self.all().filter(|record| !record.raw("AsmName").is_empty()).map(register).collect();
        registers.sort_by(|one, other| natural(&one.names[0], &other.names[0]));
        registers.dedup_by(|next, last| next.names[0] == last.names[0]);
        let class = |record: Record| RegisterClass {
            name: record.name.into(),
            members: self.classes.get(record.name).map(Class::summary).unwrap_or_default(),
            types: record.records("RegTypes").map(|kind| kind.name).collect::<Vec<_>>().join(", "),
        };
        (registers, self.dump.instances("RegisterClass").map(class).collect())
    }
}

impl Class<'_> {
    /// The members, as in `x0…x30, sp`.
    pub fn summary(&self) -> String {
        let mut names: Vec<String> = self.members.iter().map(|member| name_of(*member)).collect();
        names.sort_by(|one, other| natural(one, other));
        names.dedup();
        let follows = |last: &String, next: &String| {
            let digits = last.trim_start_matches(|c: char| !c.is_ascii_digit());
            let number = &digits[..digits.find(|c: char| !c.is_ascii_digit()).unwrap_or(digits.len())];
            number
                .parse::<u32>()
                .is_ok_and(|value| last.replacen(number, &(u64::from(value) + 1).to_string(), 1) == *next)
        };
        let mut runs: Vec<&[String]> = names.chunk_by(follows).collect();
        runs.sort_by_key(|run| run.len() <= 2);
        let shown = |run: &&[String]| match run {
            [first, _, .., last] => format!("{first}…{last}"),
            _ => run.join(", "),
        };
        let summary = runs.iter().map(shown).collect::<Vec<_>>().join(", ");
        if self.tuple > 1 { format!("{} × ({summary})", self.tuple) } else { summary }
    }

    /// The letter that most names start with, where a number follows it.
    pub fn letter(&self) -> Option<char> {
        let mut counts = BTreeMap::<char, usize>::new();
        for name in self.members.iter().map(|member| name_of(*member)) {
            if let [letter @ b'a'..=b'z', b'0'..=b'9', ..] = name.as_bytes() {
                *counts.entry(char::from(*letter)).or_default() += 1;
            }
        }
        counts.into_iter().find(|(_, count)| count * 2 > self.members.len()).map(|(letter, _)| letter)
    }
}

/// The registers that instructions reach by a number, which AArch64 and RISC-V list as `SysReg`.
pub fn system_registers(dump: &Dump, places: &Places) -> Vec<Csr> {
    let csr = |record: Record| Csr {
        name: record.raw("Name").into(),
        number: record.number("Encoding") as u32,
        access: match ["Readable", "Writeable"].map(|field| record.is_set(field)) {
            [true, true] => "read/write",
            [true, false] => "read-only",
            [false, true] => "write-only",
            [false, false] => "",
        }
        .into(),
        tag: "",
        span: places.of(record),
    };
    let mut csrs: Vec<Csr> = dump.instances("SysReg").map(csr).filter(|csr| !csr.name.is_empty()).collect();
    csrs.sort_by_key(|csr| csr.number);
    csrs
}
