//! Rules that only an importer sets. Each is named for what it does, and not for the generator that asks for it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::resources::Collection;
use crate::diagnostic::Span;

/// The defaults are Bindery's own rules.
#[derive(Default)]
pub struct Conventions {
    /// Files whose names start with `_` are content like any other.
    pub publishes_underscored: bool,
    /// A document that `SUMMARY.md` does not list is left out, and the first that it lists is the front page too.
    pub publishes_listed_only: bool,
    /// A file that is no document is published only if a page refers to it.
    pub publishes_only_used_files: bool,
    /// A README is published under its own name, and not as its folder's page.
    pub readme_is_a_page: bool,
    /// Two documents may not define one label.
    pub labels_are_unique: bool,
    /// The name of a document that is the front page too, unless there is an `index` page.
    pub front_page: Option<String>,
    /// Folders whose files are copied as they are, each with its place in the site. The first to have a name wins.
    pub copied_folders: Vec<(PathBuf, String)>,
    /// Single files that are part of the content, by their names there.
    pub mounted_files: BTreeMap<String, PathBuf>,
    /// The files beside an `index` page are published beside it, wherever that is.
    pub bundles_files: bool,
    /// The folder in which preprocessors run, and the settings that they are given.
    pub preprocessor_context: Option<(PathBuf, toml::Table)>,

    pub heading_ids: HeadingIds,
    /// Without it, tabs have no ids.
    pub tab_ids: Option<TabIds>,
    /// Quotes are curled, and `--`, `---` and `...` become dashes and an ellipsis.
    pub smart_punctuation: bool,
    /// What stands for such a quote, dash or ellipsis, where the site wants another.
    pub punctuation: Vec<(char, String)>,
    /// Each term of a definition list gets an id, as each heading does.
    pub terms_have_ids: bool,
    /// A line `{.class #id}` gives attributes to the paragraph that it ends.
    pub block_attributes: bool,
    /// `:rocket:` is an emoji.
    pub emoji: bool,
    /// `$…$` holds no formula.
    pub dollars_are_text: bool,
    /// `$$…$$` holds a formula, but `$…$` does not.
    pub single_dollars_are_text: bool,
    /// A formula is written to pass through Markdown, which takes the backslash from `\_` and one from `\\`.
    pub escapes_in_math: bool,
    /// `\\( … \\)` and `\\[ … \\]` hold formulas.
    pub bracketed_math: bool,
    /// `\( … \)` and `\[ … \]` hold formulas.
    pub bare_bracketed_math: bool,
    /// By language, what starts a line of a listing that is hidden at first.
    pub hidden_line_marks: BTreeMap<String, String>,
    pub snippets: Snippets,
    /// What the `param` shortcode shows, by names in lower case with dots between them.
    pub parameters: BTreeMap<String, String>,

    /// It takes the place of `SUMMARY.md`, and of navigation by folders.
    pub navigation: Option<Vec<NavigationEntry>>,
    /// Files that resource ids name. The first is the site's own. Their navigation takes the place of `SUMMARY.md`.
    pub collections: Vec<Collection>,
    pub links_from_url: LinksFromUrl,
    /// A link in an included file starts from the page that includes it first.
    pub links_from_includer: bool,
    /// A link to `a.md` leads to whatever is published as `a.html`, such as a README or a redirect.
    pub links_swap_extension: bool,
    /// A link's label that nothing defines may be an id on any page.
    pub labels_name_ids: bool,
    /// A redirect from a page or id that still exists is ignored.
    pub ignores_needless_redirects: bool,
    /// A link to a source file may start from the top of the content, give the file's name alone, and differ in case.
    pub finds_pages_by_name: bool,
    /// Such a link may leave out the file's extension too.
    pub finds_pages_by_stem: bool,
    /// The folders that hold translations. Such a link in one of them starts from there first.
    pub language_folders: Vec<String>,
    /// A link that climbs above the site's root is a warning, and not an error.
    pub keeps_outside_links: bool,
    /// The sidebar numbers the list items of `SUMMARY.md`, as in "2.1."
    pub numbers_chapters: bool,
    /// `print.html` holds every page of the navigation.
    pub has_print_page: bool,
}

impl Conventions {
    /// If a file lies in the folder of a translation: that folder, which is named for its language, and the rest.
    pub fn split_language<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        name.split_once('/').filter(|(first, _)| self.language_folders.iter().any(|folder| folder == first))
    }
}

/// How the text of a heading becomes its id.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum HeadingIds {
    #[default]
    GitHub,
    /// mdBook's, which keeps any kind of numeral.
    Alphanumeric,
    /// Hugo's, which keeps no combining marks.
    LettersAndDigits,
    /// Like that, without accents or other scripts.
    AsciiLettersAndDigits,
    /// Blackfriday's: one hyphen stands for whatever lies between two words.
    Words,
    /// Python-Markdown's: accents and other scripts are dropped, and each run of gaps is one separator.
    Ascii { separator: String },
    /// Letters of any script are kept.
    Unicode { separator: String, keeps_case: bool, joins_gaps: bool },
}

/// How a tab gets its id.
pub enum TabIds {
    /// `__tabbed_2_1` is the first tab of the page's second set.
    Numbered,
    FromLabel {
        style: HeadingIds,
        /// With it, the id starts with that of the heading above, and this separator.
        after_heading: Option<String>,
    },
}

/// Where `--8<--` finds files.
#[derive(Default)]
pub struct Snippets {
    /// They are tried in order.
    pub folders: Vec<PathBuf>,
    /// Files that end every page, and where each was named.
    pub appended: Vec<(String, Span)>,
    /// A part of a file loses the indentation that its lines share.
    pub dedents: bool,
}

/// Which relative links are followed from the page's URL first, and only then from its source file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LinksFromUrl {
    #[default]
    None,
    WithoutExtension,
    /// All but those that name a source file.
    UnlessMarkup,
}

/// One line of the navigation, in reading order.
#[derive(Clone, Debug)]
pub struct NavigationEntry {
    /// Plain text. Where it is empty, the page's own title is shown.
    pub title: String,
    /// A URL from the top of the content, and where it was written.
    pub link: Option<(String, Span)>,
    /// A heading over the entries that follow it.
    pub is_part: bool,
    /// How many entries it lies under.
    pub depth: usize,
}
