//! Diagnostics in the formats that programs read.

mod github;
mod json;
mod junit;
mod sarif;

use std::path::Path;

use bindery_base::diagnostic::{Diagnostic, Severity, Span};
use bindery_base::paths::{display_path, relative_path};

pub struct Report<'a> {
    /// The command that found the diagnostics, such as "check".
    pub command: &'a str,
    pub diagnostics: &'a [Diagnostic],
    /// The least severity that fails the run.
    pub failing: Severity,
    /// The Git work tree around the site, if there is one.
    pub work_tree: Option<&'a Path>,
}

impl Report<'_> {
    /// A forge looks a path up from the top of the repository, wherever the command ran.
    fn repository_path(&self, span: &Span) -> String {
        let path = &span.file.path;
        self.work_tree.map_or_else(|| display_path(path), |top| relative_path(top, path))
    }
}

/// The message, then the include chain, the note and the help, each on a line of its own.
fn full_text(diagnostic: &Diagnostic) -> String {
    let chain = diagnostic.span.include_chain().map(|at| format!("included from {at}"));
    let notes = chain.chain(diagnostic.note.clone()).map(|note| format!("\nnote: {note}"));
    let help = diagnostic.help.iter().map(|help| format!("\nhelp: {help}"));
    [diagnostic.message.clone()].into_iter().chain(notes).chain(help).collect()
}

/// The column after the span, or after its first line. `None` if that is no text.
fn end_column(span: &Span) -> Option<usize> {
    let width = span.text().lines().next()?.chars().count();
    (width > 0).then(|| span.column() + width)
}
