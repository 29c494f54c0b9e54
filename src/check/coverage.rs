//! Symbols that no written page mentions, in the sources that ask for that.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use bindery_base::diagnostic::Diagnostic;
use bindery_emit::Emitter;
use bindery_link::{PageId, releases};
use bindery_model::Kind;

pub fn diagnostics(emitter: &Emitter) -> Vec<Diagnostic> {
    let (site, mut missing) = (&emitter.site, emitter.site.symbols.needing_mention());
    if missing.is_empty() {
        return Vec::new();
    }
    let written: FxHashSet<PageId> = site.pages().filter(|&page| releases::is_written(site, page)).collect();
    let code_of = |&page: &PageId| {
        let spans = site.page(page).body.elements().filter(|element| matches!(element.kind(), Kind::Code));
        spans.map(|span| span.children().text())
    };
    let code: FxHashSet<&str> = written.iter().flat_map(code_of).collect();
    let named: FxHashSet<_> =
        code.into_par_iter().flat_map_iter(|code| site.symbols.named_by_code(code)).collect();
    let is_linked = |symbol| emitter.pages_mentioning(symbol).iter().any(|page| written.contains(page));
    missing.retain(|symbol| !named.contains(symbol) && !is_linked(*symbol));
    missing.into_iter().filter_map(|symbol| site.symbols.undocumented(symbol)).collect()
}
