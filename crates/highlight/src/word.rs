//! The words of a listing that may have pages of their own.

use super::language::Grammar;
use super::style::Style;
use super::token::Token;

/// A word of a listing that may have a page of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// An op in MLIR, such as `arith.addi`.
    Op(&'a str),
    /// A mnemonic in assembly. `isa` is "riscv" or "loongarch" when the listing's language tells.
    Mnemonic { name: &'a str, isa: Option<&'static str> },
}

/// The instruction sets that can have pages, named as their grammars are.
const ISAS: [&str; 2] = ["riscv", "loongarch"];

/// Which kind of word a listing holds.
#[derive(Clone, Copy)]
pub enum Vocabulary {
    Ops,
    Mnemonics(Option<&'static str>),
}

impl Vocabulary {
    /// None for a listing that has no such words.
    pub fn of(grammar: Grammar, code: &str) -> Option<Vocabulary> {
        let isa_in = |text: &str| {
            let isa = ISAS.into_iter().find(|isa| text.contains(isa))?;
            Some(Vocabulary::Mnemonics(Some(isa)))
        };
        match grammar.name() {
            "mlir" => Some(Vocabulary::Ops),
            // A dump's header names its machine, whose `add` may not be the one that has a page.
            "asm" | "objdump" => match code.split_once("file format ") {
                Some((_, format)) => isa_in(format.lines().next()?),
                None => Some(Vocabulary::Mnemonics(None)),
            },
            name => isa_in(name),
        }
    }

    /// The word that a token is, if any.
    pub fn word(self, token: Token<'_>) -> Option<Word<'_>> {
        match (self, token.style) {
            (Vocabulary::Ops, Style::Op) => Some(Word::Op(token.text)),
            (Vocabulary::Mnemonics(isa), Style::Mnemonic) => Some(Word::Mnemonic { name: token.text, isa }),
            _ => None,
        }
    }
}
