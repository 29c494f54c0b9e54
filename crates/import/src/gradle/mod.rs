//! Gradle's documentation: its user manual, and its guides. Their build scripts are never run.

mod guide;
mod manual;

use super::Importer;

pub const IMPORTER: Importer = Importer {
    name: "gradle",
    preset: include_str!("preset.toml"),
    files: &["build.gradle.kts", "build.gradle", "docs.gradle"],
    recognizes: |file| guide::recognizes(file) || manual::recognizes(file),
    read: |import, file| {
        if manual::recognizes(file) { manual::read(import, file) } else { guide::read(import, file) }
    },
    tables: &[],
};
