//! One test for each fault of asciidoc-parser 0.31.2 that Bindery works around, named for the fault.

use super::{assert_html, page, site};
use crate::support::Site;

#[test]
fn it_takes_shift_operators_for_a_reference() {
    page("[[r]]\n== R\n\nx << 2 and `y >> 3`, <<<r>>>\n\n<<<\n\n----\na << b\n----")
        .shows("x << 2 and y >> 3, <R> a << b")
        .links_to("R", "#r");
}

#[test]
fn it_makes_a_dash_where_no_word_follows() {
    page("[[a---b,Here]]\n`i--`; a---b but c--d <<a---b>>").shows("i--; a---b but c—\u{200b}d Here");
}

#[test]
fn it_takes_the_first_lines_indentation_off_every_line() {
    assert_eq!(page("Text.\n\n      .--W\n     /\n  --H").listings, ["    .--W\n   /\n--H"]);
}

#[test]
fn it_finds_no_passthrough_in_a_cell_with_an_escape() {
    page("|===\n|++*a*\\|b++ |pass:[c\\|d]\n|===").shows("*a*|b c|d");
}

#[test]
fn it_has_no_compat_mode() {
    let page = page("T\n=\n\n'em' `*p*` +m+ ``q'' it's \"`c`\" C++\n\n|===\n|'a\\|b'\n|===");
    assert_html(&page, "<em>em</em> <code>*p*</code> <code>m</code> “q” it’s &quot;<code>c</code>&quot;");
    page.shows("C++ a|b");
    assert_eq!(page.count("em"), 2);
}

#[test]
fn it_takes_a_comment_before_block_attributes_for_a_paragraph() {
    page("// Why.\n[[here]]\n// More.\n[NOTE]\nText.").has_id("here").shows("Note Text.").lacks("Why");
}

#[test]
fn it_keeps_comments_in_tables() {
    page("|===\n// Why.\n|a |b\n// More.\n|c |d\n|===").shows("a b c d").lacks("//");
}

#[test]
fn it_parts_a_block_from_metadata_above_a_blank_line() {
    page("[[t]]\n.Sizes\n\n[cols=2]\n\n|===\n|a\n|b\n|===").has_id("t").shows("Table 1. Sizes a b");
}

#[test]
fn it_nests_lists_wrongly_and_loses_terms() {
    let page = page("a::\nb:: one\n* x\n** y\n\n+\nmore\nc:: two");
    assert_html(
        &page,
        "<dl><dt>a</dt><dt>b</dt><dd><p>one</p><ul><li>x<ul><li>y</li></ul></li></ul><p>more</p></dd>",
    );
    page.shows("more c two");
}

#[test]
fn it_counts_only_one_line_of_a_first_row() {
    let page = page("|===\n|a\nwrapped |b\n|c |d\n|===");
    assert_eq!((page.count("tr"), page.count("td")), (2, 4));
}

#[test]
fn it_cannot_tell_that_a_table_lies_in_a_cell() {
    let page = page("[cols=a]\n|===\n|\n!===\n!x !y\n!===\n|===");
    assert_eq!((page.count("table"), page.count("td")), (2, 3));
}

#[test]
fn it_misreads_cols_without_a_closing_quote() {
    let site = site("[cols=\"1,1,1]\n|===\n|a |b\n|===");
    assert_eq!(site.fault_places(), ["a.adoc:1 syntax"]);
    site.build().page("a.html").shows("a b");
}

#[test]
fn it_finds_no_short_reference_in_an_attributes_value() {
    page(":see: <<r,there>>\n\n[[r]]\n{see}").links_to("there", "#r");
}

#[test]
fn it_takes_a_final_at_sign_for_a_modifier() {
    page(":user: git@\n\n{user}host").shows("git@host");
}

#[test]
fn it_drops_the_levels_of_a_concealed_term() {
    page("(((tools, linker)))Text.\n\n[index]\n== Index").shows("T tools linker: Start");
}

#[test]
fn it_makes_unchecked_html_of_a_passthrough_with_macros() {
    assert_eq!(site("pass:m[xref:gone[text\\]]").fault_places(), ["a.adoc:1 undefined-anchor"]);
}

#[test]
fn it_ends_a_paragraph_at_any_line_in_brackets() {
    assert_eq!(page("one\n[ two ]\nthree").shows("one [ two ] three").count("p"), 1);
}

#[test]
fn it_reads_blocks_in_a_verbatim_open_block() {
    assert_eq!(page("[source,c]\n--\n*p*\n\n* q\n--").listings, ["*p*\n\n* q"]);
}

#[test]
fn it_takes_a_listings_first_line_for_a_term() {
    assert_eq!(page("[source,haskell]\nid :: a -> a").listings, ["id :: a -> a"]);
}

#[test]
fn it_shows_nothing_of_a_table_whose_first_line_starts_no_cell() {
    let site = site("|===\nlost\n|kept\n|===");
    assert_eq!(site.fault_places(), ["a.adoc:2 syntax"]);
    site.build().page("a.html").shows("lost kept");
}

#[test]
fn it_knows_no_parts() {
    page("= Title\n\n== One\n\n= Two\n\n==== Deep").has_id("_two").has_id("_deep");
}

#[test]
fn its_lines_are_wrong_after_a_partial_include() {
    let site =
        Site::new("-- a.adoc --\ninclude::_b.adoc[lines=3..4]\n<<x>>\n-- _b.adoc --\n1\n2\n3\n<<y>>\n");
    assert_eq!(site.fault_places(), ["_b.adoc:4 undefined-anchor", "a.adoc:2 undefined-anchor"]);
}

#[test]
fn it_gives_the_place_of_a_whole_cell_to_each_node_in_it() {
    let fault = &site("|===\n|a\\|b\nand <<gone>>\n|===").faults()[0];
    assert_eq!((fault.line, fault.column), (3, 5));
}
