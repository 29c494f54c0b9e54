//! The second stage: each source becomes an object, on its own.

pub mod asciidoc;
pub mod bibtex;
mod builder;
pub mod diagram;
mod listing;
pub mod math;
#[cfg(test)]
pub mod mutation;
mod object;
mod raw_html;

pub use builder::Builder;
pub use object::*;

use crate::config::Config;
use crate::source::Reader;

/// What a compiler needs from outside.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub config: &'a Config,
    pub reader: &'a Reader<'a>,
    pub asciidoc: &'a asciidoc::Shared,
    /// The default scope of symbol links, for a document that sets none.
    pub scope: Option<&'a str>,
}
