//! The folders from which Hugo takes content and static files: the site's, and after them those of its themes.

use serde_json::json;

use super::Language;
use super::pages::Globs;
use super::settings::Module;
use crate::Import;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::paths::site_path;
use bindery_base::source::Found;
use bindery_base::tree::Node;
use bindery_base::url;

struct Mount {
    /// The folder or file, from the site's folder.
    source: String,
    /// Its place in the site.
    at: String,
    is_static: bool,
    /// The globs that choose its files.
    files: Vec<String>,
    /// The setting that names it. A usual folder has none, and may be missing.
    span: Option<Span>,
}

impl Mount {
    fn whole(source: &str, at: &str, is_static: bool) -> Mount {
        Mount { source: source.to_owned(), at: at.to_owned(), is_static, files: Vec::new(), span: None }
    }
}

pub fn read(
    import: &mut Import,
    shared: &Node,
    languages: &[Language],
    modules: &[Module],
) -> Result<(), Diagnostic> {
    let own = &languages[0].settings;
    let written = own.items_at("module.mounts");
    let mut mounts = configured(import, written, "", languages)?;
    let is_configured =
        |wanted| written.iter().any(|mount| target(mount).is_ok_and(|(component, _)| component == wanted));
    if !is_configured("content") {
        let usual = shared.text_at("contentdir")?.unwrap_or("content");
        for (place, language) in languages.iter().enumerate().filter(|(_, language)| language.is_published) {
            let folder = language.settings.get("contentdir");
            let source = folder.map_or(Ok(usual), Node::text)?;
            let mount = Mount::whole(source, if place == 0 { "" } else { &language.code }, false);
            let is_shared = place > 0 && (source == usual || own.text_at("contentdir")? == Some(source));
            mounts
                .extend((!is_shared).then(|| Mount { span: folder.map(|node| node.span.clone()), ..mount }));
        }
    }
    for language in languages.iter().filter(|language| language.is_published && !is_configured("static")) {
        mounts.extend(language.settings.get("staticdir").is_none().then(|| Mount::whole("static", "", true)));
        let keys =
            ["staticdir".to_owned()].into_iter().chain((0..=10).map(|number| format!("staticdir{number}")));
        // Of a module's static folders, the last wins.
        for folder in keys.flat_map(|key| language.settings.items_at(&key)).rev() {
            mounts.push(Mount::whole(folder.text()?, "", true));
        }
    }
    for Module { folder, mounts: written } in modules {
        match written.as_deref() {
            Some([]) => mounts.extend(
                ["content", "static"]
                    .map(|name| Mount::whole(&url::join(folder, name), "", name == "static")),
            ),
            Some(written) => mounts.extend(configured(import, written, folder, languages)?),
            None => {}
        }
    }
    set_folders(import, mounts, &own.span);

    let icons = ["favicon.svg", "favicon.ico", "favicon.png", "favicons/favicon.ico"];
    let in_static = |name: &str| import.existing_file(&format!("static/{name}"));
    let logos = ["params.logo", "params.booklogo"].into_iter().filter_map(|key| own.at(key)?.text().ok());
    let (icon, logo) = (icons.into_iter().find_map(in_static), logos.into_iter().find_map(in_static));
    import.set("theme.favicon", &own.span, icon);
    import.set("theme.logo", &own.span, logo);
    Ok(())
}

/// The component that a mount adds to, such as `content`, and its place within that.
fn target(mount: &Node) -> Result<(&str, &str), Diagnostic> {
    let target = mount.text_at("target")?.unwrap_or("").trim_start_matches("./").trim_matches('/');
    Ok(target.split_once('/').unwrap_or((target, "")))
}

/// Those of the `written` mounts of the module in `folder` that add content or static files.
fn configured(
    import: &mut Import,
    written: &[Node],
    folder: &str,
    languages: &[Language],
) -> Result<Vec<Mount>, Diagnostic> {
    let mut mounts = Vec::new();
    for mount in written {
        let (component @ ("content" | "static"), within) = target(mount)? else { continue };
        let texts = |key, start| -> Result<Vec<String>, Diagnostic> {
            mount.items_at(key).iter().map(|node| Ok(format!("{start}{}", node.text()?))).collect()
        };
        let mut language_folder = "";
        let wanted = [texts("lang", "")?, texts("sites.matrix.languages", "")?].concat();
        if component == "content" && !wanted.is_empty() {
            let wanted = Globs::try_from(wanted).map_err(|message| mount.diagnostic(message))?;
            let mut taken =
                languages.iter().filter(|language| language.is_published && wanted.takes(&language.code));
            let Some(first) = taken.next() else { continue };
            language_folder = if first.code == languages[0].code { "" } else { &first.code };
            if taken.next().is_some() {
                import.warn(
                    &mount.span,
                    format!("a mount has one language here, so this one's is `{}`", first.code),
                );
            }
        }
        mounts.push(Mount {
            source: url::join(folder, mount.text_at("source")?.unwrap_or(".")),
            at: site_path(language_folder, within).unwrap_or_default(),
            is_static: component == "static",
            files: [texts("files", "")?, texts("includefiles", "")?, texts("excludefiles", "! ")?].concat(),
            span: (component == "content" && folder.is_empty()).then(|| mount.span.clone()),
        });
    }
    // Of a module's static folders the last wins, and of its others the first.
    let copied = Vec::from_iter(mounts.extract_if(.., |mount| mount.is_static));
    mounts.extend(copied.into_iter().rev());
    Ok(mounts)
}

fn set_folders(import: &mut Import, mut mounts: Vec<Mount>, start: &Span) {
    let has_content = mounts.iter().any(|mount| !mount.is_static && import.find(&mount.source).is_some());
    mounts.retain(|mount| {
        // With no content at all, the folder that is missing stays, and is an error.
        let is_kept = import.find(&mount.source).is_some() || !has_content && !mount.is_static;
        if let Some(span) = mount.span.as_ref().filter(|_| !is_kept) {
            import.warn(span, format!("`{}` is no folder, so it is left out", mount.source));
        }
        is_kept
    });
    let top = mounts.iter().position(|mount| !mount.is_static && mount.at.is_empty());
    let top = top.map(|place| mounts.remove(place)).unwrap_or_else(|| {
        // The site needs a content folder, but nothing may be taken from it.
        let is_folder =
            |mount: &&Mount| !mount.is_static && import.find(&mount.source) == Some(Found::Folder);
        let source = mounts.iter().find(is_folder).map_or(".", |mount| &mount.source);
        Mount { files: vec!["! **".into()], ..Mount::whole(source, "", false) }
    });
    let mut places = Vec::new();
    for mount in [top].into_iter().chain(mounts) {
        let (span, path) = (mount.span.as_ref().unwrap_or(start), import.path(&mount.source));
        let mut place = json!({ "path": path });
        if !mount.at.is_empty() {
            place["at"] = mount.at.into();
        }
        let mut filter = place.clone();
        if mount.is_static {
            filter["static"] = true.into();
        }
        match (places.contains(&filter), mount.is_static) {
            (true, _) => {}
            (false, _) if places.is_empty() => import.set("content", span, path),
            (false, true) => import.push("files.static", span, place),
            (false, false) => import.push("mount", span, place),
        }
        places.push(filter.clone());
        if !mount.files.is_empty() {
            filter["files"] = mount.files.into();
            import.push("pages.filters", span, filter);
        }
    }
}
