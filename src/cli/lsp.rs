//! `bindery lsp`

use std::path::Path;
use std::process::ExitCode;

use super::SiteArguments;
use crate::lsp;
use bindery_base::diagnostic::Fatal;

#[derive(clap::Args)]
#[command(mut_arg("root", |root| {
    root.help("Serve only the site in this folder, instead of finding the site of each open file").hide_default_value(true)
}))]
pub struct Arguments {
    #[command(flatten)]
    site: SiteArguments,
    /// Use standard input and output, which is the default; some editors pass this
    #[arg(long)]
    stdio: bool,
}

pub fn run(Arguments { site, .. }: Arguments) -> Result<ExitCode, Fatal> {
    let is_fixed = site.root != Path::new(".") || site.config.is_some();
    lsp::run(site.options(), is_fixed)
}
