//! `stateDiagram`.

use super::graph::{Edge, Graph, Head, Node, NodeId};
use super::scanner::{CLASS, END, LABEL, Scanner, here};
use super::shape::Shape;
use super::words::Words;
use super::{not_understood, refusal};
use crate::diagram::diagnostic::Result;

/// A state's name, which is as short as what follows it allows.
const NAME: &str = r#"(?:[^\s:;{}"-]|-[[:word:]])+?"#;

#[derive(Default)]
struct Reader {
    graph: Graph,
    /// Each open state, where it starts, and the group that its members go to: itself, or its current region.
    open: Vec<(NodeId, usize, NodeId)>,
    /// The states that show a description in place of their name.
    described: Vec<NodeId>,
}

pub fn read(mut scanner: Scanner) -> Result<Graph> {
    let mut reader = Reader::default();
    reader.graph.usual_shape = Shape::Rounded;
    while let Some(offset) = scanner.next_statement() {
        reader.statement(&mut scanner, offset)?;
    }
    // A state that holds others has room for words in its title only.
    for group in reader.graph.nodes.iter_mut().filter(|node| node.shape.is_group()) {
        group.compartments.drain(..).for_each(|words| group.words.append(words));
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

    fn statement(&mut self, scanner: &mut Scanner, offset: usize) -> Result<()> {
        let transition = here!("(", NAME, CLASS, r")(?:[ \t]*-->[ \t]*(", NAME, CLASS, "))?", LABEL, END);
        if let Some([from, to, label]) = scanner.take(transition) {
            // Mermaid would end the label at the semicolon, and make a state of the semicolon itself.
            if label.split_once("; ").is_some_and(|(_, rest)| rest.contains("-->")) {
                return Err(refusal(offset, "each transition with a label needs a line of its own"));
            }
            let state = self.state(from, false);
            if to.is_empty() {
                self.describe(state, label);
            } else {
                let (ends, words) = ([state, self.state(to, true)], Words::markdown(label).wrapped().into());
                let edge = Edge { ends, heads: [Head::None, Head::Arrow], words, ..Edge::default() };
                self.graph.join(edge, offset)?;
            }
        } else if scanner.skip_text("}") {
            self.open.pop().ok_or_else(|| not_understood(offset))?;
        } else if let Some([title, name, kind, brace, label]) = scanner.take(declaration()) {
            let state = self.state(name, false);
            self.describe(state, title);
            self.describe(state, label);
            let node = &mut self.graph.nodes[state];
            if !kind.is_empty() {
                node.shape = if kind.eq_ignore_ascii_case("choice") { Shape::Diamond } else { Shape::Bar };
                node.words = Words::default();
            } else if !brace.is_empty() {
                (node.shape, node.direction) = (Shape::Group, node.direction.or(Some(Default::default())));
                self.open.push((state, offset, state));
            }
        } else if let Some([name, line, lines]) = scanner.take(note()) {
            let subject = self.state(name, false);
            self.graph.add_note(Words::markdown(&[line, lines].concat()), Some(subject), offset)?;
        } else if scanner.skip(here!("--", END)) {
            self.start_region().ok_or_else(|| not_understood(offset))?;
        } else if !self.graph.common_statement(scanner, self.group())?
            && !scanner.skip_text("hide empty description")
        {
            return Err(not_understood(offset));
        }
        Ok(())
    }

    /// The state of a name, which belongs to the last state that names it. `[*]` is the start or end of that one.
    fn state(&mut self, written: &str, is_target: bool) -> NodeId {
        let state = match written.strip_prefix("[*]") {
            Some(class) => {
                let mark = self.graph.node(&format!("{is_target} {:?}{class}", self.group()));
                self.graph.nodes[mark].shape = if is_target { Shape::End } else { Shape::Start };
                mark
            }
            None => self.graph.node(written),
        };
        self.group().into_iter().for_each(|group| self.graph.enclose(state, group));
        state
    }

    /// The first description stands in place of the name, and further ones below a rule.
    fn describe(&mut self, state: NodeId, text: &str) {
        if text.is_empty() {
            return;
        }
        let (node, words) = (&mut self.graph.nodes[state], Words::markdown(text).wrapped());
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

fn declaration() -> &'static regex::Regex {
    const START: &str = r#"(?i-u:state)[ \t]+(?:"([^"]*)"\s*(?i-u:as)\s+)?"#;
    const KIND: &str = r"[ \t]*(?:(?:<<|\[\[)((?i-u:fork|join|choice))(?:>>|\]\]))?";
    here!(START, "(", NAME, CLASS, ")", KIND, r"(?:\s*(\{)|", LABEL, END, ")")
}

fn note() -> &'static regex::Regex {
    const TEXT: &str = r"[ \t]*(?::(.*)|\n((?s:.*?))(?m:^)[ \t]*(?i-u:end note))";
    here!(r"(?i-u:note[ \t]+(?:left|right)[ \t]+of)[ \t]+(", NAME, ")", TEXT, END)
}
