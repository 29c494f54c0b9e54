//! Other ways to write instructions: `InstAlias` and `MnemonicAlias` records, and what a printer's C++ adds.

use rustc_hash::FxHashMap;

use super::asm_string::{Piece, pieces};
use super::features::Needs;
use super::instruction::{Instruction, Slot};
use super::registers::{name_of, number_of};
use super::{Target, is_listed, x86};
use crate::isa::assembly::{Part, Run, Standing, mask_of, scatter};
use crate::kinds::tablegen::dump::{Dump, Record};
use crate::kinds::tablegen::json::Value;
use bindery_base::order::natural;

/// The aliases that a printer's C++ writes, by the family and the start of the names of their instructions' records.
/// One that ends in `$operands` is taken in listings, and has no page.
const PRINTED: &[(&str, &str, &[&str])] = &[
    (
        "aarch64",
        "UBFM",
        &["lsl $Rd, $Rn, #$shift", "ubfx $Rd, $Rn, #$lsb, #$width", "ubfiz $Rd, $Rn, #$lsb, #$width"],
    ),
    ("aarch64", "SBFM", &["sbfx $Rd, $Rn, #$lsb, #$width", "sbfiz $Rd, $Rn, #$lsb, #$width"]),
    (
        "aarch64",
        "BFM",
        &["bfi $Rd, $Rn, #$lsb, #$width", "bfxil $Rd, $Rn, #$lsb, #$width", "bfc $Rd, #$lsb, #$width"],
    ),
    (
        "aarch64",
        "SYSxt",
        &["at $op, $Rt", "dc $op, $Rt", "ic $op, $Rt", "ic $op", "tlbi $op, $Rt", "tlbi $op"],
    ),
    ("aarch64", "SYSxt", &["cfp rctx, $Rt", "dvp rctx, $Rt", "cpp rctx, $Rt"]),
    ("aarch64", "SYSPxt", &["tlbip $operands"]),
    ("aarch64", "PRFMroX", &["rprfm $operands"]),
    ("arm", "STR_PRE_IMM", &["push$p \\{$Rt\\}"]),
    ("arm", "tADR", &["add$p $operands"]),
    ("arm", "t2LS", &["mov$s$p $operands"]),
    ("arm", "t2ASR", &["mov$s$p $operands"]),
    ("arm", "t2ROR", &["mov$s$p $operands"]),
    ("arm", "t2RRX", &["mov$s$p $operands"]),
    ("arm", "LDR_POST_IMM", &["pop$p \\{$Rt\\}"]),
    ("ppc", "gBCat", &["bc$at $operands"]),
    ("ppc", "gBCAat", &["bca$at $operands"]),
    ("ppc", "gBCLat", &["bcl$at $operands"]),
    ("ppc", "gBCLAat", &["bcla$at $operands"]),
];

/// An instruction with some of its operands given.
struct Alias<'a> {
    /// The instruction, with the alias's operands and the narrower pattern.
    narrowed: Instruction<'a>,
    /// What the alias puts for each operand of the instruction, by its name.
    arguments: FxHashMap<&'a str, Vec<Argument<'a>>>,
    /// Whether the pattern has no words but the alias's.
    is_exact: bool,
}

enum Argument<'a> {
    Fixed(String),
    /// The name of one of the alias's own operands.
    Operand(&'a str),
}

impl<'a> Target<'a> {
    pub(super) fn add_aliases(&mut self, instructions: &FxHashMap<&'a str, Instruction<'a>>) {
        let mut records: Vec<Record> = self.dump.instances("InstAlias").collect();
        // Plain names that a disassembler prints are the first to have pages.
        records.sort_by(|one, other| {
            let is_printed = |record: &Record| record.number("EmitPriority") > 0;
            let key = |record: &Record| {
                (
                    record.raw("AsmString").split(['\t', ' ']).take(1).any(|head| head.contains('.')),
                    !is_printed(record),
                )
            };
            key(one).cmp(&key(other)).then(natural(one.name, other.name))
        });
        for record in records.into_iter().filter(|record| !record.raw("AsmString").trim().is_empty()) {
            if let Some(base) = record.value("ResultInst").def().and_then(|name| instructions.get(name)) {
                let alias = self.narrow(base, record.value("ResultInst").arguments());
                self.add_alias(
                    record,
                    record.raw("AsmString"),
                    base,
                    alias,
                    record.number("EmitPriority") > 0,
                );
            }
        }
        self.add_long_names(instructions);
        let mut bases: Vec<&Instruction> =
            instructions.values().filter(|base| is_listed(base.record)).collect();
        bases.sort_by_key(|base| base.record.name);
        for base in bases {
            let family = &*self.printer.family;
            let rows = PRINTED.iter().filter(|row| row.0 == family && base.record.name.starts_with(row.1));
            let mut strings: Vec<_> = rows
                .flat_map(|row| row.2)
                .map(|string| ((*string).to_owned(), !string.ends_with("$operands")))
                .collect();
            strings.extend(
                (family == "x86")
                    .then(|| x86::other_line(base.record))
                    .flatten()
                    .map(|string| (string, false)),
            );
            for (string, is_printed) in strings {
                let alias =
                    Alias { narrowed: base.aliased(), arguments: FxHashMap::default(), is_exact: false };
                self.add_alias(base.record, &string, base, alias, is_printed);
            }
        }
    }

    /// A disassembler prints a compressed instruction as the one that it is short for, or as an alias of that.
    fn add_long_names(&mut self, instructions: &FxHashMap<&'a str, Instruction<'a>>) {
        let aliases: Vec<Record> = self.dump.instances("InstAlias").collect();
        for pair in self.dump.instances("CompressPat") {
            let [long, short] = ["Input", "Output"].map(|field| instructions.get(pair.value(field).def()?));
            let (Some(long), Some(short)) = (long, short) else { continue };
            let aliases =
                aliases.iter().filter(|alias| alias.value("ResultInst").def() == Some(long.record.name));
            for record in aliases.chain([&long.record]) {
                let mnemonic = record.raw("AsmString").split_whitespace().next().unwrap_or_default();
                let spelling = self.printer.spell(&format!("{mnemonic} $operands"), short);
                self.add_reading(spelling, short, &Needs::default(), Standing::Synonym);
            }
        }
    }

    fn add_alias(
        &mut self,
        record: Record<'a>,
        string: &str,
        base: &Instruction<'a>,
        alias: Alias<'a>,
        is_printed: bool,
    ) {
        let mut spelling = self.printer.spell(string, &alias.narrowed);
        let needs = Needs::of([base.record, record]);
        let base_name = self.printer.spell(base.record.raw("AsmString"), base).name;
        // Such an alias only spells a mnemonic another way, as Apple's `ld4.16b` does.
        let stem =
            spelling.name.split_once('.').map(|(stem, _)| stem).filter(|stem| self.names.contains(*stem));
        let is_respelling = stem.is_some() && self.printer.family == "aarch64"
            || !is_printed
                && (stem.is_some() || spelling.name == base_name || record.name == base.record.name);
        if is_respelling {
            let own = stem.filter(|_| spelling.name != base_name).map(String::from);
            spelling.name = own.unwrap_or(base_name);
        } else {
            let mut form = self.form(&spelling, &alias.narrowed, &needs, self.places.of(record));
            form.base = Some(base_name);
            let expansion = self.expansion(base, &alias);
            form.details
                .iter_mut()
                .for_each(|details| (details.expansion, details.is_minor) = (expansion.clone(), !is_printed));
            self.add_form(form);
        }
        spelling.lines.extend(self.commuted(string, base, &alias));
        // A search can show only an alias whose every operand it can write.
        let is_whole = spelling.lines.iter().take(1).flatten().all(|part| !matches!(part, Part::Unknown(..)));
        let standing = if is_printed && !is_respelling && alias.is_exact && is_whole {
            Standing::Alias
        } else {
            Standing::Synonym
        };
        self.add_reading(spelling, &alias.narrowed, &needs, standing);
    }

    /// The line with its two registers exchanged, for an alias such as `btst`, which keeps only the flags of an `and`.
    fn commuted(&mut self, string: &str, base: &Instruction<'a>, alias: &Alias<'a>) -> Vec<Vec<Part>> {
        let mut exchanged = alias.narrowed.clone();
        let is_commutative =
            base.record.raw("AsmString").starts_with("and") && self.printer.family != "aarch64";
        match &mut exchanged.slots[..] {
            [one, other]
                if is_commutative
                    && one.type_name() == other.type_name()
                    && !one.is_written
                    && !other.is_written =>
            {
                std::mem::swap(&mut one.name, &mut other.name);
                self.printer.spell(string, &exchanged).lines
            }
            _ => Vec::new(),
        }
    }

    /// Pairs the arguments of a `ResultInst` with the instruction's operands, as LLVM's `CodeGenInstAlias` does.
    fn narrow(&self, base: &Instruction<'a>, arguments: &'a [(Value, Box<str>)]) -> Alias<'a> {
        let narrowed = Instruction { slots: Vec::new(), ..base.aliased() };
        let mut alias = Alias { narrowed, arguments: FxHashMap::default(), is_exact: true };
        let mut arguments = arguments.iter().peekable();
        for slot in &base.slots {
            // A tied operand is left out, unless it has a class of its own.
            if let Some(output) =
                slot.tied_to.map(|at| &base.slots[at]).filter(|output| output.type_name() == slot.type_name())
            {
                let same =
                    alias.arguments.get(output.name).into_iter().flatten().map(|argument| match argument {
                        Argument::Fixed(text) => Argument::Fixed(text.clone()),
                        Argument::Operand(name) => Argument::Operand(name),
                    });
                alias.arguments.insert(slot.name, same.collect());
                continue;
            }
            let next = arguments.peek().and_then(|(value, _)| self.dump.record(value));
            let is_whole = slot.parts.len() < 2
                || next.is_some_and(|next| !next.value("MIOperandInfo").arguments().is_empty());
            let targets = if is_whole { std::slice::from_ref(slot) } else { &slot.parts };
            let given = targets.iter().zip(arguments.by_ref().take(targets.len()));
            let given = given.map(|(target, (value, name))| {
                let target = Slot { is_read: slot.is_read, is_written: slot.is_written, ..target.clone() };
                // Where the registers have no numbers, the word does not tell which of them an alias fixes.
                let is_unnumbered = name.is_empty() && self.printer.registers.is_unnumbered(&target);
                let target = if is_unnumbered { Slot { runs: Vec::new(), ..target } } else { target };
                alias.give(target, self.dump.record(value), value, name)
            });
            let given = given.collect();
            alias.arguments.insert(slot.name, given);
        }
        let encoding = &mut alias.narrowed.encoding;
        let fixed = encoding.pattern.mask;
        encoding.operands.retain(|field| fixed >> field.low & 1 == 0);
        alias
    }

    /// The instruction's line with the alias's operands in it.
    fn expansion(&mut self, base: &Instruction<'a>, alias: &Alias<'a>) -> String {
        let mut text = String::new();
        for piece in pieces(base.record.raw("AsmString"), usize::from(self.printer.family == "x86")) {
            let name = match &piece {
                Piece::Text(own) => {
                    text += own;
                    continue;
                }
                Piece::Operand(name, _) => name,
            };
            let Some(slot) = base.slot(name) else { continue };
            let own = self.printer.print(slot, base);
            let given = alias.arguments.get(slot.name).map_or(&[][..], Vec::as_slice);
            let mut shown = given.iter().map(|argument| match argument {
                Argument::Fixed(value) => (value.clone(), value.clone()),
                Argument::Operand(name) => {
                    let printed =
                        alias.narrowed.slot(name).map(|slot| self.printer.print(slot, &alias.narrowed));
                    // The instruction gets another number than the alias was given, such as its negation.
                    let is_altered = alias.narrowed.slot(name).is_some_and(|own| {
                        own.type_name() != slot.type_name()
                            && self.printer.class(slot).is_none()
                            && given.len() == 1
                    });
                    printed.map_or_else(Default::default, |printed| {
                        (printed.name + if is_altered { "′" } else { "" }, printed.syntax)
                    })
                }
            });
            text += &match (shown.next(), given.len()) {
                (None, _) => own.syntax,
                (Some((name, _)), 1)
                    if own.syntax.starts_with("{,") && matches!(given[0], Argument::Fixed(_)) =>
                {
                    own.syntax.trim_matches(['{', '}']).replacen(&own.name, &name, 1)
                }
                (Some((name, _)), 1) => own.syntax.replacen(&own.name, &name, 1),
                // A further part that is fixed has its default value.
                (Some((_, first)), _) => {
                    let rest =
                        shown.zip(&given[1..]).filter(|(_, given)| matches!(given, Argument::Operand(_)));
                    rest.fold(first, |all, ((_, part), _)| {
                        if part.starts_with(['{', ',']) { all + &part } else { format!("{all}, {part}") }
                    })
                }
            };
        }
        text
    }
}

impl<'a> Alias<'a> {
    /// Gives an operand of the instruction a fixed value, or makes it one of the alias's own.
    fn give(
        &mut self,
        slot: Slot<'a>,
        record: Option<Record<'a>>,
        value: &Value,
        name: &'a str,
    ) -> Argument<'a> {
        let is_plain = slot.method("EncoderMethod").is_empty();
        let pattern = &mut self.narrowed.encoding.pattern;
        if name.is_empty() {
            let register = record.filter(|record| record.is("Register"));
            let number = register.map(|register| number_of(register).into()).or(value.number());
            // Whatever a program does to encode a number that it scales, it leaves zero as it is.
            let is_scaled = slot.type_name().contains("imm") && slot.type_name().starts_with(['s', 'u']);
            match number.filter(|&number| !slot.runs.is_empty() && (is_plain || number == 0 && is_scaled)) {
                Some(number) => *pattern = pattern.narrowed(mask_of(&slot.runs), scatter(&slot.runs, number)),
                None => self.is_exact = false,
            }
            return Argument::Fixed(
                register.map(name_of).or(number.map(|number| number.to_string())).unwrap_or_default(),
            );
        }
        if let Some(first) = self.narrowed.slots.iter_mut().find(|first| first.name == name) {
            (first.is_read, first.is_written) =
                (first.is_read | slot.is_read, first.is_written | slot.is_written);
            match (&first.runs[..], &slot.runs[..]) {
                ([one], [other]) if one.width == other.width && pattern.tied.is_none() => {
                    pattern.tied = Some((mask_of(&[*one]), mask_of(&[*other])));
                }
                _ => self.is_exact = false,
            }
            return Argument::Operand(name);
        }
        // A type of the alias's own may stand for another number, as a negated one does.
        let is_register = |record: Record| record.is("RegisterClass") || record.is("RegisterOperand");
        let is_same = record.is_none_or(|record| {
            record.name == slot.type_name()
                || is_plain && is_register(record) && record.raw("EncoderMethod").is_empty()
                || record.raw("PrintMethod") == "printInverseCondCode"
        });
        self.is_exact &= is_same;
        let runs: Vec<Run> = if is_same { slot.runs } else { Vec::new() };
        let parts = if is_same {
            slot.parts
        } else {
            slot.parts.iter().map(|part| Slot { record: part.record, ..Slot::default() }).collect()
        };
        let (record, is_unplaced) = (record.or(slot.record), slot.is_unplaced && is_same);
        self.narrowed.slots.push(Slot { name, record, runs, parts, is_unplaced, tied_to: None, ..slot });
        Argument::Operand(name)
    }
}

/// The mnemonics that each further one stands for.
pub fn synonyms(dump: &Dump, family: &str) -> FxHashMap<String, Vec<String>> {
    let listed =
        dump.instances("MnemonicAlias").map(|alias| (alias.raw("FromMnemonic"), alias.raw("ToMnemonic")));
    let mut synonyms = FxHashMap::<_, Vec<_>>::default();
    for (from, to) in listed.chain(x86::SYNONYMS.iter().copied().filter(|_| family == "x86")) {
        synonyms.entry(from.to_lowercase()).or_default().push(to.to_lowercase());
    }
    synonyms
}
