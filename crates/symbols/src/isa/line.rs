//! Reading the lines of a listing, as assemblers, disassemblers and debuggers print them.

use super::{Decoder, Pattern, x86};
use bindery_base::text::range_in;

/// The machines whose instructions have their lowest byte first, whatever the order of their data.
const LITTLE_ENDIAN: &[&str] = &["aarch64", "amdgpu", "hexagon", "loongarch", "msp430", "riscv"];
const BIG_ENDIAN: &[&str] = &["lanai", "m68k", "systemz"];
/// What GNU's disassemblers write in a line whose word is no instruction that they know.
const INVALID: &[&str] =
    &["<UNDEFINED>", "<UNPREDICTABLE>", "<undefined>", "<illegal", "(bad)", "???", "%?", "excw"];
/// No instruction is longer, in bytes.
const LONGEST: usize = 16;

/// A statement of a listing, with the machine word beside it.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    /// The word, where the first of several numbers is the lowest.
    pub word: u128,
    /// The length of the word. It is 0 in a line that has none.
    pub bits: u32,
    /// The bits that the assembler has left to the linker.
    pub unknown: u128,
    /// The length in bits of each of the numbers that spell the word.
    pub unit: u32,
    /// The word as it is written.
    pub written: &'a str,
    /// It has an address or an `encoding:` comment, so that it is an instruction whatever its mnemonic.
    pub is_certain: bool,
    pub address: Option<u64>,
    /// The mnemonic with its operands.
    pub statement: &'a str,
    pub mnemonic: &'a str,
    /// What follows the mnemonic, up to any comment.
    pub operands: &'a str,
}

/// How the numbers of a line make a word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Order {
    Little,
    Big,
    /// A number spells the bytes of a little-endian word in the order of memory.
    Bytes,
    /// The word has little-endian parts of so many bits, of which the highest comes first, as in Thumb.
    Parts(u32),
    /// As `Parts(16)`, but ARC's records have the long constant that follows an instruction above it.
    Arc,
    /// BPF orders each of its fields by itself: an opcode, two registers in one byte, an offset and a number.
    Bpf {
        is_big: bool,
    },
    /// The bytes are an instruction of x86, in the mode of so many bits.
    X86(u32),
}

impl<'a> Line<'a> {
    /// Whether the word may be one of the pattern's.
    pub fn may_be(&self, pattern: Pattern) -> bool {
        pattern.may_fit(self.word, self.bits, self.unknown)
    }

    /// The line with its word in another order, if that applies to it.
    pub fn in_order(self, order: Order) -> Option<Line<'a>> {
        let reversed = |word: u128, unit: u32| {
            let part = |at: u32| word >> (at * unit) & super::bit_mask(unit - 1, 0);
            (0..self.bits / unit).fold(0, |high: u128, at| high.unbounded_shl(unit) | part(at))
        };
        let unit = match order {
            Order::Little => return Some(self),
            Order::Big => self.unit,
            Order::Bytes if self.unit == self.bits => 8,
            Order::Bytes => return None,
            Order::Parts(unit) if self.unit <= unit && self.bits.is_multiple_of(unit) => unit,
            Order::Parts(_) => return None,
            Order::Arc => {
                let line = self.in_order(Order::Parts(16))?;
                let word = line.word >> 32 | (line.word & 0xffff_ffff) << self.bits.saturating_sub(32);
                return Some(Line { word, ..line });
            }
            Order::Bpf { is_big } if (self.bits, self.unit) == (64, 8) => {
                let [opcode, registers, a, b, c, d, e, f] = (self.word as u64).to_le_bytes();
                let bytes = match is_big {
                    true => [opcode, registers.rotate_left(4), a, b, c, d, e, f],
                    false => [opcode, registers, b, a, f, e, d, c],
                };
                return Some(Line {
                    word: u64::from_be_bytes(bytes).into(),
                    unknown: reversed(self.unknown, 8),
                    ..self
                });
            }
            Order::Bpf { .. } => self.unit,
            Order::X86(mode) => {
                // A debugger may write all the bytes as one number.
                let word = self.in_order(Order::Bytes).unwrap_or(self).word;
                let word = x86::word(&word.to_le_bytes()[..self.bits as usize / 8], mode)?;
                return Some(Line { word, bits: x86::BITS, unknown: 0, ..self });
            }
        };
        Some(Line { word: reversed(self.word, unit), unknown: reversed(self.unknown, unit), ..self })
    }

    /// The line with the word that these numbers in hexadecimal spell.
    fn with_word(self, numbers: &[&str], unit: u32, written: &'a str) -> Option<Line<'a>> {
        let bits = Some(unit * numbers.len() as u32).filter(|bits| (1..=u128::BITS).contains(bits))?;
        let mut values = numbers.iter().rev().map(|number| u128::from_str_radix(digits(number), 16).ok());
        let word = values.try_fold(0, |high: u128, value| Some(high.unbounded_shl(unit) | value?))?;
        Some(Line { word, bits, unit, written, ..self })
    }
}

impl Decoder {
    /// The orders that a listing may be in. Each of its lines is in one order of the same group.
    pub(super) fn orders(&self) -> &'static [&'static [Order]] {
        match &*self.family {
            "x86" => &[&[Order::X86(64), Order::X86(32)], &[Order::X86(16), Order::X86(32), Order::X86(64)]],
            family if LITTLE_ENDIAN.contains(&family) => &[&[Order::Little]],
            family if BIG_ENDIAN.contains(&family) => &[&[Order::Big]],
            "arc" => &[&[Order::Arc]],
            "bpf" => &[&[Order::Bpf { is_big: false }], &[Order::Bpf { is_big: true }]],
            "ppc" | "sparc" => &[&[Order::Big], &[Order::Parts(32)]],
            "xtensa" => &[&[Order::Little], &[Order::Bytes]],
            _ => &[&[Order::Little, Order::Parts(16)], &[Order::Big]],
        }
    }

    /// The lines that have a word in front of the mnemonic or in an `encoding:` comment.
    pub(super) fn encoded_lines<'a>(&self, code: &'a str) -> Vec<Line<'a>> {
        let (mut lines, mut is_open) = (Vec::<Line>::new(), false);
        for text in code.lines() {
            let line = self.read_line(text);
            // No record describes the word in which Hexagon packs two statements.
            let is_pair = self.family == "hexagon" && text.contains(';');
            let is_valid = !is_pair && !INVALID.iter().any(|mark| text.contains(mark));
            match (lines.last_mut(), continuation(text)) {
                (Some(last), Some(rest)) if is_open && line.is_none() && last.unit == rest.unit => {
                    if last.bits + rest.bits <= u128::BITS {
                        last.word |= rest.word << last.bits;
                        last.bits += rest.bits;
                    }
                }
                _ => is_open = line.is_some() && is_valid,
            }
            lines.extend(line.filter(|_| is_valid));
        }
        lines
    }

    pub(super) fn read_line<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        if let Some((code, encoding)) = text.split_once("encoding: [") {
            let written = encoding.split_once(']')?.0;
            // Whatever stands before `encoding:` is the mark of a comment.
            let code = code.trim_end();
            let mark = code.chars().next_back().filter(|mark| !mark.is_alphanumeric())?;
            let mut line =
                Line { written, is_certain: true, unit: 8, ..self.statement(code.trim_end_matches(mark))? };
            for byte in written.split(',') {
                let (value, unknown) = emitted_byte(byte.trim())?;
                line.word |= u128::from(value).checked_shl(line.bits)?;
                line.unknown |= u128::from(unknown) << line.bits;
                line.bits += 8;
            }
            return Some(line).filter(|line| self.syntax.is_some() || line.unknown == 0 && line.bits >= 16);
        }
        let code = self.without_comment(text);
        let tokens: Vec<&str> = code.split_whitespace().take(LONGEST + 8).collect();
        let address = tokens.iter().take(3).position(|token| token.ends_with(':'));
        let (location, tokens) = tokens.split_at(address.map_or(0, |at| at + 1));
        let count = self.count_numbers(code, tokens);
        let (numbers, mnemonic) = (&tokens[..count], tokens.get(count)?);
        let length = digits(numbers.last()?).len();
        let alike = numbers.iter().rev().take_while(|number| digits(number).len() == length).count();
        // Of several long numbers with no colon before them, the first is the address.
        let is_split = length == 2 || address.is_some() && self.syntax.is_some();
        let (before, numbers) = numbers.split_at(count - if is_split { alike } else { 1 });
        let has_address = address.is_some() || !before.is_empty();
        let has_bytes = self.is_x86() || self.widths.contains(&8);
        // A short number that stands alone is an address or a line number.
        let is_word = numbers.len() > 1
            || length >= if has_address || mnemonic.starts_with("c.") { 4 } else { 8 }
            || length == 2 && has_address && has_bytes;
        let is_exact = length == 2 || has_bytes || self.widths.contains(&(length as u32 * 4));
        let unit = length.next_multiple_of(if is_exact { 2 } else { 4 }).min(LONGEST * 4) as u32 * 4;
        let (start, statement) = code.split_at(range_in(code, mnemonic).start);
        let written = start[range_in(code, numbers[0]).start..].trim_end();
        let line = self.statement(statement).filter(|_| is_word)?.with_word(numbers, unit, written)?;
        let is_certain = address.is_some() && before.is_empty();
        let address = location.iter().chain(before.last()).find_map(|token| hexadecimal(token));
        Some(Line { is_certain, address, ..line })
    }

    /// How many of the first tokens of `code` are numbers. A mnemonic such as `fadd` or `bc` may look like one.
    fn count_numbers(&self, code: &str, tokens: &[&str]) -> usize {
        let is_number = |token: &&&str| digits(token).bytes().all(|byte| byte.is_ascii_hexdigit());
        let count = tokens.iter().take_while(is_number).count();
        let is_apart = |at: usize| {
            let before = tokens.get(at).map(|token| &code[..range_in(code, token).start]);
            at > 0 && before.is_some_and(|before| before.ends_with('\t') || before.ends_with("  "))
        };
        let is_alike =
            |at: usize| tokens[at].len() == 2 || at > 0 && tokens[at].len() == tokens[at - 1].len();
        let is_byte = |at: usize| is_alike(at) && !is_apart(at) && (at..=count).any(is_apart);
        (0..count).find(|&at| !is_byte(at) && self.knows(tokens[at])).unwrap_or(count)
    }

    /// Reads `addi a0, a1, 5  # 0x00558513`.
    pub(super) fn word_in_comment<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        let code = self.without_comment(text);
        let written = text[code.len()..].trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end();
        let bits = Some(digits(written).len().min(LONGEST * 4) as u32 * 4);
        self.statement(code)?.with_word(&[written], bits.filter(|bits| self.widths.contains(bits))?, written)
    }

    /// The instruction that follows any labels and prefixes.
    pub(super) fn statement<'a>(&self, code: &'a str) -> Option<Line<'a>> {
        let code = self.without_comment(code).trim_end();
        // Hexagon has braces around each packet of instructions, and may name a loop that ends there.
        let code = match &*self.family {
            "hexagon" => code.trim_start_matches(['{', ' ', '\t']).split('}').next()?.trim_end(),
            _ => code,
        };
        let mut tokens = code.split_whitespace().skip_while(|token| token.ends_with(':'));
        let mut mnemonic = tokens.next()?;
        while self.is_x86() && x86::is_prefix(mnemonic) {
            match tokens.next() {
                Some(next) => mnemonic = next,
                None if self.knows(mnemonic) => break,
                None => return None,
            }
        }
        let at = range_in(code, mnemonic);
        if self.is_x86() {
            // GNU's tools add a branch's hint, as in `jne,pt`.
            mnemonic = mnemonic.split(',').next()?;
        }
        let (statement, operands) = (&code[at.start..], code[at.end..].trim_start());
        is_mnemonic(mnemonic).then_some(Line { statement, mnemonic, operands, ..Line::default() })
    }

    /// A mark that may also start an operand, as `#` does on ARM, starts a comment only before a space.
    pub(super) fn without_comment<'a>(&self, text: &'a str) -> &'a str {
        let starts_comment = |&(at, mark): &(usize, char)| {
            let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
            let is_apart = || {
                before.chars().next_back().is_none_or(char::is_whitespace)
                    && after.chars().next().is_none_or(char::is_whitespace)
            };
            match mark {
                ';' => !self.is_x86() || !before.split_whitespace().next_back().is_some_and(x86::is_prefix),
                '/' => after.starts_with(['/', '*']),
                '#' if self.syntax.is_none() => true,
                '#' | '@' | '!' | '|' | '%' => is_apart(),
                _ => self.syntax.as_ref().is_some_and(|syntax| {
                    syntax.comment_marks.iter().any(|mark| text[at..].starts_with(mark))
                }),
            }
        };
        &text[..text.char_indices().find(starts_comment).map_or(text.len(), |(at, _)| at)]
    }
}

/// The further bytes of a long instruction, which GNU objdump puts on a line of their own.
fn continuation(text: &str) -> Option<Line<'_>> {
    let (address, rest) = text.split_once(':')?;
    hexadecimal(address.trim())?;
    let numbers: Vec<&str> = rest.split_whitespace().take(LONGEST + 1).collect();
    let length = [2, 4].into_iter().find(|&length| numbers.iter().all(|number| number.len() == length))?;
    Line::default().with_word(&numbers, length as u32 * 4, rest)
}

/// A byte of `llvm-mc --show-encoding`, and the bits of it that a fixup fills in, which are written as letters.
fn emitted_byte(text: &str) -> Option<(u8, u8)> {
    let is_fixup = |c: char| c.is_ascii_uppercase();
    if let Some(digits) = text.strip_prefix("0x") {
        let is_altered = digits.contains('\'');
        return Some(if is_altered { (0, u8::MAX) } else { (u8::from_str_radix(digits, 16).ok()?, 0) });
    }
    match text.strip_prefix("0b") {
        Some(bits) if bits.len() == 8 => Some(bits.chars().fold((0, 0), |(value, unknown), bit| {
            (value << 1 | u8::from(bit == '1'), unknown << 1 | u8::from(is_fixup(bit)))
        })),
        _ => (text.len() == 1 && text.starts_with(is_fixup)).then_some((0, u8::MAX)),
    }
}

fn hexadecimal(address: &str) -> Option<u64> {
    u64::from_str_radix(digits(address.trim_end_matches(':')), 16).ok()
}

fn digits(number: &str) -> &str {
    number.strip_prefix("0x").unwrap_or(number)
}

/// Whether a token may be a mnemonic. Directives such as `.word`, and `<unknown>`, are none.
fn is_mnemonic(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic())
        && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-,/".contains(&byte))
        && !token.starts_with("R_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_make_the_same_word_in_each_machines_order() {
        let word = |bytes: &str, order| {
            Decoder::default().read_line(&format!("0: {bytes} op")).unwrap().in_order(order).unwrap().word
        };
        assert_eq!(word("88 77 66 55 44 33 22 11", Order::Little), 0x1122_3344_5566_7788);
        assert_eq!(word("11 22 33 44 55 66 77 88", Order::Big), 0x1122_3344_5566_7788);
        assert_eq!(word("44 33 22 11 88 77 66 55", Order::Parts(32)), 0x1122_3344_5566_7788);
        assert_eq!(word("66 55 88 77 22 11 44 33", Order::Arc), 0x1122_3344_5566_7788);
        assert_eq!(word("07 21 44 33 88 77 66 55", Order::Bpf { is_big: false }), 0x0721_3344_5566_7788);
        assert_eq!(word("07 12 33 44 55 66 77 88", Order::Bpf { is_big: true }), 0x0721_3344_5566_7788);
    }

    #[test]
    fn reads_the_formats_of_disassemblers() {
        let read =
            |text| Decoder::default().read_line(text).map(|line| (line.word, line.bits, line.mnemonic));
        for text in [
            "   0:\t02c00084 \taddi.d\t$a0, $a0, 0",
            "   0: 84 00 c0 02  \taddi.d\t$a0, $a0, 0",
            "=> 0x120000 <main+4>:\t0x02C00084\taddi.d $a0, $a0, 0",
            "80000000 02c00084 addi.d $a0, $a0, 0",
            "02c00084 addi.d $a0, $a0, 0 # note: twice",
            "start: addi.d $a0, $a0, 0    # encoding: [0x84,0x00,0xc0,0x02]",
        ] {
            assert_eq!(read(text), Some((0x02c0_0084, 32, "addi.d")), "{text}");
        }
        assert_eq!(read("2:\t1141\taddi\tsp,sp,-16"), Some((0x1141, 16, "addi")));
        for text in [
            "0000000000000000 <main>:",
            "\t0: R_LARCH_PCALA_LO12\tlocal.data",
            "\t0000000000000004:  R_RISCV_CALL\tf",
            "8:\t00000000\t.word 0",
            "1000 addi a0, a0, 1",
            "12 addi a0, a0, 1",
            "b f # encoding: [A,A,0bAAAAAA,0x50]",
            "",
        ] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
