//! Antora: a component's `antora.yml` and the playbook beside it, or a playbook and the components that it names.
//! `site.toml` may mount further ones.

mod attributes;
mod playbook;
mod sources;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer, Publishing};
use attributes::Preset;
use bindery_base::config::Config;
use bindery_base::config::resources::{Collection, Family, ROOT_MODULE, Resource, Shelf, joined, shelves};
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::paths::normalize;
use bindery_base::source::{ContentTree, Found, Reader};
use bindery_base::tree::{self, Node, Pair, Value};
use bindery_model::Document;

const DESCRIPTOR: &str = "antora.yml";

pub const IMPORTER: Importer = Importer {
    name: "antora",
    preset: include_str!("preset.toml"),
    files: &[DESCRIPTOR, playbook::NAMES[0], playbook::NAMES[1]],
    recognizes: |_| true,
    read,
    tables: &[],
};

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = tree::parse(file)?;
    let (descriptors, playbook) = if settings.get("content").is_some() {
        (sources::descriptors(import, &settings)?, Some(settings))
    } else {
        let playbook = playbook::find(import, &settings.span)?;
        (vec![settings], playbook)
    };
    let attributes = attributes::of_site(playbook.as_ref())?;
    let descriptor = &descriptors[0];
    let mut collections = vec![collection(import, descriptor, String::new(), &attributes)?];
    for further in &descriptors[1..] {
        let is_repeated = collections.iter().any(|earlier| Some(&*earlier.name) == name(further).ok());
        let version = version(further)?.filter(|_| is_repeated).unwrap_or("");
        collections.push(collection(import, further, joined(&[name(further)?, version]), &attributes)?);
    }
    // A mount of `site.toml` that is a component is read as one.
    let (mounts, mut plain) = (import.own.remove("mount"), Vec::new());
    for mount in mounts.iter().flat_map(Node::items) {
        let path = normalize(&import.own_folder.join(mount.text_at("path")?.unwrap_or(""))).join(DESCRIPTOR);
        if import.reader.stat(&path).is_ok_and(Found::is_file) {
            let mounted = tree::parse(&import.read(&path, &mount.span)?)?;
            let at = mount.text_at("at")?.map_or(name(&mounted)?, |at| at.trim_matches('/'));
            collections.push(collection(import, &mounted, at.to_owned(), &attributes)?);
        } else {
            plain.push(mount.clone());
        }
    }

    let pages = publish(import, &collections, descriptor)?;
    plain.into_iter().for_each(|mount| import.push_node("mount", mount));
    import.set("navigation.front-page", &descriptor.span, start_page(&collections, descriptor)?);
    if let Some(playbook) = &playbook {
        playbook::read(import, playbook, &collections[0])?;
    }
    import.set("title", &descriptor.span, &*collections[0].title);
    import.publishing = Some(Box::new(pages));
    Ok(())
}

/// It is empty if the component has none, and `None` if only its branch would tell.
fn version(descriptor: &Node) -> Result<Option<&str>, Diagnostic> {
    Ok(match descriptor.get("version").map(|node| &node.value) {
        Some(Value::Literal(flag)) if flag == "true" => None,
        Some(Value::Table(_)) => None,
        _ => Some(descriptor.text_at("version")?.filter(|version| *version != "false").unwrap_or("")),
    })
}

fn name(descriptor: &Node) -> Result<&str, Diagnostic> {
    descriptor.text_at("name")?.ok_or_else(|| descriptor.fault("a component needs a `name`"))
}

fn collection(
    import: &mut Import,
    descriptor: &Node,
    at: String,
    of_site: &BTreeMap<String, Preset>,
) -> Result<Collection, Diagnostic> {
    let folder = descriptor.span.file.path.parent().unwrap_or(&import.folder).to_owned();
    let name = name(descriptor)?;
    let title = descriptor.text_at("title")?.unwrap_or(name);
    let version = version(descriptor)?;
    let mut attributes = of_site.clone();
    attributes::add(&mut attributes, descriptor.entries_at("asciidoc.attributes")?, true)?;
    let number = version.unwrap_or("");
    let shown =
        descriptor.text_at("display_version")?.unwrap_or(if number.is_empty() { "default" } else { number });
    let own = [
        ("component-name", name),
        ("component-title", title),
        ("version", number),
        ("component-version", number),
        ("component-display-version", shown),
    ];
    attributes.extend(own.map(|(key, value)| (format!("page-{key}"), attributes::fixed(value))));
    for extension in descriptor.entries_at("ext")? {
        let message = format!(
            "Bindery does not run the extension `{}`, so what it generates is missing",
            extension.key
        );
        import.warn(&extension.key_span, message);
    }
    let (mut set, mut unset) = (serde_json::Map::new(), Vec::new());
    for (name, Preset { value, is_soft }) in attributes {
        match value {
            Some(text) => drop(set.insert(name, (text + if is_soft { "@" } else { "" }).into())),
            None if is_soft => drop(set.insert(name, false.into())),
            None => unset.push(name),
        }
    }
    let path = import.path(&folder);
    let table = json!({ "name": name, "title": title, "version": version, "path": path, "at": at, "attributes": set, "unset": unset });
    let mut table = Node::from_json(table, &descriptor.span);
    if let (Value::Table(pairs), Some(files)) = (&mut table.value, descriptor.get("nav")) {
        let node = Node::new(Value::List(files.items().to_vec()), files.span.clone());
        pairs.push(Pair { key: "navigation".into(), key_span: files.span.clone(), node });
    }
    import.push_node("collection", table);
    let mut collection = Collection::default();
    (collection.name, collection.title, collection.at) = (name.to_owned(), title.to_owned(), at);
    collection.version = version.map(String::from);
    collection.shelves = shelves(&folder.join("modules"), import.reader);
    collection.folder = folder;
    Ok(collection)
}

/// Makes content of the folders of pages, images and attachments.
fn publish(import: &mut Import, collections: &[Collection], descriptor: &Node) -> Result<Pages, Diagnostic> {
    let mut pages = Pages::default();
    for (index, collection) in collections.iter().enumerate() {
        for Shelf { module, family, folder } in &collection.shelves {
            let Some(place) = family.place(module).map(|place| joined(&[&collection.at, &place])) else {
                continue;
            };
            if *family != Family::Page {
                pages.copied.push(folder.clone());
                import.push(
                    "files.static",
                    &descriptor.span,
                    json!({ "path": import.path(folder), "at": place }),
                );
                continue;
            }
            pages.folders.push(folder.clone());
            if index == 0 && module == ROOT_MODULE {
                import.set("content", &descriptor.span, import.path(folder));
            } else {
                import.push("mount", &descriptor.span, json!({ "path": import.path(folder), "at": place }));
            }
        }
    }
    if pages.folders.is_empty() {
        return Err(descriptor.fault("this component has no folder `modules/NAME/pages`"));
    }
    if import.settings.get("content").is_none() {
        let modules = collections[0].folder.join("modules");
        import.set("content", &descriptor.span, import.path(&modules));
        pages.stand_in = Some(modules);
    }
    Ok(pages)
}

/// The name in the site of the page at which the first component starts.
fn start_page(collections: &[Collection], descriptor: &Node) -> Result<Option<String>, Diagnostic> {
    let Some(start) = descriptor.get("start_page") else { return Ok(None) };
    let top = Resource {
        collection: Ok(&collections[0]),
        module: ROOT_MODULE.into(),
        family: None,
        path: String::new(),
    };
    let name = top.follow(start.text()?, Family::Page, collections).and_then(|page| page.name());
    name.map(Some).ok_or_else(|| start.fault("`start_page` is not the id of a page"))
}

#[derive(Default)]
struct Pages {
    folders: Vec<PathBuf>,
    /// Those of images and attachments.
    copied: Vec<PathBuf>,
    /// The content folder of a component whose `ROOT` module has no pages. Nothing is taken from it.
    stand_in: Option<PathBuf>,
}

impl Publishing for Pages {
    /// A folder of pages holds nothing else that is published.
    fn choose(&self, content: &mut ContentTree, _: &Reader, _: &Config) {
        let is_in = |folders: &[PathBuf], file: &Path| folders.iter().any(|folder| file.starts_with(folder));
        let is_other = |file: &Path| !is_in(&self.folders, file) && !is_in(self.stand_in.as_slice(), file);
        content.documents.retain(|file| {
            is_other(&file.path) || is_in(&self.folders, &file.path) && file.name.ends_with(".adoc")
        });
        let is_copied =
            |name: &str| name.split('/').any(|folder| matches!(folder, "_images" | "_attachments"));
        content
            .assets
            .retain(|file| is_other(&file.path) || is_in(&self.copied, &file.path) && is_copied(&file.name));
    }

    /// Each source is one page, and a `README` is a page like any other.
    fn place(&self, name: &str, source: &Span, document: &mut Document, _: &Config) -> bool {
        let meta = &mut document.meta;
        if let Some(stem) = name.strip_suffix(".adoc") {
            meta.is_book = false;
            if bindery_base::url::name_of(stem).eq_ignore_ascii_case("readme") {
                meta.url = Some((stem.to_owned() + ".html", source.slice(0..0)));
            }
        }
        true
    }
}
