//! The `[myst]` table: what the fields at the top of a document, and its front matter, mean to Sphinx.

use serde_json::Value as Json;

use super::keys::METADATA;
use crate::Publishing;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span, did_you_mean};
use bindery_base::source::{ContentTree, Reader};
use bindery_base::tree::Node;
use bindery_model::Document;

const KEYS: [&str; 2] = ["own-front-matter", "title-to-header"];

struct Metadata {
    /// Keys such as `url` and `description` mean what they do on any other site. Sphinx publishes none of them.
    has_own_front_matter: bool,
    shows_title: bool,
}

pub fn read(table: &Node, _: &Config) -> Result<Box<dyn Publishing>, Diagnostic> {
    if let Some(pair) = table.entries()?.iter().find(|pair| !KEYS.contains(&pair.key.as_str())) {
        let error = pair.node.diagnostic(format!("unknown key `{}`", pair.key));
        return Err(error.with_help(did_you_mean(&pair.key, KEYS)));
    }
    let [own, title] = KEYS.map(|key| table.flag_at(key));
    Ok(Box::new(Metadata { has_own_front_matter: own? == Some(true), shows_title: title? == Some(true) }))
}

impl Publishing for Metadata {
    fn choose(&self, _: &mut ContentTree, _: &Reader, _: &Config) {}

    fn place(&self, _: &str, source: &Span, document: &mut Document, _: &Config) -> bool {
        let meta = &mut document.meta;
        meta.is_unsearched |= meta.values.contains_key("nosearch") || meta.values.contains_key("no-search");
        let option = |name| meta.values.get("myst").and_then(|myst| myst.get(name));
        let tags = option("html_meta").or(meta.values.get("html_meta")).and_then(Json::as_object);
        for (name, content) in tags.into_iter().flatten() {
            // A name may have attributes after it, or be one: `description lang=en`, `property=og:title`.
            let name = name.split(' ').next().filter(|name| !name.contains('='));
            meta.tags.extend(name.zip(content.as_str()).map(|(name, content)| (name.into(), content.into())));
        }
        if !self.has_own_front_matter {
            let shows_title = option("title_to_header").and_then(Json::as_bool).unwrap_or(self.shows_title);
            if !shows_title && meta.title.as_deref() == meta.text("title") {
                meta.title = None;
            }
            (meta.description, meta.url, meta.weight) = (None, None, None);
            meta.aliases.clear();
        }
        METADATA.check_front_matter(document, source)
    }
}
