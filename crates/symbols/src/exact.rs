//! Finding a symbol whose full name and kind are known, as they are to Sphinx's roles.

use super::{SymbolId, Symbols};
use bindery_model::Domain;

type Kinds<'a> = &'a dyn Fn(&str) -> bool;

impl Symbols {
    /// The symbol with this very name: one of the `own` kinds that a page defines, or else one of the `foreign`
    /// kinds from a source.
    pub fn exact(&self, name: &str, own: Kinds, foreign: Kinds) -> Option<SymbolId> {
        let is_named = |id: &SymbolId| self.entry(*id).name == name;
        let site = self.sources().count() as u32 - 1;
        let in_site = self.keyed(site, name, own).find(is_named);
        in_site.or_else(|| (0..site).find_map(|source| self.keyed(source, name, foreign).find(is_named)))
    }

    /// A symbol of the source that is called `source`.
    pub fn in_source(&self, source: &str, name: &str, kinds: Kinds) -> Option<SymbolId> {
        let (source, _) = self.sources().find(|(_, own)| own.name == source)?;
        self.keyed(source, name, kinds).min()
    }

    /// The first symbol of a page that has this among its [`other_names`].
    pub fn aliased(&self, name: &str, kinds: Kinds) -> Option<SymbolId> {
        self.keyed(self.sources().count() as u32 - 1, name, kinds).min()
    }

    /// An option that is listed in a Sphinx inventory, in a program's help, or by a page in any spelling.
    pub fn foreign_option(&self, program: &str, option: &str) -> Option<SymbolId> {
        let listed = || self.exact(&format!("{program}.{option}"), &|_| false, &|kind| kind == "cmdoption");
        let mut sources = self.sources().filter(|(_, source)| program.is_empty() || source.name == program);
        let is_plain = |id: &SymbolId| self.entry(*id).name.starts_with('-');
        listed()
            .or_else(|| sources.find_map(|(source, _)| self.keyed(source, option, &|_| true).find(is_plain)))
    }

    fn keyed<'a>(&'a self, source: u32, name: &str, kinds: Kinds<'a>) -> std::vec::IntoIter<SymbolId> {
        let index = &self.source(SymbolId { source, entry: 0 }).index;
        let ids = |key: super::index::Key| SymbolId { source, entry: key.entry };
        index.find(&[name]).map(ids).filter(|id| kinds(self.entry(*id).kind)).collect::<Vec<_>>().into_iter()
    }
}

/// What else a symbol of one of Sphinx's kinds goes by: a term in lower case, the last parts of a dotted name
/// with the dot before them, and an enumerator without the name of its enum.
pub(super) fn other_names(name: &str, kind: &str) -> Vec<String> {
    match Domain::of_kind(kind).map(|found| found.0) {
        Some(Domain::Term) => vec![name.to_lowercase()],
        Some(Domain::Python | Domain::JavaScript) => {
            name.rmatch_indices('.').take(3).map(|(at, _)| name[at..].to_owned()).collect()
        }
        Some(domain) if kind.ends_with("enumerator") => {
            let mut parts = name.rsplitn(3, domain.separator());
            let own = parts.next().unwrap_or(name);
            vec![domain.qualified(parts.nth(1).unwrap_or(""), own)]
        }
        _ => Vec::new(),
    }
}
