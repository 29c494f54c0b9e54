//! What a site may reach: never `.git`, not out of the work tree by a link, and less under `--untrusted`.

use crate::support::{Run, Site, files_under};

const SECRET: &str = "s3cret";

/// A work tree with a secret in `.git`, and another in a folder beside it.
fn work_tree(settings: &str, page: &str) -> Site {
    let site = Site::new("-- content/index.md --\n# Start\n");
    for folder in [".git", "../private"] {
        site.write(&format!("{folder}/notes.md"), format!("# Notes\n\n{SECRET}\n"));
        site.write(&format!("{folder}/key"), format!("{SECRET} = [\n"));
    }
    site.write("site.toml", settings);
    site.write("content/a.md", page);
    site
}

/// The build fails for the reason given, and neither publishes the secret nor quotes it.
#[track_caller]
fn refuses(site: &Site, flags: &[&str], reason: &str) {
    let run = site.run(&[&["build"], flags].concat()).says(reason);
    assert!(matches!(run.status, Some(1 | 2)), "{run:?}");
    assert!(!run.stderr.contains(SECRET), "{}", run.stderr);
    assert!(!publishes_secret(site));
}

fn publishes_secret(site: &Site) -> bool {
    files_under(&site.path("public")).values().any(|bytes| String::from_utf8_lossy(bytes).contains(SECRET))
}

/// Each setting that publishes from `folder`, with a page that makes use of it.
fn ways_to_publish(folder: &str) -> Vec<(String, &'static str)> {
    vec![
        (format!("content = '{folder}'"), ""),
        (format!("[[mount]]\npath = '{folder}'\nat = 'm'"), ""),
        (format!("[theme]\nlogo = '{folder}/key'"), ""),
        (format!("[theme]\ncss = ['{folder}/key']"), ""),
        (format!("[[release]]\nfragments = '{folder}'\npage = 'notes'"), ""),
    ]
}

/// Each setting that only reads from `folder`, and would quote what it finds malformed.
fn ways_to_quote(folder: &str) -> Vec<(String, &'static str)> {
    let symbols =
        |path: &str| format!("[[symbols]]\nname = 's'\nkind = 'go-api'\npath = '{path}'\nurl = '/s/'");
    vec![(symbols(&format!("{folder}/key")), ""), (symbols(&format!("{folder}/k*")), "")]
}

#[test]
fn no_setting_reaches_git() {
    for folder in [".git", "link"] {
        for (settings, page) in [ways_to_publish(folder), ways_to_quote(folder)].concat() {
            let site = work_tree(&settings, page);
            site.link("link", ".git");
            refuses(&site, &[], "leads into `.git`");
        }
    }
}

#[test]
fn no_page_reaches_git_even_when_it_is_an_include_root() {
    for page in
        ["{{#include ../.git/key}}", "![](../.git/key)", "[n](../.git/notes.md)", "[n](_git/notes.md)"]
    {
        let site = work_tree("include-roots = ['.git']", page);
        site.link("content/_git", "../.git");
        refuses(&site, &[], "leads into `.git`");
    }
}

#[test]
fn no_link_in_place_of_a_known_name_reaches_git() {
    for (name, target) in
        [("public", ".git"), ("site.toml", ".git/key"), ("themes", ".git"), ("content/g", "../.git")]
    {
        let site = work_tree("", "");
        std::fs::remove_file(site.path("site.toml")).unwrap();
        site.link(name, target);
        let before = files_under(&site.path(".git"));
        site.run(&["check"]).says("leads into `.git`");
        assert!(!site.run(&["build"]).says("leads into `.git`").stderr.contains(SECRET));
        assert!(files_under(&site.path(".git")) == before);
        assert!(name == "public" || !publishes_secret(&site));
    }
}

#[test]
fn no_flag_writes_to_git() {
    let site = work_tree("", "");
    site.link("docs", ".git");
    let before = files_under(&site.path(".git"));
    for arguments in [
        &["build", "--out", ".git/hooks"][..],
        &["build", "--out", "missing/../docs"],
        &["build", "docs"],
        &["check", "--write-baseline", "docs/known"],
    ] {
        site.run(arguments).expect_status(2).says("leads into `.git`");
    }
    assert!(files_under(&site.path(".git")) == before);
}

#[test]
fn a_path_spelled_inside_leaves_by_a_link_only_to_an_include_root() {
    for (settings, page) in ways_to_publish("link") {
        let site = work_tree(&settings, page);
        site.link("link", "../private");
        refuses(&site, &[], "lies outside the project");
        site.write("site.toml", format!("include-roots = ['../private']\n{settings}"));
        refuses(&site, &["--untrusted"], "--untrusted forbids");
        assert!(publishes_secret(site.build()), "{settings}");
    }
}

#[test]
fn a_path_spelled_outside_works_unless_untrusted() {
    let include = ("include-roots = ['../private']".to_owned(), "{{#include ../../private/notes.md}}");
    let image = ("include-roots = ['../private']".to_owned(), "![](../../private/key)");
    for (settings, page) in [ways_to_publish("../private"), vec![include, image]].concat() {
        let site = work_tree(&settings, page);
        refuses(&site, &["--untrusted"], "--untrusted forbids");
        assert!(publishes_secret(site.build()), "{settings}");
    }
    for (settings, page) in ways_to_quote("../private") {
        refuses(&work_tree(&settings, page), &["--untrusted"], "--untrusted forbids");
    }
}

#[test]
fn untrusted_follows_no_committed_link_that_a_flag_names() {
    let site = work_tree("", "");
    site.link("file", "../private/key");
    site.link("folder", "../private");
    let before = files_under(&site.path("../private"));
    for arguments in [
        &["check", "--config", "file"][..],
        &["check", "--baseline", "file"],
        &["check", "--published", "file"],
        &["check", "--write-baseline", "folder/known"],
        &["check", "folder"],
        &["build", "--out", "folder"],
    ] {
        let run =
            site.run(&[arguments, &["--untrusted"]].concat()).expect_status(2).says("--untrusted forbids");
        assert!(!run.stderr.contains(SECRET));
    }
    site.link("public", "../private");
    site.run(&["build", "--untrusted"]).expect_status(2).says("--untrusted forbids");
    assert!(files_under(&site.path("../private")) == before);
    site.run(&["build", "--untrusted", "--out", "../out"]).expect_status(0);
    assert!(site.has("../out/index.html"));
}

#[test]
fn untrusted_runs_no_program() {
    use std::os::unix::fs::PermissionsExt;
    let site =
        work_tree("[[symbols]]\nname = 'd'\nkind = 'tablegen'\npath = 'a.td'\npages = 'ref'", "```c\n```");
    site.write("a.td", "");
    site.write("tool", format!("#!/bin/sh\ntouch '{}'\n", site.path("ran").display()));
    std::fs::set_permissions(site.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    let run = |arguments: &[&str]| Run::of(site.command(arguments).env("LLVM_TBLGEN", site.path("tool")));
    run(&["check", "--untrusted"]).expect_status(1).says("`llvm-tblgen` is not run");
    run(&["test", "--untrusted", "--run", "c=./tool"]).expect_status(2).says("--untrusted forbids");
    run(&["check", "--untrusted", "--run-extensions"]).expect_status(2);
    assert!(!site.has("ran"));
    run(&["check"]);
    assert!(site.has("ran"));
}

#[test]
fn an_export_reads_and_writes_through_no_link() {
    for name in [".bindery-export", "main.typ"] {
        let site = work_tree("", "");
        site.link(&format!("_export/{name}"), "../../private/key");
        site.run(&["export", "typst"]).expect_status(2).says("not a regular file");
        assert_eq!(site.read("../private/key"), format!("{SECRET} = [\n"));
        assert!(files_under(&site.path("_export")).is_empty());
    }
}

#[test]
fn an_export_replaces_no_source_whatever_its_record_says() {
    let site = work_tree("", "```\n{{#include ../main.typ}}\n```");
    site.write("main.typ", "Mine\n");
    site.write(".bindery-export", "main.typ\n");
    site.run(&["export", "typst", "--out", "."]).expect_status(2).says("holds the source `main.typ`");
    site.write("content/a.md", "");
    site.link("_export", ".");
    site.run(&["export", "typst"]).expect_status(2).says("holds the source");
    assert_eq!(site.read("main.typ"), "Mine\n");
}
