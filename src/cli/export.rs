//! `bindery export`

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Instant;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use super::{SiteArguments, report};
use crate::check;
use crate::pipeline::Pipeline;
use bindery_base::config::{Options, named_file};
use bindery_base::diagnostic::{Fatal, Severity};
use bindery_base::paths::display_path;
use bindery_emit::export::{self, FORMATS, Format};
use bindery_link::{PageId, Site};

/// Its name starts with `_`, so it is never taken for content.
const DEFAULT_FOLDER: &str = "_export";

#[derive(clap::Args)]
pub struct Arguments {
    #[arg(value_parser = formats())]
    format: &'static Format,
    #[command(flatten)]
    site: SiteArguments,
    /// Export only this page, book, or chapter of a book
    #[arg(long, value_name = "FILE")]
    page: Option<PathBuf>,
    /// The folder to write to [default: ROOT/_export]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The URL at which the site is published, for links to pages that are not exported
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
}

fn formats() -> impl TypedValueParser<Value = &'static Format> {
    PossibleValuesParser::new(FORMATS.iter().map(|format| PossibleValue::new(format.name).help(format.about)))
        .try_map(|name| FORMATS.iter().find(|format| format.name == name).ok_or("there is no such format"))
}

pub fn run(Arguments { format, site, page, out, base_url }: Arguments) -> Result<ExitCode, Fatal> {
    let started = Instant::now();
    let progress = report::progress_bar();
    let emitter = Pipeline::new(Options { base_url, ..site.options() }, false).run(&progress)?;
    drop(progress);
    let site = &emitter.site;
    let out = named_file(&site.config.bounds, &out.unwrap_or_else(|| site.config.root.join(DEFAULT_FOLDER)))?;
    let page = page.map(|file| page_of(site, &file)).transpose()?;
    let mut exported = (format.write)(site, page)?;
    let names: Vec<&String> = exported.files.keys().collect();
    let done = match names[..] {
        [] => "Exported nothing".into(),
        [name] => format!("Exported {}", display_path(&out.join(name))),
        _ => format!("Exported {} into {}", report::counted(names.len(), "file"), display_path(&out)),
    };
    let is_empty = names.is_empty();
    if !is_empty {
        export::write(&exported, &out)?;
    }

    let mut diagnostics = check::diagnostics_with(&emitter, std::mem::take(&mut exported.faults));
    if let Some(unit) = page.map(|page| site.unit(page)) {
        let is_of_another_page = |path: &PathBuf| {
            site.content.name_of(path).is_some_and(|name| site.content.has_document(&name))
                && unit.source.as_ref() != Some(path)
                && !unit.includes.contains(path)
        };
        diagnostics.retain(|fault| !is_of_another_page(&fault.span.file.path));
    }
    report::diagnostics(&diagnostics);
    report::summary(&done, &diagnostics, started);
    Ok(if is_empty { ExitCode::FAILURE } else { report::status(&diagnostics, Severity::Error) })
}

/// The page of a file, whose path starts from the current folder, the site's folder or the content folder.
fn page_of(site: &Site, file: &Path) -> Result<PageId, Fatal> {
    let config = &site.config;
    let paths = [file.to_owned(), config.root.join(file), config.content.join(file)];
    let mut names =
        paths.iter().filter_map(|path| site.content.name_of(&named_file(&config.bounds, path).ok()?));
    let page = names.find_map(|name| site.page_named(&name));
    page.ok_or_else(|| Fatal::Usage(format!("`{}` is not a page of the site", file.display())))
}
