use super::release;
use crate::support::Site;

fn with_older_notes() -> Site {
    release(
        "title = 'Acme 1.10 <LTS>'\ndate = 2025-02-11\n[releases]\npages = ['notes']",
        "-- next/a.md --\n[ink.Pen] is faster.
-- content/notes/index.md --\n# Notes\n-- content/notes/1.9.md --\n---\ndate: 2024-08-13\ndescription: Pens & ink\n---\n# Acme 1.9\n[ink.Pen] is new.
-- content/notes/1.10rc1.adoc --\n= Acme 1.10rc1\n-- content/guide.md --\nTake an [ink.Pen].\n",
    )
}

fn index(site: &Site) -> Vec<String> {
    site.build().page("releases.html").links.into_iter().map(|link| link.1).collect()
}

#[test]
fn the_index_is_in_version_order() {
    let site = with_older_notes();
    assert_eq!(index(&site), ["v2.html", "notes/1.10rc1.html", "notes/1.9.html"]);
    site.page("releases.html")
        .shows("Acme 1.10 <LTS> (2025-02-11)")
        .shows("Acme 1.9 (2024-08-13): Pens & ink");
}

#[test]
fn the_feed_has_an_entry_for_each_release() {
    let site = with_older_notes();
    site.run(&["build", "--base-url", "https://example.org/acme"]).expect_status(0);
    let feed = site.read("public/releases.xml");
    assert_eq!(feed.matches("<entry>").count(), 3);
    assert!(feed.contains(
        "<entry><title>Acme 1.10 &lt;LTS&gt;</title><id>https://example.org/acme/v2.html</id>\
         <link href=\"https://example.org/acme/v2.html\"/><updated>2025-02-11T00:00:00Z</updated></entry>"
    ));
    assert!(feed.contains("<summary>Pens &amp; ink</summary>"));
    assert!(site.page("notes/1.9.html").html.contains("href=\"../releases.xml\""));
}

#[test]
fn a_changelog_gives_a_release_for_each_versions_heading() {
    let site = Site::new(
        "-- site.toml --\nreleases.pages = ['CHANGELOG.md']
-- CHANGELOG.md --\n# v1.20.2\n## Changes\n# v1.20.10\n## 1.2 times faster\n# v1.20.0-rc.0\n# v1.20.0\n",
    );
    let ids = ["v12010", "v1202", "v1200", "v1200-rc0"];
    assert_eq!(index(&site), ids.map(|id| format!("CHANGELOG.html#{id}")));
}

#[test]
fn a_symbol_tells_which_version_added_it_and_which_notes_mention_it() {
    let site = with_older_notes();
    let html = site.build().page("guide.html").html;
    assert!(html.contains("Added in go1\nRelease notes: Acme 1.9, Acme 1.10 &lt;LTS&gt;\""), "{html}");

    site.write("site.toml", site.read("site.toml").replace("url = '/pkg/'", "pages = 'ref'"));
    let page = site.build().page("ref/ink/index.html");
    page.shows("Since go1")
        .links_to("Acme 1.9", "../../notes/1.9.html")
        .links_to("Acme 1.10 <LTS>", "../../v2.html");
}

#[test]
fn a_bad_date_and_a_glob_that_names_nothing_are_reported() {
    let site = Site::new(
        "-- site.toml --\nreleases.pages = ['v*.md', 'nots/*']\n-- v1.md --\n---\ndate: soon\n---\n",
    );
    assert_eq!(site.diagnostic_places(), ["site.toml:1 undefined-link", "v1.md:1 front-matter"]);
}

#[test]
fn a_version_may_have_build_metadata() {
    let site = Site::new(
        "-- site.toml --\n[releases]\npages = ['log.md']\n\
         -- log.md --\n# Log\n## v3.1.0\n## v3.2.0+vendor.1\n## v3.2.0-rc.1+g1a2b3c\n",
    );
    let titles = Vec::from_iter(site.build().page("releases.html").links.into_iter().map(|link| link.0));
    assert_eq!(titles, ["v3.2.0+vendor.1", "v3.2.0-rc.1+g1a2b3c", "v3.1.0"]);
}
