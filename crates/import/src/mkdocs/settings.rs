//! The settings as MkDocs sees them, whatever files and variables they come from.

use std::sync::Arc;

use serde_json::json;

use crate::Import;
use bindery_base::config::Trust;
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::paths::normalize;
use bindery_base::tree::{self, Node, Pair, Value};

pub fn load(import: &mut Import, file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    if file.path.extension().is_some_and(|extension| extension == "toml") {
        import.set("files.suffixes.markdown", &Span::new(file, 0..0), [".md"]);
        return of_zensical(tree::parse(file)?);
    }
    let mut settings = with_inherited(import, file)?;
    apply_environment(&mut settings, import.trust);
    Ok(settings)
}

/// The settings of a file, laid over those that its `INHERIT` names.
fn with_inherited(import: &mut Import, file: &Arc<SourceFile>) -> Result<Node, Diagnostic> {
    let mut settings = tree::parse(file)?;
    let mut chain = vec![file.path.clone()];
    let mut parent = settings.get("INHERIT").cloned();
    while let Some(name) = parent {
        let path = normalize(&name.span.file.path.with_file_name(name.text()?));
        if chain.contains(&path) {
            return Err(name.diagnostic(format!("`{}` inherits from itself", name.text()?)));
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
        node.value = match names.iter().find_map(variable) {
            Some(text) if matches!(&*text, "" | "~" | "null") => Value::Null,
            text => text.map_or(default, Value::Text),
        };
        node.tag = None;
    }
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| apply_environment(item, trust)),
        Value::Table(pairs) => pairs.iter_mut().for_each(|pair| apply_environment(&mut pair.node, trust)),
        _ => {}
    }
}

/// Zensical has the keys of MkDocs in the table `project`, and switches some extensions on unless it lists any.
fn of_zensical(mut file: Node) -> Result<Node, Diagnostic> {
    let mut settings = file.remove("project").unwrap_or(file);
    match settings.at_mut("markdown_extensions").map(|node| &mut node.value) {
        Some(Value::Table(pairs)) => *pairs = with_whole_names(pairs, "")?,
        Some(_) => {}
        None => {
            let usual = ["arithmatex", "caret", "emoji", "keys", "mark", "tabbed", "tilde"];
            let usual = json!({ "markdown_extensions": usual.map(|name| format!("pymdownx.{name}")) });
            settings.merge(Node::from_json(usual, &settings.span));
        }
    }
    Ok(settings)
}

/// TOML reads the name `pymdownx.tabbed` as a table within a table. This joins such names again.
fn with_whole_names(pairs: &[Pair], prefix: &str) -> Result<Vec<Pair>, Diagnostic> {
    let mut joined = Vec::new();
    for pair in pairs {
        let key = format!("{prefix}{}", pair.key);
        if matches!(&*key, "pymdownx" | "pymdownx.blocks" | "zensical" | "zensical.extensions") {
            joined.extend(with_whole_names(pair.node.entries()?, &format!("{key}."))?);
            continue;
        }
        let mut node = pair.node.clone();
        // YAML names the function by a tag.
        if let Some(function) = node.at_mut("slugify") {
            function.tag = Some(function.text_at("object")?.unwrap_or("pymdownx.slugs.slugify").to_owned());
        }
        joined.push(Pair { key, key_span: pair.key_span.clone(), node });
    }
    Ok(joined)
}
