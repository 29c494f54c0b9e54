//! `plugins` and `hooks`: the settings that stand for those that Bindery knows, and a diagnostic for any other.

use regex::Regex;

use super::exclusions::{self, PRIVATE};
use super::{Part, Plugins, keys, parts};
use crate::keys::{Class, Keys};
use crate::{Import, PLUGIN};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::paths::normalize;
use bindery_base::source::ReadError;
use bindery_base::tree::{Node, Pair, Value};
use bindery_base::url;

/// The plugins that choose or guard files, and whose names do not say so.
const FILTERS: &str = "i18n same-dir simple semiliterate pub-meta pub-blog pub-obsidian";

/// Words in the name of a plugin or extension that tell that it keeps pages or files from readers.
const FILTERING_WORDS: &str = "exclu filter ignore select unused prune publish unlist draft private secret hide hidden crypt password protect";

/// What shows that a hook's source may choose files, or drop pages or passages.
const FILTERING_HOOK: &str = concat!(
    r"\b(on_files|on_page_read_source|exclude_docs|draft_docs|InclusionLevel|rmtree|unlink|os\.remove)\b",
    r#"|\bimport\s+\*|["'](drafts?|private|internal|confidential|unlisted)["']"#,
    // A marker of such a passage, or a pattern that cuts out all between two marks.
    r#"|<!--[^>\n]*(draft|private|internal|confidential)|\bsub\(.*\.\*\?.*,\s*(""|'')"#,
);

/// The plugins that are switched on, with each group's members in its place.
pub fn enabled(settings: &Node) -> Result<Vec<Part<'_>>, Diagnostic> {
    let mut plugins = Vec::new();
    for mut plugin in parts(settings, "plugins")? {
        plugin.name = plugin.name.trim_start_matches("material/");
        let is_group = plugin.name == "group";
        // MkDocs refuses what is no truth value. Here the plugin then counts, since it may keep files private.
        if plugin.options.flag_at("enabled").unwrap_or(Some(true)).unwrap_or(!is_group) {
            plugins.extend(if is_group { enabled(plugin.options)? } else { vec![plugin] });
        }
    }
    Ok(plugins)
}

/// The plugins that MkDocs need not run, since Bindery does their work or that changes no content.
pub fn built_in_plugins() -> Vec<&'static str> {
    let known = keys::PLUGINS.iter().map(|(name, _)| *name);
    known
        .chain(keys::HARMLESS_PLUGINS.split_whitespace())
        .chain(["minify", "minify_html", "minify-html"])
        .collect()
}

pub fn read(import: &mut Import, plugin: &Part, frozen: &Plugins) -> Result<(), Diagnostic> {
    let Part { name, span, options } = *plugin;
    if let Some((_, keys)) = keys::PLUGINS.iter().find(|(known, _)| *known == name) {
        let mut own = options.clone();
        own.remove("enabled");
        keys.check(import, &own)?;
        match name {
            "blog" | "tags" => import.push_node(&format!("mkdocs.{name}"), table_of(options, keys)),
            "meta" => {
                import.set("mkdocs.meta-file", span, options.text_at("meta_file")?.unwrap_or(".meta.yml"))
            }
            "offline" => import.set("url-style", span, "html"),
            "exclude" => exclusions::read_plugin(import, options)?,
            "exclude-search" => read_unsearched(import, options)?,
            "redirects" => read_redirects(import, options)?,
            _ => {}
        }
        return Ok(());
    }
    let is_in = |names: &str| names.split_whitespace().any(|known| known == name);
    match name {
        // The second switches the first on.
        "autorefs" | "mkdocstrings" => import.set("links.labels-name-ids", span, true),
        "minify" | "minify_html" | "minify-html" => {
            let strips = match name {
                "minify" => options.flag_at("htmlmin_opts.remove_comments")? == Some(true),
                _ => options.flag_at("keep_comments")? != Some(true),
            };
            import.set("mkdocs.strip-comments", span, strips.then_some(true));
            return Ok(());
        }
        "macros" | "markdownextradata" | "jinja2" if !frozen.followed.contains_key(name) => {
            withhold_conditions(import, plugin)?
        }
        "git-revision-date" | "git-revision-date-localized" => {
            import.set("theme.last-changed", span, true);
            return Ok(());
        }
        _ if is_in(keys::HARMLESS_PLUGINS) => return Ok(()),
        _ => {}
    }
    if name == "autorefs" {
        return Ok(());
    }
    let may_filter = is_in(FILTERS) || suggests_filtering(name) || options.at("hooks.on_files").is_some();
    report(import, span, &format!("the plugin `{name}`"), frozen.followed.get(name), may_filter)
}

/// Reports a plugin or hook that is not run. If it was frozen, `late_events` are those that were not run even then.
fn report(
    import: &mut Import,
    at: &Span,
    what: &str,
    late_events: Option<&Vec<String>>,
    may_filter: bool,
) -> Result<(), Diagnostic> {
    let what = match late_events {
        Some(events) if events.is_empty() => return Ok(()),
        Some(events) => format!("`{}` of {what}", events.join("` and `")),
        None => what.to_owned(),
    };
    let advice = late_events.is_none().then_some("run `bindery freeze`");
    if may_filter {
        import.require(PRIVATE, at, format!("{what} may decide what is published, and is not run")).map_err(
            |error| {
                let help = advice.map_or(import.advice(PRIVATE), |advice| {
                    format!("{advice}, or {}", import.advice(PRIVATE))
                });
                error.with_help(help)
            },
        )?;
    }
    // This event is for the theme's templates.
    if late_events.is_none_or(|events| events != &["on_page_context"]) {
        let message = format!("{what} is not run, so what it adds is missing");
        import.diagnostics.push(
            Diagnostic::new(Code::Unsupported, at.clone(), message)
                .about(format!("{PLUGIN}{}", at.text()))
                .with_help(advice),
        );
    }
    Ok(())
}

pub fn suggests_filtering(name: &str) -> bool {
    FILTERING_WORDS.split(' ').any(|word| name.to_lowercase().contains(word))
}

/// Where pages are Jinja templates, a condition or a comment may hold what is not for readers.
pub fn withhold_conditions(import: &mut Import, plugin: &Part) -> Result<(), Diagnostic> {
    let mark = |key, usual| plugin.options.text_at(key).map(|mark| regex::escape(mark.unwrap_or(usual)));
    let (block, comment) = (mark("j2_block_start_string", "{%")?, mark("j2_comment_start_string", "{#")?);
    let end = mark("j2_comment_end_string", "#}")?;
    import.push("mkdocs.withhold", plugin.span, format!(r"{block}[-+]?\s*if\b|{comment}[^{{}}]*{end}"));
    Ok(())
}

pub fn read_hook(import: &mut Import, hook: &Node, frozen: &Plugins) -> Result<(), Diagnostic> {
    let name = hook.text()?;
    let may_filter = match import.reader.read_configured(&normalize(&import.folder.join(name))) {
        Ok(source) => Regex::new(FILTERING_HOOK).expect("a valid pattern").is_match(&source.text),
        Err(error) => !matches!(error, ReadError::Missing),
    };
    report(import, &hook.span, &format!("the hook `{name}`"), frozen.followed.get(name), may_filter)
}

/// The options that Bindery reads, as a table of `site.toml` spells them.
fn table_of(options: &Node, keys: &Keys) -> Node {
    let read =
        options.entries().unwrap_or(&[]).iter().filter(|pair| keys.class_of(&pair.key) == Some(Class::Read));
    let pairs = read.map(|pair| Pair {
        key: pair.key.replace('_', "-"),
        key_span: pair.key_span.clone(),
        node: typed(pair.node.clone()),
    });
    Node::new(Value::Table(pairs.collect()), options.span.clone())
}

/// A value with the types that its option has: `yes` is true, `"10"` from a variable is a number, and a list has text.
pub fn typed(mut node: Node) -> Node {
    let as_text =
        |item: Node| Node::new(item.text().map_or(Value::Null, |text| Value::Text(text.into())), item.span);
    node.value = match node.value {
        Value::Text(text) | Value::Literal(text) => match &*text.to_ascii_lowercase() {
            "true" | "yes" | "on" => Value::Literal("true".into()),
            "false" | "no" | "off" => Value::Literal("false".into()),
            number if number.parse::<u32>().is_ok() => Value::Literal(text),
            _ => Value::Text(text),
        },
        Value::List(items) => Value::List(items.into_iter().map(as_text).collect()),
        Value::Table(pairs) => {
            Value::Table(pairs.into_iter().map(|pair| Pair { node: typed(pair.node), ..pair }).collect())
        }
        Value::Null => Value::Null,
    };
    node
}

/// The patterns of `exclude-search` match a page's URL, so `a` and `a.md` both stand for `a/index.md` too.
fn read_unsearched(import: &mut Import, options: &Node) -> Result<(), Diagnostic> {
    for pattern in options.items_at("exclude") {
        let (page, id) = pattern.text()?.split_once('#').unwrap_or((pattern.text()?, ""));
        let stem = page.trim_end_matches(".md");
        for end in ["", "/index", "/README"].into_iter().take(if stem.ends_with('*') { 1 } else { 3 }) {
            let name = format!("{stem}{end}.md");
            match id {
                "" => import.push(
                    "files.unsearched",
                    &pattern.span,
                    format!("file-regex:{}", exclusions::wildcard(&name)),
                ),
                _ => import.push("mkdocs.unsearched-sections", &pattern.span, format!("{name}#{id}")),
            }
        }
    }
    import.set("mkdocs.search-listed-only", &options.span, options.flag_at("exclude_unreferenced")?);
    Ok(())
}

/// Both sides of `redirect_maps` name Markdown files. A redirect takes the place of a page that is still there.
fn read_redirects(import: &mut Import, options: &Node) -> Result<(), Diagnostic> {
    for Pair { key, node, .. } in options.entries_at("redirect_maps")? {
        let stem = key.rsplit_once('.').map_or(&**key, |(stem, _)| stem);
        let old = match (url::name_of(stem), import.settings.get("url-style")) {
            ("index" | "README", _) => url::join(url::folder_of(stem), "index.html"),
            (_, None) => format!("{stem}/"),
            _ => format!("{stem}.html"),
        };
        import.insert("redirects", &url::encode_path(&old), &node.span, node.text()?);
        if import.find(import.content().join(key)).is_some() {
            import.push(PRIVATE, &node.span, exclusions::exactly(key));
        }
    }
    Ok(())
}
