//! What an importer makes of another generator's settings, and how `site.toml` adds to that.

use std::ops::Range;
use std::sync::Arc;

use toml::Spanned;

use super::{Conventions, SiteFile};
use crate::diagnostic::{Diagnostic, SourceFile, Span};

#[derive(Default)]
pub struct Imported {
    /// The settings for which `site.toml` has a key.
    pub site: SiteFile,
    pub conventions: Conventions,
    pub files: SettingsFiles,
    /// Faults that do not stop the run.
    pub diagnostics: Vec<Diagnostic>,
}

/// The files that settings were read from, end to end in one range of offsets, with `site.toml` first. So the
/// offset of a [`Spanned`] value tells its file too.
#[derive(Default)]
pub struct SettingsFiles(Vec<(usize, Arc<SourceFile>)>);

impl SettingsFiles {
    /// The offset at which `file` starts. It is added if it is new.
    pub fn add(&mut self, file: &Arc<SourceFile>) -> usize {
        if let Some((start, _)) = self.0.iter().find(|(_, known)| Arc::ptr_eq(known, file)) {
            return *start;
        }
        let start = self.0.last().map_or(0, |(start, last)| start + last.text.len() + 1);
        self.0.push((start, file.clone()));
        start
    }

    pub fn spanned<T>(&mut self, span: &Span, value: T) -> Spanned<T> {
        let (start, range) = (self.add(&span.file), span.range());
        Spanned::new(start + range.start..start + range.end, value)
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        let (start, file) = &self.0[self.0.partition_point(|(start, _)| *start <= range.start) - 1];
        Span::new(file, range.start - start..range.end - start)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.0.iter().map(|(_, file)| file)
    }
}

impl SiteFile {
    /// Takes what `imported` sets and this file does not. Lists and tables are joined.
    pub(super) fn add_imported(&mut self, imported: SiteFile) {
        fn fill<T>(own: &mut Option<T>, imported: Option<T>) {
            *own = own.take().or(imported);
        }
        /// Entries of `site.toml` come last, so that they win.
        fn join<C: IntoIterator + Extend<C::Item>>(own: &mut C, imported: C) {
            let written = std::mem::replace(own, imported);
            own.extend(written);
        }
        fill(&mut self.title, imported.title);
        fill(&mut self.description, imported.description);
        fill(&mut self.language, imported.language);
        fill(&mut self.base_url, imported.base_url);
        fill(&mut self.repository, imported.repository);
        fill(&mut self.edit_url, imported.edit_url);
        fill(&mut self.content, imported.content);
        fill(&mut self.theme.logo, imported.theme.logo);
        fill(&mut self.theme.favicon, imported.theme.favicon);
        fill(&mut self.theme.accent, imported.theme.accent);
        if let Some(sphinx) = imported.sphinx {
            self.sphinx = Some(self.sphinx.take().unwrap_or_default().over(sphinx));
        }
        join(&mut self.dialects, imported.dialects);
        join(&mut self.exclude, imported.exclude);
        join(&mut self.external_paths, imported.external_paths);
        join(&mut self.attributes, imported.attributes);
        join(&mut self.macros, imported.macros);
        join(&mut self.components, imported.components);
        join(&mut self.preprocessor, imported.preprocessor);
        join(&mut self.symbols, imported.symbols);
        join(&mut self.man, imported.man);
        join(&mut self.mount, imported.mount);
        join(&mut self.redirects, imported.redirects);
        join(&mut self.theme.css, imported.theme.css);
        join(&mut self.theme.scripts, imported.theme.scripts);
    }
}
