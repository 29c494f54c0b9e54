//! `bindery test`

use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::verdict::{self, Findings, Verdict};
use super::{SiteArguments, report, seconds};
use crate::check::examples::session::bless::{Blessed, Blesser};
use crate::check::examples::session::{self, Session, Stale};
use crate::check::examples::{self, Tool};
use crate::pipeline::Pipeline;
use bindery_base::config::ChosenBy;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal};
use bindery_base::guard::STACK_BYTES;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// Pass each listing of LANGUAGE to COMMAND: as a file in place of {}, or else on standard input
    #[arg(long = "run", value_name = "LANGUAGE=COMMAND", required_unless_present = "sessions")]
    tools: Vec<Tool>,
    /// Run COMMAND where a console listing or a RUN: line calls PROGRAM, and compare the output with the page
    #[arg(long = "session", value_name = "PROGRAM=COMMAND")]
    sessions: Vec<Session>,
    /// Replace stale output in sessions with what was printed
    #[arg(long, requires = "sessions", conflicts_with = "write_baseline")]
    bless: bool,
    /// The time limit of one command
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// How many commands run at a time [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU8>,
    #[command(flatten)]
    verdict: verdict::Arguments,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Fatal> {
    let Arguments { site, tools, sessions, bless, timeout, jobs, verdict } = arguments;
    let options = site.options();
    options
        .trust
        .may_run(if tools.is_empty() { "--session" } else { "--run" }, ChosenBy::User)
        .map_err(Fatal::Usage)?;
    let verdict = Verdict::new(verdict, &options.bounds()?)?;
    let mut pipeline = Pipeline::new(options, false);
    let site = pipeline.run(&report::progress_bar())?.site;
    let threads = jobs.map_or(0, |jobs| jobs.get().into());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build();
    let pool = pool.map_err(|error| Fatal::Usage(error.to_string()))?;
    let mut diagnostics = examples::hiding_diagnostics(&site);
    let mut tested = pool.install(|| examples::test(&site, &tools, timeout, &report::progress_bar()))?;
    tested.add(pool.install(|| session::test(&site, &sessions, timeout, &report::progress_bar()))?);
    tested.notes.iter().for_each(|note| report::say(note));
    if bless && crate::check::judged(&site, diagnostics.clone()).is_empty() {
        let blesser = Blesser { pipeline: &mut pipeline, site: &site, sessions: &sessions, limit: timeout };
        diagnostics.extend(pool.install(|| bless_sessions(blesser, &mut tested.stale))?);
    } else if bless {
        report::say("Blessed nothing, since the errors below may have changed what was run");
    }
    diagnostics.extend(tested.diagnostics);
    diagnostics.extend(tested.stale.into_iter().map(|command| command.diagnostic));

    let done = format!("Ran {} and skipped {}", report::counted(tested.run, "listing"), tested.skipped);
    let diagnostics = crate::check::judged(&site, diagnostics);
    let unchecked = Code::ALL.iter().copied().filter(|&code| !examples::reports(code)).collect();
    verdict.give(&site, Findings { command: "test", done, diagnostics, unchecked })
}

/// Takes from `stale` the commands that no comment silences, and blesses them. Returns the diagnostics that remain.
fn bless_sessions(mut blesser: Blesser, stale: &mut Vec<Stale>) -> Result<Vec<Diagnostic>, Fatal> {
    let place = |diagnostic: &Diagnostic| (diagnostic.span.file.path.clone(), diagnostic.span.range());
    let diagnostics = stale.iter().map(|command| command.diagnostic.clone()).collect();
    let reported: FxHashSet<_> = crate::check::judged(blesser.site, diagnostics).iter().map(place).collect();
    let chosen: Vec<Stale> =
        stale.extract_if(.., |command| reported.contains(&place(&command.diagnostic))).collect();
    let Blessed { files, refused } = blesser.bless(&chosen)?;
    let commands = report::counted(chosen.len() - refused.len(), "command");
    report::say(&format!("Blessed {commands} in {}", report::counted(files, "file")));
    Ok(refused)
}
