//! `erDiagram`.

use super::graph::{Edge, Graph, Head, Line, NodeId};
use super::shape::Shape;
use super::words::Words;
use super::{keyword, lines, not_understood, pattern, refusal};
use crate::diagram::diagnostic::Result;
use crate::diagram::label::Font;

pub fn read(text: &str, start: usize) -> Result<Graph> {
    let relation =
        pattern!(r#"^("[^"]*"|[\w-]+)\s*([|}][|o])(--|\.\.)([|o][|{])\s*("[^"]*"|[\w-]+)\s*(?::(.*))?$"#);
    let declaration = pattern!(r#"^("[^"]*"|[\w-]+)\s*(?:\[([^\]]*)\])?\s*(\{)?\s*(\})?$"#);
    let mut graph = Graph::default();
    // The entity whose braces are open, and where.
    let mut body: Option<(NodeId, usize)> = None;
    for (offset, line) in lines(text, start) {
        if let Some((open, _)) = body {
            body = body.filter(|_| line != "}");
            let attributes = &mut graph.nodes[open].compartments;
            attributes.resize_with(1, Words::default);
            body.into_iter().for_each(|_| attributes[0].push_line(line, &Font::default()));
        } else if let Some(found) = relation.captures(line) {
            let head = |mark: &str| Head::Count {
                is_optional: mark.contains('o'),
                is_many: mark.contains(['{', '}']),
            };
            let edge = Edge {
                ends: [entity(&mut graph, &found[1]), entity(&mut graph, &found[5])],
                heads: [head(&found[2]), head(&found[4])],
                line: if &found[3] == "--" { Line::Solid } else { Line::Dotted },
                words: Words::read(found.get(6).map_or("", |text| text.as_str())).wrapped(),
                ..Edge::default()
            };
            graph.join(edge, offset)?;
        } else if let Some(found) = declaration.captures(line) {
            let own = entity(&mut graph, &found[1]);
            found
                .get(2)
                .into_iter()
                .for_each(|alias| graph.nodes[own].words = Words::read(alias.as_str()).bold());
            body = found.get(3).filter(|_| found.get(4).is_none()).map(|_| (own, offset));
        } else if let ("class", arguments) = keyword(line) {
            graph.assign_class(arguments);
        } else if !graph.common_statement(line, None, offset)? {
            return Err(not_understood(offset));
        }
    }
    match body {
        Some((_, offset)) => Err(refusal(offset, "this entity has no closing brace")),
        None => Ok(graph),
    }
}

fn entity(graph: &mut Graph, name: &str) -> NodeId {
    let entity = graph.node(name.trim_matches('"'), Shape::Box);
    let words = &mut graph.nodes[entity].words;
    *words = std::mem::take(words).bold();
    entity
}
