//! Formulas as MathML.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    Latex,
    AsciiMath,
}

/// One `<math>` element, or the reason why there is none.
pub fn to_mathml(_source: &str, _notation: Notation, _display: bool) -> Result<String, String> {
    Err("formulas are not rendered yet".into())
}
