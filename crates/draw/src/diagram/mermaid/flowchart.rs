//! `flowchart` and `graph`.

use super::graph::{Direction, Edge, Graph, Head, Line, Node, NodeId, direction};
use super::scanner::{CLASS, END, ENTITY, Scanner, here, pattern};
use super::shape::Shape;
use super::words::Words;
use super::{not_understood, refusal, yaml};
use crate::diagram::diagnostic::Result;

/// What opens and closes a node's text. A longer opening comes before one that it starts with.
const BRACKETS: &[(&str, &str, Shape)] = &[
    ("(((", ")))", Shape::DoubleCircle),
    ("((", "))", Shape::Circle),
    ("([", "])", Shape::Stadium),
    ("(-", "-)", Shape::Stadium),
    ("(", ")", Shape::Rounded),
    ("[[", "]]", Shape::Subroutine),
    ("[(", ")]", Shape::Cylinder),
    ("[/", "/]", Shape::Slanted(1, 1)),
    ("[/", "\\]", Shape::Slanted(1, -1)),
    ("[\\", "\\]", Shape::Slanted(-1, -1)),
    ("[\\", "/]", Shape::Slanted(-1, 1)),
    ("[", "]", Shape::Box),
    ("{{", "}}", Shape::Hexagon),
    ("{", "}", Shape::Diamond),
    (">", "]", Shape::Flag),
];

/// The names of shapes in `A@{ shape: … }`.
const SHAPES: &[(&str, Shape)] = &[
    ("rect rectangle proc process", Shape::Box),
    ("rounded event", Shape::Rounded),
    ("stadium pill terminal", Shape::Stadium),
    ("fr-rect subproc subprocess subroutine framed-rectangle", Shape::Subroutine),
    ("cyl cylinder database db", Shape::Cylinder),
    ("circle circ", Shape::Circle),
    ("dbl-circ double-circle", Shape::DoubleCircle),
    ("diam diamond decision question", Shape::Diamond),
    ("hex hexagon prepare", Shape::Hexagon),
    ("lean-r lean-right in-out", Shape::Slanted(1, 1)),
    ("lean-l lean-left out-in", Shape::Slanted(-1, -1)),
    ("trap-b trapezoid priority", Shape::Slanted(1, -1)),
    ("trap-t inv-trapezoid manual", Shape::Slanted(-1, 1)),
    ("odd", Shape::Flag),
    ("text", Shape::Text),
    ("sm-circ small-circle start f-circ junction", Shape::Start),
    ("fr-circ framed-circle stop", Shape::End),
    ("fork join", Shape::Bar),
];

struct Reader<'a> {
    scanner: Scanner<'a>,
    graph: Graph,
    /// Each open subgraph, where it starts, and the nodes that it has named.
    open: Vec<(NodeId, usize, Vec<NodeId>)>,
    /// The names that edges have been given.
    edge_names: Vec<&'a str>,
}

pub fn read(scanner: Scanner) -> Result<Graph> {
    let mut reader = Reader { scanner, graph: Graph::default(), open: Vec::new(), edge_names: Vec::new() };
    let heading = reader.scanner.take(here!(r"[ \t]+(T[BD]|BT|LR|RL|[v^<>])(?:[ \t;\n]|\z)"));
    reader.graph.direction = heading.and_then(|[word]| direction(word)).unwrap_or_default();
    while let Some(offset) = reader.scanner.next_statement() {
        reader.statement(offset)?;
    }
    if let Some(&(_, offset, _)) = reader.open.last() {
        return Err(refusal(offset, "this subgraph has no `end`"));
    }
    let mut graph = reader.graph;
    for edge in &mut graph.edges {
        let own = std::mem::replace(&mut edge.style, graph.edge_style.clone());
        edge.style.merge(&own);
    }
    // As in Mermaid, a subgraph that is laid out alone runs across the direction around it.
    for group in (0..graph.nodes.len()).filter(|&node| graph.nodes[node].shape.is_group()).collect::<Vec<_>>()
    {
        let around =
            graph.ancestors(group).find_map(|outer| graph.nodes[outer].direction).unwrap_or(graph.direction);
        let is_outermost = graph.nodes[group].parent.is_none();
        graph.nodes[group].direction.get_or_insert(if around == Direction::TB && is_outermost {
            Direction::LR
        } else {
            Direction::TB
        });
    }
    Ok(graph)
}

impl<'a> Reader<'a> {
    fn statement(&mut self, offset: usize) -> Result<()> {
        let subgraph = here!(r#"subgraph(?:[ \t]+((?:"[^"]*"|\[[^\]\n]*\]|"#, ENTITY, r"|[^;\n])*?))?", END);
        if let Some([title]) = self.scanner.take(subgraph) {
            self.open_subgraph(title, offset);
        } else if self.scanner.skip(here!("end", END)) {
            let (group, _, members) =
                self.open.pop().ok_or_else(|| refusal(offset, "this `end` closes no subgraph"))?;
            // A node belongs to the first subgraph that ends after naming it.
            for member in members {
                if self.graph.nodes[member].parent.is_none() {
                    self.graph.enclose(member, group);
                }
            }
        } else if !self.graph.common_statement(&mut self.scanner, self.open.last().map(|open| open.0))? {
            self.chain(offset)?;
        }
        Ok(())
    }

    fn open_subgraph(&mut self, written: &str, offset: usize) {
        let titled = written.strip_suffix(']').and_then(|start| start.split_once('['));
        let (name, title) = titled.filter(|_| !written.starts_with('"')).unwrap_or((written, written));
        let name = name.trim().trim_matches('"');
        // A title of several words is no name, so two subgraphs may share it.
        let has_name = !name.is_empty() && !name.contains(' ');
        let group = self.mention(&if has_name { name.to_owned() } else { format!(" {offset}") });
        let node = &mut self.graph.nodes[group];
        (node.shape, node.words) = (Shape::Group, Words::read(title));
        self.open.push((group, offset, Vec::new()));
    }

    fn mention(&mut self, name: &str) -> NodeId {
        let node = self.graph.node(name);
        self.open.last_mut().into_iter().for_each(|open| open.2.push(node));
        node
    }

    /// Reads `a & b --> c --> d`.
    fn chain(&mut self, offset: usize) -> Result<()> {
        let mut sources = self.nodes()?;
        while let Some(edge) = self.link()? {
            let targets = self.nodes()?;
            for ends in sources.iter().flat_map(|&source| targets.iter().map(move |&target| [source, target]))
            {
                self.graph.join(Edge { ends, ..edge.clone() }, offset)?;
            }
            sources = targets;
        }
        let is_over = self.scanner.skip(here!(END));
        let rest = self.scanner.rest().trim_start();
        if is_over { Ok(()) } else { Err(not_understood(self.scanner.text.len() - rest.len())) }
    }

    fn nodes(&mut self) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::from_iter(self.node()?);
        while self.scanner.skip(here!(r"[ \t]*&\s*")) {
            nodes.extend(self.node()?);
        }
        Ok(nodes)
    }

    /// Reads a node. Returns `None` for the settings of an edge, which are written like a node's.
    fn node(&mut self) -> Result<Option<NodeId>> {
        let (start, rest) = (self.scanner.at, self.scanner.rest());
        let end = pattern!(r#"[\s\[\](){}<>&;|",]|--|-\.|==|~~~|:::|@\{|%%|\z"#).find(rest);
        let name = &rest[..end.map_or(0, |end| end.start())];
        if name.is_empty() {
            return Err(not_understood(start));
        }
        self.scanner.at += name.len();
        let bracketed = self.bracketed();
        let [class] = self.scanner.take(here!("(", CLASS, ")")).unwrap_or_default();
        let offset = self.scanner.at;
        let has_settings = self.scanner.rest().starts_with("@{");
        let settings =
            has_settings.then(|| self.scanner.take(here!(r#"@\{((?:"[^"]*"|[^}"])*)\}"#))).flatten();
        if self.edge_names.contains(&name) && bracketed.is_none() {
            return Ok(None);
        }
        let id = self.mention(&[name, class].concat());
        let node = &mut self.graph.nodes[id];
        if let Some((shape, text)) = bracketed.filter(|_| !node.shape.is_group()) {
            (node.shape, node.words) = (shape, Words::read(text).wrapped());
        }
        settings.map_or(Ok(()), |[settings]| follow_settings(node, settings, offset))?;
        Ok(Some(id))
    }

    /// Reads a node's text within its brackets.
    fn bracketed(&mut self) -> Option<(Shape, &'a str)> {
        let rest = self.scanner.rest().trim_start_matches([' ', '\t']);
        let (shape, text, after) = BRACKETS.iter().find_map(|&(open, close, shape)| {
            let inside = rest.strip_prefix(open)?;
            let quoted = here!(r#"\s*"[^"]*"\s*"#).find(inside).map(|found| found.end());
            // Text with no quotes ends at the first closing bracket of its kind.
            let end = quoted.or_else(|| {
                let last = close.chars().next_back()?;
                let end = inside.find(last)?;
                if close.starts_with(last) { Some(end) } else { end.checked_sub(close.len() - 1) }
            })?;
            let (text, after) = (inside.get(..end)?, inside.get(end..)?.strip_prefix(close)?);
            // Such text would be a statement that a missing bracket swallows, or properties as in `[|a:b|text]`.
            let is_doubtful = text.contains('\n') && text.contains(&open[..1]) || text.starts_with('|');
            (quoted.is_some() || !is_doubtful).then_some((shape, text, after))
        })?;
        self.scanner.at = self.scanner.text.len() - after.len();
        Some((shape, text))
    }

    /// Reads an edge such as `-->`, `-. text .->` or `==>|text|`.
    fn link(&mut self) -> Result<Option<Edge>> {
        let scanner = &mut self.scanner;
        let start = here!(r"\s*(?:([[:word:]]+)@)?([<xo]?)(--|==|-\.|\.+-|~~~)");
        let Some([name, tail, opening]) = scanner.take(start) else { return Ok(None) };
        self.edge_names.extend((!name.is_empty()).then_some(name));
        scanner.at -= opening.len();
        let plain = scanner.take(here!(r"()(--+[-xo>]|==+[=xo>]|-?\.+-[xo>]?|~~~+)"));
        let labelled = || match opening {
            "--" => here!(r#"--(\s*"[^"]*"\s*|[^\n]+?)(--+[-xo>])"#),
            "==" => here!(r#"==(\s*"[^"]*"\s*|[^\n]+?)(==+[=xo>])"#),
            _ => here!(r#"-\.(\s*"[^"]*"\s*|[^\n]+?)(-?\.+-[xo>]?)"#),
        };
        let found = plain.or_else(|| scanner.take(labelled()));
        let [text, stroke] = found.ok_or_else(|| refusal(scanner.at, "this edge has no end"))?;
        let piped = text.is_empty().then(|| scanner.take(here!(r#"(?:[ \t]*\|((?:"[^"]*"|[^|"])*)\|)?"#)));
        let [text] = piped.flatten().unwrap_or([text]);
        scanner.at = scanner.text.len() - scanner.rest().trim_start().len();
        let head = |mark: Option<char>| match mark {
            Some('<' | '>') => Head::Arrow,
            Some('o') => Head::Dot,
            Some('x') => Head::Cross,
            _ => Head::None,
        };
        let (line, length) = match stroke.chars().next() {
            _ if stroke.contains('.') => (Line::Dotted, stroke.matches('.').count()),
            Some('=') => (Line::Thick, stroke.len() - 2),
            Some('~') => (Line::Invisible, stroke.len() - 2),
            _ => (Line::Solid, stroke.len() - 2),
        };
        let heads = [tail.chars().next(), stroke.chars().next_back()].map(head);
        let words = Words::read(text).wrapped().into();
        Ok(Some(Edge { heads, line, words, extra_length: length.min(10) - 1, ..Edge::default() }))
    }
}

/// Follows the YAML within a node's `@{…}`.
fn follow_settings(node: &mut Node, written: &str, offset: usize) -> Result<()> {
    // As in Mermaid, a line break within quotes is kept, and settings on several lines need no commas.
    let written = pattern!(r#""[^"]*""#)
        .replace_all(written, |quoted: &regex::Captures| quoted[0].replace('\n', "<br>"));
    let settings =
        yaml(&if written.contains('\n') { written.into() } else { format!("{{{written}}}") }, offset)?;
    for setting in settings.entries().map_err(|_| not_understood(offset))? {
        let (key, value) = (&*setting.key, setting.node.text().unwrap_or(""));
        match (key, SHAPES.iter().find(|(names, _)| names.split(' ').any(|name| name == value))) {
            ("label", _) => node.words = Words::read(&format!("\"{value}\"")).wrapped(),
            ("shape", Some(&(_, shape))) if !node.shape.is_group() => node.shape = shape,
            _ => return Err(refusal(offset, &format!("`{key}: {value}` is not supported"))),
        }
    }
    Ok(())
}
