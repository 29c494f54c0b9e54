//! MkDocs' includes: `--8<-- "file"`, and a list of files between two lines `--8<--`. They count in listings too.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Expander, is_markdown};
use crate::Context;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::paths::{normalize, relative_path};
use bindery_base::source::Selection;
use bindery_base::text::{indentation, margin, range_in};
use bindery_base::url;
use bindery_model::front_matter;

/// A semicolon before the scissors has them shown.
static SCISSORS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"^[ \t]*(;*)-+8<-+(?:[ \t]+(?:"(.+)"|'(.+)'))?\s*$"#));
static SECTION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i-u)(;*)-+8<-+[ \t]+\[[ \t]*(start|end)[ \t]*:[ \t]*([a-z][-_0-9a-z]*)[ \t]*\]")
});
static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u):(?:([-0-9:,]*)|([a-z][-_0-9a-z]*))$"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

/// Each stretch of the text to replace, and the snippet that takes its place, if any does.
pub fn find(text: &str) -> Vec<(Range<usize>, Option<&str>)> {
    let (mut found, mut in_list) = (Vec::new(), false);
    if !text.contains("-8<-") {
        return found;
    }
    for line in text.split_inclusive('\n') {
        let (whole, content) = (range_in(text, line), range_in(text, line.trim()));
        let has_scissors = line.contains("-8<-");
        let scissors = has_scissors.then(|| SCISSORS.captures(line)).flatten();
        let section = has_scissors.then(|| SECTION.captures(line)).flatten();
        let escape =
            scissors.iter().chain(&section).find_map(|marks| marks.get(1).filter(|marks| !marks.is_empty()));
        let name = match (&scissors, escape) {
            (_, Some(marks)) => {
                found.push((whole.start + marks.start()..whole.start + marks.start() + 1, None));
                continue;
            }
            (Some(scissors), _) => scissors.get(2).or(scissors.get(3)).map(|name| name.as_str().trim()),
            _ if in_list && !content.is_empty() => Some(line.trim()),
            _ if section.is_some() => None,
            _ => continue,
        };
        in_list ^= scissors.is_some() && name.is_none();
        // A semicolon before a name switches it off.
        found.push(
            name.filter(|name| !name.starts_with(';')).map_or((whole, None), |name| (content, Some(name))),
        );
    }
    found
}

impl Expander<'_> {
    pub(super) fn snippet(&mut self, written: &str, at: &Span) -> Result<(), Diagnostic> {
        let (name, part) = split(written);
        if name.starts_with("http") && url::is_absolute(name) {
            let message = format!("`{name}` is not fetched, since a build uses no network");
            return Err(Diagnostic::new(Code::Unsupported, at.clone(), message).about(name));
        }
        let mut runs = Vec::new();
        for file in self.includer.include(&path(name, at, self.context), &Selection::Whole, at)? {
            let is_page = matches!(part, Part::Whole) && is_markdown(&file.file.path);
            let file = if is_page { front_matter::split(&file).rest } else { file };
            runs.extend(part.of(&file, self.context.config.site.markdown.snippets.dedent, name, at)?);
        }
        let prefix = self.prefix();
        self.expand_runs(runs, at, &prefix);
        Ok(())
    }
}

/// The part of a file that a snippet asks for.
enum Part<'a> {
    Whole,
    /// Ranges of lines, such as `3:5,8:`. A negative number counts from the end.
    Lines(&'a str),
    Section(&'a str),
}

fn split(written: &str) -> (&str, Part<'_>) {
    let Some(found) = PART.captures(written) else { return (written, Part::Whole) };
    let part = match (found.get(1), found.get(2)) {
        (Some(lines), _) => Part::Lines(lines.as_str()),
        (_, name) => Part::Section(name.map_or("", |name| name.as_str())),
    };
    (written[..written.len() - found[0].len()].trim_end(), part)
}

/// The way from the including file to the first file `name` under the site's snippet folders, or else `name`.
fn path(name: &str, at: &Span, context: Context) -> String {
    let config = context.config;
    let mut paths = config.snippet_folders().map(|folder| normalize(&folder.join(name)));
    let found = paths.find(|path| context.reader.stat(path).is_ok_and(|found| found.is_file()));
    found.zip(at.file.path.parent()).map_or(name.to_owned(), |(path, folder)| relative_path(folder, &path))
}

impl Part<'_> {
    /// The runs of `file` that it stands for. `name` is how the snippet at `at` calls that file.
    fn of(&self, file: &Span, dedents: bool, name: &str, at: &Span) -> Result<Vec<Span>, Diagnostic> {
        let mut lines = match self {
            Part::Whole => return Ok(vec![file.clone()]),
            Part::Lines(ranges) => numbered(file, ranges).ok_or_else(|| {
                Diagnostic::new(Code::BadInclude, at.clone(), format!("`{name}` has no lines `{ranges}`"))
                    .about(format!("{name}:{ranges}"))
            })?,
            Part::Section(wanted) => section(file, wanted).map_err(|known| {
                Diagnostic::new(
                    Code::UndefinedRegion,
                    at.clone(),
                    format!("`{name}` has no section `{wanted}`"),
                )
                .about(format!("{name}:{wanted}"))
                .with_help(did_you_mean(wanted, known.iter().map(String::as_str)))
            })?,
        };
        let margin = if dedents { margin(lines.iter().map(Span::text)) } else { 0 };
        lines
            .iter_mut()
            .for_each(|line| *line = line.slice(margin.min(indentation(line.text()))..usize::MAX));
        lines.dedup_by(|next, run| run.absorb(next));
        Ok(lines)
    }
}

/// `None` if they select nothing.
fn numbered(file: &Span, ranges: &str) -> Option<Vec<Span>> {
    let lines: Vec<Span> = file.lines().collect();
    let mut chosen = Vec::new();
    for range in ranges.split(',') {
        let (first, last) = range.split_once(':').unwrap_or((range, ""));
        let from_end = |number: isize| lines.len().saturating_add_signed(number);
        let start = first.parse().map_or(0, |number: isize| {
            if number < 0 { from_end(number) } else { number.unsigned_abs().saturating_sub(1) }
        });
        let end = last.parse().map_or(lines.len(), |number: isize| {
            if number < 0 { from_end(number) } else { number.unsigned_abs() }
        });
        chosen.extend_from_slice(lines.get(start..end.min(lines.len())).unwrap_or(&[]));
        // Ranges that overlap could repeat the file without bound.
        chosen.truncate(2 * lines.len());
    }
    (!chosen.is_empty()).then_some(chosen)
}

/// A section that is never closed runs to the end. The error holds the names that the file has.
fn section(file: &Span, wanted: &str) -> Result<Vec<Span>, Vec<String>> {
    let (mut known, mut chosen) = (Vec::new(), None);
    for line in file.lines() {
        let marker = line.text().contains("-8<-").then(|| SECTION.captures(line.text())).flatten();
        match (marker.filter(|marker| marker[1].is_empty()), &mut chosen) {
            (Some(marker), Some(_)) if &marker[3] == wanted && marker[2].eq_ignore_ascii_case("end") => break,
            (Some(marker), None) if &marker[3] == wanted => chosen = Some(Vec::new()),
            (Some(marker), _) => known.push(marker[3].to_owned()),
            (None, Some(chosen)) => chosen.push(line.clone()),
            (None, None) => {}
        }
    }
    chosen.ok_or(known)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snippets_are_in_order_and_apart() {
        let mut random = fastrand::Rng::with_seed(8);
        let words = ["--8<--", "--8<-- ", "\"a:1\"", "[start:a]", "\n", "\n", ";", " ", "é"];
        let mut names = 0;
        for _ in 0..5000 {
            let text: String = (0..10).map(|_| words[random.usize(..words.len())]).collect();
            let found = find(&text);
            assert!(found.is_sorted_by(|a, b| a.0.end <= b.0.start), "{text:?}");
            for (range, name) in found {
                assert!(text[range].contains(name.unwrap_or("")), "{text:?}");
                names += usize::from(name.is_some_and(|name| name.starts_with(split(name).0)));
            }
        }
        assert!(names > 100);
    }
}
