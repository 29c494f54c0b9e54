//! Diagnostics as values: a stable code, a position, and a suggestion.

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
pub use suggest::{Help, Suggestion, Vocabulary, did_you_mean, nearest, neighbours};

/// Whether a diagnostic fails the run.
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

/// One diagnostic, at the place where its author wrote it.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub code: Code,
    pub severity: Severity,
    /// It is for people, and may be reworded. No code reads it.
    pub message: String,
    pub span: Span,
    /// The name, path or URL that it is about. With none, that is the text of the span.
    pub subject: Option<String>,
    pub help: Option<String>,
    pub suggestion: Option<Box<Suggestion>>,
    /// Further detail, such as a tool's output or another position.
    pub note: Option<String>,
}

impl Diagnostic {
    /// A diagnostic at its code's default severity.
    pub fn new(code: Code, span: Span, message: impl Into<String>) -> Self {
        let severity = code.default_severity().unwrap_or(Severity::Warning);
        Diagnostic {
            code,
            severity,
            message: message.into(),
            span: span.into_written(),
            subject: None,
            help: None,
            suggestion: None,
            note: None,
        }
    }

    /// Names the subject, by which a baseline knows the diagnostic. It must hold no path of this machine.
    pub fn about(mut self, subject: impl Into<String>) -> Self {
        self.subject = Some(subject.into());
        self
    }

    pub fn with_help(mut self, help: impl Into<Help>) -> Self {
        let Help { text, suggestion } = help.into();
        (self.help, self.suggestion) = (text, suggestion.map(Box::new));
        self
    }

    /// Its help, to pass on to another diagnostic.
    pub fn into_help(self) -> Help {
        Help { text: self.help, suggestion: self.suggestion.map(|suggestion| *suggestion) }
    }

    pub fn with_note(mut self, note: impl Into<Option<String>>) -> Self {
        self.note = note.into();
        self
    }

    fn order(&self) -> (&std::path::Path, usize, &str, &str) {
        (&self.span.file.path, self.span.range().start, self.code.name(), &self.message)
    }
}

/// Orders diagnostics by position, and keeps one of each that several pages met in a shared file.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| a.order().cmp(&b.order()));
    diagnostics.dedup_by(|a, b| a.order() == b.order());
}
