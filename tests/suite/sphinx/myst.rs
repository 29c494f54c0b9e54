//! MyST's spelling of directives, roles and labels.

use super::{assert_has, clean};
use crate::support::Site;

const SETTINGS: &str = "-- conf.py --\nrelease = '1.4'\nextensions = ['myst_parser']\n\
    myst_enable_extensions = ['colon_fence', 'substitution', 'fieldlist', 'attrs_block']\nmyst_substitutions = {'tool': '*ld*'}\n";

#[test]
fn directives_nest_and_take_options_in_both_forms() {
    let site = clean(&format!(
        "{SETTINGS}-- index.md --\n# Acme\n\n::::{{note}} First\nwords, and [a link][ref].\n\n:::{{tip}}\n:class: wide\nInner.\n:::\n::::\n\n\
         - Item\n\n  ```{{code-block}} c\n  ---\n  caption: \"A *file*\"\n  ---\n  int x;\n  ```\n\n\
         ```text\n:::{{note}}\n% kept\n(kept)=\n```\n\n% dropped\n\n[ref]: https://a.example/\n"
    ));
    let page = site.page("index.html");
    page.shows("Note First words, and a link. Tip Inner.")
        .links_to("a link", "https://a.example/")
        .lacks("dropped");
    assert_eq!(page.listings, ["int x;", ":::{note}\n% kept\n(kept)="]);
    assert_has(&page, "class=\"admonition tip wide\"");
    assert_has(&page, "<figcaption>A <em>file</em>");
}

#[test]
fn links_reach_labels_headings_and_symbols_in_either_markup() {
    let site = clean(&format!(
        "{SETTINGS}-- index.md --\n# Acme\n\n{{ref}}`my_label`, [one](#my_label), [two](ld.md#v12-notes), <project:ld.md>, [three](old),\n\
         {{py:func}}`run`, \\{{ref}}`x`, [four](#para)\n\
         -- ld.md --\n# The linker\n\n(my_label)=\n## v1.2 notes\n\n{{#para}}\nWords.\n\n```{{py:function}} run(n)\nRuns.\n\n:param n: Count.\n```\n\n\
         ```{{eval-rst}}\nSee :ref:`old`, and `there`_.\n\n.. _there: https://a.example/\n```\n\
         -- old.rst --\n.. _old:\n\nOlder\n=====\n\n:ref:`my_label`\n"
    ));
    let page = site.page("index.html");
    page.links_to("v1.2 notes", "ld.html#my-label")
        .links_to("one", "ld.html#my-label")
        .links_to("two", "ld.html#v12-notes");
    page.links_to("The linker", "ld.html")
        .links_to("three", "old.html")
        .links_to("run()", "ld.html#run")
        .shows("{ref}x");
    page.links_to("four", "ld.html#para");
    let linker = site.page("ld.html");
    linker
        .has_id("v1-2-notes")
        .links_to("Older", "old.html#old")
        .links_to("there", "https://a.example/")
        .shows("Parameters n – Count.");
    site.page("old.html").links_to("v1.2 notes", "ld.html#my-label");
}

#[test]
fn substitutions_come_from_the_settings_and_the_front_matter() {
    let site = clean(&format!(
        "{SETTINGS}-- index.md --\n---\nmyst:\n  substitutions:\n    list: \"- {{{{ tool }}}}\"\n---\n# Acme\n\n\
         Run {{{{ tool }}}} {{{{env.config.release}}}}, not `{{{{ tool }}}}`.\n\n{{{{ list }}}}\n"
    ));
    assert_has(
        &site.page("index.html"),
        "Run <em>ld</em> 1.4, not <code>{{ tool }}</code>.</p><ul><li><em>ld</em></li>",
    );
}

#[test]
fn diagnostics_in_a_body_keep_their_lines() {
    let site = Site::new(&format!(
        "{SETTINGS}-- index.md --\n# Acme\n\n> :::{{note}}\n> Fine.\n>\n> {{ref}}`gone` {{odd}}`kept`\n> :::\n\n```{{odd}} x\nBody.\n```\n\n{{{{ no }}}}\n"
    ));
    let expected = [
        "index.md:6 undefined-anchor",
        "index.md:6 unknown-macro",
        "index.md:9 unknown-macro",
        "index.md:13 undefined-attribute",
    ];
    assert_eq!(site.diagnostic_places(), expected);
}

#[test]
fn a_repeated_title_keeps_the_id_that_docutils_numbers() {
    let site = super::clean(
        "-- conf.py --\nextensions = ['myst_parser']\n-- index.md --\n# Log\n## 2.0\n### Fixed\n## 1.0\n### Fixed",
    );
    let html = site.page("index.html").has_id("id1").has_id("id2").html.clone();
    assert!(html.find("id=\"id3\"") > html.find(">1.0<a"));
}

#[test]
fn markdown_that_restructuredtext_includes_has_the_ids_of_myst() {
    let site = clean(&format!(
        "{SETTINGS}-- index.rst --\nAcme\n====\n\n.. include:: part.txt\n   :parser: myst_parser.sphinx_\n\
         -- part.txt --\n## From 1.0\n"
    ));
    site.page("index.html").has_id("from-1-0").has_id("from-10");
}
