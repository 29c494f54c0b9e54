//! `bindery versions`

use std::path::PathBuf;
use std::process::ExitCode;

use super::{files, report};
use bindery_base::config::Bounds;
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::{Draft, Folder};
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
    let bounds = Bounds::default();
    let folder = Folder::named(&bounds, &folder)?;
    let shelf = Shelf::find(folder.path(), latest.as_deref(), &Sources::default().reader())?;
    let mut drafts = Vec::new();
    for (name, text) in shelf.files() {
        let path = folder.path().join(name);
        files::read_own(&bounds, &path, "Bindery's list of versions", |text| text.contains(MARK))?;
        drafts.push(folder.draft(name, text.as_bytes())?);
    }
    drafts.into_iter().try_for_each(Draft::commit)?;
    let names = Vec::from_iter(shelf.names()).join(", ");
    report::say(&format!("Listed {names}; the latest is {}", shelf.latest()));
    Ok(ExitCode::SUCCESS)
}
