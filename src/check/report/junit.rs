//! JUnit XML: a test case for each diagnostic. One that does not fail the run passes, with its text as output.

use std::fmt::Write;

use super::{Report, full_text};
use bindery_base::paths::display_path;

impl Report<'_> {
    pub fn junit(&self) -> String {
        let suite = format!("bindery {}", self.command);
        let failures =
            self.diagnostics.iter().filter(|diagnostic| diagnostic.severity >= self.failing).count();
        let counts =
            format!("tests=\"{}\" failures=\"{failures}\" errors=\"0\"", self.diagnostics.len().max(1));
        let mut out = format!(
            "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<testsuites name=\"{suite}\" {counts}>\n\
             <testsuite name=\"{suite}\" {counts}>\n"
        );
        for diagnostic in self.diagnostics {
            let (span, code) = (&diagnostic.span, diagnostic.code.name());
            let (file, message) = (escape(&display_path(&span.file.path)), escape(&diagnostic.message));
            let text = escape(&format!("{span}: {}: {}", diagnostic.severity.name(), full_text(diagnostic)));
            let outcome = if diagnostic.severity >= self.failing {
                format!("<failure type=\"{code}\" message=\"{message}\">{text}</failure>")
            } else {
                format!("<system-out>{text}</system-out>")
            };
            // GitLab shows only one of the cases that share a name.
            let (line, column) = (span.line(), span.column());
            let _ = writeln!(
                out,
                "<testcase classname=\"{file}\" name=\"{line}:{column} {code}: {message}\" file=\"{file}\" \
                 line=\"{line}\">{outcome}</testcase>"
            );
        }
        // Jenkins takes a report with no case for a failure.
        if self.diagnostics.is_empty() {
            let _ = writeln!(out, "<testcase classname=\"{suite}\" name=\"no faults\"/>");
        }
        out + "</testsuite>\n</testsuites>\n"
    }
}

/// Text that reads back the same from an element or a double-quoted attribute. The characters that
/// XML 1.0 has no way to hold become U+FFFD.
fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            '"' => out += "&quot;",
            // A parser turns these into spaces in an attribute.
            '\t' | '\n' | '\r' => out += &format!("&#{};", c as u32),
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => out.push(char::REPLACEMENT_CHARACTER),
            _ => out.push(c),
        }
    }
    out
}
