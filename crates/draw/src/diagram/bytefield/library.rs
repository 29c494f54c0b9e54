//! The functions of Clojure, and of bytefield, that compute rather than draw.

use super::machine::{Machine, Outcome, Stop};
use super::value::{Items, Value};

pub(super) const NAMES: &str =
    "+ - * / inc dec min max mod rem quot bit-and bit-or bit-shift-left bit-shift-right
    bit-test < > <= >= = not= not nil? zero? even? odd? int identity str name count list vector vec seq doall
    range repeat reverse concat conj cons first last rest nth take drop get map mapv map-indexed mapcat filter
    apply merge assoc str/split str/join str/upper-case str/lower-case
    char->int number-as-hex number-as-bits";

/// The complaint about a call that fits none of a function's forms.
pub(super) fn wrong_arguments(name: &str, arguments: &[Value]) -> Stop {
    format!("`{name}` cannot take these {} arguments", arguments.len()).into()
}

pub(super) fn hex(number: f64, digits: f64) -> String {
    let sign = if number < 0.0 { "-" } else { "" };
    format!("{sign}{:0width$x}", number.abs() as u128, width = digits.clamp(0.0, 1024.0) as usize)
}

fn numbers(values: &[Value]) -> Result<Vec<f64>, String> {
    values.iter().map(Value::number).collect()
}

fn arithmetic(name: &str, numbers: &[f64]) -> Option<Value> {
    let ordered = |holds: fn(&f64, &f64) -> bool| Some(Value::Bool(numbers.is_sorted_by(holds)));
    let shifted = |value: f64, by: f64| value * by.exp2();
    let number = match (name, numbers) {
        ("+", _) => numbers.iter().fold(0.0, |sum, number| sum + number),
        ("*", _) => numbers.iter().product(),
        ("-", [only]) => 0.0 - only,
        ("-", [first, rest @ ..]) => first - rest.iter().sum::<f64>(),
        ("/", [first, rest @ ..]) if !rest.is_empty() => first / rest.iter().product::<f64>(),
        ("inc", [only]) => only + 1.0,
        ("dec", [only]) => only - 1.0,
        ("int", [only]) => only.trunc(),
        ("min", _) => numbers.iter().copied().reduce(f64::min)?,
        ("max", _) => numbers.iter().copied().reduce(f64::max)?,
        ("mod", [a, b]) => a - b * (a / b).floor(),
        ("rem", [a, b]) => a % b,
        ("quot", [a, b]) => (a / b).trunc(),
        ("bit-and", [a, b]) => (*a as i64 & *b as i64) as f64,
        ("bit-or", [a, b]) => (*a as i64 | *b as i64) as f64,
        ("bit-shift-left", [a, b]) => shifted(*a, *b),
        ("bit-shift-right", [a, b]) => shifted(*a, -b).floor(),
        ("bit-test", [a, b]) => return Some(Value::Bool(shifted(*a, -b).floor() % 2.0 != 0.0)),
        ("zero?", [only]) => return Some(Value::Bool(*only == 0.0)),
        ("even?" | "odd?", [only]) => return Some(Value::Bool((only % 2.0 == 0.0) == (name == "even?"))),
        ("<", _) => return ordered(f64::lt),
        (">", _) => return ordered(f64::gt),
        ("<=", _) => return ordered(f64::le),
        (">=", _) => return ordered(f64::ge),
        _ => return None,
    };
    number.is_finite().then_some(Value::Number(number))
}

impl Machine<'_> {
    pub fn library(&mut self, name: &str, arguments: &[Value]) -> Outcome {
        Ok(match (name, arguments) {
            ("=" | "not=", [first, rest @ ..]) => {
                Value::Bool(rest.iter().all(|other| other == first) == (name == "="))
            }
            ("not", [value]) => Value::Bool(!value.is_true()),
            ("nil?", [value]) => Value::Bool(*value == Value::Nil),
            ("identity" | "doall", [value]) => value.clone(),
            ("get", [map, key, default @ ..]) => {
                map.get(key).or(default.first()).cloned().unwrap_or_default()
            }
            ("merge", _) => self.resolve(&Value::list(arguments.to_vec()))?,
            ("assoc", [Value::Map(map), pairs @ ..]) if pairs.len() % 2 == 0 => {
                Value::Map(Items::new([&map.values, pairs].concat()))
            }
            ("apply", [function, first @ .., last]) => {
                self.call(function, &[first, &last.elements()?].concat())?
            }
            _ if let Some(value) = self.strings(name, arguments)? => value,
            _ if let Some(values) = self.lists(name, arguments)? => Value::list(values),
            _ if let Some(value) = element(name, arguments)? => value,
            _ => arithmetic(name, &numbers(arguments)?).ok_or_else(|| wrong_arguments(name, arguments))?,
        })
    }

    fn strings(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
        let text = match (name, arguments) {
            ("str", _) => arguments.iter().map(Value::shown).collect(),
            ("name", [Value::Keyword(text) | Value::Text(text)]) => text.to_string(),
            ("str/upper-case", [text]) => text.shown().to_uppercase(),
            ("str/lower-case", [text]) => text.shown().to_lowercase(),
            ("str/join", [list] | [_, list]) => {
                let separator = if let [separator, _] = arguments { separator } else { &Value::Nil };
                let parts: Vec<_> = list.elements()?.iter().map(Value::shown).collect();
                self.spend(parts.len().saturating_mul(separator.weight()))?;
                parts.join(&separator.shown())
            }
            ("number-as-hex", [number, digits]) => hex(number.number()?, digits.number()?),
            _ => return Ok(None),
        };
        Ok(Some(Value::text(&text)))
    }

    fn lists(&mut self, name: &str, arguments: &[Value]) -> Outcome<Option<Vec<Value>>> {
        let mut counted = |count: f64| self.spend(count as usize).map(|()| 0..count as usize);
        let values = match (name, arguments) {
            ("list" | "vector", _) => arguments.to_vec(),
            ("vec" | "seq", [list]) => list.elements()?,
            ("range", []) | ("repeat", [_]) => return Err(Stop::Unsupported(format!("an endless `{name}`"))),
            ("range", _) => {
                let (start, end, step) = match numbers(arguments)?[..] {
                    [end] => (0.0, end, 1.0),
                    [start, end] => (start, end, 1.0),
                    [start, end, step] => (start, end, step),
                    _ => return Ok(None),
                };
                counted(((end - start) / step).ceil())?
                    .map(|index| Value::Number(start + index as f64 * step))
                    .collect()
            }
            ("repeat", [count, value]) => counted(count.number()?)?.map(|_| value.clone()).collect(),
            ("number-as-bits", [number, count]) => {
                let number = number.number()? as i128;
                counted(count.number()?)?
                    .rev()
                    .map(|bit| Value::Bool(number >> bit.min(127) & 1 == 1))
                    .collect()
            }
            ("reverse", [list]) => list.elements()?.into_iter().rev().collect(),
            ("rest", [list]) => list.elements()?.into_iter().skip(1).collect(),
            ("take", [count, list]) => list.elements()?.into_iter().take(count.number()? as usize).collect(),
            ("drop", [count, list]) => list.elements()?.into_iter().skip(count.number()? as usize).collect(),
            ("conj", [list @ (Value::List(_) | Value::Nil), more @ ..]) => [&list.elements()?, more].concat(),
            ("cons", [first, list]) => [vec![first.clone()], list.elements()?].concat(),
            ("concat", _) => arguments.iter().map(Value::elements).collect::<Result<Vec<_>, _>>()?.concat(),
            ("str/split", [text, pattern]) => {
                // Compiling a pattern costs as much as many steps, and each search may read all that is left.
                let text = text.shown();
                self.spend(text.len().saturating_pow(2).saturating_add(10_000))?;
                let pattern = regex::RegexBuilder::new(&pattern.shown()).size_limit(1 << 16).build();
                let pattern = pattern.map_err(|_| Stop::Unsupported("this pattern".into()))?;
                pattern.split(&text).map(Value::text).collect()
            }
            ("map" | "mapv" | "map-indexed" | "mapcat" | "filter", [function, lists @ ..])
                if !lists.is_empty() =>
            {
                self.transform(name, function, lists)?
            }
            _ => return Ok(None),
        };
        self.spend(values.len())?;
        Ok(Some(values))
    }

    fn transform(&mut self, name: &str, function: &Value, lists: &[Value]) -> Outcome<Vec<Value>> {
        let lists: Vec<_> = lists.iter().map(Value::elements).collect::<Result<_, _>>()?;
        let mut results = Vec::new();
        for index in 0..lists.iter().map(Vec::len).min().unwrap_or(0) {
            let position = (name == "map-indexed").then_some(Value::Number(index as f64));
            let arguments: Vec<_> =
                position.into_iter().chain(lists.iter().map(|list| list[index].clone())).collect();
            let result = self.call(function, &arguments)?;
            match name {
                "filter" => results.extend(result.is_true().then(|| arguments[0].clone())),
                "mapcat" => results.extend(result.elements()?),
                _ => results.push(result),
            }
        }
        Ok(results)
    }
}

/// The functions that take one thing out of a list or string.
fn element(name: &str, arguments: &[Value]) -> Outcome<Option<Value>> {
    Ok(Some(match (name, arguments) {
        ("count", [list]) => Value::Number(list.elements()?.len() as f64),
        ("first", [list]) => list.elements()?.into_iter().next().unwrap_or_default(),
        ("last", [list]) => list.elements()?.pop().unwrap_or_default(),
        ("nth", [list, index, default @ ..]) => {
            let found = Value::list(list.elements()?).get(index).or(default.first()).cloned();
            found.ok_or_else(|| format!("the list has no element {}", index.shown()))?
        }
        ("char->int", [text]) => Value::Number(text.shown().chars().next().map_or(0, u32::from).into()),
        _ => return Ok(None),
    }))
}
