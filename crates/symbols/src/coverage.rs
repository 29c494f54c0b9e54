//! The symbols of sources with `coverage = true`, and which of them some code names.

use super::table::spellings;
use super::{SymbolId, Symbols};
use bindery_base::diagnostic::{Code, Diagnostic};

/// No code that names a symbol is longer.
const LONGEST: usize = 1024;

impl Symbols {
    /// The symbols that a page has to mention: those of such sources that have no prose and no definition in a page.
    pub fn needing_mention(&self) -> Vec<SymbolId> {
        let sources = self.sources().filter(|(_, source)| source.wants_coverage);
        let mut needing: Vec<SymbolId> = sources
            .flat_map(|(number, source)| {
                let entries = (0..source.index.count()).filter(|entry| !source.described.contains(entry));
                entries.map(move |entry| SymbolId { source: number, entry })
            })
            .collect();
        if !needing.is_empty() {
            let names = self.defined_by_pages().map(|id| self.entry(id).name);
            let mut defined: Vec<_> = names
                .flat_map(|name| spellings(name).chain([name]))
                .flat_map(|name| self.named_by_code(name))
                .collect();
            defined.sort_unstable();
            needing.retain(|id| defined.binary_search(id).is_err());
        }
        needing
    }

    /// What a code span may mean: a name, a call, an instruction with its operands, or flags with their values.
    pub fn named_by_code(&self, code: &str) -> Vec<SymbolId> {
        let code = code.trim().trim_start_matches(['*', '&']);
        if code.len() > LONGEST {
            return Vec::new();
        }
        let start = code.split([' ', '(', '<']).next().unwrap_or(code);
        let mut named = self.flags_named(code);
        for (source, within) in self.sources().filter(|(_, source)| source.wants_coverage) {
            let respelled = within.kind.respell.and_then(|respell| respell(&within.index, code));
            for name in [code, start].into_iter().chain(respelled.as_deref()) {
                named.extend(within.index.find(&[name]).map(|key| SymbolId { source, entry: key.entry }));
            }
        }
        named
    }

    /// The diagnostic of a symbol that no page mentions, at its line in its source.
    pub fn undocumented(&self, id: SymbolId) -> Option<Diagnostic> {
        let entry = self.entry(id);
        let message =
            format!("no page mentions the {} `{}` of `{}`", entry.kind, entry.name, self.source(id).name);
        Some(Diagnostic::new(Code::UndocumentedSymbol, self.definition(id)?, message).about(entry.name))
    }
}
