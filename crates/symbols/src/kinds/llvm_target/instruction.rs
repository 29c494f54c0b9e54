//! The encoding of an `Instruction` record, and which of its bits hold each operand.

use super::bits::Bit;
use super::x86;
use crate::isa::assembly::Run;
use crate::isa::{Encoding, OperandField, Pattern};
use crate::kinds::tablegen::dump::{Dump, Record};
use crate::kinds::tablegen::json::Value;

/// Before LLVM 16, a field that has no operand's name takes the next operand. A dump loses the order of the fields,
/// but these are AArch64's names for them, in order.
const FIELDS_IN_ORDER: &[&str] = &["dst", "Rd", "src", "src1", "Rn", "src2", "Rm", "shift", "ext", "imm"];

#[derive(Clone)]
pub struct Instruction<'a> {
    pub record: Record<'a>,
    /// Its pattern has no bits if the tables give it no fixed word.
    pub encoding: Encoding,
    /// The encoding in the notation of x86's manuals.
    pub opcode: String,
    /// The operands: those that it writes, then those that it reads.
    pub slots: Vec<Slot<'a>>,
    /// The fields that belong to no operand for certain.
    pub unplaced: Vec<Vec<Run>>,
    /// The words of the instruction that an alias stands for. A record that no disassembler prints has its own.
    pub base: Option<Pattern>,
}

/// An operand of an instruction.
#[derive(Clone, Default)]
pub struct Slot<'a> {
    pub name: &'a str,
    /// Its type or its class of registers.
    pub record: Option<Record<'a>>,
    /// The name of the field that holds it, and the bits of that.
    pub field: &'a str,
    pub runs: Vec<Run>,
    /// Whether it is in one of the instruction's unplaced fields.
    pub is_unplaced: bool,
    pub is_read: bool,
    pub is_written: bool,
    /// For an input that must be the same register as an output, the number of that.
    pub tied_to: Option<usize>,
    /// What it consists of, as an address does of a base and an offset.
    pub parts: Vec<Slot<'a>>,
}

impl<'a> Slot<'a> {
    fn new(dump: &'a Dump, (value, name): &'a (Value, Box<str>), is_written: bool) -> Self {
        let record = dump.record(value);
        let listed = record.map_or(&[][..], |record| record.value("MIOperandInfo").arguments());
        // The instruction may name the parts, as in `(memri $D, $RA):$addr`.
        let part = |(at, (part, _)): (usize, &'a (Value, Box<str>))| Slot {
            name: value.arguments().get(at).map_or("", |named| &named.1),
            record: dump.record(part),
            ..Slot::default()
        };
        let parts = listed.iter().enumerate().map(part).collect();
        Slot { name, record, is_read: !is_written, is_written, parts, ..Slot::default() }
    }

    pub fn method(&self, field: &str) -> &'a str {
        self.record.map_or("", |record| record.raw(field))
    }

    pub fn type_name(&self) -> &'a str {
        self.record.map_or("", |record| record.name)
    }

    fn place(&mut self, field: &'a str, runs: &[Run]) {
        (self.field, self.runs) = (field, runs.to_vec());
        let is_plain = self.method("EncoderMethod").is_empty();
        self.parts.iter_mut().take(usize::from(is_plain)).for_each(|first| first.place(field, runs));
    }
}

impl<'a> Instruction<'a> {
    pub fn new(record: Record<'a>, bits: &[Bit<'a>], family: &str) -> Self {
        let slots = |(list, is_written)| {
            let listed = record.value(list).arguments().iter().filter(|(_, name)| !name.is_empty());
            listed.map(move |argument| Slot::new(record.dump, argument, is_written))
        };
        let slots =
            [("OutOperandList", true), ("InOperandList", false)].into_iter().flat_map(slots).collect();
        let (encoding, opcode, unplaced) = Default::default();
        let mut instruction = Instruction { record, encoding, opcode, slots, unplaced, base: None };
        instruction.tie();
        if family == "x86" {
            x86::encode(&mut instruction);
        } else if !record.is_set("isPseudo") {
            let fields = instruction.read_bits(bits);
            instruction.place(fields, family);
        }
        let is_unprinted = !super::is_listed(record) || record.is_set("isAsmParserOnly");
        instruction.base = is_unprinted.then_some(instruction.encoding.pattern);
        for at in 0..instruction.slots.len() {
            let Some(output) = instruction.slots[at].tied_to else { continue };
            let is_output_placed = !instruction.slots[output].runs.is_empty();
            let Slot { field, runs, is_unplaced, .. } =
                instruction.slots[if is_output_placed { output } else { at }].clone();
            for slot in [at, output] {
                let slot = &mut instruction.slots[slot];
                (slot.field, slot.runs, slot.is_read, slot.is_written) = (field, runs.clone(), true, true);
                slot.is_unplaced |= is_unplaced;
            }
        }
        instruction
    }

    /// The instruction under another name.
    pub fn aliased(&self) -> Self {
        Instruction { base: Some(self.encoding.pattern), ..self.clone() }
    }

    /// The operand, or the part of one, that has a name.
    pub fn slot(&self, name: &str) -> Option<&Slot<'a>> {
        self.slots.iter().chain(self.slots.iter().flat_map(|slot| &slot.parts)).find(|slot| slot.name == name)
    }

    /// Reads constraints such as `$Rn = $wback`.
    fn tie(&mut self) {
        for (one, other) in self.record.raw("Constraints").split(',').filter_map(|tie| tie.split_once('=')) {
            let find = |name: &str| {
                self.slots.iter().position(|slot| Some(slot.name) == name.trim().strip_prefix('$'))
            };
            if let (Some(one), Some(other)) = (find(one), find(other)) {
                self.slots[one.max(other)].tied_to = Some(one.min(other));
            }
        }
    }

    /// Makes the encoding of `Inst`, and returns the runs of each field.
    fn read_bits(&mut self, bits: &[Bit<'a>]) -> Vec<(&'a str, Vec<Run>)> {
        let mut fields: Vec<(&str, Vec<Run>)> = Vec::new();
        if bits.len() > u128::BITS as usize || bits.iter().all(|bit| matches!(bit, Bit::Free)) {
            return fields;
        }
        let mut pattern = Pattern { bits: bits.len() as u32, ..Pattern::default() };
        for (low, bit) in (0..).zip(bits) {
            match *bit {
                Bit::Fixed(value) => pattern = pattern.narrowed(1 << low, u128::from(value) << low),
                Bit::Of(name, shift) => {
                    let at = fields.iter().position(|field| field.0 == name).unwrap_or(fields.len());
                    fields.extend((at == fields.len()).then(|| (name, Vec::new())));
                    match fields[at].1.last_mut() {
                        Some(run) if (run.low + run.width, run.shift + run.width) == (low, shift) => {
                            run.width += 1
                        }
                        _ => fields[at].1.push(Run { low, width: 1, shift }),
                    }
                }
                Bit::Free => {}
            }
        }
        let drawn =
            fields.iter().flat_map(|(name, runs)| runs.iter().map(move |run| drawn(name, run, runs.len())));
        self.encoding = Encoding { pattern, operands: drawn.collect(), breaks: 0 };
        fields
    }

    fn place(&mut self, mut fields: Vec<(&'a str, Vec<Run>)>, family: &str) {
        let mut take = |slot: &mut Slot<'a>| {
            let at = fields.iter().position(|field| field.0 == slot.name);
            at.map(|at| fields.remove(at)).into_iter().for_each(|(name, runs)| slot.place(name, &runs));
        };
        for slot in &mut self.slots {
            take(slot);
            slot.parts.iter_mut().for_each(&mut take);
        }
        let is_placed =
            |slot: &Slot| !slot.runs.is_empty() || slot.parts.iter().any(|part| !part.runs.is_empty());
        let ties: Vec<usize> =
            self.slots.iter().filter(|slot| is_placed(slot)).filter_map(|slot| slot.tied_to).collect();
        let free = self.slots.iter_mut().enumerate();
        let free = free.filter(|(at, slot)| !is_placed(slot) && slot.tied_to.is_none() && !ties.contains(at));
        let mut free: Vec<&mut Slot> = free
            .flat_map(
                |(_, slot)| if slot.parts.len() > 1 { slot.parts.iter_mut().collect() } else { vec![slot] },
            )
            .collect();
        let rank = |name: &str| FIELDS_IN_ORDER.iter().position(|known| *known == name);
        let is_ordered = family == "aarch64" && fields.iter().all(|field| rank(field.0).is_some());
        if fields.len() == free.len() && (is_ordered || fields.len() == 1) {
            fields.sort_by_key(|field| rank(field.0));
            free.iter_mut().zip(fields).for_each(|(slot, (name, runs))| slot.place(name, &runs));
        } else if fields.len() >= free.len() {
            free.iter_mut().for_each(|slot| slot.is_unplaced = true);
            self.unplaced = fields.into_iter().map(|field| field.1).collect();
        }
    }
}

/// One of the `count` runs of a field, as a diagram labels it.
fn drawn(name: &str, run: &Run, count: usize) -> OperandField {
    let label = match (run.shift, run.width) {
        (0, _) if count == 1 => name.to_owned(),
        (shift, 1) => format!("{name}[{shift}]"),
        (shift, width) => format!("{name}[{}:{shift}]", shift + width - 1),
    };
    OperandField {
        high: run.low + run.width - 1,
        low: run.low,
        label,
        table_name: String::new(),
        note: String::new(),
    }
}
