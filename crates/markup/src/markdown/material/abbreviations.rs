//! Abbreviations: a line `*[ABI]: Application binary interface` explains that word throughout its page.

use std::cell::RefCell;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::components::Output;
use bindery_model::{Attributes, Content, Event, Kind};

/// The meaning of each word.
#[derive(Default)]
pub struct Abbreviations(RefCell<FxHashMap<String, String>>);

impl Abbreviations {
    pub fn define(&self, word: &str, meaning: &str) {
        self.0.borrow_mut().insert(word.to_owned(), meaning.to_owned());
    }

    pub fn mark(&self, content: &mut Content) {
        let mut words: Vec<_> = self.0.borrow().keys().map(|word| regex::escape(word)).collect();
        words.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        let pattern =
            words.first().and_then(|_| Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", words.join("|"))).ok());
        let Some(pattern) = pattern else { return };
        let mut out = Output::default();
        for event in content.nodes().events() {
            let is_prose = |kind: &Kind| !matches!(kind, Kind::Code | Kind::Formula(_) | Kind::Diagram(_));
            match event {
                Event::Open(element) => out.open_with(
                    element.kind().clone(),
                    element.attributes().clone(),
                    element.span().cloned(),
                ),
                Event::Close(_) => out.close(),
                Event::Text(text) if out.open_kinds().all(is_prose) => {
                    self.mark_text(&pattern, text, &mut out)
                }
                Event::Text(text) => out.text(text),
            }
        }
        *content = out.finish().0;
    }

    fn mark_text(&self, pattern: &Regex, text: &str, out: &mut Output) {
        let mut copied = 0;
        for word in pattern.find_iter(text) {
            out.text(&text[std::mem::replace(&mut copied, word.end())..word.start()]);
            let mut attributes = Attributes::default();
            attributes.set("title", &self.0.borrow()[word.as_str()]);
            out.open_with(Kind::Abbreviation, attributes, None);
            out.text(word.as_str());
            out.close();
        }
        out.text(&text[copied..]);
    }
}
