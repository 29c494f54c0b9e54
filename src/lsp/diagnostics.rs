//! Publishing diagnostics, and turning their suggestions into edits.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use gen_lsp_types::{
    self as lsp, DiagnosticRelatedInformation, DiagnosticSeverity, PublishDiagnosticsParams, Range, Uri,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::editor::Editor;
use super::project::Project;
use super::{names, transport};
use bindery_base::diagnostic::{Code, Diagnostic, Severity, Span, Suggestion};
use bindery_base::paths::resolve_links;
use bindery_base::url;

/// No editor shows more diagnostics in one file to any purpose.
const MOST_IN_A_FILE: usize = 1000;

/// What the editor has been told.
#[derive(Default)]
pub struct Published {
    /// The URI of each file with diagnostics, and a hash of them.
    files: BTreeMap<PathBuf, (Uri, u64)>,
    /// The buffers that have changed since. An editor moves or drops its marks then, so each is told again.
    renewed: BTreeSet<PathBuf>,
}

impl Published {
    pub fn renew(&mut self, real: &Path) {
        self.renewed.insert(real.to_owned());
    }

    /// Sends the diagnostics of each file in which they have changed. Those of edited buffers go first.
    pub fn send(&mut self, projects: &[Project], editor: &Editor) {
        let mut by_file: FxHashMap<&std::ffi::OsStr, Vec<&Diagnostic>> = FxHashMap::default();
        for diagnostic in projects.iter().flat_map(|project| &project.diagnostics) {
            by_file.entry(diagnostic.span.file.path.as_os_str()).or_default().push(diagnostic);
        }
        let tell = |uri: &Uri, path: &Path, diagnostics: &[&Diagnostic]| {
            let version = editor.buffer(path).map(|buffer| buffer.version);
            let params = PublishDiagnosticsParams::new(uri.clone(), version, listed(diagnostics, editor));
            transport::notify("textDocument/publishDiagnostics", params);
        };
        let mut former = std::mem::take(&mut self.files);
        for real in std::mem::take(&mut self.renewed) {
            let path = projects.iter().find_map(|project| project.holds(&real)).unwrap_or(real);
            let (uri, diagnostics) =
                (editor.uri(&path), by_file.remove(path.as_os_str()).unwrap_or_default());
            if let Some((other, _)) = former.remove(&path).filter(|told| told.0 != uri) {
                tell(&other, &path, &[]);
            }
            tell(&uri, &path, &diagnostics);
            self.files.extend((!diagnostics.is_empty()).then(|| (path, (uri, hash(&diagnostics)))));
        }
        for (path, diagnostics) in by_file {
            let (path, hash) = (PathBuf::from(path), hash(&diagnostics));
            let told = former.remove(&path).filter(|told| told.1 == hash).unwrap_or_else(|| {
                let uri = editor.uri(&path);
                tell(&uri, &path, &diagnostics);
                (uri, hash)
            });
            self.files.insert(path, told);
        }
        former.iter().for_each(|(path, (uri, _))| tell(uri, path, &[]));
    }
}

fn hash(diagnostics: &[&Diagnostic]) -> u64 {
    let shown = diagnostics.iter().map(|&Diagnostic { span, severity, message, help, note, .. }| {
        let includes: Vec<usize> = span.include_chain().map(Span::line).collect();
        (span.range(), span.line(), includes, severity.name(), message, help, note)
    });
    FxBuildHasher.hash_one(shown.collect::<Vec<_>>())
}

fn listed(diagnostics: &[&Diagnostic], editor: &Editor) -> Vec<lsp::Diagnostic> {
    let mut list: Vec<_> =
        diagnostics.iter().take(MOST_IN_A_FILE).map(|diagnostic| described(diagnostic, editor)).collect();
    if let Some(next) = diagnostics.get(MOST_IN_A_FILE) {
        let left = diagnostics.len() - MOST_IN_A_FILE;
        let message = format!("{left} more errors and warnings are not shown; `bindery check` lists them");
        list.push(described(&Diagnostic::new(Code::Limit, next.span.clone(), message), editor));
    }
    list
}

fn described(diagnostic: &Diagnostic, editor: &Editor) -> lsp::Diagnostic {
    let mut message = diagnostic.message.clone();
    for (label, text) in [("note", &diagnostic.note), ("help", &diagnostic.help)] {
        message.extend(text.iter().map(|text| format!("\n{label}: {text}")));
    }
    let included =
        |span| DiagnosticRelatedInformation::new(editor.location(span), "included from here".into());
    let is_error = diagnostic.severity == Severity::Error;
    lsp::Diagnostic {
        range: editor.range(&diagnostic.span),
        severity: Some(if is_error { DiagnosticSeverity::Error } else { DiagnosticSeverity::Warning }),
        code: Some(lsp::Code::String(diagnostic.code.name().into())),
        source: Some("bindery".into()),
        message: message.into(),
        related_information: Some(diagnostic.span.include_chain().map(included).collect()),
        ..lsp::Diagnostic::default()
    }
}

/// The quick fixes of the diagnostics on the lines of `range`.
pub fn fixes(diagnostics: &[Diagnostic], path: &Path, range: Range, editor: &Editor) -> Vec<Value> {
    let real = resolve_links(path);
    let mut actions = Vec::new();
    let is_here = |span: &Span| span.file.path == path || span.file.path == real;
    for diagnostic in diagnostics.iter().filter(|diagnostic| is_here(&diagnostic.span)) {
        let own = editor.range(&diagnostic.span);
        if own.end.line < range.start.line || range.end.line < own.start.line {
            continue;
        }
        let Some(Suggestion { wrong, replacements }) = diagnostic.suggestion.as_deref() else { continue };
        let spellings = [wrong.as_str(), &url::encode_fragment(wrong)];
        let Some(wrong) = spellings.iter().find_map(|name| names::locate(&diagnostic.span, name)) else {
            continue;
        };
        for right in replacements {
            let action = json!({
                "title": format!("Change `{}` to `{right}`", wrong.text()),
                "kind": "quickfix",
                "diagnostics": [described(diagnostic, editor)],
                "isPreferred": replacements.len() == 1,
                "edit": { "changes": { editor.uri(path).0: [editor.edit(&wrong, right)] } },
            });
            actions.push((own.end < range.start || range.end < own.start, action));
        }
    }
    // Those under the cursor come first.
    actions.sort_by_key(|action| action.0);
    actions.into_iter().map(|action| action.1).collect()
}
