//! `bindery compare`

use std::path::PathBuf;
use std::process::ExitCode;

use super::verdict::{self, Findings, Verdict};
use super::{SiteArguments, files, report};
use crate::check;
use crate::compare::{CODES, Comparison, Folder, side_by_side};
use crate::pipeline::Pipeline;
use bindery_base::diagnostic::{Code, Fatal};

#[derive(clap::Args)]
// A difference that Bindery had announced is a warning, and still a difference.
#[command(mut_arg("deny_warnings", |flag| flag.default_value("true").hide(true)))]
pub struct Arguments {
    /// The folder of HTML that the old generator wrote
    old_out: PathBuf,
    #[command(flatten)]
    site: SiteArguments,
    #[command(flatten)]
    verdict: verdict::Arguments,
    /// Write a page that shows the differences side by side
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { old_out, site, verdict, out }: Arguments) -> Result<ExitCode, Fatal> {
    let options = site.options();
    let bounds = options.bounds()?;
    let verdict = Verdict::new(verdict, &bounds)?;
    if let Some(path) = &out {
        files::read_own(&bounds, path, "a page of differences", |text| {
            text.starts_with(side_by_side::START)
        })?;
    }
    let mut pipeline = Pipeline::new(options, false);
    let (old, emitter) =
        rayon::join(|| Folder::read(&bounds, &old_out), || pipeline.run(&report::progress_bar()));
    let (mut old, emitter) = (old?, emitter?);
    report::doubts(&emitter.site);
    let mut said = check::diagnostics(&emitter);
    said.extend(check::levelled(&emitter.site, check::languages::at_each_listing(&emitter.site)));
    // The pool's threads have stacks with room for the deepest nesting.
    let comparison = rayon::scope(|_| Comparison::new(&mut old, &emitter, &said));
    if let Some(path) = &out {
        files::replace(&bounds, path, &side_by_side::render(&comparison))?;
    }

    let found = comparison.diagnostics(&emitter.site);
    let unchecked = Code::ALL.iter().copied().filter(|code| !CODES.contains(code)).collect();
    let done = "Compared the sites".to_owned();
    let status =
        verdict.give(&emitter.site, Findings { command: "compare", done, diagnostics: found, unchecked })?;
    comparison.shares().iter().for_each(|line| report::say(line));
    // The process is about to end, which frees them faster.
    std::mem::forget((pipeline, emitter, old));
    Ok(status)
}
