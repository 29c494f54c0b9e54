//! Formulas and diagrams, drawn at build time as MathML and SVG.

pub mod diagram;
pub mod math;
