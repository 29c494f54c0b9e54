//! AsciiDoc, through asciidoc-parser. No other module knows that crate.
//!
//! [`preprocess`] meets includes and conditions and cuts the document into chunks. Each chunk is parsed and
//! [`render`]ed on its own, in parallel. What needs the whole document, such as the index, comes last.

mod arguments;
mod attributes;
mod cache;
mod chunk;
mod citations;
mod compat;
mod counter;
mod index;
mod legacy;
mod macros;
mod meta;
mod parser;
mod preprocess;
mod render;
mod styles;

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::cache::Cache;
use self::chunk::Chunk;
pub use self::counter::successor;
use self::macros::Macros;
use self::preprocess::{Extent, Preprocessed};
pub use self::preprocess::{Holds, delimiter};
use self::render::Rendered;
use crate::config::Config;
use crate::diagnostic::{self, Fatal, Span};
use crate::markup::Context;
use crate::markup::FrontEnd;
use crate::markup::asciidoc::legacy::{Piece, walk_mut};
use crate::model::Document;
use crate::source::Markup;

/// What every AsciiDoc document of a site shares, for as long as `site.toml` stays the same.
pub struct Shared {
    macros: Macros,
    cache: Option<Cache>,
}

impl Shared {
    /// With `incremental`, compiled chapters are kept for the next compilation of their book.
    pub fn new(config: &Config, incremental: bool) -> Result<Self, Fatal> {
        Ok(Shared { macros: Macros::new(config)?, cache: incremental.then(Cache::default) })
    }
}

pub const FRONT_END: FrontEnd = FrontEnd { markup: Markup::AsciiDoc, compile, is_book: Some(is_book) };

fn is_book(source: &Span, context: Context) -> bool {
    preprocess::document(source, context, Extent::Header).header.attributes.is_book()
}

pub fn compile(source: &Span, context: Context) -> Document {
    let Preprocessed { header, chunks, includes, mut diagnostics } =
        preprocess::document(source, context, Extent::Whole);
    let setting = |name: &str| Some(render::setting(name, Some(header.attributes.text(name)?)));
    let mut body: Vec<Piece> = counter::SETTINGS.iter().copied().filter_map(setting).collect();
    for rendered in render_chunks(chunks, &source.file.path, context) {
        body.extend(rendered.pieces);
        diagnostics.extend(rendered.diagnostics);
    }
    drop_repeated_footnotes(&mut body);
    index::generate(&mut body);
    let meta = meta::of(&header, &body, source, &mut diagnostics);
    let named = citations::named_file(&body);
    let mut document =
        Document { meta, body: legacy::convert(body, &source.slice(0..0)), includes, diagnostics };
    legacy::number_captions(&mut document);
    citations::resolve(&mut document, named, &header, source, context);
    diagnostic::sort(&mut document.diagnostics);
    document
}

fn render_chunks(chunks: Vec<Chunk>, document: &Path, context: Context) -> Vec<Rendered> {
    let cache = context.asciidoc.cache.as_ref().filter(|_| chunks.len() > 1);
    let chunks = chunks.into_par_iter().with_max_len(1);
    let Some(cache) = cache else { return chunks.map(|chunk| render::chunk(chunk, context)).collect() };
    let earlier = cache.take(document);
    let (compiled, copies): (cache::Compiled, Vec<_>) = chunks
        .map(|chunk| {
            let key = cache::key(&chunk, context.scope);
            let rendered =
                earlier.get(&key).cloned().unwrap_or_else(|| Arc::new(render::chunk(chunk, context)));
            ((key, rendered.clone()), Rendered::clone(&rendered))
        })
        .unzip();
    cache.keep(document, compiled);
    copies
}

/// A named footnote may be written out in full at each use. The first text counts.
fn drop_repeated_footnotes(body: &mut [Piece]) {
    let mut names = FxHashSet::default();
    walk_mut(body, &mut |piece| {
        if matches!(piece, Piece::FootnoteText(text) if text.name.clone().is_some_and(|name| !names.insert(name)))
        {
            *piece = Piece::Html(String::new());
        }
    });
}
