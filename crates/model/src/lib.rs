//! The document model: what every markup yields, and every writer reads.
//!
//! A [`Content`] is one buffer of text and a flat list of the elements that open and close within it. Its
//! [`Kind`]s say what a thing is, never how it looks, and nothing in it tells which markup it came from.

mod builder;
mod content;
mod date;
mod edit;
pub mod front_matter;
mod kind;
mod listing;
mod names;
mod nodes;
pub mod raw_html;
mod reference;
pub mod slug;
mod summary;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

use bindery_base::diagnostic::{Diagnostic, Span};
pub use builder::{Builder, BuilderWith};
pub use content::{Attributes, Content, ElementId};
pub use date::Date;
pub use kind::*;
pub use listing::Listing;
pub use names::*;
pub use nodes::{Element, Event, Node, Nodes};
pub use reference::*;
pub use summary::{Summary, SummaryEntry};

/// A compiled source file with all that it includes. It depends on no other document.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub meta: Meta,
    pub body: Content,
    /// The files that it includes, in order of path.
    pub includes: Vec<PathBuf>,
    pub diagnostics: Vec<Diagnostic>,
}

impl Document {
    /// A document that could not be compiled at all.
    pub fn failed(diagnostic: Diagnostic) -> Self {
        Document { diagnostics: vec![diagnostic], ..Document::default() }
    }
}

/// What front matter or a document header says.
#[derive(Clone, Debug, Default)]
pub struct Meta {
    /// Plain text. Without it, the title is the level-1 heading.
    pub title: Option<String>,
    pub description: Option<String>,
    /// Plain text that stands for the page in a list of pages, in place of its description.
    pub summary: Option<String>,
    /// Orders the navigation; lower comes first.
    pub weight: Option<f64>,
    /// The default scope of symbol links.
    pub scope: Option<Arc<str>>,
    /// Where to publish the page, from the site's root.
    pub url: Option<(String, Span)>,
    /// Former URLs of the page.
    pub aliases: Vec<(String, Span)>,
    /// Is cut into a page for each chapter.
    pub is_book: bool,
    /// The page is for those who know its URL: no navigation, list, sitemap, index or export names it.
    pub is_unlisted: bool,
    /// The search index leaves the page out.
    pub is_unsearched: bool,
    /// The sitemap leaves the page out.
    pub is_unmapped: bool,
    /// `<meta>` tags, as name and content.
    pub tags: Vec<(String, String)>,
    /// The tags, categories and the like under which the page is listed.
    pub terms: Vec<Term>,
    /// Every key of the front matter or header, for templates. `date`, `version` and `kind` are text.
    pub values: serde_json::Map<String, serde_json::Value>,
}

#[derive(Clone, Debug)]
pub struct Term {
    /// Lists the pages that have this term.
    pub page: ListPage,
    /// Lists the terms of its kind.
    pub taxonomy: Option<ListPage>,
}

/// A page that the linker makes.
#[derive(Clone, Debug)]
pub struct ListPage {
    pub title: String,
    /// Such as `tags/index.html`. It gives the page its place in the navigation.
    pub path: String,
    /// Escaped, and with a `/` in front.
    pub url: String,
}

impl Meta {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.values.get(key)?.as_str()
    }

    /// Takes over what front matter says, which wins over a document's header.
    pub fn overlay(&mut self, front: Meta) {
        self.title = front.title.or(self.title.take());
        self.description = front.description.or(self.description.take());
        self.weight = front.weight.or(self.weight);
        self.scope = front.scope.or(self.scope.take());
        self.url = front.url.or(self.url.take());
        self.aliases.extend(front.aliases);
        self.values.extend(front.values);
    }
}
