//! The instruction set of an LLVM back end, from the TableGen records that describe it.

mod aarch64;
mod aliases;
mod asm_string;
mod bits;
mod effects;
mod features;
mod instruction;
mod printing;
mod registers;
mod spelling;
mod x86;
mod x86_rows;

use rustc_hash::{FxHashMap, FxHashSet};

use self::effects::Effects;
use self::features::Needs;
use self::instruction::Instruction;
use self::printing::Printer;
use self::registers::Registers;
use self::spelling::Spelling;
use super::Kind;
use super::tablegen::dump::{self, Dump, Record};
use super::tablegen::places::Places;
use crate::isa::assembly::{Reading, Standing};
use crate::isa::syntax::Syntax;
use crate::isa::{Details, Form, InstructionSet};
use crate::loader::Loader;
use bindery_base::diagnostic::Span;
use bindery_base::order::natural;

pub const KIND: Kind = Kind { keys: &["pages", "include", "prose"], ..Kind::new("llvm-target", read) };

/// Whether anything here reads the field of this name.
#[rustfmt::skip]
fn is_wanted(field: &str) -> bool {
    matches!(field,
        "!locs" | "!superclasses" | "Name" | "Namespace"
        // The target and its assembler.
        | "InstructionSet" | "isLittleEndianEncoding" | "Variant" | "CommentDelimiter" | "RegisterPrefix"
        | "FromMnemonic" | "ToMnemonic" | "ResultInst" | "EmitPriority" | "Input" | "Output"
        // Instructions.
        | "AsmString" | "InOperandList" | "OutOperandList" | "Constraints" | "Inst" | "SoftFail" | "Size" | "isPseudo"
        | "isCodeGenOnly" | "isAsmParserOnly" | "PostEncoderMethod" | "Uses" | "Defs" | "mayLoad" | "mayStore"
        | "hasSideEffects" | "isBranch" | "isIndirectBranch" | "isCall" | "isReturn"
        // Patterns, from which loads and stores are inferred.
        | "Pattern" | "PatternToMatch" | "ResultInstrs" | "Fragment" | "Fragments" | "Properties" | "IntrProperties"
        // Features.
        | "Predicates" | "AssemblerCondString" | "AssemblerCondDag" | "Desc"
        // Operands.
        | "MIOperandInfo" | "PrintMethod" | "EncoderMethod" | "DecoderMethod" | "OperandType" | "Type" | "RegClass"
        | "ParserMatchClass"
        // Registers.
        | "AsmName" | "AltNames" | "HWEncoding" | "Num" | "SubRegs" | "DwarfNumbers" | "DwarfAlias" | "isArtificial"
        | "MemberList" | "RegTypes" | "Objects" | "Encoding" | "Readable" | "Writeable"
        // x86.
        | "Opcode" | "Form" | "OpMap" | "OpPrefix" | "OpEnc" | "OpSize" | "ImmT" | "ForceDisassemble" | "hasREX_W"
        | "hasREX_WPrefix" | "VEX_WPrefix" | "IgnoresW" | "IgnoresVEX_W" | "HasVEX_W" | "hasVEX_L" | "hasEVEX_L2"
        | "ignoresVEX_L" | "hasEVEX_B"
    )
}

fn read(loader: &mut Loader) {
    let dumps = dump::read_all(loader, is_wanted);
    let dump = match &dumps[..] {
        [dump] => dump,
        [] => return,
        _ => {
            return loader.malformed(
                loader.span(),
                "`path` must name one file: the target's top `.td` file, or its dump",
            );
        }
    };
    let places = Places::new(&dumps, loader.context);
    let set = Target::new(dump, &places).into_set();
    if set.forms.is_empty() {
        let message =
            format!("`{}` defines no instruction that an assembler takes", loader.shown(&dump.path));
        return loader.malformed(loader.span(), message);
    }
    drop(places);
    // The records take more memory than the pages will.
    drop(dumps);
    set.publish(loader);
}

/// An instruction set being made of records.
struct Target<'a> {
    dump: &'a Dump,
    places: &'a Places<'a>,
    printer: Printer<'a>,
    effects: Effects<'a>,
    set: InstructionSet,
    forms: Vec<Form>,
    /// The names that have a page.
    names: FxHashSet<String>,
}

impl<'a> Target<'a> {
    fn new(dump: &'a Dump, places: &'a Places) -> Self {
        let namespace = || {
            let mut names = dump.instances("Instruction").map(|record| record.raw("Namespace"));
            names.find(|name| !["", "TargetOpcode"].contains(name))
        };
        let name =
            dump.instances("Target").next().map(|target| target.name).or_else(namespace).unwrap_or("Machine");
        let mut set = InstructionSet::new(&format!("{name} instructions"), &name.to_lowercase());
        let registers = Registers::new(dump);
        set.csrs = registers::system_registers(dump, places);
        let printer = Printer::new(dump, registers, &set);
        Target {
            dump,
            places,
            printer,
            effects: Effects::new(dump),
            set,
            forms: Vec::new(),
            names: FxHashSet::default(),
        }
    }

    fn into_set(mut self) -> InstructionSet {
        let is_reversed = self.dump.instances("Target").filter_map(|target| target.record("InstructionSet"));
        let is_reversed = { is_reversed }.any(|info| info.is_set("isLittleEndianEncoding"));
        let mut records: Vec<Record> = self.dump.instances("Instruction").collect();
        records.retain(|record| {
            // Some records for the compiler's own use say so only by a comment in place of their syntax.
            let has_syntax = record.raw("AsmString").trim().starts_with(|c| !"#;!@".contains(c));
            record.raw("Namespace") != "TargetOpcode" && has_syntax
        });
        records.sort_by(|one, other| {
            is_listed(*other).cmp(&is_listed(*one)).then(natural(one.name, other.name))
        });
        let mut instructions = FxHashMap::default();
        let has_words = bits::are_words(&records);
        for record in records {
            let bits = if has_words { bits::of(record, is_reversed) } else { Vec::new() };
            let instruction = Instruction::new(record, &bits, &self.set.decoder.family);
            self.add_instruction(&instruction);
            instructions.insert(record.name, instruction);
        }
        self.add_aliases(&instructions);

        let Target { dump, places, printer, mut set, mut forms, .. } = self;
        if set.decoder.family == "x86" {
            forms = x86_rows::merged(forms);
        }
        // What every processor has comes first.
        forms.sort_by_cached_key(|form| {
            form.details.as_ref().map(|details| (details.needs.matches(' ').count(), details.needs.clone()))
        });
        forms.into_iter().for_each(|form| set.add(form));
        features::describe(dump, &mut set);
        (set.registers, set.classes) = printer.registers.described(places);
        let mut syntax = Syntax::default();
        syntax.registers = printer.registers.numbers();
        syntax.synonyms = aliases::synonyms(dump, &set.decoder.family);
        let marks = dump.instances("AsmParserVariant").map(|variant| variant.raw("CommentDelimiter"));
        syntax.comment_marks = marks.filter(|mark| !mark.is_empty()).map(String::from).collect();
        syntax.is_complete = ["aarch64", "x86"].contains(&&*set.decoder.family);
        syntax.index(&set.decoder.readings);
        (set.decoder.syntax, set.decoder.lists) = (Some(syntax), printer.lists);
        set
    }

    fn add_instruction(&mut self, instruction: &Instruction<'a>) {
        let record = instruction.record;
        let is_macro = record.is_set("isPseudo") && !record.is_set("isCodeGenOnly");
        let is_one_word =
            instruction.encoding.pattern.bits > 0 && !record.raw("AsmString").trim().contains('\n');
        if !is_listed(record) && !is_macro && !is_one_word {
            return;
        }
        let spelling = self.printer.spell(record.raw("AsmString"), instruction);
        let needs = Needs::of([record]);
        if is_listed(record) {
            let form = self.form(&spelling, instruction, &needs, self.places.of(record));
            self.add_form(form);
            self.add_reading(spelling, instruction, &needs, Standing::Printed);
        } else if is_macro || self.names.contains(&spelling.name) {
            // The compiler's own copy of an instruction may still be what a listing shows.
            self.add_reading(spelling, instruction, &needs, Standing::Synonym);
        }
    }

    fn form(
        &mut self,
        spelling: &Spelling,
        instruction: &Instruction<'a>,
        needs: &Needs,
        span: Span,
    ) -> Form {
        let record = instruction.record;
        let names = |field| record.records(field).map(registers::name_of).collect();
        let details = Details {
            needs: needs.text.clone(),
            opcode: instruction.opcode.clone(),
            other_syntax: spelling.other_syntax.clone(),
            expansion: String::new(),
            is_minor: false,
            operands: spelling.operands.clone(),
            reads: names("Uses"),
            writes: names("Defs"),
            effects: self.effects.of(record),
        };
        Form {
            name: spelling.name.clone(),
            other_names: spelling.other_names.clone(),
            extensions: needs.extensions(),
            syntax: spelling.syntax.clone(),
            encoding: instruction.encoding.clone(),
            base: None,
            tags: record.is_set("isPseudo").then_some("macro").into_iter().collect(),
            since: String::new(),
            span,
            details: Some(Box::new(details)),
        }
    }

    fn add_form(&mut self, form: Form) {
        self.names.insert(form.name.clone());
        self.forms.push(form);
    }

    fn add_reading(
        &mut self,
        spelling: Spelling,
        instruction: &Instruction,
        needs: &Needs,
        standing: Standing,
    ) {
        let (mut lines, encoding) = (spelling.lines.into_iter(), &instruction.encoding);
        let is_altered =
            !instruction.record.raw("PostEncoderMethod").is_empty() && self.set.decoder.family != "aarch64";
        self.set.decoder.readings.push(Reading {
            name: spelling.name,
            extension: needs.extensions().swap_remove(0),
            encoding: encoding.clone(),
            assembly: lines.next().unwrap_or_default(),
            standing: if encoding.pattern.bits == 0 { Standing::Synonym } else { standing },
            variants: lines.collect(),
            unplaced: instruction.unplaced.clone(),
            is_computed: encoding.pattern.bits == 0 || is_altered,
            base: instruction.base,
            is_optional: instruction.record.records("Predicates").next().is_some(),
        });
    }
}

/// Whether an instruction is one that people write, as opposed to one for the compiler's own use.
fn is_listed(record: Record) -> bool {
    let is_internal = record.is_set("isCodeGenOnly") && !record.is_set("ForceDisassemble");
    !is_internal && (!record.is_set("isPseudo") || record.is_set("isAsmParserOnly"))
}
