//! One `[[mkdocs.tags]]` table, after Material's tags plugin: the lists of pages by their tags.

use std::collections::BTreeMap;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::exclusions::Wildcards;
use super::plugins::typed;
use super::source::{Source, link, slug};
use crate::publishing::{as_markdown, texts};
use bindery_base::config::SettingsFiles;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::{tree, url};

/// Each field has the name and meaning of the plugin's option.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tags {
    filters: Filters,
    tags_file: Option<String>,
    tags_name_property: Option<String>,
    listings: Option<bool>,
    listings_map: BTreeMap<String, Listing>,
    listings_directive: Option<String>,
    shadow: bool,
    shadow_tags: Vec<String>,
    shadow_tags_prefix: String,
    shadow_tags_suffix: String,
    export_only: bool,
}

/// The pages that the plugin looks at.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Filters {
    include: Wildcards,
    exclude: Wildcards,
}

/// What one list shows. Its further options change only how it looks.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Listing {
    /// Whether only the pages of its own folder are listed.
    scope: bool,
    shadow: Option<bool>,
    include: Vec<String>,
    exclude: Vec<String>,
}

impl Tags {
    /// Puts a list in the place of each marker.
    pub fn add_lists(&self, sources: &mut [Source], diagnostics: &mut Vec<Diagnostic>) {
        if self.export_only || self.listings == Some(false) {
            return;
        }
        let directive = regex::escape(self.listings_directive.as_deref().unwrap_or("material/tags"));
        let marker = Regex::new(&format!(r"(?mR)^(?:<!--\s*{directive}((?s).*?)-->|\[TAGS\])[ \t]*$"));
        let Ok(marker) = marker else { return };
        for index in 0..sources.len() {
            let page = &sources[index];
            let (body, is_named) = (&page.body, self.tags_file.as_ref() == Some(&page.name));
            let mut places = Vec::new();
            for found in marker.captures_iter(body.text()).filter(|_| self.sees(page)) {
                match found.get(1).map(|options| self.listing(&body.slice(options.range()))).transpose() {
                    Ok(None) if !is_named => {}
                    Ok(listing) => places.push((body.slice(found.get_match().range()), listing)),
                    Err(error) => diagnostics.push(error),
                }
            }
            places.extend((is_named && places.is_empty()).then(|| (page.end(), None)));
            let mut ids = FxHashSet::default();
            let list = |(at, listing): (Span, Option<Listing>)| {
                (at, self.list(&listing.unwrap_or_default(), page, sources, &mut ids))
            };
            let edits: Vec<_> = places.into_iter().map(list).collect();
            sources[index].edits.extend(edits);
        }
    }

    fn sees(&self, page: &Source) -> bool {
        let Filters { include, exclude } = &self.filters;
        (include.is_empty() || include.matches(&page.name)) && !exclude.matches(&page.name)
    }

    /// What a marker says after its directive: options in YAML, or the name of a set of them.
    fn listing(&self, options: &Span) -> Result<Listing, Diagnostic> {
        let options = tree::parse_yaml(options)?;
        match options.text() {
            Ok(name) => (self.listings_map.get(name).cloned())
                .ok_or_else(|| options.diagnostic(format!("there is no listing `{name}`"))),
            Err(_) => SettingsFiles::new(&options.span.file).deserialize(&typed(options)),
        }
    }

    /// Whether a tag is for the authors alone.
    fn is_shadow(&self, tag: &String) -> bool {
        let (prefix, suffix) = (&self.shadow_tags_prefix, &self.shadow_tags_suffix);
        self.shadow_tags.contains(tag)
            || !prefix.is_empty() && tag.starts_with(prefix)
            || !suffix.is_empty() && tag.ends_with(suffix)
    }

    /// The Markdown of a list on `page`. `ids` are the tags that the page has listed so far.
    fn list(
        &self,
        listing: &Listing,
        page: &Source,
        sources: &[Source],
        ids: &mut FxHashSet<String>,
    ) -> String {
        let folder = url::join(if listing.scope { url::folder_of(&page.name) } else { "" }, "");
        let is_shown = |tag: &String| {
            (listing.include.is_empty() || listing.include.contains(tag))
                && (listing.shadow.unwrap_or(self.shadow) || !self.is_shadow(tag))
        };
        let mut by_tag: BTreeMap<String, (String, Vec<String>)> = BTreeMap::new();
        let others = sources.iter().filter(|source| source.name != page.name && self.sees(source));
        for source in others.filter(|source| source.name.starts_with(&folder)) {
            let tags = texts(&source.meta, self.tags_name_property.as_deref().unwrap_or("tags"));
            if tags.iter().any(|tag| listing.exclude.contains(tag)) {
                continue;
            }
            for tag in tags.into_iter().filter(is_shown) {
                by_tag
                    .entry(slug(&tag))
                    .or_insert((tag, Vec::new()))
                    .1
                    .push(link(&source.title(), &source.name));
            }
        }
        let section = |(id, (tag, mut links)): (String, (String, Vec<String>))| {
            links.sort();
            links.dedup();
            let anchor = if ids.insert(id.clone()) { format!("#tag:{id} ") } else { String::new() };
            format!("\n\n## {} {{{anchor}.no-search}}\n\n- {}\n\n", as_markdown(&tag), links.join("\n- "))
        };
        by_tag.into_iter().map(section).collect()
    }
}
