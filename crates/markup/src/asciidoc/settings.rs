//! The attributes that steer the numbering pass.

use super::attributes::Attributes;
use crate::components::Output;
use bindery_model::{Kind, Setting};

#[rustfmt::skip]
const NAMES: &[&str] = &[
    "sectnums", "sectnumlevels", "partnums", "part-signifier", "chapter-signifier", "caption",
    "part-refsig", "chapter-refsig", "section-refsig", "appendix-refsig",
    "appendix-caption", "table-caption", "figure-caption", "example-caption", "listing-caption",
    "chapter-number", "appendix-number", "table-number", "figure-number", "example-number", "listing-number",
];

/// Writes those that have a value at the end of the header.
pub fn write_all(attributes: &Attributes, out: &mut Output) {
    NAMES.iter().filter(|name| attributes.has(name)).for_each(|name| write(name, attributes, out));
}

/// Writes the attribute that has just changed, if it is one of them.
pub fn write(name: &str, attributes: &Attributes, out: &mut Output) {
    if NAMES.contains(&name) {
        out.leaf(Kind::Setting(Box::new(Setting { name: name.to_owned(), value: attributes.text(name) })));
    }
}
