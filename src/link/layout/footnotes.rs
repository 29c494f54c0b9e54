//! Numbering footnotes, and moving each to the foot of the page that first refers to it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Page, Role};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::markup::Builder;
use crate::model::{Anchor, FootnoteMark, FootnoteText, Link, Piece, Target, walk_mut};

#[derive(Default)]
struct Footnotes {
    /// By name, until a mark refers to them.
    waiting: FxHashMap<String, FootnoteText>,
    numbers: FxHashMap<String, usize>,
    /// Numbered, and to be shown on the current page.
    due: VecDeque<(usize, FootnoteText)>,
    /// Texts that no mark can reach.
    unused: Vec<FootnoteText>,
    diagnostics: Vec<Diagnostic>,
}

pub fn place(pages: &mut [Page], diagnostics: &mut Vec<Diagnostic>) {
    if !name_anonymous(pages) {
        return;
    }
    let mut footnotes = Footnotes::default();
    pages.iter_mut().for_each(|page| footnotes.take_texts(&mut page.body));
    let last = pages.iter().rposition(|page| page.role != Role::Print);
    for (index, page) in pages.iter_mut().enumerate() {
        footnotes.replace_marks(&mut page.body);
        let mut items = Builder::default();
        footnotes.write_due(&mut items);
        if Some(index) == last {
            footnotes.write_unused(&mut items);
        }
        page.footnotes = items.finish().0;
        if !page.footnotes.is_empty() {
            page.footnotes.insert(0, Piece::Html("<section class=\"footnotes\"><ol>\n".into()));
            page.footnotes.push(Piece::Html("</ol></section>\n".into()));
        }
    }
    diagnostics.append(&mut footnotes.diagnostics);
}

/// Pairs the marks and texts that have no name, in order. Returns whether there are any footnotes.
fn name_anonymous(pages: &mut [Page]) -> bool {
    let (mut marks, mut texts) = (0, 0);
    let mut any = false;
    for page in pages {
        walk_mut(&mut page.body, &mut |piece| {
            let (name, count) = match piece {
                Piece::FootnoteMark(mark) => (&mut mark.name, &mut marks),
                Piece::FootnoteText(text) => (&mut text.name, &mut texts),
                _ => return,
            };
            any = true;
            name.get_or_insert_with(|| {
                *count += 1;
                format!("\n{count}")
            });
        });
    }
    any
}

impl Footnotes {
    fn take_texts(&mut self, pieces: &mut Vec<Piece>) {
        pieces.iter_mut().filter_map(Piece::children_mut).for_each(|children| self.take_texts(children));
        for piece in pieces.extract_if(.., |piece| matches!(piece, Piece::FootnoteText(_))) {
            let Piece::FootnoteText(text) = piece else { continue };
            let name = text.name.clone().unwrap_or_default();
            match self.waiting.get(&name) {
                // One footnote in a file that is included twice, or written out again word for word.
                Some(first) if first.span.text() == text.span.text() => {}
                Some(_) => self.unused.push(*text),
                None => drop(self.waiting.insert(name, *text)),
            }
        }
    }

    fn replace_marks(&mut self, pieces: &mut Vec<Piece>) {
        for mut piece in std::mem::take(pieces) {
            piece.children_mut().into_iter().for_each(|children| self.replace_marks(children));
            match piece {
                Piece::FootnoteMark(mark) => pieces.extend(self.mark(*mark)),
                piece => pieces.push(piece),
            }
        }
    }

    fn mark(&mut self, FootnoteMark { name, span }: FootnoteMark) -> Vec<Piece> {
        let name = name.unwrap_or_default();
        let mut out = Builder::default();
        out.html("<sup class=\"footnote-mark\"");
        if let Some(text) = self.waiting.remove(&name) {
            let number = self.numbers.len() + 1;
            self.numbers.insert(name.clone(), number);
            self.due.push_back((number, text));
            out.anchor(internal_anchor(format!("fnref:{number}"), &span));
        }
        out.html(">");
        if let Some(number) = self.numbers.get(&name) {
            out.link(Link::new(
                Target::Id(format!("fn:{number}")),
                vec![Piece::Html(number.to_string())],
                span,
            ));
        } else {
            out.text(&format!("[{name}]"));
            self.diagnostics.push(Diagnostic::new(
                Code::UndefinedFootnote,
                span,
                format!("the footnote `{name}` has no text"),
            ));
        }
        out.html("</sup>");
        out.finish().0
    }

    fn write_due(&mut self, out: &mut Builder) {
        while let Some((number, mut text)) = self.due.pop_front() {
            self.replace_marks(&mut text.body);
            out.html(&format!("<li value=\"{number}\""));
            out.anchor(internal_anchor(format!("fn:{number}"), &text.span));
            out.html(">");
            out.extend(text.body);
            // The arrow comes from the style sheet, and so is no part of the text.
            let back =
                Link::new(Target::Id(format!("fnref:{number}")), vec![Piece::Html(" ".into())], text.span);
            out.link(Link {
                attributes: " class=\"footnote-back\" aria-label=\"Back to the text\"".into(),
                ..back
            });
            out.html("</li>\n");
        }
    }

    fn write_unused(&mut self, out: &mut Builder) {
        let mut unused = std::mem::take(&mut self.unused);
        unused.extend(self.waiting.values().cloned());
        unused.sort_by(|a, b| a.name.cmp(&b.name));
        for FootnoteText { name, mut body, span } in unused {
            let message =
                format!("nothing refers to this text of the footnote `{}`", name.unwrap_or_default());
            self.diagnostics.push(Diagnostic::new(Code::UnusedFootnote, span, message));
            self.replace_marks(&mut body);
            out.html("<li>");
            out.extend(body);
            out.html("</li>\n");
        }
        self.write_due(out);
    }
}

/// No heading yields an id with a colon.
fn internal_anchor(id: String, span: &Span) -> Anchor {
    Anchor { internal: true, ..Anchor::new(id, span.clone()) }
}
