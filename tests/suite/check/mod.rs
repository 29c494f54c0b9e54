//! `bindery check`, `test` and `explain`.

mod baseline;
mod codes;
#[cfg(unix)]
mod examples;
mod online;
mod published;
mod reports;
mod sessions;
mod silence;
mod unused;

use crate::support::{Diagnostic, Run};

/// Each diagnostic of a run with `--format json`, as `file:line code`.
fn places(run: &Run) -> Vec<String> {
    run.diagnostics().iter().map(Diagnostic::place).collect()
}
