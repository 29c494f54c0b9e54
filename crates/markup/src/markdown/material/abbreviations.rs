//! Abbreviations: a line `*[ABI]: Application binary interface` explains that word throughout its page.

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::markdown::calls::lines;
use bindery_base::bytes;
use bindery_base::source::Expanded;
use bindery_model::{Attributes, Builder, Content, Event, Kind};

pub struct Abbreviations {
    meanings: FxHashMap<String, String>,
    /// Matches any of the words.
    pattern: Regex,
}

impl Abbreviations {
    /// The text without its definitions, and those. `None` if it has none.
    pub fn take(text: &Expanded) -> Option<(Expanded, Abbreviations)> {
        if !bytes::contains(text.text(), "*[") {
            return None;
        }
        let (mut rest, mut meanings) = (text.excerpt(0..0), FxHashMap::default());
        for line in lines(text.text()) {
            let definition = line.text.trim_start().strip_prefix("*[").and_then(|rest| rest.split_once("]:"));
            match definition
                .filter(|(word, _)| !line.is_fenced && !word.trim().is_empty() && !word.contains(']'))
            {
                Some((word, meaning)) => {
                    drop(meanings.insert(word.trim().to_owned(), meaning.trim().to_owned()))
                }
                None => rest.push_from(text, line.start..line.start + line.text.len()),
            }
        }
        let mut words: Vec<_> = meanings.keys().map(|word| regex::escape(word)).collect();
        words.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        words.first()?;
        let pattern = Regex::new(&format!(r"(?-u:\b)(?:{})(?-u:\b)", words.join("|"))).ok()?;
        Some((rest, Abbreviations { meanings, pattern }))
    }

    pub fn mark(&self, content: &Content) -> Content {
        let mut out = Builder::default();
        for event in content.nodes().events() {
            let is_prose = |kind: &Kind| !matches!(kind, Kind::Code | Kind::Formula(_) | Kind::Diagram(_));
            match event {
                Event::Open(element) => out.open_with(
                    element.kind().clone(),
                    element.attributes().clone(),
                    element.span().cloned(),
                ),
                Event::Close(_) => out.close(),
                Event::Text(text) if out.open_kinds().all(is_prose) => self.mark_text(text, &mut out),
                Event::Text(text) => out.text(text),
            }
        }
        out.finish().0
    }

    fn mark_text(&self, text: &str, out: &mut Builder) {
        let mut copied = 0;
        for word in self.pattern.find_iter(text) {
            out.text(&text[std::mem::replace(&mut copied, word.end())..word.start()]);
            let mut attributes = Attributes::default();
            attributes.set("title", &self.meanings[word.as_str()]);
            out.open_with(Kind::Abbreviation, attributes, None);
            out.text(word.as_str());
            out.close();
        }
        out.text(&text[copied..]);
    }
}
