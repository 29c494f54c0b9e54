//! `cascade`: front matter that a section, or the site's settings, passes down to the pages below.

use globset::{GlobBuilder, GlobMatcher};
use serde_json::{Map, Value};

use crate::publishing::value;
use bindery_base::diagnostic::Span;
use bindery_base::source::Expanded;
use bindery_model::front_matter;

/// Keys that only Hugo's templates read. Many sites pass down nothing else, and their pages need no change.
const UNUSED: &[&str] =
    &["type", "layout", "outputs", "menu", "menus", "sitemap", "target", "_target", "params"];
/// A parameter with one of these names is not that key of the front matter.
const RESERVED: &[&str] =
    &["title", "description", "url", "slug", "aliases", "weight", "draft", "date", "scope"];
const FILTERS: [&str; 4] = ["path", "kind", "lang", "environment"];

pub struct Rule {
    /// In the order of [`FILTERS`].
    filters: Vec<Option<GlobMatcher>>,
    /// Parameters stand among the other keys, where Hugo reads them too.
    values: Map<String, Value>,
}

/// Reads the value of `cascade`, which is one table or a list of them.
pub fn rules(cascade: &Value) -> Result<Vec<Rule>, globset::Error> {
    let tables = cascade.as_array().map_or(std::slice::from_ref(cascade), Vec::as_slice);
    let mut rules = Vec::new();
    for table in tables.iter().filter_map(Value::as_object) {
        let target = table.get("target").or(table.get("_target"));
        let filter = |name| {
            let pattern = target?.get(name)?.as_str()?;
            let glob = GlobBuilder::new(pattern).literal_separator(true).case_insensitive(true).build();
            Some(glob.map(|glob| glob.compile_matcher()))
        };
        let filters = FILTERS.into_iter().map(|name| filter(name).transpose()).collect::<Result<_, _>>()?;
        let parameters = table.get("params").and_then(Value::as_object).into_iter().flatten();
        let values = (parameters.filter(|(key, _)| !RESERVED.contains(&&*key.to_lowercase())))
            .chain(table.iter().filter(|(key, _)| !UNUSED.contains(&&*key.to_lowercase())))
            .filter(|(key, _)| key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)))
            .map(|(key, value)| (key.to_lowercase(), value.clone()));
        rules.push(Rule { filters, values: values.collect() });
    }
    rules.retain(|rule| !rule.values.is_empty());
    Ok(rules)
}

/// What `rules` give a page of this path, kind and language. The first rule to set a key wins.
pub fn inherited<'a>(
    rules: impl Iterator<Item = &'a Rule>,
    [path, kind, language]: [&str; 3],
) -> Map<String, Value> {
    let applies = |rule: &&Rule| {
        let mut filters = rule.filters.iter().zip([path, kind, language, "production"]);
        filters.all(|(filter, own)| filter.as_ref().is_none_or(|glob| glob.is_match(own)))
    };
    let mut values = Map::new();
    for (key, value) in rules.filter(applies).flat_map(|rule| &rule.values) {
        values.entry(key).or_insert_with(|| value.clone());
    }
    values
}

/// The source with those of `values` that it lacks at the top of its front matter, in that one's syntax.
pub fn with_values(source: &Span, mut values: Map<String, Value>) -> Option<Expanded> {
    let front = front_matter::split(source);
    let parameters = value(&front.meta, "params").and_then(Value::as_object).into_iter().flatten();
    for (key, _) in front.meta.values.iter().chain(parameters) {
        values.remove(&key.to_lowercase());
    }
    if values.is_empty() || !front.diagnostics.is_empty() {
        return None;
    }
    let lines = |line: &dyn Fn(&str, &Value) -> Option<String>| -> String {
        values.iter().filter_map(|(key, value)| line(key, value)).collect()
    };
    // JSON is YAML too.
    let yaml = |margin: &str| lines(&|key, value| Some(format!("{margin}\"{key}\": {value}\n")));
    let written = &source.text()[..source.text().len() - front.rest.text().len()];
    let (fence, block) = match written.trim_start().split_once('\n') {
        Some((fence, block)) if !fence.starts_with('{') => (fence.trim_end(), block),
        _ => ("", written),
    };
    let (rest, added) = match block.trim_start().strip_prefix('{') {
        Some(rest) => (rest, lines(&|key, value| Some(format!("\"{key}\": {value}, ")))),
        None if fence == "+++" => (
            block,
            lines(&|key, value| Some(format!("\"{key}\" = {}\n", toml::Value::try_from(value).ok()?))),
        ),
        None if fence == "---" => {
            let first = block.lines().find(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
            (block, yaml(first.map_or("", |line| &line[..line.len() - line.trim_start().len()])))
        }
        None => (written, format!("---\n{}---\n", yaml(""))),
    };
    let at = written.len() - rest.len();
    let mut text = Expanded::of(&source.slice(0..at));
    text.push_generated(&added, &source.slice(0..0));
    text.push_source(&source.slice(at..usize::MAX));
    Some(text)
}
