//! Document attributes, and references to them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::config::Config;

/// Attributes that stand for characters. They are the same in every document.
#[rustfmt::skip]
const CHARACTERS: &[(&str, &str)] = &[
    ("amp", "&"), ("apos", "&#39;"), ("asterisk", "*"), ("backslash", "\\"), ("backtick", "`"), ("blank", ""),
    ("brvbar", "&#166;"), ("caret", "^"), ("cpp", "C&#43;&#43;"), ("cxx", "C&#43;&#43;"), ("deg", "&#176;"),
    ("empty", ""), ("endsb", "]"), ("gt", ">"), ("ldquo", "&#8220;"), ("lsquo", "&#8216;"), ("lt", "<"),
    ("nbsp", "&#160;"), ("plus", "&#43;"), ("pp", "&#43;&#43;"), ("quot", "&#34;"), ("rdquo", "&#8221;"),
    ("rsquo", "&#8217;"), ("sp", " "), ("startsb", "["), ("tilde", "~"), ("two-colons", "::"),
    ("two-semicolons", ";;"), ("vbar", "|"), ("wj", "&#8288;"), ("zwsp", "&#8203;"),
];

/// What Asciidoctor's HTML backend starts with. Dates are left out: they would make two builds differ.
#[rustfmt::skip]
const DEFAULTS: &[(&str, &str)] = &[
    ("appendix-caption", "Appendix"), ("appendix-refsig", "Appendix"), ("asciidoctor", ""),
    ("asciidoctor-version", "2.0.18"), ("attribute-missing", "skip"), ("backend", "html5"), ("backend-html5", ""),
    ("basebackend", "html"), ("basebackend-html", ""), ("caution-caption", "Caution"),
    ("chapter-refsig", "Chapter"), ("doctype", "article"), ("doctype-article", ""), ("env", "bindery"),
    ("env-bindery", ""), ("example-caption", "Example"), ("figure-caption", "Figure"), ("filetype", "html"),
    ("filetype-html", ""), ("htmlsyntax", "html"), ("important-caption", "Important"), ("note-caption", "Note"),
    ("outfilesuffix", ".html"), ("part-refsig", "Part"), ("sectids", ""), ("section-refsig", "Section"),
    ("table-caption", "Table"), ("tip-caption", "Tip"), ("toc-title", "Table of Contents"),
    ("version-label", "Version"), ("warning-caption", "Warning"), ("backend-html5-doctype-article", ""),
    ("basebackend-html-doctype-article", ""), ("iconsdir", "./images/icons"),
];

static BUILT_IN: LazyLock<BTreeMap<&str, &str>> =
    LazyLock::new(|| CHARACTERS.iter().chain(DEFAULTS).copied().collect());

/// The attributes in force at one place. Values are HTML, as in Asciidoctor. A copy is cheap.
#[derive(Clone, Default, Hash)]
pub struct Attributes {
    /// What differs from the built-in ones. `None` is unset.
    changed: Arc<BTreeMap<String, Option<Arc<str>>>>,
}

impl Attributes {
    /// What the document at `path` starts with.
    pub fn initial(config: &Config, path: &Path) -> Self {
        let mut attributes = Attributes::default();
        let suffix = path.extension().map(|extension| format!(".{}", extension.display()));
        let of_file = [
            ("docname", path.file_stem().map(|name| name.display().to_string())),
            ("docfile", Some(path.display().to_string())),
            ("docdir", path.parent().map(|folder| folder.display().to_string())),
            ("docfilesuffix", suffix),
        ];
        let of_site = config.attributes.iter().map(|(name, value)| (name.as_str(), value.clone()));
        for (name, value) in of_file.into_iter().chain(of_site) {
            attributes.set(name, value.map(|text| encode(&text)).as_deref());
        }
        attributes
    }

    /// The value of a lower-case name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.changed.get(name).map_or_else(|| BUILT_IN.get(name).copied(), Option::as_deref)
    }

    /// The value as plain text.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(decode)
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    pub fn is_book(&self) -> bool {
        self.get("doctype") == Some("book")
    }

    /// Sets an attribute, or unsets it with `None`.
    pub fn set(&mut self, name: &str, value: Option<&str>) {
        if let ("doctype", Some(doctype)) = (name, value) {
            for prefix in ["", "backend-html5-", "basebackend-html-"] {
                self.set(&format!("{prefix}doctype-{}", self.get("doctype").unwrap_or_default()), None);
                self.set(&format!("{prefix}doctype-{doctype}"), Some(""));
            }
        }
        Arc::make_mut(&mut self.changed).insert(name.to_owned(), value.map(Arc::from));
    }

    /// The names that have a value, in no useful order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let changed = self.changed.keys().map(String::as_str);
        changed.chain(BUILT_IN.keys().copied()).filter(|name| self.has(name))
    }

    /// The text with each reference replaced. One to a missing attribute stays, and is told to `missing`.
    pub fn substitute(&self, text: &str, mut missing: impl FnMut(&str)) -> String {
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for (range, name) in braces(text).filter(|(_, name)| is_name(name)) {
            let before = &text[copied..range.start];
            if let Some(before) = before.strip_suffix('\\') {
                result.push_str(before);
                copied = range.start;
            } else if let Some(value) = self.get(&name.to_lowercase()) {
                result.extend([before, value]);
                copied = range.end;
            } else {
                missing(name);
            }
        }
        result + &text[copied..]
    }

    /// How many bytes the references in `text` stand for.
    pub fn expansion_of(&self, text: &str) -> usize {
        references(text).filter_map(|name| self.get(&name).map(str::len)).sum()
    }
}

/// Whether the attribute stands for the same characters in every document.
pub fn is_character(name: &str) -> bool {
    CHARACTERS.iter().any(|character| character.0 == name)
}

/// The lower-case names that `text` may refer to.
pub fn references(text: &str) -> impl Iterator<Item = String> {
    braces(text).filter(|(_, name)| is_name(name)).map(|(_, name)| name.to_lowercase())
}

/// Each innermost `{…}` on one line, and what it holds.
pub fn braces(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    memchr::memchr_iter(b'{', text.as_bytes()).filter_map(|open| {
        let close = open + 1 + memchr::memchr3(b'{', b'}', b'\n', &text.as_bytes()[open + 1..])?;
        (text.as_bytes()[close] == b'}').then(|| (open..close + 1, &text[open + 1..close]))
    })
}

pub fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub fn is_name(name: &str) -> bool {
    name.starts_with(is_word) && name.chars().all(|c| is_word(c) || c == '-')
}

/// An author's text as an attribute's value: escaped, but for the entities in it.
pub fn encode(text: &str) -> String {
    static ENTITY: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new("&amp;([a-zA-Z]{2,}[0-9]{0,2}|#[0-9]{2,6}|#x[0-9a-fA-F]{2,5});").expect("a valid pattern")
    });
    let html = html_escape::encode_text(text);
    if html.contains("&amp;") { ENTITY.replace_all(&html, "&$1;").into_owned() } else { html.into_owned() }
}

/// The text that HTML without tags stands for.
pub fn decode(html: &str) -> String {
    html_escape::decode_html_entities(html).into_owned()
}
