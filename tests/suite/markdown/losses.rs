//! Markdown that a parser would lose or misread in silence.

use crate::support::{Page, Site};

fn site(markdown: &str) -> Site {
    Site::new(&format!("-- a.md --\n{markdown}"))
}

fn page(markdown: &str) -> Page {
    let site = site(markdown);
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("a.html")
}

fn hrefs(page: &Page) -> Vec<&str> {
    let main = page.html.split_once("<main").unwrap().1.split_once("</main>").unwrap().0;
    main.split("<a href=\"")
        .skip(1)
        .map(|rest| rest.split('"').next().unwrap())
        .filter(|url| url.contains(':'))
        .collect()
}

#[test]
fn a_bare_url_runs_to_the_next_space_whatever_marks_it_holds() {
    for url in [
        "https://example.org/lit/__init__.py",
        "https://example.org/*/a*b",
        "https://example.org/$a$/b",
        "https://example.org/?q[0]=1",
        "https://example.org/größe/寄存器",
        "https://example.org/wiki/C_(language)",
        "ftp://example.org/~a~/b",
    ] {
        let page = page(&format!("See {url}. And **{url}**, or ({url})。\n\n|{url}|b|\n|-|-|\n"));
        assert_eq!(hrefs(&page), [url; 4]);
        assert_eq!(
            [page.count("strong"), page.count("em"), page.count("math"), page.count("th")],
            [1, 0, 0, 2],
            "{url}"
        );
    }
}

#[test]
fn www_names_and_mail_addresses_are_linked() {
    let page = page(
        "At www.example.org/abi, or first_last+x@example.org. Not pkg@v1.2.3, `a@example.org` or awww.x.y.\n",
    );
    assert_eq!(hrefs(&page), ["http://www.example.org/abi", "mailto:first_last+x@example.org"]);
    page.shows("At www.example.org/abi, or first_last+x@example.org. Not pkg@v1.2.3");
}

#[test]
fn what_is_never_closed_swallows_neither_the_page_nor_its_diagnostics() {
    for opening in
        ["<script src=\"https://example.org/a.js\">", "<style media=print>", "<textarea rows=2>", "<!-- so"]
    {
        let site = site(&format!("# A\n\n{opening}\n\nLater *words*, [gone](gone.md).\n"));
        assert_eq!(site.diagnostic_places(), ["a.md:3 syntax", "a.md:5 undefined-link"], "{opening}");
        site.run(&["build"]);
        site.page("a.html").shows(opening).shows("Later words");
    }
    let site = site("<details>\n\nOne\n\n<details>\n\nTwo\n\n</details>\n\nSee <script>, not `</script>`.\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 syntax", "a.md:11 syntax"]);
    assert_eq!(site.build().page("a.html").shows("See <script>, not").count("details"), 1);
    assert_eq!(self::site("<!-- one\n\nText\n\n<!-- two -->\n").diagnostic_places(), ["a.md:1 syntax"]);
}

#[test]
fn a_fence_that_is_left_open_is_reported_where_it_opens() {
    assert_eq!(site("# A\n\n```c\nint x;\n\n## B\n").diagnostic_places(), ["a.md:3 syntax"]);
    let included = site("{{#include _b.md}}\n\n## C\n\n```\n\n-- _b.md --\n## B\n\n```c\nint x;\n");
    assert_eq!(included.diagnostic_places(), ["_b.md:3 syntax"]);
    page("> ```\n> quoted\n\n- ~~~~\n  ~~~\n  ~~~~~\n").shows("quoted");
}

#[test]
fn a_placeholder_is_text_wherever_it_stands() {
    let page = page(
        "<objfile>\nis *read*.\n\n- <section>: a name\n\n<div>\nld -o <output> <a>\n</div>\n\n<script> is one.\n",
    );
    page.shows("<objfile> is read.")
        .shows("<section>: a name")
        .shows("ld -o <output> <a>")
        .shows("<script> is one.");
    assert_eq!(page.count("em"), 1);
}

#[test]
fn a_cell_past_the_header_is_reported() {
    assert_eq!(
        site("| a | b |\n|-|-|\n| `x\\|y` | z | |\n| short |\n| `x|y` | lost |\n").diagnostic_places(),
        ["a.md:5 syntax"]
    );
}

#[test]
fn variables_are_no_formulas_and_a_display_formula_keeps_its_lines() {
    let page = page(
        "${A_B}-${C_D}, $(CC)/$(LD), $HOME/${X}, $n$(one).\n\n$$\na\n=\nb\n$$\n\n> - $$ S\n>   + A\n>   - P $$\n",
    );
    page.shows("${A_B}-${C_D}, $(CC)/$(LD), $HOME/${X},").lacks("$$");
    assert_eq!([page.count("math"), page.count("h1"), page.count("li")], [3, 1, 1]);
}

#[test]
fn a_heading_keeps_its_id_and_takes_its_words_from_its_text() {
    let page = page(
        "## Relaxing {#relax .wide data-since=2.41}\n## $x_i$ idx\n## Use <abbr title=\"x > y\">GT</abbr>\n",
    );
    page.has_id("relax").has_id("x_i-idx").has_id("use-gt").lacks("{#");
    assert!(page.html.contains("data-since=\"2.41\""));
}

#[test]
fn front_matter_of_comments_is_front_matter_and_a_heading_between_rules_is_not() {
    assert_eq!(page("---\n# weight: 20\n---\n\n# A\n").lacks("weight").count("hr"), 0);
    assert_eq!(page("---\n# The linker\n---\n").shows("The linker").count("hr"), 2);
}

#[test]
fn a_named_footnote_needs_its_text_and_a_pattern_does_not() {
    let site = site("Shortened.[^relaxation]\n\nMatch [^aeiou], x[^a-zA-Z_] or y[^abcd]+.\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 undefined-footnote"]);
}

#[test]
fn links_in_svg_are_checked_and_a_dead_candidate_leaves_its_srcset_whole() {
    let site = site(
        "<svg><a xlink:href=\"gone.md\"><image href=\"gone.png\"/></a></svg>\n\n\
         <img src=\"b.png\" srcset=\"lost.png 1x, b.png 2x\">\n-- b.png --\n",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["a.md:1 undefined-link", "a.md:1 undefined-link", "a.md:3 undefined-link"]
    );
    site.run(&["build"]);
    assert!(site.page("a.html").html.contains("srcset=\"lost.png 1x, b.png 2x\" data-fault"));
}

#[test]
fn the_summary_titles_a_page_that_has_no_title_and_reports_a_line_that_is_no_link() {
    let site = Site::new(
        "-- SUMMARY.md --\n# Summary\n\n# Part one {#one}\n\n- [Vectors](a.md)\n- [Maps](b.md)\n- [Host tools](c d.md)\n\
         -- a.md --\n## Storing lists\n-- b.md --\n## Maps\n",
    );
    assert_eq!(site.diagnostic_places(), ["SUMMARY.md:7 syntax"]);
    let (a, b) = (site.build().page("a.html"), site.page("b.html"));
    assert!(a.html.contains("<title>Vectors") && a.html.contains(">Part one<"));
    a.shows("Vectors Storing lists");
    assert_eq!([b.has_id("maps").count("h1"), b.count("h2")], [1, 0]);
}

#[test]
fn a_tab_after_a_closing_fence_changes_nothing() {
    let site = Site::new("-- a.md --\n```sh\nld\t\n``` \t\n\n## After\n");
    assert_eq!(site.build().page("a.html").has_id("after").listings, ["ld\t"]);
}

#[test]
fn the_only_details_of_a_page_is_reported_if_it_is_left_open() {
    for opening in ["<details>", "<details open><summary>More</summary>"] {
        assert_eq!(site(&format!("# A\n\n{opening}\n\nWords.\n")).diagnostic_places(), ["a.md:3 syntax"]);
    }
}

#[test]
fn an_include_repeats_the_marks_of_its_containers_and_not_those_of_its_code() {
    let page =
        page("> ```\n> > {{#include b.txt}}\n> ```\n\n    - {{#include b.txt}}\n-- b.txt --\none\ntwo\n");
    assert_eq!(page.listings, ["> one\ntwo", "- one\ntwo"]);
}
