//! One of Gradle's guides: a build script that applies the plugin `org.gradle.guide`. The script is never run.

use std::sync::Arc;

use regex::Regex;

use crate::Import;
use bindery_base::diagnostic::{Diagnostic, SourceFile, Span};

/// The attributes that the plugin gives to every guide. Paths start from `contents`.
const ATTRIBUTES: [(&str, &str); 8] = [
    ("samples-dir", "../samples"),
    ("samplescodedir", "../samples/code"),
    ("samplesoutputdir", "../samples/output"),
    ("imagesdir", "images"),
    ("icons", "font"),
    ("idprefix", ""),
    ("guides", "https://guides.gradle.org"),
    ("user-manual-name", "User Manual"),
];

pub fn recognizes(file: &SourceFile) -> bool {
    Regex::new(r#"\bid[ (]+["']org\.gradle\.guide["']"#).expect("a valid pattern").is_match(&file.text)
}

pub fn read(import: &mut Import, file: &Arc<SourceFile>) -> Result<(), Diagnostic> {
    let span = Span::new(file, 0..0);
    import.set("content", &span, import.path("contents"));
    // A guide is its `index.adoc`. The AsciiDoc files beside that are its parts.
    import.set("files.private", &span, ["*.adoc", "!/index.adoc"]);
    import.set("title", &span, property(file, "displayName"));
    let name = import.folder.file_name().unwrap_or_default().display().to_string();
    // The plugin's default is the version that runs the build.
    let version = property(file, "minimumGradleVersion").unwrap_or("current");
    let manual = |part| format!("https://docs.gradle.org/{version}/{part}/");
    let own = [
        ("gradle-version", version.to_owned()),
        ("user-manual", manual("userguide")),
        ("language-reference", manual("dsl")),
        ("api-reference", manual("javadoc")),
        (
            "repository-path",
            property(file, "repositoryPath").map_or(format!("gradle-guides/{name}"), String::from),
        ),
        ("guide-name", name),
    ];
    for (name, value) in ATTRIBUTES.map(|(name, value)| (name, value.to_owned())).into_iter().chain(own) {
        import.insert("attributes", name, &span, value);
    }
    Ok(())
}

/// The text of `name.set("text")` or `name = "text"`.
fn property<'a>(script: &'a SourceFile, name: &str) -> Option<&'a str> {
    let pattern = Regex::new(&format!(r#"(?m)^[^/\n]*\b{name}(?:\.set\(|\s*=)\s*(?:"([^"$]*)"|'([^']*)')"#));
    let found = pattern.expect("a valid pattern").captures(&script.text)?;
    Some(found.get(1).or(found.get(2))?.as_str())
}
