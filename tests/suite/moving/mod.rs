//! Sites of other generators, built as they stand.

mod hugo;
mod mdbook;
mod migrate;
mod mkdocs;
#[cfg(unix)]
mod preprocessors;
mod publication;

use crate::support::Site;

#[test]
fn our_own_keys_win_and_add() {
    let site = Site::new(
        "-- site.toml --\nimport = \"site/mkdocs.release.yml\"\ntitle = \"Ours\"\nurl-style = \"html\"\n\
         [redirects]\n\"gone.html\" = \"a.md\"\n\
         -- site/mkdocs.release.yml --\nsite_name: Theirs\nsite_description: Kept\n\
         plugins:\n  - redirects: {redirect_maps: {old.md: a.md}}\n\
         -- site/docs/index.md --\n# Start\n-- site/docs/a.md --\n# A\n",
    );
    let html = site.build().page("index.html").html;
    assert!(html.contains("Ours") && html.contains("Kept") && !html.contains("Theirs"));
    assert!(site.has("public/a.html") && site.has("public/gone.html") && site.has("public/old/index.html"));
}

#[test]
fn with_a_site_toml_only_import_imports() {
    let site = Site::new("-- site.toml --\n-- mkdocs.yml --\nsite_name: [\n-- docs/a.md --\n# A\n");
    assert!(site.build().has("public/docs/a.html"));
    site.write("site.toml", "import = \"Makefile\"\n");
    site.run(&["check"]).expect_status(2).says("site.toml:1:10").says("`mkdocs.yml`");
}

#[test]
fn the_config_of_another_program_is_not_imported() {
    let site = Site::new("-- config.toml --\nbase_url = \"/\"\n-- A.md --\n# A\n");
    assert!(site.build().has("public/A.html"));
}

#[test]
fn a_bad_settings_file_is_an_error_with_its_position() {
    for (name, text, place) in [
        ("mkdocs.yml", "site_name: A\nnav: a: b\n", "mkdocs.yml:2:7"),
        ("mkdocs.yml", "\u{feff}site_name: A\r\ndocs_dir: none\r\n", "mkdocs.yml:2:11"),
        ("mkdocs.yml", "INHERIT: mkdocs.yml\n", "mkdocs.yml:1:10"),
        ("book.toml", "[book]\ntitle = [1]\n", "book.toml:2:9"),
        ("hugo.toml", "title = \"A\"\nbaseURL = \n", "hugo.toml:2:11"),
        ("hugo.yaml", "title: A\nbuildDrafts: perhaps\n", "hugo.yaml:2:14"),
    ] {
        let site = Site::new("-- docs/a.md --\n-- src/a.md --\n-- content/a.md --\n");
        site.write(name, text);
        site.run(&["check"]).expect_status(2).says(place);
    }
}

#[test]
fn links_above_the_root_are_kept_with_one_warning_for_each_site() {
    let site = Site::new(
        "-- book.toml --\n[output.html.redirect]\n\"/in/old.html\" = \"../../std/moved.html\"\n\
         -- src/SUMMARY.md --\n- [A](in/a.md)\n\
         -- src/in/a.md --\n# A\n\n[one](../../std/vec.html#push)\n[two](../../std/str.md)\n\n[three](../../cargo/)\n",
    );
    let diagnostics = site.diagnostics();
    assert_eq!(site.diagnostic_places(), ["src/in/a.md:3 outside-link", "src/in/a.md:6 outside-link"]);
    let help = diagnostics[0].help.as_deref().unwrap();
    assert!(
        help.contains("external-paths = [\"../std/\"]") && help.contains("import = \"book.toml\""),
        "{help}"
    );
    site.build()
        .page("in/a.html")
        .links_to("one", "../../std/vec.html#push")
        .links_to("two", "../../std/str.html");
    assert!(site.read("public/in/old.html").contains("href=\"../../std/moved.html\""));
    site.write("site.toml", "import = \"book.toml\"\nexternal-paths = [\"../std/\", \"../cargo/\"]\n");
    assert_eq!(site.diagnostic_places(), [""; 0]);
}
