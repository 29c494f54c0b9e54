use super::release;

#[test]
fn fragments_of_both_markups_merge_in_order_and_empty_sections_go() {
    let site = release(
        "",
        "-- next/1-intro.md --\n# Version 2\n\n## Empty\n\n<!-- later -->\n\n### Also empty\n\n## Tools
-- next/2-tools/b.adoc --\nThe *linker* is faster.\n-- next/2-tools/a.md --\nThe compiler is too.
-- next/2-tools/_template.md --\nWrite here.\n-- next/3-ports.md --\n## Ports\n",
    );
    let page = site.build().page("v2.html");
    assert_eq!(page.text, "Version 2 Tools The compiler is too. The linker is faster.");
}

#[test]
fn a_package_gets_one_heading_and_is_the_default_scope() {
    let site = release(
        "",
        "-- next/6-stdlib/99-minor/ink/1.md --\n[Pen] is new.\n-- next/6-stdlib/99-minor/ink/2.adoc --\nSo is sym:Pen.Width[].
-- next/6-stdlib/99-minor/press/roll/3.md --\n[New] takes an [*ink.Pen].\n",
    );
    let page = site.build().page("v2.html");
    page.links_to("Pen", "/pkg/ink#Pen").links_to("Pen.Width", "/pkg/ink#Pen.Width");
    page.links_to("New", "/pkg/press/roll#New").links_to("*ink.Pen", "/pkg/ink#Pen");
    page.links_to("press/roll", "/pkg/press/roll").has_id("pressroll");
    assert_eq!(page.count("h4"), 2);
}

#[test]
fn kinds_are_grouped_in_kubernetes_order() {
    let note = |name, kind| format!("-- next/{name}.md --\n---\nkind: {kind}\n---\nNote {name}.\n");
    let notes = [note(1, "bug"), note(2, "security"), note(3, "feature"), note(4, "regression")].concat();
    let site =
        release("title = 'Two'", &format!("{notes}-- next/5.adoc --\n---\nkind: api-change\n---\nNote 5.\n"));
    assert_eq!(
        site.build().page("v2.html").text,
        "Two API Change Note 5. Feature Note 3. Bug or Regression Note 1. Note 4. Security Note 2."
    );
}

#[test]
fn link_definitions_are_shared_and_footnotes_are_not() {
    let site = release(
        "",
        "-- next/a.md --\nSee [home].[^1]\n\n[^1]: First.\n-- next/b.md --\nMore.[^1]\n\n[^1]: Second.\n\n[Home]: /index.md\n",
    );
    site.build().page("v2.html").links_to("home", "index.html").shows("First. Second.");
    site.write("next/c.md", "\n[home]: /v2.html\n");
    assert_eq!(site.diagnostic_places(), ["next/c.md:2 duplicate-label"]);
}

#[test]
fn a_diagnostic_is_reported_in_its_fragment() {
    let site = release(
        "",
        "-- next/a.md --\n---\nkind: bug\n---\n[x](gone.md)\n-- next/b.adoc --\nText\n\n<<gone>>
-- next/stdlib/minor/ink/1.md --\nA new\n[Pem].\n",
    );
    let expected = [
        "next/a.md:4 undefined-link",
        "next/b.adoc:3 undefined-anchor",
        "next/stdlib/minor/ink/1.md:2 undefined-symbol",
    ];
    assert_eq!(site.diagnostic_places(), expected);
}

#[test]
fn every_api_addition_needs_a_finished_note() {
    let site = release(
        "api = 'api/next/*.txt'",
        "-- api/next/all.txt --
pkg ink, func A() #1\npkg ink, func B() #2\npkg ink, func C() #2\npkg ink, func D() #3\npkg ink, func E() #4
-- next/6-stdlib/99-minor/ink/1.md --\n[A] is new.\n-- next/6-stdlib/99-minor/ink/3.md --\nnew function
-- next/6-stdlib/99-minor/ink/4.md --\nTODO: describe\n",
    );
    let expected = [
        "api/next/all.txt:2 missing-note",
        "next/6-stdlib/99-minor/ink/3.md:1 missing-note",
        "next/6-stdlib/99-minor/ink/4.md:1 unfinished-note",
    ];
    assert_eq!(site.diagnostic_places(), expected);
    assert!(site.diagnostics()[0].message.contains("`next/6-stdlib/99-minor/ink/2.md`"));
}

#[test]
fn settings_that_cannot_be_used_are_status_2() {
    release("", "").run(&["check"]).expect_status(2).says("no folder `next`");
    for (settings, complaint) in [("api = 'apu/*.txt'", "`apu`"), ("date = 'soon'", "must be a day")] {
        release(settings, "-- next/a.md --\n")
            .run(&["check"])
            .expect_status(2)
            .says(complaint)
            .says("site.toml:12");
    }
}
