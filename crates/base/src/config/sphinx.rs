//! The `[sphinx]` table: how reStructuredText and MyST are read. Most keys have a namesake in `conf.py`.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::Config;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Sphinx {
    /// The document whose `toctree` gives the navigation.
    pub root_doc: Option<Spanned<String>>,
    /// Endings that mark reStructuredText besides `.rst`.
    pub suffixes: Vec<String>,
    pub version: Option<String>,
    pub release: Option<String>,
    /// What each reStructuredText document starts and ends with.
    pub prolog: Option<Spanned<String>>,
    pub epilog: Option<Spanned<String>>,
    pub default_role: Option<String>,
    pub primary_domain: Option<String>,
    pub highlight_language: Option<String>,
    /// Figures, tables and listings with a caption are numbered.
    pub numfig: Option<bool>,
    /// For `figure`, `table`, `code-block` and `section`, the words around `%s`, which is the number.
    pub numfig_format: BTreeMap<String, String>,
    pub smart_quotes: Option<bool>,
    pub todos: Option<bool>,
    pub show_authors: Option<bool>,
    pub section_labels: Option<SectionLabels>,
    /// What `only` takes to be true, besides `html`.
    pub tags: Vec<String>,
    pub manpages_url: Option<String>,
    /// For each role, a URL and perhaps a caption, in which `%s` stands for the role's text.
    pub extlinks: BTreeMap<String, Vec<String>>,
    /// Each is a directive that defines a symbol, and a role that links to one.
    pub symbol_kinds: Vec<String>,
    /// Further names for roles.
    pub roles: BTreeMap<String, String>,
    /// The inventories that `conf.py` names, and for which the site has no symbol source.
    pub missing_inventories: Vec<String>,
    pub myst_extensions: Option<Vec<String>>,
    pub myst_substitutions: BTreeMap<String, Spanned<String>>,
}

/// The label that each section gets without asking.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum SectionLabels {
    None,
    Title,
    /// `document:title`
    DocumentAndTitle,
}

impl Sphinx {
    /// Where no list is given, every extension is on.
    pub fn has_myst_extension(&self, name: &str) -> bool {
        self.myst_extensions.as_ref().is_none_or(|names| names.iter().any(|each| each == name))
    }
}

impl Config {
    /// What a substitution stands for that no document has to define: an attribute, or one of Sphinx's own.
    pub fn predefined_substitution(&self, name: &str) -> Option<&str> {
        let (version, release) = (self.site.sphinx.version.as_deref(), self.site.sphinx.release.as_deref());
        self.attributes.get(&name.to_lowercase()).and_then(Option::as_deref).or(match name {
            "version" => version.or(release).or(Some("")),
            "release" => release.or(version).or(Some("")),
            "project" => self.title(),
            _ => None,
        })
    }
}
