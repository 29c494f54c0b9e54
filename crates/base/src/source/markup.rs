//! Telling a file's markup from its name.

use std::path::Path;

use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Markup {
    Markdown,
    AsciiDoc,
    Rst,
}

impl Markup {
    /// The markup that a file's extension usually stands for.
    pub fn of(path: &Path) -> Option<Markup> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Some(Markup::Markdown),
            "adoc" | "asciidoc" => Some(Markup::AsciiDoc),
            "rst" => Some(Markup::Rst),
            _ => None,
        }
    }

    /// The markup that the site's settings give to a file of this name.
    pub fn in_site(path: &Path, config: &Config) -> Option<Markup> {
        let (suffixes, name) = (&config.site.files.suffixes, path.as_os_str().as_encoded_bytes());
        let is_ending = |suffix: &String| {
            let ending = &name[name.len().saturating_sub(suffix.len())..];
            ending == suffix.as_bytes() || suffixes.any_case && ending.eq_ignore_ascii_case(suffix.as_bytes())
        };
        let markups = [
            (Markup::Markdown, &suffixes.markdown),
            (Markup::AsciiDoc, &suffixes.asciidoc),
            (Markup::Rst, &suffixes.rst),
            (Markup::Rst, &config.site.sphinx.suffixes),
        ];
        markups.into_iter().find(|(_, suffixes)| suffixes.iter().any(is_ending)).map(|(markup, _)| markup)
    }
}
