//! Numbering footnotes, and moving each to the foot of the page that first refers to it.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Page, Role};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_model::{Anchor, Attributes, Builder, Content, Element, Footnote, Kind, Target};

#[derive(Clone)]
struct Text {
    name: String,
    body: Content,
    span: Span,
}

#[derive(Default)]
struct Footnotes {
    /// The footnotes' texts, by name, until a mark refers to them.
    waiting: FxHashMap<String, Text>,
    numbers: FxHashMap<String, usize>,
    /// Numbered, and to be shown on the current page.
    due: VecDeque<(usize, Text)>,
    /// Texts that no mark can reach.
    unused: Vec<Text>,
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
        footnotes.number_marks(&mut page.body);
        let mut list = Builder::default();
        list.open(Kind::Footnotes);
        footnotes.write_due(&mut list);
        if Some(index) == last {
            footnotes.write_unused(&mut list);
        }
        if !list.children().is_empty() {
            page.body.append(list.finish().0);
        }
    }
    diagnostics.append(&mut footnotes.diagnostics);
}

/// Pairs the marks and texts that have no name, in order. Returns whether there are any footnotes.
fn name_anonymous(pages: &mut [Page]) -> bool {
    let (mut marks, mut texts) = (0, 0);
    let mut any = false;
    for element in pages.iter_mut().flat_map(|page| page.body.elements_mut()) {
        let (footnote, count) = match &mut element.kind {
            Kind::FootnoteMark(mark) => (mark, &mut marks),
            Kind::Footnote(text) => (text, &mut texts),
            _ => continue,
        };
        any = true;
        footnote.name.get_or_insert_with(|| {
            *count += 1;
            format!("\n{count}")
        });
    }
    any
}

impl Footnotes {
    fn take_texts(&mut self, content: &mut Content) {
        content.replace(|element| {
            let Kind::Footnote(footnote) = element.kind() else { return None };
            let name = footnote.name.clone().unwrap_or_default();
            let mut text =
                Text { name, body: element.children().to_content(), span: element.span()?.clone() };
            self.take_texts(&mut text.body);
            match self.waiting.get(&text.name) {
                // One footnote in a file that is included twice, or written out again word for word.
                Some(first) if first.span.text() == text.span.text() => {}
                Some(_) => self.unused.push(text),
                None => drop(self.waiting.insert(text.name.clone(), text)),
            }
            Some(Content::default())
        });
    }

    fn number_marks(&mut self, content: &mut Content) {
        content.replace(|element| self.numbered_mark(element));
    }

    fn numbered_mark(&mut self, mark: Element) -> Option<Content> {
        let Kind::FootnoteMark(footnote) = mark.kind() else { return None };
        let (name, span) = (footnote.name.clone().unwrap_or_default(), mark.span()?);
        let mut attributes = Attributes::default();
        if let Some(text) = self.waiting.remove(&name) {
            let number = self.numbers.len() + 1;
            self.numbers.insert(name.clone(), number);
            self.due.push_back((number, text));
            // No heading yields an id with a colon.
            attributes.anchor = Some(Anchor::internal(format!("fnref:{number}"), span.clone()));
        }
        let number = self.numbers.get(&name).copied();
        let mut out = Builder::default();
        let kind = Kind::FootnoteMark(Box::new(Footnote { name: Some(name.clone()), number }));
        out.open_with(kind, attributes, Some(span.clone()));
        if let Some(number) = number {
            out.text_in(Kind::link(Target::Id(format!("fn:{number}")), span.clone()), &number.to_string());
        } else {
            out.text(&format!("[{name}]"));
            let message = format!("the footnote `{name}` has no text");
            self.diagnostics
                .push(Diagnostic::new(Code::UndefinedFootnote, span.clone(), message).about(&name));
        }
        Some(out.finish().0)
    }

    fn write(&mut self, Text { name, mut body, span }: Text, number: Option<usize>, out: &mut Builder) {
        self.number_marks(&mut body);
        let anchor = number.map(|number| Anchor::internal(format!("fn:{number}"), span.clone()));
        let kind = Kind::Footnote(Box::new(Footnote { name: Some(name), number }));
        out.open_with(kind, Attributes { anchor, ..Attributes::default() }, Some(span));
        out.append(body);
        out.close();
    }

    fn write_due(&mut self, out: &mut Builder) {
        while let Some((number, text)) = self.due.pop_front() {
            self.write(text, Some(number), out);
        }
    }

    fn write_unused(&mut self, out: &mut Builder) {
        let mut unused = std::mem::take(&mut self.unused);
        unused.extend(self.waiting.values().cloned());
        unused.sort_by(|a, b| a.name.cmp(&b.name));
        for text in unused {
            let message = format!("nothing refers to this text of the footnote `{}`", text.name);
            self.diagnostics
                .push(Diagnostic::new(Code::UnusedFootnote, text.span.clone(), message).about(&text.name));
            self.write(text, None, out);
        }
        self.write_due(out);
    }
}
