use super::*;
use bindery_model::{Event, Kind};

const FILE: &str = r#"Kept by someone@example.org. % @book{hidden, title = {x}}
@String{Press = "Acme Press"}
@comment{jabref-meta: {nested} "braces}
@preamble{{\newcommand{\x}{y}}}
@InProceedings(pipes,
  % one comment
  % and another
  Author = "Ada van Dyke and S{\'e}quin, Jr., Jean-Paul G.H.",
  title = "{RISC} pipes: {"}fast{"} \& \emph{small} <b>",
  crossref = {conf}, pages = {4-7}, doi = {https://doi.org/10.1/a\_b},
)
@proceedings{conf, title = {Pipes '81}, publisher = press # {, Inc.}, year = 1981, month = aug, crossref = {conf}}
@misc{web, author = {{Acme and Sons}}, title = {Costs $5?}, url = {https://example.org/~a--b}, date = {2020-01-02}}
@misc{many, author = {\"Ozer, B. and others}, url = {javascript:alert(1)}, note = {See \url{https://example.org/a_b}}}
"#;

fn parse(text: &str) -> Bibliography {
    let (bibliography, diagnostics) = Bibliography::parse(text);
    assert_eq!(diagnostics, []);
    bibliography
}

/// The item with `{Kind text}` for each span, and `{URL text}` for each link.
fn sketch(entry: &Work, style: Style) -> String {
    let part = |event| match event {
        Event::Text(text) => text.to_owned(),
        Event::Open(element) => match element.kind() {
            Kind::Link(link) => format!("{{{} ", link.reference.target.written()),
            kind => format!("{{{kind:?} "),
        },
        Event::Close(_) => "}".to_owned(),
    };
    entry.content(style, &Span::of_path("/a".as_ref())).nodes().events().map(part).collect()
}

#[test]
fn labels_name_one_two_or_many_authors() {
    let labels: Vec<_> = parse(FILE).entries().iter().map(Work::label).collect();
    assert_eq!(
        labels,
        ["van Dyke & Séquin, 1981", "Pipes '81, 1981", "Acme and Sons, 2020", "Özer et al., n.d."]
    );
}

#[test]
fn items_are_formatted_and_linked() {
    let bibliography = parse(FILE);
    let item = |key, style| sketch(bibliography.get(key).unwrap(), style).replace('\u{a0}', " ");
    assert_eq!(
        item("pipes", Style::named("apa")),
        "van Dyke, A., & Séquin, J.-P. G. H., Jr. (1981). RISC pipes: \"fast\" & {Emphasis small} \
         <b>. In {Work Pipes '81}, pp. 4–7. Acme Press, Inc. \
         {https://doi.org/10.1/a_b doi:10.1/a_b}"
    );
    assert_eq!(
        item("web", Style::named("ieee")),
        "Acme and Sons. {Work Costs $5?} 2020-01-02. \
         {https://example.org/~a--b https://example.org/~a--b}"
    );
    assert_eq!(
        item("many", Style::Numeric),
        "B. Özer et al. See {https://example.org/a_b https://example.org/a_b}. javascript:alert(1)"
    );
}

#[test]
fn works_of_one_author_and_year_get_letters_and_accents_do_not_sort_last() {
    let bibliography = parse(
        r"@misc{z, author={Zed}, year=1} @misc{b, author={{\'E}mile}, year=1, title={B}}
          @misc{a, author={{\'E}mile}, year=1, title={A}}",
    );
    let mut entries: Vec<_> = bibliography.entries().iter().collect();
    entries.sort_by_key(|entry| &entry.sort_key);
    assert_eq!(
        entries.iter().map(|entry| entry.label()).collect::<Vec<_>>(),
        ["Émile, 1a", "Émile, 1b", "Zed, 1"]
    );
}

#[test]
fn a_diagnostic_has_its_offset_and_spares_the_other_entries() {
    for (bad, at, message) in [
        ("@misc{a, title = {x} year = 1}", "year", "expected comma"),
        ("@misc{a, title = {x}", "@misc{a", "never closed"),
        ("@misc{a, title = ,}", ",}", "expected a value"),
        ("@string{loop = loop}", "loop}", "defines `loop`"),
        ("@misc{first, year = 2}", "first, year = 2", "already taken"),
    ] {
        let text = format!("@misc{{first, year = 1}}\n{bad}\n@misc{{last, year = 1}}");
        let (bibliography, diagnostics) = Bibliography::parse(&text);
        assert_eq!(diagnostics.len(), 1, "{bad}");
        assert!(
            text[diagnostics[0].offset..].starts_with(at) && diagnostics[0].message.contains(message),
            "{diagnostics:?}"
        );
        assert!(bibliography.get("first").is_some() && bibliography.get("last").is_some());
    }
}

#[test]
fn and_and_crossref_ignore_case() {
    let bibliography = parse(
        "@misc{a, author = {Ada Dyke AND Bo Andersen}, crossref = {CONF}} @misc{conf, year = 1981}
         @misc{b, author = {{Acme AND Sons} And Cy Rand}}",
    );
    assert_eq!(bibliography.get("a").unwrap().label(), "Dyke & Andersen, 1981");
    assert_eq!(bibliography.get("b").unwrap().label(), "Acme AND Sons & Rand, n.d.");
}

#[test]
fn an_undefined_abbreviation_is_a_warning_and_stays_as_text() {
    let (bibliography, diagnostics) = Bibliography::parse("@misc{a, publisher = acme}");
    assert_eq!(diagnostics[0].code.default_level(), "warning");
    assert_eq!(sketch(bibliography.get("a").unwrap(), Style::Numeric), "acme.");
}

#[test]
fn a_key_is_suggested_among_thousands() {
    let text: String = (0..3000).map(|number| format!("@misc{{work{number}, year = {number}}}")).collect();
    assert_eq!(parse(&text).suggestion("wrok2718").unwrap().to_string(), "did you mean `work2718`?");
}

#[test]
fn abbreviations_that_double_are_stopped() {
    let text = "@string{a = {0123456789}}".to_owned() + &"@string{a = a # a}".repeat(60);
    assert!(Bibliography::parse(&text).1[0].message.contains("64 MiB"));
}

#[test]
fn mutated_files_never_panic_or_leak_markup() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..1500 {
        let text = bindery_mutation::mutate(&mut random, FILE);
        let (bibliography, diagnostics) = Bibliography::parse(&text);
        assert!(diagnostics.iter().all(|diagnostic| text.is_char_boundary(diagnostic.offset)), "{text}");
        for entry in bibliography.entries() {
            assert!(!sketch(entry, Style::AuthorYear).contains("{Html"), "{text}");
        }
    }
}
