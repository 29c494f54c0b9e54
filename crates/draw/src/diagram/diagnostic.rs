//! What can be wrong in a diagram's description, and the limits that all kinds of diagram share.

use bindery_base::diagnostic::Code;

pub(super) const MAX_BITS: usize = 65_536;
pub(super) const MAX_BYTES: usize = 16 << 20;
pub(super) const MAX_NESTING: usize = 256;

/// A diagnostic that does not know its file yet.
#[derive(Clone, Debug)]
pub struct DiagramDiagnostic {
    pub code: Code,
    /// Its position within the description, in bytes.
    pub offset: usize,
    pub message: String,
}

pub(super) type Result<T, E = DiagramDiagnostic> = std::result::Result<T, E>;

pub(super) fn diagnostic(code: Code, offset: usize, message: impl Into<String>) -> DiagramDiagnostic {
    DiagramDiagnostic { code, offset, message: message.into() }
}

pub(super) fn malformed(offset: usize, message: impl Into<String>) -> DiagramDiagnostic {
    diagnostic(Code::BadDiagram, offset, message)
}

pub(super) fn past_limit(offset: usize, limit: &str) -> DiagramDiagnostic {
    diagnostic(Code::Limit, offset, format!("this diagram exceeds the limit of {limit}"))
}

pub(super) fn too_many_bits(offset: usize) -> DiagramDiagnostic {
    past_limit(offset, "65,536 bits")
}

pub(super) fn too_deep(offset: usize) -> DiagramDiagnostic {
    past_limit(offset, "256 levels of nesting")
}

pub(super) fn too_large(offset: usize) -> DiagramDiagnostic {
    past_limit(offset, "16 MiB of SVG")
}
