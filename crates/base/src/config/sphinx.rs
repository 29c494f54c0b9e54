//! The `[sphinx]` table: how reStructuredText and MyST are read. Most keys have a namesake in `conf.py`.

use std::collections::BTreeMap;

use regex::{Regex, RegexSet};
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
    /// If there is such a list, only the files that it matches are documents.
    pub include_patterns: Option<IncludePatterns>,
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
    /// How many levels of a section's number start such a number. The default is 1.
    pub numfig_depth: Option<usize>,
    pub smart_quotes: Option<bool>,
    pub todos: Option<bool>,
    pub show_authors: Option<bool>,
    pub section_labels: Option<SectionLabels>,
    /// How many levels of sections get such a label. By default all do.
    pub section_label_depth: Option<u8>,
    /// What `only` takes to be true, besides `html`.
    pub tags: Vec<String>,
    /// The tags that may or may not be set, or `*` for any. What depends on one is withheld and reported.
    pub undecided_tags: Vec<String>,
    /// What the names in the condition of an `ifconfig` stand for.
    pub values: serde_json::Map<String, serde_json::Value>,
    /// Whether a list of pages shows the functions, classes and the like that each section describes.
    pub object_entries: Option<bool>,
    /// Sphinx is asked for each page whole, and not only for its calls.
    pub whole_pages: bool,
    /// Whether index entries make a page.
    pub index: Option<bool>,
    /// The folders that hold gettext catalogues. The first to have a message wins.
    pub translations: Vec<String>,
    /// The name of a document's catalogue, in which `{document}` is its own. By default it is that of its top folder.
    pub catalogue: Option<String>,
    pub manpages_url: Option<String>,
    /// For each role, a URL and perhaps a caption, in which `%s` stands for the role's text.
    pub extlinks: BTreeMap<String, Vec<String>>,
    /// Each is a directive that defines a symbol, and a role that links to one.
    pub symbol_kinds: Vec<String>,
    /// The same, but the directive shows nothing.
    pub target_kinds: Vec<String>,
    /// Further names for roles.
    pub roles: BTreeMap<String, String>,
    /// The inventories that `conf.py` names, and for which the site has no symbol source.
    pub missing_inventories: Vec<String>,
    /// The BibTeX files whose works `cite` and `bibliography` know.
    pub bibtex_files: Vec<Spanned<String>>,
    /// The style of a bibliography that names none.
    pub bibtex_style: Option<String>,
    pub bibtex_reference_style: ReferenceStyle,
    pub myst_extensions: Option<Vec<String>>,
    pub myst_substitutions: BTreeMap<String, Spanned<String>>,
    /// If there is such a list, MyST's links name a heading by docutils' id for its text, less what these match.
    pub myst_slug_removes: Option<Vec<Expression>>,
    /// For each scheme, a URL and perhaps a title, in which `{{path}}` and its like stand for parts of a link.
    pub myst_url_schemes: BTreeMap<String, Vec<String>>,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(written: String) -> Result<Self, regex::Error> {
        Regex::new(&written).map(Expression)
    }
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub struct IncludePatterns(RegexSet);

impl TryFrom<Vec<String>> for IncludePatterns {
    type Error = regex::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, regex::Error> {
        RegexSet::new(patterns.iter().map(|pattern| sphinx_pattern(pattern))).map(IncludePatterns)
    }
}

/// The regular expression for one of Sphinx's patterns. Its `**` crosses slashes wherever it stands.
pub fn sphinx_pattern(pattern: &str) -> String {
    let (mut expression, mut rest) = (String::from("^"), pattern);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let set = rest.strip_prefix('!').unwrap_or(rest);
        // A bracket at the start of a set is one of its characters.
        let is_end = |&(at, _): &(usize, &str)| at > 0;
        match c {
            '*' if rest.starts_with('*') => {
                expression += ".*";
                rest = &rest[1..];
            }
            '*' => expression += "[^/]*",
            '?' => expression += "[^/]",
            '[' if let Some((end, _)) = set.match_indices(']').find(is_end) => {
                let negation = if rest.starts_with('!') { "^/" } else { "" };
                expression += &format!("[{negation}{}]", regex::escape(&set[..end]).replace("\\-", "-"));
                rest = &set[end + 1..];
            }
            c => expression += &regex::escape(c.encode_utf8(&mut [0; 4])),
        }
    }
    expression + "$"
}

/// What a citation shows.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "snake_case")]
pub enum ReferenceStyle {
    #[default]
    Label,
    AuthorYear,
    Super,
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
    /// Whether `include-patterns` lets the file `name` be a document.
    pub fn includes(&self, name: &str) -> bool {
        self.include_patterns.as_ref().is_none_or(|patterns| patterns.0.is_match(name))
    }

    /// Where no list is given, every extension is on.
    pub fn has_myst_extension(&self, name: &str) -> bool {
        self.myst_extensions.as_ref().is_none_or(|names| names.iter().any(|each| each == name))
    }
}

impl Config {
    /// Whether a symbol source, or an inventory that the site lacks, has this name.
    pub fn has_inventory(&self, name: &str) -> bool {
        let sources = self.site.symbols.iter().map(|source| source.name.get_ref());
        sources.chain(&self.site.sphinx.missing_inventories).any(|own| own == name)
    }

    /// What a substitution stands for that no document has to define: an attribute, or one of Sphinx's own.
    pub fn predefined_substitution(&self, name: &str) -> Option<&str> {
        let (version, release) = (self.site.sphinx.version.as_deref(), self.site.sphinx.release.as_deref());
        if let Some(value) = self.attributes.get(&name.to_lowercase()) {
            return value.as_deref();
        }
        match name {
            "version" => version.or(release).or(Some("")),
            "release" => release.or(version).or(Some("")),
            "project" => self.title(),
            _ => None,
        }
    }
}
