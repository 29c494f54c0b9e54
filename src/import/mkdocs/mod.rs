//! MkDocs and its Material theme: `mkdocs.yml`.

mod navigation;

use std::sync::Arc;

use super::tree::{self, Node};
use super::{Import, Importer};
use crate::config::{Dialect, UrlStyle, normalize};
use crate::diagnostic::{Diagnostic, SourceFile};

pub const IMPORTER: Importer = Importer { files: &["mkdocs.yml", "mkdocs.yaml"], recognizes: |_| true, read };

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = with_inherited(import, file)?;
    let docs = settings.get("docs_dir");
    let folder = docs.map_or(Ok("docs"), Node::text)?;
    import.out.site.content = Some(import.path(&docs.unwrap_or(&settings).span, folder));
    import.out.site.base_url = import.text(settings.get("site_url"))?;
    let site = &mut import.out.site;
    site.dialects.push(Dialect::MkDocs);
    site.title = settings.text_at("site_name")?.map(String::from);
    site.description = settings.text_at("site_description")?.map(String::from);
    if settings.flag_at("use_directory_urls")? != Some(false) {
        site.url_style = UrlStyle::Folder;
    }
    import.out.conventions.navigation = settings.get("nav").map(navigation::entries).transpose()?;
    for hook in settings.items_at("hooks") {
        import.warn(&hook.span, format!("the hook `{}` is not run", hook.text()?));
    }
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
