//! Which machine a listing is for, when its language says only that it is assembly.

use std::ops::Range;

use crate::Symbols;

/// Registers of x86 that no number ends.
const X86_REGISTERS: &str =
    "al ax bl bx cl cx dl dx eax ebp ebx ecx edi edx esi esp rax rbp rbx rcx rdi rdx rsi rsp";

impl Symbols {
    /// The family of instruction sets that knows the most of a listing's mnemonics, and at least half,
    /// and in whose syntax the operands are. `mnemonics` are their places in `code`.
    pub fn family_of(&self, code: &str, mnemonics: &[Range<usize>]) -> Option<&'static str> {
        let decoders = || self.sources().filter_map(|(_, source)| source.decoder.as_ref());
        let score = |family: &'static str| {
            let is_known = |at: &&Range<usize>| {
                decoders().any(|set| set.family == family && set.knows(&code[at.start..at.end]))
            };
            let is_other = mnemonics.iter().any(|at| is_foreign(operands(&code[at.end..]), family));
            (if is_other { 0 } else { mnemonics.iter().filter(is_known).count() }, family)
        };
        let mut scores: Vec<_> = decoders().map(|decoder| score(decoder.family)).collect();
        scores.sort_unstable();
        scores.dedup();
        let (known, family) = scores.pop()?;
        let is_best = scores.last().is_none_or(|next| next.0 < known);
        (is_best && known * 2 >= mnemonics.len()).then_some(family)
    }
}

/// What follows a mnemonic up to the statement's end or a comment. ARM's `#1` is none.
fn operands(rest: &str) -> &str {
    let is_end = |&(at, c): &(usize, char)| match c {
        '#' => !rest[at + 1..].starts_with(|c: char| c.is_ascii_digit() || c == '-'),
        _ => matches!(c, '\n' | ';' | '/' | '<'),
    };
    &rest[..rest.char_indices().find(is_end).map_or(rest.len(), |(at, _)| at)]
}

/// Whether operands are written as x86, ARM, PowerPC or the other family writes them.
fn is_foreign(operands: &str, family: &str) -> bool {
    let is_numbered = |operand: &str, prefix: &str| {
        operand.strip_prefix(prefix).is_some_and(|number| number.parse::<u8>().is_ok())
    };
    operands.split(',').map(|operand| operand.trim().to_ascii_lowercase()).any(|operand| {
        operand.starts_with(['#', '['])
            || operand.contains("ptr [")
            // `%hi(x)` is a relocation, and `%0` an operand of inline assembly.
            || operand.strip_prefix('%').is_some_and(|name| name.len() > 2 && !name.contains(['(', '[']))
            || X86_REGISTERS.split(' ').any(|register| register == operand)
            || ["w", "xmm", "ymm", "zmm"].iter().any(|prefix| is_numbered(&operand, prefix))
            || match family {
                "riscv" => operand.starts_with('$') || is_numbered(&operand, "r"),
                _ => is_numbered(&operand, "x"),
            }
    })
}
