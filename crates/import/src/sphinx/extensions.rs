//! Sphinx's extensions, by what leaving one out does to a manual.

use std::path::Path;
use std::sync::Arc;

use super::Settings;
use bindery_base::diagnostic::{Code, Diagnostic, SourceFile, Span};
use bindery_base::paths::normalize;
use bindery_base::source::Reader;

/// Bindery does what these do.
pub const BUILT_IN: &[&str] = &[
    "myst_parser",
    "recommonmark",
    "sphinx.ext.autosectionlabel",
    "sphinx.ext.extlinks",
    "sphinx.ext.graphviz",
    "sphinx.ext.ifconfig",
    "sphinx.ext.imgmath",
    "sphinx.ext.intersphinx",
    "sphinx.ext.mathjax",
    "sphinx.ext.todo",
    "sphinx.ext.doctest",
    "sphinx_copybutton",
    "sphinx_design",
    "sphinx_inline_tabs",
    "sphinx_markdown_tables",
    "sphinx_reredirects",
    "sphinx_tabs.tabs",
    "sphinxcontrib.bibtex",
    "sphinxcontrib.mermaid",
    "sphinxcontrib.wavedrom",
    "sphinxext.rediraffe",
];

/// These change the theme, or a build's by-products, and leave the content alone.
const NO_CONTENT: &[&str] = &[
    "notfound.extension",
    "sphinx.ext.coverage",
    "sphinx.ext.duration",
    "sphinx.ext.githubpages",
    "sphinx.ext.imgconverter",
    "sphinx.ext.linkcode",
    "sphinx.ext.viewcode",
    "sphinx_rtd_theme",
    "sphinx_sitemap",
    "sphinxcontrib.jquery",
    "sphinxcontrib.spelling",
    "sphinxext.opengraph",
];

/// These make documents of the files that end in `.md`.
pub const MARKDOWN: &[&str] = &["myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2"];

/// These packages leave out documents or passages, by rules of their own.
const FILTERING: &[&str] =
    &["esp_docs", "scope", "sphinx_external_toc", "sphinx_selective_exclude", "sphinx_tagtoctree"];

/// The folders in which manuals keep extensions of their own, from that of `conf.py`.
const FOLDERS: &str = ". _ext _exts _extensions ext exts extensions sphinxext ../_ext ../sphinxext .. ../..";

/// The events whose handlers change the pages or add some. Those that rewrite sources have a warning of their own.
const CHANGING_EVENTS: &[&str] = &[
    "builder-inited",
    "doctree-read",
    "doctree-resolved",
    "html-collect-pages",
    "missing-reference",
    "object-description-transform",
];

pub fn filters(name: &str) -> bool {
    name.split('.').next().is_some_and(|package| FILTERING.contains(&package))
}

fn is_needless(name: &str) -> bool {
    BUILT_IN.contains(&name) || NO_CONTENT.contains(&name)
}

/// The file of an extension that is the manual's own. `folder` is that of `conf.py`.
pub fn extension_source(name: &str, folder: &Path, reader: &Reader) -> Option<Arc<SourceFile>> {
    let stem = Some(name).filter(|name| !is_needless(name))?.replace('.', "/");
    let files = |place| [format!("{place}/{stem}.py"), format!("{place}/{stem}/__init__.py")];
    let read = |name| reader.read_configured(&normalize(&folder.join(name))).ok();
    FOLDERS.split(' ').flat_map(files).find_map(read)
}

impl Settings<'_, '_> {
    /// Reports each extension whose work is left out.
    pub(super) fn extensions(&mut self) -> Result<(), Diagnostic> {
        let listed = self.items("extensions", "dialects");
        let Some(frozen) = self.frozen else {
            for extension in listed {
                let Some(name) = Some(extension.text()?).filter(|name| !is_needless(name)) else {
                    continue;
                };
                let message = format!("the extension `{name}` is not run");
                self.not_run(&extension.span, message);
            }
            self.own_steps();
            return Ok(());
        };
        let is_whole = self.import.frozen.index.asks.contains_key("document");
        for name in frozen.unfollowed.iter().filter(|name| !is_whole && !is_needless(name)) {
            let at = listed
                .iter()
                .find(|own| own.text().is_ok_and(|own| own == name))
                .map_or(self.start, |own| &own.span);
            let message = format!("`{name}` works on whole pages or on the output, and that is left out");
            let help =
                "to have Sphinx read whole pages, set `whole-pages = true` under `[sphinx]` in site.toml";
            let warning = Diagnostic::new(Code::Unsupported, at.clone(), message).about(name);
            self.import.diagnostics.push(warning.with_help(help.to_owned()));
        }
        Ok(())
    }

    /// Reports the handlers and transforms that `conf.py` itself adds.
    fn own_steps(&mut self) {
        for call in &self.module.calls {
            let Some(first) = call.arguments.first().filter(|it| it.span.file.path == self.start.file.path)
            else {
                continue;
            };
            let step = match (call.name.rsplit('.').next(), first.text()) {
                (Some("connect"), Ok(event)) if CHANGING_EVENTS.contains(&event) => {
                    format!("handler of `{event}`")
                }
                (Some("add_transform" | "add_post_transform"), _) => "transform".to_owned(),
                (Some("add_builder"), _) => "builder".to_owned(),
                _ => continue,
            };
            self.not_run(&first.span, format!("this {step} is not run"));
        }
    }

    pub(super) fn not_run(&mut self, at: &Span, message: String) {
        let warning = Diagnostic::new(Code::Unsupported, at.clone(), message);
        self.import
            .diagnostics
            .push(warning.with_help("run `bindery freeze`, or pass --run-extensions".to_owned()));
    }
}
