use super::graph::{Graph, Head, Line};
use super::shape::Shape;
use super::*;
use bindery_mutation::mutate;

const FLOWCHART: &str = r#"---
title: Build
---
flowchart LR
  %% A comment
  src[/main.c/] -- "cc -c" --> obj(main.o) & dep[(deps)]:::cold
  subgraph link [Linking]
    obj ==>|ld| exe{{"a.out<br>Vec<T> #quot;x#quot;"}}
    subgraph Checks
      direction TB
      ok{OK?} -.-> done(((end))); ok --x ok
    end
  end
  exe <--> Checks
  link ~~~ spare@{ shape: stadium, label: "`**b**old`" }
  classDef cold fill:#bbf,stroke:rgb(1,2,3)
  linkStyle 0 stroke:red
"#;

const STATES: &str = "stateDiagram-v2
  [*] --> Idle
  state choose <<choice>>
  Idle --> choose : request
  state \"Doing work\" as Busy {
    [*] --> Read
    --
    Write : to disk
    Write : slowly
  }
  choose --> Busy
  Busy --> [*]
  note right of Idle
    Waits
  end note
";

const CLASSES: &str = "classDiagram
  namespace ir {
    class Value~T~ {
      <<abstract>>
      +List~Use~ uses
      +type() Type*
    }
  }
  Value <|-- Op
  Op \"1\" *-- \"many\" Region : holds
  Op : +verify()$
  note for Op \"Generic\"
";

const ENTITIES: &str = "erDiagram\n  SECTION ||--o{ SYMBOL : defines\n  SYMBOL {\n    string name PK\n  }\n";

const SEQUENCE: &str = "sequenceDiagram
  autonumber
  box Aqua Host
    actor U as User
    participant @main
  end
  U->>+@main: run #59; now
  loop each file
    alt cached
      @main-->>@main: reuse
    else stale
      @main-)Device A: ;
    end
  end
  Note over U,@main: done
  @main--x-U: exit
";

fn svg(source: &str) -> String {
    draw(source).unwrap_or_else(|diagnostic| panic!("{diagnostic:?}")).svg.unwrap()
}

/// Where the text that reads `words` stands.
fn place(svg: &str, words: &str) -> (f64, f64) {
    let text = svg
        .split("<text")
        .find(|text| text.contains(&format!(">{words}<")))
        .unwrap_or_else(|| panic!("{words}: {svg}"));
    let number = |name: &str| text.split_once(name).unwrap().1.split('"').next().unwrap().parse().unwrap();
    (number(" x=\""), number(" y=\""))
}

fn flowchart(body: &str) -> Graph {
    flowchart::read(Scanner { text: body, at: 0 }).unwrap()
}

#[test]
fn each_spelling_of_an_edge_is_told_apart() {
    use Head::{Arrow, Cross, Dot, None};
    for (written, line, heads, words, extra_length) in [
        ("a-->b", Line::Solid, [None, Arrow], "", 0),
        ("a ---- b", Line::Solid, [None, None], "", 1),
        ("a --cc -c--> b", Line::Solid, [None, Arrow], "cc -c", 0),
        ("a <-. \"x --> y\" ..-> b", Line::Dotted, [Arrow, Arrow], "x --> y", 1),
        ("a o==o|t<1x2>| b", Line::Thick, [Dot, Dot], "t<1x2>", 0),
        ("a e1@--x b\ne1@{ animate: true }", Line::Solid, [None, Cross], "", 0),
    ] {
        let graph = flowchart(written);
        let edge = &graph.edges[0];
        assert_eq!((graph.nodes.len(), edge.ends), (2, [0, 1]), "{written}");
        assert_eq!(
            (edge.line, edge.heads, &*edge.words.text(), edge.extra_length),
            (line, heads, words, extra_length)
        );
    }
}

#[test]
fn brackets_give_shapes_and_a_node_belongs_to_the_first_subgraph_that_ends() {
    let graph =
        flowchart("a-b.c*([x]) --> d[/usr/lib] & e[/y\\]\nsubgraph s\nd\nsubgraph t\nd --> e\nend\nf\nend");
    let nodes: Vec<_> = graph.nodes.iter().map(|node| (node.words.text(), node.shape, node.parent)).collect();
    let expected = [
        ("x", Shape::Stadium, None),
        ("/usr/lib", Shape::Box, Some(4)),
        ("y", Shape::Slanted(1, -1), Some(4)),
        ("s", Shape::Group, None),
        ("t", Shape::Group, Some(3)),
        ("f", Shape::Box, Some(3)),
    ];
    assert_eq!(nodes, expected.map(|(words, shape, parent)| (words.to_owned(), shape, parent)));
}

#[test]
fn a_graph_runs_in_its_direction_and_a_closed_group_in_its_own() {
    let picture = svg(FLOWCHART);
    let [source, object, question, end] =
        ["main.c", "main.o", "OK?", "end"].map(|words| place(&picture, words));
    assert!(source.0 < object.0 && object.0 < question.0 && question.1 < end.1, "{picture}");
    assert!(place(&picture, "Build").1 < place(&picture, "Linking").1);
    assert!(
        picture.contains("Vec&lt;T&gt; &quot;x&quot;") && picture.contains("color=\"#bbf\""),
        "{picture}"
    );
    let upwards = svg("graph BT; a --> b");
    assert!(place(&upwards, "a").1 > place(&upwards, "b").1);
}

#[test]
fn states_classes_and_entities_show_all_their_words() {
    for (source, words) in [
        (STATES, &["Idle", "request", "Doing work", "Read", "to disk", "slowly", "Waits"][..]),
        (
            CLASSES,
            &[
                "ir",
                "«abstract»",
                "Value&lt;T&gt;",
                "+List&lt;Use&gt; uses",
                "+type() : Type",
                "many",
                "+verify()",
            ],
        ),
        (ENTITIES, &["SECTION", "defines", "string name PK"]),
    ] {
        let picture = svg(source);
        assert!(words.iter().all(|words| picture.contains(&format!(">{words}<"))), "{picture}");
    }
    assert_eq!(
        class::read(Scanner { text: CLASSES, at: 12 }).unwrap().edges[0].heads,
        [Head::Triangle, Head::None]
    );
    let count = |is_optional, is_many| Head::Count { is_optional, is_many };
    assert_eq!(
        entity::read(Scanner { text: ENTITIES, at: 9 }).unwrap().edges[0].heads,
        [count(false, false), count(true, true)]
    );
}

#[test]
fn a_sequence_runs_down_between_its_participants() {
    let picture = svg(SEQUENCE);
    let [user, main, device] = ["User", "@main", "Device A"].map(|words| place(&picture, words).0);
    assert!(user < main && main < device);
    let steps = ["1. run ; now", "each file", "cached", "2. reuse", "stale", "done", "4. exit"]
        .map(|words| place(&picture, words));
    assert!(steps.is_sorted_by_key(|step| step.1) && (user..main).contains(&steps[0].0), "{steps:?}");
}

/// The lines of text in a picture, in the order in which they are drawn, with `|` between them.
fn shown(source: &str) -> String {
    let picture = svg(source);
    let texts = picture.split("<text").skip(1).map(|text| crate::svg_words(&format!("<text{text}")));
    texts.map(|text| text.trim().to_owned()).collect::<Vec<_>>().join("|")
}

#[test]
fn a_flowchart_shows_the_words_that_mermaid_does() {
    for (body, words) in [
        ("a[\"`2 * n * m, **bold**, \\*p, a_b_c`\"]", "2 * n * m, bold, *p, a_b_c"),
        ("a[\"<I>in</I><Br/>Vec<S> **p\"]", "in|Vec<S> **p"),
        ("a[\"x &lt y &ltd\"]", "x < y &ltd"),
        ("a[<div>one</div><p>two</p>]", "one|two"),
        ("a[\"7 %% 2\"] %% remainder\n%% b", "7 %% 2"),
        ("a@{ label: 'it''s, a: b', shape: hex }", "it's, a: b"),
        ("a@{\n shape: circle\n label: x, y\n}", "x, y"),
        ("link o--o a(-oval-)", "link|oval"),
        ("subgraph Pass one\na\nend\nsubgraph Pass one\nb\nend", "Pass one|Pass one|a|b"),
        ("a; style a fill:red;stroke:blue", "a"),
    ] {
        assert_eq!(shown(&format!("graph LR\n{body}")), words);
    }
    assert_eq!(shown("---\ntitle: \"a: \\\"b\\\"\"\n---\ngraph LR\nn"), "n|a: \"b\"");
}

#[test]
fn states_classes_and_entities_show_the_words_that_mermaid_does() {
    for (source, words) in [
        ("stateDiagram\na --> b : #lt;eof#gt;", "<eof>|a|b"),
        ("stateDiagram\na : \"i %% 2\";\nNOTE LEFT OF a\n*odd*\nEND NOTE\nb", "\"i %% 2\"|odd|b"),
        ("stateDiagram\nstate a\n{\nb\n}\na : one\na : two", "one|two|b"),
        ("classDiagram\nclass A { +get(k)$ Map~K, V~ }", "A|+get(k) : Map<K, V>"),
        ("classDiagram\nA : +~A(List~T~ x)\nA : int#91;#93; n$", "A|int[] n|+~A(List<T> x)"),
        ("classDiagram\n<<enum>> A\nclass A[\"Kind\"]\nA~T~ : x", "«enum»|Kind|x"),
        ("classDiagram\nnamespace A {\nclass A\n}\nA : x", "A|A|x"),
        (
            "erDiagram\nA:::c { set~id~ keys PK, FK \"all }\" int n }\nB",
            "A|set<id> keys PK, FK all }|int n|B",
        ),
    ] {
        assert_eq!(shown(source), words);
    }
}

#[test]
fn a_count_in_words_is_the_same_as_in_signs() {
    let heads = |text| entity::read(Scanner { text, at: 0 }).unwrap().edges[0].heads;
    assert_eq!(heads("A only one to zero or more B : x"), heads("A ||--o{ B : x"));
    assert_eq!(heads("A one or zero optionally to many(1) B : x"), heads("A |o..|{ B : x"));
}

#[test]
fn a_sequence_shows_the_words_that_mermaid_does() {
    for (body, words) in [
        ("a->>a: \"%d %% <b>\\n\" # why", "\"%d %% <b>\\n\"|a|a"),
        (
            "a->>a: x\nautonumber\na->>a: y\nautonumber off\na->>a: z\nautonumber\na->>a: C#",
            "x|2. y|z|4. C#|a|a",
        ),
        ("autonumber 1.5 0.25\na->>a: x\na->>a:wrap: y", "1.5. x|1.75. y|a|a"),
        ("box SteelBlue Tools\nactor a AS nowrap: As\nend %% box\nactor a", "Tools|As|As"),
        ("%%{init: {'sequence': {'showSequenceNumbers': true}}}%%\na->>a: x", "1. x|a|a"),
    ] {
        assert_eq!(shown(&format!("sequenceDiagram\n{body}")), words);
    }
}

#[test]
fn an_edge_takes_the_default_style_under_its_own() {
    let graph = flowchart("a --> b --> c\nlinkStyle 0, 1 stroke:red\nlinkStyle default stroke:blue\nc .-> d");
    let colours: Vec<_> = graph.edges.iter().filter_map(|edge| edge.style.get("stroke")).collect();
    assert_eq!(colours, ["red", "red", "blue"]);
}

#[test]
fn edges_that_span_too_many_ranks_are_refused() {
    let chain: String = (0..100).map(|node| format!("n{node} -----------> n{}\n", node + 1)).collect();
    let refusal = draw(&format!("graph TB\n{chain}{}", "n0 --> n100\n".repeat(20))).unwrap_err();
    assert!(refusal.message.contains("limit of 20,000 ranks"), "{refusal:?}");
    assert!(draw(&format!("graph TB\n{chain}")).is_ok());
}

#[test]
fn what_is_not_understood_is_refused_where_it_stands() {
    let many = format!(
        "graph TD\n{0} --> {0}",
        (0..30).map(|node| format!("n{node}")).collect::<Vec<_>>().join(" & ")
    );
    for (source, culprit) in [
        ("gantt\n title A", "gantt"),
        ("graph TD\n a --> b\n a -> c", "-> c"),
        ("graph TD\n a -- b\n c --> d", "-- b"),
        ("graph TD\n subgraph s\n a", "subgraph"),
        ("graph TD\n a@{ shape: cloud }", "@{"),
        ("sequenceDiagram\n create participant B", "create"),
        ("stateDiagram\n a -> b", "a -> b"),
        ("stateDiagram\n a-->b-->c", "a-->b"),
        ("stateDiagram\n a --> b : go; b --> c", "a --> b"),
        ("stateDiagram\n note left of a\n open\n a --> b", "note"),
        ("graph TD\n a[open\n b --> c[shut]", "[open"),
        ("graph TD\n a@{ label: 'open }", "@{"),
        ("graph TD\n a[\"<img src='a.png'>\"]", "<img"),
        ("graph TD\n a[\"$$x^2$$\"]", "$$"),
        ("sequenceDiagram\n a()->>b: centre", "a()"),
        ("sequenceDiagram\n autonumber often", "autonumber"),
        ("sequenceDiagram\n a->>b: x\n box Late\n actor a\n end", "actor"),
        ("classDiagram\n namespace ir {\n class Op", "namespace"),
        ("erDiagram\n FILE {\n size\n }", "size"),
        (&many, "n0"),
    ] {
        let diagnostic = draw(source).unwrap_err();
        assert!(
            diagnostic.code == Code::Unsupported && source[diagnostic.offset..].starts_with(culprit),
            "{source}: {diagnostic:?}"
        );
    }
}

#[test]
fn mutated_descriptions_give_a_sound_picture_or_a_diagnostic() {
    let mut random = fastrand::Rng::with_seed(7);
    for source in [FLOWCHART, STATES, CLASSES, ENTITIES, SEQUENCE].repeat(150) {
        let source = mutate(&mut random, source);
        match draw(&source) {
            Ok(drawing) => assert!(!drawing.svg.unwrap().contains("<img"), "{source}"),
            Err(diagnostic) => assert!(source.is_char_boundary(diagnostic.offset), "{source}"),
        }
    }
}
