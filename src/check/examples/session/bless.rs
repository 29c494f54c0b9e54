//! Writing what a program printed into the files that show its output.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::Shown;
use super::align::Step;
use bindery_base::diagnostic::{Fatal, SourceFile, Span, printable};
use bindery_link::Site;
use bindery_symbols::shell;

/// Text that a markup would act on, were it written into a listing.
const DIRECTIVES: &[&str] = &["{{#", "{{<", "{{%", "--8<--"];
const ASCIIDOC_DIRECTIVES: &[&str] = &["include::", "ifdef::", "ifndef::", "ifeval::", "endif::"];

/// The changes that make one command's output true.
pub struct Blessing {
    changes: Vec<Change>,
}

struct Change {
    file: Arc<SourceFile>,
    /// From 0.
    line: usize,
    action: Action,
}

/// In the order in which they apply at one line.
#[derive(Clone, PartialEq)]
enum Action {
    InsertBefore(String),
    Remove,
    InsertAfter(String),
}

impl Blessing {
    /// An error says why the output has to be changed by hand.
    pub(super) fn new(shown: &Shown, steps: &[Step]) -> Result<Blessing, String> {
        let lines: Vec<&str> = shown.listing.code.lines().collect();
        let end = shown.listing.line_span(lines.len());
        let fence =
            end.file.text.lines().nth(end.line()).unwrap_or_default().trim_start_matches([' ', '\t', '>']);
        // The place of a line of the listing, from 1, and what its file has before it, such as `> `.
        let place = |number: usize| {
            let (span, text) = (shown.listing.line_span(number), lines[number - 1].trim_end());
            let written = span.file.text[span.line_start()..].lines().next().unwrap_or_default().trim_end();
            let prefix =
                written.strip_suffix(text).filter(|prefix| prefix.chars().all(|c| " \t>".contains(c)));
            let prefix = prefix.ok_or("a line of it is not written as it is shown")?;
            Ok::<_, String>((span.clone(), (!text.is_empty()).then(|| prefix.to_owned())))
        };
        let (mut changes, mut last) = (Vec::new(), shown.first - 1);
        for step in steps {
            last = step.shown().map_or(last, |old| shown.first + old);
            if matches!(step, Step::Keep(_)) {
                continue;
            }
            // Output may be included from a file of its own, so a new first line goes before the old one.
            let goes_before = last < shown.first && shown.required > 0;
            let number = if goes_before { shown.first } else { last };
            let (span, _) = place(number)?;
            let mut change =
                |action| changes.push(Change { file: span.file.clone(), line: span.line() - 1, action });
            if step.shown().is_some() {
                change(Action::Remove);
            }
            if let Some(text) = step.printed() {
                check(text, fence.trim_end(), &span)?;
                let in_file = (1..=number).rev().filter_map(|number| place(number).ok());
                let mut prefixes = in_file.filter(|(other, _)| Arc::ptr_eq(&other.file, &span.file));
                let prefix = prefixes.find_map(|(_, prefix)| prefix).unwrap_or_default();
                let text = format!("{prefix}{}{text}", shown.margin).trim_end().to_owned();
                change(if goes_before { Action::InsertBefore(text) } else { Action::InsertAfter(text) });
            }
        }
        Ok(Blessing { changes })
    }
}

/// Refuses a line that would not be read back as output. `fence` is what follows the listing in its file.
fn check(line: &str, fence: &str, at: &Span) -> Result<(), String> {
    let text = line.trim();
    let is_run_of = |c: char| text.len() >= fence.len().max(2) && text.chars().all(|other| other == c);
    let is_asciidoc =
        at.file.path.extension().is_some_and(|extension| extension == "adoc" || extension == "asciidoc");
    let closes = match fence.chars().next() {
        Some(c @ ('`' | '~')) => is_run_of(c),
        Some('-' | '.') => text == fence,
        _ => is_asciidoc && text.is_empty(),
    };
    let is_markup = DIRECTIVES.iter().any(|start| text.contains(start))
        || is_asciidoc && ASCIIDOC_DIRECTIVES.iter().any(|start| line.starts_with(start));
    let is_prompt = !line.starts_with(' ') && shell::prompt(line).is_some_and(|prompt| prompt != "%");
    if closes || is_markup || is_prompt {
        return Err(format!("the line `{line}` would not be read back as output; write `...` for it"));
    }
    Ok(())
}

/// Rewrites the files, each in one step and only once all are ready. Returns how many there are.
pub fn write(site: &Site, blessings: &[&Blessing]) -> Result<usize, Fatal> {
    let mut by_file = BTreeMap::<&Path, (&SourceFile, BTreeMap<usize, Vec<&Action>>)>::new();
    for blessing in blessings {
        // Several pages may include one session. The first to change a line wins.
        let is_taken = |change: &Change| {
            by_file.get(&*change.file.path).is_some_and(|(_, lines)| lines.contains_key(&change.line))
        };
        if !blessing.changes.iter().any(is_taken) {
            for Change { file, line, action } in &blessing.changes {
                by_file
                    .entry(&file.path)
                    .or_insert((file, BTreeMap::new()))
                    .1
                    .entry(*line)
                    .or_default()
                    .push(action);
            }
        }
    }
    let mut ready = Vec::new();
    for (&path, (file, actions)) in &by_file {
        let prepared = || {
            let bytes = site
                .sources
                .reader()
                .read_bytes(path)
                .map_err(|_| io::Error::other("it can no longer be read"))?;
            let text = String::from_utf8(bytes).ok().and_then(|text| changed(&text, file, actions));
            prepare(path, &text.ok_or_else(|| io::Error::other("it has changed since it was read"))?)
        };
        ready.push(prepared().map_err(Fatal::io("bless", path))?);
    }
    for (file, path) in ready {
        file.persist(&path).map_err(|error| error.error).map_err(Fatal::io("write", &path))?;
    }
    Ok(by_file.len())
}

/// The file's own text with the changes made. `None` if that is not the text that was tested.
fn changed(stored: &str, tested: &SourceFile, actions: &BTreeMap<usize, Vec<&Action>>) -> Option<String> {
    let mut rest = stored.strip_prefix('\u{feff}').unwrap_or(stored);
    let (mut text, mut line_end) = (stored[..stored.len() - rest.len()].to_owned(), "\n");
    for (number, read) in tested.text.lines().enumerate() {
        let line = rest.split(['\r', '\n']).next().filter(|line| printable(line) == read)?;
        rest = &rest[line.len()..];
        let own_end = ["\r\n", "\n", "\r"].into_iter().find(|end| rest.starts_with(end));
        rest = &rest[own_end.map_or(0, str::len)..];
        line_end = own_end.unwrap_or(line_end);
        let mut lines = vec![line];
        for action in actions.get(&number).into_iter().flatten() {
            let original = lines.iter().position(|&other| std::ptr::eq(other, line));
            match action {
                Action::InsertBefore(new) => lines.insert(original.unwrap_or(0), new),
                Action::Remove => drop(original.map(|at| lines.remove(at))),
                Action::InsertAfter(new) => lines.push(new),
            }
        }
        if !lines.is_empty() {
            text += &(lines.join(line_end) + own_end.unwrap_or(""));
        }
    }
    rest.is_empty().then_some(text)
}

/// The new file beside the old one, or beside what that links to, and the path that it is to take.
fn prepare(path: &Path, text: &str) -> io::Result<(NamedTempFile, std::path::PathBuf)> {
    let path = path.canonicalize()?;
    let permissions = fs::metadata(&path)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().set_permissions(permissions)?;
    file.as_file().sync_all()?;
    Ok((file, path))
}
