//! What AArch64's printer does in C++: its kinds of operand, by their `PrintMethod`.

use super::instruction::Slot;
use super::printing::{CONDITIONS, Printed, Printer, SYSTEM_REGISTERS, listed, shifted};
use crate::isa::assembly::{Extent, List, Operand, Part, Run, Style, mask_of};

const EXTENSIONS: &str = "uxtb, uxth, uxtw, uxtx, sxtb, sxth, sxtw, sxtx, lsl";

fn text(text: &str) -> Part {
    Part::Text(text.into())
}

pub fn print<'a>(printer: &mut Printer<'a>, slot: &Slot<'a>) -> Option<Printed> {
    let method = slot.method("PrintMethod");
    let (method, arguments) = method.split_once('<').unwrap_or((method, ""));
    let arguments: Vec<&str> = arguments.split(',').map(|text| text.trim_matches([' ', '\'', '>'])).collect();
    let argument = |at: usize| arguments.get(at).copied().unwrap_or("");
    let lanes = |suffix: &str| if matches!(suffix, "" | "0") { String::new() } else { format!(".{suffix}") };
    let is_plain = slot.method("EncoderMethod").is_empty() && !slot.runs.is_empty();
    let name = slot.name;
    Some(match method {
        "printVRegOperand" => {
            let name = printer.register_name(slot, Some('v'));
            let values =
                format!("v0…v{}", printer.registers.class_of(slot.record?)?.1.members.len().max(1) - 1);
            Printed { values, ..Printed::new(&name, "@", vec![vector(printer, slot, 'v', 0)?]) }
        }
        "printSVERegOp" => register(printer, slot, &lanes(argument(0))),
        "printPostIncOperand" => register(printer, slot, ""),
        "printRegWithShiftExtend" => {
            let amount = argument(1).parse::<u32>().ok()?.checked_ilog2()?.checked_sub(3)?;
            let extension = match (argument(0), argument(2), amount) {
                ("false", "x", 0) => String::new(),
                ("false", "x", _) => ", lsl".into(),
                (is_signed, width, _) => {
                    format!(", {}xt{width}", if is_signed == "true" { 's' } else { 'u' })
                }
            };
            let amount = if amount > 0 { format!(" #{amount}") } else { String::new() };
            register(printer, slot, &format!("{}{extension}{amount}", lanes(argument(3))))
        }
        "printTypedVectorList" => vector_list(
            printer,
            slot,
            &lanes(format!("{}{}", argument(0), argument(1)).trim_start_matches('0')),
        )?,
        "printShiftedRegister" | "printExtendedRegister" => {
            let [base, modifier] = &slot.parts[..] else { return None };
            let mut printed = register(printer, &Slot { name: "Rm", ..base.clone() }, "");
            let modifier = print(printer, modifier)?;
            printed.syntax += &modifier.syntax;
            printed.parts.extend(modifier.parts);
            printed
        }
        "printShifter" if is_plain => {
            let shifts = ["lsl", "lsr", "asr", "ror"]
                .map(|kind| (0..64).map(move |amount| format!(",_{kind}_#{amount}")));
            let list = printer
                .list_of("shift", &format!("/{}", Vec::from_iter(shifts.into_iter().flatten()).join(" ")));
            let (syntax, values) = match slot.type_name() {
                "movimm32_shift" => ("{, lsl #@}", "0, 16"),
                "movimm64_shift" => ("{, lsl #@}", "0, 16, 32, 48"),
                _ => ("{, shift #@}", ""),
            };
            Printed {
                values: values.into(),
                ..Printed::new("amount", syntax, vec![listed(&slot.runs, list)])
            }
        }
        "printShifter" => optional(
            "amount",
            if slot.type_name().starts_with("move_vec") { ", msl #@" } else { "{, lsl #@}" },
        ),
        "printArithExtend" => Printed { values: EXTENSIONS.into(), ..optional("extend", "{, @ #amount}") },
        "printZPRasFPR" => {
            let letter = "bhsdq"
                .chars()
                .nth(argument(0).parse::<u32>().ok()?.checked_ilog2()?.checked_sub(3)? as usize);
            let name = printer.register_name(slot, letter);
            Printed::new(&name, "@", vec![vector(printer, slot, letter?, 0)?])
        }
        "printMemExtend" => {
            let (width, amount) =
                (argument(0), argument(1).parse::<u32>().ok()?.checked_ilog2()?.checked_sub(3)?);
            let [plain, signed] = if width == "x" { ["lsl", "sxtx"] } else { ["uxtw", "sxtw"] };
            let names =
                format!("{plain}/{plain}_#0 {plain}_#{amount} {signed}/{signed}_#0 {signed}_#{amount}");
            let values = format!("{plain}, {signed}");
            Printed {
                values,
                ..Printed::new(
                    "extend",
                    &format!("@ {{#{amount}}}"),
                    vec![listed(&slot.runs, printer.list_of("extend", &names))],
                )
            }
        }
        "printAddSubImm" => {
            shifted_immediate(printer, slot).unwrap_or_else(|| Printed::unknown(name, "#@", Extent::Value))
        }
        "printImmScale" | "printUImm12Offset" => match argument(0).parse::<u32>() {
            Ok(scale) if scale.is_power_of_two() => printer.immediate(slot, scale.ilog2()),
            _ => Printed::unknown(name, "#@", Extent::Value),
        },
        "printImm" | "printImmHex" | "printSImm" => printer.immediate(slot, 0),
        // The word holds the negation of this distance.
        _ if slot.type_name() == "am_pauth_pcrel" => Printed::unknown("label", "@", Extent::Value),
        "printAlignedLabel" => label(slot, 2),
        _ if slot.type_name() == "adrplabel" => label(slot, 12),
        _ if slot.type_name() == "adrlabel" => label(slot, 0),
        "printCondCode" | "printInverseCondCode" => {
            let names: Vec<&str> = CONDITIONS.split(' ').collect();
            let flip = usize::from(method != "printCondCode");
            let list = printer
                .list_of("cond", &Vec::from_iter((0..names.len()).map(|at| names[at ^ flip])).join(" "));
            let values = names[..names.len() - 2 * flip].join(", ");
            Printed { values, ..Printed::new("cond", "@", vec![listed(&slot.runs, list)]) }
        }
        "printVectorIndex" if is_plain && arguments == [""] => {
            let operand = Operand { runs: slot.runs.clone(), ..Operand::default() };
            let values = format!("0…{}", (1_u64 << operand.width()) - 1);
            Printed {
                values,
                ..Printed::new("index", "[@]", vec![text("["), Part::Operand(operand), text("]")])
            }
        }
        "printVectorIndex" => Printed::new(
            "index",
            "[@]",
            vec![text("["), Part::Unknown("<index>".into(), Extent::Value), text("]")],
        ),
        "printMRSSystemRegister" | "printMSRSystemRegister" => {
            Printed::new(name, "@", vec![listed(&slot.runs, SYSTEM_REGISTERS)])
        }
        "printGPR64as32" => Printed::unknown(&printer.register_name(slot, Some('w')), "@", Extent::Anything),
        "printGPRSeqPairsClassOperand" => {
            Printed::unknown(&printer.register_name(slot, None), "@, @+1", Extent::Anything)
        }
        "printPredicateAsCounter" => Printed::unknown(name, "@", Extent::Anything),
        "printPrefetchOp" => Printed::unknown("prfop", "@", Extent::Value),
        "printSVEPattern" | "printBarrierOption" | "printSysCROperand" => {
            Printed::unknown(name, "@", Extent::Value)
        }
        _ if method.contains("Imm")
            || matches!(method, "printComplexRotationOp" | "printSIMDType10Operand") =>
        {
            Printed::unknown(name, "#@", Extent::Value)
        }
        _ => return None,
    })
}

/// A modifier that is left out when it does nothing.
fn optional(name: &str, syntax: &str) -> Printed {
    Printed::new(name, syntax, vec![Part::Unknown(format!(", <{name}>"), Extent::Value)])
}

fn register<'a>(printer: &mut Printer<'a>, slot: &Slot<'a>, suffix: &str) -> Printed {
    let (name, syntax) = (printer.register_name(slot, None), format!("@{suffix}"));
    match printer.register(slot, &name) {
        Some(register) => Printed::new(&name, &syntax, vec![register, text(suffix)]),
        None => Printed::unknown(&name, &syntax, Extent::Anything),
    }
}

/// The vector register that is `offset` after the operand's. They follow each other in a ring.
fn vector(printer: &mut Printer, slot: &Slot, letter: char, offset: u32) -> Option<Part> {
    let list = printer.add_list(&format!("{letter}+{offset}"), || {
        let names = (0..32).map(|number| (number, vec![format!("{letter}{}", (number + offset) % 32)]));
        List { label: letter.to_ascii_uppercase().into(), names: names.collect(), is_open: true }
    });
    let is_plain =
        slot.method("EncoderMethod").is_empty() && slot.runs.iter().all(|run| run.shift + run.width <= 5);
    Some(listed(if is_plain { &slot.runs } else { &[] }, list))
}

fn vector_list<'a>(printer: &mut Printer<'a>, slot: &Slot<'a>, suffix: &str) -> Option<Printed> {
    let count = printer.registers.class_of(slot.record?)?.1.tuple.clamp(1, 8) as u32;
    let letter = printer.class(slot)?.2.filter(|letter| matches!(letter, 'z' | 'p')).unwrap_or('v');
    let name = printer.register_name(slot, Some(letter));
    let names = (1..=count).map(|at| if at == 1 { format!("@{suffix}") } else { format!("@{at}{suffix}") });
    let syntax = format!("{{ {} }}", Vec::from_iter(names).join(", "));
    // The registers of SME's lists may be some way apart.
    if mask_of(&slot.runs).count_ones() != 5 || !slot.method("EncoderMethod").is_empty() {
        return Some(Printed::unknown(&name, &syntax, Extent::Anything));
    }
    let (mut parts, mut range) = (vec![text("{ ")], vec![text("{ ")]);
    for at in 0..count {
        let register = [vector(printer, slot, letter, at)?, text(suffix)];
        let is_last = at + 1 == count;
        parts.extend(register.iter().cloned().chain([text(if is_last { " }" } else { ", " })]));
        if at == 0 || is_last {
            range.extend(register.into_iter().chain([text(if is_last { " }" } else { "-" })]));
        }
    }
    Some(Printed {
        other_parts: if count > 1 { range } else { Vec::new() },
        ..Printed::new(&name, &syntax, parts)
    })
}

/// Twelve bits that the next one may shift. A programmer may write the shifted number.
fn shifted_immediate(printer: &mut Printer, slot: &Slot) -> Option<Printed> {
    let low = slot.runs.first().filter(|run| run.width > 12 && run.shift == 0)?.low;
    let (number, shift) = ([Run { low, width: 12, shift: 0 }], [Run { low: low + 12, width: 1, shift: 0 }]);
    let mut parts = |runs, names| {
        let operand = Operand { runs, ..Operand::default() };
        vec![text("#"), Part::Operand(operand), listed(&shift, printer.list_of("shift", names))]
    };
    let (usual, other_parts) =
        (parts(number.to_vec(), "/,_lsl_#0 ,_lsl_#12"), parts(shifted(&number, 12), "? "));
    Some(Printed { other_parts, values: "0…4095".into(), ..Printed::new("imm", "#@{, lsl #12}", usual) })
}

fn label(slot: &Slot, shift: u32) -> Printed {
    let operand =
        Operand { runs: shifted(&slot.runs, shift), is_signed: true, bias: 0, style: Style::Distance };
    let reach = 1_u64 << (operand.width() - 1);
    let (unit, size) = [("GiB", 30), ("MiB", 20), ("KiB", 10)]
        .into_iter()
        .find(|unit| reach >> unit.1 > 0)
        .unwrap_or(("B", 0));
    let values = format!("pc ± {} {unit}", reach >> size);
    Printed { values, ..Printed::new("label", "@", vec![text("#"), Part::Operand(operand)]) }
}
