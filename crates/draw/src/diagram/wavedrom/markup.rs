//! WaveDrom's two ways to style a label: tags in a string, and `['tspan', {…}, 'text']` lists.

use super::json::Json;
use crate::diagram::label::{Font, Label};

const TAGS: [&str; 8] = ["b", "i", "tt", "ins", "o", "s", "sub", "sup"];

pub(super) fn label(json: &Json, font: &Font) -> Label {
    let mut label = Label::default();
    append(&mut label, json, font);
    label
}

/// The label of a string, which may hold tags.
pub(super) fn tagged(text: &str, font: &Font) -> Label {
    label(&Json::Text(text.into()), font)
}

fn append(label: &mut Label, json: &Json, font: &Font) {
    let Json::List(items) = json else {
        return append_tagged(label, &json.text().unwrap_or_default(), font);
    };
    let is_element = items.first().and_then(Json::text).is_some_and(|name| name == "tspan" || name == "a");
    let mut font = font.clone();
    for item in &items[usize::from(is_element)..] {
        for member in item.members() {
            match (&*member.key, &*member.value.text().unwrap_or_default()) {
                ("font-weight", weight) => font.set_weight(weight),
                ("font-family", family) => font.set_family(family),
                ("font-style", style) => font.italic = style != "normal",
                ("baseline-shift", shift) => font = font.script(shift == "sub"),
                ("text-decoration", lines) => font.set_decoration(lines),
                ("fill", colour) if colour.len() <= 64 => font.colour = Some(colour.into()),
                _ => {}
            }
        }
        append(label, item, &font);
    }
}

/// Tags switch styles on and off, and need not nest. Any other `<` is text.
fn append_tagged(label: &mut Label, text: &str, base: &Font) {
    let mut on = [false; TAGS.len()];
    for (index, part) in text.split('<').enumerate() {
        let tag = part.split_once('>').filter(|_| index > 0).and_then(|(tag, rest)| {
            let name = tag.strip_prefix('/');
            Some((TAGS.iter().position(|&known| known == name.unwrap_or(tag))?, name.is_none(), rest))
        });
        if let Some((tag, is_start, _)) = tag {
            on[tag] = is_start;
        }
        let [bold, italic, mono, underline, overline, strike, below, above] = on;
        let mut font = if below || above { base.script(below) } else { base.clone() };
        font.bold |= bold;
        font.italic |= italic;
        font.mono |= mono;
        font.underline |= underline;
        font.overline |= overline;
        font.strike |= strike;
        if index > 0 && tag.is_none() {
            label.push("<", &font);
        }
        label.push(tag.map_or(part, |(.., rest)| rest), &font);
    }
}
