//! Antora: a component's `antora.yml` and the playbook beside it, or a playbook and the components that it names.
//! `site.toml` may mount further ones.

mod attributes;
mod playbook;
mod sources;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Import, Importer, Publishing};
use bindery_base::config::resources::{Collection, Family, Preset, ROOT_MODULE, Resource, Shelf, joined};
use bindery_base::config::{Config, Mount};
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::paths::normalize;
use bindery_base::source::{Content, Found, Reader};
use bindery_base::tree::{self, Node, Value};
use bindery_model::Meta;

const DESCRIPTOR: &str = "antora.yml";

pub const IMPORTER: Importer =
    Importer { files: &[DESCRIPTOR, playbook::NAMES[0], playbook::NAMES[1]], recognizes: |_| true, read };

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
        let mut further = collection(import, further, name(further)?.to_owned(), &attributes)?;
        if collections.iter().any(|earlier| earlier.name == further.name) {
            further.at = joined(&[&further.name, further.version.as_deref().unwrap_or("")]);
        }
        collections.push(further);
    }
    for mount in std::mem::take(&mut import.own_mounts) {
        let path = normalize(&import.own_folder.join(mount.path.get_ref())).join(DESCRIPTOR);
        if import.reader.stat(&path).is_ok_and(Found::is_file) {
            let mounted = tree::parse(&import.read(&path, &import.out.files.span(mount.path.span()))?)?;
            let at = mount.at.as_ref().map_or(name(&mounted)?, |at| at.get_ref().trim_matches('/'));
            collections.push(collection(import, &mounted, at.to_owned(), &attributes)?);
        } else {
            import.own_mounts.push(mount);
        }
    }
    let pages = publish(import, &collections, descriptor)?;
    import.out.conventions.front_page = start_page(&collections, descriptor)?;
    if let Some(playbook) = &playbook {
        playbook::read(import, playbook, &collections[0])?;
    }
    import.out.site.title = Some(collections[0].title.clone());
    import.out.conventions.keeps_outside_links = true;
    import.out.conventions.collections = collections;
    import.publishing = Some(Box::new(pages));
    Ok(())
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
    let version = match descriptor.get("version").map(|node| &node.value) {
        Some(Value::Literal(flag)) if flag == "true" => None,
        Some(Value::Table(_)) => None,
        _ => Some(
            descriptor.text_at("version")?.filter(|version| *version != "false").unwrap_or("").to_owned(),
        ),
    };
    let mut attributes = of_site.clone();
    attributes::add(&mut attributes, descriptor.entries_at("asciidoc.attributes")?, true)?;
    let number = version.as_deref().unwrap_or("");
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
    let navigation = descriptor
        .items_at("nav")
        .iter()
        .map(|file| Ok((normalize(&folder.join(file.text()?)), file.span.clone())));
    Ok(Collection {
        name: name.to_owned(),
        title: title.to_owned(),
        version,
        at,
        shelves: shelves(&folder.join("modules"), import.reader),
        attributes,
        navigation: navigation.collect::<Result<_, Diagnostic>>()?,
        folder,
    })
}

fn shelves(modules: &Path, reader: &Reader) -> Vec<Shelf> {
    let mut shelves = Vec::new();
    for folder in reader.folders_in(modules) {
        let module = folder.file_name().unwrap_or_default().display().to_string();
        let mut found = reader.folders_in(&folder);
        // Older components keep some families one folder further down.
        found.extend(reader.folders_in(&folder.join("assets")));
        found.extend(Some(folder.join("pages/_partials")).filter(|older| reader.stat(older).is_ok()));
        for folder in found {
            let name =
                folder.file_name().and_then(|name| name.to_str()?.trim_start_matches('_').strip_suffix('s'));
            let family = Family::ALL.into_iter().find(|family| Some(family.name()) == name);
            shelves.extend(family.map(|family| Shelf { module: module.clone(), family, folder }));
        }
    }
    shelves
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
                import.out.conventions.copied_folders.push((folder.clone(), place));
                continue;
            }
            pages.folders.push(folder.clone());
            let path = import.path(&descriptor.span, folder);
            if index == 0 && module == ROOT_MODULE {
                import.out.site.content = Some(path);
            } else {
                let at = (!place.is_empty()).then(|| import.spanned(&descriptor.span, place));
                import.out.site.mount.push(Mount { path, at });
            }
        }
    }
    if pages.folders.is_empty() {
        return Err(descriptor.fault("this component has no folder `modules/NAME/pages`"));
    }
    if import.out.site.content.is_none() {
        let modules = collections[0].folder.join("modules");
        import.out.site.content = Some(import.path(&descriptor.span, &modules));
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
    fn choose(&self, content: &mut Content, _: &Reader) {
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
    fn place(&self, name: &str, source: &Span, meta: &mut Meta, _: &Config) -> bool {
        if let Some(stem) = name.strip_suffix(".adoc") {
            meta.is_book = false;
            if bindery_base::url::name_of(stem).eq_ignore_ascii_case("readme") {
                meta.url = Some((stem.to_owned() + ".html", source.slice(0..0)));
            }
        }
        true
    }
}
