//! `classDiagram`.

use super::graph::{Edge, Graph, Head, Line, NodeId};
use super::scanner::{CLASS, END, LABEL, Scanner, here};
use super::shape::Shape;
use super::words::{Words, with_angle_brackets};
use super::{not_understood, refusal};
use crate::diagram::diagnostic::Result;

/// A class's name, with its type parameters.
const NAME: &str = r"(?:`[^`]+`|[[:word:][:^ascii:]]+(?:[.-][[:word:]]+)*)(?:~[^~\n]+(?:~[^~\s]+~)?~)?";
/// The `["text"]` that may follow a name, and is shown in its place.
const TITLE: &str = r#"[ \t]*(?:\[("[^"]*")\])?"#;
/// The multiplicity that may stand at an end of a relation.
const COUNT: &str = r#"[ \t]*("[^"]*")?[ \t]*"#;

#[derive(Default)]
struct Reader {
    graph: Graph,
    /// Each open namespace, and where it starts.
    namespaces: Vec<(NodeId, usize)>,
    /// The lines such as `«interface»`, which go above the names of their classes at the end.
    annotations: Vec<(NodeId, Words)>,
}

pub fn read(mut scanner: Scanner) -> Result<Graph> {
    let mut reader = Reader::default();
    while let Some(offset) = scanner.next_statement() {
        reader.statement(&mut scanner, offset)?;
    }
    for (class, annotation) in reader.annotations.into_iter().rev() {
        let words = &mut reader.graph.nodes[class].words;
        let title = std::mem::replace(words, annotation);
        words.append(title);
    }
    match reader.namespaces.last() {
        Some(&(_, offset)) => Err(refusal(offset, "this namespace has no closing brace")),
        None => Ok(reader.graph),
    }
}

fn head(mark: &str) -> Head {
    match mark {
        "<|" | "|>" => Head::Triangle,
        "<" | ">" => Head::OpenArrow,
        "*" => Head::Diamond,
        "o" => Head::HollowDiamond,
        "()" => Head::Ring,
        _ => Head::None,
    }
}

impl Reader {
    fn statement(&mut self, scanner: &mut Scanner, offset: usize) -> Result<()> {
        const LINE: &str = r"(<\||<|\*|o|\(\))?(--|\.\.)(\|>|>|\*|o(?-u:\b)|\(\))?";
        const BODY: &str = r"[ \t]*(<<.*?>>)?[ \t]*(?:\{([^{}]*)\})?";
        let relation = here!("(", NAME, CLASS, ")", COUNT, LINE, COUNT, "(", NAME, CLASS, ")", LABEL, END);
        let declaration = here!(r"class[ \t]+(", NAME, ")", TITLE, "(", CLASS, ")", BODY, END);
        let namespace = self.namespaces.last().map(|open| open.0);
        if let Some([from, from_count, tail, line, tip, to_count, to, label]) = scanner.take(relation) {
            let edge = Edge {
                ends: [self.class(from), self.class(to)],
                heads: [head(tail), head(tip)],
                line: if line == "--" { Line::Solid } else { Line::Dotted },
                words: Words::markdown(label).wrapped().into(),
                end_words: [Words::read(from_count), Words::read(to_count)],
                ..Edge::default()
            };
            self.graph.join(edge, offset)?;
        } else if let Some([name, title, style, annotation, body]) = scanner.take(declaration) {
            let class = self.class(&[name, style].concat());
            namespace.into_iter().for_each(|namespace| self.graph.enclose(class, namespace));
            if !title.is_empty() {
                self.graph.nodes[class].words = Words::markdown(title.trim_matches('"')).bold();
            }
            [annotation].into_iter().chain(body.lines()).for_each(|member| self.member(class, member));
        } else if scanner.skip_text("}") {
            self.namespaces.pop().ok_or_else(|| not_understood(offset))?;
        } else if let Some([name, member]) = scanner.take(here!("(", NAME, CLASS, r")[ \t]*:([^:\n].*)")) {
            let class = self.class(name);
            self.member(class, member);
        } else if let Some([annotation, name]) = scanner.take(here!(r"(<<.*>>)[ \t]*(", NAME, ")", END)) {
            let class = self.class(name);
            self.member(class, annotation);
        } else if let Some([name, text]) =
            scanner.take(here!(r"note\s+(?:for\s+(", NAME, r#")\s*)?"([^"]*)""#))
        {
            let subject = (!name.is_empty()).then(|| self.class(name));
            self.graph.add_note(Words::markdown(text), subject, offset)?;
        } else if let Some([name, title]) = scanner.take(here!(r"namespace\s+(", NAME, ")", TITLE, r"\s*\{"))
        {
            // A class, or a namespace within another, may have the same name.
            let group = self.graph.node(&format!("{namespace:?} {name}"));
            namespace.into_iter().for_each(|outer| self.graph.enclose(group, outer));
            let node = &mut self.graph.nodes[group];
            let title = if title.is_empty() { name.trim_matches('`') } else { title };
            (node.shape, node.words) = (Shape::Group, Words::read(title));
            self.namespaces.push((group, offset));
        } else if scanner.rest().starts_with("class ")
            || !self.graph.common_statement(scanner, namespace)?
                && !scanner.skip(here!(r#"(?:link|callback)[ \t]+\S+[ \t]+".*"#))
        {
            return Err(not_understood(offset));
        }
        Ok(())
    }

    /// The class of a name such as `List~T~:::style`. It shows the first type parameters that it is given.
    fn class(&mut self, written: &str) -> NodeId {
        let (title, style) = written.split_at(written.find(":::").unwrap_or(written.len()));
        let name = title.split('~').next().unwrap_or(title).trim_matches('`');
        let class = self.graph.node(&[name, style].concat());
        let node = &mut self.graph.nodes[class];
        if node.compartments.is_empty() || title.contains('~') && node.words.text() == name {
            node.words = Words::plain(&with_angle_brackets(&title.replace('`', ""))).bold();
            node.compartments.resize_with(2, Words::default);
        }
        class
    }

    /// Adds an annotation, an attribute or a method. A `$` marks it as static, and a `*` as abstract.
    fn member(&mut self, class: NodeId, written: &str) {
        const MARKS: [char; 2] = ['$', '*'];
        let written = written.trim();
        if let Some(annotation) = written.strip_prefix("<<").and_then(|rest| rest.strip_suffix(">>")) {
            return self.annotations.push((class, Words::plain(&format!("«{annotation}»"))));
        }
        let (call, rest) = written.split_at(written.rfind(')').map_or(0, |end| end + 1));
        // The mark follows a method's brackets, or else stands last.
        let unmarked =
            rest.strip_prefix(MARKS).filter(|_| !call.is_empty()).map(|result| (result, &rest[..1]));
        let last = || rest.strip_suffix(MARKS).map(|result| (result, &rest[result.len()..]));
        let (rest, mark) = unmarked.or_else(last).unwrap_or((rest, ""));
        let has_result = !call.is_empty() && !rest.trim().is_empty() && !rest.trim().starts_with(':');
        let text = if has_result { format!("{call} : {}", rest.trim()) } else { format!("{call}{rest}") };
        let words = Words::plain(&with_angle_brackets(&text));
        let words = words.styled(|font| (font.underline, font.italic) = (mark == "$", mark == "*"));
        self.graph.nodes[class].compartments[usize::from(!call.is_empty())].append(words);
    }
}
