use crate::support::Site;

#[test]
fn a_markdown_comment_covers_its_line_or_the_next_block() {
    let site = Site::new(
        "-- a.md --
[a](1.md) <!-- bindery-allow undefined-link -->
[b](2.md)

<!-- bindery-allow undefined-link, undefined-anchor: written at release time -->
[c](3.md)
[d](#gone)

[e](4.md)

<!-- bindery-allow undefined-anchor -->

[f](5.md)

<!-- bindery-allow undefined-link -->
- [g](6.md)

- [h](7.md)
",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["a.md:2 undefined-link", "a.md:8 undefined-link", "a.md:12 undefined-link"]
    );
}

#[test]
fn an_asciidoc_comment_covers_the_next_block() {
    let site = Site::new(
        "-- a.adoc --
= A

// bindery-allow undefined-anchor: in the next edition
<<one>>
<<two>>

<<three>>

// bindery-allow undefined-anchor
.Title
====
<<four>>

<<five>>
====

<<six>>
",
    );
    assert_eq!(site.diagnostic_places(), ["a.adoc:7 undefined-anchor", "a.adoc:17 undefined-anchor"]);
}

#[test]
fn a_comment_that_is_shown_as_code_silences_nothing() {
    let site = Site::new(
        "-- a.md --\n`<!-- bindery-allow undefined-link -->` [a](1.md)
-- b.adoc --\n----\n// bindery-allow undefined-anchor\n----\n<<gone>>\n",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:1 undefined-link", "b.adoc:4 undefined-anchor"]);
}

#[test]
fn a_comment_at_an_include_covers_what_is_included() {
    let site = Site::new(
        "-- a.md --\n<!-- bindery-allow undefined-link -->\n\n{{#include _part.md}}\n\n[b](2.md)\n-- _part.md --\n[a](1.md)\n",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:5 undefined-link"]);
}

#[test]
fn a_misspelt_code_is_reported_and_silences_nothing() {
    let site = Site::new("-- a.md --\n[a](1.md) <!-- bindery-allow undefined-lnk -->\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 undefined-link", "a.md:1 unknown-code"]);
    assert_eq!(site.diagnostics()[1].help.as_deref(), Some("did you mean `undefined-link`?"));
}

#[test]
fn a_build_is_silenced_too() {
    let site = Site::new("");
    site.write("a.md", "\u{feff}<!-- bindery-allow undefined-link -->\r\n[a](1.md)\r\n");
    site.build();
}

#[test]
fn an_asciidoc_comment_counts_after_a_line_that_only_looks_like_a_fence() {
    let site = Site::new("-- a.adoc --\n````\n\n// bindery-allow undefined-anchor\n<<one>>\n\n<<two>>\n");
    assert_eq!(site.diagnostic_places(), ["a.adoc:6 undefined-anchor"]);
}

#[test]
fn a_comment_covers_the_block_after_other_comments_and_no_further() {
    let site = Site::new(
        "-- a.md --
<!-- bindery-allow undefined-link -->

<!-- Another comment. -->

## [a](1.md)
[b](2.md)

> <!-- bindery-allow undefined-link -->
> [c](3.md)
>
> [d](4.md)

<!-- bindery-allow missing-include -->
```c
int x;

{{#include gone.c}}
```

{{#include gone.md}}
",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["a.md:6 undefined-link", "a.md:11 undefined-link", "a.md:20 missing-include"]
    );
}

#[test]
fn an_asciidoc_comment_counts_in_a_header_a_paragraph_a_table_and_before_a_listing() {
    let site = Site::new(
        "-- site.toml --\n[check]\norphan-page = 'error'\n-- index.md --\n-- a.adoc --
// bindery-allow orphan-page
= A

<<one>>
// bindery-allow undefined-anchor
<<two>>

|===
// bindery-allow undefined-anchor
|<<three>>

|<<four>>
|===

// bindery-allow missing-include
[source,c]
----
int x;

include::gone.c[]
----
",
    );
    assert_eq!(site.diagnostic_places(), ["a.adoc:4 undefined-anchor", "a.adoc:12 undefined-anchor"]);
}

#[test]
fn a_comment_counts_in_the_summary() {
    let site =
        Site::new("-- SUMMARY.md --\n- [A](a.md) <!-- bindery-allow undefined-link -->\n- [B](b.md)\n");
    assert_eq!(site.diagnostic_places(), ["SUMMARY.md:2 undefined-link"]);
}

#[test]
fn a_restructuredtext_comment_covers_the_next_block_with_what_is_indented_under_it() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nT\n=\n\n.. bindery-allow undefined-link\n\n\
         .. note::\n\n   :doc:`one`\n\n   :doc:`two`\n\n:doc:`three`\n",
    );
    assert_eq!(site.diagnostic_places(), ["index.rst:12 undefined-link"]);
}
