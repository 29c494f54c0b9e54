//! Material's blog plugin: the URLs of posts, and the pages that list them.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag};
use rayon::prelude::*;

use super::files::{Source, plain_text, slug};
use crate::publishing::{Day, as_markdown, is_true, text, texts, value};
use bindery_base::config::UrlStyle;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::paths::site_path;
use bindery_base::source::{ContentTree, Expanded};
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_model::Meta;

pub struct Blog {
    folder: String,
    /// Ends in `/`.
    posts: String,
    url_format: String,
    date_format: String,
    separator: String,
    publishes_drafts: bool,
    /// `None` if no reading times are shown.
    words_per_minute: Option<usize>,
    /// How many posts a page lists.
    page_length: usize,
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
        let page_length = match options.flag_at("pagination")? {
            Some(false) => usize::MAX,
            _ => option("pagination_per_page", "10")?.parse().unwrap_or(10).max(1),
        };
        let speed = option("post_readtime_words_per_minute", "265")?.parse().unwrap_or(265).max(1);
        Ok(Blog {
            posts: url::join(
                &within("post_dir", &option("post_dir", "{blog}/posts")?.replace("{blog}", &folder))?,
                "",
            ),
            url_format: option("post_url_format", "{date}/{slug}")?,
            date_format: option("post_url_date_format", "yyyy/MM/dd")?,
            separator: option("post_excerpt_separator", "<!-- more -->")?,
            page_length,
            words_per_minute: (options.flag_at("post_readtime")? != Some(false)).then_some(speed),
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
    pub fn add_lists(&self, sources: &[Source], content: &mut ContentTree) {
        let posts = sources.iter().filter(|source| self.is_post(&source.name));
        let mut posts: Vec<(Day, &Source)> = posts.filter_map(|post| Some((day_of(post)?, post))).collect();
        posts.sort_by_key(|(day, _)| std::cmp::Reverse(*day));

        let described = posts.into_par_iter().map(|(day, post)| {
            let categories = self.category_format.iter().flat_map(|format| {
                let names = texts(&post.meta, "categories").into_iter();
                names.filter_map(|name| Some((self.page(&format.replace("{slug}", &slug(&name)))?, name)))
            });
            let categories: Vec<(String, String)> = categories.collect();
            (day, self.entry(day, post, &categories), categories)
        });

        // The title and entries of each list, by the name of its first page.
        let mut lists: BTreeMap<String, (String, Vec<String>)> = BTreeMap::new();
        let mut all = Vec::new();
        for (day, entry, categories) in described.collect::<Vec<_>>() {
            let archive = self.archive.iter().filter_map(|(format, date_format)| {
                let date = format_day(day, date_format);
                Some((self.page(&format.replace("{date}", &date))?, date))
            });
            for (name, title) in archive.chain(categories) {
                lists.entry(name).or_insert((title, Vec::new())).1.push(entry.clone());
            }
            all.push(entry);
        }
        let links: Vec<String> = lists.iter().map(|(name, (title, _))| link(title, name)).collect();
        let first = self.paginate(&self.front(), "Blog", &all, content);
        let front_list = format!("\n\n{}\n{first}", links.join(" · "));
        match sources.iter().find(|source| source.name == self.front()) {
            Some(front) => {
                let mut text = Expanded::of(&front.whole);
                text.push_generated(&front_list, &front.whole.slice(0..0));
                content.rewrite(&front.whole.file.path, text);
            }
            None => content.add_generated(&self.front(), &format!("# Blog{front_list}")),
        }
        for (name, (title, entries)) in lists {
            let first = self.paginate(&name, &title, &entries, content);
            content.add_generated(&name, &format!("# {}\n{first}", as_markdown(&title)));
        }
    }

    /// Adds the further pages of the list that starts on the page `name`, and returns the text for that one.
    fn paginate(&self, name: &str, title: &str, entries: &[String], content: &mut ContentTree) -> String {
        let stem = name.trim_end_matches(".md");
        let folder = if url::name_of(stem) == "index" { url::folder_of(stem) } else { stem };
        let page = |number: usize| url::join(folder, &format!("page/{number}.md"));
        let mut texts = entries.chunks(self.page_length).zip(1..).map(|(chunk, number)| {
            let has_more = self.page_length.saturating_mul(number) < entries.len();
            let next = has_more
                .then(|| format!("\n{}\n", link(&format!("Page {} →", number + 1), &page(number + 1))));
            (number, chunk.concat() + &next.unwrap_or_default())
        });
        let first = texts.next().map(|(_, text)| text);
        for (number, text) in texts {
            content.add_generated(&page(number), &format!("# {}, page {number}\n{text}", as_markdown(title)));
        }
        first.unwrap_or_default()
    }

    fn front(&self) -> String {
        url::join(&self.folder, "index.md")
    }

    fn page(&self, path: &str) -> Option<String> {
        Some(site_path(&self.folder, path.trim_matches('/'))? + ".md")
    }

    /// A post's title, date, categories and reading time, and its excerpt.
    fn entry(&self, day: Day, post: &Source, categories: &[(String, String)]) -> String {
        let mut entry = format!(
            "\n## {}\n\n{} {}, {}",
            // A heading may hold icons, whose names stand between colons.
            link(&post.heading().unwrap_or_else(|| post.title()), &post.name).replace("\\:", ":"),
            day.month_name(),
            day.day,
            day.year
        );
        for (index, (name, title)) in categories.iter().enumerate() {
            entry.extend([if index == 0 { " in " } else { ", " }, &link(title, name)]);
        }
        if let Some(speed) = self.words_per_minute {
            let stated = text(&post.meta, "readtime").and_then(|minutes| minutes.parse().ok());
            entry += &format!(
                " · {} min read",
                stated.unwrap_or_else(|| minutes_to_read(post.body.text(), speed))
            );
        }
        entry + "\n" + &excerpt(post.body.text(), &self.separator)
    }
}

/// The first picture takes 12 seconds, and each further one a second less, down to 3.
fn minutes_to_read(body: &str, words_per_minute: usize) -> usize {
    let (mut words, mut pictures) = (0, 0);
    for event in Parser::new_ext(body, Options::ENABLE_FOOTNOTES) {
        match event {
            Event::Text(text) | Event::Code(text) => {
                words += text
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .filter(|word| !word.is_empty())
                    .count()
            }
            Event::Start(Tag::Image { .. }) => pictures += 1,
            _ => {}
        }
    }
    let looking: usize = (0..pictures).map(|before| 12usize.saturating_sub(before).max(3)).sum();
    ((words * 60).div_ceil(words_per_minute) + looking).div_ceil(60).max(1)
}

/// The blocks before `separator`, or else the first paragraph. They lose their links, which hold only in the post.
fn excerpt(body: &str, separator: &str) -> String {
    let end = memchr::memmem::find(body.as_bytes(), separator.as_bytes());
    let mut events = Parser::new_ext(body, Options::ENABLE_FOOTNOTES | Options::ENABLE_TABLES)
        .into_offset_iter()
        .take_while(|(_, range)| end.is_none_or(|end| range.start < end));
    let mut text = String::new();
    while let Some((event, _)) = events.next().filter(|_| end.is_some() || text.is_empty()) {
        let Event::Start(tag) = event else { continue };
        let start = match tag {
            Tag::Paragraph => "",
            Tag::Heading { level, .. } if level != HeadingLevel::H1 && end.is_some() => "### ",
            Tag::CodeBlock(_) if end.is_some() => "",
            Tag::Item if end.is_some() => "- ",
            _ => continue,
        };
        let words = plain_text(
            events.by_ref().map(|(event, _)| event).take_while(|event| *event != Event::End(tag.to_end())),
        );
        if let Tag::CodeBlock(_) = tag {
            text += &format!("\n````````\n{}\n````````\n", words.trim_end());
        } else if words.starts_with(char::is_alphanumeric) {
            text += &format!("\n{start}{}\n", as_markdown(&words));
        }
    }
    text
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
