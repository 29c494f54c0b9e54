//! `bindery compare`

use crate::support::Site;

const SOURCE: &str = "\
-- content/index.md --
# Assembler

## Sections

Each section has [flags](flags.md#alloc) and a [type](https://example.org/types).

Padding is 1.5 times the alignment.

![Layout](layout.svg)

```c
int pad = a + b;
```

## Symbols

A symbol names one address.
-- content/flags.md --
# Flags

## Alloc

It takes up memory.
-- content/layout.svg --
<svg>layout</svg>
-- old/_images/layout1.svg --
<svg>layout</svg>
-- old/flags.html --
<main><h1>Flags</h1><section id=alloc><span id=id7></span><h2>Alloc</h2><p>It takes up memory.</section></main>
";

const OLD: &str = r##"<!doctype html><title>Manual</title><link rel=next href=flags.html>
<nav><a href=flags.html>Flags</a></nav><script>let a = "<p>"</script><main><p>Edit this page</p>
<article><h1>Assembler</h1><h2 id=sections>Sections <a href="#sections">#</a></h2>
<p>Each section has <a href="/flags.html#id7">flags</a> and a <a href="https://example.org/types">type</a>.
<p>Padding is 1.5 times the alignment.<p><img src=_images/layout1.svg>
<pre><span class=linenos>1</span><span class=kt>int</span> pad <span class=o>=</span> a + b;</pre>
<h2 id=symbols>Symbols</h2><dl><dt>A symbol<dd>names one address.</dl></article></main><footer>Theme</footer>"##;

fn moved() -> Site {
    let site = Site::new(SOURCE);
    site.write("old/index.html", OLD);
    site
}

/// The place, code and severity of each difference.
fn differences(site: &Site) -> Vec<String> {
    let run = site.run(&["compare", "old", "--format", "json"]);
    let found: Vec<_> =
        run.diagnostics().iter().map(|it| format!("{} {}", it.place(), it.severity)).collect();
    run.expect_status(i32::from(!found.is_empty()));
    found
}

fn replace(site: &Site, file: &str, from: &str, to: &str) {
    assert!(site.read(file).contains(from), "{from}");
    site.write(file, site.read(file).replacen(from, to, 1));
}

#[test]
fn the_same_content_in_other_markup_is_no_difference() {
    let run = moved().run(&["compare", "old"]).expect_status(0).says("Differences: 0 silent, 0 announced");
    run.says("100.0% of 11 passages").says("100.0% of 2 links").says("100.0% of 1 images");
}

#[test]
fn each_loss_is_reported_alone_at_its_source() {
    let padding = "Padding is 1.5 times the alignment.";
    for (from, to, expected) in [
        ("1.5", "15", "7 lost-text"),
        (padding, "<!-- Padding is 1.5 times the alignment. -->", "7 lost-text"),
        (padding, "Padding is \\*\\*1.5\\*\\* times the alignment.", "7 shown-markup"),
        ("a + b;", "a + b", "11 lost-text"),
        ("```c", "```text", "11 lost-highlighting"),
        ("flags.md#alloc", "flags.md", "5 lost-link"),
        ("[type](https://example.org/types)", "type", "5 lost-link"),
        ("![Layout](layout.svg)", "<!-- layout1.svg -->", "9 lost-image"),
        ("## Symbols", "## Symbols {#names}", "15 lost-id"),
        ("## Symbols", "Our plans are secret.\n\n## Symbols", "15 extra-text"),
    ] {
        let site = moved();
        replace(&site, "content/index.md", from, to);
        assert_eq!(differences(&site), [format!("content/index.md:{expected} error")], "{to}");
    }
}

#[test]
fn order_counts_within_a_page_and_between_pages() {
    let site = moved();
    replace(&site, "content/index.md", "Padding is 1.5 times the alignment.", "");
    replace(&site, "content/index.md", "address.", "address.\n\nPadding is 1.5 times the alignment.");
    replace(&site, "old/flags.html", "<main>", "<a rel=next href=./>Next</a><main>");
    let expected = ["content/flags.md:1 changed-order error", "content/index.md:19 changed-order error"];
    assert_eq!(differences(&site), expected);
}

#[test]
fn pages_and_files_that_one_side_lacks_are_named() {
    let site = moved();
    site.write("old/gone.html", "<main><p>Relaxation shortens jumps.</p></main>");
    site.write("old/search.html", "<main><p>Search</p></main>");
    site.write("content/plans.md", "# Draft\n");
    site.write("content/notes.txt", "private");
    let expected =
        ["content/notes.txt:1 extra-file", "content/plans.md:1 extra-file", "site.toml:1 lost-page"];
    assert_eq!(differences(&site), expected.map(|place| format!("{place} error")));
    site.run(&["compare", "old"]).says("66.6% of 3 pages").says("91.6% of 12 passages (1 silent");
}

#[test]
fn a_page_at_another_url_is_lost_until_it_has_a_redirect() {
    let site = moved();
    std::fs::rename(site.path("content/flags.md"), site.path("content/bits.md")).unwrap();
    replace(&site, "content/index.md", "flags.md", "bits.md");
    assert_eq!(differences(&site), ["content/bits.md:1 lost-page error"]);
    site.run(&["compare", "old"]).says(r#"add `"flags.html" = "bits.html"`"#);
    site.write("site.toml", "[redirects]\n\"flags.html\" = \"bits.html\"\n");
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn a_difference_that_check_announces_is_told_from_a_silent_one_beside_it() {
    let site = Site::new(
        "-- content/index.rst --\nTimes\n=====\n\n.. timing:: bus\n\n   clk high\n\nRead first.\n\nOne cycle.\n\
         -- old/index.html --\n<h1>Times</h1><img src=https://example.org/bus.svg><p>Read first.<p>Two cycles.\n",
    );
    let mut found = differences(&site);
    found.sort();
    let expected = ["10 lost-text error", "4 lost-image warning", "4 shown-markup warning"];
    found.dedup();
    assert_eq!(found, expected.map(|it| format!("content/index.rst:{it}")));
    site.run(&["compare", "old"]).says("announced by `unknown-macro`").says("1 silent, 3 announced");
}

#[test]
fn a_hook_announces_only_the_differences_that_its_source_shows() {
    let site = Site::new(
        "-- mkdocs.yml --\nhooks: [pin.py]\n-- pin.py --\nAPI = 'https://example.org/api/'\n\
         -- docs/index.md --\n# Calls\n\nSee [open](https://example.org/api/open).\n\n\
         See [shut](https://example.org/abi/shut).\n\nOne cycle.\n\
         -- old/index.html --\n<h1>Calls</h1><p>See <a href=https://example.org/api/v2/open>open</a>.\
         <p>See <a href=https://example.org/abi/v2/shut>shut</a>.<p>Two cycles.\n",
    );
    let expected = ["3 lost-link warning", "5 lost-link error", "7 lost-text error"];
    assert_eq!(differences(&site), expected.map(|it| format!("docs/index.md:{it}")));
    site.run(&["compare", "old"]).says("announced by `unsupported` at mkdocs.yml:1");
}

#[test]
fn a_book_is_held_against_a_single_page() {
    let site = Site::new(
        "-- content/index.adoc --\n= Guide\n:doctype: book\n\n== One\n\nSee <<_two>>.\n\n== Two\n\nIt ends.\n\
         -- old/index.html --\n<div id=header><h1>Guide</h1><div id=toc class=toc><a href=#_one>One</a></div></div>\
         <div id=content><h2 id=_one>One</h2><p>See <a href=#_two>Two</a>.<h2 id=_two>Two</h2><p>It ends.</div>\
         <div id=footer>Last updated today</div>\n",
    );
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "old/index.html", "It ends.", "It never ends.");
    assert_eq!(differences(&site), ["content/index.adoc:10 lost-text error"]);
}

#[test]
fn a_baseline_accepts_known_differences_and_no_others() {
    let site = moved();
    replace(&site, "content/index.md", "1.5", "2");
    site.run(&["compare", "old", "--write-baseline", "known"]).expect_status(0);
    site.run(&["compare", "old", "--baseline", "known"]).expect_status(0);
    replace(&site, "content/index.md", "Each section", "No section");
    site.run(&["compare", "old", "--baseline", "known"]).expect_status(1).says("No section");
}

#[test]
fn the_page_of_differences_keeps_old_text_as_text_and_replaces_only_itself() {
    let site = moved();
    replace(&site, "old/index.html", "Padding is", "Padding &lt;script&gt; is");
    for _ in 0..2 {
        site.run(&["compare", "old", "--out", "old/differences.html"]).expect_status(1).says("1 silent");
    }
    let page = site.read("old/differences.html");
    assert!(page.contains("&lt;script&gt;") && page.contains("<del>") && !page.contains("<script"), "{page}");
    let before = site.read("old/flags.html");
    site.run(&["compare", "old", "--out", "old/flags.html"]).expect_status(2).says("would be overwritten");
    assert_eq!(site.read("old/flags.html"), before);
}

#[test]
fn a_folder_with_no_pages_is_refused() {
    for folder in ["content", "absent", "old/index.html"] {
        moved().run(&["compare", folder]).expect_status(2).says("no folder of HTML pages");
    }
}

#[test]
fn what_generators_add_around_an_authors_words_is_no_difference() {
    for (file, source, old) in [
        (
            "md",
            "A[^n].\n\n[^n]: Note.",
            "<p>A<sup class=footnote-reference><a href=#n>1</a></sup>.</p>\
          <ol class=footnote-definition><li id=footnote-n>Note. <a href=#fr-n-1>↩</a> <a href=#fr-n-2>↩2</a></ol>",
        ),
        (
            "adoc",
            "----\nret; // <1>\n----\n<1> Ends.",
            "<pre>ret; // <b class=conum>(1)</b></pre><ol><li>Ends.</ol>",
        ),
        ("adoc", "* [x] Done", "<ul class=checklist><li><p>&#10003; Done</ul>"),
        ("rst", "Use\n---", "<section id=use><h2><a href=#id2 role=doc-backlink>Use</a></h2></section>"),
    ] {
        let title = match file {
            "md" => "# Top",
            "adoc" => "= Top",
            _ => "Top\n===",
        };
        let site = Site::new(&format!("-- content/index.{file} --\n{title}\n\n{source}"));
        site.write("old/index.html", format!("<main><h1>Top</h1>{old}</main>"));
        assert_eq!(differences(&site), [""; 0], "{source}");
    }
}

#[test]
fn a_list_of_subpages_is_the_themes_but_a_link_in_the_text_is_not() {
    let site = Site::new(
        "-- content/index.md --\n# Top\n-- content/ld/index.md --\n# Linker\n\nSee maps.\n-- content/ld/maps.md --\n# Maps\n\
         -- old/index.html --\n<h1>Top</h1>\n-- old/ld/maps.html --\n<h1>Maps</h1>\n\
         -- old/ld/index.html --\n<h1>Linker</h1><p>See maps.<ul><li><a href=maps.html>Maps</a></ul>\n",
    );
    assert_eq!(differences(&site), [""; 0]);
    site.write("old/ld/index.html", "<h1>Linker</h1><p>See <a href=maps.html>maps</a>.");
    assert_eq!(differences(&site), ["content/ld/index.md:3 lost-link error"]);
}

#[test]
fn what_the_old_theme_puts_on_every_page_is_reported_once() {
    let site = Site::new("");
    for name in ["index", "a", "b", "c", "d", "e"] {
        site.write(&format!("content/{name}.md"), format!("# Page {name}\n\nFirst.\n\nLast.\n"));
        let within = "Subscribe to hear of each new release of these tools.";
        let below = "Was this page helpful to you, or did you miss something in it?";
        site.write(
            &format!("old/{name}.html"),
            format!("<h1>Page {name}</h1><p>First.<p>{within}<p>Last.<p>{below}"),
        );
    }
    site.run(&["compare", "old"])
        .expect_status(1)
        .says("this is so on 6 pages")
        .says("1 silent, 0 announced, 1 of the theme");
}

#[test]
fn a_man_pages_title_and_an_authors_own_refresh_are_no_difference() {
    let refresh = r#"<meta http-equiv="refresh" content="0; url=https://example.org/">"#;
    let site =
        Site::new(&format!("-- content/index.adoc --\n= ld(1)\n\n++++\n{refresh}\n++++\n\nIt has moved.\n"));
    let old =
        format!("<body class=manpage><h1>ld(1) Manual Page</h1><div>{refresh}<p>It has <a href=#>moved</a>.");
    site.write("old/index.html", old);
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn materials_tabs_icons_and_spaced_urls_are_no_difference() {
    let site = Site::new(
        "-- mkdocs.yml --\nmarkdown_extensions: [pymdownx.emoji]\n\
         -- docs/index.md --\n# Hosts\n\n=== \"One\"\n\n    Run the first of the tools.\n\n\
         === \"Two\"\n\n=== \"Three\"\n\n:material-check: It passes all tests.\n\n[Ask](mailto:a@example.org?subject=a b)\n\
         -- old/index.html --\n<h1>Hosts</h1><label>One</label><label>Two</label><label>Three</label>\
         <p>Run the first of the tools.<p><span class=twemoji><svg></svg></span> It passes all tests.\
         <p><a href='mailto:a@example.org?subject=a b'>Ask</a>\n",
    );
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "old/index.html", "passes all", "passes no");
    assert_eq!(differences(&site), ["docs/index.md:11 lost-text error"]);
}

#[test]
fn binderys_own_output_differs_only_where_the_source_has_changed() {
    let site = Site::new(
        "-- site.toml --\n[redirects]\n\"usage.html\" = \"guide/use.html\"\n\n\
         [[symbols]]\nname = \"ld\"\nkind = \"help\"\npath = \"help\"\nprogram = \"ld\"\npages = \"ld\"\n\
         -- help/main.txt --\nUsage: ld [options]\nOptions:\n  -o FILE, --output FILE   Set the output file\n\
         -- content/index.md --\n# Linker\n\
         -- content/guide/use.md --\n# Use\n\n```sh\nld --output a\n```\n\nA page has $2^{12}$ bytes on most hosts.\n\n\
         ## Notes[^1]\n\nStart at [the top](../index.md).\n\n[^1]: They are few.\n",
    );
    site.run(&["build", "--out", "old"]).expect_status(0);
    assert!(site.read("old/ld/index.html").contains("Mentioned in"));
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "content/guide/use.md", "most hosts", "all hosts");
    assert_eq!(differences(&site), ["content/guide/use.md:7 lost-text error"]);
    replace(&site, "content/guide/use.md", "../index.md", "../ld/index.html");
    assert_eq!(differences(&site)[1..], ["content/guide/use.md:11 lost-link error"]);
}

#[test]
fn markup_that_only_the_old_page_showed_is_no_loss_unless_words_are_gone() {
    let site = Site::new(
        "-- content/index.md --\n# Flags\n\nIt takes:\n1. a name\n2. a size\n\nIt is \\<= 4.\n\nSee [Sizes](#flags) first.\n\
         -- old/index.html --\n<h1>Flags</h1><p>It takes:\n1. a name\n2. a size<p>It is \\&lt;= 4.\
         <p>See <a href=#flags>flags.adoc#sizes</a> first.\n",
    );
    assert_eq!(
        differences(&site),
        [3, 7, 9].map(|line| format!("content/index.md:{line} mended-markup warning"))
    );
    site.run(&["compare", "old"]).says("0 silent, 0 announced, 3 mended").says("100.0% of 4 passages");
    replace(&site, "content/index.md", "2. a size\n", "");
    replace(&site, "content/index.md", "first", "last");
    site.run(&["compare", "old"]).says("1 mended").says("50.0% of 4 passages");
}

#[test]
fn what_themes_add_or_shorten_within_the_content_is_no_difference() {
    let site = moved();
    replace(
        &site,
        "old/index.html",
        "<p>Edit this page</p>",
        "<h1>Assembler</h1><a href=flags.html>Next</a>",
    );
    replace(&site, "old/index.html", "<pre>", "<pre><a id=__codelineno-0-1 href=#__codelineno-0-1></a>");
    replace(
        &site,
        "old/index.html",
        "<img src=_images/layout1.svg>",
        "<a href=_images/layout1.svg><img src=_images/layout1.svg></a>",
    );
    site.write("old/layout.svg", site.read("content/layout.svg"));
    replace(&site, "old/flags.html", "<h1>Flags</h1>", "<h1>Flags</h1><h2>Flags <a href=#flags>🔗</a></h2>");
    replace(&site, "content/index.md", "Padding is", "<https://github.com/a/b> is");
    replace(
        &site,
        "old/index.html",
        "Padding is",
        "<a class='github reference' href=https://github.com/a/b>a/b</a> is",
    );
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn the_buttons_of_tabs_are_their_labels() {
    let site = Site::new(
        "-- content/index.rst --\nA\n=\n\n.. tabs::\n\n   .. tab:: Unix\n\n      Make.\n\n   .. tab:: Windows\n\n      Build.\n\
         -- old/index.html --\n<h1>A</h1><div role=tablist><button role=tab id=tab-0-0>Unix</button><button role=tab>Windows</button>\
         <button>Copy</button></div><div id=panel-0-0>Make.</div><div>Build.</div><img class=toggler src=minus.png>\n",
    );
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn a_guessed_language_is_announced_and_a_swallowed_word_is_mended() {
    let site = Site::new(
        "-- hugo.toml --\n[markup.highlight]\nguessSyntax = true\n[markup.goldmark.renderer]\nunsafe = true\n\
         -- content/_index.md --\n# Types\n\nIt returns a List<int> here.\n\n```\nint a;\n```\n\
         -- old/index.html --\n<h1>Types</h1><p>It returns a List<int> here.<pre><span class=k>int</span> a<span class=p>;</pre>\n",
    );
    let expected = ["3 mended-markup warning", "5 lost-highlighting warning"];
    assert_eq!(differences(&site), expected.map(|it| format!("content/_index.md:{it}")));
}

#[test]
fn a_front_page_that_its_layout_fills_is_announced() {
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/index.html --\n{{ readFile \"content/_intro.txt\" | markdownify }}\n\
         -- content/_index.md --\n# Start\n-- old/index.html --\n<h1>Start</h1><p>It links fast.\n",
    );
    site.run(&["compare", "old"]).says("0 silent, 1 announced").says("layouts/index.html:1");
}

#[test]
fn a_layout_that_gathers_data_announces_the_losses_of_its_page_alone() {
    let site = Site::new(
        "-- hugo.toml --\ntheme = 't'\n-- themes/t/layouts/_default/list.html --\n{{ .Content }}\n\
         -- themes/t/layouts/_default/passes.html --\n{{ partial \"menu\" . }}\n{{ partial \"grid.html\" . }}\n\
         -- themes/t/layouts/partials/menu.html --\n{{ range .Site.Data.menu }}{{ end }}\n\
         -- themes/t/layouts/partials/grid.html --\n{{ partial \"grid\" . }}{{ range .Site.Data.passes }}{{ end }}\n\
         -- content/_index.md --\n# Start\n\nRead on.\n-- content/passes.md --\n# Passes\n\nThere are two.\n\
         -- old/index.html --\n<h1>Start</h1><p>Read on.<p>Gone.\n\
         -- old/passes/index.html --\n<h1>Passes</h1><p>There are two.<p>Inlining\n",
    );
    site.run(&["compare", "old"]).says("1 silent, 1 announced").says("_default/passes.html:2");
}

#[test]
fn a_layout_announces_what_it_sets_around_the_text_of_its_pages() {
    let site = Site::new(
        "-- hugo.toml --\ntheme = 't'\n-- themes/t/layouts/_default/single.html --\n{{ .Content }}\n\
         -- themes/t/layouts/ops/single.html --\n<code>{{ .Params.header }}</code>{{ .Content }}\n",
    );
    for name in ["ops/add", "guide/start"] {
        site.write(
            &format!("content/{name}.md"),
            "---\nheader: add.h\n---\n# Title\n\nFirst.\n\nSecond.\n\n<!-- Dropped words -->\n",
        );
        site.write(
            &format!("old/{name}/index.html"),
            "<h1>Title</h1><p>add.h<p>First.<p>Between<p>Second.<p>Dropped words<p>See also",
        );
    }
    site.write("site.toml", "import = 'hugo.toml'\ncheck.omitted-html = 'off'\n");
    let run = site.run(&["compare", "old", "--format", "json"]);
    let announced = run.diagnostics().into_iter().filter(|it| it.severity == "warning");
    assert_eq!(
        Vec::from_iter(announced.map(|it| it.place())),
        ["content/ops/add.md:6 lost-text", "content/ops/add.md:10 lost-text"]
    );

    site.write("themes/t/theme.toml", "");
    site.run(&["compare", "old"]).says(" 0 announced");
}

#[test]
fn what_lies_around_a_themes_content_element_is_the_themes_unless_it_is_one_pages_own() {
    let site = Site::new("");
    for name in ["index", "a", "b"] {
        site.write(&format!("content/{name}.md"), format!("# Page {name}\n\nText of {name}.\n"));
        let (above, below) =
            ("<div><a href=a.html>Guide</a><img src=menu.svg></div>", format!("<p>Changed by {name}"));
        site.write(
            &format!("old/{name}.html"),
            format!("{above}<h1>Page {name}</h1><div class=body><p>Text of {name}.</div>{below}"),
        );
    }
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "old/a.html", "a.</div>", "a.<p>Last.</div>");
    replace(&site, "old/b.html", "<h1>", "<img src=cover.png><h1>");
    assert_eq!(differences(&site), ["content/a.md:3 lost-text error", "content/b.md:1 lost-image error"]);
}

#[test]
fn an_unknown_shortcode_announces_what_differs_in_its_body_alone() {
    let site = Site::new(
        "-- site.toml --\ndialects = ['hugo']\n-- content/index.md --\n# A\n\n{{< run >}}\nmake all\n{{< /run >}}\n\nThen wait.\n\nDone.\n\
         -- old/index.html --\n<h1>A</h1><p id=run>make all<p>Then wait.<p id=done>Done.",
    );
    assert_eq!(
        differences(&site),
        ["content/index.md:4 lost-id warning", "content/index.md:9 lost-id error"]
    );
}

#[test]
fn a_plugin_that_is_not_run_announces_the_placeholders_that_are_left() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: M\nplugins: [macros]\n-- docs/index.md --\n# A\n\nGet the linker in version {{ v }} now.\n\nIt is very fast.\n\
         -- old/index.html --\n<h1>A</h1><p>Get the linker in version 2 now.<p>It is not very fast.",
    );
    assert_eq!(
        differences(&site),
        ["docs/index.md:3 shown-markup warning", "docs/index.md:5 lost-text error"]
    );
}

#[test]
fn a_warning_in_the_last_listing_or_just_above_an_id_announces() {
    let site = Site::new(
        "-- site.toml --\ndialects = ['hugo']\n-- content/index.md --\n# A\n\n{{< ribbon >}}\n\nRun:\n\n```\n{{< prompt >}}make\n```\n\
         -- old/index.html --\n<h1>A</h1><div id=ribbon></div><p>Run:<pre>$ make</pre>",
    );
    site.run(&["compare", "old"]).says("0 silent, 2 announced");
}

#[test]
fn a_link_to_an_id_whose_loss_is_announced_is_announced_too() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. toctree::\n\n   use\n-- use.rst --\nUse\n===\n\n.. argparse::\n\
         -- old/index.html --\n<h1>Top</h1><li><a href=use.html>Use</a><li><a href=use.html#flags>Flags</a>\n\
         -- old/use.html --\n<h1>Use</h1><h2 id=flags>Flags</h2>",
    );
    site.run(&["compare", "old"]).says("Differences: 0 silent");
    site.write("use.rst", "Use\n===\n");
    site.run(&["compare", "old"]).says("4 silent, 0 announced");
}

#[test]
fn a_deep_list_of_pages_a_picture_that_links_to_itself_and_a_shown_marker_are_no_differences() {
    let site = Site::new(
        "-- content/index.md --\n# Top\n\n[![](<a b.svg>)](<a b.svg>)\n\n```\n{{#include a.txt}}\n```\n\
         -- content/a.txt --\n// ANCHOR: one\nlet the code go on\n// ANCHOR_END: one\n-- content/a b.svg --\n\
         -- content/as/index.md --\n# As\n-- content/as/x86/index.md --\n# X86\n-- content/as/x86/flags.md --\n# Flags\n\
         -- old/index.html --\n<h1>Top</h1><a href='a b.svg'><img src=a%20b.svg></a>\
         <pre>// ANCHOR: one\nlet the code go on\n// ANCHOR_END: one</pre>\n-- old/a b.svg --\n-- old/a.txt --\n\
         -- old/as/index.html --\n<h1>As</h1><li>X86<li><a href=x86/flags.html>Flags</a>\n\
         -- old/as/x86/index.html --\n<h1>X86</h1>\n-- old/as/x86/flags.html --\n<h1>Flags</h1>",
    );
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn a_listings_title_counts_only_if_an_author_gave_it() {
    let site = Site::new(
        "-- content/index.md --\n# A\n\n```\nmake\n```\n\
         -- old/index.html --\n<h1>A</h1><div><span class=filename>Text Only</span><pre>make</pre></div>",
    );
    assert_eq!(differences(&site), [""; 0]);
    site.write("content/index.md", "# A\n\n<!-- Text Only -->\n\n```\nmake\n```\n");
    assert_eq!(differences(&site), ["content/index.md:3 lost-text error"]);
}

#[test]
fn a_few_words_at_the_edge_of_several_pages_are_the_themes_unless_a_source_holds_them() {
    let site = Site::new("");
    for (name, minutes) in [("index", 1), ("a", 2), ("b", 30)] {
        site.write(&format!("content/{name}.md"), format!("# Page {name}\n\nText of {name}.\n"));
        let above = format!("<p>{minutes} minutes, <a href=https://a.example/{name}>edit</a>");
        site.write(
            &format!("old/{name}.html"),
            format!("<h1>Page {name}</h1>{above}<p>Text of {name}.<p>Beta"),
        );
    }
    site.run(&["compare", "old"]).says("0 silent, 0 announced, 2 of the theme").says("`Beta`");
    site.write("site.toml", "description = 'Beta'");
    site.run(&["compare", "old"]).says("3 silent, 0 announced, 1 of the theme");
}

#[test]
fn cards_for_subpages_are_the_themes_list_with_its_descriptions() {
    let site = Site::new(
        "-- site.toml --\nmarkdown.lead = true\n-- content/index.md --\n# Top\n-- content/ld/index.md --\n# Linker\n\
         -- content/ld/maps.md --\n---\ndescription: What `-M` prints\n---\n# Maps\n\
         -- old/index.html --\n<h1>Top</h1>\n-- old/ld/maps.html --\n<h1>Maps</h1><p>What -M prints\n\
         -- old/ld/index.html --\n<h1>Linker</h1><a href=maps.html><h3>Maps</h3>What -M prints</a>\n",
    );
    assert_eq!(differences(&site), [""; 0]);
    assert!(site.build().page("ld/index.html").html.contains(">Maps</a><p>What -M prints</p>"));
}

#[test]
fn a_shortcode_that_ours_stands_in_for_announces_its_calls_alone() {
    let site = Site::new(
        "-- hugo.toml --\ntitle = 'A'\n-- layouts/shortcodes/card.html --\n{{ .Get \"title\" }} {{ .Get \"size\" }}\n\
         -- content/_index.md --\n# A\n\n{{< card title=\"Maps\" size=\"small\" >}}\n\nThen wait.\n\nDone.\n\
         -- old/index.html --\n<h1>A</h1><p>Maps<p>small<p>Then wait.<p>Gone.<p>Done.",
    );
    let severities = differences(&site).into_iter().map(|it| it.split_once(' ').unwrap().1.to_owned());
    assert_eq!(Vec::from_iter(severities), ["lost-text warning", "lost-text error"]);
}

#[test]
fn a_dash_that_asciidoctor_put_in_a_url_is_mended() {
    let site = Site::new(
        "-- content/index.adoc --\n= A\n\nSee https://a.example/#x--y[this].\n\
         -- old/index.html --\n<h1>A</h1><p>See <a href='https://a.example/#x&#8212;&#8203;y'>this</a>.",
    );
    assert_eq!(differences(&site), ["content/index.adoc:3 mended-markup warning"]);
}

#[test]
fn a_site_that_lay_in_a_folder_of_the_old_output_is_pointed_to() {
    let site = Site::new(
        "-- content/index.md --\n# Top\n\nThe linker joins object files into one program.\n\
         -- old/ld/index.html --\n<h1>Top</h1><p>The linker joins object files into one program.",
    );
    site.run(&["compare", "old"]).says("published as `ld/`, compare that folder");
}

#[test]
fn a_quotation_mark_that_the_old_link_took_in_is_mended() {
    let site = Site::new(
        "-- content/index.md --\n# A\n\nSee \"https://a.example/x\".\n\
         -- old/index.html --\n<h1>A</h1><p>See \"<a href='https://a.example/x%22'>https://a.example/x\"</a>.",
    );
    assert_eq!(differences(&site), ["content/index.md:3 mended-markup warning"]);
}

#[test]
fn an_alias_is_kept_in_any_form_and_announced_where_a_page_takes_its_place() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a.md --\n---\naliases: [/b/, /c/]\n---\n# A\n\nIs a < b?\n-- content/c.md --\n\
         -- old/a/index.html --\n<h1>A</h1><p>Is a &lt; b?\n\
         -- old/b/index.html --\n<link rel=canonical href=/a/><script>location = '/a/'</script>\n\
         -- old/c/index.html --\n<meta http-equiv=refresh content='0; url=/a/'>\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:2 unsupported"]);
    site.run(&["compare", "old"]).says("publishes `c/index.html`").says(" 0 silent");
}

#[test]
fn a_plugin_announces_the_links_and_captions_that_no_author_wrote() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\nplugins: [glossary]\ntheme: {language: de}\n-- docs/a.svg --\n-- old/a.svg --\n\
         -- docs/index.md --\n# A\n\nA stub jumps.\n\n![The layout](a.svg)\n\n!!! note\n    Mind it.\n\nEnd.\n\
         -- old/index.html --\n<h1>A</h1><p>A <a href=https://a.example/stub>stub</a> jumps.\
         <figure><img src=a.svg><figcaption>The layout</figcaption></figure><p>Note<p>Mind it.<p>Gone.<p>End.",
    );
    site.run(&["compare", "old"]).says("1 silent, 2 announced").says("error[lost-text]: the text `Gone.`");
}

#[test]
fn a_missing_source_announces_the_loss_of_its_page() {
    let site = Site::new(
        "-- content/index.md --\n# A\n\n[TOC]\n\n[Flags](gen/flags.md)\n\
         -- old/index.html --\n<h1>A</h1><p>[TOC]<p><a href=gen/flags.html>Flags</a>\n\
         -- old/gen/flags.html --\n<h1>Flags</h1>\n-- old/gen/ops.html --\n<h1>Ops</h1>\n",
    );
    site.run(&["compare", "old"])
        .says("warning[lost-page]: the page `gen/flags.html`")
        .says("error[lost-page]: the page `gen/ops.html`")
        .says("Differences: 1 silent");
}

#[test]
fn the_titles_of_other_pages_below_the_content_are_the_themes() {
    let site = Site::new("");
    for (name, others) in [("index", "Page a"), ("a", "Page index</a><a>Page b"), ("b", "Page a")] {
        site.write(&format!("content/{name}.md"), format!("# Page {name}\n\nText.\n"));
        site.write(
            &format!("old/{name}.html"),
            format!("<h1>Page {name}</h1><p>Text.<div><a>{others}</a></div>"),
        );
    }
    site.run(&["compare", "old"]).says("0 silent, 0 announced, 1 of the theme");
}

#[test]
fn an_authors_own_coloured_html_is_still_highlighted() {
    let html = "<div class=highlight><pre><span class=k>int</span> <span class=mi>1</span></pre></div>";
    let site =
        Site::new(&format!("-- content/index.md --\n# A\n\n{html}\n-- old/index.html --\n<h1>A</h1>{html}"));
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "content/index.md", "class=highlight", "class=other");
    assert_eq!(differences(&site), ["content/index.md:3 lost-highlighting error"]);
}

#[test]
fn a_permalink_beside_a_heading_is_no_link_of_the_authors() {
    let site = Site::new(
        "-- content/index.md --\n# A\n\n## B\n\
         -- old/index.html --\n<h1>A</h1><div><h2 id=b>B</h2><a class=page__anchor href=#b><svg></svg></a></div>",
    );
    assert_eq!(differences(&site), [""; 0]);
}

#[test]
fn a_render_hook_announces_what_it_adds_to_its_own_kind_of_markup() {
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/_markup/render-image.html --\n-- static/a.svg --\n-- old/a.svg --\n\
         -- content/_index.md --\n# A\n\n![](/a.svg)\n\nFirst.\n\nSecond.\n\nThird.\n\
         -- old/index.html --\n<h1>A</h1><img src=a.svg><div id=zoom></div><p>First.<p>Second.<p id=other>Third.",
    );
    site.run(&["compare", "old"]).says("1 silent, 1 announced").says("error[lost-id]: the id `other`");
}

#[test]
fn the_start_of_a_post_on_the_page_that_lists_it_is_no_loss() {
    let text = "The linker now relaxes calls, which makes most programs smaller.";
    let site = Site::new(&format!(
        "-- content/news/index.md --\n# News\n-- content/news/a.md --\n# A\n\n{text} More.\n\
         -- old/news/a.html --\n<h1>A</h1><p>{text} More.\n-- old/news/index.html --\n<h1>News</h1><p>{text} …"
    ));
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "old/news/index.html", "The linker", "The loader");
    assert_eq!(differences(&site), ["content/news/index.md:1 lost-text error"]);
}

#[test]
fn a_pages_own_template_announces_what_lies_around_its_text() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\ntheme: {custom_dir: own}\n-- own/home.html --\n\
         -- docs/index.md --\n---\ntemplate: home.html\n---\n# A\n\nText.\n-- old/index.html --\n<h1>A</h1><p>Text.<p>Try it",
    );
    assert_eq!(site.diagnostic_places(), ["docs/index.md:2 unsupported"]);
    site.run(&["compare", "old"]).says("0 silent, 1 announced");
}

#[test]
fn a_list_of_the_pages_below_may_name_them_in_other_words() {
    let site = Site::new(
        "-- content/api/index.md --\n# API\n\nText.\n-- content/api/c.md --\n# The C interface\n\
         -- old/api/c.html --\n<h1>The C interface</h1>\n-- old/api/index.html --\n<h1>API</h1><p>Text.<li><a href=c.html>Cee</a>",
    );
    assert_eq!(differences(&site), [""; 0]);
    replace(&site, "old/api/index.html", "<p>Text.", "<p><a href=c.html>See this</a><p>Text.");
    assert!(!differences(&site).is_empty());
}

#[test]
fn foreign_markup_announces_the_indented_lines_below_it() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- docs/index.md --\n# A\n\n+++ 1.2.0\n\n    It has `--relax` now.\n\nIt is fast.\n\
         -- old/index.html --\n<h1>A</h1><p>Added in 1.2.0<p>It has <code>--relax</code> now.<p>It is very fast.",
    );
    assert_eq!(site.diagnostic_places(), ["docs/index.md:3 foreign-syntax"]);
    site.run(&["compare", "old"]).says("1 silent, 2 announced");
}

#[test]
fn a_link_that_missed_the_sites_folder_is_mended_and_a_players_fallback_is_no_text() {
    let site = Site::new(
        "-- site.toml --\nbase-url = 'https://a.example/ld/'\n-- content/b.md --\n# B\n-- old/b.html --\n<h1>B</h1>\n\
         -- content/index.md --\n# A\n\nSee [it](/b.html).\n\
         -- old/index.html --\n<h1>A</h1><p>See <a href=/b.html>it</a>.<div><video>No player</video></div>",
    );
    assert_eq!(differences(&site), ["content/index.md:3 mended-markup warning"]);
}

#[test]
fn a_themes_menu_is_not_compared_but_a_passage_that_names_a_menu_is() {
    let site = Site::new(
        "-- content/index.md --\n# A\n\nFirst.\n\nLast.\n\
         -- old/index.html --\n<h1>A</h1><p>First.<ul role=menu><li>Copy page</ul><p><b class=menu>File</b> saves.<p>Last.",
    );
    site.run(&["compare", "old"]).says("Differences: 1 silent").says("`File saves.` is lost");
}

#[test]
fn a_preprocessor_and_a_transform_announce_the_links_that_they_make() {
    let old = "-- old/index.html --\n<h1>A</h1><p>See <a href=https://a.example/stub>stub</a>.\n";
    for files in [
        "-- book.toml --\n[preprocessor.terms]\n-- src/SUMMARY.md --\n[A](index.md)\n-- src/index.md --\n# A\n\nSee stub.\n",
        "-- conf.py --\nURL = 'https://a.example/stub'\ndef setup(app):\n    app.add_transform(T)\n\
         -- index.rst --\nA\n=\n\nSee stub.\n",
    ] {
        Site::new(&format!("{files}{old}")).run(&["compare", "old"]).says("0 silent, 1 announced");
    }
}
