//! Tables of every key that a generator documents, so that none is passed over in silence.

use crate::Import;
use bindery_base::diagnostic::{Code, Diagnostic, Span, did_you_mean};
use bindery_base::tree::{Node, Pair, Value};
use bindery_model::Document;

/// What Bindery does with a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    /// It has the owner's effect.
    Read,
    /// It changes only the theme or the tool's own running, so nothing is said.
    Looks,
    /// It changes the content and is not supported. A warning names it and this consequence.
    Content(&'static str),
    /// It changes what is published and is not supported. An error names it and this key of `site.toml`, which
    /// settles it.
    Publication(&'static str),
}

/// Each class with its keys, which have white space between them.
///
/// `a.b` is the key `b` of the table `a`, or of each table in the list `a`, and `*` stands for any one key. A key
/// covers those below it that the table does not name. `a=x` says that the value `x` changes nothing; without it,
/// `false` and an empty value change nothing.
pub struct Keys(pub &'static [(Class, &'static str)]);

/// A key of the table, with the parts that are still to be matched.
#[derive(Clone, Copy)]
struct Row {
    class: Class,
    rest: &'static str,
    harmless: Option<&'static str>,
}

/// A key that is set and that Bindery does not follow, by its whole name.
enum Finding<'a> {
    Unknown { name: String, pair: &'a Pair, known: Vec<&'static str> },
    Unsupported { name: String, pair: &'a Pair, class: Class },
}

impl Keys {
    /// Reports each of the `settings` that is unknown or not supported. An error stops the run.
    pub fn check(&self, import: &mut Import, settings: &Node) -> Result<(), Diagnostic> {
        for finding in self.findings(settings) {
            match finding {
                Finding::Unknown { name, pair, known } => {
                    let message = format!("the key `{name}` is unknown, so it is ignored");
                    let warning =
                        Diagnostic::new(Code::Unsupported, pair.key_span.clone(), message).about(name);
                    import.diagnostics.push(warning.with_help(did_you_mean(&pair.key, known)));
                }
                Finding::Unsupported { name, pair, class: Class::Publication(key) } => {
                    import.require(key, &pair.key_span, undecided(&name))?
                }
                Finding::Unsupported { name, pair, class } => {
                    import.diagnostics.extend(unsupported(&name, &pair.key_span, class))
                }
            }
        }
        Ok(())
    }

    /// Reports each key of a page's front matter that is not supported, and says whether the page may be published.
    /// A key that is unknown there is the site's own.
    pub fn check_front_matter(&self, document: &mut Document, source: &Span) -> bool {
        let values = Node::from_json(document.meta.values.clone().into(), source);
        let mut is_decided = true;
        for finding in self.findings(&values) {
            let Finding::Unsupported { name, pair, class } = finding else { continue };
            let start = source.text().find(&pair.key).unwrap_or(0);
            document.diagnostics.extend(unsupported(
                &name,
                &source.slice(start..start + pair.key.len()),
                class,
            ));
            is_decided &= !matches!(class, Class::Publication(_));
        }
        is_decided
    }

    /// The class of a key, if the table has it.
    pub fn class_of(&self, name: &str) -> Option<Class> {
        let (mut rows, mut class) = (self.rows(), None);
        for part in name.split('.') {
            rows = below(&rows, part);
            class = rows.iter().find(|row| row.rest.is_empty()).map(|row| row.class).or(class);
        }
        class
    }

    fn rows(&self) -> Vec<Row> {
        let row = |class, key: &'static str| match key.split_once('=') {
            Some((rest, harmless)) => Row { class, rest, harmless: Some(harmless) },
            None => Row { class, rest: key, harmless: None },
        };
        self.0
            .iter()
            .flat_map(|&(class, keys)| keys.split_whitespace().map(move |key| row(class, key)))
            .collect()
    }

    fn findings<'a>(&self, settings: &'a Node) -> Vec<Finding<'a>> {
        let mut findings = Vec::new();
        visit(settings, "", &self.rows(), false, &mut findings);
        findings
    }
}

/// The rows that go on with `part`, without it. Those that name it come before those with a `*`.
fn below(rows: &[Row], part: &str) -> Vec<Row> {
    let starting = |wanted| {
        rows.iter().filter_map(move |row| {
            let (first, rest) = row.rest.split_once('.').unwrap_or((row.rest, ""));
            first.eq_ignore_ascii_case(wanted).then_some(Row { rest, ..*row })
        })
    };
    starting(part).chain(starting("*")).collect()
}

/// `is_covered` says that a key above `table` is in the table, so that none below it is unknown.
fn visit<'a>(table: &'a Node, prefix: &str, rows: &[Row], is_covered: bool, findings: &mut Vec<Finding<'a>>) {
    for pair in table.items().iter().flat_map(|item| item.entries().unwrap_or(&[])) {
        let (name, inner) = (format!("{prefix}{}", pair.key), below(rows, &pair.key));
        let own = inner.iter().find(|row| row.rest.is_empty());
        match own {
            None if inner.is_empty() && !is_covered => {
                let known = rows.iter().filter_map(|row| row.rest.split('.').next()).collect();
                findings.push(Finding::Unknown { name, pair, known });
            }
            Some(&Row { class: class @ (Class::Content(_) | Class::Publication(_)), harmless, .. }) => {
                findings.extend(has_effect(&pair.node, harmless).then_some(Finding::Unsupported {
                    name,
                    pair,
                    class,
                }));
            }
            _ if inner.iter().all(|row| row.rest.is_empty()) => {}
            _ => visit(&pair.node, &format!("{name}."), &inner, is_covered || own.is_some(), findings),
        }
    }
}

fn has_effect(node: &Node, harmless: Option<&str>) -> bool {
    match &node.value {
        Value::Null => node.tag.is_some(),
        Value::Text(text) | Value::Literal(text) => {
            !text.is_empty() && !text.eq_ignore_ascii_case(harmless.unwrap_or("false"))
        }
        Value::List(items) => !items.is_empty(),
        Value::Table(pairs) => !pairs.is_empty(),
    }
}

fn undecided(name: &str) -> String {
    format!("`{name}` decides what is published, and is not supported")
}

fn unsupported(name: &str, at: &Span, class: Class) -> Option<Diagnostic> {
    let diagnostic = match class {
        Class::Read | Class::Looks => return None,
        Class::Content(effect) => {
            Diagnostic::new(Code::Unsupported, at.clone(), format!("`{name}` is not supported, so {effect}"))
        }
        Class::Publication(key) => Diagnostic::new(Code::UndecidedPublication, at.clone(), undecided(name))
            .with_help(format!("remove the key, or add the page to `{key}` in site.toml")),
    };
    Some(diagnostic.about(name))
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::SourceFile;
    use bindery_base::tree;

    const KEYS: Keys = Keys(&[
        (Class::Read, "title mounts.source params"),
        (Class::Looks, "theme.*.colour"),
        (Class::Content("words differ"), "wrap=auto params.smart"),
        (Class::Publication("exclude"), "mounts.files"),
    ]);

    fn found(toml: &str) -> Vec<String> {
        let settings = tree::parse(&SourceFile::new("/a.toml", toml)).unwrap();
        let shown = |finding| match finding {
            Finding::Unknown { name, .. } => format!("? {name}"),
            Finding::Unsupported { name, .. } => name,
        };
        KEYS.findings(&settings).into_iter().map(shown).collect()
    }

    #[test]
    fn only_keys_that_are_unknown_or_have_an_unsupported_effect_are_found() {
        assert!(
            found("Title = 'a'\nwrap = 'auto'\nparams = {own = 1, smart = false}\ntheme.a.colour = 1")
                .is_empty()
        );
        assert_eq!(
            found(
                "titel = 1\nwrap = false\nparams.smart = true\nmounts = [{source = 'a'}, {files = ['b'], x = 1}]"
            ),
            ["? titel", "wrap", "params.smart", "mounts.files", "? mounts.x"]
        );
        assert_eq!(
            ["params.own", "theme.a.colour", "theme.a"].map(|key| KEYS.class_of(key)),
            [Some(Class::Read), Some(Class::Looks), None]
        );
    }
}
