//! `markdown_extensions`: the options of those that the dialect has, and a warning for any other.

use std::path::PathBuf;

use super::{Part, parts};
use crate::Import;
use bindery_base::config::{HeadingIds, TabIds};
use bindery_base::diagnostic::Diagnostic;
use bindery_base::paths::normalize;
use bindery_base::tree::Node;

/// Those whose syntax the dialect always has, or that change only how a page looks.
const COVERED: &str = "abbr admonition attr_list codehilite def_list extra fenced_code footnotes md_in_html meta \
    sane_lists tables mdx_truly_sane_lists mdx_breakless_lists mdx_gh_links mdx_math callouts github-callouts gfm_admonition \
    pymdownx.blocks.admonition pymdownx.blocks.caption pymdownx.blocks.details pymdownx.blocks.html \
    pymdownx.betterem pymdownx.caret pymdownx.details pymdownx.emoji pymdownx.escapeall pymdownx.extra \
    pymdownx.highlight pymdownx.inlinehilite pymdownx.keys pymdownx.magiclink pymdownx.mark pymdownx.saneheaders \
    pymdownx.smartsymbols pymdownx.superfences pymdownx.tasklist pymdownx.tilde pymdownx.striphtml";

pub fn read(import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
    import.out.conventions.heading_ids = HeadingIds::Ascii { separator: "-".into() };
    import.out.conventions.snippets.folders = vec![import.folder.clone()];
    let parts = parts(settings, "markdown_extensions")?;
    let scripts = settings
        .items_at("extra_javascript")
        .iter()
        .filter_map(|script| script.get("path").unwrap_or(script).text().ok());
    let mut names = parts.iter().map(|part| part.name).chain(scripts).map(str::to_lowercase);
    import.out.conventions.dollars_are_text =
        !names.any(|name| ["math", "katex", "arithmatex"].iter().any(|word| name.contains(word)));
    for part in parts {
        match part.name.trim_start_matches("markdown.extensions.") {
            "smarty" => import.out.conventions.smart_punctuation = true,
            "pymdownx.arithmatex" => import.out.conventions.bare_bracketed_math = true,
            "pymdownx.snippets" => read_snippets(import, part.options)?,
            "toc" => import.out.conventions.heading_ids = id_style(import, &part)?,
            "pymdownx.tabbed" | "pymdownx.blocks.tab" => {
                import.out.conventions.tab_ids = Some(tab_ids(import, &part)?)
            }
            name if COVERED.split_whitespace().any(|covered| covered == name) => {}
            name => import.warn(
                part.span,
                format!("the Markdown extension `{name}` is not supported, so its syntax is shown as text"),
            ),
        }
    }
    Ok(())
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
    let snippets = &mut import.out.conventions.snippets;
    if !folders.is_empty() {
        snippets.folders = folders;
    }
    snippets.dedents = options.flag_at("dedent_subsections")? == Some(true);
    for file in options.items_at("auto_append") {
        let name = file.text()?;
        let snippets = &mut import.out.conventions.snippets;
        let is_there = |folder: &PathBuf| {
            import.reader.stat(&folder.join(name.split(':').next().unwrap_or(name))).is_ok()
        };
        if snippets.folders.iter().any(is_there) {
            snippets.appended.push((name.to_owned(), file.span.clone()));
        } else {
            import
                .warn(&file.span, format!("there is no file `{name}`, so nothing is appended to the pages"));
        }
    }
    Ok(())
}

fn tab_ids(import: &mut Import, tabs: &Part) -> Result<TabIds, Diagnostic> {
    if function(tabs).is_none() {
        return Ok(TabIds::Numbered);
    }
    let separator = tabs.options.text_at("separator")?.unwrap_or("-").to_owned();
    let after_heading = (tabs.options.flag_at("combine_header_slug")? == Some(true)).then_some(separator);
    Ok(TabIds::FromLabel { style: id_style(import, tabs)?, after_heading })
}

/// What the options `slugify` and `separator` say.
fn id_style(import: &mut Import, part: &Part) -> Result<HeadingIds, Diagnostic> {
    let separator = part.options.text_at("separator")?.unwrap_or("-").to_owned();
    let function = function(part);
    let name = function.and_then(|node| node.tag.as_deref()?.rsplit(':').next());
    let unicode =
        |keeps_case, joins_gaps| HeadingIds::Unicode { separator: separator.clone(), keeps_case, joins_gaps };
    Ok(match name {
        None | Some("markdown.extensions.toc.slugify") => HeadingIds::Ascii { separator },
        Some("markdown.extensions.toc.slugify_unicode") => unicode(false, true),
        Some("pymdownx.slugs.uslugify" | "pymdownx.slugs.gfm") => unicode(false, false),
        Some("pymdownx.slugs.uslugify_cased") => unicode(true, false),
        Some("pymdownx.slugs.slugify") => {
            unicode(part.options.text_at("slugify.kwds.case")?.is_none_or(|case| case == "none"), false)
        }
        Some(name) => {
            let span = function.map_or(part.span, |node| &node.span);
            import
                .warn(span, format!("the function `{name}` is not run, so the ids that it makes may differ"));
            HeadingIds::Ascii { separator }
        }
    })
}

/// YAML names a Python function by a tag, most often on an empty value.
fn function<'a>(part: &Part<'a>) -> Option<&'a Node> {
    part.options.get("slugify").filter(|node| node.tag.is_some())
}
