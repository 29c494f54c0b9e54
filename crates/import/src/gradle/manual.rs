//! Gradle's user manual: the project `docs` of Gradle's own build.

use std::sync::Arc;

use regex::Regex;
use serde_json::{Value, json};

use crate::Import;
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};
use bindery_base::source::Found;
use bindery_model::raw_html::{self, Surroundings};
use bindery_model::{Builder, Element, Kind, Nodes, Target};

const SOURCES: &str = "src/docs/userguide";
/// Holds the sidebar that the build puts on each page.
const HEADER: &str = "src/main/resources/header.html";

/// The attributes that the build gives to every page, unless the script has other text for one. Paths start from
/// [`SOURCES`].
const ATTRIBUTES: [(&str, &str); 15] = [
    ("imagesdir", "img"),
    ("idprefix", ""),
    ("website", "https://gradle.org"),
    ("docsUrl", "https://docs.gradle.org"),
    ("guidesUrl", "https://guides.gradle.org"),
    ("antManual", "https://ant.apache.org/manual"),
    ("javaApi", "https://docs.oracle.com/javase/8/docs/api"),
    ("javadocReferenceUrl", "https://docs.oracle.com/javase/8/docs/technotes/tools/windows/javadoc.html"),
    ("jdkDownloadUrl", "https://jdk.java.net/"),
    ("minJdkVersion", "8"),
    ("groovyDslPath", "../dsl"),
    ("javadocPath", "../javadoc"),
    ("kotlinDslPath", "../kotlin-dsl"),
    ("snippetsPath", "../../snippets"),
    ("samplesPath", "../../samples"),
];

/// What the rest of the build publishes beside the manual.
const SIBLINGS: [&str; 5] =
    ["../dsl/", "../javadoc/", "../kotlin-dsl/", "../samples/", "../release-notes.html"];

pub fn recognizes(file: &SourceFile) -> bool {
    ["gradlebuild.documentation", "userguideMultiPage"].iter().any(|name| file.text.contains(name))
}

pub fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let at = &Span::new(file, 0..0);
    import.set("title", at, "Gradle User Manual");
    import.set("content", at, import.path(SOURCES));
    import.set("external-paths", at, SIBLINGS);
    let files = json!({
        "flat": true,
        "omit-included": false,
        "copy-unused": false,
        "private": ["javaProject*Layout.adoc"],
    });
    import.set("files", at, files);
    if import.find(format!("{SOURCES}/img")) == Some(Found::Folder) {
        import.push(
            "files.static",
            at,
            json!({ "path": import.path(format!("{SOURCES}/img")), "at": "img" }),
        );
    }

    // Later builds name a sample from `src`, as in `snippets/a`.
    let samples = if import.find("src/snippets").is_some() { "../.." } else { "../../samples" };
    let version = version(import, at);
    for (name, usual) in ATTRIBUTES.into_iter().chain([("samples-dir", samples), ("gradleVersion", &version)])
    {
        let is_path = usual.starts_with("../");
        let written = literal(file, name)
            .filter(|text| !is_path || name == "kotlinDslPath" && text.starts_with("http"));
        import.insert("attributes", name, at, written.unwrap_or(usual));
    }
    let published = |part| format!("https://docs.gradle.org/{version}/{part}");
    let attributes = json!({ "doctype": "book", "single-page": "", "groovyDslPath": published("dsl"), "javadocPath": published("javadoc") });
    import.push("documents", at, json!({ "files": ["userguide_single.adoc"], "attributes": attributes }));
    import.set("navigation.front-page", at, "userguide.adoc");

    if import.existing_file(HEADER).is_some() {
        let header = import.read(&import.folder.join(HEADER), at)?;
        import.set("navigation.items", &Span::new(&header, 0..0), navigation(&header));
    }
    Ok(())
}

/// The text of the `version.txt` at the top of the repository.
fn version(import: &mut Import, at: &Span) -> String {
    let mut files =
        import.folder.ancestors().take(4).map(|folder| import.reader.read(&folder.join("version.txt")));
    let found = files.find_map(Result::ok).map(|file| file.text.trim().to_owned());
    found.unwrap_or_else(|| {
        import.warn(at, "the repository has no `version.txt`, so `{gradleVersion}` is `current`");
        "current".into()
    })
}

/// The text of `name : 'text'` in the script.
fn literal<'a>(script: &'a SourceFile, name: &str) -> Option<&'a str> {
    let found = Regex::new(&format!(r#"\b{name}'?\s*:\s*['"]([^'"$\n]*)['"]"#)).expect("a valid pattern");
    Some(found.captures(&script.text)?.get(1)?.as_str())
}

/// The lists of the sidebar as `items` under `[navigation]`, with those after a heading under that heading.
fn navigation(header: &Arc<SourceFile>) -> Option<Vec<Value>> {
    let (_, sidebar) = header.text.split_once("<nav class=\"docs-navigation\">")?;
    let around =
        Surroundings { target: Target::Url, span: &|_| Span::new(header, 0..0), is_placeholder: &|_| false };
    let tokens =
        Builder::build(|out| out.raw_html(sidebar.split("</nav>").next().unwrap_or(sidebar), &around));
    let content = raw_html::interpret(&tokens);
    let (mut top, mut parts): (Vec<Value>, Vec<(String, Vec<Value>)>) = (Vec::new(), Vec::new());
    for block in content.nodes().elements() {
        match block.kind() {
            Kind::Heading(_) => parts.push((block.children().plain_text(), Vec::new())),
            _ => parts.last_mut().map_or(&mut top, |part| &mut part.1).extend(items(block.alone())),
        }
    }
    top.extend(parts.into_iter().map(|(title, items)| json!({ "title": title.trim(), "items": items })));
    Some(top)
}

/// The items of the lists among `blocks`. A link to a fragment only opens the list below it.
fn items(blocks: Nodes) -> Vec<Value> {
    let item = |item: Element| {
        let (link, text) = item.children().descendants().find_map(|inner| match inner.kind() {
            Kind::Link(link) => Some((link.reference.target.written(), inner.children().plain_text())),
            _ => None,
        })?;
        let below = Some(items(item.children())).filter(|below| !below.is_empty());
        Some(
            json!({ "title": text.trim(), "link": (!link.starts_with('#')).then_some(link), "items": below }),
        )
    };
    let lists = blocks.elements().filter(|block| matches!(block.kind(), Kind::List(_)));
    lists.flat_map(|list| list.children().elements()).filter_map(item).collect()
}
