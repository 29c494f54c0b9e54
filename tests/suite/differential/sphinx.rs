//! Sphinx: patterns, suffixes, copied folders, tags, and the passages that a page does not show.

use std::process::Command;

use super::{Generator, RandomSite};
use crate::support::{Run, Site, tool};

const FOLDERS: &[&str] =
    &["", "", "", "guide/", "guide/next/", "staff/", "_parts/", ".old/", "extra/", "_static/", "a/_sources/"];
const STEMS: &[&str] = &["a", "b", "notes", "_draft", "README", "SUMMARY", "né", "next-1", ".#a"];
const SUFFIXES: &[&str] =
    &[".rst", ".rst", ".rst", ".md", ".md", ".txt", ".RST", ".inc.rst", ".adoc", ".markdown"];
const EXCLUDED: &str = "staff staff/ ./staff staff/** guide/next guide/next**.rst guide/*.rst **/notes.* **.md _* .* \
    *.txt **/_* [ab].* [!a-i]*.rst n?.* **/next* README.* */a.rst guide/**/b.rst **.inc.rst b.bin {a,b}.rst";
const INCLUDED: &str = "** * guide/** guide **.rst */*.md [an]* **/a.*";
const CONDITIONS: &[&str] = &[
    "html",
    "latex",
    "staff",
    "not staff",
    "public and html",
    "not (staff or latex)",
    "staff or not public",
];
const CONFIGURED: &[&str] = &[
    "audience == 'staff'",
    "audience in ('public', 'all')",
    "not beta",
    "'rc' in release or beta",
    "builder != 'html'",
];

#[test]
#[ignore = "needs sphinx-build"]
fn random_sites_publish_what_sphinx_does() {
    let program = tool("sphinx-build", "9.0");
    let build = |sites: &[&Site]| {
        let mut python = Command::new(program.with_file_name("python"));
        python.args(["-c", include_str!("sphinx_build.py")]).args(sites.iter().map(|site| site.root()));
        Run::of(&mut python).expect_status(0);
    };
    // Sphinx renames pictures and downloads, so only their words count.
    let own_files = r"^(\.buildinfo|(genindex|search)\.html?)$|^_static/[^/]*\.(js|css|png)$|\.(svg|zip)$";
    Generator { sites: 24, write: &write, build: &build, own_files }.agrees_with_bindery();
}

fn write(made: &mut RandomSite) {
    let has_myst = made.one_in(2);
    let settings = settings(made, has_myst);
    made.site.write("conf.py", settings);
    let mut stems = std::collections::BTreeSet::new();
    for _ in 0..made.random.usize(4..12) {
        let stem = [made.pick(FOLDERS), made.pick(STEMS)].concat();
        let suffix = made.pick(SUFFIXES);
        if stems.insert(stem.clone()) {
            let text = if suffix == ".md" { markdown(made) } else { rst(made) };
            made.site.write(&(stem + suffix), text);
        }
    }
    let front = rst(made) + ".. toctree::\n   :glob:\n\n   *\n   guide/**\n   staff/notes\n";
    made.site.write("index.rst", front);
    for folder in ["extra/", "extra/staff/", "_static/", "more/", ""] {
        for name in ["b.bin", ".htaccess", "robots.txt"] {
            if name == "b.bin" || made.one_in(3) {
                made.write_marked(&[folder, name].concat());
            }
        }
    }
}

/// Some of the choices, as the items of a Python list.
fn some(made: &mut RandomSite, choices: &str, most: usize) -> String {
    let choices = Vec::from_iter(choices.split_whitespace());
    (0..made.random.usize(..=most)).map(|_| format!("'{}', ", made.pick(&choices))).collect()
}

fn settings(made: &mut RandomSite, has_myst: bool) -> String {
    // The plain theme, with a layout that has only the page's own text, keeps Sphinx quick.
    made.site.write("_templates/layout.html", "{{ metatags }}{% block body %}{% endblock %}");
    let mut lines = vec![
        "html_theme = 'basic'\nhtml_copy_source = False\ntemplates_path = ['_templates']".to_owned(),
        format!("extensions = ['sphinx.ext.ifconfig', {}]", if has_myst { "'myst_parser'" } else { "" }),
        format!("exclude_patterns = [{}]", some(made, EXCLUDED, 3)),
        format!("html_extra_path = [{}]", some(made, "extra more b.bin absent guide/next", 2)),
        format!("html_static_path = [{}]", some(made, "_static more", 2)),
        format!("release = '{}'", made.pick(&["1.0", "1.1rc1"])),
        "def setup(app):\n    app.add_config_value('audience', 'public', 'env')\n    app.add_config_value('beta', False, 'env')".into(),
    ];
    let (included, more) = (some(made, INCLUDED, 2), some(made, "staff guide **/b.* **.md", 2));
    let optional = [
        "extensions.append('sphinx.ext.todo')".to_owned(),
        "todo_include_todos = True".into(),
        "show_authors = True".into(),
        "tags.add('staff')".into(),
        "if not tags.has('staff'): tags.add('public')".into(),
        format!("if 'public' in tags:\n    exclude_patterns += [{more}]\nelse:\n    audience = 'staff'"),
        format!("private = exclude_patterns\nprivate.extend([{more}])"),
        format!("include_patterns = ['index.rst', {included}]"),
        "beta = release.endswith('rc1')".into(),
        "html_file_suffix = '.htm'".into(),
        "rst_prolog = '.. |tool| replace:: ld'".into(),
        format!("source_suffix = {}", made.pick(&["['.inc.rst', '.rst']", "['.rst', '.txt']", "'.rst'"])),
    ];
    lines.extend(optional.into_iter().filter(|_| made.one_in(3)));
    lines.join("\n") + "\n"
}

/// Writes a file that holds a new word, and returns its path from the top of the site.
fn file(made: &mut RandomSite, extension: &str) -> String {
    let name = format!("{}f{}.{extension}", made.pick(&["", "staff/", "_parts/"]), made.random.u32(..));
    made.write_marked(&name);
    format!("/{name}")
}

/// Fills each `@` of one of the patterns with a new word.
fn filled(made: &mut RandomSite, patterns: &[&str]) -> String {
    let mut parts = made.pick(patterns).split('@');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| text + &made.word() + part) + "\n\n"
}

fn rst(made: &mut RandomSite) -> String {
    let before = ["", "", ".. @", ".. _top:", ".. highlight:: c", ".. index:: @", "@"];
    let fields =
        ["", ":orphan:", ":status: @\n:version: @\n:date: @", ":nosearch:\n:abstract: @", ":description: @"];
    let mut text = filled(made, &before).trim_start().to_owned() + filled(made, &fields).trim_start();
    text += &filled(made, &["@\n==========\n\n@"]);
    for _ in 0..made.random.usize(1..6) {
        let pattern = match made.random.usize(..10) {
            0 => format!(".. only:: {}\n\n   @", made.pick(CONDITIONS)),
            1 => format!(".. ifconfig:: {}\n\n   @", made.pick(CONFIGURED)),
            2 => format!(".. image:: {}", file(made, "svg")),
            3 => format!(":download:`@ <{}>`", file(made, "zip")),
            4 => format!("`@ <{}>`_", &file(made, "zip")[1..]),
            5 => format!(".. {}:: {}", made.pick(&["include", "literalinclude"]), file(made, "part")),
            _ => (made.pick(&[
                ".. @\n   @",
                ":field: @",
                ".. sectionauthor:: @",
                ".. raw:: latex\n\n   @",
                ".. raw:: html\n\n   <p>@</p><!-- @ -->",
                ".. meta::\n   :keywords: @",
                ".. |unused| replace:: @",
                ".. footer:: @",
                ".. todo:: @",
                // Sphinx fails on an index entry just before a false `ifconfig`.
                ".. index:: @\n\n@",
                ":doc:`@ </staff/notes>`",
            ]))
            .to_owned(),
        };
        text += &filled(made, &[&pattern]);
    }
    text
}

fn markdown(made: &mut RandomSite) -> String {
    let front = [
        "",
        "---\ntitle: @\ndescription: @\nstatus: @\ndate: @\n---",
        "---\nurl: /moved/\naliases: [old.html]\ndraft: true\n---",
        "---\nmyst:\n  html_meta:\n    keywords: @\n---",
    ];
    let mut text = filled(made, &front).trim_start().to_owned() + &filled(made, &["# @\n\n@"]);
    for _ in 0..made.random.usize(1..5) {
        let pattern = match made.random.usize(..7) {
            0 => format!("```{{only}} {}\n@\n```", made.pick(CONDITIONS)),
            1 => format!("```{{ifconfig}} {}\n@\n```", made.pick(CONFIGURED)),
            2 => format!("![a]({})", file(made, "svg")),
            3 => format!("[@]({})", file(made, "zip")),
            _ => made
                .pick(&["% @", "+++ @", "<!-- @ -->", "```{todo}\n@\n```", "[@](/staff/notes.md)"])
                .to_owned(),
        };
        text += &filled(made, &[&pattern]);
    }
    text
}
