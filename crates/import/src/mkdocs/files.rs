//! Which files of `docs_dir` are published, and the pages that plugins add to them.

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag, TagEnd};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::blog::Blog;
use super::ignore::IgnoreList;
use super::tags::Tags;
use crate::Publishing;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::source::{ContentTree, Reader};
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_model::{Document, Meta, front_matter};

pub struct Files {
    pub excluded: IgnoreList,
    pub blogs: Vec<Blog>,
    pub tags: Option<Tags>,
}

/// A document that a plugin looks at before it is compiled.
pub struct Source {
    pub name: String,
    pub whole: Span,
    pub meta: Meta,
    /// What follows the front matter.
    pub body: Span,
}

impl Files {
    pub fn new(settings: &Node) -> Result<Files, Diagnostic> {
        let mut excluded = IgnoreList::default();
        excluded.add_lines("/templates/", settings)?;
        for list in ["exclude_docs", "draft_docs"].into_iter().flat_map(|key| settings.items_at(key)) {
            excluded.add_lines(list.text()?, list)?;
        }
        Ok(Files { excluded, blogs: Vec::new(), tags: None })
    }
}

impl Publishing for Files {
    fn choose(&self, content: &mut ContentTree, reader: &Reader, config: &Config) {
        content.assets.retain(|file| !self.excluded.covers(&file.name));
        content.documents.retain(|file| !self.excluded.covers(&file.name));
        let indexes = content.documents.iter().filter(|file| url::name_of(&file.name) == "index.md");
        let hidden: FxHashSet<String> =
            indexes.map(|file| url::join(url::folder_of(&file.name), "README.md")).collect();
        content.documents.retain(|file| !hidden.contains(&file.name));

        let is_wanted = |name: &str| self.tags.is_some() || self.blogs.iter().any(|blog| blog.holds(name));
        // A file that cannot be read is reported when it is compiled.
        let sources = content.documents.par_iter().filter(|file| is_wanted(&file.name));
        let sources = sources
            .filter_map(|file| Some(Source::new(&file.name, Span::whole(&reader.read(&file.path).ok()?))));
        let mut sources: Vec<Source> = sources.collect();
        sources.retain(|source| !self.blogs.iter().any(|blog| blog.is_draft(&source.name, &source.meta)));
        let titled =
            config.site.navigation.all_items().into_iter().filter(|(_, item)| !item.title.is_empty());
        let titles: FxHashMap<_, _> =
            titled.filter_map(|(_, item)| Some((item.link.as_ref()?.get_ref(), &item.title))).collect();
        for source in &mut sources {
            source.meta.title = titles.get(&source.name).copied().cloned().or(source.meta.title.take());
        }
        self.blogs.iter().for_each(|blog| blog.add_lists(&sources, content));
        self.tags.iter().for_each(|tags| tags.add_lists(&sources, content));
    }

    fn place(&self, name: &str, source: &Span, document: &mut Document, config: &Config) -> bool {
        let meta = &mut document.meta;
        // These keys mean nothing to MkDocs, so a site may use them for ends of its own.
        (meta.url, meta.weight) = (None, None);
        meta.aliases.clear();
        let Some(blog) = self.blogs.iter().find(|blog| blog.is_post(name)) else { return true };
        let url = blog.url_of(&Source::new(name, source.clone()), config.site.url_style);
        meta.url = url.map(|url| (url, source.slice(0..0)));
        !blog.is_draft(name, meta)
    }
}

impl Source {
    fn new(name: &str, whole: Span) -> Source {
        let front = front_matter::split(&whole);
        Source { name: name.to_owned(), whole, meta: front.meta, body: front.rest }
    }

    /// From the front matter, the level-1 heading or the file's name.
    pub fn title(&self) -> String {
        self.meta
            .title
            .clone()
            .or_else(|| self.heading())
            .unwrap_or_else(|| self.stem().replace(['-', '_'], " "))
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
        let name = url::name_of(&self.name);
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }
}

pub fn plain_text<'a>(events: impl Iterator<Item = Event<'a>>) -> String {
    let words = events.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text),
        Event::SoftBreak | Event::HardBreak => Some(" ".into()),
        _ => None,
    });
    words.fold(String::new(), |text, word| text + &word)
}

/// The slug that Material's plugins give a title.
pub fn slug(title: &str) -> String {
    let lower = title.trim().to_lowercase().replace(' ', "-");
    lower.chars().filter(|&c| c.is_alphanumeric() || matches!(c, '_' | '-')).collect()
}
