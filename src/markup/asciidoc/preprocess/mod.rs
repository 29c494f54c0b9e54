//! From a file to chunks: includes and conditions are met here, and each line that is left goes on to
//! the [`Normalizer`].

mod condition;
mod entry;
mod header;
mod heading;
mod include;
mod line;
mod list;
mod normalize;
mod output;
mod table;
mod weight;

use std::path::PathBuf;

use condition::Conditions;
pub use header::Header;
pub use include::{margin, reindent};
pub use line::{Holds, Line, block_macro, delimiter};
pub use list::{ITEM, LIST};
use normalize::Normalizer;

use super::attributes::Attributes;
use super::chunk::Chunk;
use crate::diagnostic::{Diagnostic, Span};
use crate::markup::Context;
use crate::source::Includer;

#[derive(Default)]
pub struct Preprocessed {
    pub header: Header,
    /// Empty when a limit was passed.
    pub chunks: Vec<Chunk>,
    pub includes: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

/// How much of a document to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Header,
    Whole,
}

pub fn document(source: &Span, context: Context, extent: Extent) -> Preprocessed {
    let attributes = Attributes::initial(context.config, &source.file.path);
    let mut preprocessor = Preprocessor {
        normalizer: Normalizer::for_document(attributes, context.config),
        includer: Includer::new(context.reader),
        conditions: Conditions::default(),
        extent,
    };
    for origin in source.lines() {
        if preprocessor.is_done() {
            break;
        }
        preprocessor.line(&Line::new(origin.text().trim_end_matches('\n'), &origin));
    }
    let Preprocessor { normalizer, includer, conditions, .. } = preprocessor;
    let mut result = normalizer.finish(&source.slice(usize::MAX..usize::MAX));
    if includer.is_exhausted() {
        result.chunks.clear();
    } else {
        result.diagnostics.extend(conditions.finish());
    }
    Preprocessed { includes: includer.included_files(), ..result }
}

/// The lines of a table cell or of a macro's output, which hold blocks but no directives.
pub fn nested(lines: &[Line], attributes: Attributes, context: Context) -> Preprocessed {
    let mut normalizer = Normalizer::for_nested(attributes, context.config);
    lines.iter().for_each(|line| normalizer.line(line));
    lines.last().map(|last| normalizer.finish(&last.origin)).unwrap_or_default()
}

struct Preprocessor<'a> {
    normalizer: Normalizer<'a>,
    includer: Includer<'a>,
    conditions: Conditions,
    extent: Extent,
}

impl Preprocessor<'_> {
    fn is_done(&self) -> bool {
        self.includer.is_exhausted()
            || self.normalizer.out.is_exhausted
            || self.extent == Extent::Header && self.normalizer.is_past_header()
    }

    fn line(&mut self, line: &Line) {
        if line.is_code || self.normalizer.is_in_comment() {
            return self.normalizer.line(line);
        }
        let text = line.text.trim_ascii_end();
        if let Some(directive) = condition::directive(text) {
            match self.conditions.follow(directive, line, &self.normalizer.out.attributes) {
                Ok(Some(content)) => self.content(&Line::new(content, &line.origin)),
                Ok(None) => {}
                Err(fault) => self.normalizer.out.diagnostics.push(fault),
            }
        } else if !self.conditions.are_skipping() {
            self.content(line);
        }
    }

    fn content(&mut self, line: &Line) {
        let text = line.text.trim_ascii_end();
        if let Some(escaped) = text.strip_prefix('\\').filter(|rest| is_directive(rest)) {
            self.normalizer.line(&Line::new(escaped, &line.origin));
        } else if !text.ends_with(']') || !self.meet_include(text, line) {
            self.normalizer.line(line);
        }
    }
}

fn is_directive(line: &str) -> bool {
    condition::directive(line).is_some() || line.starts_with("include::") && line.ends_with(']')
}
