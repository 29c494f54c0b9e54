//! A site's own macros.

use super::site;
use crate::support::Site;

fn with_macros(text: &str) -> Site {
    let site = site(text);
    site.write(
        "site.toml",
        r#"[macros]
insn = "{{ target | upper }}{% if args %} {{ args | join(sep=', ') }}{% endif %}"
csr = "({{ target }}{{ args | join(sep='') }})"
see = "<<{{ target }},insn:{{ target }}[]>>"
steps = "* {{ target }}\n* done"
bad = "{{ missing }}"
loops = "{% for a in range(end=9000) %}{% for b in range(end=9000) %}{% endfor %}{% endfor %}"
long = "{% set all = range(end=9000) %}{% for a in all %}{% for b in all %}text{% endfor %}{% endfor %}"
count = "{{ range(start=5, end=0, step_by=-2) | join(sep=' ') }}"
"#,
    );
    site
}

#[test]
fn a_macro_runs_in_titles_lists_cells_and_attribute_values() {
    with_macros(":v: insn:v[]\n\n== The insn:nop[]\n\n.insn:t[]\n* insn:add[rd,\"a,b\"] {v}\n\n|===\n|*insn:c[]* csr::[mxl]\n|===")
        .build()
        .page("a.html")
        .has_id("_the_nop")
        .shows("The NOP T ADD rd, a,b V C (:mxl)");
}

#[test]
fn a_macro_stays_text_where_asciidoctor_runs_none() {
    with_macros("\\insn:a[] +insn:b[]+\n\n----\ninsn:c[]\n----\n\n|===\nl|insn:d[]\n|===\n\n[subs=+macros]\n----\ninsn:e[]\n----")
        .build()
        .page("a.html")
        .shows("insn:a[] insn:b[] insn:c[] insn:d[] E");
}

#[test]
fn output_is_asciidoc_but_is_not_searched_for_macros_again() {
    let page = with_macros("[[x]]\nsee:x[]\n\nsteps::build[]").build().page("a.html");
    assert_eq!(page.links_to("insn:x[]", "#x").shows("build done").count("li"), 2);
}

#[test]
fn an_escaped_brace_in_an_argument_is_no_attribute() {
    let site = with_macros("insn:cm.pop[\\{reg_list},8]");
    assert_eq!(site.diagnostic_places(), [""; 0]);
    site.build().page("a.html").shows("CM.POP {reg_list}, 8");
}

#[test]
fn diagnostics_are_reported_at_the_call() {
    let diagnostics = with_macros("insn:a[] then see:gone[]\nbad:x[]").diagnostics();
    let places: Vec<_> = diagnostics
        .iter()
        .map(|diagnostic| (&*diagnostic.code, diagnostic.line, diagnostic.column))
        .collect();
    assert_eq!(places, [("undefined-anchor", 1, 15), ("bad-macro", 2, 1)]);
}

#[test]
fn a_template_that_loops_without_end_is_stopped() {
    let site = with_macros("loops:a[] long:b[] count:c[]");
    let messages: Vec<_> = site.diagnostics().into_iter().map(|diagnostic| diagnostic.message).collect();
    assert!(
        messages.len() == 2 && messages[0].contains("100,000") && messages[1].contains("1 MiB"),
        "{messages:?}"
    );
    site.run(&["build"]);
    site.page("a.html").shows("5 3 1");
}

#[test]
fn a_style_or_a_macro_calls_a_component_of_the_site() {
    let site = site(
        ":v: 2\n\n[#s]\n.Title\n[since,{v},level=beta]\n====\n*New* <<s,here>>.\n====\n\n[since,3,level=old]\nOne paragraph.\n\n\
         bug::17[tracker=ld]\nSee bug:18[tracker=\"*as*\"] too.",
    );
    site.write(
        "site.toml",
        r#"[components]
since = "**Since {{ args[0] }} ({{ level }})**\n\n{{ body }}"
bug = "[{{ tracker }} {{ args[0] }}](https://example.org/{{ args[0] }})"
"#,
    );
    assert_eq!(site.diagnostic_places(), [""; 0]);
    let page = site.build().page("a.html");
    page.shows("Title Since 2 (beta) New here. Since 3 (old) One paragraph. ld 17 See *as* 18 too.");
    page.links_to("here", "#s").links_to("*as* 18", "https://example.org/18");
    assert_eq!(page.count("strong"), 3);
}

#[test]
fn punctuation_that_is_a_character_reference_is_no_markup_in_the_output() {
    let site = crate::support::Site::new(
        "-- site.toml --\n[macros]\nman = 'https://example.org/{{ target }}[{{ target | upper }} {{ args[0] }}]'\n\
         -- a.adoc --\n:dd: &#x2d;&#x2d;\n\nman:loom{dd}run[&#42;a&#42; < &#233;]\n",
    );
    site.build().page("a.html").links_to("LOOM--RUN *a* < é", "https://example.org/loom--run");
}
