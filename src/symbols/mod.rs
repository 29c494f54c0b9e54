//! The third stage: one table of symbols, filled from the toolchain's own files, and the reference
//! pages generated from them.

use std::sync::Arc;

use crate::compile::{Context, Definition, Document, Listing, SymbolForm};
use crate::diagnostic::{Code, Diagnostic, Fatal, Span};

/// What the `[[symbols]]` sources yield. It is kept until one of their files changes.
#[derive(Default)]
pub struct Loaded {
    pub table: Arc<Table>,
    pub pages: Vec<GeneratedPage>,
    pub diagnostics: Vec<Diagnostic>,
}

pub struct GeneratedPage {
    /// From the site's root, ending in `.html`.
    pub path: String,
    pub document: Document,
    /// What it was generated from.
    pub span: Span,
}

pub fn load(_context: Context) -> Result<Loaded, Fatal> {
    Ok(Loaded::default())
}

/// The symbols of all sources.
#[derive(Default)]
pub struct Table;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SymbolId(u32);

#[derive(Clone, Debug)]
pub struct Symbol<'a> {
    /// In full, without the source's name.
    pub name: &'a str,
    /// Such as "func", "op" or "instruction".
    pub kind: &'a str,
    /// The name of its `[[symbols]]` table; "site" for one that a page defines.
    pub source: &'a str,
    pub location: Location<'a>,
    /// One line of plain text, or empty.
    pub summary: &'a str,
    pub deprecated: bool,
    /// The version that added it.
    pub since: Option<&'a str>,
    /// Other words that find it in search, such as `0x02c00000`, with spaces between.
    pub keywords: &'a str,
}

#[derive(Clone, Debug)]
pub enum Location<'a> {
    /// Documented elsewhere.
    Url(String),
    /// A page of this site, by its path.
    Page { path: &'a str, id: Option<&'a str> },
}

/// A symbol that a page defines.
pub struct PageSymbol {
    pub definition: Definition,
    pub path: String,
    pub id: Option<String>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    Found(SymbolId),
    /// Brackets that mean no symbol.
    Text,
    /// Undefined or ambiguous; [`Symbols::explain`] says which.
    Failed,
}

/// The loaded table and the symbols that pages define. Made anew, cheaply, for each link.
pub struct Symbols;

impl Symbols {
    pub fn new(_table: Arc<Table>, _defined: Vec<PageSymbol>, _diagnostics: &mut Vec<Diagnostic>) -> Self {
        Symbols
    }

    /// Cheap: it runs for every pair of brackets, in checking and again in rendering.
    pub fn lookup(&self, _name: &str, _scope: Option<&str>, form: &SymbolForm) -> Lookup {
        if *form == SymbolForm::Explicit { Lookup::Failed } else { Lookup::Text }
    }

    /// The fault, with candidates or a suggestion, for a name whose lookup failed.
    pub fn explain(&self, name: &str, _scope: Option<&str>, span: &Span) -> Diagnostic {
        Diagnostic::new(Code::UndefinedSymbol, span.clone(), format!("undefined symbol `{name}`"))
    }

    pub fn get(&self, _id: SymbolId) -> Symbol<'_> {
        unreachable!("there are no symbols")
    }

    /// Every symbol that is documented in this site, in a stable order.
    pub fn local(&self) -> impl Iterator<Item = SymbolId> {
        std::iter::empty()
    }

    /// Whether any op or instruction has a page that a listing could link to.
    pub fn links_listings(&self) -> bool {
        false
    }

    /// The op that a word of an MLIR listing names.
    pub fn op(&self, _name: &str) -> Option<SymbolId> {
        None
    }

    /// The instruction that a mnemonic names. `source` is the listing's `isa=` option; `isa` is
    /// "riscv" or "loongarch" when its language tells.
    pub fn mnemonic(&self, _name: &str, _source: Option<&str>, _isa: Option<&str>) -> Option<SymbolId> {
        None
    }

    /// Checks the machine words of a listing marked `isa=NAME`.
    pub fn check_listing(&self, _listing: &Listing) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Checks a hand-written URL, if it lies under a source's `url`.
    pub fn check_url(&self, _url: &str, _span: &Span) -> Option<Diagnostic> {
        None
    }

    /// The pages of the symbol index; none when no symbol is documented in this site.
    /// `is_taken` says whether a path belongs to another page.
    pub fn index_pages(&self, _is_taken: &dyn Fn(&str) -> bool, _span: &Span) -> Vec<GeneratedPage> {
        Vec::new()
    }

    /// The symbols of this site as entries of `objects.inv`, with `pages` as its `std:doc` entries:
    /// path and title. `url` gives the URL, from the site's root, of the page at a path.
    pub fn inventory(
        &self,
        _project: &str,
        _version: &str,
        _pages: &[(&str, &str)],
        _url: &dyn Fn(&str) -> String,
    ) -> Vec<u8> {
        Vec::new()
    }
}
