//! Hugo: `hugo.toml` or its like, and the files of `config/`.

mod goldmark;
mod keys;
pub mod layouts;
mod mounts;
mod page_settings;
mod pages;
mod settings;
mod shortcodes;

use std::sync::Arc;

use super::{Import, Importer};
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::tree::{self, Node, Value};
use bindery_base::url;
use keys::SETTINGS;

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
    tables: &[("pages", pages::read)],
};

/// One of the site's languages.
struct Language {
    code: String,
    /// What it sets, over what all share.
    settings: Node,
    is_published: bool,
}

/// A plain `config.toml` is Hugo's if it has a key that only Hugo spells so, or if it lies beside `content/` and
/// nothing says that it is Zola's or another program's.
fn recognizes(file: &SourceFile) -> bool {
    let text = file.text.to_ascii_lowercase();
    let has = |keys: &[&str]| keys.iter().any(|key| text.contains(key));
    let is_beside = |folder| file.path.with_file_name(folder).is_dir();
    let has_known_keys = || {
        let settings = tree::parse(&SourceFile::new(&file.path, &*file.text));
        let is_known = |key: &str| SETTINGS.class_of(key).is_some() || matches!(key, "markup" | "module");
        let pairs = settings.as_ref().ok().and_then(|settings| settings.entries().ok()).unwrap_or(&[]);
        2 * pairs.iter().filter(|pair| is_known(&pair.key)).count() >= pairs.len().max(1)
    };
    file.path.file_stem().is_some_and(|stem| stem == "hugo")
        || settings::is_in_folder(file)
        || has(&["baseurl", "languagecode", "defaultcontentlanguage", "contentdir"])
        || is_beside("content")
            && !has(&["base_url"])
            && (is_beside("archetypes") || is_beside("layouts") || has_known_keys())
}

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let (settings, modules) = settings::read(import, file)?;
    check_keys(import, &settings)?;
    let languages = languages(&settings)?;
    let (code, own) = (&languages[0].code, &languages[0].settings);

    import.set_url("base-url", own.get("baseurl"))?;
    import.set_text("title", own.get("title"))?;
    import.set_text("description", own.at("params.description").filter(|node| node.text().is_ok()))?;
    let locale = own.text_at("locale")?.or(own.text_at("languagecode")?).filter(|locale| !locale.is_empty());
    import.set("language", &own.span, locale.unwrap_or(code));
    if own.flag_at("uglyurls").is_ok_and(|flag| flag == Some(true)) {
        import.set("url-style", &own.span, "html");
    }
    import.set("theme.last-changed", &own.span, own.flag_at("enablegitinfo")?.filter(|&is_on| is_on));
    own.get("params").into_iter().for_each(|params| add_parameters("", params, import));
    for pair in own.entries_at("markup.asciidocext.attributes")? {
        import.insert("attributes", &pair.key, &pair.node.span, pair.node.to_json());
    }
    for language in &languages[1..] {
        import.push("files.language-folders", &own.span, &*language.code);
    }
    mounts::read(import, &settings, &languages, &modules.found)?;
    let has_link_hooks = goldmark::read(import, own, &modules.found)?;
    import.set("pages.link-hooks", &own.span, has_link_hooks.then_some(true));
    let writes_sections = layouts::read(import, own, &modules)?;
    read_edit_link(import, own);
    add_frozen_assets(import, &settings);
    page_settings::read(import, &languages, writes_sections)
}

/// Hugo ignores a key that it does not know, and old sites have many. So one warning names them all.
fn check_keys(import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
    let languages = settings.entries_at("languages")?.iter().map(|language| &language.node);
    for table in [settings].into_iter().chain(languages) {
        let mut as_written = table.clone();
        settings::rename_keys(&mut as_written, &|pair| {
            let written = pair.key_span.text().trim_matches(['"', '\'']);
            Some(if written.eq_ignore_ascii_case(&pair.key) { written } else { &pair.key }.to_owned())
        });
        SETTINGS.check(import, &as_written)?;
    }
    let is_unknown = |warning: &mut Diagnostic| {
        warning.subject.as_ref().is_some_and(|key| SETTINGS.class_of(key).is_none())
    };
    let mut unknown = Vec::from_iter(import.diagnostics.extract_if(.., is_unknown));
    // A likely slip comes first.
    unknown.sort_by_key(|warning| warning.help.is_none());
    let mut others = Vec::from_iter(unknown.iter().skip(1).filter_map(|warning| warning.subject.clone()));
    others.sort();
    others.dedup();
    let note = (!others.is_empty()).then(|| format!("so are `{}`", others.join("`, `")));
    import.diagnostics.extend(unknown.into_iter().next().map(|first| first.with_note(note)));

    for key in ["versions", "roles"] {
        if let [_, second, ..] = settings.entries_at(key)? {
            let message = format!("`{key}` decide who sees which page, and Bindery builds only one site");
            import.require("files.private", &second.key_span, message)?;
        }
    }
    Ok(())
}

/// The default language comes first.
fn languages(settings: &Node) -> Result<Vec<Language>, Diagnostic> {
    let tables = settings.entries_at("languages")?;
    let weight =
        |table: &Node| table.text_at("weight").ok()??.parse::<i64>().ok().filter(|weight| *weight != 0);
    let first = tables
        .iter()
        .min_by_key(|pair| (pair.key != "en", weight(&pair.node).unwrap_or(i64::MAX), &pair.key));
    let default = settings.text_at("defaultcontentlanguage")?.or(first.map(|pair| &*pair.key));
    let default = default.unwrap_or("en").to_lowercase();
    let codes =
        [&default].into_iter().chain(tables.iter().map(|pair| &pair.key).filter(|code| **code != default));
    let language = |code: &String| {
        let mut own = settings.clone();
        tables
            .iter()
            .filter(|pair| pair.key == *code && pair.node.entries().is_ok_and(|pairs| !pairs.is_empty()))
            .for_each(|pair| own.merge(pair.node.clone()));
        let is_listed = words(settings, "disablelanguages")?.contains(code);
        Ok(Language {
            code: code.clone(),
            is_published: !is_listed && own.flag_at("disabled")? != Some(true),
            settings: own,
        })
    };
    codes.map(language).collect()
}

/// The words of a list, or of one text, in lower case.
fn words(settings: &Node, key: &str) -> Result<Vec<String>, Diagnostic> {
    let texts = settings.items_at(key).iter().map(Node::text).collect::<Result<Vec<_>, _>>()?;
    Ok(texts.iter().flat_map(|text| text.split_whitespace()).map(str::to_lowercase).collect())
}

/// Publishes the files of `assets` that the shortcodes do. The answer has a line for each: its name, a tab and its path.
fn add_frozen_assets(import: &mut Import, settings: &Node) {
    let lines =
        import.frozen.site_answer("assets").and_then(|answer| answer.text.as_deref()).unwrap_or("").lines();
    for (name, path) in lines.filter_map(|line| line.split_once('\t')) {
        import.push(
            "files.static",
            &settings.span,
            serde_json::json!({ "path": import.path(path), "at": name }),
        );
    }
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
