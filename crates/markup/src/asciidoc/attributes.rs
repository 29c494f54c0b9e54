//! Document attributes, and references to them.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::excerpt::Excerpt;
use bindery_base::config::resources::Resource;
use bindery_base::config::{Backend, Config};
use bindery_base::diagnostic::{Code, Diagnostic, Span, Vocabulary, did_you_mean};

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

/// What Asciidoctor starts with. Dates are left out: they would make two builds differ.
#[rustfmt::skip]
const DEFAULTS: &[(&str, &str)] = &[
    ("appendix-caption", "Appendix"), ("appendix-refsig", "Appendix"), ("asciidoctor", ""),
    ("asciidoctor-version", "2.0.18"), ("attribute-missing", "skip"), ("caution-caption", "Caution"),
    ("chapter-refsig", "Chapter"), ("doctype", "article"), ("doctype-article", ""), ("env", "bindery"),
    ("env-bindery", ""), ("example-caption", "Example"), ("figure-caption", "Figure"),
    ("important-caption", "Important"), ("note-caption", "Note"), ("part-refsig", "Part"), ("sectids", ""),
    ("section-refsig", "Section"), ("table-caption", "Table"), ("tip-caption", "Tip"),
    ("toc-title", "Table of Contents"), ("version-label", "Version"), ("warning-caption", "Warning"),
    ("iconsdir", "./images/icons"),
    // It is the same for every backend, since a link to a document is bound through that one's page.
    ("outfilesuffix", ".html"),
];

static BUILT_IN: LazyLock<FxHashMap<&str, &str>> =
    LazyLock::new(|| CHARACTERS.iter().chain(DEFAULTS).copied().collect());

/// The attributes in force at one place. Values are HTML, as in Asciidoctor. A copy is cheap.
#[derive(Clone, Default)]
pub struct Attributes {
    /// What differs from the built-in ones. `None` is unset.
    changed: Arc<FxHashMap<Arc<str>, Option<Arc<str>>>>,
    /// The names that a document may not set.
    fixed: Arc<FxHashSet<String>>,
    /// The same for the same attributes, in whatever order they were set.
    pub fingerprint: u64,
    backend: Backend,
    /// Whether this or a copy was asked for an attribute that tells the backend.
    has_told_backend: Arc<AtomicBool>,
}

impl Attributes {
    /// What the document at `path` starts with.
    pub fn initial(config: &Config, path: &Path, backend: Backend) -> Self {
        let mut attributes = Attributes { backend, ..Attributes::default() };
        let mut preset = |name: &str, value: Option<&str>, is_fixed: bool| {
            attributes.set(name, value.map(encode).as_deref());
            let fixed = Arc::make_mut(&mut attributes.fixed);
            if is_fixed {
                fixed.insert(name.to_owned())
            } else {
                fixed.remove(name)
            };
        };
        let suffix = path.extension().map(|extension| format!(".{}", extension.display()));
        preset("docname", path.file_stem().and_then(|name| name.to_str()), false);
        preset("docfile", path.to_str(), false);
        preset("docdir", path.parent().and_then(Path::to_str), false);
        preset("docfilesuffix", suffix.as_deref(), false);
        if let Some(Resource { collection: Ok(collection), module, path, .. }) =
            Resource::of(path, &config.site.collection)
        {
            preset("page-partial", Some(""), false);
            collection.attributes().for_each(|(name, value, is_fixed)| preset(name, value, is_fixed));
            for (name, value) in collection.facts(&config.site.collection) {
                preset(&format!("page-{name}"), Some(value), true);
            }
            preset("partialsdir", Some("partial$"), true);
            preset("examplesdir", Some("example$"), true);
            let top = "../".repeat(path.matches('/').count());
            preset("imagesdir", Some(&format!("{top}_images")), true);
            preset("attachmentsdir", Some(&format!("{top}_attachments")), true);
            preset("docname", path.strip_suffix(".adoc"), true);
            let file = format!("modules/{module}/pages/{path}");
            preset("docfile", Some(&file), true);
            preset("docdir", Some(bindery_base::url::folder_of(&file)), true);
            preset("page-module", Some(&module), true);
            preset("page-relative-src-path", Some(&path), true);
        }
        for (name, value) in &config.attributes {
            // A site that numbers its sections still lets a document leave some unnumbered.
            preset(name, value.as_deref(), name != "sectnums" || value.is_none());
        }
        attributes
    }

    /// Whether the site has the last word on an attribute.
    pub fn is_fixed(&self, name: &str) -> bool {
        self.fixed.contains(name)
    }

    /// The value of a lower-case name.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.changed
            .get(name)
            .map_or_else(|| BUILT_IN.get(name).copied().or_else(|| self.of_backend(name)), Option::as_deref)
    }

    /// The value of `backend`, `basebackend`, `filetype`, `backend-pdf` and their like, as Asciidoctor's converters set them.
    fn of_backend(&self, name: &str) -> Option<&'static str> {
        let (backend, base, file_type) = match self.backend {
            Backend::Html => ("html5", "html", "html"),
            Backend::Pdf => ("pdf", "html", "pdf"),
            Backend::Man => ("manpage", "manpage", "man"),
        };
        let (family, flag) = name.split_once('-').map_or((name, None), |(family, flag)| (family, Some(flag)));
        let value = match family {
            "backend" => Some(backend),
            "basebackend" => Some(base),
            "filetype" => Some(file_type),
            "htmlsyntax" if flag.is_none() => (base == "html").then_some(base),
            _ => return None,
        };
        self.has_told_backend.store(true, Ordering::Relaxed);
        let Some(flag) = flag else { return value };
        let holds = match flag.split_once("-doctype-") {
            Some((flag, doctype)) => value == Some(flag) && self.get("doctype") == Some(doctype),
            None => value == Some(flag),
        };
        holds.then_some("")
    }

    pub fn has_told_backend(&self) -> bool {
        self.has_told_backend.load(Ordering::Relaxed)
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
            self.set(&format!("doctype-{}", self.get("doctype").unwrap_or_default()), None);
            self.set(&format!("doctype-{doctype}"), Some(""));
        }
        let hash = |value: Option<&str>| BuildHasherDefault::<DefaultHasher>::new().hash_one((name, value));
        let earlier = Arc::make_mut(&mut self.changed).insert(name.into(), value.map(Arc::from));
        self.fingerprint ^= hash(value) ^ earlier.map_or(0, |earlier| hash(earlier.as_deref()));
    }

    /// The names that have a value, in no useful order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let changed = self.changed.keys().map(|name| &**name);
        changed
            .chain(BUILT_IN.keys().copied().filter(|name| !self.changed.contains_key(*name)))
            .filter(|name| self.has(name))
    }

    /// The value of a name as a reference spells it.
    pub fn lookup(&self, name: &str) -> Option<&str> {
        self.get(name).or_else(|| self.get(&name.to_lowercase()))
    }

    /// HTML with each reference replaced. One to a missing attribute stays, and is told to `missing`.
    pub fn substitute(&self, html: &str, missing: impl FnMut(Range<usize>)) -> String {
        self.replace_references(html, |value| value.into(), missing)
    }

    /// Like [`Attributes::substitute`], for plain text.
    pub fn substitute_text(&self, text: &str, missing: impl FnMut(Range<usize>)) -> String {
        self.replace_references(text, html_escape::decode_html_entities, missing)
    }

    fn replace_references(
        &self,
        text: &str,
        convert: impl Fn(&str) -> Cow<str>,
        mut missing: impl FnMut(Range<usize>),
    ) -> String {
        let mut result = String::with_capacity(text.len());
        let mut copied = 0;
        for (range, name) in references(text) {
            let before = &text[copied..range.start];
            if let Some(before) = before.strip_suffix('\\') {
                result.push_str(before);
                copied = range.start;
            } else if let Some(value) = self.lookup(name) {
                result.extend([before, &convert(value)]);
                copied = range.end;
            } else {
                missing(range);
            }
        }
        result + &text[copied..]
    }

    /// The references in some text that are not escaped and have no value.
    pub fn undefined_in(&self, text: Excerpt) -> impl Iterator<Item = Undefined> {
        let missing = references(text.text).filter(|(_, name)| self.lookup(name).is_none());
        missing
            .filter(move |(range, _)| !text.text[..range.start].ends_with('\\'))
            .map(move |(range, _)| Undefined::new(text.slice(range)))
    }

    /// How many bytes the references in `text` stand for.
    pub fn expansion_of(&self, text: &str) -> usize {
        references(text).filter_map(|(_, name)| self.lookup(name).map(str::len)).sum()
    }
}

/// A reference to an attribute that has no value.
#[derive(Clone)]
pub struct Undefined {
    name: String,
    span: Span,
}

impl Undefined {
    /// `reference` is the name in its braces.
    pub fn new(reference: Excerpt) -> Self {
        Undefined { name: reference.text.trim_matches(['{', '}']).to_lowercase(), span: reference.span() }
    }
}

/// The diagnostics of a whole document's references, with suggestions from the `attributes` that it ends with.
pub fn diagnostics(undefined: Vec<Undefined>, attributes: &Attributes) -> impl Iterator<Item = Diagnostic> {
    let known = LazyCell::new(|| Vocabulary::new(attributes.names().map(String::from)));
    undefined.into_iter().map(move |Undefined { name, span }| {
        let help = match name.strip_prefix("doc").or(name.strip_prefix("local")) {
            Some("date" | "time" | "datetime" | "year") => Some(
                format!("builds do not use today's date, so that they are reproducible: pass `-a {name}=…`")
                    .into(),
            ),
            _ => did_you_mean(&name, known.around(&name)),
        };
        Diagnostic::new(Code::UndefinedAttribute, span, format!("the attribute `{name}` has no value"))
            .about(&*name)
            .with_help(help)
    })
}

/// Each `{name}`, and the name in it.
fn references(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    braces(text).filter(|(_, name)| is_name(name))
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
