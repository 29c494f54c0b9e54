//! SARIF 2.1.0.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Report, end_column, full_text};
use bindery_base::diagnostic::{Code, Diagnostic, Span};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Browsers let more stand in a URL than RFC 3986 does.
const URI_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

impl Report<'_> {
    /// What to tell the user if GitHub's code scanning would refuse the log.
    pub fn sarif_warning(&self) -> Option<String> {
        const MOST_RESULTS: usize = 25_000;
        let count = self.diagnostics.len();
        (count > MOST_RESULTS).then(|| {
            format!("warning: this SARIF log has {count} results, and GitHub takes at most 25,000; a baseline leaves fewer")
        })
    }

    pub fn sarif(&self) -> String {
        let codes = Vec::from_iter(
            self.diagnostics.iter().map(|diagnostic| diagnostic.code).collect::<BTreeSet<_>>(),
        );
        let result = |diagnostic: &Diagnostic| {
            let include = |(id, span): (usize, &Span)| json!({ "id": id, "physicalLocation": self.location(span), "message": message("included from here") });
            json!({
                "ruleId": diagnostic.code.name(),
                "ruleIndex": codes.partition_point(|&code| code < diagnostic.code),
                "level": diagnostic.severity.name(),
                "message": message(&full_text(diagnostic)),
                "locations": [{ "physicalLocation": self.location(&diagnostic.span) }],
                "relatedLocations": Vec::from_iter(diagnostic.span.include_chain().enumerate().map(include)),
            })
        };
        let driver = json!({
            "name": "Bindery",
            "version": env!("CARGO_PKG_VERSION"),
            "rules": Vec::from_iter(codes.iter().copied().map(rule)),
        });
        let results = Vec::from_iter(self.diagnostics.iter().map(result));
        let run =
            json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
        format!("{:#}\n", json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
    }

    fn location(&self, span: &Span) -> Value {
        let uri = utf8_percent_encode(&self.repository_path(span), URI_PATH).to_string();
        let mut region = json!({ "startLine": span.line(), "startColumn": span.column() });
        if let Some(end) = end_column(span) {
            region["endColumn"] = end.into();
        }
        json!({ "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" }, "region": region })
    }
}

fn rule(code: Code) -> Value {
    json!({
        "id": code.name(),
        "shortDescription": message(code.summary()),
        "fullDescription": message(code.explanation()),
        "help": message(code.explanation()),
        "defaultConfiguration": {
            "enabled": code.default_severity().is_some(),
            "level": code.default_severity().map_or("warning", |severity| severity.name()),
        },
    })
}

/// A single brace would open a placeholder (section 3.11.5 of the standard).
fn message(text: &str) -> Value {
    json!({ "text": text.replace('{', "{{").replace('}', "}}") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::Severity;

    #[test]
    fn a_log_that_github_would_refuse_is_pointed_out() {
        let diagnostics = vec![Diagnostic::new(Code::Syntax, Span::of_path("/a.md".as_ref()), ""); 25_001];
        let warning = |diagnostics| {
            Report { command: "check", diagnostics, failing: Severity::Error, work_tree: None }
                .sarif_warning()
        };
        assert!(warning(&diagnostics[1..]).is_none());
        assert!(warning(&diagnostics).unwrap().contains("25001 results"));
    }
}
