//! A page's URL: from its path, from its front matter, or from a pattern such as `/:section/:year/:slug/`.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::{Captures, Regex};
use serde::Deserialize;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::cascade::Target;
use super::status::Status;
use super::table::Rules;
use super::{Kind, Page};
use bindery_base::config::UrlStyle;
use bindery_base::url;
use bindery_model::Meta;

/// The key of front matter that gives the section of a page, where that is not its folder.
pub const SECTION: &str = "_section";

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\\:|:([0-9A-Za-z_]+)(?:\[(.*?)\])?").expect("a valid pattern"));

/// The tokens that stand for a part of the date, each with its format. Those in digits are from Go's layouts.
const DATE_TOKENS: &[(&[&str], &str)] = &[
    (&["year"], "%-Y"),
    (&["2006"], "%Y"),
    (&["06"], "%y"),
    (&["month", "01"], "%m"),
    (&["1"], "%-m"),
    (&["monthname", "January"], "%B"),
    (&["Jan"], "%b"),
    (&["day", "02"], "%d"),
    (&["2"], "%-d"),
    (&["weekday"], "%w"),
    (&["weekdayname", "Monday"], "%A"),
    (&["Mon"], "%a"),
    (&["yearday"], "%-j"),
];
const OTHER_TOKENS: &[&str] = &[
    "section",
    "sections",
    "title",
    "slug",
    "filename",
    "contentbasename",
    "slugorfilename",
    "slugorcontentbasename",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Permalink {
    #[serde(default)]
    target: Target,
    pub pattern: Pattern,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub String);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Pattern, String> {
        let is_known = |name: &&str| OTHER_TOKENS.contains(name) || date_format(name).is_some();
        let unknown = TOKEN
            .captures_iter(&text)
            .find_map(|token| Some(token.get(1)?.as_str()).filter(|name| !is_known(name)));
        match unknown {
            Some(name) => Err(format!("`:{name}` is not supported in a permalink")),
            None => Ok(Pattern(text)),
        }
    }
}

fn date_format(token: &str) -> Option<&'static str> {
    DATE_TOKENS.iter().find(|(names, _)| names.contains(&token)).map(|(_, format)| *format)
}

impl Page<'_> {
    /// The URL from the site's root, with a `/` in front.
    pub fn url(&self, meta: &Meta, status: &Status, style: UrlStyle) -> String {
        let rules = self.rules;
        let url = match &meta.url {
            Some((written, _)) if self.kind != Kind::Home => {
                let path = self.expand(written, meta, status);
                let start = if path.starts_with('/') { "" } else { &rules.folder };
                let slash = if path.contains('.') || path.ends_with('/') { "" } else { "/" };
                format!("{start}/{}{slash}", path.trim_start_matches('/'))
            }
            _ => {
                let own = if rules.keep_case { self.path.to_owned() } else { self.key() };
                let permalink = rules.permalinks.iter().find(|permalink| permalink.target.matches(self));
                let path = match (permalink.filter(|_| self.kind != Kind::Home), &status.slug) {
                    (Some(permalink), _) => self.expand(&permalink.pattern.0, meta, status),
                    (None, Some(slug)) if self.kind == Kind::Page => {
                        url::join(url::folder_of(&own), &rules.sanitized(slug))
                    }
                    (None, _) => own,
                };
                let is_file = self.is_ugly(style) && matches!(self.kind, Kind::Page | Kind::Term);
                let path = rules
                    .sanitized(&[path.trim_end_matches('/'), if is_file { ".html" } else { "" }].concat());
                let parts = rules.folder.split('/').chain(path.split('/')).filter(|part| !part.is_empty());
                url::encode_path(&Vec::from_iter(parts).join("/")).into_owned()
                    + if is_file { "" } else { "/" }
            }
        };
        // With two slashes in front it would name a host.
        format!("/{}", url.trim_start_matches('/'))
    }

    /// Whether the page's URL, and those of its aliases, end in `.html`.
    pub fn is_ugly(&self, style: UrlStyle) -> bool {
        style == UrlStyle::Html
            || self.rules.ugly_sections.iter().any(|ugly| ugly.eq_ignore_ascii_case(self.section()))
    }

    fn expand(&self, pattern: &str, meta: &Meta, status: &Status) -> String {
        let expand = |token: &Captures| match token.get(1) {
            Some(_) => self.token(token, meta, status).unwrap_or_else(|| token[0].to_owned()),
            None => ":".to_owned(),
        };
        let expanded = TOKEN.replace_all(pattern, expand);
        // Hugo unescapes the result as a query, in which a plus sign is a space.
        if expanded == pattern { expanded.into_owned() } else { expanded.replace('+', " ") }
    }

    fn token(&self, token: &Captures, meta: &Meta, status: &Status) -> Option<String> {
        if let Some(format) = date_format(&token[1]) {
            let time = status.date.map_or(DateTime::constant(1, 1, 1, 0, 0, 0, 0), |date| date.time);
            return jiff::fmt::strtime::format(format, time).ok();
        }
        let (name, title) = (url::name_of(self.path), meta.title.as_deref().unwrap_or(""));
        let file = if self.kind == Kind::Page { name } else { "" };
        let slug_or = |other| status.slug.as_deref().unwrap_or(other);
        let key = self.key();
        let text = match &token[1] {
            "section" => self.section(),
            "sections" => {
                let own = if self.kind == Kind::Page { url::folder_of(&key) } else { &key };
                let sections = Vec::from_iter(meta.text(SECTION).unwrap_or(own).split_terminator('/'));
                return Some(slice(&sections, token.get(2).map_or(":", |range| range.as_str()))?.join("/"));
            }
            "title" => title,
            "slug" => slug_or(title),
            "filename" => file,
            "contentbasename" => name,
            "slugorfilename" => slug_or(file),
            "slugorcontentbasename" => slug_or(name),
            _ => return None,
        };
        Some(self.rules.sanitized(text))
    }
}

impl Rules {
    /// Keeps the characters that Hugo allows in a path, with a hyphen for each gap between words.
    pub fn sanitized(&self, path: &str) -> String {
        let mut kept = String::with_capacity(path.len());
        let mut is_after_gap = false;
        for c in path.chars() {
            if c.is_alphanumeric() || "./_+~-@#".contains(c) || is_combining_mark(c) {
                if std::mem::take(&mut is_after_gap) && c != '-' {
                    kept.push('-');
                }
                kept.push(c);
            }
            is_after_gap |= c.is_whitespace() && !kept.is_empty() && !kept.ends_with('-');
        }
        if !self.keep_accents {
            kept = kept.nfd().filter(|c| !is_combining_mark(*c)).nfc().collect();
        }
        if self.keep_case { kept } else { kept.to_lowercase() }
    }
}

/// The folder that holds the files of the page at `url`.
pub fn folder_for_files(url: &str) -> &str {
    let (folder, stem) = (url::folder_of(url), url::stem_of(url));
    if matches!(stem, "" | "index") { folder } else { &url[..folder.len() + 1 + stem.len()] }
}

/// Follows `1`, `1:`, `:last` and the like.
fn slice<'a>(sections: &'a [&'a str], range: &str) -> Option<&'a [&'a str]> {
    let index = |text: &str, default: usize| match text.trim() {
        "" => Some(default),
        "last" => Some(sections.len().saturating_sub(1)),
        number => number.parse().ok(),
    };
    let (start, end) = match range.split_once(':') {
        Some((start, end)) => (index(start, 0)?, index(end, sections.len())?),
        None => (index(range, 0)?, index(range, 0)?.saturating_add(1)),
    };
    Some(sections.get(start..end.min(sections.len())).unwrap_or(&[]))
}
