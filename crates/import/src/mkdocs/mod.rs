//! MkDocs and its Material theme: `mkdocs.yml`.

mod blog;
mod extensions;
mod files;
mod ignore;
mod navigation;
mod plugins;
mod tags;

use std::sync::Arc;

use super::{Import, Importer};
use bindery_base::config::Trust;
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::paths::normalize;
use bindery_base::tree::{self, Node, Value};
use bindery_base::url;
use files::Files;

pub const IMPORTER: Importer = Importer {
    name: "mkdocs",
    preset: include_str!("preset.toml"),
    files: &["mkdocs.yml", "mkdocs.yaml", "properdocs.yml", "properdocs.yaml"],
    recognizes: |_| true,
    read,
    tables: &[],
};

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let mut settings = with_inherited(import, file)?;
    apply_environment(&mut settings, import.trust);
    let docs = settings.get("docs_dir");
    let folder = docs.map_or(Ok("docs"), Node::text)?;
    import.set("content", &docs.unwrap_or(&settings).span, import.path(folder));
    import.set_url("base-url", settings.get("site_url"))?;
    if let Some((url, node)) = edit_url(&settings)? {
        import.set("edit-url", &node.span, url);
    }
    import.set_text("title", settings.get("site_name"))?;
    import.set_text("description", settings.get("site_description"))?;
    let language = settings.text_at("theme.language")?.or(settings.text_at("theme.locale")?);
    import.set("language", &settings.span, language.map(|language| language.replace('_', "-")));
    if settings.flag_at("use_directory_urls")? == Some(false) {
        import.set("url-style", &settings.span, "html");
    }
    if let Some(nav) = settings.get("nav").or(settings.get("pages")) {
        import.set_node("navigation.items", navigation::items(nav));
    }

    read_theme(import, &settings, folder)?;
    extensions::read(import, &settings)?;
    let mut files = Files::new(&settings)?;
    plugins::read(import, &settings, &mut files)?;
    import.publishing = Some(Box::new(files));
    Ok(())
}

/// The settings of a file, laid over those that its `INHERIT` names.
fn with_inherited(import: &mut Import, file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    let mut settings = tree::parse(file)?;
    let mut chain = vec![file.path.clone()];
    let mut parent = settings.get("INHERIT").cloned();
    while let Some(name) = parent {
        let path = normalize(&name.span.file.path.with_file_name(name.text()?));
        if chain.contains(&path) {
            return Err(name.fault(format!("`{}` inherits from itself", name.text()?)));
        }
        let mut inherited = tree::parse(&import.read(&path, &name.span)?)?;
        chain.push(path);
        parent = inherited.get("INHERIT").cloned();
        inherited.merge(settings);
        settings = inherited;
    }
    Ok(settings)
}

/// Replaces `!ENV NAME` and `!ENV [NAME, …, default]`. An untrusted site sees no variable, since it could publish it.
fn apply_environment(node: &mut Node, trust: Trust) {
    if node.tag.as_deref() == Some("!ENV") {
        let (names, default) = match node.items() {
            [names @ .., default] if !names.is_empty() => (names, default.value.clone()),
            names => (names, Value::Null),
        };
        let variable =
            |name: &Node| std::env::var(name.text().ok()?).ok().filter(|_| trust != Trust::Untrusted);
        node.value = names.iter().find_map(variable).map_or(default, Value::Text);
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| apply_environment(item, trust)),
        Value::Table(entries) => {
            entries.iter_mut().for_each(|entry| apply_environment(&mut entry.node, trust))
        }
        _ => {}
    }
}

/// The template of the edit link, and the setting that it comes from.
fn edit_url(settings: &Node) -> Result<Option<(String, &Node)>, Diagnostic> {
    let repository = settings.text_at("repo_url")?.unwrap_or("").trim_end_matches('/');
    let by_host = match repository.split('/').nth(2) {
        Some("github.com" | "gitlab.com") => "edit/master/docs",
        Some("bitbucket.org") => "src/default/docs",
        _ => "",
    };
    let template =
        match (settings.text_at("edit_uri_template")?, settings.text_at("edit_uri")?.unwrap_or(by_host)) {
            (Some(template), _) => template.replace("{path!q}", "{path}"),
            (None, "") => return Ok(None),
            (None, start) => format!("{}/{{path}}", start.trim_end_matches('/')),
        };
    let url = match template.chars().next() {
        _ if url::is_absolute(&template) => template,
        Some('/') => repository.split('/').take(3).collect::<Vec<_>>().join("/") + &template,
        Some('?' | '#') => format!("{repository}{template}"),
        _ => format!("{repository}/{template}"),
    };
    let node = ["edit_uri_template", "edit_uri", "repo_url"].into_iter().find_map(|key| settings.get(key));
    Ok(Some(url).filter(|url| url.starts_with("http") && url.contains("{path}")).zip(node))
}

fn read_theme(import: &mut Import, settings: &Node, docs: &str) -> Result<(), Diagnostic> {
    let overrides = settings.text_at("theme.custom_dir")?;
    for key in ["theme.logo", "theme.favicon"] {
        let Some(node) = settings.at(key) else { continue };
        let name = node.text()?.trim_start_matches('/');
        let mut paths = [docs].into_iter().chain(overrides).map(|folder| format!("{folder}/{name}"));
        import.set(key, &node.span, paths.find_map(|path| import.existing_file(&path)));
        import.set_url(key, Some(node).filter(|_| name.starts_with("http")))?;
    }
    for sheet in settings.items_at("extra_css") {
        // One that lies beside the theme's templates serves those alone.
        let of_theme = overrides.map(|folder| format!("{folder}/{}", sheet.text().unwrap_or("")));
        if of_theme.and_then(|path| import.existing_file(&path)).is_none() {
            import.push_linked_file("theme.css", sheet, docs)?;
        }
    }
    Ok(())
}

/// A plugin or Markdown extension that the site switches on.
struct Part<'a> {
    name: &'a str,
    span: &'a bindery_base::diagnostic::Span,
    /// Without options it is a node that has no keys.
    options: &'a Node,
}

/// The parts under `key`, which is a table, or a list of names and of tables with one name each.
fn parts<'a>(settings: &'a Node, key: &str) -> Result<Vec<Part<'a>>, Diagnostic> {
    let mut parts = Vec::new();
    for item in settings.items_at(key) {
        match &item.value {
            Value::Table(entries) => parts.extend(entries.iter().map(|entry| Part {
                name: &entry.key,
                span: &entry.key_span,
                options: &entry.node,
            })),
            _ => parts.push(Part { name: item.text()?, span: &item.span, options: item }),
        }
    }
    Ok(parts)
}
