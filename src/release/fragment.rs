//! One fragment: its package, its kind, and the link definitions that it shares with the others.

use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::{Markup, is_partial};
use bindery_markup as markup;
use bindery_markup::Context;
use bindery_markup::markdown::{LinkDefinitions, link_definitions};
use bindery_model::{Document, front_matter};

pub struct Fragment {
    /// Its path from the fragment folder.
    pub name: String,
    /// Its source, after the front matter.
    pub text: Span,
    pub package: Option<String>,
    /// The note's kind, as written.
    pub kind: Option<String>,
    pub document: Document,
}

/// Compiles the fragments among `files`, in their order. Also returns the diagnostics that belong to none.
pub fn compile_all(folder: &Path, files: &[PathBuf], context: Context) -> (Vec<Fragment>, Vec<Diagnostic>) {
    let mut diagnostics = Vec::new();
    let mut sources = Vec::new();
    for path in files.iter().filter(|path| Markup::in_site(path, context.config).is_some()) {
        let name = relative_path(folder, path);
        if !is_partial(&name) {
            match markup::read(path, &Span::of_path(path), context) {
                Ok(source) => sources.push((name, front_matter::split(&source).rest, source)),
                Err(diagnostic) => diagnostics.push(diagnostic),
            }
        }
    }
    let shared = shared_definitions(sources.iter().map(|(_, text, _)| text), &mut diagnostics);
    let fragment = |(name, text, source): (String, Span, Span)| {
        let package = split_package(&name).map(|(_, package)| package.to_owned());
        let package = package.filter(|package| !package.is_empty());
        let document = markup::compile(
            &source,
            Context { scope: package.as_deref(), link_definitions: Some(&shared), ..context },
        );
        let kind =
            document.meta.text("kind").map(str::trim).filter(|kind| !kind.is_empty()).map(String::from);
        Fragment { name, text, package, kind, document }
    };
    let mut fragments: Vec<Fragment> = sources.into_par_iter().map(fragment).collect();

    // What one fragment includes would otherwise appear twice. Files that include each other stay, with
    // their diagnostics.
    let included: FxHashSet<PathBuf> =
        fragments.iter().flat_map(|fragment| fragment.document.includes.iter().cloned()).collect();
    let is_cyclic = |fragment: &Fragment| {
        fragment.document.diagnostics.iter().any(|diagnostic| diagnostic.code == Code::IncludeCycle)
    };
    fragments.retain(|fragment| !included.contains(&fragment.text.file.path) || is_cyclic(fragment));
    (fragments, diagnostics)
}

/// For a file under `*stdlib/*minor/`, that folder and the package, which is empty directly in it.
pub fn split_package(name: &str) -> Option<(&str, &str)> {
    let mut parts = name.splitn(3, '/');
    let (library, minor, rest) = (parts.next()?, parts.next()?, parts.next()?);
    (library.ends_with("stdlib") && minor.ends_with("minor"))
        .then(|| (&name[..library.len() + 1 + minor.len()], bindery_base::url::folder_of(rest)))
}

fn shared_definitions<'a>(
    texts: impl Iterator<Item = &'a Span>,
    diagnostics: &mut Vec<Diagnostic>,
) -> LinkDefinitions {
    let mut shared = LinkDefinitions::new();
    let markdown = texts.filter(|text| Markup::of(&text.file.path) == Some(Markup::Markdown));
    for (label, definition) in markdown.flat_map(link_definitions) {
        match shared.entry(label) {
            Entry::Vacant(free) => drop(free.insert(definition)),
            Entry::Occupied(first) => {
                let message = format!("the link label `{}` is defined twice", first.key());
                let note = format!("it is first defined at {}", first.get().span);
                diagnostics
                    .push(Diagnostic::new(Code::DuplicateLabel, definition.span, message).with_note(note));
            }
        }
    }
    shared
}
