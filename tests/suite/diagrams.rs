//! Diagrams and formulas, from a page's source to what its reader sees.

use crate::support::Site;

#[test]
fn descriptions_become_pictures_with_real_text() {
    let site = Site::new(
        r#"
-- a.md --
# A

```wavedrom
{reg: [{bits: 7, name: 0x13}, {bits: 5, name: 'rd & <img>', attr: 'dest'}]}
```

```bytefield
(draw-box "length" {:span 4})
```
"#,
    );
    let page = site.build().page("a.html");
    page.shows("0010011 11 7 rd & <img> dest").shows("length").lacks("bits:").lacks("draw-box");
    assert_eq!((page.count("svg"), page.count("img"), page.count("pre")), (2, 0, 0));
}

#[test]
fn a_diagnostic_is_reported_at_its_line_in_an_included_description() {
    let site = Site::new(
        "
-- a.md --
# A

```wavedrom
{{#include _word.json5}}
```

- Indented:

  ```bytefield
  (draw-box 1)
  (draw-box 2 {:span 16})
  ```
-- _word.json5 --
{reg: [
  {bits: 7, name: 'opcode'},
  {bits: 5 name: 'rd'},
]}
",
    );
    let mut diagnostics: Vec<_> =
        site.diagnostics().iter().map(|diagnostic| (diagnostic.place(), diagnostic.column)).collect();
    diagnostics.sort();
    assert_eq!(diagnostics, [("_word.json5:3 bad-diagram".into(), 12), ("a.md:11 bad-diagram".into(), 3)]);
    site.run(&["build"]).expect_status(1);
    assert_eq!(site.page("a.html").listings.len(), 2);
}

#[test]
fn a_register_of_the_wrong_width_is_drawn_and_warned_of() {
    let site = Site::new(
        "
-- a.md --
# A

```wavedrom
{reg: [{bits: 33, name: 'word'}],
 config: {bits: 32}}
```
",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:5 diagram-width"]);
    site.build().page("a.html").shows("32 0 word");
}

#[test]
fn what_cannot_be_drawn_stays_a_listing_that_a_script_can_find() {
    let site = Site::new(
        "
-- a.md --
# A

```wavedrom
{assign: [['y', 'a']]}
```

```bytefield
(append-svg [:circle {:r 4}])
```
",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:8 unsupported"]);
    let page = site.build().page("a.html");
    assert_eq!(page.listings, ["{assign: [['y', 'a']]}", "(append-svg [:circle {:r 4}])"]);
    assert!(page.html.contains("language-wavedrom"), "{}", page.html);
}

#[test]
fn formulas_become_mathml_and_a_bad_one_keeps_its_source() {
    let site = Site::new(
        r"
-- a.md --
# A

It spans $2^{12}$ bytes.

```math
\begin{align} a &= \frac{b}{c} \label{ratio} \end{align}
```

But $\nosuch$ is unknown.
",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:9 bad-math"]);
    let page = site.build().page("a.html");
    page.lacks(r"\frac").shows(r"But \nosuch is unknown");
    assert_eq!((page.count("math"), page.count("msup"), page.count("mfrac")), (2, 1, 1));
    page.has_id("ratio");
}

#[test]
fn a_formula_that_the_library_fails_on_is_only_a_warning() {
    // One this long is typeset on a thread of its own.
    let site = Site::new(&format!("-- a.md --\n$a \\\\ x_{{b \\\\ c}} {}$\n", "\\pi".repeat(100)));
    let run = site.run(&["check"]).expect_status(0).says("bad-math");
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

#[test]
fn asciidoc_has_the_same_diagrams_and_both_notations() {
    let site = Site::new(
        r#"
-- a.adoc --
= A

[wavedrom, , svg]
....
{reg: [{bits: 8, name: 'a<b'}],
 config: {bits: 7}}
....

[bytefield]
----
(draw-box "length" {:span 4})
----

Both stem:[x/2 < 1] and latexmath:[\frac{x}{2} < 1].
"#,
    );
    assert_eq!(site.diagnostic_places(), ["a.adoc:6 diagram-width"]);
    let page = site.build().page("a.html");
    page.shows("a<b").shows("length").shows("Both x2<1 and x2<1.");
    assert_eq!((page.count("svg"), page.count("mfrac")), (2, 2));
}

#[test]
fn labels_number_equations_and_references_show_the_numbers() {
    let site = Site::new(
        r"
-- a.md --
# A

By $\eqref{sum}$ and $x \overset{\ref{own}}{=} y$, but not $\eqref{sun}$.

```math
\begin{align} a &= b \label{first} \\ c &= d \tag{A} \label{own} \end{align}
```

```math
\begin{equation}\label{sum} e = \begin{cases} f \\ g \end{cases} \end{equation}
```
",
    );
    let diagnostics = site.diagnostics();
    assert_eq!(
        diagnostics.iter().map(|diagnostic| diagnostic.place()).collect::<Vec<_>>(),
        ["a.md:3 undefined-anchor"]
    );
    assert_eq!(diagnostics[0].help.as_deref(), Some("did you mean `sum`?"));
    site.run(&["build"]).expect_status(1);
    site.page("a.html")
        .links_to("(2)", "#sum")
        .has_id("sum")
        .shows("=A")
        .shows("b(1)c")
        .shows("d(A)")
        .shows("g\u{2063}(2)");
}

const GRAPHS: &str =
    "-- a.md --\n# A\n\n```graphviz\ndigraph { parse -> \"a<b\" }\n```\n\n```dot\ndigraph { kept }\n```\n";

#[test]
#[ignore = "needs dot"]
fn dot_draws_graphviz_blocks_and_reports_their_lines() {
    crate::support::tool("dot", "2.40");
    let site = Site::new(GRAPHS);
    let page = site.build().page("a.html");
    assert_eq!(
        (page.shows("a<b").count("svg"), &page.listings[..]),
        (1, &["digraph { kept }".to_owned()][..])
    );

    site.write("a.md", "# A\n\n```graphviz\ndigraph {\n  a -> b\n  c -> -> d\n}\n```\n");
    assert_eq!(site.diagnostic_places(), ["a.md:6 bad-diagram"]);

    site.write("picture.svg", "<svg width=\"9pt\" height=\"9pt\" xmlns=\"http://www.w3.org/2000/svg\"/>");
    site.write("a.md", "# A\n\n```graphviz\ndigraph { a [image=\"picture.svg\"] }\n```\n");
    assert_eq!(site.diagnostic_places(), ["a.md:4 unsupported"]);
}

#[test]
fn a_graph_stays_a_listing_without_dot_or_when_it_is_turned_off() {
    let site = Site::new(GRAPHS);
    let mut without_dot = site.command(&["check"]);
    crate::support::Run::of(without_dot.env("PATH", "").env_remove("GRAPHVIZ_DOT"))
        .expect_status(0)
        .says("install Graphviz");
    site.run(&["check", "--untrusted"]).expect_status(0).says("missing-program");
    site.write("site.toml", "[diagrams]\ngraphviz = false\n");
    assert_eq!((site.diagnostics().len(), site.build().page("a.html").listings.len()), (0, 2));
}

#[test]
fn mermaid_is_drawn_in_both_markups_unless_it_is_unknown_or_turned_off() {
    let site = Site::new(
        "-- a.md --\n# A\n\n```mermaid\ngraph LR\n  parse --> emit\n```\n\n```mermaid\ngraph LR\n  a --> b\n  b -> c\n```\n\
         -- b.adoc --\n= B\n\n[mermaid]\n....\nsequenceDiagram\n  Host->>Device: launch\n....\n",
    );
    assert_eq!(site.diagnostic_places(), ["a.md:11 unsupported"]);
    let page = site.build().page("a.html");
    assert_eq!((page.shows("parse emit").count("svg"), page.listings.len()), (1, 1));
    assert_eq!(site.page("b.html").shows("launch").count("svg"), 1);

    site.write("site.toml", "[diagrams]\nmermaid = false\n");
    assert_eq!(
        (site.diagnostics().len(), site.build().page("a.html").html.matches("language-mermaid").count()),
        (0, 2)
    );
}
