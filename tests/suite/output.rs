//! The output folder: what a build writes, removes, leaves alone and refuses.

use std::fs;

use crate::support::{Run, Site, files_under};

#[test]
fn a_rebuild_removes_its_own_stale_files_and_no_others() {
    let site = Site::new("-- content/old/a.md --\n-- content/kept/b.md --\n-- content/c.md --\n");
    site.build();
    site.write("public/CNAME", "docs.example.org");
    site.write("public/kept/mine.html", "mine");
    ["content/old", "content/kept"]
        .into_iter()
        .for_each(|folder| fs::remove_dir_all(site.path(folder)).unwrap());
    site.build();
    let names = ["old", "kept/b.html", "CNAME", "kept/mine.html"];
    assert_eq!(names.map(|name| site.has(&format!("public/{name}"))), [false, false, true, true]);
}

#[test]
fn a_second_build_leaves_unchanged_files_untouched() {
    let site = Site::new("-- a.md --\n# A\n-- b.md --\n# B\n-- i.png --\n");
    let times = || {
        ["a.html", "b.html", "i.png"]
            .map(|name| site.path("public").join(name).metadata().unwrap().modified().unwrap())
    };
    site.build();
    for name in ["a.html", "b.html", "i.png"] {
        fs::File::options()
            .write(true)
            .open(site.path("public").join(name))
            .unwrap()
            .set_modified(std::time::UNIX_EPOCH)
            .unwrap();
    }
    site.write("b.md", "# B\nMore.");
    site.build();
    assert_eq!(times().map(|time| time == std::time::UNIX_EPOCH), [true, false, true]);
    assert!(!site.has("public/public"));
}

#[test]
fn sources_are_never_overwritten() {
    let site = Site::new(
        "-- content/a.md --\n{{#include ../src/a.html}}\n-- content/guide/b.md --\n-- src/a.html --\n",
    );
    let before = files_under(&site.root());
    for out in ["content", ".", "..", "content/guide", "src", "content/../content/"] {
        site.run(&["build", "--out", out]).expect_status(2).says("would overwrite the source");
    }
    assert_eq!(files_under(&site.root()), before);
}

#[test]
fn a_file_of_the_users_is_never_replaced() {
    let site = Site::new("-- content/index.md --\n-- public/index.html --\nmine\n");
    site.run(&["build"]).expect_status(2).says("public/index.html");
    assert_eq!(files_under(&site.path("public")).into_values().collect::<Vec<_>>(), [b"mine\n"]);
}

#[test]
fn a_version_1_manifest_is_read_but_cannot_reach_outside() {
    let site = Site::new("-- content/a.md --\n-- precious.txt --\n-- public/stale.html --\n");
    site.write("public/.bindery-manifest", r#"{"version": 1, "files": ["../precious.txt", "stale.html"]}"#);
    site.build();
    assert_eq!([site.has("precious.txt"), site.has("public/stale.html")], [true, false]);
}

#[cfg(unix)]
#[test]
fn a_link_in_the_output_folder_is_not_followed() {
    let site = Site::new("-- content/x/a.md --\n-- elsewhere/a.html --\nmine\n");
    site.build();
    fs::remove_dir_all(site.path("public/x")).unwrap();
    std::os::unix::fs::symlink("../elsewhere", site.path("public/x")).unwrap();
    site.run(&["build"]).expect_status(2);
    fs::remove_file(site.path("content/x/a.md")).unwrap();
    site.build();
    assert_eq!(site.read("elsewhere/a.html"), "mine\n");
}

/// A limit on file size ends the process in the middle of a write, as a kill or a full disk would.
#[cfg(unix)]
#[test]
fn a_build_that_dies_leaves_whole_files_and_the_next_mends_the_rest() {
    let site = Site::new("-- content/small.md --\n# Small\n-- content/large.md --\n# Large\n");
    let old = files_under(&site.build().path("public"));
    site.write("content/large.md", format!("# Large\n{}", "word ".repeat(400_000)));
    site.write("content/added.md", "# Added");
    site.run(&["build", "--out", "clean"]).expect_status(0);
    let new = files_under(&site.path("clean"));

    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "ulimit -f 1000 && exec \"$0\" build", env!("CARGO_BIN_EXE_bindery")])
        .current_dir(site.root());
    assert_ne!(Run::of(&mut limited).status, Some(0));
    for (name, bytes) in
        files_under(&site.path("public")).iter().filter(|file| !file.0.starts_with(".bindery-scratch"))
    {
        assert!([old.get(name), new.get(name)].contains(&Some(bytes)), "{name} is torn");
    }
    assert!(files_under(&site.build().path("public")) == new);
}

#[test]
fn builds_are_equal_whatever_the_number_of_threads() {
    let scratch = Site::new("");
    let build = |threads: &str| {
        let mut command = scratch.command(&["build", env!("CARGO_MANIFEST_DIR"), "--out", threads]);
        Run::of(command.env("RAYON_NUM_THREADS", threads)).expect_status(0);
        files_under(&scratch.path(threads))
    };
    let (one, seven) = (build("1"), build("7"));
    assert!(one.len() > 20);
    assert_eq!(one.keys().collect::<Vec<_>>(), seven.keys().collect::<Vec<_>>());
    assert_eq!(one.iter().find(|(name, bytes)| seven[*name] != **bytes).map(|file| file.0), None);
}
