//! Taxonomies, such as `tags`: the terms that a page has, and where the lists of those are published.

use super::{Kind, Page, field, items, scalar, value};

use bindery_base::config::UrlStyle;
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::{ListPage, Meta, Term};

impl Page<'_> {
    pub fn terms(&self, meta: &Meta, style: UrlStyle) -> Vec<Term> {
        let mut terms = Vec::new();
        for name in &self.rules.taxonomies {
            let of_parameters = value(meta, "params").and_then(|parameters| field(parameters, name));
            let Some(written) = of_parameters.or(value(meta, name)) else { continue };
            let taxonomy = self.list_page(Kind::Taxonomy, name, &capitalize(name), style);
            for term in items(written).iter().filter_map(scalar) {
                let page = self.list_page(Kind::Term, &url::join(name, &term), &term, style);
                terms.extend(page.map(|page| Term { page, taxonomy: taxonomy.clone() }));
            }
        }
        terms
    }

    /// The list at `path` in this page's language, unless it is withheld or its name makes no URL.
    fn list_page(&self, kind: Kind, path: &str, title: &str, style: UrlStyle) -> Option<ListPage> {
        let list = Page { kind, path, ..*self };
        let mut meta = Meta { title: Some(title_case(title)), ..Meta::default() };
        self.rules.cascade.pass_to(&list, &self.rules.language, &mut meta.values);
        let status = list.status(&meta).ok().filter(|status| status.is_rendered)?;
        let (url, path) = (list.url(&meta, &status, style), self.rules.sanitized(&list.key()));
        let is_sound =
            path.split('/').all(|part| !part.is_empty() && !part.starts_with('.')) && !url.contains("/.");
        let path = url::join(self.language_folder, &path) + "/index.html";
        is_sound.then(|| ListPage { title: title.to_owned(), path, url })
    }
}

/// As in the style of the Associated Press, which Hugo gives to the titles of terms.
fn title_case(text: &str) -> String {
    const SMALL: &str = "a an and as at but by en for if in nor of on or per the to vs via v";
    let words = Vec::from_iter(text.split_inclusive([' ', '-']));
    let cased = words.iter().enumerate().map(|(at, word)| {
        let is_small = SMALL.split(' ').any(|small| word.strip_suffix(' ') == Some(small));
        if is_small && at > 0 { word.to_string() } else { capitalize(word) }
    });
    cased.collect()
}
