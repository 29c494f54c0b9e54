//! The indentation of a listing's lines.

use super::excerpt::Excerpt;
use bindery_base::source::Expanded;
use bindery_base::text::margin;

/// No listing is indented further than this.
const MAX_INDENT: usize = 256;

/// The lines with `indent` spaces in place of the indentation that all of them share.
pub fn reindented(text: Excerpt, indent: usize) -> Expanded {
    let filled = text.text.lines().filter(|line| !line.trim_ascii().is_empty());
    let margin = margin(filled.clone());
    let spaces = " ".repeat(indent.min(MAX_INDENT));
    let starts = filled.filter(|_| margin + indent > 0).map(|line| text.offset_of(line));
    text.edited(starts.map(|start| (start..start + margin, &spaces)))
}

/// The lines with spaces in place of each tab, up to the next multiple of `size`.
pub fn with_tabs_expanded(text: Excerpt, size: u8) -> Expanded {
    let size = usize::from(size.max(1));
    let mut column = 0;
    text.edited(text.text.char_indices().filter_map(|(at, c)| {
        let width = if c == '\t' { size - column % size } else { 1 };
        column = if c == '\n' { 0 } else { column + width };
        (c == '\t').then(|| (at..at + 1, " ".repeat(width)))
    }))
}
