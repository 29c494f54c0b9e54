//! Which files of Hugo's content are pages, and where each is published.

use std::collections::BTreeSet;

use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cascade;
use super::permalinks::{Page, Permalinks};
use super::schedule::Schedule;
use super::taxonomies::Taxonomies;
use crate::Publishing;
use crate::publishing::{as_markdown, is_true, text, value};
use bindery_base::config::{Config, UrlStyle};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::site_path;
use bindery_base::source::{ContentFile, ContentTree, Reader};
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::{Document, Meta, front_matter};

pub struct Pages {
    /// The default one is first.
    pub languages: Vec<Language>,
    /// Of a file's absolute path.
    pub ignored: Vec<Regex>,
    pub permalinks: Permalinks,
    pub keeps_case: bool,
    pub publishes_drafts: bool,
    pub schedule: Schedule,
    /// That of the settings.
    pub cascade: Vec<cascade::Rule>,
    pub taxonomies: Taxonomies,
    pub ugly_sections: Vec<String>,
}

pub struct Language {
    pub code: String,
    /// The folder of the site that holds its documents.
    pub folder: String,
    /// The folder under which they are published.
    pub url: String,
    pub is_published: bool,
}

impl Publishing for Pages {
    fn choose(&self, content: &mut ContentTree, reader: &Reader, _: &Config) {
        let is_kept = |file: &ContentFile| {
            let (name, path) = (url::name_of(&file.name), file.path.to_string_lossy());
            !name.starts_with('#')
                && !name.ends_with('~')
                && !self.ignored.iter().any(|pattern| pattern.is_match(&path))
        };
        content.assets.retain(is_kept);
        content.documents.retain(is_kept);
        // Of the files that mounts put in one place, the first hides the others.
        for files in [&mut content.documents, &mut content.assets] {
            files.dedup_by(|later, first| later.name == first.name);
        }
        let has_front_matter = |file: &mut ContentFile| {
            let is_front = |text: &str| text.starts_with("---") || text.starts_with("+++");
            file.name.ends_with(".html")
                && reader.read(&file.path).is_ok_and(|source| is_front(source.text.trim_start()))
        };
        content.documents.extend(content.assets.extract_if(.., has_front_matter));
        content.documents.retain_mut(|file| self.sort_into_language(file));

        // The other documents of a leaf bundle are its resources, and no pages.
        let indexes = content.documents.iter().filter(|file| stem(&file.name) == "index");
        let bundles = indexes.map(|file| url::folder_of(&file.name));
        let bundles: FxHashSet<String> = bundles
            .filter(|folder| !self.split(&url::join(folder, "")).1.is_empty())
            .map(String::from)
            .collect();
        content.documents.retain(|file| {
            let mut above = folders_above(&file.name).skip(usize::from(stem(&file.name) == "index"));
            !above.any(|folder| bundles.contains(folder))
        });
        report_unbuilt(content, &bundles);
        self.pass_down(content, reader);
        self.add_section_pages(content);
    }

    fn place(&self, name: &str, source: &Span, document: &mut Document, config: &Config) -> bool {
        let meta = &mut document.meta;
        if self.is_unpublished(meta) {
            return false;
        }
        meta.weight = meta.weight.filter(|&weight| weight != 0.0);

        let (language, name) = self.split(name);
        meta.terms = self.terms(meta, language, config.site.url_style);
        let mut sections: Vec<&str> = url::folder_of(name).split_terminator('/').collect();
        let is_home = sections.is_empty() && matches!(stem(name), "index" | "_index");
        let is_section = is_home || stem(name) == "_index";
        let name = match stem(name) {
            _ if is_section => sections.last().copied().unwrap_or(""),
            "index" => sections.pop().unwrap_or(""),
            stem => stem,
        };
        let in_ugly_section =
            sections.first().is_some_and(|first| self.ugly_sections.contains(&first.to_lowercase()));
        let is_ugly = config.site.url_style == UrlStyle::Html || in_ugly_section;
        let page = Page { sections, name, is_section, meta };
        let (path, span) = match &meta.url {
            Some((written, span)) if !is_home => {
                let path = page.expand(written);
                let start = if path.starts_with('/') { "" } else { &language.url };
                let slash = if path.contains('.') || path.ends_with('/') { "" } else { "/" };
                (format!("{start}/{}{slash}", path.trim_start_matches('/')), span.clone())
            }
            _ => {
                let ending = if is_ugly && !is_section { ".html" } else { "/" };
                let path = self.sanitized(&format!("{}/{}", language.url, self.path_of(&page)));
                (url::encode_path(path.trim_end_matches('/')).into_owned() + ending, source.slice(0..0))
            }
        };
        // With two slashes in front it would name a host.
        let path = format!("/{}", path.trim_start_matches('/'));
        let parent = url::folder_of(path.trim_end_matches('/'));
        for (alias, _) in meta.aliases.iter_mut().filter(|(alias, _)| !url::is_absolute(alias)) {
            let Some(whole) = site_path(parent, alias) else { continue };
            let is_within = language.url.is_empty() || whole.split('/').next() == Some(&language.url);
            let whole = if is_within { whole } else { url::join(&language.url, &whole) };
            let ending = if whole.ends_with(".html") {
                ""
            } else if is_ugly {
                ".html"
            } else {
                "/"
            };
            *alias = format!("/{whole}{ending}");
        }
        let mut seen = FxHashSet::from_iter([path.clone()]);
        meta.aliases.retain(|(alias, _)| seen.insert(alias.clone()));
        meta.url = Some((path, span));
        true
    }
}

impl Pages {
    fn is_unpublished(&self, meta: &Meta) -> bool {
        let rendering = value(meta, "build").or(value(meta, "_build")).and_then(|build| build.get("render"));
        let is_unrendered =
            rendering.is_some_and(|render| *render == false || render == "never" || render == "link");
        is_true(meta, "draft") && !self.publishes_drafts
            || is_true(meta, "headless")
            || is_unrendered
            || self.schedule.excludes(meta)
    }

    /// Adds to the front matter of each page what the sections above it, and the settings, pass down.
    fn pass_down(&self, content: &mut ContentTree, reader: &Reader) {
        // A file that cannot be read is reported when it is compiled.
        let read = |file: &ContentFile| reader.read(&file.path).ok().map(|source| Span::whole(&source));
        let mut of_sections = FxHashMap::default();
        for file in content.documents.iter().filter(|file| stem(&file.name) == "_index") {
            let Some(source) = read(file) else { continue };
            match value(&front_matter::split(&source).meta, "cascade").map(cascade::rules) {
                Some(Ok(rules)) => drop(of_sections.insert(url::folder_of(&file.name), rules)),
                Some(Err(error)) => content.diagnostics.push(Diagnostic::new(
                    Code::FrontMatter,
                    source.slice(0..0),
                    error.to_string(),
                )),
                None => {}
            }
        }
        if self.cascade.is_empty() && of_sections.values().all(Vec::is_empty) {
            return;
        }
        let rewritten = content.documents.par_iter().filter_map(|file| {
            let (language, name) = self.split(&file.name);
            let (kind, path) = match (url::folder_of(name), stem(name)) {
                ("", "_index" | "index") => ("home", String::new()),
                (folder, "_index") => ("section", folder.to_owned()),
                (folder, "index") => ("page", folder.to_owned()),
                (folder, stem) => ("page", url::join(folder, stem)),
            };
            let folders = folders_above(&file.name).chain(language.folder.is_empty().then_some(""));
            let rules = folders.filter_map(|folder| of_sections.get(folder)).flatten().chain(&self.cascade);
            let values = cascade::inherited(rules, [&format!("/{path}"), kind, &language.code]);
            let source = (!values.is_empty()).then(|| read(file))??;
            Some((file.path.clone(), cascade::with_values(&source, values)?))
        });
        for (path, text) in rewritten.collect::<Vec<_>>() {
            content.rewrite(&path, text);
        }
    }

    /// Moves `a.fr.md` to `fr/a.md`, and says whether its language is published.
    fn sort_into_language(&self, file: &mut ContentFile) -> bool {
        let named = file.name.rsplit_once('.').and_then(|(stem, extension)| {
            let (bare, code) = stem.rsplit_once('.')?;
            let language = self.languages.iter().find(|language| language.code.eq_ignore_ascii_case(code))?;
            Some(url::join(&language.folder, &format!("{}.{extension}", self.split(bare).1)))
        });
        file.name = named.unwrap_or(std::mem::take(&mut file.name));
        self.split(&file.name).0.is_published
    }

    /// The language of a document, and its name within that.
    fn split<'a>(&self, name: &'a str) -> (&Language, &'a str) {
        let mut others = self.languages[1..].iter();
        let found = others
            .find_map(|language| Some((language, name.strip_prefix(&language.folder)?.strip_prefix('/')?)));
        found.unwrap_or((&self.languages[0], name))
    }

    /// Each folder at the top is a section, and has a page that lists it even if it has no `_index.md`.
    fn add_section_pages(&self, content: &mut ContentTree) {
        let section_of = |file: &ContentFile| {
            let (language, name) = self.split(&file.name);
            Some(url::join(&language.folder, name.split_once('/')?.0))
        };
        let mut sections: BTreeSet<String> = content.documents.iter().filter_map(section_of).collect();
        for file in &content.documents {
            let own = url::join(url::folder_of(&file.name), stem(&file.name));
            sections.remove(if matches!(stem(&file.name), "index" | "_index") {
                url::folder_of(&file.name)
            } else {
                &own
            });
        }
        for section in sections {
            let title = capitalize(url::name_of(&section));
            content.add_generated(&url::join(&section, "_index.md"), &format!("# {}\n", as_markdown(&title)));
        }
    }

    fn path_of(&self, page: &Page) -> String {
        let kind = if page.is_section { "section" } else { "page" };
        let by_pattern = self.permalinks.path_of(page, kind).filter(|_| !page.name.is_empty());
        by_pattern.unwrap_or_else(|| match (page.sections.join("/"), page.is_section) {
            (folder, true) => folder,
            (folder, false) => url::join(&folder, &text(page.meta, "slug").unwrap_or(page.name.to_owned())),
        })
    }

    /// Keeps the characters that Hugo allows in a path, with a hyphen for each gap between words.
    pub fn sanitized(&self, path: &str) -> String {
        let mut kept = String::with_capacity(path.len());
        let mut is_after_gap = false;
        for c in path.chars() {
            if c.is_alphanumeric() || "./_+~-@#".contains(c) {
                if std::mem::take(&mut is_after_gap) && c != '-' && !kept.ends_with('-') {
                    kept.push('-');
                }
                kept.push(c);
            }
            is_after_gap |= c.is_whitespace();
        }
        if self.keeps_case { kept } else { kept.to_lowercase() }
    }
}

/// Warns of the files that Hugo makes pages of, and Bindery does not.
fn report_unbuilt(content: &mut ContentTree, bundles: &FxHashSet<String>) {
    let is_content = |file: &ContentFile| file.path.starts_with(&content.roots[0].path);
    let is_resource = |file: &ContentFile| folders_above(&file.name).any(|folder| bundles.contains(folder));
    let mut has_met_html = false;
    for file in content.assets.iter().filter(|file| is_content(file) && !is_resource(file)) {
        let message = match file.name.rsplit_once('.') {
            // They come in hundreds, as a generated reference.
            Some((_, "html")) if !std::mem::replace(&mut has_met_html, true) => {
                "HTML files with no front matter, such as this one, are copied, so their URLs may differ from Hugo's"
            }
            Some((_, "gotmpl")) => "this content adapter is not run, so the pages that it adds are missing",
            Some((_, "org" | "pdc" | "pandoc" | "rst")) => {
                "this format is not read here, so the file is copied and has no page"
            }
            _ => continue,
        };
        content.diagnostics.push(Diagnostic::new(Code::Unsupported, Span::of_path(&file.path), message));
    }
}

fn stem(name: &str) -> &str {
    let name = url::name_of(name);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// Nearest first.
fn folders_above(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices('/').map(|(slash, _)| &name[..slash])
}
