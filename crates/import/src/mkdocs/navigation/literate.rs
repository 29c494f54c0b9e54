//! The `literate-nav` plugin: each folder's navigation is a list in a Markdown file, and may have wildcards.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use rustc_hash::FxHashSet;

use super::folders::{Folders, folder_title};
use super::{Item, is_index, links};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::html::squeeze;
use bindery_base::paths::site_path;
use bindery_base::source::MAX_NESTING;
use bindery_base::tree::Node;
use bindery_base::url;
use bindery_model::front_matter;

struct Resolver<'a> {
    folders: &'a Folders<'a>,
    file_name: &'a str,
    /// Whether each folder's index page comes first without being listed.
    implicit_index: bool,
    /// The pages and folders that are listed already, and that a wildcard passes over.
    seen: FxHashSet<String>,
    /// The folders whose navigation has been made, or is being made.
    entered: FxHashSet<String>,
}

pub fn items(folders: &Folders, options: &Node, written: Option<Vec<Item>>) -> Result<Vec<Item>, Diagnostic> {
    let mut resolver = Resolver {
        folders,
        file_name: options.text_at("nav_file")?.unwrap_or("SUMMARY.md"),
        implicit_index: options.flag_at("implicit_index")? == Some(true),
        seen: FxHashSet::default(),
        entered: FxHashSet::default(),
    };
    match written {
        Some(items) if folders.read(resolver.file_name)?.is_none() => resolver.list(items, ""),
        _ => resolver.folder(""),
    }
}

impl Resolver<'_> {
    fn folder(&mut self, folder: &str) -> Result<Vec<Item>, Diagnostic> {
        if !self.entered.insert(folder.to_owned()) {
            return Ok(Vec::new());
        }
        let own = url::join(folder, self.file_name);
        let listed = self.folders.read(&own)?.map(|text| list_in(&text, folder)).transpose()?;
        let Some(mut items) = listed.filter(|items| !items.is_empty()) else {
            return self.matching(folder, "*", &self.folders.span);
        };
        if self.implicit_index
            && let Some(index) = self.folders.within(folder).first().filter(|name| is_index(name))
            && !self.seen.contains(index)
            && !links(&items).contains(index)
        {
            items.insert(0, Item::page(index, &self.folders.span));
        }
        self.seen.insert(own);
        self.list(items, folder)
    }

    /// Resolves a whole list that is written in `folder`.
    fn list(&mut self, items: Vec<Item>, folder: &str) -> Result<Vec<Item>, Diagnostic> {
        self.seen.extend(links(&items).into_iter().map(|link| link.trim_end_matches('/').to_owned()));
        self.resolve(items, folder)
    }

    /// Puts pages and sections in the place of wildcards and of links to folders.
    fn resolve(&mut self, items: Vec<Item>, folder: &str) -> Result<Vec<Item>, Diagnostic> {
        let mut resolved = Vec::new();
        for mut item in items {
            let link = item.link.as_deref().filter(|link| !url::is_absolute(link)).unwrap_or("");
            let found = match link.strip_suffix('/') {
                _ if link.contains('*') => self.matching(folder, link, &item.span)?,
                Some(name) if self.folders.is_folder(name) => self.folder(name)?,
                _ => {
                    item.items = self.resolve(item.items, folder)?;
                    resolved.push(item);
                    continue;
                }
            };
            if item.title.is_empty() {
                resolved.extend(found);
            } else {
                let items = [found, self.resolve(item.items, folder)?].concat();
                resolved.extend((!items.is_empty()).then(|| Item::section(&item.title, items, &item.span)));
            }
        }
        Ok(resolved)
    }

    fn matching(&mut self, folder: &str, pattern: &str, at: &Span) -> Result<Vec<Item>, Diagnostic> {
        let mut items = Vec::new();
        for name in self.folders.matching(folder, pattern, at)? {
            if !self.seen.insert(name.to_owned()) {
                continue;
            }
            if self.folders.is_folder(name) {
                let within = self.folder(name)?;
                items.extend((!within.is_empty()).then(|| Item::section(&folder_title(name), within, at)));
            } else {
                items.push(Item::page(name, at));
            }
        }
        Ok(items)
    }
}

/// The list that follows `<!--nav-->`, or else the last, in a file of `folder`. A wildcard stays as it is written.
fn list_in(file: &Span, folder: &str) -> Result<Vec<Item>, Diagnostic> {
    let body = front_matter::split(file).rest;
    let (mut list, mut open): (Vec<Item>, Vec<Item>) = (Vec::new(), Vec::new());
    let mut is_marked = false;
    for (event, range) in Parser::new(body.text()).into_offset_iter() {
        let span = body.slice(range);
        match (event, open.last_mut()) {
            (Event::Html(html), None) if html.trim() == "<!--nav-->" => is_marked = true,
            (Event::Start(Tag::List(_)), None) => list.clear(),
            (Event::End(TagEnd::List(_)), None) if is_marked => break,
            (Event::Start(Tag::Item), _) => open.push(Item::section("", Vec::new(), &span)),
            (Event::Start(Tag::Link { dest_url, .. }), Some(item)) => {
                let name = site_path(folder, &dest_url).filter(|_| !url::is_absolute(&dest_url));
                let end = if dest_url.ends_with('/') { "/" } else { "" };
                item.link = Some(name.map_or(dest_url.to_string(), |name| name + end));
                item.span = span;
            }
            (Event::Text(words) | Event::Code(words) | Event::InlineHtml(words), Some(item)) => {
                item.title += &words
            }
            (Event::SoftBreak, Some(item)) => item.title.push(' '),
            (Event::End(TagEnd::Item), _) => {
                let Some(item) = open.pop() else { continue };
                open.last_mut().map_or(&mut list, |above| &mut above.items).push(finished(item)?)
            }
            _ => {}
        }
        if let Some(item) = open.get(MAX_NESTING) {
            let message = format!("this list exceeds the limit of {MAX_NESTING} levels");
            return Err(Diagnostic::new(Code::Limit, item.span.clone(), message));
        }
    }
    Ok(list)
}

fn finished(mut item: Item) -> Result<Item, Diagnostic> {
    item.title = squeeze(&item.title);
    if item.link.is_some() || !item.items.is_empty() {
        return Ok(item);
    }
    // Markdown would take the stars of `*/*.md` for emphasis.
    let written = item.span.text().trim().split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim());
    if !written.contains('*') {
        let help = "put a path that holds a space between `<` and `>`".to_owned();
        let message = "this item of the navigation has no link, no list and no wildcard";
        return Err(Diagnostic::new(Code::Config, item.span, message).with_help(help));
    }
    Ok(Item::page(&written.replace('\\', ""), &item.span))
}
