//! The check that each machine word in a listing is the instruction printed beside it, with its operands.

use super::{Decoder, Pattern};
use crate::Symbols;
use bindery_base::diagnostic::{Code, Diagnostic, Help, did_you_mean};
use bindery_base::html::squeeze;
use bindery_base::text::range_in;
use bindery_model::Listing;

/// A listing with more diagnostics than this is of another instruction set.
const MOST_REPORTED: usize = 100;

/// A line that has both a machine word and a mnemonic.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub word: u64,
    pub bits: u32,
    pub mnemonic: &'a str,
    /// The word as it is written.
    written: &'a str,
    /// It has an address or an `encoding:` comment, so that it is an instruction whatever its mnemonic.
    is_certain: bool,
    /// What follows the mnemonic, up to any comment.
    pub operands: &'a str,
    pub address: Option<u64>,
}

impl<'a> Line<'a> {
    /// The line of a word and a statement, whose mnemonic follows any labels.
    fn of(word: u64, bits: u32, written: &'a str, code: &'a str) -> Option<Self> {
        let mnemonic =
            code.split_whitespace().find(|token| !token.ends_with(':')).filter(|token| is_mnemonic(token))?;
        let operands = code[range_in(code, mnemonic).end..].trim();
        Some(Line { word, bits, mnemonic, written, is_certain: false, operands, address: None })
    }
}

impl Symbols {
    /// Checks the machine words of a listing marked `isa=NAME`.
    pub(crate) fn wrong_encodings(&self, listing: &Listing) -> Vec<Diagnostic> {
        let Some(name) = listing.option("isa") else { return Vec::new() };
        let sets = || {
            self.sources().filter_map(|(_, source)| Some((source.name.as_str(), source.decoder.as_ref()?)))
        };
        let Some((_, decoder)) = sets().find(|(source, _)| *source == name) else {
            let names: Vec<&str> = sets().map(|(name, _)| name).collect();
            let help = match names.is_empty() {
                true => "add a `[[symbols]]` table with an opcode table to site.toml".to_owned(),
                false => format!("the instruction sets are `{}`", names.join("`, `")),
            };
            let message = format!("`isa={name}` names no instruction set");
            let suggestion = did_you_mean(name, names).and_then(|help| help.suggestion);
            let help = Help { text: Some(help), suggestion };
            let unknown = Diagnostic::new(Code::UndefinedSymbol, listing.span.clone(), message);
            return vec![unknown.about(format!("isa={name}")).with_help(help)];
        };
        // A comment may as well hold a value or an address, so one of them must prove to be a word.
        let comments_hold_words =
            listing.code.lines().filter_map(word_in_comment).any(|line| decoder.allows(&line));
        let diagnostics = listing.code.lines().filter_map(|text| {
            let line =
                decoder.read_line(text).or_else(|| word_in_comment(text).filter(|_| comments_hold_words))?;
            let (message, help) = decoder.judge(&line, name)?;
            let span = listing.span_at(range_in(&listing.code, line.written).start);
            let actual = decoder.disassemble(line.word, line.bits, line.mnemonic);
            let unsaid = actual.filter(|actual| !message.contains(actual));
            let note = unsaid.map(|actual| format!("the word is `{actual}`"));
            let subject = format!("{} {}", line.written, line.mnemonic);
            Some(
                Diagnostic::new(Code::WrongEncoding, span, message)
                    .about(subject)
                    .with_help(help)
                    .with_note(note),
            )
        });
        diagnostics.take(MOST_REPORTED).collect()
    }
}

impl Decoder {
    fn allows(&self, line: &Line) -> bool {
        self.fitting(line).next().is_some()
    }

    /// The patterns of the line's mnemonic that its word fits.
    fn fitting(&self, line: &Line) -> impl Iterator<Item = &Pattern> {
        let mnemonic = line.mnemonic.to_lowercase();
        let further = self.with_immediate.get(&mnemonic).filter(|_| ends_in_number(line.operands));
        let patterns = self.mnemonics.get(&mnemonic).into_iter().chain(further).flatten();
        patterns.filter(|pattern| pattern.fits(line.word, line.bits))
    }

    /// The message for a line whose mnemonic is right, if its operands are not.
    fn judge_operands(&self, line: &Line) -> Option<String> {
        let Line { word, bits, written, operands, .. } = *line;
        let mnemonic = &line.mnemonic.to_lowercase();
        let fixed = self.fitting(line).fold(0, |all, pattern| all | pattern.mask);
        if self.operands_agree(&Line { mnemonic, ..*line }, fixed) {
            return None;
        }
        let (actual, shown) = (self.disassemble(word, bits, mnemonic)?, squeeze(operands));
        Some(format!("`{written}` encodes `{actual}`, not `{} {shown}`", line.mnemonic))
    }

    /// The message and help for a line that is wrong.
    fn judge(&self, line: &Line, set: &str) -> Option<(String, Option<Help>)> {
        let Line { word, bits, mnemonic, written, .. } = *line;
        let patterns = self.mnemonics.get(&mnemonic.to_lowercase());
        if self.allows(line) {
            return Some((self.judge_operands(line)?, None));
        }
        if patterns.is_none() && !line.is_certain {
            return None;
        }
        let actual = self.decode(word, bits);
        let message = match actual {
            Some(actual) => format!("`{written}` encodes `{actual}`, not `{mnemonic}`"),
            None => format!("`{written}` is not `{mnemonic}`, nor any other instruction of `{set}`"),
        };
        let Some(patterns) = patterns else {
            let known = self.mnemonics.keys().map(String::as_str);
            let nearest = did_you_mean(mnemonic, actual).or_else(|| did_you_mean(mnemonic, known));
            return Some((
                message,
                nearest.or(Some(format!("`{set}` has no instruction `{mnemonic}`").into())),
            ));
        };
        let swapped = word.swap_bytes() >> (64 - bits);
        let help = match patterns.iter().find(|pattern| pattern.bits == bits) {
            Some(pattern) if pattern.fits(swapped, bits) => "its bytes are in the wrong order".to_owned(),
            Some(pattern) => {
                let [value, mask] = [pattern.value, pattern.mask].map(|number| pattern.hex(number));
                format!("`{mnemonic}` has match {value} and mask {mask}")
            }
            None => format!("`{mnemonic}` is {} bits long, not {bits}", patterns[0].bits),
        };
        Some((message, Some(help.into())))
    }

    /// Reads a line as GNU objdump, llvm-objdump, a debugger or `llvm-mc --show-encoding` prints it.
    fn read_line<'a>(&self, text: &'a str) -> Option<Line<'a>> {
        if let Some((code, encoding)) = text.split_once("encoding: [") {
            let written = encoding.split_once(']')?.0;
            let bytes: Option<Vec<&str>> =
                written.split(',').map(|byte| byte.trim().strip_prefix("0x")).collect();
            let (word, bits) = little_endian(&bytes?)?;
            return Some(Line { is_certain: true, ..Line::of(word, bits, written, without_comment(code))? });
        }
        let code = without_comment(text);
        let tokens: Vec<&str> = code.split_whitespace().take(16).collect();
        let address = tokens.iter().take(3).position(|token| token.ends_with(':'));
        let location = tokens[..address.map_or(0, |at| at + 1)].iter().find_map(|token| hexadecimal(token));
        let tokens = &tokens[address.map_or(0, |at| at + 1)..];
        let is_number =
            |token: &&&str| digits(token).bytes().all(|byte| byte.is_ascii_hexdigit()) && !self.knows(token);
        let (numbers, rest) = tokens.split_at(tokens.iter().take_while(is_number).count());
        let mnemonic = *rest.first().filter(|token| is_mnemonic(token))?;
        let bytes = numbers.iter().rev().take_while(|number| digits(number).len() == 2).count();
        let (before, numbers) = numbers.split_at(numbers.len().checked_sub(bytes.max(1))?);
        let bare: Vec<&str> = numbers.iter().map(|number| digits(number)).collect();
        let (word, bits) = match bare[..] {
            [word] => (u64::from_str_radix(word, 16).ok()?, word.len().next_multiple_of(4) as u32 * 4),
            _ => little_endian(&bare)?,
        };
        let has_address = address.is_some() || !before.is_empty();
        // A short number that stands alone is an address or a line number.
        let is_word = numbers.len() > 1
            || bare[0].len() >= if has_address || mnemonic.starts_with("c.") { 4 } else { 8 };
        let (before_mnemonic, statement) = code.split_at(range_in(code, mnemonic).start);
        let written = before_mnemonic[range_in(code, numbers[0]).start..].trim_end();
        let is_certain = address.is_some() && before.is_empty();
        let address = location.or_else(|| hexadecimal(before.last()?));
        let line = Line::of(word, bits, written, statement).filter(|_| is_word && bits <= 64)?;
        Some(Line { is_certain, address, ..line })
    }
}

/// Reads `addi a0, a1, 5  # 0x00558513`.
fn word_in_comment(text: &str) -> Option<Line<'_>> {
    let code = without_comment(text);
    let written = text[code.len()..].trim_start_matches(['#', ';', '/']).trim();
    let bits = Some(digits(written).len() as u32 * 4).filter(|bits| matches!(bits, 16 | 32))?;
    Line::of(u64::from_str_radix(digits(written), 16).ok()?, bits, written, code)
}

fn hexadecimal(address: &str) -> Option<u64> {
    u64::from_str_radix(digits(address.trim_end_matches(':')), 16).ok()
}

fn without_comment(text: &str) -> &str {
    let code = text.find(['#', ';']).map_or(text, |at| &text[..at]);
    code.split_once("//").map_or(code, |(code, _)| code)
}

fn ends_in_number(code: &str) -> bool {
    let last = code.rsplit_once(',').map_or("", |(_, last)| last.trim_start());
    last.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '%'))
}

fn digits(number: &str) -> &str {
    number.strip_prefix("0x").unwrap_or(number)
}

/// Whether a token may be a mnemonic. Directives such as `.word`, and `<unknown>`, are none.
fn is_mnemonic(token: &str) -> bool {
    token.starts_with(|c: char| c.is_ascii_alphabetic())
        && token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._".contains(&byte))
        && !token.starts_with("R_")
}

/// The word that bytes make, and its length in bits.
fn little_endian(bytes: &[&str]) -> Option<(u64, u32)> {
    let word = bytes
        .iter()
        .rev()
        .try_fold(0, |word, byte| Some(word << 8 | u64::from(u8::from_str_radix(byte, 16).ok()?)))?;
    (2..=8).contains(&bytes.len()).then_some((word, bytes.len() as u32 * 8))
}

#[cfg(test)]
mod tests {
    use super::*;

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
