//! The records that `llvm-tblgen --dump-json` writes. A field that is absent or unset reads as empty.

use std::path::PathBuf;

use serde_json::{Map, Value};

use bindery_base::html::squeeze;

/// How far wrappers such as `OptionalAttr<…>` and lists of traits are followed. A dump may hold a cycle.
pub const MOST_WRAPPERS: usize = 32;

pub struct Dump {
    pub records: Map<String, Value>,
    /// The JSON or `.td` file that `site.toml` names.
    pub path: PathBuf,
    /// The `.td` files that were read; none for a stored dump.
    pub files: Vec<PathBuf>,
}

impl Dump {
    pub fn is_whole(&self) -> bool {
        self.records.get("!instanceof").is_some_and(Value::is_object)
    }

    /// The records that derive from a class.
    pub fn instances<'a>(&'a self, class: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let names = self.records.get("!instanceof").and_then(|classes| classes[class].as_array());
        names.into_iter().flatten().filter_map(|name| self.record(name))
    }

    fn record(&self, name: &Value) -> Option<Record<'_>> {
        let (name, fields) = self.records.get_key_value(name.as_str()?)?;
        Some(Record { dump: self, name, fields })
    }
}

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub dump: &'a Dump,
    pub name: &'a str,
    fields: &'a Value,
}

/// One argument of a DAG such as `(ins I32:$lhs, "int":$n)`.
pub struct Argument<'a> {
    pub name: &'a str,
    pub record: Option<Record<'a>>,
    /// The argument's value, when that is a string.
    pub text: &'a str,
}

impl<'a> Record<'a> {
    pub fn raw(&self, field: &str) -> &'a str {
        self.fields[field].as_str().unwrap_or("")
    }

    /// A field's string, on one line.
    pub fn text(&self, field: &str) -> String {
        squeeze(self.raw(field))
    }

    pub fn strings(&self, field: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.fields[field].as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    pub fn number(&self, field: &str) -> usize {
        self.fields[field].as_u64().unwrap_or(0) as usize
    }

    pub fn is_set(&self, field: &str) -> bool {
        self.fields[field] == 1 || self.fields[field] == true
    }

    pub fn is(&self, class: &str) -> bool {
        self.fields["!superclasses"]
            .as_array()
            .is_some_and(|classes| classes.iter().any(|name| name == class))
    }

    /// The names of the fields that hold records.
    pub fn field_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let fields = self.fields.as_object().into_iter().flatten();
        fields.filter(|(_, value)| value.get("def").is_some()).map(|(name, _)| name.as_str())
    }

    pub fn record(&self, field: &str) -> Option<Record<'a>> {
        self.dump.record(&self.fields[field]["def"])
    }

    pub fn records(&self, field: &str) -> impl Iterator<Item = Record<'a>> + use<'a> {
        let dump = self.dump;
        self.fields[field].as_array().into_iter().flatten().filter_map(|value| dump.record(&value["def"]))
    }

    pub fn arguments(&self, field: &str) -> Vec<Argument<'a>> {
        let argument = |pair: &'a Value| Argument {
            name: pair[1].as_str().unwrap_or(""),
            record: self.dump.record(&pair[0]["def"]),
            text: pair[0].as_str().unwrap_or(""),
        };
        self.fields[field]["args"].as_array().into_iter().flatten().map(argument).collect()
    }

    /// The name of the file that defines it, and the line. Older versions of the tool do not tell.
    pub fn place(&self) -> Option<(&'a str, usize)> {
        let (file, line) = self.fields["!locs"][0].as_str()?.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    }

    /// This constraint, then what it wraps, and so on.
    pub fn unwrapped(self) -> impl Iterator<Item = Record<'a>> + Clone {
        let inner = |outer: &Record<'a>| {
            ["constraint", "baseAttr", "baseType", "baseProperty"]
                .iter()
                .find_map(|field| outer.record(field))
        };
        std::iter::successors(Some(self), inner).take(MOST_WRAPPERS)
    }

    /// The reason given to `Deprecated<…>` or `CppDeprecated<…>`.
    pub fn deprecation(&self) -> Option<&'a str> {
        ["odsDeprecated", "odsCppDeprecated"].iter().find_map(|field| self.fields[*field].as_str())
    }
}
