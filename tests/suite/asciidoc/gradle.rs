//! What Gradle's manual needs: its samples, and links to its Javadoc.

use crate::support::Site;

const SAMPLES: &str = r#"-- site.toml --
[attributes]
samples-dir = "../snippets"
-- snippets/pack/kotlin/build.gradle.kts --
run {
    // tag::task[]
    tasks.register("pack")
    // end::task[]
}
-- snippets/pack/kotlin/settings.gradle.kts --
// tag::name[]
rootProject.name = "acme"
// end::name[]
-- snippets/pack/groovy/build.gradle --
// tag::task[]
tasks.register('pack')
// end::task[]
"#;

#[test]
fn a_sample_is_a_titled_listing_for_each_file_and_its_languages_are_tabs() {
    let site = Site::new(SAMPLES);
    site.write("content/a.adoc", "= A\n\n.Packing\n====\ninclude::parts/_samples.adoc[]\n====\n");
    site.write(
        "content/parts/_samples.adoc",
        "include::sample[dir=\"pack/kotlin\",files=\"build.gradle.kts[tags=task];settings.gradle.kts[]\"]\n\
         include::sample[dir=\"pack/groovy\",files=\"build.gradle[tag=task]\"]\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let page = site.build().page("a.html");
    assert_eq!(
        page.listings,
        ["tasks.register(\"pack\")", "rootProject.name = \"acme\"", "tasks.register('pack')"]
    );
    page.shows("Example 1. Packing Kotlin build.gradle.kts").shows("Groovy build.gradle tasks");
    assert_eq!(page.html.matches("<section class=\"tab\"").count(), 2);
}

#[test]
fn a_broken_sample_is_reported_at_its_directive() {
    let site = Site::new(SAMPLES);
    site.write(
        "content/a.adoc",
        "include::sample[dir=\"pack/groovy\",files=\"gone.gradle[]\"]\n\n\
         include::sample[dir=\"pack/groovy\",files=\"build.gradle[tags=tsak]\"]\n\ninclude::sample[dir=pack]\n",
    );
    let diagnostics: Vec<_> =
        site.diagnostics().into_iter().map(|diagnostic| (diagnostic.line, diagnostic.code)).collect();
    assert_eq!(
        diagnostics,
        [(1, "missing-include"), (3, "undefined-region"), (5, "bad-include")]
            .map(|(line, code)| (line, code.to_owned()))
    );
}

#[test]
fn links_to_javadoc_beside_the_site_are_kept_and_checked() {
    let site = Site::new(
        r#"-- site.toml --
[[symbols]]
name = "api"
kind = "javadoc"
path = "javadoc"
url = "../javadoc/"
-- javadoc/type-search-index.js --
typeSearchIndex = [{"p":"org.acme","l":"Task"}];
-- javadoc/member-search-index.js --
memberSearchIndex = [{"p":"org.acme","c":"Task","l":"run()"}];
-- content/guide/a.adoc --
link:../../javadoc/org/acme/Task.html#run()[run]
link:../../javadoc/org/acme/Tusk.html[gone]
sym:Task[]
"#,
    );
    assert_eq!(site.diagnostic_places(), ["content/guide/a.adoc:2 unknown-symbol-url"]);
    site.run(&["build"]);
    let page = site.page("guide/a.html");
    page.links_to("run", "../../javadoc/org/acme/Task.html#run()")
        .links_to("Task", "../../javadoc/org/acme/Task.html");
}

#[test]
fn a_guide_gets_what_its_plugin_supplies() {
    let site = Site::new(
        "-- pack/build.gradle.kts --\nplugins { id(\"org.gradle.guide\") }\nguide {\n    minimumGradleVersion.set(\"5.0\")\n}\n\
         -- pack/contents/index.adoc --\n= Packing\n\ninclude::part.adoc[]\n\ninclude::contribute[repo-path=\"guides/pack\"]\n\
         -- pack/contents/part.adoc --\n= First steps\n\nRead {user-manual}tasks.html[this]. image:map.png[]\n\n\
         ----\ninclude::{samplescodedir}/a.txt[]\n----\n-- pack/contents/images/map.png --\n-- pack/samples/code/a.txt --\npack()\n",
    );
    site.run(&["build", "pack", "--out", "public"]).expect_status(0);
    let page = site.page("index.html");
    page.has_id("help_improve_this_guide")
        .links_to("this", "https://docs.gradle.org/5.0/userguide/tasks.html");
    page.links_to("open an issue", "https://github.com/gradle/guides/issues/new?labels=in:pack");
    assert_eq!(page.listings, ["pack()"]);
    assert!(!site.has("public/part.html"));
}

#[test]
fn another_build_script_is_not_imported() {
    let site = Site::new("-- build.gradle --\nplugins { id 'java' }\n-- a.adoc --\n= A\n");
    assert!(site.build().has("public/a.html"));
}

#[test]
fn the_user_manual_is_one_flat_folder_with_a_single_page_edition() {
    let site = Site::new(
        "-- .git/HEAD --\n-- version.txt --\n9.1\n-- docs/build.gradle --\nplugins { id 'gradlebuild.documentation' }\n\
         -- docs/src/main/resources/header.html --\n<nav class=\"docs-navigation\"><ul><li><a href=\"userguide.html\">Home</a></ul>\
         <h3>Running</h3><ul><li><a href=\"#more\">More</a><ul><li><a href=\"tasks.html\">All tasks</a></ul></ul></nav>\n\
         -- docs/src/snippets/pack/build.gradle --\npack()\n-- docs/src/snippets/pack/out.txt --\nPACKED\n\
         -- docs/src/docs/userguide/img/a.svg --\n<svg/>\n-- docs/src/docs/userguide/notes.txt --\n\
         -- docs/src/docs/userguide/userguide.adoc --\n= Gradle {gradleVersion}\n\n<<tasks.adoc#pack,Packing>>\n\
         -- docs/src/docs/userguide/run/deep/tasks.adoc --\n= Tasks\n\n[[pack]]\n== Pack\n\nimage::a.svg[]\n\n\
         link:{javadocPath}/Task.html[Task]\n\ninclude::sample[dir=\"snippets/pack\",files=\"build.gradle[]\"]\n\n\
         ----\ninclude::{snippetsPath}/pack/out.txt[]\n----\n\n\
         -- docs/src/docs/userguide/userguide_single.adoc --\n= All\n\n== Running\n\ninclude::tasks.adoc[leveloffset=+2]\n",
    );
    site.run(&["build", "docs", "--out", "public"]).expect_status(0);
    site.page("userguide.html").shows("Gradle 9.1").links_to("Packing", "tasks.html#pack");
    let (tasks, single) = (site.page("tasks.html"), site.page("userguide_single.html"));
    assert_eq!([&tasks.listings, &single.listings], [&["pack()", "PACKED"]; 2]);
    assert!(tasks.links_to("Task", "../javadoc/Task.html").html.contains("aria-current=\"page\">All tasks"));
    single.links_to("Task", "https://docs.gradle.org/9.1/javadoc/Task.html");
    assert!(
        site.has("public/img/a.svg") && !site.has("public/notes.txt") && !site.has("public/userguide_single")
    );
}
