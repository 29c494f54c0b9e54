//! x86's records have no `Inst`. Their opcode, form and prefixes make a pattern, and the notation of the manuals.

use super::instruction::{Instruction, Slot};
use super::printing::{Printed, Printer, listed};
use crate::isa::Pattern;
use crate::isa::assembly::{Extent, Part, Run, mask_of, scatter};
use crate::isa::x86 as word;
use crate::kinds::tablegen::dump::Record;

const CONDITIONS: &str =
    "o no b/c/nae ae/nb/nc e/z ne/nz be/na a/nbe s ns p/pe np/po l/nge ge/nl le/ng g/nle";
/// Each table of opcodes: its record, its number, and the bytes that select it without VEX.
const MAPS: &[(&str, u8, &str)] = &[
    ("OB", 0, ""),
    ("TB", 1, "0F"),
    ("T8", 2, "0F 38"),
    ("TA", 3, "0F 3A"),
    ("T_MAP4", 4, "MAP4"),
    ("T_MAP5", 5, "MAP5"),
    ("T_MAP6", 6, "MAP6"),
    ("T_MAP7", 7, "MAP7"),
    ("XOP8", 8, "08"),
    ("XOP9", 9, "09"),
    ("XOPA", 10, "0A"),
    ("ThreeDNow", word::THREE_D_NOW, "0F 0F"),
];
/// The manuals' names for registers, by the start of their class's name.
const CLASSES: &[(&str, &str)] = &[
    ("GR8", "r8"),
    ("GR16", "r16"),
    ("GR32", "r32"),
    ("GR64", "r64"),
    ("VR64", "mm"),
    ("VR128", "xmm"),
    ("FR", "xmm"),
    ("VR256", "ymm"),
    ("VR512", "zmm"),
    ("VK", "k"),
    ("SEGMENT", "Sreg"),
    ("CONTROL", "CRn"),
    ("DEBUG", "DRn"),
    ("RST", "st(i)"),
    ("BND", "bnd"),
    ("TILE", "tmm"),
];
/// GNU's names for mnemonics, where LLVM has no `MnemonicAlias`.
pub const SYNONYMS: &[(&str, &str)] = &[
    ("fclex", "fnclex"),
    ("finit", "fninit"),
    ("fsave", "fnsave"),
    ("fstcw", "fnstcw"),
    ("fstenv", "fnstenv"),
    ("fstsw", "fnstsw"),
    ("icebp", "int1"),
    ("jmpw", "jmp"),
    ("xchg", "nop"),
    ("xlat", "xlatb"),
];

fn name_in<'a>(record: Record<'a>, field: &str) -> &'a str {
    record.value(field).def().unwrap_or("")
}

/// The bytes of immediates that follow the opcode and the address, and the manuals' codes for them.
fn immediates(record: Record) -> (i64, String) {
    let kind = name_in(record, "ImmT");
    let bits: i64 = kind.trim_matches(char::is_alphabetic).parse().unwrap_or(0).clamp(0, 64);
    let size = ["", "b", "w", "", "d", "", "", "", "o"][bits as usize / 8];
    let (further, code) = match name_in(record, "Form") {
        "RawFrmImm8" => (1, format!(" i{size} ib")),
        "RawFrmImm16" => (2, format!(" {}", if bits == 16 { "cd" } else { "cp" })),
        "RawFrmMemOffs" => (0, String::new()),
        _ if bits == 0 => (0, String::new()),
        _ if kind == "Imm8Reg" => (0, " /is4".into()),
        _ => (0, format!(" {}{size}", if kind.ends_with("PCRel") { 'c' } else { 'i' })),
    };
    (bits / 8 + further, code)
}

/// Gives an instruction its pattern and its opcode as text.
pub fn encode(instruction: &mut Instruction) {
    let record = instruction.record;
    let (form, opcode) = (name_in(record, "Form"), record.number("Opcode") as i64 & 0xff);
    let map = MAPS.iter().find(|map| map.0 == name_in(record, "OpMap"));
    let Some(&(_, map, escape)) = map.filter(|_| form != "Pseudo" && !record.is_set("isPseudo")) else {
        return;
    };
    let mut fields = vec![(word::MAP, map.into())];
    let prefixes = prefixes(record, escape, &mut fields);
    let (length, immediates) = immediates(record);
    let has_class = |start: &str| instruction.slots.iter().any(|slot| slot.type_name().starts_with(start));

    let (field, plus) = match form {
        "AddRegFrm" if has_class("GR8") => (word::OPCODE_BUT_REGISTER, "+rb"),
        "AddRegFrm" if has_class("GR16") => (word::OPCODE_BUT_REGISTER, "+rw"),
        "AddRegFrm" => (word::OPCODE_BUT_REGISTER, "+rd"),
        _ if form.contains("CC") => (word::OPCODE_BUT_CONDITION, "+cc"),
        _ => (word::OPCODE, ""),
    };
    fields.push((field, opcode));
    let modrm = match form.strip_prefix("MRM") {
        Some(rest)
            if let Some(byte) =
                rest.strip_prefix('_').and_then(|byte| i64::from_str_radix(byte, 16).ok()) =>
        {
            fields.push((word::MODRM, byte));
            format!(" {byte:02X}")
        }
        Some(rest) => {
            let is_memory = rest.contains("Mem") || rest.get(1..2) == Some("m");
            fields.push((word::IS_MEMORY, is_memory.into()));
            let digit = rest.get(..1).and_then(|digit| digit.parse::<i64>().ok());
            fields.extend(digit.map(|digit| (word::MODRM_REG, digit)));
            match digit {
                Some(digit) if has_class("RST") => format!(" {:02X}+i", 0xc0 + 8 * digit),
                Some(digit) => format!(" /{digit}"),
                None => (if rest.starts_with('X') { " /0" } else { " /r" }).into(),
            }
        }
        None => String::new(),
    };
    fields.push((if modrm.is_empty() { word::AFTER_OPCODE } else { word::AFTER_ADDRESS }, length));

    let narrow = |pattern: Pattern, (run, value): (Run, i64)| {
        pattern.narrowed(mask_of(&[run]), scatter(&[run], value))
    };
    instruction.encoding.pattern =
        fields.into_iter().fold(Pattern { bits: word::BITS, ..Pattern::default() }, narrow);
    instruction.opcode = match map {
        word::THREE_D_NOW => format!("{prefixes}/r {opcode:02X}"),
        _ => format!("{prefixes}{opcode:02X}{plus}{modrm}{immediates}"),
    };
}

/// What stands before the opcode. It adds what that fixes to `fields`.
fn prefixes(record: Record, escape: &str, fields: &mut Vec<(Run, i64)>) -> String {
    let schemes = ["EncNormal", "EncVEX", "EncXOP", "EncEVEX"];
    let scheme = schemes.iter().position(|scheme| *scheme == name_in(record, "OpEnc")).unwrap_or(0);
    let (prefix, size) = (name_in(record, "OpPrefix"), name_in(record, "OpSize"));
    let w = match record.number("VEX_WPrefix") {
        _ if record.is_set("IgnoresW") || record.is_set("IgnoresVEX_W") => None,
        2 => None,
        old => Some(
            old % 2 == 1
                || ["hasREX_W", "hasREX_WPrefix", "HasVEX_W"].iter().any(|field| record.is_set(field)),
        ),
    };
    fields.push((word::SCHEME, scheme as i64));
    let mandatory = [("PD", word::HAS_66, "66"), ("XS", word::HAS_F3, "F3"), ("XD", word::HAS_F2, "F2")];
    for (name, field, _) in mandatory {
        let is_excluded =
            scheme > 0 || prefix == "PS" && (name != "PD" || size == "OpSizeFixed" && w != Some(true));
        fields.extend((prefix == name || is_excluded).then_some((field, (prefix == name).into())));
    }
    let byte = mandatory.iter().find(|known| known.0 == prefix).map(|known| known.2);
    if scheme == 0 {
        let is_jump = record.is_set("isCall") || record.is_set("isBranch") || record.is_set("isReturn");
        // In 64-bit mode these have wide operands with or without `W`.
        let is_wide = is_jump || record.records("Uses").any(|register| register.name == "RSP");
        fields.extend(
            ["OpSize32", "OpSize16"]
                .iter()
                .position(|own| *own == size)
                .map(|at| (word::HAS_16_BIT_OPERANDS, at as i64)),
        );
        fields.extend(
            (w == Some(true) || size == "OpSize32" && !is_wide)
                .then_some((word::W, (w == Some(true)).into())),
        );
        let byte = byte.or((prefix == "PS" && size == "OpSizeFixed").then_some("NP"));
        let rex = (w == Some(true)).then_some(if byte.is_some() { "REX.W" } else { "REX.W +" });
        return [byte, rex, Some(escape)]
            .into_iter()
            .flatten()
            .filter(|part| !part.is_empty())
            .map(|part| format!("{part} "))
            .collect();
    }
    let length = usize::from(record.is_set("hasVEX_L")) + 2 * usize::from(record.is_set("hasEVEX_L2"));
    // Between registers, EVEX's bit `b` turns the length into a mode of rounding.
    let rounds = record.is_set("hasEVEX_B") && !name_in(record, "Form").contains("Mem");
    let is_ignored = record.is_set("ignoresVEX_L");
    fields.extend((!is_ignored && !rounds).then_some((word::VECTOR_LENGTH, length as i64)));
    fields.extend(w.map(|w| (word::W, w.into())));
    let length = if is_ignored { "LIG" } else { ["128", "256", "512", "512"][length] };
    let w = w.map_or("WIG", |w| if w { "W1" } else { "W0" });
    let parts = [Some(&schemes[scheme][3..]), Some(length), byte, Some(&escape.replace(' ', "")), Some(w)]
        .map(|part| part.map(String::from));
    Vec::from_iter(parts.into_iter().flatten()).join(".") + " "
}

/// An operand as the manuals name it. Only its kind is compared with a listing's.
pub fn print<'a>(printer: &mut Printer<'a>, slot: &Slot<'a>, instruction: &Instruction) -> Printed {
    if let Some((class, ..)) = printer.class(slot) {
        let name = CLASSES.iter().find(|known| class.starts_with(known.0)).map_or(class, |known| known.1);
        // These operands also take the other width of their register, or print `st` for the first.
        let is_loose =
            slot.type_name().contains("orGR") || class.starts_with("RST") || class.ends_with("PAIR");
        return match printer.register(slot, name).filter(|_| !is_loose) {
            Some(part) => Printed::new(name, "@", vec![part]),
            None => Printed::new(name, "@", vec![Part::Unknown(name.into(), Extent::Anything)]),
        };
    }
    if slot.method("PrintMethod") == "printCondCode" {
        let runs =
            if name_in(instruction.record, "Form").contains("CC") { &[word::CONDITION][..] } else { &[] };
        return Printed::new("cc", "@", vec![listed(runs, printer.list_of("cc", CONDITIONS))]);
    }
    let class = slot
        .record
        .and_then(|record| record.record("ParserMatchClass"))
        .map_or("", |class| class.raw("Name"));
    let last_number = |text: &str| {
        text.rsplit(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()).unwrap_or("").to_owned()
    };
    let (name, extent) = match slot.type_name() {
        "AVX512RC" => ("{er}".into(), Extent::Value),
        _ if class.starts_with("AbsMem") => {
            (format!("rel{}", last_number(name_in(instruction.record, "ImmT"))), Extent::Value)
        }
        _ if class.starts_with("MemOffs") => (format!("moffs{}", last_number(class)), Extent::Address),
        _ if class.contains("_RC") => ("vm".into(), Extent::Address),
        _ if !slot.parts.is_empty() => (format!("m{}", last_number(class)), Extent::Address),
        name if name.contains("imm") => (format!("imm{}", last_number(name)), Extent::Value),
        _ => (slot.name.into(), Extent::Value),
    };
    Printed::new(&name, "@", vec![Part::Unknown(name.clone(), extent)])
}

/// A line that disassemblers write and no record gives: a shift by one with its `1`, a far jump as `jmp`, or a
/// comparison of vectors with the condition in its mnemonic, such as `cmpeqps`.
pub fn other_line(record: Record) -> Option<String> {
    if name_in(record, "OpMap") == "OB" && matches!(record.number("Opcode"), 0xd0 | 0xd1) {
        let (mnemonic, operand) = record.raw("AsmString").split_once('\t')?;
        return Some(format!("{mnemonic}\t{{1, {operand}|{operand}, 1}}"));
    }
    let mnemonic = record.raw("AsmString").split(['\t', ' ', '{']).next()?;
    if name_in(record, "Form") == "RawFrmImm16" {
        return Some(format!("{}\t$operands", mnemonic.strip_prefix('l')?));
    }
    let stem = ["cmp", "vcmp", "vpcmp", "vpcom"].into_iter().find(|stem| mnemonic.starts_with(stem))?;
    let ending = &mnemonic[stem.len()..];
    let is_vector =
        name_in(record, "ImmT") == "Imm8" && name_in(record, "OpMap") != "OB" && ending.len() <= 4;
    (is_vector && !ending.contains('$')).then(|| format!("{stem}${{condition}}{ending}\t$operands"))
}
