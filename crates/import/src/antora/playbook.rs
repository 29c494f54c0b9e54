//! What a playbook says of the whole site: its URLs, and the extensions that it needs.

use regex::Regex;

use super::keys;
use crate::Import;
use crate::mkdocs::suggests_filtering;
use bindery_base::config::resources::{Collection, joined};
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::paths::normalize;
use bindery_base::source::Found;
use bindery_base::tree::{self, Node, Value};

/// They are tried in the component's folder, and then in the one above it.
pub const NAMES: [&str; 3] = ["antora-playbook.yml", "local-antora-playbook.yml", "site.yml"];

/// Extensions that change no page's content, or whose work is built in.
const HARMLESS: &[&str] = &[
    "@antora/atlas-extension",
    "@antora/lunr-extension",
    "@antora/pdf-extension",
    "@asciidoctor/tabs",
    "@djencks/asciidoctor-mathjax",
];

/// What shows that an extension's source takes files out of the site, or out of a component before it is read.
const FILTERING_SOURCE: &str = concat!(
    r"(?i:unpublish)|\bremoveFile\b|\bdelete\s+[\w.\[\]]+\.(out|pub)\b|\.out\s*=\s*(undefined|null|false)",
    r"|\b(files|contentAggregate|sources)\s*(=[^=;]*\.filter|\.splice)\(",
);

/// The playbook that lies with the component whose descriptor is at `descriptor`.
pub fn find(import: &mut Import, descriptor: &Span) -> Result<Option<Node>, Diagnostic> {
    let paths: Vec<_> =
        import.folder.ancestors().take(2).flat_map(|folder| NAMES.map(|name| folder.join(name))).collect();
    for path in paths {
        if import.reader.stat(&path).is_ok_and(Found::is_file) {
            let playbook = tree::parse(&import.read(&path, descriptor)?)?;
            if playbook.get("content").is_some() {
                return Ok(Some(playbook));
            }
        }
    }
    Ok(None)
}

pub fn read(import: &mut Import, playbook: &Node, component: &Collection) -> Result<(), Diagnostic> {
    keys::PLAYBOOK.check(import, playbook)?;
    let style = match playbook.text_at("urls.html_extension_style")? {
        Some("indexify") => Some("folder"),
        Some("drop") => Some("extensionless"),
        _ => None,
    };
    import.set("url-style", &playbook.span, style);
    if let Some(version) = &component.version {
        import.set_url("base-url", playbook.at("site.url"))?;
        if let Some(Value::Text(url)) = import.settings.at_mut("base-url").map(|node| &mut node.value) {
            *url = joined(&[url.trim_end_matches('/'), &component.name, version]);
        }
    }
    edit_url(playbook)?.into_iter().for_each(|(url, node)| import.set("edit-url", &node.span, url));
    for key in ["asciidoc.extensions", "antora.extensions"] {
        for extension in playbook.items_at(key) {
            let named = extension.get("require").unwrap_or(extension);
            let name = named.text()?;
            if HARMLESS.contains(&name) || extension.flag_at("enabled")? == Some(false) {
                continue;
            }
            if key == "antora.extensions" && may_filter(import, name, playbook) {
                let message = format!("the extension `{name}` may decide what is published, and is not run");
                import.require("files.private", &named.span, message)?;
            }
            import.warn(&named.span, format!("Bindery does not run the extension `{name}`"));
        }
    }
    Ok(())
}

/// Whether the name of an extension, or its source if that is on disk, shows that it may leave files out.
fn may_filter(import: &Import, name: &str, playbook: &Node) -> bool {
    let folder = playbook.span.file.path.parent().unwrap_or(&import.folder);
    let starts = [name.trim_start_matches("~+/").to_owned(), format!("node_modules/{name}")];
    let paths = starts
        .iter()
        .flat_map(|start| ["", ".js", "/index.js", "/lib/index.js"].map(|end| format!("{start}{end}")));
    let mut sources =
        paths.filter_map(|path| import.reader.read_configured(&normalize(&folder.join(path))).ok());
    let filtering = Regex::new(FILTERING_SOURCE).expect("a valid pattern");
    suggests_filtering(name) || sources.any(|source| filtering.is_match(&source.text))
}

/// The start of an `edit_url` that ends with a file's path, for the first branch that the playbook names.
fn edit_url(playbook: &Node) -> Result<Option<(String, &Node)>, Diagnostic> {
    let setting = |key: &str| {
        playbook
            .items_at("content.sources")
            .first()
            .and_then(|source| source.get(key))
            .or(playbook.at(&format!("content.{key}")))
    };
    let Some(node) = setting("edit_url") else { return Ok(None) };
    let branches =
        setting("branches").map_or(&[][..], Node::items).iter().filter_map(|branch| branch.text().ok());
    let mut named = branches.filter(|branch| *branch != "HEAD" && !branch.contains(['*', '{', '!', ',']));
    let pattern = node.text()?.replace("{refname}", named.next().unwrap_or("{refname}"));
    let start =
        pattern.strip_suffix("/{path}").filter(|start| start.starts_with("http") && !start.contains('{'));
    Ok(start.map(|start| (start.to_owned(), node)))
}
