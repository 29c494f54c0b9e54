//! mdBook: `book.toml`, with the keys of its older releases.

use std::sync::Arc;

use serde_json::json;

use super::{Import, Importer};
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

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = tree::parse(file)?;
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
    if mentions_maths(file) {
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
    for key in ["output.html.playground.editable", "output.html.playpen.editable"] {
        if let Some(node) = settings.at(key).filter(|node| node.text().is_ok_and(|flag| flag == "true")) {
            import.warn(&node.span, "Bindery has no playground, so listings cannot be edited or run");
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

/// Whether a key, preprocessor or script may set formulas between dollars.
fn mentions_maths(file: &SourceFile) -> bool {
    let text = file.text.to_lowercase();
    text.contains("math") || text.contains("katex")
}

fn read_html(import: &mut Import, html: &Node, source_folder: &str) -> Result<(), Diagnostic> {
    import.set_url("base-url", html.get("site-url"))?;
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
    for entry in html.entries_at("redirect")? {
        let old = entry.key.trim_start_matches('/');
        import.insert("redirects", old, &entry.node.span, from_root(old, entry.node.text()?));
    }
    Ok(())
}

/// The target of a redirect, which starts from the old page, as it is written from the site's root.
fn from_root(old: &str, target: &str) -> String {
    let (path, ..) = url::split(target);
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
        ] {
            assert_eq!(from_root(old, target), expected);
        }
    }
}
