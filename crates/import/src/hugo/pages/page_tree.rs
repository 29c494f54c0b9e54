//! What pages decide for one another: bundles, sections and cascades.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Map;

use super::cascade::{self, Cascade};
use super::permalinks::SECTION;
use super::{Kind, Page, Pages, folders_above, key_of, value};
use crate::publishing::as_markdown;
use bindery_base::config::Config;
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::source::{ContentFile, ContentTree, Markup, Reader};
use bindery_base::text::capitalize;
use bindery_base::url;
use bindery_model::front_matter::{self, FrontMatter};

pub(super) struct PageTree<'a> {
    pub pages: &'a Pages,
    pub content: &'a mut ContentTree,
    reader: &'a Reader<'a>,
    pub config: &'a Config,
}

impl Pages {
    /// Settles the documents of the content, and has its files follow their pages. `copies` are the static files.
    pub(super) fn arrange(
        &self,
        content: &mut ContentTree,
        copies: Vec<ContentFile>,
        reader: &Reader,
        config: &Config,
    ) {
        let mut tree = PageTree { pages: self, content, reader, config };
        tree.drop_parts_of_bundles();
        let generated = tree.add_missing_sections();
        tree.pass_down();
        tree.move_files(&generated);
        tree.drop_unread_formats();
        content.assets.extend(copies);
        content.sort();
        content.assets.dedup_by(|later, first| later.name == first.name);
        // The linker makes a missing front page, and a file that an author wrote wins over a page that has no text.
        let assets = &content.assets;
        content.documents.retain(|file| {
            let page = self.page(&file.name);
            let url =
                || url::join(&url::join(&page.rules.folder, &page.key()), "index.html").replace("//", "/");
            let is_taken = |url: String| {
                url == "index.html" || assets.binary_search_by(|file| file.name.cmp(&url)).is_ok()
            };
            !(generated.contains_key(&file.name) && is_taken(url()))
        });
    }
}

impl PageTree<'_> {
    /// The text that is compiled for a document. A file that cannot be read is reported when it is compiled.
    pub fn read(&self, file: &ContentFile) -> Option<(Span, FrontMatter)> {
        let text =
            self.content.rewritten.get(&file.path).cloned().or_else(|| self.reader.read(&file.path).ok())?;
        let source = Span::whole(&text);
        let front = front_matter::split_page(&source, self.config);
        Some((source, front))
    }

    /// The other documents of a leaf bundle are parts of its page in every language, and no pages.
    fn drop_parts_of_bundles(&mut self) {
        let (pages, content) = (self.pages, &mut *self.content);
        let is_leaf = |file: &ContentFile| url::stem_of(&file.name).eq_ignore_ascii_case("index");
        let leaves = content.documents.iter().filter(|file| is_leaf(file));
        let bundles: FxHashMap<String, _> =
            leaves.map(|file| (pages.page(&file.name).key(), file.path.clone())).collect();
        let count = content.documents.len();
        content.documents.retain(|file| {
            let name = key_of(pages.split(&file.name).2);
            !folders_above(&name).skip(usize::from(is_leaf(file))).any(|folder| bundles.contains_key(folder))
        });
        if let Some(path) = bundles.get("").filter(|_| content.documents.len() < count) {
            let message = "this file makes the whole content one bundle, so no other file is a page";
            let warning = Diagnostic::new(Code::Unsupported, Span::of_path(path), message);
            content.diagnostics.push(warning.with_help("name it `_index`".to_owned()));
        }
    }

    /// Each language has a front page, and each folder at the top is a section, even with no `_index.md`. Returns
    /// the names of the pages that are added, each with whether it owns the files below it.
    fn add_missing_sections(&mut self) -> FxHashMap<String, bool> {
        let pages = Vec::from_iter(self.content.documents.iter().map(|file| self.pages.page(&file.name)));
        let published = self.pages.languages.iter().filter(|rules| !rules.kinds.is_empty());
        let homes = published.map(|rules| (rules, ""));
        let sections = pages.iter().filter(|page| !page.rules.taxonomies.contains(&key_of(page.section())));
        let mut missing = BTreeMap::new();
        for (rules, section) in homes.chain(sections.map(|page| (page.rules, page.section()))) {
            missing.entry((key_of(section), &rules.language)).or_insert((rules, section));
        }
        for page in pages.iter().filter(|page| !page.path.contains('/')) {
            missing.remove(&(page.key(), &page.rules.language));
        }
        // Where only some languages have written a page, Hugo hands out its files before it adds the others.
        let written: FxHashSet<String> =
            pages.iter().filter(|page| !page.path.contains('/')).map(Page::key).collect();
        let mut generated = Vec::new();
        for ((key, _), (rules, section)) in missing {
            let title = if section.is_empty() {
                self.config.title().unwrap_or("Contents").into()
            } else {
                capitalize(section)
            };
            let has_files = !written.contains(&key);
            generated.push((self.pages.name_in(rules, &url::join(section, "_index.md")), title, has_files));
        }
        let add = |(name, title, has_files): (String, String, bool)| {
            self.content.add_generated(&name, &format!("# {}\n", as_markdown(&title)));
            (name, has_files)
        };
        generated.into_iter().map(add).collect()
    }

    /// Adds to the front matter of each page what the pages above it, and the settings, pass down.
    fn pass_down(&mut self) {
        let (pages, documents) = (self.pages, &self.content.documents);
        let keys = Vec::from_iter(documents.iter().map(|file| pages.page(&file.name).key()));
        let folders: FxHashSet<&str> = keys.iter().flat_map(|key| folders_above(key)).collect();
        let passed = documents.par_iter().zip(&keys).filter(|(_, key)| folders.contains(&***key));
        let passed = passed.map(|(file, key)| (&**key, pages.page(&file.name), self.cascade_of(file)));
        // `None` stands for a cascade that cannot be read.
        let mut above: FxHashMap<&str, Vec<(Page, Option<Cascade>)>> = FxHashMap::default();
        for (key, page, cascade) in passed.collect::<Vec<_>>() {
            above.entry(key).or_default().push((page, cascade));
        }
        let mut permalinks = pages.languages.iter().flat_map(|rules| &rules.permalinks);
        let needs_sections = permalinks.any(|permalink| permalink.pattern.0.contains(":sections"));

        let outcomes = documents.par_iter().zip(&keys).map(|(file, key)| {
            let (page, mut values) = (pages.page(&file.name), Map::new());
            let holders =
                || [&**key].into_iter().chain(folders_above(key)).filter_map(|key| above.get(key)).flatten();
            for (holder, cascade) in holders() {
                match cascade {
                    Some(cascade) => cascade.pass_to(&page, &holder.rules.language, &mut values),
                    None if holder.path.len() < page.path.len() => return Err(()),
                    None => {}
                }
            }
            page.rules.cascade.pass_to(&page, &page.rules.language, &mut values);
            if needs_sections && page.kind == Kind::Page {
                let is_section = |holder: &&Page| {
                    holder.kind != Kind::Page && holder.language_folder == page.language_folder
                };
                let section = holders().map(|(holder, _)| holder).find(is_section).map(Page::key);
                values.extend(
                    section
                        .filter(|section| section != url::folder_of(key))
                        .map(|section| (SECTION.into(), section.into())),
                );
            }
            let Some((source, front)) = (!values.is_empty()).then(|| self.read(file)).flatten() else {
                return Ok(None);
            };
            Ok(cascade::with_values(&source, &front, values).map(|text| (text, front.diagnostics)))
        });
        let outcomes: Vec<_> = outcomes.collect();
        let mut in_doubt = FxHashSet::default();
        for ((file, key), outcome) in
            std::mem::take(&mut self.content.documents).into_iter().zip(&keys).zip(outcomes)
        {
            let Ok(rewritten) = outcome else {
                in_doubt.insert(&**key);
                continue;
            };
            if let Some((text, diagnostics)) = rewritten {
                self.content.rewrite(&file.path, text);
                self.content.diagnostics.extend(diagnostics);
            }
            self.content.documents.push(file);
        }
        let is_in_doubt =
            |name: &str| folders_above(&key_of(pages.split(name).2)).any(|key| in_doubt.contains(key));
        self.content.assets.retain(|file| in_doubt.is_empty() || !is_in_doubt(&file.name));
    }

    /// What a page passes down, unless that cannot be read. The error is reported when the page is compiled.
    fn cascade_of(&self, file: &ContentFile) -> Option<Cascade> {
        let (source, front) = self.read(file)?;
        match value(&front.meta, "cascade") {
            Some(written) => Cascade::read(written).ok(),
            None if front.is_malformed && source.text().to_lowercase().contains("cascade") => None,
            None => Some(Cascade::default()),
        }
    }

    /// Takes out the pages in Org, Pandoc or the like, with a warning for each that Hugo would publish.
    fn drop_unread_formats(&mut self) {
        let config = self.config;
        let is_unread = |file: &mut ContentFile| {
            let is_html = [".html", ".htm"].iter().any(|ending| file.name.ends_with(ending));
            !is_html && Markup::in_site(&file.path, config).is_none()
        };
        for file in Vec::from_iter(self.content.documents.extract_if(.., is_unread)) {
            let status =
                self.read(&file).and_then(|(_, front)| self.pages.page(&file.name).status(&front.meta).ok());
            if status.is_none_or(|status| status.is_rendered) {
                let message = "this format is not read here, so the page is missing";
                self.content.diagnostics.push(Diagnostic::new(
                    Code::Unsupported,
                    Span::of_path(&file.path),
                    message,
                ));
            }
        }
    }
}
