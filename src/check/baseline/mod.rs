//! The diagnostics that a site accepts for now.
//!
//! The file's first line is `{"bindery-baseline":2}`. Each other line is a [`Record`] in JSON, and they are sorted,
//! so that they diff and merge well. A record holds no line number and no message, so both are free to change.

mod format_1;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::subject;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::paths::relative_path;

const HEADER: &str = "bindery-baseline";
const VERSION: u64 = 2;

/// One line of the file: `count` diagnostics that are alike.
#[derive(Deserialize, Serialize)]
struct Record {
    /// The file's path from the site's root.
    file: String,
    code: String,
    #[serde(flatten)]
    identity: Identity,
    count: usize,
}

/// What tells a diagnostic from the others of its file and code.
#[derive(Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
enum Identity {
    Subject(String),
    /// Format 1 stored the message. Such a record stays as it is until a run that looks for its code rewrites it.
    Message(String),
}

/// A way to pair records with diagnostics of the same file and code: they fit if they have a key in common.
struct Pairing {
    of_record: fn(&Identity) -> Vec<String>,
    of_diagnostic: fn(&Diagnostic) -> Vec<String>,
}

const BY_SUBJECT: Pairing = Pairing {
    of_record: |identity| match identity {
        Identity::Subject(subject) => vec![subject.clone()],
        Identity::Message(_) => Vec::new(),
    },
    of_diagnostic: |diagnostic| vec![subject(diagnostic)],
};

impl Record {
    fn is_among(&self, codes: &[Code]) -> bool {
        codes.iter().any(|code| code.name() == self.code)
    }
}

pub struct Baseline {
    /// Each record, with its line of the file.
    records: Vec<(Record, Span)>,
}

/// Whether the text is a baseline that this Bindery may replace. A merge may have left marks in it.
pub fn is_replaceable(text: &str) -> bool {
    version(text).is_some_and(|version| version <= VERSION)
}

fn version(text: &str) -> Option<u64> {
    serde_json::from_str::<Value>(text.trim_start().lines().next()?).ok()?[HEADER].as_u64()
}

/// The baseline that accepts these diagnostics. It keeps those records of the `old` one whose codes this run
/// did not look for, so that `check`, `check --online` and `test` can share a file.
pub fn render(diagnostics: &[Diagnostic], root: &Path, old: &str, unchecked: &[Code]) -> String {
    let old = old.lines().filter_map(|line| serde_json::from_str::<Record>(line).ok());
    let found = diagnostics.iter().map(|diagnostic| Record {
        file: relative_path(root, &diagnostic.span.file.path),
        code: diagnostic.code.name().into(),
        identity: Identity::Subject(subject(diagnostic)),
        count: 1,
    });
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for record in old.filter(|record| record.is_among(unchecked)).chain(found) {
        let count = counts.entry((record.file, record.code, record.identity)).or_default();
        *count = count.saturating_add(record.count);
    }
    let mut text = format!("{}\n", json!({ HEADER: VERSION }));
    for ((file, code, identity), count) in counts {
        text += &serde_json::to_string(&Record { file, code, identity, count }).expect("a record is JSON");
        text.push('\n');
    }
    text
}

impl Baseline {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Baseline, Diagnostic> {
        let refusal = |span, message, help| Diagnostic::new(Code::BadBaseline, span, message).with_help(help);
        let whole = Span::whole(file);
        match version(&file.text) {
            Some(..=VERSION) => {}
            Some(_) => return Err(refusal(whole, "this baseline is of a later format", "upgrade Bindery")),
            None => {
                return Err(refusal(whole, "this file is not a baseline", "`--write-baseline` writes one"));
            }
        }
        let help = "fix or remove the line, or run `--write-baseline` again";
        let record = |line: Span| match serde_json::from_str(line.text()) {
            Ok(record) => Ok((record, line)),
            Err(_) => Err(refusal(line, "this line is not an entry of a baseline", help)),
        };
        let lines = whole.lines().filter(|line| !line.text().trim().is_empty());
        Ok(Baseline { records: lines.skip(1).map(record).collect::<Result<_, _>>()? })
    }

    /// Takes the accepted diagnostics out, and returns one for each record that is stale.
    /// This run did not look for the codes in `unchecked`, so it cannot tell of theirs.
    pub fn apply(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        root: &Path,
        unchecked: &[Code],
    ) -> Vec<Diagnostic> {
        let mut found = vec![0; self.records.len()];
        for pairing in [BY_SUBJECT].iter().chain(format_1::PAIRINGS) {
            self.accept(pairing, diagnostics, root, &mut found);
        }
        let stale = |((record, line), found): (&(Record, Span), usize)| {
            let Record { file, code, identity: Identity::Subject(what) | Identity::Message(what), count } =
                record;
            (found < *count && !record.is_among(unchecked)).then(|| {
                let state =
                    if found == 0 { "no longer has" } else { &format!("has only {found} of {count} of") };
                let message = format!("`{file}` {state} this `{code}`: {what}");
                Diagnostic::new(Code::StaleBaseline, line.clone(), message.trim_end_matches([':', ' ']))
            })
        };
        self.records.iter().zip(found).filter_map(stale).collect()
    }

    /// Takes out each diagnostic that fits a record with room left, and counts it in `found`.
    fn accept(&self, pairing: &Pairing, diagnostics: &mut Vec<Diagnostic>, root: &Path, found: &mut [usize]) {
        let mut by_key: FxHashMap<_, Vec<usize>> = FxHashMap::default();
        for (index, (record, _)) in self.records.iter().enumerate() {
            for key in (pairing.of_record)(&record.identity) {
                by_key.entry((record.file.clone(), &*record.code, key)).or_default().push(index);
            }
        }
        diagnostics.retain_mut(|diagnostic| {
            let file = relative_path(root, &diagnostic.span.file.path);
            for key in (pairing.of_diagnostic)(diagnostic) {
                let Some(fitting) = by_key.get(&(file.clone(), diagnostic.code.name(), key)) else {
                    continue;
                };
                if let Some(&index) =
                    fitting.iter().find(|&&index| found[index] < self.records[index].0.count)
                {
                    found[index] += 1;
                    return false;
                }
                let listed: usize = fitting.iter().map(|&index| found[index]).sum();
                let note =
                    format!("the baseline lists only {listed} like this for the file, so one of them is new");
                diagnostic.note.get_or_insert(note);
            }
            true
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    #[test]
    fn what_is_written_is_accepted_in_any_words_and_damage_is_no_panic() {
        let mut random = fastrand::Rng::with_seed(7);
        let root = Path::new("/site");
        for _ in 0..300 {
            let mut diagnostics: Vec<_> = (0..random.usize(..6))
                .map(|_| {
                    let path = root.join(mutate(&mut random, "a \"b\".md"));
                    let file = SourceFile::new(path, mutate(&mut random, "no `é`\n\tor \\"));
                    Diagnostic::new(Code::Syntax, Span::whole(&file), "first words")
                })
                .collect();
            let text = render(&diagnostics, root, "", &[]);
            diagnostics.iter_mut().for_each(|diagnostic| diagnostic.message = "reworded".into());
            let stale =
                Baseline::parse(&SourceFile::new("/b", &*text)).unwrap().apply(&mut diagnostics, root, &[]);
            assert_eq!((diagnostics.len(), stale.len()), (0, 0), "{text}");
            if let Err(refusal) = Baseline::parse(&SourceFile::new("/b", mutate(&mut random, &text))) {
                assert_eq!(refusal.code, Code::BadBaseline);
            }
        }
    }
}
