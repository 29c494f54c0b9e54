//! Register and bit-field diagrams, drawn as inline SVG.

use crate::diagnostic::Code;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DiagramKind {
    WaveDrom,
    Bytefield,
}

impl DiagramKind {
    pub fn named(language: &str) -> Option<Self> {
        [("wavedrom", DiagramKind::WaveDrom), ("bytefield", DiagramKind::Bytefield)]
            .into_iter()
            .find_map(|(name, kind)| language.eq_ignore_ascii_case(name).then_some(kind))
    }
}

/// With no `svg`, the description stays a listing.
#[derive(Debug, Default)]
pub struct Drawing {
    pub svg: Option<String>,
    pub faults: Vec<DiagramFault>,
}

#[derive(Debug)]
pub struct DiagramFault {
    pub code: Code,
    /// In bytes, within the description.
    pub offset: usize,
    pub message: String,
}

/// One field of an instruction's encoding.
#[derive(Clone, Debug)]
pub struct Field {
    pub bits: u32,
    pub content: FieldContent,
}

#[derive(Clone, Debug)]
pub enum FieldContent {
    /// Drawn bit by bit.
    Fixed(u64),
    /// An operand's name, as plain text.
    Operand(String),
}

pub fn draw(_kind: DiagramKind, _source: &str) -> Drawing {
    Drawing::default()
}

/// The SVG of an encoding. `fields` start at bit 0.
pub fn draw_encoding(_fields: &[Field]) -> String {
    String::new()
}
