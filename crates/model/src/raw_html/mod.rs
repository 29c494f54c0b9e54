//! An author's own HTML. It is read into tokens, so that its words, links and ids count like any others.

mod interpret;
mod tokens;
mod unclosed;

use std::ops::Range;

use crate::{Anchor, Attributes, BuilderWith, Comment, Html, HtmlValue, Kind, Reference, Target};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
pub use interpret::interpret;
use tokens::{Tag, Token};
pub use unclosed::{close_open_elements, swallows};

/// Where some HTML stands.
pub struct Surroundings<'a> {
    /// Makes the target of a URL.
    pub target: fn(String) -> Target,
    /// Where a range of the HTML was written.
    pub span: &'a dyn Fn(Range<usize>) -> Span,
    /// Whether a start tag of this name that has no values is a word, as in `--out <file>`.
    pub is_placeholder: &'a dyn Fn(&str) -> bool,
}

impl<Scope: Default> BuilderWith<Scope> {
    pub fn raw_html(&mut self, html: &str, around: &Surroundings) {
        for (token, range) in tokens::read(html, around.is_placeholder) {
            let token = match token {
                Token::Text(text) => {
                    self.text(&text);
                    continue;
                }
                Token::Unclosed(what) => {
                    let message = format!("this {what} is never closed, and is shown as text");
                    self.report(Diagnostic::new(Code::Syntax, (around.span)(range.clone()), message));
                    self.text(&html[range]);
                    continue;
                }
                Token::Start(tag) => {
                    self.start_tag(tag, (around.span)(range), around);
                    continue;
                }
                Token::Comment(text) => Kind::Comment(Box::new(Comment { text, is_html: true })),
                Token::End(name) => Kind::Html(Box::new(Html::End { name })),
                Token::Verbatim => Kind::Html(Box::new(Html::Verbatim(html[range.clone()].to_owned()))),
            };
            self.leaf_at(token, (around.span)(range));
        }
    }

    fn start_tag(&mut self, tag: Tag, span: Span, around: &Surroundings) {
        let (mut anchors, mut attributes) = (Vec::<Anchor>::new(), Vec::new());
        for (name, value, at) in tag.attributes {
            if name == "id" || name == "name" && tag.name == "a" {
                if !value.is_empty() && anchors.iter().all(|anchor| anchor.id != value) {
                    anchors.push(Anchor::new(value, (around.span)(at)));
                }
                continue;
            }
            let reference = |url: &str| Reference {
                target: (around.target)(url.to_owned()),
                span: (around.span)(at.clone()),
            };
            let value = match &*name {
                _ if value.is_empty() || !holds_url(&tag.name, &name) => HtmlValue::Text(value),
                "srcset" if !value.contains("data:") => {
                    let candidates =
                        value.split(',').map(str::trim).filter(|candidate| !candidate.is_empty());
                    let parts =
                        candidates.map(|it| it.split_at(it.find(char::is_whitespace).unwrap_or(it.len())));
                    HtmlValue::Urls(parts.map(|(url, size)| (reference(url), size.to_owned())).collect())
                }
                _ => HtmlValue::Urls(vec![(reference(value.trim()), String::new())]),
            };
            attributes.push((name, value));
        }
        // An element has room for one id; `<a id="x" name="y">` gives two.
        let mut anchors = anchors.into_iter();
        let own = Attributes { anchor: anchors.next(), ..Attributes::default() };
        anchors.for_each(|anchor| self.anchor(anchor));
        let start = Html::Start { name: tag.name, attributes, is_self_closing: tag.is_self_closing };
        self.open_with(Kind::Html(Box::new(start)), own, Some(span));
        self.close();
    }
}

/// Whether an element of this name never has an end tag.
pub fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input")
        || matches!(name, "link" | "meta" | "source" | "track" | "wbr")
}

fn holds_url(element: &str, attribute: &str) -> bool {
    match attribute {
        "href" | "xlink:href" => matches!(element, "a" | "area" | "link" | "image" | "use"),
        "src" | "poster" => true,
        "srcset" => matches!(element, "img" | "source"),
        "data" => element == "object",
        _ => false,
    }
}
