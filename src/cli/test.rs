//! `bindery test`

use std::num::NonZeroU8;
use std::process::ExitCode;
use std::time::Duration;

use super::verdict::{self, Findings, Verdict};
use super::{SiteArguments, report, seconds};
use crate::check::examples::{self, Tool};
use crate::config::ChosenBy;
use crate::diagnostic::{Code, Fatal};
use crate::pipeline::Pipeline;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// Hand each listing of LANGUAGE to COMMAND: as a file in place of {}, or else on standard input
    #[arg(long = "run", value_name = "LANGUAGE=COMMAND", required = true)]
    tools: Vec<Tool>,
    /// The time limit of one listing
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    timeout: Duration,
    /// How many commands run at a time [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU8>,
    #[command(flatten)]
    verdict: verdict::Arguments,
}

pub fn run(Arguments { site, tools, timeout, jobs, verdict }: Arguments) -> Result<ExitCode, Fatal> {
    let options = site.options();
    options.trust.may_run("--run", ChosenBy::User).map_err(Fatal::Usage)?;
    let verdict = Verdict::new(verdict, &options.bounds()?)?;
    let site = Pipeline::new(options, false).run(&report::progress_bar())?.site;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, |jobs| jobs.get().into())).build();
    let pool = pool.map_err(|error| Fatal::Usage(error.to_string()))?;
    let mut faults = examples::hiding_faults(&site);
    let tested = pool.install(|| examples::test(&site, &tools, timeout, &report::progress_bar()))?;
    faults.extend(tested.faults);

    let done = format!("Ran {} and skipped {}", report::counted(tested.run, "listing"), tested.skipped);
    let faults = crate::check::judged(&site, faults);
    let unchecked = Code::ALL.iter().copied().filter(|&code| !examples::reports(code)).collect();
    verdict.give(&site, Findings { command: "test", done, faults, unchecked })
}
