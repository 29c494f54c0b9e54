//! `bindery versions`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{files, report};
use bindery_base::config::Bounds;
use bindery_base::diagnostic::Fatal;
use bindery_base::source::Sources;
use bindery_emit::versions::{MARK, Shelf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder that holds a folder for each built version
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The version to send readers to [default: the highest that is not a pre-release]
    #[arg(long, value_name = "NAME")]
    latest: Option<String>,
}

pub fn run(Arguments { folder, latest }: Arguments) -> Result<ExitCode, Fatal> {
    let shelf = Shelf::find(&folder, latest.as_deref(), &Sources::default().reader())?;
    let bounds = Bounds::default();
    let lists = shelf.files().map(|(name, text)| (folder.join(name), text));
    for (path, _) in &lists {
        files::read_own(&bounds, path, "Bindery's list of versions", |text| text.contains(MARK))?;
    }
    lists.iter().try_for_each(|(path, text)| files::replace(&bounds, path, text))?;
    let names = Vec::from_iter(shelf.names()).join(", ");
    report::say(&format!("Listed {names}; the latest is {}", shelf.latest()));
    Ok(ExitCode::SUCCESS)
}
