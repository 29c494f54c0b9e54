//! A page's source as the plugins see it before it is compiled, with the front matter that it inherits.

use std::sync::LazyLock;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use regex::Regex;
use serde_json::{Map, Value};

use crate::publishing::{as_markdown, plain_text};
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::source::{ContentTree, Expanded, Reader};
use bindery_base::{tree, url};
use bindery_model::Meta;
use bindery_model::front_matter::{self, FrontMatter};

pub struct Source {
    pub name: String,
    pub whole: Span,
    pub meta: Meta,
    /// What follows the front matter.
    pub body: Span,
    /// Whether a list of posts may show the start of its body.
    pub has_excerpt: bool,
    /// Why the front matter could not be read.
    pub errors: Vec<Diagnostic>,
    /// Parts of `whole`, each with the text that a plugin puts in its place.
    pub edits: Vec<(Span, String)>,
}

/// One of the files of Material's `meta` plugin.
pub struct Defaults {
    /// The plugin applies the file to every name that starts so, even without a slash after it.
    pub folder: String,
    pub values: Result<Map<String, Value>, Diagnostic>,
}

impl Defaults {
    /// The files of this name in the content, outermost first.
    pub fn all(name: &str, content: &ContentTree, reader: &Reader) -> Vec<Defaults> {
        let files = content.folders.iter().filter(|folder| reader.stat(&folder.join(name)).is_ok());
        let defaults = files.filter_map(|folder| {
            let path = folder.join(name);
            let file = reader.read(&path).map_err(|error| error.diagnostic(name, &Span::of_path(&path)));
            let values = file.and_then(|file| tree::parse(&file));
            let values = values.map(|node| node.to_json().as_object().cloned().unwrap_or_default());
            Some(Defaults { folder: content.name_of(folder)?, values })
        });
        let mut defaults: Vec<Defaults> = defaults.collect();
        defaults.sort_by(|a, b| a.folder.split('/').cmp(b.folder.split('/')));
        defaults
    }
}

/// Lays `over` on `values`. Tables are merged and lists are joined.
fn merge(values: &mut Map<String, Value>, over: &Map<String, Value>) {
    for (key, new) in over {
        match (values.entry(key).or_insert(Value::Null), new) {
            (Value::Object(table), Value::Object(new)) => merge(table, new),
            (Value::Array(items), Value::Array(new)) => items.extend_from_slice(new),
            (value, _) => *value = new.clone(),
        }
    }
}

impl Source {
    pub fn new(name: &str, whole: Span, config: &Config) -> Source {
        Source::with(name, front_matter::split_page(&whole, config), whole)
    }

    pub fn with(name: &str, front: FrontMatter, whole: Span) -> Source {
        let errors = if front.is_malformed { front.diagnostics } else { Vec::new() };
        Source {
            name: name.to_owned(),
            whole,
            meta: front.meta,
            body: front.rest,
            has_excerpt: true,
            errors,
            edits: Vec::new(),
        }
    }

    /// Puts the defaults that cover the page into its front matter.
    pub fn inherit(&mut self, defaults: &[Defaults]) {
        let mut values = Map::new();
        for file in defaults.iter().filter(|file| self.name.starts_with(&file.folder)) {
            match &file.values {
                Ok(inherited) => merge(&mut values, inherited),
                Err(error) => self.errors.push(error.clone()),
            }
        }
        if values.is_empty() || !self.errors.is_empty() {
            return;
        }
        merge(&mut values, &self.meta.values);
        let lines = values.iter().map(|(key, value)| format!("{}: {value}\n", Value::from(key.as_str())));
        // A plain key on top tells front matter from a rule.
        let front = format!("---\ninherits: true\n{}---\n", String::from_iter(lines));
        self.edits.push((self.whole.slice(0..self.body.range().start), front));
        self.meta.values = values;
        self.meta.title = self.meta.text("title").map(String::from);
    }

    /// The source with its edits made, if it has any.
    pub fn edited(&mut self) -> Option<Expanded> {
        self.edits.first()?;
        self.edits.sort_by_key(|(part, _)| part.range().start);
        let (mut text, mut copied) = (Expanded::default(), 0);
        for (part, new) in &self.edits {
            text.push_source(&self.whole.slice(copied..part.range().start.max(copied)));
            text.push_generated(new, part);
            copied = part.range().end;
        }
        text.push_source(&self.whole.slice(copied..usize::MAX));
        Some(text)
    }

    /// The empty span at the end of the source.
    pub fn end(&self) -> Span {
        self.whole.slice(self.whole.text().len()..usize::MAX)
    }

    /// From the front matter, the level-1 heading or the file's name.
    pub fn title(&self) -> String {
        let given = self.meta.title.as_deref().map(shown_title);
        given.or_else(|| self.heading()).unwrap_or_else(|| title_from_name(&self.name))
    }

    /// The text of the level-1 heading.
    pub fn heading(&self) -> Option<String> {
        // The parser reads all that it is given, and a title stands near the top.
        let text = self.body.text();
        let mut events = Parser::new(&text[..text.floor_char_boundary(2048)]);
        events.find(|event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))?;
        let title = plain_text(events.take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_)))));
        let without_attributes = title.rsplit_once(" {").filter(|_| title.ends_with('}'));
        Some(without_attributes.map_or(&*title, |(words, _)| words).to_owned())
    }

    pub fn stem(&self) -> &str {
        url::stem_of(&self.name)
    }
}

/// What a reader sees of a title in front matter or `nav`, which MkDocs writes into pages as HTML. The `<T>` of
/// `Vec<T>` is no tag, and stays.
pub fn shown_title(html: &str) -> String {
    static TAG: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"</?(code|tt|kbd|b|strong|i|em|span|small|su[bp]|wbr|img)(\s[^<>]*)?/?>")
            .expect("a valid pattern")
    });
    let untagged = if html.contains('<') { TAG.replace_all(html, "") } else { html.into() };
    html_escape::decode_html_entities(untagged.trim()).into_owned()
}

/// The words of a file's name, with a capital first if it has none.
pub fn title_from_name(name: &str) -> String {
    let words = url::stem_of(name).replace(['-', '_'], " ");
    if words.contains(char::is_uppercase) { words } else { bindery_base::text::capitalize(&words) }
}

/// The slug that Material's plugins give a title.
pub fn slug(title: &str) -> String {
    let lower = title.trim().to_lowercase().replace(' ', "-");
    lower.chars().filter(|&c| c.is_alphanumeric() || matches!(c, '_' | '-')).collect()
}

/// A link in Markdown to the document `name`.
pub fn link(title: &str, name: &str) -> String {
    format!("[{}](</{}>)", as_markdown(title), url::encode_path(name))
}

/// A value of front matter as Python takes it for a truth value, if it is set. YAML 1.1 has `no` and `off` for false.
pub fn flag(value: Option<&Value>) -> Option<bool> {
    match value? {
        Value::Null => None,
        Value::String(text) => Some(!matches!(&*text.to_ascii_lowercase(), "" | "false" | "no" | "off")),
        value => Some(*value != false && *value != 0),
    }
}
