//! A MkDocs site's hooks and plugins, as the real MkDocs answers them.

use super::{is_fresh, is_stale};
use crate::support::{Site, files_under, tool};

fn frozen(files: &str) -> Site {
    tool("mkdocs", "1.6");
    let site = Site::new(files);
    site.run(&["freeze"]).expect_status(0);
    site
}

fn edit(site: &Site, file: &str, old: &str, new: &str) {
    site.write(file, site.read(file).replace(old, new));
}

#[test]
#[ignore = "needs mkdocs"]
fn a_hook_rewrites_withholds_and_adds_pages() {
    let site = frozen(
        r#"-- mkdocs.yml --
site_name: Loom
hooks: [hook.py]
-- hook.py --
import re
from markdown import Extension
from markdown.preprocessors import Preprocessor
from mkdocs.structure.files import File

class Year(Preprocessor):
    def run(self, lines):
        return [line.replace("<YEAR>", "1801") for line in lines]

class Own(Extension):
    def extendMarkdown(self, md):
        md.preprocessors.register(Year(), "year", 100)

def on_config(config):
    config.markdown_extensions.append(Own())

def on_files(files, config):
    for file in list(files):
        if file.src_uri.startswith("staff"):
            files.remove(file)
    files.append(File.generated(config, "made/list.md", content="Made in <YEAR>."))

def on_page_markdown(markdown, page, **_):
    page.meta["title"] = page.file.name.upper()
    return re.sub(r"(?s)BEGIN.*?END", "", markdown).replace("@LIST", "[the list](made/list.md)")
-- docs/index.md --
See @LIST. BEGIN The code is 1234. END
-- docs/staff.md --
-- docs/staff.txt --
"#,
    );
    is_fresh(&site);
    site.build().page("index.html").links_to("the list", "made/list/").shows("INDEX").lacks("1234");
    site.page("made/list/index.html").shows("Made in 1801.");
    assert!(!site.has("public/staff") && !site.has("public/staff.txt"));

    edit(&site, "docs/index.md", "1234", "5678");
    site.run(&["build"]).expect_status(1).says("stale-freeze");
    site.page("index.html").lacks("5678");
    site.write("docs/staff2.md", "The code is 9012.");
    site.run(&["build"]).expect_status(1).says("stale-freeze");
    assert!(!site.has("public/staff2"));
}

#[test]
#[ignore = "needs mkdocs"]
fn an_edit_to_prose_does_not_outdate_a_hook() {
    let site = frozen(
        "-- mkdocs.yml --\nsite_name: A\nhooks: [hook.py]\n\
         -- hook.py --\nimport re\ndef on_page_markdown(text, page, **_):\n    \
         return page.meta.get('banner', '') + '\\n\\n' + re.sub(r'(?i)\\brfc (\\d+)', r'[\\1](https://a.example/\\1)', text)\n\
         -- docs/index.md --\n---\nbanner: Beta.\n---\n\nOld words.\nSee RFC 12.\n-- docs/plain.md --\nNo number.\n",
    );
    edit(&site, "docs/index.md", "Old", "New");
    edit(&site, "docs/plain.md", "No", "Still no");
    is_fresh(&site);
    site.build().page("index.html").shows("Beta. New words. See 12.").links_to("12", "https://a.example/12");
    for changed in ["See Rfc 7.", "---\nother: a\n---\nNo number."] {
        site.write("docs/plain.md", changed);
        is_stale(&site);
    }
}

#[test]
#[ignore = "needs mkdocs"]
fn a_hook_that_works_on_html_is_still_reported() {
    let hook = "def on_page_content(html, **_):\n    return html.upper()\n";
    let site = frozen(&format!(
        "-- mkdocs.yml --\nsite_name: A\nhooks: [hook.py]\n-- docs/index.md --\n-- hook.py --\n{hook}"
    ));
    site.run(&["check"]).expect_status(0).says("`on_page_content` of the hook `hook.py` is not run");
    site.write("hook.py", hook.replace("upper()", "split('<!-- private')[0]"));
    site.run(&["freeze"]).says("undecided-publication");
}

#[test]
#[ignore = "needs mkdocs"]
fn macros_are_frozen_apart_from_the_prose_around_them() {
    let site = frozen(
        "-- mkdocs.yml --\nsite_name: Loom\nplugins: [macros]\nextra: {staff: false}\n\
         -- main.py --\ndef define_env(env):\n    env.macro(lambda: open('VERSION').read().strip(), 'version')\n\
         -- VERSION --\n3.1\n-- docs/plain.md --\nNo macro.\n\
         -- docs/titled.md --\n---\ntitle: Loom {{ version() }}\n---\nText.\n\
         -- docs/index.md --\n{% set tool = 'loom' %}\nThis is {{ tool }} {{ version() }}.\n{% if staff %}The code is 1234.{% endif %}\n",
    );
    edit(&site, "docs/index.md", "This is", "Here is");
    edit(&site, "docs/plain.md", "No", "Still no");
    is_fresh(&site);
    site.build().page("index.html").shows("Here is loom 3.1.").lacks("1234");
    site.page("titled/index.html").shows("Loom 3.1");
    site.write("VERSION", "3.2");
    is_stale(&site);

    edit(&site, "docs/index.md", "version()", "1 / 0");
    site.run(&["freeze"]).expect_status(1).says("ZeroDivisionError").says("docs/index.md:1");
}

#[test]
#[ignore = "needs mkdocs"]
fn docstrings_on_generated_pages_join_the_links_and_the_navigation() {
    let site = frozen(
        r#"-- mkdocs.yml --
site_name: Loom
plugins:
  - gen-files: {scripts: [generate.py]}
  - literate-nav
  - mkdocstrings: {handlers: {python: {paths: [src]}}}
nav: [index.md, API: api/]
-- generate.py --
import mkdocs_gen_files
with mkdocs_gen_files.open("api/loom.md", "w") as page:
    page.write("::: loom\n    options:\n      members: [fold, Sheet]\n")
with mkdocs_gen_files.open("api/SUMMARY.md", "w") as page:
    page.write("* [The module](loom.md)\n")
-- src/loom.py --
class Sheet:
    """A sheet."""

def fold(sheet):
    """Folds a [sheet][loom.Sheet], as [the start][begin] says."""
    return sheet
-- docs/index.md --
# Begin

Call [`fold`][loom.fold] on a [loom.Sheet][].
"#,
    );
    edit(&site, "docs/index.md", "Call", "Use");
    is_fresh(&site);
    site.build().page("index.html").links_to("fold", "api/loom/#loom.fold");
    assert!(
        site.page("index.html").links_to("loom.Sheet", "api/loom/#loom.Sheet").html.contains("The module")
    );
    let page = site.page("api/loom/index.html");
    page.links_to("sheet", "#loom.Sheet").links_to("the start", "../../#begin");
    assert!(page.html.contains("<span class=\"k\">return</span> sheet"), "{}", page.html);
    edit(&site, "src/loom.py", "Folds", "Bends");
    is_stale(&site);
}

#[test]
#[ignore = "needs mkdocs"]
fn an_excerpt_never_shows_what_a_hook_takes_out_of_its_post() {
    let site = frozen(
        "-- mkdocs.yml --\nsite_name: A\ntheme: material\nplugins: [blog]\nhooks: [hook.py]\n\
         -- hook.py --\nimport re\ndef on_page_markdown(text, **_):\n    return re.sub('<!-- cut -->.*<!-- end -->', '', text)\n\
         -- docs/blog/index.md --\n# News\n\
         -- docs/blog/posts/a.md --\n---\ndate: 2020-01-02\n---\n# Out\n\nIt is <!-- cut -->1234<!-- end --> out.\n",
    );
    site.build().page("blog/2020/01/02/out/index.html").shows("It is out.");
    let published = files_under(&site.path("public")).into_iter().filter(|(name, _)| name.ends_with(".html"));
    assert!(published.into_iter().all(|(_, bytes)| !String::from_utf8_lossy(&bytes).contains("1234")));
}

#[test]
#[ignore = "needs mkdocs"]
fn the_files_that_a_hook_writes_are_stored_and_not_left_behind() {
    let site = frozen(
        "-- mkdocs.yml --\nsite_name: A\nhooks: [hook.py]\n-- docs/index.md --\n[Ops](made/ops.md) [Table](made/ops.csv) [Top](top.txt)\n\
         -- hook.py --\nfrom pathlib import Path\ndef on_pre_build(config):\n    Path('docs/made').mkdir()\n    \
         for name in ['made/ops.md', 'made/ops.csv', 'top.txt']:\n        Path('docs', name).write_text('fold')\n",
    );
    assert!(!site.has("docs/made"));
    is_fresh(&site);
    site.build().page("made/ops/index.html").shows("fold");
    assert_eq!(["public/made/ops.csv", "public/top.txt"].map(|name| site.read(name)), ["fold"; 2]);
}
