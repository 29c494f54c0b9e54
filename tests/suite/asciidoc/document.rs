//! Headers, attributes, conditions, sections and references.

use super::{page, site};
use crate::support::Site;

#[test]
fn attributes_hold_from_where_they_are_set() {
    page("= T\n:a: one \\\n  more\n\n{a} \\{a}\n\n:a: two\n\n{a} {counter:n}\n{counter2:n}\n{counter:n}")
        .shows("one more {a} two 1 3");
}

#[test]
fn a_line_of_only_a_counter_does_not_end_its_paragraph() {
    assert_eq!(page("a\n{counter2:n}\nb").count("p"), 1);
}

#[test]
fn the_command_line_wins_over_the_site_and_the_site_over_the_document() {
    let site = site(":a: doc\n:b: doc\n:c: doc\n\n{a} {b} {c}");
    site.write("site.toml", "[attributes]\na = \"site\"\nb = \"site\"");
    site.run(&["build", "-a", "a=flag"]).expect_status(0);
    site.page("a.html").shows("flag site doc");
}

#[test]
fn conditions_choose_lines() {
    page(
        ":a: 2\n\nifdef::a,b[any]\nifdef::a+b[all]\nifndef::b[]\nno-b\nifeval::[{a} > 3]\nbig\nendif::[]\nendif::b[]",
    )
    .shows("any no-b")
    .lacks("big");
    assert_eq!(site("endif::[]\n\nifdef::x[]").diagnostic_places(), ["a.adoc:1 syntax", "a.adoc:3 syntax"]);
}

#[test]
fn a_header_implies_further_attributes() {
    page("= ld(1)\n:doctype: manpage\n:author: Ada King\n\n== NAME\n\nld - links\n\n{lastname} {manname}({manvolnum}) {manpurpose}")
        .shows("King ld(1) links");
}

#[test]
fn a_date_must_be_given() {
    assert!(site("{localdate}").diagnostics()[0].help.as_ref().unwrap().contains("-a localdate="));
}

#[test]
fn generated_ids_follow_idprefix_and_idseparator() {
    page("== A `b` & C.d\n\n== A `b` & C.d\n\n:idprefix:\n:idseparator: -\n\n== Two Words")
        .has_id("_a_b_c_d")
        .has_id("_a_b_c_d_2")
        .has_id("two-words");
}

#[test]
fn references_follow_xrefstyle_and_reftext() {
    page(
        ":sectnums:\n\n[#s]\n== Setup\n\n[#t]\n.Sizes\n|===\n|a\n|===\n\n[[p,that]]Text.\n\n\
         <<s>>; <<Setup>>; <<p>>;\n\n:xrefstyle: short\n\n<<s>>; <<t>>; xref:t[xrefstyle=full]",
    )
    .shows("Setup; Setup; that; Section 1; Table 1; Table 1, “Sizes”");
}

#[test]
fn attributes_reach_past_the_cuts_in_a_long_section() {
    let filler = "Some words.\n\n".repeat(12_000);
    page(&format!(":a: kept\n\n== One\n\n{filler}{{a}} <<_one>>")).shows("kept One");
}

#[test]
fn a_chapter_is_a_page_and_is_also_gathered() {
    let site = Site::new(
        "-- all.adoc --\n= All\n:meta-name-twitter_title: All of {docname}\n\ntoc::[]\n\n== Part\n\n\
         include::up.adoc[leveloffset=+2]\n\ninclude::sign.adoc[leveloffset=+2]\n\
         -- up.adoc --\n= Upgrade\n\n<<sign#v4.8:keys,keys>> <<sign.adoc#v4.8:keys>> <<#own,own>>\n\n[[own]]\n== Own\n\
         -- sign.adoc --\n= Sign\n\n[[v4.8:keys]]\n== Key rings\n",
    );
    site.build()
        .page("up.html")
        .links_to("keys", "sign.html#v4.8:keys")
        .links_to("Key rings", "sign.html#v4.8:keys");
    let all = site.page("all.html");
    all.links_to("keys", "#v4.8:keys").links_to("own", "#own").links_to("Upgrade", "#_upgrade");
    assert_eq!((all.count("h3"), all.count("h4")), (2, 2));
    assert!(all.html.contains("<meta name=\"twitter:title\" content=\"All of all\">"));
}

#[test]
fn a_file_saved_on_windows_gives_the_same_page() {
    let text = "= T\n:a: b\n\n== S \n\n* {a}\n+\n----\nx\n----\n\n|===\n|c |d\n\n|e |f\n|===";
    assert_eq!(page(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).html, page(text).html);
}

#[test]
fn an_undefined_reference_shows_its_id_in_brackets() {
    let site = site("See <<nowhere>>.");
    site.run(&["build"]).expect_status(1);
    site.page("a.html").shows("See [nowhere].");
}
