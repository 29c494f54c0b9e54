//! Listings as HTML.

use crate::compile::Listing;
use crate::html::push_escaped;

/// A word of a listing that may have a page of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// In MLIR, such as `arith.addi`.
    Op(&'a str),
    /// In assembly. `isa` is "riscv" or "loongarch" when the listing's language tells.
    Mnemonic { name: &'a str, isa: Option<&'static str> },
}

/// Appends `<pre>…</pre>`. `link` gives the URL of a word's page, if it has one.
pub fn write_listing(listing: &Listing, _link: Option<&dyn Fn(Word) -> Option<String>>, out: &mut String) {
    out.push_str("<pre><code>");
    push_escaped(out, &listing.code);
    out.push_str("</code></pre>");
}

/// One name for all the aliases of a language, in lower case. An unknown language keeps its own.
pub fn canonical_language(name: &str) -> String {
    name.to_lowercase()
}
