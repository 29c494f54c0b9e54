//! Material's blog plugin: the URLs of posts, and the pages that list them.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::files::{Source, plain_text, slug};
use crate::config::{UrlStyle, site_path};
use crate::diagnostic::Diagnostic;
use crate::import::publishing::{Day, as_markdown, is_true, text, texts, value};
use crate::import::tree::Node;
use crate::model::Meta;
use crate::source::{Content, Expanded};
use crate::url;

pub struct Blog {
    folder: String,
    /// Ends in `/`.
    posts: String,
    url_format: String,
    date_format: String,
    separator: String,
    publishes_drafts: bool,
    /// The formats of the URL and of its date.
    archive: Option<(String, String)>,
    category_format: Option<String>,
}

impl Blog {
    pub fn new(options: &Node) -> Result<Blog, Diagnostic> {
        let option =
            |key, default: &str| Ok::<_, Diagnostic>(options.text_at(key)?.unwrap_or(default).to_owned());
        let within = |key, written: &str| {
            site_path("", written).ok_or_else(|| options.fault(format!("`{key}` lies outside the site")))
        };
        let folder = within("blog_dir", &option("blog_dir", "blog")?)?;
        let archive =
            (option("archive_url_format", "archive/{date}")?, option("archive_url_date_format", "yyyy")?);
        let category_format = option("categories_url_format", "category/{slug}")?;
        Ok(Blog {
            posts: url::join(
                &within("post_dir", &option("post_dir", "{blog}/posts")?.replace("{blog}", &folder))?,
                "",
            ),
            url_format: option("post_url_format", "{date}/{slug}")?,
            date_format: option("post_url_date_format", "yyyy/MM/dd")?,
            separator: option("post_excerpt_separator", "<!-- more -->")?,
            publishes_drafts: options.flag_at("draft")? == Some(true),
            archive: (options.flag_at("archive")? != Some(false)).then_some(archive),
            category_format: (options.flag_at("categories")? != Some(false)).then_some(category_format),
            folder,
        })
    }

    pub fn holds(&self, name: &str) -> bool {
        self.is_post(name) || name == self.front()
    }

    pub fn is_post(&self, name: &str) -> bool {
        name.starts_with(&self.posts) && name != self.front()
    }

    pub fn is_draft(&self, name: &str, meta: &Meta) -> bool {
        self.is_post(name) && !self.publishes_drafts && is_true(meta, "draft")
    }

    pub fn url_of(&self, post: &Source, style: UrlStyle) -> Option<String> {
        let category = texts(&post.meta, "categories").first().map(|name| slug(name));
        let path = (self.url_format.replace("{date}", &format_day(day_of(post)?, &self.date_format)))
            .replace("{categories}", &category.unwrap_or_default())
            .replace("{file}", post.stem())
            .replace("{slug}", &text(&post.meta, "slug").unwrap_or_else(|| slug(&post.title())));
        let path = site_path(&self.folder, path.trim_matches('/'))?;
        Some(url::encode_path(&path).into_owned() + if style == UrlStyle::Html { ".html" } else { "" })
    }

    /// Lists the posts on the blog's front page, and on a page for each year and category.
    pub fn add_lists(&self, sources: &[Source], content: &mut Content) {
        let posts = sources.iter().filter(|source| self.is_post(&source.name));
        let mut posts: Vec<(Day, &Source)> = posts.filter_map(|post| Some((day_of(post)?, post))).collect();
        posts.sort_by_key(|(day, _)| std::cmp::Reverse(*day));

        let mut front_list = String::new();
        // The title and text of each further page, by its name.
        let mut pages: BTreeMap<String, (String, String)> = BTreeMap::new();
        for (day, post) in posts {
            let entry = self.entry(day, post);
            front_list += &entry;
            let archive = self.archive.iter().map(|(format, date_format)| {
                let date = format_day(day, date_format);
                (format.replace("{date}", &date), date)
            });
            let categories = self.category_format.iter().flat_map(|format| {
                texts(&post.meta, "categories")
                    .into_iter()
                    .map(|name| (format.replace("{slug}", &slug(&name)), name))
            });
            for (path, title) in archive.chain(categories) {
                if let Some(path) = site_path(&self.folder, path.trim_matches('/')) {
                    pages.entry(path + ".md").or_insert((title, String::new())).1 += &entry;
                }
            }
        }
        let links: Vec<String> = pages.iter().map(|(name, (title, _))| link(title, name)).collect();
        let front_list = format!("\n\n{}\n{front_list}", links.join(" · "));
        match sources.iter().find(|source| source.name == self.front()) {
            Some(front) => {
                let mut text = Expanded::of(&front.whole);
                text.push_generated(&front_list, &front.whole.slice(0..0));
                content.rewrite(&front.whole.file.path, text);
            }
            None => content.add_generated(&self.front(), &format!("# Blog{front_list}")),
        }
        for (name, (title, list)) in pages {
            content.add_generated(&name, &format!("# {}\n{list}", as_markdown(&title)));
        }
    }

    fn front(&self) -> String {
        url::join(&self.folder, "index.md")
    }

    /// A post's title and date, and the words of its excerpt: the paragraphs before the separator, or else the first.
    fn entry(&self, day: Day, post: &Source) -> String {
        let mut entry = format!(
            "\n## {}\n\n{} {}, {}\n",
            link(&post.title(), &post.name),
            day.month_name(),
            day.day,
            day.year
        );
        let body = post.body.text();
        let (excerpt, paragraphs) =
            body.split_once(&self.separator).map_or((body, 1), |(excerpt, _)| (excerpt, usize::MAX));
        let mut events = Parser::new(excerpt);
        let next_paragraph = || {
            events.find(|event| *event == Event::Start(Tag::Paragraph))?;
            Some(plain_text(events.by_ref().take_while(|event| *event != Event::End(TagEnd::Paragraph))))
        };
        let is_prose = |words: &String| words.starts_with(char::is_alphanumeric);
        for words in std::iter::from_fn(next_paragraph).filter(is_prose).take(paragraphs) {
            entry += &format!("\n{}\n", as_markdown(&words));
        }
        entry
    }
}

pub fn link(title: &str, name: &str) -> String {
    format!("[{}](</{}>)", as_markdown(title), url::encode_path(name))
}

fn day_of(post: &Source) -> Option<Day> {
    let date = value(&post.meta, "date")?;
    Day::parse(date.get("created").unwrap_or(date).as_str()?)
}

/// Follows a pattern of Unicode's date format, such as `yyyy/MM/dd`.
fn format_day(day: Day, pattern: &str) -> String {
    let letters: Vec<char> = pattern.chars().collect();
    let field = |run: &[char]| match (run[0], run.len()) {
        ('y', 2) => format!("{:02}", day.year % 100),
        ('y', _) => day.year.to_string(),
        ('M', 3) => day.month_name()[..3].to_owned(),
        ('M', 4) => day.month_name().to_owned(),
        ('M', width) => format!("{:0width$}", day.month, width = width.min(2)),
        ('d', width) => format!("{:0width$}", day.day, width = width.min(2)),
        _ => run.iter().collect(),
    };
    letters.chunk_by(|a, b| a == b).map(field).collect()
}
