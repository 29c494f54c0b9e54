//! `bindery diff`

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use super::{SiteArguments, report};
use crate::check;
use crate::diff::{Comparison, Revision, review, summary};
use crate::pipeline::Pipeline;
use bindery_base::config::Options;
use bindery_base::diagnostic::Fatal;
use bindery_base::paths::display_path;
use bindery_emit as emit;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// The commit, branch or tag to compare the work tree with
    #[arg(long, value_name = "REVISION")]
    since: String,
    /// Write the site to this folder, with the changes marked
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The URL at which the marked site is published; the summary then links to it
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
}

pub fn run(Arguments { site, since, out, base_url }: Arguments) -> Result<ExitCode, Fatal> {
    let started = Instant::now();
    let progress = report::progress_bar();
    let options = Options { out, base_url, ..site.options() };
    let mut pipeline = Pipeline::new(options.clone(), false);
    let (revision, new) = rayon::join(|| Revision::open(&options, &since), || pipeline.run(&progress));
    let (mut revision, mut new) = (revision?, new?);
    let old = revision.build(&options, &new.site, pipeline.inputs(), &progress)?;
    // The pool's threads have stacks with room for the deepest nesting.
    let comparison = rayon::scope(|_| Comparison::new(&old, &new, &revision))?;
    let linked_to = new.site.config.base_url.as_deref().filter(|_| options.base_url.is_some());
    let text = summary::render(&comparison, linked_to);

    let diagnostics = check::diagnostics(&new);
    let mut done = format!("Compared {}", report::counted(new.site.pages().count(), "page"));
    if options.out.is_some() {
        let list = review::mark(&mut new.site, comparison);
        emit::folder::write(&new, pipeline.inputs(), &progress)?;
        let list = new.site.config.out.join(&*new.site.page(list).address.file);
        done += &format!(" and listed the changes in {}", display_path(&list));
    }
    drop(progress);
    report::print(text.as_bytes())?;
    report::summary(&done, &diagnostics, started);
    // The process is about to end, which frees them faster.
    std::mem::forget((pipeline, old, new));
    Ok(ExitCode::SUCCESS)
}
