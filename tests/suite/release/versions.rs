use crate::support::{Site, files_under};

fn publish(site: &Site, name: &str) {
    site.write("site.toml", format!("[version]\nname = '{name}'\ncanonical = 'https://example.org/latest/'"));
    site.run(&["build", "--out", &format!("www/{name}")]).expect_status(0);
}

#[test]
fn a_new_version_leaves_the_old_ones_as_they_are() {
    let site = Site::new("-- content/ld.md --\n");
    publish(&site, "1.9");
    site.run(&["versions", "www"]).expect_status(0).says("the latest is 1.9");
    let old = files_under(&site.path("www/1.9"));

    ["1.10", "2.0-rc1", "main"].into_iter().for_each(|name| publish(&site, name));
    site.run(&["versions", "www"])
        .expect_status(0)
        .says("Listed main, 2.0-rc1, 1.10, 1.9; the latest is 1.10");
    assert!(files_under(&site.path("www/1.9")) == old);
    assert!(site.read("www/versions.html").contains("<a href=\"1.10/index.html\">1.10</a> (latest)"));
    assert!(
        site.read("www/1.9/ld.html")
            .contains("rel=\"canonical\" href=\"https://example.org/latest/ld.html\"")
    );

    site.run(&["versions", "www", "--latest", "main"]).expect_status(0).says("the latest is main");
    site.run(&["versions", "www", "--latest", "3"]).expect_status(2).says("no version `3`");
}

#[test]
fn versions_needs_built_versions_and_overwrites_no_other_file() {
    let site = Site::new("-- content/a.md --\n-- www/versions.html --\nmine\n");
    site.run(&["versions", "www"]).expect_status(2).says("`[version]`");
    publish(&site, "1");
    site.run(&["versions", "www"]).expect_status(2).says("would be overwritten");
    assert_eq!((&*site.read("www/versions.html"), site.has("www/versions.js")), ("mine\n", false));
}
