//! What a Hugo site keeps back, where a comparison with Hugo's own output cannot tell.

use crate::support::{Site, files_under};

/// The files of the built site that hold `word`.
fn holding(site: &Site, word: &str) -> Vec<String> {
    let files = files_under(&site.path("public")).into_iter();
    files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(word)).map(|(name, _)| name).collect()
}

#[test]
fn the_preset_alone_keeps_drafts_back_and_its_table_changes_that() {
    let site = Site::new(
        "-- site.toml --\npreset = 'hugo'\n-- content/a/index.md --\n+++\ndraft = true\n+++\n-- content/a/b.txt --\n\
         -- content/c.md --\n-- content/c.fr.md --\n+++\ndraft = true\n+++\n",
    );
    assert!(site.build().has("public/c/index.html") && !site.has("public/a"));
    site.write("site.toml", "preset = 'hugo'\n[[pages.cascade]]\ndate = 2999-01-01\n[pages.languages.fr]\ndrafts = true\nfuture = true");
    assert!(site.build().has("public/fr/c/index.html") && !site.has("public/c"));
    for (wrong, message) in
        [("draft = true", "`drafts`"), ("time-zone = 'Mars'", "no time zone"), ("ignore = ['(']", "regular")]
    {
        site.write("site.toml", format!("preset = 'hugo'\n[pages]\n{wrong}"));
        site.run(&["check"]).expect_status(2).says("site.toml:3").says(message);
    }
}

#[test]
fn what_cannot_be_read_is_withheld_with_an_error() {
    for front in [
        "---\ntitle: a: b\n---",
        "\n{ draft: true }",
        "---\ndraft: yes\n---",
        "---\npublishDate: next week\n---",
        "---\nbuild: {render: nevr}\n---",
        "---\nsites: {matrix: {roles: [staff]}}\n---",
        "---\ncascade: {draft: true, target: {path: '[a'}}\n---",
    ] {
        let site = Site::new("-- hugo.toml --\n-- content/a/b.txt --\nunsure\n-- content/c.md --\nsure\n");
        site.write("content/a/index.md", format!("{front}\nunsure\n"));
        site.run(&["build"]).expect_status(1).says("content/a/index.md:").says("undecided-publication");
        assert_eq!(holding(&site, "unsure"), [""; 0], "{front}");
        site.page("c/index.html").shows("sure");
    }
}

#[test]
fn a_cascade_that_cannot_be_read_withholds_all_below_it() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a/_index.md --\n---\ncascade: {draft: true\n---\n\
         -- content/a/b/index.md --\nunsure\n-- content/a/b/c.txt --\nunsure\n",
    );
    site.run(&["build"]).expect_status(1).says("undecided-publication");
    assert_eq!(holding(&site, "unsure"), [""; 0]);
}

#[test]
fn no_format_of_content_is_copied_or_leaks_a_draft() {
    let site = Site::new(
        "-- hugo.toml --\nmediaTypes.'text/markdown'.suffixes = ['md', 'mdx']\n\
         -- content/a.rst --\n---\ndraft: true\n---\nunready\n-- content/b.rst --\nIn *reST*.\n\
         -- content/c/index.org --\n#+TITLE: C\n#+DRAFT: true\nunready\n-- content/c/d.txt --\nunready\n\
         -- content/e.org --\nunready\n-- content/f.mdx --\n+++\ndraft = true\n+++\nunready\n\
         -- content/g/index.md --\n-- content/g/part.html --\nunready\n-- content/h.html --\n<p>In HTML.</p>\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/e.org:1 unsupported"]);
    assert_eq!(holding(site.build(), "unready"), [""; 0]);
    site.page("b/index.html").shows("In reST.");
    site.page("h/index.html").shows("In HTML.");
}

#[test]
fn lists_and_the_sitemap_name_only_the_pages_that_allow_it() {
    let site = Site::new(
        "-- hugo.toml --\nbaseURL = 'https://example.org/'\n\
         -- content/a/quiet.md --\n---\nbuild: {list: never}\ntags: [x]\n---\n\
         -- content/a/local.md --\n---\nbuild: {list: local}\ntags: [y, z]\n---\n\
         -- content/a/unmapped.md --\n---\nsitemap: {disable: true}\n---\n\
         -- content/tags/y/_index.md --\n---\ndraft: true\n---\n-- content/tags/z/_index.md --\n---\nurl: /zed/\n---\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    assert_eq!(holding(site.build(), "a/quiet"), [".bindery-manifest", "a/quiet/index.html"]);
    let sitemap = site.read("public/sitemap.xml");
    assert!(sitemap.contains("/a/<") && !sitemap.contains("local") && !sitemap.contains("unmapped"));
    assert!(site.read("public/a/index.html").contains("\"local/\""));
    site.page("tags/index.html").links_to("z", "../zed/").lacks("y");
    assert!(!site.has("public/tags/y") && !site.has("public/tags/z"));
}

#[test]
fn without_publish_resources_only_a_file_that_is_used_is_published() {
    let site = Site::new(
        "-- hugo.toml --\ncascade.build.publishResources = false\n\
         -- content/a/index.md --\n{{< figure src=\"b.png\" >}}\n\n[c](c.txt)\n-- content/a/b.png --\n-- content/a/c.txt --\n\
         -- content/a/d.txt --\n",
    );
    let published = || {
        site.run(&["build"]);
        ["b.png", "c.txt", "d.txt"].map(|name| site.has(&format!("public/a/{name}")))
    };
    assert_eq!(published(), [true, false, false]);
    site.write("layouts/_markup/render-link.html", "");
    assert_eq!(published(), [true, true, false]);
}

#[test]
fn mounts_below_the_top_publish_nothing_else_of_the_project() {
    let site = Site::new(
        "-- hugo.toml --\nmodule.mounts = [{source = 'README.md', target = 'content/docs/a.md'}]\n\
         -- README.md --\nRead me.\n-- notes.md --\nunmounted\n-- src/key.txt --\nunmounted\n",
    );
    assert_eq!(holding(site.build(), "unmounted"), [""; 0]);
    site.page("docs/a/index.html").shows("Read me.");
}

#[test]
fn a_theme_gives_its_parameters_and_what_merge_asks_for() {
    let site = Site::new(
        "-- hugo.toml --\ntheme = 't'\n-- themes/t/config.toml --\nignoreFiles = ['b.md']\nparams.arch = 'rv64'\n\
         -- content/a.md --\n{{< param arch >}}\n-- content/b.md --\n",
    );
    site.build().page("a/index.html").shows("rv64");
    assert!(site.has("public/b"));
    site.write("hugo.toml", "_merge = 'deep'\ntheme = 't'");
    assert!(!site.build().has("public/b"));
}

#[test]
fn settings_that_divide_a_site_stop_the_run_and_leftovers_get_one_warning() {
    let site = Site::new(
        "-- config.toml --\ntitle = 'A'\npaginate = 3\nmascot = 1\nbuildDrats = true\n-- content/a.md --\n",
    );
    assert_eq!(site.diagnostic_places(), ["config.toml:4 unsupported"]);
    site.run(&["check"]).says("`buildDrafts`").says("`mascot`");
    for settings in ["renderSegments = ['a']", "roles = {guest = {}, staff = {}}"] {
        site.write("hugo.toml", settings);
        site.run(&["build"]).expect_status(2).says("`private` under `[files]`");
    }
}

#[test]
fn a_page_that_only_its_layout_fills_is_reported() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a.md --\n---\nlayout: table\n---\n-- content/b.md --\n---\nlayout: wide\n---\nText.\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:2 unsupported"]);
}

#[cfg(unix)]
#[test]
fn no_symbolic_link_is_followed() {
    let site = Site::new("-- hugo.toml --\n-- content/a.md --\n-- staff/b.md --\nlinked\n");
    site.link("content/staff", "../staff");
    site.link("static/b.txt", "../staff/b.md");
    assert_eq!(site.diagnostics().len(), 2);
    assert_eq!(holding(site.build(), "linked"), [""; 0]);
}

#[test]
fn a_translation_publishes_the_files_that_it_shares_at_their_owners_place() {
    let site = Site::new(
        "-- hugo.toml --\nlanguages = {en.weight = 1, fr.weight = 2}\n\
         -- content/a/_index.md --\n+++\ndraft = true\nurl = '/moved/'\n+++\n-- content/a/_index.fr.md --\n\
         -- content/a/shared.txt --\n-- content/a/own.txt --\n-- content/a/own.fr.txt --\n\
         -- content/b/index.md --\n+++\ndraft = true\n+++\n-- content/b/index.fr.md --\n-- content/b/dropped.txt --\n\
         -- content/c/index.md --\n+++\nbuild.publishResources = false\n+++\n-- content/c/index.fr.md --\n\
         -- content/c/unused.txt --\n\
         -- content/d/_index.md --\n+++\ndraft = true\n+++\n-- content/d/untranslated.txt --\n\
         -- content/e/_index.fr.md --\n+++\ndraft = true\n+++\n-- content/e/page.md --\n\
         -- content/e/french.fr.txt --\n-- content/e/ownerless.txt --\n",
    );
    let files = files_under(&site.build().path("public")).into_keys();
    assert_eq!(
        Vec::from_iter(files.filter(|name| name.ends_with(".txt") && name.contains('/'))),
        ["c/unused.txt", "fr/a/own.fr.txt", "fr/e/french.fr.txt", "moved/shared.txt"]
    );
}

#[test]
fn a_page_that_has_a_url_and_no_html_gives_only_its_terms() {
    let site = Site::new("-- hugo.toml --\n-- content/kept.md --\n");
    for (tag, key, has_page) in [
        ("data", "outputs: [json]", true),
        ("elsewhere", "build: {render: link}", true),
        ("never", "build: {render: never}", false),
        ("headless", "headless: true", false),
        ("draft", "draft: true", false),
    ] {
        site.write("content/a.md", format!("---\ntitle: unwritten\ntags: [{tag}]\n{key}\n---\nunwritten\n"));
        assert_eq!(site.build().has(&format!("public/tags/{tag}/index.html")), has_page, "{key}");
        assert_eq!(holding(&site, "unwritten"), [""; 0], "{key}");
    }
}

#[test]
fn a_page_whose_layout_forwards_does_so_and_keeps_its_text_back() {
    let site = Site::new(
        "-- hugo.toml --\ndisableKinds = ['section']\n-- layouts/moved/single.html --\n\
         <meta http-equiv=\"Refresh\" content=\"0; url='{{ .Params.To }}'\" />\n\
         -- content/a.md --\n---\ntype: moved\nto: https://example.org/a\n---\nStale words.\n\
         -- content/moved/b.md --\n---\nto: /c/\n---\nStale words.\n\
         -- content/c.md --\n---\nto: https://example.org/c\n---\nFresh words.\n",
    );
    assert_eq!(holding(site.build(), "Stale"), [""; 0]);
    assert!(site.read("public/a/index.html").contains("content=\"0; url=https://example.org/a\""));
    assert!(site.read("public/moved/b/index.html").contains("content=\"0; url=/c/\""));
    assert!(!site.page("c/index.html").shows("Fresh words.").html.contains("url="));

    site.write("old/a/index.html", "<meta http-equiv=refresh content='0; url=https://example.org/a'>");
    site.write("old/moved/b/index.html", "<meta http-equiv=refresh content='0; url=https://example.org/b'>");
    site.write("old/c/index.html", "<p>Fresh words.");
    let run = site.run(&["compare", "old", "--format", "json"]);
    assert_eq!(
        Vec::from_iter(run.diagnostics().iter().map(|it| it.place())),
        ["content/moved/b.md:1 extra-file"]
    );
}

#[test]
fn a_front_page_whose_text_is_in_its_layout_is_reported() {
    let site =
        Site::new("-- hugo.toml --\n-- content/a.md --\n-- layouts/index.html --\n<p>{{ .Title }}</p>\n");
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.write("layouts/index.html", "<h1>{{ .Title }}</h1>\n<p class=lead>An assembler for all.</p>\n");
    assert_eq!(site.diagnostic_places(), ["layouts/index.html:2 unsupported"]);
}

#[test]
fn a_diagram_that_only_hugo_draws_is_reported_and_shown_as_text() {
    let site = Site::new("-- hugo.toml --\n-- content/a.md --\nFlow:\n\n```goat\n.-.\n```\n");
    assert_eq!(site.diagnostic_places(), ["content/a.md:3 unsupported"]);
    assert_eq!(site.build().page("a/index.html").listings, [".-."]);
}

#[test]
fn what_goldmark_takes_for_a_table_is_one() {
    let site = Site::new(
        "-- hugo.toml --\nmarkup.goldmark.renderer.unsafe = true\n-- content/a.md --\n\
         | Pin |\n|---|---|\n| 1 | Reset |\n\n{{< youtube abc >}}\n<br>\n| A | B |\n|---|---|\n| 0 | 1 |\n",
    );
    let page = site.build().page("a/index.html");
    assert_eq!(["table", "th", "td"].map(|tag| page.count(tag)), [2, 4, 4]);
}

#[test]
fn a_section_is_published_only_if_hugo_could_find_a_layout_for_it() {
    for (settings, layout, is_published) in [
        ("", "_default/single.html", false),
        ("", "_default/list.html", true),
        ("", "all.html", true),
        ("", "guide/guide.html", true),
        ("theme = 'absent'", "_default/single.html", true),
    ] {
        let site =
            Site::new("-- content/guide/_index.md --\nNotes to self.\n-- content/guide/a.md --\nText\n");
        site.write("hugo.toml", format!("baseURL = 'https://example.org/'\n{settings}\n"));
        ["page.html", layout]
            .iter()
            .for_each(|name| site.write(&format!("layouts/{name}"), "{{ .Content }}"));
        assert!(site.build().has("public/guide/a/index.html"));
        assert_eq!(!holding(&site, "Notes to self").is_empty(), is_published, "{layout}");
    }
}

#[test]
fn the_template_of_an_inline_shortcode_is_not_published() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a.md --\n\
         Above {{< staff.inline >}}{{ if hugo.IsServer }}secret{{ end }}{{< /staff.inline >}} below\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:1 unknown-macro"]);
    assert_eq!(holding(site.build(), "secret"), [""; 0]);
}
