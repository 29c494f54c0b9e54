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
    #[serde(skip)]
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
    /// These settings, with what `imported` sets and they do not.
    pub(super) fn over(self, imported: Sphinx) -> Sphinx {
        fn joined<C: IntoIterator + Extend<C::Item>>(mut imported: C, own: C) -> C {
            imported.extend(own);
            imported
        }
        Sphinx {
            root_doc: self.root_doc.or(imported.root_doc),
            suffixes: joined(imported.suffixes, self.suffixes),
            version: self.version.or(imported.version),
            release: self.release.or(imported.release),
            prolog: self.prolog.or(imported.prolog),
            epilog: self.epilog.or(imported.epilog),
            default_role: self.default_role.or(imported.default_role),
            primary_domain: self.primary_domain.or(imported.primary_domain),
            highlight_language: self.highlight_language.or(imported.highlight_language),
            numfig: self.numfig.or(imported.numfig),
            numfig_format: joined(imported.numfig_format, self.numfig_format),
            smart_quotes: self.smart_quotes.or(imported.smart_quotes),
            todos: self.todos.or(imported.todos),
            show_authors: self.show_authors.or(imported.show_authors),
            section_labels: self.section_labels.or(imported.section_labels),
            tags: joined(imported.tags, self.tags),
            manpages_url: self.manpages_url.or(imported.manpages_url),
            extlinks: joined(imported.extlinks, self.extlinks),
            symbol_kinds: joined(imported.symbol_kinds, self.symbol_kinds),
            roles: joined(imported.roles, self.roles),
            missing_inventories: imported.missing_inventories,
            myst_extensions: self.myst_extensions.or(imported.myst_extensions),
            myst_substitutions: joined(imported.myst_substitutions, self.myst_substitutions),
        }
    }

    /// Where no list is given, every extension is on.
    pub fn has_myst_extension(&self, name: &str) -> bool {
        self.myst_extensions.as_ref().is_none_or(|names| names.iter().any(|each| each == name))
    }
}

impl Config {
    /// Whether the site has documents with Sphinx's directives, roles and labels.
    pub fn has_sphinx_markup(&self) -> bool {
        self.site.sphinx.is_some() || self.has_dialect(super::Dialect::Myst)
    }

    /// What a substitution stands for that no document has to define: an attribute, or one of Sphinx's own.
    pub fn predefined_substitution(&self, name: &str) -> Option<&str> {
        let (version, release) = (self.sphinx().version.as_deref(), self.sphinx().release.as_deref());
        self.attributes.get(&name.to_lowercase()).and_then(Option::as_deref).or(match name {
            "version" => version.or(release).or(Some("")),
            "release" => release.or(version).or(Some("")),
            "project" => self.title(),
            _ => None,
        })
    }

    /// The `[sphinx]` table, or its defaults.
    pub fn sphinx(&self) -> &Sphinx {
        static DEFAULTS: std::sync::LazyLock<Sphinx> = std::sync::LazyLock::new(Sphinx::default);
        self.site.sphinx.as_ref().unwrap_or(&DEFAULTS)
    }
}
