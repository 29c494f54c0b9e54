mod navigation;
mod publication;

use crate::support::{Run, Site};

#[test]
fn settings_are_inherited_and_nav_gives_the_order() {
    let site = Site::new(
        "-- base/all.yml --\nsite_name: Base\nrepo_url: https://github.com/acme/ld\ntheme: {name: material, logo: logo.svg}\n\
         markdown_extensions:\n  pymdownx.emoji: {emoji_index: !!python/name:material.extensions.emoji.twemoji }\n\
         -- mkdocs.yml --\nINHERIT: base/all.yml\nsite_url: https://example.org/ld/\ntheme: {language: de}\n\
         nav:\n  - index.md\n  - Guide:\n      - guide/README.md\n      - Last: guide/z.md\n      - guide/_a.md\n  - Bugs: https://example.org/bugs\n\
         -- docs/logo.svg --\n<svg/>\n-- docs/index.md --\n# Start\n\n[by URL](/ld/guide/z/)\n\
         -- docs/guide/README.md --\n# About\n-- docs/guide/z.md --\nNo heading. [Next](../_a/)\n-- docs/guide/_a.md --\n# A\n",
    );
    let page = site.build().page("guide/z/index.html");
    page.shows("Last No heading.").links_to("Next", "../_a/");
    for part in [
        "lang=\"de\"",
        "../../logo.svg",
        "https://github.com/acme/ld/edit/master/docs/guide/z.md",
        "https://example.org/bugs",
    ] {
        assert!(page.html.contains(part), "{part}");
    }
    assert!(page.html.find(">Last<") < page.html.find(">A<"));
    site.page("index.html").links_to("by URL", "guide/z/");
}

#[test]
fn excluded_files_are_left_out_and_old_pages_redirected() {
    let site = Site::new(
        "-- mkdocs.yml --\nuse_directory_urls: no\nexclude_docs: |\n  drafts/\n  *.tmp\n  !keep.tmp\n\
         plugins:\n  - redirects:\n      redirect_maps:\n        old/a.md: index.md#use\n\
         -- docs/index.md --\n# Start\n## Use\n-- docs/README.md --\n# For GitHub\n-- docs/drafts/a.md --\n-- docs/a.tmp --\n-- docs/keep.tmp --\n",
    );
    site.build();
    assert_eq!(
        ["README.html", "drafts", "a.tmp", "keep.tmp"].map(|name| site.has(&format!("public/{name}"))),
        [false, false, false, true]
    );
    assert!(site.read("public/old/a.html").contains("../index.html#use"));
}

#[test]
fn each_unknown_plugin_gets_one_warning_where_it_is_named() {
    let site = Site::new(
        "-- mkdocs.yml --\nplugins:\n  - search\n  - mkdocstrings: {}\n  - macros: {enabled: false}\n\
         markdown_extensions: [admonition, plantuml]\nhooks: [hook.py]\n-- docs/index.md --\n# Start\n",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["mkdocs.yml:3 unsupported", "mkdocs.yml:5 unsupported", "mkdocs.yml:6 unsupported"]
    );
}

#[test]
fn an_untrusted_site_sees_no_variable() {
    let site =
        Site::new("-- mkdocs.yml --\nsite_name: !ENV [ACME_NAME, Fallback]\n-- docs/index.md --\n# Start\n");
    for (flags, title) in [(&["build"][..], "FromOutside"), (&["build", "--untrusted"], "Fallback")] {
        Run::of(site.command(flags).env("ACME_NAME", "FromOutside")).expect_status(0);
        assert!(site.page("index.html").html.contains(title));
    }
}

#[test]
fn posts_keep_their_urls_and_are_listed() {
    let site = Site::new(
        "-- mkdocs.yml --\nplugins: [blog, tags]\n\
         -- docs/tags.md --\n# Tags\n\n<!-- material/tags -->\n\n[Dead](none.md)\n\
         -- docs/blog/posts/a.md --\n---\ndate: 2024-03-05\ncategories: [Code Gen]\ntags: [RISC-V]\n---\n# Faster *links*!\n\nShort.\n\n<!-- more -->\n\nLong.\n\
         -- docs/blog/posts/b.md --\n---\ndate: 2025-01-01\ndraft: true\n---\n# Secret\n",
    );
    assert_eq!(site.diagnostic_places(), ["docs/tags.md:5 undefined-link"]);
    site.run(&["build"]);
    site.page("blog/2024/03/05/faster-links/index.html").shows("Long.");
    site.page("blog/index.html")
        .links_to("Faster links!", "2024/03/05/faster-links/")
        .shows("March 5, 2024 in Code Gen · 1 min read Short.")
        .lacks("Long.")
        .lacks("Secret");
    site.page("blog/category/code-gen/index.html").shows("Code Gen Faster links!");
    site.page("blog/archive/2024/index.html").shows("Faster links!");
    site.page("tags/index.html")
        .has_id("tag:risc-v")
        .links_to("Faster links!", "../blog/2024/03/05/faster-links/");
    assert!(!site.has("public/blog/2025"));
}

#[test]
fn a_snippet_is_text_unless_its_extension_is_listed() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- key.txt --\nunready\n-- docs/a.md --\n--8<-- \"key.txt\"\n",
    );
    site.build().page("a/index.html").shows("--8<-- \"key.txt\"").lacks("unready");
}

#[test]
fn a_mark_is_text_unless_its_extension_is_listed() {
    let written = "Try ++i++ and ==x== and y^2^ and H~2~O and a ~b~ and :smile:.";
    let site = Site::new(&format!("-- mkdocs.yml --\nsite_name: A\n-- docs/a.md --\n{written}\n"));
    site.build().page("a/index.html").shows(written);
    site.write("mkdocs.yml", "markdown_extensions: [pymdownx.mark, pymdownx.tilde]\n");
    site.build().page("a/index.html").shows("Try ++i++ and x and y^2^ and H2O and a b and :smile:.");
    site.write("mkdocs.yml", "plugins: [techdocs-core]\n");
    site.build().page("a/index.html").shows("Try ++i++ and x and y2 and H2O and a b and 😄.");
}

#[test]
fn snippets_take_files_lines_and_sections() {
    let site = Site::new(
        "-- mkdocs.yml --\nmarkdown_extensions:\n  - pymdownx.snippets: {base_path: [parts], auto_append: [words.md], dedent_subsections: true}\n\
         -- parts/words.md --\n*[ABI]: Application binary interface\n-- parts/link.md --\nSee [the ABI](b.md).\n\
         -- parts/a.c --\none\n  // --8<-- [start:x]\n  two\n  // --8<-- [end:x]\nthree\n-- docs/b.md --\n\
         -- docs/a.md --\n- item\n\n    ```c\n    --8<-- \"a.c\"\n    ```\n\n```\n--8<--\na.c:x\n; off.c\na.c:-1\n--8<--\n;--8<-- \"shown\"\n```\n\n--8<-- 'link.md'\n",
    );
    let page = site.build().page("a/index.html");
    assert_eq!(page.listings, ["one\n  two\nthree", "two\nthree\n--8<-- \"shown\""]);
    assert_eq!(page.links_to("the ABI", "../b/").count("abbr"), 1);
    site.write("docs/a.md", "--8<-- \"none.c\"\n\n--8<-- \"a.c:y\"\n\n--8<-- \"a.c:9\"\n");
    assert_eq!(
        site.diagnostic_places(),
        ["docs/a.md:1 missing-include", "docs/a.md:3 undefined-region", "docs/a.md:5 bad-include"]
    );
}

#[test]
fn ids_and_formulas_follow_the_extensions() {
    let site = Site::new(
        "-- mkdocs.yml --\n-- docs/a.md --\n## Café -- x\n## Café -- x\n## 寄存器\n## 指令\n\n$a$ \\(b\\) \\[c\\]\n\n\\[\nd\n\\]\n",
    );
    assert_eq!(
        site.build()
            .page("a/index.html")
            .has_id("cafe-x")
            .has_id("cafe-x_1")
            .has_id("_1")
            .has_id("_2")
            .count("math"),
        0
    );
    site.write("mkdocs.yml", "markdown_extensions:\n  - pymdownx.arithmatex\n  - toc:\n      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}\n");
    assert_eq!(site.build().page("a/index.html").has_id("café----x").shows("[c]").count("math"), 3);
}

#[test]
fn what_python_markdown_accepts_is_read_alike() {
    let site = Site::new(
        "-- mkdocs.yml --\n-- docs/b c.md --\n# B\n## Use\n\
         -- docs/a.md --\n#Title\n\n## Hidden { data-search-exclude }\n\n[one]\n[b] and [two](b c.md#use), not `[x] [b]`. [three](b%20c.md/#use)\n\n\
         Term\n\n:   !!! note\n\n        Within.\n\n````\n    ````\n!!! shown\n````\n\n[b]: https://example.org/\n",
    );
    let page = site.build().page("a/index.html");
    page.has_id("title").has_id("hidden").links_to("one", "https://example.org/").shows("not [x] [b]");
    page.links_to("two", "../b%20c/#use").links_to("three", "../b%20c/#use").shows("Term Note Within.");
    assert_eq!(page.listings, ["    ````\n!!! shown"]);
}

#[test]
fn blocks_between_slashes_are_components() {
    let site = Site::new(
        "-- mkdocs.yml --\n-- docs/a.md --\n//// tab | One\n/// tip | Mind\nFirst.\n///\n////\n\n/// tab | Two\nSecond.\n///\n\n\
         /// details | More\n    open: True\n\nFolded.\n///\n",
    );
    let page = site.build().page("a/index.html");
    assert_eq!(page.text, "A One Mind First. Two Second. More Folded.");
    assert_eq!(
        ["\"tabs\"", "admonition tip", "<details open"].map(|part| page.html.matches(part).count()),
        [1; 3]
    );
}

#[test]
fn a_long_list_of_posts_has_several_pages() {
    let posts = (1..=3).map(|day| {
        format!("-- docs/blog/posts/p{day}.md --\n---\ndate: 2024-01-0{day}\n---\n# Post {day}\n")
    });
    let site = Site::new(&format!(
        "-- mkdocs.yml --\nplugins: [{{blog: {{pagination_per_page: 2}}}}]\n{}",
        posts.collect::<String>()
    ));
    site.build().page("blog/index.html").shows("Post 2").lacks("Post 1").links_to("Page 2 →", "page/2/");
    site.page("blog/page/2/index.html").shows("Post 1").lacks("Post 2");
}

#[test]
fn a_listed_post_shows_its_heading_and_reading_time() {
    let site = Site::new(&format!(
        "-- mkdocs.yml --\nplugins: [{{blog: {{post_readtime_words_per_minute: 10}}}}]\nmarkdown_extensions: [pymdownx.emoji]\n\
         -- docs/blog/posts/a.md --\n---\ndate: 2024-01-01\ntitle: Short\n---\n# Long :material-star: title\n\n{}\n\
         -- docs/blog/posts/b.md --\n---\ndate: 2024-01-02\nreadtime: 15\n---\n# B\n",
        "word ".repeat(19)
    ));
    site.build().page("blog/index.html").links_to("Long title", "2024/01/01/short/");
    site.page("blog/index.html").shows("1, 2024 · 3 min read").shows("2, 2024 · 15 min read");
}

/// The ids of the tabs of one page, under these options of `pymdownx.tabbed`.
fn tab_ids(options: &str) -> Vec<String> {
    let site = Site::new(&format!(
        "-- mkdocs.yml --\nmarkdown_extensions:\n  - pymdownx.emoji\n  - pymdownx.tabbed: {options}\n-- docs/a.md --\n\
         ## Use\n\n=== \":material-check: C++\"\n\n    ### Inner\n\n    === \"Use\"\n        a\n\n=== \"Go\"\n    b\n\n===! \"Go\"\n    c\n\n\
         ## Use\n\n=== \"Go\"\n    d\n"
    ));
    let html = site.build().page("a/index.html").html;
    let tags = html.split('<').filter(|tag| tag.contains("data-tab="));
    tags.map(|tag| tag.split(" id=\"").nth(1).unwrap().split('"').next().unwrap().to_owned()).collect()
}

/// The expected ids are those of PyMdown Extensions, with Material's icons.
#[test]
fn tabs_keep_their_ids() {
    assert_eq!(tab_ids("{}"), ["1_1", "2_1", "1_2", "3_1", "4_1"].map(|end| format!("__tabbed_{end}")));
    let slugify = "slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}";
    assert_eq!(tab_ids(&format!("{{{slugify}}}")), ["c", "use_2", "go", "go_1", "go_2"]);
    assert_eq!(
        tab_ids(&format!("{{combine_header_slug: true, {slugify}}}")),
        ["use-c", "inner-use", "use-go", "use-go_1", "use_1-go"]
    );
}

#[test]
fn a_fence_may_have_an_id_and_a_comment_may_be_a_term() {
    let site = Site::new(
        "-- mkdocs.yml --\nmarkdown_extensions: [pymdownx.keys]\n\
         -- docs/a.md --\n[See](#run)\n\n``` { #run .sh .no-copy }\nld\n```\n\n\
         <!-- option -->\n\n:   ++windows+slash++ Its values:\n\n    * `on`\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let page = site.build().page("a/index.html");
    assert!(page.has_id("run").shows("Win+/ Its values: on").html.contains("data-lang=\"sh\""));
    assert_eq!(page.listings, ["ld"]);
}

#[test]
fn fences_that_only_python_markdown_reads_lose_nothing() {
    let site = Site::new(
        "-- mkdocs.yml --\n-- docs/a.md --\n```sh title=\"Run `ld`\"\nld -r\n```\n\n# After\n\n\
         ```linker.io/relax: 'true'\n```\n\n````\n```sh title=\"`as`\"\n````\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let page = site.build().page("a/index.html");
    page.shows("Run `ld`").has_id("after");
    assert_eq!(page.listings, ["ld -r", "linker.io/relax: 'true'", "```sh title=\"`as`\""]);
}

#[test]
fn a_block_that_is_commented_out_stays_hidden() {
    let site = Site::new(
        "-- mkdocs.yml --\n-- docs/a.md --\n<!--\n!!! note\n    Old\n\nOlder\n-->\n\n!!! note\n    New\n\n<!-- End -->\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("a/index.html").shows("New").lacks("Old");
}

#[test]
fn with_autorefs_a_label_names_an_id_on_any_page() {
    let site = Site::new(
        "-- properdocs.yml --\nplugins: [autorefs]\n-- docs/a.md --\n[Far][relax] [Near][use]\n\n[Dead][none]\n\n## Use\n\
         -- docs/0.md --\n## Use\n## Relaxation { #relax }\n",
    );
    assert_eq!(site.diagnostic_places(), ["docs/a.md:3 undefined-label"]);
    site.build().page("a/index.html").links_to("Far", "../0/#relax").links_to("Near", "#use");
}

#[test]
fn the_callouts_extension_switches_its_syntax_on() {
    let site =
        Site::new("-- mkdocs.yml --\nmarkdown_extensions: [callouts]\n-- docs/a.md --\n# A\n\nTIP: Relax.\n");
    assert!(site.build().page("a/index.html").lacks("TIP:").html.contains("admonition tip"));
}

#[test]
fn a_page_with_no_title_takes_the_words_of_its_name() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: M\nnav: [link_order.md, Other: b.md]\n-- docs/link_order.md --\n## A\n\
         -- docs/b.md --\nText\n-- docs/ELF-notes.md --\nText\n",
    );
    for (folder, title) in [("link_order", "Link order"), ("b", "Other"), ("ELF-notes", "ELF notes")] {
        assert!(site.build().page(&format!("{folder}/index.html")).text.trim().starts_with(title), "{title}");
    }
}

#[test]
fn magiclinks_short_names_are_links() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\nmarkdown_extensions:\n- pymdownx.magiclink: {repo_url_shorthand: true, repo_url_shortener: true, user: acme, repo: ld}\n\
         -- docs/index.md --\nBy @ada (#12, acme/as!3), https://github.com/acme/ld/pull/4, not `#5` or me@b.example.\n",
    );
    let page = site.build().page("index.html");
    (page.links_to("@ada", "https://github.com/ada").links_to("#12", "https://github.com/acme/ld/issues/12"))
        .links_to("as!3", "https://github.com/acme/as/pull/3")
        .links_to("!4", "https://github.com/acme/ld/pull/4");
    assert_eq!(page.count("a"), 5);

    site.write("mkdocs.yml", "site_name: A\nmarkdown_extensions:\n- mdx_gh_links: {user: acme, repo: as}\n");
    site.build().page("index.html").links_to("#12", "https://github.com/acme/as/issues/12");
}

#[test]
fn titles_in_front_matter_and_nav_are_html() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\nnav:\n- index.md\n- <code>ld</code> &amp; Vec<T>: ld.md\n\
         -- docs/index.md --\n---\ntitle: on &gt; chmod\n---\nText.\n-- docs/ld.md --\nText.\n",
    );
    let built = site.build();
    built.page("index.html").shows("on > chmod Text.");
    built.page("ld/index.html").shows("ld & Vec<T> Text.").lacks("code");
}

#[test]
fn a_block_that_no_plugin_fills_is_reported_at_its_place() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- docs/index.md --\n# A\n\n::: ld.maps\n\n```text\n::: ld\n```\n\n## :::join\n",
    );
    let found = site.run(&["check", "--format", "json"]).diagnostics();
    let places = Vec::from_iter(found.iter().map(|it| it.place()));
    assert_eq!(places, ["docs/index.md:3 foreign-syntax", "docs/index.md:9 foreign-syntax"]);
}

#[test]
fn strong_marks_need_no_space_beside_punctuation() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- docs/index.md --\n\
         称为**“页号”**，分为**预取（`a**b`）。**其中\n\n**Note:**[see](b.md), one two and **x**(y)**z****!**\n\n\
         a ** b ** c, `**p:**q` and \\*\\*r:**s\n-- docs/b.md --\n",
    );
    let page = site.build().page("index.html");
    page.shows("称为“页号”，分为")
        .shows("Note:see, one two and x(y)z!")
        .shows("a ** b ** c, **p:**q and **r:**s");
    for strong in ["“页号”", "Note:", "x", "z"] {
        assert!(page.html.contains(&format!("<strong>{strong}</strong>")), "{strong}");
    }
}

#[test]
fn an_unfilled_macro_is_reported_and_a_sites_own_icon_is_shown() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\nmarkdown_extensions:\n- pymdownx.emoji: {options: {custom_icons: [icons]}}\n\
         -- icons/chips/arm.svg --\n<svg/>\n-- docs/index.md --\nOn :chips-arm: and :chips-x86:\n\n\
         {{ version }}\n\n{{ example('a',\n'b') }}\n\n`{{ code }}` ${{ job.id }} {{1, 2}}\n",
    );
    assert_eq!(site.diagnostic_places(), [3, 5].map(|line| format!("docs/index.md:{line} foreign-syntax")));
    let page = site.build().page("index.html");
    assert!(page.shows("On and :chips-x86:").html.contains("src=\"data:image/svg+xml;base64,PHN2Zy8+Cg==\""));
}

#[test]
fn such_strong_marks_may_close_on_a_later_line_of_their_paragraph() {
    let site = Site::new(
        "-- mkdocs.yml --\nsite_name: A\n-- docs/index.md --\n> a**(one\n> two)**b, **three\n> four**(c)**five**\n\nd**(six\n\nseven)**e\n",
    );
    let page = site.build().page("index.html");
    assert_eq!(page.shows("a(one two)b, three four(c)five").shows("d**(six").count("strong"), 3);
}

#[test]
fn backstages_plugin_turns_snippets_on() {
    let site = Site::new(
        "-- mkdocs.yml --\nplugins: [techdocs-core]\n-- part.md --\nIncluded.\n-- docs/index.md --\n--8<-- \"part.md\"\n",
    );
    site.build().page("index.html").shows("Included.");
}
