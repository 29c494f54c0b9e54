//! Elements that a browser lets swallow the rest of a page when they are never closed.

use rustc_hash::FxHashSet;

use crate::{Builder, Content, Document, Element, Html, Kind};
use bindery_base::diagnostic::{Code, Diagnostic};

const SWALLOWING: &[&str] = &[
    "audio",
    "canvas",
    "details",
    "dialog",
    "iframe",
    "noscript",
    "object",
    "plaintext",
    "script",
    "select",
    "style",
    "template",
    "textarea",
    "title",
    "video",
    "xmp",
];

/// Whether an element of this name hides the rest of the page if it is left open.
pub fn swallows(name: &str) -> bool {
    SWALLOWING.contains(&name)
}

/// Reports each such element, and shows its start tag as text.
pub fn close_open_elements(document: &mut Document) {
    let mut open: Vec<Vec<Element>> = vec![Vec::new(); SWALLOWING.len()];
    for element in document.body.elements() {
        let Kind::Html(html) = element.kind() else { continue };
        let (Html::Start { name, .. } | Html::End { name }) = &**html else { continue };
        let Some(index) = SWALLOWING.iter().position(|own| own == name) else { continue };
        if matches!(**html, Html::End { .. }) {
            open[index].pop();
        } else {
            open[index].push(element);
        }
    }
    let mut unclosed = FxHashSet::default();
    for (name, elements) in SWALLOWING.iter().zip(open) {
        for (element, span) in elements.into_iter().filter_map(|element| Some((element, element.span()?))) {
            let message = format!("this `<{name}>` is never closed, and is shown as text");
            document.diagnostics.push(Diagnostic::new(Code::Syntax, span.clone(), message));
            unclosed.insert(element.place());
        }
    }
    if unclosed.is_empty() {
        return;
    }
    let mut follows_tag = false;
    document.body.replace(|element| {
        let is_unclosed = unclosed.contains(&element.place());
        match (element.kind(), std::mem::replace(&mut follows_tag, is_unclosed)) {
            _ if is_unclosed => Some(Builder::build(|out| {
                element.anchor().into_iter().for_each(|anchor| out.anchor(anchor.clone()));
                out.text_in(Kind::Unrendered, element.span().map_or("", |span| span.text()));
            })),
            (Kind::Html(html), true) if let Html::Verbatim(inside) = &**html => {
                Some(Content::of_text(inside))
            }
            _ => None,
        }
    });
}
