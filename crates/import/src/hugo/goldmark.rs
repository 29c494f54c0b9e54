//! How Hugo reads Markdown: the settings of Goldmark, and the render hooks that change its output.

use super::settings::Module;
use crate::Import;
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::paths::relative_path;
use bindery_base::tree::{Node, Value};

/// The typographer's keys, each with the mark that it replaces. An apostrophe is a closing quote to our parser.
const PUNCTUATION: [(&str, char); 7] = [
    ("leftsinglequote", '‘'),
    ("rightsinglequote", '’'),
    ("leftdoublequote", '“'),
    ("rightdoublequote", '”'),
    ("endash", '–'),
    ("emdash", '—'),
    ("ellipsis", '…'),
];

/// The hooks that may change what a page says. The others change only how it looks.
const HOOKS: [&str; 3] = ["render-link", "render-image", "render-codeblock-"];

/// Returns whether a hook looks up the files that links and images name.
pub fn read(import: &mut Import, settings: &Node, modules: &[Module]) -> Result<bool, Diagnostic> {
    let absent = Node::new(Value::Null, settings.span.clone());
    let goldmark = settings.at("markup.goldmark").unwrap_or(&absent);
    let is_on = |keys: &str| goldmark.flag_at(keys).map(|flag| flag == Some(true));
    let has_link_hook = report_hooks(import, settings)?;

    let at = &settings.span;
    import.set("markdown.raw-html", at, is_on("renderer.unsafe")?.then_some(true));
    if let Some(node) =
        settings.at("minify.minifyoutput").filter(|node| node.text().is_ok_and(|flag| flag == "true"))
        && is_on("renderer.unsafe")?
    {
        import.warn(&node.span, "pages are not minified, so the comments in their HTML are published");
    }
    if let Some(node) = settings
        .at("markup.highlight.guesssyntax")
        .filter(|node| node.text().is_ok_and(|flag| flag == "true"))
    {
        let message = "languages are not guessed, so a listing that names none is not highlighted";
        import.diagnostics.push(Diagnostic::new(Code::UnknownLanguage, node.span.clone(), message).about(""));
    }
    import.set("markdown.emoji", at, settings.flag_at("enableemoji")?);
    import.set("markdown.block-attributes", at, goldmark.flag_at("parser.attribute.block")?);
    import.set("markdown.term-ids", at, goldmark.flag_at("parser.autodefinitiontermid")?);
    let style = match goldmark.text_at("parser.autoidtype")?.or(goldmark.text_at("parser.autoheadingidtype")?)
    {
        Some("github-ascii") => Some("hugo-ascii"),
        style => style.filter(|style| *style == "blackfriday"),
    };
    import.set("markdown.heading-ids.style", at, style);

    let is_off = goldmark.flag_at("extensions.typographer").is_ok_and(|flag| flag == Some(false));
    if is_off || is_on("extensions.typographer.disable")? {
        import.set("markdown.smart-punctuation", at, false);
    }
    for (key, usual) in PUNCTUATION {
        if let Some(own) = goldmark.text_at(&format!("extensions.typographer.{key}"))? {
            import.insert(
                "markdown.punctuation",
                &usual.to_string(),
                at,
                html_escape::decode_html_entities(own),
            );
        }
    }

    // Without this extension a formula is ordinary text to Hugo, and a script in the browser finds it there.
    if is_on("extensions.passthrough.enable")? {
        let inline = goldmark.items_at("extensions.passthrough.delimiters.inline");
        let opens_with_dollar =
            |pair: &Node| pair.items().iter().any(|mark| mark.text().is_ok_and(|mark| mark == "$"));
        import.set("markdown.escaped-math", at, false);
        import.set("markdown.math", at, ["$$", r"\("]);
        if inline.iter().any(opens_with_dollar) {
            import.push("markdown.math", at, "$");
        }
    } else if ["params.katex", "params.math", "params.mathjax"].iter().any(|key| settings.at(key).is_some()) {
        import.set("markdown.math", at, ["$", "$$", r"\\("]);
    }

    // Hugo's own hook looks a link up as `ref` does, and so do most that sites write.
    let finds_stems = match goldmark.text_at("renderhooks.link.useembedded")? {
        _ if has_link_hook => true,
        Some("always" | "fallback") => true,
        Some("never") => false,
        // It is on in a site that declares languages, even just one.
        _ => {
            is_on("renderhooks.link.enabledefault")?
                || !settings.entries_at("languages")?.is_empty() && !is_on("duplicateresourcefiles")?
        }
    };
    if finds_stems {
        let ways = [
            "own-language",
            "url-unless-source",
            "source",
            "url",
            "base-path",
            "name",
            "stem",
            "top-of-host",
            "default-language",
        ];
        import.set("links.lookup", at, ways);
    }
    let folders = modules.iter().map(|module| &*module.folder).chain(["."]);
    let mut hooks = folders.flat_map(|folder| {
        [
            "_markup/render-image",
            "_default/_markup/render-image",
            "_markup/render-link",
            "_default/_markup/render-link",
        ]
        .map(|hook| format!("{folder}/layouts/{hook}.html"))
    });
    Ok(finds_stems
        || matches!(goldmark.text_at("renderhooks.image.useembedded")?, Some("always" | "fallback"))
        || is_on("renderhooks.image.enabledefault")?
        || hooks.any(|hook| import.find(hook).is_some()))
}

/// Warns of each such hook of the site's own, and says whether one is for links.
fn report_hooks(import: &mut Import, settings: &Node) -> Result<bool, Diagnostic> {
    let layouts = import.folder.join(settings.text_at("layoutdir")?.unwrap_or("layouts"));
    let mut has_link_hook = false;
    for path in
        ["_markup", "_default/_markup"].map(|name| import.reader.files_under(&layouts.join(name))).concat()
    {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if HOOKS.iter().any(|hook| name.starts_with(hook)) && name != "render-codeblock-mermaid.html" {
            has_link_hook |= name.starts_with("render-link");
            let path = relative_path(&import.folder, &path);
            let message =
                format!("the render hook `{path}` is not run, so what it adds or changes is missing");
            import.warn(&settings.span.slice(0..0), message);
        }
    }
    Ok(has_link_hook)
}
