//! Hugo's settings as one tree: the file at the top, then `config/_default` and `config/production`, over
//! those of its themes.

use std::path::Path;
use std::sync::Arc;

use crate::Import;
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::paths::normalize;
use bindery_base::source::Found;
use bindery_base::tree::{self, Node, Pair, Value};
use bindery_base::url;

/// The site, or a theme or module that it uses.
pub struct Module {
    /// Its folder, from the site's.
    pub folder: String,
    /// Its `module.mounts`, or those that its importer gives it. With `None` nothing of it is mounted.
    pub mounts: Option<Vec<Node>>,
}

pub struct Modules {
    /// The site's themes and modules, in the order in which their files win.
    pub found: Vec<Module>,
    /// The paths of those that are not fetched.
    pub missing: Vec<String>,
    /// Layouts are mounted from another folder than `layouts`.
    pub moves_layouts: bool,
}

/// The settings and the modules. Every key is in lower case, since Hugo takes them in any.
pub fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(Node, Modules), Diagnostic> {
    if is_in_folder(file) {
        import.folder = import.folder.ancestors().nth(2).unwrap_or(&import.folder).to_owned();
    }
    let mut settings = lower_case(tree::parse(file)?);
    merge_folders(import, "", &mut settings)?;
    let (mut modules, mut missing) = (Vec::new(), Vec::new());
    let mut pending = imports(&settings);
    while let Some(wanted) = pending.pop() {
        let path = wanted.get("path").unwrap_or(&wanted).text()?;
        let is_set = |key| wanted.flag_at(key).map(|flag| flag == Some(true));
        let own_mounts = wanted.items_at("mounts");
        if is_set("disable")? {
            continue;
        }
        let Some(folder) = locate(import, &settings, path)? else {
            missing.push(path.to_owned());
            let is_content = |mount: &Node| {
                mount.text_at("target").is_ok_and(|at| at.unwrap_or("").starts_with("content"))
            };
            if own_mounts.iter().any(is_content) {
                import.warn(
                    &wanted.span,
                    format!("the module `{path}` is not fetched, so its pages are missing"),
                );
            }
            continue;
        };
        if modules.iter().any(|known: &Module| known.folder == folder) {
            continue;
        }
        let mut own = Node::new(Value::Table(Vec::new()), wanted.span.clone());
        if !is_set("ignoreconfig")? {
            let mut names = super::IMPORTER.files.iter().filter(|name| !name.contains('/'));
            if let Some(name) = names.find(|name| import.find(url::join(&folder, name)).is_some()) {
                let path = normalize(&import.folder.join(&folder).join(name));
                own = lower_case(tree::parse(&import.read(&path, &wanted.span)?)?);
            }
            merge_folders(import, &folder, &mut own)?;
        }
        pending.extend(if is_set("ignoreimports")? { Vec::new() } else { imports(&own) });
        let mounts = if own_mounts.is_empty() { own.items_at("module.mounts") } else { own_mounts };
        modules.push(Module { folder, mounts: (!is_set("nomounts")?).then(|| mounts.to_vec()) });
        adopt(&mut settings, own);
    }
    rename_keys(&mut settings, &|pair| Some(pair.key.clone()).filter(|key| key != "_merge"));
    let mut mounts = modules
        .iter()
        .flat_map(|module| module.mounts.iter().flatten())
        .chain(settings.items_at("module.mounts"));
    let is_of_moved_layouts = |mount: &Node| {
        let [source, target] =
            ["source", "target"].map(|key| mount.text_at(key).ok().flatten().unwrap_or(""));
        target.starts_with("layouts") && source != target
    };
    let moves_layouts = mounts.any(is_of_moved_layouts);
    Ok((settings, Modules { found: modules, missing, moves_layouts }))
}

/// The tables of `module.imports` and the names of `theme`, the last first.
fn imports(settings: &Node) -> Vec<Node> {
    let all = settings.items_at("module.imports").iter().chain(settings.items_at("theme"));
    all.filter(|node| !node.text().is_ok_and(str::is_empty)).rev().cloned().collect()
}

/// The folder of a module that is vendored, or that lies among the themes.
fn locate(import: &Import, settings: &Node, path: &str) -> Result<Option<String>, Diagnostic> {
    let lists = settings.items_at("module.replacements").iter().filter_map(|list| list.text().ok());
    let mut replacements = lists.flat_map(|list| list.split(',')).filter_map(|pair| pair.split_once("->"));
    let path = replacements.find(|(old, _)| old.trim() == path).map_or(path, |(_, new)| new.trim());
    let places = ["_vendor", settings.text_at("themesdir")?.unwrap_or("themes")];
    let mut folders =
        places.into_iter().map(|place| Path::new(place).join(path).to_string_lossy().into_owned());
    Ok(folders.find(|folder| import.find(folder) == Some(Found::Folder)))
}

/// Lays a theme's settings under the site's: its `params`, and whatever `_merge` asks for.
fn adopt(settings: &mut Node, mut theme: Node) {
    let strategy = |table: &Node| Some(table.get("_merge")?.text().ok()? != "none");
    let for_all = strategy(settings);
    if let Value::Table(pairs) = &mut theme.value {
        pairs.retain(|pair| {
            let is_usual = matches!(&*pair.key, "params" | "mediatypes" | "outputformats");
            !matches!(&*pair.key, "module" | "theme" | "themesdir")
                && settings.get(&pair.key).and_then(strategy).or(for_all).unwrap_or(is_usual)
        });
    }
    let own = std::mem::replace(settings, theme);
    settings.span = own.span.clone();
    settings.merge(own);
}

/// Lays the files of `config/_default` and `config/production` in `folder` on the settings.
fn merge_folders(import: &mut Import, folder: &str, settings: &mut Node) -> Result<(), Diagnostic> {
    for environment in ["config/_default", "config/production"] {
        for path in import.reader.files_under(&normalize(&import.folder.join(folder).join(environment))) {
            if let Some(keys) = keys_of(&path).filter(|_| path != settings.span.file.path) {
                let part = lower_case(tree::parse(&import.read(&path, &settings.span)?)?);
                settings.merge(under(&keys, part));
            }
        }
    }
    Ok(())
}

pub fn is_in_folder(file: &SourceFile) -> bool {
    file.path.parent().is_some_and(|folder| folder.ends_with("config/_default"))
}

/// The keys under which a file's settings stand: `params.fr.toml` holds `languages.fr.params`.
fn keys_of(path: &Path) -> Option<Vec<String>> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let keys = match name.split('.').collect::<Vec<_>>()[..] {
        [.., extension] if !matches!(extension, "toml" | "yaml" | "yml" | "json") => return None,
        ["hugo" | "config", _] => vec![],
        [key, _] => vec![key],
        [key @ ("params" | "menu" | "menus"), language, _] => vec!["languages", language, key],
        [_, language, _] => vec!["languages", language],
        _ => return None,
    };
    Some(keys.into_iter().map(String::from).collect())
}

fn under(keys: &[String], part: Node) -> Node {
    // A file may repeat the key that its name gives.
    let part = match (keys.last(), part.entries()) {
        (Some(key), Ok([only])) if only.key == *key => only.node.clone(),
        _ => part,
    };
    keys.iter().rev().fold(part, |node, key| {
        let span = node.span.clone();
        Node::new(Value::Table(vec![Pair { key: key.clone(), key_span: span.clone(), node }]), span)
    })
}

fn lower_case(mut node: Node) -> Node {
    rename_keys(&mut node, &|pair| Some(pair.key.to_lowercase()));
    node
}

/// Gives each key at any depth its new name, or takes it out if it has none.
pub fn rename_keys(node: &mut Node, name: &dyn Fn(&Pair) -> Option<String>) {
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|item| rename_keys(item, name)),
        Value::Table(pairs) => pairs.retain_mut(|pair| {
            rename_keys(&mut pair.node, name);
            name(pair).map(|key| pair.key = key).is_some()
        }),
        _ => {}
    }
}
