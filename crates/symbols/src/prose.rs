//! An author's files, each merged into the generated page of its name.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;

use super::loader::Loader;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::source::{Markup, is_partial};
use bindery_model::{Content, Document};

/// The compiled files of a source's `prose` folder that no page has taken yet.
#[derive(Default)]
pub struct Prose {
    /// The files, by their names in lower case and without extension.
    files: BTreeMap<String, Vec<(PathBuf, Document)>>,
    asked_for: Vec<String>,
    /// The names that [`Prose::take`] found a file for.
    taken: Vec<String>,
}

/// What an author says of one thing.
#[derive(Default)]
pub struct Passage {
    /// The file's title or description.
    pub summary: String,
    pub document: Document,
}

impl Prose {
    pub fn read(loader: &mut Loader) -> Prose {
        let (context, mut prose) = (loader.context, Prose::default());
        let Some(written) = &loader.settings.prose else { return prose };
        let (folder, at) = (context.config.path(written.get_ref()), context.config.span(written));
        let mut paths = context.reader.files_under(&folder);
        if !folder.is_dir() {
            loader.malformed(at.clone(), format!("there is no folder `{written}`"));
        }
        paths.retain(|path| Markup::of(path).is_some());
        let documents: Vec<_> = paths.par_iter().map(|path| (context.compile_file)(path, &at)).collect();
        let included: Vec<&PathBuf> = documents.iter().flat_map(|document| &document.includes).collect();
        let is_part: Vec<bool> = paths.iter().map(|path| included.contains(&path)).collect();
        for ((path, document), is_part) in paths.into_iter().zip(documents).zip(is_part) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
            prose.asked_for.extend((is_part || is_partial(&name)).then(|| name.clone()));
            prose.files.entry(name).or_default().push((path, document));
        }
        prose
    }

    /// The first file that has one of these names.
    pub fn take<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) -> Passage {
        let found = names.into_iter().find_map(|name| {
            self.asked_for.push(name.to_lowercase());
            let files = self.files.get_mut(&name.to_lowercase()).filter(|files| !files.is_empty())?;
            Some((name, files.remove(0).1))
        });
        let Some((name, document)) = found else { return Passage::default() };
        self.taken.push(name.into());
        Prose::passage(name, document)
    }

    /// Like [`Prose::take`], for names that differ only in case, as `-o` and `-O` do.
    pub fn take_in_own_case(&mut self, names: &[String]) -> Passage {
        let found = names.iter().find_map(|name| {
            let files = self.files.get_mut(&name.to_lowercase())?;
            let at = files
                .iter()
                .position(|(path, _)| path.file_stem().is_some_and(|stem| stem == name.as_str()))?;
            Some(Prose::passage(name, files.remove(at).1))
        });
        found.unwrap_or_default()
    }

    fn passage(name: &str, mut document: Document) -> Passage {
        // The page has a title already, so the file's own becomes its summary.
        let first = document.body.elements().find_map(|element| Some((element, element.heading()?.level)));
        let mut title = document.meta.title.clone();
        if let Some((heading, 1)) = first {
            let place = heading.place();
            title = Some(heading.children().plain_text());
            document.body.replace(|element| (element.place() == place).then(Content::default));
        }
        let title = title.filter(|title| !title.eq_ignore_ascii_case(name));
        Passage { summary: title.or(document.meta.description.clone()).unwrap_or_default(), document }
    }

    /// Reports the files that no page took.
    pub fn finish(self, loader: &mut Loader) {
        for name in &self.taken {
            loader.source.described.extend(loader.index.find(&[name]).map(|key| key.entry));
        }
        for (name, files) in &self.files {
            for (path, _) in files {
                let shown = loader.shown(path);
                let has_twin = loader.index.has(name);
                let message = match has_twin {
                    true => format!("no page shows `{shown}`, since another file is the prose of `{name}`"),
                    false if self.asked_for.contains(name) => continue,
                    false => format!("no page shows `{shown}`, since `{}` has no `{name}`", loader.name()),
                };
                let help =
                    did_you_mean(name, self.asked_for.iter().map(String::as_str)).filter(|_| !has_twin);
                let unused = Diagnostic::new(Code::UnusedProse, Span::of_path(path), message);
                loader.diagnostics.push(unused.with_help(help));
            }
        }
    }
}
