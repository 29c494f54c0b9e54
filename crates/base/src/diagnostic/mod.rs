//! Faults as values: a stable code, a position, and a suggestion.

mod codes;
mod fatal;
mod render;
mod spaces;
mod span;
mod suggest;

pub use codes::Code;
pub use fatal::Fatal;
pub use render::printable;
pub use span::{SourceFile, Span};
pub use suggest::{Vocabulary, did_you_mean, nearest, neighbours};

/// Whether a fault fails the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

/// One fault, at the place where its author wrote it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// Holds no position and no absolute path, so that a baseline can match it later.
    pub message: String,
    pub span: Span,
    pub help: Option<String>,
    /// Further detail, such as a tool's output or another position.
    pub note: Option<String>,
}

impl Diagnostic {
    /// A fault at its code's default severity.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let severity = code.default_severity().unwrap_or(Severity::Warning);
        Diagnostic {
            code,
            severity,
            message: message.into(),
            span: span.into_written(),
            help: None,
            note: None,
        }
    }

    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    pub fn with_note(mut self, note: impl Into<Option<String>>) -> Self {
        self.note = note.into();
        self
    }

    fn order(&self) -> (&std::path::Path, usize, &str, &str) {
        (&self.span.file.path, self.span.range().start, self.code.name(), &self.message)
    }
}

/// Orders faults by position, and keeps one of each that several pages met in a shared file.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| a.order().cmp(&b.order()));
    diagnostics.dedup_by(|a, b| a.order() == b.order());
}
