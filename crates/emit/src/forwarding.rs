//! Sending a reader on from an old URL. A server never sees the fragment, so a script does it.

use std::collections::BTreeMap;

use super::href;
use bindery_base::html::escape;
use bindery_base::words::Words;
use bindery_link::{PageId, Role, Site};

/// For each URL, the old ids that lead there. Where the URL ends in `#`, the id stays the same.
type Routes<'a> = BTreeMap<String, Vec<&'a str>>;

/// The `<script>` for a page from which anchors have moved; empty for any other. On a book's front page
/// that is every anchor of the chapters, which a one-page edition had at this URL.
pub fn anchor_script(site: &Site, id: PageId) -> String {
    let page = site.page(id);
    let mut routes = redirected_anchors(site, &page.address.file, &page.address.url);
    if page.role == Role::Front {
        let unit = site.unit(id);
        let urls: Vec<String> = (0..unit.pages.len())
            .map(|index| href::to_page(site, id, id.sibling(index), None) + "#")
            .collect();
        for (anchor, place) in unit.ids.iter().filter(|(_, place)| place.page > 0 && !place.internal) {
            routes.entry(urls[place.page].clone()).or_default().push(anchor);
        }
        routes.values_mut().for_each(|ids| ids.sort_unstable());
    }
    if routes.is_empty() { String::new() } else { script(&routes, None) }
}

/// The page that stands in for a redirected one.
pub fn redirect_page(site: &Site, words: &Words, file: &str) -> String {
    let (address, moved) = &site.redirects.pages[file];
    let target = href::at_url(site, &address.url, &moved.destination()).unwrap_or_default();
    let script = script(&redirected_anchors(site, file, &address.url), Some(&target));
    let target = escape(&target);
    let (language, title) =
        (escape(site.config.site.language.as_deref().unwrap_or("en")), escape(words.get("moved")));
    let text = words.html("moved-text", &[("link", &format!("<a href=\"{target}\">{target}</a>"))]);
    format!(
        "<!doctype html>\n<html lang=\"{language}\"><meta charset=\"utf-8\"><title>{title}</title>\n\
         <link rel=\"canonical\" href=\"{target}\">\n{script}\n\
         <noscript><meta http-equiv=\"refresh\" content=\"0; url={target}\"></noscript>\n\
         <main><p>{text}</p></main></html>\n"
    )
}

fn redirected_anchors<'a>(site: &'a Site, file: &str, from: &str) -> Routes<'a> {
    let mut routes = Routes::new();
    for (id, moved) in site.redirects.anchors.get(file).into_iter().flatten() {
        routes
            .entry(href::at_url(site, from, &moved.destination()).unwrap_or_default())
            .or_default()
            .push(id);
    }
    routes
}

fn script(routes: &Routes, fallback: Option<&str>) -> String {
    let function = include_str!("../../../assets/scripts/forward.js")
        .lines()
        .filter(|line| !line.trim_start().starts_with(['/', '*']));
    let arguments = serde_json::json!([routes, fallback]).to_string().replace('<', "\\u003c");
    format!("<script>{{{}forward(...{arguments})}}</script>", function.map(str::trim).collect::<String>())
}
