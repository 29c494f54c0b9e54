//! `bindery init`

use std::path::PathBuf;
use std::process::ExitCode;

use super::report;
use bindery_base::config::Bounds;
use bindery_base::diagnostic::Fatal;
use bindery_base::disk::Folder;

const FILES: &[(&str, &str)] = &[
    ("site.toml", include_str!("../../assets/init/site.toml")),
    ("content/index.md", include_str!("../../assets/init/content/index.md")),
    ("content/linker.adoc", include_str!("../../assets/init/content/linker.adoc")),
    ("examples/start.s", include_str!("../../assets/init/examples/start.s")),
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder to start the site in
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn run(Arguments { dir }: Arguments) -> Result<ExitCode, Fatal> {
    if let Some(taken) =
        FILES.iter().map(|(name, _)| dir.join(name)).find(|path| path.symlink_metadata().is_ok())
    {
        return Err(Fatal::Usage(format!("`{}` exists already; nothing was written", taken.display())));
    }
    let folder = Folder::named(&Bounds::default(), &dir)?;
    FILES.iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    report::say(&format!("Started a site in `{}`. Run `bindery serve` there to see it.", dir.display()));
    Ok(ExitCode::SUCCESS)
}
