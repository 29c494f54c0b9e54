//! Input at and past the limits gets a clear answer.

use crate::support::Site;

fn codes(site: &Site) -> Vec<String> {
    site.diagnostics().into_iter().map(|diagnostic| diagnostic.code).collect()
}

#[test]
fn an_include_bomb_is_refused() {
    for leaf in [String::new(), "x".repeat(1 << 20)] {
        let site = Site::new("-- a.md --\n{{#include _0.md}}\n");
        (0..40).for_each(|n| {
            site.write(&format!("_{n}.md"), format!("{{{{#include _{}.md}}}}\n", n + 1).repeat(2))
        });
        site.write("_40.md", leaf);
        assert_eq!(codes(&site), ["limit"]);
    }
}

#[test]
fn includes_nest_64_deep() {
    let site = Site::new("-- a.md --\n{{#include _1.md}}\n-- _65.md --\n");
    (1..64).for_each(|n| site.write(&format!("_{n}.md"), format!("{{{{#include _{}.md}}}}", n + 1)));
    site.write("_64.md", "Bottom.");
    site.build().page("a.html").shows("Bottom.");
    site.write("_64.md", "{{#include _65.md}}");
    assert_eq!(site.diagnostic_places(), ["_64.md:1 limit"]);
}

#[test]
fn deep_nesting_is_refused() {
    for text in
        [">".repeat(100_000) + "x", "- ".repeat(10_000) + "x", "*a ".repeat(5_000) + &"b* ".repeat(5_000)]
    {
        let site = Site::new("-- ok.md --\n# Fine\n");
        site.write("a.md", text);
        assert_eq!(codes(&site), ["limit"]);
    }
    Site::new(&format!("-- a.md --\n{} x\n", ">".repeat(255))).build();
}

#[test]
fn a_page_of_nothing_but_markup_is_refused_before_it_fills_the_memory() {
    let site = Site::new("");
    site.write("a.md", format!("Text.\n\n{}", "[".repeat(5_000_100)));
    assert_eq!(site.diagnostic_places(), ["a.md:3 limit"]);
    site.write("a.md", "a\n\n".repeat(2_500_100));
    assert_eq!(codes(&site), ["limit"]);
}

#[test]
fn a_file_past_64_mib_is_refused_unread() {
    let site = Site::new("-- ok.md --\n");
    std::fs::File::create(site.path("a.md")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(site.diagnostic_places(), ["a.md:1 limit"]);
}

#[test]
fn text_that_is_not_utf8_is_an_error_at_its_line() {
    let site = Site::new("-- a.md --\n{{#include code.c}}\n");
    site.write("b.md", b"# B\n\ncaf\xe9\n");
    site.write("code.c", b"\xff\xfei\0n\0t\0");
    assert_eq!(site.diagnostic_places(), ["b.md:3 not-utf8", "code.c:1 not-utf8"]);
}

#[test]
fn reference_links_past_the_parsers_allowance_are_not_dropped_silently() {
    let site = Site::new("");
    site.write("a.md", format!("{}\n\n[x]: https://example.org/{}\n", "[x] ".repeat(200), "a".repeat(1000)));
    assert_eq!(codes(&site), ["limit"]);
}

#[test]
fn components_that_multiply_are_refused_in_every_markup() {
    let nested = |open: &dyn Fn(usize) -> String, close: &dyn Fn(usize) -> String| {
        (0..24).map(open).chain((0..24).rev().map(close)).collect::<String>()
    };
    let fence = |depth: usize| format!("{}\n", "=".repeat(4 + depth));
    let pages = [
        ("a.md", nested(&|_| "<own>\n\nWords.\n\n".into(), &|_| "</own>\n\n".into())),
        ("a.adoc", nested(&|depth| format!("[own]\n{}Words.\n\n", fence(depth)), &fence)),
        (
            "index.rst",
            nested(&|depth| format!("{0}.. own::\n\n{0} Words.\n\n", " ".repeat(depth)), &|_| String::new()),
        ),
    ];
    for (template, limit) in [
        ("{{ body }}\n\n{{ body }}", "1 MiB of output"),
        ("{{ body }}\n\n{% for i in range(end=50) %}<own />\n\n{% endfor %}", "4 components"),
        (
            "{% set s = 'x' %}{% for i in range(end=50) %}{% set_global s = s ~ s %}{% endfor %}",
            "32 MiB of work",
        ),
    ] {
        for (name, page) in &pages {
            let site = Site::new(&format!("-- site.toml --\n[sphinx]\n[components]\nown = {template:?}"));
            site.write(&format!("content/{name}"), page);
            site.run(&["check"]).expect_status(1).says(limit);
        }
    }
}

#[test]
fn templates_have_a_limit_for_one_call_and_for_one_document() {
    let site = Site::new(
        "-- site.toml --\n[macros]\ngrow = '{% set s = target %}{% for i in range(end=50) %}{% set_global s = s ~ s %}{% endfor %}'\n\
         [components]\nmany = \"{% for i in range(end=200) %}<more />\\n\\n{% endfor %}\"\n\
         more = \"{% for i in range(end=200) %}<leaf />\\n\\n{% endfor %}\"\nleaf = ''\n-- content/a.md --\n<many />",
    );
    site.write("content/b.adoc", "grow:x[]\n".repeat(1000));
    site.run(&["check"]).expect_status(1).says("10,000 calls").says("32 MiB of work").says("128 MiB of work");
}

#[test]
fn an_exported_table_of_mostly_empty_places_is_refused_but_keeps_its_words() {
    let site = Site::new("-- site.toml --\n[[man]]\npage = 'a.md'\nname = 'a'\nsection = 1");
    let rows = "<tr><td>narrow</td></tr>".repeat(500);
    site.write("a.md", format!("# A\n\n<table><tr><td colspan=1000>wide</td></tr>{rows}</table>\n"));
    for format in ["typst", "man"] {
        site.run(&["export", format, "--out", &format!("_{format}")])
            .expect_status(1)
            .says("100 columns × rows for each cell");
        let files = crate::support::files_under(&site.path(&format!("_{format}"))).into_values();
        assert_eq!(String::from_utf8(files.flatten().collect()).unwrap().matches("narrow").count(), 500);
    }
}

#[test]
fn footnotes_nest_64_deep_in_a_pdf() {
    let site = Site::new("");
    for (count, status) in [(64, 0), (65, 1)] {
        let notes: String = (1..count).map(|note| format!("[^{note}]: More.[^{}]\n\n", note + 1)).collect();
        site.write("a.md", format!("# A\n\nText.[^1]\n\n{notes}[^{count}]: Last.\n"));
        let run = site.run(&["export", "typst"]).expect_status(status);
        assert_eq!(run.stderr.contains("64 footnotes"), status == 1);
    }
}

#[test]
fn a_theme_template_has_a_limit_on_its_work() {
    let site = Site::new(
        "-- content/index.md --\n# A\n-- themes/templates/footer.html --\n{% set s = page.title %}\n\
         {% for i in range(end=50) %}{% set_global s = s ~ s %}{% endfor %}",
    );
    site.run(&["build", "--untrusted"]).expect_status(2).says("32 MiB of work").says("footer.html:2:");
}

#[test]
fn a_pages_own_icons_have_a_limit() {
    let site = Site::new("-- site.toml --\ndialects = ['mkdocs']\nmarkdown.icon-folders = ['icons']\n");
    site.write("icons/big.svg", " ".repeat(16 << 20));
    site.write("content/index.md", ":big: ".repeat(1000));
    assert_eq!(site.diagnostic_places(), ["content/index.md:1 limit"]);
}
