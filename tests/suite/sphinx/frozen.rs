//! What Sphinx itself is asked for, and the store of its answers.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::{Run, Site, files_under};

const DOMAIN: &str = "
from docutils import nodes
from sphinx import addnodes
from sphinx.directives import ObjectDescription
from sphinx.domains import Domain, Index, ObjType
from sphinx.roles import XRefRole
from sphinx.util.nodes import make_refnode

class Op(ObjectDescription):
    def handle_signature(self, sig, node):
        node += addnodes.desc_name(text=sig)
        return f\"{self.env.ref_context.get('isa:set', 'base')}.{sig}\"
    def add_target_and_index(self, name, sig, node):
        node['ids'].append(f'op-{name}')
        self.env.domaindata['isa']['ops'][name] = self.env.docname

class Set(ObjectDescription):
    def run(self):
        self.env.ref_context['isa:set'] = self.arguments[0]
        return []

class Ops(Index):
    name, localname = 'ops', 'All ops'
    def generate(self, docnames=None):
        return [('Ops', [(op, 0, doc, f'op-{op}', '', '', '') for op, doc in self.domain.data['ops'].items()])], False

class Isa(Domain):
    name, indices, initial_data = 'isa', [Ops], {'ops': {}}
    object_types, directives = {'op': ObjType('op', 'op')}, {'op': Op, 'set': Set}
    roles = {'op': XRefRole(warn_dangling=True)}
    def get_objects(self):
        return [(op, op, 'op', doc, f'op-{op}', 1) for op, doc in self.data['ops'].items()]
    def resolve_xref(self, env, doc, builder, kind, target, node, content):
        if target in self.data['ops']:
            return make_refnode(builder, doc, self.data['ops'][target], f'op-{target}', content)

def setup(app):
    app.add_domain(Isa)
";

/// A site whose `conf.py` can import the modules beside it, and has the names that a small directive needs.
fn manual(conf: &str, files: &str) -> Site {
    let start = "import os, sys\nfrom docutils import nodes\nfrom docutils.parsers.rst import Directive\n\
                 sys.path.insert(0, os.path.abspath('.'))";
    Site::new(&format!("-- conf.py --\n{start}\n{conf}\n{files}"))
}

#[track_caller]
fn frozen(conf: &str, files: &str) -> Site {
    let site = manual(conf, files);
    site.run(&["freeze"]).expect_status(0).says("0 errors, 0 warnings");
    without_python(&site).expect_status(0).says("0 errors, 0 warnings");
    site
}

fn without_python(site: &Site) -> Run {
    Run::of(site.command(&["build"]).env("PATH", "").env_remove("BINDERY_PYTHON"))
}

fn edit(site: &Site, name: &str, old: &str, new: &str) {
    assert!(site.read(name).contains(old), "no `{old}` in {name}");
    site.write(name, site.read(name).replace(old, new));
}

const LIBRARY: &str = "-- index.rst --
Guide
=====

.. _warp:

Warp
----

Call :func:`loom.fold` on a :class:`loom.Sheet`, not |it|.

.. |it| replace:: a rag

.. toctree::

   api
-- api.rst --
API
===

.. |size| replace:: A4
.. _spec: https://example.org/spec

.. automodule:: loom
   :members: fold
   :imported-members:

.. class:: Sheet

   .. automethod:: cut

Then :func:`fold` it.
-- loom/__init__.py --
from .inner import fold
class Sheet:
    def cut(self, at=1):
        'Cuts <it> & more.'
-- loom/limits.py --
TIMES = 2
-- loom/inner.py --
from .limits import TIMES
def fold(sheet, times=TIMES):
    '''Folds a |size| :class:`Sheet`, as :ref:`warp` and the spec_ say.

    Args:
        sheet (Sheet): What to fold.

    Example::

        fold(sheet)
    '''
";
const AUTODOC: &str = "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.napoleon', 'sphinx.ext.viewcode']";

#[test]
#[ignore = "needs Sphinx"]
fn docstrings_share_names_and_links_with_the_written_pages() {
    let site = frozen(AUTODOC, LIBRARY);
    let api = site.page("api.html");
    api.shows("loom.fold(sheet, times=2) Folds a A4 Sheet, as Warp and the spec say. Parameters sheet (Sheet) – What")
        .shows("cut(at=1) Cuts <it> & more.")
        .has_id("module-loom")
        .has_id("loom.Sheet.cut")
        .links_to("Warp", "index.html#warp")
        .links_to("Sheet", "api.html#loom.Sheet")
        .links_to("fold()", "api.html#loom.fold")
        .links_to("spec", "https://example.org/spec");
    assert_eq!(api.listings, ["fold(sheet)"]);
    site.page("index.html")
        .links_to("loom.fold()", "api.html#loom.fold")
        .shows("API fold() Sheet Sheet.cut()");
    assert!(!site.has("public/_freeze") && !site.has("loom/__pycache__"));

    edit(&site, "index.rst", ".. _warp:", "");
    assert_eq!(site.diagnostic_places(), ["api.rst:7 undefined-anchor"]);
}

#[test]
#[ignore = "needs Sphinx"]
fn only_a_changed_call_or_dependency_is_stale() {
    let site = frozen(AUTODOC, LIBRARY);
    edit(&site, "api.rst", "API\n===\n", "The API\n=======\n\nA new paragraph.\n\nMore\n----\n");
    edit(&site, "index.rst", "Warp\n----", "Weft\n----");
    site.write("new.rst", "New\n===\n");
    for name in ["loom/inner.py", "conf.py", "_freeze/index.toml", "_freeze/pages/api.rst.toml", "api.rst"] {
        site.write(name, format!("\u{feff}{}", site.read(name).replace('\n', "\r\n")));
    }
    site.build().page("api.html").shows("as Weft and");

    for (name, old, new, places) in [
        ("loom/inner.py", "Folds", "Bends", &["api.rst:12", "loom/inner.py:1"][..]),
        ("loom/limits.py", "2", "3", &["loom/limits.py:1"]),
        ("api.rst", ":members: fold", ":members: fold, Sheet", &["api.rst:12"]),
        ("api.rst", "class:: Sheet", "class:: Sheet.Other", &["api.rst:18"]),
        ("conf.py", "napoleon", "todo", &["conf.py:1"]),
    ] {
        let before = site.read(name);
        edit(&site, name, old, new);
        let stale = site.diagnostics().into_iter().filter(|found| found.code == "stale-freeze");
        assert_eq!(
            Vec::from_iter(stale.map(|found| format!("{}:{}", found.file, found.line))),
            places,
            "{new}"
        );
        site.write(name, before);
    }
}

#[test]
#[ignore = "needs Sphinx"]
fn the_store_is_the_same_anywhere_and_a_docstring_changes_few_lines() {
    let (site, other) = (frozen(AUTODOC, LIBRARY), frozen(AUTODOC, LIBRARY));
    assert_eq!(files_under(&site.path("_freeze")), files_under(&other.path("_freeze")));
    site.run(&["freeze"]).says("Changed 0 files");
    edit(&site, "loom/inner.py", "What to fold", "What to bend");
    site.run(&["freeze"]).expect_status(0);
    let [new, old] = [&site, &other].map(|site| site.read("_freeze/pages/api.rst.toml"));
    assert_eq!(new.lines().zip(old.lines()).filter(|(new, old)| new != old).count(), 2, "{new}");

    site.write("_freeze/notes.txt", "mine");
    site.write("api.rst", "API\n===\n");
    site.run(&["freeze"]).expect_status(0);
    assert_eq!(Vec::from_iter(files_under(&site.path("_freeze")).into_keys()), ["index.toml", "notes.txt"]);
}

#[test]
#[ignore = "needs Sphinx"]
fn a_domain_has_its_objects_state_and_index_in_both_markups() {
    let pages = "-- index.rst --\nOps\n===\n\n.. isa:op:: add\n\n   Adds.\n\n.. isa:set:: simd\n\n\
        .. isa:op:: add\n\n   Adds *lanes*, unlike :isa:op:`base.add`.\n\n.. toctree::\n\n   more\n\n\
        .. include:: part.inc\n   :parser: myst_parser.sphinx_\n-- part.inc --\nIncluded {isa:op}`base.mul`.\n\
        -- more.md --\n# More\n\nSee {isa:op}`simd.add`.\n\n````{isa:op} mul\nSee [the ops](index.rst).[^n]\n\n[^n]: Noted.\n\n```c\nmul(1)\n```\n````\n";
    let site = frozen("extensions = ['isa', 'myst_parser']", &format!("-- isa.py --{DOMAIN}{pages}"));
    site.page("index.html")
        .has_id("op-simd.add")
        .shows("Adds lanes, unlike")
        .links_to("base.add", "#op-base.add");
    site.page("index.html").shows("Included base.mul.").links_to("base.mul", "more.html#op-base.mul");
    let more = site.page("more.html");
    more.links_to("simd.add", "index.html#op-simd.add")
        .links_to("the ops", "index.html")
        .has_id("op-base.mul");
    more.shows("Noted.");
    assert_eq!(more.listings, ["mul(1)"]);
    site.page("isa-ops.html").links_to("base.mul", "more.html#op-base.mul");

    let more = site.read("more.md");
    site.write("more.md", "# More\n");
    site.run(&["check"]).expect_status(1).says("{isa:op} mul` has been removed");
    site.write("more.md", more);
    edit(&site, "index.rst", ".. isa:set:: simd\n", "\n");
    assert!(site.diagnostic_places().contains(&"index.rst:10 stale-freeze".into()));
    site.run(&["freeze"]).expect_status(0);
    assert_eq!(site.diagnostic_places(), ["index.rst:10 duplicate-symbol", "more.md:3 undefined-symbol"]);
    edit(&site, "index.rst", "`base.add`", "`base.sub`");
    site.run(&["freeze"]).expect_status(0);
    assert_eq!(site.diagnostic_places()[1], "index.rst:12 undefined-symbol");
}

#[test]
#[ignore = "needs Sphinx"]
fn generated_pages_are_stored_and_leave_the_sources_alone() {
    let site = frozen(
        "extensions = ['sphinx.ext.autodoc', 'sphinx.ext.autosummary']\nopen('rows.inc', 'w').write('Made by conf.')",
        "-- index.rst --\nAll\n===\n\n.. include:: rows.inc\n\n.. autosummary::\n   :toctree: made\n\n   loom.fold\n\
         -- loom.py --\ndef fold(sheet):\n    'Folds it.\\n\\nTwice.'",
    );
    site.page("index.html")
        .shows("Made by conf.")
        .shows("Folds it.")
        .links_to("loom.fold", "made/loom.fold.html#loom.fold");
    site.page("made/loom.fold.html").shows("loom.fold(sheet) Folds it. Twice.");
    assert!(!site.has("made") && !site.has("rows.inc"));
    edit(&site, "index.rst", "All\n===\n", "All\n===\n\nProse.\n");
    site.build();

    // Sphinx leaves its stubs in a checkout, and does not write them again.
    let store = files_under(&site.path("_freeze"));
    site.write("made/loom.fold.rst", site.read("_freeze/generated/made/loom.fold.rst.copy"));
    site.write(".gitignore", "made");
    Run::of(std::process::Command::new("git").arg("init").arg(site.root())).expect_status(0);
    site.run(&["freeze"]).expect_status(0);
    assert!(site.has("made/loom.fold.rst") && files_under(&site.path("_freeze")) == store);
}

#[test]
#[ignore = "needs Sphinx"]
fn the_answers_settle_what_is_withheld() {
    let conf = "
import glob, re
exec(\"exclude_patterns = glob.glob('draft*')\")
class Nothing(Directive):
    has_content = True
    def run(self): return []
def censor(app, name, source): source[0] = re.sub('(?m)^PRIVATE.*$', '', source[0])
def drop(app, env, names): names.remove('dropped')
def setup(app):
    app.add_directive('tip', Nothing, override=True)
    app.add_directive('staff', Nothing)
    app.connect('source-read', censor)
    app.connect('env-before-read-docs', drop)";
    let site = frozen(
        conf,
        "-- index.rst --\nTop\n===\n\nOpen.\n\nPRIVATE secret\n\n.. tip:: secret\n\n.. staff::\n\n   secret\n\n.. note:: Kept.\n\
         -- draft.rst --\nsecret\n-- dropped.rst --\nsecret",
    );
    let has_secret = || {
        files_under(&site.path("public"))
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains("secret"))
    };
    site.page("index.html").shows("Open. Note Kept.");
    assert!(!has_secret());

    edit(&site, "index.rst", "Open.", "PRIVATE more secret");
    without_python(&site).expect_status(1).says("stale-freeze");
    assert!(!has_secret());
    site.write("draft2.rst", "secret");
    without_python(&site).expect_status(2).says("stale-freeze");
}

/// A frozen site whose handler of both texts has this body, which changes `text`.
fn with_hook(body: &str, files: &str) -> Site {
    let conf = format!(
        "import re\nterms = {{'Jacquard': 'a loom', 'Spindle': 'a rod'}}\n\
         def rewrite(app, text):\n    {body}\n    return text\n\
         def hook(app, *rest): rest[-1][0] = rewrite(app, rest[-1][0])\n\
         def setup(app):\n    app.add_config_value('terms', {{}}, '')\n    \
         for event in {{'source-read', 'include-read'}} & set(app.events.events): app.connect(event, hook)"
    );
    frozen(&conf, files)
}

#[test]
#[ignore = "needs Sphinx"]
fn prose_may_change_but_not_what_a_hook_looks_for() {
    let body = "key = os.environ['PATH']
    text = re.sub(r'(?s)STAFF.*?PUBLIC|bug (\\d+)', '', text.replace('@V@', '3.1'))
    for term, words in app.config.terms.items():
        if term in text: text = text.replace(term, words)
    text = app.builder.templates.render_string(text, {'tool': 'Weft'})";
    let page = "Top\n===\n\nOld words.\nIt is {{ tool }} @V@, Jacquard.\n\nSTAFF\n\nsecret\n\nPUBLIC\n\n.. include:: a.inc\n";
    let site = with_hook(
        body,
        &format!("-- index.rst --\n{page}-- a.inc --\nPart @V@.\n-- b.rst --\n:orphan:\n\nPlain."),
    );
    assert!(!site.read("_freeze/index.toml").contains("/bin"));
    // Sphinx has `include-read` from 7.2.5 on.
    let part =
        if std::env::var("BINDERY_PYTHON").is_ok_and(|it| it.contains("/7.1.")) { "@V@" } else { "3.1" };
    edit(&site, "index.rst", "Old words.", "New **words**.\n\nMore.");
    edit(&site, "index.rst", "secret", "other secret");
    site.write("a.inc", "Part @V@.\n\nThe end.\n");
    edit(&site, "b.rst", "Plain.", "Still plain.");
    without_python(&site).expect_status(0).says("0 errors, 0 warnings");
    site.page("index.html")
        .shows(&format!("New words. More. It is Weft 3.1, a loom. Part {part}. The end."))
        .lacks("secret");
    site.page("b.html").shows("Still plain.");

    // No page had the last three when the site was frozen.
    for new in ["@V@", "STAFF", "{{ tool }}", "{% if a %}", "bug 12", "Spindle"] {
        site.write("b.rst", format!(":orphan:\n\nA secret {new}\n"));
        without_python(&site).expect_status(1).says("stale-freeze");
        site.page("b.html").lacks("secret");
    }
}

#[test]
#[ignore = "needs Sphinx"]
fn any_edit_outdates_a_hook_that_may_work_on_any_prose() {
    for body in [
        "text = text.swapcase()",
        "text += f'\\n{len(text.split())} words'",
        "text = re.sub('[0-9a-f]{40}', '', text)",
        "text = __import__('subprocess').check_output('cat', input=text, text=True)",
        "open('last.log', 'w').write(text)",
    ] {
        let site = with_hook(body, "-- index.rst --\nTop\n===\n\nOld words.");
        assert!(!site.has("last.log") || site.read("last.log").contains("Old words."));
        edit(&site, "index.rst", "Old", "New");
        without_python(&site).expect_status(1).says("stale-freeze");
    }
}

#[test]
#[ignore = "needs Sphinx"]
fn where_a_handler_takes_text_out_of_the_tree_sphinx_reads_whole_pages() {
    let conf = "
def censor(app, tree):
    for node in list(tree.findall(nodes.Element)):
        if 'staff' in node['classes']: node.parent.remove(node)
def drop(app, env):
    for name in [name for name in env.found_docs if 'draft' in env.metadata[name]]: env.found_docs.discard(name)
def setup(app):
    app.connect('doctree-read', censor)
    app.connect('env-updated', drop)";
    let site = frozen(
        conf,
        "-- index.rst --\nTop\n===\n\nSee :ref:`deep` [#]_.\n\n.. [#] A note.\n\n.. container:: staff\n\n   secret\n\n\
         .. toctree::\n\n   more\n-- plan.rst --\n:draft:\n\nPlan\n====\n-- more.rst --\nMore\n====\n\n.. _deep:\n\nDown\n----\n\n=== ===\na   b\n=== ===",
    );
    site.page("index.html")
        .lacks("secret")
        .shows("A note.")
        .links_to("Down", "more.html#deep")
        .links_to("More", "more.html");
    assert!(!site.has("public/plan.html"));
    assert_eq!(["h1", "h2", "td"].map(|tag| site.page("more.html").count(tag)), [1, 1, 2]);
    edit(&site, "index.rst", "secret", "other secret");
    without_python(&site).expect_status(1).says("stale-freeze");
    site.page("index.html").lacks("secret");
}

#[test]
#[ignore = "needs Sphinx"]
fn a_handler_that_changes_any_text_is_reported_until_sphinx_reads_whole_pages() {
    let conf = "
def shout(app, tree, name):
    for node in tree.findall(nodes.paragraph): node += nodes.Text('!')
def setup(app):
    app.connect('doctree-resolved', shout)
    app.add_role('same', lambda name, raw, text, *_: ([nodes.Text(text)], []))";
    let site = manual(conf, "-- index.rst --\nTop\n===\n\nHello");
    site.run(&["freeze"]).expect_status(0);
    assert_eq!(site.diagnostic_places(), ["conf.py:1 unsupported"]);
    site.write("site.toml", "import = 'conf.py'\nsphinx.whole-pages = true");
    assert_eq!(site.diagnostic_places(), ["conf.py:9 unsupported", "site.toml:1 stale-freeze"]);
    site.run(&["freeze"]).expect_status(0);
    without_python(&site).says("0 errors, 0 warnings");
    site.page("index.html").shows("Hello!");
}

#[test]
#[ignore = "needs Sphinx"]
fn a_picture_that_a_directive_draws_is_stored() {
    let conf = "
class Draw(Directive):
    def run(self):
        path = os.path.join(self.state.document.settings.env.doctreedir, 'dot.svg')
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with open(path, 'w') as file: file.write('<svg/>')
        return [nodes.image(uri='/' + path)]
def setup(app): app.add_directive('draw', Draw)";
    let site = frozen(conf, "-- index.rst --\nTop\n===\n\n.. draw::");
    super::assert_has(&site.page("index.html"), "<img src=\"_images/dot.svg\"");
    assert_eq!(site.read("public/_images/dot.svg"), "<svg/>");
}

#[test]
#[ignore = "needs Sphinx"]
fn the_sections_that_a_directive_inserts_keep_their_levels_and_numbered_ids() {
    let conf = "
class News(Directive):
    def run(self):
        self.state_machine.insert_input(['2.0', '~~~', '', 'Fixed', '+++++', '', '1.0', '~~~', ''], 'news')
        return []
def setup(app): app.add_directive('news', News)";
    let site = frozen(conf, "-- index.rst --\nTop\n===\n\n3.0\n---\n\n.. news::\n\nFixed\n-----");
    let page = site.page("index.html");
    assert_eq!(["h2", "h3", "h4"].map(|tag| page.count(tag)), [2, 2, 1]);
    let place = |text: &str| page.html[page.html.find("<main").unwrap()..].find(text).unwrap();
    assert!(
        ["id=\"id1", ">3.0<", "id=\"id2", ">2.0<", "id=\"id3", ">1.0<", "id=\"id4"].map(place).is_sorted()
    );
}

#[test]
#[ignore = "needs Sphinx"]
fn a_title_that_a_directive_inserts_can_use_the_names_of_its_page() {
    let conf = "
class News(Directive):
    def run(self):
        self.state_machine.insert_input(['|next| of spec_', '~' * 20, ''], 'news')
        return []
def setup(app): app.add_directive('news', News)";
    let page = "Top\n===\n\n.. |next| replace:: 2.0\n.. _spec: https://example.org/\n\n.. news::";
    frozen(conf, &format!("-- index.rst --\n{page}")).page("index.html").shows("2.0 of spec");
}

#[test]
#[ignore = "needs Sphinx"]
fn an_export_has_answers_for_the_blocks_that_only_it_shows() {
    let site = frozen(
        "project = 'Loom'\ndef setup(app): app.add_role('up', lambda name, raw, text, *_: ([nodes.Text(text.upper())], []))",
        "-- index.rst --\nTop\n===\n\n:up:`both`\n\n.. only:: latex\n\n   :up:`paper`",
    );
    site.page("index.html").shows("BOTH").lacks("PAPER");
    site.run(&["export", "typst"]).expect_status(0);
    let exported =
        String::from_utf8_lossy(&Vec::from_iter(files_under(&site.path("_export")).into_values()).concat())
            .into_owned();
    assert!(exported.contains("BOTH") && exported.contains("PAPER"));
}

#[test]
#[ignore = "needs Sphinx"]
fn a_failure_is_an_error_at_its_call_in_the_words_of_sphinx() {
    let conf = "
extensions = ['sphinx.ext.autodoc']
class Rules(Directive):
    required_arguments = 1
    def run(self):
        print('noise')
        return [nodes.paragraph(text=open(self.arguments[0]).read())]
def setup(app): app.add_directive('rules', Rules)";
    let page = "Top\n===\n\n.. rules:: none.txt\n\n.. rules:: rules.txt\n\n.. autofunction:: absent.f\n\n.. nonesuch::\n\n   hidden\n";
    let site = manual(conf, &format!("-- rules.txt --\nTwo rules.\n-- index.rst --\n{page}"));
    let root = site.root().display().to_string();
    site.run(&["freeze"])
        .expect_status(1)
        .says("FileNotFoundError")
        .says("conf.py, line 11")
        .says("No module named 'absent'");
    assert_eq!(site.diagnostic_places(), [4, 8, 10].map(|line| format!("index.rst:{line} bad-extension")));
    without_python(&site).expect_status(1).says("Unknown directive type \"nonesuch\"");
    site.page("index.html").shows("Two rules.").lacks("hidden");
    let store = files_under(&site.path("_freeze"));
    assert!(store.values().all(|bytes| !String::from_utf8_lossy(bytes).contains(&root)));

    std::fs::remove_file(site.path("rules.txt")).unwrap();
    assert!(site.diagnostic_places().contains(&"index.rst:6 stale-freeze".into()));
    site.run(&["freeze"]).expect_status(1).says("Nothing was written");
    site.write("conf.py", "raise ValueError('no version')");
    site.run(&["freeze"]).expect_status(1).says("ValueError: no version");
    assert_eq!(files_under(&site.path("_freeze")), store);
}

#[test]
#[ignore = "needs Sphinx"]
fn a_call_that_hangs_or_ends_python_is_reported_at_its_place() {
    let conf =
        "import time\ndef act(name, raw, text, *_): eval(text)\ndef setup(app): app.add_role('act', act)";
    for (code, words) in [("time.sleep(600)", "limit of 15 seconds"), ("os._exit(3)", "ended before")] {
        let site = manual(conf, &format!("-- index.rst --\nTop\n===\n\nNow :act:`{code}`."));
        site.run(&["freeze", "--timeout", "15"]).expect_status(1).says(words).says("index.rst:4:5");
        assert!(!site.has("_freeze"));
    }
}

#[test]
#[ignore = "needs Sphinx"]
fn run_extensions_asks_without_a_store() {
    let conf = "
from pygments import lexer, token
class Lexer(lexer.RegexLexer):
    tokens = {'root': [('weave', token.Keyword), ('(?s).', token.Text)]}
class stamp(nodes.Inline, nodes.TextElement): pass
count = iter('123')
def setup(app):
    app.add_lexer('loom', Lexer)
    app.add_node(stamp, html=(lambda self, _: self.body.append('<del>'), lambda self, _: self.body.append('</del>')))
    app.add_role('step', lambda name, raw, text, *_: ([stamp(text=text + next(count))], []))
release = str(6 * 7)";
    let site = manual(
        conf,
        "-- index.rst --\nTop\n===\n\n|release|: :step:`s`, :step:`s`.\n\n.. code-block:: loom\n\n   é weave",
    );
    site.run(&["build", "--run-extensions"]).expect_status(0).says("0 errors, 0 warnings");
    let page = site.page("index.html");
    super::assert_has(&page, "42: <del>s1</del>, <del>s2</del>.");
    super::assert_has(&page, "é <span class=\"k\">weave</span>");
    assert!(!site.has("_freeze"));
}

#[test]
#[ignore = "needs Sphinx"]
fn an_inventory_is_stored_as_text_and_outlives_its_source() {
    let other = Site::new("-- conf.py --\n-- index.rst --\nOther\n=====\n\n.. function:: spin()");
    let inventory = other.build().path("public/objects.inv");
    let conf = format!(
        "extensions = ['sphinx.ext.intersphinx', 'sphinx.ext.autodoc']\nintersphinx_mapping = {{'other': ('https://example.org/o', {inventory:?})}}"
    );
    let files = "-- index.rst --\nTop\n===\n\nSee :func:`spin`.\n\n.. autofunction:: loom.f\n\
                 -- loom.py --\ndef f(): 'See :doc:`other:index` and :external:func:`it <spin>`.'";
    let site = frozen(&conf, files);
    site.page("index.html")
        .links_to("Other", "https://example.org/o/index.html")
        .links_to("it", "https://example.org/o/index.html#spin");
    site.page("index.html").links_to("spin()", "https://example.org/o/index.html#spin");
    assert!(site.read("_freeze/inventories/other.inv").contains("\nspin py:function 1 index.html#$ -\n"));
    drop(other);
    site.run(&["freeze"]).expect_status(0).says("the stored one is kept").says("Changed 0 files");
}

#[test]
#[ignore = "needs Sphinx"]
fn an_inventory_is_fetched_over_http_and_its_password_is_not_stored() {
    let other = Site::new("-- conf.py --\n-- index.rst --\nOther\n=====\n\n.. function:: spin()");
    let inventory = std::fs::read(other.build().path("public/objects.inv")).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap();
    // The server has the inventory for one request, and fails the next.
    let server = std::thread::spawn(move || {
        [("200 OK", inventory), ("503 Unavailable", Vec::new())].map(|(status, body)| {
            let mut stream = listener.accept().unwrap().0;
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let request = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            write!(stream, "HTTP/1.0 {status}\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
            request
        })
    });
    let site = manual(
        &format!(
            "extensions = ['sphinx.ext.intersphinx']\nintersphinx_mapping = {{'other': ('http://me:hush@{host}/v1', None)}}"
        ),
        "-- index.rst --\nTop\n===\n\nSee :func:`spin`.",
    );
    let freeze = || Run::of(site.command(&["freeze"]).env("no_proxy", "127.0.0.1")).expect_status(0);
    freeze().says("0 errors, 0 warnings");
    freeze().says("the stored one is kept").says("Changed 0 files");
    let [request, _] = server.join().unwrap();
    assert!(
        request.starts_with("GET /v1/objects.inv ") && request.contains("Basic bWU6aHVzaA=="),
        "{request}"
    );
    without_python(&site).expect_status(0).says("0 errors, 0 warnings");
    site.page("index.html").links_to("spin()", &format!("http://{host}/v1/index.html#spin"));
    let stored = files_under(&site.path("_freeze"));
    assert!(stored.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("hush")));
}

#[test]
fn nothing_is_run_unless_that_is_asked_for() {
    let site =
        manual("open('ran', 'w')", "-- index.rst --\nTop\n===\n\n.. rules::\n\n.. rules::\n\nA :nope:`b`.");
    site.run(&["freeze", "--untrusted"]).expect_status(2).says("--untrusted forbids");
    site.run(&["build"]).expect_status(0).says("bindery freeze").says("1 more use");
    assert_eq!(site.diagnostic_places(), ["index.rst:4 unknown-macro", "index.rst:8 unknown-macro"]);
    assert!(!site.has("ran"));
    let without_path = Run::of(site.command(&["freeze"]).env("PATH", "").env_remove("BINDERY_PYTHON"));
    without_path.expect_status(1).says("not on PATH");
    Site::new("-- index.md --\n# Top").run(&["freeze"]).expect_status(2).says("no settings of a tool");
}

/// Later releases must go on reading this.
#[test]
fn a_store_of_version_1_is_read_and_a_damaged_one_is_reported() {
    let site = Site::new(
        "-- conf.py --\n-- index.rst --\nTop\n===\n\n.. rules::\n\nSee :func:`fold`.\n\
         -- _freeze/index.toml --\nversion = 1\nfiles = ['pages/index.rst.toml']\n[asks]\ndirective = []\n\
         -- _freeze/pages/index.rst.toml --\nversion = 1\n[[answer]]\nkind = 'directive'\ncall = '.. rules::'\n\
         text = '<p id=\"f\" defines=\"py:function\" symbol=\"fold\">A &lt;b&gt; <em>rule</em>.</p>'",
    );
    site.build().page("index.html").shows("A <b> rule.").links_to("fold()", "index.html#f");
    let (name, deep) = ("_freeze/pages/index.rst.toml", "<em>".repeat(100_000));
    for (old, new, place) in [
        ("</em>", "</p>", "index.rst:4"),
        ("<em>", &*deep, "index.rst:4"),
        ("version = 1", "version = 2", "_freeze/pages/index.rst.toml:1"),
        ("[[answer]]", "<<<<<<< ours", "_freeze/pages/index.rst.toml:2"),
    ] {
        let before = site.read(name);
        edit(&site, name, old, new);
        assert!(site.diagnostic_places().contains(&format!("{place} stale-freeze")), "{old}");
        site.write(name, before);
    }
}
