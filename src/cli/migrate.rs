//! `bindery migrate`

use std::process::ExitCode;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{SiteArguments, files, report};
use crate::pipeline::Pipeline;
use bindery_base::diagnostic::{Fatal, Severity};
use bindery_base::paths::display_path;
use bindery_base::source::{Overlay, Sources};
use bindery_emit::{Emitter, Output};
use bindery_import::{self as import, Loaded};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// Print the settings and write no file, as for a site.toml that imports the old ones
    #[arg(long)]
    print: bool,
}

pub fn run(Arguments { site, print }: Arguments) -> Result<ExitCode, Fatal> {
    let options = site.options();
    let sources = Sources::within(options.bounds()?, Overlay::default());
    let Loaded { config, written, .. } = import::load_config(&options, &sources.reader())?;
    let path = display_path(&config.file.path);
    if !print && config.file.path.symlink_metadata().is_ok() {
        return Err(Fatal::Usage(format!(
            "`{path}` exists already; pass --print to see what could replace it"
        )));
    }
    let old_files = Vec::from_iter(
        config.settings_files.iter().skip(1).map(|file| format!("`{}`", display_path(&file.path))),
    );
    if old_files.is_empty() {
        return Err(Fatal::Usage("the site has no settings of another generator to migrate".into()));
    }
    report::diagnostics(&config.diagnostics);
    if config.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error) {
        report::say("Nothing was written. Settle these errors first.");
        return Ok(ExitCode::FAILURE);
    }

    let mut text = import::site_toml(written)?;
    if !config.diagnostics.is_empty() {
        text += "\n# These were not carried over from the old settings:\n";
        text.extend(
            config.diagnostics.iter().map(|lost| format!("# - {}\n", lost.message.replace('\n', " "))),
        );
    }
    let (mut before, mut after) = (Pipeline::new(options.clone(), false), Pipeline::new(options, false));
    after.overlay.set(&config.file.path, &*text);
    if let Some(name) =
        first_difference(&before.run(&ProgressBar::hidden())?, &after.run(&ProgressBar::hidden())?)
    {
        return Err(Fatal::Usage(format!(
            "`{name}` would change without the old settings, so nothing was written"
        )));
    }
    if print {
        report::print(text.as_bytes())?;
    } else {
        files::replace(&config.bounds, &config.file.path, &text)?;
        report::say(&format!("Wrote `{path}`, which builds the same site without {}.", old_files.join(", ")));
    }
    Ok(ExitCode::SUCCESS)
}

/// The name of a file that only one of the two sites has, or that has other bytes in each.
fn first_difference(before: &Emitter, after: &Emitter) -> Option<String> {
    before.prepare();
    after.prepare();
    let (old, new) = (before.outputs(), after.outputs());
    let differs = |name: &&_| match (old.get(*name), new.get(*name)) {
        (Some(Output::Copy(old)), Some(Output::Copy(new))) => old != new,
        (Some(&old), Some(&new)) => before.render(old).ok() != after.render(new).ok(),
        _ => true,
    };
    let names: Vec<_> = old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))).collect();
    names.into_par_iter().find_first(differs).map(ToString::to_string)
}
