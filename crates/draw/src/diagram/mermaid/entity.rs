//! `erDiagram`.

use super::graph::{Edge, Graph, Head, Line, NodeId};
use super::scanner::{CLASS, END, LABEL, Scanner, here};
use super::words::{Words, with_angle_brackets};
use super::{not_understood, refusal};
use crate::diagram::diagnostic::Result;

const NAME: &str = r#"("[^"]*"|[[:word:][:^ascii:]*.-]+)"#;
/// How many entities stand at one end of a relationship, in signs or in words.
const COUNT: &str = r"[ \t]*([|}o][|o{]|(?-u:\b)(?i-u:(?:zero|one) or (?:zero|one|more|many)|only one|one|many(?:\([01]\))?|[01]\+|1))[ \t]*";
/// The type or the name of an attribute.
const WORD: &str = r#"((?:~[^~\n]*~|\([^)\n]*\)|[^\s"{}])+)"#;

pub fn read(mut scanner: Scanner) -> Result<Graph> {
    const LINE: &str = r"((?i-u:--|to|\.\.|\.-|-\.|optionally to))";
    let relation = here!(NAME, "(", CLASS, ")", COUNT, LINE, COUNT, NAME, "(", CLASS, ")", LABEL, END);
    let declaration = here!(NAME, r"[ \t]*(?:\[([^\]]*)\])?(", CLASS, r")(?:\s*(\{)|", END, ")");
    let mut graph = Graph::default();
    while let Some(offset) = scanner.next_statement() {
        if let Some([from, from_class, tail, line, tip, to, to_class, label]) = scanner.take(relation) {
            let edge = Edge {
                ends: [entity(&mut graph, from, from_class), entity(&mut graph, to, to_class)],
                heads: [head(tail), head(tip)],
                line: if line == "--" || line.eq_ignore_ascii_case("to") {
                    Line::Solid
                } else {
                    Line::Dotted
                },
                words: role(label).wrapped().into(),
                ..Edge::default()
            };
            graph.join(edge, offset)?;
        } else if let Some([name, alias, class, brace]) = scanner.take(declaration) {
            let id = entity(&mut graph, name, class);
            let node = &mut graph.nodes[id];
            if !alias.is_empty() {
                node.words = Words::markdown(alias.trim().trim_matches('"')).bold();
            }
            if !brace.is_empty() {
                attributes(&mut scanner, &mut node.compartments)?;
            }
        } else if !graph.common_statement(&mut scanner, None)? {
            return Err(not_understood(offset));
        }
    }
    Ok(graph)
}

fn head(count: &str) -> Head {
    let has = |parts: &[&str]| parts.iter().any(|part| count.to_lowercase().contains(part));
    Head::Count {
        is_optional: has(&["|o", "o|", "}o", "o{", "zero", "0"]) || count.eq_ignore_ascii_case("many"),
        is_many: has(&["{", "}", "more", "many", "+"]),
    }
}

/// The words of a relationship. A comment may follow them.
fn role(label: &str) -> Words {
    let quoted = label.trim().strip_prefix('"').and_then(|rest| rest.rsplit_once('"'));
    let alone = quoted.filter(|(_, rest)| rest.is_empty() || rest.trim().starts_with("%%"));
    Words::markdown(alone.map_or(label.split("%%").next().unwrap_or(""), |(text, _)| text))
}

/// Reads up to a closing brace. An attribute's type, name, keys and comment become one line.
fn attributes(scanner: &mut Scanner, compartments: &mut Vec<Words>) -> Result<()> {
    const KEYS: &str = r"((?:[ \t,]+(?i-u:[PFU]K\b))*)";
    while !(scanner.next_statement().is_some() && scanner.skip_text("}")) {
        let found = scanner.take(here!(WORD, r"[ \t]+", WORD, KEYS, r#"[ \t]*(?:"([^"]*)")?"#));
        let [kind, name, keys, comment] =
            found.ok_or_else(|| refusal(scanner.at, "expected an attribute's type and name, or `}`"))?;
        let [kind, name] = [kind, name].map(with_angle_brackets);
        let comment = if comment.is_empty() { String::new() } else { format!(" <i>{comment}</i>") };
        compartments.resize_with(1, Words::default);
        compartments[0].append(Words::markdown(&format!("{kind} {name}{keys}{comment}")));
    }
    Ok(())
}

fn entity(graph: &mut Graph, name: &str, class: &str) -> NodeId {
    let (name, known) = (name.trim_matches('"'), graph.nodes.len());
    let entity = graph.node(&[name, class].concat());
    if entity == known {
        graph.nodes[entity].words = Words::markdown(name).bold();
    }
    entity
}
