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
    flowchart::read(body, 0).unwrap()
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
    assert_eq!(class::read(CLASSES, 12).unwrap().edges[0].heads, [Head::Triangle, Head::None]);
    let count = |is_optional, is_many| Head::Count { is_optional, is_many };
    assert_eq!(entity::read(ENTITIES, 9).unwrap().edges[0].heads, [count(false, false), count(true, true)]);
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
