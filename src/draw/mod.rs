//! Formulas and diagrams, drawn at build time as MathML and SVG.

pub mod diagram;
pub mod math;
mod words;

pub use words::svg_words;
