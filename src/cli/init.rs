//! `bindery init`

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use super::report;
use bindery_base::diagnostic::Fatal;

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
    for (name, text) in FILES {
        let path = dir.join(name);
        let written = fs::create_dir_all(path.parent().unwrap_or(&dir))
            .and_then(|()| fs::File::create_new(&path))
            .and_then(|mut file| file.write_all(text.as_bytes()));
        written.map_err(Fatal::io("write", &path))?;
    }
    report::say(&format!("Started a site in `{}`. Run `bindery serve` there to see it.", dir.display()));
    Ok(ExitCode::SUCCESS)
}
