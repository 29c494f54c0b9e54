//! AsciiDoc books: their numbers, and how they are cut into pages.

use crate::support::{Site, files_under};

const BOOK: &str = "\
-- spec.adoc --
= Spec
:doctype: book
:sectnums:
:partnums:
:xrefstyle: short

Welcome.

[preface]
== Preface

[#base]
= Base

include::ints.adoc[leveloffset=+1]

[[ext:mul]]
== Multiply

See <<regs>>, <<widths>> and <<notes>>.footnote:shared[] A ((register)).

.Costs
|===
|b
|===

=== Intro

[appendix#notes]
== Notes

=== More

[bibliography]
== Sources

* [[[k,Knuth]]] A book, <<k>>.

[index]
== Index
-- ints.adoc --
= Integers

Text.footnote:shared[Said once.] (((register, zero)))

== Intro

[#regs]
== Registers

[#widths]
.Widths
|===
|a
|===
";

fn chapters(site: &Site) -> Vec<String> {
    files_under(&site.path("public/spec")).into_keys().collect()
}

#[test]
fn each_part_and_chapter_is_a_page_named_by_its_id() {
    let site = Site::new(BOOK);
    site.build().page("spec.html").shows("Welcome.").lacks("Said once");
    let names = ["base", "ext-mul", "index", "integers", "notes", "preface", "print", "sources"];
    assert_eq!(chapters(&site), names.map(|name| format!("{name}.html")));
    assert!(!site.has("public/ints.html"));
}

#[test]
fn numbers_ids_and_references_run_across_the_cuts() {
    let site = Site::new(BOOK);
    site.build().page("spec/base.html").shows("I: Base");
    site.page("spec/ext-mul.html")
        .shows("2. Multiply")
        .shows("Table 2. Costs")
        .has_id("_intro_2")
        .links_to("Section 1.2", "integers.html#regs")
        .links_to("Table 1", "integers.html#widths")
        .links_to("1", "integers.html#fn:1");
    site.page("spec/notes.html").shows("Appendix A: Notes A.1. More");
    site.page("spec/sources.html").shows("Sources [Knuth] A book, [Knuth].");
}

#[test]
fn the_index_leads_to_each_use() {
    let site = Site::new(BOOK);
    site.build().page("spec/index.html").shows("R register: Multiply zero: Integers");
    site.page("spec/index.html").links_to("Integers", "integers.html#_indexterm_1");
}

#[test]
fn the_print_page_holds_everything_and_links_within_itself() {
    let site = Site::new(BOOK);
    site.build()
        .page("spec/print.html")
        .shows("Welcome.")
        .shows("Said once.")
        .shows("A.1. More")
        .links_to("Table 1", "#widths");
}

#[test]
fn a_new_chapter_moves_no_page() {
    let site = Site::new(BOOK);
    let mut before = chapters(site.build());
    site.write("spec.adoc", site.read("spec.adoc").replace("include::", "== Zero\n\ninclude::"));
    before.push("zero.html".to_owned());
    assert_eq!(chapters(site.build()), before);
    site.page("spec/ext-mul.html").shows("3. Multiply");
}

#[test]
fn a_large_chapter_is_cut_at_its_sections() {
    let filler = format!("{}\n\n", "word ".repeat(200)).repeat(300);
    let site = Site::new(&format!(
        "-- spec.adoc --\n= Spec\n:doctype: book\n\n== Big\n\n=== A\n\n{filler}=== B\n\n{filler}== Small\n\n=== C\n"
    ));
    assert_eq!(chapters(site.build()), ["a.html", "b.html", "big.html", "print.html", "small.html"]);
}

#[test]
fn attributes_in_the_text_steer_the_numbers() {
    let site = Site::new(
        "-- spec.adoc --\n= Spec\n:doctype: book\n:sectnums:\n\n== A\n\n:sectnums!:\n\n== B\n\n:sectnums:\n\n== C\n\n\
         = Two\n:!chapter-number:\n\n== D\n",
    );
    site.build().page("spec/print.html").shows("1. A B 2. C Two 1. D");
}

#[test]
fn a_chapter_named_print_does_not_take_the_print_page() {
    let site = Site::new("-- spec.adoc --\n= Spec\n:doctype: book\n\n== Print\n\nInk.\n");
    site.build().page("spec/print-2.html").shows("Ink.");
}
