//! `markdown_extensions`: the options of those that the dialect has, and a warning for any other.

use serde_json::{Value as Json, json};

use super::{Part, Plugins, parts, plugins};
use crate::{Import, PLUGIN};
use bindery_base::diagnostic::{Code, Diagnostic};
use bindery_base::paths::normalize;
use bindery_base::tree::Node;

/// Those whose syntax the dialect always has, or that change only how a page looks.
const COVERED: &str = "abbr admonition attr_list codehilite def_list extra fenced_code footnotes md_in_html meta \
    sane_lists tables mdx_truly_sane_lists mdx_breakless_lists mdx_math github-callouts gfm_admonition \
    pymdownx.blocks.admonition pymdownx.blocks.caption pymdownx.blocks.details pymdownx.blocks.html \
    pymdownx.betterem pymdownx.caret pymdownx.details pymdownx.escapeall pymdownx.extra \
    pymdownx.inlinehilite pymdownx.keys pymdownx.mark pymdownx.saneheaders \
    pymdownx.smartsymbols pymdownx.tasklist pymdownx.tilde \
    zensical.extensions.glightbox zensical.extensions.preview material.extensions.preview";

/// The extensions whose marks also occur in prose about code, as in `==x==` or `x^2^`. Each is read only if listed.
const MARKS: [(&str, char); 5] = [
    ("pymdownx.keys", '+'),
    ("pymdownx.mark", '='),
    ("pymdownx.caret", '^'),
    ("pymdownx.tilde", '~'),
    ("pymdownx.emoji", ':'),
];

pub fn read(import: &mut Import, settings: &Node, frozen: &Plugins) -> Result<(), Diagnostic> {
    let parts = parts(settings, "markdown_extensions")?;
    // Backstage's plugin adds these extensions itself, except that for keys.
    let has_techdocs = super::parts(settings, "plugins")?.iter().any(|plugin| plugin.name == "techdocs-core");
    let is_on =
        |name: &str| parts.iter().any(|part| part.name == name) || has_techdocs && name != "pymdownx.keys";
    import.set("markdown.snippets.off", &settings.span, (!is_on("pymdownx.snippets")).then_some(true));
    for (_, mark) in MARKS.iter().filter(|(name, _)| !is_on(name)) {
        import.push("markdown.plain-marks", &settings.span, mark.to_string());
    }
    let scripts = settings
        .items_at("extra_javascript")
        .iter()
        .filter_map(|script| script.get("path").unwrap_or(script).text().ok());
    let mut names = parts.iter().map(|part| part.name).chain(scripts).map(str::to_lowercase);
    if names.any(|name| ["math", "katex", "arithmatex"].iter().any(|word| name.contains(word))) {
        import.set("markdown.math", &settings.span, ["$", "$$"]);
    }
    for part in parts {
        match part.name.trim_start_matches("markdown.extensions.") {
            "callouts" => import.set("markdown.callouts", part.span, true),
            "smarty" => import.set("markdown.smart-punctuation", part.span, true),
            "pymdownx.arithmatex" => import.push("markdown.math", part.span, r"\("),
            "pymdownx.snippets" => read_snippets(import, part.options)?,
            "pymdownx.striphtml" | "mkdcomments" => {
                let strips = part.options.flag_at("strip_comments")? != Some(false);
                import.set("mkdocs.strip-comments", part.span, strips.then_some(true))
            }
            "zensical.extensions.macros" => plugins::withhold_conditions(import, &part)?,
            // In its other modes it leaves out the editors' comments and one side of each change.
            "pymdownx.critic" if part.options.text_at("mode")?.is_some_and(|mode| mode != "view") => {
                import.push("mkdocs.withhold", part.span, r"\{(--|\+\+|~~|>>)")
            }
            "pymdownx.highlight" => {
                for alias in part.options.items_at("extend_pygments_lang") {
                    if let (Some(name), Some(language)) = (alias.text_at("name")?, alias.get("lang")) {
                        import.insert("grammars", name, &language.span, language.text()?);
                    }
                }
            }
            // A script draws these, and they have no colours.
            "pymdownx.superfences" => {
                for name in part
                    .options
                    .items_at("custom_fences")
                    .iter()
                    .filter(is_for_script)
                    .filter_map(|fence| fence.get("name"))
                {
                    import.insert("grammars", name.text()?, &name.span, "text");
                }
            }
            "pymdownx.magiclink" => {
                import.set("markdown.short-urls", part.span, part.options.flag_at("repo_url_shortener")?);
                if part.options.flag_at("repo_url_shorthand")? == Some(true) {
                    read_short_links(import, &part)?
                }
            }
            "mdx_gh_links" => read_short_links(import, &part)?,
            "pymdownx.emoji" => {
                for node in part.options.items_at("options.custom_icons") {
                    let folder = import.path(normalize(&import.folder.join(node.text()?)));
                    import.push("markdown.icon-folders", &node.span, folder);
                }
            }
            "toc" => {
                let style = id_style(import, &part)?;
                import.set("markdown.heading-ids", part.span, style)
            }
            "pymdownx.tabbed" | "pymdownx.blocks.tab" => {
                let ids = tab_ids(import, &part)?;
                import.set("markdown.tab-ids", part.span, ids)
            }
            name if frozen.followed.contains_key(name) => {}
            name if COVERED.split_whitespace().any(|covered| covered == name) => {}
            name => {
                let message = format!(
                    "the Markdown extension `{name}` is not supported, so its syntax is shown as text"
                );
                let warning = Diagnostic::new(Code::Unsupported, part.span.clone(), message);
                import.diagnostics.push(warning.about(format!("{PLUGIN}{name}")));
            }
        }
    }
    Ok(())
}

fn read_short_links(import: &mut Import, part: &Part) -> Result<(), Diagnostic> {
    let option = |key| part.options.text_at(key);
    let host = option("domain")?.unwrap_or("https://github.com");
    match (option("provider")?.unwrap_or("github"), option("user")?, option("repo")?) {
        ("github", Some(user), Some(name)) => {
            import.set("markdown.short-links", part.span, format!("{host}/{user}/{name}"))
        }
        _ => import.warn(part.span, "`@name` and `#123` are links only with a repository on GitHub"),
    }
    Ok(())
}

fn is_for_script(fence: &&Node) -> bool {
    let format = fence.get("format").and_then(|format| format.tag.as_deref());
    format.is_none_or(|name| name.contains(":pymdownx.superfences.fence_"))
        && fence.text_at("name").ok() != Some(Some("mermaid"))
}

fn read_snippets(import: &mut Import, options: &Node) -> Result<(), Diagnostic> {
    let folder = |base: &Node| {
        let start = match base.text().unwrap_or("") {
            // `!relative` alone is the folder of each page, which is always tried.
            path if base.tag.as_deref() == Some("!relative") => match path.strip_prefix("$docs_dir") {
                Some(rest) => import.content().join(rest.trim_start_matches('/')),
                None => import.folder.join(path.trim_start_matches("$config_dir").trim_start_matches('/')),
            },
            _ => import.folder.join(base.text()?),
        };
        Ok(normalize(&start))
    };
    let folders = options.items_at("base_path").iter().map(folder).collect::<Result<Vec<_>, Diagnostic>>()?;
    let folders = if folders.is_empty() { vec![import.folder.clone()] } else { folders };
    let paths = Vec::from_iter(folders.iter().map(|folder| import.path(folder)));
    // The folder of `site.toml` alone needs no setting.
    import.set("markdown.snippets.folders", &options.span, (folders != [import.own_folder]).then_some(paths));
    import.set("markdown.snippets.dedent", &options.span, options.flag_at("dedent_subsections")?);
    for file in options.items_at("auto_append") {
        let name = file.text()?;
        if folders
            .iter()
            .any(|folder| import.find(folder.join(name.split(':').next().unwrap_or(name))).is_some())
        {
            import.push("markdown.snippets.append", &file.span, name);
        } else {
            import
                .warn(&file.span, format!("there is no file `{name}`, so nothing is appended to the pages"));
        }
    }
    Ok(())
}

fn tab_ids(import: &mut Import, tabs: &Part) -> Result<Json, Diagnostic> {
    if function(tabs).is_none() {
        return Ok(json!({}));
    }
    Ok(
        json!({ "from-label": id_style(import, tabs)?, "after-heading": tabs.options.flag_at("combine_header_slug")? }),
    )
}

/// What the options `slugify` and `separator` say.
fn id_style(import: &mut Import, part: &Part) -> Result<Json, Diagnostic> {
    let function = function(part);
    let keeps_case = part.options.text_at("slugify.kwds.case")?.is_none_or(|case| case == "none");
    let style = match function.and_then(|node| node.tag.as_deref()?.rsplit(':').next()) {
        None | Some("markdown.extensions.toc.slugify") => "python",
        Some("markdown.extensions.toc.slugify_unicode") => "python-unicode",
        Some("pymdownx.slugs.uslugify_cased") => "pymdownx-cased",
        Some("pymdownx.slugs.slugify") if keeps_case => "pymdownx-cased",
        Some("pymdownx.slugs.uslugify" | "pymdownx.slugs.gfm" | "pymdownx.slugs.slugify") => "pymdownx",
        Some(name) => {
            let span = function.map_or(part.span, |node| &node.span);
            import
                .warn(span, format!("the function `{name}` is not run, so the ids that it makes may differ"));
            "python"
        }
    };
    Ok(json!({ "style": style, "separator": part.options.text_at("separator")? }))
}

/// YAML names a Python function by a tag, most often on an empty value.
fn function<'a>(part: &Part<'a>) -> Option<&'a Node> {
    part.options.get("slugify").filter(|node| node.tag.is_some())
}
