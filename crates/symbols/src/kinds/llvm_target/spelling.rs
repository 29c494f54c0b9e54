//! An instruction's `AsmString` with its operands written in, in each of the assembler's syntaxes.

use super::asm_string::{Piece, pieces};
use super::instruction::{Instruction, Slot};
use super::printing::{Printed, Printer};
use crate::isa::FormOperand;
use crate::isa::assembly::{Extent, Operand, Part, Style};
use crate::isa::syntax::GAP;

/// An instruction or an alias, written out.
pub struct Spelling {
    /// The mnemonic of its page.
    pub name: String,
    pub other_names: Vec<String>,
    pub syntax: String,
    pub other_syntax: String,
    pub operands: Vec<FormOperand>,
    /// Each way to write it, the usual one first.
    pub lines: Vec<Vec<Part>>,
}

impl<'a> Printer<'a> {
    /// Writes out an `AsmString` whose operands are the instruction's.
    pub fn spell(&mut self, string: &str, instruction: &Instruction<'a>) -> Spelling {
        let (mut operands, mut lines, mut heads) = (Vec::new(), Vec::new(), Vec::new());
        let mut written = Vec::new();
        // x86's manuals use the second syntax, Intel's.
        let (count, is_x86) = (self.variants, self.family == "x86");
        for variant in (0..count).map(|at| if is_x86 { count - 1 - at } else { at }) {
            let pieces = pieces(string, variant);
            if written.contains(&pieces) {
                continue;
            }
            let (mut line, mut other) = (LineWriter::default(), LineWriter::default());
            let mut has_other = false;
            for (at, piece) in pieces.iter().enumerate() {
                let (name, is_modified) = match piece {
                    Piece::Text(text) => {
                        [&mut line, &mut other].into_iter().for_each(|line| line.text(text));
                        continue;
                    }
                    Piece::Operand(name, is_modified) => (name, *is_modified),
                };
                let slot = instruction.slot(name);
                // The field of Hexagon's `r1.new` says which instruction of the packet has written the register.
                let is_new =
                    matches!(pieces.get(at + 1), Some(Piece::Text(text)) if text.starts_with(".new"));
                let printed = match slot.filter(|_| !is_modified && !is_new) {
                    Some(slot) => self.print(slot, instruction),
                    None => Printed::unknown(name, "@", Extent::Anything),
                };
                let class = slot.and_then(|slot| self.registers.class_of(slot.record?)).map(|class| class.0);
                let is_optional = slot
                    .and_then(|slot| slot.record)
                    .is_some_and(|record| record.is("OperandWithDefaultOps"));
                let is_register = class.is_some() || line.syntax.is_empty();
                line.operand(&printed, &printed.parts, is_register, is_optional);
                has_other |= !printed.other_parts.is_empty();
                let parts =
                    if printed.other_parts.is_empty() { &printed.parts } else { &printed.other_parts };
                other.operand(&printed, parts, is_register, is_optional);
                let described = slot.filter(|_| written.is_empty()).map(|slot| self.describe(slot, printed));
                operands.extend(described.filter(|new| is_x86 || !operands.contains(new)));
            }
            lines.extend([line.parts].into_iter().chain(has_other.then_some(other.parts)));
            heads.push((line.name.to_lowercase(), line.syntax));
            written.push(pieces);
        }
        let (mut name, syntax) = heads.remove(0);
        if !name.starts_with(char::is_alphabetic) || name.contains('(') || syntax.contains(" = ") {
            name = name_of_expression(&written[0], instruction.record.name);
        }
        let other_syntax = heads.first().filter(|_| is_x86).map(|head| head.1.clone()).unwrap_or_default();
        let mut other_names: Vec<String> = heads.into_iter().map(|head| head.0).collect();
        other_names.extend(lines.iter().flat_map(|line| self.conditional_names(line)));
        other_names.retain(|other| *other != name && !other.is_empty());
        Spelling { name, other_names, syntax, other_syntax, operands, lines }
    }

    /// The mnemonics of a line such as `b.cond`, whose mnemonic has a condition that must be given.
    fn conditional_names(&self, line: &[Part]) -> Vec<String> {
        let [
            Part::Text(stem),
            Part::Operand(Operand { style: Style::Listed(list), .. }),
            Part::Text(ending),
            ..,
        ] = line
        else {
            return Vec::new();
        };
        let names = self.lists[*list].names.values().flatten();
        if stem == GAP || names.clone().any(String::is_empty) {
            return Vec::new();
        }
        names.map(|name| format!("{stem}{name}{}", ending.trim())).collect()
    }

    fn describe(&mut self, slot: &Slot<'a>, printed: Printed) -> FormOperand {
        let register = [slot].into_iter().chain(&slot.parts).find_map(|slot| self.class(slot));
        let (class, members, _) = register.unwrap_or_default();
        let mut fields: Vec<&str> = [slot].into_iter().chain(&slot.parts).map(|slot| slot.field).collect();
        fields.retain(|field| !field.is_empty());
        fields.dedup();
        let type_name = Some(slot.type_name()).filter(|name| !name.starts_with("anonymous_")).unwrap_or("");
        let values = [printed.values, members].into_iter().find(|values| !values.is_empty());
        let types = slot.record.and_then(|record| record.dump.named(class)?.records("RegTypes").next());
        FormOperand {
            name: printed.name,
            fields: fields.join(", "),
            class: class.into(),
            values: values.unwrap_or(type_name.into()),
            is_special: !class.is_empty() && !types.is_some_and(|kind| kind.name.starts_with('i')),
            is_read: slot.is_read && !class.is_empty(),
            is_written: slot.is_written,
        }
    }
}

/// The page of a line with no mnemonic is named after what it calls, as `add` in `$d = add($a,$b)`, or else after its
/// first word or its record.
fn name_of_expression(pieces: &[Piece], record: &str) -> String {
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
    let texts =
        pieces.iter().filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
    let words = texts.flat_map(|text| text.split_inclusive(is_mark));
    let mut words = words
        .filter(|word| word.starts_with(char::is_alphabetic) && word.trim_end_matches(is_mark).len() > 1);
    let word = words.clone().find(|word| word.ends_with('(')).or_else(|| words.next());
    let part = || record.split('_').find(|part| !part.contains(char::is_numeric));
    word.or_else(part).unwrap_or(record).trim_end_matches(is_mark).to_lowercase()
}

/// A line being written, which finds the end of its mnemonic.
#[derive(Default)]
struct LineWriter {
    name: String,
    syntax: String,
    parts: Vec<Part>,
    is_past_mnemonic: bool,
}

impl LineWriter {
    fn text(&mut self, text: &str) {
        self.syntax += text;
        let (head, rest) = match text.split_once(' ') {
            _ if self.is_past_mnemonic => ("", Some(text)),
            Some((head, rest)) => (head, Some(rest)),
            None => (text, None),
        };
        self.name += head;
        self.parts.extend((!head.is_empty()).then(|| Part::Text(head.into())));
        if let Some(rest) = rest {
            self.end_mnemonic();
            self.parts.extend((!rest.is_empty()).then(|| Part::Text(rest.into())));
        }
    }

    fn operand(&mut self, printed: &Printed, parts: &[Part], is_register: bool, is_optional: bool) {
        if is_register && !self.is_past_mnemonic {
            self.syntax.extend(self.syntax.ends_with(|c| !"(,=".contains(c)).then_some(' '));
            self.end_mnemonic();
        }
        if self.is_past_mnemonic {
            self.syntax += &printed.syntax;
        } else if is_optional {
            self.syntax += &format!("{{{}}}", printed.name);
        } else {
            self.syntax += &printed.name;
            self.name += &printed.name;
        }
        self.parts.extend(
            parts.iter().filter(|part| !matches!(part, Part::Text(text) if text.is_empty())).cloned(),
        );
    }

    fn end_mnemonic(&mut self) {
        self.parts.extend((!self.is_past_mnemonic).then(|| Part::Text(GAP.into())));
        self.is_past_mnemonic = true;
    }
}
