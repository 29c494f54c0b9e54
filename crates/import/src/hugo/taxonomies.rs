//! Taxonomies, such as `tags`: the terms that a page has, and where the lists of those are published.

use serde_json::Value;

use super::pages::{Language, Pages};
use super::permalinks::Page;
use crate::publishing::{scalar, value};
use bindery_base::config::UrlStyle;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::text::capitalize;
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_model::{ListPage, Meta, Term};

pub struct Taxonomies {
    /// Each is a key of front matter, and a folder of the site.
    names: Vec<String>,
    lists_terms: bool,
}

impl Taxonomies {
    pub fn read(settings: &Node) -> Result<Taxonomies, Diagnostic> {
        let is_built = |kind: &str| {
            let mut disabled = settings.items_at("disablekinds").iter();
            !disabled.any(|node| node.text().is_ok_and(|own| own.eq_ignore_ascii_case(kind)))
        };
        let names = match settings.get("taxonomies") {
            _ if !is_built("term") => Vec::new(),
            None => vec!["categories", "tags"],
            Some(table) => table.entries()?.iter().filter_map(|entry| entry.node.text().ok()).collect(),
        };
        Ok(Taxonomies {
            names: names.into_iter().map(String::from).collect(),
            lists_terms: is_built("taxonomy"),
        })
    }
}

impl Pages {
    pub fn terms(&self, meta: &Meta, language: &Language, style: UrlStyle) -> Vec<Term> {
        let mut terms = Vec::new();
        for name in &self.taxonomies.names {
            let Some(written) = value(meta, name).or_else(|| value(meta, "params")?.get(name)) else {
                continue;
            };
            let taxonomy =
                self.list_page(name, None, language, style).filter(|_| self.taxonomies.lists_terms);
            let written = written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice);
            let pages =
                written.iter().filter_map(|term| self.list_page(name, Some(&scalar(term)?), language, style));
            terms.extend(pages.map(|page| Term { page, taxonomy: taxonomy.clone() }));
        }
        terms
    }

    /// The page of a term, or else of the taxonomy. `None` if its name makes no URL.
    fn list_page(
        &self,
        taxonomy: &str,
        term: Option<&str>,
        language: &Language,
        style: UrlStyle,
    ) -> Option<ListPage> {
        let name = term.unwrap_or(taxonomy);
        let usual = term.map_or(taxonomy.to_owned(), |term| url::join(taxonomy, term));
        let title = ("title".to_owned(), Value::from(name));
        let meta =
            Meta { title: Some(name.to_owned()), values: [title].into_iter().collect(), ..Meta::default() };
        let page = Page { sections: vec![taxonomy], name, is_section: term.is_none(), meta: &meta };
        let chosen = self.permalinks.path_of(&page, if term.is_some() { "term" } else { "taxonomy" });
        let within = |folder: &str, path: &str| {
            let path = self.sanitized(&url::join(folder, path.trim_matches('/')));
            path.split('/').all(|part| !part.is_empty() && !part.starts_with('.')).then_some(path)
        };
        let published = within(&language.url, chosen.as_ref().unwrap_or(&usual))?;
        let ending = if style == UrlStyle::Html && term.is_some() { ".html" } else { "/" };
        Some(ListPage {
            title: term.map_or_else(|| capitalize(taxonomy), String::from),
            path: within(&language.folder, &usual)? + "/index.html",
            url: format!("/{}{ending}", url::encode_path(&published)),
        })
    }
}
