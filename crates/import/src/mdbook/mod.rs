//! mdBook: `book.toml`, with the keys of its older releases.

mod keys;

use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer};
use bindery_base::config::Trust;
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::paths::site_path;
use bindery_base::tree::{self, Node, Value};
use bindery_base::url;

pub const IMPORTER: Importer = Importer {
    name: "mdbook",
    preset: include_str!("preset.toml"),
    files: &["book.toml"],
    recognizes: |_| true,
    read,
    tables: &[],
};

/// Preprocessors whose work Bindery does itself.
const BUILT_IN: &[&str] = &["index", "alerts", "katex", "mermaid"];

/// The switches with which well-known preprocessors take chapters or passages out of a book.
const HIDING: &[&str] = &["preprocessor.private.remove", "preprocessor.hide.hide"];

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = tree::parse(file)?;
    let mut checked = settings.clone();
    // The table of another renderer is its own.
    if let Some(Value::Table(renderers)) = checked.at_mut("output").map(|node| &mut node.value) {
        renderers.retain(|renderer| renderer.key == "html");
    }
    keys::SETTINGS.check(import, &checked)?;
    // The first releases had no `[book]` table.
    let book = settings.get("book").unwrap_or(&settings);
    let source = book.get("src").or(settings.get("source"));
    let folder = source.map_or(Ok("src"), Node::text)?;
    import.set("content", &source.unwrap_or(book).span, import.path(folder));
    for key in ["title", "description", "language"] {
        import.set_text(key, book.get(key))?;
    }
    let start = &settings.span;
    import.set("navigation.print-page", start, settings.flag_at("output.html.print.enable")?);
    import.set(
        "navigation.numbered",
        start,
        settings.flag_at("output.html.no-section-label")?.map(|is_off| !is_off),
    );
    let smart = settings.flag_at("output.html.smart-punctuation")?;
    import.set("markdown.smart-punctuation", start, smart.or(settings.flag_at("output.html.curly-quotes")?));
    if sets_up_maths(&settings)? {
        import.set("markdown.math", start, ["$", "$$"]);
    }
    if settings.flag_at("output.html.mathjax-support")? == Some(true) {
        import.push("markdown.math", start, r"\\(");
        // MathJax reads what Markdown has left of a formula, and mdbook-katex the source.
        import.set("markdown.escaped-math", start, settings.at("preprocessor.katex").is_none());
    }
    for entry in settings.entries_at("output.html.code.hidelines")? {
        import.insert("markdown.hidden-lines", &entry.key, &entry.node.span, entry.node.text()?);
    }

    let output = settings.at("build.build-dir").or(settings.at("output.html.destination"));
    if let Some(within) = import.within_content(output.map_or(Ok("book"), Node::text)?) {
        import.push("exclude", &output.unwrap_or(book).span, globset::escape(&within));
    }
    if let Some(html) = settings.at("output.html") {
        read_html(import, html, folder)?;
    }
    let theme = settings.text_at("output.html.theme")?.unwrap_or("theme");
    let mut icons = ["svg", "png"].into_iter().map(|kind| format!("{theme}/favicon.{kind}"));
    import.set("theme.favicon", start, icons.find_map(|icon| import.existing_file(&icon)));
    report_unused(import, &settings, theme)?;
    read_preprocessors(import, &settings)
}

/// Warns of each setting that adds something to mdBook's output, and nothing to ours.
fn report_unused(import: &mut Import, settings: &Node, theme: &str) -> Result<(), Diagnostic> {
    for renderer in settings.entries_at("output")? {
        if renderer.key != "html" && !renderer.key.starts_with("linkcheck") {
            import.warn(&renderer.key_span, format!("Bindery does not run the renderer `{}`", renderer.key));
        }
    }
    let mut templates = ["index", "head", "header"].into_iter().map(|name| format!("{theme}/{name}.hbs"));
    if let Some(template) = templates.find(|path| import.existing_file(path).is_some()) {
        let span =
            settings.at("output.html.theme").map_or(settings.span.slice(0..0), |node| node.span.clone());
        import
            .warn(&span, format!("templates such as `{template}` are not used, so what they add is missing"));
    }
    Ok(())
}

/// Whether MathJax, or a preprocessor, renderer or script, may set formulas between dollars.
fn sets_up_maths(settings: &Node) -> Result<bool, Diagnostic> {
    let programs = settings.entries_at("preprocessor")?.iter().chain(settings.entries_at("output")?);
    let files = ["output.html.additional-js", "output.html.additional-css"].map(|key| settings.items_at(key));
    let mut names = programs
        .map(|pair| &*pair.key)
        .chain(files.iter().copied().flatten().filter_map(|file| file.text().ok()));
    Ok(settings.flag_at("output.html.mathjax-support")? == Some(true)
        || names.any(|name| ["math", "katex"].iter().any(|word| name.to_lowercase().contains(word))))
}

/// Keeps out of the search index what mdBook does. The setting for the longest path decides.
fn read_search(import: &mut Import, html: &Node) -> Result<(), Diagnostic> {
    if html.flag_at("search.enable")? == Some(false) {
        import.push("files.unsearched", &html.span, "*");
        return Ok(());
    }
    let mut chapters = Vec::from_iter(html.entries_at("search.chapter")?);
    chapters.sort_by_key(|chapter| chapter.key.trim_matches('/'));
    for chapter in chapters {
        let Some(is_searched) = chapter.node.flag_at("enable")? else { continue };
        let (start, path) = (if is_searched { "!" } else { "" }, chapter.key.trim_matches('/'));
        let pattern = if path.is_empty() { "*".into() } else { globset::escape(path) };
        import.push("files.unsearched", &chapter.key_span, format!("{start}/{pattern}"));
    }
    Ok(())
}

fn read_html(import: &mut Import, html: &Node, source_folder: &str) -> Result<(), Diagnostic> {
    import.set_url("base-url", html.get("site-url"))?;
    import.set_text("cname", html.get("cname"))?;
    if let Some(other) = html.get("input-404").filter(|name| name.text().is_ok_and(|name| name != "404.md")) {
        import.push("files.private", &other.span, "/404.md");
    }
    read_search(import, html)?;
    import.set_url("edit-url", html.get("edit-url-template"))?;
    if let Some(Value::Text(template)) = import.settings.at_mut("edit-url").map(|node| &mut node.value) {
        *template = template
            .replace("{path}", &url::join(&site_path("", source_folder).unwrap_or_default(), "{path}"));
    }
    for sheet in html.items_at("additional-css") {
        import.push_linked_file("theme.css", sheet, "")?;
    }
    for script in html.items_at("additional-js") {
        // These would draw the diagrams that Bindery has drawn already.
        if !matches!(url::name_of(script.text()?), "mermaid.min.js" | "mermaid-init.js") {
            import.push_linked_file("theme.scripts", script, "")?;
        }
    }
    let base = html.text_at("site-url")?.filter(|url| url.starts_with('/')).unwrap_or("/");
    for entry in html.entries_at("redirect")? {
        let old = entry.key.trim_start_matches('/');
        import.insert("redirects", old, &entry.node.span, from_root(old, entry.node.text()?, base));
    }
    Ok(())
}

/// The target of a redirect, which starts from the old page, as it is written from the site's root. That is at
/// `base` on its host.
fn from_root(old: &str, target: &str, base: &str) -> String {
    let (path, ..) = url::split(target);
    if !url::is_absolute(target) && path.starts_with('/') && !path.starts_with(base.trim_end_matches('/')) {
        return "../".repeat(base.split('/').filter(|part| !part.is_empty()).count()) + &target[1..];
    }
    if url::is_absolute(target) || path.is_empty() || path.starts_with('/') {
        return target.to_owned();
    }
    let mut folders: Vec<&str> = url::folder_of(url::split(old).0).split_terminator('/').collect();
    let mut rest = target.trim_start_matches("./");
    while let Some(below) = rest.strip_prefix("../").filter(|_| !folders.is_empty()) {
        folders.pop();
        rest = below;
    }
    url::join(&folders.join("/"), rest)
}

fn read_preprocessors(import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
    for key in HIDING {
        if let Some(switch) = settings.at(key).filter(|_| import.trust != Trust::Programs)
            && settings.flag_at(key)? == Some(true)
        {
            let message = "this preprocessor keeps text back, and runs only with --run-extensions";
            import.require("files.private", &switch.span, message)?;
        }
    }
    if let Some(switch) = settings.at("build.use-default-preprocessors")
        && settings.flag_at("build.use-default-preprocessors")? == Some(false)
    {
        if settings.at("preprocessor.links").is_none() {
            let message = "without the preprocessor `links` mdBook includes no file, but Bindery does";
            import.require("files.private", &switch.span, message)?;
        }
        let no_stems = settings.at("preprocessor.index").is_none().then(|| json!([]));
        import.set("files.folder-pages", &switch.span, no_stems);
    }
    for entry in settings.entries_at("preprocessor")?.iter().filter(|entry| !BUILT_IN.contains(&&*entry.key))
    {
        entry.node.entries()?;
        import.insert("preprocessor", &entry.key, &entry.key_span, entry.node.to_json());
    }
    if import.settings.get("preprocessor").or(import.own.get("preprocessor")).is_some() {
        let context = json!({ "folder": import.path("."), "settings": settings.to_json() });
        import.set("preprocessor-context", &settings.span, context);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_starts_from_the_old_page() {
        for (old, target, expected) in [
            ("a/b/old.html#x", "../new.html#y", "a/new.html#y"),
            ("a/old.html", "./new.html", "a/new.html"),
            ("a/old.html", "../../std/", "../std/"),
            ("a/old.html", "https://example.org/", "https://example.org/"),
            ("a/old.html#x", "#y", "#y"),
            ("a/old.html", "/book/new.html", "/book/new.html"),
            ("a/old.html", "/index.html", "../index.html"),
        ] {
            assert_eq!(from_root(old, target, "/book/"), expected);
        }
    }
}
