//! Attribute specifications, and the labels and pens that they style.

use std::rc::Rc;

use super::library::hex;
use super::machine::{Machine, Outcome, Stop};
use super::value::{Items, Value};
use crate::diagram::canvas::{Paint, Pen};
use crate::diagram::label::{Font, Label};

/// The size of a text whose attributes give none, as in a browser.
const DEFAULT_SIZE: f64 = 16.0;

pub(super) fn keyword(name: &str) -> Value {
    Value::Keyword(name.into())
}

/// A length among the attributes.
pub(super) fn length(attributes: &Value, name: &str, default: f64) -> Outcome<f64> {
    attributes.attribute(name).map_or(Ok(default), |value| checked_length(name, value))
}

pub(super) fn checked_length(name: &str, value: &Value) -> Outcome<f64> {
    let number = value.number().map_err(|mismatch| format!("`{name}`: {mismatch}"))?;
    if number.abs() <= 1e6 { Ok(number) } else { Err(format!("`{name}` must not pass 1,000,000").into()) }
}

/// A colour, dash pattern or the like. These are repeated for every line, so none may be long.
fn setting(attributes: &Value, name: &str) -> Option<Rc<str>> {
    attributes.attribute(name).map(Value::shown).filter(|text| text.len() <= 64).map(Rc::from)
}

/// Black is the colour of text, whatever the theme makes that.
fn ink(attributes: &Value, name: &str) -> Option<Rc<str>> {
    setting(attributes, name).filter(|colour| !["black", "#000", "#000000"].contains(&&**colour))
}

pub(super) fn paint(attributes: &Value) -> Option<Paint> {
    setting(attributes, "fill").filter(|colour| &**colour != "none").map(Paint::Colour)
}

pub(super) fn pen(attributes: &Value) -> Pen {
    Pen {
        dashes: setting(attributes, "stroke-dasharray"),
        width: setting(attributes, "stroke-width"),
        colour: ink(attributes, "stroke"),
    }
}

/// A CSS length in pixels.
fn pixels(text: &str, size: f64) -> Option<f64> {
    let units =
        [("%", size / 100.0), ("em", size), ("ex", size / 2.0), ("pt", 4.0 / 3.0), ("px", 1.0), ("", 1.0)];
    let (number, unit) = units.iter().find_map(|(name, unit)| Some((text.strip_suffix(name)?, unit)))?;
    Some(number.trim().parse::<f64>().ok()? * unit).filter(|pixels| pixels.abs() <= 1000.0)
}

fn font(attributes: &Value, outer: &Font) -> Font {
    let mut font = outer.clone();
    let get = |name| setting(attributes, name);
    font.scale = get("font-size").and_then(|size| pixels(&size, outer.scale)).unwrap_or(outer.scale).max(1.0);
    font.drop += get("dy").and_then(|drop| pixels(&drop, font.scale)).unwrap_or(0.0);
    font.drop += get("baseline-shift").map_or(0.0, |shift| outer.script(&*shift == "sub").drop - outer.drop);
    get("font-family").inspect(|family| font.set_family(family));
    get("font-weight").inspect(|weight| font.set_weight(weight));
    get("font-style").inspect(|style| font.italic = &**style != "normal");
    get("text-decoration").inspect(|lines| font.set_decoration(lines));
    font.colour = ink(attributes, "fill").or(font.colour);
    font
}

impl Machine<'_> {
    /// One map from `nil`, a map, the keyword of a named one, or a list of these.
    pub fn resolve(&mut self, specification: &Value) -> Outcome {
        let mut pairs = Vec::new();
        self.gather(specification, &mut pairs)?;
        Ok(Value::Map(Items::new(pairs)))
    }

    fn gather(&mut self, specification: &Value, pairs: &mut Vec<Value>) -> Outcome<()> {
        match specification {
            Value::Nil => {}
            Value::Map(map) => {
                self.spend(specification.weight())?;
                pairs.extend_from_slice(&map.values);
            }
            Value::Keyword(name) => {
                let named = self.named.get(&**name).cloned();
                self.gather(&named.ok_or_else(|| format!("no `defattrs` defines `:{name}`"))?, pairs)?;
            }
            Value::List(list) => list.values.iter().try_for_each(|item| self.gather(item, pairs))?,
            _ => return Err(specification.mismatch("attributes").into()),
        }
        Ok(())
    }

    /// What `(text words attributes & more)` gives.
    pub fn text(&mut self, words: &Value, specification: &Value, more: &[Value]) -> Outcome {
        let attributes = self.resolve(specification)?;
        let font = font(&attributes, &Font { scale: DEFAULT_SIZE, ..Font::default() });
        let mut label = Label::styled(&words.shown(), &font);
        self.append(&mut label, more, &font)?;
        let mode = setting(&attributes, "writing-mode");
        let is_upright = mode.is_some_and(|mode| mode.starts_with("vertical") || mode.starts_with("tb"));
        Ok(Value::Label(Rc::new(label), if is_upright { 90.0 } else { 0.0 }))
    }

    /// A list is a run of its own: attributes, then more content.
    fn append(&mut self, label: &mut Label, content: &[Value], outer: &Font) -> Outcome<()> {
        for item in content {
            if let Value::List(list) = item
                && let Some((specification, inner)) = list.values.split_first()
            {
                let font = font(&self.resolve(specification)?, outer);
                self.append(label, inner, &font)?;
            } else {
                label.push(&item.shown(), outer);
            }
        }
        Ok(())
    }

    pub fn hex_text(&mut self, number: f64, digits: f64, specification: &Value) -> Outcome {
        self.text(
            &Value::text(&hex(number, digits)),
            &Value::list([keyword("hex"), specification.clone()]),
            &[],
        )
    }

    /// The label of a box that spans so many columns.
    pub fn box_label(&mut self, label: &Value, span: f64) -> Outcome {
        match label {
            Value::Nil | Value::Label(..) => Ok(label.clone()),
            Value::Text(_) => self.text(label, &keyword("plain"), &[]),
            Value::Number(number) => self.hex_text(*number, span * 2.0, &Value::Nil),
            Value::Bool(bit) => self.hex_text(u8::from(*bit).into(), 1.0, &Value::Nil),
            _ if label.is_function() || matches!(label, Value::List(_)) => {
                Err(Stop::Unsupported("labels made of raw SVG".into()))
            }
            _ => Err(label.mismatch("a label").into()),
        }
    }
}
