//! `bindery freeze`

use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::{SiteArguments, report, seconds};
use crate::pipeline::Pipeline;
use crate::{check, freeze};
use bindery_base::config::{Options, Trust};
use bindery_base::diagnostic::{Code, Fatal, Severity};
use bindery_base::paths::display_path;
use bindery_base::source::{FREEZE, Overlay};

#[derive(clap::Args)]
#[command(mut_arg("run_extensions", |flag| flag.hide(true)))]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// How long the tool may take to start, and to answer one call [default: 120]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub fn run(Arguments { site, timeout }: Arguments) -> Result<ExitCode, Fatal> {
    let (started, options) = (Instant::now(), site.options());
    let trust = if options.trust == Trust::Untrusted { options.trust } else { Trust::Programs };
    let (root, time_limit) = (options.locate()?.0, timeout.unwrap_or(freeze::TIME_LIMIT));
    let store = match freeze::ask(&Options { trust, ..options.clone() }, &Overlay::default(), time_limit) {
        Ok(Some(store)) => store,
        Ok(None) => {
            return Err(Fatal::Usage("the site has no settings of a tool that Bindery can ask".into()));
        }
        Err(Fatal::Diagnostic(failure)) if failure.code == Code::BadExtension => {
            report::diagnostics(&[*failure]);
            report::say("Nothing was written.");
            return Ok(ExitCode::FAILURE);
        }
        Err(failure) => return Err(failure),
    };

    let mut pipeline = Pipeline::new(Options { trust: Trust::Files, ..options.clone() }, false);
    store.lay_on(&mut pipeline.overlay, &root);
    let site = &pipeline.run(&report::progress_bar())?.site;
    let mut diagnostics =
        check::judged(site, [&site.report().diagnostics[..], &site.config.diagnostics].concat());
    diagnostics.retain(|found| {
        matches!(found.code, Code::BadExtension | Code::ExtensionWarning | Code::StaleFreeze)
    });
    diagnostics.extend_from_slice(&store.warnings);
    report::diagnostics(&diagnostics);
    if store.has_lost_answer {
        report::say("Nothing was written, since a call has failed that has a frozen answer.");
        return Ok(ExitCode::FAILURE);
    }
    let changed = report::counted(store.write(&options)?, "file");
    report::summary(
        &format!("Changed {changed} in {}", display_path(&root.join(FREEZE))),
        &diagnostics,
        started,
    );
    Ok(report::status(&diagnostics, Severity::Error))
}
