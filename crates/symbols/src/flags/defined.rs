//! Flags that pages define, held against the programs that sources describe.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Program;
use crate::table::spellings;
use crate::{SymbolId, Symbols};
use bindery_base::diagnostic::{Code, Diagnostic, Span};

/// A page that defines at least this many flags, most of them unknown, is about a program that no source describes.
const TELLING_COUNT: usize = 3;

impl Symbols {
    /// For each flag of a program that a page defines, the symbol by which it does.
    /// Reports a defined flag that no program has.
    pub(crate) fn pair_flags(&self, diagnostics: &mut Vec<Diagnostic>) -> FxHashMap<SymbolId, SymbolId> {
        let mut defined = FxHashMap::default();
        if self.programs().next().is_none() {
            return defined;
        }
        let mut by_page = BTreeMap::<&str, Vec<(SymbolId, &str)>>::new();
        for id in self.defined_by_pages() {
            let entry = self.entry(id);
            let mut names: Vec<&str> = spellings(entry.name).collect();
            names.extend(names.is_empty().then_some(entry.name));
            let flags = names.into_iter().filter(|name| name.starts_with('-')).map(|name| (id, name));
            by_page.entry(entry.page).or_default().extend(flags);
        }
        for flags in by_page.values() {
            let (known, unknown): (Vec<_>, Vec<_>) =
                flags.iter().partition(|(_, name)| self.programs().any(|(_, program)| program.has(name)));
            if flags.len() >= TELLING_COUNT && known.len() * 2 < flags.len() {
                continue;
            }
            for (id, name) in known {
                for (source, program) in self.programs() {
                    for entry in program.parsers.values().filter_map(|parser| parser.entry(name)) {
                        defined.entry(SymbolId { source, entry }).or_insert(id);
                    }
                }
            }
            let count = |program: &&Program| flags.iter().filter(|(_, name)| program.has(name)).count();
            let Some(program) = self.programs().map(|(_, program)| program).max_by_key(count) else {
                continue;
            };
            for (id, name) in unknown {
                diagnostics.extend(self.definition(id).map(|span| program.lacks(name, span)));
            }
        }
        defined
    }
}

impl Program {
    fn has(&self, name: &str) -> bool {
        // What is left of `--[no-]color` or `-<number>` names no flag.
        name.trim_start_matches('-').is_empty()
            || self.parsers.values().any(|parser| parser.read(name, false).is_some())
    }

    fn lacks(&self, name: &str, span: Span) -> Diagnostic {
        let message = format!("this defines `{name}`, but `{}` has no such option", self.name);
        let diagnostic = Diagnostic::new(Code::UnknownOption, span, message).about(name);
        match self.parsers.values().find(|parser| parser.suggestion(name).is_some()) {
            Some(parser) => parser.explain(name, diagnostic),
            None => diagnostic,
        }
    }
}
