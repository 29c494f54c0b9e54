//! What the browser is told. `assets/scripts/preview.js` reads it.

use std::time::SystemTime;

use serde::Serialize;

use bindery_base::diagnostic::{Diagnostic, Fatal};

/// The browser shows no more faults than this.
pub const SHOWN_FAULTS: usize = 50;

#[derive(Clone, Serialize)]
pub struct Status {
    /// Changes when pages may have changed. It starts from the clock, so a restart changes it too.
    pub pages: u64,
    /// Changes when only style sheets have.
    pub styles: u64,
    pub faults: Vec<Fault>,
    /// How many there are in all.
    pub total: usize,
}

impl Status {
    pub fn new() -> Status {
        let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_micros() as u64);
        Status { pages: clock, styles: 0, faults: Vec::new(), total: 0 }
    }
}

#[derive(Clone, Serialize)]
pub struct Fault {
    severity: &'static str,
    text: String,
    key: String,
}

impl Fault {
    pub fn of(fault: &Diagnostic) -> Fault {
        Fault { severity: fault.severity.name(), text: fault.render(false), key: key(fault) }
    }

    pub fn of_failure(failure: &Fatal) -> Fault {
        match failure {
            Fatal::Fault(fault) => Fault::of(fault),
            _ => Fault { severity: "error", text: failure.to_string(), key: failure.to_string() },
        }
    }
}

/// Stays the same when lines are added above the fault.
pub fn key(fault: &Diagnostic) -> String {
    format!("{} {}", bindery_base::paths::display_path(&fault.span.file.path), fault.message)
}
