//! What is made of a linked site's faults.

use crate::diagnostic::{self, Diagnostic};
use crate::emit::Emitter;

/// The site's faults at the levels that it sets. `build`, `check` and `serve` all report these.
pub fn diagnostics(emitter: &Emitter) -> Vec<Diagnostic> {
    let site = &emitter.site;
    let all = site.report().diagnostics.iter().cloned().chain(emitter.failures());
    let levelled =
        |fault: Diagnostic| Some(Diagnostic { severity: site.config.severity(fault.code)?, ..fault });
    let mut diagnostics: Vec<_> = all.filter_map(levelled).collect();
    diagnostic::sort(&mut diagnostics);
    diagnostics
}
