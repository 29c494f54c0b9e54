use super::places;
use crate::support::{Run, Site, tool};

const ACME: &str = r#"case $1 in
--version) echo "acme 1.5" ;;
show) shift; cat "$@" ;;
both) echo one; echo two >&2; echo "three $LEVEL"; exit 3 ;;
time) echo "took $$ ms for 4 files" ;;
say) shift; printf '%s\n' "$@" ;;
hang) sleep 600 ;;
flood) yes ;;
esac"#;

fn with_page(name: &str, page: &str) -> Site {
    let site = Site::new("");
    site.write("acme", ACME);
    site.write(&format!("content/{name}"), page);
    site
}

fn test(site: &Site, flags: &[&str]) -> Run {
    site.run(&[&["test", "--format", "json", "--session", "acme=sh acme"], flags].concat())
}

#[test]
fn stale_output_is_a_diff_at_its_line() {
    let page = "```console\n$ acme say a b c\na\nx\nc\n\n# Next.\n$ acme time\ntook ... ms ...\n$ acme say a b\n...\n\
                $ acme --version\n```";
    let run = test(&with_page("a.md", page), &[]).expect_status(1).says(r" a\n-x\n+b\n c");
    assert_eq!(places(&run), ["content/a.md:4 failed-example", "content/a.md:12 failed-example"]);
    assert_eq!(run.diagnostics()[0].message, "`acme` prints `b`, but the page shows `x`");
}

#[test]
fn a_line_runs_as_in_a_shell_but_no_other_program_does() {
    let page = "```console\n$ LEVEL=2 acme both\none\ntwo\nthree 2\n$ acme both 2>/dev/null | acme show > f || acme show <f\n\
                one\nthree\n$ ./acme say 'a  b' \\\n> \"c;\" && acme show - <<END\nd\nEND\na  b\nc;\nd\n\
                $ touch ran\n$ acme say a | tee ran\n$ acme say $(touch ran)\n$ acme say a > ../ran\n$ PATH=. acme\n```";
    let site = with_page("a.md", page);
    let run = test(&site, &[])
        .expect_status(0)
        .says("a.md:17:1: this line is not run, since no `--session` gives `tee`");
    assert_eq!(run.stderr.matches("is not run").count(), 4);
    assert!(!site.has("ran") && !site.has("f"));
}

#[test]
fn titled_listings_earlier_on_the_page_are_files() {
    let session = |text| format!("```console\n$ acme show src/a.c\n{text}\n```\n");
    let input = |text| format!("```c title=\"src/a.c\"\n{text}\n```\n");
    let site = with_page("a.md", &[input("old"), session("old"), input("new"), session("new")].concat());
    site.write("content/b.adoc", ".b.c\n[source,c]\n----\nb\n----\n\n[source,console]\n----\n$ cat c\nc\n$ acme show b.c c\nb\nc\n----\n");
    test(&site, &[]).expect_status(0).says("Ran 3 listings");
    site.write("content/c.md", session("new") + &input("new"));
    assert_eq!(places(&test(&site, &[])), ["content/c.md:3 failed-example"]);
}

#[test]
fn bless_changes_only_what_is_stale_and_keeps_the_files_form() {
    let page = |version: &str, files: &str, added: &str| {
        let text = format!(
            "\u{feff}> - Run:\n>\n>   ```console\n>   $ acme --version\n>   acme {version}\n>   $ acme time\n\
             >   took ... ms for {files} files\n>   $ acme say a '' b\n{added}>   ```\n\n\
             ```console\n$ acme say x y\n{{{{#include _out.txt}}}}\n```"
        );
        text.replace('\n', "\r\n")
    };
    let site = with_page("a.md", &page("1.4", "3", ""));
    site.write("content/_out.txt", "y\ngone\n");
    test(&site, &["--bless"]).expect_status(0).says("2 files");
    assert_eq!(site.read("content/a.md"), page("1.5", "4", ">   a\n>\n>   b\n"));
    assert_eq!(site.read("content/_out.txt"), "x\ny\n");
    test(&site, &[]).expect_status(0);
}

#[test]
fn bless_leaves_what_it_cannot_write_and_what_is_silenced() {
    let page = "```console\n$ acme say '```'\n```\n\n<!-- bindery-allow failed-example -->\n```console\n$ acme say a\n```\n\n\
                ```console test=skip\n$ acme say a\n```\n";
    let site = with_page("a.md", page);
    test(&site, &["--bless"]).expect_status(1).says("would not be read back");
    assert_eq!(site.read("content/a.md"), page);
}

#[test]
fn bless_writes_every_file_or_none() {
    let page = "```console\n$ acme say a\n```\n";
    let site = with_page("a.md", page);
    site.write("content/b.md", page);
    let mut permissions = std::fs::metadata(site.path("content/b.md")).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(site.path("content/b.md"), permissions).unwrap();
    test(&site, &["--bless"]).expect_status(2).says("read-only");
    assert_eq!(
        crate::support::files_under(&site.path("content")).into_values().collect::<Vec<_>>(),
        [page.as_bytes(); 2]
    );
}

#[test]
fn a_hang_a_flood_and_a_wrong_name_are_clear_errors() {
    let site = with_page("a.md", "```console\n$ acme hang\n```");
    test(&site, &["--timeout", "0.2", "--bless"]).expect_status(1).says("time limit of 0.2 s");
    site.write("content/a.md", "```console\n$ acme flood\n```");
    test(&site, &["--bless"]).expect_status(1).says("printed more than");
    test(&site, &["--session", "amce=true"]).expect_status(2).says("calls `amce`");
    test(&site, &["--session", "acme=./gone"]).expect_status(2).says("gone");
    test(&site, &["--untrusted"]).expect_status(2).says("forbids programs");
}

#[test]
#[ignore = "needs FileCheck"]
fn an_example_is_checked_by_its_run_and_check_lines() {
    let file_check = tool("FileCheck", "14");
    let page = "```c\n// RUN: acme show %s > %t\n// RUN: acme show %t | \\\n// RUN:   FileCheck %s\n// RUN: not acme both\n\
                int x;\n// CHECK: {{^}}int x\n```";
    let (site, flag) = (with_page("a.md", page), format!("FileCheck={}", file_check.display()));
    test(&site, &["--session", &flag]).expect_status(0).says("Ran 1 listing");
    test(&site, &[]).expect_status(0).says("skipped 1").says("no `--session` gives `FileCheck`");
    site.write("content/a.md", page.replace("int x;", "int y;"));
    assert_eq!(places(&test(&site, &["--session", &flag])), ["content/a.md:7 failed-example"]);
}

#[test]
fn bless_refuses_only_the_sessions_that_would_break_their_page() {
    let session =
        |words: &str, shown: &str| format!("[source,console]\n----\n$ acme say {words}\n{shown}\n----\n");
    let page = |mended: &str| {
        let (closes, splits) = (session("x ==== y", "old"), session(r"'a \| b'", "old"));
        let (callout, prompt) = (session("'list <1>'", "old"), session("'$ acme hang'", "old"));
        format!(
            "= A\n\n====\n{closes}====\n\n|===\na|\n{splits}|===\n\n{}\n{callout}\n{prompt}",
            session("new", mended)
        )
    };
    let site = with_page("a.adoc", &page("old"));
    let run = test(&site, &["--bless"]).expect_status(1).says("Blessed 1 command in 1 file");
    assert_eq!(run.stdout.matches("would not be read back").count(), 4);
    assert_eq!(site.read("content/a.adoc"), page("new"));
}

#[test]
fn bless_mends_a_session_that_two_pages_include_but_shifts_no_range_of_lines() {
    let showing = |lines: &str| format!("```console\n{{{{#include _session.txt{lines}}}}}\n```\n");
    let site = with_page("a.md", &showing(""));
    site.write("content/b.md", showing(""));
    site.write("content/c.md", showing(":3:3"));
    let session = "$ acme say a b\nold\n$ make\n";
    site.write("content/_session.txt", session);
    test(&site, &["--bless"]).expect_status(1).says("would change more than this output");
    assert_eq!(site.read("content/_session.txt"), session);
    site.write("content/c.md", "");
    test(&site, &["--bless"]).expect_status(0).says("Blessed 2 commands in 1 file");
    assert_eq!(site.read("content/_session.txt"), "$ acme say a b\na\nb\n$ make\n");
}

#[test]
fn bless_stores_no_missing_program_no_unsteady_output_and_no_empty_file() {
    for (script, reason) in [
        ("no-such-acme", "did not find a program"),
        ("no-such-acme; echo done", "did not find a program"),
        ("echo gone; exit 127", "did not find a program"),
        ("cat input.s", "did not find a program or a file"),
        ("echo process $$", "differs between runs"),
        ("true", "included file empty"),
    ] {
        let site = with_page("a.md", "```console\n$ acme\n{{#include _out.txt}}\n```\n");
        site.write("content/_out.txt", "old\n");
        site.write("acme", script);
        test(&site, &["--bless"]).expect_status(1).says(reason);
        assert_eq!(site.read("content/_out.txt"), "old\n");
    }
}

#[test]
fn bless_writes_tabs_as_spaces_only_where_the_markup_cannot_hold_them() {
    let site = with_page(
        "index.rst",
        "A\n=\n\n.. code-block:: console\n\n   $ acme\n   old\n\n.. literalinclude:: _a.txt\n   :language: console\n",
    );
    site.write("site.toml", "[sphinx]");
    site.write("content/_a.txt", "$ acme\nold\n");
    site.write("acme", r"printf '\tli\ta0\n'");
    test(&site, &["--bless"]).expect_status(0);
    assert!(site.read("content/index.rst").contains("   $ acme\n           li      a0\n\n"));
    assert_eq!(site.read("content/_a.txt"), "$ acme\n\tli\ta0\n");
    test(&site, &[]).expect_status(0);
}
