//! Includes, and the positions of diagnostics behind them.

use crate::support::Site;

const START: &str = "-- src/start.s --\n.text\n# ANCHOR: body\nli a0, 1\n# ANCHOR: tail\n\nret\n# ANCHOR_END: tail\n# ANCHOR_END: body\nnop\n";

#[test]
fn parts_of_a_file_in_lists_and_quotes() {
    let parts = [":body", ":1", ":3:6", ":9:", "::1", ""];
    let listings = parts.map(|part| {
        format!("> 1. Code:\n>\n>    ```\n>    {{{{#include ../src/start.s{part}}}}}\n>    ```\n")
    });
    let site = Site::new(&format!("-- content/a.md --\n{}{START}", listings.concat()));
    let body = "li a0, 1\n\nret";
    assert_eq!(
        site.build().page("a.html").listings,
        [body, ".text", body, "nop", ".text", &format!(".text\n{body}\nnop")]
    );
}

#[test]
fn nested_markdown_stays_in_its_list_item() {
    let site = Site::new(
        "-- a.md --\n- {{#include _one.md}}\n- End\n\
         -- _one.md --\n---\nweight: 1\n---\nOne.\n\n> {{#include _two.md}}\n-- _two.md --\nTwo.\n\nThree.\n",
    );
    let page = site.build().page("a.html");
    page.shows("One. Two. Three. End").lacks("weight");
    assert_eq!([page.count("ul"), page.count("blockquote")], [1, 1]);
}

#[test]
fn mlirs_form_counts_outside_listings() {
    let site = Site::new(
        "-- a.md --\n# A\n[include \"ops.md\"]\n\n```\n[include \"ops.md\"]\n```\n-- ops.md --\n### add\n",
    );
    assert_eq!(site.build().page("a.html").has_id("add").listings, ["[include \"ops.md\"]"]);
    assert!(!site.has("public/ops.html"));
}

#[test]
fn an_included_file_is_a_page_too_only_with_a_title() {
    let site =
        Site::new("-- a.md --\n{{#include b.md}}\n{{#include c.md}}\n-- b.md --\n# B\n-- c.md --\nWords.\n");
    site.build();
    assert_eq!([site.has("public/b.html"), site.has("public/c.html")], [true, false]);
}

#[test]
fn an_include_that_cannot_be_met_is_an_error() {
    let includes = ["strat.s", "start.s:bdoy", "start.s:9:10", "start.s:3:2", "start.s:a:b", "open.c:x"];
    let page = includes.map(|include| format!("{{{{#include ../src/{include}}}}}\n")).concat();
    let diagnostics =
        Site::new(&format!("-- content/a.md --\n{page}{START}-- src/open.c --\n// ANCHOR: x\n"))
            .diagnostics();
    let codes: Vec<_> = diagnostics.iter().map(|diagnostic| (diagnostic.line, &*diagnostic.code)).collect();
    assert_eq!(
        codes,
        [
            (1, "missing-include"),
            (2, "undefined-region"),
            (3, "bad-include"),
            (4, "bad-include"),
            (5, "bad-include"),
            (6, "undefined-region")
        ]
    );
    assert_eq!(diagnostics[0].help.as_deref(), Some("did you mean `../src/start.s`?"));
    assert_eq!(diagnostics[1].help.as_deref(), Some("did you mean `body`?"));
}

#[test]
fn a_diagnostic_is_reported_once_where_it_was_written() {
    let site = Site::new(
        "-- a.md --\n# A\n\n> {{#include _parts/note.md:tail}}\n-- b.md --\n{{#include _parts/note.md}}\n\
         -- _parts/note.md --\nHead.\n<!-- ANCHOR: tail -->\nMore.\nAnd é [a link](gone.md).\n<!-- ANCHOR_END: tail -->\n",
    );
    let diagnostics = site.diagnostics();
    assert_eq!(
        diagnostics.iter().map(|diagnostic| (diagnostic.place(), diagnostic.column)).collect::<Vec<_>>(),
        [("_parts/note.md:4 undefined-link".into(), 16)]
    );
    site.run(&["check"]).says("And é [a link](gone.md).").says("included from a.md:3:3");
}

#[test]
fn a_relative_link_starts_from_the_file_that_holds_it() {
    let site = Site::new(
        "-- x/y/a.md --\n{{#include ../../_p/n.md}}\n-- _p/n.md --\n[flags](../flags.md) ![](i.svg)\n-- flags.md --\n-- _p/i.svg --\n",
    );
    site.build().page("x/y/a.html").links_to("flags", "../../flags.html");
    assert!(site.has("public/_p/i.svg"));
}

#[test]
fn files_that_only_include_each_other_are_a_cycle() {
    let site = Site::new("-- a.md --\n{{#include b.md}}\n-- b.md --\n{{#include a.md}}\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 include-cycle", "b.md:1 include-cycle"]);
}

#[test]
fn a_file_may_include_another_region_of_itself() {
    let site =
        Site::new("-- a.md --\n<!-- ANCHOR: x -->\nTwice.\n<!-- ANCHOR_END: x -->\n\n{{#include a.md:x}}\n");
    site.build().page("a.html").shows("Twice. Twice.");
}

#[test]
fn includes_reach_the_work_tree_and_include_roots_only() {
    let site = Site::new("-- a.md --\n{{#include ../private.txt}}\n-- ../private.txt --\ns3cret\n");
    site.run(&["build"]).expect_status(1).says("include-roots");
    site.page("a.html").lacks("s3cret");

    site.write("site.toml", "include-roots = [\"..\"]");
    site.build().page("a.html").shows("s3cret");

    site.write("site.toml", "");
    site.write("../.git/config", "token");
    site.write("b.md", "{{#include ../.git/config}}\n[x](../.git/config) ![](../.git/config)");
    assert_eq!(
        site.diagnostic_places(),
        ["b.md:1 outside-project", "b.md:2 outside-project", "b.md:2 outside-project"]
    );
}

#[cfg(unix)]
#[test]
fn symbolic_links_do_not_lead_out_or_round() {
    let site = Site::new("-- content/a.md --\n{{#include ../link.txt}}\n-- ../private.txt --\ns3cret\n");
    for (link, target) in
        [("link.txt", "../private.txt"), ("content/leak.txt", "../../private.txt"), ("content/loop", ".")]
    {
        std::os::unix::fs::symlink(target, site.path(link)).unwrap();
    }
    assert_eq!(
        site.diagnostic_places(),
        ["content/a.md:1 outside-project", "content/leak.txt:1 outside-project", "content/loop:1 unreadable"]
    );
    site.run(&["build"]).expect_status(1);
    assert!(!site.has("public/leak.txt"));
}

#[test]
fn a_page_that_starts_with_included_html_is_still_markdown() {
    let site = Site::new("-- a.md --\n{{#include _top.html}}\n\n## Use\n-- _top.html --\n<hr>\n");
    site.build().page("a.html").has_id("use");
}
