use crate::support::Site;

#[test]
fn only_listed_pages_are_built_and_the_first_is_the_front_page() {
    let site = Site::new(
        "-- book.toml --\ntitle = 'Old keys'\nsource = 'text'\n[output.html]\nadditional-css = ['a.css', 'none.css']\n\
         edit-url-template = 'https://example.org/edit/{path}'\n-- a.css --\n\
         -- text/SUMMARY.md --\n[Preface](one/a.md)\n\n- [Second](b.md)\n- [Draft]()\n\
         -- text/one/a.md --\n# A\n\n## Use\n\n[B](../b.md#use) [print](../print.html)\n\
         -- text/b.md --\n## Use\n\n[up](one/a.md#use)\n-- text/unlisted.md --\n[dead](none.md)\n",
    );
    assert_eq!(site.diagnostic_places(), ["book.toml:4 unsupported"]);
    site.build().page("index.html").shows("A Use").links_to("B", "b.html#use");
    site.page("one/a.html").links_to("B", "../b.html#use");
    let second = site.page("b.html");
    assert_eq!(second.text, "Second Use up");
    for part in ["<title>Second", "Old keys", "a.css", "https://example.org/edit/text/b.md"] {
        assert!(second.html.contains(part), "{part}");
    }
    site.page("print.html").has_id("use").has_id("use-1").links_to("B", "#use-1").links_to("up", "#use");
    assert!(!site.has("public/unlisted.html"));
}

fn book(settings: &str, page: &str) -> Site {
    Site::new(&format!(
        "-- book.toml --\n{settings}\n-- src/SUMMARY.md --\n- [A](a.md)\n-- src/a.md --\n{page}"
    ))
}

#[test]
fn punctuation_is_smart_unless_switched_off() {
    let page = "# A -- B\n\n\"It's\" --- `--x`...\n";
    book("", page).build().page("a.html").has_id("a--b").shows("“It’s” — --x…");
    book("[output.html]\ncurly-quotes = false", page)
        .build()
        .page("a.html")
        .has_id("a----b")
        .shows("\"It's\" ---");
}

#[test]
fn mathjax_delimiters_hold_formulas() {
    let page = "\\\\( a_1 * b_2 * c \\\\) and `\\\\( x \\\\)`\n\n\\\\[ x \\\\\\\\ y \\\\]\n";
    assert_eq!(book("[output.html]\nmathjax-support = true", page).build().page("a.html").count("math"), 2);
    assert_eq!(book("", page).build().page("a.html").count("math"), 0);
}

#[test]
fn hidden_lines_are_on_the_page_but_hidden() {
    let site = book(
        "[output.html.code.hidelines]\npython = '~'",
        "```rust,does_not_compile\n# fn main() {\n#[test]\n## shown\n# }\n```\n\n```python\n~import os\n# comment\n```\n\n\
         ```rust\n{{#rustdoc_include a.rs:x}}\n```\n-- src/a.rs --\nbefore();\n// ANCHOR: x\nwithin();\n// ANCHOR_END: x\n",
    );
    let page = site.build().page("a.html");
    assert_eq!(page.listings, ["#[test]\n# shown", "# comment", "within();"]);
    for hidden in ["fn main() {", "}", "import os", "before();"] {
        assert!(page.html.contains(&format!("data-text=\"{hidden}\n\"")), "{hidden}");
    }
    assert!(page.html.contains("does_not_compile"));
}

#[test]
fn includes_that_mdbook_accepts_are_shown_with_a_warning() {
    let site = book(
        "",
        "```\n{{#include a.txt:open}}\n```\n\n```\n{{#include a.txt:3:9}}\n```\n\n```\n{{#include a.txt:none}}\n```\n\n\
         {{#playground b.rs editable}}\n\n`{{ #include }}`\n-- src/a.txt --\none\nANCHOR: open\nthree\n-- src/b.rs --\nfn main() {}\n",
    );
    let diagnostics = site.diagnostics();
    assert_eq!(
        diagnostics.iter().map(|diagnostic| (diagnostic.line, &*diagnostic.severity)).collect::<Vec<_>>(),
        [(2, "warning"), (6, "warning"), (10, "warning")]
    );
    assert_eq!(site.build().page("a.html").listings, ["three", "three", "", "fn main() {}"]);
}

#[test]
fn the_sidebar_numbers_chapters_across_parts() {
    let site = Site::new(
        "-- book.toml --\n-- src/SUMMARY.md --\n[Preface](p.md)\n\n- [A](a.md)\n  - [Draft]()\n  - [B](b.md)\n\n# Part\n\n- [C](c.md)\n\
         -- src/p.md --\n-- src/a.md --\n-- src/b.md --\n-- src/c.md --\n",
    );
    let html = site.build().page("b.html").html;
    for entry in ["\">Preface<", ">1.</span> A<", ">1.1.</span> Draft<", ">1.2.</span> B<", ">2.</span> C<"] {
        assert!(html.contains(entry), "{entry}");
    }
    site.write("book.toml", "[output.html]\nno-section-label = true\n");
    assert!(!site.build().page("b.html").html.contains("chapter-number"));
}

#[test]
fn scripts_are_loaded_and_what_is_not_used_gets_a_warning() {
    let site = book(
        "[output.html]\nadditional-js = ['js/own.js', 'mermaid-init.js', 'none.js']\nplayground.editable = true\n\
         [output.epub]\n[output.linkcheck]",
        "-- js/own.js --\nown();\n-- mermaid-init.js --\n-- theme/head.hbs --\n",
    );
    assert_eq!(site.diagnostic_places(), [1, 2, 3, 4].map(|line| format!("book.toml:{line} unsupported")));
    let html = site.build().page("a.html").html;
    assert!(html.contains("src=\"_bindery/site/js/own.js\"") && !html.contains("mermaid-init"));
    assert_eq!(site.read("public/_bindery/site/js/own.js"), "own();\n");
}

#[test]
fn a_link_may_name_a_readme_or_a_redirect_by_the_page_that_it_becomes() {
    let site = Site::new(
        "-- book.toml --\n[output.html.redirect]\n'/old.html' = 'ld/index.html'\n\
         -- src/SUMMARY.md --\n- [A](a.md)\n- [Ld](ld/README.md)\n-- src/ld/README.md --\n# Ld\n\
         -- src/a.md --\n[Index](ld/index.md#ld) [Old](old.md)\n\n[Dead](ld/none.md)\n",
    );
    assert_eq!(site.diagnostic_places(), ["src/a.md:3 undefined-link"]);
}

#[test]
fn a_placeholder_in_a_url_is_a_warning_and_no_dead_link() {
    let site = Site::new(
        "-- book.toml --\n-- src/SUMMARY.md --\n- [A](a.md)\n-- src/a.md --\nSee [the *API*]({{#API_URL}}/ld.html).\n",
    );
    assert_eq!(site.diagnostic_places(), ["src/a.md:1 foreign-syntax"]);
    assert!(site.build().page("a.html").shows("See the API.").links.is_empty());
}

#[test]
fn dollars_are_text_unless_something_sets_formulas() {
    let formulas = |settings| book(settings, "$x$").build().page("a.html").count("math");
    assert_eq!(formulas("[book]\ntitle = 'Mathematics'\n[output.html]\nmathjax-support = false"), 0);
    assert_eq!(formulas("[preprocessor.katex]"), 1);
}

#[test]
fn the_longest_path_decides_whether_a_chapter_is_searched() {
    let site = Site::new(
        "-- book.toml --\n[output.html.search.chapter]\n'old/b.md'.enable = true\nold.enable = false\n\
         -- src/SUMMARY.md --\n- [A](old/a.md)\n- [B](old/b.md)\n-- src/old/a.md --\naardvark\n-- src/old/b.md --\nbuffalo\n",
    );
    let is_indexed = |word: &str| {
        let files = crate::support::files_under(&site.build().path("public/_bindery"));
        files.values().any(|bytes| String::from_utf8_lossy(bytes).contains(word))
    };
    assert!(is_indexed("buffalo") && !is_indexed("aardvark"));
    site.write("book.toml", "output.html.search.enable = false");
    assert!(!is_indexed("buffalo"));
}

#[test]
fn a_preprocessor_that_keeps_text_back_is_never_passed_over() {
    for settings in ["preprocessor.private.remove = true", "build.use-default-preprocessors = false"] {
        let site = book(settings, "A");
        site.run(&["build"]).expect_status(2).says("book.toml:1").says("`private` under `[files]`");
        site.write("site.toml", "import = 'book.toml'\nfiles.private = []");
        site.build().page("a.html").shows("A");
    }
}

#[test]
fn a_listing_in_html_is_coloured() {
    let site = book("", "<pre><code class=\"language-c\">return a &lt; b;\n</code></pre>\n");
    let page = site.build().page("index.html");
    page.shows("return a < b;");
    assert!(page.html.contains(">return</span>"), "{}", page.html);
}

#[test]
fn headings_with_no_words_are_numbered_as_in_mdbook() {
    book("", "## 🚀\n\n## 🔧\n\n## A\n\n## A\n").build().page("index.html").has_id("-1").has_id("a-1");
}
