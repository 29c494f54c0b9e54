//! Directives and roles.

use super::{assert_has, clean, page_of};
use crate::support::Site;

#[test]
fn listings_show_the_part_of_a_file_that_is_asked_for() {
    let site = clean(
        "-- index.rst --\n.. highlight:: c\n\n.. literalinclude:: /src/a.c\n   :start-after: begin\n   :end-before: end\n   :dedent:\n\n\
         .. literalinclude:: src/a.c\n   :lines: 1,4-\n   :caption: The *file*\n   :append: last\n\n\
         .. literalinclude:: src/b.py\n   :pyobject: A.f\n\n.. parsed-literal::\n\n   ld **-o**\n     a.out\n\
         -- src/a.c --\n// begin\n    int x;\n// end\nint y;\n\
         -- src/b.py --\ndef f(): pass\nclass A:\n  @wrap\n  def f(self):\n    pass\n\n  def g(): pass\n",
    );
    let page = site.page("index.html");
    assert_eq!(
        page.listings,
        ["int x;", "// begin\nint y;\nlast", "  @wrap\n  def f(self):\n    pass", "ld -o\n  a.out"]
    );
    assert_has(&page, "<figcaption>The <em>file</em></figcaption>");
    assert_has(&page, "<strong>-o</strong>");
}

#[test]
fn tables_come_from_lists_and_from_csv() {
    let page = page_of(
        ".. list-table:: Sizes\n   :header-rows: 1\n   :widths: 1 3\n\n   * - Type\n     - Bytes\n   * - ``int``\n     - 4\n\n\
         .. csv-table::\n   :header: \"A\", \"B\"\n\n   \"x, \"\"y\"\"\", *z*\n",
    );
    assert_has(&page, "<caption>Sizes</caption><colgroup><col style=\"width:25.0%\">");
    assert_has(&page, "<th>Bytes</th></tr></thead><tbody><tr><td><code>int</code></td><td>4</td>");
    page.shows("A B x, \"y\" z");
    assert_has(&page, "<td><em>z</em></td>");
}

#[test]
fn blocks_are_set_apart_or_left_out_as_asked() {
    let page = page_of(
        ".. note:: First\n   words.\n\n.. versionchanged:: 2.0\n\n   Faster.\n\n.. only:: html and not latex\n\n   Shown\n   -----\n\n\
         .. only:: latex\n\n   Printed.\n\n.. todo:: Later.\n\n.. raw:: html\n\n   <b>bold</b>\n\n.. class:: wide\n\nClassed.\n\n\
         .. tab-set::\n\n   .. tab-item:: Linux\n\n      Penguins.\n\n.. math:: a^2\n   :label: square\n\nSee :eq:`square`.\n",
    );
    page.shows("Note First words. Changed in version 2.0: Faster.")
        .lacks("Printed")
        .lacks("Later")
        .has_id("shown");
    page.links_to("(1)", "#equation-square");
    ["<b>bold</b>", "<p class=\"wide\">Classed.", "data-tab=\"Linux\"", "<msup>"]
        .iter()
        .for_each(|html| assert_has(&page, html));
}

#[test]
fn contents_lists_and_section_numbers_follow_the_sections() {
    let page = page_of(".. sectnum::\n\nOne\n---\n\n.. contents::\n   :local:\n\nInner\n~~~~~\n\nTwo\n---\n");
    page.links_to("1.1. Inner", "#inner").shows("2. Two");
    assert_eq!(page.links.len(), 1);
}

#[test]
fn roles_style_text_and_a_document_may_define_its_own() {
    let page = page_of(
        ".. role:: html(raw)\n   :format: html\n.. role:: red\n.. default-role:: code\n\n\
         :file:`lib{name}.a` :abbr:`ABI (binary interface)` :html:`<br>` :red:`hot` `x` :rfc:`2119` :menuselection:`&File --> Open`\n",
    );
    assert_has(
        &page,
        "<code>lib<em>name</em>.a</code> <abbr title=\"binary interface\">ABI</abbr> <br> <span class=\"red\">hot</span> <code>x</code>",
    );
    page.links_to("RFC 2119", "https://datatracker.ietf.org/doc/html/rfc2119.html").shows("File ‣ Open");
}

#[test]
fn what_is_unknown_is_a_warning_until_the_site_defines_it() {
    let site = Site::new(
        "-- index.rst --\nUse :ghc-flag:`-O` or :bug:`7`.\n\n.. ghc-flag:: -O ⟨n⟩\n   :type: dynamic\n\n   Optimises.\n\n\
         .. shout:: loud\n\n   Body *text*.\n",
    );
    assert_eq!(
        site.diagnostic_places(),
        [
            "index.rst:1 unknown-macro",
            "index.rst:1 unknown-macro",
            "index.rst:3 unknown-macro",
            "index.rst:8 unknown-macro"
        ]
    );
    site.build().page("index.html").shows("-O ⟨n⟩ type dynamic Optimises.").shows("loud Body text.");
    site.write(
        "site.toml",
        "[sphinx]\nsymbol-kinds = ['ghc-flag']\n[components]\nbug = 'Bug **{{ text }}**'\nshout = \"{{ args[0] }}!\\n\\n{{ body }}\"\n",
    );
    assert!(site.diagnostics().is_empty());
    site.build()
        .page("index.html")
        .links_to("-O", "index.html#ghc-flag-O")
        .shows("or Bug 7.")
        .shows("loud! Body text.");
}

#[test]
fn a_directive_that_is_misused_says_so() {
    let site = Site::new(
        "-- index.rst --\n.. code-block:: c\n   :lineno: 3\n\n   x\n\n.. list-table::\n\n   No list.\n\n\
         .. literalinclude:: index.rst\n   :lines: 90\n\n.. image:: gone.png\n\n   Stray.\n",
    );
    let expected = [
        "index.rst:1 syntax",
        "index.rst:6 syntax",
        "index.rst:10 bad-include",
        "index.rst:13 syntax",
        "index.rst:13 undefined-link",
    ];
    assert_eq!(site.diagnostic_places(), expected);
}

#[test]
fn a_python_object_is_listed_whole_and_tabs_are_expanded() {
    let site = clean(
        "-- index.rst --\n.. literalinclude:: a.py\n   :pyobject: f\n   :tab-width: 2\n\n.. literalinclude:: a.py\n   :region: last\n\
         -- a.py --\n@cache(\n1)\nasync def f():\n\ts = \"\"\"\nx\"\"\"\n# note\n\treturn s\n\n# tag::last[]\ny = 1\n# end::last[]\n",
    );
    let listings = ["@cache(\n1)\nasync def f():\n  s = \"\"\"\nx\"\"\"\n# note\n  return s", "y = 1"];
    assert_eq!(site.page("index.html").listings, listings);
    site.write("index.rst", ".. literalinclude:: a.py\n   :lines: 9-12\n");
    assert_eq!(site.diagnostic_places(), ["index.rst:1 syntax"]);
}

#[test]
fn a_shortcode_takes_the_options_of_literalinclude() {
    let site = clean(
        "-- site.toml --\ndialects = ['hugo']\n-- a.md --\n{{< literalinclude \"a.c\" start-after=\"one\" lines=\"1\" >}}\n-- a.c --\none\ntwo\nthree\n",
    );
    assert_eq!(site.page("a.html").listings, ["two"]);
}

#[test]
fn tabs_need_no_blank_lines() {
    let page = page_of(
        ".. tabs::\n   .. tab:: One\n      .. code-block:: sh\n\n         ld\n   .. group-tab:: Two\n      Words.\n",
    );
    assert_eq!(page.shows("One").shows("Two Words.").listings, ["ld"]);
}

#[test]
fn a_listing_with_no_language_is_python_if_it_could_be() {
    let site = clean(
        "-- conf.py --\ncopyright = '1999-%Y, <Us>'\n-- index.rst --\n::\n\n  import a\n\n::\n\n  $ return b\n",
    );
    let html = site.page("index.html").html;
    assert!(html.contains(">import<") && !html.contains(">return<"));
    assert!(html.contains("© 1999, &lt;Us&gt;"));
}

#[test]
fn signatures_fields_and_sessions_are_shown_as_sphinx_shows_them() {
    let site = super::clean(
        "-- conf.py --\nprimary_domain = 'cpp'\n-- index.rst --\nTop\n===\n\n.. py:class:: Sheet()\n\n   :since: 2\n\n\
         .. py:class:: Not a name\n\n.. function:: void cut()\n\n:any:`cut`, :any:`absent`, :code:`\\\\a`\n\n>>> f()  # doctest: +SKIP\n<BLANKLINE>\n1",
    );
    let page = site.page("index.html");
    page.shows("class Sheet Since 2 Not a name").links_to("cut()", "index.html#_CPPv43cutv");
    page.shows("absent, \\a");
    assert_eq!(page.listings, [">>> f()\n\n1"]);
}

#[test]
fn the_types_of_fields_and_attributes_are_links() {
    let page = super::page_of(
        ".. py:class:: Sheet\n\n   .. py:attribute:: size\n      :type: Size\n      :value: 4\n\n   .. py:method:: list()\n\n.. confval:: warp\n   :default: ``1``\n\n.. py:class:: Half\n.. py:class:: Size\n.. py:exception:: Torn\n\
         .. py:function:: cut(a)\n\n   :param a: What.\n   :type a: list of Sheet\n   :raises Torn: Often.\n   :rtype: Half",
    );
    page.shows("size: Size = 4").shows("a (list of Sheet) – What.").lacks("value");
    assert!(page.shows("warp Default 1").links.iter().all(|link| link.0 != "list"));
    for name in ["Size", "Sheet", "Torn", "Half"] {
        page.links_to(name, &format!("index.html#{name}"));
    }
}
