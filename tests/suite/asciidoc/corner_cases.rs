//! Corners of the syntax that are easily read wrongly, and the positions of diagnostics.

use super::{assert_html, page, site};
use crate::support::Site;

#[test]
fn shift_operators_are_no_reference() {
    page("[[r]]\n== R\n\nx << 2 and `y >> 3`, <<<r>>>\n\n<<<\n\n----\na << b\n----")
        .shows("x << 2 and y >> 3, <R> a << b")
        .links_to("R", "#r");
}

#[test]
fn two_hyphens_are_a_dash_only_between_words() {
    page("[[a---b,Here]]\n`i--`; a---b but c--d <<a---b>>").shows("i--; a---b but c—\u{200b}d Here");
}

#[test]
fn an_indented_paragraph_loses_only_the_indentation_that_all_lines_share() {
    assert_eq!(page("Text.\n\n      .--W\n     /\n  --H").listings, ["    .--W\n   /\n--H"]);
}

#[test]
fn a_passthrough_in_a_cell_may_hold_an_escaped_bar() {
    page("|===\n|++*a*\\|b++ |pass:[c\\|d]\n|===").shows("*a*|b c|d");
}

#[test]
fn an_underlined_title_turns_on_the_older_markup() {
    let page = page("T\n=\n\n'em' `*p*` +m+ ``q'' it's \"`c`\" C++\n\n|===\n|'a\\|b'\n|===");
    assert_html(&page, "<em>em</em> <code>*p*</code> <code>m</code> “q” it’s &quot;<code>c</code>&quot;");
    page.shows("C++ a|b");
    assert_eq!(page.count("em"), 2);
}

#[test]
fn comments_may_stand_among_metadata() {
    page("// Why.\n[[here]]\n// More.\n[NOTE]\nText.").has_id("here").shows("Note Text.").lacks("Why");
}

#[test]
fn comments_in_tables_are_not_shown() {
    page("|===\n// Why.\n|a |b\n// More.\n|c |d\n|===").shows("a b c d").lacks("//");
}

#[test]
fn metadata_reaches_over_blank_lines() {
    page("[[t]]\n.Sizes\n\n[cols=2]\n\n|===\n|a\n|b\n|===").has_id("t").shows("Table 1. Sizes a b");
}

#[test]
fn lists_nest_within_terms() {
    let page = page("a::\nb:: one\n* x\n** y\n\n+\nmore\nc:: two");
    assert_html(
        &page,
        "<dl><dt>a</dt><dt>b</dt><dd><p>one</p><ul><li>x<ul><li>y</li></ul></li></ul><p>more</p></dd>",
    );
    page.shows("more c two");
}

#[test]
fn a_first_row_may_wrap() {
    let page = page("|===\n|a\nwrapped |b\n|c |d\n|===");
    assert_eq!((page.count("tr"), page.count("td")), (2, 4));
}

#[test]
fn a_table_in_a_cell_has_its_own_separator() {
    let page = page("[cols=a]\n|===\n|\n!===\n!x !y\n!===\n|===");
    assert_eq!((page.count("table"), page.count("td")), (2, 3));
}

#[test]
fn cols_without_a_closing_quote_is_reported() {
    let site = site("[cols=\"1,1,1]\n|===\n|a |b\n|===");
    assert_eq!(site.diagnostic_places(), ["a.adoc:1 syntax"]);
    site.build().page("a.html").shows("a b");
}

#[test]
fn an_attribute_may_hold_a_reference() {
    page(":see: <<r,there>>\n\n[[r]]\n{see}").links_to("there", "#r");
}

#[test]
fn an_attribute_may_end_with_an_at_sign() {
    page(":user: git@\n\n{user}host").shows("git@host");
}

#[test]
fn a_concealed_term_has_levels() {
    page("(((tools, linker)))Text.\n\n[index]\n== Index").shows("T tools linker: Start");
}

#[test]
fn references_in_a_passthrough_with_macros_are_checked() {
    assert_eq!(site("pass:m[xref:gone[text\\]]").diagnostic_places(), ["a.adoc:1 undefined-anchor"]);
}

#[test]
fn not_every_line_in_brackets_ends_a_paragraph() {
    assert_eq!(page("one\n[ two ]\nthree").shows("one [ two ] three").count("p"), 1);
}

#[test]
fn a_verbatim_open_block_holds_no_blocks() {
    assert_eq!(page("[source,c]\n--\n*p*\n\n* q\n--").listings, ["*p*\n\n* q"]);
}

#[test]
fn a_listings_first_line_is_no_term() {
    assert_eq!(page("[source,haskell]\nid :: a -> a").listings, ["id :: a -> a"]);
}

#[test]
fn text_before_a_tables_first_cell_is_reported_and_shown() {
    let site = site("|===\nlost\n|kept\n|===");
    assert_eq!(site.diagnostic_places(), ["a.adoc:2 syntax"]);
    site.build().page("a.html").shows("lost kept");
}

#[test]
fn an_article_may_have_parts_and_skip_levels() {
    page("= Title\n\n== One\n\n= Two\n\n==== Deep").has_id("_two").has_id("_deep");
}

#[test]
fn positions_are_right_after_a_partial_include() {
    let site =
        Site::new("-- a.adoc --\ninclude::_b.adoc[lines=3..4]\n<<x>>\n-- _b.adoc --\n1\n2\n3\n<<y>>\n");
    assert_eq!(site.diagnostic_places(), ["_b.adoc:4 undefined-anchor", "a.adoc:2 undefined-anchor"]);
}

#[test]
fn positions_are_right_after_an_escape_in_a_cell() {
    let diagnostic = &site("|===\n|a\\|b\nand <<gone>>\n|===").diagnostics()[0];
    assert_eq!((diagnostic.line, diagnostic.column), (3, 5));
}

#[test]
fn a_diagnostic_is_placed_at_its_own_use_of_a_name() {
    let text = ":v: a long value\n\n* gone {v} {counter:n} <<gone>>\n\n> gone\n> {v} <<gone>>\n\n\
                [cols=a]\n|===\n|. gone \\| {nope}\n|===";
    let places: Vec<_> =
        site(text).diagnostics().iter().map(|diagnostic| (diagnostic.line, diagnostic.column)).collect();
    assert_eq!(places, [(3, 24), (6, 7), (10, 12)]);
}

#[test]
fn a_listing_that_a_chapter_leaves_open_is_reported_there_and_spares_the_next() {
    let site = Site::new(
        "-- a.adoc --\n= A\n\ninclude::_one.adoc[]\n\ninclude::_two.adoc[]\n\
         -- _one.adoc --\n== One\n\n----\nopen\n-- _two.adoc --\n== Two\n\n----\nclosed\n----\n",
    );
    assert_eq!(site.diagnostic_places(), ["_one.adoc:3 syntax"]);
    assert_eq!(site.build().page("a.html").has_id("_two").listings, ["open", "closed"]);
}

#[test]
fn a_listing_that_the_next_one_closes_is_reported_where_it_opens() {
    let listing = "[source,c]\n----\nint a;\n----\n\n";
    let text = format!("{listing}----\nopen\n\nText.\n\n{listing}{listing}");
    assert_eq!(site(&text).diagnostic_places(), ["a.adoc:6 syntax"]);
}

#[test]
fn a_file_may_open_a_block_for_its_includer() {
    let site = site("include::_open.adoc[]\ncode\n----");
    site.write("_open.adoc", "[source,c]\n----\n");
    assert_eq!(site.diagnostic_places(), [""; 0]);
    assert_eq!(site.build().page("a.html").listings, ["code"]);
}

#[test]
fn spans_whose_marks_cross_nest() {
    assert_html(&page("*a _b* c_"), "<strong>a <em>b</em></strong> c");
}

/// The first is as in Asciidoctor's later versions.
#[test]
fn a_passthrough_may_lie_within_a_code_span_but_not_across_two() {
    page("`+{a}+/b/+{c}+`, `+1` or `2+` and `+d+e+`").shows("{a}/b/{c}, +1 or 2+ and d+e");
}

#[test]
fn an_attribute_may_hold_a_reference_around_passed_markup() {
    let page = page(
        "= A\n:name: pass:q[`warp`]\n:see: <<warp,the {name} & more>>\n\nRead {see}.\n\n[[warp]]\n== Warp",
    );
    page.links_to("the warp & more", "#warp").lacks("<<");
    assert_html(&page, "<code>warp</code>");
}

#[test]
fn the_name_of_a_man_page_is_shown_as_typed() {
    page("= loom--run(1)\n:doctype: manpage\n:what: a <loom>\n\n== NAME\n\nloom--run - start {what}... *now*\n\n== NOTES\n\na--b")
        .shows("loom--run - start a <loom>... *now*")
        .shows("a—");
}

#[test]
fn a_stray_quotation_mark_ends_a_url() {
    page("https://a.example/b#c\"[text]").links_to("text", "https://a.example/b#c");
}
