//! `stateDiagram`.

use super::graph::{Edge, Graph, Head, Node, NodeId};
use super::shape::Shape;
use super::words::Words;
use super::{keyword, lines, not_understood, pattern, refusal};
use crate::diagram::diagnostic::Result;

#[derive(Default)]
struct Reader {
    graph: Graph,
    /// Each open state, where it starts, and the group that its members go to: itself, or its current region.
    open: Vec<(NodeId, usize, NodeId)>,
    /// The states that show a description in place of their name.
    described: Vec<NodeId>,
}

pub fn read(text: &str, start: usize) -> Result<Graph> {
    let mut reader = Reader::default();
    let mut lines = lines(text, start);
    while let Some((offset, line)) = lines.next() {
        if let Some(note) = pattern!(r"^note\s+(?:left|right)\s+of\s+([^\s:]+)\s*(?::(.*))?$").captures(line)
        {
            let body = || {
                lines
                    .by_ref()
                    .map(|line| line.1)
                    .take_while(|line| *line != "end note")
                    .collect::<Vec<_>>()
                    .join("\n")
            };
            let words = Words::read(&note.get(2).map_or_else(body, |text| text.as_str().into()));
            let subject = reader.state(&note[1], false);
            reader.graph.add_note(words, Some(subject), offset)?;
        } else {
            reader.statement(line.trim_end_matches(';'), offset)?;
        }
    }
    match reader.open.last() {
        Some(&(_, offset, _)) => Err(refusal(offset, "this state has no closing brace")),
        None => Ok(reader.graph),
    }
}

impl Reader {
    fn group(&self) -> Option<NodeId> {
        self.open.last().map(|open| open.2)
    }

    fn statement(&mut self, line: &str, offset: usize) -> Result<()> {
        let transition =
            pattern!(r"^([^\s:]+?(?::::[\w-]+?)?)\s*-->\s*([^\s:]+(?::::[\w-]+)?)\s*(?::(.*))?$");
        let declaration = pattern!(
            r#"^state\s+(?:("[^"]*")\s+as\s+)?([^\s{:]+(?::::[\w-]+)?)\s*(?:(?:<<|\[\[)(fork|join|choice)(?:>>|\]\]))?\s*(?::(.*)|(\{))?$"#
        );
        if let Some(found) = transition.captures(line) {
            let ends = [self.state(&found[1], false), self.state(&found[2], true)];
            let words = Words::read(found.get(3).map_or("", |text| text.as_str())).wrapped();
            return self
                .graph
                .join(Edge { ends, heads: [Head::None, Head::Arrow], words, ..Edge::default() }, offset);
        }
        if let Some(found) = declaration.captures(line) {
            let state = self.state(&found[2], false);
            [found.get(1), found.get(4)]
                .into_iter()
                .flatten()
                .for_each(|text| self.describe(state, text.as_str()));
            let node = &mut self.graph.nodes[state];
            if let Some(kind) = found.get(3) {
                node.shape = if kind.as_str() == "choice" { Shape::Diamond } else { Shape::Bar };
                node.words = Words::default();
            } else if found.get(5).is_some() {
                (node.shape, node.direction) = (Shape::Group, node.direction.or(Some(Default::default())));
                self.open.push((state, offset, state));
            }
            return Ok(());
        }
        match keyword(line) {
            ("}", "") => drop(self.open.pop().ok_or_else(|| not_understood(offset))?),
            ("--", "") => self.start_region().ok_or_else(|| not_understood(offset))?,
            ("class", arguments) => self.graph.assign_class(arguments),
            ("hide", "empty description") | ("", _) => {}
            _ if self.graph.common_statement(line, self.group(), offset)? => {}
            _ => {
                let found = pattern!(r#"^([^\s:{}"]+(?::::[\w-]+)?)\s*(?::(.*))?$"#)
                    .captures(line)
                    .ok_or_else(|| not_understood(offset))?;
                let state = self.state(&found[1], false);
                found.get(2).into_iter().for_each(|text| self.describe(state, text.as_str()));
            }
        }
        Ok(())
    }

    /// The state of a name, which belongs to the last state that names it. `[*]` is the start or end of that one.
    fn state(&mut self, written: &str, is_target: bool) -> NodeId {
        let (name, class) =
            written.split_once(":::").map_or((written, None), |(name, class)| (name, Some(class)));
        let state = match name {
            "[*]" => self.graph.node(
                &format!("{is_target} {:?}", self.group()),
                if is_target { Shape::End } else { Shape::Start },
            ),
            _ => self.graph.node(name, Shape::Rounded),
        };
        self.graph.nodes[state].classes.extend(class.map(String::from));
        self.group().into_iter().for_each(|group| self.graph.enclose(state, group));
        state
    }

    /// The first description stands in place of the name, and further ones below a rule.
    fn describe(&mut self, state: NodeId, text: &str) {
        let (node, words) = (&mut self.graph.nodes[state], Words::read(text).wrapped());
        if self.described.contains(&state) {
            node.compartments.resize_with(1, Words::default);
            node.compartments[0].append(words);
        } else {
            node.words = words;
            self.described.push(state);
        }
    }

    /// Follows `--`, which parts the open state into regions that are active together.
    fn start_region(&mut self) -> Option<()> {
        let (state, _, group) = self.open.last_mut()?;
        let direction = self.graph.nodes[*state].direction;
        let region = || Node { shape: Shape::Region, parent: Some(*state), direction, ..Node::default() };
        if group == state {
            let first = self.graph.add(region());
            let members = self.graph.nodes[..first].iter_mut().filter(|node| node.parent == Some(*state));
            members.for_each(|member| member.parent = Some(first));
        }
        *group = self.graph.add(region());
        Some(())
    }
}
