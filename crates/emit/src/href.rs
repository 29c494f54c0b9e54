//! The URL that leads from a page to a destination. Within the site it is always relative.

use bindery_base::url;
use bindery_link::{Destination, PageId, Role, Site};
use bindery_symbols::Location;

/// The way from the page at the URL `from` to the URL `to`, both from the site's root.
pub fn between(from: &str, to: &str) -> String {
    url::relative(from, to)
}

pub fn to_page(site: &Site, from: PageId, page: PageId, id: Option<&str>) -> String {
    on_page(site, from, &Destination::Page { page, id, suffix: "" }).unwrap_or_default()
}

/// The URL of `destination` as the page `from` writes it. `None` for text that is no link.
pub fn on_page(site: &Site, from: PageId, destination: &Destination) -> Option<String> {
    let is_here =
        |page: PageId| page == from || site.page(from).role == Role::Print && page.shares_document_with(from);
    match *destination {
        Destination::Page { page, id: id @ Some(_), suffix } if is_here(page) && !suffix.starts_with('?') => {
            Some(after_path(id, suffix))
        }
        _ => at_url(site, &site.page(from).address.url, destination),
    }
}

/// Like [`on_page`], from any URL in the site.
pub fn at_url(site: &Site, from: &str, destination: &Destination) -> Option<String> {
    match destination {
        Destination::Outside(url) => Some(url.to_string()),
        Destination::Page { page, id, suffix } => {
            Some(between(from, &site.page(*page).address.url) + &after_path(*id, suffix))
        }
        Destination::Sibling(url) => Some("../".repeat(from.matches('/').count()) + url),
        Destination::File { name, suffix, .. } => Some(between(from, name) + suffix),
        Destination::Symbol(symbol) => match site.symbols.get(*symbol).location {
            Location::Url(url) if url.starts_with("../") => at_url(site, from, &Destination::Sibling(url)),
            Location::Url(url) => Some(url),
            Location::Page { path, id } => {
                at_url(site, from, &Destination::Page { page: site.page_named(path)?, id, suffix: "" })
            }
        },
        Destination::Text => None,
    }
}

/// The query that was written, the id that was bound, and any text directive.
fn after_path(id: Option<&str>, written: &str) -> String {
    let (_, query, fragment) = url::split(written);
    match (id, url::split_directive(fragment).1) {
        (None, "") => query.to_owned(),
        (id, directive) => format!("{query}#{}{directive}", url::encode_fragment(id.unwrap_or(""))),
    }
}
