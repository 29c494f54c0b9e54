//! The syntax of reStructuredText.

use super::{assert_has, clean, page_of};
use crate::support::Site;

#[test]
fn titles_take_their_levels_from_the_order_of_styles_and_their_ids_from_docutils() {
    let page = page_of(
        "~~~~~~~~~~~~\n 64-bit ``R_X``\n~~~~~~~~~~~~\n\nUse\n---\n\n~~~\nUse\n~~~\n"
            .replace("~~~~~~~~~~~~", &"~".repeat(16))
            .as_str(),
    );
    assert_has(&page, "<h2 id=\"bit-r-x\">64-bit <code>R_X</code>");
    assert_has(&page, "<h3 id=\"use\">");
    assert_has(&page, "<h2 id=\"use-1\">");
}

#[test]
fn every_kind_of_list_is_read() {
    let page = page_of(
        "* one\n\n  - inner\n* two\n\n(c) third\n(d) fourth\n\ni. first\n#. second\n\nA. Smith wrote\nthis.\n\n\
         term\n   meaning\n\n:Field: value\n   more\n\n-o FILE, --out=FILE  Output.\n\n| verse\n|   indented\n  on\n",
    );
    assert_has(&page, "<li>one<ul><li>inner</li></ul></li><li>two</li>");
    assert_has(
        &page,
        "<ol type=\"a\" start=\"3\"><li>third</li><li>fourth</li></ol><ol type=\"i\"><li>first</li><li>second</li>",
    );
    assert_has(&page, "<p>A. Smith wrote");
    assert_has(&page, "<dt>term</dt><dd>meaning</dd>");
    assert_has(&page, "<dt><code>-o FILE, --out=FILE</code></dt><dd>Output.</dd>");
    page.shows("Field value more");
    assert!(page.html.contains("verse\n  indented on</p>"));
}

#[test]
fn literal_blocks_keep_their_text_and_quotes_their_author() {
    let page = page_of(
        "Run::\n\n\tld *x*\n\t  -o a\n\nOr ::\n\n> quoted\n\n>>> 1 + 1\n2\n\n..\n\n   Words.\n\n   -- Someone\n",
    );
    assert_eq!(page.listings, ["ld *x*\n  -o a", "> quoted", ">>> 1 + 1\n2"]);
    assert_has(&page, "<p>Run:</p>");
    assert_has(&page, "<p>Or</p>");
    assert_has(&page, "<blockquote><p>Words.</p><footer>Someone</footer>");
}

#[test]
fn tables_have_spans_and_count_wide_characters_as_two_columns() {
    let page = page_of(
        "+------+---+\n| 寄存 | b |\n+======+===+\n| tall | c |\n|      +---+\n|      | d |\n+------+---+\n\n\
         ===  ===\n  both\n--------\ne    f\n===  ===\ng    runs on\n     and on\n===  ===\n",
    );
    assert_has(&page, "<th>寄存</th><th>b</th>");
    assert_has(&page, "<td rowspan=\"2\">tall</td><td>c</td></tr><tr><td>d</td>");
    assert_has(&page, "<th colspan=\"2\">both</th></tr><tr><th>e</th><th>f</th></tr></thead>");
    page.shows("g runs on and on");
}

#[test]
fn inline_markup_starts_and_ends_only_at_the_edges_of_words() {
    let page = page_of(r#"2*x*y, "*" and (**b**), ``a\*``, H\ :sub:`2`\ O, \*no*, —*em*— and a_b."#);
    assert_has(
        &page,
        "and (<strong>b</strong>), <code>a\\*</code>, H<sub>2</sub>O, *no*, —<em>em</em>— and a_b.",
    );
    page.shows("2*x*y, \"*\" and");
}

#[test]
fn references_reach_targets_of_every_kind() {
    page_of(
        "Named_, `two  Words`_, `inline <https://c.example/>`_, inline_, anon__, `alias <named_>`_, Later_, here_,\n\
         chained_, https://d.example/a_(b). me@e.example\n\n.. _named: https://a.example/\n   more\n\
         .. _two words: named_\n__ https://b.example/\n\n.. _chained:\n.. _last: https://f.example/\n\n\
         Later\n-----\n\nIt is _`here`.\n",
    )
    .links_to("Named", "https://a.example/more")
    .links_to("two Words", "https://a.example/more")
    .links_to("inline", "https://c.example/")
    .links_to("anon", "https://b.example/")
    .links_to("alias", "https://a.example/more")
    .links_to("Later", "#later")
    .links_to("here", "#here")
    .links_to("chained", "https://f.example/")
    .links_to("me@e.example", "mailto:me@e.example");
}

#[test]
fn footnotes_pair_by_name_or_order_and_citations_hold_across_pages() {
    let site = clean(
        "-- index.rst --\nA [#]_ b [#n]_ c [*]_ d [7]_ [ELF]_.\n\n.. [7] Seven.\n.. [*] Star.\n.. [#n] Named.\n.. [#] Auto.\n\
         -- works.rst --\n.. [ELF] The format.\n",
    );
    site.page("index.html").shows("Auto. Named. Star. Seven.").links_to("[ELF]", "works.html#elf");
}

#[test]
fn substitutions_may_be_defined_after_their_use_and_in_a_later_include() {
    let site = clean(
        "-- index.rst --\n|Name|_ |dash| |late| |copy|\n\n.. |name| replace:: *the* |tool|\n.. |tool| replace:: linker\n\
         .. |dash| unicode:: U+2014\n   :trim:\n.. _name: https://a.example/\n.. include:: <isonum.txt>\n.. include:: defs.inc\n\
         -- defs.inc --\n.. |late| replace:: at last\n",
    );
    site.page("index.html").shows("the linker—at last ©").links_to("the linker", "https://a.example/");
}

#[test]
fn malformed_input_is_an_error_at_its_line_and_its_text_stays() {
    let site = Site::new(
        "-- index.rst --\nA long title\n=====\n\n* item\nunindented\n\nAn *open star and\nnowhere_ and |nothing|.\n\n\
         +---+\n| cell |\n+---+\n\n.. note: one colon\n\n.. include:: part.inc\n\n.. |a| replace:: |a|\n\n|a|\n\
         -- part.inc --\nFine.\n\n\t:nope:`role text`\n",
    );
    let expected = [
        "index.rst:2 syntax",
        "index.rst:5 syntax",
        "index.rst:7 syntax",
        "index.rst:8 undefined-anchor",
        "index.rst:8 undefined-attribute",
        "index.rst:11 syntax",
        "index.rst:14 syntax",
        "index.rst:18 include-cycle",
        "part.inc:3 unknown-macro",
    ];
    assert_eq!(site.diagnostic_places(), expected);
    site.run(&["build"]).expect_status(1);
    site.page("index.html")
        .shows("item unindented An *open star and nowhere and |nothing|.")
        .shows("| cell |")
        .shows("role text");
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_page() {
    let text = "Title\n=====\n\n=  =\na  b\n=  =\n\n.. note::\n\n   Words::\n\n      code\n";
    let site = Site::new("");
    site.write("a.rst", text);
    site.write("b.rst", format!("\u{feff}{}", text.replace('\n', " \r\n")));
    site.build();
    assert_eq!(site.page("a.html").text, site.page("b.html").text);
    assert_eq!(site.page("b.html").listings, ["code"]);
}

#[test]
fn nesting_substitutions_and_includes_have_limits() {
    let site = Site::new("");
    site.write("lists.rst", "- ".repeat(2000) + "deep");
    site.write("notes.rst", ".. note:: ".repeat(2000) + "deep");
    let doubled: String =
        (0..12).map(|n| format!(".. |s{n}| replace:: {}\n", format!("|s{}| ", n + 1).repeat(10))).collect();
    site.write("doubled.rst", format!("|s0|\n\n{doubled}.. |s12| replace:: {}\n", "x".repeat(50_000)));
    site.write("self.rst", ".. include:: self.rst\n");
    let mut diagnostics: Vec<_> = site
        .diagnostics()
        .into_iter()
        .map(|diagnostic| format!("{} {}", diagnostic.file, diagnostic.code))
        .collect();
    diagnostics.dedup();
    assert_eq!(
        diagnostics,
        ["doubled.rst limit", "lists.rst limit", "notes.rst limit", "self.rst include-cycle"]
    );
}

#[test]
fn a_comment_silences_the_next_block_in_either_markup() {
    let site = Site::new(
        "-- site.toml --\ndialects = ['myst']\n[sphinx]\n\
         -- a.rst --\n.. bindery-allow undefined-link\n\n.. note::\n\n   :doc:`gone`\n\n:doc:`gone`\n\
         -- b.md --\n% bindery-allow undefined-link\n{doc}`gone`\n\n{doc}`gone`\n",
    );
    assert_eq!(site.diagnostic_places(), ["a.rst:7 undefined-link", "b.md:4 undefined-link"]);
}
