//! The variables that templates see. A released variable keeps its name and meaning.

use tera::{Context, Map, Value};

use super::navigation::{self, ALL_PAGES, from_root};
use super::translations::{direction_of, language_of};
use super::{Theme, outline};
use crate::{forwarding, href, links, releases};
use bindery_base::url;
use bindery_link::{PageId, Role, Site};
use bindery_model::{Element, Kind, raw_html};

/// The page that a server shows for a URL that it lacks.
pub const NOT_FOUND: &str = "404.html";
/// Search engines show about so many characters of a description.
const LONGEST_DESCRIPTION: usize = 160;

/// What a template is to show.
#[derive(Clone, Copy)]
pub enum Subject {
    Page(PageId),
    /// A page of the theme's own.
    Own {
        url: &'static str,
        /// The key of its title among the theme's words.
        title: &'static str,
    },
}

/// One page's view of the site: every URL that it gives out is relative to the page.
struct View<'a> {
    theme: &'a Theme,
    site: &'a Site,
    page: Option<PageId>,
    url: &'a str,
    title: &'a str,
}

macro_rules! map {
    ($($key:literal: $value:expr),* $(,)?) => {
        Value::from(Map::from_iter([$(($key.into(), Value::from($value))),*]))
    };
}

/// The variables for one page.
pub fn of(theme: &Theme, site: &Site, subject: Subject, content: &str) -> Context {
    let view = match subject {
        Subject::Page(id) => {
            let page = site.page(id);
            View { theme, site, page: Some(id), url: &page.address.url, title: &page.title }
        }
        Subject::Own { url, title } => View { theme, site, page: None, url, title: theme.words.get(title) },
    };
    let html = |render: fn(&Site, PageId) -> String| {
        Value::safe_string(&view.page.map(|page| render(site, page)).unwrap_or_default())
    };
    let mut context = Context::new();
    context.insert_value("root", href::between(view.url, "").into());
    context.insert_value("site", view.site());
    context.insert_value("page", view.page());
    context.insert_value("content", Value::safe_string(content));
    context.insert_value(
        "navigation",
        Value::safe_string(&navigation::sidebar(site, &theme.words, view.url, view.page)),
    );
    context.insert_value("outline", html(outline::render));
    let children = view.page.map(|page| navigation::children(site, &theme.words, page));
    context.insert_value("children", Value::safe_string(&children.unwrap_or_default()));
    let editions = theme.editions.iter().map(|edition| edition.variable(site, view.url, view.page));
    context.insert_value("translations", editions.collect::<Vec<_>>().into());
    context.insert_value("words", theme.words.variable.clone());
    context.insert_value("forwarding", html(forwarding::anchor_script));
    context
}

/// The URL of the site's root with its host, where that is known.
pub fn absolute_base(site: &Site) -> Option<&str> {
    site.config.base_url.as_deref().filter(|base| url::is_absolute(base))
}

impl View<'_> {
    fn site(&self) -> Value {
        let (config, settings) = (&self.site.config, &self.theme.settings);
        let local = |target: &String| from_root(self.url, target);
        let absolute = |target: &String| match absolute_base(self.site) {
            Some(base) if !url::is_absolute(target) => format!("{base}{target}"),
            _ => local(target),
        };
        let language = language_of(self.site, self.page);
        map! {
            "title": self.site.title(),
            "description": config.site.description.as_deref(),
            "language": language,
            "direction": direction_of(language),
            "base_url": config.base_url.as_deref(),
            "home": self.href(self.site.home()),
            "all_pages": href::between(self.url, ALL_PAGES),
            "pdf": crate::typst::published_file(self.site).map(|file| href::between(self.url, &file)),
            "feed": releases::feed_file(self.site).map(|file| href::between(self.url, &file)),
            "version": config.site.version.as_ref().map(|version| version.name.as_str()),
            "logo": settings.logo.as_ref().map(local),
            "favicon": local(&settings.favicon),
            "social_image": settings.social_image.as_ref().map(absolute),
            "css": settings.css.iter().map(local).collect::<Vec<_>>(),
            "scripts": settings.scripts.iter().map(local).collect::<Vec<_>>(),
            "extra": settings.extra.clone(),
            "copyright": settings.copyright.as_deref(),
        }
    }

    fn page(&self) -> Value {
        let (site, navigation) = (self.site, &self.site.navigation);
        let unit = self.page.map(|page| site.unit(page));
        let tags = unit.iter().flat_map(|unit| &unit.meta.tags);
        let tags = tags.map(|(name, content)| map! { "name": &**name, "content": &**content });
        // No built-in template reads the front matter.
        let meta = unit.filter(|_| self.theme.is_customised()).map(|unit| &unit.meta.values);
        let print = self.page.zip(unit).map(|(page, unit)| page.sibling(unit.pages.len() - 1));
        let print = print.filter(|&print| site.page(print).role == Role::Print).or(site.print_page());
        let print = print.filter(|&print| Some(print) != self.page);
        let kind = self.kind();
        let original = self.page.and_then(|page| site.untranslated_from(page));
        map! {
            "title": self.title,
            "description": self.description(),
            "kind": kind,
            "url": url::encode_path(self.url),
            "source": unit.filter(|unit| unit.source.is_some()).map(|unit| &*unit.name),
            "canonical": self.canonical().filter(|_| kind != "not-found"),
            // The base has no host, so that a copy on another host keeps to itself.
            "base": (kind == "not-found").then(|| site.config.base_path().unwrap_or("/")),
            "edit_url": self.edit_url(),
            "last_changed": self.page.and_then(|page| self.theme.dates.of(site, page)),
            "untranslated": original.map(|tag| map! { "language": tag, "direction": direction_of(tag) }),
            "print_url": print.map(|print| self.href(print)),
            "breadcrumbs": self.breadcrumbs(),
            "previous": self.page.and_then(|page| navigation.previous(page)).map(|page| self.link(page)),
            "next": self.page.and_then(|page| navigation.next(page)).map(|page| self.link(page)),
            "terms": Vec::from_iter(self.page.into_iter().flat_map(|page| site.term_pages(page)).map(|page| self.link(page))),
            "tags": tags.collect::<Vec<_>>(),
            "meta": meta.map_or_else(|| Map::default().into(), Value::from_serializable),
        }
    }

    fn kind(&self) -> &'static str {
        match self.page.map(|page| self.site.page(page).role) {
            _ if self.url == NOT_FOUND => "not-found",
            None => "all-pages",
            _ if self
                .page
                .is_some_and(|page| *self.site.page(page).path == *self.site.symbols.history_path()) =>
            {
                "history"
            }
            Some(Role::Article) => "article",
            Some(Role::Front) => "book",
            Some(Role::Chapter { .. }) => "chapter",
            Some(Role::Print) => "print",
        }
    }

    fn href(&self, page: PageId) -> String {
        href::between(self.url, &self.site.page(page).address.url)
    }

    fn link(&self, page: PageId) -> Value {
        let title = self.site.navigation.node_of(page).map(|node| self.site.navigation.nodes[node].title());
        map! { "title": title, "url": self.href(page) }
    }

    fn breadcrumbs(&self) -> Vec<Value> {
        let (site, home) = (self.site, self.site.home());
        let mut trail = self.page.map(|page| navigation::trail(site, page)).unwrap_or_default();
        trail.retain(|node| node.page != Some(home));
        // A book that is the whole site has the site's title.
        let repeats_title = trail.first().map_or(self.title, |node| node.title()) == site.title();
        let start = (self.page != Some(home) && !repeats_title)
            .then(|| map! { "title": site.title(), "url": self.href(home) });
        let crumb = |node| map! { "url": navigation::href_of(self.url, node), "title": node.title() };
        start.into_iter().chain(trail.into_iter().map(crumb)).collect()
    }

    fn description(&self) -> Option<String> {
        let page = self.page?;
        // A book's description is not that of each chapter.
        let own = self.site.unit(page).meta.description.as_ref().filter(|_| page == page.sibling(0));
        let of_site = self.site.config.site.description.as_ref();
        let written = own.or(of_site.filter(|_| page == self.site.home()));
        written.cloned().or_else(|| first_paragraph(self.site, page)).or_else(|| of_site.cloned())
    }

    fn canonical(&self) -> Option<String> {
        if let Some(original) = self.page.and_then(|page| self.site.untranslated_from(page)) {
            let edition = self.theme.editions.iter().find(|edition| edition.language == original)?;
            return Some(edition.absolute_root(absolute_base(self.site)?) + &url::encode_path(self.url));
        }
        let newest = self.site.config.site.version.as_ref().and_then(|version| version.canonical.as_ref());
        let base = newest.map(|url| url.get_ref().as_str()).or(self.site.config.base_url.as_deref())?;
        Some(format!("{}/{}", base.trim_end_matches('/'), url::encode_path(self.url)))
    }

    fn edit_url(&self) -> Option<String> {
        let (config, id) = (&self.site.config, self.page?);
        let base = config.site.edit_url.as_ref().or(config.site.repository.as_ref())?;
        let (source, page) = (self.site.unit(id).source.as_ref()?, self.site.page(id));
        match (page.role, page.body.elements().next().and_then(Element::span)) {
            (Role::Chapter { .. }, Some(heading)) => config.browser_url(base, &heading.file.path),
            _ => config.browser_url(base, source),
        }
    }
}

fn first_paragraph(site: &Site, page: PageId) -> Option<String> {
    let is_paragraph =
        |element: &Element| matches!(element.kind(), Kind::Paragraph) && element.attributes().is_empty();
    let is_html = |element: &Element| matches!(element.kind(), Kind::Html(_));
    let pages = if site.page(page).role == Role::Print {
        &site.unit(page).pages
    } else {
        std::slice::from_ref(site.page(page))
    };
    let mut text = pages.iter().find_map(|part| {
        let first = part.body.elements().find(|element| is_paragraph(element) || is_html(element))?;
        if is_paragraph(&first) {
            return Some(links::words(site, page, first.children()));
        }
        let body = raw_html::interpret(&part.body);
        Some(links::words(site, page, body.elements().find(is_paragraph)?.children()))
    })?;
    if let Some((limit, _)) = text.char_indices().nth(LONGEST_DESCRIPTION) {
        text.truncate(text[..limit].rfind(' ').unwrap_or(limit));
        text.push('…');
    }
    Some(text).filter(|text| !text.is_empty())
}
