//! Labels, symbols, lists of pages and numbers, which hold across a site.

use std::io::Read;

use super::clean;
use crate::support::Site;

#[test]
fn a_page_in_any_markup_links_to_a_label() {
    let site = clean(
        "-- site.toml --\n[sphinx]\n-- index.rst --\n:ref:`Link_Relax`, :ref:`that <use>`, :doc:`/a/ld`, :any:`use`, :download:`a/x.ld`\n\
         -- a/x.ld --\n-- a/ld.rst --\nThe linker\n==========\n\n.. _link_relax:\n\nRelaxation\n----------\n\n.. _use:\n\nUse\n---\n\
         -- b.md --\n[](#link_relax)\n-- c.adoc --\n<<link_relax>>\n",
    );
    let page = site.page("index.html");
    page.links_to("Relaxation", "a/ld.html#link-relax")
        .links_to("that", "a/ld.html#use")
        .links_to("Use", "a/ld.html#use");
    page.links_to("The linker", "a/ld.html").links_to("a/x.ld", "a/x.ld");
    site.page("a/ld.html").has_id("use").has_id("relaxation");
    site.page("b.html").links_to("Relaxation", "a/ld.html#link-relax");
    site.page("c.html").links_to("Relaxation", "a/ld.html#link-relax");
}

#[test]
fn a_name_that_is_undefined_or_defined_twice_is_an_error() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\n:ref:`relx`\n:option:`-q`\n:term:`zone`\n:doc:`gone`\n:c:func:`printf`\n\n.. _relax:\n\nA.\n\n\
         .. toctree::\n   :glob:\n\n   missing\n   none/*\n-- z.rst --\n.. _relax:\n\nB.\n",
    );
    let expected = [
        "index.rst:1 undefined-anchor",
        "index.rst:2 undefined-symbol",
        "index.rst:3 undefined-symbol",
        "index.rst:4 undefined-link",
        "index.rst:14 undefined-link",
        "index.rst:15 syntax",
        "z.rst:1 duplicate-id",
    ];
    assert_eq!(site.diagnostic_places(), expected);
    assert_eq!(site.diagnostics()[0].help.as_deref(), Some("did you mean `relax`?"));
}

#[test]
fn objects_are_symbols_with_the_ids_of_sphinx() {
    let site = clean(
        "-- conf.py --\n-- index.rst --\n:option:`ld --output=a` :envvar:`LD_PATH` :term:`Red Zone` :token:`g:expr` :c:func:`lk_open`\n\
         :c:member:`lk.size` :cpp:func:`lk::File::get` :py:meth:`~lk.File.read` :meth:`.read` :mod:`lk`\n\
         -- api.rst --\n.. _api:\n\nAPI\n===\n\n.. program:: ld\n.. option:: -o FILE, --output=FILE\n.. envvar:: LD_PATH\n.. glossary::\n\n   red zone\n      Bytes.\n\n\
         .. productionlist:: g\n   expr: `expr` \"+\"\n\n.. c:function:: int lk_open(const char *name)\n.. c:struct:: lk\n\n   .. c:member:: int size\n\n\
         .. cpp:namespace:: lk\n.. cpp:class:: File\n\n   .. cpp:function:: int get(const Name &name, unsigned n) const\n\n\
         .. module:: lk\n.. class:: File(path)\n\n   .. method:: read(size)\n\n      :param size: How much.\n      :type size: int\n",
    );
    let page = site.page("index.html");
    for (text, id) in [
        ("ld --output=a", "cmdoption-ld-output"),
        ("LD_PATH", "envvar-LD_PATH"),
        ("Red Zone", "term-red-zone"),
        ("g:expr", "grammar-token-g-expr"),
        ("lk_open()", "c.lk_open"),
        ("lk.size", "c.lk.size"),
        ("lk::File::get()", "_CPPv4NK2lk4File3getERK4Namej"),
        ("read()", "lk.File.read"),
        ("lk", "module-lk"),
    ] {
        page.links_to(text, &format!("api.html#{id}"));
    }
    site.page("api.html").shows("class lk.File(path) read(size) Parameters size (int) – How much.");

    let packed = std::fs::read(site.path("public/objects.inv")).unwrap();
    let mut listed = String::new();
    flate2::read::ZlibDecoder::new(packed.splitn(5, |&byte| byte == b'\n').nth(4).unwrap())
        .read_to_string(&mut listed)
        .unwrap();
    for line in [
        "ld.-o std:cmdoption 1 api.html#cmdoption-ld-o ",
        "lk.File.read py:method 1 ",
        "api std:label -1 api.html#api API",
    ] {
        assert!(listed.contains(line), "no `{line}` in {listed}");
    }
}

const BOOK: &str = "-- conf.py --\nnumfig = True\n\
    -- index.rst --\nAcme\n====\n\n:numref:`map`, :numref:`table {number} <sizes>`, :numref:`flags`\n\n\
    .. toctree::\n   :caption: Tools\n   :numbered:\n   :maxdepth: 2\n\n   ld/index\n   Assembler <as>\n   https://a.example/\n\
    -- ld/index.rst --\nLinker\n======\n\n.. toctree::\n   :glob:\n\n   *\n\n.. _flags:\n\nFlags\n-----\n\n.. index:: pair: flag; long\n\nDeep\n~~~~\n\
    -- ld/maps.rst --\nMaps\n====\n\n.. _map:\n\n.. figure:: m.*\n\n   A map\n-- ld/m.png --\n\
    -- as.rst --\nAs\n==\n\n.. csv-table:: Sizes\n   :name: sizes\n\n   a\n";

#[test]
fn toctrees_give_the_navigation_and_show_their_pages_and_sections() {
    let site = clean(BOOK);
    let page = site.page("index.html");
    page.shows("Tools 1. Linker 1.1. Maps 1.2. Flags 2. Assembler https://a.example/").lacks("Deep");
    page.links_to("1.2. Flags", "ld/index.html#flags");
    let maps = site.page("ld/maps.html");
    let next = maps.html.split('<').find(|tag| tag.contains("rel=\"next\""));
    assert!(next.is_some_and(|tag| tag.contains("../as.html")), "{next:?}");
}

#[test]
fn numbers_run_through_the_site() {
    let site = clean(BOOK);
    let page = site.page("index.html");
    page.links_to("Fig. 1.1", "ld/maps.html#map")
        .links_to("table 2.1", "as.html#sizes")
        .links_to("Section 1.2", "ld/index.html#flags");
    site.page("ld/maps.html").shows("1.1. Maps").shows("Fig. 1.1 A map");
    assert!(site.has("public/ld/m.png"));
    site.page("genindex.html").shows("flag long: Linker").links_to("Linker", "ld/index.html#_indexterm_1");
}

#[test]
fn sphinx_numbers_the_title_with_the_sections() {
    clean("-- conf.py --\n-- index.rst --\nA\n=\n\n.. sectnum::\n\nB\n-\n")
        .page("index.html")
        .shows("1. A 1.1. B");
}

#[test]
fn toctrees_that_list_each_other_end() {
    let site = clean(
        "-- index.rst --\nA\n=\n\n.. toctree::\n\n   b\n-- b.rst --\nB\n=\n\n.. toctree::\n\n   index\n   b\n",
    );
    assert_eq!(site.page("index.html").links.len(), 3);
}

#[test]
fn an_option_may_have_several_forms_and_angle_brackets_in_its_name() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\n:option:`-D <-D<var>>` and :option:`+seed+4 <+seed+\\<n\\>>`\n\n\
         .. option:: -D<var>\n.. option:: +seed+<n>\n.. option:: lint_off -rule\n.. option:: lint_off -file\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let links = site.build().page("index.html").links;
    assert_eq!(links.iter().map(|(text, _)| &**text).collect::<Vec<_>>(), ["-D", "+seed+4"]);
}

#[test]
fn roles_show_the_words_of_sphinx_in_links_and_in_ids() {
    let site = clean(
        "-- conf.py --\n-- index.rst --\n.. role:: doc(strong)\n\n.. _for:\n\nThe :func:`~a.b` of :abbr:`C (a language)`\n\
         ==================================================\n\n\
         :keyword:`for` :doc:`two` :ref:`genindex` :ref:`modindex` [#Near]_\n\n.. [#Near] Close.\n\n.. py:module:: a\n\n\
         .. toctree::\n   :titlesonly:\n\n   two\n-- two.rst --\nFirst\n=====\n\nPart\n----\n\nSecond\n======\n",
    );
    let page = site.page("index.html");
    page.has_id("the-b-of-c").has_id("near").links_to("for", "#for").links_to("Index", "genindex.html");
    page.links_to("Module Index", "symbol-index.html").links_to("Second", "two.html#second").lacks("Part");
    assert_eq!(page.links.iter().filter(|(text, _)| text == "First").count(), 2);
}

#[test]
fn equations_and_captions_are_numbered_by_section() {
    let site = clean(
        "-- conf.py --\nnumfig = True\nnumfig_secnum_depth = 2\n-- index.rst --\n:eq:`e` :numref:`l`\n\n.. toctree::\n   :numbered:\n\n   a\n\
         -- a.rst --\nA\n=\n\n.. math:: x\n   :label: e\n\nB\n-\n\n.. code-block:: c\n   :caption: C\n   :name: l\n\n   y\n",
    );
    site.page("index.html").links_to("(1.1)", "a.html#equation-e").links_to("Listing 1.1.1", "a.html#l");
    site.page("a.html").shows("(1.1)").lacks("(1)");
}

#[test]
fn a_site_may_state_its_own_slugs() {
    let site = clean(
        "-- conf.py --\nextensions = ['myst_parser']\nmyst_heading_slug_func = 'llvm_slug.make_slug'\n\
         -- index.md --\n# Top\n\n[a](#c-calls)\n\n## A.1 C++ calls\n",
    );
    site.page("index.html").links_to("a", "#c-calls").has_id("a-1-c-calls");
    site.write("site.toml", "import = 'conf.py'\nsphinx.myst-slug-removes = ['^A']\n");
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.write("site.toml", "import = 'conf.py'\nsphinx.myst-slug-removes = []\n");
    assert_eq!(site.diagnostic_places(), ["index.md:3 undefined-anchor"]);
}

#[test]
fn links_of_an_included_myst_file_start_from_the_page_unless_it_says_otherwise() {
    let site = clean(
        "-- conf.py --\nextensions = ['myst_parser']\n-- a.md --\n# A\n-- sub/a.md --\n# B\n\
         -- index.md --\n```{include} sub/one.inc\n```\n\n```{include} sub/two.inc\n:relative-docs: a\n```\n\
         -- sub/one.inc --\n[one](a.md)\n-- sub/two.inc --\n[two](a.md)\n",
    );
    site.page("index.html").links_to("one", "a.html").links_to("two", "sub/a.html");
}

#[test]
fn a_diagram_is_numbered_as_a_figure() {
    let site = clean(
        "-- conf.py --\nnumfig = True\n-- index.rst --\n:numref:`t`\n\n.. wavedrom::\n   :name: t\n   :caption: Clock\n\n\
         \x20  {\"signal\": [{\"name\": \"clk\", \"wave\": \"p.\"}]}\n",
    );
    assert_eq!(site.page("index.html").links_to("Fig. 1", "#t").count("svg"), 1);
}

#[test]
fn a_section_with_a_taken_name_keeps_the_numbered_id_that_sphinx_gave_it() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\nSyntax\n------\n\nOne [#]_, two__.\n\n.. [#] Note.\n\n\
         __ https://example.org/\n\nSyntax\n------\n\n1.2\n---\n\n.. made-up::\n\nSyntax\n------\n",
    );
    let page = site.build().page("index.html");
    let after = |id: &str| page.html.split_once(&format!("id=\"{id}\""))?.1.split('"').nth(1);
    assert_eq!(["id3", "id4", "id5", "id6"].map(after), [None, Some("syntax-1"), Some("section"), None]);
}

#[test]
fn a_toctree_lists_the_objects_that_each_section_describes() {
    let site = super::clean(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. toctree::\n   :maxdepth: 3\n\n   api\n\
         -- api.rst --\nAPI\n===\n\n.. module:: loom\n.. class:: Sheet\n\n   .. method:: cut()\n\n\
         .. function:: quiet()\n   :no-contents-entry:\n\nMore\n----\n\n.. class:: Deep\n\n   .. method:: far()\n\n.. option:: -x",
    );
    let page = site.page("index.html");
    page.links_to("Sheet.cut()", "api.html#loom.Sheet.cut")
        .shows("API Sheet Sheet.cut() More Deep")
        .lacks("far")
        .lacks("-x");
    site.write("conf.py", "toc_object_entries = False");
    site.build().page("index.html").shows("API More").lacks("Sheet");
}

#[test]
fn the_ids_that_sphinx_numbers_still_lead_somewhere() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. _1.0:\n\n1.0\n---\n\n.. option:: -x\n.. option:: -x\n.. option:: -x\n\n\
         .. tabs::\n\n   .. tab:: A\n\n      a\n\n   .. tab:: B\n\n      b\n\n.. tabs::\n\n   .. group-tab:: Cython\n\n      c",
    );
    let page = site.build().page("index.html");
    for id in ["id1", "id2", "cmdoption-x", "cmdoption-0", "cmdoption-1", "panel-0-0-1", "panel-1-Q3l0aG9u"] {
        page.has_id(id);
    }
}

#[test]
fn a_caption_that_is_left_out_keeps_its_number() {
    let table = |name: &str, indent: &str| format!("{indent}.. csv-table:: {name}\n\n{indent}   1\n\n");
    let (hidden, shown) = (table("Hidden", "   "), table("Shown", ""));
    let site = super::clean(&format!(
        "-- conf.py --\nnumfig = True\n-- index.rst --\nTop\n===\n\n.. only:: staff\n\n{hidden}{shown}"
    ));
    site.page("index.html").shows("Table 2 Shown").lacks("Hidden");
}

#[test]
fn a_name_of_python_is_searched_for_in_the_order_of_sphinx() {
    let site = super::clean(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. module:: re\n.. function:: sub()\n.. class:: regex\n\n   \
         .. method:: regex.sub()\n\n      :func:`outer <sub>`, :meth:`inner <.sub>`, :any:`nearest <sub>`\n\n\
         .. module:: other\n\n:any:`regex.sub()`",
    );
    let page = site.page("index.html");
    page.links_to("outer", "index.html#re.sub").links_to("inner", "index.html#re.regex.sub");
    assert_eq!(page.links.iter().filter(|link| link.1 == "index.html#re.regex.sub").count(), 3);
}

#[test]
fn within_a_cpp_class_its_name_leads_to_the_class_and_each_overload_has_an_id() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. cpp:class:: File\n\n   .. cpp:function:: File()\n      File(int)\n\n      \
         Opens a :cpp:class:`file <File>`.\n\n.. cpp:function:: void f(Vec<1 + 2>)\n",
    );
    assert_eq!(site.diagnostic_places(), ["index.rst:11 unsupported"]);
    site.build().page("index.html").links_to("file", "index.html#_CPPv44File").has_id("_CPPv4N4File4FileEi");
}

#[test]
fn a_cpp_parameter_hides_a_namesake_and_an_enumerator_needs_no_enum() {
    let site = clean(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. cpp:function:: void size()\n\n.. c:enum:: mode\n\n   .. c:enumerator:: FAST\n\n\
         .. cpp:function:: template <class T> void grow(T size)\n\n   By :cpp:any:`size`.\n\nSee :cpp:any:`size`, :c:enumerator:`FAST`.\n",
    );
    (site.page("index.html").links_to("size", "#_CPPv4I0E4growv1T"))
        .links_to("T", "#_CPPv4I0E4growv1T")
        .links_to("size()", "index.html#_CPPv44sizev")
        .links_to("FAST", "index.html#c.mode.FAST");
}

#[test]
fn the_index_takes_the_place_of_its_placeholder() {
    let site = clean(
        "-- conf.py --\n-- genindex.rst --\nPlaceholder\n===========\n\
         -- index.rst --\nA\n=\n\n.. index:: stub\n\nText.\n\n.. toctree::\n\n   genindex\n",
    );
    site.page("genindex.html").shows("stub").lacks("Placeholder");
    site.write("conf.py", "html_use_index = False\n");
    site.build().page("genindex.html").shows("Placeholder");
}
