//! The `[files]` table: which files are pages, which are copied, and which stay private.

use serde::Deserialize;
use toml::Spanned;

use super::Mount;
use crate::url;

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Files {
    /// [`Patterns`](super::Patterns) of the files that are never published, even if a page refers to them.
    pub private: Vec<Spanned<String>>,
    /// The shortcodes and directives whose body is not published, unless the site defines them as components.
    pub private_calls: Vec<String>,
    /// Patterns of the files that are no pages, whatever their suffix.
    pub not_pages: Vec<Spanned<String>>,
    /// Patterns of the pages that the search index leaves out.
    pub unsearched: Vec<Spanned<String>>,
    /// The walk passes over each file or folder whose name starts with one of these.
    pub hidden: Vec<String>,
    /// Whether the walk passes over what Git ignores. By default it does if the site's folder is the content.
    pub hide_git_ignored: Option<bool>,
    /// A hidden file, or a picture outside the content, is published if a page refers to it.
    pub follow_references: bool,
    /// A plain link in reStructuredText is such a reference, as a picture or a download is.
    pub follow_rst_links: bool,
    /// Documents are published, and include each other, as if all lay at the top of the content folder.
    pub flat: bool,
    /// What the file of a page ends in, in place of `.html`.
    pub page_suffix: Option<PageSuffix>,
    /// A file that is no page is copied even if no page refers to it.
    pub copy_unused: bool,
    /// `SUMMARY.md` gives the navigation, and is no page.
    pub summary: bool,
    /// A document that a book includes is no page, and nor is an untitled one that a page includes.
    pub omit_included: bool,
    /// A document that `SUMMARY.md` does not list is left out, and the first that it lists is the front page too.
    pub listed_only: bool,
    /// The stems of the documents that stand for their folder if it has no `index`.
    pub folder_pages: Vec<String>,
    pub suffixes: Suffixes,
    /// Folders and files that are copied as they are, hidden names included. The first to have a name wins.
    #[serde(rename = "static")]
    pub copied: Vec<Mount>,
    /// The folders that hold translations, each named for its language.
    pub language_folders: Vec<String>,
}

/// The endings of the names of each markup's documents.
#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Suffixes {
    pub markdown: Vec<String>,
    pub asciidoc: Vec<String>,
    pub rst: Vec<String>,
    pub any_case: bool,
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PageSuffix(pub String);

impl TryFrom<String> for PageSuffix {
    type Error = &'static str;

    fn try_from(suffix: String) -> Result<Self, Self::Error> {
        let is_plain =
            suffix.starts_with('.') && suffix.chars().all(|c| c == '.' || c.is_ascii_alphanumeric());
        is_plain.then_some(PageSuffix(suffix)).ok_or("expected an ending such as `.htm`")
    }
}

impl Default for Files {
    fn default() -> Self {
        Files {
            private: Vec::new(),
            private_calls: Vec::new(),
            not_pages: Vec::new(),
            unsearched: Vec::new(),
            hidden: owned(&[".", "_"]),
            hide_git_ignored: None,
            follow_references: true,
            follow_rst_links: true,
            flat: false,
            page_suffix: None,
            copy_unused: true,
            summary: true,
            omit_included: true,
            listed_only: false,
            folder_pages: owned(&["readme", "_index"]),
            suffixes: Suffixes::default(),
            copied: Vec::new(),
            language_folders: Vec::new(),
        }
    }
}

impl Default for Suffixes {
    fn default() -> Self {
        Suffixes {
            markdown: owned(&[".md", ".markdown"]),
            asciidoc: owned(&[".adoc", ".asciidoc"]),
            rst: owned(&[".rst"]),
            any_case: true,
        }
    }
}

fn owned(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|text| text.to_string()).collect()
}

impl Files {
    /// Whether the last part of `name` starts as a hidden file's does.
    pub fn has_hidden_name(&self, name: &str) -> bool {
        self.hidden.iter().any(|start| url::name_of(name).starts_with(start))
    }

    /// The name of a document without the first of the `suffixes` that it has, or else without its extension.
    pub fn without_suffix<'a>(&self, name: &'a str) -> &'a str {
        let Suffixes { markdown, asciidoc, rst, .. } = &self.suffixes;
        let listed = markdown.iter().chain(asciidoc).chain(rst).find_map(|suffix| name.strip_suffix(suffix));
        listed.unwrap_or(&name[..name.len() - url::name_of(name).len() + url::stem_of(name).len()])
    }

    /// Whether the document `name` may stand for its folder. A stem that is listed in lower case matches in any.
    pub fn is_folder_page(&self, name: &str) -> bool {
        let stem = url::stem_of(name);
        let matches = |listed: &String| listed.bytes().eq(stem.bytes().map(|byte| byte.to_ascii_lowercase()));
        self.folder_pages.iter().any(|listed| listed == stem || matches(listed))
    }

    /// If a file lies in the folder of a translation: that folder, and the rest of its name.
    pub fn split_language<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        name.split_once('/').filter(|(first, _)| self.language_folders.iter().any(|folder| folder == first))
    }
}
