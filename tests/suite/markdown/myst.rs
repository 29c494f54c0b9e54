//! MyST's own syntax. Its directives and roles are tested with Sphinx's.

use crate::support::Site;

fn site(files: &str) -> Site {
    let settings =
        "dialects = ['myst']\n[sphinx]\nmyst-extensions = ['substitution']\nmyst-substitutions = { v = '7' }";
    Site::new(&format!("-- site.toml --\n{settings}\n-- a.md --\n# A\n\n{files}"))
}

#[test]
fn a_substitution_is_not_made_in_an_autolink_and_an_expression_is_reported_whole() {
    let site = site("{{ v }} at <https://example.org/{{v}}>.\n\nSee {{ '[it](gone.md)' ~ v }} *now*.\n");
    assert_eq!(site.diagnostic_places(), ["a.md:5 undefined-attribute"]);
    let page = site.build().page("a.html");
    assert_eq!(page.shows("7 at https://example.org/{{v}}.").shows("~ v }} now.").count("em"), 1);
}

#[test]
fn a_path_in_an_included_file_starts_from_the_page_unless_the_include_says_otherwise() {
    let site = site(
        "```{include} in/_x.md\n```\n\n```{include} in/_y.md\n:relative-docs: b\n```\n\
         -- in/_x.md --\n[outer](b.md)\n-- in/_y.md --\n[inner](b.md)\n-- b.md --\n# B\n-- in/b.md --\n# C\n",
    );
    site.build().page("a.html").links_to("outer", "b.html").links_to("inner", "in/b.html");
}

#[test]
fn a_colon_fence_holds_any_fence_and_text_like_a_placeholder_is_no_label() {
    let tildes = "~".repeat(30);
    let site = site(&format!(
        "- :::{{note}}\n  {tildes}\n  code\n  {tildes}\n  Inside.\n  :::\n\n<?myst-label typed?>\n"
    ));
    let page = site.build().page("a.html");
    assert_eq!(page.shows("Note code Inside.").listings, ["code"]);
    assert!(!page.ids.contains(&"typed".into()));
}

#[test]
fn a_block_break_hides_its_data() {
    let page =
        site("One\n+++ {\"tags\": [\"unseen\"]}\nTwo\n\n++ + unseen\n\n++ three\n").build().page("a.html");
    assert!(!page.shows("One Two ++ three").html.contains("unseen"));
}
