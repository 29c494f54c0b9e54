//! Instruction sets, whichever table they were read from: their pages, and the check of listings.

pub mod assembly;
mod encoding;
mod family;
mod forms_page;
mod line;
mod listing;
mod matching;
mod operands;
mod pages;
mod registers_page;
pub mod syntax;
mod verdict;
pub mod x86;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use assembly::List;
use bindery_base::diagnostic::Span;
pub use encoding::{Encoding, OperandField, Pattern, bit_mask};
pub use family::Machine;

/// One line of an opcode table.
pub struct Form {
    /// The mnemonic, as assemblers write it.
    pub name: String,
    /// Its other names, such as the table's own, or that of another syntax.
    pub other_names: Vec<String>,
    /// The extensions that have it. The first holds its page.
    pub extensions: Vec<String>,
    pub syntax: String,
    pub encoding: Encoding,
    /// What a pseudo-instruction stands for.
    pub base: Option<String>,
    /// The badges of its page, such as "LA32" or "unratified".
    pub tags: Vec<&'static str>,
    pub since: String,
    pub span: Span,
    pub details: Option<Box<Details>>,
}

/// What a compiler's tables say of a form, beyond its encoding.
#[derive(Clone, Default)]
pub struct Details {
    /// The features that it needs, such as `sve or sme`.
    pub needs: String,
    /// The encoding in the notation of x86's manuals, which stands in for the diagram.
    pub opcode: String,
    /// The form in AT&T's syntax.
    pub other_syntax: String,
    /// The line that an alias stands for.
    pub expansion: String,
    /// Whether it is an alias that assemblers take and no disassembler prints.
    pub is_minor: bool,
    pub operands: Vec<FormOperand>,
    /// The registers that it reads without naming them.
    pub reads: Vec<String>,
    /// The registers that it writes without naming them.
    pub writes: Vec<String>,
    /// What else it does, such as "loads".
    pub effects: Vec<&'static str>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct FormOperand {
    /// The operand as the syntax shows it.
    pub name: String,
    /// The fields that hold it.
    pub fields: String,
    /// The name of its class of registers, or empty.
    pub class: String,
    /// The values that it takes, or the tables' name for its type.
    pub values: String,
    /// Whether it is a register for other values than integers, such as vectors.
    pub is_special: bool,
    pub is_read: bool,
    pub is_written: bool,
}

/// An extension, or what LLVM calls a feature.
pub struct Extension {
    pub title: String,
    pub summary: String,
}

pub struct Register {
    /// Its names, of which the first is the usual one.
    pub names: Vec<String>,
    /// The number that stands for it in instructions.
    pub number: u32,
    /// The narrower registers that it is made of.
    pub parts: Vec<String>,
    /// Its number in debugging information.
    pub dwarf: Option<i64>,
    pub span: Span,
}

/// The registers that one operand may name.
pub struct RegisterClass {
    pub name: String,
    /// The members, with ranges such as `x0…x30`.
    pub members: String,
    /// The types of the values that they hold.
    pub types: String,
}

/// A control and status register.
pub struct Csr {
    pub name: String,
    pub number: u32,
    /// The lowest privilege that reaches it, and whether it can be written.
    pub access: String,
    pub tag: &'static str,
    pub span: Span,
}

/// What a reader makes of its tables.
#[derive(Default)]
pub struct InstructionSet {
    /// The usual title of the front page, such as "RISC-V instructions".
    pub title: String,
    /// The extensions, by the names of their tables.
    pub extensions: BTreeMap<String, Extension>,
    pub forms: Vec<Form>,
    pub csrs: Vec<Csr>,
    pub registers: Vec<Register>,
    pub classes: Vec<RegisterClass>,
    pub decoder: Decoder,
    /// The numbers of the forms of each name.
    by_name: FxHashMap<String, Vec<usize>>,
    by_encoding: FxHashMap<(String, Pattern), usize>,
}

impl InstructionSet {
    pub fn new(title: &str, family: &str) -> Self {
        let decoder = Decoder { family: family.into(), ..Decoder::default() };
        InstructionSet { title: title.into(), decoder, ..Self::default() }
    }

    /// Adds a form, or only its extension when another has the same name and encoding.
    pub fn add(&mut self, mut form: Form) {
        let pattern = form.encoding.pattern;
        // A compiler's tables may give one encoding several syntaxes.
        let name = if form.details.is_some() { &form.syntax } else { &form.name };
        let same = *self.by_encoding.entry((name.clone(), pattern)).or_insert(self.forms.len());
        if let Some(Form { extensions: known, .. }) = self.forms.get_mut(same) {
            form.extensions.retain(|extension| !known.contains(extension));
            return known.append(&mut form.extensions);
        }
        for name in form.other_names.iter().chain([&form.name]) {
            self.decoder.accept(name, pattern);
        }
        if form.base.is_none() {
            self.decoder.instructions.push((pattern, form.name.clone()));
            self.decoder.widths.insert(pattern.bits);
        }
        // A real instruction wins over a pseudo-instruction of its name.
        let numbers = self.by_name.entry(form.name.clone()).or_default();
        let real = numbers.partition_point(|&number| self.forms[number].base.is_none());
        numbers.insert(if form.base.is_none() { real } else { numbers.len() }, self.forms.len());
        self.forms.push(form);
    }

    /// The forms of a name. The first is the one that the name means.
    pub fn named(&self, name: &str) -> impl Iterator<Item = &Form> {
        self.by_name.get(name).into_iter().flatten().map(|&number| &self.forms[number])
    }

    pub fn list_of_csrs(&self) -> List {
        let mut list = List { label: "csr".into(), is_open: true, ..List::default() };
        self.csrs.iter().for_each(|csr| list.names.entry(csr.number).or_default().push(csr.name.clone()));
        list
    }

    /// Lets listings call `base` by `alias`, as disassemblers do, when its bits in `mask` are `value`.
    pub fn accept_alias(&mut self, alias: &str, base: &str, mask: u128, value: u128) {
        let patterns: Vec<Pattern> = self.named(base).map(|form| form.encoding.pattern).collect();
        patterns.iter().for_each(|pattern| self.decoder.accept(alias, pattern.narrowed(mask, value)));
    }
}

/// What is kept of an instruction set to check listings and to disassemble words.
#[derive(Default)]
pub struct Decoder {
    /// The family of machines: "riscv", or the name of an LLVM target in lower case.
    pub family: String,
    /// The words that may stand beside each mnemonic.
    mnemonics: FxHashMap<String, Vec<Pattern>>,
    /// Further words that may stand beside each mnemonic, where the last operand is a number.
    with_immediate: FxHashMap<String, Vec<Pattern>>,
    /// The real instructions.
    instructions: Vec<(Pattern, String)>,
    /// How each word is written as assembly.
    pub readings: Vec<assembly::Reading>,
    /// The lists that the readings' operands take their names from.
    pub lists: Vec<List>,
    /// The assembler's syntax, if the readings give all of it.
    pub syntax: Option<syntax::Syntax>,
    /// The lengths of the real instructions, in bits.
    widths: BTreeSet<u32>,
    /// The ABI name for each name of each register. It is made when first needed.
    registers: OnceLock<FxHashMap<String, String>>,
}

impl Decoder {
    /// Lets the words of `pattern` stand beside `mnemonic`.
    pub fn accept(&mut self, mnemonic: &str, pattern: Pattern) {
        self.mnemonics.entry(mnemonic.to_lowercase()).or_default().push(pattern);
    }

    /// Like [`Decoder::accept`], but only where the last operand is a number.
    pub fn accept_with_immediate(&mut self, mnemonic: &str, pattern: Pattern) {
        self.with_immediate.entry(mnemonic.to_lowercase()).or_default().push(pattern);
    }

    fn knows(&self, mnemonic: &str) -> bool {
        let mnemonic = mnemonic.to_lowercase();
        self.mnemonics.contains_key(&mnemonic) || !self.named(&mnemonic).is_empty()
    }

    fn is_x86(&self) -> bool {
        self.family == "x86"
    }

    /// The instruction that fits a word most closely.
    fn decode(&self, word: u128, bits: u32) -> Option<&str> {
        let fitting = self.instructions.iter().filter(|(pattern, _)| pattern.fits(word, bits));
        fitting.max_by_key(|(pattern, _)| pattern.mask.count_ones()).map(|(_, name)| name.as_str())
    }
}
