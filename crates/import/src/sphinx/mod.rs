//! Sphinx: `conf.py`, which is read and never run.

mod extensions;
mod python;

use std::sync::Arc;

use toml::Spanned;

use super::{Import, Importer};
use bindery_base::config::{Dialect, ManPage, SectionLabels, Sphinx};
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::tree::{self, Node};
use python::{Module, computed_part};

pub const IMPORTER: Importer = Importer {
    files: &["conf.py", "source/conf.py"],
    // Nikola's settings have the same name.
    recognizes: |file| !file.text.contains("BLOG_TITLE"),
    read,
};

/// A `conf.py` being read.
struct Settings<'i, 'a> {
    import: &'i mut Import<'a>,
    module: &'i Module,
    /// `site.toml`
    own: Option<Node>,
}

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let module = Module::read(&Span::whole(file))?;
    let own = import.out.files.iter().next().map(tree::parse).and_then(Result::ok);
    import.out.site.content = Some(import.path(&Span::new(file, 0..0), "."));
    import.out.conventions.publishes_only_used_files = true;
    import.out.conventions.readme_is_a_page = true;
    import.out.conventions.labels_are_unique = true;
    let mut settings = Settings { import, module: &module, own };
    settings.site()?;
    settings.man_pages()?;
    let extensions = settings.extensions()?;
    let sphinx = settings.sphinx(&extensions, &Span::new(file, 0..0))?;
    let names_dialects = settings.own.is_some_and(|own| own.get("dialects").is_some());
    import.out.site.sphinx = Some(sphinx);
    if extensions.iter().any(|name| matches!(name.as_str(), "myst_parser" | "myst_nb" | "recommonmark")) {
        import.out.site.dialects.push(Dialect::Myst);
    } else if !names_dialects {
        let markdown = import.spanned(&Span::new(file, 0..0), "**/*.md".into());
        import.out.site.exclude.push(markdown);
    }
    Ok(())
}

impl<'i> Settings<'i, '_> {
    /// What is known of a setting. If some of it is computed, a warning says to set `key` in `site.toml`.
    fn get(&mut self, name: &str, key: &str) -> Option<&'i Node> {
        let node = self.module.get(name)?;
        if let Some(span) =
            computed_part(node).filter(|_| self.own.as_ref().and_then(|own| own.at(key)).is_none())
        {
            let message = format!("`{name}` is computed, and Bindery does not run conf.py");
            let key = key
                .split_once('.')
                .map_or(format!("`{key}`"), |(table, key)| format!("`{key}` under `[{table}]`"));
            let help = format!("set {key} in a site.toml that has `import = \"conf.py\"`");
            self.import
                .out
                .diagnostics
                .push(Diagnostic::new(Code::Unsupported, span.clone(), message).with_help(help));
        }
        Some(node).filter(|node| is_known(node))
    }

    fn text(&mut self, name: &str, key: &str) -> Result<Option<String>, Diagnostic> {
        Ok(self.spanned(name, key)?.map(Spanned::into_inner))
    }

    fn spanned(&mut self, name: &str, key: &str) -> Result<Option<Spanned<String>>, Diagnostic> {
        let node = self.get(name, key);
        let text =
            node.map(|node| Ok::<_, Diagnostic>(self.import.spanned(&node.span, node.text()?.to_owned())));
        Ok(text.transpose()?.filter(|text| !text.get_ref().is_empty()))
    }

    fn flag(&mut self, name: &str, key: &str) -> Result<Option<bool>, Diagnostic> {
        Ok(self.text(name, key)?.map(|text| text != "false" && text != "0"))
    }

    fn items(&mut self, name: &str, key: &str) -> Vec<&'i Node> {
        self.get(name, key).map_or(&[][..], Node::items).iter().filter(|item| is_known(item)).collect()
    }

    fn entries(&mut self, name: &str, key: &str) -> Result<Vec<&'i tree::Entry>, Diagnostic> {
        let entries = self.get(name, key).map_or(Ok(&[][..]), Node::entries)?;
        Ok(entries.iter().filter(|entry| computed_part(&entry.node).is_none()).collect())
    }

    fn site(&mut self) -> Result<(), Diagnostic> {
        self.import.out.site.title = self.text("project", "title")?;
        self.import.out.site.language = self.text("language", "language")?.map(|tag| tag.replace('_', "-"));
        let base_url = self.get("html_baseurl", "base-url");
        self.import.out.site.base_url = self.import.url(base_url)?;
        self.import.out.site.theme.logo = self.picture("html_logo", "theme.logo")?;
        self.import.out.site.theme.favicon = self.picture("html_favicon", "theme.favicon")?;
        for pattern in self.items("exclude_patterns", "exclude") {
            // Sphinx lets `**` stand within a name, as in `**.inc`.
            let text = pattern.text()?.split('/').map(|name| match name.strip_prefix("**") {
                Some(rest) if !rest.is_empty() => format!("**/*{rest}"),
                _ => name.to_owned(),
            });
            let pattern = self.import.spanned(&pattern.span, text.collect::<Vec<_>>().join("/"));
            self.import.out.site.exclude.push(pattern);
        }
        Ok(())
    }

    /// Like Sphinx, it goes on without a picture that is missing.
    fn picture(&mut self, name: &str, key: &str) -> Result<Option<Spanned<String>>, Diagnostic> {
        let Some(node) = self.get(name, key) else { return Ok(None) };
        let path = node.text()?;
        if self.import.reader.stat(&self.import.folder.join(path)).is_ok_and(|found| found.is_file()) {
            return Ok(Some(self.import.path(&node.span, path)));
        }
        self.import.warn(&node.span, format!("`{path}` is no file here, so `{name}` is left out"));
        Ok(None)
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
            let page = ManPage {
                page: self.import.spanned(&document.span, source.map_or(rest, Ok)?),
                name: name.text()?.to_owned(),
                section: section.text()?.to_owned(),
                description: description.text().ok().map(String::from),
                authors: texts(authors.items().iter().filter(|author| is_known(author)))?,
            };
            self.import.out.site.man.push(page);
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
            let sources = self.own.as_ref().map_or(&[][..], |own| own.items_at("symbols"));
            if !sources.iter().any(|source| source.text_at("name").ok().flatten() == Some(&mapping.key)) {
                let message = format!("the inventory of `{}` is not fetched", mapping.key);
                let help = format!(
                    "save its objects.inv, and add a `[[symbols]]` table of the kind `sphinx` named `{}`",
                    mapping.key
                );
                let fault = Diagnostic::new(Code::Unsupported, mapping.key_span.clone(), message);
                self.import.out.diagnostics.push(fault.with_help(help));
                names.push(mapping.key.clone());
            }
        }
        names
    }

    fn sphinx(&mut self, extensions: &[String], start: &Span) -> Result<Sphinx, Diagnostic> {
        let root = if self.module.get("root_doc").is_some() { "root_doc" } else { "master_doc" };
        let labels = match self.flag("autosectionlabel_prefix_document", "sphinx.section-labels")? {
            _ if !extensions.iter().any(|name| name == "sphinx.ext.autosectionlabel") => SectionLabels::None,
            Some(true) => SectionLabels::DocumentAndTitle,
            _ => SectionLabels::Title,
        };
        let added_tags =
            self.module.calls("tags.add").filter(|call| !call.is_indented).flat_map(|call| &call.arguments);
        let mut sphinx = Sphinx {
            root_doc: self
                .spanned(root, "sphinx.root-doc")?
                .or_else(|| Some(self.import.spanned(start, "index".into()))),
            suffixes: self.suffixes()?,
            version: self.text("version", "sphinx.version")?,
            release: self.text("release", "sphinx.release")?,
            prolog: self.spanned("rst_prolog", "sphinx.prolog")?,
            epilog: self.spanned("rst_epilog", "sphinx.epilog")?,
            default_role: self.text("default_role", "sphinx.default-role")?,
            primary_domain: self.text("primary_domain", "sphinx.primary-domain")?.or(Some("py".into())),
            highlight_language: self.text("highlight_language", "sphinx.highlight-language")?,
            numfig: self.flag("numfig", "sphinx.numfig")?,
            smart_quotes: self.flag("smartquotes", "sphinx.smart-quotes")?.or(Some(true)),
            todos: self.flag("todo_include_todos", "sphinx.todos")?,
            show_authors: self.flag("show_authors", "sphinx.show-authors")?,
            section_labels: Some(labels),
            tags: texts(added_tags.filter(|tag| is_known(tag)))?,
            manpages_url: self.text("manpages_url", "sphinx.manpages-url")?,
            myst_extensions: Some(texts(self.items("myst_enable_extensions", "sphinx.myst-extensions"))?),
            missing_inventories: self.missing_inventories(),
            ..Sphinx::default()
        };
        for link in self.entries("extlinks", "sphinx.extlinks")? {
            sphinx
                .extlinks
                .insert(link.key.clone(), texts(link.node.items().iter().filter(|part| is_known(part)))?);
        }
        for format in self.entries("numfig_format", "sphinx.numfig-format")? {
            sphinx.numfig_format.insert(format.key.clone(), format.node.text()?.to_owned());
        }
        for entry in self.entries("myst_substitutions", "sphinx.myst-substitutions")? {
            let value =
                entry.node.text().ok().map(|text| self.import.spanned(&entry.node.span, text.to_owned()));
            sphinx.myst_substitutions.extend(value.map(|value| (entry.key.clone(), value)));
        }
        for call in self.module.calls(".add_object_type").chain(self.module.calls(".add_crossref_type")) {
            if let [directive, role, ..] = &call.arguments[..]
                && let (Ok(directive), Ok(role)) = (directive.text(), role.text())
            {
                sphinx.symbol_kinds.push(directive.to_owned());
                sphinx.roles.insert(role.to_owned(), directive.to_owned());
            }
        }
        Ok(sphinx)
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
