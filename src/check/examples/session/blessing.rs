//! The edits that make a page show what one command printed.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::align::Step;
use super::runner::CANNOT_RUN;
use super::{Shown, expand_tabs};
use bindery_base::diagnostic::{SourceFile, printable};
use bindery_base::program::Ending;

pub struct Blessing {
    /// The lines that the listing is meant to show for the command afterwards.
    pub lines: Vec<String>,
    pub edits: Edits,
    /// The files that it edits, as they were tested.
    pub files: Vec<Arc<SourceFile>>,
}

/// What happens to each line, by its file and its number from 0.
pub type Edits = BTreeMap<(PathBuf, usize), LineEdit>;

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct LineEdit {
    before: Vec<String>,
    removes: bool,
    after: Vec<String>,
}

impl Blessing {
    /// An error says why the output has to be changed by hand.
    pub(super) fn new(shown: &Shown, steps: &[Step], ending: Ending) -> Result<Blessing, String> {
        if is_failure_to_start(shown, steps, ending) {
            return Err("the command did not find a program or a file that it needs".into());
        }
        let code: Vec<&str> = shown.listing.code.lines().collect();
        // The place of a line of the listing, from 1, and what its file has before it, such as `> `.
        let place = |number: usize| {
            let (span, text) = (shown.listing.line_span(number), code[number - 1].trim_end());
            let written = span.file.text[span.line_start()..].lines().next().unwrap_or_default().trim_end();
            let expanded = expand_tabs(written);
            let prefix = written.strip_suffix(text).or(expanded.strip_suffix(text));
            let prefix = prefix.filter(|prefix| prefix.chars().all(|c| " \t>".contains(c)));
            let prefix = prefix.ok_or("a line of it is not written as it is shown")?;
            Ok::<_, String>((span.clone(), (!text.is_empty()).then(|| prefix.to_owned())))
        };
        let (mut edits, mut files, mut last) = (Edits::new(), Vec::new(), shown.first - 1);
        for step in steps {
            last = step.shown().map_or(last, |old| shown.first + old);
            if matches!(step, Step::Keep(_)) {
                continue;
            }
            // Output may be included from a file of its own, so a new first line goes before the old one.
            let goes_before = last < shown.first && shown.required > 0;
            let number = if goes_before { shown.first } else { last };
            let (span, _) = place(number)?;
            let edit = edits.entry((span.file.path.clone(), span.line() - 1)).or_default();
            edit.removes |= step.shown().is_some();
            if let Some(text) = step.printed() {
                let in_file = (1..=number).rev().filter_map(|number| place(number).ok());
                let mut prefixes = in_file.filter(|(other, _)| Arc::ptr_eq(&other.file, &span.file));
                let prefix = prefixes.find_map(|(_, prefix)| prefix).unwrap_or_default();
                let text = format!("{prefix}{}{text}", shown.margin).trim_end().to_owned();
                if goes_before { edit.before.push(text) } else { edit.after.push(text) }
            }
            files.push(span.file);
        }
        files.dedup_by(|a, b| Arc::ptr_eq(a, b));
        let lines = steps.iter().filter_map(|step| match step {
            Step::Keep(old) => Some(shown.lines[*old].to_owned()),
            _ => step.printed().map(String::from),
        });
        Ok(Blessing { lines: lines.collect(), edits, files })
    }
}

/// Whether the new output tells of the machine and not of the program. A page that shows such an error already
/// may be meant to.
fn is_failure_to_start(shown: &Shown, steps: &[Step], ending: Ending) -> bool {
    /// What shells, the C library and Python say. A wrapper script may go on after it, and so end well.
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        let complaints =
            r"command not found|[: ]\d+: .*: not found$|No such file|No module named|is not recognized as";
        Regex::new(complaints).expect("a valid pattern")
    });
    let is_meant = shown.lines.iter().any(|line| MISSING.is_match(line));
    matches!(ending, Ending::Rejected(status) if status == CANNOT_RUN || status == CANNOT_RUN + 1)
        || !is_meant && steps.iter().filter_map(Step::printed).any(|line| MISSING.is_match(line))
}

/// A file's own text with the edits made, or `None` if that is not the text that was tested.
pub fn edited(stored: &str, tested: &SourceFile, edits: &Edits) -> Option<String> {
    let mut rest = stored.strip_prefix('\u{feff}').unwrap_or(stored);
    let (mut text, mut line_end) = (stored[..stored.len() - rest.len()].to_owned(), "\n");
    let (mut key, unchanged) = ((tested.path.clone(), 0), LineEdit::default());
    for read in tested.text.lines() {
        let line = rest.split(['\r', '\n']).next().filter(|line| printable(line) == read)?;
        rest = &rest[line.len()..];
        let own_end = ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end));
        rest = &rest[own_end.map_or(0, str::len)..];
        line_end = own_end.unwrap_or(line_end);
        let LineEdit { before, removes, after } = edits.get(&key).unwrap_or(&unchanged);
        let kept = (!removes).then(|| line.to_owned());
        let lines = [&before[..], kept.as_slice(), after].concat();
        if !lines.is_empty() {
            text += &(lines.join(line_end) + own_end.unwrap_or(""));
        }
        key.1 += 1;
    }
    rest.is_empty().then_some(text)
}
