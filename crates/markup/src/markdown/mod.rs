//! Markdown, through pulldown-cmark.

mod attributes;
mod autolink;
mod blocks;
mod calls;
mod directives;
mod events;
mod foreign;
mod hidden_lines;
mod html;
mod inlines;
pub mod lead;
mod material;
mod math;
mod myst;
mod nested;
mod prose;
mod scan;
mod short_links;
pub mod summary;
mod table;
mod writer;

use std::collections::BTreeMap;

use pulldown_cmark::{Options, Parser};

use crate::components::Output;
use crate::{Context, FrontEnd};
use bindery_base::config::{Dialect, Markdown};
use bindery_base::diagnostic::Span;
use bindery_base::source::Markup;
use bindery_model::Document;
pub use calls::known_shortcodes::yields_to_template;
pub(crate) use calls::respelled::without_shortcodes;
pub use directives::{escape as escape_directives, expand as expand_directives};
use material::abbreviations::Abbreviations;
pub(crate) use myst::name_and_link;
pub use nested::Nested;

pub const FRONT_END: FrontEnd =
    FrontEnd { markup: Markup::Markdown, compile, is_book: None, spell_html: None };

/// Heading attributes are read by us: the parser would drop the words of `## Sets {a, b}`.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

fn options(settings: &Markdown) -> Options {
    let mut options = OPTIONS;
    options.set(Options::ENABLE_SMART_PUNCTUATION, settings.smart_punctuation);
    options.set(Options::ENABLE_MATH, settings.has_dollar_math());
    options
}

/// `[label]: url "title"`
#[derive(Clone, Debug)]
pub struct LinkDefinition {
    pub url: String,
    pub title: String,
    pub span: Span,
}

/// Definitions by their label, as [`fold_label`] gives it.
pub type LinkDefinitions = BTreeMap<String, LinkDefinition>;

/// Compiles Markdown that has no front matter.
pub fn compile(source: &Span, context: Context) -> Document {
    let (text, expanded) = directives::expand(source, context);
    let mut out = Output::default();
    (out.diagnostics, out.includes) = (expanded.diagnostics, expanded.includes);
    let is_myst = context.config.has_dialect(Dialect::Myst);
    if is_myst {
        myst::begin(source, &mut out);
    }
    let abbreviations = Abbreviations::default();
    let mut page = Nested::within(context, 0);
    page.abbreviations = Some(&abbreviations);
    page.write(&text, &mut out);
    let mut document = if is_myst {
        myst::finish(out, expanded.meta, source, context.config)
    } else {
        out.into_document(expanded.meta)
    };
    abbreviations.mark(&mut document.body);
    document
}

/// The link definitions that a source makes itself.
pub fn link_definitions(source: &Span) -> LinkDefinitions {
    let parser = Parser::new_ext(source.text(), OPTIONS);
    let definitions = parser.reference_definitions().iter().map(|(label, definition)| {
        let title = definition.title.as_deref().unwrap_or("").to_owned();
        let span = source.slice(definition.span.clone());
        (fold_label(label), LinkDefinition { url: definition.dest.to_string(), title, span })
    });
    definitions.collect()
}

/// Labels match whatever their case and spacing.
pub fn fold_label(label: &str) -> String {
    bindery_base::html::squeeze(label).to_lowercase()
}
