//! Passes over a compiled document, which any markup can use.

pub mod bibtex;
