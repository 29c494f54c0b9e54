//! `permalinks`: patterns such as `/:section/:year/:slug/`, by section.

use std::sync::LazyLock;

use globset::{GlobBuilder, GlobMatcher};
use regex::{Captures, Regex};

use crate::Import;
use crate::publishing::{Day, text};
use bindery_base::diagnostic::Diagnostic;
use bindery_base::tree::{Node, Value};
use bindery_model::Meta;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r":(\w+)(?:\[(.*?)\])?").expect("a valid pattern"));

pub struct Permalinks(Vec<Rule>);

struct Rule {
    /// Holds some of `page`, `section`, `taxonomy` and `term`; `None` for all.
    kind: Option<String>,
    /// Of the page's path, with a `/` in front.
    paths: GlobMatcher,
    pattern: String,
}

/// What the tokens of a pattern stand for.
pub struct Page<'a> {
    /// The folders above a page, or down to a section.
    pub sections: Vec<&'a str>,
    /// The name of its file, or of the folder that it stands for.
    pub name: &'a str,
    pub is_section: bool,
    pub meta: &'a Meta,
}

impl Permalinks {
    pub fn read(import: &mut Import, settings: &Node) -> Result<Permalinks, Diagnostic> {
        let mut rules = Permalinks(Vec::new());
        match settings.get("permalinks").map(|node| &node.value) {
            Some(Value::List(items)) => {
                for (item, pattern) in items.iter().filter_map(|item| Some((item, item.get("pattern")?))) {
                    rules.add(
                        import,
                        item.text_at("target.kind")?,
                        item.text_at("target.path")?.unwrap_or("**"),
                        pattern,
                    )?;
                }
            }
            _ => {
                for entry in settings.entries_at("permalinks")? {
                    let (kind, sections) = match &entry.node.value {
                        Value::Table(sections) => (&*entry.key, &sections[..]),
                        _ => ("page term", std::slice::from_ref(entry)),
                    };
                    for section in sections {
                        let name = globset::escape(section.key.trim_matches('/'));
                        let paths =
                            if name.is_empty() { "/*".to_owned() } else { format!("{{/{name},/{name}/**}}") };
                        rules.add(import, Some(kind), &paths, &section.node)?;
                    }
                }
            }
        }
        Ok(rules)
    }

    fn add(
        &mut self,
        import: &mut Import,
        kind: Option<&str>,
        paths: &str,
        pattern: &Node,
    ) -> Result<(), Diagnostic> {
        let blank = Page { sections: Vec::new(), name: "", is_section: false, meta: &Meta::default() };
        if let Some(token) = TOKEN.captures_iter(pattern.text()?).find(|token| blank.token(token).is_none()) {
            import.warn(
                &pattern.span,
                format!("`{}` is not supported in a permalink, so this pattern is ignored", &token[0]),
            );
            return Ok(());
        }
        let paths = GlobBuilder::new(paths).literal_separator(true).case_insensitive(true).build();
        let paths = paths.map_err(|error| pattern.fault(error.to_string()))?.compile_matcher();
        self.0.push(Rule { kind: kind.map(String::from), paths, pattern: pattern.text()?.to_owned() });
        Ok(())
    }

    /// The path that the first pattern for the page gives it.
    pub fn path_of(&self, page: &Page, kind: &str) -> Option<String> {
        let last = (!page.is_section).then_some(&page.name);
        let path: String = page.sections.iter().chain(last).flat_map(|name| ["/", name]).collect();
        let applies = |rule: &&Rule| {
            rule.kind.as_ref().is_none_or(|own| own.contains(kind)) && rule.paths.is_match(&path)
        };
        self.0.iter().find(applies).map(|rule| page.expand(&rule.pattern))
    }
}

impl Page<'_> {
    pub fn expand(&self, pattern: &str) -> String {
        TOKEN
            .replace_all(pattern, |token: &Captures| self.token(token).unwrap_or_else(|| token[0].to_owned()))
            .into_owned()
    }

    fn token(&self, token: &Captures) -> Option<String> {
        let date =
            ["date", "publishDate", "lastmod"].into_iter().find_map(|key| Day::parse(&text(self.meta, key)?));
        let day = date.or(Day::parse(self.name)).unwrap_or(Day { year: 1, month: 1, day: 1 });
        let (slug, title) = (text(self.meta, "slug"), self.meta.title.clone().unwrap_or_default());
        Some(match &token[1] {
            "year" => day.year.to_string(),
            "2006" => format!("{:04}", day.year),
            "06" => format!("{:02}", day.year % 100),
            "month" | "01" => format!("{:02}", day.month),
            "1" => day.month.to_string(),
            "monthname" | "January" => day.month_name().to_owned(),
            "day" | "02" => format!("{:02}", day.day),
            "2" => day.day.to_string(),
            "section" => self.sections.first().copied().unwrap_or("").to_owned(),
            "sections" => slice(&self.sections, token.get(2).map_or(":", |range| range.as_str()))?.join("/"),
            "title" => title,
            "slug" => slug.unwrap_or(title),
            "filename" if self.is_section => String::new(),
            "filename" | "contentbasename" => self.name.to_owned(),
            "slugorfilename" | "slugorcontentbasename" => slug.unwrap_or(self.name.to_owned()),
            _ => return None,
        })
    }
}

/// Follows `1`, `1:`, `:last` and the like.
fn slice<'a>(sections: &'a [&'a str], range: &str) -> Option<&'a [&'a str]> {
    let index = |text: &str, default: usize| match text.trim() {
        "" => Some(default),
        "last" => Some(sections.len().saturating_sub(1)),
        number => number.parse().ok(),
    };
    let (start, end) = match range.split_once(':') {
        Some((start, end)) => (index(start, 0)?, index(end, sections.len())?),
        None => (index(range, 0)?, index(range, 0)?.saturating_add(1)),
    };
    Some(sections.get(start..end.min(sections.len())).unwrap_or(&[]))
}
