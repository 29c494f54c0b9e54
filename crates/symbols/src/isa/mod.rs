//! Instruction sets, whichever table they were read from: their pages, and the check of listings.

pub mod assembly;
mod encoding;
mod family;
mod listing;
mod operands;
mod pages;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use bindery_base::diagnostic::Span;
pub use encoding::{Encoding, OperandField, Pattern, bit_mask};

/// One line of an opcode table.
pub struct Form {
    /// The mnemonic, as assemblers write it.
    pub name: String,
    /// The table's own name for it, where that differs.
    pub other_name: Option<String>,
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
    pub title: &'static str,
    /// The title of each extension, by the name of its table.
    pub extensions: BTreeMap<String, String>,
    pub forms: Vec<Form>,
    pub csrs: Vec<Csr>,
    pub decoder: Decoder,
    /// The numbers of the forms of each name.
    by_name: FxHashMap<String, Vec<usize>>,
    by_encoding: FxHashMap<(String, Pattern), usize>,
}

impl InstructionSet {
    pub fn new(title: &'static str, family: &'static str) -> Self {
        InstructionSet { title, decoder: Decoder { family, ..Decoder::default() }, ..Self::default() }
    }

    /// Adds a form, or only its extension when another has the same name and encoding.
    pub fn add(&mut self, mut form: Form) {
        let pattern = form.encoding.pattern;
        let same = *self.by_encoding.entry((form.name.clone(), pattern)).or_insert(self.forms.len());
        if let Some(Form { extensions: known, .. }) = self.forms.get_mut(same) {
            form.extensions.retain(|extension| !known.contains(extension));
            return known.append(&mut form.extensions);
        }
        for name in form.other_name.iter().chain([&form.name]) {
            self.decoder.accept(name, pattern);
        }
        if form.base.is_none() {
            self.decoder.instructions.push((pattern, form.name.clone()));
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

    /// Lets listings call `base` by `alias`, as disassemblers do, when its bits in `mask` are `value`.
    pub fn accept_alias(&mut self, alias: &str, base: &str, mask: u64, value: u64) {
        let patterns: Vec<Pattern> = self.named(base).map(|form| form.encoding.pattern).collect();
        patterns.iter().for_each(|pattern| self.decoder.accept(alias, pattern.narrowed(mask, value)));
    }
}

/// What is kept of an instruction set to check listings and to disassemble words.
#[derive(Default)]
pub struct Decoder {
    /// The family of machines: "riscv" or "loongarch".
    pub family: &'static str,
    /// The words that may stand beside each mnemonic.
    mnemonics: FxHashMap<String, Vec<Pattern>>,
    /// Further words that may stand beside each mnemonic, where the last operand is a number.
    with_immediate: FxHashMap<String, Vec<Pattern>>,
    /// The real instructions.
    instructions: Vec<(Pattern, String)>,
    /// How each word is written as assembly.
    pub readings: Vec<assembly::Reading>,
    /// The number and name of each control and status register.
    pub csrs: Vec<(u32, String)>,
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
        self.mnemonics.contains_key(&mnemonic.to_lowercase())
    }

    /// The instruction that fits a word most closely.
    fn decode(&self, word: u64, bits: u32) -> Option<&str> {
        let fitting = self.instructions.iter().filter(|(pattern, _)| pattern.fits(word, bits));
        fitting.max_by_key(|(pattern, _)| pattern.mask.count_ones()).map(|(_, name)| name.as_str())
    }
}
