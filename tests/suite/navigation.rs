//! The order of pages, as a reader meets it by following "next".

use html5gum::{Token, Tokenizer};

use crate::support::Site;

/// The pages from `first` on, by their last name.
fn reading_order(site: &Site, first: &str) -> Vec<String> {
    let next = |page: &String| {
        let html = site.page(page).html;
        let href = Tokenizer::new(&html).flatten().find_map(|token| match token {
            Token::StartTag(tag)
                if tag.attributes.get(&b"rel"[..]).is_some_and(|rel| rel[..] == b"next"[..]) =>
            {
                Some(String::from_utf8_lossy(&tag.attributes[&b"href"[..]]).into_owned())
            }
            _ => None,
        })?;
        let path = site.path(&format!("public/{page}")).parent()?.join(href).canonicalize().ok()?;
        Some(path.strip_prefix(site.path("public").canonicalize().ok()?).ok()?.to_str()?.to_owned())
    };
    std::iter::successors(Some(first.to_owned()), next).map(|page| page.replace(".html", "")).collect()
}

#[test]
fn folders_weights_and_natural_order() {
    let site = Site::new(
        "-- v1.10.md --\n-- v1.9.md --\n-- README.md --\n-- zeta.md --\n---\nweight: 2\n---\n\
         -- ref/b.md --\n-- ref/index.md --\n---\nweight: 1\n---\n-- ref/A.md --\n",
    );
    assert_eq!(
        reading_order(site.build(), "index.html"),
        ["index", "ref/index", "ref/A", "ref/b", "zeta", "v1.9", "v1.10"]
    );
}

#[test]
fn summary_gives_order_and_titles() {
    let site = Site::new(
        "-- SUMMARY.md --\n# Summary\n\n[Start](z.md)\n\n# Part `one`\n\n- [Second <page>](./x/b.md)\n    - [Draft]()\n    - [Third](a.md)\n\
         -- z.md --\n# Z\n-- a.md --\n-- x/b.md --\n-- unlisted.md --\n",
    );
    assert_eq!(reading_order(site.build(), "z.html"), ["z", "x/b", "a"]);
    let html = site.page("a.html").html;
    assert!(html.contains("Part one") && html.contains("Second &lt;page&gt;") && html.contains("Draft"));
    assert!(
        site.has("public/unlisted.html") && site.has("public/index.html") && !site.has("public/SUMMARY.html")
    );
}

#[test]
fn a_dead_entry_is_reported_in_the_summary() {
    let site = Site::new("-- SUMMARY.md --\n- [A](a.md)\n- [B](gone.md)\n-- a.md --\n");
    assert_eq!(site.diagnostic_places(), ["SUMMARY.md:2 undefined-link"]);
}

#[test]
fn a_rule_in_the_summary_ends_a_part() {
    let site = Site::new(
        "
-- SUMMARY.md --
# Summary

# Back end

- [Codegen](codegen.md)

---

[Glossary](glossary.md)
[Humour](humour.md)
-- codegen.md --
-- glossary.md --
-- humour.md --
",
    );
    site.build();
    let has_crumb = |name: &str| site.read(name).contains("<li>Back end</li>");
    assert_eq!(
        ["public/codegen.html", "public/glossary.html", "public/humour.html"].map(has_crumb),
        [true, false, false]
    );
    assert!(site.read("public/codegen.html").contains("<li class=\"separated\"><a href=\"glossary.html\">"));
    assert!(site.read("public/llms.txt").contains("## Further pages\n\n- [Glossary]"));
}
