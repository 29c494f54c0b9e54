use super::*;
use bindery_mutation::mutate;

const WAVEDROM: DiagramKind = KINDS[0];
const BYTEFIELD: DiagramKind = KINDS[1];

const TIMING: &str = "{signal: [{name: 'clk', wave: 'P...|.'}, {},
  ['bus', {name: 'data', wave: 'x3.=<01>z', data: 'a<b b', node: '.a.b'}, {name: 'req', wave: '0.1.du', phase: 0.5}]],
  edge: ['a<~>b hold'], head: {text: 'Read', tick: 4, every: 2}, foot: {tock: '1 0.5'}, config: {hscale: 2}}";

const REGISTER: &str = "{reg: [ // from bit 0
  {bits: 7, name: 0x13, attr: ['7', null, 'OP<sub>i</sub>'], type: 4},
  {bits: 5, name: '<b>rd</b> <img>', rotate: -90}, {bits: 4},
], config: {bits: 16, lanes: 2, label: {left: 3, right: ['a']}, legend: {op: 4}, vspace: 90, compact: true}}";

const PROGRAM: &str = r##"(def boxes-per-row 8) ; bytes
(defattrs :key {:fill "#fe9"})
(defn field [label span] (draw-box (text label :math [:sub "<img>"]) [:key {:span span}]))
(draw-column-headers {:labels (reverse (map #(str %) (range 8)))})
(doseq [[label span] [["a" 2] ["b" 3]]] (field label span))
(draw-related-boxes (number-as-bits 5 3))
(draw-box 0x1f) (draw-gap-inline) (draw-padding 12) (draw-gap "rest") (draw-box nil) (draw-gap) (draw-bottom)"##;

fn svg(kind: DiagramKind, source: &str) -> String {
    let drawing = draw(kind, source);
    assert!(drawing.diagnostics.is_empty(), "{source}: {:?}", drawing.diagnostics);
    drawing.svg.unwrap()
}

/// Each `<text>` as its attributes and its content.
fn texts(svg: &str) -> Vec<(&str, &str)> {
    svg.split("<text").skip(1).filter_map(|text| text.split("</text>").next()?.split_once('>')).collect()
}

fn words(svg: &str) -> Vec<&str> {
    texts(svg).into_iter().map(|(_, words)| words).collect()
}

fn attribute(tag: &str, name: &str) -> Option<f64> {
    tag.split_once(&format!(" {name}=\""))?.1.split(['"', ' ']).next()?.parse().ok()
}

fn place(svg: &str, label: &str) -> (f64, f64) {
    let (tag, _) = texts(svg).into_iter().find(|(_, words)| *words == label).unwrap();
    (attribute(tag, "x").unwrap(), attribute(tag, "y").unwrap())
}

fn two_fields(config: &str) -> String {
    svg(
        WAVEDROM,
        &format!("{{reg: [{{bits: 4, name: 'lo'}}, {{bits: 4, name: 'hi'}}], config: {{{config}}}}}"),
    )
}

#[test]
fn what_wavedrom_takes_for_unset_changes_nothing() {
    let unset = [
        "bits: 0",
        "lanes: 0",
        "trim: false",
        "trim: 0",
        "hspace: 'width'",
        "hspace: 2",
        "vspace: 0",
        "fontsize: 'big'",
    ];
    for config in unset {
        assert_eq!(two_fields(config), two_fields(""), "{config}");
    }
    assert_eq!(svg(WAVEDROM, "[{bits: 4, name: 'lo'}, {bits: 0}, {bits: 4, name: 'hi'}]"), two_fields(""));
}

#[test]
fn an_encoding_shows_fixed_bits_operands_and_a_name() {
    let svg = draw_encoding(&[
        Field { bits: 7, content: FieldContent::Fixed(0x13) },
        Field { bits: 1, content: FieldContent::Operand("<b>".into()) },
    ]);
    assert_eq!(words(&svg), ["6", "0", "0010011", "7", "&lt;b&gt;"]);
    assert!(svg.contains(r#"role="img" aria-label="Bit layout: 7 &lt;b&gt;, 6–0 0010011""#), "{svg}");
}

#[test]
fn options_steer_the_layout() {
    let order = |config| {
        let svg = two_fields(config);
        let (lo, hi) = (place(&svg, "lo"), place(&svg, "hi"));
        (lo.0.total_cmp(&hi.0) as i8, lo.1.total_cmp(&hi.1) as i8)
    };
    assert_eq!(
        ["", "vflip: true", "lanes: 2", "lanes: 2, hflip: true"].map(order),
        [(1, 0), (-1, 0), (0, 1), (0, -1)]
    );
    assert_eq!(words(&two_fields("offset: 8")), ["11", "8", "lo", "15", "12", "hi"]);
    assert_eq!(
        words(&two_fields("lanes: 2, compact: true, label: {left: 5}")),
        ["lo", "hi", "5", "6", "0", "3"]
    );
    assert_eq!(place(&two_fields("hspace: 409"), "hi").0, 100.0);
    assert!(attribute(&two_fields("vspace: 200"), "height") > Some(180.0));
}

#[test]
fn a_value_is_split_between_lanes_and_cut_to_its_field() {
    let split = svg(WAVEDROM, "{reg: [{bits: 8, name: 0xa3}], config: {lanes: 2}}");
    assert_eq!(words(&split), ["3", "0", "0011", "7", "4", "1010"]);
    assert_eq!(words(&svg(WAVEDROM, "[{bits: 2, name: 9}]")), ["1", "0", "01"]);
}

#[test]
fn tags_style_a_label_and_other_markup_is_text() {
    let svg = svg(WAVEDROM, REGISTER);
    assert!(svg.contains(r#"<tspan class="b">rd</tspan> &lt;img&gt;</text>"#), "{svg}");
    assert!(svg.contains("rotate(-90 ") && svg.contains(r#"class="f t4""#) && svg.contains(" dy="), "{svg}");
}

#[test]
fn names_never_run_into_each_other() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..100 {
        let field = |_| Field {
            bits: random.u32(1..6),
            content: FieldContent::Operand("W".repeat(random.usize(1..12))),
        };
        let svg = draw_encoding(&(0..12).map(field).collect::<Vec<_>>());
        let mut free_from = f64::INFINITY;
        for (tag, name) in texts(&svg).into_iter().filter(|(_, words)| words.starts_with('W')) {
            let size = attribute(tag, "font-size").or(attribute(&svg, "font-size")).unwrap();
            let (x, half) = (attribute(tag, "x").unwrap(), name.len() as f64 * size / 2.0);
            assert!(x + half < free_from && size > 11.0, "{svg}");
            free_from = x - half;
        }
    }
}

#[test]
fn fields_that_miss_the_stated_width_are_drawn_with_a_warning() {
    for stated in [7, 9] {
        let source = format!("{{reg: [{{bits: 8, name: 'a'}}], config: {{bits: {stated}}}}}");
        let Drawing { svg, diagnostics } = draw(WAVEDROM, &source);
        assert_eq!(words(&svg.unwrap()), ["7", "0", "a"]);
        assert_eq!(
            (diagnostics[0].code, diagnostics[0].offset),
            (Code::DiagramWidth, source.rfind("bits").unwrap())
        );
    }
}

#[test]
fn a_circuit_stays_a_listing_without_a_diagnostic() {
    let drawing = draw(WAVEDROM, "{assign: [['out', ['&', 'a', 'b']]]}");
    assert!(drawing.svg.is_none() && drawing.diagnostics.is_empty());
}

#[test]
fn a_timing_diagram_puts_each_value_in_its_cycles() {
    let svg = svg(WAVEDROM, TIMING);
    // A cycle is 80 wide, and a change takes 6.
    assert_eq!([place(&svg, "a&lt;b").0, place(&svg, "b").0], [163.0, 283.0]);
    assert_eq!([place(&svg, "4").0, place(&svg, "6").0, place(&svg, "1.5").0], [0.0, 160.0, 200.0]);
    assert!(!words(&svg).contains(&"5") && words(&svg).contains(&"hold"), "{svg}");
    assert!(svg.contains("aria-label=\"Timing diagram: clk, data, req\""), "{svg}");
}

#[test]
fn a_clock_has_sharp_edges_and_a_level_sloped_ones() {
    let lines = |wave| svg(WAVEDROM, &format!("{{signal: [{{wave: '{wave}'}}], config: {{marks: false}}}}"));
    assert!(lines("p").contains("d=\"M0 0V20M0 0H20M20 0V20M20 20H40\""), "{}", lines("p"));
    assert!(lines("0.1").contains("d=\"M0 20H80M80 20L86 0M86 0H120\""), "{}", lines("0.1"));
}

#[test]
fn a_timing_diagram_reports_an_unknown_node_and_too_many_cycles() {
    let code = |source| draw(WAVEDROM, source).diagnostics[0].code;
    assert_eq!(code("{signal: [{wave: '01', node: 'a'}], edge: ['a->b']}"), Code::BadDiagram);
    assert_eq!(code("{signal: [{wave: '01', period: 9999}]}"), Code::Limit);
}

#[test]
fn a_program_draws_headers_boxes_and_gaps() {
    let svg = svg(BYTEFIELD, PROGRAM);
    let plain: Vec<_> = words(&svg).into_iter().filter(|words| !words.contains('<')).collect();
    assert_eq!(plain.join(" "), "7 6 5 4 3 2 1 0 00 1 0 1 08 1f 00 00 10 rest 18 i+00 i+08");
    assert_eq!(place(&svg, "7").0, 60.0);
    assert!(svg.contains(r##"color="#fe9" d="M40 15 120 15 120 45 40 45Z"##), "{svg}");
    assert!(svg.contains("&lt;img&gt;</tspan>") && svg.contains(r#"stroke-dasharray="1,3""#), "{svg}");
}

#[test]
fn expressions_mean_what_they_do_in_clojure() {
    for (expression, value) in [
        ("(+ 1 (* 2 0x10) (- 3) 2r11 010)", "41"),
        ("(mod -1 8)", "7"),
        ("(let [a 1 a (inc a) f (fn [b & c] [a b c])] (f 3 4))", "[2 3 [4]]"),
        ("(for [i (range 6 0 -1) :when (odd? i)] i)", "[5 3 1]"),
        ("(cond (< 1 1) :a (or nil (and 1 2)) :b)", ":b"),
        (r#"(str/join "-" (str/split "a,b" #",")) #_ignored"#, "a-b"),
        ("(:k (assoc {:k 1} :k 2))", "2"),
        ("((fn [{:keys [a]}] (if a (number-as-hex a 4) 0)) {:a 255})", "00ff"),
    ] {
        assert_eq!(words(&svg(BYTEFIELD, &format!("(draw-box (str {expression}) {{:span 16}})"))), [value]);
    }
}

#[test]
fn a_long_label_shrinks_between_borders_but_may_run_into_free_room() {
    let size = |attributes| {
        let source =
            format!(r#"(draw-box "Reserved" {attributes}) (draw-box nil {{:span 3 :borders {{}}}})"#);
        attribute(&svg(BYTEFIELD, &source), "font-size").unwrap()
    };
    assert!(size("{}") < 13.0);
    assert_eq!(size("{:borders {}}"), 18.0);
}

#[test]
fn each_diagnostic_has_its_code_and_place() {
    let deep = "[".repeat(100_000);
    let lanes = format!("{{reg: [{{bits: 65536, name: '{}'}}], config: {{lanes: 65536}}}}", "x".repeat(4000));
    for (kind, source, code, at) in [
        (WAVEDROM, "{reg: [\r\n{name: 'é' bits: 1}]}", Code::BadDiagram, "bits: 1"),
        (WAVEDROM, "{reg: [{bits: 1}, {name: 'a'}]}", Code::BadDiagram, "name"),
        (WAVEDROM, "{reg: [{name: 'a', bits: -1}]}", Code::BadDiagram, "bits"),
        (WAVEDROM, " {regs: []}", Code::BadDiagram, "{regs"),
        (WAVEDROM, "{reg: [{bits: 65536}, {bits: 1}]}", Code::Limit, "bits: 1}"),
        (WAVEDROM, &deep, Code::Limit, &deep[256..]),
        (WAVEDROM, &lanes, Code::Limit, "reg"),
        (BYTEFIELD, "(draw-box 1)\n(draw-box \"a\"", Code::BadDiagram, "(draw-box \"a"),
        (BYTEFIELD, "(draw-box 1 {:span 2)", Code::BadDiagram, ")"),
        (BYTEFIELD, "(draw-box 1) (draw-box 2 {:span 16})", Code::BadDiagram, "(draw-box 2"),
        (BYTEFIELD, "(draw-box (text 1 :nosuch))", Code::BadDiagram, "(text"),
        (BYTEFIELD, "(draw-box 1) (wrap-link \"x\" (draw-box 2))", Code::Unsupported, "wrap-link"),
        (BYTEFIELD, "(def boxes-per-row 65537) (draw-box 1)", Code::Limit, "(draw-box"),
        (BYTEFIELD, &deep.replace('[', "a"), Code::Limit, "a"),
        (BYTEFIELD, "(str/split (apply str (repeat 9999 1)) #\"1*2|1\")", Code::Limit, "(str/split"),
        (BYTEFIELD, "(range 1e12)", Code::Limit, "(range"),
        (BYTEFIELD, "(defn f [] (f)) (f)", Code::Limit, ""),
        (BYTEFIELD, "(def a \"ab\") (dotimes [_ 99] (def a (str a a)))", Code::Limit, "(str"),
        (BYTEFIELD, "(def a 1) (dotimes [_ 999] (def a [a]))", Code::Limit, "[a]"),
        (BYTEFIELD, &deep, Code::Limit, &deep[256..]),
    ] {
        let Drawing { svg, diagnostics } = draw(kind, source);
        assert!(svg.is_none() && diagnostics.len() == 1, "{source:.80}");
        assert!(
            diagnostics[0].code == code && source[diagnostics[0].offset..].starts_with(at),
            "{source:.80}: {diagnostics:?}"
        );
    }
}

#[test]
fn mutated_descriptions_give_a_sound_picture_or_a_diagnostic() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut drawn = 0;
    for (kind, source) in [(WAVEDROM, REGISTER), (WAVEDROM, TIMING), (BYTEFIELD, PROGRAM)].repeat(1000) {
        let source = mutate(&mut random, source);
        let Drawing { svg, diagnostics } = draw(kind, &source);
        assert!(diagnostics.iter().all(|diagnostic| source.is_char_boundary(diagnostic.offset)), "{source}");
        assert!(svg.is_some() || !diagnostics.is_empty(), "{source}");
        if let Some(svg) = svg {
            assert!(
                !svg.contains("<img") && attribute(&svg, "width").is_some_and(|width| width > 0.0),
                "{source}"
            );
            drawn += 1;
        }
    }
    assert!(drawn > 100, "{drawn}");
}
