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
    assert_eq!(site.fault_places(), [""; 0]);
    site.build().page("a.html").shows("CM.POP {reg_list}, 8");
}

#[test]
fn faults_are_reported_at_the_call() {
    let faults = with_macros("insn:a[] then see:gone[]\nbad:x[]").faults();
    let places: Vec<_> = faults.iter().map(|fault| (&*fault.code, fault.line, fault.column)).collect();
    assert_eq!(places, [("undefined-anchor", 1, 15), ("bad-macro", 2, 1)]);
}
