//! Antora: a component's `antora.yml` and the playbook beside it, or a playbook and the components that it names.
//! `site.toml` may mount further ones.

mod attributes;
mod checkout;
mod keys;
mod playbook;
mod sources;

use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer};
use attributes::Attributes;
use bindery_base::config::SettingsFiles;
use bindery_base::config::resources::{Collection, Family, ROOT_MODULE, Resource, Shelf, joined};
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::paths::normalize;
use bindery_base::source::Found;
use bindery_base::tree::{self, Node, Pair, Value};
use checkout::Checkout;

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
    let of_site = Attributes::of_site(import, playbook.as_ref())?;
    let mut collections: Vec<Collection> = Vec::new();
    for descriptor in &descriptors {
        let name = name(descriptor)?;
        let is_repeated = collections.iter().any(|earlier| earlier.name == name);
        let version = version(descriptor)?.filter(|_| is_repeated).unwrap_or("");
        let at = if collections.is_empty() { String::new() } else { joined(&[name, version]) };
        collections.push(add_collection(import, descriptor, &at, &of_site)?);
    }
    for (descriptor, at) in take_mounted_components(import)? {
        collections.push(add_collection(import, &descriptor, &at, &of_site)?);
    }

    let first = &descriptors[0];
    mount_shelves(import, &collections, first)?;
    import.set("title", &first.span, collections[0].title());
    import.set("navigation.front-page", &first.span, start_page(&collections, first)?);
    playbook.map_or(Ok(()), |playbook| playbook::read(import, &playbook, &collections[0]))
}

/// The descriptor and the place of each mount of `site.toml` that is a component, which is then no plain mount.
fn take_mounted_components(import: &mut Import) -> Result<Vec<(Node, String)>, Diagnostic> {
    let mut components = Vec::new();
    for mount in import.own.remove("mount").iter().flat_map(Node::items) {
        let path = normalize(&import.own_folder.join(mount.text_at("path")?.unwrap_or(""))).join(DESCRIPTOR);
        if !import.reader.stat(&path).is_ok_and(Found::is_file) {
            import.push_node("mount", mount.clone());
            continue;
        }
        let descriptor = tree::parse(&import.read(&path, &mount.span)?)?;
        let at = mount.text_at("at")?.map_or(name(&descriptor)?, |at| at.trim_matches('/')).to_owned();
        components.push((descriptor, at));
    }
    Ok(components)
}

/// It is empty if the component has none, and `None` if only its branch would tell.
fn version(descriptor: &Node) -> Result<Option<&str>, Diagnostic> {
    Ok(match descriptor.get("version").map(|node| &node.value) {
        Some(Value::Literal(flag)) if flag.eq_ignore_ascii_case("true") => None,
        Some(Value::Table(_)) => None,
        _ => Some(descriptor.text_at("version")?.filter(|version| *version != "false").unwrap_or("")),
    })
}

fn name(descriptor: &Node) -> Result<&str, Diagnostic> {
    descriptor.text_at("name")?.ok_or_else(|| descriptor.diagnostic("a component needs a `name`"))
}

/// Adds a component's `[[collection]]` table, and returns what that table says.
fn add_collection(
    import: &mut Import,
    descriptor: &Node,
    at: &str,
    of_site: &Attributes,
) -> Result<Collection, Diagnostic> {
    keys::DESCRIPTOR.check(import, descriptor)?;
    let folder = descriptor.span.file.path.parent().unwrap_or(&import.folder).to_owned();
    let (set, unset) = of_site.with_component(import, descriptor)?.as_settings();
    let table = json!({
        "name": name(descriptor)?,
        "title": descriptor.text_at("title")?,
        "version": version(descriptor)?,
        "display-version": descriptor.text_at("display_version")?,
        "path": import.path(&folder),
        "at": (!at.is_empty()).then_some(at),
        "origin": Checkout::around(&folder, import.trust).map(Checkout::origin),
        "attributes": (!set.is_empty()).then_some(set),
        "unset": (!unset.is_empty()).then_some(unset),
    });
    let mut table = Node::from_json(table, &descriptor.span);
    if let (Value::Table(pairs), Some(files)) = (&mut table.value, descriptor.get("nav")) {
        let node = Node::new(Value::List(files.items().to_vec()), files.span.clone());
        pairs.push(Pair { key: "navigation".into(), key_span: files.span.clone(), node });
    }
    let mut collection: Collection = SettingsFiles::new(&descriptor.span.file).deserialize(&table)?;
    collection.locate(import.own_folder, import.reader);
    import.push_node("collection", table);
    Ok(collection)
}

/// Makes content of the folders of pages, images and attachments.
fn mount_shelves(
    import: &mut Import,
    collections: &[Collection],
    descriptor: &Node,
) -> Result<(), Diagnostic> {
    if collections.iter().flat_map(|collection| &collection.shelves).all(|shelf| shelf.family != Family::Page)
    {
        return Err(descriptor.diagnostic("this component has no folder `modules/NAME/pages`"));
    }
    let mut content = collections[0].folder.join("modules");
    for (index, collection) in collections.iter().enumerate() {
        for Shelf { module, family, folder } in &collection.shelves {
            let Some(place) = family.place(module) else { continue };
            let mount = json!({ "path": import.path(folder), "at": joined(&[&collection.at, &place]) });
            match family {
                Family::Page if index == 0 && module == ROOT_MODULE => content = folder.clone(),
                Family::Page => import.push("mount", &descriptor.span, mount),
                _ => import.push("files.static", &descriptor.span, mount),
            }
        }
    }
    import.set("content", &descriptor.span, import.path(content));
    Ok(())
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
    name.map(Some).ok_or_else(|| start.diagnostic("`start_page` is not the id of a page"))
}
