//! Nodes, the groups that hold them and the edges between them, before any has a place.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::scanner::{Scanner, here};
use super::shape::Shape;
use super::style::Style;
use super::words::Words;
use super::{not_understood, refusal};
use crate::diagram::diagnostic::Result;
pub use dugong::RankDir as Direction;

/// The same limit as Mermaid's.
const MAX_EDGES: usize = 500;
const MAX_NODES: usize = 1000;
const MAX_NESTING: usize = 32;

pub type NodeId = usize;

#[derive(Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub direction: Direction,
    /// The shape of a node that states none.
    pub usual_shape: Shape,
    /// The style of `linkStyle default`.
    pub edge_style: Style,
    ids: FxHashMap<String, NodeId>,
    /// The declarations of each `classDef`.
    classes: FxHashMap<String, Style>,
}

#[derive(Default)]
pub struct Node {
    pub words: Words,
    /// Further parts of its box, each below a rule.
    pub compartments: Vec<Words>,
    pub shape: Shape,
    /// The group that holds it.
    pub parent: Option<NodeId>,
    /// The direction of a group's members, if it states one.
    pub direction: Option<Direction>,
    /// The names of its classes. An item may hold several, with commas between them.
    pub classes: Vec<Rc<str>>,
    pub style: Style,
}

#[derive(Clone, Default)]
pub struct Edge {
    pub ends: [NodeId; 2],
    pub heads: [Head; 2],
    pub line: Line,
    /// Its label, which all edges of `a & b --> c & d` share.
    pub words: Rc<Words>,
    /// What stands beside each end, such as a multiplicity.
    pub end_words: [Words; 2],
    /// How many more ranks than one it spans at least.
    pub extra_length: usize,
    pub style: Style,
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

pub fn direction(word: &str) -> Option<Direction> {
    Some(match word {
        "TB" | "TD" | "v" => Direction::TB,
        "BT" | "^" => Direction::BT,
        "LR" | ">" => Direction::LR,
        "RL" | "<" => Direction::RL,
        _ => return None,
    })
}

impl Graph {
    /// The node of a name, which `:::class` may follow. A new one shows its name.
    pub fn node(&mut self, written: &str) -> NodeId {
        let (name, class) = written.split_once(":::").unwrap_or((written, ""));
        let node = *self.ids.entry(name.to_owned()).or_insert_with(|| {
            self.nodes.push(Node { words: Words::literal(name), shape: self.usual_shape, ..Node::default() });
            self.nodes.len() - 1
        });
        self.nodes[node].classes.extend((!class.is_empty()).then(|| class.into()));
        node
    }

    /// Adds a node that has no name.
    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Adds an edge. `offset` is the position of its statement.
    pub fn join(&mut self, edge: Edge, offset: usize) -> Result<()> {
        self.edges.push(edge);
        let is_allowed = self.edges.len() <= MAX_EDGES;
        if is_allowed { Ok(()) } else { Err(refusal(offset, "it exceeds the limit of 500 edges")) }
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

    /// Follows a statement that any kind of graph may have, within a group. Returns false if none comes next.
    pub fn common_statement(&mut self, scanner: &mut Scanner, group: Option<NodeId>) -> Result<bool> {
        const KEYWORD: &str = r"(direction|classDef|class|cssClass|style|linkStyle|click)[ \t]+";
        const NAMES: &str = r#""?([[:word:][:^ascii:]][^\s,;"]*(?:[ \t]*,[ \t]*[^\s,;"]+)*)"?"#;
        // A semicolon ends the statement, unless another declaration follows it.
        const VALUE: &str = r#"((?:"[^"]*"|[^;\n]|;[ \t]*[[:word:]-]+:[^:\n])*)"#;
        let offset = scanner.at;
        let Some([keyword, list, value]) = scanner.take(here!(KEYWORD, NAMES, VALUE)) else {
            return Ok(false);
        };
        let value = value.split("%%").next().unwrap_or("").trim();
        match (keyword, direction(list).filter(|_| value.is_empty()), group) {
            ("direction", None, _) => return Err(not_understood(offset)),
            ("direction", direction, Some(group)) => self.nodes[group].direction = direction,
            ("direction", Some(direction), None) => self.direction = direction,
            // A picture has no scripts or links.
            ("click", ..) => {}
            _ => {
                let (style, classes, mut seen) = (Style::read(value), Rc::from(value), FxHashSet::default());
                let names = list.split(',').map(str::trim).filter(|name| seen.insert(*name));
                names.for_each(|name| self.give_style(keyword, name, &style, &classes));
            }
        }
        Ok(true)
    }

    /// Follows a statement about looks for one of the classes, nodes or edges that it names.
    fn give_style(&mut self, keyword: &str, name: &str, style: &Style, classes: &Rc<str>) {
        match keyword {
            "classDef" => self.classes.entry(name.into()).or_default().merge(style),
            "linkStyle" if name == "default" => self.edge_style.merge(style),
            "linkStyle" => {
                let edge = name.parse().ok().and_then(|number: usize| self.edges.get_mut(number));
                edge.into_iter().for_each(|edge| edge.style.merge(style));
            }
            "style" => {
                let node = self.node(name);
                self.nodes[node].style.merge(style);
            }
            _ => self
                .ids
                .get(name)
                .into_iter()
                .for_each(|&node| self.nodes[node].classes.push(classes.clone())),
        }
    }

    pub fn style_of(&self, node: NodeId) -> Style {
        let (node, mut style) = (&self.nodes[node], Style::default());
        let default = (!node.shape.is_group()).then_some("default");
        let classes = default.into_iter().chain(node.classes.iter().flat_map(|list| list.split(',')));
        classes
            .filter_map(|class| self.classes.get(class))
            .chain([&node.style])
            .for_each(|own| style.merge(own));
        style
    }

    pub fn check_size(&self) -> Result<()> {
        if self.nodes.len() > MAX_NODES {
            return Err(refusal(0, "it exceeds the limit of 1,000 nodes"));
        }
        let is_too_deep = (0..self.nodes.len()).any(|node| self.ancestors(node).nth(MAX_NESTING).is_some());
        if is_too_deep { Err(refusal(0, "it exceeds the limit of 32 nested groups")) } else { Ok(()) }
    }
}
