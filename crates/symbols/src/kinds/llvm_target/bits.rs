//! The bits of an instruction's `Inst`, which is a list, or on M68k a DAG of any length.

use crate::kinds::tablegen::dump::Record;
use crate::kinds::tablegen::json::Value;

/// A DAG lists words of so many bits, of which the first in memory is the lowest.
const WORD: usize = 16;

#[derive(Clone, Copy)]
pub enum Bit<'a> {
    Fixed(bool),
    /// A bit of the field of this name.
    Of(&'a str, u32),
    Free,
}

/// The bits from the lowest. `is_reversed` says that the target numbers them from the highest, as PowerPC does.
pub fn of(record: Record<'_>, is_reversed: bool) -> Vec<Bit<'_>> {
    let mut bits = flattened(record.value("Inst"));
    if let Value::Dag(_) = record.value("Inst") {
        return first_word_highest(&bits);
    }
    // A processor may take either value of such a bit.
    for (bit, soft) in bits.iter_mut().zip(record.value("SoftFail").items()) {
        if let (Bit::Fixed(_), Value::Number(1)) = (*bit, soft) {
            *bit = Bit::Free;
        }
    }
    if is_reversed {
        bits.reverse();
    }
    // A short instruction may share its class, and so the width of `Inst`, with longer ones.
    if record.number("Size") > 0 {
        bits.truncate(record.number("Size").saturating_mul(8));
    }
    bits
}

/// Whether a target's `Inst` fields are machine words. Those of one with no encoder, or with one that appends the
/// operands by itself, have no place for any operand.
pub fn are_words(records: &[Record]) -> bool {
    let has_field = |record: &Record| of(*record, false).iter().any(|bit| matches!(bit, Bit::Of(..)));
    records.iter().any(has_field) || records.iter().all(|record| !record.raw("AsmString").contains('$'))
}

fn first_word_highest<'a>(bits: &[Bit<'a>]) -> Vec<Bit<'a>> {
    bits.chunks(WORD).rev().flatten().copied().collect()
}

/// Evaluates the operators of LLVM's `VarLenCodeEmitterGen`.
fn flattened(value: &Value) -> Vec<Bit<'_>> {
    let arguments = || value.arguments().iter().map(|argument| &argument.0);
    let number = |at: usize| arguments().nth(at).and_then(Value::number).unwrap_or(0).clamp(0, 64) as u32;
    let name = arguments().next().and_then(Value::text).unwrap_or("").trim_start_matches('$');
    match (value, value.def()) {
        (Value::Number(number), _) => vec![Bit::Fixed(*number != 0)],
        (Value::Bit(name, shift @ ..64), _) => vec![Bit::Of(name, *shift)],
        (Value::List(bits), _) => bits.iter().flat_map(flattened).collect(),
        (_, Some("ascend")) => arguments().flat_map(flattened).collect(),
        (_, Some("descend")) => arguments().rev().flat_map(flattened).collect(),
        // The encoder of a number of two words puts its high one first.
        (_, Some("operand")) => {
            first_word_highest(&Vec::from_iter((0..number(1)).map(|at| Bit::Of(name, at))))
        }
        (_, Some("slice")) => (number(1).min(number(2))..=number(1).max(number(2)).min(63))
            .map(|at| Bit::Of(name, at))
            .collect(),
        _ => vec![Bit::Free],
    }
}
