//! Running the commands of console listings, and comparing what they print with the page.

mod align;
pub mod bless;
mod blessing;
mod lit;
mod program;
mod runner;

use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::align::Step;
use self::blessing::Blessing;
pub use self::program::Session;
use self::runner::{Refusal, Runner};
use super::{Expectation, Tested, expectation};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_base::source::Markup;
use bindery_link::{PageId, Site};
use bindery_model::{Kind, Listing};
use bindery_symbols::shell::{self, Exchange};

/// How many lines of a difference a diagnostic shows.
const MOST_SHOWN: usize = 40;
/// How many characters of a line its message quotes.
const MOST_QUOTED: usize = 80;

/// A command whose output is not what its page shows.
pub struct Stale {
    pub diagnostic: Diagnostic,
    spot: Spot,
    /// The edits that mend it, or why there are none.
    blessing: Result<Blessing, String>,
}

/// Where a command stands. Its listing and the command itself are counted from 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Spot {
    page: PageId,
    listing: usize,
    command: usize,
}

/// Tests each page's sessions and `RUN:` lines, on the current thread pool.
pub fn test(
    site: &Site,
    sessions: &[Session],
    limit: Duration,
    progress: &ProgressBar,
) -> Result<Tested, Fatal> {
    let pages = site.pages().filter(|_| !sessions.is_empty()).collect();
    let (tested, met) = test_pages(site, pages, sessions, limit, progress)?;
    // A misspelt program must not pass for a manual with no stale session.
    match sessions.iter().find(|session| !met.contains(&session.program)) {
        Some(Session { program, .. }) => {
            Err(Fatal::Usage(format!("no console listing or `RUN:` line calls `{program}`")))
        }
        None => Ok(tested),
    }
}

/// Also returns the given programs that the pages call.
fn test_pages(
    site: &Site,
    pages: Vec<PageId>,
    sessions: &[Session],
    limit: Duration,
    progress: &ProgressBar,
) -> Result<(Tested, FxHashSet<String>), Fatal> {
    progress.inc_length(pages.len() as u64);
    let test_page = |page| {
        let markup = site.unit(page).source.as_ref().and_then(|path| Markup::in_site(path, &site.config));
        let mut tester = Tester {
            runner: Runner::new(sessions, limit),
            spot: Spot { page, listing: 0, command: 0 },
            is_rst: markup == Some(Markup::Rst),
            tested: Tested::default(),
            met: Vec::new(),
        };
        for (title, listing) in listings(site, page) {
            tester.listing(title, listing)?;
            tester.spot.listing += 1;
        }
        progress.inc(1);
        Ok((tester.tested, tester.met))
    };
    let results: Result<Vec<_>, Fatal> = pages.into_par_iter().with_max_len(1).map(test_page).collect();
    let (mut tested, mut met) = (Tested::default(), FxHashSet::default());
    for (of_page, programs) in results? {
        tested.add(of_page);
        met.extend(programs.into_iter().map(String::from));
    }
    Ok((tested, met))
}

/// A line with a tab stop at every eighth column.
fn expand_tabs(line: &str) -> String {
    let mut parts = line.split('\t');
    let mut expanded = parts.next().unwrap_or_default().to_owned();
    let mut width = expanded.chars().count();
    for part in parts {
        expanded.extend([&"        "[width % 8..], part]);
        width = part.chars().count();
    }
    expanded
}

/// The listings of a page in order, each with its title.
fn listings(site: &Site, page: PageId) -> Vec<(Option<String>, &Listing)> {
    let (mut listings, mut titled) = (Vec::new(), None);
    for element in site.page(page).body.elements() {
        match element.kind() {
            Kind::Figure => {
                let first =
                    element.children().elements().find(|child| matches!(child.kind(), Kind::Listing(_)));
                titled =
                    first.zip(element.title()).map(|(listing, title)| (listing.place(), title.plain_text()));
            }
            Kind::Listing(listing) => {
                let title =
                    titled.take().filter(|(place, _)| *place == element.place()).map(|(_, title)| title);
                listings.push((title, &**listing));
            }
            _ => {}
        }
    }
    listings
}

/// Tests one page.
struct Tester<'a> {
    runner: Runner<'a>,
    /// The command that is being tested.
    spot: Spot,
    is_rst: bool,
    tested: Tested,
    /// The given programs that the page calls.
    met: Vec<&'a str>,
}

impl<'a> Tester<'a> {
    fn listing(&mut self, title: Option<String>, listing: &'a Listing) -> Result<(), Fatal> {
        let exchanges: Vec<Exchange> =
            shell::exchanges(listing).into_iter().filter(|exchange| exchange.prompt.is_some()).collect();
        if exchanges.is_empty() {
            title.inspect(|title| self.runner.provide(title, &listing.code));
            return self.run_lines(listing);
        }
        let (mut ran, mut called) = (false, false);
        for (number, exchange) in exchanges.iter().enumerate() {
            let programs = self.runner.programs_in(&exchange.line);
            if programs.is_empty() {
                // `cat FILE` is how a session shows its input.
                if let [command] = &exchange.line.commands[..]
                    && let [cat, name] = &command.words[..]
                    && cat.text == "cat"
                {
                    self.runner.provide_unless_made(&name.text, &listing.code[exchange.output.clone()]);
                }
                continue;
            }
            self.met.extend(programs);
            called = true;
            self.spot.command = number;
            if self.expectation(listing) != Expectation::Skip {
                ran |= self.exchange(listing, exchange, number + 1 < exchanges.len())?;
            }
        }
        self.tested.run += usize::from(ran);
        self.tested.skipped += usize::from(called && !ran);
        Ok(())
    }

    /// A listing whose mark is not valid is skipped.
    fn expectation(&mut self, listing: &Listing) -> Expectation {
        expectation(listing)
            .map_err(|diagnostic| self.tested.diagnostics.push(diagnostic))
            .unwrap_or(Expectation::Skip)
    }

    fn pass_over(&mut self, span: Span, Refusal(reason): Refusal) {
        self.tested.notes.push(format!("{span}: this line is not run, since {reason}"));
    }

    /// Returns whether the line could be run.
    fn exchange(&mut self, listing: &Listing, exchange: &Exchange, has_next: bool) -> Result<bool, Fatal> {
        let prompt = exchange.prompt.unwrap_or_default();
        let span = listing.span_at(prompt);
        let outcome = match self.runner.run(&exchange.line)? {
            Ok(outcome) => outcome,
            Err(refusal) => {
                self.pass_over(span, refusal);
                return Ok(false);
            }
        };
        let program = self.runner.programs_in(&exchange.line)[0];
        if let Some(message) = super::abnormal(program, outcome.ending, self.runner.limit) {
            self.tested.diagnostics.push(Diagnostic::new(Code::FailedExample, span, message));
            return Ok(true);
        }
        let shown = Shown::of(listing, exchange, has_next);
        let mut output = outcome.output;
        // reStructuredText cannot hold a tab, though a file that a listing shows can.
        let end = listing.line_span(shown.first + shown.required - 1);
        if self.is_rst && end.file.path == listing.span.file.path {
            output = output.lines().map(|line| expand_tabs(line) + "\n").collect();
        }
        let printed: Vec<&str> = output.trim_end().lines().map(str::trim_end).collect();
        match align::lines(&shown.lines, shown.required, &printed) {
            None => {
                let message =
                    format!("what `{program}` prints and what the page shows are too long to compare");
                self.tested.diagnostics.push(Diagnostic::new(Code::Limit, span, message));
            }
            Some(steps) => {
                if let Some(diagnostic) = shown.difference(program, &steps, span) {
                    let blessing = Blessing::new(&shown, &steps, outcome.ending);
                    self.tested.stale.push(Stale { diagnostic, spot: self.spot, blessing });
                }
            }
        }
        Ok(true)
    }
}

/// The output that a page shows for a command.
struct Shown<'a> {
    listing: &'a Listing,
    /// The indentation of the prompt, which the lines are without.
    margin: &'a str,
    /// The number of the first line within the listing, from 1.
    first: usize,
    lines: Vec<&'a str>,
    /// How many must match. The rest are blank lines, or comments on the next command.
    required: usize,
}

impl<'a> Shown<'a> {
    fn of(listing: &'a Listing, exchange: &Exchange, has_next: bool) -> Self {
        let (code, output) = (&listing.code, exchange.output.clone());
        let margin = code[..exchange.prompt.unwrap_or_default()].rsplit('\n').next().unwrap_or_default();
        let lines: Vec<&str> = code[output.clone()]
            .lines()
            .map(|line| line.strip_prefix(margin).unwrap_or(line).trim_end())
            .collect();
        let is_output =
            |line: &&str| !(line.is_empty() || has_next && (*line == "#" || line.starts_with("# ")));
        let required = lines.iter().rposition(is_output).map_or(0, |last| last + 1);
        Shown { listing, margin, first: code[..output.start].lines().count() + 1, lines, required }
    }

    /// The diagnostic at the first line that differs, if any does. `command` is where the command stands.
    fn difference(&self, program: &str, steps: &[Step], command: Span) -> Option<Diagnostic> {
        let quoted = |line: &str| match line.char_indices().nth(MOST_QUOTED) {
            _ if line.is_empty() => "a blank line".to_owned(),
            Some((at, _)) => format!("`{}…`", &line[..at]),
            None => format!("`{line}`"),
        };
        let first = steps.iter().position(|step| !matches!(step, Step::Keep(_)))?;
        let message = match &steps[first] {
            Step::Replace(old, new) => {
                format!("prints {}, but the page shows {}", quoted(new), quoted(self.lines[*old]))
            }
            Step::Add(new) => format!("prints {}, which the page leaves out", quoted(new)),
            Step::Keep(old) | Step::Drop(old) => format!("does not print {}", quoted(self.lines[*old])),
        };
        // An added line is reported at the one that it belongs before, or else after.
        let near = steps[first..]
            .iter()
            .chain(steps[..first].iter().rev())
            .filter_map(Step::shown)
            .find(|&old| old < self.required);
        let span = near.map_or(command, |old| self.listing.line_span(self.first + old));
        let mut diff = Vec::new();
        for step in &steps[first.saturating_sub(2)..] {
            let sign = if matches!(step, Step::Keep(_)) { ' ' } else { '-' };
            diff.extend(
                step.shown()
                    .filter(|&old| old < self.required)
                    .map(|old| format!("{sign}{}", self.lines[old])),
            );
            diff.extend(step.printed().map(|new| format!("+{new}")));
        }
        if diff.len() > MOST_SHOWN {
            let rest = format!("[{} more lines]", diff.len() - MOST_SHOWN);
            diff.splice(MOST_SHOWN.., [rest]);
        }
        let diagnostic = Diagnostic::new(Code::FailedExample, span, format!("`{program}` {message}"));
        Some(
            diagnostic
                .with_note(format!("the page (-) and the program (+):\n{}", diff.join("\n")))
                .with_help("if the program is right, run again with `--bless`".to_owned()),
        )
    }
}
