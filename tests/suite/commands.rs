//! The command line and `site.toml`.

use crate::support::{Run, Site};

#[test]
fn init_writes_a_clean_site_and_overwrites_nothing() {
    let site = Site::new("");
    site.run(&["init"]).expect_status(0);
    site.run(&["check", "--deny-warnings"]).expect_status(0);
    site.build().page("index.html").links_to("the linker", "linker.html#entry-point");
    assert_eq!(site.page("linker.html").listings, site.page("index.html").listings);

    site.write("content/index.md", "mine");
    site.run(&["init"]).expect_status(2);
    assert_eq!(site.read("content/index.md"), "mine");
}

#[test]
fn a_bad_site_toml_is_status_2_with_its_position() {
    for (text, hint) in [
        ("base-ulr = \"x\"", "did you mean `base-url`?"),
        ("base-url = \"docs.example.org\"", "https://"),
        ("content = \"gone\"", "no folder `gone`"),
        ("exclude = [\"[\"]", "glob"),
        ("check.undefined-lnk = \"off\"", "did you mean `undefined-link`?"),
        ("url-style = \"folders\"", "did you mean `folder`?"),
    ] {
        let site = Site::new(&format!("-- site.toml --\ntitle = \"Acme\"\n{text}\n"));
        site.run(&["check"]).expect_status(2).says("site.toml:2").says(hint);
    }
}

#[test]
fn paths_start_from_the_named_config_file() {
    let site =
        Site::new("-- ci/docs.toml --\ncontent = \"../manual\"\n-- manual/a.md --\n# A\n-- other.md --\n");
    site.run(&["build", "--config", "ci/docs.toml"]).expect_status(0).says("Built 2 pages into public");
    site.page("a.html").has_id("a");
    site.run(&["build", "--config", "gone.toml"]).expect_status(2).says("gone.toml");
    site.run(&["build", "gone"]).expect_status(2).says("gone");
}

#[test]
fn check_writes_nothing() {
    let site = Site::new("-- a.md --\n");
    site.run(&["check"]).expect_status(0).says("Checked 2 pages");
    assert_eq!(std::fs::read_dir(site.root()).unwrap().count(), 1);
}

#[test]
fn no_color_wins_and_a_sources_escapes_never_reach_the_terminal() {
    let site = Site::new("-- a.md --\n\u{1b}[2J [x](<\u{1b}[2J.md>)\n");
    let report = |variables: &[(&str, &str)]| {
        Run::of(site.command(&["check"]).env_remove("NO_COLOR").envs(variables.iter().copied())).stderr
    };
    assert!(report(&[("CLICOLOR_FORCE", "1")]).contains("\u{1b}[1m"));
    assert!(!report(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).contains('\u{1b}'));
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    let site = Site::new("");
    site.run(&["completions", "bash"]).expect_status(0).says("--deny-warnings");
    site.run(&["man"])
        .expect_status(0)
        .says(".TH bindery 1")
        .says("OPTIONS OF SERVE")
        .says("deny\\-warnings");
}

#[test]
fn a_no_break_space_that_spoils_the_markup_is_named() {
    let site = Site::new("-- a.md --\n##\u{a0}Flags\n\nSee #\u{a0}5.\n\n```\n#\u{a0}code\n```\n");
    site.write("b.adoc", "Text.\n\n==\u{a0}Flags\n\n----\n=\u{a0}code\n----\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 syntax", "b.adoc:3 syntax"]);
    site.write("a.md", "---\ntitle:\u{a0}Flags\n---\n");
    site.run(&["check"]).expect_status(1).says("this line has a no-break space");
    site.write("site.toml", "title =\u{a0}\"Acme\"\n");
    site.run(&["check"]).expect_status(2).says("this line has a no-break space");
}

#[test]
fn licenses_name_bindery_and_the_stock_grammars() {
    Site::new("").run(&["licenses"]).expect_status(0).says("MIT License").says("\n== syntaxes/");
}

#[test]
fn a_folder_that_is_probably_the_wrong_one_gets_a_warning() {
    let site =
        Site::new("-- README.md --\n# Acme\n-- docs/site.toml --\n-- docs/a.md --\n# A\n-- empty/.keep --\n");
    for command in ["check", "build"] {
        site.run(&[command]).expect_status(0).says("did you mean the site in `docs`?");
        site.run(&[command, "empty"]).expect_status(0).says("there are no pages in `empty`");
        assert!(!site.run(&[command, "docs"]).stderr.contains("warning:"));
    }
}
