//! `bindery migrate`: the site stays the same once the old settings are gone.

use std::fs;

use crate::support::{Site, files_under};

/// Migrates a site, deletes its old settings, and returns the `site.toml` that builds the same bytes.
#[track_caller]
fn migrated(old_settings: &str, files: &str) -> String {
    let site = Site::new(files);
    site.run(&["build", "--out", "../before"]).expect_status(0);
    site.run(&["migrate"]).expect_status(0).says(old_settings);
    fs::remove_file(site.path(old_settings)).unwrap();
    site.run(&["build", "--out", "../after"]).expect_status(0);
    let [before, after] = ["../before", "../after"].map(|folder| files_under(&site.path(folder)));
    assert!(before.keys().eq(after.keys()), "{:?}\n{:?}", before.keys(), after.keys());
    assert!(before == after, "a file has changed");
    assert!(!after.values().any(|bytes| String::from_utf8_lossy(bytes).contains("unready")));
    site.read("site.toml")
}

#[test]
fn an_mkdocs_site_keeps_its_navigation_ids_and_blog() {
    let text = migrated(
        "mkdocs.yml",
        "-- mkdocs.yml --\nsite_name: 'The \"Loom\" manual'\nexclude_docs: later.md\nplugins: [blog, tags, frobnicate]\n\
         markdown_extensions: [{toc: {separator: _}}]\nnav: [index.md, {Tools: [{Weaver: weaver.md}]}, blog/index.md]\n\
         -- docs/index.md --\n# Loom\n[x](weaver.md#warp_weft)\n-- docs/weaver.md --\n## Warp weft\n\
         -- docs/later.md --\nunready\n-- docs/blog/index.md --\n# News\n\
         -- docs/blog/posts/a.md --\n---\ndate: 2021-02-03\n---\n# One\n\
         -- docs/blog/posts/b.md --\n---\ndate: 2021-02-04\ndraft: true\n---\nunready\n",
    );
    assert!(text.contains("preset = \"mkdocs\"") && text.contains("# - the plugin `frobnicate`"), "{text}");
    assert!(!text.contains("url-style") && !text.contains("import"), "{text}");
}

#[test]
fn a_hugo_site_keeps_its_drafts_back_and_its_permalinks() {
    migrated(
        "hugo.toml",
        "-- hugo.toml --\nbaseURL = 'https://example.org/loom/'\n[permalinks]\nnews = '/:year/:slug/'\n\
         -- content/news/a.md --\n---\ntitle: One\ndate: 2021-02-03\ntags: [looms]\n---\n\
         -- content/b.md --\n---\ndraft: true\n---\nunready\n-- static/.htaccess --\nOptions -Indexes\n",
    );
}

#[test]
fn an_mdbook_a_sphinx_manual_and_an_antora_component_stay_the_same() {
    migrated(
        "book.toml",
        "-- book.toml --\n[book]\ntitle = 'Loom'\n[output.html.redirect]\n'/old.html' = 'a.html'\n\
         -- src/SUMMARY.md --\n- [A](a.md)\n-- src/a.md --\n# A\n\"Quoted\"\n-- src/b.md --\nunready\n",
    );
    migrated(
        "conf.py",
        "-- conf.py --\nproject = 'Loom'\nrelease = '1.20'\nexclude_patterns = ['later']\n\
         rst_epilog = \"\"\"\n.. |loom| replace:: 'Loom'\n\"\"\"\n\
         -- index.rst --\nLoom\n====\n\n|loom| |release|\n-- later/a.rst --\nunready\n",
    );
    migrated(
        "antora.yml",
        "-- antora.yml --\nname: loom\nversion: '2.0'\nnav: [modules/ROOT/nav.adoc]\n\
         asciidoc: {attributes: {tool: weaver, later: ~}}\n-- modules/ROOT/nav.adoc --\n* xref:cli:flags.adoc[]\n\
         -- modules/ROOT/pages/index.adoc --\n= Loom\n:later:\n\n{tool}\n\nifdef::later[unready]\n\
         -- modules/cli/pages/flags.adoc --\n= Flags\n",
    );
}

#[test]
fn a_site_toml_is_never_overwritten() {
    let own = "import = 'book.toml'\nexternal-paths = ['/api/']\n";
    let site = Site::new(
        "-- book.toml --\n[book]\ntitle = 'Loom'\n-- src/SUMMARY.md --\n- [A](a.md)\n-- src/a.md --\n",
    );
    site.write("site.toml", own);
    site.run(&["migrate"]).expect_status(2).says("--print");
    let printed = site.run(&["migrate", "--print"]).expect_status(0).stdout;
    assert!(printed.contains("title = \"Loom\"") && printed.contains("/api/") && !printed.contains("import"));
    assert_eq!(site.read("site.toml"), own);
    Site::new("-- a.md --\n").run(&["migrate"]).expect_status(2).says("no settings");
}
