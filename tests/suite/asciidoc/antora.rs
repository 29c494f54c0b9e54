//! Components that were written for Antora. The expected URLs are those of Antora 3.1, from `NAME/VERSION/` on.

use crate::support::Site;

const COMPONENT: &str = "-- antora.yml --
name: acme
title: Acme
version: '1.4'
asciidoc:
  attributes:
    release: '1.4'
    archive: acme-{release}.tar
    shell: sh@
nav:
- modules/ROOT/nav.adoc
-- modules/ROOT/nav.adoc --
* xref:index.adoc[]

.Tools {release}
include::tools:partial$nav.adoc[]
-- modules/tools/partials/nav.adoc --
* xref:tools:ld/run.adoc[]
** xref:tools:ld/README.adoc#_more[More]
* https://example.org[Elsewhere]
-- modules/ROOT/pages/index.adoc --
= Start

== Goals
-- modules/ROOT/pages/notes.txt --
-- modules/ROOT/partials/shared.adoc --
Get {archive}, and see xref:./README.adoc[].

include::example$own.c[]
-- modules/ROOT/examples/own.c --
From the module of the partial.
-- modules/ROOT/images/map.svg --
<svg xmlns=\"http://www.w3.org/2000/svg\"/>
-- modules/tools/attachments/script.ld --
-- modules/tools/pages/ld/README.adoc --
= Read me
:doctype: book

== More
-- modules/tools/pages/ld/run.adoc --
= Running the linker
:navtitle: Running
:page-aliases: gold.adoc, ROOT:old/ld.adoc, other::ld.adoc
:release: 9
:shell: zsh

xref:ROOT:index.adoc#_goals[Goals] of {release} in {shell}, xref:1.4@acme::index.adoc[],
xref:attachment$script.ld[a script] and link:{attachmentsdir}/script.ld[again].

include::ROOT:partial$shared.adoc[]

image::ROOT:map.svg[xref=ROOT:index.adoc]
";

#[test]
fn modules_are_published_at_their_urls_and_ids_lead_to_them() {
    let site = Site::new(COMPONENT);
    assert_eq!(site.fault_places(), [""; 0]);
    let page = site.build().page("tools/ld/run.html");
    page.shows("Goals of 1.4 in zsh")
        .shows("Get acme-1.4.tar, and see Read me. From the module of the partial.");
    page.links_to("Goals", "../../index.html#_goals").links_to("Start", "../../index.html");
    page.links_to("Read me", "README.html").links_to("a script", "../_attachments/script.ld");
    page.links_to("again", "../_attachments/script.ld");
    assert!(
        page.html.contains("<a href=\"../../index.html\"><img src=\"../../_images/map.svg\" alt=\"map\">")
    );
    site.page("tools/ld/README.html").has_id("_more");
    assert!(site.read("public/tools/gold.html").contains("ld/run.html") && site.has("public/old/ld.html"));
    assert!(!site.has("public/nav.html") && !site.has("public/notes.txt"));
}

#[test]
fn the_lists_of_a_navigation_file_are_the_navigation() {
    let site = Site::new(COMPONENT);
    let pages = site.build().page("_bindery/pages.html");
    pages.shows("Start Tools 1.4 Running More Elsewhere").links_to("More", "../tools/ld/README.html#_more");
    site.write("modules/tools/partials/nav.adoc", "* xref:tools:ld/run.adoc[]\n* xref:tools:gone.adoc[]\n");
    assert_eq!(site.fault_places(), ["modules/tools/partials/nav.adoc:2 undefined-link"]);
}

#[test]
fn links_to_an_absent_component_are_kept_with_one_warning() {
    let site = Site::new(COMPONENT);
    let text = "= A\n\nxref:cc:opt:a.adoc#x[A] xref:cc::b.adoc[]\n\ninclude::cc::partial$c.adoc[]\n";
    site.write("modules/tools/pages/ld/run.adoc", text);
    let places = [
        "modules/tools/pages/ld/run.adoc:3 outside-link",
        "modules/tools/pages/ld/run.adoc:5 missing-include",
    ];
    assert_eq!(site.fault_places(), places);
    site.run(&["build"]);
    let page = site.page("tools/ld/run.html");
    page.links_to("A", "../../../../cc/opt/a.html#x").links_to("cc::b.adoc", "../../../../cc/b.html");
}

#[test]
fn a_mounted_component_joins_the_site_and_the_playbook_has_its_say() {
    let site = Site::new(
        "-- site.toml --\nimport = \"antora.yml\"\n[[mount]]\npath = \"cc\"\n\
         -- antora-playbook.yml --\ncontent: {sources: [{url: .}]}\nurls: {html_extension_style: indexify}\n\
         asciidoc:\n  attributes: {vendor: Acme}\n  extensions: ['@asciidoctor/tabs', ./chart.js]\n\
         -- antora.yml --\nname: acme\nversion: ~\nstart_page: guide:start.adoc\nasciidoc: {attributes: {vendor: Other}}\n\
         -- modules/guide/pages/start.adoc --\n= Start\n\n{vendor}: xref:cc::flags.adoc[]\n\ninclude::cc::partial$note.adoc[]\n\
         -- cc/antora.yml --\nname: cc\nversion: '2'\n\
         -- cc/modules/ROOT/partials/note.adoc --\nA note.\n\
         -- cc/modules/ROOT/pages/flags.adoc --\n= Flags\n\nxref:acme:guide:start.adoc[] of {page-component-version}\n",
    );
    assert_eq!(site.fault_places(), ["antora-playbook.yml:5 unsupported"]);
    site.build()
        .page("guide/start/index.html")
        .shows("Acme: Flags A note.")
        .links_to("Flags", "../../cc/flags/");
    site.page("cc/flags/index.html").shows("Start of 2").links_to("Start", "../../guide/start/");
    site.page("index.html").links_to("Flags", "cc/flags/");
}

#[test]
fn a_descriptor_without_a_name_is_an_error_with_its_position() {
    let site = Site::new("-- antora.yml --\ntitle: Acme\n-- modules/ROOT/pages/index.adoc --\n= A\n");
    site.run(&["check"]).expect_status(2).says("a component needs a `name`").says("antora.yml:1");
}

#[test]
fn resource_ids_are_foreign_elsewhere() {
    let site = super::site(
        "xref:tools:ld.adoc[]\n\ninclude::partial$a.adoc[]\n\nimage::ROOT:map.svg[]\n\n[[a:b]]\n<<a:b>>",
    );
    let foreign = site.faults().into_iter().filter(|fault| fault.code == "foreign-syntax");
    assert_eq!(foreign.map(|fault| fault.line).collect::<Vec<_>>(), [1, 3, 5]);
}
