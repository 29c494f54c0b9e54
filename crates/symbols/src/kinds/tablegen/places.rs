//! Where in the project's own `.td` files a record is defined.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::dump::{Dump, Record};
use crate::Context;
use crate::loader::span_of;
use bindery_base::diagnostic::{SourceFile, Span};

struct OwnFile {
    file: Arc<SourceFile>,
    lines: Vec<Span>,
    /// The line of each `def` and `defm`, by its name.
    definitions: FxHashMap<String, usize>,
}

pub struct Places<'a> {
    own: FxHashMap<&'a Path, OwnFile>,
}

impl<'a> Places<'a> {
    pub fn new(dumps: &'a [Dump], context: Context) -> Self {
        let mut own = FxHashMap::default();
        for path in
            dumps.iter().flat_map(|dump| &dump.files).filter(|path| path.starts_with(&context.config.project))
        {
            if !own.contains_key(path.as_path())
                && let Ok(file) = context.reader.read_configured(path)
            {
                own.insert(path.as_path(), OwnFile::new(file));
            }
        }
        Places { own }
    }

    /// The record's line, or else the file that `site.toml` names. Older versions of the tool give no positions,
    /// so the line is then found by the record's name.
    pub fn of(&self, record: Record) -> Span {
        let mut files = record.dump.files.iter().filter_map(|path| self.own.get(path.as_path()));
        let line = match record.place() {
            Some((name, line)) => files
                .find(|own| own.file.path.ends_with(name))
                .and_then(|own| own.lines.get(line.checked_sub(1)?)),
            None => {
                // The name of a `defm` is the start or the end of those of its records.
                let (whole, cuts) = (record.name, record.name.match_indices('_').map(|(at, _)| at));
                let parts = cuts.clone().rev().map(|at| &whole[..at]).chain(cuts.map(|at| &whole[at + 1..]));
                let line = |name| files.clone().find_map(|own| own.lines.get(*own.definitions.get(name)?));
                [whole].into_iter().chain(parts).find_map(line)
            }
        };
        line.cloned().unwrap_or_else(|| Span::of_path(&record.dump.path))
    }
}

impl OwnFile {
    fn new(file: Arc<SourceFile>) -> Self {
        static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m)^[ \t]*(?:let .* in +)?defm?\s+([0-9A-Za-z_]+)").expect("a valid pattern")
        });
        let names = DEFINITION.captures_iter(&file.text).filter_map(|found| found.get(1));
        let definitions =
            names.map(|name| (name.as_str().into(), span_of(&file, name.as_str()).line() - 1)).collect();
        OwnFile { lines: Span::whole(&file).lines().collect(), definitions, file }
    }
}
