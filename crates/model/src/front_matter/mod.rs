//! The front matter that opens a source: YAML, TOML or JSON, or lines of keys with no fence.

mod lines;

use serde_json::Value;

use crate::Meta;
use bindery_base::config::{Config, Dialect};
use bindery_base::diagnostic::{Code, Diagnostic, Span};
use bindery_base::tree::{self, Pair};

pub struct FrontMatter {
    pub meta: Meta,
    /// The source after the front matter.
    pub rest: Span,
    pub diagnostics: Vec<Diagnostic>,
    /// The source has front matter that could not be parsed, so none of its keys is known.
    pub is_malformed: bool,
}

/// Takes the front matter off a page, in each of the forms that the site's settings allow.
pub fn split_page(source: &Span, config: &Config) -> FrontMatter {
    let as_hugo = config.has_dialect(Dialect::Hugo).then(|| split_eagerly(source)).flatten();
    let as_mkdocs = || match config.site.markdown.bare_front_matter {
        true if source.text().starts_with("---") => Some(split_if(source, |pairs| !pairs.is_empty())),
        true => lines::bare(source),
        false => None,
    };
    as_hugo.or_else(as_mkdocs).unwrap_or_else(|| split(source))
}

/// Takes the front matter, if any, off the start of a source. What may as well be text is left.
pub fn split(source: &Span) -> FrontMatter {
    split_if(source, |pairs| pairs.iter().any(|pair| pair.key == "title"))
}

/// `is_meant` tells front matter from text by its keys, where its first line does not.
fn split_if(source: &Span, is_meant: fn(&[Pair]) -> bool) -> FrontMatter {
    let text = source.text();
    let absent = || FrontMatter::new(source, 0, Ok(Vec::new()));
    if text.starts_with('{') {
        return match json_object(source, 0) {
            (end, Ok(pairs)) if is_meant(&pairs) => FrontMatter::new(source, end, Ok(pairs)),
            _ => absent(),
        };
    }
    let mut lines = text.split_inclusive('\n').scan(0, |at, line| {
        *at += line.len();
        Some((*at - line.len()..*at, line.trim_end()))
    });
    let Some((opening, fence @ ("---" | "+++"))) = lines.find(|(_, line)| !line.is_empty()) else {
        return absent();
    };
    let is_yaml = fence == "---";
    // Without a key on top, `---` is a rule.
    let announced = starts_with_key(&text[opening.end..], if is_yaml { ':' } else { '=' });
    let Some((closing, _)) = lines.find(|&(_, line)| line == fence || is_yaml && line == "...") else {
        return if announced { unclosed(source, opening.start, fence) } else { absent() };
    };
    let block = source.slice(opening.end..closing.start);
    let pairs = parse(&block, fence);
    match announced || pairs.as_ref().is_ok_and(|pairs| is_meant(pairs) || is_commented_out(block.text())) {
        true => FrontMatter::new(source, closing.end, pairs),
        false => absent(),
    }
}

/// Takes whatever starts like front matter for it, as Hugo does.
fn split_eagerly(source: &Span) -> Option<FrontMatter> {
    let text = source.text().trim_ascii_start();
    let start = source.text().len() - text.len();
    if text.strip_prefix('{').is_some_and(|rest| rest.starts_with(['"', '}', ' ', '\t', '\r', '\n'])) {
        let (end, pairs) = json_object(source, start);
        return Some(FrontMatter::new(source, end, pairs));
    }
    let Some(fence @ ("---" | "+++")) = text.get(..3) else { return lines::org(source, start) };
    let Some(closing) = text.find(&format!("\n{fence}")).map(|newline| start + newline + 1) else {
        return Some(unclosed(source, start, fence));
    };
    let last_line = source.text()[closing + 3..].split_inclusive('\n').next();
    let end = closing + 3 + last_line.filter(|rest| rest.trim().is_empty()).map_or(0, str::len);
    Some(FrontMatter::new(source, end, parse(&source.slice(start + 3..closing), fence)))
}

fn unclosed(source: &Span, start: usize, fence: &str) -> FrontMatter {
    let message = format!("this front matter has no closing `{fence}`");
    FrontMatter::new(
        source,
        0,
        Err(Diagnostic::new(Code::FrontMatter, source.slice(start..start + 3), message)),
    )
}

/// The end and the keys of the object that opens at `start`.
fn json_object(source: &Span, start: usize) -> (usize, Result<Vec<Pair>, Diagnostic>) {
    let mut values = serde_json::Deserializer::from_str(&source.text()[start..]).into_iter::<Value>();
    if let Some(Err(error)) = values.next() {
        let message = format!("this front matter is not valid JSON: {error}");
        return (0, Err(Diagnostic::new(Code::FrontMatter, source.slice(start..start + 1), message)));
    }
    let end = start + values.byte_offset();
    (end, parse(&source.slice(start..end), "---"))
}

/// The keys of a block, whose `fence` tells TOML from YAML.
fn parse(block: &Span, fence: &str) -> Result<Vec<Pair>, Diagnostic> {
    let root = if fence == "+++" { tree::parse_toml(block) } else { tree::parse_yaml(block) };
    let pairs = root.and_then(|root| match root.value {
        tree::Value::Table(pairs) => Ok(pairs),
        tree::Value::Null => Ok(Vec::new()),
        _ => Err(root.diagnostic("front matter must be lines of `key: value`").noting_spaces()),
    });
    pairs.map_err(|error| Diagnostic {
        code: if error.code == Code::Limit { Code::Limit } else { Code::FrontMatter },
        message: error
            .message
            .replace("this YAML", "this front matter")
            .replace("this is", "this front matter is"),
        ..error
    })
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

impl FrontMatter {
    /// `end` is where the front matter ends in `source`.
    fn new(source: &Span, end: usize, pairs: Result<Vec<Pair>, Diagnostic>) -> FrontMatter {
        let (mut meta, is_malformed) = (Meta::default(), pairs.is_err());
        let diagnostics = match pairs {
            Ok(pairs) => pairs.into_iter().filter_map(|pair| take(pair, source, &mut meta).err()).collect(),
            Err(error) => vec![error],
        };
        FrontMatter { meta, rest: source.slice(end..usize::MAX), diagnostics, is_malformed }
    }
}

/// Records a key of `source`, in its own field too if Bindery reads it.
fn take(pair: Pair, source: &Span, meta: &mut Meta) -> Result<(), Diagnostic> {
    let Pair { key, key_span, node } = pair;
    let line = || {
        let rest = source.slice(key_span.range().start - source.range().start..usize::MAX);
        // A mapping in braces may hold any number of keys on one line.
        rest.slice(0..rest.text().bytes().take(1024).position(|byte| byte == b'\n').unwrap_or(1024))
    };
    let wrong = |kind: &str| {
        Diagnostic::new(Code::FrontMatter, line(), format!("`{key}` must be {kind}")).about(&key)
    };
    // A scalar stays as it was typed: the title `1.20` is not the number 1.2.
    let (mut value, typed) = (node.to_json(), node.text().ok());
    let text = || typed.map(|text| text.trim().to_owned()).ok_or_else(|| wrong("text"));
    let name = key.to_lowercase();
    match name.as_str() {
        _ if value.is_null() || value == "" => {}
        "title" => meta.title = Some(text()?),
        "description" => meta.description = Some(text()?),
        "scope" => meta.scope = Some(text()?.into()),
        "url" => meta.url = Some((text()?, line())),
        "weight" => {
            let number = value.as_f64().or_else(|| typed?.trim().replace('_', "").parse().ok());
            meta.weight = Some(number.ok_or_else(|| wrong("a number"))?);
        }
        "aliases" => {
            for alias in value.as_array().map_or(std::slice::from_ref(&value), Vec::as_slice) {
                meta.aliases
                    .push((alias.as_str().ok_or_else(|| wrong("a list of URLs"))?.to_owned(), line()));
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
                front.diagnostics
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
    fn for_hugo_whatever_starts_like_front_matter_is() {
        let eager = |text| split_eagerly(&Span::whole(&SourceFile::new("/a.md", text)));
        for text in [
            "\n {\"draft\": \"yes\"}Body",
            "  --- # A remark\n\ndraft: 'yes'\n--- \r\nBody",
            "+++\n\ndraft = 'yes'\n+++Body",
            "#+TITLE: A\n#+DRAFT: yes\nBody",
        ] {
            let front = eager(text).unwrap();
            assert_eq!((front.meta.text("draft"), front.rest.text()), (Some("yes"), "Body"), "{text}");
        }
        for text in ["{ draft: true }", "---\n\ndraft: true\n", "---\nWords\n---\n"] {
            assert!(eager(text).unwrap().is_malformed, "{text}");
        }
        assert!(["{{< toc >}}", "# Title", "- item"].into_iter().all(|text| eager(text).is_none()));
    }

    #[test]
    fn errors_have_their_line() {
        for (text, line) in [
            ("---\na: 1\ntitle: x: y\n---\n", 3),
            ("---\na: é\nweight: heavy\n---\n", 3),
            ("---\ntitle: x\n", 1),
        ] {
            assert_eq!(of(text).diagnostics[0].span.line(), line, "{text}");
        }
    }

    #[test]
    fn an_alias_bomb_is_refused() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}, *a{m}]\n", m = n - 1));
        let front = of(&format!("---\na0: &a0 x\n{}---\n", levels.collect::<String>()));
        assert_eq!(front.diagnostics[0].code, Code::Limit);
    }

    #[test]
    fn any_text_keeps_its_end() {
        let mut random = fastrand::Rng::with_seed(3);
        let words = [
            "---\n", "+++\n", "title", ": ", " = ", "\n", "[", "]", "&a ", "*a", "'", "é", "- ", "? ", "  ",
            "{", "#+", "\"",
        ];
        for _ in 0..3000 {
            let middle: String =
                (0..random.usize(..14)).map(|_| words[random.usize(..words.len())]).collect();
            assert!(of(&format!("---\n{middle}\n---\nend")).rest.text().ends_with("end"));
            let source = Span::whole(&SourceFile::new("/a.md", format!("{middle}\n\nend")));
            let mut fronts = split_eagerly(&source).into_iter().chain(lines::bare(&source));
            assert!(fronts.all(|front| front.rest.text().ends_with("end")), "{middle}");
        }
    }
}
