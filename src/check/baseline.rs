//! The faults that a site accepts for now.
//!
//! The file is stored in users' repositories, so version 1 must always be read. Its first line is
//! `{"bindery-baseline":1}`. Each other line is a JSON object, and they are sorted, so that they diff
//! and merge well. No line number is kept.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::paths::relative_path;

const VERSION: u32 = 1;

/// A message that quotes no name is known by its words. So each change to one that a release has given is listed
/// here, as the words of today and those of the first release.
const REWORDED: &[(&str, &str)] = &[
    ("exceeds the limit", "passes the limit"),
    ("exceed the limit", "pass the limit"),
    ("nested macros, quotes or tables", "nested macros or tables"),
    ("lines and markup characters", "markup characters"),
    ("a key must be text", "a key of front matter must be text"),
    ("interface or pass, and no option", "interface or pass"),
];

#[derive(Deserialize, Serialize)]
struct Header {
    #[serde(rename = "bindery-baseline")]
    version: u32,
}

#[derive(Deserialize, Serialize)]
struct Entry {
    /// From the site's root.
    file: String,
    code: String,
    message: String,
    count: usize,
}

impl Entry {
    fn is_among(&self, codes: &[Code]) -> bool {
        codes.iter().any(|code| code.name() == self.code)
    }
}

/// What tells faults apart: file, code and [`subject`].
type Key = (String, String, String);

pub struct Baseline {
    /// Each with its line of the file.
    entries: BTreeMap<Key, (Entry, Span)>,
}

/// Whether the text is a baseline that this Bindery may replace. A merge may have left marks in it.
pub fn is_replaceable(text: &str) -> bool {
    version(text).is_some_and(|version| version <= VERSION)
}

fn version(text: &str) -> Option<u32> {
    serde_json::from_str::<Header>(text.trim_start().lines().next()?).ok().map(|header| header.version)
}

/// The baseline that accepts these faults. It keeps those entries of the `old` one whose codes this run
/// did not look for, so that `check`, `check --online` and `test` can share a file.
pub fn render(faults: &[Diagnostic], root: &Path, old: &str, unchecked: &[Code]) -> String {
    let old = old.lines().filter_map(|line| serde_json::from_str::<Entry>(line).ok());
    let kept = old.filter(|entry| entry.is_among(unchecked));
    let mut counts: BTreeMap<_, usize> =
        kept.map(|Entry { file, code, message, count }| ((file, code, message), count)).collect();
    for fault in faults {
        let file = relative_path(root, &fault.span.file.path);
        *counts.entry((file, fault.code.name().into(), fault.message.clone())).or_default() += 1;
    }
    let entries = (counts.into_iter())
        .map(|((file, code, message), count)| serde_json::to_string(&Entry { file, code, message, count }));
    let lines = [serde_json::to_string(&Header { version: VERSION })].into_iter().chain(entries);
    lines.map(|line| line.expect("text and numbers are JSON") + "\n").collect()
}

impl Baseline {
    pub fn parse(file: &Arc<SourceFile>) -> Result<Baseline, Diagnostic> {
        let refuse = |span: Span, message: &str, help: &str| {
            Err(Diagnostic::new(Code::BadBaseline, span, message).with_help(help.to_owned()))
        };
        let whole = Span::whole(file);
        match version(&file.text) {
            Some(..=VERSION) => {}
            Some(_) => return refuse(whole, "this baseline is of a later format", "upgrade Bindery"),
            None => {
                return refuse(whole, "this file is not a baseline", "`--write-baseline FILE` writes one");
            }
        }
        let mut entries: BTreeMap<Key, (Entry, Span)> = BTreeMap::new();
        for line in whole.lines().filter(|line| !line.text().trim().is_empty()).skip(1) {
            let Ok(entry) = serde_json::from_str::<Entry>(line.text()) else {
                let help = "fix or remove the line, or run `--write-baseline` again";
                return refuse(line, "this line is not an entry of a baseline", help);
            };
            let (key, count) =
                ((entry.file.clone(), entry.code.clone(), subject(&entry.message)), entry.count);
            let add = |(first, _): &mut (Entry, Span)| first.count = first.count.saturating_add(count);
            entries.entry(key).and_modify(add).or_insert((entry, line));
        }
        Ok(Baseline { entries })
    }

    /// Takes the accepted faults out of `faults`, and returns a fault for each entry that is stale.
    /// This run did not look for the codes in `unchecked`, so it cannot tell of theirs.
    pub fn apply(&self, faults: &mut Vec<Diagnostic>, root: &Path, unchecked: &[Code]) -> Vec<Diagnostic> {
        let mut found: BTreeMap<&Key, usize> = BTreeMap::new();
        faults.retain_mut(|fault| {
            let key = (
                relative_path(root, &fault.span.file.path),
                fault.code.name().into(),
                subject(&fault.message),
            );
            let Some((key, (entry, _))) = self.entries.get_key_value(&key) else { return true };
            let found = found.entry(key).or_default();
            *found += 1;
            let note = || {
                format!(
                    "the baseline lists only {} like this for the file, so one of them is new",
                    entry.count
                )
            };
            fault.note.get_or_insert_with(note);
            *found > entry.count
        });
        let stale = |(key, (entry, line)): (&Key, &(Entry, Span))| {
            let Entry { file, code, message, count } = entry;
            let found = found.get(key).copied().unwrap_or(0);
            let is_stale = found < *count && !entry.is_among(unchecked);
            let state =
                if found == 0 { "no longer has".into() } else { format!("has only {found} of {count} of") };
            let message = format!("`{file}` {state} this `{code}`: {message}");
            is_stale.then(|| Diagnostic::new(Code::StaleBaseline, line.clone(), message))
        };
        self.entries.iter().filter_map(stale).collect()
    }
}

/// The names that a message quotes, or else all of it. So an entry outlives a change of wording.
fn subject(message: &str) -> String {
    // The rest of this one is in a library's words, which are not ours to keep.
    if let Some((what, _)) = message.split_once(" is not valid YAML: ") {
        return format!("{what} is not valid YAML");
    }
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    if !quoted.is_empty() {
        return quoted.join("`");
    }
    REWORDED.iter().fold(message.to_owned(), |message, (now, first)| message.replace(now, first))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_mutation::mutate;

    #[test]
    fn what_is_written_is_accepted_and_damage_is_no_panic() {
        let mut random = fastrand::Rng::with_seed(7);
        let root = Path::new("/site");
        for _ in 0..300 {
            let mut faults: Vec<_> = (0..random.usize(..6))
                .map(|_| {
                    let span = Span::of_path(&root.join(mutate(&mut random, "a \"b\".md")));
                    Diagnostic::new(Code::Syntax, span, mutate(&mut random, "no `é`\n\tor \\"))
                })
                .collect();
            let text = render(&faults, root, "", &[]);
            let stale =
                Baseline::parse(&SourceFile::new("/b", &*text)).unwrap().apply(&mut faults, root, &[]);
            assert_eq!((faults.len(), stale.len()), (0, 0), "{text}");
            if let Err(fault) = Baseline::parse(&SourceFile::new("/b", mutate(&mut random, &text))) {
                assert_eq!(fault.code, Code::BadBaseline);
            }
        }
    }
}
