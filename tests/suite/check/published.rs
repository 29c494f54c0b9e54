use super::places;
use crate::support::{Run, Site};

fn published(files: &str) -> Site {
    let site = Site::new(files);
    site.write("urls", site.build().read("public/urls.txt"));
    site
}

fn check(site: &Site) -> Run {
    site.run(&["check", "--published", "urls", "--format", "json"])
}

fn messages(site: &Site) -> Vec<String> {
    check(site).diagnostics().into_iter().map(|diagnostic| diagnostic.message).collect()
}

#[test]
fn a_page_or_anchor_cannot_go_without_a_redirect() {
    let site = published("-- content/linker.md --\n# Linker\n## Segments\n## Länge\n");
    check(&site).expect_status(0);

    std::fs::remove_file(site.path("content/linker.md")).unwrap();
    site.write("content/ld.md", "# Linker\n## Segment\n## Länge\n");
    assert_eq!(messages(&site), ["the published page `linker.html` is gone"]);

    site.write("site.toml", "[redirects]\n'linker.html' = 'ld.html'\n");
    assert_eq!(messages(&site), ["the published anchor `linker.html#segments` is gone"]);
    assert!(check(&site).diagnostics()[0].help.as_ref().unwrap().contains("= \"ld.html#segment\""));

    site.write("site.toml", site.read("site.toml") + "'linker.html#segments' = 'ld.html#segment'\n");
    check(&site).expect_status(0);
}

#[test]
fn dropping_a_redirect_loses_its_url() {
    let site = published("-- content/ld.md --\n---\naliases: [/linker.html]\n---\n");
    site.write("content/ld.md", "");
    assert_eq!(messages(&site), ["the published page `linker.html` is gone"]);
}

#[test]
fn an_anchor_that_moves_to_another_chapter_is_lost() {
    let book = |one, two| format!("= Spec\n:doctype: book\n\n== One\n\n{one}\n\n== Two\n\n{two}\n");
    let site = published(&format!("-- content/spec.adoc --\n{}", book("[#rule]\nText", "")));
    site.write("content/spec.adoc", book("", "[#rule]\nText"));
    check(&site).expect_status(1).says("spec/two.html#rule");
    site.write("site.toml", "[redirects]\n'spec/one.html#rule' = 'spec/two.html#rule'\n");
    check(&site).expect_status(0);
}

#[test]
fn another_generators_urls_are_kept_by_style_and_front_matter() {
    let site = Site::new(
        "-- site.toml --\nbase-url = 'https://example.org/docs/'\nurl-style = 'folder'
-- content/ld.md --\n# Ld\n-- content/a.pdf --\n-- content/notes.md --\n---\nurl: /doc/v1\n---\n",
    );
    let list = "\u{feff}# From the crawler\r\nhttps://example.org/docs\r\nhttps://example.org/docs/ld/#ld\r\n\r\n\
                /docs/doc/v1/\r\na.pdf#page=2\r\nld.html\r\nhttps://example.com/ld/\r\n";
    site.write("urls", list);
    assert_eq!(places(&check(&site)), ["urls:7 lost-url", "urls:8 lost-url"]);
}

#[test]
fn a_missing_list_is_status_2() {
    check(&Site::new("")).expect_status(2).says("no file `urls`");
}
