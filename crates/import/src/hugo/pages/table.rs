//! The `[pages]` table of `site.toml`. The preset gives each key's default.

use jiff::tz::TimeZone;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::Error};

use super::cascade::Cascade;
use super::forwards::Forward;
use super::glob::Globs;
use super::permalinks::Permalink;
use super::{Kind, Pages};
use crate::Publishing;
use bindery_base::config::{Config, SettingsFiles};
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::tree::{self, Node};

/// What holds for the pages of one language.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rules {
    /// The code that a file's name may have, as `a.fr.md` does.
    pub language: String,
    /// The folder under which the pages are published.
    pub folder: String,
    /// The kinds of page that are built.
    pub kinds: Vec<Kind>,
    pub drafts: bool,
    pub future: bool,
    pub expired: bool,
    /// The zone of a date that names none.
    #[serde(deserialize_with = "time_zone")]
    pub time_zone: TimeZone,
    /// The keys of front matter that give each date, in the order that they are tried.
    pub date_keys: Vec<String>,
    pub lastmod_keys: Vec<String>,
    pub publish_keys: Vec<String>,
    pub expiry_keys: Vec<String>,
    /// A file with one of these extensions is a page or a part of one, and is never copied.
    pub extensions: Vec<String>,
    /// The names that stand for HTML in a page's `outputs`.
    pub outputs: Vec<String>,
    /// Each is a key of front matter, and a folder of the site.
    pub taxonomies: Vec<String>,
    pub aliases: bool,
    pub sitemap: bool,
    /// A Markdown link or image uses a file of its page, as a shortcode does.
    pub link_hooks: bool,
    pub keep_case: bool,
    pub keep_accents: bool,
    pub ugly_sections: Vec<String>,
    pub permalinks: Vec<Permalink>,
    pub forwards: Vec<Forward>,
    #[serde(skip)]
    pub cascade: Cascade,
    /// A file or folder of the content is left out if one of these matches its absolute path.
    pub ignore: Vec<Expression>,
    pub filters: Vec<Filter>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Expression(pub Regex);

impl TryFrom<String> for Expression {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Expression).map_err(|_| "this is no regular expression")
    }
}

/// Which files are taken from the folder `path`, where it is mounted at `at`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Filter {
    pub path: String,
    #[serde(default)]
    pub at: String,
    /// The folder is one of `files.static`.
    #[serde(default, rename = "static")]
    pub is_static: bool,
    pub files: Globs,
}

fn time_zone<'a, D: Deserializer<'a>>(value: D) -> Result<TimeZone, D::Error> {
    match &*String::deserialize(value)? {
        "UTC" => Ok(TimeZone::UTC),
        "Local" => Ok(TimeZone::system()),
        name => TimeZone::get(name).map_err(|_| Error::custom(format!("there is no time zone `{name}`"))),
    }
}

/// The table as the preset has it.
pub fn defaults() -> Node {
    let preset = SourceFile::new("preset.toml", crate::hugo::IMPORTER.preset);
    tree::parse_toml(&Span::whole(&preset))
        .ok()
        .and_then(|mut all| all.remove("pages"))
        .expect("a valid preset")
}

pub fn read(written: &Node, config: &Config) -> Result<Box<dyn Publishing>, Diagnostic> {
    written.entries()?;
    let mut shared = defaults();
    shared.merge(written.clone());
    let others = shared.remove("languages");
    let mut tables = vec![shared.clone()];
    for language in others.as_ref().map_or(Ok(&[][..]), Node::entries)? {
        let mut table = shared.clone();
        let own = serde_json::json!({ "language": language.key, "folder": language.key });
        table.merge(Node::from_json(own, &language.key_span));
        table.merge(language.node.clone());
        tables.push(table);
    }
    let rules = |mut table: Node| {
        let cascade = table.remove("cascade");
        let mut rules: Rules = SettingsFiles::new(&config.file).deserialize(&table)?;
        if let Some(node) = cascade {
            rules.cascade = Cascade::read(&node.to_json()).map_err(|message| node.diagnostic(message))?;
        }
        Ok(rules)
    };
    Ok(Box::new(Pages { languages: tables.into_iter().map(rules).collect::<Result<_, Diagnostic>>()? }))
}
