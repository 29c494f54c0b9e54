//! Nodes, the groups that hold them and the edges between them, before any has a place.

use rustc_hash::FxHashMap;

use super::shape::Shape;
use super::words::Words;
use super::{keyword, not_understood, refusal};
use crate::diagram::canvas::Pen;
use crate::diagram::diagnostic::Result;
pub use dugong::RankDir as Direction;

/// As in Mermaid.
const MAX_EDGES: usize = 500;
const MAX_NODES: usize = 1000;
const MAX_NESTING: usize = 32;

pub type NodeId = usize;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub direction: Direction,
    ids: FxHashMap<String, NodeId>,
    /// The declarations of each `classDef`.
    classes: FxHashMap<String, String>,
}

#[derive(Default)]
pub struct Node {
    pub words: Words,
    /// Further parts of its box, each below a rule.
    pub compartments: Vec<Words>,
    pub shape: Shape,
    /// The group that holds it.
    pub parent: Option<NodeId>,
    /// Of a group's members, if it says so.
    pub direction: Option<Direction>,
    pub classes: Vec<String>,
    /// CSS declarations, with commas between them.
    pub style: String,
}

#[derive(Clone, Default)]
pub struct Edge {
    pub ends: [NodeId; 2],
    pub heads: [Head; 2],
    pub line: Line,
    pub words: Words,
    /// What stands beside each end, such as a multiplicity.
    pub end_words: [Words; 2],
    /// How many more ranks than one it spans at least.
    pub extra_length: usize,
    pub style: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Line {
    #[default]
    Solid,
    Dotted,
    Thick,
    Invisible,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Head {
    #[default]
    None,
    Arrow,
    OpenArrow,
    Dot,
    Cross,
    Triangle,
    Diamond,
    HollowDiamond,
    Ring,
    /// Crow's foot notation.
    Count {
        is_optional: bool,
        is_many: bool,
    },
}

/// The declarations that Bindery follows.
#[derive(Default)]
pub struct Style {
    pub fill: Option<String>,
    pub pen: Pen,
    pub text_colour: Option<String>,
    pub is_bold: bool,
    /// It has no width, as a node that only joins edges.
    pub is_point: bool,
}

impl Style {
    /// A later declaration wins.
    pub fn read(declarations: &str) -> Style {
        let mut style = Style::default();
        for found in
            super::pattern!(r"([[:word:]-]+)\s*:\s*((?:[^,;(]|\([^)]*\))*)").captures_iter(declarations)
        {
            let value = found[2].trim().trim_end_matches("!important").trim_end_matches('\\').trim();
            let colour = if value == "none" { "transparent" } else { value };
            match &found[1] {
                "fill" => style.fill = Some(colour.into()),
                "stroke" => style.pen.colour = Some(colour.into()),
                "stroke-width" => style.pen.width = Some(value.into()),
                "stroke-dasharray" => style.pen.dashes = Some(value.into()),
                "color" => style.text_colour = Some(colour.into()),
                "font-weight" => style.is_bold = value.starts_with("bold"),
                "width" => style.is_point = value.trim_end_matches("px") == "0",
                _ => {}
            }
        }
        style
    }

    pub fn apply(&self, words: &Words) -> Words {
        words.clone().styled(|font| {
            font.bold |= self.is_bold;
            font.colour = self.text_colour.as_deref().map(Into::into);
        })
    }
}

pub fn direction(word: &str) -> Option<Direction> {
    Some(match word.trim_end_matches(';') {
        "TB" | "TD" | "v" => Direction::TB,
        "BT" | "^" => Direction::BT,
        "LR" | ">" => Direction::LR,
        "RL" | "<" => Direction::RL,
        _ => return None,
    })
}

impl Graph {
    /// The node of this name. A new one has the given shape, and shows its name.
    pub fn node(&mut self, name: &str, shape: Shape) -> NodeId {
        *self.ids.entry(name.to_owned()).or_insert_with(|| {
            let mut words = Words::default();
            words.push_line(name, &Default::default());
            self.nodes.push(Node { words, shape, ..Node::default() });
            self.nodes.len() - 1
        })
    }

    /// Adds a node that has no name.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// `offset` is that of the statement.
    pub fn join(&mut self, edge: Edge, offset: usize) -> Result<()> {
        self.edges.push(edge);
        if self.edges.len() > MAX_EDGES {
            Err(refusal(offset, "it exceeds the limit of 500 edges"))
        } else {
            Ok(())
        }
    }

    /// Adds a note, with a dotted line to what it is about.
    pub fn add_note(&mut self, words: Words, subject: Option<NodeId>, offset: usize) -> Result<()> {
        let parent = subject.and_then(|subject| self.nodes[subject].parent);
        let note = self.add(Node { words: words.wrapped(), shape: Shape::Note, parent, ..Node::default() });
        let edge = |subject| Edge { ends: [subject, note], line: Line::Dotted, ..Edge::default() };
        subject.map_or(Ok(()), |subject| self.join(edge(subject), offset))
    }

    /// The groups around a node, innermost first.
    pub fn ancestors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.nodes[node].parent, |&group| self.nodes[group].parent)
    }

    pub fn is_within(&self, node: NodeId, group: NodeId) -> bool {
        self.ancestors(node).any(|ancestor| ancestor == group)
    }

    /// Puts a node in a group, unless it holds that group.
    pub fn enclose(&mut self, node: NodeId, group: NodeId) {
        if node != group && !self.is_within(group, node) {
            self.nodes[node].parent = Some(group);
        }
    }

    /// Follows a statement that any kind of graph may have, within a group. False if it is no such statement.
    pub fn common_statement(
        &mut self,
        statement: &str,
        group: Option<NodeId>,
        offset: usize,
    ) -> Result<bool> {
        let (word, rest) = keyword(statement);
        let (names, value) = keyword(rest);
        let names = names.trim_matches('"').split(',').map(str::trim);
        match word {
            "direction" => {
                let direction = direction(rest).ok_or_else(|| not_understood(offset))?;
                match group {
                    Some(group) => self.nodes[group].direction = Some(direction),
                    None => self.direction = direction,
                }
            }
            "classDef" => {
                names.for_each(|name| *self.classes.entry(name.into()).or_default() += &format!("{value},"))
            }
            "style" => {
                for name in names {
                    let node = self.node(name, Shape::Box);
                    self.nodes[node].style += &format!("{value},");
                }
            }
            // A picture has no scripts or links.
            "click" | "callback" | "link" if !value.is_empty() && rest.starts_with(char::is_alphanumeric) => {
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Follows `a,b name`, which gives those nodes a class.
    pub fn assign_class(&mut self, arguments: &str) {
        let (names, class) =
            arguments.trim_end_matches(';').rsplit_once(char::is_whitespace).unwrap_or_default();
        for name in names.split(',').map(|name| name.trim().trim_matches('"')) {
            self.ids.get(name).into_iter().for_each(|&node| self.nodes[node].classes.push(class.into()));
        }
    }

    pub fn style_of(&self, node: NodeId) -> Style {
        let node = &self.nodes[node];
        let default = (!node.shape.is_group()).then_some("default");
        let classes = default.into_iter().chain(node.classes.iter().map(String::as_str));
        let declarations: String =
            classes.filter_map(|class| self.classes.get(class)).chain([&node.style]).cloned().collect();
        Style::read(&declarations)
    }

    pub fn check_size(&self) -> Result<()> {
        if self.nodes.len() > MAX_NODES {
            return Err(refusal(0, "it exceeds the limit of 1,000 nodes"));
        }
        let is_too_deep = (0..self.nodes.len()).any(|node| self.ancestors(node).nth(MAX_NESTING).is_some());
        if is_too_deep { Err(refusal(0, "it exceeds the limit of 32 nested groups")) } else { Ok(()) }
    }
}
