//! The check that each machine word in a listing is the instruction printed beside it, with its operands.

use super::line::{Line, Order};
use super::verdict::Verdict;
use super::{Decoder, Pattern};
use crate::Symbols;
use bindery_base::diagnostic::{Code, Diagnostic, Help, did_you_mean};
use bindery_base::html::squeeze;
use bindery_base::text::range_in;
use bindery_model::Listing;

/// A listing with more diagnostics than this is of another instruction set.
const MOST_REPORTED: usize = 100;

/// So many lines decide the order of a listing's bytes.
const SAMPLE: usize = 64;

impl Symbols {
    /// Checks the machine words of a listing marked `isa=NAME`.
    pub(crate) fn wrong_encodings(&self, listing: &Listing) -> Vec<Diagnostic> {
        let Some(name) = listing.option("isa") else { return Vec::new() };
        let Some((_, decoder)) = self.sets().find(|(source, _)| source.name == name) else {
            let names: Vec<&str> = self.sets().map(|(source, _)| source.name.as_str()).collect();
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
        let mut lines = decoder.encoded_lines(&listing.code);
        let unencoded = listing.code.lines().filter(|text| decoder.read_line(text).is_none());
        let commented: Vec<Line> = unencoded.filter_map(|text| decoder.word_in_comment(text)).collect();
        // A comment may as well hold a value or an address, so one of them must prove to be a word.
        if commented.iter().any(|line| decoder.allows(line)) {
            lines.extend(commented);
        }
        let orders = decoder.orders_of(&lines, &listing.code);
        let likeliest = decoder.likeliest_of(orders, &lines);
        let diagnostics = lines.iter().filter_map(|written| {
            let mut ordered: Vec<Line> = orders.iter().filter_map(|&order| written.in_order(order)).collect();
            ordered.sort_by_cached_key(|line| !decoder.allows(line));
            if ordered.iter().any(|line| decoder.verdict(line) == Verdict::Right) {
                return None;
            }
            let line = *ordered.first().unwrap_or(written);
            // In an order that is not the listing's, almost any word is one that the tables lack.
            let is_untold = |line: Line| decoder.verdict(&line) == Verdict::Untold;
            let likely = Vec::from_iter(likeliest.iter().filter_map(|&order| written.in_order(order)));
            if likely.iter().copied().any(is_untold) || likely.is_empty() && is_untold(line) {
                return None;
            }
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
    /// The group of orders in which the most words are those of their mnemonics, or else instructions at all.
    fn orders_of(&self, lines: &[Line], code: &str) -> &'static [Order] {
        let score = |orders: &&&[Order]| {
            let misfit = |line: Line| match self.allows(&line) {
                true => 0,
                false => 1 + usize::from(!self.is_x86() && self.decode(line.word, line.bits).is_none()),
            };
            let least =
                |line: &Line| orders.iter().filter_map(|&order| line.in_order(order)).map(misfit).min();
            let misfits: usize = lines.iter().take(SAMPLE).map(|line| least(line).unwrap_or(2)).sum();
            // One line that would be right in 16-bit code is more likely a mistake.
            misfits + usize::from(orders[0] == Order::X86(16) && !code.contains(".code16"))
        };
        self.orders().iter().min_by_key(score).unwrap_or(&self.orders()[0])
    }

    /// The orders of a group that the most words are in.
    fn likeliest_of(&self, orders: &[Order], lines: &[Line]) -> Vec<Order> {
        let ambiguous =
            lines.iter().take(SAMPLE).filter(|line| orders.iter().all(|&it| line.in_order(it).is_some()));
        let score = |order: Order| {
            ambiguous.clone().filter_map(|line| line.in_order(order)).filter(|line| self.allows(line)).count()
        };
        let scored = Vec::from_iter(orders.iter().map(|&order| (score(order), order)));
        let best = scored.iter().map(|scored| scored.0).max();
        scored.into_iter().filter(|scored| Some(scored.0) == best).map(|scored| scored.1).collect()
    }

    /// Whether the word may stand beside the mnemonic.
    fn allows(&self, line: &Line) -> bool {
        match self.compared(line) {
            Some(statement) => !statement.own_readings().is_empty(),
            None => self.fitting(line).next().is_some(),
        }
    }

    fn verdict(&self, line: &Line) -> Verdict {
        if let Some(statement) = self.compared(line) {
            return statement.verdict();
        }
        let Some(fixed) = self.fitting(line).map(|pattern| pattern.mask).reduce(|all, mask| all | mask)
        else {
            return Verdict::OtherInstruction;
        };
        let mnemonic = &line.mnemonic.to_lowercase();
        if self.operands_agree(&Line { mnemonic, ..*line }, fixed) {
            Verdict::Right
        } else {
            Verdict::OtherOperands
        }
    }

    /// The patterns of the line's mnemonic that its word fits.
    fn fitting(&self, line: &Line) -> impl Iterator<Item = &Pattern> {
        let mnemonic = line.mnemonic.to_lowercase();
        let further = self.with_immediate.get(&mnemonic).filter(|_| ends_in_number(line.operands));
        let patterns = self.mnemonics.get(&mnemonic).into_iter().chain(further).flatten();
        patterns.filter(|pattern| pattern.fits(line.word, line.bits))
    }

    /// The message and help for a line that is wrong.
    fn judge(&self, line: &Line, set: &str) -> Option<(String, Option<Help>)> {
        let Line { word, bits, mnemonic, written, operands, .. } = *line;
        if self.verdict(line) == Verdict::OtherOperands {
            let actual = self.disassemble(word, bits, &mnemonic.to_lowercase())?;
            return Some((
                format!("`{written}` encodes `{actual}`, not `{mnemonic} {}`", squeeze(operands)),
                None,
            ));
        }
        let patterns = match self.syntax {
            Some(_) => self.meant(line).iter().map(|reading| reading.pattern()).collect(),
            None => self.mnemonics.get(&mnemonic.to_lowercase()).cloned().unwrap_or_default(),
        };
        if patterns.is_empty() && !line.is_certain {
            return None;
        }
        let actual = self.decode(word, bits);
        let message = match actual {
            // One page may hold several mnemonics, as that of `b.cond` does.
            Some(actual) if self.meant(line).iter().any(|reading| reading.name == actual) => {
                let actual = self.disassemble(word, bits, mnemonic).unwrap_or(actual.into());
                format!("`{written}` encodes `{actual}`, not `{}`", squeeze(line.statement))
            }
            Some(actual) => format!("`{written}` encodes `{actual}`, not `{mnemonic}`"),
            None => format!("`{written}` is not `{mnemonic}`, nor any other instruction of `{set}`"),
        };
        if patterns.is_empty() {
            let known = self.mnemonics.keys().map(String::as_str);
            let nearest = did_you_mean(mnemonic, actual).or_else(|| did_you_mean(mnemonic, known));
            return Some((
                message,
                nearest.or(Some(format!("`{set}` has no instruction `{mnemonic}`").into())),
            ));
        }
        if self.is_x86() || patterns[0].bits == 0 {
            return Some((message, None));
        }
        let swapped = word.swap_bytes() >> (u128::BITS - bits);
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
}

fn ends_in_number(code: &str) -> bool {
    let last = code.rsplit_once(',').map_or("", |(_, last)| last.trim_start());
    last.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '%'))
}
