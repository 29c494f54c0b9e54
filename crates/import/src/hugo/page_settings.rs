//! Hugo's settings for pages, as the `[pages]` table.

use serde_json::{Map, Value as Json, json};

use super::pages::{self, Pattern, Target};
use super::{Language, words};
use crate::Import;
use bindery_base::diagnostic::{Diagnostic, Span};
use bindery_base::tree::{Node, Value};

/// Each switch of ours, Hugo's key for it, and whether that key has the opposite sense.
const SWITCHES: &[(&str, &str, bool)] = &[
    ("drafts", "builddrafts", false),
    ("future", "buildfuture", false),
    ("expired", "buildexpired", false),
    ("aliases", "disablealiases", true),
    ("sitemap", "sitemap.disable", true),
    ("keep-case", "disablepathtolower", false),
    ("keep-accents", "removepathaccents", true),
];

/// Each list of ours, and the keys of front matter that stand for its date. Hugo's own key for the list is first.
const DATES: &[(&str, &[&str])] = &[
    ("date-keys", &["date"]),
    ("lastmod-keys", &["lastmod", "modified"]),
    ("publish-keys", &["publishdate", "pubdate", "published"]),
    ("expiry-keys", &["expirydate", "unpublishdate"]),
];

/// The media types of content, each with its usual extensions.
const CONTENT_TYPES: &[(&str, &str)] = &[
    ("text/markdown", "md mdown markdown"),
    ("text/html", "html htm"),
    ("text/asciidoc", "adoc asciidoc ad"),
    ("text/rst", "rst"),
    ("text/org", "org"),
    ("text/pandoc", "pandoc pdc"),
];

/// The keys of the table that a language's settings give, each with its value and its place.
type Values = Vec<(&'static str, Json, Span)>;

/// Sets what differs from the preset, and for each other language what differs from the default one.
pub fn read(import: &mut Import, languages: &[Language], writes_sections: bool) -> Result<(), Diagnostic> {
    let (preset, own) = (pages::defaults().to_json(), &languages[0].settings);
    let mut shared = values(import, own, &preset, writes_sections)?;
    // Where languages have hosts of their own, each has a folder.
    let has_hosts =
        own.entries_at("languages")?.iter().any(|language| language.node.get("baseurl").is_some());
    let in_folder =
        own.flag_at("defaultcontentlanguageinsubdir")? == Some(true) || has_hosts && languages.len() > 1;
    let code = &*languages[0].code;
    let others = &languages[1..];
    for language in others {
        let differing = match language.is_published {
            true => values(import, &language.settings, &preset, writes_sections)?,
            false => vec![("kinds", json!([]), own.span.clone())],
        };
        let differing = differing
            .into_iter()
            .filter(|(key, value, _)| !shared.iter().any(|same| (same.0, &same.1) == (key, value)));
        let table: Map<_, _> = differing.map(|(key, value, _)| (key.to_owned(), value)).collect();
        import.insert("pages.languages", &language.code, &own.span, table);
    }
    shared.push(("language", code.into(), own.span.clone()));
    shared.push(("folder", if in_folder { code } else { "" }.into(), own.span.clone()));
    for (key, value, span) in shared.into_iter().filter(|(key, value, _)| preset[key] != *value) {
        import.set(&format!("pages.{key}"), &span, value);
    }
    for pattern in own.items_at("ignorefiles") {
        import.push_node("pages.ignore", pattern.clone());
    }
    let markdown = suffixes(own, "text/markdown")?;
    let endings = Vec::from_iter(markdown.iter().map(|extension| format!(".{extension}")));
    import.set("files.suffixes.markdown", &own.span, (!endings.is_empty()).then_some(endings));
    Ok(())
}

fn values(
    import: &mut Import,
    settings: &Node,
    preset: &Json,
    writes_sections: bool,
) -> Result<Values, Diagnostic> {
    let mut values = Values::new();
    let mut add = |ours, theirs: &str, value: Json| {
        values.push((ours, value, settings.at(theirs).unwrap_or(settings).span.clone()));
    };
    let usual =
        |key: &str| Vec::from_iter(preset[key].as_array().into_iter().flatten().filter_map(Json::as_str));
    let disabled = words(settings, "disablekinds")?;
    // Older releases called the list of a taxonomy's terms so.
    let is_built = |kind: &&str| {
        !disabled.iter().any(|own| own == kind || (&**own, *kind) == ("taxonomyterm", "taxonomy"))
    };
    for &(ours, theirs, is_opposite) in SWITCHES {
        add(
            ours,
            theirs,
            (settings.flag_at(theirs)?.unwrap_or(false) != is_opposite && is_built(&ours)).into(),
        );
    }
    add("kinds", "disablekinds", usual("kinds").into_iter().filter(is_built).collect());
    add(
        "time-zone",
        "timezone",
        settings.text_at("timezone")?.filter(|zone| !zone.is_empty()).unwrap_or("UTC").into(),
    );
    for &(ours, names) in DATES {
        let theirs = format!("frontmatter.{}", names[0]);
        let written =
            settings.at(&theirs).map_or(Ok(vec![":default".into()]), |_| words(settings, &theirs))?;
        let mut keys = Vec::new();
        for key in &written {
            let same = match DATES.iter().find(|(_, names)| names[0] == key) {
                _ if key == ":default" => usual(ours),
                // A time from Git or from the file system has passed, so it holds no page back.
                _ if matches!(&**key, ":git" | ":filemodtime") => Vec::new(),
                Some((_, names)) => names.to_vec(),
                None => vec![&**key],
            };
            keys.extend(Vec::from_iter(same.into_iter().filter(|key| !keys.contains(key))));
        }
        add(ours, &theirs, keys.into());
    }

    let mut extensions = Vec::new();
    let is_content = |name| {
        settings.get("contenttypes").is_none_or(|types| {
            types.entries().is_ok_and(|all| all.is_empty() || all.iter().any(|pair| pair.key == name))
        })
    };
    for (name, usual) in CONTENT_TYPES.iter().filter(|(name, _)| is_content(*name)) {
        let mut own = suffixes(settings, name)?;
        own.retain(|extension| !usual.split(' ').any(|known| known == extension));
        extensions.extend(usual.split(' ').map(String::from).chain(own));
    }
    add("extensions", "contenttypes", extensions.into());
    let is_html = |format: &Node| format.text_at("mediatype").is_ok_and(|own| own == Some("text/html"));
    let formats =
        settings.entries_at("outputformats")?.iter().filter(|pair| pair.key != "html" && is_html(&pair.node));
    let html = Vec::from_iter(["html"].into_iter().chain(formats.map(|pair| &*pair.key)));
    let mut cascade = Vec::from_iter(settings.items_at("cascade").iter().map(Node::to_json));
    for kind in usual("kinds") {
        let outputs = words(settings, &format!("outputs.{kind}"))?;
        if !outputs.is_empty() && !outputs.iter().any(|output| html.contains(&&**output)) {
            cascade.push(json!({ "target": { "kind": kind }, "outputs": outputs }));
        }
    }
    cascade
        .extend((!writes_sections).then(|| json!({ "target": { "kind": "section" }, "outputs": ["rss"] })));
    add("cascade", "cascade", cascade.into());
    add("outputs", "outputformats", html.into());

    // Hugo takes whatever is no table for an empty one.
    let names =
        settings.entries_at("taxonomies").unwrap_or(&[]).iter().filter_map(|pair| pair.node.text().ok());
    let names = names.filter(|name| !name.is_empty()).collect();
    add(
        "taxonomies",
        "taxonomies",
        if settings.get("taxonomies").is_some() { names } else { preset["taxonomies"].clone() },
    );
    let sections = settings.entries_at("uglyurls").unwrap_or(&[]).iter();
    let ugly = sections.filter(|pair| pair.node.text().is_ok_and(|flag| flag == "true"));
    add("ugly-sections", "uglyurls", ugly.map(|pair| &*pair.key).collect());
    add("permalinks", "permalinks", permalinks(import, settings)?.into());
    Ok(values)
}

/// The extensions that the site gives a media type.
fn suffixes(settings: &Node, media_type: &str) -> Result<Vec<String>, Diagnostic> {
    let own = settings.get("mediatypes").and_then(|types| types.get(media_type));
    own.map_or(Ok(Vec::new()), |own| words(own, "suffixes"))
}

/// Hugo's patterns are a list like ours, a table of sections, or such a table for each kind of page.
fn permalinks(import: &mut Import, settings: &Node) -> Result<Vec<Json>, Diagnostic> {
    let mut written = Vec::new();
    if let Some(Value::List(items)) = settings.get("permalinks").map(|node| &node.value) {
        let target = |item: &Node| Target::simplified(item.get("target").map(Node::to_json).as_ref());
        written.extend(items.iter().filter_map(|item| Some((target(item), item.get("pattern")?))));
    } else {
        for pair in settings.entries_at("permalinks")? {
            let (kind, sections) = match &pair.node.value {
                Value::Table(sections) => (&*pair.key, &sections[..]),
                _ => ("{page,term}", std::slice::from_ref(pair)),
            };
            for section in sections {
                let name = section.key.trim_matches([' ', '/']);
                let path = if name.is_empty() { "/*".to_owned() } else { format!("/{name}{{,/**}}") };
                written.push((json!({ "kind": kind, "path": path }), &section.node));
            }
        }
    }
    let mut permalinks = Vec::new();
    for (target, pattern) in written {
        match Pattern::try_from(pattern.text()?.to_owned()) {
            Ok(Pattern(pattern)) => permalinks.push(json!({ "target": target, "pattern": pattern })),
            Err(message) => import.warn(&pattern.span, format!("{message}, so this pattern is ignored")),
        }
    }
    Ok(permalinks)
}
