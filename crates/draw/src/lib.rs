//! Formulas and diagrams, drawn at build time as MathML and SVG.

pub mod diagram;
mod drawn;
pub mod math;
mod words;

pub use drawn::Draw;
pub use words::svg_words;
