//! Handing listings to the real toolchain.

pub mod session;
mod tool;

use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::prelude::*;
use regex::{Captures, Regex};
use rustc_hash::FxHashSet;

use bindery_base::diagnostic::{Code, Diagnostic, Fatal};
use bindery_base::paths::display_path;
use bindery_base::program::Ending;
use bindery_highlight::canonical_language;
use bindery_link::Site;
use bindery_model::{Kind, Listing};
use session::Stale;
pub use tool::Tool;

/// After one of these, a listing may be missing or not be what its author meant.
const HIDING: &[Code] = &[
    Code::Unreadable,
    Code::NotUtf8,
    Code::OutsideProject,
    Code::Limit,
    Code::Internal,
    Code::MissingInclude,
    Code::BadInclude,
    Code::UndefinedRegion,
    Code::IncludeCycle,
];

/// The most that a program may write to a stream.
const MOST_RECORDED: usize = 64 << 20;

/// How a program ended, and what it had to say.
struct Outcome {
    ending: Ending,
    output: String,
}

#[derive(Default)]
pub struct Tested {
    pub diagnostics: Vec<Diagnostic>,
    pub run: usize,
    pub skipped: usize,
    /// Why lines that call a given program were not run.
    pub notes: Vec<String>,
    /// The commands whose output is stale. Their diagnostics are not among the others.
    pub stale: Vec<Stale>,
}

impl Tested {
    pub fn add(&mut self, mut other: Tested) {
        self.diagnostics.append(&mut other.diagnostics);
        self.run += other.run;
        self.skipped += other.skipped;
        self.notes.append(&mut other.notes);
        self.stale.append(&mut other.stale);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Expectation {
    Pass,
    Fail,
    Skip,
}

/// Whether `test` looks for diagnostics of this kind.
pub fn reports(code: Code) -> bool {
    code == Code::FailedExample || code == Code::UnknownAllowance || HIDING.contains(&code)
}

/// The site's diagnostics that would let a bad listing pass unseen.
pub fn hiding_diagnostics(site: &Site) -> Vec<Diagnostic> {
    site.report().diagnostics.iter().filter(|diagnostic| HIDING.contains(&diagnostic.code)).cloned().collect()
}

/// Runs each tool on each listing of its language, on the current thread pool.
pub fn test(site: &Site, tools: &[Tool], limit: Duration, progress: &ProgressBar) -> Result<Tested, Fatal> {
    let mut tested = Tested::default();
    let listings = by_language(site);
    let mut jobs = Vec::new();
    for tool in tools {
        let own = listings.get(&canonical_language(&tool.language));
        for &listing in own.ok_or_else(|| no_listing(tool, &listings))? {
            match expectation(listing) {
                Ok(Expectation::Skip) => tested.skipped += 1,
                Ok(expectation) => jobs.push((tool, listing, expectation)),
                Err(diagnostic) => tested.diagnostics.push(diagnostic),
            }
        }
    }
    tested.run = jobs.len();
    progress.inc_length(jobs.len() as u64);
    let run = |(tool, listing, expectation): (&Tool, &Listing, Expectation)| {
        let listing = &listing.with_hidden_lines();
        let outcome = tool.run(&listing.code, limit)?;
        progress.inc(1);
        Ok(judge(tool.program(), listing, expectation, outcome, limit))
    };
    let diagnostics: Result<Vec<_>, Fatal> = jobs.into_par_iter().with_max_len(1).map(run).collect();
    tested.diagnostics.extend(diagnostics?.into_iter().flatten());
    Ok(tested)
}

type Listings<'a> = BTreeMap<String, Vec<&'a Listing>>;

/// One that several pages include counts once.
fn by_language(site: &Site) -> Listings<'_> {
    let mut listings = Listings::new();
    let mut seen = FxHashSet::default();
    for page in site.pages() {
        site.page(page).body.elements().for_each(|element| {
            if let Kind::Listing(listing) = element.kind()
                && seen.insert((&listing.span.file.path, listing.span.range(), &listing.code))
            {
                listings.entry(canonical_language(&listing.language)).or_default().push(listing);
            }
        });
    }
    listings
}

/// A misspelt language must not pass for a manual with no bad listing.
fn no_listing(tool: &Tool, listings: &Listings) -> Fatal {
    let known = listings.keys().filter(|name| !name.is_empty()).map(|name| format!("`{name}`"));
    let known = Vec::from_iter(known).join(", ");
    let help = if known.is_empty() { known } else { format!("; the site has {known}") };
    Fatal::Usage(format!("no listing is written in `{}`{help}", tool.language))
}

fn expectation(listing: &Listing) -> Result<Expectation, Diagnostic> {
    let has =
        |flags: &[&str]| listing.options.iter().any(|(name, _)| flags.contains(&&*name.replace('-', "_")));
    match listing.option("test") {
        Some("skip") => Ok(Expectation::Skip),
        Some("fail") => Ok(Expectation::Fail),
        Some(other) if !other.is_empty() => {
            let message = format!("`test={other}` is neither `test=skip` nor `test=fail`");
            Err(Diagnostic::new(Code::FailedExample, listing.span.clone(), message))
        }
        _ if has(&["ignore", "skip", "no_test"]) => Ok(Expectation::Skip),
        _ if has(&["should_fail", "compile_fail"]) => Ok(Expectation::Fail),
        _ => Ok(Expectation::Pass),
    }
}

fn judge(
    program: &str,
    listing: &Listing,
    expectation: Expectation,
    Outcome { ending, output }: Outcome,
    limit: Duration,
) -> Option<Diagnostic> {
    let message = match (ending, expectation) {
        (Ending::Accepted, Expectation::Pass) | (Ending::Rejected(_), Expectation::Fail) => return None,
        (Ending::Accepted, _) => format!("`{program}` accepted this listing, which is marked to fail"),
        (Ending::Rejected(_), _) => format!("`{program}` rejected this listing"),
        _ => abnormal(program, ending, limit)?,
    };
    let (line, output) = in_source(&output, listing);
    let line = line.filter(|_| matches!(ending, Ending::Rejected(_)));
    let span = line.map_or_else(|| listing.span.clone(), |line| listing.line_span(line));
    let output = Some(output.trim_end().to_owned()).filter(|output| !output.is_empty());
    Some(Diagnostic::new(Code::FailedExample, span, message).with_note(output))
}

/// The message for a program that did not end by itself.
fn abnormal(program: &str, ending: Ending, limit: Duration) -> Option<String> {
    Some(match ending {
        Ending::Accepted | Ending::Rejected(_) => return None,
        Ending::Crashed(status) => format!("`{program}` crashed on this listing ({status})"),
        Ending::TimedOut => format!("`{program}` exceeded the time limit of {} s", limit.as_secs_f64()),
        Ending::Flooded(bytes) => format!("`{program}` printed more than the limit of {} MiB", bytes >> 20),
    })
}

/// The line of the listing that a tool blames, and its output with each position moved to the source.
fn in_source(output: &str, listing: &Listing) -> (Option<usize>, String) {
    /// `file:3`, Python's `"file", line 3`, a shell's `file: line 3` and MSVC's `file(3`.
    static POSITION: LazyLock<Regex> = LazyLock::new(|| {
        let files = format!(r"{}\.\w+|<stdin>|\{{standard input\}}|(?m:^)(?:stdin|-)", tool::STEM);
        Regex::new(&format!(r#"(?:{files})(?<between>:|", line |: line |\()(?<line>[0-9]+)"#))
            .expect("a valid pattern")
    });
    let count = listing.code.lines().count().max(1);
    // A tool that misses a closing brace blames the line after the last.
    let line_of =
        |found: &Captures| found["line"].parse().ok().filter(|&n| n > 0).map(|n: usize| n.min(count));
    let position = |line: &str| POSITION.captures(line).as_ref().and_then(line_of);
    let errors = output.lines().filter(|line| line.to_lowercase().contains("error"));
    let blamed = errors.chain(output.lines()).find_map(position);
    let moved = POSITION.replace_all(output, |found: &Captures| match line_of(found) {
        Some(line) => {
            let span = listing.line_span(line);
            format!("{}{}{}", display_path(&span.file.path), &found["between"], span.line())
        }
        None => found[0].to_owned(),
    });
    (blamed, moved.into_owned())
}
