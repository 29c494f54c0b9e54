use super::*;
use bindery_base::diagnostic::{SourceFile, Span};
use bindery_mutation::mutate;

const SAMPLE: &str = "[#i.r]#*a* __é__# `+{b}+` +++<u>+++ pass:q[c\\]] stem:[x^2] {v} \\{v} {tag} {empty} (C) it's a--b -- \
    &#160; <<r,s>> xref:r[\"t\",role=u] <https://a.b/c>, link:d[e^] m@n.org image:f.png[g] ((h)) (((i, j))) [[k,l]] \
    footnote:n[o http://p[q]] kbd:[A+B] menu:F[G > H] sym:x[y] \"`z`\" x^2^ +\nnext // <1> <.>";

/// Whatever the text, each range of each mark can be cut from it, and an unchanged byte maps back to itself.
#[test]
fn marks_lie_within_the_text_and_positions_are_exact() {
    let mut attributes = Attributes::default();
    for (name, value) in [("v", "é&lt;&#43;"), ("tag", "<b>"), ("experimental", "")] {
        attributes.set(name, Some(value));
    }
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..4000 {
        let written = (0..3).fold(SAMPLE.to_owned(), |text, _| mutate(&mut random, &text));
        let source = Expanded::of(&Span::whole(&SourceFile::new("/a.adoc", &written)));
        attributes.set("attribute-missing", Some(["skip", "drop", "drop-line"][round % 3]));
        let rules = Rules {
            steps: Steps::NORMAL
                .changed_by(["+callouts", "macros+", "-quotes", "attributes+"][round % 4], |_| {}),
            attributes: &attributes,
            macros: &["sym".to_owned()],
            is_compat_mode: round % 5 == 0,
            keeps_line_ends: round % 7 == 0,
            line_comment: None,
        };
        let marked = read(Excerpt::whole(&source), rules);
        let text = marked.text();
        for mark in &marked.marks {
            for range in [&mark.range, &mark.target, &mark.content, &mark.list] {
                assert!(text.text.get(range.clone()).is_some(), "{mark:?} in {written:?}");
            }
            assert!(
                !mark.range.is_empty() && mark.range.start < mark.content.start,
                "{mark:?} in {written:?}"
            );
            if matches!(mark.kind, MarkKind::CrossReference { .. }) {
                let start = text.slice(mark.range.clone()).span();
                assert!(start.text().starts_with(['<', 'x', '{']), "{start:?} in {written:?}");
            }
        }
    }
}

#[test]
fn subs_replaces_or_changes_the_usual_steps() {
    let steps = |list| Steps::VERBATIM.changed_by(list, |_| {}).iter().collect::<Vec<_>>();
    assert_eq!(steps("quotes,macros"), [Step::Quotes, Step::Macros]);
    assert_eq!(
        steps("attributes+,-callouts,+quotes"),
        [Step::Attributes, Step::SpecialCharacters, Step::Quotes]
    );
}
