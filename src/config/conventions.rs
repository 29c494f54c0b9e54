//! Rules that only an importer sets. Each is named for what it does, and not for the generator that asks for it.

use crate::diagnostic::Span;

/// The defaults are Bindery's own rules.
#[derive(Default)]
pub struct Conventions {
    /// It takes the place of `SUMMARY.md`, and of navigation by folders.
    pub navigation: Option<Vec<NavigationEntry>>,
}

/// One line of the navigation, in reading order.
#[derive(Clone, Debug)]
pub struct NavigationEntry {
    /// Plain text. Where it is empty, the page's own title is shown.
    pub title: String,
    /// A URL from the top of the content, and where it was written.
    pub link: Option<(String, Span)>,
    /// A heading over the entries that follow it.
    pub is_part: bool,
    /// How many entries it lies under.
    pub depth: usize,
}
