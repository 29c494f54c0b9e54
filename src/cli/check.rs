//! `bindery check`

use std::process::ExitCode;
use std::time::Instant;

use rayon::prelude::*;

use super::{SiteArguments, report};
use crate::check;
use crate::diagnostic::{Fatal, Severity, display_path};
use crate::pipeline::Pipeline;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// How to report faults
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Json,
}

pub fn run(arguments: Arguments) -> Result<ExitCode, Fatal> {
    let started = Instant::now();
    let mut pipeline = Pipeline::new(arguments.site.options(), false);
    let emitter = pipeline.run(&report::progress_bar())?;
    // Only a site's own templates can fail in rendering.
    if emitter.theme.is_customised() {
        emitter.outputs().into_par_iter().try_for_each(|(_, output)| emitter.render(output).map(drop))?;
    }
    let diagnostics = check::diagnostics(&emitter);
    match arguments.format {
        Format::Human => report::diagnostics(&diagnostics),
        Format::Json => {
            for fault in &diagnostics {
                let line = serde_json::json!({
                    "severity": fault.severity.name(), "code": fault.code.name(), "message": fault.message,
                    "file": display_path(&fault.span.file.path), "line": fault.span.line(), "column": fault.span.column(),
                    "help": fault.help, "note": fault.note,
                });
                report::print(format!("{line}\n").as_bytes())?;
            }
        }
    }
    report::summary(
        &format!("Checked {}", report::counted(emitter.site.pages().count(), "page")),
        &diagnostics,
        started,
    );
    // The process is about to end, which frees them faster.
    std::mem::forget((pipeline, emitter));
    Ok(report::status(
        &diagnostics,
        if arguments.deny_warnings { Severity::Warning } else { Severity::Error },
    ))
}
