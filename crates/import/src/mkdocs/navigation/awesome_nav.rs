//! The `awesome-nav` plugin: a `.nav.yml` file lists what its folder shows, by names and by globs.

use std::cmp::Reverse;

use globset::GlobMatcher;
use rustc_hash::FxHashSet;
use serde_json::json;

use super::Item;
use super::folders::{Folders, folder_title, glob};
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::order::natural;
use bindery_base::paths::site_path;
use bindery_base::tree::{Node, Value};
use bindery_base::url;

struct Plugin<'a> {
    folders: &'a Folders<'a>,
    file_name: &'a str,
    /// The pages and folders that are listed already, and that a glob passes over.
    seen: FxHashSet<String>,
}

/// The options in force in a folder or for one glob.
#[derive(Clone)]
struct Options {
    values: Node,
    /// The names that no glob matches.
    ignored: Vec<GlobMatcher>,
}

/// An item of a list that is no section.
struct Leaf<'a> {
    title: &'a str,
    /// A name, a URL or a glob.
    target: &'a Node,
    /// The table of a glob that has options.
    options: Option<&'a Node>,
}

pub fn items(folders: &Folders, options: &Node) -> Result<Vec<Item>, Diagnostic> {
    let file_name = options.text_at("filename")?.unwrap_or(".nav.yml");
    let top = Options { values: Node::from_json(json!({}), &folders.span), ignored: Vec::new() };
    let own = folders.settings("", file_name)?;
    Plugin { folders, file_name, seen: FxHashSet::default() }.folder("", &own, &top.with(&own, "")?)
}

impl Options {
    /// These options under the `own` ones that are written in `folder`.
    fn with(&self, own: &Node, folder: &str) -> Result<Options, Diagnostic> {
        let mut options = self.clone();
        if !own.entries()?.is_empty() {
            options.values.merge(own.clone());
            options.values.remove("nav");
        }
        if own.get("ignore").is_some() {
            options.ignored.clear();
        }
        for pattern in own.items_at("ignore") {
            let (text, start) = (pattern.text()?.trim_end_matches('/'), globset::escape(folder));
            let within = text.strip_prefix('/').map_or(format!("**/{text}"), String::from);
            match text {
                "$inherit" => options.ignored.extend_from_slice(&self.ignored),
                _ => options.ignored.push(glob(&url::join(&start, &within), &pattern.span)?),
            }
        }
        Ok(options)
    }

    fn is_on(&self, key: &str) -> bool {
        matches!(self.values.flag_at(key), Ok(Some(true)))
    }

    fn is(&self, key: &str, value: &str) -> bool {
        self.values.text_at(key).is_ok_and(|own| own == Some(value))
    }
}

impl Plugin<'_> {
    fn folder(&mut self, folder: &str, own: &Node, options: &Options) -> Result<Vec<Item>, Diagnostic> {
        let usual = Node::from_json(json!(["@(index.md|README.md)", "*"]), &own.span);
        let list = own.get("nav").unwrap_or(&usual);
        let mut leaves = Vec::new();
        add_leaves(list, &mut leaves);
        // Pages are taken first, then folders from the deepest up, and globs get what is left.
        let name_of =
            |leaf: &Leaf| site_path(folder, leaf.target.text().ok()?).filter(|name| self.folders.has(name));
        let mut order: Vec<(usize, Option<String>)> = leaves.iter().map(name_of).enumerate().collect();
        order.sort_by_key(|(_, name)| match name {
            Some(name) if self.folders.is_folder(name) => (1, Reverse(name.matches('/').count())),
            name => (if name.is_some() { 0 } else { 2 }, Reverse(0)),
        });
        let mut found = vec![Vec::new(); leaves.len()];
        for (index, name) in order {
            let Leaf { title, target, options: of_glob } = leaves[index];
            found[index] = match name {
                Some(name) => self.item(&name, title, options, &target.span)?.into_iter().collect(),
                None if !title.is_empty() => vec![Item::page(target.text()?, &target.span).titled(title)],
                None => {
                    let options = of_glob.map_or(Ok(options.clone()), |own| options.with(own, folder))?;
                    self.matching(folder, target.text()?, &options, &target.span)?
                }
            };
        }
        let mut items = assemble(list, &mut found.into_iter());
        if options.is_on("append_unmatched") {
            items.extend(self.matching(folder, "*", options, &own.span)?);
        }
        Ok(items)
    }

    /// The item of a page or folder. An empty folder has none, nor has one that is listed already.
    fn item(
        &mut self,
        name: &str,
        title: &str,
        above: &Options,
        at: &Span,
    ) -> Result<Option<Item>, Diagnostic> {
        let is_new = self.seen.insert(name.to_owned());
        if !self.folders.is_folder(name) {
            return Ok(Some(Item::page(name, at).titled(title)));
        }
        let own = self.folders.settings(name, self.file_name)?;
        let options = above.with(&own, name)?;
        let mut items = if is_new { self.folder(name, &own, &options)? } else { Vec::new() };
        if items.len() <= usize::from(options.is_on("flatten_single_child_sections")) {
            return Ok(items.pop());
        }
        let index =
            options.is_on("use_index_title").then(|| self.folders.source(&url::join(name, "index.md")));
        let usual = match index.flatten().and_then(|index| index.meta.title) {
            _ if options.is_on("preserve_directory_names") => url::name_of(name).to_owned(),
            of_index => of_index.unwrap_or_else(|| folder_title(name)),
        };
        Ok(Some(Item::section(own.text_at("title")?.unwrap_or(&usual), items, at).titled(title)))
    }

    fn matching(
        &mut self,
        folder: &str,
        pattern: &str,
        options: &Options,
        at: &Span,
    ) -> Result<Vec<Item>, Diagnostic> {
        let mut names = self.folders.matching(folder, pattern, at)?;
        names.retain(|name| {
            !self.seen.contains(*name) && !options.ignored.iter().any(|glob| glob.is_match(name))
        });
        let mut keyed = Vec::new();
        for name in names {
            let is_folder = self.folders.is_folder(name);
            if is_folder && self.folders.settings(name, self.file_name)?.flag_at("hide")? == Some(true) {
                continue;
            }
            let Some(item) = self.item(name, "", options, at)? else { continue };
            let key = match &item.link {
                _ if options.is("sort.by", "filename") => url::name_of(name).to_owned(),
                _ if !options.is("sort.by", "title") => name.to_owned(),
                Some(page) => (self.folders.source(page).and_then(|page| page.meta.title))
                    .unwrap_or_else(|| url::name_of(page).to_owned()),
                None => item.title.clone(),
            };
            keyed.push((if options.is_on("sort.ignore_case") { key.to_lowercase() } else { key }, item));
        }
        keyed.sort_by(|(a, _), (b, _)| {
            let ascending = if options.is("sort.type", "alphabetical") { a.cmp(b) } else { natural(a, b) };
            if options.is("sort.direction", "desc") { ascending.reverse() } else { ascending }
        });
        if !options.is("sort.sections", "mixed") {
            keyed.sort_by_key(|(_, item)| item.link.is_none() != options.is("sort.sections", "first"));
        }
        Ok(keyed.into_iter().map(|(_, item)| item).collect())
    }
}

/// The title and the list of an item that is a section.
fn section_of(node: &Node) -> Option<(&str, &Node)> {
    let [pair] = node.entries().ok()? else { return None };
    matches!(pair.node.value, Value::List(_)).then_some((&pair.key, &pair.node))
}

fn add_leaves<'a>(list: &'a Node, leaves: &mut Vec<Leaf<'a>>) {
    for node in list.items() {
        match (section_of(node), node.get("glob"), node.entries()) {
            (Some((_, list)), ..) => add_leaves(list, leaves),
            (_, Some(target), _) => leaves.push(Leaf { title: "", target, options: Some(node) }),
            (.., Ok([pair])) => leaves.push(Leaf { title: &pair.key, target: &pair.node, options: None }),
            _ => leaves.push(Leaf { title: "", target: node, options: None }),
        }
    }
}

/// The list with the next of `found` in the place of each leaf.
fn assemble(list: &Node, found: &mut std::vec::IntoIter<Vec<Item>>) -> Vec<Item> {
    let items = |node| match section_of(node) {
        Some((title, list)) => vec![Item::section(title, assemble(list, found), &list.span)],
        None => found.next().unwrap_or_default(),
    };
    list.items().iter().flat_map(items).collect()
}
