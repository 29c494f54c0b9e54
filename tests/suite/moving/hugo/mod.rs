mod publishing;

use crate::support::{Site, files_under};

fn pages(site: &Site) -> Vec<String> {
    let names = files_under(&site.path("public")).into_keys();
    names
        .filter(|name| name.ends_with(".html") && !name.starts_with("_bindery") && name != "404.html")
        .collect()
}

#[test]
fn pages_are_published_where_hugo_puts_them() {
    let site = Site::new(
        "-- config/_default/hugo.yaml --\ntitle: Acme\nignoreFiles: ['\\.wip\\.md$']\n\
         -- config/_default/permalinks.toml --\nblog = '/:year/:month/:slug/'\n\
         -- static/README.md --\n# Copied\n-- static/_redirects --\n\
         -- content/_index.html --\n---\ntitle: Acme\n---\n<p>Front</p>\n\
         -- content/Docs/GNU As (2).md --\n-- content/Docs/README.md --\n-- content/Docs/a.wip.md --\n\
         -- content/Docs/Ld/index.md --\n---\nslug: linker\naliases: [gold, /old/ld.html, /docs/linker/]\n---\n![map](map.png)\n\
         -- content/Docs/Ld/part.md --\n-- content/Docs/Ld/map.png --\n\
         -- content/Docs/plan.md --\n+++\ndraft = true\n+++\n[dead](none.md)\n\
         -- content/Docs/fixed.md --\n---\nurl: Here\n---\n\
         -- content/blog/a.md --\n---\ntitle: One, two\ndate: 2024-03-05T10:00:00Z\n---\n",
    );
    assert_eq!(
        pages(site.build()),
        [
            "2024/03/one-two/index.html",
            "Here/index.html",
            "blog/index.html",
            "docs/gnu-as-2/index.html",
            "docs/gold/index.html",
            "docs/index.html",
            "docs/linker/index.html",
            "docs/readme/index.html",
            "index.html",
            "old/ld.html"
        ]
    );
    assert!(
        ["README.md", "_redirects", "docs/linker/map.png"]
            .iter()
            .all(|name| site.has(&format!("public/{name}")))
    );
    assert!(site.page("docs/linker/index.html").html.contains("src=\"map.png\""));
    site.page("index.html").shows("Front");
}

#[test]
fn case_and_ugly_urls_follow_the_settings() {
    let site = Site::new(
        "-- config.toml --\nBaseUrl = '/'\nuglyURLs = true\ndisablePathToLower = true\n\
         -- content/Docs/_index.md --\n-- content/Docs/Ld.md --\n---\naliases: [gold]\n---\n",
    );
    assert_eq!(pages(site.build()), ["Docs/Ld.html", "Docs/gold.html", "Docs/index.html", "index.html"]);
}

#[test]
fn each_language_has_its_folder() {
    let site = Site::new(
        "-- hugo.toml --\n[languages.en]\n[languages.fr]\n[languages.de]\ncontentDir = 'deutsch'\n[languages.it]\ndisabled = true\n\
         -- content/a.en.md --\n-- content/a.it.md --\n-- content/a.fr.md --\n---\naliases: [/b/]\n---\n-- deutsch/a.md --\n",
    );
    assert_eq!(
        pages(site.build()),
        ["a/", "de/a/", "de/", "fr/a/", "fr/b/", "fr/", ""].map(|folder| format!("{folder}index.html"))
    );
}

#[test]
fn links_start_from_the_url_or_name_a_source() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/as.md --\n-- content/docs/as.md --\n---\ntitle: The assembler\nlinkTitle: Short\n---\n\
         -- content/tools/Nm/_index.md --\n## Use\n-- content/tools/size.md --\n\
         -- content/docs/ld.md --\n[near](../as/) [a]({{< ref \"size\" >}}) [b]({{< relref \"/tools/nm#use\" >}})\n\
         [c]({{<ref \"as\">}}) [d]({{< ref path=\"tools/size.md\" >}})\n\n[e]({{< ref \"none.md\" >}})\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/docs/ld.md:4 undefined-link"]);
    site.run(&["build"]);
    let page = site.page("docs/ld/index.html");
    page.links_to("near", "../as/").links_to("a", "../../tools/size/").links_to("b", "../../tools/nm/#use");
    page.links_to("c", "../as/").links_to("d", "../../tools/size/");
    assert!(page.html.contains(">Short<"));
}

fn page_of(text: &str) -> crate::support::Page {
    let site =
        Site::new(&format!("-- hugo.toml --\n[params]\nVersion = 1.20\n-- content/a/index.md --\n{text}"));
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("a/index.html")
}

#[test]
fn built_in_shortcodes_are_components() {
    let page = page_of(
        "---\ntarget: rv64\n---\n{{< param version >}} for {{% param \"target\" %}}{{% comment %}}hidden{{% /comment %}}.\n\n\
         {{< highlight c \"lineNos=true,hl_Lines=2\" >}}\nint x;\n```\n{{< /highlight >}}\n\n\
         {{< figure src=\"map.png\" caption=\"The *map*\" link=\"https://example.org/\" >}}\n\n\
         {{< details summary=\"More\" >}}\nFolded.\n{{< /details >}}\n\n{{< youtube abc >}}\n\n{{< gist acme 12 >}}\n\n\
         \"See\" https://example.org/a--b\n-- content/a/map.png --\n",
    );
    page.shows("1.20 for rv64.").shows("The map").lacks("Figure").shows("More Folded.").shows("“See”");
    page.links_to("https://gist.github.com/acme/12", "https://gist.github.com/acme/12");
    page.links_to("https://example.org/a--b", "https://example.org/a--b");
    assert_eq!(page.listings, ["int x;\n```"]);
    for part in
        ["line marked", "data-n=\"2\"", "src=\"map.png\"", "youtube-nocookie.com/embed/abc", "<figcaption"]
    {
        assert!(page.html.contains(part), "{part}");
    }
}

#[test]
fn docsys_shortcodes_are_components() {
    let page = page_of(
        "{{% alert title=\"Careful\" color=\"warning\" %}}\nMind **this**.\n{{% /alert %}}\n\n\
         {{< tabpane langEqualsHeader=true >}}\n  {{< tab \"C\" >}}\n  int *x, *y;\n  {{< /tab >}}\n\
         {{% tab header=\"Words\" text=true %}}\nSome *words*.\n{{% /tab %}}\n{{< /tabpane >}}\n\n\
         {{% readfile \"part.md\" %}}\n\n{{< readfile file=\"a.txt\" code=\"true\" lang=\"c\" >}}\n\n\
         {{< imgproc sunset Fill \"60x30\" >}}\nAt dusk.\n{{< /imgproc >}}\n\
         -- content/a/part.md --\nFrom a part.\n-- content/a/a.txt --\nint z;\n-- content/a/my-sunset.jpg --\n",
    );
    page.shows("Careful Mind this.").shows("Words Some words.").shows("From a part.").shows("At dusk.");
    assert_eq!(page.listings, ["int *x, *y;", "int z;"]);
    for part in ["admonition warning", "data-lang=\"c\"", "src=\"my-sunset.jpg\""] {
        assert!(page.html.contains(part), "{part}");
    }
}

#[test]
fn mlirs_include_looks_in_each_folder_above_and_in_mounts() {
    let site = Site::new(
        "-- site.toml --\n[[mount]]\npath = 'build'\nat = 'docs'\n\
         -- content/docs/Dialects/Acme.md --\n# Acme\n\n[include \"Dialects/Ops.md\"]\n\n[include \"Near.md\"]\n\
         -- content/docs/Dialects/Near.md --\nNear.\n-- content/docs/Near.md --\nFar.\n\
         -- build/Dialects/Ops.md --\n---\ndraft: false\n---\nAdds.\n",
    );
    assert_eq!(site.build().page("docs/Dialects/Acme.html").text, "Acme Adds. Near.");
}

#[test]
fn links_stop_at_the_top_of_the_host_and_translations_share_files() {
    let site = Site::new(
        "-- hugo.toml --\nbaseURL = 'https://example.org/'\n[languages.en]\n[languages.fr]\ncontentDir = 'fr'\n[markup.goldmark.parser.attribute]\nblock = true\n\
         -- content/a/index.md --\n{ \"title\": \"From JSON\" }\n[up](../../../a/)\n{.lead}\n-- content/a/map.png --\n-- fr/a/index.md --\n![map](map.png)\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    assert!(
        site.build()
            .page("a/index.html")
            .shows("From JSON up")
            .links_to("up", "./")
            .html
            .contains("<p class=\"lead\">")
    );
    assert!(site.page("fr/a/index.html").html.contains("src=\"../../a/map.png\""));
}

#[test]
fn mounts_add_files_and_only_a_cascade_hides_the_pages_of_a_section() {
    let site = Site::new(
        "-- hugo.yaml --\nenableEmoji: true\nmodule:\n  mounts:\n    - {source: text, target: content}\n    - {source: NEWS.md, target: content/news.md}\n\
         -- NEWS.md --\n# News\nOut :rocket:\n-- text/a.md --\n{{% readfile \"/news.md\" %}}\n-- text/plans/_index.md --\n---\ndraft: true\n---\n-- text/plans/b.md --\n\
         -- text/parts/_index.md --\n---\ncascade: [{build: {render: never}}]\n---\n-- text/parts/c.md --\n",
    );
    assert_eq!(pages(site.build()), ["a/index.html", "index.html", "news/index.html", "plans/b/index.html"]);
    site.page("a/index.html").shows("Out 🚀");
    site.page("news/index.html").shows("Out 🚀");
}

#[test]
fn a_page_is_published_between_its_dates() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/soon.md --\n+++\npublishDate = 2999-01-01T10:00:00+02:00\n+++\n\
         -- content/dated.md --\n---\ndate: 2999-01-01 10:00:00 +0200\n---\n\
         -- content/early.md --\n---\ndate: 2999-01-01\npublishDate: 2020-01-01\nexpiryDate: 2999-01-01\n---\n\
         -- content/over.md --\n---\nexpiryDate: 2020-01-01\n---\n",
    );
    assert_eq!(pages(site.build()), ["early/index.html", "index.html"]);
    site.write("hugo.toml", "buildExpired = true\n[frontmatter]\npublishDate = ['date']\n");
    assert_eq!(pages(site.build()), ["index.html", "over/index.html"]);
    site.write("hugo.toml", "[frontmatter]\npublishDate = ['date']\ndate = ['date']\n");
    assert_eq!(pages(site.build()), ["index.html", "soon/index.html"]);
}

#[test]
fn the_nearest_cascade_fills_in_front_matter_of_any_syntax() {
    let show = "{{< param arch >}} {{% _param BADGE new %}}";
    let site = Site::new(&format!(
        "-- hugo.toml --\n[[cascade]]\ndraft = true\ntarget.path = '/docs/old*'\n\
         [[cascade]]\nparams = {{ arch = 'any', BADGE = '({{1}})' }}\n\
         -- content/docs/_index.md --\n---\ncascade:\n  target: {{kind: page}}\n  title: Passed\n  params: {{Arch: rv64}}\n---\n{show}\n\
         -- content/docs/none.md --\n{show}\n\n[dead](gone.md)\n\
         -- content/docs/yaml.md --\n---\n  title: Own\n  params: {{arch: x86}}\n---\n{show}\n\
         -- content/docs/toml.md --\n+++\n[extra]\n+++\n{show}\n\
         -- content/docs/json.md --\n{{\n\"title\": \"Json\" }}\n{show}\n\
         -- content/docs/old.md --\n-- content/docs/older.md --\n---\ndraft: false\n---\n"
    ));
    assert_eq!(site.diagnostic_places(), ["content/docs/none.md:3 undefined-link"]);
    site.run(&["build"]);
    site.page("docs/index.html").shows("any (new)");
    for (name, text) in
        [("none", "Passed rv64"), ("yaml", "Own x86"), ("toml", "Passed rv64"), ("json", "Json rv64")]
    {
        site.page(&format!("docs/{name}/index.html")).shows(&format!("{text} (new)"));
    }
    assert!(!site.has("public/docs/old") && site.has("public/docs/older"));
}

#[test]
fn each_term_has_a_page_that_lists_its_pages() {
    let site = Site::new(
        "-- hugo.toml --\n[languages.en]\n[languages.fr]\n[permalinks]\ncategories = '/topics/:slug/'\n\
         -- content/a.md --\n---\ntitle: Old\ndate: 2020-01-01\ntags: [Big Endian, C++, '..']\ncategories: Code Gen\n---\n[all](/tags/big-endian/)\n\
         -- content/b.md --\n---\ntitle: New\ndate: 2021-01-01\ntags: [big endian]\n---\n\
         -- content/c.md --\n---\ndraft: true\ntags: [secret]\n---\n-- content/a.fr.md --\n---\ntags: [mot]\n---\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("tags/big-endian/index.html").shows("New Old").links_to("Old", "../../a/");
    assert_eq!(site.page("tags/index.html").text, "Tags big endian C++");
    site.page("categories/index.html").links_to("Code Gen", "../topics/code-gen/");
    assert!(site.has("public/tags/c++/index.html") && site.has("public/fr/tags/mot/index.html"));
    assert!(
        site.read("public/b/index.html")
            .contains("<a href=\"../tags/big-endian/\" rel=\"tag\">big endian</a>")
    );
    for settings in ["disableKinds = ['term']", "taxonomies = ['tags']"] {
        site.write("hugo.toml", settings);
        assert_eq!(site.diagnostic_places(), ["content/a.md:7 undefined-link"]);
    }
}

#[test]
fn docsys_covers_have_ids_and_its_pictures_bylines() {
    let page = page_of(
        "---\nresources: [{src: '**.jpg', params: {byline: By the author}}]\n---\n{{% _param version %}}\n\n\
         {{< blocks/cover title=\"Acme\" >}}\nText.\n{{< /blocks/cover >}}\n\n\
         {{< imgproc sun Fill \"6x3\" >}}\nAt dusk.\n{{< /imgproc >}}\n-- content/a/sun.jpg --\n",
    );
    page.has_id("td-cover-block-1").shows("At dusk. · By the author");
}

fn with_settings(settings: &str, page: &str) -> Site {
    Site::new(&format!("-- hugo.toml --\n{settings}\n-- content/a.md --\n{page}\n"))
}

/// The LaTeX of each formula on the page.
fn formulas(settings: &str, page: &str) -> Vec<String> {
    let site = with_settings(settings, page);
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let html = site.build().page("a/index.html").html;
    html.split("x-tex\">").skip(1).map(|rest| rest.split('<').next().unwrap().to_owned()).collect()
}

#[test]
fn a_formula_passes_through_markdown_unless_the_settings_keep_it_whole() {
    let escaped = r"$a\_1 \\in \[b\]$ and $$\\{c\\}$$ and \\(d\_2\\)";
    assert_eq!(formulas("params.katex.enable = true", escaped), [r"a_1 \in [b]", r"\{c\}", "d_2"]);
    let whole = |inline| {
        format!("[markup.goldmark.extensions.passthrough]\nenable = true\ndelimiters.inline = [{inline}]")
    };
    assert_eq!(formulas(&whole("['$', '$']"), r"$\{a\}$"), [r"\{a\}"]);
    assert_eq!(formulas(&whole(r"['\(', '\)']"), r"'^a$' or '^b$', and \(\{c\}\)"), [r"\{c\}"]);
}

/// The expected ids are those of Hugo 0.162.
#[test]
fn ids_and_punctuation_follow_the_settings() {
    let page = "## --relax <file>\n\n## Größe & Co.\n\n-z now\n: \"Binds\" early – always";
    let built = |settings| with_settings(settings, page).build().page("a/index.html");
    built("").has_id("relax").has_id("größe--co").lacks("<file>");
    built("markup.goldmark.renderer.unsafe = true").has_id("relax").shows("–relax <file>");
    built("[markup.goldmark.extensions.typographer]\nenDash = '--'\nleftDoubleQuote = '&bdquo;'")
        .has_id("--relax")
        .shows("„Binds” early – always");
    built("[markup.goldmark.parser]\nautoIDType = 'github-ascii'\nautoDefinitionTermID = true")
        .has_id("groe--co")
        .has_id("-z-now");
    built("markup.goldmark.parser.autoHeadingIDType = 'blackfriday'").has_id("größe-co");
}

#[test]
fn with_a_link_hook_a_page_is_found_by_its_logical_path() {
    let diagnostics = |settings| {
        let site = with_settings(settings, "# A");
        site.write("content/docs/ld/Options.md", "[A](a#a) [Own](docs/ld/options/)\n\n[Dead](docs/gold)\n");
        site.diagnostic_places().len()
    };
    assert_eq!(diagnostics(""), 3);
    assert_eq!(diagnostics("[languages.en]"), 1);
    assert_eq!(diagnostics("markup.goldmark.renderHooks.link.useEmbedded = 'always'"), 1);
}

#[test]
fn mounts_overlay_each_other_and_hold_files_to_read() {
    let site = Site::new(
        "-- hugo.toml --\nmodule.mounts = [{source = 'content', target = 'content'}, {source = 'rfc', target = 'content/rfc'}]\n\
         -- content/rfc/_index.md --\nFirst\n\n{{< readfile file=\"/rfc/a.s\" code=\"true\" >}}\n\
         -- rfc/_index.md --\nSecond\n-- rfc/a.s --\nnop\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    assert_eq!(site.build().page("rfc/index.html").shows("First").listings, ["nop"]);
}

#[test]
fn what_would_change_the_pages_and_is_not_run_is_reported() {
    let site = with_settings("title = 'A'\nmarkup.goldmark.renderer.hardWraps = true", "A");
    for file in [
        "layouts/_markup/render-link.html",
        "layouts/_markup/render-heading.html",
        "content/news/_content.gotmpl",
        "content/b.org",
    ] {
        site.write(file, "");
    }
    let places = ["content/b.org:1", "content/news/_content.gotmpl:1", "hugo.toml:1", "hugo.toml:2"];
    assert_eq!(site.diagnostic_places(), places.map(|place| format!("{place} unsupported")));
}

#[test]
fn the_arguments_of_themes_shortcodes_are_content_too() {
    let site = with_settings(
        "",
        "{{< cards >}}\n{{< card link=\"/a/#b\" title=\"Link\" >}}\n{{< /cards >}}\n\n## B\n\n\
         {{< tabs items=\"Shell, Prose\" >}}\n{{< tab codelang=\"sh\" >}}\n# ld *.o\n{{< /tab >}}\n{{< tab >}}Run it.{{< /tab >}}\n{{< /tabs >}}\n\n\
         A {{< tooltip text=\"section\" id=\"s\" >}} is kept.\n\n<!--\n{{< note >}}\nOld\n{{< /note >}}\nOlder\n-->",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:14 unknown-macro"]);
    let page = site.build().page("a/index.html");
    page.links_to("Link", "#b").shows("Shell").shows("Prose").shows("A section is kept.").lacks("Old");
    assert_eq!(page.listings, ["# ld *.o"]);
}

#[test]
fn an_html_page_is_no_markdown_outside_its_shortcodes() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a.html --\n---\ntitle: A\n---\n<div><!-- {{< gone >}} -->\n\n    <p>*a* <a href=\"/none/\">b</a></p>\n\n\
         \x20   {{% alert %}}\n    *c*\n    {{% /alert %}}\n</div>\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.html:6 undefined-link"]);
    site.run(&["build"]);
    let page = site.page("a/index.html");
    assert_eq!((page.shows("*a* b").count("pre"), page.count("em")), (0, 1));
}

#[test]
fn a_reference_may_name_a_file_with_its_language() {
    let site = with_settings("", "[B]({{< ref \"/docs/b.en.md\" >}}) [Again](docs/b.en.md#b)");
    site.write("content/docs/b.en.md", "## B\n");
    site.build().page("a/index.html").links_to("B", "../docs/b/").links_to("Again", "../docs/b/#b");
}

#[test]
fn a_translation_has_its_language_and_its_front_page_may_be_html() {
    let site = with_settings("[languages.en]\n[languages.fr]", "A");
    site.write("content/a.fr.md", "A");
    site.write("content/_index.fr.html", "---\ntitle: Accueil\n---\n");
    let html = site.build().page("fr/a/index.html").html;
    assert!(html.contains("<html lang=\"fr\"") && html.contains("<a href=\"../\">Accueil</a>"), "{html}");
    assert!(site.page("a/index.html").html.contains("<html lang=\"en\""));
}

#[test]
fn a_switch_of_goldmark_that_is_no_truth_value_is_an_error() {
    for key in ["parser.attribute.block", "extensions.typographer.disable", "extensions.passthrough.enable"] {
        let site = with_settings(&format!("title = 'A'\nmarkup.goldmark.{key} = 'maybe'"), "A");
        site.run(&["check"]).expect_status(2).says("hugo.toml:2").says("expected `true` or `false`");
    }
}

#[test]
fn an_alert_may_have_any_kind_a_title_and_a_fold() {
    let page = "> [!INFO] Mind *this*\n> One\n>\n> Two\n\nOut\n\n- > [!tip]-\n  > Three\n\n> [!x](https://example.org) stays\n";
    let site = Site::new(&format!("-- hugo.toml --\n-- content/a.md --\n{page}"));
    let page = site.build().page("a/index.html");
    page.shows("Mind this One Two Out Tip Three !x stays");
    assert_eq!(["details", "blockquote"].map(|tag| page.count(tag)), [1, 1]);
}

#[test]
fn a_description_leads_its_page_if_a_layout_shows_it() {
    let lead = "{{ with .Params.description }}<div class=lead>{{ . | markdownify }}</div>{{ end }}";
    for (settings, layout, is_shown) in [
        ("", lead, true),
        ("", "<meta name=description content='{{ .Description }}'>", false),
        ("", "{{ range .Pages }}<p>{{ .Description }}</p>{{ end }}", false),
        ("[[module.imports]]\npath = 'github.com/google/docsy'", "", true),
    ] {
        let site = Site::new(
            "-- content/a.md --\n---\ndescription: Read [this](/b/) *first*.\n---\n# A\n\nText.\n-- content/b.md --\n",
        );
        site.write("hugo.toml", format!("baseURL = 'https://example.org/'\n{settings}\n"));
        site.write("layouts/all.html", layout);
        assert_eq!(
            site.build().page("a/index.html").text.trim(),
            if is_shown { "A Read this first. Text." } else { "A Text." }
        );
    }
}

#[test]
fn a_link_from_the_top_of_a_translation_stays_in_its_language_where_it_can() {
    let site = Site::new(
        "-- hugo.toml --\nbaseURL = 'https://example.org/'\n[languages.en]\n[languages.fr]\n\
         -- content/a.fr.md --\n[Both](/b) [English](/c)\n-- content/b.md --\n-- content/b.fr.md --\n-- content/c.md --\n",
    );
    site.build().page("fr/a/index.html").links_to("Both", "../b/").links_to("English", "../../c/");
}

#[test]
fn a_pictures_description_is_part_of_a_headings_id() {
    let site = Site::new(
        "-- hugo.toml --\n-- static/d.png --\n-- content/_index.md --\n## On ![Debian](/d.png) 12\n",
    );
    site.build().page("index.html").has_id("on-debian-12");
}

#[test]
fn a_template_that_bindery_stands_in_for_and_a_front_pages_buttons_get_warnings() {
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/shortcodes/alert.html --\n<b>Beware</b>{{ .Inner }}\n-- layouts/shortcodes/tab.html --\n{{ .Inner }}\n\
         -- layouts/index.html --\n{{ .Content }}\n<a href=\"/start\">Get started</a>\n-- content/_index.md --\n",
    );
    assert_eq!(
        site.diagnostic_places(),
        ["layouts/index.html:2 unsupported", "layouts/shortcodes/alert.html:1 unsupported"]
    );
}

#[test]
fn a_post_shows_its_date_and_author_and_a_card_its_picture() {
    let front = "---\ntitle: Out\ndate: 2024-03-05T10:00:00Z\nauthor: '[Ada](https://a.example/)'\n---\n";
    let card = "{{< card title=Linux image=/a.svg tag=New >}}\n\n```c {base_url=\"https://b.example/\", filename=\"a.c\"}\n```\n";
    let site = Site::new(&format!(
        "-- hugo.toml --\n-- static/a.svg --\n-- content/blog/2024/a.md --\n{front}Text.\n-- content/docs/a.md --\n{front}{card}"
    ));
    site.build()
        .page("blog/2024/a/index.html")
        .shows("Out 2024-03-05 · Ada Text.")
        .links_to("Ada", "https://a.example/");
    let page = site.page("docs/a/index.html");
    page.lacks("2024").shows("Linux New").links_to("a.c", "https://b.example/a.c");
    assert_eq!(page.count("img"), 1);

    site.write("content/blog/b.md", "---\ntitle: Undated\nauthor: [Ada, {name: Bo}]\n---\nText.\n");
    site.build().page("blog/b/index.html").shows("Undated Ada · Bo Text.");
}

#[test]
fn a_reference_outside_a_link_is_reported() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/b.md --\n-- content/a.md --\n\
         [One]({{< ref \"b\" >}}) [Two][two] [Three]\n({{< ref \"b\" >}})\n\n[two]: {{< ref \"b\" >}}\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:2 unsupported"]);
    site.build().page("a/index.html").links_to("One", "../b/").links_to("Two", "../b/").lacks("b.md");
}

#[test]
fn a_shortcode_in_another_markup_is_run_or_reported_and_leaks_nothing() {
    for (name, link) in [("a.adoc", "link:{{< relref b >}}[Next]"), ("a.rst", "`Next <{{< relref b >}}>`_")] {
        let site = Site::new(
            "-- hugo.toml --\nparams.chip = 'Z80'\n-- content/b.adoc --\nText\n\
             -- layouts/shortcodes/staff.html --\n{{ if hugo.IsServer }}{{ .Inner }}{{ end }}\n",
        );
        let text = "{{% box %}}For {{< param chip >}}{{% comment %}} secret{{% /comment %}}.{{% /box %}}\n\n\
                    {{< staff >}}\nsecret\n{{< /staff >}}\n\nType {{</* box */>}}.";
        site.write(&format!("content/{name}"), format!("---\ntitle: A\n---\n{link}\n\n{text}\n"));
        assert_eq!(
            site.diagnostic_places(),
            [6, 8].map(|line| format!("content/{name}:{line} unknown-macro"))
        );
        let page = site.build().page("a/index.html");
        page.links_to("Next", "../b/").shows("For Z80. Type {{< box >}}.").lacks("secret");
    }
}

#[test]
fn columns_follow_each_other() {
    let page = page_of("{{< columns >}}\nLeft\n<--->\nRight\n{{< /columns >}}\n");
    assert_eq!((page.text.trim(), page.count("p")), ("a Left Right", 2));
}

#[test]
fn a_section_may_be_named_index() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/ctl/_index.md --\n[Below](./index)\n-- content/ctl/index/_index.md --\n",
    );
    site.build().page("ctl/index.html").links_to("Below", "index/");
}

#[test]
fn a_section_lists_its_pages_with_their_summaries() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/news/a.md --\n---\ntitle: Out\nsummary: It is *faster*.\n---\nText.\n",
    );
    assert!(site.build().read("public/news/index.html").contains("It is faster."));
}

#[test]
fn a_file_that_a_page_includes_is_a_page_too() {
    let site = Site::new(
        "-- hugo.toml --\n-- content/a.md --\n{{< readfile \"/_part.md\" >}}\n-- content/_part.md --\nShared.\n",
    );
    site.build().page("a/index.html").shows("Shared.");
    site.page("_part/index.html").shows("Shared.");
}

#[test]
fn a_terms_title_in_its_url_has_hugos_capitals() {
    let site = with_settings(
        "disablePathToLower = true\npermalinks.tags = '/t/:slug/'",
        "---\ntags: [open-source and the linker]\n---",
    );
    assert!(site.build().has("public/t/Open-Source-and-the-Linker/index.html"));
}
