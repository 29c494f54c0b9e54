//! Hugo: `hugo.toml` or its like, and the files of `config/`.

mod cascade;
mod goldmark;
mod pages;
mod permalinks;
mod schedule;
mod settings;
mod taxonomies;

use std::sync::Arc;

use regex::Regex;
use serde_json::json;

use super::{Import, Importer};
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::paths::site_path;
use bindery_base::source::Found;
use bindery_base::tree::{Node, Value};
use bindery_base::url;
use pages::{Language, Pages};
use permalinks::Permalinks;
use schedule::Schedule;
use taxonomies::Taxonomies;

pub const IMPORTER: Importer = Importer {
    name: "hugo",
    preset: include_str!("preset.toml"),
    files: &[
        "hugo.toml",
        "hugo.yaml",
        "hugo.yml",
        "hugo.json",
        "config.toml",
        "config.yaml",
        "config.yml",
        "config.json",
        "config/_default/hugo.toml",
        "config/_default/hugo.yaml",
        "config/_default/hugo.yml",
        "config/_default/hugo.json",
        "config/_default/config.toml",
        "config/_default/config.yaml",
        "config/_default/config.yml",
        "config/_default/config.json",
    ],
    recognizes,
    read,
    tables: &[],
};

/// Settings that change URLs or content in ways that Bindery does not follow.
const UNSUPPORTED: &[&str] = &["removePathAccents", "versions", "roles"];

/// A plain `config.toml` is Hugo's if it has a key that only Hugo spells so.
fn recognizes(file: &SourceFile) -> bool {
    let text = file.text.to_ascii_lowercase();
    let has_own_key = ["baseurl", "languagecode", "defaultcontentlanguage", "contentdir"]
        .iter()
        .any(|key| text.contains(key));
    file.path.file_stem().is_some_and(|stem| stem == "hugo") || settings::is_in_folder(file) || has_own_key
}

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = settings::read(import, file)?;
    let code = settings.text_at("defaultcontentlanguage")?.unwrap_or("en").to_lowercase();
    // What the default language sets wins over what all share.
    let mut own = settings.clone();
    settings
        .get("languages")
        .and_then(|all| all.get(&code))
        .into_iter()
        .for_each(|language| own.merge(language.clone()));

    import.set_url("base-url", own.get("baseurl"))?;
    import.set_text("title", own.get("title"))?;
    import.set_text("description", own.at("params.description").filter(|node| node.text().is_ok()))?;
    import.set(
        "language",
        &own.span,
        own.text_at("locale")?.or(own.text_at("languagecode")?).unwrap_or(&code),
    );
    if own.flag_at("uglyurls").is_ok_and(|flag| flag == Some(true)) {
        import.set("url-style", &own.span, "html");
    }
    own.get("params").into_iter().for_each(|params| add_parameters("", params, import));

    for key in UNSUPPORTED {
        let entry = own.entries()?.iter().find(|entry| entry.key.eq_ignore_ascii_case(key));
        if let Some(entry) = entry.filter(|entry| !entry.node.text().is_ok_and(|value| value == "false")) {
            import
                .warn(&entry.key_span, format!("`{key}` is not supported, so some pages or URLs may differ"));
        }
    }
    let cascade = own
        .get("cascade")
        .map(|node| cascade::rules(&json(node)).map_err(|error| node.fault(error.to_string())));
    let languages = read_content(import, &settings, &own, &code)?;
    languages[1..]
        .iter()
        .for_each(|language| import.push("files.language-folders", &own.span, &*language.folder));
    goldmark::read(import, &own)?;
    read_static(import, &own)?;
    read_edit_link(import, &own);

    let ignored = own.items_at("ignorefiles").iter();
    let ignored =
        ignored.map(|node| Regex::new(node.text()?).map_err(|_| node.fault("this is no regular expression")));
    let ugly_sections = own.entries_at("uglyurls").unwrap_or(&[]).iter();
    let pages = Pages {
        languages,
        ignored: ignored.collect::<Result<_, _>>()?,
        permalinks: Permalinks::read(import, &own)?,
        keeps_case: own.flag_at("disablepathtolower")? == Some(true),
        publishes_drafts: own.flag_at("builddrafts")? == Some(true),
        schedule: Schedule::read(&own)?,
        cascade: cascade.transpose()?.unwrap_or_default(),
        taxonomies: Taxonomies::read(&own)?,
        ugly_sections: ugly_sections
            .filter(|entry| entry.node.text().is_ok_and(|flag| flag == "true"))
            .map(|entry| entry.key.clone())
            .collect(),
    };
    import.publishing = Some(Box::new(pages));
    Ok(())
}

/// Sets the content folder, and mounts those of other languages and of `module.mounts`. Returns the languages, with the
/// default one first.
fn read_content(
    import: &mut Import,
    settings: &Node,
    own: &Node,
    code: &str,
) -> Result<Vec<Language>, Diagnostic> {
    let in_folder = own.flag_at("defaultcontentlanguageinsubdir")? == Some(true);
    let mut languages = vec![Language {
        code: code.to_owned(),
        folder: String::new(),
        url: if in_folder { code.to_owned() } else { String::new() },
        is_published: true,
    }];
    // Each folder of content, its place in the site, and the setting that names it.
    let mut folders: Vec<(&str, String, &Span)> = Vec::new();
    for entry in settings.entries_at("languages")?.iter().filter(|entry| entry.key != code) {
        let is_listed = own
            .items_at("disablelanguages")
            .iter()
            .any(|node| node.text().is_ok_and(|code| code.eq_ignore_ascii_case(&entry.key)));
        let is_published = !is_listed && entry.node.flag_at("disabled")? != Some(true);
        languages.push(Language {
            code: entry.key.clone(),
            folder: entry.key.clone(),
            url: entry.key.clone(),
            is_published,
        });
        let folder = entry.node.get("contentdir").filter(|_| is_published);
        if let Some(folder) = folder.filter(|folder| {
            folder.text().ok() != own.text_at("contentdir").unwrap_or(None).or(Some("content"))
        }) {
            folders.push((folder.text()?, entry.key.clone(), &folder.span));
        }
    }
    let mut is_mounted = false;
    for (source, target, mount) in mounts(own, "content")? {
        if let Some(filter) =
            ["files", "includefiles", "excludefiles"].into_iter().find_map(|key| mount.get(key))
        {
            import.warn(
                &filter.span,
                "a mount's filters are not followed, so list what to leave out under `exclude` in site.toml",
            );
        }
        let language = mount.get("lang").or(mount.items_at("sites.matrix.languages").first());
        let language = language.map(Node::text).transpose()?.unwrap_or(code).to_lowercase();
        if let Some(language) = languages.iter().find(|known| known.code == language && known.is_published) {
            is_mounted = true;
            folders.push((source, site_path(&language.folder, target).unwrap_or_default(), &mount.span));
        }
    }
    if !is_mounted {
        let folder = own.get("contentdir");
        folders.push((folder.map_or(Ok("content"), Node::text)?, String::new(), &folder.unwrap_or(own).span));
    }
    folders.sort_by_key(|(_, at, _)| !at.is_empty());
    for (folder, at, span) in folders {
        if at.is_empty() && import.settings.get("content").is_none() {
            import.set("content", span, import.path(folder));
        } else if import.find(folder).is_some() {
            import.push("mount", span, json!({ "path": import.path(folder), "at": at }));
        } else {
            import.warn(span, format!("`{folder}` is no folder, so it is left out"));
        }
    }
    Ok(languages)
}

/// The site's `static`, and after it that of each theme, whose pictures the pages may show.
fn read_static(import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
    let mounted = mounts(settings, "static")?;
    let mut folders: Vec<(String, &str)> =
        mounted.iter().map(|(source, target, _)| (source.to_string(), *target)).collect();
    for folder in settings.items_at("staticdir").iter().rev() {
        folders.push((folder.text()?.to_owned(), ""));
    }
    if folders.is_empty() {
        folders.push(("static".into(), ""));
    }
    let themes = settings.text_at("themesdir")?.unwrap_or("themes");
    for theme in settings.items_at("theme") {
        folders.push((format!("{themes}/{}/static", theme.text()?), ""));
    }
    for (folder, at) in folders {
        if import.find(&folder) == Some(Found::Folder) {
            import.push(
                "files.static",
                &settings.span,
                json!({ "path": import.path(folder), "at": site_path("", at) }),
            );
        }
    }
    let icons = ["favicon.svg", "favicon.ico", "favicon.png", "favicons/favicon.ico"];
    let in_static = |name: &str| import.existing_file(&format!("static/{name}"));
    let logos =
        ["params.logo", "params.booklogo"].into_iter().filter_map(|key| settings.at(key)?.text().ok());
    let (icon, logo) = (icons.into_iter().find_map(in_static), logos.into_iter().find_map(in_static));
    import.set("theme.favicon", &settings.span, icon);
    import.set("theme.logo", &settings.span, logo);
    Ok(())
}

/// The source of each mount into the component `component`, its target within that, and its settings.
fn mounts<'a>(settings: &'a Node, component: &str) -> Result<Vec<(&'a str, &'a str, &'a Node)>, Diagnostic> {
    let mut found = Vec::new();
    for mount in settings.items_at("module.mounts") {
        let target = mount.text_at("target")?.unwrap_or("").trim_matches('/');
        let (first, within) = target.split_once('/').unwrap_or((target, ""));
        found.extend(
            mount.text_at("source")?.filter(|_| first == component).map(|source| (source, within, mount)),
        );
    }
    Ok(found)
}

/// Hugo has no edit link, so this follows the parameters of the Docsy and Relearn themes.
fn read_edit_link(import: &mut Import, settings: &Node) {
    let parameter =
        |key: &str| settings.get("params")?.get(key).and_then(|node| Some((node.text().ok()?, node)));
    let content = bindery_base::paths::relative_path(&import.folder, &import.content());
    let docsy = parameter("github_repo").map(|(repository, node)| {
        let branch = parameter("github_branch").map_or("main", |(branch, _)| branch);
        let folder = url::join(
            parameter("github_subdir").map_or("", |(folder, _)| folder.trim_matches('/')),
            &content,
        );
        (format!("{}/edit/{branch}/{folder}/{{path}}", repository.trim_end_matches('/')), node)
    });
    let relearn = parameter("editurl").map(|(start, node)| {
        (format!("{}/{{path}}", start.trim_end_matches("${FilePath}").trim_end_matches('/')), node)
    });
    let link = docsy.or(relearn).filter(|(url, _)| url.starts_with("http://") || url.starts_with("https://"));
    link.into_iter().for_each(|(url, node)| import.set("edit-url", &node.span, url));
}

/// A setting as front matter would hold it. A number stays as it was typed.
fn json(node: &Node) -> serde_json::Value {
    match &node.value {
        Value::Literal(flag) if let Ok(flag) = flag.parse::<bool>() => flag.into(),
        Value::Text(text) | Value::Literal(text) => text.as_str().into(),
        Value::List(items) => items.iter().map(json).collect(),
        Value::Table(entries) => entries.iter().map(|entry| (entry.key.clone(), json(&entry.node))).collect(),
        Value::Null => serde_json::Value::Null,
    }
}

fn add_parameters(name: &str, node: &Node, import: &mut Import) {
    match &node.value {
        Value::Text(text) | Value::Literal(text) => {
            import.insert("markdown.parameters", name, &node.span, &**text)
        }
        Value::Table(entries) => {
            for entry in entries {
                add_parameters(format!("{name}.{}", entry.key).trim_start_matches('.'), &entry.node, import);
            }
        }
        Value::List(_) | Value::Null => {}
    }
}
