use super::release;
use crate::support::Site;

fn markdown(site: &Site, page: &str) -> String {
    let run = site.run(&["release", page, "--markdown", "--base-url", "https://example.org/acme/"]);
    run.expect_status(0).stdout
}

#[test]
fn the_merged_note_is_printed_with_its_links_resolved() {
    let site = release(
        "",
        "-- next/1.md --\n# Version 2\n\nSee [the *manual*](/index.md)\nand [below](#ink).[^1]\n\n[^1]: Or $x^2$.\n
> [!WARNING]\n> Rebuild.\n\n- [x] one\n  1. two\n\n| Flag | Use |\n| - | - |\n| `a\\|b` | Either |
-- next/2.adoc --\nThe *linker* takes `-z`:\n\n[source,c]\n----\nf(\"```\"); // <1>\n----\n<1> A call
-- next/stdlib/minor/ink/1.md --\n[Pen] is new, unlike m[key].\n",
    );
    let expected = r#"# Version 2

See [the *manual*](https://example.org/acme/index.html) and [below](https://example.org/acme/v2.html#ink).[^1]

> [!WARNING]
> Rebuild.

- [x] one
  1. two

| Flag | Use |
| --- | --- |
| `a\|b` | Either |

The **linker** takes `-z`:

````c
f("```"); (1)
````

1. A call

#### [`ink`](https://example.org/pkg/ink)

[`Pen`](https://example.org/pkg/ink#Pen) is new, unlike m\[key\].

[^1]: Or $`x^2`$.
"#;
    assert_eq!(markdown(&site, "v2.html"), expected);
}

#[test]
fn one_section_of_a_changelog_can_be_printed() {
    let site = Site::new(
        "-- CHANGELOG.md --\n# Changes\n## 1.1\nNew.[^a]\n### Fixed\nAll.\n## 1.0\nOld.[^b]\n\n[^a]: A.\n\n[^b]: B.\n",
    );
    assert_eq!(markdown(&site, "CHANGELOG.md#11"), "## 1.1\n\nNew.[^1]\n\n### Fixed\n\nAll.\n\n[^1]: A.\n");
    assert_eq!(markdown(&site, "CHANGELOG#10"), "## 1.0\n\nOld.[^2]\n\n[^2]: B.\n");
}

#[test]
fn only_the_notes_own_diagnostics_fail_it() {
    let site = release("", "-- content/a.md --\n[x](gone.md)\n-- next/a.md --\n[Home](/index.md)\n");
    site.run(&["release", "v2", "--markdown"])
        .expect_status(0)
        .says("[Home](index.html)")
        .says("set `base-url`");
    site.write("next/b.md", "[x](lost.md)\n");
    site.run(&["release", "v2", "--markdown"]).expect_status(1).says("next/b.md:1");
    site.run(&["release", "v3.html", "--markdown"]).expect_status(2).says("`v2.html`");
}
