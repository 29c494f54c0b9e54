//! The Atom feed of release notes (RFC 4287).

use std::fmt::Write;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Generator;
use bindery_base::{html, url};
use bindery_link::{Site, releases};
use bindery_model::Date;

const DEFAULT_FEED: &str = "releases.xml";
/// Atom needs a date, and the time of the build would make every build differ.
const UNDATED: &str = "1970-01-01T00:00:00Z";

/// The name of the Atom feed, from the site's root, if the site has release notes.
pub fn feed_file(site: &Site) -> Option<String> {
    let chosen = site.config.site.releases.as_ref().and_then(|releases| releases.feed.as_ref());
    let name = chosen.map_or(Some(DEFAULT_FEED.into()), |feed| site.config.site_path(feed).ok());
    name.filter(|_| releases::any(site))
}

pub fn files(site: &Site) -> Vec<(String, Generator)> {
    let generate: Generator = |emitter| Ok(feed(&emitter.site).into_bytes());
    feed_file(site).map(|name| (name, generate)).into_iter().collect()
}

fn feed(site: &Site) -> String {
    let file = feed_file(site).unwrap_or_default();
    let base = site.config.base_url.as_deref().filter(|base| url::is_absolute(base));
    let href = |path: &str| match base {
        Some(base) => format!("{base}{}", url::encode_path(path)),
        None => url::relative(&file, path),
    };
    // An id must be absolute even where links cannot be.
    let id = |href: &str| match base {
        Some(_) => href.to_owned(),
        None => format!("urn:bindery:{}:{href}", utf8_percent_encode(site.title(), NON_ALPHANUMERIC)),
    };
    let notes = releases::notes(site);
    let newest = notes.iter().filter_map(|note| note.date.as_ref()).max_by_key(|date| date.instant);
    let (title, own) = (escape(site.title()), href(&file));
    let mut out = format!(
        "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n<feed xmlns=\"http://www.w3.org/2005/Atom\">\n\
         <title>{title}: releases</title>\n<id>{}</id>\n<updated>{}</updated>\n\
         <author><name>{title}</name></author>\n<link rel=\"self\" href=\"{}\"/>\n<link href=\"{}\"/>\n",
        escape(&id(&own)),
        newest.map_or(UNDATED, Date::timestamp),
        escape(&own),
        escape(&href(&site.page(site.home()).address.url)),
    );
    for note in &notes {
        let mut link = href(&site.page(note.page).address.url);
        link.extend(note.id.map(|id| format!("#{}", url::encode_fragment(id))));
        let summary = note.description.map(|text| format!("<summary>{}</summary>", escape(text)));
        let _ = writeln!(
            out,
            "<entry><title>{}</title><id>{}</id><link href=\"{}\"/><updated>{}</updated>{}</entry>",
            escape(note.title),
            escape(&id(&link)),
            escape(&link),
            note.date.as_ref().map_or(UNDATED, Date::timestamp),
            summary.unwrap_or_default(),
        );
    }
    out + "</feed>\n"
}

/// One line of text. XML has no way to hold most control characters.
fn escape(text: &str) -> String {
    html::escape(text).replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}
