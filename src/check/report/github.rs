//! The workflow commands of GitHub Actions, which it shows as annotations.

use super::{Report, end_column, full_text};
use crate::diagnostic::Diagnostic;

impl Report<'_> {
    pub fn github(&self) -> String {
        let command = |fault: &Diagnostic| {
            let span = &fault.span;
            // GitHub's last column is within the span.
            let end = end_column(span).map(|after| format!(",endColumn={}", after - 1));
            format!(
                "::{} file={},line={},col={}{},title={}::{}\n",
                fault.severity.name(),
                escape(&self.repository_path(span)).replace(':', "%3A").replace(',', "%2C"),
                span.line(),
                span.column(),
                end.unwrap_or_default(),
                fault.code.name(),
                escape(&full_text(fault)),
            )
        };
        self.faults.iter().map(command).collect()
    }
}

fn escape(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
