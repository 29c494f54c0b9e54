//! mdBook: `book.toml`, with the keys of its older releases.

use std::sync::Arc;

use super::{Import, Importer};
use bindery_base::config::{Dialect, HeadingIds};
use bindery_base::diagnostic::{Diagnostic, SourceFile};
use bindery_base::paths::site_path;
use bindery_base::tree::{self, Node};
use bindery_base::url;

pub const IMPORTER: Importer = Importer { files: &["book.toml"], recognizes: |_| true, read };

/// Preprocessors whose work Bindery does itself.
const BUILT_IN: &[&str] = &["index", "alerts", "katex", "mermaid"];

fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let settings = tree::parse(file)?;
    // The first releases had no `[book]` table.
    let book = settings.get("book").unwrap_or(&settings);
    let source = book.get("src").or(settings.get("source"));
    let folder = source.map_or(Ok("src"), Node::text)?;
    import.out.site.content = Some(import.path(&source.unwrap_or(book).span, folder));

    let site = &mut import.out.site;
    site.dialects.push(Dialect::MdBook);
    site.title = book.text_at("title")?.map(String::from);
    site.description = book.text_at("description")?.map(String::from);
    site.language = book.text_at("language")?.map(String::from);

    let conventions = &mut import.out.conventions;
    conventions.publishes_underscored = true;
    conventions.publishes_listed_only = true;
    conventions.keeps_outside_links = true;
    conventions.links_from_includer = true;
    conventions.links_swap_extension = true;
    conventions.ignores_needless_redirects = true;
    conventions.dollars_are_text = !mentions_maths(file);
    conventions.heading_ids = HeadingIds::Alphanumeric;
    conventions.has_print_page = settings.flag_at("output.html.print.enable")? != Some(false);
    conventions.numbers_chapters = settings.flag_at("output.html.no-section-label")? != Some(true);
    let smart = settings.flag_at("output.html.smart-punctuation")?;
    conventions.smart_punctuation = smart.or(settings.flag_at("output.html.curly-quotes")?).unwrap_or(true);
    conventions.bracketed_math = settings.flag_at("output.html.mathjax-support")? == Some(true);
    // MathJax reads what Markdown has left of a formula, and mdbook-katex the source.
    conventions.escapes_in_math = conventions.bracketed_math && settings.at("preprocessor.katex").is_none();
    for entry in settings.entries_at("output.html.code.hidelines")? {
        conventions.hidden_line_marks.insert(entry.key.clone(), entry.node.text()?.to_owned());
    }

    let output = settings.at("build.build-dir").or(settings.at("output.html.destination"));
    if let Some(within) = import.within_content(output.map_or(Ok("book"), Node::text)?) {
        let excluded = import.spanned(&output.unwrap_or(book).span, globset::escape(&within));
        import.out.site.exclude.push(excluded);
    }
    if let Some(html) = settings.at("output.html") {
        read_html(import, html, folder)?;
    }
    let theme = settings.text_at("output.html.theme")?.unwrap_or("theme");
    let mut icons = ["svg", "png"].into_iter().map(|kind| format!("{theme}/favicon.{kind}"));
    import.out.site.theme.favicon = icons.find_map(|icon| import.existing_file(&settings.span, &icon));
    report_unused(import, &settings, theme)?;
    read_preprocessors(import, &settings, file)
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
    if let Some(template) = templates.find(|path| import.existing_file(&settings.span, path).is_some()) {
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
    import.out.site.base_url = import.url(html.get("site-url"))?;
    import.out.site.edit_url = import.url(html.get("edit-url-template"))?;
    if let Some(template) = &mut import.out.site.edit_url {
        let path = url::join(&site_path("", source_folder).unwrap_or_default(), "{path}");
        *template.get_mut() = template.get_ref().replace("{path}", &path);
    }
    for sheet in html.items_at("additional-css") {
        import.add_style_sheet(sheet, "")?;
    }
    for script in html.items_at("additional-js") {
        // These would draw the diagrams that Bindery has drawn already.
        if !matches!(url::name_of(script.text()?), "mermaid.min.js" | "mermaid-init.js") {
            let found = import.linked_file(script, "", "script")?;
            import.out.site.theme.scripts.extend(found);
        }
    }
    for entry in html.entries_at("redirect")? {
        let old = entry.key.trim_start_matches('/');
        let target = import.spanned(&entry.node.span, from_root(old, entry.node.text()?));
        import.out.site.redirects.insert(old.to_owned(), target);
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

fn read_preprocessors(
    import: &mut Import,
    settings: &Node,
    file: &Arc<SourceFile>,
) -> Result<(), Diagnostic> {
    let whole: toml::Table = toml::from_str(&file.text).map_err(|error| settings.fault(error.message()))?;
    for entry in settings.entries_at("preprocessor")?.iter().filter(|entry| !BUILT_IN.contains(&&*entry.key))
    {
        let table = whole["preprocessor"][&entry.key].as_table();
        let table = table.ok_or_else(|| entry.node.fault("expected keys with values"))?;
        let table = import.spanned(&entry.key_span, table.clone());
        import.out.site.preprocessor.insert(entry.key.clone(), table);
    }
    import.out.conventions.preprocessor_context = Some((import.folder.clone(), whole));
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
