//! Input at and past the limits gets a clear answer.

use crate::support::Site;

fn codes(site: &Site) -> Vec<String> {
    site.faults().into_iter().map(|fault| fault.code).collect()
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
    assert_eq!(site.fault_places(), ["_64.md:1 limit"]);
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
    assert_eq!(site.fault_places(), ["a.md:3 limit"]);
    site.write("a.md", "a\n\n".repeat(2_500_100));
    assert_eq!(codes(&site), ["limit"]);
}

#[test]
fn a_file_past_64_mib_is_refused_unread() {
    let site = Site::new("-- ok.md --\n");
    std::fs::File::create(site.path("a.md")).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_eq!(site.fault_places(), ["a.md:1 limit"]);
}

#[test]
fn text_that_is_not_utf8_is_an_error_at_its_line() {
    let site = Site::new("-- a.md --\n{{#include code.c}}\n");
    site.write("b.md", b"# B\n\ncaf\xe9\n");
    site.write("code.c", b"\xff\xfei\0n\0t\0");
    assert_eq!(site.fault_places(), ["b.md:3 not-utf8", "code.c:1 not-utf8"]);
}

#[test]
fn reference_links_past_the_parsers_allowance_are_not_dropped_silently() {
    let site = Site::new("");
    site.write("a.md", format!("{}\n\n[x]: https://example.org/{}\n", "[x] ".repeat(200), "a".repeat(1000)));
    assert_eq!(codes(&site), ["limit"]);
}
