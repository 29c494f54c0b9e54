//! The workflow commands of GitHub Actions, which it shows as annotations.

use super::{Report, end_column, full_text};
use bindery_base::diagnostic::{Diagnostic, printable};

impl Report<'_> {
    pub fn github(&self) -> String {
        let command = |diagnostic: &Diagnostic| {
            let span = &diagnostic.span;
            // GitHub's last column is within the span.
            let end = end_column(span).map(|after| format!(",endColumn={}", after - 1));
            format!(
                "::{} file={},line={},col={}{},title={}::{}\n",
                diagnostic.severity.name(),
                escape(&self.repository_path(span)).replace(':', "%3A").replace(',', "%2C"),
                span.line(),
                span.column(),
                end.unwrap_or_default(),
                diagnostic.code.name(),
                escape(&full_text(diagnostic)),
            )
        };
        self.diagnostics.iter().map(command).collect()
    }

    /// The diagnostics for the job's log. The runner keeps ten annotations of each severity a step, and logs only
    /// their messages.
    pub fn github_log(&self) -> String {
        // It takes a line that starts with `::`, or holds `##[`, for a command, on standard error too.
        let as_text = |line: &str| {
            let line = line.replace("##[", "## [");
            if line.trim_start().starts_with("::") {
                line.replacen("::", ": :", 1) + "\n"
            } else {
                line + "\n"
            }
        };
        let text = |diagnostic: &Diagnostic| {
            diagnostic.render(false).lines().chain([""]).map(as_text).collect::<String>()
        };
        self.diagnostics.iter().map(text).collect()
    }
}

fn escape(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}
