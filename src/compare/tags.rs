//! What HTML tags mean for a reading, in another generator's page and in an author's own HTML alike.

use super::reading::{Recorder, Setting};
use bindery_model::raw_html;

/// Browsers nest elements no deeper than this.
const DEEPEST: usize = 512;

/// A start tag.
#[derive(Default)]
pub struct Tag {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub is_self_closing: bool,
}

impl Tag {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| &*attribute.1)
    }

    /// The words of an attribute, such as `class`.
    pub fn words(&self, name: &str) -> impl Iterator<Item = &str> {
        self.get(name).unwrap_or("").split_ascii_whitespace()
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.words("class").any(|own| own == class)
    }

    /// Whether it is the label of a tab.
    fn is_tab(&self) -> bool {
        self.get("role") == Some("tab")
    }

    /// The setting of the text within the element, by what HTML and the common themes call things.
    #[rustfmt::skip]
    pub fn setting(&self, mut setting: Setting) -> Setting {
        match &*self.name {
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "h7" => setting.is_heading = true,
            "pre" => setting.is_code = true,
            "caption" | "figcaption" | "label" => setting.floats = true,
            "button" if self.is_tab() => setting.floats = true,
            "nav" | "footer" | "form" | "noscript" | "video" | "audio" => setting.is_supplied = true,
            "title" | "script" | "style" | "template" | "svg" | "math" | "button" | "select" => setting.is_unseen = true,
            _ => {}
        }
        let id = self.get("id").filter(|_| self.name == "div");
        for name in self.words("class").chain(self.get("role")).chain(id) {
            match name {
                "headerlink" | "hash-link" | "linenos" | "lineno" | "lnt" | "ln" | "boring" | "conum" | "eqno"
                | "footnote-ref" | "footnote-reference" | "footnote-backref" | "footnote-definition-label"
                | "doc-noteref"  | "fn-backref" | "backrefs" | "viewcode-link" | "katex"
                | "icon" | "book-icon" | "toggler" | "md-content__button" | "sr-only" | "visually-hidden" => setting.is_unseen = true,
                "footnote" | "footnotes" | "footnote-definition" | "title" | "caption" | "code-block-caption"
                | "filename" | "tabs-list" | "tablist" => setting.floats = true,
                "navigation" | "search" | "contentinfo" | "toc" | "breadcrumb" | "breadcrumbs" | "pagination"
                | "byline" | "td-byline" | "md-source-file" | "md-tags" | "taxonomy" | "post-tags" | "page-terms" | "td-page-meta__lastmod" | "section-index" | "footer" => {
                    setting.is_supplied = true
                }
                _ => {}
            }
        }
        // As a class, this word is Asciidoctor's for the name of a menu.
        setting.is_supplied |= self.get("role") == Some("menu");
        // Hugo marks line numbers in this way when it writes no classes.
        setting.is_unseen |= setting.is_code && self.get("style").is_some_and(|it| it.contains("user-select:none"));
        setting
    }
}

/// The URL in the `content` of a refreshing `<meta>` tag.
pub fn refresh_url(content: &str) -> Option<&str> {
    Some(content.split_once('=')?.1.trim_matches(['\'', '"', ' ']))
}

#[rustfmt::skip]
fn is_block(name: &str) -> bool {
    matches!(
        name,
        "p" | "div" | "li" | "dt" | "dd" | "td" | "th" | "tr" | "pre" | "h1" | "h2" | "h3" | "h4" | "h5" | "h6" | "h7"
        | "ul" | "ol" | "dl" | "table" | "caption" | "figure" | "figcaption" | "blockquote" | "details" | "summary"
        | "label" | "section" | "article" | "main" | "aside" | "nav" | "header" | "footer" | "form" | "hr" | "body"
        | "noscript" | "center"
    )
}

/// The open elements, each with the setting around it and where it starts in its passage.
#[derive(Default)]
pub struct OpenTags(Vec<(Tag, Setting, usize)>);

impl OpenTags {
    pub fn depth(&self) -> usize {
        self.0.len()
    }

    /// The open elements, from the innermost.
    pub fn enclosing(&self) -> impl Iterator<Item = &Tag> {
        self.0.iter().rev().map(|open| &open.0)
    }

    /// Ends what the tag ends, before it starts. Minified pages leave those end tags out.
    pub fn make_way(&mut self, tag: &Tag, out: &mut Recorder) {
        while self.enclosing().next().is_some_and(|open| match &*open.name {
            "p" => is_block(&tag.name) && tag.name != "label",
            "li" | "tr" => tag.name == open.name,
            "dt" | "dd" => matches!(&*tag.name, "dt" | "dd"),
            "td" | "th" => matches!(&*tag.name, "td" | "th" | "tr"),
            _ => false,
        }) {
            self.close_to(self.depth() - 1, out);
        }
        if (is_block(&tag.name) || tag.is_tab()) && !out.setting.is_unseen {
            if out.setting.is_code { out.text("\n") } else { out.end_passage() }
        }
    }

    /// Starts an element, after [`OpenTags::make_way`]. With `is_unseen`, its text is left out.
    pub fn start(&mut self, tag: Tag, is_unseen: bool, out: &mut Recorder) {
        let around = out.setting;
        out.setting = tag.setting(Setting { is_unseen: around.is_unseen || is_unseen, ..around });
        let is_beside_heading = || {
            around.is_heading
                || tag.words("class").any(|class| class.ends_with("anchor") || class == "header")
        };
        let is_permalink = |href: &str| {
            href.starts_with('#') && is_beside_heading()
                || href.starts_with("#__codeline")
                || href.starts_with("#td-block-")
        };
        match (&*tag.name, tag.get("href"), tag.get("src")) {
            ("br", ..) => out.text("\n"),
            ("a", ..) if tag.has_class("image-reference") || tag.get("role") == Some("doc-backlink") => {}
            // The PyData theme shortens a bare URL of GitHub's.
            ("a", Some(href), _) if tag.has_class("github") && tag.has_class("reference") => {
                out.link(href, false);
                out.text(href);
                out.setting.is_unseen = true;
            }
            ("a", Some(href), _) if !is_permalink(href) => out.link(href, false),
            ("img", ..) if ["emoji", "twemoji", "gemoji", "emojione"].iter().any(|it| tag.has_class(it)) => {
                out.text(tag.get("alt").unwrap_or(""))
            }
            ("img", ..) if tag.has_class("math") => out.current.has_drawn_formula = true,
            ("img" | "video" | "audio" | "source" | "iframe" | "embed", _, Some(src)) => out.link(src, true),
            ("object", ..) => tag.get("data").into_iter().for_each(|data| out.link(data, true)),
            _ => {}
        }
        if tag.is_self_closing || raw_html::is_void(&tag.name) || self.depth() >= DEEPEST {
            out.setting = around;
        } else {
            self.0.push((tag, around, out.current.text.len()));
        }
    }

    pub fn end(&mut self, name: &str, out: &mut Recorder) {
        if let Some(depth) = self.0.iter().rposition(|open| open.0.name == name) {
            self.close_to(depth, out);
        }
    }

    /// Ends all but the outermost `depth` elements.
    pub fn close_to(&mut self, depth: usize, out: &mut Recorder) {
        for (tag, around, start) in self.0.drain(depth.min(self.0.len())..).rev() {
            if is_block(&tag.name) && !around.is_unseen && !around.is_code {
                out.end_passage();
            }
            // A heading's link to itself is often a mere sign after the words.
            let inside = out.current.text.get(start..).filter(|_| tag.name == "a" && around.is_heading);
            if inside.is_some_and(|text| matches!(text.trim(), "#" | "§")) {
                out.current.text.truncate(start);
            }
            out.setting = around;
        }
    }
}
