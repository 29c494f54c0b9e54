//! The settings that decide which files and passages are published. What is in doubt is withheld.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{Settings, certain_texts, extensions};
use bindery_base::config::sphinx_pattern;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::python::{computed_part, is_certain, is_unknown, truth};
use bindery_base::tree::{Node, Value};
use bindery_base::url;

/// The key of `site.toml` that says which documents are left out.
const NOT_PAGES: &str = "files.not-pages";

/// The switches for passages, each with its key in `site.toml`.
const SWITCHES: &[(&str, &str)] =
    &[("todo_include_todos", "sphinx.todos"), ("show_authors", "sphinx.show-authors")];

/// Events whose handlers can drop a document or a passage, each with the calls by which a handler would.
const EVENTS: &[(&str, &[&str])] = &[
    ("env-before-read-docs", &["remove", "clear", "pop"]),
    ("doctree-read", &["remove", "clear"]),
    ("doctree-resolved", &["remove", "clear"]),
];

/// How docutils takes a node out of its tree, or puts an empty one in its place.
static REMOVAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\bparent\.remove\(|\breplace_self\(\s*(\[\s*\]|[\w.]+\(\s*\))\s*\)")
        .expect("a valid pattern")
});

impl<'i> Settings<'i, '_> {
    /// An error stops the run, since any page may then be one that Sphinx leaves out.
    pub(super) fn publication(&mut self) -> Result<(), Diagnostic> {
        self.refuse_programs()?;
        self.documents()?;
        self.suffixes()?;
        self.copied_files()?;
        self.passages();
        match self.frozen {
            Some(frozen) => self.frozen_inventories(frozen),
            None => self.private_directives(),
        }
        Ok(())
    }

    /// Like [`Import::require`](crate::Import::require). A site's `exclude` also says which documents are left out.
    fn require(&self, key: &str, at: &Span, message: String) -> Result<(), Diagnostic> {
        let is_settled = key == NOT_PAGES && self.import.own.get("exclude").is_some();
        if is_settled { Ok(()) } else { self.import.require(key, at, message) }
    }

    /// The error for a setting that is not certain, unless `key` settles it.
    fn require_certain(&self, name: &str, key: &str) -> Result<(), Diagnostic> {
        let Some(at) = self.variable(name).and_then(computed_part) else { return Ok(()) };
        let message =
            format!("`{name}` decides what is published, and only running conf.py would tell its value");
        let help = format!("run `bindery freeze`, or {}", self.import.advice(key));
        self.require(key, at, message).map_err(|error| error.about(name).with_help(help))
    }

    /// Reports such an error, for a caller that withholds what is in doubt. Returns whether there is one.
    fn report_doubt(&mut self, name: &str, key: &str) -> bool {
        self.require_certain(name, key).map_err(|error| self.import.diagnostics.push(error)).is_err()
    }

    fn list(&self, name: &str) -> &'i [Node] {
        self.variable(name).map_or(&[], Node::items)
    }

    /// Refuses code that can leave out documents without naming a setting.
    fn refuse_programs(&mut self) -> Result<(), Diagnostic> {
        if let Some(at) = self.module.opaque.as_ref().filter(|_| self.frozen.is_none()) {
            let message =
                "this can set `exclude_patterns` or any other setting, and Bindery does not run conf.py";
            self.require(NOT_PAGES, at, message.into())?;
        }
        // Sphinx then reads each page whole, and one that it has not read is withheld.
        if self.import.frozen.index.asks.contains_key("document") {
            return Ok(());
        }
        self.require_certain("found_docs", NOT_PAGES)?;
        for extension in self.list("extensions") {
            if let Some(name) = extension.text().ok().filter(|name| extensions::filters(name)) {
                let message = format!("the extension `{name}` decides what is published, and is not run");
                self.require(NOT_PAGES, &extension.span, message)?;
            }
        }
        self.refuse_removal_of_nodes()?;
        for call in self.module.calls(".connect") {
            let [event, handler, ..] = &call.arguments[..] else { continue };
            let calls_any = |methods: &[&str]| {
                let mut calls = self.module.calls.iter().filter(|call| call.caller == handler.span.text());
                calls.any(|call| methods.contains(&call.name.rsplit('.').next().unwrap_or("")))
            };
            let name = event.text().unwrap_or("");
            if self.frozen.is_some() && !name.starts_with("doctree-") {
                continue;
            }
            let is_rewriter = matches!(name, "source-read" | "include-read");
            // A handler that only replaces words keeps every passage.
            if is_rewriter && (!calls_any(&["replace"]) || calls_any(&["render", "render_string", "sub"]))
                || EVENTS.iter().any(|(event, methods)| *event == name && calls_any(methods))
            {
                let message =
                    format!("this handler of `{name}` may keep text from being published, and is not run");
                self.require(NOT_PAGES, &event.span, message)?;
            } else if is_rewriter {
                self.not_run(&event.span, format!("this handler of `{name}` is not run"));
            }
        }
        Ok(())
    }

    /// Refuses a transform, or a handler of a document's tree, whose module takes nodes out of a tree anywhere.
    fn refuse_removal_of_nodes(&self) -> Result<(), Diagnostic> {
        let is_for_tree = |event: &Node| event.text().is_ok_and(|event| event.starts_with("doctree-"));
        let handlers =
            self.module.calls(".connect").filter(|call| call.arguments.first().is_some_and(is_for_tree));
        let transforms = self.module.calls(".add_transform").chain(self.module.calls(".add_post_transform"));
        let mut seen = FxHashSet::default();
        for first in handlers.chain(transforms).filter_map(|call| call.arguments.first()) {
            let file = &first.span.file;
            if let Some(found) = seen.insert(&file.path).then(|| REMOVAL.find(&file.text)).flatten() {
                let message = "this may keep text from being published, and is not run";
                self.require(NOT_PAGES, &Span::new(file, found.range()), message.into())?;
            }
        }
        Ok(())
    }

    fn documents(&mut self) -> Result<(), Diagnostic> {
        let name = "exclude_patterns";
        if self.variable(name).is_some_and(|list| is_unknown(list) || list.items().iter().any(is_unknown)) {
            self.require_certain(name, NOT_PAGES)?;
        }
        self.report_doubt(name, NOT_PAGES);
        for name in [name, "templates_path", "html_extra_path", "html_static_path"] {
            for item in self.list(name) {
                let pattern = item.text().ok().and_then(pattern);
                pattern.into_iter().for_each(|pattern| self.import.push(NOT_PAGES, &item.span, pattern));
            }
        }
        self.require_certain("include_patterns", "sphinx.include-patterns")?;
        if let Some(list) = self.variable("include_patterns") {
            self.import.set("sphinx.include-patterns", &list.span, certain_texts(list.items()));
        }
        Ok(())
    }

    /// `source_suffix` is one ending, a list of them, or a table that gives each its markup.
    fn suffixes(&mut self) -> Result<(), Diagnostic> {
        let (start, setting) = (self.start, self.variable("source_suffix"));
        let has_parser = self.has_extension(extensions::MARKDOWN);
        let listed: Vec<(&str, &Node)> = match setting.map(|node| &node.value) {
            Some(Value::Table(pairs)) => pairs.iter().map(|pair| (pair.key.as_str(), &pair.node)).collect(),
            _ => self.list("source_suffix").iter().map(|item| (item.text().unwrap_or(""), item)).collect(),
        };
        // Markdown's parser adds its ending anyway.
        let is_decided = |&(suffix, node): &(&str, &Node)| is_certain(node) || has_parser && suffix == ".md";
        if setting.is_some_and(|node| node.tag.is_some()) || !listed.iter().all(is_decided) {
            let key = if self.import.own.at("sphinx.suffixes").is_some() { "sphinx" } else { "files" };
            self.require_certain("source_suffix", &format!("{key}.suffixes"))?;
        }
        let (mut rst, mut markdown) = (Vec::new(), Vec::new());
        for (suffix, node) in listed.iter().copied().filter(is_decided) {
            match node.text().ok().filter(|markup| *markup != suffix) {
                _ if suffix == ".md" => markdown.push(suffix),
                Some("markdown" | "myst") => markdown.push(suffix),
                Some("restructuredtext") | None if suffix != ".ipynb" => rst.push(suffix),
                _ => {
                    self.import.warn(&node.span, format!("the documents that end in `{suffix}` are left out"))
                }
            }
        }
        let is_myst = has_parser || !markdown.is_empty();
        if (has_parser || self.import.own.get("dialects").is_some()) && !markdown.contains(&".md") {
            markdown.push(".md");
        }
        if is_myst {
            self.import.push("dialects", start, "myst");
        }
        self.import.set("files.suffixes.markdown", start, markdown);
        self.import.set(
            "files.suffixes.rst",
            start,
            setting.is_some_and(|node| !is_unknown(node)).then_some(rst),
        );
        let suffix = self.text("html_file_suffix", "files.page-suffix")?;
        self.import.set("files.page-suffix", start, suffix.filter(|suffix| *suffix != ".html"));
        match self.get("html_link_suffix", "url-style").map(|node| (node, node.text())) {
            Some((node, Ok(""))) => self.import.set("url-style", &node.span, "extensionless"),
            Some((node, Ok("/"))) => self.import.set("url-style", &node.span, "folder"),
            Some((node, Ok(own))) if own != suffix.unwrap_or(".html") => self
                .import
                .warn(&node.span, format!("links end as their pages' files do, and not in `{own}`")),
            _ => {}
        }
        Ok(())
    }

    /// Sphinx matches `exclude_patterns` from the top of each folder that it copies, and the last folder wins.
    fn copied_files(&mut self) -> Result<(), Diagnostic> {
        self.report_doubt("html_extra_path", "files.static");
        self.get("html_static_path", "files.static");
        let excluded = self.list("exclude_patterns").iter().filter_map(|item| item.text().ok());
        let excluded = excluded.flat_map(|text| [Some(text), text.strip_prefix("**/")]).flatten();
        let mut excluded: Vec<String> = excluded.flat_map(within_copied_folder).filter_map(pattern).collect();
        excluded.dedup();
        // The last two are templates for Sphinx's theme.
        let lists =
            [("html_extra_path", "", &[][..]), ("html_static_path", "_static", &[".*", "*_t", "*.jinja"])];
        for (name, folder, more) in lists {
            for item in self.list(name).iter().rev().filter(|item| is_certain(item)) {
                let written = item.text()?;
                let path = self.import.path(written);
                let mount = match self.import.find(written) {
                    // Many a manual names a `_static` that it never made.
                    None if !folder.is_empty() => continue,
                    None => {
                        self.import.warn(&item.span, format!("there is no `{written}` to copy"));
                        continue;
                    }
                    Some(found) if found.is_file() => {
                        json!({"path": path, "at": url::join(folder, url::name_of(&path))})
                    }
                    Some(_)
                        if !folder.is_empty()
                            && written.split('/').all(|name| ["", ".", ".."].contains(&name)) =>
                    {
                        self.import
                            .warn(&item.span, "this folder holds the manual's sources, so it is not copied");
                        continue;
                    }
                    Some(_) => {
                        let exclude = excluded.iter().map(String::as_str).chain(more.iter().copied());
                        let at = Some(folder).filter(|folder| !folder.is_empty());
                        json!({"path": path, "at": at, "exclude": Vec::from_iter(exclude)})
                    }
                };
                self.import.push("files.static", &item.span, mount);
            }
        }
        Ok(())
    }

    /// The settings that `only`, `ifconfig`, `todo` and their like ask about.
    fn passages(&mut self) {
        let has_todos =
            self.has_extension(&["sphinx.ext.todo"]) || self.list("extensions").iter().any(is_unknown);
        for (name, key) in SWITCHES.iter().filter(|(name, _)| has_todos || !name.starts_with("todo")) {
            self.report_doubt(name, key);
            self.import.set(key, self.start, self.variable(name).and_then(truth));
        }
        let is_in_doubt = self.report_doubt("tags", "sphinx.tags");
        for tag in self.list("tags") {
            let text = tag.text().unwrap_or("*");
            if is_certain(tag) && !certain_texts(self.import.own.items_at("sphinx.tags")).contains(&text) {
                self.import.push("sphinx.tags", &tag.span, text);
            } else if !is_certain(tag) && is_in_doubt {
                self.import.push("sphinx.undecided-tags", &tag.span, text);
            }
        }
        if !self.has_extension(&["sphinx.ext.ifconfig"]) {
            return;
        }
        let added = self.module.calls(".add_config_value").filter_map(|call| match &call.arguments[..] {
            [name, default, ..] => Some((name.text().ok()?, Some(default))),
            _ => None,
        });
        let built_in =
            ["project", "version", "release", "language", "todo_include_todos"].map(|name| (name, None));
        let frozen =
            self.frozen.iter().flat_map(|frozen| &frozen.conditions).map(|name| (name.as_str(), None));
        // Only a setting that the frozen answer names is known, and a default of the source may not be its value.
        let added = added.filter(|_| self.frozen.is_none());
        for (name, default) in added.chain(built_in).chain(frozen) {
            let is_stored = self.frozen.is_some_and(|frozen| frozen.conditions.iter().any(|own| own == name));
            let unset = is_stored.then(|| Node::new(Value::Null, self.start.clone()));
            if let Some(value) =
                self.variable(name).or(default).or(unset.as_ref()).filter(|value| is_certain(value))
            {
                // TOML has no `None`.
                let data = Some(value.to_json()).filter(|data| !data.is_null()).unwrap_or(false.into());
                self.import.insert("sphinx.values", name, &value.span, data);
            }
        }
    }
}

/// A pattern of Sphinx's as one of ours. `None` if it can match no name, as `a/` and `./a` cannot.
pub(super) fn pattern(written: &str) -> Option<String> {
    if written.split('/').any(|name| ["", ".", ".."].contains(&name)) {
        return None;
    }
    let is_plain = |text: &str| !text.contains("**") && !text.contains(['?', '[', ']', '{', '}', '\\', ' ']);
    Some(match written.strip_prefix("**") {
        None if is_plain(written.strip_suffix("/**").unwrap_or(written)) => format!("/{written}"),
        Some(rest) if is_plain(rest) && rest.starts_with('/') => format!("/*/**{rest}"),
        Some(rest) if is_plain(rest) && !rest.contains('/') => format!("*{rest}"),
        _ => format!("regex:{}", sphinx_pattern(written)),
    })
}

/// What a pattern amounts to within a copied folder, where Sphinx puts `./` before each name at the top.
fn within_copied_folder(written: &str) -> impl Iterator<Item = &str> {
    let nested = Some(written).filter(|_| written.contains('/') || written.contains("**"));
    let at_top = written.split_once('/').filter(|(first, _)| matches!(*first, "." | "*" | "**" | ".*" | "?"));
    nested.into_iter().chain(at_top.map(|(_, rest)| rest))
}
