//! A run of sections that is compiled apart from the rest of its document.

use super::attributes::Attributes;
use crate::source::Expanded;

/// Shows nothing. At the start of a line, it keeps the parser from taking that line for markup.
/// It is one of Unicode's noncharacters, which are set aside for such use.
pub const GUARD: char = '\u{FDD2}';

/// Text with no directive or comment left in it.
pub struct Chunk {
    pub text: Expanded,
    /// Those in force at its start.
    pub attributes: Attributes,
    /// What the preprocessor knows and the parser does not, by offset in `text`, in order.
    pub events: Vec<(usize, Event)>,
}

#[derive(Clone, Hash)]
pub enum Event {
    /// An attribute entry. `None` unsets.
    Attribute(String, Option<String>),
    /// The true level of the heading that starts here. The parser sees every heading at level 1.
    Heading(u8),
    /// The heading that starts here is the document's title.
    Title,
}
