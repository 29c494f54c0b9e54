//! The labels of equations, and their numbers.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use regex::Regex;

/// One `\label`, `\ref` or `\eqref`.
pub struct LabelUse<'a> {
    /// The command and its argument, as written.
    pub text: &'a str,
    /// The command's name, without its backslash.
    pub command: &'a str,
    pub label: &'a str,
}

/// The labels of one document.
#[derive(Default)]
pub struct Labels {
    numbers: BTreeMap<String, Number>,
    count: usize,
}

pub(super) struct Number {
    pub text: Arc<str>,
    /// The author gave it with `\tag`, which shows it already.
    pub is_tag: bool,
}

pub fn label_uses(source: &str) -> impl Iterator<Item = LabelUse<'_>> {
    // Comments and escaped characters are matched too, so that nothing is found within them.
    static USE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\\(label|ref|eqref) *\{([^{}]*)\}|\\[\\%]|%.*").expect("the pattern is valid")
    });
    let is_likely = source.contains("ref") || source.contains("label");
    is_likely.then(|| USE.captures_iter(source)).into_iter().flatten().filter_map(|found| {
        Some(LabelUse {
            text: found.get(0)?.as_str(),
            command: found.get(1)?.as_str(),
            label: found.get(2)?.as_str().trim(),
        })
    })
}

impl Labels {
    /// Numbers the labels of a formula. A row that has a `\tag` keeps that as its number.
    pub fn add(&mut self, source: &str) {
        let labels = |text| label_uses(text).filter(|used| used.command == "label");
        let rows = if labels(source).count() > 1 { source.split(r"\\").collect() } else { vec![source] };
        for row in rows {
            let tag = row
                .split_once(r"\tag")
                .and_then(|(_, rest)| Some(Arc::from(rest.split_once('{')?.1.split_once('}')?.0)));
            for used in labels(row) {
                self.numbers.entry(used.label.to_owned()).or_insert_with(|| {
                    self.count += usize::from(tag.is_none());
                    Number {
                        text: tag.clone().unwrap_or_else(|| self.count.to_string().into()),
                        is_tag: tag.is_some(),
                    }
                });
            }
        }
    }

    pub(super) fn get(&self, label: &str) -> Option<&Number> {
        self.numbers.get(label.trim())
    }

    /// What `ref` or `eqref` shows for a label.
    pub fn shown(&self, command: &str, label: &str) -> Option<String> {
        let number = &self.get(label)?.text;
        Some(if command == "eqref" { format!("({number})") } else { number.to_string() })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.numbers.keys().map(String::as_str)
    }
}
