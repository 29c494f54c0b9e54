//! The second stage: each source becomes an object, on its own.

pub mod asciidoc;
mod builder;
pub mod front_matter;
pub mod markdown;
mod raw_html;

pub use builder::Builder;

use std::path::{Path, PathBuf};

use crate::config::Config;
use crate::diagnostic::{Diagnostic, Span, relative_path};
use crate::model::Document;
use crate::source::{Markup, Reader};

/// What a compiler needs from outside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub reader: &'a Reader<'a>,
    pub asciidoc: &'a asciidoc::Shared,
    /// The default scope of symbol links, for a document that sets none.
    pub scope: Option<&'a str>,
}

/// Reads and compiles a Markdown or AsciiDoc file. A failure to read it is reported at `at`.
pub fn file(path: &Path, at: &Span, context: Context) -> Document {
    match read(path, at, context) {
        Ok(source) => compile(&source, context, &markdown::LinkDefinitions::default()),
        Err(fault) => Document::failed(fault),
    }
}

/// The whole text of a source file.
pub fn read(path: &Path, at: &Span, context: Context) -> Result<Span, Diagnostic> {
    let file = context.reader.read(path);
    file.map(|file| Span::whole(&file))
        .map_err(|error| error.diagnostic(&relative_path(&context.config.root, path), at))
}

/// Compiles a source with its front matter. `shared` are link definitions from beyond the file.
pub fn compile(source: &Span, context: Context, shared: &markdown::LinkDefinitions) -> Document {
    let front = front_matter::split(source);
    let context = Context { scope: front.meta.scope.as_deref().or(context.scope), ..context };
    let mut document = match Markup::of(&source.file.path) {
        Some(Markup::AsciiDoc) => asciidoc::compile(&front.rest, context),
        _ => markdown::compile_with(&front.rest, context, shared),
    };
    document.meta.overlay(front.meta);
    document.diagnostics.extend(front.faults);
    document
}

/// If the file is a book, the files that it is known to include before it is compiled.
pub fn book_includes(path: &Path, context: Context) -> Option<Vec<PathBuf>> {
    let source = read(path, &Span::of_path(path), context).ok()?;
    asciidoc::book_includes(&front_matter::split(&source).rest, context)
}
