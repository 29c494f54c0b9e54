//! What the browser is told. `assets/scripts/preview.js` reads it.

use std::time::SystemTime;

use serde::Serialize;

use bindery_base::diagnostic::{Diagnostic, Fatal};

/// The browser shows no more diagnostics than this.
pub const SHOWN_DIAGNOSTICS: usize = 50;

#[derive(Clone, Serialize)]
pub struct Status {
    /// Changes when pages may have changed. It starts from the clock, so a restart changes it too.
    pub pages: u64,
    /// Changes when only style sheets have.
    pub styles: u64,
    pub diagnostics: Vec<ShownDiagnostic>,
    /// How many there are in all.
    pub total: usize,
}

impl Status {
    pub fn new() -> Status {
        let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        Status { pages: clock, styles: 0, diagnostics: Vec::new(), total: 0 }
    }
}

#[derive(Clone, Serialize)]
pub struct ShownDiagnostic {
    severity: &'static str,
    text: String,
    key: String,
}

impl ShownDiagnostic {
    pub fn of(diagnostic: &Diagnostic) -> ShownDiagnostic {
        ShownDiagnostic {
            severity: diagnostic.severity.name(),
            text: diagnostic.render(false),
            key: key(diagnostic),
        }
    }

    pub fn of_failure(failure: &Fatal) -> ShownDiagnostic {
        match failure {
            Fatal::Diagnostic(diagnostic) => ShownDiagnostic::of(diagnostic),
            _ => ShownDiagnostic { severity: "error", text: failure.to_string(), key: failure.to_string() },
        }
    }
}

/// Stays the same when lines are added above the diagnostic.
pub fn key(diagnostic: &Diagnostic) -> String {
    format!("{} {}", bindery_base::paths::display_path(&diagnostic.span.file.path), diagnostic.message)
}
