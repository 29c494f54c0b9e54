//! The plugins that make an MkDocs site's navigation, and Zensical's settings.

use crate::support::Site;

/// The titles of the navigation in order. Each of the `pages` has its stem as its title.
fn navigation(settings: &str, pages: &str, files: &str) -> String {
    let site = Site::new(&format!("-- mkdocs.yml --\n{settings}\n{files}"));
    for name in pages.split(' ') {
        site.write(&format!("docs/{name}.md"), format!("# {}\n", name.rsplit('/').next().unwrap()));
    }
    let text = site.build().page("_bindery/pages.html").text;
    text.trim_start_matches("All pages ").to_owned()
}

#[test]
fn literate_lists_have_folders_and_wildcards() {
    let lists = "-- docs/SUMMARY.md --\n* [Not this](z.md)\n\nText\n\n* [Home](index.md)\n* [Guide](g/)\n* Rest\n    * *.md\n* */\n\
                 -- docs/g/SUMMARY.md --\n<!--nav-->\n\n- [Second](b.md)\n- *.md\n\nText\n\n- [Nor this](a.md)\n";
    let settings = "exclude_docs: \"SUMMARY.md\\nx.md\"\nplugins: [literate-nav]";
    assert_eq!(
        navigation(settings, "index x y z g/a g/b my-api/c", lists),
        "Home Guide Second a Rest y z My api c"
    );
    let settings = "plugins: [{literate-nav: {nav_file: NAV.md}}]\nnav: [index.md, {Guide: g/}]";
    assert_eq!(
        navigation(settings, "index g/a g/b", "-- docs/g/NAV.md --\n* [Bee](b.md)\n"),
        "index Guide Bee"
    );
}

#[test]
fn without_a_plugin_a_summary_is_a_page() {
    assert_eq!(navigation("not_in_nav: /b.md", "index b c SUMMARY", ""), "index SUMMARY c");
}

#[test]
fn awesome_pages_orders_names_and_hides() {
    let files = "-- docs/.pages --\nnav:\n  - z.md\n  - More:\n    - ... | a*\n  - ...\n  - Home: index.md\n\
                 -- docs/g/.pages --\ntitle: Guide\norder: desc\nsort_type: natural\n\
                 -- docs/h/.pages --\nhide: true\n-- docs/k/.pages --\ncollapse: true\n";
    let pages = "index a1 b z g/v2 g/v10 g/W h/c k/d";
    assert_eq!(navigation("plugins: [awesome-pages]", pages, files), "z More a1 b Guide v10 v2 W d Home");
    let settings = "plugins: [awesome-pages]\nnav: [g/v2.md, {All: ['... | flat | g/*']}, ...]";
    assert_eq!(navigation(settings, "index g/v2 g/v3 k/d", ""), "v2 All v3 index K d");
}

#[test]
fn awesome_nav_takes_names_before_globs() {
    let files = "-- docs/.nav.yml --\nignore: '*.old.md'\nsort: {direction: desc}\nnav:\n  - '*'\n  - Last: [b.md, {Tools: t}]\n\
                 -- docs/g/.nav.yml --\ntitle: Guide\nappend_unmatched: true\nnav: [v2.md]\n-- docs/h/.nav.yml --\nhide: true\n";
    let pages = "index a b c.old g/v2 g/v3 g/v10 h/d t/e";
    assert_eq!(navigation("plugins: [awesome-nav]", pages, files), "index a Guide v2 v10 v3 Last b Tools e");
}

#[test]
fn zensical_has_the_same_settings_in_toml() {
    let site = Site::new(
        "-- zensical.toml --\n[project]\nsite_name = 'Acme'\nexclude_docs = 'b.md'\nnav = [{ Linking = 'a.md' }]\n\
         [project.markdown_extensions]\npymdownx.arithmatex.generic = true\n\
         toc.slugify = { object = 'pymdownx.slugs.slugify', kwds = { case = 'lower' } }\n\
         -- docs/a.md --\n## Café\n\n$x$\n-- docs/b.md --\n# B\n-- docs/c.mkd --\n",
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    assert_eq!(site.build().page("a/index.html").shows("Linking").has_id("café").count("math"), 1);
    assert!(!site.has("public/b") && site.has("public/c.mkd"));
}
