//! YAML, TOML and JSON front matter.

mod yaml;

use serde_json::Value;

use crate::Meta;
use bindery_base::diagnostic::{Code, Diagnostic, Span};

pub struct FrontMatter {
    pub meta: Meta,
    /// The source after the front matter.
    pub rest: Span,
    pub faults: Vec<Diagnostic>,
}

/// A top-level key.
struct Entry {
    key: String,
    value: Value,
    /// A scalar as it was typed: the title `1.20` is not the number 1.2.
    typed: Option<String>,
    span: Span,
}

/// Takes the front matter, if any, off the start of a source.
pub fn split(source: &Span) -> FrontMatter {
    let mut front = FrontMatter { meta: Meta::default(), rest: source.clone(), faults: Vec::new() };
    let text = source.text();
    if let Some((length, entries)) = json_object(source) {
        front.faults.extend(entries.into_iter().filter_map(|entry| take(entry, &mut front.meta).err()));
        front.rest = source.slice(length..text.len());
        return front;
    }
    let mut lines = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len()..*at, line.trim_end()))
    });
    let Some((opening, fence @ ("---" | "+++"))) = lines.find(|(_, line)| !line.is_empty()) else {
        return front;
    };
    let is_yaml = fence == "---";
    // Without a key on top, `---` is a rule.
    let announced = starts_with_key(&text[opening.end..], if is_yaml { ':' } else { '=' });
    let Some((closing, _)) = lines.find(|&(_, line)| line == fence || is_yaml && line == "...") else {
        if announced {
            let message = format!("this front matter has no closing `{fence}`");
            front.faults.push(Diagnostic::new(Code::FrontMatter, source.slice(opening), message));
        }
        return front;
    };
    let block = source.slice(opening.end..closing.start);
    match if is_yaml { yaml::entries(&block) } else { toml_entries(&block) } {
        Ok(entries)
            if announced
                || is_commented_out(block.text())
                || entries.iter().any(|entry| entry.key == "title") =>
        {
            for entry in entries {
                front.faults.extend(take(entry, &mut front.meta).err());
            }
        }
        Err(fault) if announced => front.faults.push(fault.noting_spaces()),
        _ => return front,
    }
    front.rest = source.slice(closing.end..text.len());
    front
}

/// The length and keys of an object that opens the source. Without a title it is more likely text.
fn json_object(source: &Span) -> Option<(usize, Vec<Entry>)> {
    let text = Some(source.text()).filter(|text| text.starts_with('{'))?;
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    values.next()?.ok()?.get("title")?;
    Some((values.byte_offset(), yaml::entries(&source.slice(0..values.byte_offset())).ok()?))
}

/// Whether every line is a comment, and a key among them. Headings between two rules have none.
fn is_commented_out(block: &str) -> bool {
    let is_key = |line: &str| {
        [':', '='].into_iter().any(|mark| starts_with_key(line.trim_start_matches(['#', ' ']), mark))
    };
    block.is_empty() || block.lines().all(|line| line.starts_with('#')) && block.lines().any(is_key)
}

fn starts_with_key(block: &str, separator: char) -> bool {
    let first = block.lines().find(|line| !line.starts_with('#')).unwrap_or("");
    let is_key =
        |key: &str| !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || "_-.\"'".contains(c));
    first.split_once(separator).is_some_and(|(key, _)| is_key(key.trim()))
        || separator == '=' && first.starts_with('[')
}

fn toml_entries(block: &Span) -> Result<Vec<Entry>, Diagnostic> {
    let table: std::collections::BTreeMap<String, toml::Spanned<toml::Value>> = toml::from_str(block.text())
        .map_err(|error| {
            let message = format!("this front matter is not valid TOML: {}", error.message().trim());
            Diagnostic::new(Code::FrontMatter, block.slice(error.span().unwrap_or(0..0)), message)
        })?;
    let entry = |(key, value): (String, toml::Spanned<toml::Value>)| {
        let span = block.slice(value.span());
        let typed = match value.get_ref() {
            toml::Value::String(text) => Some(text.clone()),
            toml::Value::Array(_) | toml::Value::Table(_) => None,
            _ => Some(span.text().to_owned()),
        };
        Entry { key, value: json(value.into_inner()), typed, span }
    };
    Ok(table.into_iter().map(entry).collect())
}

fn json(value: toml::Value) -> Value {
    match value {
        toml::Value::String(text) => text.into(),
        toml::Value::Integer(number) => number.into(),
        toml::Value::Float(number) => number.into(),
        toml::Value::Boolean(flag) => flag.into(),
        toml::Value::Datetime(time) => time.to_string().into(),
        toml::Value::Array(items) => items.into_iter().map(json).collect(),
        toml::Value::Table(table) => table.into_iter().map(|(key, value)| (key, json(value))).collect(),
    }
}

/// Records an entry, in its own field too if Bindery reads it.
fn take(entry: Entry, meta: &mut Meta) -> Result<(), Diagnostic> {
    let Entry { key, mut value, typed, span } = entry;
    let wrong =
        |kind: &str| Diagnostic::new(Code::FrontMatter, span.clone(), format!("`{key}` must be {kind}"));
    let text = || typed.as_deref().map(|text| text.trim().to_owned()).ok_or_else(|| wrong("text"));
    let name = key.to_lowercase();
    if value.is_null() || value == "" {
        meta.values.insert(key, value);
        return Ok(());
    }
    match name.as_str() {
        "title" => meta.title = Some(text()?),
        "description" => meta.description = Some(text()?),
        "scope" => meta.scope = Some(text()?.into()),
        "url" => meta.url = Some((text()?, span.clone())),
        "weight" => {
            let number = value.as_f64().or_else(|| typed.as_ref()?.trim().parse().ok());
            meta.weight = Some(number.ok_or_else(|| wrong("a number"))?);
        }
        "aliases" => {
            for alias in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                meta.aliases
                    .push((alias.as_str().ok_or_else(|| wrong("a list of URLs"))?.to_owned(), span.clone()));
            }
        }
        _ => {}
    }
    if let ("title" | "date" | "version" | "kind", Some(typed)) = (name.as_str(), typed) {
        value = typed.into();
    }
    meta.values.insert(key, value);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use bindery_base::diagnostic::SourceFile;

    fn of(text: &str) -> FrontMatter {
        split(&Span::whole(&SourceFile::new("/a.md", text)))
    }

    #[test]
    fn a_title_stays_as_typed() {
        for text in [
            "---\ntitle: 1.20\nweight: 3\n---\nBody",
            "{\n  \"title\": 1.20, \"weight\": 3\n}Body",
            "\n+++\ntitle = 1.20\nweight = 3\n[extra]\na = 1\n+++ \nBody",
        ] {
            let front = of(text);
            assert_eq!(
                (front.meta.title.as_deref(), front.meta.weight),
                (Some("1.20"), Some(3.0)),
                "{:?}",
                front.faults
            );
            assert_eq!(front.rest.text(), "Body");
        }
    }

    #[test]
    fn rules_are_not_front_matter() {
        for text in ["---\n\nNote: between rules.\n\n---\n", "---\nA heading\n---\n", "---\n# Title\n\n---\n"]
        {
            assert_eq!(of(text).rest.text(), text);
        }
    }

    #[test]
    fn faults_have_their_line() {
        for (text, line) in [
            ("---\na: 1\ntitle: x: y\n---\n", 3),
            ("---\na: é\nweight: heavy\n---\n", 3),
            ("---\ntitle: x\n", 1),
        ] {
            assert_eq!(of(text).faults[0].span.line(), line, "{text}");
        }
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1));
        let front = of(&format!("---\na0: &a0 x\n{}---\n", levels.collect::<String>()));
        assert_eq!(front.faults[0].code, Code::Limit);
    }

    #[test]
    fn any_text_keeps_its_end() {
        let mut random = fastrand::Rng::with_seed(3);
        let words = [
            "---\n", "+++\n", "title", ": ", " = ", "\n", "[", "]", "&a ", "*a", "'", "é", "- ", "? ", "  ",
            "{",
        ];
        for _ in 0..3000 {
            let middle: String =
                (0..random.usize(..14)).map(|_| words[random.usize(..words.len())]).collect();
            assert!(of(&format!("---\n{middle}\n---\nend")).rest.text().ends_with("end"));
        }
    }
}
