//! Tables.

use super::{assert_html, page, site};

#[test]
fn cells_span_repeat_and_take_styles() {
    let page =
        page("[cols=\"m,>1\",options=\"header,footer\"]\n|===\n|A |B\n.2+|r s|b\n|c\n2+h|wide\n2*e|d\n|===");
    assert_html(
        &page,
        "<td rowspan=\"2\"><code>r</code></td><td class=\"align-right\"><strong>b</strong></td>",
    );
    assert_html(&page, "<th colspan=\"2\">wide</th></tr></tbody><tfoot><tr><td><em>d</em></td>");
    assert_eq!(page.count("thead"), 1);
}

#[test]
fn csv_and_dsv_keep_quoted_separators() {
    let page = page(",===\n\"a, b\",\"say \"\"*c*\"\"\"\n,===\n\n:===\nd\\:e:f\n:===");
    assert_eq!(page.shows("a, b say \"c\" d:e f").count("td"), 4);
}

#[test]
fn a_cell_holds_blocks_and_includes() {
    let site = site("|===\na|* one\n* two\na|\n  literal\na|include::_cell.adoc[]\n|===");
    site.write("_cell.adoc", "[source,c]\n----\na || b\n----\n");
    let page = site.build().page("a.html");
    assert_eq!((page.count("td"), page.count("li")), (3, 2));
    assert_eq!(page.listings, ["literal", "a || b"]);
}

#[test]
fn a_diagnostic_in_a_cell_is_reported_once_at_its_line() {
    assert_eq!(site("|===\na|First.\n\n{nope}\n|===").diagnostic_places(), ["a.adoc:4 undefined-attribute"]);
}

#[test]
fn cells_that_fill_no_row_are_reported() {
    assert_eq!(site("[cols=2]\n|===\n|a |b\n|c\n|===").diagnostic_places(), ["a.adoc:4 syntax"]);
}
