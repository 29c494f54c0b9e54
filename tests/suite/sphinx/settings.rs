//! `conf.py`, and which sites read reStructuredText.

use super::clean;
use crate::support::Site;

#[test]
fn literal_settings_are_read_and_nothing_is_run() {
    let site = clean(
        "-- conf.py --\nopen('ran', 'w')\nproject = 'Ac' 'me'\nversion = release = '1.4'\nmaster_doc = 'top'\n\
         exclude_patterns = ['old/**']\nsource_suffix = ['.txt', '.rst']\nrst_epilog = f'''\n.. |tool| replace:: ld {release}\n'''\n\
         extlinks = {'bug': ('https://a.example/%s', 'bug %s')}\ndef setup(app):\n    app.add_object_type('flag', 'f')\n\
         -- top.txt --\nTop\n===\n\n\"|tool|\" -- :bug:`7` :f:`fast`\n\n.. flag:: fast\n\n.. toctree::\n\n   a/README\n\
         -- a/README.rst --\nRead\n====\n-- old/x.rst --\n:ref:`gone`\n-- notes.md --\n-- Makefile --\n",
    );
    let page = site.page("top.html");
    page.shows("“ld 1.4” – bug 7")
        .links_to("bug 7", "https://a.example/7")
        .links_to("fast", "top.html#flag-fast")
        .links_to("Read", "a/README.html");
    assert!(page.html.contains("Acme"));
    for name in ["ran", "public/conf.py", "public/Makefile", "public/notes.html", "public/old"] {
        assert!(!site.has(name), "{name}");
    }
}

#[test]
fn a_cross_reference_type_marks_a_place_and_shows_nothing() {
    let site = clean(
        "-- conf.py --\ndef setup(app):\n    app.add_crossref_type('hook', 'h')\n\
         -- index.rst --\nTop\n===\n\nBefore.\n\n.. hook:: on_start\n\nSee :h:`on_start`.\n",
    );
    site.page("index.html")
        .shows("Before. See on_start.")
        .links_to("on_start", "index.html#std-hook-on_start");
}

#[test]
fn a_computed_setting_is_a_warning_until_site_toml_sets_it() {
    let site = Site::new(
        "-- conf.py --\nimport os\nrelease = os.environ['V']\nextensions = ['breathe']\ncopyright = str(1)\n-- index.rst --\nIs |release|.\n",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["conf.py:2 unsupported", "conf.py:3 unsupported", "index.rst:1 undefined-attribute"]
    );
    assert!(site.diagnostics()[0].help.as_ref().unwrap().contains("`release` under `[sphinx]`"));
    site.write("site.toml", "import = 'conf.py'\n[sphinx]\nrelease = '2.0'\n");
    assert_eq!(site.diagnostic_places(), ["conf.py:3 unsupported"]);
    site.build().page("index.html").shows("Is 2.0.");
}

#[test]
fn a_conf_py_that_python_would_refuse_is_an_error_at_its_place() {
    Site::new("-- conf.py --\n\nproject = ('Acme'\n").run(&["check"]).expect_status(2).says("conf.py:2:11");
}

#[test]
fn rst_files_are_pages_unless_the_site_says_otherwise() {
    let site = Site::new(
        "-- site.toml --\nfiles.suffixes.rst = []\n-- index.md --\n[a](a.rst) [b](_b.rst)\n-- a.rst --\nA\n=\n-- _b.rst --\nB\n=\n",
    );
    site.build().page("index.html").links_to("a", "a.rst").links_to("b", "_b.rst");
    assert_eq!(site.read("public/a.rst"), "A\n=\n");
    site.write("site.toml", "");
    site.build().page("index.html").links_to("a", "a.html");
}

#[test]
fn a_name_from_an_inventory_that_is_not_there_is_text() {
    let site = Site::new(
        "-- conf.py --\nintersphinx_mapping = {'py': ('https://a.example', None)}\n\
         -- index.rst --\n.. meta::\n\n   :keywords: ld\n\nSee :ref:`py:types` and :doc:`../index`.\n",
    );
    assert_eq!(site.diagnostic_places(), ["conf.py:1 unsupported"]);
    assert!(site.build().page("index.html").shows("See py:types and").html.contains("content=\"ld\""));
}

#[test]
fn the_redirects_of_extensions_are_kept() {
    let site = super::clean(
        "-- conf.py --\nextensions = ['sphinx_reredirects', 'sphinxext.rediraffe']\n\
         redirects = {'a/old': '../index.html#top'}\nrediraffe_redirects = {'older.rst': 'index.rst'}\n-- index.rst --\nTop\n===",
    );
    assert!(site.read("public/a/old.html").contains("../index.html#top"));
    assert!(site.read("public/older.html").contains("url=index.html"));
}

#[test]
fn a_handler_or_transform_of_conf_py_gets_a_warning() {
    let site = Site::new(
        "-- conf.py --\ndef setup(app):\n    app.connect('doctree-resolved', f)\n    app.add_transform(T)\n    \
         app.connect('builder-inited', f)\n    app.connect('build-finished', f)\n-- index.rst --\nTop\n===\n",
    );
    assert_eq!(site.diagnostic_places(), [2, 3, 4].map(|line| format!("conf.py:{line} unsupported")));
}

#[test]
fn sections_get_labels_only_down_to_the_stated_depth() {
    let site = Site::new(
        "-- conf.py --\nextensions = ['sphinx.ext.autosectionlabel']\nautosectionlabel_maxdepth = 1\n\
         -- index.rst --\nTop\n===\n\n:ref:`Top`\n\n:ref:`Below`\n\nBelow\n-----\n",
    );
    assert_eq!(site.diagnostic_places(), ["index.rst:6 undefined-anchor"]);
}

#[test]
fn a_page_with_no_title_gives_its_place_in_a_list_to_the_pages_that_it_lists() {
    let site = clean(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. toctree::\n   :maxdepth: 1\n\n   holder\n\
         -- holder.rst --\n.. toctree::\n\n   inner\n-- inner.rst --\nInside\n======\n",
    );
    site.page("index.html").links_to("Inside", "inner.html").lacks("older");
}

#[test]
fn a_list_may_name_the_type_of_its_items() {
    let site = Site::new(
        "-- conf.py --\nexclude_patterns = list[str](['a.rst'])\n-- index.rst --\nTop\n===\n-- a.rst --\n",
    );
    assert!(site.build().has("public/index.html") && !site.has("public/a.html"));
}
