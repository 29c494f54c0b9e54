//! What is private stays out of every output, whichever setting says so.

use std::process::Command;

use crate::support::{Run, Site, files_under, tool};

/// The names of the files under `folder` that hold the word.
fn holders(site: &Site, folder: &str, word: &str) -> Vec<String> {
    let files = files_under(&site.path(folder)).into_iter();
    files
        .filter(|(name, bytes)| name.contains(word) || String::from_utf8_lossy(bytes).contains(word))
        .map(|file| file.0)
        .collect()
}

#[test]
fn a_plain_folder_publishes_what_git_ignores_only_if_a_page_uses_it() {
    let site = Site::new(
        "-- .gitignore --\n*.json\n/made/\nNOTES.md\n-- token.json --\nunready\n-- NOTES.md --\nunready\n\
         -- tools/.gitignore --\n*.key\n-- tools/a.key --\nunready\n-- tools/a.sh --\n-- made/other.md --\nunready\n\
         -- made/flags.md --\n# Flags\n-- schema.json --\n{}\n-- index.md --\n[a](schema.json) [b](made/flags.md)\n",
    );
    assert_eq!(holders(site.build(), "public", "unready"), [""; 0]);
    assert!(
        site.has("public/schema.json") && site.has("public/made/flags.html") && site.has("public/tools/a.sh")
    );
    site.write("site.toml", "files.hide-git-ignored = false\n");
    assert!(site.build().has("public/token.json"));
}

#[test]
fn what_git_ignores_in_a_content_folder_is_generated_content() {
    let site = Site::new("-- .gitignore --\n/content/ops/\n-- content/ops/add.md --\n# Add\n");
    assert!(site.build().has("public/ops/add.html"));
}

#[test]
fn no_reference_publishes_a_private_file() {
    let site = Site::new(
        "-- site.toml --\nbase-url = 'https://example.org/'\n\
         files.private = ['later/', '!later/ready.txt', '_*', 'regex:[0-9]+\\.key$']\n\
         -- content/index.md --\n![a](later/a.svg) [b](later/b.md) [c](_c.md) <img src=\"7.key\">\n\
         -- content/b.rst --\n:download:`later/b.md`\n-- content/later/ready.txt --\n\
         -- content/later/a.svg --\n<svg>unready</svg>\n-- content/later/b.md --\nunready\n\
         -- content/_c.md --\nunready\n-- content/7.key --\nunready\n",
    );
    let run = site.run(&["check", "--format", "json"]);
    assert_eq!(
        Vec::from_iter(run.diagnostics().iter().map(|found| found.code.clone())),
        ["undefined-link"; 5]
    );
    site.run(&["build"]).expect_status(1);
    site.run(&["export", "typst"]);
    assert!(site.has("public/later/ready.txt") && site.has("_export"));
    assert_eq!([holders(&site, "public", "unready"), holders(&site, "_export", "unready")].concat(), [""; 0]);
}

#[test]
fn without_following_references_a_hidden_or_outside_file_stays_back() {
    let site = Site::new(
        "-- site.toml --\n-- content/index.md --\n![a](../a.svg) [b](.b) [c](_c.md)\n\
         -- a.svg --\nunready\n-- content/.b --\nunready\n-- content/_c.md --\n# C\n",
    );
    assert!(["_files/a.svg", ".b", "_c.html"].iter().all(|name| site.build().has(&format!("public/{name}"))));
    site.write("site.toml", "files.follow-references = false\n");
    site.run(&["build"]).expect_status(1).says("not part of the site");
    assert!(holders(&site, "public", "unready").is_empty() && !site.has("public/_c.html"));
}

#[test]
fn a_static_folder_is_copied_whole() {
    let site = Site::new(
        "-- site.toml --\nfiles.static = [{ path = 'host' }, { path = 'NEWS.md', at = 'old/news.md' }]\n\
         -- content/a.md --\n-- host/.well-known/a.txt --\n-- host/_headers --\n-- host/b.md --\n-- NEWS.md --\n",
    );
    assert!(
        [".well-known/a.txt", "_headers", "b.md", "old/news.md"]
            .iter()
            .all(|name| site.build().has(&format!("public/{name}")))
    );
}

#[test]
fn a_site_can_name_a_preset_and_change_it() {
    let site = Site::new(
        "-- site.toml --\npreset = 'mkdocs'\nurl-style = 'html'\n[markdown]\nheading-ids.separator = '_'\n\
         -- content/_a.md --\n## Warp é weft\n\n## Warp é weft\n\n!!! note\n\n    Mind it.\n",
    );
    site.build().page("_a.html").has_id("warp_e_weft").has_id("warp_e_weft_1").lacks("!!!");
    site.write("site.toml", "\npreset = 'mkdcos'\n");
    site.run(&["check"]).expect_status(2).says("site.toml:2:10").says("did you mean `mkdocs`");
    site.write("site.toml", "[links]\nlookup = ['source', 'nmae']\n");
    site.run(&["check"]).expect_status(2).says("site.toml:2:21").says("did you mean `name`");
    site.write("site.toml", "[check]\nconfig = 'off'\n");
    site.run(&["check"]).expect_status(2).says("site.toml:2:1").says("has no level");
}

#[test]
fn a_call_that_may_hide_its_body_is_withheld_until_it_is_defined() {
    let hugo = "-- hugo.toml --\n-- layouts/_shortcodes/box.html --\n<div>{{ .Inner }}</div>\n\
        -- layouts/_shortcodes/staff.html --\n{{ if not hugo.IsProduction }}{{ .Inner }}{{ end }}\n\
        -- content/_index.md --\n{{< box >}}Plain{{< /box >}}\n\n{{< staff >}}\nUnready\n{{< /staff >}}\n";
    let sphinx = "-- conf.py --\nclass Box(Directive):\n    def run(self):\n        return [box(self.content)]\n\
        class Staff(Directive):\n    def run(self):\n        return []\n\
        def setup(app):\n    app.add_directive('box', Box)\n    app.add_directive('staff', Staff)\n\
        -- index.rst --\n.. box::\n\n   Plain\n\n.. staff::\n\n   Unready\n\n.. comment::\n\n   Aside\n";
    for (settings, files) in [("hugo.toml", hugo), ("conf.py", sphinx)] {
        let site = Site::new(files);
        site.run(&["build"]).expect_status(0).says("`staff` may hide its body");
        site.page("index.html").shows("Plain").lacks("Unready").lacks("Aside");
        site.write("site.toml", format!("import = '{settings}'\ncomponents.staff = '{{{{ body }}}}'"));
        site.build().page("index.html").shows("Unready");
        site.write("site.toml", format!("import = '{settings}'\ncomponents.staff = ''"));
        site.build().page("index.html").lacks("Unready");
    }
}

#[test]
fn mkdocs_hides_comments_in_link_definitions_and_excluded_theme_files() {
    let site = Site::new(
        "-- mkdocs.yml --\nexclude_docs: staff/\nextra_css: [staff/a.css]\n-- docs/staff/a.css --\n\
         -- docs/index.md --\nOne [site][s].\n[//]: # (unready)\n[s]: https://example.org/\n\n\
         - Two\n[comment]: <> (unready)\n- Three\n\n[//]: # (unready (see \"12\") yet)\n\n\
         > Four [b]\n> [b]: https://example.org/b\n\n[Ask](mailto:a@example.org?subject=a b)\n",
    );
    let page = site.build().page("index.html");
    assert_eq!((&*page.text, page.count("ul")), ("index One site. Two Three Four b Ask", 1));
    page.links_to("site", "https://example.org/").links_to("b", "https://example.org/b");
    page.links_to("Ask", "mailto:a@example.org?subject=a%20b");
    assert!(!page.html.contains("unready") && !site.has("public/staff/a.css"));
}

#[test]
#[ignore = "needs git"]
fn a_file_that_git_tracks_is_published_whatever_its_patterns_say() {
    let site = Site::new(
        "-- .gitignore --\nbuild/\n-- build/index.md --\n# Building\n-- build/log.txt --\nunready\n",
    );
    for arguments in [&["init"][..], &["add", "--force", "build/index.md"]] {
        Run::of(Command::new(tool("git", "2.30")).args(arguments).current_dir(site.root())).expect_status(0);
    }
    assert!(site.build().has("public/build/index.html") && !site.has("public/build/log.txt"));
}

#[test]
fn a_private_pattern_covers_a_picture_outside_the_content() {
    let site = Site::new(
        "-- site.toml --\nfiles.private = ['*.key']\n-- content/a.md --\n![](../a.key)\n-- a.key --\nunready\n",
    );
    site.run(&["build"]).expect_status(1);
    assert_eq!(holders(&site, "public", "unready"), [""; 0]);
}

#[test]
fn a_sites_own_shortcode_may_hide_more_than_the_built_in_one() {
    let site = Site::new(
        "-- hugo.toml --\n-- layouts/shortcodes/details.html --\n{{ if hugo.IsServer }}{{ .Inner }}{{ end }}\n\
         -- layouts/shortcodes/readfile.html --\n{{ with site.GetPage (.Get 0) }}{{ .Content }}{{ end }}\n\
         -- content/b.md --\n---\ndraft: true\n---\nunready\n\
         -- content/a.md --\n{{< details >}}unready{{< /details >}}\n\n{{% readfile \"b.md\" %}}\n",
    );
    assert_eq!(site.diagnostic_places(), ["content/a.md:1 unknown-macro", "content/a.md:3 unknown-macro"]);
    assert_eq!(holders(site.build(), "public", "unready"), [""; 0]);
}

#[test]
fn a_program_that_cuts_passages_out_stops_the_build() {
    let drop = "def drop(node):\n    node.parent.remove(node)\n";
    for files in [
        format!("-- conf.py --\n{drop}def setup(app):\n    app.add_transform(Dropper)\n"),
        format!("-- conf.py --\n{drop}def setup(app):\n    app.connect('doctree-resolved', sweep)\n"),
        "-- conf.py --\ndef blank(app, tree):\n    tree[0].replace_self([])\n\
         def setup(app):\n    app.connect('doctree-read', blank)\n"
            .into(),
        "-- mkdocs.yml --\nhooks: [cut.py]\n-- docs/index.md --\n\
         -- cut.py --\ndef on_page_markdown(text, **_):\n    return re.sub('BEGIN.*?END', '', text)\n"
            .into(),
    ] {
        Site::new(&files).run(&["build"]).expect_status(2).says("undecided-publication");
    }
}
