//! A page's HTML as a tree. An author's raw HTML may leave elements open.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::source::MAX_NESTING;

const VOID: &[&str] =
    &["area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "article", "aside", "blockquote", "caption", "dd", "details", "div", "dl", "dt", "figcaption", "figure",
    "footer", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "nav", "ol", "p", "pre", "section",
    "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
];
/// Elements whose start ends an open one of their group.
const SIBLINGS: &[&[&str]] = &[&["li"], &["dt", "dd"], &["td", "th"]];

pub enum Node {
    Text(String),
    Element(Element),
}

#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn element(&self) -> Option<&Element> {
        if let Node::Element(element) = self { Some(element) } else { None }
    }

    pub fn block(&self) -> Option<&Element> {
        self.element().filter(|element| element.is_block())
    }
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|attribute| attribute.0 == name).map(|attribute| &*attribute.1)
    }

    pub fn has_class(&self, class: &str) -> bool {
        self.attribute("class").is_some_and(|classes| classes.split(' ').any(|own| own == class))
    }

    pub fn is_block(&self) -> bool {
        BLOCKS.contains(&&*self.name)
    }

    pub fn heading_level(&self) -> Option<usize> {
        self.name.strip_prefix('h')?.parse().ok().filter(|_| self.is_block())
    }

    pub fn elements(&self) -> impl Iterator<Item = &Element> {
        self.children.iter().filter_map(Node::element)
    }

    /// The first element of this name, at any depth.
    pub fn find(&self, name: &str) -> Option<&Element> {
        self.elements().find_map(|child| if child.name == name { Some(child) } else { child.find(name) })
    }

    pub fn text(&self) -> String {
        let text = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(element) => element.text(),
        };
        self.children.iter().map(text).collect()
    }

    fn push_text(&mut self, text: &str) {
        match self.children.last_mut() {
            Some(Node::Text(last)) => *last += text,
            _ => self.children.push(Node::Text(text.to_owned())),
        }
    }
}

/// The elements that are open, from a nameless root inwards.
struct Open(Vec<Element>);

pub fn parse(html: &str) -> Element {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut open = Open(vec![Element::default()]);
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    for token in Tokenizer::new_with_emitter(html, emitter).flatten() {
        match token {
            Token::String(words) => open.innermost().push_text(&text(&words)),
            Token::StartTag(tag) => {
                let attributes =
                    tag.attributes.iter().map(|(name, value)| (text(name), text(value))).collect();
                open.start(
                    Element { name: text(&tag.name), attributes, children: Vec::new() },
                    tag.self_closing,
                );
            }
            Token::EndTag(tag) => open.end(&text(&tag.name)),
            _ => {}
        }
    }
    open.close_from(1);
    open.0.remove(0)
}

impl Open {
    fn innermost(&mut self) -> &mut Element {
        self.0.last_mut().expect("the root stays open")
    }

    fn start(&mut self, element: Element, self_closing: bool) {
        // A span only styles, and Markdown has no styles.
        if element.name == "span" {
            let callout = element.attribute("data-n").filter(|_| element.has_class("callout"));
            return self.innermost().push_text(&callout.map(|n| format!(" ({n})")).unwrap_or_default());
        }
        if element.is_block() {
            self.end_block(&["p"]);
            self.end_block(SIBLINGS.iter().find(|group| group.contains(&&*element.name)).unwrap_or(&&[][..]));
        }
        if element.name == "tr" {
            self.end_block(&["td", "th"]);
            self.end_block(&["tr"]);
        }
        if self_closing || VOID.contains(&&*element.name) {
            self.innermost().children.push(Node::Element(element));
        } else if self.0.len() < MAX_NESTING {
            self.0.push(element);
        }
    }

    /// Ends the innermost block if it has one of these names.
    fn end_block(&mut self, names: &[&str]) {
        let innermost = self.0.iter().rposition(Element::is_block);
        if let Some(depth) = innermost.filter(|&depth| names.contains(&&*self.0[depth].name)) {
            self.close_from(depth);
        }
    }

    fn end(&mut self, name: &str) {
        if let Some(depth) = self.0.iter().rposition(|element| element.name == name) {
            self.close_from(depth);
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.0.len() > depth.max(1) {
            let closed = self.0.pop().map(Node::Element);
            self.innermost().children.extend(closed);
        }
    }
}
