//! From the blocks of one chunk to the document model.

mod block;
mod call;
mod component;
mod frame;
mod list;
mod listing;
mod media;
mod reference;
mod section;
mod table;
mod tabs;
mod text;

use std::ops::Range;
use std::path::Path;

use super::attributes::{Attributes, Undefined};
use super::excerpt::Excerpt;
use super::parse;
use super::tree::Chunk;
use crate::Context;
use crate::components::{Call, Output, PlainHost};
use bindery_base::config::resources::Resource;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::MAX_NESTING;
use bindery_model::{Content, Kind};

/// Text that is read again, as the output of a macro and a repeated cell are, can multiply itself.
const MAX_REREAD_BYTES: usize = 64 << 20;
/// What each such text counts for besides its length.
const REREAD_OVERHEAD: usize = 32;

#[derive(Clone, Default)]
pub struct Rendered {
    pub content: Content,
    pub diagnostics: Vec<Diagnostic>,
    pub undefined: Vec<Undefined>,
    /// The BibTeX file that a `bibliography::` macro names.
    pub bibtex_file: Option<String>,
}

pub fn chunk(chunk: &Chunk, document: &Path, context: Context) -> Rendered {
    let mut renderer = Renderer {
        context,
        page: Resource::of(document, &context.config.site.collection),
        out: Output::for_source(chunk.text.text().len()),
        attributes: chunk.attributes.clone(),
        undefined: Vec::new(),
        bibtex_file: None,
        first_language: None,
        is_in_macro: false,
        depth: 0,
        reread_bytes: 0,
        is_exhausted: false,
    };
    renderer.blocks(chunk, &chunk.blocks);
    let (content, diagnostics) = renderer.out.finish();
    Rendered { content, diagnostics, undefined: renderer.undefined, bibtex_file: renderer.bibtex_file }
}

struct Renderer<'a> {
    context: Context<'a>,
    /// The document, if it lies in an Antora component.
    page: Option<Resource<'a>>,
    out: Output,
    /// The attributes in force at the block being rendered.
    attributes: Attributes,
    undefined: Vec<Undefined>,
    bibtex_file: Option<String>,
    /// The language of the first listing since this was last emptied.
    first_language: Option<String>,
    /// Within the output of one of the site's macros, which is not searched for those again.
    is_in_macro: bool,
    /// How many texts that are read again lie around what is being rendered.
    depth: usize,
    reread_bytes: usize,
    /// A limit was passed, and no more text is read again.
    is_exhausted: bool,
}

impl Chunk {
    fn at(&self, range: &Range<usize>) -> Excerpt<'_> {
        Excerpt::whole(&self.text).slice(range.clone())
    }
}

impl Renderer<'_> {
    /// Has `write` read `text` once more, unless that passes a limit.
    fn reread(&mut self, text: Excerpt, write: impl FnOnce(&mut Self)) {
        self.reread_bytes += REREAD_OVERHEAD + text.text.len() + self.attributes.expansion_of(text.text);
        let limit = if self.depth == MAX_NESTING {
            "256 nested macros, quotes or tables"
        } else if self.reread_bytes > MAX_REREAD_BYTES {
            "64 MiB for the macros and the nested or repeated cells of a section"
        } else {
            self.depth += 1;
            if !self.is_exhausted {
                write(self);
            }
            return self.depth -= 1;
        };
        if !std::mem::replace(&mut self.is_exhausted, true) {
            self.report(Code::Limit, text.first_line().span(), format!("this exceeds the limit of {limit}"));
        }
    }

    /// Writes text as the blocks of a document of its own, whose attribute entries end with it.
    fn nested_blocks(&mut self, text: Excerpt) {
        self.reread(text, |this| {
            let nested = parse::nested(text.lines(), this.attributes.clone(), this.context);
            this.out.diagnostics.extend(nested.diagnostics);
            this.undefined.extend(nested.undefined);
            let outer = this.attributes.clone();
            nested.chunks.iter().for_each(|chunk| this.blocks(chunk, &chunk.blocks));
            this.attributes = outer;
        });
    }

    /// Whether the blocks are those of a cell, a quote or a macro, and so no part of the tree of sections.
    fn is_nested(&self) -> bool {
        self.depth > 0
    }

    /// The content that `write` makes, which is kept out of the page.
    fn capture(&mut self, write: impl FnOnce(&mut Self)) -> Content {
        self.out.open(Kind::Group);
        write(self);
        self.out.take_children()
    }

    /// Writes one of the built-in components.
    fn component(&mut self, call: Call) {
        call.write(
            &mut self.out,
            &mut PlainHost { config: self.context.config, reader: self.context.reader },
        );
    }

    fn wrap(&mut self, kind: Kind, write: impl FnOnce(&mut Self)) {
        self.out.open(kind);
        write(self);
        self.out.close();
    }

    /// Plain text with its attribute references replaced, and the missing ones reported.
    fn substitute(&mut self, text: Excerpt) -> String {
        self.undefined.extend(self.attributes.undefined_in(text));
        self.attributes.substitute_text(text.text, |_| {})
    }

    fn report(&mut self, code: Code, span: Span, message: impl Into<String>) {
        self.out.report(Diagnostic::new(code, span, message));
    }
}
