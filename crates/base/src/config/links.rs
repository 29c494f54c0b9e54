//! The `[links]` and `[navigation]` tables: how a link is looked up, and what leads from page to page.

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Links {
    /// The ways in which a relative link is looked up, in order.
    pub lookup: Vec<Lookup>,
    /// A link in an included file starts from the page that includes it first.
    pub from_includer: bool,
    /// A link to `a.md` leads to whatever is published as `a.html`, such as a README or a redirect.
    pub swap_extension: bool,
    /// A link's label that nothing defines may be an id on any page.
    pub labels_name_ids: bool,
    /// A link that finds no file or id may name a document or a symbol, as well as a label.
    pub any_name: bool,
    /// Two documents may not define one label.
    pub unique_labels: bool,
    /// A link that climbs above the site's root is a warning, and not an error.
    pub keep_outside: bool,
    /// A redirect from a page or id that still exists is ignored.
    pub ignore_needless_redirects: bool,
}

impl Default for Links {
    fn default() -> Self {
        Links {
            lookup: vec![Lookup::Source, Lookup::Url, Lookup::BasePath],
            from_includer: false,
            swap_extension: false,
            labels_name_ids: false,
            any_name: false,
            unique_labels: false,
            keep_outside: false,
            ignore_needless_redirects: false,
        }
    }
}

/// One way to read the path of a link.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Lookup {
    /// It starts from the file in which it is written.
    Source,
    /// It starts from the page's URL.
    Url,
    /// It starts from the page's URL, if it has no extension.
    UrlWithoutExtension,
    /// It starts from the page's URL, unless it names a source file.
    UrlUnlessSource,
    /// It starts with the path of `base-url`.
    BasePath,
    /// It is a source's name in any case: from the top of the content, or alone.
    Name,
    /// It is such a name without the extension.
    Stem,
    /// It climbs higher than the top of the host, where a browser stops.
    TopOfHost,
    /// It is written in a translation, and starts from the top of that.
    OwnLanguage,
    /// It is written in a translation, and names a file of the default language.
    DefaultLanguage,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Navigation {
    /// They take the place of `SUMMARY.md`, and of navigation by folders.
    pub items: Option<Vec<NavigationItem>>,
    /// The name of a document that is the front page too, unless there is an `index` page.
    pub front_page: Option<String>,
    /// The sidebar numbers its items, as in "2.1."
    pub numbered: bool,
    /// `print.html` holds every page of the navigation.
    pub print_page: bool,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NavigationItem {
    /// Plain text. Where it is empty, the page's own title is shown.
    pub title: String,
    /// A URL from the top of the content.
    pub link: Option<Spanned<String>>,
    pub items: Vec<NavigationItem>,
}

impl Navigation {
    /// Every item in reading order, with the number of items that it lies under.
    pub fn all_items(&self) -> Vec<(usize, &NavigationItem)> {
        let mut pending: Vec<_> = self.items.iter().flatten().rev().map(|item| (0, item)).collect();
        let mut all = Vec::new();
        while let Some((depth, item)) = pending.pop() {
            pending.extend(item.items.iter().rev().map(|item| (depth + 1, item)));
            all.push((depth, item));
        }
        all
    }
}
