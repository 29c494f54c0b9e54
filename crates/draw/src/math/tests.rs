use quick_xml::events::Event;

use super::Notation::{AsciiMath, Latex};
use super::*;
use bindery_mutation::mutate;

/// The MathML without its annotation.
fn body(source: &str, notation: Notation) -> String {
    let mathml = to_mathml(source, notation, true).unwrap_or_else(|reason| panic!("{source}: {reason}"));
    mathml[..mathml.find("<annotation").unwrap()].into()
}

fn assert_only_mathml(mathml: &str, source: &str) {
    let mut reader = quick_xml::Reader::from_str(mathml);
    loop {
        match reader.read_event().unwrap_or_else(|error| panic!("{source}: {error} in {mathml}")) {
            Event::Eof => break,
            Event::Start(tag) | Event::Empty(tag) => {
                let known = ["m", "semantics", "annotation", "code", "b", "i", "em", "span"];
                assert!(known.iter().any(|name| tag.starts_with(name)), "{source}: {mathml}");
                assert!(!["img", " id=", "href"].iter().any(|bad| tag.contains(bad)), "{source}: {mathml}");
            }
            _ => {}
        }
    }
}

#[test]
fn a_formula_keeps_its_source() {
    assert_eq!(
        to_mathml(" a<2 ", Latex, false).unwrap(),
        "<math><semantics><mrow><mi>a</mi><mo>&lt;</mo><mn>2</mn></mrow>\
         <annotation encoding=\"application/x-tex\">a&lt;2</annotation></semantics></math>"
    );
    assert!(body("a", AsciiMath).starts_with("<math display=\"block\">"));
}

#[test]
fn latex_for_mathjax_equals_its_plain_form() {
    for (written, plain) in [
        (r"\(x\)", "x"),
        (r"\begin{equation}x\label{a}\end{equation}", "x"),
        (r"\begin{align}a&=b\\[2pt]c&=d\\\end{align}", r"\begin{aligned}a&=b\\c&=d\end{aligned}"),
        (r"\begin{alignat*}{1}a&=b\end{alignat*}", "a&=b"),
        (r"a\\b", r"\begin{gathered}a\\b\end{gathered}"),
        (r"\newcommand{\f}[2][y]{#1+#2}\f a\f[b]{cd}", "y+ab+cd"),
        (r"\def\twice#1{#1#1}\twice\alpha b", r"\alpha\alpha b"),
        (r"\DeclareMathOperator{\sat}{sat}\sat x", r"\operatorname{sat} x"),
        (r"\text{if $x_1$ is a_b}", r"\text{if }x_1\text{ is a\_b}"),
        (r"\textcolor{#f00}{x}", r"{\color[HTML]{ff0000}x}"),
        ("x % why\n\\tag{2}", r"x\qquad\text{(2)}"),
    ] {
        assert_eq!(body(written, Latex), body(plain, Latex), "{written}");
    }
    assert!(body(r"\text{a \& b_ c}", Latex).replace('\u{a0}', " ").contains("a &amp; b_ c"));
    assert!(body(r"\begin{matrix}a\\[0,1]\end{matrix}", Latex).contains("<mn>0</mn>"));
}

#[test]
fn a_switch_ends_with_its_cell() {
    let cells = r"\color{red} a & \displaystyle \left( \rm b \right) \\ c & \bf d";
    for source in [cells.into(), format!(r"\begin{{matrix}}{cells}\end{{matrix}}")] {
        let mathml = body(&source, Latex);
        assert_eq!((mathml.matches("<mtr").count(), mathml.matches("<mtd").count()), (2, 4), "{mathml}");
    }
}

#[test]
fn asciimath_equals_its_latex() {
    for (ascii, latex) in [
        ("sum_(i=1)^n i/2", r"\sum_{i=1}^{n}\frac{i}{2}"),
        ("(a+b)/-c x^-1", r"\frac{a+b}{-c}x^{-1}"),
        ("f(x)/sin y", r"\frac{f\left(x\right)}{\sin y}"),
        ("|x|/2.5", r"\frac{\left|x\right|}{2.5}"),
        ("[0,1) xx ()", r"\left[0,1\right)\times\left(\right)"),
        ("root(3)(x) <= é", r"\sqrt[{3}]{x}\le é"),
        ("[[a,b],[c,d]]", r"\left[\begin{array}{cc}a&b\\c&d\end{array}\right]"),
        (r#"{(1,"(x) 5%"),(0,y):}"#, r"\left\{\begin{array}{ll}1&\text{(x) 5\%}\\0&y\end{array}\right."),
        ("color(#123)(x) text(a b) a)", r"{\color[HTML]{112233}x}\text{a b}a)"),
        ("a\n\nb", r"a\\b"),
    ] {
        assert_eq!(body(ascii, AsciiMath), body(latex, Latex), "{ascii}");
    }
}

#[test]
fn every_symbol_and_macro_in_the_tables_renders() {
    let symbols = asciimath_symbols::all().map(|(name, _)| (format!("a {name} (red)(c)_d"), AsciiMath));
    let commands = macros::COMMANDS.iter().map(|&(name, body)| match body {
        "{" => format!("{name} a}}"),
        "}" => format!("{{a{name}"),
        r"\hspace" => format!("{name}{{1em}}"),
        _ => format!("a{name}{{red}}{{c}}"),
    });
    let all = symbols.chain(commands.map(|latex| (latex, Latex)));
    let failed: Vec<_> = all
        .filter_map(|(source, notation)| to_mathml(&source, notation, false).err().zip(Some(source)))
        .collect();
    assert_eq!(failed, []);
}

#[test]
fn text_stays_text() {
    let commands = ["text", "operatorname", "operatorname*", "mathop", "mathrel", "mathrm", "texttt", "tag"];
    for source in commands.map(|command| format!(r"\{command}{{<img>\&}}\{command}{{<}}\{command}\&")) {
        assert_only_mathml(&to_mathml(&source, Latex, true).unwrap(), &source);
    }
    assert!(body(r#""<img>" < &"#, AsciiMath).contains("<mtext>&lt;img&gt;</mtext><mo>&lt;</mo>"));
}

#[test]
fn mistakes_and_limits_are_named() {
    for (source, notation, reason) in [
        (r"\nosuch x".into(), Latex, r#"unknown command "\nosuch""#),
        (r"\boxed{x".into(), Latex, "closing brace"),
        (r"\def\a{\a}\a".into(), Latex, TOO_LONG),
        (r"\def\a#1{\a{#1#1}}\a x".into(), Latex, TOO_LONG),
        (r"\begin{array}{c|||||c}a\end{array}".into(), Latex, "limit of 4 rules"),
        ("x".repeat(70_000), Latex, TOO_LONG),
        (r"\sqrt".repeat(3000) + " x", Latex, TOO_DEEP),
        ("(".repeat(3000), AsciiMath, TOO_DEEP),
    ] {
        let found = to_mathml(&source, notation, false).unwrap_err();
        assert!(found.contains(reason), "{found}");
    }
    assert!(to_mathml(&r"\alpha+".repeat(3000), Latex, false).is_ok());
}

#[test]
fn mutated_formulas_give_mathml_or_a_reason() {
    let latex = r"\def\f#1{\frac{#1}2}\begin{align}\f x&=\text{a $b$ <img>}\\[1em]\operatorname{img}\left(y\right)_1^2\end{align}";
    let ascii = r#"sum_(i=1)^n |x|/2 = [[a,b],[c,"<img>"]] color(red)(sqrt y) text(z)"#;
    let mut random = fastrand::Rng::with_seed(2);
    let mut rendered = 0;
    for (source, notation) in [(latex, Latex), (ascii, AsciiMath)].repeat(1000) {
        let source = mutate(&mut random, source);
        if let Ok(mathml) = to_mathml(&source, notation, true) {
            assert_only_mathml(&mathml, &source);
            rendered += 1;
        }
    }
    assert!(rendered > 1000, "{rendered}");
}
