//! `bindery test`

use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Duration;

use rustc_hash::FxHashSet;

use super::verdict::{self, Findings, Verdict};
use super::{SiteArguments, report, seconds};
use crate::check::examples::session::{self, Session, bless};
use crate::check::examples::{self, Tested, Tool};
use crate::pipeline::Pipeline;
use bindery_base::config::ChosenBy;
use bindery_base::diagnostic::{Code, Diagnostic, Fatal};
use bindery_link::Site;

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
    let site = Pipeline::new(options, false).run(&report::progress_bar())?.site;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, |jobs| jobs.get().into())).build();
    let pool = pool.map_err(|error| Fatal::Usage(error.to_string()))?;
    let mut faults = examples::hiding_faults(&site);
    let mut tested = pool.install(|| examples::test(&site, &tools, timeout, &report::progress_bar()))?;
    tested.add(pool.install(|| session::test(&site, &sessions, timeout, &report::progress_bar()))?);
    tested.notes.iter().for_each(|note| report::say(note));
    if bless && crate::check::judged(&site, faults.clone()).is_empty() {
        bless_sessions(&site, &mut tested)?;
    } else if bless {
        report::say("Blessed nothing, since the faults below may have changed what was run");
    }
    faults.extend(tested.faults);

    let done = format!("Ran {} and skipped {}", report::counted(tested.run, "listing"), tested.skipped);
    let faults = crate::check::judged(&site, faults);
    let unchecked = Code::ALL.iter().copied().filter(|&code| !examples::reports(code)).collect();
    verdict.give(&site, Findings { command: "test", done, faults, unchecked })
}

/// Rewrites the stale output that no comment silences, and takes back its faults.
fn bless_sessions(site: &Site, tested: &mut Tested) -> Result<(), Fatal> {
    let place = |fault: &Diagnostic| (fault.span.file.path.clone(), fault.span.range());
    let stale = tested.blessings.iter().map(|(fault, _)| fault.clone());
    let reported: FxHashSet<_> = crate::check::judged(site, stale.collect()).iter().map(place).collect();
    tested.faults.retain(|fault| !reported.contains(&place(fault)));
    let mut blessings = Vec::new();
    for (fault, blessing) in tested.blessings.iter().filter(|(fault, _)| reported.contains(&place(fault))) {
        match blessing {
            Ok(blessing) => blessings.push(blessing),
            Err(reason) => tested
                .faults
                .push(fault.clone().with_help(format!("`--bless` cannot fix this, since {reason}"))),
        }
    }
    let files = bless::write(site, &blessings)?;
    report::say(&format!(
        "Blessed {} in {}",
        report::counted(blessings.len(), "command"),
        report::counted(files, "file")
    ));
    Ok(())
}
