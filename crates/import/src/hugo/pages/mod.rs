//! Hugo's rules for pages, which `[pages]` sets: which files are pages, which are published, and where.

mod cascade;
mod dates;
mod files;
mod forwards;
mod glob;
mod page_tree;
mod permalinks;
mod resources;
mod status;
mod table;
mod taxonomies;

use pulldown_cmark::Parser;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde_json::Value;

use super::keys::FRONT_MATTER;
use crate::Publishing;
use crate::publishing::{plain_text, scalar, span_of, value};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::site_path;
use bindery_base::source::{ContentTree, Reader};
use bindery_base::url;
use bindery_model::{Document, Meta, front_matter};
pub use cascade::Target;
pub use glob::Globs;
pub use permalinks::Pattern;
use table::Rules;
pub use table::{defaults, read};

struct Pages {
    /// The default one is first.
    languages: Vec<Rules>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Home,
    Section,
    Page,
    Taxonomy,
    Term,
}

impl Kind {
    fn name(self) -> &'static str {
        ["home", "section", "page", "taxonomy", "term"][self as usize]
    }
}

/// What a document's name says of its page.
#[derive(Clone, Copy)]
struct Page<'a> {
    rules: &'a Rules,
    /// The folder of the site that holds the documents of its language.
    language_folder: &'a str,
    kind: Kind,
    /// The name within that folder with no extension, or the folder that the page stands for.
    path: &'a str,
}

impl Page<'_> {
    /// The logical path, which translations share.
    fn key(&self) -> String {
        key_of(self.path)
    }

    /// The folder at the top that holds the page, or that it stands for.
    fn section(&self) -> &str {
        let whole = if self.kind == Kind::Page { "" } else { self.path };
        self.path.split_once('/').map_or(whole, |(first, _)| first)
    }
}

fn key_of(path: &str) -> String {
    path.to_lowercase().replace(' ', "-")
}

impl Pages {
    /// The rules for a file's language, the folder of that language, and the rest of the file's name.
    fn split<'a>(&'a self, name: &'a str) -> (&'a Rules, &'a str, &'a str) {
        let (first, rest) = name.split_once('/').unwrap_or(("", name));
        let other = self.languages[1..].iter().find(|rules| rules.language == first);
        other.map_or((&self.languages[0], "", name), |rules| (rules, first, rest))
    }

    fn page<'a>(&'a self, name: &'a str) -> Page<'a> {
        let (rules, language_folder, name) = self.split(name);
        let (folder, stem) = (url::folder_of(name), url::stem_of(name));
        let is_taxonomy = |path: &str| rules.taxonomies.iter().any(|own| own.eq_ignore_ascii_case(path));
        let (kind, path) = match &*stem.to_ascii_lowercase() {
            "index" | "_index" if folder.is_empty() => (Kind::Home, folder),
            "_index" if is_taxonomy(folder) => (Kind::Taxonomy, folder),
            "_index" if folders_above(folder).any(is_taxonomy) => (Kind::Term, folder),
            "_index" => (Kind::Section, folder),
            "index" => (Kind::Page, folder),
            _ => (Kind::Page, name.rsplit_once('.').map_or(name, |(path, _)| path)),
        };
        Page { rules, language_folder, kind, path }
    }
}

impl Publishing for Pages {
    fn choose(&self, content: &mut ContentTree, reader: &Reader, config: &Config) {
        let copies = self.sort_files(content, reader, config);
        self.arrange(content, copies, reader, config);
    }

    fn place(&self, name: &str, source: &Span, document: &mut Document, config: &Config) -> bool {
        let (page, style) = (self.page(name), config.site.url_style);
        // Front matter is read again where it may be malformed, or mixed with the keys of a document's header.
        let is_plain = name.ends_with(".md") && document.diagnostics.is_empty();
        let front = (!is_plain).then(|| front_matter::split_page(source, config));
        if let Some(front) = front.as_ref().filter(|front| front.is_malformed) {
            document.diagnostics = front.diagnostics.iter().cloned().map(withholding).collect();
            return false;
        }
        let status = match page.status(front.as_ref().map_or(&document.meta, |front| &front.meta)) {
            Ok(status) if status.has_url => status,
            Ok(_) => return false,
            Err(doubt) => {
                let error = Diagnostic::new(Code::FrontMatter, span_of(&doubt.key, source), doubt.reason);
                document.diagnostics.push(withholding(error.about(doubt.key)));
                return false;
            }
        };
        document.meta.values.retain(|key, value| key != "markup" || value != "md" && value != "goldmark");
        if !FRONT_MATTER.check_front_matter(document, source) {
            return false;
        }
        document.meta.terms = page.terms(&document.meta, style);
        if !status.is_rendered {
            return false;
        }
        if let Some(body) = page.forwarding_body(&document.meta, source) {
            (document.body, document.meta.is_unsearched) = (body, true);
        }
        if document.body.is_empty() && value(&document.meta, "layout").is_some() {
            let message = "this page has only what its layout writes, and Hugo's layouts are not run";
            document.diagnostics.push(Diagnostic::new(Code::Unsupported, span_of("layout", source), message));
        }

        let meta = &mut document.meta;
        meta.summary =
            value(meta, "summary").and_then(Value::as_str).map(|text| plain_text(Parser::new(text)));
        meta.weight = meta.weight.filter(|&weight| weight != 0.0);
        (meta.is_unlisted, meta.is_unmapped) = (!status.is_listed, !status.is_mapped);
        let url = page.url(meta, &status, style);
        place_aliases(&page, meta, &url, page.is_ugly(style));
        meta.url = Some((url, meta.url.take().map_or(source.slice(0..0), |(_, span)| span)));
        true
    }
}

/// Makes each alias of the page at `own` start from the site's root.
fn place_aliases(page: &Page, meta: &mut Meta, own: &str, is_ugly: bool) {
    let parent = url::folder_of(permalinks::folder_for_files(own));
    for (alias, _) in meta.aliases.iter_mut().filter(|(alias, _)| !url::is_absolute(alias)) {
        let Some(whole) = site_path(parent, alias) else { continue };
        let whole = if alias.starts_with('/') { url::join(&page.rules.folder, &whole) } else { whole };
        let ending = if is_ugly { ".html" } else { "/" };
        *alias = format!("/{whole}{}", if whole.ends_with(".html") { "" } else { ending });
    }
    let mut seen = FxHashSet::from_iter([own.to_owned()]);
    meta.aliases.retain(|(alias, _)| page.rules.aliases && seen.insert(alias.clone()));
}

/// An error in front matter, as the reason for which its page is not written.
fn withholding(error: Diagnostic) -> Diagnostic {
    let note = "the page may not be meant for readers, so it is withheld with its files".to_owned();
    Diagnostic { code: Code::UndecidedPublication, note: error.note.or(Some(note)), ..error }
}

/// The value of a table's key, which may be written in any case.
fn field<'a>(table: &'a Value, key: &str) -> Option<&'a Value> {
    let found = table.as_object()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(key));
    found.map(|(_, value)| value).filter(|value| !value.is_null())
}

/// The items of a list. Any other value counts as a list of one.
fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}

/// The folders that hold `name`, the nearest first and the top last.
fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(slash, _)| &name[..slash]).chain((!name.is_empty()).then_some(""))
}
