//! x86's instructions as words of one width, so that patterns fit them as they do any other machine's.
//!
//! The word holds what selects an instruction: the opcode, the ModR/M byte, the prefixes and the length.

use super::assembly::{Run, mask_of};

pub const BITS: u32 = 40;

const fn field(low: u32, width: u32) -> Run {
    Run { low, width, shift: 0 }
}

pub const OPCODE: Run = field(0, 8);
/// The bits of the opcode that hold no register.
pub const OPCODE_BUT_REGISTER: Run = Run { low: 3, width: 5, shift: 3 };
/// The bits of the opcode that hold no condition.
pub const OPCODE_BUT_CONDITION: Run = Run { low: 4, width: 4, shift: 4 };
pub const CONDITION: Run = field(0, 4);
pub const MODRM: Run = field(8, 8);
pub const MODRM_REG: Run = field(11, 3);
/// The table of opcodes, numbered as VEX and XOP number them.
pub const MAP: Run = field(16, 5);
/// The kind of prefix: 0 for none, then VEX, XOP and EVEX.
pub const SCHEME: Run = field(21, 2);
pub const HAS_66: Run = field(23, 1);
pub const HAS_F3: Run = field(24, 1);
pub const HAS_F2: Run = field(25, 1);
pub const W: Run = field(26, 1);
pub const VECTOR_LENGTH: Run = field(27, 2);
pub const HAS_16_BIT_OPERANDS: Run = field(29, 1);
pub const IS_MEMORY: Run = field(30, 1);
/// The number of bytes that follow the opcode.
pub const AFTER_OPCODE: Run = field(32, 4);
/// The number of bytes that follow the ModR/M byte with its SIB byte and displacement.
pub const AFTER_ADDRESS: Run = field(36, 4);

/// The map of 3DNow!, whose opcode is the last byte.
pub const THREE_D_NOW: u8 = 31;

/// The bits that a processor ignores where they select no other instruction, as `W` before `push`.
pub fn spare_bits() -> u128 {
    mask_of(&[W, MODRM_REG])
}

/// What disassemblers write before a mnemonic.
const PREFIXES: &str = "lock rep repe repz repne repnz data16 data32 addr16 addr32 cs ds es fs gs ss notrack bnd \
    xacquire xrelease";

pub fn is_prefix(word: &str) -> bool {
    let word = word.trim_end_matches(';');
    word.starts_with("rex")
        || word.starts_with('{')
        || PREFIXES.split(' ').any(|prefix| prefix.eq_ignore_ascii_case(word))
}

/// The word of an instruction's bytes, in the mode of so many bits. The bytes must at least reach the opcode.
pub fn word(bytes: &[u8], mode: u32) -> Option<u128> {
    let (mut rest, mut has_66, mut has_67, mut repeat, mut w) = (bytes, false, false, 0, 0);
    // A prefix that stands alone is an instruction to LLVM. GNU's tools take `wait` for a prefix of x87.
    while let [first, after @ ..] = rest
        && !after.is_empty()
    {
        match first {
            0x66 => has_66 = true,
            0x67 => has_67 = true,
            0xf2 | 0xf3 => repeat = *first,
            0x26 | 0x2e | 0x36 | 0x3e | 0x64 | 0x65 | 0x9b | 0xf0 => {}
            0x40..=0x4f if mode == 64 => {}
            _ => break,
        }
        // REX counts only as the last prefix.
        w = u8::from(first & 0xf8 == 0x48);
        rest = after;
    }
    // Outside 64-bit mode, these bytes are also `les`, `lds` and `bound`, which take memory.
    let is_escape = |next: u8| mode == 64 || next >= 0xc0;
    // The last three are the bits `W`, `L` and `pp` of a prefix.
    let (scheme, map, mut rest, vector) = match *rest {
        [0xc5, last, ref rest @ ..] if is_escape(last) => (1, 1, rest, Some((0, last >> 2 & 1, last))),
        [0xc4, map, last, ref rest @ ..] if is_escape(map) => {
            (1, map & 31, rest, Some((last >> 7, last >> 2 & 1, last)))
        }
        [0x8f, map, last, ref rest @ ..] if map & 31 >= 8 => {
            (2, map & 31, rest, Some((last >> 7, last >> 2 & 1, last)))
        }
        [0x62, map, middle, last, ref rest @ ..] if is_escape(map) => {
            (3, map & 7, rest, Some((middle >> 7, last >> 5 & 3, middle)))
        }
        [0xd5, rex2, ref rest @ ..] if mode == 64 && !rest.is_empty() => {
            w = rex2 >> 3 & 1;
            (0, rex2 >> 7, rest, None)
        }
        [0x0f, 0x0f, ref rest @ ..] => (0, THREE_D_NOW, rest, None),
        [0x0f, 0x38, ref rest @ ..] => (0, 2, rest, None),
        [0x0f, 0x3a, ref rest @ ..] => (0, 3, rest, None),
        [0x0f, ref rest @ ..] => (0, 1, rest, None),
        ref rest => (0, 0, rest, None),
    };
    let mut length = 0;
    if let Some((own_w, own_length, prefix)) = vector {
        (w, length, has_66, repeat) =
            (own_w, own_length, prefix & 3 == 1, [0, 0, 0xf3, 0xf2][usize::from(prefix & 3)]);
    }
    let opcode = *if map == THREE_D_NOW { rest.split_off_last() } else { rest.split_off_first() }?;
    let modrm = rest.first().copied().unwrap_or(0);
    let is_short = mode != 64 && (mode == 16) != has_67;
    let after_address = rest.len().checked_sub(address_length(rest, is_short)).unwrap_or(15);
    let fields = [
        (OPCODE, opcode),
        (MODRM, modrm),
        (MAP, map),
        (SCHEME, scheme),
        (HAS_66, has_66.into()),
        (HAS_F3, (repeat == 0xf3).into()),
        (HAS_F2, (repeat == 0xf2).into()),
        (W, w),
        (VECTOR_LENGTH, length),
        (HAS_16_BIT_OPERANDS, (w == 0 && has_66 != (mode == 16)).into()),
        (IS_MEMORY, (modrm < 0xc0).into()),
        (AFTER_OPCODE, rest.len() as u8),
        (AFTER_ADDRESS, after_address as u8),
    ];
    Some(fields.iter().fold(0, |word, (field, value)| word | u128::from(*value) << field.low))
}

/// The length of the ModR/M byte that starts `bytes`, with its SIB byte and displacement. A short address has 16 bits.
fn address_length(bytes: &[u8], is_short: bool) -> usize {
    let [modrm, sib] = [0, 1].map(|at| bytes.get(at).copied().unwrap_or(0));
    let has_sib = !is_short && modrm < 0xc0 && modrm & 7 == 4;
    let (base, wide) = (if has_sib { sib } else { modrm } & 7, if is_short { 2 } else { 4 });
    let displacement = match modrm >> 6 {
        0 if base == if is_short { 6 } else { 5 } => wide,
        1 => 1,
        2 => wide,
        _ => 0,
    };
    1 + usize::from(has_sib) + displacement
}
