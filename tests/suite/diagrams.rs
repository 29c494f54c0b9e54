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
fn a_fault_is_reported_at_its_line_in_an_included_description() {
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
    let mut faults: Vec<_> = site.faults().iter().map(|fault| (fault.place(), fault.column)).collect();
    faults.sort();
    assert_eq!(faults, [("_word.json5:3 bad-diagram".into(), 12), ("a.md:11 bad-diagram".into(), 3)]);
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
    assert_eq!(site.fault_places(), ["a.md:5 diagram-width"]);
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
    assert_eq!(site.fault_places(), ["a.md:8 unsupported"]);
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
    assert_eq!(site.fault_places(), ["a.md:9 bad-math"]);
    let page = site.build().page("a.html");
    page.lacks(r"\frac").shows(r"But \nosuch is unknown");
    assert_eq!((page.count("math"), page.count("msup"), page.count("mfrac")), (2, 1, 1));
    assert!(!page.ids.iter().any(|id| id.contains("ratio")));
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
    assert_eq!(site.fault_places(), ["a.adoc:6 diagram-width"]);
    let page = site.build().page("a.html");
    page.shows("a<b").shows("length").shows("Both x2<1 and x2<1.");
    assert_eq!((page.count("svg"), page.count("mfrac")), (2, 2));
}
