//! Antora's resource ids, as the targets of references, images and includes.

use bindery_base::config::resources::{Family, Resource};
use bindery_base::config::{Config, UrlStyle};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::url;
use bindery_model::Target;

/// Whether a target can only be a resource id: it names a family, or a module before its file.
pub fn is_certain(target: &str) -> bool {
    let names_family = Family::ALL.iter().any(|family| {
        let before = target.split_once('$').map(|(before, _)| before.rsplit([':', '@']).next());
        before == Some(Some(family.name()))
    });
    let names_module = target.rsplit_once(':').is_some_and(|(coordinates, file)| {
        let is_name =
            coordinates.len() > 1 && !coordinates.contains(['/', '\\', ' ']) && !target.starts_with("data:");
        is_name
            && !file.starts_with(['/', '\\'])
            && [".adoc", ".png", ".svg", ".jpg", ".gif"].iter().any(|end| file.ends_with(end))
    });
    names_family || names_module
}

/// The warning for a resource id in a site that was not imported from Antora.
pub fn foreign(target: &str, span: &Span) -> Diagnostic {
    let message =
        format!("`{target}` is one of Antora's resource ids, and this file is in no Antora component");
    Diagnostic::new(Code::ForeignSyntax, span.clone(), message)
        .about(target)
        .with_help("write a path, or add `import = \"antora.yml\"` to site.toml".to_owned())
}

/// What `id` leads to from `page`, with a `fragment` unless that is empty. `None` if it names nothing that could
/// be published.
pub fn target(page: &Resource, id: &str, usual: Family, fragment: &str, config: &Config) -> Option<Target> {
    let resource = page.follow(id, usual, &config.site.collection)?;
    let name = resource.name()?;
    if resource.collection.is_ok() && resource.family == Some(Family::Page) {
        return Some(Target::Document {
            path: format!("/{name}"),
            id: (!fragment.is_empty()).then(|| fragment.into()),
        });
    }
    // A link that leaves the site must climb from the page.
    let depth = page.name().map_or(0, |name| name.matches('/').count());
    let start = if resource.collection.is_ok() { "/".to_owned() } else { "../".repeat(depth) };
    let published = if resource.family == Some(Family::Page) { page_url(&name, config) } else { name };
    let mark = if fragment.is_empty() { "" } else { "#" };
    Some(Target::DocumentUrl(format!("{start}{}{mark}{fragment}", url::encode_path(&published))))
}

/// The URL that the page of a source has.
pub fn page_url(name: &str, config: &Config) -> String {
    let stem = name.strip_suffix(".adoc").unwrap_or(name);
    match config.site.url_style {
        UrlStyle::Html => format!("{stem}.html"),
        _ if url::name_of(stem) == "index" => stem.trim_end_matches("index").to_owned(),
        UrlStyle::Folder => format!("{stem}/"),
        UrlStyle::Extensionless => stem.to_owned(),
    }
}
