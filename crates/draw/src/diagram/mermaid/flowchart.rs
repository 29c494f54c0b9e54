//! `flowchart` and `graph`. A label may run over several lines, so this reads characters rather than lines.

use super::graph::{Direction, Edge, Graph, Head, Line, NodeId, direction};
use super::shape::Shape;
use super::words::Words;
use super::{keyword, not_understood, pattern, refusal};
use crate::diagram::diagnostic::Result;

/// What opens and closes a node's text. A longer opening comes before one that it starts with.
const BRACKETS: &[(&str, &str, Shape)] = &[
    ("(((", ")))", Shape::DoubleCircle),
    ("((", "))", Shape::Circle),
    ("([", "])", Shape::Stadium),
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
    text: &'a str,
    at: usize,
    graph: Graph,
    /// Each open subgraph, where it starts, and the nodes that it has named.
    open: Vec<(NodeId, usize, Vec<NodeId>)>,
    /// The names that edges have been given.
    edge_names: Vec<&'a str>,
}

pub fn read(text: &str, start: usize) -> Result<Graph> {
    let mut reader =
        Reader { text, at: start, graph: Graph::default(), open: Vec::new(), edge_names: Vec::new() };
    let heading = reader.take(pattern!(r"\A[ \t]+(?:T[BD]|BT|LR|RL|[v^<>])(?:[ \t;\n]|\z)"));
    reader.graph.direction = heading.and_then(|word| direction(word.trim())).unwrap_or_default();
    loop {
        reader.take(pattern!(r"\A[\s;]+"));
        if reader.rest().is_empty() {
            break;
        }
        reader.statement()?;
    }
    if let Some(&(_, offset, _)) = reader.open.last() {
        return Err(refusal(offset, "this subgraph has no `end`"));
    }
    let mut graph = reader.graph;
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
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Passes over what a pattern matches here. It must start with `\A`.
    fn take(&mut self, pattern: &regex::Regex) -> Option<&'a str> {
        let found = pattern.find(self.rest())?.as_str();
        self.at += found.len();
        Some(found)
    }

    fn statement(&mut self) -> Result<()> {
        let offset = self.at;
        let line = pattern!(r#"\A(?:"[^"]*"|[^;\n])*"#).find(self.rest()).map_or("", |found| found.as_str());
        match keyword(line.trim_end()) {
            ("subgraph", title) => self.open_subgraph(title),
            ("end", "") => {
                let (group, _, members) =
                    self.open.pop().ok_or_else(|| refusal(offset, "this `end` closes no subgraph"))?;
                // A node belongs to the first subgraph that ends after naming it.
                for member in members {
                    if self.graph.nodes[member].parent.is_none() {
                        self.graph.enclose(member, group);
                    }
                }
            }
            ("class", arguments) if arguments.starts_with(char::is_alphanumeric) => {
                self.graph.assign_class(arguments)
            }
            ("linkStyle", arguments) => {
                let (numbers, style) = keyword(arguments);
                let is_named = |index: usize| {
                    numbers.split(',').any(|number| number == "default" || number.parse() == Ok(index))
                };
                let edges = self.graph.edges.iter_mut().enumerate().filter(|(index, _)| is_named(*index));
                edges.for_each(|(_, edge)| edge.style += &format!("{style},"));
            }
            _ if self.graph.common_statement(
                line.trim_end(),
                self.open.last().map(|open| open.0),
                offset,
            )? => {}
            _ => return self.chain(),
        }
        self.at += line.len();
        Ok(())
    }

    fn open_subgraph(&mut self, written: &str) {
        let titled = written
            .strip_suffix(']')
            .and_then(|start| start.split_once('['))
            .filter(|_| !written.starts_with('"'));
        let (name, title) =
            titled.map_or((written.trim_matches('"'), written), |(name, title)| (name.trim(), title));
        let group = self.mention(&if name.is_empty() { format!(" {}", self.at) } else { name.to_owned() });
        let node = &mut self.graph.nodes[group];
        (node.shape, node.words) = (Shape::Group, Words::read(title));
        self.open.push((group, self.at, Vec::new()));
    }

    fn mention(&mut self, name: &str) -> NodeId {
        let node = self.graph.node(name, Shape::Box);
        self.open.last_mut().into_iter().for_each(|open| open.2.push(node));
        node
    }

    /// Reads `a & b --> c --> d`.
    fn chain(&mut self) -> Result<()> {
        let offset = self.at;
        let mut sources = self.nodes()?;
        while let Some(edge) = self.link()? {
            let targets = self.nodes()?;
            for ends in sources.iter().flat_map(|&source| targets.iter().map(move |&target| [source, target]))
            {
                self.graph.join(Edge { ends, ..edge.clone() }, offset)?;
            }
            sources = targets;
        }
        self.take(pattern!(r"\A[ \t]*"));
        self.take(pattern!(r"\A(?:[;\n]|\z)")).map(drop).ok_or_else(|| not_understood(self.at))
    }

    fn nodes(&mut self) -> Result<Vec<NodeId>> {
        let mut nodes = Vec::from_iter(self.node()?);
        while self.take(pattern!(r"\A[ \t]*&\s*")).is_some() {
            nodes.extend(self.node()?);
        }
        Ok(nodes)
    }

    /// `None` for the settings of an edge, which are written like a node's.
    fn node(&mut self) -> Result<Option<NodeId>> {
        let rest = self.rest();
        let length = pattern!(r#"[\s\[\](){}<>&;|",]|--|-\.|==|~~~|:::|@\{|\z"#)
            .find(rest)
            .map_or(0, |end| end.start());
        let name =
            Some(&rest[..length]).filter(|name| !name.is_empty()).ok_or_else(|| not_understood(self.at))?;
        self.at += length;
        let settings_offset = self.at;
        let settings = self.take(pattern!(r#"\A@\{(?:"[^"]*"|[^}"])*\}"#));
        if self.edge_names.contains(&name) {
            return Ok(None);
        }
        let id = self.mention(name);
        let bracketed = self.bracketed();
        let class =
            self.rest().starts_with(":::").then(|| self.take(pattern!(r"\A:::\w+(?:-\w+)*"))).flatten();
        let node = &mut self.graph.nodes[id];
        node.classes.extend(class.map(|class| class[3..].to_owned()));
        if let Some((shape, text)) = bracketed.filter(|_| !node.shape.is_group()) {
            (node.shape, node.words) = (shape, Words::read(text).wrapped());
        }
        for found in
            pattern!(r#"([[:word:]]+)\s*:\s*("[^"]*"|[^,}\n]*)"#).captures_iter(settings.unwrap_or(""))
        {
            let value = found[2].trim().trim_matches(['"', '\'']);
            match (&found[1], SHAPES.iter().find(|(names, _)| names.split(' ').any(|name| name == value))) {
                ("label", _) => node.words = Words::read(value).wrapped(),
                ("shape", Some(&(_, shape))) if !node.shape.is_group() => node.shape = shape,
                _ => {
                    return Err(refusal(settings_offset, &format!("`{}` is not supported", found[0].trim())));
                }
            }
        }
        Ok(Some(id))
    }

    /// Reads a node's text within its brackets.
    fn bracketed(&mut self) -> Option<(Shape, &'a str)> {
        let rest = self.rest().trim_start_matches([' ', '\t']);
        let fitting = BRACKETS.iter().filter_map(|&(open, close, shape)| {
            let inside = rest.strip_prefix(open)?;
            let quoted = pattern!(r#"\A\s*"[^"]*"\s*"#).find(inside).map(|found| found.end());
            let end = quoted.or_else(|| inside.find(close))?;
            // Text with no quotes ends at the first closing bracket of its kind.
            let runs_on = quoted.is_none() && inside[..end].contains(&close[close.len() - 1..]);
            (inside[end..].starts_with(close) && !runs_on)
                .then(|| (shape, &inside[..end], &inside[end + close.len()..]))
        });
        let (shape, text, after) = fitting.into_iter().next()?;
        self.at = self.text.len() - after.len();
        Some((shape, text))
    }

    /// Reads an edge such as `-->`, `-. text .->` or `==>|text|`.
    fn link(&mut self) -> Result<Option<Edge>> {
        let Some(start) =
            pattern!(r"\A\s*(?:([[:word:]]+)@)?([<xo]?)(?:--|==|-\.|~~~)").captures(self.rest())
        else {
            return Ok(None);
        };
        self.edge_names.extend(start.get(1).map(|name| name.as_str()));
        let (offset, tail) = (self.at + start.get(2).map_or(0, |tail| tail.start()), &start[2]);
        self.at = offset + tail.len();
        let mut text = "";
        let stroke = match self.take(pattern!(r"\A(?:--+[-xo>]|==+[=xo>]|-\.+-[xo>]?|~~~+)")) {
            Some(stroke) => stroke,
            None => {
                let closing = match &self.rest()[..2] {
                    "--" => pattern!(r#"\A--(\s*"[^"]*"\s*|[^\n]+?)(--+[-xo>])"#),
                    "==" => pattern!(r#"\A==(\s*"[^"]*"\s*|[^\n]+?)(==+[=xo>])"#),
                    _ => pattern!(r#"\A-\.(\s*"[^"]*"\s*|[^\n]+?)(-?\.+-[xo>]?)"#),
                };
                let found =
                    closing.captures(self.rest()).ok_or_else(|| refusal(offset, "this edge has no end"))?;
                let (whole, [words, stroke]) = found.extract();
                (self.at, text) = (self.at + whole.len(), words);
                stroke
            }
        };
        if let Some(piped) = self.take(pattern!(r#"\A[ \t]*\|(?:"[^"]*"|[^|"])*\|"#)) {
            text = piped.trim().trim_matches('|');
        }
        self.take(pattern!(r"\A\s*"));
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
        Ok(Some(Edge {
            heads,
            line,
            words: Words::read(text).wrapped(),
            extra_length: length.min(10) - 1,
            ..Edge::default()
        }))
    }
}
