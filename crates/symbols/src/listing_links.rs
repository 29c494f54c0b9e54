//! The ops and instructions that words of a listing name.

use super::index::Rank;
use super::table::{Source, SymbolId, Symbols};
use bindery_base::diagnostic::Diagnostic;
use bindery_model::Listing;

const OPS: &[&str] = &["op"];
const INSTRUCTIONS: &[&str] = &["instruction", "pseudo-instruction"];

impl Symbols {
    /// Checks a listing's machine words and flags.
    pub fn check_listing(&self, listing: &Listing) -> Vec<Diagnostic> {
        [self.wrong_encodings(listing), self.unknown_options(listing)].concat()
    }

    /// Whether any op, instruction or flag has a page that a listing could link to.
    pub fn links_listings(&self) -> bool {
        self.sources().any(|(_, source)| source.has_code || source.program.is_some())
    }

    /// The op that a word of an MLIR listing names.
    pub fn op(&self, name: &str) -> Option<SymbolId> {
        self.only_one(name, OPS, |_| true)
    }

    /// The instruction that a mnemonic names. `source` is the listing's `isa=` option; `isa` is
    /// "riscv" or "loongarch" when that can be told.
    pub fn mnemonic(&self, name: &str, source: Option<&str>, isa: Option<&str>) -> Option<SymbolId> {
        let name = name.to_ascii_lowercase();
        let is_searched = |candidate: &Source| match (source, isa, &candidate.decoder) {
            (Some(source), ..) => candidate.name == source,
            (None, Some(isa), Some(decoder)) => decoder.family == isa,
            // Every machine has an `add`, but a name with a dot is rarely another's.
            (None, None, Some(_)) => name.contains('.'),
            (None, _, None) => true,
        };
        let without_ordering = || [".aq", ".rl", ".aqrl"].iter().find_map(|suffix| name.strip_suffix(suffix));
        self.only_one(&name, INSTRUCTIONS, is_searched)
            .or_else(|| self.only_one(without_ordering()?, INSTRUCTIONS, is_searched))
    }

    /// The one best symbol of a name. No link is better than one to another machine's instruction.
    fn only_one(
        &self,
        name: &str,
        kinds: &[&str],
        is_searched: impl Fn(&Source) -> bool,
    ) -> Option<SymbolId> {
        let mut found: Vec<(bool, Rank, SymbolId)> = Vec::new();
        for (number, source) in self.sources().filter(|(_, source)| source.has_code && is_searched(source)) {
            for key in
                source.index.find(&[name]).filter(|key| kinds.contains(&source.index.get(key.entry).kind))
            {
                found.push((source.url.is_some(), key.rank, SymbolId { source: number, entry: key.entry }));
            }
        }
        found.sort_unstable();
        let (is_elsewhere, rank, id) = *found.first()?;
        found.get(1).is_none_or(|next| (next.0, next.1) != (is_elsewhere, rank)).then_some(id)
    }
}

/// Whether listings link to symbols of this kind.
pub fn is_code(kind: &str) -> bool {
    OPS.contains(&kind) || INSTRUCTIONS.contains(&kind)
}
