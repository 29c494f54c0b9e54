//! `cascade`: front matter that a page, or the site's settings, passes down to the pages below.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::glob::{Glob, Globs};
use super::{Page, field, items};
use crate::hugo::keys::FRONT_MATTER;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_model::front_matter::FrontMatter;

/// Keys that only Hugo's templates read. Many sites pass down nothing else, and their pages need no change.
const UNUSED: &[&str] = &["type", "layout", "menu", "menus"];

#[derive(Default)]
pub struct Cascade(Vec<Rule>);

struct Rule {
    target: Target,
    /// Parameters stand among the other keys, where Hugo reads them too.
    values: Map<String, Value>,
}

/// The pages that a rule is for.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    path: Option<Glob>,
    kind: Option<Glob>,
    lang: Option<Globs>,
    environment: Option<Glob>,
}

impl Target {
    /// Hugo's table as ours, in which `lang` is the list that it may have under `sites`.
    pub fn simplified(written: Option<&Value>) -> Value {
        let Some(written) = written else { return Map::new().into() };
        let of_sites = ["sites", "matrix", "languages"].into_iter().try_fold(written, field);
        let languages = of_sites.into_iter().chain(field(written, "lang")).flat_map(items).cloned();
        let languages = Some(Vec::from_iter(languages)).filter(|all| !all.is_empty());
        let globs = ["path", "kind", "environment"].map(|key| (key, field(written, key).cloned()));
        let all = globs.into_iter().chain([("lang", languages.map(Value::Array))]);
        all.filter_map(|(key, value)| Some((key, value.filter(|value| value != "")?))).collect()
    }

    pub(super) fn matches(&self, page: &Page) -> bool {
        let is_match = |glob: &Option<Glob>, text| glob.as_ref().is_none_or(|glob| glob.matches(text));
        let path = format!("/{}", page.key());
        is_match(&self.path, &path)
            && is_match(&self.kind, page.kind.name())
            && is_match(&self.environment, "production")
            && self.lang.as_ref().is_none_or(|globs| globs.takes(&page.rules.language))
    }
}

impl Cascade {
    /// Reads one table or a list of them.
    pub fn read(written: &Value) -> Result<Cascade, String> {
        let mut rules = Vec::new();
        for table in items(written) {
            let keys = table.as_object().ok_or("a cascade must be a table, or a list of tables")?;
            let parameters = field(table, "params").and_then(Value::as_object).into_iter().flatten();
            let values =
                keys.iter().chain(parameters).map(|(key, value)| (key.to_lowercase(), value.clone()));
            let mut values: Map<String, Value> = values.collect();
            let target = Target::simplified(values.remove("target").or(values.remove("_target")).as_ref());
            let target = serde_json::from_value(target).map_err(|error| error.to_string())?;
            values.retain(|key, _| key != "params" && !UNUSED.contains(&&**key));
            rules.extend((!values.is_empty()).then_some(Rule { target, values }));
        }
        Ok(Cascade(rules))
    }

    /// Adds what it gives `page` to `values`, where what is there already wins. A rule that names no language is
    /// for the `language` of the page that has it.
    pub fn pass_to(&self, page: &Page, language: &str, values: &mut Map<String, Value>) {
        let is_own = page.rules.language == language;
        let applies = |rule: &&Rule| (is_own || rule.target.lang.is_some()) && rule.target.matches(page);
        for (key, value) in self.0.iter().filter(applies).flat_map(|rule| &rule.values) {
            values.entry(key).or_insert_with(|| value.clone());
        }
    }
}

/// The source with front matter that also has those of `values` that it lacked, if it lacked any.
pub fn with_values(source: &Span, front: &FrontMatter, mut values: Map<String, Value>) -> Option<Expanded> {
    for (key, own) in &front.meta.values {
        values.remove(&key.to_lowercase());
        // A parameter of the page hides a parameter that is passed down, but not a key that Hugo acts on.
        let parameters = own.as_object().filter(|_| key.eq_ignore_ascii_case("params")).into_iter().flatten();
        for (name, _) in parameters.filter(|(name, _)| FRONT_MATTER.class_of(name).is_none()) {
            values.remove(&name.to_lowercase());
        }
    }
    if values.is_empty() || front.is_malformed {
        return None;
    }
    // JSON is YAML too.
    let line = |(key, value): (&String, &Value)| format!("{}: {value}\n", Value::from(&**key));
    let lines: String = front.meta.values.iter().chain(&values).map(line).collect();
    let mut text = Expanded::default();
    text.push_generated(&format!("---\n{lines}---\n"), &source.slice(0..0));
    text.push_source(&front.rest);
    Some(text)
}
