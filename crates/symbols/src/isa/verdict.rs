//! Judging a line by tables that give the assembler's syntax.
//!
//! A compiler's tables leave some operands and aliases to its code, and other tools have further spellings and
//! instructions. So a line is wrong only where the tables contradict it, never because they lack it.

use super::assembly::{Extent, Part, Reading, Standing};
use super::syntax::{LONGEST, Statement, halves};
use super::x86;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Right,
    /// The tables neither describe the line nor contradict it.
    Untold,
    /// The word is one of the mnemonic's, but has other operands.
    OtherOperands,
    OtherInstruction,
}

impl Reading {
    fn has_any_operand(&self) -> bool {
        let (mnemonic, operands) = halves(&self.assembly);
        mnemonic.iter().any(|part| matches!(part, Part::Unknown(..)))
            || operands.iter().any(|part| matches!(part, Part::Unknown(_, Extent::Anything)))
    }

    fn has_unknown_operand(&self) -> bool {
        halves(&self.assembly).1.iter().any(|part| matches!(part, Part::Unknown(..)))
    }
}

impl Statement<'_> {
    pub fn verdict(&self) -> Verdict {
        let own = self.own_readings();
        let is_elided = self.operands.contains("...") || self.operands.contains('…');
        let is_uncompared = self.operands.is_empty() || is_elided || self.whole.len() > LONGEST;
        if own.iter().any(|reading| is_uncompared || self.agrees(reading)) {
            return Verdict::Right;
        }
        let named = self.decoder.named(&self.mnemonic);
        // These readings are written as the line is, and those are what the word encodes.
        let alike = Vec::from_iter(named.iter().copied().filter(|it| is_uncompared || self.has_shape_of(it)));
        let actual = self.actual_readings();
        if self.may_be_computed(&alike, &actual, own.is_empty()) {
            return Verdict::Right;
        }
        if !own.is_empty() {
            let is_other_form = self.may_be_other_form(&own, &alike, &actual);
            return if is_other_form { Verdict::Right } else { Verdict::OtherOperands };
        }
        let is_untold = named.iter().any(|reading| self.has_spare_bits(reading, &actual))
            || match (named.is_empty(), actual.is_empty()) {
                (_, true) => self.may_be_unlisted_form(&alike),
                (true, false) => self.may_be_unlisted_name(&actual),
                (false, false) => self.has_other_meaning(&alike, &actual),
            };
        if is_untold { Verdict::Untold } else { Verdict::OtherInstruction }
    }

    /// Whether the operands may be written in a way that none of the word's `own` readings has.
    fn may_be_other_form(&self, own: &[&Reading], alike: &[&Reading], actual: &[&Reading]) -> bool {
        // The kinds of x86's operands are known, though not their values.
        let is_exact = |reading: &&Reading| {
            !reading.has_unknown_operand() || self.decoder.is_x86() && !reading.has_any_operand()
        };
        !own.iter().any(|reading| self.has_shape_of(reading))
            && (alike.is_empty()
                || !alike.iter().any(is_exact) && self.has_registers_of_any(actual)
                || self.has_other_meaning(alike, actual))
    }

    fn has_registers_of_any(&self, readings: &[&Reading]) -> bool {
        readings.iter().any(|reading| self.has_registers_of(reading))
    }

    /// Whether the line may be a macro, or an instruction whose word a program alters.
    fn may_be_computed(&self, alike: &[&Reading], actual: &[&Reading], is_foreign: bool) -> bool {
        alike.iter().filter(|reading| reading.is_computed).any(|reading| match reading.pattern().bits {
            // A macro may expand to several words.
            0 if actual.is_empty() => !self.decoder.widths.contains(&self.line.bits),
            // Where a real instruction is written the same, the word must show more than that it may be the macro's.
            0 if alike.iter().any(|real| real.pattern().bits > 0) => {
                is_foreign && actual.iter().any(|it| self.has_registers_of(it) && self.starts_as(it))
            }
            0 => self.has_registers_of_any(actual),
            bits => is_foreign && bits == self.line.bits && self.agrees(reading),
        })
    }

    /// Whether the word is the reading's but for bits that an assembler leaves clear, and that processors and
    /// disassemblers may ignore.
    fn has_spare_bits(&self, reading: &Reading, actual: &[&Reading]) -> bool {
        let pattern = reading.pattern();
        let spare = match self.syntax.is_complete {
            true if self.decoder.is_x86() => x86::spare_bits(),
            true => 0,
            false => pattern.mask & !pattern.value,
        };
        if !pattern.may_fit(self.line.word, self.line.bits, self.line.unknown | spare) {
            return false;
        }
        if actual.is_empty() {
            let is_shortened = || !self.has_shape_of(reading) && self.has_registers_of(reading);
            return self.agrees(reading) || !self.syntax.is_complete && is_shortened();
        }
        // The word may have its other meaning in another mode, but one register might agree by chance.
        !self.syntax.is_complete
            && reading.base.is_none_or(|base| !self.line.may_be(base))
            && self.registers().count() > 1
            && self.agrees(reading)
            && !actual.iter().any(|rival| self.has_shape_of(rival))
    }

    /// Whether the line may be of a form that the tables lack. A longer word may hold more than they describe.
    fn may_be_unlisted_form(&self, alike: &[&Reading]) -> bool {
        let is_shorter = |reading: &&Reading| reading.pattern().bits < self.line.bits;
        alike.is_empty()
            || !self.syntax.is_complete
                && (alike.iter().any(|reading| reading.has_any_operand()) || alike.iter().all(is_shorter))
    }

    /// Whether an unknown mnemonic may be another tool's name for the word, as GNU's `fandd` is for `fand`, or that of
    /// another processor's instruction. One with a reading's letters in another order is a slip.
    fn may_be_unlisted_name(&self, actual: &[&Reading]) -> bool {
        let is_slip_for = |reading: &&Reading| {
            let [mut written, mut known] =
                [&self.mnemonic, &reading.name].map(|name| name.as_bytes().to_vec());
            written.sort_unstable();
            known.sort_unstable();
            written == known && self.mnemonic != reading.name && self.agrees(reading)
        };
        !self.syntax.is_complete
            && (self.has_registers_of_any(actual) || actual.iter().all(|reading| reading.is_optional))
            && !actual.iter().any(is_slip_for)
    }

    /// Whether a known mnemonic may also stand for one of `actual`, which the tables call otherwise.
    fn has_other_meaning(&self, alike: &[&Reading], actual: &[&Reading]) -> bool {
        let is_as_long = |reading: &&Reading| reading.pattern().bits == self.line.bits;
        let has_as_long = alike.iter().any(is_as_long);
        // An alias's record gives one way to encode it, and another instruction may do the same work.
        let mut closest = alike.iter().filter(|reading| !has_as_long || is_as_long(reading));
        let is_open = closest.all(|reading| reading.base.is_some_and(|base| !self.line.may_be(base)));
        let may_mean = |reading: &&Reading| {
            // An assembler chooses a form such as `lw16` or `dsrl32` by itself.
            let ending = reading.name.strip_prefix(&self.mnemonic);
            let is_variant = ending.is_some_and(|ending| ending.parse::<u8>().is_ok() || !has_as_long);
            reading.standing == Standing::Printed
                && self.has_registers_of(reading)
                && (is_variant || alike.is_empty() || is_open && self.names_registers_of(reading))
        };
        !self.syntax.is_complete && actual.iter().any(may_mean)
    }
}
