//! Sphinx: `conf.py`, which is read and never run.

mod extensions;
mod python;

use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer};
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::tree::{self, Node};
use python::{Module, computed_part};

pub const IMPORTER: Importer = Importer {
    name: "sphinx",
    preset: include_str!("preset.toml"),
    files: &["conf.py", "source/conf.py"],
    // Nikola's settings have the same name.
    recognizes: |file| !file.text.contains("BLOG_TITLE"),
    read,
    tables: &[],
};

/// A `conf.py` being read.
struct Settings<'i, 'a> {
    import: &'i mut Import<'a>,
    module: &'i Module,
}

/// Each setting that is plain text, and its key in `site.toml`.
const TEXTS: &[(&str, &str)] = &[
    ("project", "title"),
    ("master_doc", "sphinx.root-doc"),
    ("root_doc", "sphinx.root-doc"),
    ("version", "sphinx.version"),
    ("release", "sphinx.release"),
    ("rst_prolog", "sphinx.prolog"),
    ("rst_epilog", "sphinx.epilog"),
    ("default_role", "sphinx.default-role"),
    ("primary_domain", "sphinx.primary-domain"),
    ("highlight_language", "sphinx.highlight-language"),
    ("manpages_url", "sphinx.manpages-url"),
];

/// Each setting that is a truth value, and its key in `site.toml`.
const FLAGS: &[(&str, &str)] = &[
    ("numfig", "sphinx.numfig"),
    ("smartquotes", "sphinx.smart-quotes"),
    ("todo_include_todos", "sphinx.todos"),
    ("show_authors", "sphinx.show-authors"),
];

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let (module, start) = (Module::read(&Span::whole(file))?, Span::new(file, 0..0));
    import.set("content", &start, import.path("."));
    let mut settings = Settings { import, module: &module };
    settings.site(&start)?;
    settings.man_pages()?;
    let extensions = settings.extensions()?;
    settings.sphinx(&extensions, &start)?;
    if extensions.iter().any(|name| matches!(name.as_str(), "myst_parser" | "myst_nb" | "recommonmark")) {
        import.push("dialects", &start, "myst");
    } else if import.own.get("dialects").is_none() {
        import.push("exclude", &start, "**/*.md");
    }
    Ok(())
}

impl<'i> Settings<'i, '_> {
    /// What is known of a setting. If some of it is computed, a warning says to set `key` in `site.toml`.
    fn get(&mut self, name: &str, key: &str) -> Option<&'i Node> {
        let node = self.module.get(name)?;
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

    fn flag(&mut self, name: &str, key: &str) -> Result<Option<bool>, Diagnostic> {
        Ok(self.text(name, key)?.map(|text| text != "false" && text != "0"))
    }

    fn items(&mut self, name: &str, key: &str) -> Vec<&'i Node> {
        self.get(name, key).map_or(&[][..], Node::items).iter().filter(|item| is_known(item)).collect()
    }

    fn entries(&mut self, name: &str, key: &str) -> Result<Vec<&'i tree::Pair>, Diagnostic> {
        let entries = self.get(name, key).map_or(Ok(&[][..]), Node::entries)?;
        Ok(entries.iter().filter(|entry| computed_part(&entry.node).is_none()).collect())
    }

    fn site(&mut self, start: &Span) -> Result<(), Diagnostic> {
        for (name, key) in TEXTS {
            let node = self.get(name, key).filter(|node| node.text().ok() != Some(""));
            self.import.set_text(key, node)?;
        }
        for (name, key) in FLAGS {
            let flag = self.flag(name, key)?;
            self.import.set(key, start, flag);
        }
        let language = self.text("language", "language")?;
        self.import.set("language", start, language.map(|tag| tag.replace('_', "-")));
        let base_url = self.get("html_baseurl", "base-url");
        self.import.set_url("base-url", base_url)?;
        self.picture("html_logo", "theme.logo")?;
        self.picture("html_favicon", "theme.favicon")?;
        for pattern in self.items("exclude_patterns", "exclude") {
            // Sphinx lets `**` stand within a name, as in `**.inc`.
            let text = pattern.text()?.split('/').map(|name| match name.strip_prefix("**") {
                Some(rest) if !rest.is_empty() => format!("**/*{rest}"),
                _ => name.to_owned(),
            });
            self.import.push("exclude", &pattern.span, text.collect::<Vec<_>>().join("/"));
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

    fn man_pages(&mut self) -> Result<(), Diagnostic> {
        for page in self.items("man_pages", "man") {
            let [document, name, description, authors, section] = page.items() else {
                return Err(page.fault("expected a document, a name, a description, authors and a section"));
            };
            if ![document, name, section].into_iter().all(is_known) {
                continue;
            }
            let sources = [".md", ".rst"].map(|suffix| document.text().map(|stem| format!("{stem}{suffix}")));
            let [markdown, rest] = sources;
            let source =
                markdown.ok().filter(|name| self.import.reader.stat(&self.import.folder.join(name)).is_ok());
            let page = json!({
                "page": source.map_or(rest, Ok)?,
                "name": name.text()?,
                "section": section.text()?,
                "description": description.text().ok(),
                "authors": texts(authors.items().iter().filter(|author| is_known(author)))?,
            });
            self.import.push("man", &document.span, page);
        }
        Ok(())
    }

    fn extensions(&mut self) -> Result<Vec<String>, Diagnostic> {
        let extensions = self.items("extensions", "dialects");
        for extension in &extensions {
            let name = extension.text()?;
            if !extensions::is_needless(name) {
                self.import.warn(&extension.span, format!("the extension `{name}` is not run"));
            }
        }
        texts(extensions)
    }

    /// Reports each inventory of intersphinx for which `site.toml` has no source, and returns their names.
    fn missing_inventories(&mut self) -> Vec<String> {
        let mut names = Vec::new();
        for mapping in
            self.module.get("intersphinx_mapping").and_then(|node| node.entries().ok()).unwrap_or(&[])
        {
            let sources = self.import.own.items_at("symbols");
            if !sources.iter().any(|source| source.text_at("name").ok().flatten() == Some(&mapping.key)) {
                let message = format!("the inventory of `{}` is not fetched", mapping.key);
                let help = format!(
                    "save its objects.inv, and add a `[[symbols]]` table of the kind `sphinx` named `{}`",
                    mapping.key
                );
                let fault = Diagnostic::new(Code::Unsupported, mapping.key_span.clone(), message);
                self.import.diagnostics.push(fault.with_help(help));
                names.push(mapping.key.clone());
            }
        }
        names
    }

    fn sphinx(&mut self, extensions: &[String], start: &Span) -> Result<(), Diagnostic> {
        let has_prefix =
            self.flag("autosectionlabel_prefix_document", "sphinx.section-labels")? == Some(true);
        if extensions.iter().any(|name| name == "sphinx.ext.autosectionlabel") {
            self.import.set(
                "sphinx.section-labels",
                start,
                if has_prefix { "document-and-title" } else { "title" },
            );
        }
        let added_tags =
            self.module.calls("tags.add").filter(|call| !call.is_indented).flat_map(|call| &call.arguments);
        let lists = [
            ("sphinx.suffixes", self.suffixes()?),
            ("sphinx.tags", texts(added_tags.filter(|tag| is_known(tag)))?),
            (
                "sphinx.myst-extensions",
                texts(self.items("myst_enable_extensions", "sphinx.myst-extensions"))?,
            ),
            ("sphinx.missing-inventories", self.missing_inventories()),
        ];
        for (key, items) in lists {
            items.into_iter().for_each(|item| self.import.push(key, start, item));
        }
        for link in self.entries("extlinks", "sphinx.extlinks")? {
            let parts = texts(link.node.items().iter().filter(|part| is_known(part)))?;
            self.import.insert("sphinx.extlinks", &link.key, &link.key_span, parts);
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
        for call in self.module.calls(".add_object_type").chain(self.module.calls(".add_crossref_type")) {
            if let [directive, role, ..] = &call.arguments[..]
                && let (Ok(directive), Ok(role)) = (directive.text(), role.text())
            {
                self.import.push("sphinx.symbol-kinds", start, directive);
                self.import.insert("sphinx.roles", role, start, directive);
            }
        }
        Ok(())
    }

    /// `source_suffix` is one ending, a list of them, or a table that gives each its markup.
    fn suffixes(&mut self) -> Result<Vec<String>, Diagnostic> {
        let Some(node) = self.get("source_suffix", "sphinx.suffixes") else { return Ok(Vec::new()) };
        let Ok(entries) = node.entries() else {
            return Ok(texts(node.items().iter().filter(|item| is_known(item)))?
                .into_iter()
                .filter(|suffix| suffix != ".md")
                .collect());
        };
        let rest =
            entries.iter().filter(|entry| entry.node.text().is_ok_and(|markup| markup == "restructuredtext"));
        Ok(rest.map(|entry| entry.key.clone()).collect())
    }
}

fn is_known(node: &Node) -> bool {
    !matches!(node.value, tree::Value::Null)
}

fn texts<'n>(nodes: impl IntoIterator<Item = &'n Node>) -> Result<Vec<String>, Diagnostic> {
    nodes.into_iter().map(|node| node.text().map(String::from)).collect()
}
