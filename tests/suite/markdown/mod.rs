//! Markdown as toolchains write it.

mod dialects;
mod every_dialect;
mod losses;
mod myst;

use crate::support::{Page, Site};

fn page(markdown: &str) -> Page {
    Site::new(&format!("-- a.md --\n{markdown}")).build().page("a.html")
}

#[test]
fn heading_ids_follow_github() {
    let page = page(
        "# Flags\n## `-ObjC`\n## `-ObjC++`\n## -ObjC 1\n## Größe und 寄存器\n## Go {#go.mod}\n## Sets {a, b} ##\n",
    );
    assert_eq!(
        page.ids.iter().filter(|id| !id.contains(':')).collect::<Vec<_>>(),
        ["flags", "-objc", "-objc-1", "-objc-1-1", "größe-und-寄存器", "go.mod", "sets-a-b"]
    );
    page.shows("Go Sets {a, b}");
}

#[test]
fn an_anchor_that_takes_a_headings_id_does_not_shift_the_others() {
    let page = page("# A\n<a name=\"notes\"></a>\n\n## Notes\n## Notes\n");
    page.has_id("notes");
    assert!(page.html.find("id=\"notes-2\"") < page.html.find("id=\"notes-1\""));
}

#[test]
fn github_habits() {
    let page = page(
        "# A\n> [!WARNING]\n> Careful.\n\n- [x] done\n\nTerm\n: Meaning ~~old~~\n\n\
         <details><summary>More</summary>\n\nHidden *text*.\n\n</details>\n\n```plantuml\na --> b\n```\n",
    );
    page.shows("Warning Careful.").lacks("[!WARNING]").lacks("[x]");
    assert_eq!([page.count("dd"), page.count("del"), page.count("em"), page.count("input")], [1; 4]);
    assert!(page.html.contains("language-plantuml"));
}

#[test]
fn footnotes_are_numbered_in_order_of_use() {
    page("# A\n[^b]: Second.\n\nOne[^A], two[^b], again[^a].\n\n[^a]: First.\n")
        .shows("One1, two2, again1. First. Second.")
        .links_to("2", "#fn:2")
        .has_id("fnref:1");
}

#[test]
fn footnotes_that_do_not_pair_up_are_reported_and_kept() {
    let site = Site::new("-- a.md --\n# A\nText[^1] and the pattern [^a-z].\n\n[^spare]: Spare words.\n");
    assert_eq!(site.diagnostic_places(), ["a.md:2 undefined-footnote", "a.md:4 unused-footnote"]);
    site.run(&["build"]);
    site.page("a.html").shows("Spare words.");
}

#[test]
fn a_line_that_starts_with_a_colon_is_a_definition_only_before_a_space() {
    let page = page(
        "# A\nMind this:\n:warning: hot\n\n:::note\nBoxed\n:::\n\n- Call\n  ::std::move\n\n> A\n>  :b: c\n\nTerm\n: Meaning\n",
    );
    page.shows("Mind this: :warning: hot :::note Boxed ::: Call ::std::move A :b: c Term Meaning");
    assert_eq!(page.count("dd"), 1);
}

#[test]
fn dollars_are_maths_only_where_github_takes_them_so() {
    let page = page(
        "# A\nSo $x^2$ and $`y`$, but $a0,$a1 and $GOROOT/`pkg`/$GOOS cost $5 or $6.\n\n```math\nz\n```\n",
    );
    assert_eq!(page.count("math"), 3);
    page.shows("but $a0,$a1 and $GOROOT/pkg/$GOOS cost $5 or $6.");
}

#[test]
fn template_syntax_and_placeholders_stay_text() {
    page("# A\nUse {{.Export}}, {% raw %}, Vec<T>, --out <file>, <b>bold</b> and \\{{#include x.md}}.\n")
        .shows("Use {{.Export}}, {% raw %}, Vec<T>, --out <file>, bold and {{#include x.md}}.");
}

#[test]
fn bare_urls_are_links_without_the_sentences_punctuation() {
    page("# A\n(See https://example.org/a_b_(c).) Not <a href=\"#a\">https://example.org/x</a>.\n")
        .links_to("https://example.org/a_b_(c)", "https://example.org/a_b_(c)")
        .links_to("https://example.org/x", "#a");
}

#[test]
fn brackets_within_a_link_leave_it_a_link() {
    page("# A\n[see [note] here](#a), a[i][j] and [optional].\n")
        .links_to("see [note] here", "#a")
        .shows("a[i][j] and [optional].");
}

#[test]
fn an_undefined_label_is_a_warning_and_stays_visible() {
    let site = Site::new("-- a.md --\n# A\nSee [the guide][guide].\n");
    assert_eq!(site.diagnostic_places(), ["a.md:2 undefined-label"]);
    site.build().page("a.html").shows("See [the guide][guide].");
}

#[test]
fn toc_lists_the_sections() {
    let page = page("# A\n\n[TOC]\n\n## One\n#### Deep\n### Less\n## Two\n");
    assert_eq!(
        page.links.iter().map(|link| &*link.1).collect::<Vec<_>>(),
        ["#one", "#deep", "#less", "#two"]
    );
    assert_eq!(page.count("ul"), 2);
}

#[test]
fn the_title_is_the_one_h1_and_stays_text() {
    let site = Site::new(
        "-- a.md --\n---\ntitle: 'vector<marquee> & co'\n---\nBody.\n\
         -- b.md --\n+++\ntitle = \"Short\"\n+++\n# Long title\n-- notes-1.2.md --\nText.\n",
    );
    let first = site.build().page("a.html");
    assert_eq!((&*first.text, first.html.contains("<marquee>")), ("vector<marquee> & co Body.", false));
    assert_eq!(site.page("b.html").text, "Long title");
    assert_eq!(site.page("notes-1.2.html").text, "notes-1.2 Text.");
}

#[test]
fn attributes_come_from_the_command_line_over_site_toml() {
    let site = Site::new(
        "-- site.toml --\n[attributes]\nversion = 1.20\ncc = \"gcc\"\n-- a.md --\n{{#attr version}} {{#attr cc}}\n{{#attr vesion}}\n",
    );
    site.run(&["build", "-a", "cc=clang"]).expect_status(0).says("did you mean `version`?");
    site.page("a.html").shows("1.20 clang {{#attr vesion}}");
}

#[test]
fn windows_files_give_the_same_page() {
    let text = "---\ntitle: T\n---\n## Setup\n\n```asm\n{{#include start.s:body}}\n```\n";
    let built = |save: fn(&str) -> String| {
        let site = Site::new("");
        site.write("site.toml", save("title = \"Acme\"\n"));
        site.write("a.md", save(text));
        site.write("start.s", save("# ANCHOR: body\nnop\nret\n# ANCHOR_END: body\n"));
        site.build().page("a.html")
    };
    let windows = built(|text| format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(windows.listings, ["nop\nret"]);
    assert_eq!(windows.html, built(str::to_owned).html);
}

#[test]
fn random_markdown_never_breaks_the_compiler_or_loses_a_word() {
    let marks = [
        "\n",
        "\n\n",
        "# ",
        "> ",
        "- ",
        "1. ",
        "```\n",
        "`",
        "*",
        "_",
        "[",
        "]",
        "](#)",
        "[^1]",
        "$",
        "|",
        "\n|-|-|\n",
        "{#é}",
        "\\",
        "http://é",
        "\t",
        "\n: ",
        "\n===\n",
        " ",
        "é",
        "{symbol=k}",
        "&amp;",
        "~~",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let site = Site::new("");
    for number in 0..400 {
        let noise: String = (0..30).map(|_| marks[random.usize(..marks.len())]).collect();
        site.write(&format!("{number}.md"), format!("first\n\n{noise}\n\nlast\n"));
    }
    let run = site.run(&["build"]);
    assert!(matches!(run.status, Some(0 | 1)) && !run.stderr.contains("[internal]"), "{}", run.stderr);
    for number in 0..400 {
        site.page(&format!("{number}.html")).shows("first").shows("last");
    }
}

#[test]
fn what_only_looks_like_a_link_is_reported() {
    let site = Site::new(
        "-- index.md --\n[A[^n]](https://a.example/)\n\n[B](https://a.example/b c)\n\n\
         \\[C](https://a.example/) [D\\](https://a.example/) `[E](https://a.example/ e)`\n\n[^n]: Note.\n",
    );
    assert_eq!(site.diagnostic_places(), ["index.md:1 syntax", "index.md:3 syntax"]);
}
