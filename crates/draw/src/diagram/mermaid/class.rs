//! `classDiagram`.

use super::graph::{Edge, Graph, Head, Line, NodeId};
use super::shape::Shape;
use super::words::Words;
use super::{keyword, lines, not_understood, pattern, refusal};
use crate::diagram::diagnostic::Result;
use crate::diagram::label::Font;

/// A class's name, with its type parameters and its style.
macro_rules! name {
    () => {
        r"((?:`[^`]+`|\w+(?:[.-]\w+)*)(?:~[^ ]+~)?(?::::[\w-]+)?)"
    };
}

#[derive(Default)]
struct Reader {
    graph: Graph,
    namespaces: Vec<NodeId>,
    /// The class whose braces are open, and where.
    body: Option<(NodeId, usize)>,
}

pub fn read(text: &str, start: usize) -> Result<Graph> {
    let mut reader = Reader::default();
    lines(text, start).try_for_each(|(offset, line)| reader.statement(line, offset))?;
    match reader.body {
        Some((_, offset)) => Err(refusal(offset, "this class has no closing brace")),
        None => Ok(reader.graph),
    }
}

/// `List~int~` as `List<int>`.
fn with_angle_brackets(text: &str) -> String {
    let mut marks = text.match_indices('~').map(|(at, _)| at).filter(|&at| at > 0).peekable();
    let mut shown = text.to_owned();
    let mut depth = 0;
    while let Some(at) = marks.next() {
        let opens = text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "_&[(*?'".contains(c))
            && marks.peek().is_some();
        if opens || depth > 0 {
            shown.replace_range(at..=at, if opens { "<" } else { ">" });
            depth += if opens { 1 } else { -1 };
        }
    }
    shown
}

impl Reader {
    fn statement(&mut self, line: &str, offset: usize) -> Result<()> {
        if let Some((class, _)) = self.body {
            self.body = self.body.filter(|_| !line.ends_with('}'));
            self.member(class, line.trim_end_matches('}'));
            return Ok(());
        }
        let relation = pattern!(concat!(
            "^",
            name!(),
            r#"\s*("[^"]*")?\s*(<\||<|\*|o|\(\))?(--|\.\.)(\|>|>|\*|o\b|\(\))?\s*("[^"]*")?\s*"#,
            name!(),
            r"\s*(?::(.*)|;)?$"
        ));
        let declaration =
            pattern!(concat!(r"^class\s+", name!(), r#"(?:\[("[^"]*")\])?\s*(<<.*>>)?\s*(?:(\{)(.*)|;)?$"#));
        if let Some(found) = relation.captures(line) {
            let part = |index| found.get(index).map_or("", |part| part.as_str());
            let head = |mark| match mark {
                "<|" | "|>" => Head::Triangle,
                "<" | ">" => Head::OpenArrow,
                "*" => Head::Diamond,
                "o" => Head::HollowDiamond,
                "()" => Head::Ring,
                _ => Head::None,
            };
            let edge = Edge {
                ends: [self.class(part(1)), self.class(part(7))],
                heads: [head(part(3)), head(part(5))],
                line: if part(4) == "--" { Line::Solid } else { Line::Dotted },
                words: Words::read(part(8)).wrapped(),
                end_words: [Words::read(part(2)), Words::read(part(6))],
                ..Edge::default()
            };
            return self.graph.join(edge, offset);
        }
        if let Some(found) = declaration.captures(line) {
            let class = self.class(&found[1]);
            self.namespaces.last().into_iter().for_each(|&namespace| self.graph.enclose(class, namespace));
            found
                .get(2)
                .into_iter()
                .for_each(|label| self.graph.nodes[class].words = Words::read(label.as_str()).bold());
            found.get(3).into_iter().for_each(|annotation| self.member(class, annotation.as_str()));
            self.body = found.get(4).map(|_| (class, offset));
            return found.get(5).map_or(Ok(()), |rest| self.statement(rest.as_str().trim(), offset));
        }
        if let Some(found) =
            pattern!(concat!(r"^(?:", name!(), r"\s*:(.*)|(<<.*>>)\s*", name!(), ")$")).captures(line)
        {
            let part = |indices: [usize; 2]| {
                indices.into_iter().find_map(|index| found.get(index)).map_or("", |part| part.as_str())
            };
            let class = self.class(part([1, 4]));
            self.member(class, part([2, 3]));
            return Ok(());
        }
        if let Some(found) = pattern!(r#"^note\s+(?:for\s+(\S+)\s+)?("[^"]*")$"#).captures(line) {
            let subject = found.get(1).map(|name| self.class(name.as_str()));
            return self.graph.add_note(Words::read(&found[2]), subject, offset);
        }
        match keyword(line) {
            ("namespace", rest) if rest.ends_with('{') => {
                let namespace = self.graph.node(rest.trim_end_matches('{').trim(), Shape::Group);
                self.namespaces.last().into_iter().for_each(|&outer| self.graph.enclose(namespace, outer));
                self.graph.nodes[namespace].shape = Shape::Group;
                self.namespaces.push(namespace);
            }
            ("}", "") => drop(self.namespaces.pop().ok_or_else(|| not_understood(offset))?),
            ("cssClass", arguments) => self.graph.assign_class(arguments),
            _ if self.graph.common_statement(line, self.namespaces.last().copied(), offset)? => {}
            _ => return Err(not_understood(offset)),
        }
        Ok(())
    }

    fn class(&mut self, written: &str) -> NodeId {
        let (title, style) =
            written.split_once(":::").map_or((written, None), |(title, style)| (title, Some(style)));
        let class = self.graph.node(title.split('~').next().unwrap_or(title).trim_matches('`'), Shape::Box);
        let node = &mut self.graph.nodes[class];
        node.classes.extend(style.map(String::from));
        if node.compartments.is_empty() || title.contains('~') && !node.words.text().contains(['<', '«']) {
            node.words = Words::default();
            node.words.push_line(
                &with_angle_brackets(&title.replace('`', "")),
                &Font { bold: true, ..Font::default() },
            );
            node.compartments.resize_with(2, Words::default);
        }
        class
    }

    /// Adds an annotation, an attribute or a method. A last `$` marks it as static, and a `*` as abstract.
    fn member(&mut self, class: NodeId, written: &str) {
        let (node, written) = (&mut self.graph.nodes[class], written.trim());
        if let Some(annotation) = written.strip_prefix("<<").and_then(|rest| rest.strip_suffix(">>")) {
            let mut words = Words::default();
            words.push_line(&format!("«{annotation}»"), &Font::default());
            words.append(std::mem::take(&mut node.words));
            node.words = words;
        } else if !written.is_empty() {
            let font =
                Font { underline: written.ends_with('$'), italic: written.ends_with('*'), ..Font::default() };
            let text = with_angle_brackets(written.strip_suffix(['$', '*']).unwrap_or(written));
            match text.rsplit_once(')') {
                Some((call, result)) if result.trim().is_empty() || result.trim().starts_with(':') => {
                    node.compartments[1].push_line(&format!("{call}){result}"), &font);
                }
                Some((call, result)) => {
                    node.compartments[1].push_line(&format!("{call}) : {}", result.trim()), &font)
                }
                None => node.compartments[0].push_line(&text, &font),
            }
        }
    }
}
