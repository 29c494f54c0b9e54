//! The `[markdown]` table: the details of syntax, and the ids that headings and tabs get.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Markdown {
    pub heading_ids: IdStyle,
    /// How tabs get ids. Without it, tabs have no ids.
    pub tab_ids: Option<TabIds>,
    /// Each term of a definition list gets an id, as each heading does.
    pub term_ids: bool,
    /// Quotes are curled, and `--`, `---` and `...` become dashes and an ellipsis.
    pub smart_punctuation: bool,
    /// What stands for such a quote, dash or ellipsis, where the site wants another.
    pub punctuation: BTreeMap<char, String>,
    /// A line `{.class #id}` gives attributes to the paragraph that it ends.
    pub block_attributes: bool,
    /// A paragraph or quote that starts with a word in capitals and a colon, as `NOTE:`, is an admonition.
    pub callouts: bool,
    /// `:rocket:` is an emoji.
    pub emoji: bool,
    /// The marks of the MkDocs dialect that are only text, such as `=` for `==marked==`.
    pub plain_marks: Vec<char>,
    /// Where the site's own icons lie. `:chips-arm:` shows `chips-arm.svg` or `chips/arm.svg`.
    pub icon_folders: Vec<String>,
    /// The `description` in a page's front matter is Markdown, and is shown below the title.
    pub lead: bool,
    /// The names of the folders whose pages show the `date` and `author` of their front matter.
    pub dated_folders: Vec<String>,
    /// The URL of the repository that `#12` is an issue of. `@name` is then a user of the same site.
    pub short_links: Option<String>,
    /// The bare URL of an issue, commit, repository or person on GitHub is shown by its short name.
    pub short_urls: bool,
    /// The marks that open a formula.
    pub math: Vec<MathMark>,
    /// A formula is written to pass through Markdown, which takes the backslash from `\_` and one from `\\`.
    pub escaped_math: bool,
    /// Without it, the author's HTML is left out of the page, comments included.
    pub raw_html: bool,
    /// Lines of `Key: value` at the top of a page are front matter, even with no `---` around them.
    pub bare_front_matter: bool,
    /// By language, what starts a line of a listing that is hidden at first.
    pub hidden_lines: BTreeMap<String, String>,
    pub snippets: Snippets,
    /// What the `param` shortcode shows, by names in lower case with dots between them.
    pub parameters: BTreeMap<String, String>,
}

impl Default for Markdown {
    fn default() -> Self {
        Markdown {
            heading_ids: IdStyle::default(),
            tab_ids: None,
            term_ids: false,
            smart_punctuation: false,
            punctuation: BTreeMap::new(),
            block_attributes: false,
            callouts: false,
            emoji: false,
            plain_marks: Vec::new(),
            icon_folders: Vec::new(),
            lead: false,
            dated_folders: Vec::new(),
            short_links: None,
            short_urls: false,
            math: vec![MathMark::Dollar, MathMark::TwoDollars],
            escaped_math: false,
            raw_html: true,
            bare_front_matter: false,
            hidden_lines: BTreeMap::new(),
            snippets: Snippets::default(),
            parameters: BTreeMap::new(),
        }
    }
}

impl Markdown {
    pub fn has_math(&self, mark: MathMark) -> bool {
        self.math.contains(&mark)
    }

    /// Whether `$` or `$$` opens a formula.
    pub fn has_dollar_math(&self) -> bool {
        self.has_math(MathMark::Dollar) || self.has_math(MathMark::TwoDollars)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum MathMark {
    #[serde(rename = "$")]
    Dollar,
    #[serde(rename = "$$")]
    TwoDollars,
    /// `\( … \)` and `\[ … \]`
    #[serde(rename = r"\(")]
    Bracket,
    /// `\\( … \\)` and `\\[ … \\]`
    #[serde(rename = r"\\(")]
    EscapedBracket,
}

/// How the text of a heading or of a tab's label becomes its id.
#[derive(Clone, Debug, Deserialize, PartialEq)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct IdStyle {
    pub style: Slug,
    /// What stands between words, in the styles of Python-Markdown and its extensions.
    pub separator: String,
}

impl Default for IdStyle {
    fn default() -> Self {
        IdStyle { style: Slug::Github, separator: "-".into() }
    }
}

/// Each is named for the program whose ids it gives.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Slug {
    Github,
    /// It keeps any kind of numeral.
    Mdbook,
    /// It keeps no combining marks. As in the next two, the description of a picture counts.
    Hugo,
    /// It keeps no accents or other scripts.
    HugoAscii,
    /// One hyphen stands for whatever lies between two words.
    Blackfriday,
    /// Accents and other scripts are dropped, and each run of gaps is one separator.
    Python,
    /// Letters of any script are kept, and each run of gaps is one separator.
    PythonUnicode,
    /// Letters of any script are kept, and each space is a separator.
    Pymdownx,
    /// Capitals are kept too.
    PymdownxCased,
}

/// How a tab gets its id.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct TabIds {
    /// How a tab's label becomes its id. Without it, tabs are numbered: `__tabbed_2_1` is the first tab of the
    /// page's second set.
    pub from_label: Option<IdStyle>,
    /// An id from a label starts with that of the heading above.
    pub after_heading: bool,
}

/// Where `--8<--` finds files.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Snippets {
    /// `--8<--` is only text, and includes nothing.
    pub off: bool,
    /// They are tried in order. With none, the site's folder is.
    pub folders: Vec<String>,
    /// The files that end every page.
    pub append: Vec<Spanned<String>>,
    /// A part of a file loses the indentation that its lines share.
    pub dedent: bool,
}
