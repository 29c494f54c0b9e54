//! Publishing faults, and turning their suggestions into edits.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};

use rustc_hash::{FxBuildHasher, FxHashMap};
use serde_json::{Value, json};

use super::editor::Editor;
use super::position::Range;
use super::project::Project;
use super::{names, transport};
use bindery_base::diagnostic::{Code, Diagnostic, Severity, Span};
use bindery_base::paths::resolve_links;
use bindery_base::url;

/// No editor shows more in one file to any purpose.
const MOST_IN_A_FILE: usize = 1000;

/// What the editor has been told.
#[derive(Default)]
pub struct Published {
    /// For each file with faults: its URI, and a hash of them.
    files: BTreeMap<PathBuf, (String, u64)>,
    /// The buffers that have changed since. An editor moves or drops its marks then, so each is told again.
    renewed: BTreeSet<PathBuf>,
}

impl Published {
    pub fn renew(&mut self, real: &Path) {
        self.renewed.insert(real.to_owned());
    }

    /// Sends the faults of each file in which they have changed. Those of edited buffers go first.
    pub fn send(&mut self, projects: &[Project], editor: &Editor) {
        let mut by_file: FxHashMap<&std::ffi::OsStr, Vec<&Diagnostic>> = FxHashMap::default();
        for fault in projects.iter().flat_map(|project| &project.faults) {
            by_file.entry(fault.span.file.path.as_os_str()).or_default().push(fault);
        }
        let tell = |uri: &str, path: &Path, faults: &[&Diagnostic]| {
            let mut params = json!({ "uri": uri, "diagnostics": listed(faults, editor) });
            editor
                .buffer(path)
                .and_then(|buffer| buffer.version)
                .into_iter()
                .for_each(|at| params["version"] = at.into());
            transport::notify("textDocument/publishDiagnostics", params);
        };
        let mut former = std::mem::take(&mut self.files);
        for real in std::mem::take(&mut self.renewed) {
            let path = projects.iter().find_map(|project| project.holds(&real)).unwrap_or(real);
            let (uri, faults) = (editor.uri(&path), by_file.remove(path.as_os_str()).unwrap_or_default());
            former
                .remove(&path)
                .filter(|told| told.0 != uri)
                .into_iter()
                .for_each(|told| tell(&told.0, &path, &[]));
            tell(&uri, &path, &faults);
            self.files.extend((!faults.is_empty()).then(|| (path, (uri, hash(&faults)))));
        }
        for (path, faults) in by_file {
            let (path, hash) = (PathBuf::from(path), hash(&faults));
            let told = former.remove(&path).filter(|told| told.1 == hash).unwrap_or_else(|| {
                let uri = editor.uri(&path);
                tell(&uri, &path, &faults);
                (uri, hash)
            });
            self.files.insert(path, told);
        }
        former.iter().for_each(|(path, (uri, _))| tell(uri, path, &[]));
    }
}

fn hash(faults: &[&Diagnostic]) -> u64 {
    let shown = faults.iter().map(|&Diagnostic { span, severity, message, help, note, .. }| {
        let includes: Vec<usize> = span.include_chain().map(Span::line).collect();
        (span.range(), span.line(), includes, severity.name(), message, help, note)
    });
    FxBuildHasher.hash_one(shown.collect::<Vec<_>>())
}

fn listed(faults: &[&Diagnostic], editor: &Editor) -> Vec<Value> {
    let mut list: Vec<Value> =
        faults.iter().take(MOST_IN_A_FILE).map(|fault| described(fault, editor)).collect();
    if let Some(next) = faults.get(MOST_IN_A_FILE) {
        let message = format!(
            "{} more problems are not shown; `bindery check` lists them",
            faults.len() - MOST_IN_A_FILE
        );
        list.push(described(&Diagnostic::new(Code::Limit, next.span.clone(), message), editor));
    }
    list
}

fn described(fault: &Diagnostic, editor: &Editor) -> Value {
    let mut message = fault.message.clone();
    for (label, text) in [("note", &fault.note), ("help", &fault.help)] {
        message.extend(text.iter().map(|text| format!("\n{label}: {text}")));
    }
    let included = |span| json!({ "location": editor.location(span), "message": "included from here" });
    json!({
        "range": editor.range(&fault.span),
        "severity": if fault.severity == Severity::Error { 1 } else { 2 },
        "code": fault.code.name(),
        "source": "bindery",
        "message": message,
        "relatedInformation": fault.span.include_chain().map(included).collect::<Value>(),
    })
}

/// The quick fixes of the faults on the lines of `range`.
pub fn fixes(faults: &[Diagnostic], path: &Path, range: Range, editor: &Editor) -> Vec<Value> {
    let real = resolve_links(path);
    let mut actions = Vec::new();
    for fault in faults.iter().filter(|fault| fault.span.file.path == path || fault.span.file.path == real) {
        let own = editor.range(&fault.span);
        if own.end.line < range.start.line || range.end.line < own.start.line {
            continue;
        }
        let Some((wrong, rights)) = correction(fault) else { continue };
        for right in &rights {
            let edit = json!({ "range": editor.range(&wrong), "newText": right });
            let action = json!({
                "title": format!("Change `{}` to `{right}`", wrong.text()),
                "kind": "quickfix",
                "diagnostics": [described(fault, editor)],
                "isPreferred": rights.len() == 1,
                "edit": { "changes": { editor.uri(path): [edit] } },
            });
            actions.push((own.end < range.start || range.end < own.start, action));
        }
    }
    // Those under the cursor come first.
    actions.sort_by_key(|action| action.0);
    actions.into_iter().map(|action| action.1).collect()
}

/// The wrong name in the source, and what the fault suggests for it. Messages put every name in backticks.
fn correction(fault: &Diagnostic) -> Option<(Span, Vec<String>)> {
    let (said, rights): (String, Vec<&str>) = match fault.help.as_ref()?.split_once("did you mean `") {
        Some((before, right)) => (format!("{} {before}", fault.message), vec![right.split('`').next()?]),
        None if fault.code == Code::AmbiguousSymbol => {
            let (wrong, candidates) = fault.message.split_once(": it may be ")?;
            (wrong.to_owned(), candidates.split('`').skip(1).step_by(2).collect())
        }
        None => return None,
    };
    let parts: Vec<&str> = said.split('`').collect();
    // In "`a.md` has no id `b`", the first name is right.
    let named =
        parts[1..].chunks(2).filter(|pair| pair.get(1).is_none_or(|after| !after.starts_with(" has no")));
    let found = named.filter_map(|pair| {
        let name = pair[0].trim_start_matches('*').trim_end_matches("()");
        names::locate(&fault.span, name).or_else(|| names::locate(&fault.span, &url::encode_fragment(name)))
    });
    let first = *rights.first()?;
    let likeness = |span: &Span| strsim::normalized_damerau_levenshtein(span.text(), first);
    let wrong = found.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))?;
    Some((wrong, rights.into_iter().map(String::from).collect()))
}
