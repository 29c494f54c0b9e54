use crate::support::Site;

#[test]
fn orphan_pages_are_reported_when_a_site_asks() {
    let site = Site::new(
        "-- index.md --\n[a](a.md) [book](book.adoc)\n-- a.md --\n-- alone.md --\n[me](alone.md)\n-- 404.md --
-- meant.md --\n# Meant\n\n<!-- bindery-allow orphan-page: the compiler links here -->
-- book.adoc --\n= Book\n:doctype: book\n\n== One\n",
    );
    assert!(site.diagnostics().is_empty());
    site.write("site.toml", "check.orphan-page = 'warning'");
    assert_eq!(site.diagnostic_places(), ["alone.md:1 orphan-page"]);
    site.write("SUMMARY.md", "- [Alone](alone.md)\n");
    assert!(site.diagnostics().is_empty());
}

#[test]
fn unused_images_are_reported_when_a_site_asks() {
    let site = Site::new(
        "-- index.md --\n![a](a.png) <img src=\"b.png\">\n-- more.adoc --\nimage::c.png[]
-- style.css --\np { background: url(img/d.png) }
-- a.png --\n-- b.png --\n-- c.png --\n-- img/d.png --\n-- logo.svg --\n-- favicon.ico --\n-- old.png --\n-- data.csv --\n",
    );
    assert!(site.diagnostics().is_empty());
    site.write("site.toml", "check.unused-image = 'warning'\ntheme.logo = 'logo.svg'");
    assert_eq!(site.diagnostic_places(), ["old.png:1 unused-image"]);
}

#[test]
fn a_document_in_a_static_folder_is_meant_to_be_copied() {
    let site = Site::new(
        "-- site.toml --\nfiles.static = [{ path = 'extra' }]\n-- content/a.md --\n-- content/b.mdx --\n-- extra/c.mdx --\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/b.mdx:1 foreign-syntax"]);
}
