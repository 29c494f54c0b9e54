//! The values of a bytefield program.

use std::rc::Rc;

use crate::diagram::label::Label;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(Rc<str>),
    Keyword(Rc<str>),
    List(Rc<Items>),
    Set(Rc<Items>),
    /// Keys and values in turn. Of two equal keys the last counts.
    Map(Rc<Items>),
    /// What `text` makes: a label in pixels, and the angle that it is turned by.
    Label(Rc<Label>, f64),
    Builtin(Rc<str>),
    /// An index into the machine's closures.
    Closure(usize),
}

/// A collection, with the measures that keep a program within its limits.
#[derive(Debug, PartialEq)]
pub(super) struct Items {
    pub values: Vec<Value>,
    depth: usize,
    weight: usize,
}

impl Items {
    pub fn new(values: Vec<Value>) -> Rc<Self> {
        let depth = 1 + values.iter().map(Value::depth).max().unwrap_or(0);
        let weight = values.iter().map(Value::weight).fold(1, usize::saturating_add);
        Rc::new(Self { values, depth, weight })
    }
}

impl Value {
    pub fn text(text: &str) -> Self {
        Value::Text(text.into())
    }

    pub fn list(values: impl IntoIterator<Item = Value>) -> Self {
        Value::List(Items::new(values.into_iter().collect()))
    }

    pub fn map<const N: usize>(pairs: [(&str, Value); N]) -> Self {
        Value::Map(Items::new(
            pairs.into_iter().flat_map(|(key, value)| [Value::Keyword(key.into()), value]).collect(),
        ))
    }

    fn items(&self) -> Option<&Items> {
        if let Value::List(items) | Value::Set(items) | Value::Map(items) = self { Some(items) } else { None }
    }

    pub fn depth(&self) -> usize {
        self.items().map_or(0, |items| items.depth)
    }

    /// The work of visiting all of it, with shared parts counted each time.
    pub fn weight(&self) -> usize {
        match self {
            Value::Text(text) => 1 + text.len(),
            Value::Keyword(name) => 1 + name.len() / 16,
            Value::Label(label, _) => label.runs.iter().map(|(text, _)| 1 + text.len()).sum::<usize>() + 1,
            _ => self.items().map_or(1, |items| items.weight),
        }
    }

    pub fn is_true(&self) -> bool {
        !matches!(self, Value::Nil | Value::Bool(false))
    }

    pub fn is_function(&self) -> bool {
        matches!(self, Value::Builtin(_) | Value::Closure(_))
    }

    /// What a map, set or list holds under a key.
    pub fn get(&self, key: &Value) -> Option<&Value> {
        match (self, key) {
            (Value::Map(map), _) => {
                map.values.rchunks_exact(2).find(|pair| pair[0] == *key).map(|pair| &pair[1])
            }
            (Value::Set(set), _) => set.values.iter().find(|value| *value == key),
            (Value::List(list), Value::Number(index)) if *index >= 0.0 => list.values.get(*index as usize),
            _ => None,
        }
    }

    /// What a map holds under a keyword, unless that is `nil`.
    pub fn attribute(&self, name: &str) -> Option<&Value> {
        let Value::Map(map) = self else { return None };
        let pair = map
            .values
            .rchunks_exact(2)
            .find(|pair| matches!(&pair[0], Value::Keyword(key) if **key == *name));
        pair.map(|pair| &pair[1]).filter(|value| **value != Value::Nil)
    }

    pub fn number(&self) -> Result<f64, String> {
        if let Value::Number(number) = self { Ok(*number) } else { Err(self.mismatch("a number")) }
    }

    pub fn elements(&self) -> Result<Vec<Value>, String> {
        match self {
            Value::Nil => Ok(Vec::new()),
            Value::List(items) | Value::Set(items) => Ok(items.values.clone()),
            Value::Map(items) => Ok(items.values.chunks(2).map(|pair| Value::list(pair.to_vec())).collect()),
            Value::Text(text) => Ok(text.chars().map(|c| Value::text(&c.to_string())).collect()),
            _ => Err(self.mismatch("a list")),
        }
    }

    /// The value as Clojure's `str` shows it.
    pub fn shown(&self) -> String {
        match self {
            Value::Nil | Value::Builtin(_) | Value::Closure(_) => String::new(),
            Value::Bool(value) => value.to_string(),
            Value::Number(number) if *number != 0.0 && !(1e-6..1e21).contains(&number.abs()) => {
                format!("{number:e}")
            }
            Value::Number(number) => number.to_string(),
            Value::Text(text) => text.to_string(),
            Value::Keyword(name) => format!(":{name}"),
            Value::Label(label, _) => label.text(),
            Value::List(items) | Value::Set(items) | Value::Map(items) => {
                format!("[{}]", items.values.iter().map(Value::shown).collect::<Vec<_>>().join(" "))
            }
        }
    }

    pub fn mismatch(&self, expected: &str) -> String {
        let found = match self {
            Value::Nil => "`nil`",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::Text(_) => "a string",
            Value::Keyword(_) => "a keyword",
            Value::List(_) => "a list",
            Value::Set(_) => "a set",
            Value::Map(_) => "a map",
            Value::Label(..) => "a label",
            Value::Builtin(_) | Value::Closure(_) => "a function",
        };
        format!("expected {expected}, found {found}")
    }
}
