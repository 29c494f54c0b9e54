//! Other generators' Markdown, and a site's own components.

use crate::support::{Page, Site};

fn site(settings: &str, markdown: &str) -> Site {
    Site::new(&format!("-- site.toml --\n{settings}\n-- a.md --\n{markdown}"))
}

fn page(settings: &str, markdown: &str) -> Page {
    let site = site(settings, markdown);
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("a.html")
}

const MKDOCS: &str = "dialects = [\"mkdocs\"]";
const HUGO: &str = "dialects = [\"hugo\"]";

#[test]
fn indented_blocks_nest_and_share_the_pages_definitions() {
    let page = page(
        MKDOCS,
        "# A\n\n- !!! warning \"Mind it\"\n\n      See [home].[^n]\n\n      ???+ tip\n\n          Deep.\n\n\
         === \"One\"\n\t```c\n\tint x;\n\t```\n\n=== \"Two `b`\"\n    Second.\n\n===! \"Three\"\n    Third.\n\n\
         ```\n!!! note\n```\n\nAfter.\n\n[home]: a.md\n\n[^n]: Noted.\n",
    );
    page.shows("Mind it See home.1 Tip Deep.")
        .shows("Two b Second.")
        .shows("After. Noted.")
        .links_to("home", "a.html");
    assert_eq!(page.listings, ["int x;", "!!! note"]);
    let count = |text: &str| page.html.matches(text).count();
    assert_eq!(
        [
            count("class=\"admonition warning\""),
            count("class=\"tabs\""),
            count("class=\"tab\""),
            count("\"tip\" open>")
        ],
        [1, 2, 3, 1]
    );
}

#[test]
fn a_diagnostic_in_a_body_is_at_its_own_line() {
    let site = site(MKDOCS, "=== \"A\"\n\n    !!! note\n\n        Text\n        [gone](gone.md)\n");
    let [diagnostic] = &site.diagnostics()[..] else { panic!() };
    assert_eq!((diagnostic.line, diagnostic.column), (6, 16));
}

#[test]
fn materials_spans() {
    let page = page(
        MKDOCS,
        "[Go](a.md){ .button target=_blank } ++ctrl+page-up++ ==so== :rocket: :material-cog:{ .lg } :octicons-check-16: H~2~O\n\
         a == b == c, C++ and C++, {x, y}, 10:30:15, the ABI, `ABI`.\n{ #p }\n\n*[ABI]: Binary interface\n\n\
         <div class=\"cards\" markdown>\n- **Card**\n</div>\n\n```sh\nmake # (1)!\n```\n\n1. Builds it.\n",
    );
    page.shows("Go Ctrl+Page Up so 🚀 ✓ H2O a == b == c, C++ and C++, {x, y}, 10:30:15, the ABI, ABI. Card")
        .has_id("p");
    assert!(
        page.html.contains("class=\"button\" target=\"_blank\"")
            && page.html.contains("<ol class=\"callouts\"")
    );
    assert_eq!(["kbd", "mark", "sub", "abbr", "strong"].map(|tag| page.count(tag)), [2, 1, 1, 1, 1]);
    assert_eq!(page.listings, ["make"]);
}

#[test]
fn shortcodes_are_calls_or_text() {
    let page = page(
        HUGO,
        "See [it]({{< ref \"a.md\" >}}), `{{</* ref \"x\" */>}}`.\n\n{{% details summary=\"More\" %}}\n  *Hidden*\n{{% /details %}}\n",
    );
    page.links_to("it", "a.html").shows("{{< ref \"x\" >}}. More Hidden");
    assert_eq!([page.count("details"), page.count("em"), page.count("pre")], [1, 1, 0]);
}

#[test]
fn an_unknown_call_is_a_warning_and_its_body_stays() {
    let site = site(HUGO, "{{< detials >}}\nKept *words*.\n{{< /detials >}}\n\nSo {{< /note >}}\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 unknown-macro", "a.md:5 syntax"]);
    assert!(site.diagnostics()[0].help.as_ref().unwrap().contains("details"));
    site.build().page("a.html").shows("Kept words.");
}

#[test]
fn a_sites_component_takes_a_body_and_its_arguments_stay_text() {
    let settings = "dialects = [\"hugo\"]\n[components]\nflag = '<code>{{ args[0] }}</code> *{{ body }}*'\n\
                    Listing = \"<figure title=\\\"{{ file_name }}\\\">\\n\\n{{ body }}\\n\\n{{ file_name }}\\n\\n</figure>\"";
    let page = page(
        settings,
        "<Listing file-name='\"><b>*a*_.c'>\n\n```c\nint x;\n```\n\n</Listing>\n\nUse {{< flag -O2 >}}**now**{{< /flag >}}, not `<Listing>`.\n",
    );
    page.shows("\"><b>*a*_.c Use -O2 now, not <Listing>.");
    assert_eq!(["figure", "b", "em", "strong", "pre"].map(|tag| page.count(tag)), [1, 0, 1, 1, 1]);
}

#[test]
fn a_component_that_fails_is_reported_where_it_is_wrong() {
    site("[components]\na = '{{ oops'", "Text\n").run(&["check"]).expect_status(2).says("site.toml:2");
    let site =
        site("[components]\na = '{{ lost }}'\nb = '<b/>'\nc = 'x'", "<a>kept</a>\n\n<b/>\n\n<c>hidden</c>\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 bad-macro", "a.md:3 bad-macro", "a.md:5 syntax"]);
}

#[test]
fn without_its_dialect_foreign_syntax_is_a_warning_in_prose_only() {
    let foreign = [
        "!!! note",
        "???+ note \"A\"",
        "=== \"A\"",
        "--8<-- \"a.c\"",
        "So {{< ref \"a\" >}}",
        "{{% note %}}",
        ":::{note}",
        "So {ref}`a`",
        "(label)=",
        "{{#inclde a.c}}",
        "```{note}\nx\n```",
    ];
    for text in foreign {
        assert_eq!(
            site("", &format!("# A\n\n{text}\n")).diagnostic_places(),
            ["a.md:3 foreign-syntax"],
            "{text}"
        );
    }
    let quoted = foreign.map(|text| format!("~~~~\n{text}\n~~~~\n\n")).concat();
    page(
        "",
        &format!(
            "{quoted}Wow!!! {{{{.Export}}}} `{{{{< a >}}}}` {{{{#if a}}}} \\{{{{#include a}}}} ${{a}}`b` a === \"b\"\n"
        ),
    );
}

#[test]
fn no_mix_of_dialects_panics_or_loses_a_word() {
    let mut random = fastrand::Rng::with_seed(5);
    let atoms = [
        "\n",
        "\n\n",
        "\n    ",
        "\n!!! note\n",
        "\n??? a\n",
        "\n=== \"é\"\n",
        "{{< note >}}",
        "{{< /note >}}",
        "{{% x %}}",
        "{{% /x %}}",
        "> ",
        "- ",
        "`",
        "*",
        "==",
        "++",
        "{ .a }",
        "<div markdown>",
        "</div>",
        "<T>",
        "$$",
        " https://a.b/_c_ ",
        "é",
    ];
    let mut files = "-- site.toml --\ndialects = [\"mkdocs\", \"hugo\"]\n".to_owned();
    for page in 0..150 {
        let text: String =
            (0..12).map(|word| format!("{} word{word}x ", atoms[random.usize(..atoms.len())])).collect();
        files += &format!("-- p{page}.md --\n{text}\n");
    }
    let site = Site::new(&files);
    assert!(site.diagnostics().iter().all(|diagnostic| diagnostic.code != "internal"));
    site.run(&["build"]);
    for page in 0..150 {
        let html = site.page(&format!("p{page}.html")).html;
        assert!(
            (0..12).all(|word| html.contains(&format!("word{word}x"))) && !html.contains("call:"),
            "{}",
            site.read(&format!("p{page}.md"))
        );
    }
}

#[test]
fn without_raw_html_it_is_left_out_as_hugo_leaves_it_out() {
    let site = site(
        &format!("{HUGO}\n[markdown]\nraw-html = false\n[components]\nbox = '<aside>{{{{ body }}}}</aside>'"),
        "<!-- unseen -->\n\nA <b>bold</b> <!-- unseen --> word.\n\n\
         <div>\nunseen {{< box >}}unseen{{< /box >}}\n</div>\n\n\
         {{< box >}}\n<u>handed over</u> <!-- unseen -->\n{{< /box >}}\n\n\
         {{% box %}}\n<div>unseen</div>\n{{% /box %}}\n\n\
         {{< details >}}\n<div>unseen</div>\n{{< /details >}}\n",
    );
    assert_eq!(site.diagnostic_places(), [3, 5, 14, 18].map(|line| format!("a.md:{line} omitted-html")));
    let page = site.build().page("a.html");
    page.shows("A bold word.").shows("handed over");
    assert_eq!([page.count("b"), page.count("u"), page.count("aside")], [0, 1, 2]);
    assert!(!page.html.contains("unseen"));
}

#[test]
fn what_material_keeps_from_search_has_our_class_for_that() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- docs/index.md --\n# A\n\n## B { data-search-exclude }\n\n\
         Words.\n{ data-search-exclude }\n\n``` { .c data-search-exclude }\nint a;\n```\n",
    );
    assert_eq!(site.build().page("index.html").html.matches("no-search").count(), 3);
}

#[test]
fn what_is_code_does_not_depend_on_who_asks() {
    let page = page(
        &format!("{MKDOCS}\n[components]\nV = '7'"),
        "1. ~~~\n   !!! tip\n   ~~~\n\n!!! tip\n    <V/> and `<call:0>`, `<!--call:0-->`, ``a ` <V/>``, `b\n    <V/>`.\n\n\
         An x\n:rocket:\n\n    *[x]: y\n    [a](b c.md)\n",
    );
    assert_eq!(page.listings, ["!!! tip", "*[x]: y\n[a](b c.md)"]);
    assert_eq!(page.shows("Tip 7 and <call:0>, <!--call:0-->, a ` <V/>, b <V/>. An x 🚀").count("abbr"), 0);
}

#[test]
fn markdown_within_html_stays_in_its_list() {
    let page = page(MKDOCS, "1. <div markdown>*One*\n   </div>\n2. Two\n");
    assert_eq!(["ol", "li", "em"].map(|tag| page.count(tag)), [1, 2, 1]);
}

#[test]
fn a_callout_takes_its_paragraph_or_its_quote() {
    let page = page(
        "[markdown]\ncallouts = true",
        "TIP: **Be quick.** API: one\ntwo\n\nOut.\nNOTE: wrapped\n\n> WARNING: Three\n>\n> ABI: four\n\n>? EXAMPLE:\n> Five\n\nA: six\n",
    );
    page.shows("Be quick API: one two Out. NOTE: wrapped Warning Three ABI: four Example Five A: six");
    assert_eq!(page.html.matches("class=\"admonition ").count(), 2);
    assert_eq!([page.count("details"), page.count("blockquote")], [1, 0]);
}

#[test]
fn every_call_of_a_component_gives_the_same_result() {
    let site = Site::new(
        "-- site.toml --\ndialects = ['hugo', 'myst']\n-- a.c --\nint a;\n-- p.svg --\n\
         -- hugo.md --\n{{< figure src=\"p.svg\" caption=\"Map\" alt=\"A\" >}}\n\n{{< literalinclude \"a.c\" >}}\n\n\
         {{< note >}}\nMind.\n{{< /note >}}\n\
         -- myst.md --\n```{figure} p.svg\n:alt: A\n\nMap\n```\n\n```{literalinclude} a.c\n```\n\n```{note}\nMind.\n```\n\
         -- rst.rst --\n.. figure:: p.svg\n   :alt: A\n\n   Map\n\n.. literalinclude:: a.c\n\n.. note:: Mind.\n\
         -- adoc.adoc --\n:figure-caption!:\n\n.Map\nimage::p.svg[A]\n\n[source,c]\n----\ninclude::a.c[]\n----\n\nNOTE: Mind.\n",
    );
    site.build();
    let [first, rest @ ..] = ["hugo", "myst", "rst", "adoc"].map(|name| {
        let html = site.read(&format!("public/{name}.html")).replace('\n', "");
        html[html.find("<figure").unwrap()..html.find("</main>").unwrap()].to_owned()
    });
    assert!(["<figcaption>Map<", "language-c", "admonition note"].iter().all(|part| first.contains(part)));
    rest.iter().for_each(|html| assert_eq!(*html, first));
}

#[test]
fn an_emoji_or_icon_in_brackets_is_no_symbol() {
    let site = crate::support::Site::new(
        "-- mkdocs.yml --\nmarkdown_extensions: [pymdownx.emoji]\n\
         -- docs/index.md --\nOn [:rocket:] and [:material-check:] only.\n",
    );
    site.build().page("index.html").shows("On [🚀] and [✓] only.");
}

#[test]
fn markdown_counts_in_html_that_mkdocs_does_not_take_for_a_block() {
    let page = page(
        MKDOCS,
        "!!! note\n    <ul>\n    <li>**Signed** :material-check:</li>\n    <li>`u8`</li>\n\n<div>\n**kept**\n</div>\n\n\
         [issue](https://example.org/a\nb)\n",
    );
    page.shows("Signed ✓ u8 **kept**").lacks("<ul>").links_to("issue", "https://example.org/ab");
}

#[test]
fn three_backslashes_end_a_row_of_a_formula_in_hugo() {
    let page = page(HUGO, "a \\\\\\\nb\n");
    assert_eq!(page.shows(r"a \\ b").count("br"), 0);
}

#[test]
fn a_fence_at_the_margin_stays_in_the_item_above_it_in_mkdocs() {
    let page = page(
        MKDOCS,
        "1. Set it:\n```sh\nA=1\n\n  B=2\n```\n\n    **Or** not.\n\n1. Run it.\n\n```\nout\n```\n",
    );
    assert_eq!(page.shows("Or not. Run it.").listings, ["A=1\n\n  B=2", "out"]);
    assert_eq!([page.count("ol"), page.count("li")], [1, 2]);
}

#[test]
fn tildes_inline_tags_and_deep_items_are_read_as_in_mkdocs() {
    let page = page(
        MKDOCS,
        "Under (~/.a), and (.b) or b~ too.\n\n<small>\nRun `ld`.\n</small>\n\n* One\n        * **Deep**\n",
    );
    page.shows("Under (~/.a), and (.b) or b~ too. Run ld. One Deep");
    assert_eq!([page.count("sub"), page.count("ul")], [0, 2]);
}

#[test]
fn a_template_tag_in_prose_is_reported() {
    let site = site(MKDOCS, "{%\n  include-markdown \"b.md\"\n%}\n\n{% raw %} `{% code %}` 5{% of it\n");
    assert_eq!(site.diagnostic_places(), ["a.md:1 foreign-syntax", "a.md:5 foreign-syntax"]);
}

#[test]
fn closing_marks_carets_and_a_fence_in_html_are_read_as_in_mkdocs() {
    let page = page(
        MKDOCS,
        "## 1.2 ## {: #v12 }\n\n## C# {: #cs }\n\nB901^P^, a^b^c.\n\n<div>\n```c\nint a;\n\n<b>\n```\n</div>\n",
    );
    assert_eq!(page.shows("1.2 C# B901P, a^b^c.").has_id("v12").count("sup"), 1);
    assert_eq!(page.listings, ["int a;\n\n<b>"]);
}

#[test]
fn markdown_goes_on_where_python_markdown_ends_its_html() {
    let page = page(
        MKDOCS,
        "<div class=c>\n~~~{.c}\nint a;\n\nint b;\n~~~\n</div>\n## After\n\n<div id=mark></div>\n| x | y |\n|-|-|\n|\n| 1 | 2 |\n\n\
         <div markdown>\n<hr />\n*Soft*\n</div>\n\n<div>\n<b>raw</b>\n*hard*\n</div>\n",
    );
    assert_eq!(page.listings, ["int a;\n\nint b;"]);
    assert_eq!(["h2", "td", "em"].map(|tag| page.count(tag)), [1, 4, 1]);
    page.shows("*hard*");
}

#[test]
fn code_in_an_item_of_python_markdown_takes_eight_columns() {
    let page = page(
        MKDOCS,
        "* One\n  more:\n\n      * Inner\n\n          ```\n          a\n          ```\n\n* Two\n\n        b\n",
    );
    assert_eq!(page.count("li"), 3);
    assert_eq!(Vec::from_iter(page.listings.iter().map(|code| code.trim())), ["a", "b"]);
}

#[test]
fn bare_attributes_wrapped_urls_and_coloured_icons_of_mkdocs() {
    let markdown =
        "## `jobs` {: #j env-var }\n\n[Source](https://example.org/a/\n  b) [:material-heart:](#) is good.\n";
    page(MKDOCS, markdown)
        .has_id("j")
        .lacks("env-var")
        .links_to("Source", "https://example.org/a/b")
        .shows("Source is good.");
}

#[test]
fn an_end_tag_with_no_name_ends_the_last_open_shortcode() {
    let page = page(HUGO, "{{< details summary=More >}}\n{{< alert >}}\nIn.\n{{</>}}\n{{</>}}\n\nOut.\n");
    assert!(
        page.lacks("{{")
            .html
            .split_once("</details>")
            .is_some_and(|(a, b)| a.contains("In.") && b.contains("Out."))
    );
}

#[test]
fn a_definition_at_the_margin_belongs_to_the_item_above_in_mkdocs() {
    let page = page(MKDOCS, "- `--out`\n:  A folder.\nIt is made.\n- `--quiet`\n:  No output.\n");
    page.shows("--out A folder. It is made. --quiet No output.");
    assert_eq!((page.count("li"), page.count("dd")), (2, 2));
}
