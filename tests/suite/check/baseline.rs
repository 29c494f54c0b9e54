use super::places;
use crate::support::{Run, Site};

const OLD: &str = "-- content/a.md --\n[one](first.md)\n\n[two](second.md) [again](second.md)\n";

fn adopted() -> Site {
    let site = Site::new(OLD);
    site.run(&["check", "--write-baseline", "known"]).expect_status(0).says("Wrote 3 problems");
    site
}

fn check(site: &Site) -> Run {
    site.run(&["check", "--baseline", "known", "--format", "json"])
}

#[test]
fn known_diagnostics_are_accepted_wherever_their_lines_move() {
    let site = adopted();
    site.write("content/a.md", "# New\n\n[2](second.md)\n\n[1](first.md)\n\n[2](second.md)\n");
    assert!(check(&site).expect_status(0).says("accepts 3 problems").diagnostics().is_empty());
}

#[test]
fn a_new_diagnostic_fails_even_if_it_is_like_a_known_one() {
    let site = adopted();
    site.write("content/a.md", site.read("content/a.md") + "\n[more](first.md)\n");
    site.write("content/b.md", "[elsewhere](first.md)\n");
    let run = check(&site).expect_status(1).says("so one of them is new");
    assert_eq!(places(&run), ["content/a.md:5 undefined-link", "content/b.md:1 undefined-link"]);
}

#[test]
fn stale_entries_are_pointed_out_at_their_lines() {
    let site = adopted();
    site.write("content/a.md", "[two](second.md)\n");
    let run = check(&site).expect_status(0).says("no longer has").says("only 1 of 2");
    assert_eq!(places(&run), ["known:2 stale-baseline", "known:3 stale-baseline"]);
    site.run(&["check", "--baseline", "known", "--deny-warnings"]).expect_status(1);
}

#[test]
fn it_works_from_any_folder_and_after_an_editor_has_saved_it() {
    let site = adopted();
    site.write("known", format!("\u{feff}{}\r\n", site.read("known").replace('\n', "\r\n")));
    let mut command = site.command(&["check", "..", "--baseline", "../known", "--deny-warnings"]);
    Run::of(command.current_dir(site.path("content"))).expect_status(0);
}

#[test]
fn version_1_is_read_whatever_the_wording_of_its_messages() {
    let site = Site::new(
        r#"-- known --
{"bindery-baseline":1}
{"file":"a.md","code":"undefined-link","message":"an earlier wording about `gone.md`","count":1}
-- a.md --
[x](gone.md)
"#,
    );
    assert!(check(&site).expect_status(0).diagnostics().is_empty());
}

#[test]
fn entries_that_a_run_did_not_look_for_are_neither_stale_nor_dropped() {
    let site = Site::new("-- urls --\ngone.html\n-- content/a.md --\n");
    site.run(&["check", "--published", "urls", "--write-baseline", "known"]).expect_status(0);
    assert!(check(&site).diagnostics().is_empty());
    site.run(&["check", "--write-baseline", "known"]).expect_status(0);
    site.run(&["check", "--published", "urls", "--baseline", "known"]).expect_status(0);
}

#[test]
fn a_baseline_that_cannot_be_used_is_status_2() {
    let site = adopted();
    site.run(&["check", "--baseline", "gone"]).expect_status(2).says("no file `gone`");
    site.write("known", site.read("known") + "<<<<<<< HEAD\n");
    check(&site).expect_status(2).says("known:4");
    site.run(&["check", "--write-baseline", "known"]).expect_status(0);
    check(&site).expect_status(0);
    site.write("known", "{\"bindery-baseline\":3}\n");
    check(&site).expect_status(2).says("later format");
}

#[test]
fn no_other_file_is_overwritten() {
    let site = Site::new(OLD);
    site.run(&["check", "--write-baseline", "content/a.md"]).expect_status(2).says("is not a baseline");
    assert!(site.read("content/a.md").starts_with("[one]"));
}

#[test]
fn an_entry_outlives_the_rewording_of_a_message_that_quotes_nothing() {
    let site = Site::new("-- a.md --\n---\ntitle: A\n[a]: b\n---\n");
    site.write("b.md", ">".repeat(300));
    site.write("c.md", "---\ntitle: [a\n---\n");
    let entries = r#"{"bindery-baseline":1}
{"file":"a.md","code":"front-matter","message":"a key of front matter must be text","count":1}
{"file":"b.md","code":"limit","message":"this passes the limit of 256 nested blocks or spans","count":1}
{"file":"c.md","code":"front-matter","message":"this front matter is not valid YAML: while parsing a flow sequence, expected ',' or ']'","count":1}
"#;
    site.write("known", entries);
    assert!(check(&site).expect_status(0).says("accepts 3 problems").diagnostics().is_empty());
}

#[test]
fn an_entry_holds_a_subject_that_outlives_edits_nearby_and_fits_no_other_error() {
    let site = Site::new(
        "-- a.md --\n# A\n\n[one](#gone) [two](b.md#gone)\n\n| a |\n| - |\n| b | lost  cell |\n-- b.md --\n",
    );
    site.run(&["check", "--write-baseline", "known"]).expect_status(0);
    let written = r##"{"bindery-baseline":2}
{"file":"a.md","code":"syntax","subject":"lost cell |","count":1}
{"file":"a.md","code":"undefined-anchor","subject":"#gone","count":1}
{"file":"a.md","code":"undefined-anchor","subject":"b.md#gone","count":1}
"##;
    assert_eq!(site.read("known"), written);
    site.write(
        "a.md",
        "> | c |\n> | - |\n> | d | lost cell |\n\nSee [2](b.md#gone 'title') and\n[1](#gone).\n",
    );
    assert!(check(&site).expect_status(0).diagnostics().is_empty());
    site.write("a.md", "[1](#gone) [2](b.md#other)\n\n| a |\n| - |\n| b | another |\n");
    let found =
        ["a.md:1 undefined-anchor", "a.md:5 syntax", "known:2 stale-baseline", "known:4 stale-baseline"];
    assert_eq!(places(&check(&site).expect_status(1)), found);
}

#[test]
fn writing_again_keeps_the_entries_of_version_1_that_the_run_did_not_look_for() {
    let site = Site::new(
        r#"-- known --
{"bindery-baseline":1}
{"file":"a.md","code":"undefined-link","message":"there is no page or file `gone.md`","count":1}
{"file":"urls","code":"lost-url","message":"the published page `gone.html` is gone","count":1}
-- urls --
gone.html
-- a.md --
[x](gone.md)
"#,
    );
    site.run(&["check", "--write-baseline", "known"]).expect_status(0);
    assert!(site.read("known").contains(r#""subject":"gone.md""#));
    site.run(&["check", "--published", "urls", "--baseline", "known", "--deny-warnings"]).expect_status(0);
}

/// The last release with format 1 wrote this baseline, so it must never be edited.
#[test]
fn a_released_baseline_opens_whole() {
    let site = Site::new(include_str!("baseline_1.txt"));
    assert!(check(&site).expect_status(0).says("accepts 19 problems").diagnostics().is_empty());
}
