//! The CSS declarations of `style`, `classDef` and `linkStyle`.

use std::rc::Rc;

use super::scanner::pattern;
use super::words::Words;
use crate::diagram::canvas::Pen;

/// The properties that Bindery follows.
const PROPERTIES: [&str; 7] =
    ["fill", "stroke", "stroke-width", "stroke-dasharray", "color", "font-weight", "width"];

/// A value for each of [`PROPERTIES`].
#[derive(Clone, Default)]
pub struct Style([Option<Rc<str>>; PROPERTIES.len()]);

fn position(property: &str) -> Option<usize> {
    PROPERTIES.iter().position(|known| *known == property)
}

impl Style {
    /// Reads declarations with commas between them. A later one wins.
    pub fn read(declarations: &str) -> Style {
        let mut style = Style::default();
        let declaration = pattern!(r"([[:word:]-]+)\s*:\s*((?:[^,;(]|\([^)]*\))*)");
        for found in declaration.captures_iter(declarations) {
            let value = found[2].trim().trim_end_matches("!important").trim_end_matches('\\').trim();
            let (properties, value) = match (&found[1], value) {
                ("display", "none") | ("visibility", "hidden") | ("opacity", "0") => {
                    (vec!["fill", "stroke", "color"], "transparent")
                }
                (property @ ("fill" | "stroke" | "color"), "none") => (vec![property], "transparent"),
                (property, value) => (vec![property], value),
            };
            properties.into_iter().filter_map(position).for_each(|index| style.0[index] = Some(value.into()));
        }
        style
    }

    /// Takes on each value that another style has.
    pub fn merge(&mut self, other: &Style) {
        let values = self.0.iter_mut().zip(&other.0);
        values.filter(|(_, other)| other.is_some()).for_each(|(own, other)| own.clone_from(other));
    }

    pub fn get(&self, property: &str) -> Option<&str> {
        self.0[position(property)?].as_deref()
    }

    pub fn pen(&self) -> Pen {
        let [_, colour, width, dashes, ..] = self.0.clone();
        Pen { colour, width, dashes }
    }

    /// Whether a node has no width, so that it only joins edges.
    pub fn is_point(&self) -> bool {
        self.get("width").is_some_and(|width| width.trim_end_matches("px") == "0")
    }

    pub fn apply(&self, words: &Words) -> Words {
        let is_bold = self.get("font-weight").is_some_and(|weight| weight.starts_with("bold"));
        let colour = self.get("color").map(Rc::from);
        words.clone().styled(|font| {
            font.bold |= is_bold;
            font.colour = colour.clone();
        })
    }
}
