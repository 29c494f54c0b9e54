//! What a Sphinx manual publishes, and what is withheld while that is in doubt.

use super::clean;
use crate::support::{Site, files_under};

/// The words that start with `w_` in any published file, in order.
fn words(site: &Site) -> String {
    let pattern = regex::bytes::Regex::new("w_([a-z]+)").unwrap();
    let files = if site.has("public") { files_under(&site.path("public")) } else { Default::default() };
    let found = files.values().flat_map(|bytes| pattern.captures_iter(bytes));
    let found = found.map(|word| String::from_utf8_lossy(&word[1]).into_owned());
    Vec::from_iter(std::collections::BTreeSet::from_iter(found)).join(" ")
}

#[test]
fn patterns_and_suffixes_choose_the_documents() {
    let site = clean(
        "-- conf.py --\ninclude_patterns = ['index.*', 'a/**', '_*']\nexclude_patterns = ['a/n**.rst', '**/x.rst', 'a/old']\n\
         source_suffix = ['.lit.rst', '.rst']\ntemplates_path = ['_t']\nhtml_file_suffix = '.htm'\n\
         -- index.rst --\nTop\n===\n\n.. image:: a/old/p.svg\n\n.. toctree::\n   :glob:\n\n   a/*t\n\
         -- a/kept.lit.rst --\nKept\n====\n\nw_kept\n-- _u.rst --\nw_under\n-- a/old/p.svg --\nw_picture\n-- b.rst --\nw_b\n\
         -- a/new/c.rst --\nw_c\n-- a/x.rst --\nw_x\n-- a/old/d.rst --\nw_d\n-- a/E.RST --\nw_e\n-- a/f.adoc --\nw_f\n-- a/g.md --\nw_g\n",
    );
    assert_eq!(words(&site), "kept picture under");
    site.page("index.htm").links_to("Kept", "a/kept.htm");
    assert!(!site.has("public/index.html"));
}

#[test]
fn extra_and_static_folders_are_copied_but_for_what_is_excluded() {
    let site = Site::new(
        "-- conf.py --\nhtml_extra_path = ['one', 'two', 'CNAME']\nhtml_static_path = ['s']\nexclude_patterns = ['**/*.bak']\n\
         -- index.rst --\n`A file <_static/a.pdf>`_\n-- CNAME --\nw_name\n-- one/same.txt --\nw_first\n-- two/same.txt --\nw_second\n\
         -- one/.htaccess --\nw_dot\n-- one/b.bak --\nw_bak\n-- one/c.rst --\nw_source\n-- s/a.pdf --\nw_static\n-- s/.env --\nw_env\n",
    );
    assert_eq!(words(site.build()), "dot name second source static");
    assert!(!site.has("public/one"));
    site.write("c.rst", "A page.\n");
    assert_eq!(site.build().read("public/c.rst"), "w_source\n");
    site.write("index.rst", "`A file <notes.txt>`_\n");
    site.write("notes.txt", "w_notes");
    assert!(site.diagnostic_places().contains(&"index.rst:1 undefined-link".into()));
    site.run(&["build"]).expect_status(1);
    assert!(!site.has("public/notes.txt"));
}

#[test]
fn metadata_is_not_shown() {
    let site = clean(
        "-- conf.py --\nextensions = ['myst_parser']\nrst_prolog = 'w_prolog'\n\
         -- index.rst --\n:owner: w_owner\n:abstract: w_abstract\n:no-search:\n\nTop\n===\n\n:field: w_field\n\nA narwhal.\n\
         -- a.md --\n---\ntitle: w_title\ndescription: w_description\nurl: /b/\nmyst: {html_meta: {keywords: w_tag}}\n---\n# A\n\nA walrus.\n",
    );
    assert_eq!(words(&site), "abstract field prolog tag");
    let index = Vec::from_iter(files_under(&site.path("public/_bindery")).into_values().flatten());
    let index = String::from_utf8_lossy(&index);
    assert!(index.contains("walrus") && !index.contains("narwhal") && site.has("public/a.html"));
    site.write("site.toml", "import = 'conf.py'\nmyst.own-front-matter = true\n");
    assert!(site.build().read("public/b/index.html").contains("w_description"));
}

#[test]
fn passages_in_doubt_are_withheld_until_site_toml_settles_them() {
    let site = Site::new(
        "-- conf.py --\nimport os\nextensions = ['sphinx.ext.todo', 'sphinx.ext.ifconfig']\nexclude_patterns = []\nif os.getenv('A'):\n\
         \x20   tags.add('public')\n    todo_include_todos = True\n    exclude_patterns.append('staff.rst')\nlevel = os.getenv('B')\n\
         def setup(app):\n    app.add_config_value('level', 1, 'env')\n    app.add_config_value('kind', 'rc', 'env')\n\
         -- index.rst --\n.. only:: not public\n\n   w_not\n\n.. only:: html or public\n\n   w_html\n\n.. todo:: w_todo\n\n\
         .. ifconfig:: level > 0\n\n   w_level\n\n.. ifconfig:: kind == 'rc'\n\n   w_rc\n\n.. ifconfig:: not kind\n\n   w_final\n\
         -- staff.rst --\nw_staff\n",
    );
    let places = ["conf.py:5", "conf.py:6", "conf.py:7", "index.rst:1", "index.rst:11"];
    assert_eq!(site.diagnostic_places(), places.map(|place| format!("{place} undecided-publication")));
    site.run(&["build"]).expect_status(1).says("`tags` under `[sphinx]`");
    assert_eq!(words(&site), "html rc");
    site.write(
        "site.toml",
        "import = 'conf.py'\nfiles.not-pages = ['!staff.rst']\n[sphinx]\ntags = []\ntodos = true\nvalues.level = 2\n",
    );
    assert_eq!(words(site.build()), "html level not rc staff todo");
}

#[test]
fn nothing_is_written_while_any_page_may_be_excluded() {
    for code in [
        "from shared import *",
        "exec(open('shared.py').read())",
        "exclude_patterns = ['_build'] + drafts()",
        "for name in drafts(): exclude_patterns.append(name)",
        "def setup(app): app.config.exclude_patterns = drafts()",
        "def setup(app): app.connect('source-read', blank_drafts)",
        "def drop(app, env): env.found_docs.discard('index')",
        "extensions = ['own']",
    ] {
        let site = Site::new(&format!(
            "-- conf.py --\n{code}\n-- index.rst --\nw_page\n-- _ext/own.py --\ndef hook(app, c): c.exclude_patterns.extend(drafts())\n"
        ));
        site.run(&["build"])
            .expect_status(2)
            .says("undecided-publication")
            .says("`not-pages` under `[files]`");
        assert_eq!(words(&site), "", "{code}");
        site.write("site.toml", "import = 'conf.py'\nfiles.not-pages = []\n");
        assert_eq!(words(site.build()), "page", "{code}");
    }
}

#[test]
fn an_ordinary_conf_py_leaves_nothing_in_doubt() {
    let site = Site::new(
        "-- conf.py --\nimport os, sys\nfrom os.path import *\nsys.path.insert(0, abspath('..'))\nabout = {}\n\
         with open('../about.py') as f:\n    exec(f.read(), about)\ntry:\n    tags = git_tags()\nexcept OSError:\n    pass\n\
         exclude_patterns = ['_build']\nif os.getenv('RTD'):\n    html_theme = 'default'\nprint(exclude_patterns)\n\
         def setup(app):\n    app.add_css_file('a.css')\n    app.connect('build-finished', done)\n-- index.rst --\nw_page\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
}

#[test]
fn a_key_that_changes_content_and_is_not_supported_is_named() {
    let site = Site::new(
        "-- conf.py --\nadd_module_names = True\nmath_number_all = True\nown = 1\n-- index.rst --\n",
    );
    assert_eq!(site.diagnostic_places(), ["conf.py:2 unsupported"]);
}

#[test]
fn catalogues_translate_the_text_and_keep_the_ids() {
    let site = clean(
        "-- conf.py --\nlanguage = 'de'\n-- index.rst --\n.. image:: p.svg\n-- p.svg --\nw_english\n-- p.de.svg --\nw_german\n\
         -- guide/a.rst --\nStart\n=====\n\nTwo\nlines::\n\n  code\n\nLeft.\n\
         -- locales/de/LC_MESSAGES/guide.po --\nmsgid \"Start\"\nmsgstr \"Anfang\"\n\nmsgid \"Two lines::\"\nmsgstr \"*Zwei* Zeilen::\"\n",
    );
    site.page("guide/a.html").shows("Anfang").shows("Zwei Zeilen: code").shows("Left.").has_id("start");
    assert_eq!(words(&site), "german");
}

#[test]
fn a_link_may_name_another_site() {
    let other = clean("-- conf.py --\n-- index.rst --\n.. _start:\n\nTheirs\n======\n");
    let site = Site::new(
        "-- site.toml --\nimport = 'conf.py'\n[[symbols]]\nname = 'ld'\nkind = 'sphinx'\npath = 'ld.inv'\nurl = 'https://ld.example/'\n\
         -- conf.py --\nextensions = ['myst_parser']\nmyst_url_schemes = {'bug': {'url': 'https://b.example/{{ path }}', 'title': 'Bug {{path}}'}}\n\
         -- index.rst --\n.. _start:\n\nOurs\n====\n\n:external:ref:`any <start>` :external+ld:doc:`page <index>` :doc:`same <ld:index>`\n\
         -- a.md --\n<bug:7>\n",
    );
    site.write("ld.inv", std::fs::read(other.path("public/objects.inv")).unwrap());
    let page = site.build().page("index.html");
    page.links_to("any", "https://ld.example/index.html#start")
        .links_to("page", "https://ld.example/index.html");
    page.links_to("same", "https://ld.example/index.html");
    site.page("a.html").links_to("Bug 7", "https://b.example/7");
}

#[test]
fn input_that_multiplies_is_refused() {
    let has_limit = |site: &Site| site.diagnostic_places().iter().any(|place| place.ends_with(" limit"));
    let site = Site::new("-- conf.py --\n-- index.rst --\n.. csv-table::\n   :file: a.csv\n");
    site.write("a.csv", "a,b\n".repeat(300_000));
    assert!(has_limit(&site));
    site.write("a.csv", "a".repeat(1 << 20));
    site.write("index.rst", ".. literalinclude:: a.csv\n\n".repeat(40));
    assert!(has_limit(&site));
    let site = Site::new("-- conf.py --\n");
    (0..120).for_each(|page| site.write(&format!("{page}.rst"), "A\n=\n\n.. toctree::\n   :glob:\n\n   *\n"));
    assert!(has_limit(&site));
}

#[test]
fn a_copied_folder_may_lie_beside_the_manual_and_hold_its_front_page() {
    let site = Site::new(
        "-- docs/conf.py --\nroot_doc = 'contents'\nhtml_extra_path = ['../extra']\n\
         -- docs/contents.rst --\nTop\n===\n-- extra/index.html --\n<p>Own</p>\n",
    );
    site.run(&["build", "docs"]).expect_status(0);
    assert_eq!(site.read("docs/public/index.html"), "<p>Own</p>\n");
}
