//! The markups: each source becomes a document of the model, on its own.

pub mod asciidoc;
mod bounded;
pub mod components;
pub mod markdown;
mod rst;
pub mod site_components;

use std::path::Path;

use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::{Markup, Reader};
use bindery_freeze::Answers;
use bindery_model::{Document, front_matter, raw_html};

/// What a compiler needs from outside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub reader: &'a Reader<'a>,
    pub asciidoc: &'a asciidoc::Shared,
    /// The default scope of symbol links, for a document that sets none.
    pub scope: Option<&'a str>,
    /// Markdown's link definitions from beyond the file, which release fragments share.
    pub link_definitions: Option<&'a markdown::LinkDefinitions>,
    /// What the site's own tool has answered for the page being compiled.
    pub answers: Option<&'a Answers<'a>>,
}

/// Every markup.
const FRONT_ENDS: &[FrontEnd] = &[markdown::FRONT_END, asciidoc::FRONT_END, rst::FRONT_END];

/// How one markup is compiled. Its source has no front matter.
pub struct FrontEnd {
    pub markup: Markup,
    pub compile: fn(&Span, Context) -> Document,
    /// Tells a book from its start, for a markup that has books.
    pub is_book: Option<fn(&Span, Context) -> bool>,
    /// For a markup that does not read Hugo's shortcodes itself.
    spell_html: Option<SpellHtml>,
}

/// How a markup writes HTML that is to pass unchanged, as a block if the flag is set.
type SpellHtml = fn(&str, bool) -> Option<String>;

impl FrontEnd {
    /// A file of no known markup is Markdown.
    pub fn of(path: &Path, config: &Config) -> &'static FrontEnd {
        let markup = Markup::in_site(path, config);
        FRONT_ENDS.iter().find(|front_end| Some(front_end.markup) == markup).unwrap_or(&markdown::FRONT_END)
    }
}

/// Reads and compiles a file. A failure to read it is reported at `at`.
pub fn file(path: &Path, at: &Span, context: Context) -> Document {
    match read(path, at, context) {
        Ok(source) => compile(&source, context),
        Err(error) => Document::failed(error),
    }
}

/// The whole text of a source file.
pub fn read(path: &Path, at: &Span, context: Context) -> Result<Span, Diagnostic> {
    let file = context.reader.read(path);
    file.map(|file| Span::whole(&file))
        .map_err(|error| error.diagnostic(&relative_path(&context.config.root, path), at))
}

/// Compiles a source with its front matter.
pub fn compile(source: &Span, context: Context) -> Document {
    let mut front = front_matter::split_page(source, context.config);
    let context = Context { scope: front.meta.scope.as_deref().or(context.scope), ..context };
    let FrontEnd { compile, spell_html, .. } = FrontEnd::of(&source.file.path, context.config);
    let start = source.slice(0..front.rest.range().start);
    if let Some(spell_html) = *spell_html {
        front.rest = markdown::without_shortcodes(front.rest, spell_html, context, &mut front.diagnostics);
    }
    let mut document = match context.answers.filter(|answers| answers.takes("document")) {
        Some(_) => components::sphinx::asked::document(compile(&front.rest, context), source, context),
        None => compile(&front.rest, context),
    };
    markdown::lead::add(&front.meta, &start, &mut document, context);
    raw_html::close_open_elements(&mut document);
    document.meta.overlay(front.meta);
    document.diagnostics.extend(front.diagnostics);
    document
}
