//! The formats of `bindery export`. A new one is a writer beside `typst` and `man`, and a row in [`FORMATS`].

mod folder;
pub(super) mod grid;

use std::collections::BTreeMap;

use super::{man, typst};
use bindery_base::diagnostic::{Code, Diagnostic, Fatal, Span};
use bindery_link::{PageId, Site};
use bindery_model::{Element, Meta};
pub use folder::{sha256, write};

pub const FORMATS: &[Format] = &[typst::PDF, typst::SOURCE, man::FORMAT];

pub struct Format {
    /// The format's name on the command line.
    pub name: &'static str,
    /// What `--help` says of it.
    pub about: &'static str,
    /// Exports one page, or else all that the format takes of the site.
    pub write: fn(&Site, Option<PageId>) -> Result<Export, Fatal>,
}

/// What a writer made.
#[derive(Default)]
pub struct Export {
    /// The bytes of each file, by its name in the output folder.
    pub files: BTreeMap<String, Vec<u8>>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Export {
    /// Reports content that the format cannot hold.
    pub(super) fn lose(&mut self, span: &Span, message: impl Into<String>) {
        self.diagnostics.push(Diagnostic::new(Code::NotExported, span.clone(), message));
    }
}

/// The authors that front matter or a document's header names.
pub(super) fn authors(meta: &Meta) -> Vec<String> {
    let numbered = (2..).map_while(|number| meta.text(&format!("author_{number}")));
    match meta.values.get("author").or(meta.values.get("authors")) {
        Some(serde_json::Value::Array(names)) => {
            names.iter().filter_map(|name| name.as_str()).map(String::from).collect()
        }
        Some(serde_json::Value::String(first)) => {
            [first.as_str()].into_iter().chain(numbered).map(String::from).collect()
        }
        _ => Vec::new(),
    }
}

pub(super) fn has_class(element: Element, name: &str) -> bool {
    element.attributes().classes.iter().any(|class| class == name)
}
