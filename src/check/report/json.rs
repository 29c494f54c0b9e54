//! One JSON object a line. A released key keeps its name and meaning.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use bindery_base::diagnostic::Span;
use bindery_base::paths::display_path;

#[derive(Serialize)]
struct Line<'a> {
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    #[serde(flatten)]
    place: Place,
    #[serde(skip_serializing_if = "Option::is_none")]
    help: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    included_from: Vec<Place>,
    subject: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestion: Option<Value>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: usize,
    column: usize,
}

fn place(span: &Span) -> Place {
    Place { file: display_path(&span.file.path), line: span.line(), column: span.column() }
}

impl Report<'_> {
    pub fn json(&self) -> String {
        let lines = self.diagnostics.iter().map(|diagnostic| Line {
            severity: diagnostic.severity.name(),
            code: diagnostic.code.name(),
            message: &diagnostic.message,
            place: place(&diagnostic.span),
            help: diagnostic.help.as_deref(),
            note: diagnostic.note.as_deref(),
            included_from: diagnostic.span.include_chain().map(place).collect(),
            subject: crate::check::subject(diagnostic),
            suggestion: diagnostic
                .suggestion
                .as_ref()
                .map(|it| json!({ "wrong": it.wrong, "replacements": it.replacements })),
        });
        lines.map(|line| serde_json::to_string(&line).expect("text and numbers are JSON") + "\n").collect()
    }
}
