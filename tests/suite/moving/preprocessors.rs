use crate::support::Site;

/// A book whose preprocessor is the shell command `filter`.
fn book(keys: &str, filter: &str) -> Site {
    Site::new(&format!(
        "-- book.toml --\n[preprocessor.release]\ncommand = 'sh run.sh'\nnumber = '1.4'\n{keys}\n\
         -- run.sh --\ntest $# = 0 || exit 0\ntee input.json | {filter}\n\
         -- src/SUMMARY.md --\n[A](a.md)\n\n# Part\n\n- [B](in/README.md)\n\
         -- src/a.md --\n# A\n\n@RELEASE@ is out.\n\n[dead](none.md)\n\n{{{{#include part.txt}}}}\n\n\\{{{{#include shown}}}}\n\
         -- src/part.txt --\nSince @RELEASE@.\n\n[gone](gone.md)\n-- src/in/README.md --\n# B\n"
    ))
}

/// Prints the second half of `[context, book]`.
const BOOK: &str = r#"sed -e 's/^.*"root":"[^"]*"},//' -e 's/]$//'"#;

fn places(site: &Site) -> Vec<String> {
    site.run(&["check", "--run-extensions", "--format", "json"])
        .diagnostics()
        .iter()
        .map(|diagnostic| diagnostic.place())
        .collect()
}

#[test]
fn nothing_runs_without_the_flag() {
    let site = book("", BOOK);
    let diagnostic = &site.diagnostics()[0];
    assert_eq!(diagnostic.place(), "book.toml:1 unsupported");
    assert!(diagnostic.help.as_ref().unwrap().contains("--run-extensions") && !site.has("input.json"));
}

#[test]
fn lines_that_a_program_leaves_alone_keep_their_positions() {
    let site = book("", &format!(r"{BOOK} -e 's/@RELEASE@/Release\\n\\n1.4/g'"));
    assert_eq!(places(&site), ["src/a.md:5 undefined-link", "src/part.txt:3 undefined-link"]);
    site.run(&["build", "--run-extensions"]);
    site.page("a.html").shows("Release 1.4 is out.").shows("Since Release 1.4.").shows("{{#include shown}}");

    let input: serde_json::Value = serde_json::from_str(&site.read("input.json")).unwrap();
    assert_eq!(input[0]["config"]["preprocessor"]["release"]["number"], "1.4");
    let items = &input[1]["items"];
    assert_eq!(
        (&items[0]["Chapter"]["number"], &items[1]["PartTitle"]),
        (&serde_json::Value::Null, &"Part".into())
    );
    assert_eq!(
        (&items[2]["Chapter"]["number"][0], &items[2]["Chapter"]["path"]),
        (&1.into(), &"in/index.md".into())
    );
}

#[test]
fn a_program_can_run_before_the_includes_and_rename_a_chapter() {
    let site = book(
        "before = ['links']",
        &format!(r#"{BOOK} -e 's/@RELEASE@/1.4/g' -e 's/"name":"B"/"name":"Renamed"/g'"#),
    );
    site.run(&["build", "--run-extensions"]);
    assert!(site.page("a.html").shows("1.4 is out.").shows("Since @RELEASE@.").html.contains("> Renamed<"));
}

#[test]
fn a_program_that_fails_is_reported_and_the_pages_are_built() {
    for (keys, filter, reason) in [
        ("", "{ echo no licence >&2; exit 3; }", "no licence"),
        ("", "echo words", "printed no JSON"),
        ("", "echo '{}'", "is no book"),
        ("time-limit = 1", "exec sleep 5", "limit of 1 seconds"),
        ("before = ['links']\nafter = ['links']", BOOK, "form a loop"),
    ] {
        let site = book(keys, filter);
        site.run(&["build", "--run-extensions"]).expect_status(1).says("bad-extension").says(reason);
        site.page("a.html").shows("Since @RELEASE@.");
    }
}

#[test]
fn site_toml_can_name_a_program() {
    let site = Site::new(&format!(
        "-- site.toml --\n[preprocessor.release]\ncommand = 'sh run.sh'\n[preprocessor.absent]\noptional = true\n\
         -- run.sh --\ntest $# = 0 || exit 0\n{BOOK} -e 's/@RELEASE@/1.4/g'\n\
         -- content/a.md --\n---\ntitle: Notes\n---\n{{{{#include part.md}}}}\n-- content/part.md --\n@RELEASE@ is out.\n"
    ));
    site.run(&["build", "--run-extensions"]).expect_status(0);
    site.page("a.html").shows("Notes 1.4 is out.");
    assert!(!site.has("public/part.html"));
}
