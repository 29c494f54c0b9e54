//! The sitemap. One that would exceed the limits of sitemaps.org is an index of several.

use super::theme::{absolute_base, crawled_pages, published_url};
use bindery_base::html::escape;
use bindery_link::{PageId, Site};

const FILE: &str = "sitemap.xml";
const MOST_URLS: usize = 50_000;

/// Each file's name and its number, which is 0 for `sitemap.xml`. None without a host, since its URLs need one.
pub fn files(site: &Site) -> impl Iterator<Item = (String, usize)> + use<> {
    let count = absolute_base(site).map_or(0, |_| 1 + parts(mapped_pages(site).count()));
    (0..count).map(|number| (name(number), number))
}

/// The number of the file of this name, if the site has it.
pub fn number(site: &Site, name: &str) -> Option<usize> {
    name.starts_with("sitemap").then(|| files(site).find(|file| file.0 == name))?.map(|file| file.1)
}

pub fn render(site: &Site, number: usize) -> String {
    let mut urls: Vec<String> = mapped_pages(site).map(|page| published_url(site, page)).collect();
    urls.sort_unstable();
    text(absolute_base(site).unwrap_or_default(), &urls, number)
}

fn mapped_pages(site: &Site) -> impl Iterator<Item = PageId> {
    crawled_pages(site).filter(|&page| !site.unit(page).meta.is_unmapped)
}

/// How many files the index lists; 0 if `sitemap.xml` holds every URL itself.
fn parts(urls: usize) -> usize {
    if urls > MOST_URLS { urls.div_ceil(MOST_URLS) } else { 0 }
}

fn name(number: usize) -> String {
    if number == 0 { FILE.into() } else { format!("sitemap-{number}.xml") }
}

fn text(base: &str, urls: &[String], number: usize) -> String {
    let parts: Vec<String> = (1..=parts(urls.len())).map(|part| format!("{base}{}", name(part))).collect();
    let (list, item, urls) = match number {
        0 if parts.is_empty() => ("urlset", "url", urls),
        0 => ("sitemapindex", "sitemap", &parts[..]),
        _ => ("urlset", "url", urls.chunks(MOST_URLS).nth(number - 1).unwrap_or_default()),
    };
    let entry =
        |url: &String| format!("<{item}><loc>{}</loc></{item}>\n", escape(url).replace('\'', "&apos;"));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <{list} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n{}</{list}>\n",
        String::from_iter(urls.iter().map(entry))
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_fifty_thousand_urls_are_split() {
        let urls = Vec::from_iter((0..=MOST_URLS).map(|number| format!("https://e.org/{number}")));
        let count = |urls, number| text("https://e.org/", urls, number).matches("<url>").count();
        assert_eq!((parts(MOST_URLS), count(&urls[1..], 0)), (0, MOST_URLS));
        assert_eq!([0, 1, 2].map(|number| count(&urls, number)), [0, MOST_URLS, 1]);
        assert!(text("https://e.org/", &urls, 0).ends_with(
            "<sitemap><loc>https://e.org/sitemap-1.xml</loc></sitemap>\n\
             <sitemap><loc>https://e.org/sitemap-2.xml</loc></sitemap>\n</sitemapindex>\n"
        ));
    }
}
