//! MLIR's TableGen records: dialects, ops, types, attributes, interfaces and passes. Also LLVM's option tables.

mod catalog;
mod description;
mod dump;
mod op_page;
mod options;
mod pages;
mod places;
mod tool;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::catalog::Catalog;
use self::dump::Dump;
use self::places::Places;
use super::Kind;
use crate::flags;
use crate::loader::Loader;
use bindery_base::config::SymbolSource;
use bindery_base::diagnostic::{SourceFile, Span};

pub const KIND: Kind = Kind {
    keys: &["pages", "include", "prose", "program", "abbreviations", "hidden"],
    ..Kind::new("tablegen", read)
};

fn read(loader: &mut Loader) {
    let (context, at) = (loader.context, loader.span());
    let includes: Vec<PathBuf> =
        loader.settings.include.iter().map(|folder| context.config.path(folder)).collect();
    let paths = loader.files("*.td");
    let is_source =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("td"));
    let outputs: Vec<_> = paths
        .par_iter()
        .map(|path| is_source(path).then(|| tool::run(path, &includes, &at, context)))
        .collect();
    let mut dumps = Vec::new();
    for (path, output) in paths.into_iter().zip(outputs) {
        let (file, files) = match output {
            Some(Ok(output)) => (Some(SourceFile::new(&path, output.json)), output.files),
            Some(Err(diagnostic)) => {
                loader.diagnostics.push(diagnostic);
                continue;
            }
            None => (loader.read(&path), Vec::new()),
        };
        let Some(file) = file else { continue };
        const EXPECTED: &str = "the output of `llvm-tblgen --dump-json`";
        match serde_json::from_str(&file.text).map(|records| Dump { records, path, files }) {
            Ok(dump) if dump.is_whole() => dumps.push(dump),
            Ok(_) => loader
                .malformed(Span::new(&file, 0..1), format!("expected {EXPECTED}, which has `!instanceof`")),
            Err(error) => loader.malformed_json(&file, &file.text, EXPECTED, error),
        }
    }
    let places = Places::new(&dumps, context);
    if let Some(command) = options::command(&dumps, &places) {
        return flags::publish(vec![command], loader);
    }
    let SymbolSource { program, prose, hidden, .. } = loader.settings;
    if (program.is_some() || prose.is_some() || !hidden.is_empty()) && loader.diagnostics.is_empty() {
        return loader.malformed(
            at,
            "`hidden`, `program` and `prose` are for option tables, and these files define no option",
        );
    }
    let catalog = Catalog::new(&dumps, &places, loader);
    if catalog.items.is_empty() && loader.diagnostics.is_empty() {
        loader.malformed(
            at,
            "these files define no MLIR dialect, op, type, attribute, interface or pass, and no option",
        );
    }
    if loader.source.url.is_none() {
        loader.pages = pages::write(&catalog, &places, loader);
    }
}
