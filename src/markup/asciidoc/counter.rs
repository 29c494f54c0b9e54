//! Counters, and the attributes that steer the numbers which the linker gives out.

/// The attributes that are passed on to the linker as settings.
#[rustfmt::skip]
pub const SETTINGS: &[&str] = &[
    "sectnums", "sectnumlevels", "partnums", "part-signifier", "chapter-signifier", "caption",
    "part-refsig", "chapter-refsig", "section-refsig", "appendix-refsig",
    "appendix-caption", "table-caption", "figure-caption", "example-caption", "listing-caption",
    "chapter-number", "appendix-number", "table-number", "figure-number", "example-number", "listing-number",
];

pub use crate::passes::numbering::successor;
