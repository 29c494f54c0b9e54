//! `plugins` and `hooks`: what Bindery does in place of those that it knows, and a warning for any other.

use super::blog::Blog;
use super::files::Files;
use super::parts;
use super::tags::Tags;
use crate::Import;
use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::Node;
use bindery_base::url;

/// Those that leave the pages' content alone, or whose work Bindery always does.
const COVERED: &str = "search social minify minify_html minify-html optimize offline privacy typeset info mike glightbox \
    git-revision-date git-revision-date-localized git-authors git-committers section-index literate-nav \
    open-in-new-tab htmlproofer mermaid2 exclude-search with-pdf rss llmstxt callouts";

pub fn read(import: &mut Import, settings: &Node, files: &mut Files) -> Result<(), Diagnostic> {
    for part in parts(settings, "plugins")? {
        if part.options.flag_at("enabled").is_ok_and(|enabled| enabled == Some(false)) {
            continue;
        }
        // This one switches `autorefs` on.
        import.set("links.labels-name-ids", part.span, (part.name == "mkdocstrings").then_some(true));
        match part.name.trim_start_matches("material/") {
            "group" => read(import, part.options, files)?,
            "blog" => files.blogs.push(Blog::new(part.options)?),
            "tags" => files.tags = Some(Tags::new(part.options)?),
            "redirects" => read_redirects(import, part.options)?,
            "autorefs" => import.set("links.labels-name-ids", part.span, true),
            "exclude" => {
                for glob in part.options.items_at("glob") {
                    // This plugin's `*` passes over slashes.
                    files.excluded.add_glob(glob.text()?, false, false, glob)?;
                }
            }
            name if COVERED.split_whitespace().any(|covered| covered == name) => {}
            name => {
                import.warn(part.span, format!("the plugin `{name}` is not run, so what it adds is missing"))
            }
        }
    }
    for hook in settings.items_at("hooks") {
        import
            .warn(&hook.span, format!("the hook `{}` is not run, so what it adds is missing", hook.text()?));
    }
    Ok(())
}

/// Both sides of `redirect_maps` name Markdown files.
fn read_redirects(import: &mut Import, options: &Node) -> Result<(), Diagnostic> {
    for entry in options.entries_at("redirect_maps")? {
        let stem = entry.key.rsplit_once('.').map_or(&*entry.key, |(stem, _)| stem);
        let old = match (url::name_of(stem), import.settings.get("url-style")) {
            ("index" | "README", _) => url::join(url::folder_of(stem), "index.html"),
            (_, None) => format!("{stem}/"),
            _ => format!("{stem}.html"),
        };
        import.insert("redirects", &url::encode_path(&old), &entry.node.span, entry.node.text()?);
    }
    Ok(())
}
