//! A text without its prose, which is all that a hook is taken to work on.
//!
//! A *mark* is a string that the hooks look for. An outline keeps the lines that hold one, and has a numbered gap for
//! each run of other lines. What the hooks make of an outline is a template, which any prose can fill.

use std::collections::BTreeSet;

use regex::Regex;

use crate::dependency::front_matter;

/// Under this name the index lists the marks. A site that lacks it has only answers for whole texts.
pub const MARKS: &str = "marks";
/// The context of a question whose input is an outline.
pub const OUTLINE: &str = "outline";

/// This stands on both sides of a gap's number.
const GAP: &str = "\u{241e}";
/// Prose for trying the hooks. Its capitals and paragraphs show up a hook that works on letters or lines.
const FILLER: &str = "\nLorem ipsum\ndolor.\n\nSit amet.\n";

/// Finds the lines that hold a mark. A mark in lower case stands for any case.
pub struct Marks(Regex);

impl Marks {
    /// The result is `None` if there are too many to search for.
    pub fn new(marks: &BTreeSet<String>) -> Option<Marks> {
        let pattern = |mark: &String| {
            let flag = if *mark == mark.to_lowercase() { "i" } else { "" };
            format!("(?{flag}:{})", regex::escape(mark))
        };
        Regex::new(&Vec::from_iter(marks.iter().map(pattern)).join("|")).ok().map(Marks)
    }
}

pub struct Outline<'a> {
    pub text: String,
    /// The prose of each gap. The last one ends the text, and may be empty.
    gaps: Vec<&'a str>,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str, marks: &Marks) -> Self {
        let mut outline = Outline { text: String::new(), gaps: Vec::new() };
        let (header, mut gap, mut at) = (header_length(source), 0, 0);
        for line in source.split_inclusive('\n') {
            if at < header || marks.0.is_match(line) {
                if gap < at {
                    outline.add_gap(&source[gap..at]);
                }
                outline.text.extend([line.strip_suffix('\n').unwrap_or(line), "\n"]);
                gap = at + line.len();
            }
            at += line.len();
        }
        outline.add_gap(&source[gap..]);
        outline
    }

    fn add_gap(&mut self, prose: &'a str) {
        self.text += &(label(self.gaps.len()) + "\n");
        self.gaps.push(prose);
    }

    /// A template with this text's prose in its gaps. The result is `None` if it is not made for this outline.
    pub fn fill(&self, template: &str) -> Option<String> {
        swap_gaps(template, |_| "\n".into(), |number| Some((*self.gaps.get(number)?).to_owned()))
    }

    /// The outline with other prose in its gaps, for the hooks to rewrite.
    pub fn probe(&self) -> Option<String> {
        swap_gaps(&self.text, |_| "\n".into(), |number| Some(label(number) + &self.filler(number)))
    }

    /// The last gap is long, to show up a hook that counts words.
    fn filler(&self, number: usize) -> String {
        FILLER.repeat(if number + 1 == self.gaps.len() { 400 } else { 1 })
    }

    /// The template that the rewritten probe amounts to, if filling it gives the `real` text as the hooks leave it.
    pub fn template(&self, probed: &str, real: &str) -> Option<String> {
        // Jinja drops the last line end.
        let probed = format!("{}\n", probed.strip_suffix('\n').unwrap_or(probed));
        let template = swap_gaps(&probed, |number| self.filler(number), |number| Some(label(number) + "\n"))?;
        (self.fill(&template)?.trim_end() == real.trim_end()).then_some(template)
    }

    /// Whether the hooks have changed a line of a gap that they keep. They then look for more than the marks.
    pub fn has_changed_prose(&self, probed: &str, real: &str) -> bool {
        let lines = BTreeSet::from_iter(real.lines().map(str::trim));
        let kept = probed.split(GAP).filter_map(|number| self.gaps.get(number.parse::<usize>().ok()?));
        let mut prose = kept.flat_map(|gap| gap.lines().map(str::trim));
        prose.any(|line| !lines.contains(line) && !real.contains(line))
    }
}

fn label(number: usize) -> String {
    format!("{GAP}{number}{GAP}")
}

/// Puts `new` text in the place of each gap's label and of the `old` text after that, which must be there.
fn swap_gaps(
    text: &str,
    old: impl Fn(usize) -> String,
    new: impl Fn(usize) -> Option<String>,
) -> Option<String> {
    let mut parts = text.split(GAP);
    let mut swapped = parts.next()?.to_owned();
    while let Some(number) = parts.next() {
        let number = number.parse().ok()?;
        swapped.extend([&new(number)?, parts.next()?.strip_prefix(&old(number))?]);
    }
    Some(swapped)
}

/// The length of the front matter or of the fields that start a text, with the blank lines after them.
fn header_length(text: &str) -> usize {
    let key = text.trim_start_matches(':').split_once(':').map_or("", |(key, _)| key);
    let end = if text.starts_with("---") || text.starts_with("+++") {
        let closing = text.len().min(front_matter(text).len() + 1);
        text[closing..].find('\n').map(|length| closing + length)
    } else if !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "-_".contains(c)) {
        text.find("\n\n")
    } else {
        return 0;
    };
    end.map_or(text.len(), |end| text.len() - text[end..].trim_start_matches('\n').len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks() -> Marks {
        Marks::new(&["@V".into(), "cut".into()].into()).unwrap()
    }

    #[test]
    fn only_the_header_and_the_marked_lines_are_kept() {
        let outline = |text| Outline::of(text, &marks()).text.replace(GAP, "|");
        assert_eq!(outline("---\na: b\n---\n\nOne\n\n@v\n@V\nCUT"), "---\na: b\n---\n\n|0|\n@V\nCUT\n|1|\n");
        assert_eq!(outline(":orphan:\n\nOne"), ":orphan:\n\n|0|\n");
        assert_eq!([outline(""), outline("One two: three\n")], ["|0|\n"; 2]);
    }

    #[test]
    fn a_template_gives_what_the_hook_would_make_of_any_prose() {
        let hook = |text: &str| format!("Top\n{}", text.replace("@V", "1\n2"));
        let words = ["é", "a b", "\n", "\n\n", "@V", "---\n", "k:", " "];
        let (mut random, marks, mut alike) = (fastrand::Rng::with_seed(4), marks(), 0);
        for _ in 0..3000 {
            let [old, new] = [(); 2].map(|()| {
                String::from_iter((0..random.usize(..6)).map(|_| words[random.usize(..words.len())]))
            });
            let (before, after) = (Outline::of(&old, &marks), Outline::of(&new, &marks));
            let template = before.template(&hook(&before.probe().unwrap()), &hook(&old)).unwrap();
            if before.text == after.text {
                assert_eq!(after.fill(&template).unwrap().trim_end(), hook(&new).trim_end());
                alike += 1;
            }
        }
        assert!(alike > 300);
    }

    #[test]
    fn a_hook_that_depends_on_prose_has_no_template() {
        let text = "One two\n\n@V\nthree\n\nfour\n";
        let outline = Outline::of(text, &marks());
        type Hook = fn(&str) -> String;
        let hooks: [(Hook, bool); 4] = [
            (|text| text.to_uppercase(), true),
            (|text| text.replace("two", "2"), true),
            (|text| format!("{} minutes\n{text}", text.split_whitespace().count() / 200), false),
            (|text| text.replace('\n', "\n  "), false),
        ];
        for (hook, changes_prose) in hooks {
            let (probed, real) = (hook(&outline.probe().unwrap()), hook(text));
            assert_eq!(outline.template(&probed, &real), None, "{real}");
            assert_eq!(outline.has_changed_prose(&probed, &real), changes_prose, "{real}");
        }
    }
}
