//! Components that were written for Antora. The expected URLs are those of Antora 3.1, from `NAME/VERSION/` on.

use std::process::Command;

use crate::support::{Run, Site, files_under, tool};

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
    assert_eq!(site.diagnostic_places(), [""; 0]);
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
    assert_eq!(site.diagnostic_places(), ["modules/tools/partials/nav.adoc:2 undefined-link"]);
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
    assert_eq!(site.diagnostic_places(), places);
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
    assert_eq!(site.diagnostic_places(), ["antora-playbook.yml:5 unsupported"]);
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
    let foreign = site.diagnostics().into_iter().filter(|diagnostic| diagnostic.code == "foreign-syntax");
    assert_eq!(foreign.map(|diagnostic| diagnostic.line).collect::<Vec<_>>(), [1, 3, 5]);
}

#[test]
fn a_dead_reference_is_named_by_its_resource_id() {
    let site = Site::new(
        "-- antora.yml --\nname: acme\n-- modules/tools/pages/linker.adoc --\n= Ld\n-- modules/ROOT/pages/index.adoc --\n= A\n\n\
         xref:tools:linkr.adoc[]\nxref:attachment$api/index.html[API]\nxref:tools:linker.adoc#none[]\n",
    );
    let diagnostics = site.diagnostics();
    assert_eq!(
        Vec::from_iter(
            diagnostics.iter().map(|diagnostic| (&*diagnostic.message, diagnostic.help.as_deref()))
        ),
        [
            ("there is no page or file `tools:linkr.adoc`", Some("did you mean `tools:linker.adoc`?")),
            ("there is no page or file `attachment$api/index.html`", None),
            ("`tools:linker.adoc` has no id `none`", None),
        ]
    );
}

#[test]
fn a_playbook_alone_names_the_components_on_disk() {
    let site = Site::new(
        "-- antora-playbook.yml --\nsite: {start_page: 'main::index.adoc'}\ncontent:\n  sources:\n\
         \x20 - url: https://example.org/far.git\n  - {url: ., start_paths: 'docs/*, !docs/old'}\n\
         -- docs/ld/antora.yml --\nname: ld\n-- docs/ld/modules/ROOT/pages/run.adoc --\n= Run\n\
         -- docs/old/antora.yml --\nname: old\n-- docs/old/modules/ROOT/pages/a.adoc --\n= Old\n-- docs/notes/a.txt --\n\
         -- docs/main/antora.yml --\nname: main\n-- docs/main/modules/ROOT/pages/index.adoc --\n= Main\n\nxref:ld::run.adoc[]\n",
    );
    assert_eq!(site.diagnostic_places(), ["antora-playbook.yml:4 unsupported"]);
    site.build().page("index.html").links_to("Run", "ld/run.html");
    assert!(!site.has("public/old"));
    site.write("antora-playbook.yml", "content:\n  sources:\n  - url: git@example.org:far.git\n");
    site.run(&["check"]).expect_status(2).says("none of these content sources is on disk");
}

#[test]
fn a_component_beside_the_project_has_its_partials_unless_the_site_is_untrusted() {
    let site = Site::new(
        "-- site/antora-playbook.yml --\ncontent: {sources: [{url: ../ld, start_path: docs}]}\n-- ld/docs/antora.yml --\nname: ld\n\
         -- ld/docs/modules/ROOT/pages/index.adoc --\n= Ld\n\ninclude::partial$a.adoc[]\n-- ld/docs/modules/ROOT/partials/a.adoc --\nShared.\n",
    );
    site.run(&["build", "site", "--out", "public"]).expect_status(0);
    site.page("index.html").shows("Shared.");
    site.run(&["check", "site", "--untrusted"]).expect_status(2).says("--untrusted forbids");
}

#[test]
fn an_attribute_may_be_a_list_for_the_ui() {
    let site = Site::new(
        "-- antora.yml --\nname: isa\nasciidoc:\n  attributes:\n    page-pdfs:\n    - {text: A, url: a.pdf}\n    xlen: 64\n\
         -- modules/ROOT/pages/index.adoc --\n= ISA\n\nifdef::page-pdfs[RV{xlen}]\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("index.html").shows("RV64");
}

const SMALL: &str = "-- antora.yml --\nname: acme\n-- modules/ROOT/pages/index.adoc --\n= Start\n";

#[test]
fn hidden_files_stay_private_even_if_a_page_refers_to_them() {
    let site = Site::new(&format!(
        "{SMALL}\nxref:_a.adoc[] xref:attachment$_b/c.csv[] image:_d.svg[]\n\ninclude::partial$.env[]\n"
    ));
    let hidden = "pages/_a.adoc pages/e.md attachments/_b/c.csv attachments/key attachments/f.csv~ images/_d.svg \
                  partials/.env _images/g.svg";
    hidden.split(' ').for_each(|name| site.write(&format!("modules/ROOT/{name}"), "walrus"));
    site.write("modules/ROOT/attachments/f.csv", "otter");
    site.run(&["build"]).expect_status(1);
    let files = files_under(&site.path("public"));
    assert_eq!(files["_attachments/f.csv"], b"otter");
    assert!(files.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("walrus")));
}

#[test]
fn an_extension_that_may_leave_files_out_stops_the_build_until_the_site_decides() {
    let site = Site::new(&format!(
        "{SMALL}-- antora-playbook.yml --\ncontent: {{sources: [{{url: .}}]}}\nantora: {{extensions: [./lib/x]}}\n\
         -- lib/x.js --\npages.forEach((page) => console.log(page.out.path))\n"
    ));
    site.build();
    site.write("lib/x.js", "pages.forEach((page) => { delete page.out })");
    site.run(&["check"]).expect_status(2).says("undecided-publication").says("`private` under `[files]`");
    site.write("site.toml", "import = 'antora.yml'\nfiles.private = []\n");
    site.build();
}

#[test]
#[ignore = "needs git"]
fn the_checkout_gives_the_origin_and_must_be_one_that_the_playbook_builds() {
    let git = tool("git", "2.28");
    let site = Site::new(
        "-- docs/antora.yml --\nname: acme\n-- docs/modules/ROOT/pages/index.adoc --\n= Start\n\n\
         {page-origin-url}/tree/{page-origin-refname}/{page-origin-start-path}[Sources]\n",
    );
    for command in [
        "init -q -b v12.x",
        "remote add origin https://me:key@example.org/acme",
        "-c user.name=A -c user.email=a@example.org commit -q --allow-empty -m Start",
    ] {
        Run::of(Command::new(&git).current_dir(site.root()).args(command.split(' '))).expect_status(0);
    }
    let with = |filter: &str| {
        site.write(
            "antora-playbook.yml",
            format!("content: {{sources: [{{url: ., start_path: docs, {filter}}}]}}"),
        );
        site.run(&["build"])
    };
    for filter in ["branches: main", "branches: ['v*', '!v12.x']", "branches: ~", "worktrees: false"] {
        with(filter).expect_status(2).says("undecided-publication");
    }
    for filter in ["branches: HEAD", "branches: 'main, v{0..9}*'"] {
        with(filter).expect_status(0);
    }
    site.page("index.html").links_to("Sources", "https://example.org/acme/tree/v12.x/docs");
}

#[test]
fn a_reference_that_a_descriptor_cannot_resolve_is_reported() {
    let site = Site::new(&format!("{SMALL}\n{{sources}}[Sources]\n"));
    site.write(
        "antora.yml",
        "name: acme\nasciidoc:\n  attributes:\n    sources: https://example.org/{branch}\n",
    );
    assert_eq!(site.diagnostic_places(), ["antora.yml:4 undefined-attribute"]);
}

#[test]
fn of_two_spellings_of_an_attribute_the_later_counts_and_partials_have_two_folders() {
    let site = Site::new(&format!(
        "{SMALL}\nifdef::staff[walrus]\n\ninclude::partial$a.adoc[]\ninclude::partial$b.adoc[]\n\
         -- modules/ROOT/partials/a.adoc --\nNew\n-- modules/ROOT/pages/_partials/b.adoc --\nOld\n\
         -- antora-playbook.yml --\ncontent: {{}}\nasciidoc: {{attributes: {{staff: '', '!staff': '@'}}}}\n"
    ));
    assert_eq!(site.build().page("index.html").text, "Start New Old");
}

#[test]
fn a_migrated_component_publishes_the_same() {
    let site = Site::new(COMPONENT);
    let before = files_under(&site.build().path("public"));
    site.run(&["migrate"]).expect_status(0);
    std::fs::remove_file(site.path("antora.yml")).unwrap();
    assert!(files_under(&site.build().path("public")) == before, "{}", site.read("site.toml"));
}

#[test]
fn the_start_page_leads_into_the_navigation_and_icons_are_no_part_of_ids() {
    let site = Site::new(
        "-- antora.yml --\nname: acme\nversion: ~\nnav: [modules/ROOT/nav.adoc]\n-- modules/ROOT/nav.adoc --\n* xref:get.adoc[]\n\
         -- modules/ROOT/pages/index.adoc --\n= Start\nAn Author\n\n== Homebrew icon:apple[]\n\nSee (it (https://example.org/a)).\n\
         -- modules/ROOT/pages/get.adoc --\n= Get\n",
    );
    let page = site.build().page("index.html");
    page.has_id("_homebrew").lacks("An Author").links_to("https://example.org/a", "https://example.org/a");
    assert!(page.html.contains(r#"rel="next" href="get.html""#));
}

#[test]
fn the_folder_of_a_page_is_no_path_of_the_machine() {
    let site = Site::new(
        "-- antora.yml --\nname: ld\n-- modules/ROOT/pages/a/b.adoc --\n= B\n\nIn {docdir} as {docfile}.\n",
    );
    site.build().page("a/b.html").shows("In modules/ROOT/pages/a as modules/ROOT/pages/a/b.adoc.");
}
