//! The variables of a `conf.py`. As in Python, several names may share one list.

use std::cell::Cell;
use std::collections::BTreeMap;

use bindery_base::diagnostic::Span;
use bindery_base::python::{either, is_unknown, sum, unknown};
use bindery_base::tree::{Node, Pair, Value};

/// How many bytes of values may be copied, since `a = a + a` doubles one with each line. Past that they are unknown.
const MOST_COPIED: usize = 4 << 20;

#[derive(Clone, Copy)]
pub struct Variable<'a> {
    pub name: &'a str,
    /// A function changes it, which may be called at any time.
    pub is_late: bool,
}

#[derive(Default)]
pub struct Variables {
    /// Each name's place in `values`.
    slots: BTreeMap<String, usize>,
    /// The first is Sphinx's tags.
    values: Vec<Node>,
    /// What functions may add to each variable.
    late: BTreeMap<String, Node>,
    copied: Cell<usize>,
}

impl Variables {
    pub fn with_tags(tags: Node) -> Self {
        Variables { slots: [("tags".into(), 0)].into(), values: vec![tags], ..Variables::default() }
    }

    pub fn slot(&self, name: &str) -> Option<usize> {
        self.slots.get(name).copied()
    }

    pub fn is_list(&self, name: &str) -> bool {
        self.slot(name).is_some_and(|slot| matches!(self.values[slot].value, Value::List(_)))
    }

    /// Keeps a value, and returns its slot.
    pub fn store(&mut self, value: Node) -> usize {
        self.values.push(value);
        self.values.len() - 1
    }

    pub fn copy(&self, name: &str) -> Option<Node> {
        let value = self.copy_slot(self.slot(name)?)?;
        Some(match self.late.get(name) {
            Some(added) => extended(value, self.copy_of(added)?),
            None => value,
        })
    }

    pub fn copy_slot(&self, slot: usize) -> Option<Node> {
        self.copy_of(&self.values[slot])
    }

    fn copy_of(&self, node: &Node) -> Option<Node> {
        (self.copied.get() < MOST_COPIED).then(|| {
            self.copied.set(self.copied.get() + weight(node));
            node.clone()
        })
    }

    pub fn bind(&mut self, name: &str, slot: usize) {
        self.slots.insert(name.to_owned(), slot);
    }

    /// Gives a name the value in `slot`, if the statement at `at` runs.
    pub fn bind_possibly(&mut self, name: &str, slot: usize, at: &Span) {
        let copy = |slot| self.copy_slot(slot).unwrap_or_else(|| unknown(at));
        let old = self.slot(name).map_or(Node::new(Value::Null, at.clone()), copy);
        self.replace(name, either(old, copy(slot), at));
    }

    /// A list or table changes for every name that shares it.
    fn replace(&mut self, name: &str, value: Node) {
        match self.slot(name).map(|slot| &mut self.values[slot]) {
            Some(shared @ Node { value: Value::List(_) | Value::Table(_), .. }) => *shared = value,
            _ => {
                let slot = self.store(value);
                self.bind(name, slot);
            }
        }
    }

    /// Adds the items of a list or table, or a text. What is unknown may also take items away.
    pub fn add(&mut self, Variable { name, is_late }: Variable, added: Node) {
        if is_late {
            let all = match self.late.remove(name) {
                Some(earlier) if is_unknown(&earlier) => earlier,
                Some(earlier) if !is_unknown(&added) => sum(earlier, added),
                _ => added,
            };
            self.late.insert(name.to_owned(), all);
        } else if let Some(slot) = self.slot(name)
            && let (Value::List(items), Value::List(more)) = (&mut self.values[slot].value, &added.value)
        {
            items.extend_from_slice(more);
        } else {
            let old = self.slot(name).and_then(|slot| self.copy_slot(slot));
            self.replace(name, extended(old.unwrap_or_else(|| unknown(&added.span)), added));
        }
    }

    /// Takes the first item with this text out of a list.
    pub fn remove(&mut self, name: &str, text: &str, at: &Span) {
        let mut list = self.slot(name).and_then(|slot| self.copy_slot(slot)).unwrap_or_else(|| unknown(at));
        if let Value::List(items) = &mut list.value
            && let Some(place) = items.iter().position(|item| item.text().ok() == Some(text))
        {
            items.remove(place);
        }
        self.replace(name, list);
    }

    /// The table of all variables, once the module and its functions have run.
    pub fn finish(mut self, at: &Span) -> Node {
        self.bind("tags", 0);
        for (name, added) in std::mem::take(&mut self.late) {
            if self.slot(&name).is_none() {
                self.replace(&name, added);
            } else {
                self.add(Variable { name: &name, is_late: false }, added);
            }
        }
        self.copied.set(0);
        let mut uses = vec![0; self.values.len()];
        self.slots.values().for_each(|&slot| uses[slot] += 1);
        // Sphinx's settings have no capitals.
        let names = self.slots.iter().filter(|(name, _)| !name.contains(char::is_uppercase));
        let pair = |(name, &slot): (&String, &usize)| {
            let value = &self.values[slot];
            let node = if uses[slot] == 1 { Some(value.clone()) } else { self.copy_of(value) };
            let node = node.unwrap_or_else(|| unknown(&value.span));
            Pair { key: name.clone(), key_span: value.span.clone(), node }
        };
        Node::new(Value::Table(names.map(pair).collect()), at.clone())
    }
}

fn extended(old: Node, added: Node) -> Node {
    let at = added.span.clone();
    match old.value {
        Value::List(_) if is_unknown(&added) => either(old, added, &at),
        _ => sum(old, added),
    }
}

/// About how many bytes a value takes. Depth counts twice, so that `a = [a]` cannot nest without end.
fn weight(node: &Node) -> usize {
    size_of::<Node>()
        + match &node.value {
            Value::Null => 0,
            Value::Text(text) | Value::Literal(text) => text.len(),
            Value::List(items) => 2 * items.iter().map(weight).sum::<usize>().min(MOST_COPIED),
            Value::Table(pairs) => {
                2 * pairs.iter().map(|pair| weight(&pair.node)).sum::<usize>().min(MOST_COPIED)
            }
        }
}
