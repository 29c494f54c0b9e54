//! The `[mkdocs]` table: what MkDocs and its plugins decide file by file.

use std::cell::LazyCell;
use std::sync::LazyLock;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;

use super::blog::Blog;
use super::exclusions::Wildcards;
use super::keys;
use super::source::{Defaults, Source, flag, shown_title, title_from_name};
use super::tags::Tags;
use crate::Publishing;
use crate::publishing::span_of;
use bindery_base::config::{Config, SettingsFiles};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::relative_path;
use bindery_base::source::{ContentFile, ContentTree, Markup, Reader};
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_model::{Document, Element, Kind};

/// The start or end of a block that Jinja shows as it stands.
static RAW_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"%[-+]?\s*(end)?raw\s*[-+]?%").expect("a valid pattern"));

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Rules {
    blog: Vec<Blog>,
    tags: Vec<Tags>,
    /// The name of the files that give front matter to the pages of their folders.
    meta_file: Option<String>,
    /// A folder of `files.static` that is a theme's. Its templates and programs are not copied.
    custom_dir: Option<String>,
    /// Whether the author's HTML comments are left out of the pages.
    strip_comments: bool,
    /// The sections that search leaves out, such as `a.md#id`.
    unsearched_sections: Wildcards,
    /// Whether search leaves out the pages that `navigation.items` does not list.
    search_listed_only: bool,
    /// A page in which one of these is found holds text that may not be for readers, and is not published.
    withhold: Vec<Expression>,
    /// A post in which one of these is found has no excerpt, since a plugin may take text out of it.
    no_excerpt: Vec<Expression>,
    /// The documents that `navigation.items` lists, each with the title that it gives, which may be empty.
    #[serde(skip)]
    listed: FxHashMap<String, String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Expression(Regex);

impl TryFrom<String> for Expression {
    type Error = regex::Error;

    fn try_from(text: String) -> Result<Self, regex::Error> {
        Regex::new(&text).map(Expression)
    }
}

pub fn read(table: &Node, config: &Config) -> Result<Box<dyn Publishing>, Diagnostic> {
    let mut rules: Rules = SettingsFiles::new(&table.span.file).deserialize(table)?;
    for (blog, written) in rules.blog.iter_mut().zip(table.items_at("blog")) {
        blog.locate().ok_or_else(|| written.diagnostic("this blog's folder lies outside the site"))?;
    }
    let items = config.site.navigation.all_items().into_iter();
    for (link, item) in items.filter_map(|(_, item)| Some((item.link.as_ref()?.get_ref(), item))) {
        let title = rules.listed.entry(link.clone()).or_default();
        if !item.title.is_empty() {
            title.clone_from(&item.title);
        }
    }
    Ok(Box::new(rules))
}

impl Publishing for Rules {
    fn choose(&self, content: &mut ContentTree, reader: &Reader, config: &Config) {
        if let Some(folder) = self.custom_dir.as_ref().map(|folder| config.path(folder)) {
            let is_of_theme = |file: &ContentFile| {
                file.path.starts_with(&folder) && relative_path(&folder, &file.path) == file.name
            };
            content.assets.retain(|file| !is_of_theme(file) || !serves_theme(file, config));
        }
        drop_rivals(content, config);
        let defaults = self.meta_file.as_ref().map(|name| Defaults::all(name, content, reader));
        content.assets.retain(|file| Some(url::name_of(&file.name)) != self.meta_file.as_deref());

        let mut sources = self.sources(content, &defaults.unwrap_or_default(), reader, config);
        let is_withheld = |source: &mut Source| {
            let mut blogs = self.blog.iter().filter(|blog| blog.is_post(&source.name));
            // A post whose front matter cannot be read may be a draft.
            blogs.any(|blog| !source.errors.is_empty() || blog.is_draft(&source.meta))
                || self.doubt(&source.whole).map(|doubt| source.errors.push(doubt)).is_some()
        };
        let withheld: Vec<Source> = sources.extract_if(.., is_withheld).collect();
        let names: FxHashSet<&str> = withheld.iter().map(|source| &*source.name).collect();
        content.documents.retain(|file| !names.contains(&*file.name));
        content.diagnostics.extend(withheld.iter().chain(&sources).flat_map(|source| source.errors.clone()));

        self.blog.iter().for_each(|blog| blog.publish(&mut sources, content));
        self.tags.iter().for_each(|tags| tags.add_lists(&mut sources, &mut content.diagnostics));
        for source in &mut sources {
            source.edited().into_iter().for_each(|text| content.rewrite(&source.whole.file.path, text));
        }
    }

    fn place(&self, name: &str, source: &Span, document: &mut Document, config: &Config) -> bool {
        let meta = &mut document.meta;
        // These keys mean nothing to MkDocs, so a site may use them for ends of its own.
        (meta.url, meta.weight) = (None, None);
        meta.aliases.clear();
        meta.title = meta.title.as_deref().map(shown_title);
        if let Some(blog) = self.blog.iter().find(|blog| blog.is_post(name)) {
            let url = blog.url_of(&Source::new(name, source.clone(), config), config.site.url_style);
            meta.url = url.map(|url| (url, source.slice(0..0)));
            keys::FRONT_MATTER.check_front_matter(document, source);
        }
        if let Some(template) = document.meta.text("template").filter(|_| self.custom_dir.is_some()) {
            let message =
                format!("the template `{template}` is not run, so what it adds to this page is missing");
            document.diagnostics.push(Diagnostic::new(
                Code::Unsupported,
                span_of("template", source),
                message,
            ));
        }
        let has_heading =
            document.body.elements().filter_map(Element::heading).any(|heading| heading.level == 1);
        if !has_heading
            && self.listed_title(name).is_none()
            && url::stem_of(name) != "index"
            && !config.site.files.is_folder_page(name)
        {
            document.meta.title.get_or_insert_with(|| title_from_name(name));
        }
        self.limit_search(name, document);
        for element in document.body.elements_mut().filter(|_| self.strip_comments) {
            if let Kind::Comment(comment) = &mut element.kind {
                comment.is_html = false;
            }
        }
        true
    }
}

impl Rules {
    fn listed_title(&self, name: &str) -> Option<&String> {
        self.listed.get(name).filter(|title| !title.is_empty())
    }

    /// The documents that a plugin looks at. One that cannot be read is reported when it is compiled.
    fn sources(
        &self,
        content: &ContentTree,
        defaults: &[Defaults],
        reader: &Reader,
        config: &Config,
    ) -> Vec<Source> {
        let is_wanted = |name: &str| {
            !self.tags.is_empty()
                || !self.withhold.is_empty()
                || self.blog.iter().any(|blog| blog.holds(name))
                || defaults.iter().any(|file| name.starts_with(&file.folder))
        };
        let source = |file: &ContentFile| {
            let mut source = Source::new(&file.name, Span::whole(&reader.read(&file.path).ok()?), config);
            source.inherit(defaults);
            source.has_excerpt =
                !self.no_excerpt.iter().any(|expression| expression.0.is_match(source.body.text()));
            source.meta.title = self.listed_title(&file.name).cloned().or(source.meta.title);
            Some(source)
        };
        content.documents.par_iter().filter(|file| is_wanted(&file.name)).filter_map(source).collect()
    }

    /// The error for the first place of a source that `withhold` finds, outside of Jinja's raw blocks.
    fn doubt(&self, source: &Span) -> Option<Diagnostic> {
        let text = source.text();
        let raw_marks = LazyCell::new(|| Vec::from_iter(RAW_MARK.find_iter(text).map(|mark| mark.start())));
        let is_raw = |at: usize| raw_marks.partition_point(|mark| *mark < at) % 2 == 1;
        let mut found = self.withhold.iter().flat_map(|expression| expression.0.find_iter(text));
        let at = source.slice(found.find(|found| !is_raw(found.start()))?.range());
        let message = "this decides what the page shows, and is not supported, so the page is not written";
        let help = "to publish such text as it stands, set `withhold = []` under `[mkdocs]` in site.toml";
        Some(Diagnostic::new(Code::UndecidedPublication, at, message).with_help(help.to_owned()))
    }

    fn limit_search(&self, name: &str, document: &mut Document) {
        let Document { meta, body, .. } = document;
        meta.is_unsearched |= flag(meta.values.get("search").and_then(|search| search.get("exclude")))
            == Some(true)
            || self.search_listed_only && !self.listed.is_empty() && !self.listed.contains_key(name);
        for element in body.elements_mut().filter(|_| !self.unsearched_sections.is_empty()) {
            if element
                .anchor_mut()
                .is_some_and(|anchor| self.unsearched_sections.matches(&format!("{name}#{}", anchor.id)))
            {
                element.attributes_mut().classes.push("no-search".into());
            }
        }
    }
}

/// Whether a file of a theme's folder is one that MkDocs does not copy.
fn serves_theme(file: &ContentFile, config: &Config) -> bool {
    let name = file.name.to_lowercase();
    [".py", ".pyc", ".html"].iter().any(|end| name.ends_with(end))
        || ["readme", "/."].iter().any(|part| name.contains(part))
        || [".", "locales/"].iter().any(|start| name.starts_with(start))
        || matches!(&*name, "mkdocs_theme.yml" | "sitemap.xml")
        || Markup::in_site(&file.path, config).is_some()
}

/// Of the files of a folder that would be the same page, such as `README.md` and `index.md`, keeps the last by name.
fn drop_rivals(content: &mut ContentTree, config: &Config) {
    let page = |name: &str| {
        let stem = if config.site.files.is_folder_page(name) { "index" } else { url::stem_of(name) };
        url::join(url::folder_of(name), stem)
    };
    let fronts = content.assets.iter().filter(|file| url::name_of(&file.name) == "index.html");
    let mut files: Vec<_> =
        content.documents.iter().chain(fronts).map(|file| (page(&file.name), file)).collect();
    files.sort_by(|a, b| (&a.0, &a.1.name).cmp(&(&b.0, &b.1.name)));
    let mut beaten = FxHashSet::default();
    // Two files of one name come from two mounts, and the linker reports them.
    for pair in files.windows(2).filter(|pair| pair[0].0 == pair[1].0 && pair[0].1.name != pair[1].1.name) {
        let (loser, winner) = (pair[0].1, pair[1].1);
        beaten.insert(loser.name.clone());
        // A README beside an index is for those who browse the sources.
        if !config.site.files.is_folder_page(&loser.name) {
            let message = format!("`{}` is left out, since `{}` is the same page", loser.name, winner.name);
            content.diagnostics.push(Diagnostic::new(Code::Unsupported, Span::of_path(&loser.path), message));
        }
    }
    content.documents.retain(|file| !beaten.contains(&file.name));
    content.assets.retain(|file| !beaten.contains(&file.name));
}
