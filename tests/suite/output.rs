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

/// Both commands report the one diagnostic, and the rest of the site is built.
#[track_caller]
fn both_report(site: &Site, place: &str) {
    site.write("content/rest.md", "# Rest");
    assert_eq!(site.diagnostic_places(), [place]);
    site.run(&["build"]).expect_status(1).says("1 error");
    assert!(site.read("public/.bindery-manifest").contains("\"rest"));
}

#[test]
fn a_name_that_is_needed_as_file_and_as_folder_is_an_error() {
    let site =
        Site::new("-- site.toml --\nurl-style = 'folder'\n-- content/LICENSE --\n-- content/LICENSE.md --\n");
    both_report(&site, "content/LICENSE:1 duplicate-page");
    assert!(site.has("public/LICENSE/index.html"));
    both_report(&Site::new("-- content/urls.txt/a.md --\n"), "content/urls.txt/a.md:1 duplicate-page");
}

#[test]
fn a_name_that_cannot_be_written_is_an_error() {
    let name = format!("content/{}.md", "n".repeat(252));
    both_report(&Site::new(&format!("-- {name} --\n")), &format!("{name}:1 limit"));
    Site::new(&format!("-- {}.md --\n", "n".repeat(250))).build();
    let site =
        Site::new("-- content/a.md --\n[m](.bindery-manifest)\n-- content/.bindery-manifest --\nmine\n");
    both_report(&site, "content/.bindery-manifest:1 duplicate-page");
    let site = Site::new("-- site.toml --\n[[mount]]\npath = 'm'\nat = '.git'\n-- m/config --\n");
    both_report(&site, "m/config:1 outside-project");
    assert!(!site.has("public/.git"));
}

#[cfg(unix)]
#[test]
fn what_cannot_be_read_is_an_error() {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    let site = Site::new(
        "-- site.toml --\n[[release]]\nfragments = 'next'\npage = 'notes'\n-- next/0.md --\n# Notes\n\
         -- next/tools/1.md --\nText.\n-- content/a.md --\n![](a.png)\n-- content/a.png --\n",
    );
    let set_mode =
        |name, mode| fs::set_permissions(site.path(name), PermissionsExt::from_mode(mode)).unwrap();
    // Root reads everything, so the command runs as another user, from a copy that this user can reach.
    let is_root = site.root().metadata().unwrap().uid() == 0;
    let copied = Run::of(
        std::process::Command::new("cp").arg(env!("CARGO_BIN_EXE_bindery")).arg(site.path("bindery")),
    );
    copied.expect_status(0);
    [("..", 0o755), (".", 0o777), ("content/a.png", 0), ("next/tools", 0)]
        .into_iter()
        .for_each(|(name, mode)| set_mode(name, mode));
    let run = |arguments: &[&str]| {
        let mut command = std::process::Command::new(site.path("bindery"));
        if is_root {
            command.uid(65534);
        }
        Run::of(command.args(arguments).current_dir(site.root()))
    };
    let (checked, built) = (run(&["check", "--format", "json"]), run(&["build"]));
    set_mode("next/tools", 0o755);
    let places = Vec::from_iter(checked.diagnostics().iter().map(|diagnostic| diagnostic.place()));
    assert_eq!(places, ["content/a.png:1 unreadable", "next/tools:1 unreadable"]);
    built.expect_status(1).says("2 errors");
    assert!(site.has("public/a.html"));
}

#[test]
fn a_file_of_the_users_that_equals_ours_stays_theirs() {
    let site = Site::new("-- content/CNAME --\nexample.org\n-- public/CNAME --\nexample.org\n");
    site.build().build();
    fs::remove_file(site.path("content/CNAME")).unwrap();
    assert_eq!(site.build().read("public/CNAME"), "example.org\n");
}

#[test]
fn what_stands_in_the_way_is_refused_before_anything_is_written() {
    for users in ["public/guide", "public/b.html/mine"] {
        let site = Site::new(&format!("-- content/guide/a.md --\n-- content/b.md --\n-- {users} --\n"));
        site.run(&["build"]).expect_status(2).says("was not written by Bindery");
        assert_eq!(files_under(&site.path("public")).len(), 1);
    }
}

#[test]
fn our_own_file_may_become_a_folder_and_back() {
    let site = Site::new("-- content/x --\nfile\n");
    site.build();
    fs::remove_file(site.path("content/x")).unwrap();
    site.write("content/x/y", "inner");
    assert_eq!(site.build().read("public/x/y"), "inner");
    fs::remove_dir_all(site.path("content/x")).unwrap();
    site.write("content/x", "file");
    assert_eq!(site.build().read("public/x"), "file");
}

/// A second name of one file stands in for a file system that ignores case.
#[cfg(target_os = "linux")]
#[test]
fn a_rename_that_changes_only_case_finds_our_own_file() {
    let site = Site::new("-- content/abi.md --\n# Old\n");
    site.build();
    fs::remove_file(site.path("content/abi.md")).unwrap();
    site.write("content/ABI.md", "# New");
    fs::hard_link(site.path("public/abi.html"), site.path("public/ABI.html")).unwrap();
    site.build().page("ABI.html").shows("New");
}

#[cfg(unix)]
#[test]
fn a_build_that_waited_for_another_sees_what_that_one_wrote() {
    let site = Site::new("-- content/a.md --\n");
    site.build();
    let other_build = fs::File::open(site.path("public")).unwrap();
    other_build.lock().unwrap();
    let mut waiting = site.command(&["build"]).stderr(std::process::Stdio::null()).spawn().unwrap();
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(waiting.try_wait().unwrap().is_none());
    site.write("public/other.html", "");
    site.write(
        "public/.bindery-manifest",
        site.read("public/.bindery-manifest").replace("[", "[\"other.html\","),
    );
    other_build.unlock().unwrap();
    assert!(waiting.wait().unwrap().success());
    assert!(!site.has("public/other.html"));
}

#[test]
fn a_large_copy_is_compared_to_its_last_byte() {
    let (site, mut bytes) = (Site::new(""), vec![7; 200_000]);
    site.write("content/big.bin", &bytes);
    site.build();
    bytes[199_999] = 8;
    site.write("content/big.bin", &bytes);
    assert!(fs::read(site.build().path("public/big.bin")).unwrap() == bytes);
}

#[test]
fn a_section_index_is_its_folders_page_where_there_is_no_other() {
    let site = Site::new(
        "-- _index.md --\n# Front\n[a](a/_index.md) [b](b/) [c](c/_index.md)\n-- a/_index.md --\n-- _x/_index.md --\n\
         -- b/_index.md --\nHidden.\n-- b/index.md --\nIndex.\n-- c/_index.md --\nLinked.\n-- c/README.md --\nRead me.\n",
    );
    let front = site.build().page("index.html");
    front.shows("Front").links_to("a", "a/index.html").links_to("c", "c/_index.html");
    site.page("b/index.html").shows("Index.");
    site.page("c/index.html").shows("Read me.");
    assert!(!site.has("public/_x") && !site.has("public/b/_index.html"));
}

#[test]
fn a_document_in_another_markup_is_not_copied_in_silence() {
    let site =
        Site::new("-- a.md --\n```\n{{#include example.mdx}}\n```\n-- example.mdx --\n-- guide.mdx --\n");
    assert_eq!(site.diagnostic_places(), ["guide.mdx:1 foreign-syntax"]);
    let site = Site::new("-- site.toml --\nfiles.suffixes.rst = []\n-- a.md --\n-- guide.rst --\nWords\n");
    assert_eq!(site.diagnostic_places(), ["guide.rst:1 foreign-syntax"]);
    assert_eq!(site.build().read("public/guide.rst"), "Words\n");
}

#[cfg(unix)]
#[test]
fn control_characters_reach_neither_pages_nor_reports() {
    let site =
        Site::new("-- a.md --\n# T\u{1b}[0m\n\nx\0y\n\n```\n\u{1b}[31mred\n```\n-- b.adoc --\np\u{1b}q\0r\n");
    site.build().page("a.html").shows("T␛[0m x\u{fffd}y ␛[31mred");
    site.page("b.html").shows("p␛q\u{fffd}r");
    site.write("c\u{1b}[2J.md", "[x](gone\u{1b}.md) [y](gone%1B.md#%00) [z](a.md#%1B%00)");
    for format in ["human", "github", "json", "sarif", "junit"] {
        let run = site.run(&["check", "--format", format]).expect_status(1);
        assert!(!(run.stdout + &run.stderr).contains(['\0', '\u{1b}']), "{format}");
    }
}
