//! AsciiDoc.
//!
//! [`parse`] meets includes and conditions, finds the blocks, and cuts the document into chunks. That is the
//! serial part. Each chunk is then [`render`]ed on its own, in parallel, which finds the [`inline`] markup and
//! the [`cells`] of tables. What needs the whole document, such as the bibliography, comes last.

mod arguments;
mod attribute_list;
mod attributes;
mod bibliography;
mod cache;
mod cells;
mod excerpt;
mod indent;
mod inline;
mod macros;
mod meta;
pub mod navigation;
mod parse;
mod render;
mod resource_ids;
mod settings;
mod styles;
mod tree;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::cache::Cache;
use self::macros::Macros;
use self::parse::{Extent, Parsed};
use self::render::Rendered;
use self::tree::Chunk;
use crate::components::Output;
use crate::{Context, FrontEnd};
use bindery_base::config::{Config, Patterns};
use bindery_base::diagnostic::{self, Fatal, Span};
use bindery_base::source::Markup;
use bindery_model::{Content, Document, Kind};

pub const FRONT_END: FrontEnd =
    FrontEnd { markup: Markup::AsciiDoc, compile, is_book: Some(is_book), spell_html: Some(spell_html) };

/// What every AsciiDoc document of a site shares, for as long as `site.toml` stays the same.
pub struct Shared {
    macros: Macros,
    /// The `files` of each `[[documents]]` table.
    documents: Vec<Patterns>,
    cache: Option<Cache>,
}

impl Shared {
    /// With `incremental`, compiled chapters are kept for the next compilation of their book.
    pub fn new(config: &Config, incremental: bool) -> Result<Self, Fatal> {
        let documents = config.site.documents.iter().map(|table| Patterns::new(&table.files, config));
        Ok(Shared {
            macros: Macros::new(config)?,
            documents: documents.collect::<Result<_, _>>()?,
            cache: incremental.then(Cache::default),
        })
    }
}

fn is_book(source: &Span, context: Context) -> bool {
    let attributes = parse::document(source, context, Extent::Header).header.attributes;
    if attributes.has_told_backend() {
        context.reader.ask_backend(|backend| backend);
    }
    attributes.is_book()
}

fn spell_html(html: &str, is_block: bool) -> Option<String> {
    let html = html.trim().replace("+++", "&#43;&#43;&#43;");
    Some(if is_block {
        format!("++++\n{html}\n++++")
    } else {
        format!("+++{}+++", html.replace('\n', "&#10;"))
    })
}

fn compile(source: &Span, context: Context) -> Document {
    let Parsed { header, chunks, attributes, includes, mut diagnostics, mut undefined } =
        parse::document(source, context, Extent::Whole);
    let mut body = Output::build(|out| settings::write_all(&header.attributes, out));
    let mut bibtex_file = None;
    for rendered in render_chunks(chunks, &source.file.path, context) {
        body.append(rendered.content);
        diagnostics.extend(rendered.diagnostics);
        undefined.extend(rendered.undefined);
        bibtex_file = bibtex_file.or(rendered.bibtex_file);
    }
    diagnostics.extend(attributes::diagnostics(undefined, &attributes));
    drop_repeated_footnotes(&mut body);
    let mut meta = meta::of(&header, &body, source, context.config, &mut diagnostics);
    meta.is_book &= !header.attributes.has("single-page");
    let mut document = Document { meta, body, includes, diagnostics };
    bibliography::resolve(&mut document, bibtex_file, &header, source, context);
    diagnostic::sort(&mut document.diagnostics);
    if attributes.has_told_backend() {
        context.reader.ask_backend(|backend| backend);
    }
    document
}

fn render_chunks(chunks: Vec<Chunk>, document: &Path, context: Context) -> Vec<Rendered> {
    let cache = context.asciidoc.cache.as_ref().filter(|_| chunks.len() > 1);
    let chunks = chunks.into_par_iter().with_max_len(1);
    let Some(cache) = cache else {
        return chunks.map(|chunk| render::chunk(&chunk, document, context)).collect();
    };
    let earlier = cache.take(document);
    let (compiled, copies): (cache::Compiled, Vec<_>) = chunks
        .map(|chunk| {
            let key = cache::key(&chunk, context.scope);
            let rendered = earlier
                .get(&key)
                .cloned()
                .unwrap_or_else(|| Arc::new(render::chunk(&chunk, document, context)));
            ((key, rendered.clone()), Rendered::clone(&rendered))
        })
        .unzip();
    cache.keep(document, compiled);
    copies
}

/// A named footnote may be written out in full at each use. The first text counts.
fn drop_repeated_footnotes(body: &mut Content) {
    let mut names = FxHashSet::default();
    body.replace(|element| {
        let Kind::Footnote(footnote) = element.kind() else { return None };
        (!names.insert(footnote.name.clone()?)).then(Content::default)
    });
}
