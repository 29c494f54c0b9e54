//! Formulas and diagrams, drawn at build time as MathML and SVG.

mod colour;
pub mod diagram;
mod drawn;
pub mod math;
mod words;

pub use colour::is_colour;
pub use drawn::Draw;
pub use words::svg_words;
