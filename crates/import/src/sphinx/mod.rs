//! Sphinx: `conf.py`, which is read and not run, unless Sphinx has been asked for its values.

mod bibtex;
mod directives;
mod extensions;
mod frozen;
mod keys;
mod metadata;
mod module;
mod outputs;
mod publication;
mod redirects;

use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer};
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::python::{computed_part, is_certain, is_unknown, truth};
use bindery_base::tree::{Node, Pair, Value};
pub use extensions::extension_source;
pub use frozen::{FrozenSettings, Given, inventory_file, native_extensions, wanted_keys};
use module::Module;

pub(crate) const IMPORTER: Importer = Importer {
    name: "sphinx",
    preset: include_str!("preset.toml"),
    files: &["conf.py", "source/conf.py"],
    // Nikola's settings have the same name.
    recognizes: |file| !file.text.contains("BLOG_TITLE"),
    read,
    tables: &[("myst", metadata::read)],
};

/// A `conf.py` being read.
struct Settings<'i, 'a> {
    import: &'i mut Import<'a>,
    module: &'i Module,
    /// The table of its variables.
    variables: &'i Node,
    start: &'i Span,
    frozen: Option<&'i FrozenSettings>,
}

/// Each setting that is plain text, and its key in `site.toml`.
const TEXTS: &[(&str, &str)] = &[
    ("project", "title"),
    ("master_doc", "sphinx.root-doc"),
    ("root_doc", "sphinx.root-doc"),
    ("version", "sphinx.version"),
    ("release", "sphinx.release"),
    ("today", "attributes.today"),
    ("rst_prolog", "sphinx.prolog"),
    ("rst_epilog", "sphinx.epilog"),
    ("default_role", "sphinx.default-role"),
    ("primary_domain", "sphinx.primary-domain"),
    ("highlight_language", "sphinx.highlight-language"),
    ("manpages_url", "sphinx.manpages-url"),
    ("bibtex_default_style", "sphinx.bibtex-style"),
];

/// Each setting that is a truth value, and its key in `site.toml`.
const FLAGS: &[(&str, &str)] = &[
    ("numfig", "sphinx.numfig"),
    ("smartquotes", "sphinx.smart-quotes"),
    ("html_use_index", "sphinx.index"),
    ("toc_object_entries", "sphinx.object-entries"),
    ("myst_title_to_header", "myst.title-to-header"),
];

/// Each setting that is a number, and its key in `site.toml`.
const NUMBERS: &[(&str, &str)] = &[
    ("numfig_secnum_depth", "sphinx.numfig-depth"),
    ("autosectionlabel_maxdepth", "sphinx.section-label-depth"),
];

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let start = &Span::new(file, 0..0);
    let frozen = FrozenSettings::of(import, start)?;
    let module = Module::read(&Span::whole(file), import.own.items_at("sphinx.tags").to_vec());
    // Python may run what Bindery cannot read.
    let mut module = if frozen.is_some() { module.unwrap_or_default() } else { module? };
    read_own_extensions(&mut module, import);
    let written = std::mem::take(&mut module.variables).finish(start);
    let variables = &frozen.as_ref().map(|frozen| frozen.variables(&written)).unwrap_or(written);
    import.set("content", start, import.path("."));
    let mut settings = Settings { import, module: &module, variables, start, frozen: frozen.as_ref() };
    settings.publication()?;
    settings.site()?;
    settings.translations()?;
    settings.man_pages()?;
    settings.pdf()?;
    settings.redirects()?;
    settings.extensions()?;
    settings.sphinx()?;
    let documented = variables.entries()?.iter().filter(|pair| keys::SETTINGS.class_of(&pair.key).is_some());
    keys::SETTINGS.check(import, &Node::new(Value::Table(documented.cloned().collect()), start.clone()))
}

/// An extension that lies beside `conf.py` can change the settings as that can.
fn read_own_extensions(module: &mut Module, import: &Import) {
    let Some(list) = module.variables.copy("extensions") else { return };
    let names = list.items().iter().filter_map(|name| name.text().ok());
    for file in names.filter_map(|name| extension_source(name, &import.folder, import.reader)) {
        // One that cannot be read has its warning, as any other that is not run.
        _ = module.read_extension(&Span::whole(&file));
    }
}

impl<'i> Settings<'i, '_> {
    /// A variable that is set to anything but `None`.
    fn variable(&self, name: &str) -> Option<&'i Node> {
        let pair = self.variables.entries().ok()?.iter().find(|pair| pair.key == name)?;
        Some(&pair.node).filter(|node| is_known(node) || is_unknown(node))
    }

    /// Whether one of these extensions is, or may be, loaded.
    fn has_extension(&self, names: &[&str]) -> bool {
        let listed = self.variables.items_at("extensions").iter();
        let added = self.module.calls(".setup_extension").flat_map(|call| &call.arguments);
        listed.chain(added).any(|name| name.text().is_ok_and(|name| names.contains(&name)))
    }

    /// What is known of a setting. If some of it is computed, a warning says to set `key` in `site.toml`.
    fn get(&mut self, name: &str, key: &str) -> Option<&'i Node> {
        let node = self.variable(name)?;
        if let Some(span) = computed_part(node).filter(|_| self.import.own.at(key).is_none()) {
            let message = format!("`{name}` is computed, and Bindery does not run conf.py");
            let warning = Diagnostic::new(Code::Unsupported, span.clone(), message).about(name);
            self.import.diagnostics.push(warning.with_help(self.import.advice(key)));
        }
        Some(node).filter(|node| is_known(node))
    }

    fn text(&mut self, name: &str, key: &str) -> Result<Option<&'i str>, Diagnostic> {
        Ok(self.get(name, key).map(Node::text).transpose()?.filter(|text| !text.is_empty()))
    }

    fn flag(&mut self, name: &str, key: &str) -> Option<bool> {
        truth(&Node { tag: None, ..self.get(name, key)?.clone() })
    }

    fn items(&mut self, name: &str, key: &str) -> Vec<&'i Node> {
        self.get(name, key).map_or(&[][..], Node::items).iter().filter(|item| is_known(item)).collect()
    }

    fn entries(&mut self, name: &str, key: &str) -> Result<Vec<&'i Pair>, Diagnostic> {
        let entries = self.get(name, key).map_or(Ok(&[][..]), Node::entries)?;
        let has_unknown = |node: &Node| is_unknown(node) || node.items().iter().any(is_unknown);
        Ok(entries.iter().filter(|entry| !has_unknown(&entry.node)).collect())
    }

    fn site(&mut self) -> Result<(), Diagnostic> {
        let start = self.start;
        for (name, key) in TEXTS {
            let node = self.get(name, key).filter(|node| node.text().ok() != Some(""));
            self.import.set_text(key, node)?;
        }
        // A page that shows a value which is not known gets a warning, as for any undefined substitution.
        for name in ["version", "release"] {
            if self.variable(name).is_some_and(is_unknown)
                && self.import.own.at(&format!("sphinx.{name}")).is_none()
            {
                self.import.set(&format!("attributes.{name}"), start, false);
            }
        }
        if let Some(format) = self.variable("html_last_updated_fmt") {
            self.import.set("theme.last-changed", &format.span, true);
        }
        for (name, key) in FLAGS {
            let flag = self.flag(name, key);
            self.import.set(key, start, flag);
        }
        // Sphinx writes its index over this page, which is there so that a `toctree` can name it.
        let has_index = self.import.settings.flag_at("sphinx.index")? != Some(false);
        for name in ["genindex.rst", "genindex.md"] {
            if has_index && self.import.existing_file(name).is_some() {
                self.import.push("files.not-pages", start, format!("/{name}"));
            }
        }
        let language = self.text("language", "language")?;
        self.import.set("language", start, language.map(|tag| tag.replace('_', "-")));
        let base_url = self.get("html_baseurl", "base-url");
        self.import.set_url("base-url", base_url)?;
        self.picture("html_logo", "theme.logo")?;
        self.picture("html_favicon", "theme.favicon")?;
        let is_shown = self.variable("html_show_copyright").and_then(truth) != Some(false);
        self.import.set("theme.copyright", start, self.copyright().filter(|_| is_shown));
        let has_domain =
            base_url.and_then(|url| url.text().ok()).is_some_and(|url| !url.contains(".github.io"));
        if let Some(url) = base_url.filter(|_| has_domain && self.has_extension(&["sphinx.ext.githubpages"]))
        {
            let has_file = |folder: &Node| {
                folder.text().is_ok_and(|path| {
                    path.ends_with("CNAME") || self.import.find(format!("{path}/CNAME")).is_some()
                })
            };
            if !self.variables.items_at("html_extra_path").iter().any(has_file) {
                self.import
                    .warn(&url.span, "no `CNAME` is made for this domain; list one in `html_extra_path`");
            }
        }
        Ok(())
    }

    /// One that is computed, as it often is for its year, is left out. So is Sphinx's `%Y`.
    fn copyright(&self) -> Option<String> {
        let notice = self.variable("project_copyright").or(self.variable("copyright"));
        let text = certain_texts(notice.map_or(&[], Node::items)).join("; ");
        let text = ["-%Y", "%Y, ", "%Y"].iter().fold(text, |text, year| text.replace(year, ""));
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    fn slug_function(&mut self) {
        const KEY: &str = "sphinx.myst-slug-removes";
        let Some(function) = self.variable("myst_heading_slug_func") else { return };
        match function.text().unwrap_or("") {
            "docutils.nodes.make_id" => self.import.set(KEY, &function.span, json!([])),
            // LLVM leaves a section's number out.
            "llvm_slug.make_slug" | "llvm_sphinx.make_slug" => {
                self.import.set(KEY, &function.span, json!([r"^\s*(\w\.)+\w\s", r"^\s*\w\.\s"]))
            }
            _ if self.import.own.at(KEY).is_some() => {}
            _ => {
                let message = "this function is not run, so links name headings as on GitHub";
                let warning = Diagnostic::new(Code::Unsupported, function.span.clone(), message);
                self.import.diagnostics.push(warning.with_help(self.import.advice(KEY)));
            }
        }
    }

    /// Names the folders that hold gettext catalogues in the manual's language.
    fn translations(&mut self) -> Result<(), Diagnostic> {
        let language = self.variables.text_at("language")?.unwrap_or("en");
        let written =
            self.variable("locale_dirs").map_or(vec!["locales"], |list| certain_texts(list.items()));
        let folders = written.iter().map(|folder| format!("{folder}/{language}/LC_MESSAGES"));
        let found = folders.filter(|folder| self.import.find(folder).is_some());
        let found: Vec<String> = found.map(|folder| self.import.path(folder)).collect();
        if !found.is_empty() {
            self.import.set("sphinx.translations", self.start, found);
            if self.has_extension(extensions::MARKDOWN) {
                let at = self.variable("language").map_or(self.start, |language| &language.span);
                self.import.warn(at, "the paragraphs and titles of Markdown documents are not translated");
            }
            let catalogue = match self.get("gettext_compact", "sphinx.catalogue") {
                Some(Node { value: Value::Text(name), .. }) => Some(name.as_str()),
                Some(flag) if truth(flag) == Some(false) => Some("{document}"),
                _ => None,
            };
            self.import.set("sphinx.catalogue", self.start, catalogue);
        }
        Ok(())
    }

    /// Like Sphinx, it goes on without a picture that is missing.
    fn picture(&mut self, name: &str, key: &str) -> Result<(), Diagnostic> {
        let Some(node) = self.get(name, key) else { return Ok(()) };
        let path = node.text()?;
        match self.import.existing_file(path) {
            Some(found) => self.import.set(key, &node.span, found),
            None => {
                self.import.warn(&node.span, format!("`{path}` is no file here, so `{name}` is left out"))
            }
        }
        Ok(())
    }

    fn has_own_source(&self, name: &str) -> bool {
        self.import
            .own
            .items_at("symbols")
            .iter()
            .any(|source| source.text_at("name").ok().flatten() == Some(name))
    }

    /// Reports an inventory of intersphinx that the site does not have.
    fn missing_inventory(&mut self, name: &str, at: &Span) {
        let help = format!(
            "run `bindery freeze`; or save its objects.inv, and add a `[[symbols]]` table of the kind `sphinx` named `{name}`"
        );
        let warning = Diagnostic::new(
            Code::Unsupported,
            at.clone(),
            format!("the inventory of `{name}` is not fetched"),
        );
        self.import.diagnostics.push(warning.with_help(help));
        self.import.push("sphinx.missing-inventories", self.start, name);
    }

    fn sphinx(&mut self) -> Result<(), Diagnostic> {
        let start = self.start;
        if self.has_extension(&["sphinx.ext.autosectionlabel"]) {
            let has_prefix = self.flag("autosectionlabel_prefix_document", "sphinx.section-labels");
            let labels = if has_prefix == Some(true) { "document-and-title" } else { "title" };
            self.import.set("sphinx.section-labels", start, labels);
        }
        self.slug_function();
        self.bibtex()?;
        for (name, key) in NUMBERS {
            self.get(name, key).into_iter().for_each(|number| self.import.set_node(key, number.clone()));
        }
        for name in texts(self.items("myst_enable_extensions", "sphinx.myst-extensions"))? {
            self.import.push("sphinx.myst-extensions", start, name);
        }
        for mapping in self.variables.entries_at("intersphinx_mapping").unwrap_or(&[]) {
            if !self.has_own_source(&mapping.key) {
                self.missing_inventory(&mapping.key, &mapping.key_span);
            }
        }
        for link in self.entries("extlinks", "sphinx.extlinks")? {
            let parts = texts(link.node.items().iter().filter(|part| is_known(part)))?;
            self.import.insert("sphinx.extlinks", &link.key, &link.key_span, parts);
        }
        // A list of schemes gives none of them a pattern.
        if self.variables.entries_at("myst_url_schemes").is_ok() {
            for scheme in self.entries("myst_url_schemes", "sphinx.myst-url-schemes")? {
                let url = scheme.node.get("url").unwrap_or(&scheme.node).text().ok();
                let parts = url.into_iter().chain(url.and(scheme.node.text_at("title")?));
                let parts = Some(Vec::from_iter(parts)).filter(|parts| !parts.is_empty());
                if let Some(parts) = parts {
                    self.import.insert("sphinx.myst-url-schemes", &scheme.key, &scheme.key_span, parts);
                }
            }
        }
        for format in self.entries("numfig_format", "sphinx.numfig-format")? {
            self.import.insert("sphinx.numfig-format", &format.key, &format.node.span, format.node.text()?);
        }
        for entry in self.entries("myst_substitutions", "sphinx.myst-substitutions")? {
            self.import.insert(
                "sphinx.myst-substitutions",
                &entry.key,
                &entry.node.span,
                entry.node.text().ok(),
            );
        }
        for (method, key) in
            [(".add_object_type", "sphinx.symbol-kinds"), (".add_crossref_type", "sphinx.target-kinds")]
        {
            for call in self.module.calls(method) {
                if let [directive, role, ..] = &call.arguments[..]
                    && let (Ok(directive), Ok(role)) = (directive.text(), role.text())
                {
                    self.import.push(key, start, directive);
                    self.import.insert("sphinx.roles", role, start, directive);
                }
            }
        }
        Ok(())
    }
}

fn is_known(node: &Node) -> bool {
    !matches!(node.value, Value::Null)
}

fn certain_texts(items: &[Node]) -> Vec<&str> {
    items.iter().filter(|item| is_certain(item)).filter_map(|item| item.text().ok()).collect()
}

fn texts<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> Result<Vec<String>, Diagnostic> {
    nodes.into_iter().map(|node| node.text().map(String::from)).collect()
}
